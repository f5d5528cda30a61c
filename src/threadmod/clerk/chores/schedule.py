"""Which chores are done when. All run inside the transaction of an update, and each may be run again and again."""

from datetime import datetime
from typing import Any

from threadmod.clerk import drafts
from threadmod.clerk.chores import absences, attention, chats, opening_post, prods, reminders
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay, fresh_phase
from threadmod.engine import Phase
from threadmod.store import evidence
from threadmod.store.games import PhaseRecord


def during(replay: Replay, now: datetime) -> None:
    game = replay.game
    late: set[str] | None = None
    for seen in evidence.take_unnoticed(game.db, game.name):
        late = late or {entry.key for entry in replay.play.late}
        is_quoted = absences.notice(replay, seen)
        attention.notice(replay, seen, late=seen.key in late, is_quoted=is_quoted)
    if not game.record.paused:
        prods.keep_up(replay, now)
        reminders.keep_up(replay, now)
    _upkeep(game, replay.record, replay.phase)


def before_opening(game: Game, record: PhaseRecord) -> None:
    """What follows from a flip is drafted with it, so that the moderator deals with both in one sitting."""
    _upkeep(game, record, fresh_phase(game, record))


def _upkeep(game: Game, record: PhaseRecord, phase: Phase[Any, Any]) -> None:
    chats.keep_up(game, record, phase)
    opening_post.keep_up(game, record, phase)
    drafts.hold_upkeep_if_flip_rejected(game)
    attention.watch_inbox(game)
