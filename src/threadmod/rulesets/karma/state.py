"""What the game remembers between phases."""

from typing import Literal

from msgspec import Struct

from threadmod.engine import Slot
from threadmod.mafia.state import MafiaSeat, MafiaState
from threadmod.rulesets.karma.perks import Colour, Item, Role


class KarmaSeat(MafiaSeat):
    role: Role
    points: int = 0
    items: list[Item] = []
    good_karma: bool = False  # Kept, and still changing, under any other colour.
    revealed: Colour | None = None  # What a check or a detonation has shown of this role.
    confirmations: list[int] = []  # The nights on which this Mafioso confirmed the kill.
    shown: Colour = "yellow"  # In the latest list.

    def become(self, role: Role) -> None:
        if role != self.role:
            self.role, self.revealed = role, None


class Bomb(Struct, frozen=True):
    planter: Slot
    target: Slot


class KarmaTown(MafiaState[KarmaSeat]):
    red_lots: list[Slot] = []  # Every slot, shuffled at the start, to rank Mafiosi who have confirmed no kill.
    stage: Literal["confirmation", "day", "night"] = "confirmation"
    nights: int = 0  # How many have begun.
    bombs: list[Bomb] = []
    day_checks: list[tuple[Slot, Slot]] = []  # Who checked whom today, to be revealed at dawn.

    def living(self, *roles: Role) -> list[Slot]:
        """Everyone alive or, given roles, those who hold one."""
        return [slot for slot, seat in enumerate(self.seats) if seat.alive and (not roles or seat.role in roles)]

    def side(self, *, mafia: bool) -> list[Slot]:
        return [slot for slot, seat in enumerate(self.seats) if (seat.role == "Mafioso") == mafia]

    def note_detonation(self, bomb: Bomb) -> None:
        """A Bomb Enthusiast shows purple from their first detonation on."""
        if self.seats[bomb.planter].role == "Bomb Enthusiast":
            self.seats[bomb.planter].revealed = "purple"
