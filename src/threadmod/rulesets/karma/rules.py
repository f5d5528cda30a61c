"""What Karma supplies to the common flow: its ending, the points that each night pays, and its own rulings."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated

from threadmod.engine import Argument, Event, Plan, Rest, Slot, ruling
from threadmod.errors import Problem
from threadmod.mafia.rulings import InGame
from threadmod.mafia.state import Ending
from threadmod.rulesets.karma.announcing import KarmaAnnouncer
from threadmod.rulesets.karma.colours import red_order
from threadmod.rulesets.karma.perks import ITEMS, ROLES, Item, one_of

_MOST_SHOTS = 100
KARMAS: tuple[str, ...] = ("good", "green", "neutral", "yellow", "blue", "purple", "red")
NamedItem = Annotated[Item, Argument(lambda _, written: one_of(ITEMS, written), "rest", lambda _: ITEMS)]
NamedKarma = Annotated[
    str, Argument(lambda _, written: one_of(KARMAS, written), choices=lambda _: KARMAS, label="|".join(KARMAS))
]


class KarmaPhase(KarmaAnnouncer):
    def sides(self) -> Mapping[str, list[Slot]]:
        return {"Town": self.state.side(mafia=False), "Mafia": self.state.side(mafia=True)}

    def ending(self) -> Ending | None:
        """The Town wins once the Mafia is dead, even if nobody is left. The Mafia wins at parity."""
        mafiosi = len(self.state.living("Mafioso"))
        if not mafiosi:
            return self.declared("Town")
        return self.declared("Mafia") if 2 * mafiosi >= len(self.living()) else None

    def begin(self, plan: Plan) -> None:
        """Every night but the first earns the Town a point each."""
        town = self.state
        town.stage = "day" if plan.kind == "Day" else "night"
        if town.stage == "day":
            return
        town.nights += 1
        if self.options.bombs_last != "next night":
            town.bombs = []
        for slot in self._innocents() if self.options.points_for == "town" else town.living("Townie", "Suspect"):
            town.seats[slot].points += town.nights > 1

    def pms_after_opening(self, plan: Plan) -> Sequence[Event]:
        was_paid = plan.kind == "Night" and self.state.nights > 1
        return [self.balance(slot, plan) for slot in self._innocents() if was_paid]

    def summary(self) -> Sequence[str]:
        town, name = self.state, self.roster.name
        purses = [
            f"{name(slot)}: {', '.join([seat.role, f'{seat.points} points', *seat.items])}."
            for slot, seat in enumerate(town.seats)
            if slot in self._innocents()
        ]
        bombs = [f"{name(bomb.planter)} has a live bomb at {name(bomb.target)}'s house." for bomb in town.bombs]
        order = f"Mafiosi turn red in this order: {', '.join(map(name, red_order(town)))}."
        return [*super().summary(), *purses, *bombs, order]

    def _innocents(self) -> list[Slot]:
        return [slot for slot in self.state.living() if self.state.seats[slot].role != "Mafioso"]

    # Rulings.

    def recast(self, slot: Slot, role: str) -> None:
        self.state.seats[slot].become(one_of(ROLES, role))
        self.end_if_decided()

    def set_shots(self, slot: Slot, ability: str, left: int) -> None:
        """Only items are used up, and each is one use."""
        seat, item = self.state.seats[slot], one_of(ITEMS, ability)
        if left > _MOST_SHOTS:
            raise Problem(f"A player can be given at most {_MOST_SHOTS} of an item.")
        seat.items = [each for each in seat.items if each != item] + [item] * left

    @ruling("Set a player's points.")
    def rule_points(self, player: InGame, number: int) -> None:
        self.state.seats[player].points = number

    @ruling("Give a player a Derringer, a Document Forgery or a Background Check.")
    def rule_give(self, player: InGame, item: NamedItem) -> None:
        self.state.seats[player].items.append(item)
        self.seats_changed()

    @ruling("Take an item away.")
    def rule_take(self, player: InGame, item: NamedItem) -> None:
        if item not in self.state.seats[player].items:
            raise Problem(f"That player has no {item}.")
        self.state.seats[player].items.remove(item)
        self.seats_changed()

    @ruling("Set a player's karma, from the next list on.")
    def rule_karma(self, player: InGame, karma: NamedKarma) -> None:
        seat = self.state.seats[player]
        match karma:
            case "blue" | "purple" | "red":
                seat.revealed = karma
            case _:
                seat.good_karma, seat.revealed = karma in ("good", "green"), None

    @ruling("Set the nights on which a Mafioso confirmed the kill.", rest="NIGHT...")
    def rule_confirmations(self, player: InGame, nights: Rest = "") -> None:
        numbers = nights.replace(",", " ").split()
        if not all(re.fullmatch(r"[0-9]{1,4}", each) for each in numbers):
            raise Problem("Write it like: confirmations Ann 1 3.")
        self.state.seats[player].confirmations = sorted(map(int, numbers))

    @ruling("Remove the bombs that earlier nights left at a player's house.")
    def rule_defuse(self, player: InGame) -> None:
        self.state.bombs = [bomb for bomb in self.state.bombs if bomb.target != player]
