"""What the game remembers between phases."""

from typing import Literal

from threadmod.engine import Slot
from threadmod.mafia.state import MafiaSeat, MafiaState

Role = Literal["Mafia Goon", "Vanilla Townie", "Town Cop", "Town Doctor"]
ListKind = Literal["elimination", "kill", "protect", "inspect"]

ACTION_LISTS: dict[Role, ListKind] = {"Mafia Goon": "kill", "Town Doctor": "protect", "Town Cop": "inspect"}


class ListSeat(MafiaSeat):
    role: Role
    ranking: list[Slot] = []  # Their elimination list as sent, which is the backup if they sheep.
    shepherd: Slot | None = None  # Whom they sheep.
    targets: list[Slot] = []  # A Doctor's or a Cop's action list.
    findings: list[tuple[Slot, bool]] = []  # Whom a Cop has inspected, in order, and whether they are Mafia.
    last_ranking: list[Slot] = []  # The elimination list that they were using when they died.
    shots: int | None = None  # How many night actions they have left, if a ruling has limited them.


class ListTown(MafiaState[ListSeat]):
    stage: Literal["confirmation", "thread", "night", "day"] = "confirmation"
    kill_list: list[Slot] = []
    quiet_phases: int = 0

    def living(self, *roles: Role) -> list[Slot]:
        """Everyone alive or, given roles, those who hold one."""
        return [slot for slot, seat in enumerate(self.seats) if seat.alive and (not roles or seat.role in roles)]

    def side(self, *, mafia: bool) -> list[Slot]:
        return [slot for slot, seat in enumerate(self.seats) if (seat.role == "Mafia Goon") == mafia]

    def action_list(self, slot: Slot) -> list[Slot]:
        return self.kill_list if self.seats[slot].role == "Mafia Goon" else self.seats[slot].targets
