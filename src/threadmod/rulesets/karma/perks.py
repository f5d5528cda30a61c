"""The roles, the eight perks, and what each lets a player do. The data is in perks.toml."""

from collections.abc import Iterable
from typing import Literal, TypeVar, get_args

from msgspec import Struct

from threadmod.errors import Problem
from threadmod.files import packaged_toml
from threadmod.mafia.abilities import Ability

Role = Literal["Mafioso", "Townie", "Suspect", "Doctor", "Officer", "Soldier", "Bomb Enthusiast"]
Item = Literal["Derringer", "Document Forgery", "Background Check"]
PerkName = Literal["Clear Name", Item, "Medical School", "Law School", "Military Academy", "Bomb Making For Dummies"]
Colour = Literal["yellow", "green", "blue", "purple", "red"]
ITEMS: tuple[Item, ...] = get_args(Item)

NameT = TypeVar("NameT", bound=str)


class Perk(Struct, frozen=True):
    name: PerkName
    cost: int
    role: Role | None = None
    item: Item | None = None


class RoleFacts(Struct, frozen=True):
    paint: str
    karma: Colour | None = None
    ability: Ability | None = None


class _Tables(Struct):
    perks: tuple[Perk, ...]
    items: dict[Item, Ability]
    roles: dict[Role, RoleFacts]


_TABLES = packaged_toml(__package__, "perks.toml", _Tables)
PERKS, ITEM_ABILITIES, ROLES = _TABLES.perks, _TABLES.items, _TABLES.roles
GUN, CHECK = ITEM_ABILITIES["Derringer"], ITEM_ABILITIES["Background Check"]


def one_of(names: Iterable[NameT], written: str) -> NameT:
    """The name that the moderator wrote, in full, by one of its words, or by how it starts."""
    known, key = list(names), " ".join(written.casefold().split())
    exact = [name for name in known if name.casefold() == key]
    fitting = exact or [name for name in known if key in name.casefold().split()]
    fitting = fitting or [name for name in known if len(key) > 2 and name.casefold().startswith(key)]
    if len(fitting) != 1:
        raise Problem(f"{written!r} is not one of: {', '.join(known)}.")
    return fitting[0]
