"""The interface a rule set implements. docs/rule-sets.md walks through it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from threadmod.engine.entries import Entry, Message, Post, Ruling
from threadmod.engine.events import Choice, Event, Question, note
from threadmod.engine.roster import Account, Slot
from threadmod.engine.rulings import rulings_of
from threadmod.engine.table import Plan, Table
from threadmod.errors import Problem
from threadmod.reading.text import Marked

StateT = TypeVar("StateT")
OptionsT = TypeVar("OptionsT")


class UnansweredError(Exception):
    """What was being done waits for the moderator."""


@dataclass(frozen=True)
class Chat:
    name: str
    members: tuple[Slot, ...]
    open: bool = True  # Whether its members may talk in this phase.


@dataclass(frozen=True)
class Closing(Generic[StateT]):
    """How a phase came out. Events are sent in order, and the last public one opens the next phase."""

    state: StateT
    next: Plan | None  # None: the game is over.
    events: Sequence[Event] = ()
    trace: Sequence[str] = ()  # Why each thing happened, in plain sentences. Secret until the post-game.
    result: str = ""  # For a game that is over, such as "Town wins".


class Phase(ABC, Generic[StateT, OptionsT]):
    """One day, night or turn, built from the state it opened with and fed its entries in order.

    It is rebuilt and fed again after every edit, answer and restart, so it must depend on nothing else: no clock,
    no `random`, no I/O, no set order. `state` is its own copy, which it may change.
    """

    talk = True  # Whether the living may post. If so, the silent are prodded.
    takes_turns = False  # Players owe an order rather than talk, so only those still `owing` are prodded.

    def __init__(self, state: StateT, table: Table[OptionsT]) -> None:
        self.state = state
        self.table = table
        self.options = table.options
        self.plan = table.plan
        self.dice = table.dice
        self.roster = table.roster
        self.names = table.roster.names()
        self.over = False  # Set it to end the phase before its deadline.
        self.extension = timedelta()  # Add to it to move the deadline.
        self.count_requested: datetime | None = None  # When a player last asked for `standing`.
        self.said: dict[str, Event] = {}
        self.readings: dict[str, list[str]] = {}
        self.marked: dict[str, Marked] = {}  # By entry, like `readings`: which words were taken for an order.
        self._asked: dict[Hashable, Question] = {}

    # What a rule set overrides.

    @abstractmethod
    def living(self) -> Collection[Slot]:
        """Who is still in the game."""

    def out_of_play(self) -> Collection[Slot]:
        """Who has left it. Override this if someone can have a slot before they are let in."""
        return set(self.roster.slots) - set(self.living())

    @abstractmethod
    def close(self) -> Closing[StateT]:
        """Called once, after the last entry. If it asks a question that holds, the result is thrown away."""

    def on_post(self, post: Post) -> None:
        """Every post in the game thread, a non-player's or a moderator's too."""

    def on_late_post(self, post: Post) -> None:
        """A post made after the phase ended and before it was closed. It may be pointed out, and no more.

        Unless `read_as` is called for it, the moderator is told that it came too late.
        """

    def on_message(self, message: Message) -> None:
        """A PM for which `read_as` is not called is shown to the moderator as holding no order."""

    def on_ruling(self, ruling: Ruling) -> None:
        """Calls the method declared with `@ruling`, which raises `Problem`, before changing anything, to refuse."""
        rulings = rulings_of(type(self))
        if ruling.verb not in rulings.declared:
            raise Problem(f"There is no ruling {ruling.verb!r} in {self.plan.name}.")
        if done := rulings.carry_out(self, ruling):
            self.read_as(ruling, done)

    def standing(self) -> Event | None:
        """The public state of play, such as a vote count. It is posted now and then, with its title numbered."""
        return None

    def overview(self) -> Event | None:
        """What the opening post keeps current, such as a game's tables. It is public."""
        return None

    def amended_rules(self) -> Event | None:
        """The rules post, in a game whose rules can be changed in play. None: `RuleSet.rules_post` still holds."""
        return None

    def role_now(self, slot: Slot) -> Event | None:
        """The slot's role PM with today's names in it, for a replacement. None: they get a copy of the old one."""
        return None

    def deciding_posts(self) -> Collection[int]:
        """The ids of the posts that ended the phase early. They are reread first, ahead of a long thread."""
        return ()

    def owing(self) -> Collection[Slot]:
        """Who has yet to hand in an order. They are reminded in private."""
        return ()

    def silenced(self) -> Collection[Slot]:
        """Who may not post although the others may, and so is not prodded."""
        return ()

    def chats(self) -> Sequence[Chat]:
        return ()

    def summary(self) -> Sequence[str]:
        """Lines for the moderator's eyes only."""
        return ()

    def questions(self) -> list[Question]:
        return list(self._asked.values())

    # What a rule set calls.

    def read_as(self, entry: Entry | Ruling, reading: str) -> None:
        """Record what was made of an entry, or why something in it does not count."""
        self.readings.setdefault(entry.key, []).append(reading)

    def say(self, key: str, event: Event) -> None:
        """Draft something now, without waiting for the close. A later event under the same key replaces it."""
        self.said[key] = event

    def tell_moderator(self, key: str, title: str, text: str) -> None:
        self.say(key, note(title, text))

    def ask(
        self,
        about: Entry | str,
        text: str,
        choices: Iterable[Choice | str] = (),
        *,
        part: str = "",
        topic: Hashable = None,
        holds: bool = True,
        in_words: bool = False,
        start_from: str = "",
        alias: str = "",
    ) -> str | None:
        """Return the moderator's answer or, until there is one, put the question and return None.

        `about` is an entry or a stable name, and `part` tells apart several questions about it. Only the latest
        question on a `topic`, such as one player's order, stays open.
        """
        key = _question_key(about, part)
        self.withdraw(topic)
        if key not in self.table.answers:
            self._asked[key if topic is None else topic] = Question(
                key=key,
                text=text,
                choices=tuple(Choice(each, each) if isinstance(each, str) else each for each in choices),
                holds=holds,
                in_words=in_words,
                start_from=start_from,
                alias=alias,
                about="" if isinstance(about, str) else about.key,
            )
        return self.table.answers.get(key)

    def must_ask(self, about: Entry | str, text: str, choices: Iterable[Choice | str] = (), **how: Any) -> str:
        """`ask`, for what cannot go on without the answer. Until there is one, it raises `UnansweredError`."""
        if (answer := self.ask(about, text, choices, **how)) is None:
            raise UnansweredError
        return answer

    def answer_to(self, about: Entry | str, part: str = "") -> str | None:
        """The moderator's answer, if there is one, without asking."""
        return self.table.answers.get(_question_key(about, part))

    def withdraw(self, topic: Hashable) -> None:
        """Drop the open question on a topic, because a later entry has settled it."""
        self._asked.pop(topic, None)

    def seat(self, post: Post) -> Slot:
        """The author's slot, made for them if they have none: for games that are joined by posting."""
        slot = self.roster.slot_of(post.author_id, post.author, post.time)
        if slot is None:
            self.roster = self.roster.seated(Account(post.author, post.author_id))
            self.names = self.roster.names()
            slot = self.roster.slots[-1]
        return slot


def _question_key(about: Entry | str, part: str) -> str:
    return f"{about if isinstance(about, str) else f'{about.key} {about.revision}'} {part}".strip()
