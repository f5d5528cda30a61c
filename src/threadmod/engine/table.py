"""What every phase is given besides its state."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from threadmod.engine.dice import Dice
from threadmod.engine.roster import Roster, Slot
from threadmod.errors import Problem

OptionsT = TypeVar("OptionsT", covariant=True)

Hours = Annotated[float, Meta(gt=0, le=24 * 366)]
"""The type of an option that gives a phase's length."""


class Plan(Struct, frozen=True):
    """A phase to come. Its clock starts when its opening post is sent."""

    kind: str  # "Day", "Night", "Turn".
    number: int | None = None
    hours: float | None = None  # None: no deadline.
    soft: bool = False  # Play goes on past the deadline until the moderator ends the phase.

    @property
    def name(self) -> str:
        return self.kind if self.number is None else f"{self.kind} {self.number}"


class TextFile:
    """An option of this type is a path in the game file. The rule set gets its contents, having no I/O of its own."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text


@dataclass(frozen=True)
class UnderWay:
    """Where a game stands that was begun by hand. Its opening post and role PMs have been sent."""

    kind: str
    number: int | None
    dead: frozenset[Slot]

    def number_of(self, *kinds: str) -> int:
        """The phase's number, if it is of a kind in which the game can be taken over."""
        if self.kind not in kinds or not self.number:
            examples = " or ".join(f'"{kind} 3"' for kind in kinds)
            raise Problem(f"under_way.phase: write it like {examples}.")
        return self.number


@dataclass(frozen=True, kw_only=True)
class Table(Generic[OptionsT]):
    options: OptionsT  # The game file's `[rules]`.
    roster: Roster
    plan: Plan
    dice: Dice  # Already named after the phase.
    answers: Mapping[str, str] = field(default_factory=dict)
    site_votes: Literal["red", "bold"] = "bold"
    moderators: tuple[str, ...] = ()
    under_way: UnderWay | None = None  # Only given to `RuleSet.start`.
