"""Where each game stands, read from the store alone, so that it is quick and holds no secret."""

import fcntl
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from threadmod import steps
from threadmod.clock import time_zone
from threadmod.files import convert, parse_toml
from threadmod.store import accounts, chores, games, health, intray, outbox
from threadmod.store.database import LOCK_NAME, Database


class Status(Struct, frozen=True):
    game: str
    site: str
    phase: str
    state: str  # "open", "ended", "not open yet", "paused" or "over".
    result: str | None
    deadline: datetime | None
    living: list[str]
    questions: int
    holding: int
    drafts: int
    approved: int
    notes: int
    read_to: datetime | None
    troubles: list[str]
    by_hand: list[steps.Step]
    waits_for: str | None  # What keeps the phase from opening or closing.


class _Settings(Struct, frozen=True):
    """What is needed of a game file, without loading it, which would import its rule set."""

    time_zone: str = "UTC"
    by_hand: tuple[steps.Step, ...] = ()


def statuses(db: Database, now: datetime) -> list[Status]:
    return [_status(db, record, now) for record in games.all_games(db)]


def _status(db: Database, record: games.GameRecord, now: datetime) -> Status:
    snapshot = db.value("SELECT snapshot FROM games WHERE game = ?", record.game)
    settings = convert(parse_toml(snapshot["text"], record.game), _Settings, record.game)
    phase = games.latest_phase(db, record.game)
    account = accounts.get(db, record.site, steps.visitor(record.account, settings.by_hand))
    questions, drafts = intray.open_questions(db, record.game), outbox.pending(db, record.game)
    approved = sum(draft.status in outbox.ON_ITS_WAY for draft in drafts)
    troubles = [record.trouble]
    if not record.result or drafts:
        troubles += health.troubles(db, record.game)
        troubles.append(f"{record.site} is stopped: {account.halted}" if account.halted else None)
        troubles.append(f"{record.site}: {account.failure}" if account.failure and not account.halted else None)
    return Status(
        game=record.game,
        site=record.site,
        phase=phase.plan.name,
        state=_state(record, phase, now),
        result=record.result,
        deadline=phase.due.astimezone(time_zone(settings.time_zone)) if phase.due and not record.result else None,
        living=[record.roster.name(slot) for slot in phase.living if not record.result],
        questions=len(questions),
        holding=sum(asked.question.holds for asked in questions),
        drafts=len(drafts) - approved,
        approved=approved,
        notes=len(intray.open_notes(db, record.game)),
        read_to=games.topics(db, record.game)[0].read_to,
        troubles=[trouble for trouble in troubles if trouble],
        by_hand=steps.in_order(settings.by_hand),
        waits_for=None if record.result else _waits_for(db, phase, questions, drafts),
    )


def _waits_for(
    db: Database, phase: games.PhaseRecord, questions: list[intray.Asked], drafts: list[outbox.Draft]
) -> str | None:
    if any(asked.question.key.startswith(intray.ALL_IN_KEY) for asked in questions):
        return "your word that everything is in"
    if phase.opened:
        return None
    if chores.recall(db, phase.game, intray.UNLOCK_AWAITED):
        return "you to unlock the thread"
    return next((f"its opening post, draft {draft.serial}" for draft in drafts if draft.opens), None)


def _state(record: games.GameRecord, phase: games.PhaseRecord, now: datetime) -> str:
    if record.result:
        return "over"
    if record.paused:
        return "paused"
    if not phase.opened:
        return "not open yet"
    return "ended" if phase.has_ended(now) else "open"


def daemon_is_running(state: Path) -> bool:
    with (state / LOCK_NAME).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
