"""Answering a question, and saying what came of it."""

import re
import shlex

from threadmod.clerk import closing, locks, rereading
from threadmod.clerk.following import FOLLOW
from threadmod.clerk.game import Game
from threadmod.clerk.updater import Updater
from threadmod.desk.acts import Done, act, consequences
from threadmod.desk.desk import Desk
from threadmod.desk.following import follow
from threadmod.desk.readings import as_sentences, readings_of
from threadmod.engine import Choice, Question, Slot
from threadmod.errors import Problem
from threadmod.store import evidence, games, intray
from threadmod.store.evidence import Seen
from threadmod.store.intray import EDIT_KEY, FOLLOW_KEY, LOCK_KEY, ROUTE_KEY, Asked

_ASKED_AGAIN = ("+", " again")  # What a rule set adds to a question's key when it could not use the answer.


def answer(desk: Desk, serial: int, given: str, *, remember: bool = False, numbered: bool = False) -> Done:
    """`given` is a choice's label, value or number or, where the question allows it, the moderator's own words.

    With `numbered`, a person typed it, so "2" is the second choice even if it is also another's value.
    """
    with desk.db.transaction():
        asked = intray.question(desk.db, serial)
        if asked is None or asked.answer is not None:
            raise Problem(f"Question {serial} is not open. It may have been settled meanwhile.")
        game, question = desk.game(asked.game), asked.question
        rereading.check(game)
        choice = _choice(question, given.strip(), numbered=numbered)
        source = evidence.latest(desk.db, game.name, question.about) if question.about else None
        before, taught, secret = game.phase, game.roster.words, not source or source.topic != game.topic
        what = f"your answer “{' '.join(choice.label.split())[:80]}” to question {serial}"
        with act(game, what, secret=secret, remedy=_remedy(game, source)):
            kept = _remember(game, question, choice) if remember else ""
            game.log(f"Asked: {question.text} Answer: {choice.label}", secret=secret)
            _carry_out(game, asked, choice.value)
            if choice not in question.choices and game.roster.words == taught:
                _refuse_if_asked_again(game, asked)
        return Done(_in_words(game, asked, choice) + kept, consequences(game, before), secret)


def _carry_out(game: Game, asked: Asked, value: str) -> None:
    question = asked.question
    game.db.update("questions", {"serial": asked.serial}, answer=value)
    games.recompute(game.db, game.name)
    if question.key.startswith(ROUTE_KEY):
        _route(game, question, value)
    elif question.key.startswith(FOLLOW_KEY) and value == FOLLOW:
        follow(game, question.key)
    elif question.key.startswith(LOCK_KEY):
        locks.take_word(game, asked, value)
    elif question.key.startswith(EDIT_KEY) and value != "keep":
        _use_edit(game, asked)
    Updater(game).update()


def _choice(question: Question, given: str, *, numbered: bool) -> Choice:
    values, labels, numbers = (
        {choice.value.casefold(): choice for choice in reversed(question.choices)},
        {choice.label.casefold(): choice for choice in reversed(question.choices)},
        {str(number): choice for number, choice in enumerate(question.choices, 1)},
    )
    if choice := (values | numbers | labels if numbered else numbers | labels | values).get(given.casefold()):
        return choice
    if question.in_words and given:
        return Choice(given, given)
    listed = "; ".join(choice.label for choice in question.choices)
    raise Problem(f"The answer is one of: {listed}." if listed else "The answer is empty.")


def player_meant(game: Game, question: Question, given: str) -> Slot | None:
    """Whom the question's doubtful name could be kept as a nickname for, after this answer."""
    if not question.alias:
        return None
    choice = _choice(question, given.strip(), numbered=False)
    if choice in question.choices:
        return choice.slot
    roster = game.roster
    try:
        return roster.find(choice.value)
    except Problem:  # A whole order.
        patterns = {slot: rf"(?<!\w){re.escape(roster.name(slot))}(?!\w)" for slot in roster.slots}
        named = [slot for slot, pattern in patterns.items() if re.search(pattern, choice.value, re.IGNORECASE)]
        return named[0] if len(named) == 1 else None


def _remember(game: Game, question: Question, choice: Choice) -> str:
    slot = player_meant(game, question, choice.value)
    if slot is None:
        raise Problem("There is no nickname and player here to remember.")
    games.change(game.db, game.name, roster=game.roster.with_alias(question.alias, slot))
    return f" “{question.alias}” now means {game.roster.name(slot)}."


def _refuse_if_asked_again(game: Game, asked: Asked) -> None:
    """One that offers the refused words for editing is let through, so that a long answer is not lost."""
    if (again := _asked_again(game, asked)) and not again.question.start_from:
        why = again.question.text.removesuffix(asked.question.text).strip()
        raise Problem(f"{why} Question {asked.serial} is still open.")


def _asked_again(game: Game, asked: Asked) -> Asked | None:
    keys = [asked.question.key + ending for ending in _ASKED_AGAIN]
    return next((each for each in intray.open_questions(game.db, game.name) if each.question.key in keys), None)


def _in_words(game: Game, asked: Asked, choice: Choice) -> str:
    if again := _asked_again(game, asked):
        return f"That does not settle it: see question {again.serial}."
    source = evidence.latest(game.db, game.name, asked.question.about) if asked.recomputed else None
    if source is None or not source.readings:
        return f"Question {asked.serial} is settled: {choice.label.rstrip('.')}."
    taken = rereading.orders_in(source.readings)
    if taken and taken[-1].startswith("Vote: "):
        return f"{source.author}'s vote is on {taken[-1].removeprefix('Vote: ')}."
    return f"{source.author}'s {source.kind} is read as: {as_sentences(readings_of(source))}"


def _remedy(game: Game, source: Seen | None) -> str:
    if source is None or game.roster.slot_of(source.author_id, source.author, source.time) is None:
        return ""
    is_vote = source.topic == game.topic and game.phase.plan.kind == "Day"
    usage = f"vote {shlex.quote(source.author)} TARGET" if is_vote else f"order {shlex.quote(source.author)} WORDS"
    return f"`threadmod rule {usage}` would put it right."


def _route(game: Game, question: Question, chosen: str) -> None:
    """The question was put in every game that the PM could be for, and one answer settles them all."""
    game.db.update("questions", {"key": question.key}, answer=chosen)
    message = evidence.latest(game.db, chosen, question.about)
    if message:
        evidence.change(game.db, message, unrouted=False)
    games.recompute(game.db, chosen)


def _use_edit(game: Game, asked: Asked) -> None:
    phase = games.phase(game.db, game.name, asked.seq)
    if phase and phase.closed and closing.reopen(game).seq != asked.seq:
        raise Problem(
            f"Another phase has closed since {phase.plan.name}. Reopen that first, or keep the post as it was."
        )
    evidence.count_late_edits(game.db, game.name, asked.question.about)
