"""After an upgrade: a better reader must not change an order behind its player's back.

The old reader is gone, and only its words for each entry are stored. So an old reading is kept by feeding the phase
those words in place of the entry's own, and only where today's reader is seen to take them the same way.
"""

import re
from collections.abc import Mapping, Sequence

from threadmod.clerk import ballots, code_digest, drafts
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.engine import Choice, Question
from threadmod.store import evidence, games, intray, outbox
from threadmod.store.evidence import Seen
from threadmod.store.intray import LEAVE_OUT, NEW_READING, REREAD_KEY

_QUOTED = re.compile(r'"[^\n]*?"(?=[ :.,]|$)')
_VOTE = re.compile(r"is a vote for (.+?) \(.*\)(?:, by a likely guess)?\.$")
_REMARK = re.compile(
    r"(?:not|nothing|refused|passed over|unread|ignored|unclear|perhaps|no (?:orders?|move))\b"
    r"|is not\b|:|.*\b(?:refused|waits|waiting)\b|asks for a vote count|a count by hand",
    re.IGNORECASE,
)


def check(game: Game) -> None:
    """Call it before anything new is stored, so that only the code can account for a difference."""
    if not _is_due(game):
        return
    with game.db.transaction():
        if _is_due(game):
            ballots.fill_in(game)
            if not is_waiting(game):
                _compare(Replay(game, game.phase))
            games.change_phase(game.db, game.phase, read_by=code_digest.of(game))


def is_waiting(game: Game) -> bool:
    """Until the moderator has chosen, nothing is drafted from either reading."""
    return any(asked.question.key.startswith(REREAD_KEY) for asked in intray.open_questions(game.db, game.name))


def orders_in(readings: Sequence[str]) -> list[str]:
    """The sentences that say what was taken, without the remarks on what was not, or on why."""
    orders = []
    for reading in readings:
        if vote := _VOTE.search(reading):
            orders.append(f"Vote: {vote[1]}")
            continue
        for sentence in re.split(r"(?<=\.) (?=\S)", _QUOTED.sub("", reading).strip()):
            if _REMARK.match(sentence):
                if not sentence.lower().startswith("refused"):
                    break  # What follows gives the reason.
            elif sentence:
                orders.append("Unvote" if sentence == "is an unvote." else sentence.rstrip("."))
    return orders


def _is_due(game: Game) -> bool:
    record = game.phase
    return bool(record.opened) and not record.closed and record.read_by != code_digest.of(game)


def _compare(replay: Replay) -> None:
    game, record, today = replay.game, replay.record, dict(replay.readings(replay.inputs))
    late = {entry.key for entry in replay.play.late}  # After a reopening, their stored readings are the next phase's.
    changed = [
        seen
        for key, n in replay.inputs.items()
        if key not in late
        for seen in evidence.revisions(game.db, game.name, key)
        if seen.n == n and not _are_alike(seen.readings, today[key])
    ]
    old_words = {seen.key: _as_if_written(seen, replay) for seen in changed}
    trial = Replay(game, record, reworded=old_words) if changed else replay
    tried, can_keep_all = dict(trial.readings(old_words)), True
    for seen in changed:
        can_keep = _are_alike(seen.readings, tried[seen.key])
        is_complete = len(orders_in(tried[seen.key])) == len(orders_in(seen.readings))
        if is_complete and _are_alike(tried[seen.key], today[seen.key]):
            continue  # The old words give today's reading, so only its wording has changed.
        can_keep_all &= can_keep
        earlier = replay.phase.table.answers
        question = _question(seen, today[seen.key], old_words[seen.key] if can_keep else None, earlier)
        intray.ask(game.db, game.name, record.seq, question)
    if can_keep_all:
        _recognise_drafts(trial)


def _are_alike(one: Sequence[str], other: Sequence[str]) -> bool:
    first, second = ([re.findall(r"[-+]?\w+", order.casefold()) for order in orders_in(each)] for each in (one, other))
    return first == second


def _as_if_written(seen: Seen, replay: Replay) -> str:
    """BBCode for the stored reading. An order that names its own sender as the performer need not."""
    roster = replay.phase.roster
    slot = roster.slot_of(seen.author_id, seen.author, seen.time)
    sender = seen.author if slot is None else roster.name(slot)
    lines = [order.removeprefix(f"{sender}: ") for order in orders_in(seen.readings)]
    marked = [f"[color=red][b]{line}[/b][/color]" if line.startswith(("Vote: ", "Unvote")) else line for line in lines]
    return "\n".join(marked) or LEAVE_OUT


def _question(seen: Seen, today: Sequence[str], old_words: str | None, earlier: Mapping[str, str]) -> Question:
    stem = f"{REREAD_KEY} {seen.key} {seen.hash}"
    was, now = (" ".join(readings).rstrip(".") or "nothing" for readings in (seen.readings, today))
    keep = Choice(old_words, "Keep the old reading") if old_words else Choice(LEAVE_OUT, "Leave it out")
    return Question(
        key=f"{stem} {1 + sum(key.startswith(stem) for key in earlier)}",
        text=f"Since the upgrade, {seen.author}'s {seen.kind} is read differently. It was read as: {was}. "
        f"Now: {now}. Which stands? You can also type the words to read in its place.",
        choices=(keep, Choice(NEW_READING, "Take the new reading")),
        in_words=True,
        about=seen.key,
    )


def _recognise_drafts(replay: Replay) -> None:
    """The same orders may now make a view with more in it, or other words. That is no reason to say it all again."""
    game, seq = replay.game, replay.record.seq
    for key, event in replay.phase.said.items():
        earlier = outbox.under_key(game.db, game.name, seq, f"{drafts.SAID_KEY} {key}")
        facts = drafts.facts_of(event)
        if not earlier or earlier[-1].facts == facts:
            continue
        parts = [draft for draft in earlier if draft.facts == earlier[-1].facts]
        text = drafts.text_of(game, event, seq)
        is_reworded = text != parts[-1].rendered
        if is_reworded and parts[-1].status in outbox.UNSENT:
            continue  # It is replaced as any stale draft is.
        for draft in parts:
            outbox.change(game.db, draft, facts=facts)
        if is_reworded and parts[-1].in_order and parts[-1].status != "rejected":
            title = f"Since the upgrade, “{parts[-1].subject}” would read differently. It is not sent again"
            game.note(f"reworded {parts[-1].serial}", title, text)
