"""A rule set with nights, of which `threadmod resolve` can try one outside any game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from threadmod.engine import RuleSet, Table
from threadmod.mafia.night import Night

StateT = TypeVar("StateT")
OptionsT = TypeVar("OptionsT")


@dataclass(frozen=True, kw_only=True)
class NightRuleSet(RuleSet[StateT, OptionsT], Generic[StateT, OptionsT]):
    lone_night: Callable[[Sequence[str], Table[Any]], Night[Any, Any]]  # From each slot's role, as the file writes it.
