"""What keeps the daemon from working, kept outside the database, which may be the thing at fault.

Each ailment is an empty file, since a full disk still has room for a name.
"""

import errno
import gzip
import shlex
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from threadmod.errors import Problem
from threadmod.store.database import FILE_NAME, Database

Ailment = Literal["damaged", "full", "unwritable", "stalled", "failed"]

BACKUPS = "backups"
PROFILE_NOTE, GAME_FILE_NOTE = "site profile", "game file"
WORDS: dict[Ailment, str] = {
    "damaged": "the database is damaged",
    "full": "the disk is full",
    "unwritable": "the state folder cannot be used",
    "stalled": "it has stalled",
    "failed": "it met a fault of its own",
}
_REMEDIES: dict[Ailment, str] = {
    "full": "Make room, and it goes on at its next poll.",
    "unwritable": "Check the disk and the folder's owner. Its log has the error.",
    "stalled": "Start it again, if systemd has not.",
    "failed": "Please report the traceback in its log.",
}


class Damaged(sqlite3.DatabaseError):
    """Found by looking for it, where SQLite raises the plain class on stumbling over it."""


def is_the_stores(error: BaseException) -> bool:
    """Whether it concerns every game. A broken constraint or a number too large is the fault of one."""
    return isinstance(error, sqlite3.OperationalError | Damaged) or type(error) is sqlite3.DatabaseError


def diagnose(error: BaseException) -> Ailment:
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
        return "full"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "full"
    if isinstance(error, sqlite3.OperationalError | OSError):
        return "unwritable"
    return "damaged" if is_the_stores(error) else "failed"


def current(state: Path) -> Ailment | None:
    return next((ailment for ailment in WORDS if _marker(state, ailment).exists()), None)


def record(state: Path, ailment: Ailment | None) -> None:
    """In a folder that takes not even a name, the log, the alert and the exit code have to do."""
    with suppress(OSError):
        for each in WORDS:
            if each == ailment:
                _marker(state, each).touch(mode=0o600)
            elif _marker(state, each).exists():
                _marker(state, each).unlink()


def describe(state: Path, ailment: Ailment) -> str:
    return f"The daemon cannot work: {WORDS[ailment]}. {_REMEDIES.get(ailment) or way_back(state)}"


def troubles(db: Database, game: str) -> list[str]:
    """What is wrong around a game, as opposed to in it."""
    state = db.path.parent
    faults = db.column("SELECT title || ': ' || text FROM notes WHERE game = ? AND key = ?", game, PROFILE_NOTE)
    # A game file's fault may quote a role, so only review gives it.
    faults += db.column("SELECT title || '.' FROM notes WHERE game = ? AND key = ?", game, GAME_FILE_NOTE)
    return [describe(state, ailment), *faults] if (ailment := current(state)) else faults


@contextmanager
def explained(state: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        explain(state, error)
        raise


def explain(state: Path, error: BaseException | None) -> None:
    """Turn a damaged database into a message that says what to do about it."""
    if error and diagnose(error) == "damaged":
        raise Problem(f"{state / FILE_NAME} is damaged. {way_back(state)}") from None


def way_back(state: Path) -> str:
    sound = next(filter(_is_whole, kept_backups(state)), None)
    file = shlex.quote(str(sound)) if sound else "YOUR-BACKUP"
    return f"To go back, stop the daemon and run `threadmod restore {file} --state {shlex.quote(str(state))}`."


def kept_backups(state: Path) -> list[Path]:
    """The daemon's own, the newest first."""
    return sorted((state / BACKUPS).glob("*.backup"), key=lambda file: (file.stat().st_mtime, file), reverse=True)


def _is_whole(file: Path) -> bool:
    """It was sound when it was packed, so its checksum tells whether it still is."""
    try:
        with gzip.open(file) as packed:
            return packed.seek(0, 2) > 0
    except (OSError, EOFError, zlib.error):
        return False


def _marker(state: Path, ailment: Ailment) -> Path:
    return state / f"trouble-{ailment}"
