"""The night that every Mafia game subclasses, and the short wait for one player's choice."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from threadmod.engine import Closing, Event, Living, Message, Player, Prose, Rest, Ruling, Slot, Table, ruling
from threadmod.mafia.announcing import OptionsT, StateT
from threadmod.mafia.orders.book import OrderBook, OrderRules, describe
from threadmod.mafia.orders.early import EarlyOrders
from threadmod.mafia.resolver import Report, Resolution
from threadmod.mafia.rulings import InGame, MafiaPhase
from threadmod.mafia.state import MAFIA_CHAT, Death, EarlyOrder


@dataclass(frozen=True, kw_only=True)
class NightOutcome:
    deaths: Sequence[Slot]
    results: Sequence[Event]  # PMs.
    asked: Collection[Slot] = ()  # Whose order needs a ruling, and so was not carried out.
    remarks: Sequence[str] = ()


class Night(MafiaPhase[StateT, OptionsT], OrderRules):
    """Collects orders. A subclass writes `abilities` and `outcome`, and any other `OrderRules` that it needs."""

    talk = False
    ends_early = False  # Ending once all orders are in shows who has one, so by default a night runs its full length.

    def __init__(self, state: StateT, table: Table[OptionsT]) -> None:
        super().__init__(state, table)
        self.book = OrderBook(self, self)
        self.book.last_night = state.last_night
        self._early = EarlyOrders(self)
        self.fates: dict[Slot, bool] = {}  # Whom the moderator has ruled to die, or not to.
        self.ruled_flips: dict[Slot, str] = {}
        self.ruled_results: dict[Slot, list[Report]] = {}

    @abstractmethod
    def outcome(self) -> NightOutcome:
        """Resolve `book.final_orders()`, and add to `trace`. `toll_of` and `results` apply the rulings."""

    def dawn_pms(self, outcome: NightOutcome) -> Sequence[Event]:
        return outcome.results

    def killed(self, slot: Slot) -> Death:
        return Death(slot, "killed", self.plan.name, self.ruled_flips.get(slot, ""))

    def partners(self, slot: Slot) -> Collection[Slot]:
        mafia = self.sides()[MAFIA_CHAT]
        return [other for other in mafia if other != slot] if slot in mafia else ()

    def takes_orders_in(self, chat: str, slot: Slot) -> bool:
        return chat.casefold() == MAFIA_CHAT.casefold() and slot in self.sides()[MAFIA_CHAT]

    def strike_down(self, key: str, death: Death) -> None:
        super().strike_down(key, death)
        self.end_if_complete()

    # What the engine calls.

    def on_message(self, message: Message) -> None:
        if message.slot in self.living():
            self.book.read(message)
            self.end_if_complete()

    def owing(self) -> Collection[Slot]:
        return [slot for slot in self.living() if not self.book.has_answered(slot)]

    def summary(self) -> Sequence[str]:
        waiting = ", ".join(self.named(self.owing()))
        orders = [describe(order, self.roster) for order in self.book.orders()]
        return [*orders, f"No order yet from {waiting}." if waiting else "Every order is in.", *self.notebook()]

    def close(self) -> Closing[StateT]:
        if self.is_decided():
            return self.go_on()
        self._early.offer(self.book)
        outcome = self.outcome()
        if self.plan.kind == "Night":
            orders = sorted((each.actor, each.ability.name, each.targets) for each in self.book.orders())
            self.state.last_night = [EarlyOrder(*each) for each in orders]
        deaths = [self.killed(slot) for slot in outcome.deaths]
        return self.go_on(deaths, after="night", first=self.dawn_pms(outcome), remarks=outcome.remarks)

    # Rulings, which wait for dawn.

    def rule_action(self, made: Ruling, player: Living, order: Rest) -> None:
        self.read_as(made, self.book.rule(player, order))
        self.end_if_complete()

    def rule_result(self, made: Ruling, player: Player, text: Prose = "") -> None:
        earlier = self.ruled_results.get(player, [])
        self.ruled_results[player] = [*earlier, Report(to=player, kind="text", finding=text)] if text else []

    def rule_kill(self, made: Ruling, player: InGame, flip: Rest = "") -> None:
        self.ruled_flips[player] = self.checked_flip(made, flip)
        self.fates[player] = True

    @ruling("The player survives this night, whatever happens.")
    def rule_spare(self, player: InGame) -> None:
        self.fates[player] = False

    def ruled_deaths(self, deaths: Collection[Slot]) -> list[Slot]:
        """Who dies, in the order of the player list, which says nothing of how."""
        return [slot for slot in sorted(self.living()) if self.fates.get(slot, slot in deaths)]

    def toll_of(self, night: Resolution) -> list[Slot]:
        """Trace a resolved night, and return who dies of it or by ruling."""
        self.trace += [*night.trace, *self.fates_in_words()] or ["Nobody acts."]
        return self.ruled_deaths(night.deaths)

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
        for slot, ruled in self.ruled_results.items():  # What the moderator typed in answer to a question stands too.
            told[slot] = [*(report for report in told.get(slot, []) if ruled and report.kind == "text"), *ruled]
        return [self.result_pm(slot, mine) for slot, mine in sorted(told.items()) if mine and slot not in dead]

    def end_if_complete(self) -> None:
        if self.ends_early and not self.owing() and not self.book.doubtful:
            self.over = True


class Twilight(Night[StateT, OptionsT]):
    """A pause for a trigger. Only the players with a choice have `abilities`, and it ends once they have all chosen.

    They must be among the `living` until then.
    """

    ends_early = True

    def partners(self, slot: Slot) -> Collection[Slot]:
        return ()

    def takes_orders_in(self, chat: str, slot: Slot) -> bool:
        return False
