"""Silence must be proven: an outage, a login page or a full inbox never means that a player did nothing."""

from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay, fresh_phase
from threadmod.engine import Choice, Question
from threadmod.store import accounts, evidence, games, intray
from threadmod.store.games import PhaseRecord
from threadmod.store.intray import ALL_IN_KEY


def is_proven(game: Game, record: PhaseRecord, reread_since: datetime) -> bool:
    """The inbox and every topic were read after the phase ended, the topics in full and just now.

    For what is read by hand there is only the moderator's word.
    """
    inbox = accounts.get(game.db, game.site.name, game.settings.account).inbox_read_to
    rereads = [topic.reread for topic in games.topics(game.db, game.name) if game.reads(topic)]
    ends = record.ends
    if ends is None or ("reading-pms" not in game.by_hand and (inbox is None or inbox <= ends)):
        return False
    if (key := _word_needed(game, record, ends)) and key not in intray.answers(game.db, game.name, record.seq):
        return False
    return all(reread and reread > ends and reread >= reread_since for reread in rereads)


def doubts(replay: Replay) -> Iterator[Question]:
    game, ends = replay.game, replay.play.ends
    if ends is None or game.clock.now() < ends:
        return
    if (key := _word_needed(game, replay.record, ends)) and key not in replay.phase.table.answers:
        yield Question(key=key, text=_is_everything_in(replay, ends), choices=(Choice("yes", "Everything is in"),))
    if "reading-pms" not in game.by_hand:
        yield from _full_inbox(replay, ends)


def read_by_hand(game: Game) -> list[str]:
    unread = [topic for topic in games.topics(game.db, game.name) if not game.reads(topic)]
    places = [f"the {topic.chat} chat" if topic.chat else "the thread" for topic in unread]
    return places + ["your inbox"] * ("reading-pms" in game.by_hand)


def _word_needed(game: Game, record: PhaseRecord, ends: datetime) -> str | None:
    """The key of the question. Nothing can be missing from a phase that is over the moment it opens."""
    places = read_by_hand(game)
    if not places or (ends == record.opened and fresh_phase(game, record).over):
        return None
    return f"{ALL_IN_KEY} {ends} {' '.join(places)}"


def _is_everything_in(replay: Replay, ends: datetime) -> str:
    game, record = replay.game, replay.record
    places = " and ".join(read_by_hand(game))
    lines = [f"{record.plan.name} ended {game.when(ends)}. Has threadmod been given everything from {places}?"]
    if silent := [replay.phase.roster.name(slot) for slot in sorted(replay.phase.owing())]:
        lines.append(f"Nothing has come from {', '.join(silent)}.")
    if not game.reads(game.thread):
        last = evidence.last_post(game.db, game.name, game.topic)
        lines.append(f"Its last post is #{last.number}, of {game.when(last.time)}." if last else "It has no post.")
        if gaps := missing_posts(game, game.topic, record.since):
            lines.append(f"It lacks {gaps}.")
    return "\n".join(lines)


def missing_posts(game: Game, topic: int, since: datetime) -> str:
    """Such as "#15 to #29", going by the numbers of the posts that were given."""
    before = evidence.last_post(game.db, game.name, topic, before=since)
    numbers = evidence.numbers_from(game.db, game.name, topic, before.id if before else 0)
    gaps = [(low + 1, high - 1) for low, high in pairwise([*[-1] * (before is None), *numbers]) if high > low + 1]
    return ", ".join(f"#{first}" if first == last else f"#{first} to #{last}" for first, last in gaps)


def _full_inbox(replay: Replay, ends: datetime) -> Iterator[Question]:
    """A PM sent to a full inbox is bounced or held back, and nothing shows that there was one."""
    game, record = replay.game, replay.record
    account = accounts.get(game.db, game.site.name, game.settings.account)
    key = f"full inbox {ends}"
    if key in replay.phase.table.answers:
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
