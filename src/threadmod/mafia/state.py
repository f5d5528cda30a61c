"""What every Mafia game remembers between phases. A game's own state and seats inherit from these."""

from typing import Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from threadmod.engine import Plan, Slot

MAFIA_CHAT, DEAD_CHAT = "Mafia", "Dead"


class RuledWeight(Struct, frozen=True, forbid_unknown_fields=True):
    votes: int
    shown: bool = False


class MafiaSeat(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    fate: str = ""  # "eliminated Day 1". Empty until the thread is told that they are out.
    flip: str = ""  # What the thread was told of them, where that is not simply their role.
    counters: dict[str, int] = {}  # These three are the moderator's.
    notes: list[str] = []
    vote_weight: RuledWeight | None = None  # For the coming day.

    @property
    def alive(self) -> bool:
        return not self.fate

    def go_out(self, fate: str, flip: str = "") -> None:
        self.fate, self.flip = fate, flip

    def come_back(self) -> None:
        self.fate = self.flip = ""


SeatT = TypeVar("SeatT", bound=MafiaSeat)


class EarlyOrder(Struct, frozen=True, forbid_unknown_fields=True):
    sender: Slot
    ability: str
    targets: tuple[Slot, ...]


class MafiaState(Struct, Generic[SeatT], forbid_unknown_fields=True):
    seats: list[SeatT]
    played: list[str] = []  # The phases so far, by name.
    early_orders: list[EarlyOrder] = []  # Night actions that were sent today.
    last_night: list[EarlyOrder] = []  # Those that were ordered, by performer.

    def living(self) -> list[Slot]:
        return [slot for slot, seat in enumerate(self.seats) if seat.alive]

    def has_played(self, phase: Plan, current: Plan) -> bool:
        """Whatever precedes the first phase on record counts too, since a game may have been taken over in mid-play."""
        record = [*self.played, current.name]
        kind, _, number = record[0].partition(" ")
        is_earlier = number.isdecimal() and (phase.number or 0, phase.kind == "Night") < (int(number), kind == "Night")
        return phase.name in record or (is_earlier and phase.kind != "Twilight" and phase.number != 0)


class Death(Struct, frozen=True, forbid_unknown_fields=True):
    slot: Slot
    how: Literal["eliminated", "killed", "removed", "out"]  # "out" is for a game that keeps the cause secret.
    phase: str
    flip: str = ""  # In place of the game's usual flip.


class Ending(NamedTuple):
    result: str
    winners: list[Slot]
