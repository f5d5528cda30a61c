"""Bay12's Extend and Shorten: requests that move the deadline once enough of the living make them."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field

from threadmod.engine import Slot
from threadmod.mafia.day_options import DayOptions
from threadmod.mafia.requests import Request


@dataclass
class Petition:
    share: float
    opposers_subtract: bool
    left: int  # How many more times it can pass today.
    stances: dict[Slot, bool] = field(default_factory=dict)

    def side(self, in_favour: bool, living: Collection[Slot]) -> list[Slot]:
        return [slot for slot, stance in self.stances.items() if stance == in_favour and slot in living]

    def needed(self, living: Collection[Slot]) -> int:
        return max(math.ceil(round(self.share * len(living), 6)), 1)

    def passes(self, living: Collection[Slot]) -> bool:
        against = len(self.side(False, living)) if self.opposers_subtract else 0
        return self.left > 0 and len(self.side(True, living)) - against >= self.needed(living)

    def grant(self) -> None:
        self.left -= 1
        self.stances.clear()


class Petitions:
    def __init__(self, options: DayOptions) -> None:
        self.extend = Petition(options.extend_share, options.opposers_subtract, options.extensions)
        self.shorten = Petition(options.shorten_share, options.opposers_subtract, int(options.shorten))

    def record(self, player: Slot, request: Request) -> None:
        """Asking for one withdraws the player's request for the other."""
        petition, other = (self.extend, self.shorten) if request.extend else (self.shorten, self.extend)
        if request.in_favour is None:
            petition.stances.pop(player, None)
            return
        petition.stances[player] = request.in_favour
        if request.in_favour and other.stances.get(player):
            del other.stances[player]
