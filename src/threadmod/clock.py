"""Time is passed in, so that the demo and the tests can play a month in seconds."""

import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Protocol
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from threadmod.errors import Problem
from threadmod.files import write_private

REHEARSAL_FILE = "skipped-seconds"


def time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo("UTC" if name.upper() == "UTC" else name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Problem(f'time_zone: {name!r} is not a zone name like "UTC" or "America/Chicago".') from None


class Clock(Protocol):
    def now(self) -> datetime:
        """The time in UTC. It can jump either way."""

    def monotonic(self) -> float:
        """Seconds that only ever go up, for pacing."""

    def sleep(self, seconds: float) -> None: ...


class SystemClock:
    def now(self) -> datetime:
        return datetime.now(UTC)

    def monotonic(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(max(seconds, 0))


class FastClock:
    """Stands still until somebody sleeps, and then jumps ahead at once."""

    def __init__(self, start: datetime) -> None:
        self._start = start
        self._elapsed = 0.0
        self._lock = threading.Lock()

    def now(self) -> datetime:
        return self._start + timedelta(seconds=self._elapsed)

    def monotonic(self) -> float:
        return self._elapsed

    def sleep(self, seconds: float) -> None:
        with self._lock:
            self._elapsed += max(seconds, 0)


class SkippingClock(SystemClock):
    """A rehearsal's: real time, plus every wait skipped so far. A file shares it with the moderator's commands."""

    def __init__(self, state: Path) -> None:
        self._file = state / REHEARSAL_FILE
        self._lock = threading.Lock()

    def now(self) -> datetime:
        return super().now() + timedelta(seconds=self._skipped())

    def monotonic(self) -> float:
        return super().monotonic() + self._skipped()

    def sleep(self, seconds: float) -> None:
        with self._lock:
            write_private(self._file, str(self._skipped() + max(seconds, 0)))

    def _skipped(self) -> float:
        return float(self._file.read_text()) if self._file.exists() else 0


def clock_for(state: Path) -> Clock:
    return SkippingClock(state) if (state / REHEARSAL_FILE).exists() else SystemClock()
