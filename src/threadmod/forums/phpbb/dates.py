"""Dates on PM pages, which are printed only in the account's own format and time zone."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from threadmod.forums.html import attribute, text_of
from threadmod.forums.phpbb.pages import Html, own

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"['’]?(?P<year>\d{4}|\d\d)\b"
_DATES = [  # With slashes, nothing says whether the day or the month comes first.
    re.compile(rf"\b{_MONTH} {_DAY},? {_YEAR}"),
    re.compile(rf"\b{_DAY} {_MONTH},? {_YEAR}"),
    re.compile(rf"\b{_DAY}\.(?P<month>\d\d?)\.{_YEAR}"),
    re.compile(r"\b(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)"),
]
_CLOCK = re.compile(r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<half>[ap]m)?")
_OFFSET = re.compile(r"UTC(?:([+-])(\d\d):(\d\d))?")


def zone_of(page: Html) -> tzinfo | None:
    """The footer says "All times are UTC-05:00", with the zone's name as a tooltip if it has one."""
    for label in reversed(own(page, "span[title]")):
        if offset := _OFFSET.fullmatch(text_of(label)):
            with suppress(ZoneInfoNotFoundError, ValueError, OSError):
                return ZoneInfo(attribute(label, "title").replace(" ", "_"))
            shift = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
            return timezone(-shift if offset[1] == "-" else shift)
    return None


def zone_from(shown: str, exact: datetime) -> tzinfo | None:
    """Some styles have no such footer. A printed date whose exact time is known gives the zone away."""
    wall_clock = read_date(shown, UTC)
    if wall_clock is None:
        return None
    shift = wall_clock.replace(second=0) - exact.replace(second=0)
    return timezone(shift) if abs(shift) < timedelta(days=1) else None


def read_date(shown: str, zone: tzinfo | None) -> datetime | None:
    """None for "Today" and the like, and for a format or zone that leaves any doubt."""
    shown = shown.lower()
    clock = _CLOCK.search(shown)
    date = next(filter(None, (pattern.search(_CLOCK.sub("", shown)) for pattern in _DATES)), None)
    if clock is None or date is None or zone is None:
        return None
    year = int(date["year"]) + (2000 if len(date["year"]) == 2 else 0)
    month = int(date["month"]) if date["month"].isdecimal() else _MONTHS.index(date["month"]) + 1
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "pm" else 0)
    try:
        local = datetime(year, month, int(date["day"]), hour, int(clock["minute"]), int(clock["second"] or 0), 0, zone)
    except ValueError:
        return None
    return local.astimezone(UTC)
