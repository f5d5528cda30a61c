"""The night that every Mafia rule set subclasses, and the short wait for one player's choice."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeVar

from threadmod.engine import Event, Message, Phase, Roster, Ruling, Slot, Table, To
from threadmod.errors import Problem
from threadmod.mafia.orders.book import OrderBook, OrderRules, describe
from threadmod.mafia.resolver import Report

StateT = TypeVar("StateT")
OptionsT = TypeVar("OptionsT")

NIGHT_RULINGS = {
    "action PLAYER ORDER": "Set a night action, written as a player would, even one that the rules refuse.",
    "result PLAYER [TEXT]": "Send this at dawn in place of the player's results. Without TEXT they get none.",
    "kill PLAYER": "At night, the player dies at dawn with the others, whatever happens.",
    "spare PLAYER": "The player survives this night, whatever happens.",
}


def results_view(reports: Iterable[Report], roster: Roster) -> dict[str, Any]:
    shown = [
        {
            "kind": report.kind,
            "about": "" if report.about is None else roster.name(report.about),
            "players": [roster.name(slot) for slot in report.players],
            "finding": report.finding,
        }
        for report in reports
    ]
    return {"reports": shown}


class Night(Phase[StateT, OptionsT], OrderRules):
    """Collects orders. A subclass writes `living`, `abilities` and `close`, and any other `OrderRules` it needs.

    `close` resolves `book.final_orders()`, and passes the outcome through `ruled_deaths` and `results`, which apply
    the moderator's rulings.
    """

    talk = False
    result_template = "daynight/result"
    ends_early = False  # Ending once all orders are in shows who has one, so by default a night runs its full length.

    def __init__(self, state: StateT, table: Table[OptionsT]) -> None:
        super().__init__(state, table)
        self.book = OrderBook(self, self)
        self.fates: dict[Slot, bool] = {}  # Whom the moderator has ruled to die, or not to.
        self._ruled_results: dict[Slot, str] = {}

    def on_message(self, message: Message) -> None:
        if message.slot in self.living():
            self.book.read(message)
            self._end_if_complete()

    def on_ruling(self, ruling: Ruling) -> None:
        if ruling.verb == "action":
            self.book.rule(ruling)
            self._end_if_complete()
        elif ruling.verb == "result":
            self._ruled_results[self.ruled_player(ruling)] = " ".join(ruling.words[1:]) or ruling.body
        elif ruling.verb in ("kill", "spare"):
            self.fates[self.ruled_player(ruling)] = ruling.verb == "kill"
        else:
            super().on_ruling(ruling)

    def owing(self) -> Collection[Slot]:
        return [slot for slot in self.living() if not self.book.has_answered(slot)]

    def summary(self) -> Sequence[str]:
        waiting = ", ".join(map(self.roster.name, self.owing()))
        orders = [describe(order, self.roster) for order in self.book.orders()]
        return [*orders, f"No order yet from {waiting}." if waiting else "Every order is in."]

    def ruled_player(self, ruling: Ruling) -> Slot:
        """The living player whom a ruling names first."""
        if not ruling.words:
            raise Problem(f"Say who: {ruling.verb} PLAYER.")
        slot = self.roster.find(ruling.words[0])
        if slot not in self.living():
            raise Problem(f"{self.roster.name(slot)} is dead.")
        return slot

    def has_ruled_result(self, slot: Slot) -> bool:
        """Whether the moderator has replaced what this player is told tonight."""
        return slot in self._ruled_results

    def ruled_deaths(self, deaths: Collection[Slot]) -> list[Slot]:
        """Who dies, in the order of the player list, which says nothing of how."""
        return [slot for slot in sorted(self.living()) if self.fates.get(slot, slot in deaths)]

    def fates_in_words(self) -> list[str]:
        return [
            f"By the moderator's ruling, {self.roster.name(slot)} {'dies' if dies else 'survives'}."
            for slot, dies in sorted(self.fates.items())
        ]

    def results(self, reports: Iterable[Report], dead: Collection[Slot] = ()) -> list[Event]:
        """One PM for each player who has something to be told. The dead get none."""
        told: dict[Slot, list[Report]] = {}
        for report in dict.fromkeys(reports):
            told.setdefault(report.to, []).append(report)
        for slot, text in self._ruled_results.items():
            told[slot] = [Report(to=slot, kind="text", finding=text)] if text else []
        return [
            Event("result", To(slot), f"{self.plan.name} result", self.result_template, results_view(mine, self.roster))
            for slot, mine in sorted(told.items())
            if mine and slot not in dead
        ]

    def _end_if_complete(self) -> None:
        if self.ends_early and not self.owing() and not self.book.doubtful:
            self.over = True


class Twilight(Night[StateT, OptionsT]):
    """A pause for a trigger. Only the players with a choice have `abilities`, and it ends once they have all chosen.

    They must be among the `living` until then.
    """

    ends_early = True
