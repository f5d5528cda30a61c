"""What the game remembers between phases."""

from typing import Literal, NamedTuple

from msgspec import Struct

from threadmod.engine import Slot

Role = Literal["Mafia Goon", "Vanilla Townie", "Town Cop", "Town Doctor"]
ListKind = Literal["elimination", "kill", "protect", "inspect"]

ACTION_LISTS: dict[Role, ListKind] = {"Mafia Goon": "kill", "Town Doctor": "protect", "Town Cop": "inspect"}
MAFIA_CHAT, DEAD_CHAT = "Mafia", "Dead"
_STALEMATE = 4  # Phases running without a death: two days and two nights.


class Seat(Struct, omit_defaults=True):
    role: Role
    ranking: list[Slot] = []  # Their elimination list as sent, which is the backup if they sheep.
    shepherd: Slot | None = None  # Whom they sheep.
    targets: list[Slot] = []  # A Doctor's or a Cop's action list.
    findings: list[tuple[Slot, bool]] = []  # Whom a Cop has inspected, in order, and whether they are Mafia.
    last_ranking: list[Slot] = []  # The elimination list that they were using when they died.
    fate: str = ""  # "eliminated Day 1". Empty for the living.


class Ending(NamedTuple):
    result: str
    winners: list[Slot]


class Town(Struct):
    seats: list[Seat]
    stage: Literal["confirmation", "thread", "night", "day"] = "confirmation"
    kill_list: list[Slot] = []
    quiet_phases: int = 0

    def living(self, *roles: Role) -> list[Slot]:
        """Everyone alive or, given roles, those who hold one."""
        return [slot for slot, seat in enumerate(self.seats) if not seat.fate and (not roles or seat.role in roles)]

    def side(self, *, mafia: bool) -> list[Slot]:
        return [slot for slot, seat in enumerate(self.seats) if (seat.role == "Mafia Goon") == mafia]

    def action_list(self, slot: Slot) -> list[Slot]:
        return self.kill_list if self.seats[slot].role == "Mafia Goon" else self.seats[slot].targets

    def ending(self, *, lone_survivor_wins: bool) -> Ending | None:
        """The Mafia wins at parity, even at none each. The Town needs more than one survivor."""
        mafia = len(self.living("Mafia Goon"))
        town = len(self.living()) - mafia
        if mafia >= town:
            return Ending("Mafia wins", self.side(mafia=True))
        if mafia:
            return Ending("The game is a draw", []) if self.quiet_phases >= _STALEMATE else None
        if town > 1 or lone_survivor_wins:
            return Ending("Town wins", self.side(mafia=False))
        return Ending("Nobody wins", [])
