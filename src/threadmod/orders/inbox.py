"""A phase's orders as they come in: subject lines, asking and asking again, teaching a word, and receipts."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, Generic

from threadmod.engine import Choice, Entry, Event, Message, Phase, Slot, To
from threadmod.errors import Problem
from threadmod.orders.clauses import clauses_of
from threadmod.orders.grammar import Grammar, OrderT
from threadmod.orders.judge import Stance
from threadmod.orders.reader import Reading, read
from threadmod.orders.remarks import of_preamble
from threadmod.orders.tokens import plain
from threadmod.reading.names import Found, Unsure
from threadmod.reading.text import Span, Style, Text

MOST_CHOICES = 8

_TAKE_BACK = "(take back)"
_REPLY = re.compile(r"\s*(?:re|fwd?) ?:", re.IGNORECASE)
_LESSON = re.compile(r"""["“']?([^=\n"”]{1,40}?)["”']? (?:=|means) ["“']?([^=\n"”]{1,80}?)["”']?\.?""")


class Inbox(Generic[OrderT]):
    """`take` is `read` and then `settle`. A game that must look at a reading before it is asked about calls those."""

    nothing = Choice("not an order", "It is not an order: any earlier one stands")
    key = "order"

    def __init__(self, phase: Phase[Any, Any], grammar_for: Callable[[Slot], Grammar[OrderT]]) -> None:
        self.phase = phase
        self.grammar_for = grammar_for

    def part(self, attempt: int) -> str:
        """The end of a question's key. Stored answers are found by it, so a game never changes it."""
        return self.key + " again" * (attempt - 1)

    def take(self, entry: Entry, slot: Slot) -> Reading[OrderT] | None:
        """What the entry orders, or None while that waits for the moderator."""
        return self.settle(entry, slot, self.read(entry, slot))

    def read(self, entry: Entry, slot: Slot) -> Reading[OrderT]:
        """Read it without asking, and keep which words were used for review to show."""
        grammar = self.grammar_for(slot)
        reading = self._read(entry.text, grammar)
        subject = entry.subject[:200].strip() if isinstance(entry, Message) and entry.chat is None else ""
        if subject and not _REPLY.match(subject):
            reading = self._with_subject(subject, entry.text, reading, grammar)
        self.phase.marked[entry.key] = reading.marked
        return reading

    def settle(
        self,
        entry: Entry,
        slot: Slot,
        reading: Reading[OrderT],
        *,
        choices: Iterable[Choice] = (),
        hint: str = "",
        topic: Hashable = None,
        holds: bool = True,
    ) -> Reading[OrderT] | None:
        """Ask about a doubt until an answer can be read. The value of each of `choices` is an order in words.

        An answer stands even if the entry has since become clear, as it may with a newly taught word.
        """
        refused, choices = "", tuple(choices)
        for attempt in count(1):
            part = self.part(attempt)
            if not (reading.doubt or refused or self.phase.answer_to(entry, part)):
                break
            guesses = self._guesses(slot, reading)
            answer = self.phase.ask(
                entry,
                " ".join(filter(None, (refused, self._question(entry, slot, reading), hint))),
                self._choices(slot, reading, guesses, choices),
                part=part,
                topic=topic,
                holds=holds,
                in_words=True,
                alias=reading.name,
            )
            if answer is None:
                self.phase.read_as(entry, f"Not carried out until you rule on it: it {reading.doubt or 'is unclear'}.")
                return None
            if answer == self.nothing.value:
                self.phase.read_as(entry, "Not an order, by your ruling.")
                return Reading()
            try:
                if answer in guesses:
                    return Reading(guesses[answer], revises=reading.revises)
                if not (lesson := _LESSON.fullmatch(answer.strip())):
                    return self.answered(slot, reading, answer)
                reading, refused = self._taught(entry, slot, reading, lesson[1], lesson[2]), ""
            except Problem as problem:
                refused = str(problem)
        return reading

    def answered(self, slot: Slot, reading: Reading[OrderT], answer: str) -> Reading[OrderT]:
        """What an answer that is none of the guesses orders. Raises `Problem` to ask again."""
        if answer == _TAKE_BACK:
            return Reading(withdrawn=tuple(self.grammar_for(slot).standing))
        return replace(self.typed(slot, answer), revises=reading.revises)

    def typed(self, slot: Slot, words: str) -> Reading[OrderT]:
        """An order in the moderator's words, from an answer or a ruling. Raises `Problem` unless it is clear."""
        reading = self._read(plain(words), self.grammar_for(slot))
        if reading.doubt or not (reading.orders or reading.withdrawn):
            raise Problem(f'"{words[:200]}" was not read: it {reading.doubt or "holds no order"}.')
        return Reading(reading.orders, reading.withdrawn)

    def in_words(self, slot: Slot, orders: Iterable[OrderT]) -> str:
        return "; ".join(map(self.grammar_for(slot).describe, orders))

    def receipt(
        self, slot: Slot, reading: Reading[OrderT], taken: Iterable[OrderT], refused: Mapping[str, str] | None = None
    ) -> None:
        """Tell the author what stands, what was not read, and why each order in `refused`, given in words, was.

        A game with a receipt of its own gives it `reading.quotes` as `unread`, and includes `orders/unread.j2`.
        """
        name = self.phase.plan.name
        view = {
            "phase": name,
            "orders": list(map(self.grammar_for(slot).describe, taken)),
            "refused": [{"order": order, "why": why} for order, why in (refused or {}).items()],
            "unread": reading.quotes,
        }
        self.phase.say(f"receipt {slot}", Event("receipt", To(slot), f"Your order in {name}", "orders/receipt", view))

    def _read(self, text: Text, grammar: Grammar[OrderT]) -> Reading[OrderT]:
        return read(text, grammar, taught=self.phase.roster.words)

    def _with_subject(
        self, subject: str, body: Text, alone: Reading[OrderT], grammar: Grammar[OrderT]
    ) -> Reading[OrderT]:
        """A subject line counts if the body orders nothing without it, or if it dates the order."""
        if alone.orders and not alone.doubt:
            heading = clauses_of(grammar.tokenise(plain(subject)), {}, grammar.vocabulary.cues, grammar.plan)
            if Stance.LATER in map(of_preamble, heading):
                return replace(alone, orders=(), doubt="has another time in its subject", guesses=(alone.orders,))
            return alone
        for joint in () if alone.withdrawn or body.refused else (":\n", "\n"):
            both = self._read(Text((Span(subject + joint, Style.NONE), *body.spans)), grammar)
            if both.orders and not both.doubt:
                return both
            if both.doubt and any(both.guesses) and not alone.doubt:
                alone = both
        return alone

    def _taught(self, entry: Entry, slot: Slot, before: Reading[OrderT], word: str, meaning: str) -> Reading[OrderT]:
        """The word is kept for the game, unless it is of no help with the entry. A later ruling on it outranks this."""
        roster = self.phase.roster
        if word.casefold() in roster.words:
            return before
        self.phase.roster = roster.with_word(word, meaning)
        after = self.read(entry, slot)
        if (after.doubt, after.guesses, after.orders) == (before.doubt, before.guesses, before.orders):
            self.phase.roster = roster
            raise Problem(f'Reading "{word}" as "{meaning}" changes nothing, so it was not kept.')
        return after

    def _question(self, entry: Entry, slot: Slot, reading: Reading[OrderT]) -> str:
        clear = f" Clear so far: {self.in_words(slot, reading.orders)}." if reading.orders else ""
        return (
            f"{entry.author}'s {entry.kind} {reading.doubt or 'is unclear'}.{clear} What is the order? "
            "Pick one, type all of it plainly, or teach a word by typing WORD = MEANING."
        )

    def _guesses(self, slot: Slot, reading: Reading[OrderT]) -> dict[str, tuple[OrderT, ...]]:
        return {self.in_words(slot, guess) or self.nothing.value: guess for guess in reading.guesses[:MOST_CHOICES]}

    def _choices(
        self, slot: Slot, reading: Reading[OrderT], guesses: Mapping[str, Sequence[OrderT]], extra: Sequence[Choice]
    ) -> list[Choice]:
        choices = [
            Choice(words, words, self._player_meant(reading.name, words)) if guess else self.nothing
            for words, guess in guesses.items()
        ]
        if reading.revises and not any(guesses.values()) and (standing := self.grammar_for(slot).standing):
            choices.insert(0, Choice(_TAKE_BACK, f"Take back: {self.in_words(slot, standing)}"))
        return list({choice.value: choice for choice in (*choices, self.nothing, *extra)}.values())

    def _player_meant(self, name: str, guess: str) -> Slot | None:
        """Whom a guess takes a doubtful name for, so that the answer can be kept as an alias."""
        match = self.phase.names.resolve(name) if name else None
        slots = match.candidates if isinstance(match, Unsure) else (match.slot,) if isinstance(match, Found) else ()
        named = [slot for slot in slots if self.phase.roster.name(slot).casefold() in guess.casefold()]
        return named[0] if len(named) == 1 else None
