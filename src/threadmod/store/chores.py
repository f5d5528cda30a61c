"""What the chores remember between updates: who is away, and a memo or two each."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from threadmod.engine import Slot
from threadmod.store.database import Database

Source = Literal["declared", "profile", "pause"]

EDITS_FORGOTTEN = "edits forgotten"
"""The memo that is kept from a restore until the opening post is next known to hold what threadmod wrote."""


class Absence(Struct, frozen=True):
    """A stretch in which silence is excused."""

    slot: Slot | None  # None: everyone's.
    source: Source
    since: datetime
    until: datetime


def absences(db: Database, game: str, slot: Slot, after: datetime) -> list[Absence]:
    sql = "SELECT * FROM absences WHERE game = ? AND (slot = ? OR slot IS NULL) AND until > ? ORDER BY since"
    return db.all(Absence, sql, game, slot, after)


def add_absence(db: Database, game: str, slot: Slot | None, source: Source, since: datetime, until: datetime) -> None:
    db.insert("absences", game=game, slot=slot, source=source, since=since, until=until)


def end_absences(db: Database, game: str, slot: Slot, source: Source, at: datetime) -> None:
    """One that has yet to begin is left with no length."""
    sql = "UPDATE absences SET since = min(since, ?1), until = ?1 WHERE game = ?2 AND slot = ?3 AND source = ?4"
    db.run(f"{sql} AND until > ?1", at, game, slot, source)


def recall(db: Database, game: str, key: str) -> Any:
    return db.value("SELECT value FROM memos WHERE game = ? AND key = ?", game, key)


def forget(db: Database, game: str, key: str) -> None:
    db.run("DELETE FROM memos WHERE game = ? AND key = ?", game, key)


def remember(db: Database, game: str, key: str, value: list[Any] | dict[str, Any]) -> None:
    db.run("INSERT OR REPLACE INTO memos (game, key, value) VALUES (?, ?, ?)", game, key, value)
