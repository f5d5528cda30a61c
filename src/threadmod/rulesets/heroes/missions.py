"""Missions, in which teams assign their heroes, and Reports, in which the moderator says how they fared."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from threadmod.engine import Choice, Closing, Event, Question, Slot, Table
from threadmod.rulesets.heroes.changes import Setting
from threadmod.rulesets.heroes.city import INCOMES, City, Mission
from threadmod.rulesets.heroes.options import Options
from threadmod.rulesets.heroes.orders import Assigning, Assignment
from threadmod.rulesets.heroes.outcomes import FORMAT, Outcome, apply_outcome
from threadmod.rulesets.heroes.phase import NOTHING, CityPhase
from threadmod.rulesets.heroes.taking_orders import TakingOrders
from threadmod.rulesets.heroes.views import hero_line, standings

_CARRY_OVER = "(carry over)"


class Missions(TakingOrders[Assignment]):
    def owing(self) -> list[Slot]:
        """A team is done when it has passed or placed all its heroes. A villainous one takes no part."""
        teams = self.state.teams
        return [slot for slot in teams if self._unplaced(slot) and not teams[slot].is_villainous(self.options)]

    def _placed(self, slot: Slot) -> dict[str, str]:
        return self.state.assignments.get(slot, {})

    def _unplaced(self, slot: Slot) -> list[str]:
        return [hero.name for hero in self.state.teams[slot].available if hero.name not in self._placed(slot)]

    def grammar(self, slot: Slot) -> Assigning:
        return Assigning(self.state.teams[slot], self.state.missions, self._placed(slot))

    def guesses(self, clear: Sequence[Assignment], slot: Slot) -> list[list[Assignment]]:
        """The first guesses leave alone whoever has been placed, by this post or an earlier one."""
        rest = [hero for hero in self._unplaced(slot) if hero not in dict(clear)]
        everyone = [hero.name for hero in self.state.teams[slot].available]
        places = ["", *(mission.name for mission in self.state.missions)]
        return [
            *([*clear, *(Assignment(hero, place) for hero in rest)] for place in places if rest),
            *([Assignment(hero, place) for hero in everyone] for place in places),
        ]

    def take(self, orders: Sequence[Assignment], slot: Slot) -> str:
        team = self.state.teams[slot]
        going = [order.who for order in orders if order.mission]
        if going and team.is_villainous(self.options):
            return "a villainous team cannot take missions"
        if away := [hero.name for hero in team.members if hero.away and hero.name in going]:
            return f"{away[0]} is away"
        self.state.assignments[slot] = self._placed(slot) | dict(orders)
        if all(hero.name in dict(orders) for hero in team.available):
            self.forget_doubts(slot)
        return ""

    def orders_of(self, slot: Slot) -> list[str]:
        return [str(Assignment(*each)) for each in self._placed(slot).items()]

    def close(self) -> Closing[City]:
        self.ask_about_the_silent()
        city = self.state
        for slot, team in city.teams.items():  # A ruling may have changed a team since it gave its orders.
            able = [] if team.is_villainous(self.options) else [hero.name for hero in team.available] + team.crossovers
            city.assignments[slot] = {who: where for who, where in self._placed(slot).items() if where and who in able}
            going = [str(Assignment(who, where)) for who in able if (where := city.assignments[slot].get(who))]
            self.trace.append(f"{team.name}: {'; '.join(going) or 'no missions'}.")
        closing = self.open_next("Reports")
        closing.events[-1].view["parties"] = [_parties(city, mission) for mission in city.missions]
        return closing


class Reports(CityPhase):
    """It waits only for the moderator. There is no formula for success: the text gives none."""

    def __init__(self, state: City, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.over = True
        self._is_closing = False

    def questions(self) -> list[Question]:
        """Those of a trial closing, so that the next briefing, or a refused outcome, follows an answer at once."""
        if self._is_closing:
            return super().questions()
        trial = Reports(deepcopy(self.state), self.table)
        trial.close()
        return super().questions() + trial.questions()

    def close(self) -> Closing[City]:
        self._is_closing = True
        villainous = self._villainous()
        briefings = [(mission, self._briefing(mission)) for mission in self.state.missions]
        self.state.missions = []
        reports = [report for mission, briefing in briefings if (report := self._report(mission, briefing))]
        self.state.assignments = {}
        event = self.public(
            "phase",
            self.plan.name,
            "reported",
            reports=reports,
            fallen=[name for name in self._villainous() if name not in villainous],
            redeemed=[name for name in villainous if name not in self._villainous()],
        )
        if self.state.missions_done >= self.state.missions_to_play(self.options):
            return self._reckoning(event)
        if not (self.state.opportunities or self.state.prepared.opportunities or self.questions()):
            self.ask_for("opportunities")
        if self.state.opportunities or self.state.prepared.opportunities:
            return self.open_next("Opportunities", event)
        self.state.round += 1
        return self.open_next("Recruitment", event)

    def _villainous(self) -> list[str]:
        return [team.name for team in self.state.teams.values() if team.is_villainous(self.options)]

    def _briefing(self, mission: Mission) -> str:
        place = mission.neighbourhood
        lines = [f"Briefing: {mission.name}" + (place and f" ({place})"), mission.text, mission.notes]
        for slot, team in self.state.teams.items():
            if went := _party(self.state, slot, mission):
                ground = "On home ground" if team.location == place else f"Based in {team.location}"
                repute = f", reputation here {team.reputation.get(place, 0):+}" if place else ""
                lines.append(f"{team.name}: fame {team.fame}, infamy {team.infamy}, {INCOMES[team.income]}.")
                lines.append(f"  {ground}{repute}. {'. '.join(team.ethos)}.")
                lines += [f"  {hero_line(hero)}" for hero in team.members if hero.name in went]
                lines += [f"  Cross-over with {name}." for name in went if name in team.crossovers]
        if not _parties(self.state, mission):
            lines.append("Nobody went. If you write an outcome, it counts as a mission played.")
        return "\n".join(filter(None, lines)) + f"\n\n{FORMAT}"

    def _report(self, mission: Mission, briefing: str) -> dict[str, Any] | None:
        parties = _parties(self.state, mission)
        teams = tuple(party["team"] for party in parties)

        def resolve(city: City, answer: str) -> Outcome | None:
            if answer == _CARRY_OVER:
                city.missions.append(mission)
            if answer in (_CARRY_OVER, NOTHING):
                return None
            for slot, team in city.teams.items():  # A cross-over is good for one mission.
                for name in set(_party(city, slot, mission)) & set(team.crossovers):
                    team.crossovers.remove(name)
            city.missions_done += 1
            return apply_outcome(Setting(city, mission.neighbourhood, teams), answer)

        choices = [Choice(NOTHING, "It lapses, uncounted"), Choice(_CARRY_OVER, "It stays open next round")]
        outcome = self.ask_in_words(f"mission {mission.name}", briefing, [] if parties else choices, resolve)
        if outcome is None:
            return None
        if outcome.changes:
            self.trace.append(f"After {mission.name}. {' '.join(outcome.changes)}")
        return {"name": mission.name, "place": mission.neighbourhood, "parties": parties, "outcome": outcome}

    def _reckoning(self, reports: Event) -> Closing[City]:
        """After ten missions a player the game ends. The text leaves the final reckoning to the moderator."""
        played = f"{self.state.missions_done} missions played"
        outcome = None
        if not self.questions():
            order = ", ".join(f"{each['place']}. {each['name']}" for each in standings(self.state, self.roster))
            outcome = self.ask_in_words(
                "reckoning",
                f"That makes {played}, which ends the game. The teams rank {order}. "
                f"Write the final reckoning.\n\n{FORMAT}",
                [Choice(NOTHING, "Post only the final tables")],
                lambda city, answer: apply_outcome(Setting(city), "" if answer == NOTHING else answer),
            )
        ranked = standings(self.state, self.roster)
        final = self.public("phase", "The final reckoning", "reckoning", outcome=outcome or Outcome(), standings=ranked)
        return Closing(self.state, None, [reports, final], self.trace, played)


def _party(city: City, slot: Slot, mission: Mission) -> list[str]:
    return [who for who, where in city.assignments.get(slot, {}).items() if where == mission.name]


def _parties(city: City, mission: Mission) -> list[dict[str, Any]]:
    parties = ({"team": team.name, "heroes": _party(city, slot, mission)} for slot, team in city.teams.items())
    return [party for party in parties if party["heroes"]]
