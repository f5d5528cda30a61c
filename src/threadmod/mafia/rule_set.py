"""How a rule set joins `threadmod resolve`, which tries one night outside any game."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from threadmod.engine import Event, Message, Question, RuleSet, Slot, Table

StateT = TypeVar("StateT")
OptionsT = TypeVar("OptionsT")


@dataclass(frozen=True, kw_only=True)
class Outcome:
    deaths: Sequence[Slot]
    results: Sequence[Event]  # PMs.
    asked: Collection[Slot]  # Whose order needs a ruling, and so was not carried out.
    trace: Sequence[str]
    remarks: Sequence[str] = ()


class TriableNight(Protocol):
    readings: dict[str, list[str]]

    def on_message(self, message: Message) -> None: ...

    def outcome(self) -> Outcome: ...

    def questions(self) -> list[Question]: ...


@dataclass(frozen=True, kw_only=True)
class NightRuleSet(RuleSet[StateT, OptionsT], Generic[StateT, OptionsT]):
    lone_night: Callable[[Sequence[str], Table[Any]], TriableNight]  # From each slot's role, as the file writes it.
