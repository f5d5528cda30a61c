"""Day 1 in the thread, and the nights and days that the lists decide."""

from collections.abc import Collection, Sequence
from typing import Annotated

from threadmod.engine import Choice, Closing, Message, Slot, Table, ruling
from threadmod.engine.arguments import living_or_nobody
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.confirmation import Confirmation
from threadmod.mafia.effects import EFFECTS, PRIORITY
from threadmod.mafia.elimination import MafiaDay
from threadmod.mafia.night import Night, NightOutcome
from threadmod.mafia.resolver import NightPlayer, NightRules, Resolution
from threadmod.mafia.state import Death
from threadmod.rulesets.lists.options import ListOptions
from threadmod.rulesets.lists.rules import ListPhase
from threadmod.rulesets.lists.state import ListTown, Role

_ABILITIES: dict[Role, Ability] = {
    "Mafia Goon": Ability(name="kill", effects=("kill",), team=True, self_target=True),
    "Town Doctor": Ability(name="protect", effects=("protect",), nights="odd", self_target=True),
    "Town Cop": Ability(name="inspect", effects=("investigate",), nights="even"),
}


class ListConfirmation(ListPhase, Confirmation[ListTown, ListOptions]):
    pass


class TakesLists(ListPhase):
    """Lists may come early. Once a phase is over, only those that the moderator passes on still arrive."""

    def on_message(self, message: Message) -> None:
        if message.slot in self.living():
            self.lists.read(message)


class ThreadDay(TakesLists, MafiaDay[ListTown, ListOptions]):
    pass


class ListNight(TakesLists, Night[ListTown, ListOptions]):
    """Night 1 is when the lists are due. The order book holds only the actions that the moderator sets."""

    by_lists = True

    def __init__(self, state: ListTown, table: Table[ListOptions]) -> None:
        super().__init__(state, table)
        self.over = self.plan.hours is None

    def on_message(self, message: Message) -> None:
        if message.chat is not None and message.slot in self.living():
            self.lists.hear(message, self.book.grammar(message.slot))
        super().on_message(message)

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        ability = _ABILITIES.get(self.state.seats[slot].role)
        return [ability] if ability else []

    def unavailable(self, slot: Slot, ability: Ability) -> str:
        return "spent" if self.state.seats[slot].shots == 0 else ability.limit_reached(self.plan.number or 1, ())

    def owing(self) -> Collection[Slot]:
        return [] if self.over else [slot for slot in self.living() if self.lists.owed_by(slot)]

    def summary(self) -> Sequence[str]:
        owed = [f"{self.roster.name(slot)} ({' and '.join(self.lists.owed_by(slot))})" for slot in self.owing()]
        return [*self.lists_in_words(), f"Lists to come: {', '.join(owed) or 'none'}."]

    def outcome(self) -> NightOutcome:
        if not any(order.ability.team for order in self.book.orders()):
            self.lists.ask_about_talk()
        players = {slot: self._at_nightfall(slot) for slot in self.roster.slots}
        night = Resolution(players, NightRules(effects=EFFECTS, priority=PRIORITY, fixed_order=True))
        night.run([*self.book.orders(), *self._listed_orders()])
        deaths = self.toll_of(night)
        for seat in (self.state.seats[action.actor] for action in night.actions):
            seat.shots = seat.shots and seat.shots - 1
        # Inspecting the night's victim is wasted, and a dead Cop's list does not move.
        found = [each for each in night.reports if each.kind == "investigate" and not {each.to, each.about} & {*deaths}]
        for report in found:
            assert report.about is not None
            self.state.seats[report.to].findings.append((report.about, not report.finding))
        return NightOutcome(deaths=deaths, results=self.results(found, deaths))

    def _listed_orders(self) -> list[Order]:
        """Every target is picked from those alive at nightfall."""
        town, rankings = self.state, self.rankings()
        picks = [(goon, rankings.victim()) for goon in town.living("Mafia Goon") if self.book.usable(goon)][:1]
        picks += [(doctor, rankings.patient(doctor)) for doctor in town.living("Town Doctor")]
        picks += [(cop, rankings.suspect(cop)) for cop in town.living("Town Cop")]
        return [
            Order(actor, ability, (target,))
            for actor, target in picks
            for ability in self.book.usable(actor)
            if target is not None and not self.book.has_answered(actor)
        ]

    def _at_nightfall(self, slot: Slot) -> NightPlayer:
        """The Cop "cannot be doctored", which is what the resolver calls macho."""
        role = self.state.seats[slot].role
        traits = frozenset({"macho"} if role == "Town Cop" else ())
        return NightPlayer(name=self.roster.name(slot), hostile=role == "Mafia Goon", traits=traits)


class ListDay(TakesLists):
    """The lowest total of positions is eliminated."""

    talk = False
    by_lists = True

    def __init__(self, state: ListTown, table: Table[ListOptions]) -> None:
        super().__init__(state, table)
        self.over = self.plan.hours is None
        self._ruled: list[Slot] | None = None

    def summary(self) -> Sequence[str]:
        return self.lists_in_words()

    @ruling("On a day that the lists decide, eliminate this player, or `nobody`, instead.")
    def rule_eliminate(self, player: Annotated[str, living_or_nobody("rest")]) -> None:
        slot = self.living_or_nobody(player)
        self._ruled = [] if slot is None else [slot]

    def close(self) -> Closing[ListTown]:
        if self.is_decided():
            return self.go_on()
        totals = self.totals = self.rankings().totals()
        lowest = [slot for slot, total in totals.items() if total == min(totals.values())]
        chosen = self._untied(lowest) if self._ruled is None else self._ruled
        deaths = [slot for slot in chosen if slot in self.living()]
        added = ", ".join(f"{self.roster.name(slot)} {total}" for slot, total in totals.items()) or "none"
        who = self.roster.name(deaths[0]) if deaths else "Nobody"
        by_ruling = "" if self._ruled is None else ", by the moderator's ruling"
        self.trace += [*self.lists_in_words(), f"Totals: {added}.", f"{who} is eliminated{by_ruling}."]
        return self.go_on([Death(slot, "eliminated", self.plan.name) for slot in deaths], after="day")

    def _untied(self, lowest: list[Slot]) -> list[Slot]:
        """By default a tie for the lowest total eliminates nobody."""
        if len(lowest) <= 1:
            return lowest
        if self.options.list_ties == "random":
            return [self.dice.of("tie").pick(lowest)]
        if self.options.list_ties == "ask":
            choices = [Choice("nobody", "Nobody"), *(Choice(str(slot), self.roster.name(slot)) for slot in lowest)]
            answer = self.ask(f"tie {lowest}", f"The lists tie on {self.plan.name}. Who is eliminated?", choices)
            return [slot for slot in lowest if str(slot) == answer]
        return []
