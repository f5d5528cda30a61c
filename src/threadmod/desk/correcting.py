"""Correcting a sheet that waits, and telling the moderator what that changed."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher

from threadmod.clerk import corrections
from threadmod.clerk.game import Game
from threadmod.clerk.replay import fresh_phase
from threadmod.desk import recasting, rulings
from threadmod.desk.acts import act, moment
from threadmod.desk.desk import Desk
from threadmod.desk.sheet import Sheet, as_shown, waiting_phase
from threadmod.drafting.escaping import visible
from threadmod.engine import Question, Slot
from threadmod.engine.play import REPLACED, skip_key
from threadmod.errors import Problem
from threadmod.reading.markup import read_bbcode
from threadmod.store import evidence, games, intray, outbox

_VOTE_WORD = re.compile(r"^(?:vote[sd]?:?|is on) (?:for |on )?", re.IGNORECASE)
_HOW_TO_ANSWER = re.compile(r" What is the order\?[^.]*\.")  # A correction has no choices to pick from.


@dataclass(frozen=True)
class Difference:
    about: str  # "What happened", or a draft.
    removed: tuple[str, ...]
    added: tuple[str, ...]


@dataclass(frozen=True)
class Corrected:
    """Secret, like the sheet."""

    text: str
    differences: tuple[Difference, ...]


def phases_for(game: Game, verb: str) -> tuple[str, str | None] | None:
    """If it has to be asked which phase a ruling is for: the sheet's, and the open one unless the game is over."""
    closed = waiting_phase(game)
    if not closed or closed.seq == 0 or verb.lower() in rulings.OF_NO_PHASE or corrections.why_final(game, closed):
        return None
    return closed.plan.name, None if game.record.result else game.phase.plan.name


def rule_on_sheet(
    desk: Desk,
    name: str,
    verb: str,
    words: Sequence[str] = (),
    *,
    body: str = "",
    reason: str = "",
    stamp: str | None = None,
) -> Corrected:
    """Make a ruling for the phase whose sheet waits, and resolve that again."""
    if verb.lower() in rulings.OF_NO_PHASE:
        raise Problem(f"`{verb}` is not a ruling on a phase that has ended.")
    return _correct(
        desk,
        name,
        stamp,
        f"the ruling `{' '.join([verb, *words])}`",
        lambda game, _: rulings.rule(game, verb, words, body=body, reason=reason),
    )


def correct(desk: Desk, name: str, slot: Slot, words: str, stamp: str | None = None) -> Corrected:
    """Put a player's line right: `words` are their whole order, by day their vote, and in the deal their role."""
    words = words.strip()
    roster = desk.game(name).roster
    if not words or slot not in roster.slots:
        raise Problem(
            "Nothing was typed, so nothing was changed." if slot in roster.slots else "There is no such line."
        )
    player = roster.name(slot)

    def enter(game: Game, sheet: Sheet) -> str:
        if sheet.kind == "deal":
            return recasting.recast(game, slot, words)
        if sheet.kind == "orders":
            return _order(game, player, words, at=_set_aside(game, sheet, slot))
        try:
            return rulings.rule(game, "vote", (player, _VOTE_WORD.sub("", words)))
        except Problem as no_vote:
            try:
                return _order(game, player, words)  # Some games have actions by day.
            except Problem:
                raise no_vote from None

    return _correct(desk, name, stamp, f"your correction of {player}'s line", enter, recasts=True)


def _set_aside(game: Game, sheet: Sheet, slot: Slot) -> datetime | None:
    """In some games orders add up, so the player's own give way. Returns the time that keeps their place in line."""
    keys = [sent.key for line in sheet.lines if line.slot == slot for sent in line.sent]
    replaced = [seen for key in keys for seen in evidence.revisions(game.db, game.name, key) if seen.html is not None]
    for seen in replaced:
        question = Question(key=skip_key(seen.key, seen.hash), text="Does it count?", about=seen.key)
        intray.ask(game.db, game.name, sheet.seq, question)
        game.db.update("questions", {"game": game.name, "seq": sheet.seq, "key": question.key}, answer=REPLACED)
    in_turn = [seen.time for seen in replaced if seen.topic == game.topic or seen.kind == "order"]
    if fresh_phase(game, game.phase).takes_turns:
        return min(in_turn, default=None)
    return max((seen.time for seen in replaced), default=None)


def _order(game: Game, player: str, words: str, at: datetime | None = None) -> str:
    """Words that would only raise a question are better typed again."""
    earlier = {asked.serial for asked in intray.open_questions(game.db, game.name)}
    done = rulings.rule(game, "order", [player], body=words, at=at)
    for asked in intray.open_questions(game.db, game.name):
        if asked.serial not in earlier and asked.question.holds and asked.question.about.startswith("order "):
            raise Problem(f"That is not clear, so nothing was changed. {_HOW_TO_ANSWER.sub('', asked.question.text)}")
    return done


def _correct(
    desk: Desk, name: str, stamp: str | None, what: str, change: Callable[[Game, Sheet], str], *, recasts: bool = False
) -> Corrected:
    with desk.db.transaction():
        game, sheet = desk.game(name), as_shown(desk, name, stamp)
        now = moment(game)
        before, is_deal = _outcome(game, now), sheet.kind == "deal"
        with act(game, what, secret=True):
            with nullcontext() if is_deal and recasts else corrections.resolving_again(game):
                done = change(game, sheet)
            game.log(f"{sheet.title} was corrected before it was announced.", secret=True)
        if (closed := games.last_closed(game.db, game.name)) is None or closed.seq != sheet.seq:
            return Corrected(f"{done.removesuffix(f' {sheet.title} goes on.')} {_why_open(game)}", ())
        differences = tuple(_differences(before, _outcome(game, now)))
        if is_deal:
            return Corrected(done, differences)
        again = "with the same dice." if differences else "and comes out the same."
        return Corrected(f"{done} {sheet.title} is resolved again, {again}", differences)


def _why_open(game: Game) -> str:
    phase = game.phase
    if intray.is_held(game.db, game.name):
        return f"{phase.plan.name} now waits for your answer to a question."
    if phase.has_ended(moment(game)):
        return f"{phase.plan.name} now ends later, and closes once the forum has been read again."
    return f"{phase.plan.name} goes on, and its drafts are withdrawn."


def _outcome(game: Game, now: datetime) -> dict[str, list[str]]:
    closed = games.last_closed(game.db, game.name)
    told = {"What happened": games.trace(game.db, closed) if closed else []}
    for draft in outbox.pending(game.db, game.name):
        lines = visible(read_bbcode(game.filled(draft, now)).plain).splitlines()
        told.setdefault(f"“{draft.subject}” {game.addressee(draft)}", []).extend(filter(None, map(str.strip, lines)))
    return told


def _differences(before: dict[str, list[str]], after: dict[str, list[str]]) -> Iterator[Difference]:
    for about in before | after:
        old, new = before.get(about, []), after.get(about, [])
        steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        removed = tuple(line for tag, a, b, _, _ in steps if tag != "equal" for line in old[a:b])
        added = tuple(line for tag, _, _, a, b in steps if tag != "equal" for line in new[a:b])
        if removed or added:
            yield Difference(about, removed, added)
