"""A deadline as a moderator types it."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from threadmod.engine.calendar import Calendar
from threadmod.errors import Problem

_SHIFT = re.compile(r"([+-]) *(\d{1,4}(?:\.\d+)?) *(m|mins?|minutes?|h|hrs?|hours?|d|days?)")
_UNITS = {"m": "minutes", "h": "hours", "d": "days"}
_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_TIMES = ("%H:%M", "%I:%M%p", "%I:%M %p", "%I%p", "%I %p")


def read_time(written: str, calendar: Calendar, shifting: datetime) -> datetime:
    """A time in the game's zone, unless it has an offset, or a shift such as `+24h` from `shifting`."""
    if shift := _SHIFT.fullmatch(written.strip().lower()):
        length = timedelta(**{_UNITS[shift[3][0]]: float(shift[2])})
        return calendar.add(shifting, length) if shift[1] == "+" else shifting - length
    words = " ".join(written.replace(",", " ").split())
    for spelling in (f"{date} {time}" for date in _DATES for time in _TIMES):
        with suppress(ValueError):
            return datetime.strptime(words, spelling).replace(tzinfo=calendar.zone)
    with suppress(ValueError):
        time = datetime.fromisoformat(words)
        if ":" in words:
            return time if time.tzinfo else time.replace(tzinfo=calendar.zone)
    raise Problem(f"{written!r} is not a time that can be read one way only. Write it like 2027-01-08 18:00, or +24h.")
