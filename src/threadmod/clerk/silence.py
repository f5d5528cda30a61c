"""Silence must be proven: an outage, a login page or a full inbox never means that a player did nothing."""

from collections.abc import Iterator
from datetime import datetime

from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.engine import Choice, Question
from threadmod.store import accounts, games
from threadmod.store.games import PhaseRecord


def is_proven(game: Game, record: PhaseRecord, reread_since: datetime) -> bool:
    """The inbox and every topic were read after the phase ended, the topics in full and just now."""
    inbox = accounts.get(game.db, game.site.name, game.settings.account).inbox_read_to
    rereads = [topic.reread for topic in games.topics(game.db, game.name)]
    ends = record.ends
    if ends is None or inbox is None or inbox <= ends:
        return False
    return all(reread and reread > ends and reread >= reread_since for reread in rereads)


def doubts(replay: Replay) -> Iterator[Question]:
    """A PM sent to a full inbox is bounced or held back, and nothing shows that there was one."""
    game, record, ends = replay.game, replay.record, replay.play.ends
    account = accounts.get(game.db, game.site.name, game.settings.account)
    key = f"full inbox {ends}"
    if ends is None or game.clock.now() < ends or key in replay.phase.table.answers:
        return
    silent = [replay.phase.roster.name(slot) for slot in replay.phase.owing()]
    if account.inbox_full:
        text = f"Your inbox is full, so a PM for {record.plan.name} may be missing. Make room, or close it anyway."
    elif silent and account.inbox_last_full and account.inbox_last_full >= record.since:
        text = (
            f"Your inbox was full during {record.plan.name}, and nothing has come from {', '.join(silent)}. "
            "Give them time with `threadmod rule deadline`, or close it anyway."
        )
    else:
        return
    yield Question(key=key, text=text, choices=(Choice("close", f"Close {record.plan.name} anyway"),))
