"""The three phases: confirmation, in which the first packs are bought, then day and night."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from threadmod.engine import PUBLIC, Closing, Event, Message, Rest, Ruling, Slot, Table
from threadmod.mafia.confirmation import Confirmation
from threadmod.mafia.day import Modifiers, Verdict
from threadmod.mafia.elimination import MafiaDay
from threadmod.mafia.night import Night, NightOutcome
from threadmod.mafia.resolver import Report
from threadmod.mafia.rulings import InGame
from threadmod.mafia.state import Death
from threadmod.mafia.village.options import VillageOptions
from threadmod.mafia.village.state import Village
from threadmod.rulesets.cards import upkeep
from threadmod.rulesets.cards.aiming import Aiming
from threadmod.rulesets.cards.board import bind_lovers
from threadmod.rulesets.cards.orders import Give, Play, Theft, Use
from threadmod.rulesets.cards.rulings import CardPhase
from threadmod.rulesets.cards.state import CardGame
from threadmod.rulesets.cards.transactions import only, thieve, trade


class CardConfirmation(CardPhase, Confirmation[Village, VillageOptions]):
    def on_message(self, message: Message) -> None:
        CardPhase.on_message(self, message)
        Confirmation.on_message(self, message)

    def close(self) -> Closing[Village]:
        for slot in self.living():
            self.prepare(slot)
        return super().close()


class CardDay(CardPhase, MafiaDay[Village, VillageOptions]):
    """Actions through a day's target card take effect at once."""

    def __init__(self, state: CardGame, table: Table[Any]) -> None:
        self._second_votes: dict[int, bool] = {}  # Whether each Double-Voter card works today, by its serial.
        super().__init__(state, table)
        if any(due.until == self.plan.name for due in state.delayed):
            self._act("delayed", [])

    def seats_changed(self) -> None:
        dealer, living = self.dealer, self.state.living()
        super().seats_changed()
        for slot in living:
            doubles = dealer.played(slot, "double_voter")
            if unrolled := [copy for copy in doubles if copy.serial not in self._second_votes]:
                working = dealer.active(slot, "double_voter")
                self._second_votes |= {copy.serial: copy in working for copy in unrolled}
        failed = [serial for serial, works in self._second_votes.items() if not works]
        weights = {slot: upkeep.vote_weight(dealer, slot, failed=failed) for slot in living}
        pardoned = frozenset(slot for slot in living if dealer.holdings[slot].pardoned)
        self.modify(Modifiers(weights=weights, pardoned=pardoned), secret=not self.options.show_weights)

    def standing(self) -> Event:
        return self._with_pardons(super().standing(), is_final=False)

    def final_count(self) -> Event:
        return self._with_pardons(super().final_count(), is_final=True)

    def _with_pardons(self, count: Event, *, is_final: bool) -> Event:
        """A secret Pardon is shown once the count would otherwise look wrong."""
        options, wagons = self.options, list(count.view["wagons"])
        pardoned = self.named(self.tally.secret.pardoned) if options.explain_pardons else []
        for place, wagon in enumerate(wagons):
            has_majority = wagon.total >= wagon.needed and (options.hammer or is_final)
            leads = is_final and options.at_deadline == "plurality" and wagon.total == wagons[0].total
            if wagon.name in pardoned and (has_majority or leads):
                wagons[place] = replace(wagon, pardoned=True)
        return replace(count, view=count.view | {"wagons": wagons})

    def orders_changed(self, slot: Slot, key: str) -> None:
        orders = self.sheets.standing[slot]
        if not any(isinstance(order, Use | Play) for order in orders):
            return
        uses = only(Use, self.prepare(slot).accepted)
        self.sheets.standing[slot] = []
        self.sheets.done.setdefault(slot, []).extend(uses)
        self.said[f"receipt {slot} {key}"] = self.said.pop(f"receipt {slot}")  # No later PM can take its place.
        bind_lovers(self.dealer)
        self._act(key, [(slot, use) for use in uses])

    def take_ruled_uses(self, slot: Slot, uses: list[Use], key: str) -> None:
        self._act(key, [], ruled=[(slot, use) for use in uses])

    def rule_kill(self, made: Ruling, player: InGame, flip: Rest = "") -> None:
        """Unlike a modkill, it sets off the cards that a death does."""
        flips = {player: self.checked_flip(made, flip)}
        self.actions.toll.doom(player, "by the moderator's ruling")
        self._announce_deaths(made.key, self.actions.toll.settle(), flips)

    def eliminate(self, verdict: Verdict) -> Sequence[Death]:
        self._pay_for_packs()
        out, toll = verdict.eliminated, self.actions.toll
        if out is None:
            super().eliminate(verdict)
        else:
            upkeep.eliminate(self.dealer, toll, out, verdict, self.tally)
        dead = sorted(toll.settle(), key=lambda slot: slot != out)
        upkeep.dusk(self.dealer, self.survivors())
        return [Death(slot, "eliminated" if slot == out else "killed", self.plan.name) for slot in dead]

    def _pay_for_packs(self) -> None:
        """A purchase can be changed until something might depend on its having been paid for."""
        for slot, orders in self.sheets.standing.items():
            self.prepare(slot)
            orders.clear()

    def _act(self, key: str, uses: list[tuple[Slot, Use]], ruled: Sequence[tuple[Slot, Use]] = ()) -> None:
        actions = [use.card for _, use in (*uses, *ruled)]
        if any(self.options.card_catalogue[card].effect in ("sap", "scan", "copycat") for card in actions if card):
            self._pay_for_packs()
        votes = {slot: upkeep.vote_weight(self.dealer, slot) for slot in self.dealer.living()}
        self.actions.perform(uses, ruled=ruled)
        for slot in self.dealer.living():
            if (now := upkeep.vote_weight(self.dealer, slot)) != votes[slot]:
                self.dealer.tell(slot, "text", f"Your vote is now worth {now}.")
            if reports := self.take_reports(slot):
                self.say(f"{key} result {slot}", self.result_pm(slot, reports))
        if revealed := self.take_revealed():
            post = Event("notice", PUBLIC, "A card is revealed", "cards/reveal", {"revealed": revealed})
            self.say(f"{key} reveal", post)
        self._announce_deaths(key, self.actions.dead, {})

    def _announce_deaths(self, key: str, dead: Sequence[Slot], flips: Mapping[Slot, str]) -> None:
        for slot in dead:
            self.strike_down(f"{key} death {slot}", Death(slot, "killed", self.plan.name, flips.get(slot, "")))
            self.dealer.fallen.discard(slot)
            if slot in self.actions.toll.rising:
                self.said.pop(f"{key} death {slot} farewell", None)
        self.seats_changed()


class CardNight(CardPhase, Night[Village, VillageOptions]):
    def __init__(self, state: CardGame, table: Table[Any]) -> None:
        super().__init__(state, table)
        self._ruled_uses_of: dict[Slot, list[Use]] = {}

    def owing(self) -> Collection[Slot]:
        """Those who could act and have sent nothing. Changing a board is nobody's duty."""
        silent = (slot for slot in self.living() if slot not in (*self.sheets.standing, *self._ruled_uses_of))
        return [slot for slot in silent if Aiming(self.dealer, slot, self.plan).can_act()]

    def orders_changed(self, slot: Slot, key: str) -> None:
        has_everyone_written = set(self.living()) <= self.sheets.standing.keys()
        self.over = self.over or (self.options.fast_nights and has_everyone_written and not self.questions())

    def take_ruled_uses(self, slot: Slot, uses: list[Use], key: str) -> None:
        self._ruled_uses_of[slot] = uses

    def take_reports(self, slot: Slot) -> list[Report]:
        return self.ruled_results.get(slot, super().take_reports(slot))

    def dawn_pms(self, outcome: NightOutcome) -> Sequence[Event]:
        """The results go out on each player's sheet."""
        return ()

    def outcome(self) -> NightOutcome:
        """Boards, Theft, actions and deaths, trades, dawn."""
        dealer, living = self.dealer, self.living()
        self.sheets.ask_about_talk()
        as_sent = [slot for slot in dict.fromkeys([*self.sheets.standing, *living]) if slot in living]
        orders = {slot: self.prepare(slot).accepted for slot in as_sent}
        bind_lovers(dealer)
        thieves = [slot for slot in living if only(Theft, orders[slot])]
        for thief in self.dice.of("thieves").shuffled(thieves):
            thieve(dealer, thief, only(Theft, orders[thief]))
        self._resolve([(slot, use) for slot in as_sent for use in only(Use, orders[slot])])
        trade(dealer, [(slot, gift) for slot in living for gift in only(Give, orders[slot])])
        upkeep.dawn(dealer, self.survivors())
        return NightOutcome(deaths=self.actions.dead, results=self.results(dealer.reports, self.actions.dead))

    def _resolve(self, uses: list[tuple[Slot, Use]]) -> None:
        actions = self.actions
        actions.chosen_killers, actions.toll.fates = self.sheets.killers, self.fates
        self.trace += self.fates_in_words()
        for slot in self.ruled_deaths(()):
            actions.toll.doom(slot, "by the moderator's ruling")
        ruled = [(slot, use) for slot, each in self._ruled_uses_of.items() for use in each]
        actions.perform([(slot, use) for slot, use in uses if slot not in self._ruled_uses_of], ruled=ruled)
