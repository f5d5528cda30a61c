"""From a printed date to the moments it could mean.

SMF adds the viewer's offset to a Unix time, and prints that in the server's zone and the viewer's format. It names
none of the three, so the clock in the page's header is the key: the same rules applied to a moment we know.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

from threadmod.forums.errors import NeedsModerator, Unavailable

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAYS_AGO = {"today": 0, "yesterday": 1}
_TIME = re.compile(r"(?<!\d)(\d{1,2}):(\d\d)(?::(\d\d))?(?: ?([ap])\.?m\b)?")
QUARTER_HOUR = 900
_OFFSETS = range(-26 * 3600, 26 * 3600 + 1, QUARTER_HOUR)
_CLOCKS_AGREE = 120  # Seconds between the header, which may be rounded down to a minute, and the HTTP date.


class Stamp(Struct, frozen=True):
    """Every Unix time that a printed date could stand for, in rising order."""

    possible: tuple[int, ...]
    likeliest: int
    latest: int  # Without seconds, the end of the likeliest minute, or when the page was sent if that is sooner.

    def will_do(self, cutoffs: Iterable[datetime]) -> bool:
        """Whether `latest` can stand for the exact time: the minute is certain, and no cut-off falls inside it.

        Taking the latest moment keeps posts in order, and never puts one before the post or PM that it answers.
        """
        first = self.possible[0]
        return self.possible[-1] - first < 60 and not any(first < each.timestamp() <= self.latest for each in cutoffs)


class _Printed(Struct, frozen=True):
    time: time
    has_seconds: bool
    words: tuple[str, ...]
    numbers: tuple[str, ...]


def utc(unix: int) -> datetime:
    return datetime.fromtimestamp(unix, UTC)


def read_dates(texts: Sequence[str], header: str | None, zone: ZoneInfo, served: datetime | None) -> list[Stamp]:
    """The dates of one page, oldest first. `served` is when the forum sent it, if that is known.

    Without both `header` and `served`, the viewer's offset is taken to be zero. With neither, "Today" is today.
    """
    dates = [_split(text) for text in texts]
    clock = _split(header) if header else None
    about_now = (served or datetime.now(UTC)).astimezone(zone).replace(tzinfo=None)
    readings: list[list[int]] = [[] for _ in dates]
    doubt = 0
    for order in _orders(dates, clock, about_now):
        now = _local(clock, order, about_now) if clock else about_now
        offsets, error = _offsets(now, zone, served) if clock and served else ([0], 0)
        if offsets and error > _CLOCKS_AGREE:  # An unusual offset, or a server whose clock has drifted.
            doubt = QUARTER_HOUR // 2
        for printed, found in zip(dates, readings, strict=True):
            # Midnight can pass between the header and the posts.
            late = now + timedelta(seconds=2 if printed.has_seconds else 60)
            for local in (_local(printed, order, now), _local(printed, order, late)):
                found += [unix - offset for offset in offsets for unix in _unix_times(local, zone)]
    if not all(readings):
        raise Unavailable(f"the clock on the forum's page ({header}) is over a day from the time it was sent")
    return _stamps(dates, readings, doubt, served)


def _stamps(dates: list[_Printed], readings: list[list[int]], doubt: int, served: datetime | None) -> list[Stamp]:
    """In the hour that autumn repeats, the likeliest reading is the first that keeps the page in order."""
    stamps = []
    earliest = 0
    for printed, found in zip(dates, readings, strict=True):
        likeliest = found[0] + 3600 if found[0] < earliest and found[0] + 3600 in found else found[0]
        earliest = likeliest + printed.has_seconds
        spread = range(-doubt, doubt + (1 if printed.has_seconds else 60))
        possible = tuple(sorted({unix + extra for unix in set(found) for extra in spread}))
        age = int(served.timestamp()) - likeliest if served else 59
        stamps.append(Stamp(possible, likeliest, likeliest + (0 if printed.has_seconds else min(max(age, 0), 59))))
    return stamps


def _split(text: str) -> _Printed:
    text = text.lower()[:100]
    clock = _TIME.search(text)
    if not clock or int(clock[1]) > 23 or int(clock[2]) > 59 or int(clock[3] or 0) > 59:
        raise _unreadable()
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    rest = f"{text[: clock.start()]} {text[clock.end() :]}"
    return _Printed(
        time(hour, int(clock[2]), int(clock[3] or 0)),
        has_seconds=bool(clock[3]),
        words=tuple(re.findall(r"[a-z]+", rest)),
        numbers=tuple(re.findall(r"(?<!\d)(?<! [+-])\d{1,4}", rest)),  # A number signed after a space is a zone.
    )


def _orders(dates: list[_Printed], clock: _Printed | None, about_now: datetime) -> list[str]:
    """The orders of day, month and year in which the whole page makes sense, the likeliest first."""
    unlikeliness = {}
    for order in ("dmy", "mdy", "ymd"):
        with suppress(ValueError):
            now = _local(clock, order, about_now) if clock else about_now
            days = [_local(printed, order, now).date() for printed in dates] + [now.date()]
            unlikeliness[order] = (days != sorted(days), order == "ymd", max(days) - min(days))
    if not unlikeliness:
        raise _unreadable()
    return sorted(unlikeliness, key=unlikeliness.__getitem__)


def _local(printed: _Printed, order: str, now: datetime) -> datetime:
    for word in printed.words:
        if word in _DAYS_AGO:
            return datetime.combine(now.date() - timedelta(days=_DAYS_AGO[word]), printed.time)
    day = _day(printed, order, now.date())
    if any(word[:3] in _WEEKDAYS and word[:3] != _WEEKDAYS[day.weekday()] for word in printed.words):
        raise ValueError("another day of the week")
    return datetime.combine(day, printed.time)


def _day(printed: _Printed, order: str, today: date) -> date:
    months = [_MONTHS.index(word[:3]) + 1 for word in printed.words if word[:3] in _MONTHS]
    named = {"m": str(months[0])} if months else {}
    numbered = [part for part in order if part not in named]
    if len(printed.numbers) < len(numbered):
        numbered.remove("y")
    parts = named | dict(zip(numbered, printed.numbers, strict=True))
    month, day = int(parts["m"]), int(parts["d"])
    if "y" not in parts:
        soon = today + timedelta(days=2)
        return date(soon.year - ((month, day) > (soon.month, soon.day)), month, day)
    year = int(parts["y"]) + (2000 if len(parts["y"]) == 2 else 0)
    if not 1970 <= year < 2200:
        raise ValueError("not a year")
    return date(year, month, day)


def _offsets(clock: datetime, zone: ZoneInfo, served: datetime) -> tuple[list[int], int]:
    """The viewer's offset to a quarter of an hour, and the seconds left over. The repeated hour allows two."""
    gaps = [unix - int(served.timestamp()) for unix in _unix_times(clock, zone)]
    rounded = [round(gap / QUARTER_HOUR) * QUARTER_HOUR for gap in gaps]
    return sorted((offset for offset in rounded if offset in _OFFSETS), key=abs), abs(gaps[0] - rounded[0])


def _unix_times(local: datetime, zone: ZoneInfo) -> list[int]:
    return sorted({int(local.replace(tzinfo=zone, fold=fold).timestamp()) for fold in (0, 1)})


def _unreadable() -> NeedsModerator:
    return NeedsModerator(
        "the forum's dates cannot be read. Under Profile > Look and Layout, choose one of the forum's own time "
        "formats, in English."
    )
