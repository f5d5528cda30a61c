"""Scripted players, for the demo and for random games."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from threadmod.engine.events import Question
from threadmod.engine.phase import Phase
from threadmod.engine.roster import Slot


@dataclass(frozen=True)
class Says:
    """A post in the game thread."""

    author: str
    bbcode: str


@dataclass(frozen=True)
class Writes:
    """A PM to the moderator."""

    author: str
    bbcode: str


@dataclass(frozen=True)
class Rules:
    """The moderator's `threadmod rule VERB WORDS... --file`. The verb `end` ends the phase."""

    verb: str
    words: tuple[str, ...] = ()
    body: str = ""


Act = Says | Writes | Rules


@dataclass(frozen=True)
class Scene:
    phase: Phase[Any, Any]  # As it opened. Scripted players may peek at its state.
    rng: random.Random

    def name(self, slot: Slot) -> str:
        return self.phase.roster.name(slot)


def first_choice(question: Question) -> str:
    return question.choices[0].value


@dataclass(frozen=True)
class Script:
    acts: Callable[[Scene], Iterable[Act]]  # One phase's. What is left when the phase ends is dropped.
    answer: Callable[[Question], str] = first_choice  # What the moderator says.


@dataclass(frozen=True, kw_only=True)
class ScriptWithDropout(Script):
    """The last player is silent in the first phase of talk, if that is long enough for a prod to go unanswered.

    That takes the passing of hours, so only the demo acts it out.
    """

    newcomer: str
    small_talk: tuple[str, ...]  # What the others say meanwhile, of `{name}`.
