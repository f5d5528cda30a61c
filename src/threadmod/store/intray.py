"""What waits for the moderator besides drafts: questions and notes. Also the game's log."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from threadmod.engine import Question
from threadmod.store.database import Database

ROUTE_KEY = "which game"
EDIT_KEY = "late edit"
HANDOVER_KEY = "handed over"
REREAD_KEY = "reread"
LOCK_KEY = "turn the lock of"
FOLLOW_KEY = "posted by hand"
ALL_IN_KEY = "everything is in"
"""How the keys begin of the kinds of question that no rule set asks."""

UNLOCK_AWAITED = "unlock awaited"
"""The memo that is kept while a phase waits for the moderator to unlock the thread."""

NEW_READING, LEAVE_OUT = "(new reading)", "(leave it out)"
"""Answers about an entry that an upgrade reads differently. Any other is the words to read in its place."""


class Asked(Struct, frozen=True):
    serial: int
    game: str
    seq: int
    recomputed: bool
    question: Question
    answer: str | None


class Note(Struct, frozen=True):
    serial: int
    game: str
    key: str
    title: str
    text: str
    time: datetime


class Logged(Struct, frozen=True):
    time: datetime
    text: str
    secret: bool


def ask(db: Database, game: str, seq: int, question: Question, *, recomputed: bool = False) -> None:
    """Asking again rewords an open question, and leaves an answered one alone."""
    db.run(
        """INSERT INTO questions (game, seq, key, recomputed, question) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET question = excluded.question, dropped = 0 WHERE answer IS NULL""",
        *(game, seq, question.key, recomputed, question),
    )


def set_recomputed(db: Database, game: str, seq: int, questions: Iterable[Question]) -> None:
    """Make these the open phase's questions."""
    wanted = {question.key: question for question in questions}
    for asked in open_questions(db, game):
        if not asked.recomputed or asked.seq != seq:
            continue
        if asked.question.key not in wanted:
            db.update("questions", {"serial": asked.serial}, dropped=True)
        elif asked.question == wanted[asked.question.key]:
            del wanted[asked.question.key]
    for question in wanted.values():
        ask(db, game, seq, question, recomputed=True)


def withdraw_question(db: Database, asked: Asked) -> None:
    db.run("DELETE FROM questions WHERE serial = ?", asked.serial)


def open_questions(db: Database, game: str) -> list[Asked]:
    sql = "SELECT * FROM questions WHERE game = ? AND answer IS NULL AND NOT dropped ORDER BY serial"
    return db.all(Asked, sql, game)


def is_held(db: Database, game: str) -> bool:
    """Whether a question keeps the phase from closing."""
    return any(asked.question.holds for asked in open_questions(db, game))


def question(db: Database, serial: int) -> Asked | None:
    return db.first(Asked, "SELECT * FROM questions WHERE serial = ? AND NOT dropped", serial)


def was_asked(db: Database, game: str, key: str) -> bool:
    return bool(db.value("SELECT 1 FROM questions WHERE game = ? AND key = ? AND NOT dropped", game, key))


def was_answered(db: Database, game: str, key: str) -> bool:
    return bool(db.value("SELECT 1 FROM questions WHERE game = ? AND key = ? AND answer IS NOT NULL", game, key))


def answers(db: Database, game: str, seq: int) -> dict[str, str]:
    rows = db.run("SELECT key, answer FROM questions WHERE game = ? AND seq = ? AND answer IS NOT NULL", game, seq)
    return {key: answer for key, answer in rows}  # noqa: C416 (a Row has keys, so dict() would misread it)


def note(db: Database, game: str, key: str, title: str, text: str, time: datetime) -> None:
    """One note per key, so that nobody can flood the queue. It comes back if its text changes."""
    if db.value("SELECT 1 FROM notes WHERE game = ? AND key = ? AND title = ? AND text = ?", game, key, title, text):
        return
    db.run("DELETE FROM notes WHERE game = ? AND key = ?", game, key)
    db.insert("notes", game=game, key=key, title=title, text=text, time=time)


def withdraw_note(db: Database, game: str, key: str) -> None:
    db.run("DELETE FROM notes WHERE game = ? AND key = ?", game, key)


def open_notes(db: Database, game: str) -> list[Note]:
    return db.all(Note, "SELECT * FROM notes WHERE game = ? AND NOT dismissed ORDER BY serial", game)


def open_note_text(db: Database, game: str, key: str) -> str:
    """Empty if there is none, or it has been dismissed."""
    return db.value("SELECT text FROM notes WHERE game = ? AND key = ? AND NOT dismissed", game, key) or ""


def log(db: Database, game: str, time: datetime, text: str, *, secret: bool = False) -> None:
    db.insert("log", game=game, time=time, text=text, secret=secret)


def logged(db: Database, game: str) -> list[Logged]:
    return db.all(Logged, "SELECT * FROM log WHERE game = ? ORDER BY serial", game)
