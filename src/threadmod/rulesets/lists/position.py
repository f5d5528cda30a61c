"""What a typed position may say of a player."""

from typing import Annotated, Literal

from msgspec import Meta

from threadmod.engine import Slot
from threadmod.engine.position import slots_named
from threadmod.errors import Problem
from threadmod.mafia.taking_over import TypedSeat
from threadmod.rulesets.lists.rules import ListPhase
from threadmod.rulesets.lists.state import ACTION_LISTS

Players = Annotated[tuple[str, ...], Meta(max_length=200)]


class TypedListSeat(TypedSeat):
    ranking: Players = ()
    sheep: str = ""
    targets: Players = ()  # A Goon's is the team's kill list.
    findings: dict[str, Literal["town", "mafia"]] = {}

    def apply(self, game: ListPhase, slot: Slot) -> None:
        super().apply(game, slot)
        seat, roster = game.state.seats[slot], game.roster
        seat.ranking = slots_named(self.ranking, roster, "ranking")
        seat.last_ranking = [] if seat.alive else list(seat.ranking)
        if self.sheep:
            (seat.shepherd,) = slots_named([self.sheep], roster, "sheep")
            if seat.shepherd == slot:
                raise Problem("sheep: name another player.")
        if targets := slots_named(self.targets, roster, "targets"):
            if seat.role not in ACTION_LISTS:
                raise Problem(f"targets: a {seat.role} has no night action.")
            if game.state.action_list(slot) not in ([], targets):
                raise Problem("targets: the Mafia has one kill list, and another Goon's differs.")
            game.state.action_list(slot)[:] = targets
        if self.findings and seat.role != "Town Cop":
            raise Problem("findings: only the Cop has any.")
        inspected = slots_named(self.findings, roster, "findings")
        seat.findings = [
            (each, found == "mafia") for each, found in zip(inspected, self.findings.values(), strict=True)
        ]
