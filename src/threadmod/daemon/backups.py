"""The backups that the daemon keeps by itself, one at each phase's close."""

import logging
import shutil
import sqlite3
from datetime import datetime, timedelta

from threadmod.store import backup, games, health, intray
from threadmod.store.database import Database

log = logging.getLogger(__name__)

KEPT = 3
ROOM_NEEDED = 3  # Times the database's size: for a working copy, its packed form and the games to go on.
RETRY = timedelta(hours=1)
NOTE_KEY = "no backup"


class Backups:
    """A backup is named for the last closing in it. So one that is missing is made up after a restart."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._state = db.path.parent
        self._failed: datetime | None = None

    def keep_up(self, now: datetime) -> None:
        """Raises only if the database is damaged. Play goes on without a backup, and the moderator is told."""
        closed = self._db.value("SELECT max(closed) FROM phases")
        if closed is None or (self._failed and abs(now - self._failed) < RETRY):
            return
        try:
            self._write(f"{datetime.fromisoformat(closed):%Y%m%d-%H%M%S}.backup")
        except (OSError, sqlite3.OperationalError) as error:
            self._failed = now
            log.warning("no backup was made: %s", error)
            for game in games.unfinished(self._db)[:1]:
                intray.note(self._db, game, NOTE_KEY, "No backup could be made", f"{error}. It is tried hourly.", now)

    def _write(self, name: str) -> None:
        folder = self._state / health.BACKUPS
        if (folder / name).exists():
            return
        for abandoned in folder.glob(".copy-*"):
            shutil.rmtree(abandoned)
        if shutil.disk_usage(self._state).free < ROOM_NEEDED * self._db.path.stat().st_size:
            raise OSError("The disk is nearly full")
        backup.write_packed(self._db, folder / name)
        for old in [file for file in health.kept_backups(self._state) if file.name != name][KEPT - 1 :]:
            old.unlink()
        for record in games.all_games(self._db):
            intray.withdraw_note(self._db, record.game, NOTE_KEY)
