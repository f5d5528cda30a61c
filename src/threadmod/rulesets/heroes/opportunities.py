"""Opportunities: choices open to each team, which usually lapse if they are not taken."""

from collections.abc import Sequence
from typing import Any

from threadmod.engine import Choice, Closing, Slot, Table
from threadmod.rulesets.heroes.changes import Setting
from threadmod.rulesets.heroes.city import City, Opportunity
from threadmod.rulesets.heroes.options import Options
from threadmod.rulesets.heroes.orders import Choosing, Pick, picks_for
from threadmod.rulesets.heroes.outcomes import FORMAT, apply_outcome
from threadmod.rulesets.heroes.phase import NOTHING
from threadmod.rulesets.heroes.taking_orders import TakingOrders


class Opportunities(TakingOrders[Pick]):
    def __init__(self, state: City, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.picks: dict[Slot, dict[str, Pick]] = {}

    def _offered(self, slot: Slot) -> list[Opportunity]:
        return [each for each in self.state.opportunities if each.is_open_to(self.state.teams[slot])]

    def owing(self) -> list[Slot]:
        return [slot for slot in self.state.teams if slot not in self.picks and self._offered(slot)]

    def grammar(self, slot: Slot) -> Choosing:
        grammar = Choosing(self.state.opportunities, self._offered(slot), self.state.teams[slot].name)
        grammar.standing = list(self.picks.get(slot, {}).values())
        return grammar

    def guesses(self, clear: Sequence[Pick], slot: Slot) -> list[list[Pick]]:
        declining = [Pick(each.name, taken=False) for each in self._offered(slot)]
        return [declining, *([pick] for pick in picks_for(self._offered(slot)))]

    def take(self, orders: Sequence[Pick], slot: Slot) -> str:
        if barred := [pick for pick in orders if pick.taken and pick not in picks_for(self._offered(slot))]:
            return f"{barred[0].opportunity} is not offered to this team"
        self.picks.setdefault(slot, {}).update({pick.opportunity: pick for pick in orders})
        return ""

    def orders_of(self, slot: Slot) -> list[str]:
        return [str(pick) for pick in self.picks.get(slot, {}).values()]

    def close(self) -> Closing[City]:
        self.ask_about_the_silent()
        taken = [(slot, pick) for slot, picks in sorted(self.picks.items()) for pick in picks.values() if pick.taken]
        results = [self._result(slot, pick) for slot, pick in taken]
        gone = {pick.opportunity for _, pick in taken}
        self.state.opportunities = [each for each in self.state.opportunities if each.lasting and each.name not in gone]
        self.state.round += 1
        if self.idle:
            return self.open_next("Recruitment")
        return self.open_next("Recruitment", self.public("phase", f"{self.plan.name} results", "taken", taken=results))

    def _result(self, slot: Slot, pick: Pick) -> dict[str, Any]:
        team = self.state.teams[slot]
        offer = next(each.text for each in self.state.opportunities if each.name == pick.opportunity)
        members = ", ".join(hero.name for hero in team.members)
        outcome = self.ask_in_words(
            f"opportunity {slot} {pick}",
            f"{team.name} ({members}) chose to {pick}. What comes of it?\n{offer}\n"
            f"They wrote: {self.last_order[slot].text.said[:500]}\n\n{FORMAT}",
            [Choice(NOTHING, "Nothing yet")],
            lambda city, answer: apply_outcome(Setting(city, teams=(team.name,)), "" if answer == NOTHING else answer),
        )
        self.trace.append(f"{team.name} chose to {pick}. {' '.join(outcome.changes if outcome else ())}".strip())
        return {"team": team.name, "opportunity": pick.opportunity, "choice": pick.choice, "outcome": outcome}
