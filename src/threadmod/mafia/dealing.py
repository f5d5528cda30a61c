"""Handing out roles."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from threadmod.engine import Dice, Roster, Slot
from threadmod.engine.position import slots_named
from threadmod.errors import Problem, about

T = TypeVar("T")


def by_slot(named: Mapping[str, T], roster: Roster, key: str) -> dict[Slot, T]:
    """A table of the game file whose keys are players. `key` names it in errors."""
    return dict(zip(slots_named(named, roster, key), named.values(), strict=True))


def placed(written: Mapping[str, str], roster: Roster, read: Callable[[str], T]) -> dict[Slot, T]:
    """The roles that `rules.deal` gives to named players."""
    named = by_slot(written, roster, "rules.deal")
    with about("rules.deal"):
        return {slot: read(role) for slot, role in named.items()}


def deal(roles: Sequence[T], fixed: Mapping[Slot, T], roster: Roster, dice: Dice) -> list[T]:
    """A role for each slot. `roles` is the whole setup, of which the `fixed` ones go to the players named."""
    left = list(roles)
    for slot, role in fixed.items():
        if role not in left:
            raise Problem(f"rules.deal: the setup has no such role left for {roster.name(slot)}.")
        left.remove(role)
    shuffled = iter(dice.of("deal").shuffled(left))
    return [fixed[slot] if slot in fixed else next(shuffled) for slot in roster.slots]
