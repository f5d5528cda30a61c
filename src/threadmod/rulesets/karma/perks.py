"""The roles, the eight perks, and what each lets a player do."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeVar, get_args

from threadmod.errors import Problem
from threadmod.mafia.abilities import Ability

Role = Literal["Mafioso", "Townie", "Suspect", "Doctor", "Officer", "Soldier", "Bomb Enthusiast"]
Item = Literal["Derringer", "Document Forgery", "Background Check"]
PerkName = Literal["Clear Name", Item, "Medical School", "Law School", "Military Academy", "Bomb Making For Dummies"]
ROLES: tuple[Role, ...] = get_args(Role)
ITEMS: tuple[Item, ...] = get_args(Item)

NameT = TypeVar("NameT", bound=str)


class Perk(NamedTuple):
    name: PerkName
    cost: int
    role: Role | None = None
    item: Item | None = None


PERKS = (
    Perk("Clear Name", 1, role="Townie"),
    Perk("Derringer", 3, item="Derringer"),
    Perk("Document Forgery", 3, item="Document Forgery"),
    Perk("Background Check", 4, item="Background Check"),
    Perk("Medical School", 5, role="Doctor"),
    Perk("Law School", 5, role="Officer"),
    Perk("Military Academy", 5, role="Soldier"),
    Perk("Bomb Making For Dummies", 7, role="Bomb Enthusiast"),
)

TEAM_KILL = Ability(name="kill", effects=("kill",), team=True, verbs=("confirm kill", "kill confirmation"))
GUN = Ability(name="derringer", effects=("kill",), verbs=("shoot", "fire", "fire at", "gun", "pistol", "deringer"))
CHECK = Ability(name="background check", effects=("investigate",), verbs=("background", "bg check", "backgroundcheck"))
PROTECT = Ability(name="protect", effects=("protect",))
INTERROGATE = Ability(
    name="interrogate",
    effects=("investigate",),
    verbs=("interrogation", "officer", "grill", "question", "interview", "bring * in"),
)
ATTACK = Ability(name="attack", effects=("kill",), verbs=("soldier", "assault", "ambush"))
BOMB = Ability(name="bomb", effects=("bomb",), verbs=("plant", "blow up", "blow * up", "rig", "booby trap"))

ROLE_ABILITIES: dict[Role, Ability] = {
    "Mafioso": TEAM_KILL,
    "Doctor": PROTECT,
    "Officer": INTERROGATE,
    "Soldier": ATTACK,
    "Bomb Enthusiast": BOMB,
}
ITEM_ABILITIES: dict[Item, Ability] = {"Derringer": GUN, "Background Check": CHECK}


def one_of(names: Iterable[NameT], written: str) -> NameT:
    """The name that the moderator wrote, in full, by one of its words, or by how it starts."""
    known, key = list(names), " ".join(written.casefold().split())
    exact = [name for name in known if name.casefold() == key]
    fitting = exact or [name for name in known if key in name.casefold().split()]
    fitting = fitting or [name for name in known if len(key) > 2 and name.casefold().startswith(key)]
    if len(fitting) != 1:
        raise Problem(f"{written!r} is not one of: {', '.join(known)}.")
    return fitting[0]
