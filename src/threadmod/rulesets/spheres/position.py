"""What a typed position may say of a player."""

from threadmod.engine import Slot
from threadmod.errors import about
from threadmod.mafia.abilities import Word
from threadmod.mafia.rulings import name_among
from threadmod.mafia.taking_over import TypedSeat
from threadmod.rulesets.spheres.rules import SpheresPhase


class TypedSpheresSeat(TypedSeat):
    hats: tuple[Word, ...] = ()  # Each leaves whoever started with it.
    fruit: list[Word] | None = None
    gained: tuple[Word, ...] = ()
    poisoned: bool = False
    won: bool = False

    def apply(self, game: SpheresPhase, slot: Slot) -> None:
        state, workshop, sheet = game.state, game.workshop, game.state.sheets[slot]
        with about("hats"):
            for hat in (name_among(each, workshop.hats, "rules.hats") for each in self.hats):
                state.move_hat(hat, workshop.hat_abilities(hat), slot)
        with about("gained"):
            names = [name_among(each, workshop.grants, "rules.grants") for each in self.gained]
            state.grant(slot, [workshop.grants[name] for name in names])
        super().apply(game, slot)
        sheet.fruit, sheet.has_won = sheet.fruit if self.fruit is None else self.fruit, self.won
        state.seats[slot].poisoned = self.poisoned
