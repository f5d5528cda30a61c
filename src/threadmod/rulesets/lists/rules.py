"""What list Mafia supplies to the common flow: its ending, its phases that take no time, and its own rulings."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, get_args

from msgspec.structs import replace

from threadmod.engine import Plan, Player, Ruling, Slot, ruling
from threadmod.errors import Problem
from threadmod.mafia.rulings import InGame, name_among
from threadmod.mafia.state import Death, Ending
from threadmod.rulesets.lists.announcing import ListAnnouncer
from threadmod.rulesets.lists.list_book import ListBook
from threadmod.rulesets.lists.rankings import Rankings
from threadmod.rulesets.lists.state import ACTION_LISTS, Role

_STALEMATE = 4  # Phases running without a death: two days and two nights.


def role_named(written: str) -> Role:
    roles: tuple[Role, ...] = get_args(Role)
    words = set(written.casefold().replace("vt", "vanilla").split())
    fitting = [role for role in roles if all(any(part.startswith(w) for part in role.lower().split()) for w in words)]
    if len(fitting) != 1:
        raise Problem(f"{written!r} is not one of: {', '.join(roles)}.")
    return fitting[0]


class ListPhase(ListAnnouncer):
    @cached_property
    def lists(self) -> ListBook:
        return ListBook(self)

    def rankings(self) -> Rankings:
        return Rankings(self.state, self.options)

    def lists_in_words(self) -> list[str]:
        rankings, lines = self.rankings(), []
        for slot in self.living():
            shepherd = self.state.seats[slot].shepherd
            sheeping = "" if shepherd is None else f" (sheeping {self.roster.name(shepherd)})"
            listed = ", ".join(map(self.roster.name, rankings.used_by(slot))) or "no list"
            lines.append(f"{self.roster.name(slot)}{sheeping}: {listed}.")
        return lines

    def sides(self) -> Mapping[str, list[Slot]]:
        return {"Town": self.state.side(mafia=False), "Mafia": self.state.side(mafia=True)}

    def ending(self) -> Ending | None:
        """The Mafia wins at parity, even at none each. The Town needs more than one survivor."""
        mafia = len(self.state.living("Mafia Goon"))
        town = len(self.living()) - mafia
        if mafia >= town:
            return self.declared("Mafia")
        if mafia:
            return Ending("The game is a draw", []) if self.state.quiet_phases >= _STALEMATE else None
        return self.declared("Town") if town > 1 or self.options.lone_survivor_wins else Ending("Nobody wins", [])

    def settle(self, deaths: Sequence[Death]) -> Sequence[Death]:
        self.state.quiet_phases += self.plan.number is not None
        return deaths

    def plan_for(self, kind: str, number: int) -> Plan:
        """Once the lists are in, a day takes no time, and a night only that allowed for changing them."""
        options = self.options
        if self.by_lists:
            hours = None if kind == "Day" else options.change_hours or None
        else:
            hours = options.day_hours if kind == "Day" else options.list_hours
        return replace(super().plan_for(kind, number), hours=hours)

    def bury(self, deaths: Sequence[Death]) -> None:
        """Each leaves their last list behind, for any sheep with nothing else to go by."""
        rankings = self.rankings()
        for slot, ranking in [(death.slot, rankings.used_by(death.slot)) for death in deaths]:
            self.state.seats[slot].last_ranking = ranking
            self.state.quiet_phases = 0
        super().bury(deaths)

    def begin(self, plan: Plan) -> None:
        self.state.stage = "night" if plan.kind == "Night" else "day" if self.by_lists else "thread"

    # Rulings.

    def recast(self, slot: Slot, role: str) -> None:
        seat = self.state.seats[slot]
        seat.role, seat.targets, seat.shots = role_named(role), [], None
        self.end_if_decided()

    def set_shots(self, slot: Slot, ability: str, left: int) -> None:
        seat = self.state.seats[slot]
        name_among(ability, [ACTION_LISTS[seat.role]] if seat.role in ACTION_LISTS else [], "That player's abilities")
        seat.shots = left

    @ruling("Remove one or more players at once.", verb="modkill")
    def rule_modkill_several(self, made: Ruling, *player: InGame) -> None:
        slots = sorted(set(player))
        deaths = [Death(slot, "removed", self.plan.name) for slot in slots]
        self.bury(deaths)
        self.seats_changed()
        self.say(made.key, self.change_of_players("A change to the player list", slots))
        for slot, farewell in zip(slots, self.farewells(deaths), strict=True):
            self.say(f"{made.key} farewell {slot}", farewell)
        self.end_if_decided()

    @ruling("Set or clear what the Cop has found, and so how their list moves.")
    def rule_finding(self, cop: InGame, player: Player, found: Literal["town", "mafia", "none"]) -> None:
        seat = self.state.seats[cop]
        seat.findings = [finding for finding in seat.findings if finding[0] != player]
        seat.findings += [] if found == "none" else [(player, found == "mafia")]
