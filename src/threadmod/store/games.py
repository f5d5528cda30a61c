"""Games, their phases and rulings, and the topics they are played in."""

from datetime import datetime

from msgspec import Struct, convert

from threadmod.engine import Plan, Roster, Ruling, Slot
from threadmod.errors import Problem
from threadmod.reading.text import Marked
from threadmod.store.database import Database


class GameRecord(Struct, frozen=True):
    game: str
    site: str
    account: str
    topic: int
    seed: str
    roster: Roster
    started: datetime
    generation: int
    paused: bool
    clock_stopped: datetime | None
    restored: datetime | None
    result: str | None
    trouble: str | None


class PhaseRecord(Struct, frozen=True):
    game: str
    seq: int
    plan: Plan
    state: str
    since: datetime
    opened: datetime | None
    opening_post: int | None
    deadline: datetime | None
    extension_included: float
    ended: datetime | None
    ends: datetime | None
    due: datetime | None
    living: tuple[Slot, ...]
    talk: bool
    closed: datetime | None
    read_by: str | None

    def has_ended(self, now: datetime) -> bool:
        return self.ends is not None and self.ends <= now


class Topic(Struct, frozen=True):
    game: str
    topic: int
    chat: str | None
    title: str
    locked: bool
    should_lock: bool | None
    members: tuple[int, ...]
    read_to: datetime | None
    reread: datetime | None


class Markings(Struct, frozen=True):
    """What a closed phase's sheet needs, besides its readings and its trace."""

    marked: dict[str, Marked] = {}
    living: tuple[Slot, ...] = ()  # As it ended. The record has who was left.
    owing: tuple[Slot, ...] = ()


_GAME = f"SELECT {', '.join(GameRecord.__struct_fields__)} FROM games"


def all_games(db: Database) -> list[GameRecord]:
    return db.all(GameRecord, f"{_GAME} ORDER BY started, game")


def is_started(db: Database, game: str) -> bool:
    return any(record.game == game for record in all_games(db))


def get(db: Database, game: str) -> GameRecord:
    record = db.first(GameRecord, f"{_GAME} WHERE game = ?", game)
    if record is None:
        raise Problem(f"No game called {game!r} has been started. `threadmod status` lists them.")
    return record


def change(db: Database, game: str, **changes: object) -> None:
    db.update("games", {"game": game}, **changes)


def recompute(db: Database, game: str) -> None:
    """Make every process rebuild the open phase."""
    db.run("UPDATE games SET generation = generation + 1 WHERE game = ?", game)


def phase(db: Database, game: str, seq: int) -> PhaseRecord | None:
    return db.first(PhaseRecord, "SELECT * FROM phases WHERE game = ? AND seq = ?", game, seq)


def latest_phase(db: Database, game: str) -> PhaseRecord:
    """The open one, unless the game is over."""
    record = db.first(PhaseRecord, "SELECT * FROM phases WHERE game = ? ORDER BY seq DESC", game)
    assert record, "a game is stored together with its set-up"
    return record


def last_closed(db: Database, game: str) -> PhaseRecord | None:
    return db.first(PhaseRecord, "SELECT * FROM phases WHERE game = ? AND closed IS NOT NULL ORDER BY seq DESC", game)


def phases(db: Database, game: str) -> list[PhaseRecord]:
    return db.all(PhaseRecord, "SELECT * FROM phases WHERE game = ? ORDER BY seq", game)


def times_of_talk(db: Database, game: str, after: datetime) -> list[tuple[datetime, datetime | None]]:
    """When each phase in which the living could post opened, and when it ended or is to end."""
    sql = "SELECT opened, ends FROM phases WHERE game = ? AND talk AND (ends IS NULL OR ends > ?) ORDER BY seq"
    rows = db.run(sql, game, after)
    return [(datetime.fromisoformat(opened), ends and datetime.fromisoformat(ends)) for opened, ends in rows]


def change_phase(db: Database, record: PhaseRecord, **changes: object) -> None:
    db.update("phases", {"game": record.game, "seq": record.seq}, **changes)


def rulings(db: Database, record: PhaseRecord) -> list[Ruling]:
    sql = "SELECT * FROM rulings WHERE game = ? AND seq = ? ORDER BY time, id"
    return db.all(Ruling, sql, record.game, record.seq)


def add_ruling(db: Database, record: PhaseRecord, ruling: Ruling) -> None:
    made = {name: getattr(ruling, name) for name in ("id", "verb", "words", "body", "time")}
    db.insert("rulings", game=record.game, seq=record.seq, **made)


def drop_later_copy(db: Database, record: PhaseRecord, ruling: Ruling) -> bool:
    """Whether a later phase had the same ruling."""
    same = "SELECT max(id) FROM rulings WHERE game = ?1 AND seq > ?2 AND verb = ?3 AND words = ?4 AND body = ?5"
    values = (record.game, record.seq, ruling.verb, ruling.words, ruling.body)
    return db.run(f"DELETE FROM rulings WHERE game = ?1 AND id = ({same})", *values).rowcount > 0


def next_ruling_id(db: Database, game: str) -> int:
    return int(db.value("SELECT coalesce(max(id), 0) + 1 FROM rulings WHERE game = ?", game))


def topics(db: Database, game: str) -> list[Topic]:
    """The game thread first, then the private topics."""
    return db.all(Topic, "SELECT * FROM topics WHERE game = ? ORDER BY chat IS NOT NULL, topic", game)


def change_topic(db: Database, game: str, topic: int, **changes: object) -> None:
    db.update("topics", {"game": game, "topic": topic}, **changes)


def unfinished(db: Database) -> list[str]:
    """Games that are still being played, or whose last drafts have yet to go out."""
    return db.column(
        """SELECT game FROM games g WHERE result IS NULL
           OR EXISTS (SELECT 1 FROM topics t WHERE t.game = g.game AND should_lock IS NOT NULL)
           OR EXISTS (SELECT 1 FROM drafts d WHERE d.game = g.game AND status IN ('draft', 'approved', 'sending'))
           ORDER BY started, game"""
    )


def trace(db: Database, closed: PhaseRecord) -> list[str]:
    return list(db.value("SELECT trace FROM closings WHERE game = ? AND seq = ?", closed.game, closed.seq))


def markings(db: Database, closed: PhaseRecord) -> Markings:
    stored = db.value("SELECT markings FROM closings WHERE game = ? AND seq = ?", closed.game, closed.seq)
    return convert(stored or {}, Markings)


def state_after(db: Database, closed: PhaseRecord) -> str:
    return str(db.value("SELECT state FROM closings WHERE game = ? AND seq = ?", closed.game, closed.seq))
