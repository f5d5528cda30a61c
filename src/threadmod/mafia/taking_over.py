"""A game that was begun by hand: the deal says who is what, and a typed position what has happened since."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct

from threadmod.engine import Closing, Slot
from threadmod.engine.position import Position
from threadmod.errors import Problem, about
from threadmod.mafia.announcing import StateT
from threadmod.mafia.rulings import MafiaPhase
from threadmod.mafia.state import Death

Figure = Annotated[int, Meta(ge=0, le=1000)]
Words = Annotated[str, Meta(max_length=200)]


class TypedSeat(Struct, kw_only=True, forbid_unknown_fields=True):
    """A player's table in the position. A game adds its own keys, each with a default, and extends `apply`."""

    role: Words = ""  # If it has changed since the deal.
    shots: dict[str, Figure] = {}
    fate: Words = ""
    flip: Words = ""

    def apply(self, game: Any, slot: Slot) -> None:
        """Called for every slot, typed or not, once the dead are buried and the phase has begun."""
        seat = game.state.seats[slot]
        if self.role:
            with about("role"):
                game.recast(slot, self.role)
        for ability, left in self.shots.items():
            with about(f"shots.{ability}"):
                game.set_shots(slot, ability, left)
        if self.fate or self.flip:
            if seat.alive:
                raise Problem("`fate` and `flip` are for a player who is listed in under_way.dead.")
            seat.go_out(self.fate or seat.fate, self.flip)


class _NothingElse(Struct, forbid_unknown_fields=True):
    pass


def take_over(
    game: MafiaPhase[StateT, Any], trace: Sequence[str], typed: type[TypedSeat] = TypedSeat, *, all_dealt: bool = True
) -> Closing[StateT]:
    """In place of `open_game`, if `table.under_way`. Nothing is drafted: the role PMs and opening post have been sent.

    With `all_dealt`, `rules.deal` must name everyone, or the dice would give someone another role than they were told.
    """
    begun, options = game.table.under_way, game.options
    if not begun or begun.kind not in ("Day", "Night") or begun.number is None:
        raise Problem('under_way.phase: write it like "Day 2" or "Night 1".')
    if all_dealt and len(options.deal) < len(game.state.seats):
        raise Problem("rules.deal: a game under way needs every player's role here.")
    options.refuse_unused()
    plan = game.plan_for(begun.kind, begun.number)
    game.bury([Death(slot, "out", f"before {plan.name}") for slot in sorted(begun.dead)])
    game.begin(plan)
    position = Position(options.position, game.roster)
    position.rest(_NothingElse)
    for slot, seat in position.players(typed):
        with position.about_player(slot):
            seat.apply(game, slot)
    if ended := game.ending():
        raise Problem(f"under_way.dead: with those players out, the game is over. {ended.result}.")
    return Closing(game.state, plan, trace=trace)
