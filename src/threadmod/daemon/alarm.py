"""Saying that the daemon cannot work, by every way that needs no write to the database."""

import logging
import os
import sqlite3
import traceback
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from threadmod.daemon import alerts
from threadmod.store import health
from threadmod.store.health import Ailment

log = logging.getLogger(__name__)

DUE_FILE = "alarm-due"
AGAIN_AFTER = timedelta(hours=6)


class Alarm:
    """When it may next sound is a file's time, so that neither a full disk nor a restart makes a flood.

    Under systemd that file is in the unit's runtime folder, which can be written when the disk cannot.
    """

    def __init__(self, state: Path) -> None:
        self._state = state
        self._file = Path(os.environ.get("RUNTIME_DIRECTORY") or state) / DUE_FILE
        self._due: datetime | None = None

    def report(self, error: Exception, now: datetime) -> Ailment:
        ailment = health.diagnose(error)
        if isinstance(error, sqlite3.Error | OSError):
            log.error("%s (%s); nothing is sent", health.WORDS[ailment], error)
        else:  # Its words can hold a secret.
            log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
        self.sound(ailment, now)
        return ailment

    def sound(self, ailment: Ailment, now: datetime) -> None:
        health.record(self._state, ailment)
        with suppress(OSError):
            self._due = self._due or datetime.fromtimestamp(self._file.stat().st_mtime, UTC)
        if self._due and now < self._due <= now + AGAIN_AFTER:
            return
        self._wait_until(now + alerts.ROUTINE_GAP)
        if alerts.tell(self._state, f"threadmod cannot work: {health.WORDS[ailment]}. See `threadmod status`."):
            self._wait_until(now + AGAIN_AFTER)

    def all_is_well(self, now: datetime) -> None:
        """A new fault is news, unless it comes and goes every few minutes."""
        if health.current(self._state):
            log.info("working again")
            health.record(self._state, None)
            if self._file.exists():
                self._wait_until(now + alerts.ROUTINE_GAP)

    def _wait_until(self, due: datetime) -> None:
        self._due = due
        with suppress(OSError):
            self._file.touch(mode=0o600)
            os.utime(self._file, (due.timestamp(), due.timestamp()))
