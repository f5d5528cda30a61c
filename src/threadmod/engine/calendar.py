"""Game time, in which a weekend may count for nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo

_SATURDAY = 5


@dataclass(frozen=True)
class Calendar:
    """Sums are done in UTC, so that 48 hours across a clock change still last 48 hours."""

    zone: tzinfo = UTC
    weekends_count: bool = True

    def add(self, start: datetime, length: timedelta) -> datetime:
        if self.weekends_count:
            return start.astimezone(UTC) + length
        days = self._weekdays(start)
        begin, end = next(days)
        while length > end - begin:
            length -= end - begin
            begin, end = next(days)
        return begin + length

    def between(self, start: datetime, until: datetime) -> timedelta:
        if self.weekends_count:
            return max(until.astimezone(UTC) - start.astimezone(UTC), timedelta())
        total = timedelta()
        for begin, end in self._weekdays(start):
            if begin >= until:
                break
            total += min(end, until) - begin
        return total

    def _weekdays(self, start: datetime) -> Iterator[tuple[datetime, datetime]]:
        """The rest of this weekday and all those after it."""
        begin = start.astimezone(UTC)
        day = start.astimezone(self.zone).date()
        while True:
            end = datetime.combine(day + timedelta(days=1), time(), self.zone).astimezone(UTC)
            if day.weekday() < _SATURDAY:
                yield begin, end
            begin, day = end, day + timedelta(days=1)
