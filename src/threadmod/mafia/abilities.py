"""What a player can do, as data. Game files write abilities with these same keys; docs/nights.md describes them."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from threadmod.engine import Slot

SERIAL_KILLER = "Serial Killer"

Word = Annotated[str, Meta(min_length=1, max_length=60)]
Tag = Literal["ninja", "strongman", "unblockable", "free"]
Modifier = Literal[
    "announcing", "complex", "compulsive", "disloyal", "indecisive", "lazy", "loud", "loyal", "personal", "roaming",
    "simple", "strong willed", "weak",
]  # fmt: skip
Trigger = Literal["night", "day", "eliminated", "killed", "targeted"]


class Ability(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    name: Word  # Players may write it as a verb. No two of one player's abilities share a name.
    effects: tuple[Word, ...] = ("manual",)
    targets: Annotated[int, Meta(ge=0, le=10)] = 1
    verbs: tuple[Word, ...] = ()  # Besides its name and its effects' verbs. In "keep * safe", * is the target.
    when: Trigger = "night"
    shots: Annotated[int, Meta(ge=0)] | None = None
    nights: Literal["any", "odd", "even"] | tuple[int, ...] = "any"
    from_night: int = 0
    consecutive: bool = True  # Whether it may be used two nights running.
    per_phase: Annotated[int, Meta(ge=1, le=10)] = 1
    self_target: bool = False
    dead_targets: bool = False
    team: bool = False  # A team has one such action a night between them, and may name who performs it.
    variant_of: str = ""  # The ability that this is a special way of using, as a Ninja kill is of the kill.
    tags: tuple[Word, ...] = ()  # Each is a `Tag`, a `Modifier`, or one of the rule set's own.
    gives: str = ""  # What it hands over, switches on or looks for, if its effect needs to know.
    text: str = ""  # For the role PM, in place of the stock description.
    roles: tuple[str, ...] = ()  # The role that each effect comes from, which an Enabler or an Immune goes by.

    @property
    def is_factional(self) -> bool:
        return self.team or SERIAL_KILLER in self.roles

    def limit_reached(self, number: int, used_on: Sequence[int]) -> str:
        """Why it cannot be used in phase `number` after uses in the phases `used_on`, as a refusal. Empty if it can."""
        if self.shots is not None and len(used_on) >= self.shots:
            return "spent"
        if isinstance(self.nights, tuple):
            allowed = number in self.nights
        else:
            allowed = self.nights in ("any", "odd" if number % 2 else "even")
        if not allowed or number < self.from_night:
            return "wrong night"
        return "consecutive" if not self.consecutive and number - 1 in used_on else ""


class Order(Struct, frozen=True):
    actor: Slot  # Who performs it, which for a team's action need not be who sent it.
    ability: Ability
    targets: tuple[Slot, ...] = ()
