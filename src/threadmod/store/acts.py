"""The moderator's latest acts, each with the rows that it changed."""

from datetime import datetime

from msgspec import Struct

from threadmod.store.database import Database
from threadmod.store.journal import Change

KEPT = 50  # For each game.


class Act(Struct, frozen=True):
    serial: int
    game: str
    time: datetime
    what: str  # "the ruling `vote Bob Gus`".
    secret: bool  # `what` and `remedy` could give away a role.
    remedy: str
    open_seq: int
    waiting: tuple[int, ...]
    last_draft: int
    changes: tuple[Change, ...]
    policy: tuple[str, str | None] | None

    def changed(self, table: str) -> list[Change]:
        return [change for change in self.changes if change.table == table]


def add(db: Database, game: str, **fields: object) -> int:
    serial = db.insert("acts", game=game, **fields)
    kept = "SELECT serial FROM acts WHERE game = ?1 ORDER BY serial DESC LIMIT ?2"
    db.run(f"DELETE FROM acts WHERE game = ?1 AND serial NOT IN ({kept})", game, KEPT)
    return serial


def latest(db: Database, game: str | None, count: int = KEPT) -> list[Act]:
    """Newest first, of one game or of all."""
    return db.all(Act, "SELECT * FROM acts WHERE ?1 IS NULL OR game = ?1 ORDER BY serial DESC LIMIT ?2", game, count)


def get(db: Database, serial: int) -> Act | None:
    return db.first(Act, "SELECT * FROM acts WHERE serial = ?", serial)


def forget(db: Database, act: Act) -> None:
    db.run("DELETE FROM acts WHERE serial = ?", act.serial)
