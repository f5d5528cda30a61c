"""Who wrote a message, and what it can say besides an `Order`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from threadmod.engine import Plan, Roster, Slot
from threadmod.mafia.abilities import Ability, Order


@dataclass(frozen=True)
class Sender:
    """What the moderator knows of a message's author."""

    slot: Slot
    abilities: tuple[Ability, ...]
    usable: Sequence[Ability] = ()
    performers: Collection[Slot] = ()  # The partners whom they may name to perform a team's action.
    standing: Sequence[Order] = ()
    plan: Plan | None = None
    last_night: Sequence[Order] = ()  # What they performed, for "same again".

    @property
    def likeliest(self) -> list[Ability]:
        """What an order that names no action may be for."""
        ordinary = [each for each in self.abilities if not each.variant_of]
        return [each for each in ordinary if each in self.usable] or ordinary


@dataclass(frozen=True)
class Pass:
    abilities: tuple[Ability, ...]  # None, for one who only turns down a second use.
    named: bool = True  # One that names no action does not speak for the sender's team.


@dataclass(frozen=True)
class Foreign:
    """An order for an action that the sender does not have."""

    words: str


def describe(order: Order, roster: Roster) -> str:
    on = f" on {' and '.join(map(roster.name, order.targets))}" if order.targets else ""
    return f"{roster.name(order.actor)}: {order.ability.name}{on}"


def is_the_teams(order: object) -> bool:
    return isinstance(order, Order) and order.ability.team
