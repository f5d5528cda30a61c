"""What a typed position may say of a player."""

from typing import Annotated

from msgspec import Meta

from threadmod.engine import Slot
from threadmod.errors import Problem, about
from threadmod.mafia.taking_over import Figure, TypedSeat
from threadmod.rulesets.karma.perks import ITEMS, one_of
from threadmod.rulesets.karma.rules import KARMAS, KarmaPhase
from threadmod.rulesets.karma.state import Bomb


class TypedKarmaSeat(TypedSeat):
    points: Figure | None = None  # None: they have spent nothing.
    items: Annotated[tuple[str, ...], Meta(max_length=100)] = ()
    karma: str | tuple[str, ...] = ()
    confirmations: tuple[Figure, ...] = ()
    bomb: str = ""

    def apply(self, game: KarmaPhase, slot: Slot) -> None:
        super().apply(game, slot)
        town, seat = game.state, game.state.seats[slot]
        # The first night of a game pays nothing, and each later one a point.
        unspent = 0 if seat.role == "Mafioso" else game.options.starting_points + max(nights_begun(game) - 1, 0)
        seat.points = unspent if self.points is None else self.points
        with about("items"):
            seat.items += [one_of(ITEMS, each) for each in self.items]
        with about("karma"):
            typed = [one_of(KARMAS, each) for each in ([self.karma] if isinstance(self.karma, str) else self.karma)]
        for karma in sorted(typed, key=KARMAS.index):
            game.rule_karma(slot, karma)
        if self.confirmations and seat.role != "Mafioso":
            raise Problem("confirmations: only a Mafioso confirms kills.")
        seat.confirmations = sorted(self.confirmations)
        if self.bomb:
            with about("bomb"):
                town.bombs.append(Bomb(slot, game.roster.find(self.bomb)))


def nights_begun(game: KarmaPhase) -> int:
    begun = game.table.under_way
    assert begun and begun.number is not None
    return begun.number - (begun.kind == "Day") + (game.options.start == "night")
