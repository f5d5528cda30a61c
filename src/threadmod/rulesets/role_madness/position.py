"""What a typed position may say of a player."""

from typing import Annotated

from msgspec import Meta

from threadmod.engine import Slot
from threadmod.errors import Problem, about
from threadmod.mafia.taking_over import TypedSeat, Words
from threadmod.rulesets.role_madness.powers import LOVERS
from threadmod.rulesets.role_madness.rulings import MadnessPhase

Things = Annotated[tuple[Words, ...], Meta(max_length=50)]


class TypedMadnessSeat(TypedSeat):
    gained: Things = ()  # As the `give` and `take` rulings name them.
    lost: Things = ()
    lover: str = ""  # Where Lovers are not paired in the order of the player list.
    cursed: bool = False
    immune: bool = False
    lynched: bool = False

    def apply(self, game: MadnessPhase, slot: Slot) -> None:
        seat = game.state.seats[slot]
        for key, things, change in (("gained", self.gained, game.rule_give), ("lost", self.lost, game.rule_take)):
            with about(key):
                for thing in things:
                    change(slot, thing)
        super().apply(game, slot)
        if self.lover:
            with about("lover"):
                partner, bonds = game.roster.find(self.lover), [each for each in seat.passives if each.name == LOVERS]
                if not bonds or partner == slot:
                    raise Problem("give it for both of a pair whom rules.deal makes Lovers.")
            bonds[0].partner = partner
        if self.lynched and seat.alive:
            raise Problem("lynched: it is for a player who is listed in under_way.dead.")
        seat.cursed, seat.immune, seat.lynched = self.cursed, self.immune, self.lynched
