"""What a game of Spheres remembers beyond what any Mafia game does."""

from collections.abc import Collection, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from threadmod.engine import Slot
from threadmod.mafia.abilities import Ability
from threadmod.mafia.village.state import Village

Alignment = Literal["town", "mafia", "neutral", "anti-town"]


class RoleSheet(Struct, omit_defaults=True):
    route: tuple[str, ...] = ()
    asked_for: str = ""  # The role name that came with the route.
    alignment: Alignment = "town"
    faction: str = ""  # Empty for a third party who plays alone.
    wincon: str = ""
    second_wincon: str = ""
    hats: list[str] = []
    fruit: list[str] = []
    has_won: bool = False  # By a condition of their own, whoever else does.


class Spheres(Village):
    sheets: list[RoleSheet] = []

    def grant(self, slot: Slot, abilities: Sequence[Ability]) -> None:
        """Each takes the place of any ability of the same name, with all its shots."""
        self.revoke(slot, [ability.name for ability in abilities])
        role = self.roles()[slot]
        self.seats[slot].role = replace(role, abilities=(*role.abilities, *abilities))

    def revoke(self, slot: Slot, names: Collection[str]) -> dict[str, list[int]]:
        """Returns the record of their uses."""
        seat, role = self.seats[slot], self.roles()[slot]
        seat.role = replace(role, abilities=tuple(each for each in role.abilities if each.name not in names))
        return {name: seat.used.pop(name) for name in names if name in seat.used}

    def wearer(self, hat: str) -> Slot | None:
        return next((slot for slot, sheet in enumerate(self.sheets) if hat in sheet.hats), None)

    def move_hat(self, hat: str, abilities: Sequence[Ability], to: Slot | None) -> None:
        """Its abilities go with it, and so do the shots that they have spent."""
        wearer, used = self.wearer(hat), {}
        if wearer is not None:
            self.sheets[wearer].hats.remove(hat)
            used = self.revoke(wearer, [ability.name for ability in abilities])
        if to is not None:
            self.sheets[to].hats.append(hat)
            self.grant(to, abilities)
            self.seats[to].used |= used
