"""What every phase of a game of cards has in common: PMs, rulings, the win conditions, and opening the next phase."""

import dataclasses
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from threadmod.engine import Chat, Closing, Event, Message, Plan, Ruling, Slot
from threadmod.errors import Problem
from threadmod.mafia.resolver import Report
from threadmod.mafia.village import announcing
from threadmod.mafia.village.flow import VillagePhase
from threadmod.mafia.village.state import DEAD_CHAT, Death
from threadmod.mafia.village.winning import Ending
from threadmod.rulesets.cards import rulings, views
from threadmod.rulesets.cards.board import bind_lovers
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.dealings import Preparation, only
from threadmod.rulesets.cards.effects import NIGHT_RULES
from threadmod.rulesets.cards.options import CardOptions
from threadmod.rulesets.cards.order_sheets import OrderSheets
from threadmod.rulesets.cards.orders import Use
from threadmod.rulesets.cards.resolution import CardResolution
from threadmod.rulesets.cards.state import TOWN, CardGame


class CardPhase(VillagePhase):
    state: CardGame
    options: CardOptions

    def set_table(self) -> None:
        """For `__init__`."""
        self.dealer = Dealer(self.state, self.options, self.roster, self.dice)
        self.sheets = OrderSheets(self, self.dealer)
        self.ruled_flips: dict[Slot, str] = {}
        self._ruled_reports: dict[Slot, list[Report]] = {}
        self._returned: list[dict[str, str]] = []

    @cached_property
    def actions(self) -> CardResolution:
        return CardResolution(self.dealer, self.plan, NIGHT_RULES, self._ask_about_an_action)

    def on_message(self, message: Message) -> None:
        self.dealer.roster = self.roster
        team = self.state.team(message.slot)
        is_for_us = message.chat is None or (team != TOWN and message.chat.casefold() == team.casefold())
        if message.slot in self.living() and is_for_us and self.sheets.read(message):
            self.orders_changed(message.slot, message.key)

    def orders_changed(self, slot: Slot, key: str) -> None:
        """A PM has changed the player's standing orders."""

    def rule_actions(self, slot: Slot, uses: list[Use], key: str) -> None:
        raise Problem(f"Nobody acts in {self.plan.name}.")

    def on_ruling(self, ruling: Ruling) -> None:
        self.dealer.roster = self.roster
        if ruling.verb not in ("xp", "card", "condition", "action", "result"):
            super().on_ruling(ruling)
            return
        if not ruling.words:
            raise Problem(f"Say who: {ruling.verb} PLAYER, and then the rest.")
        slot, words = self.roster.find(ruling.words[0]), list(ruling.words[1:])
        if ruling.verb == "action":
            self.rule_actions(self.ruled_on(ruling), self._ruled_uses(slot, " ".join(words)), ruling.key)
        elif ruling.verb == "result":
            text = " ".join(words) or ruling.body
            self._ruled_reports[slot] = [Report(to=slot, kind="text", finding=text)] * bool(text)
        elif ruling.verb == "condition":
            rulings.set_condition(self.dealer, slot, words, self.plan.number or 0)
        else:
            (rulings.set_xp if ruling.verb == "xp" else rulings.move_card)(self.dealer, slot, words)
        self.dealer.trace.append(f"By the moderator's ruling: {ruling.verb} {ruling.text}.")
        self.seats_changed()

    def chats(self) -> Sequence[Chat]:
        """Those who will come back to life stay out of the dead chat."""
        rising = self.actions.toll.rising
        return [
            dataclasses.replace(chat, members=tuple(slot for slot in chat.members if slot not in rising))
            if chat.name == DEAD_CHAT
            else chat
            for chat in super().chats()
        ]

    def card_summary(self) -> list[str]:
        lines = [views.holding_in_words(self.dealer, slot) for slot in self.living()]
        for slot in self.sheets.standing:
            orders = "; ".join(map(self.sheets.describe, self.sheets.tried(slot).accepted))
            lines.append(f"{self.roster.name(slot)} orders: {orders or 'nothing'}.")
        return lines

    def ending(self) -> Ending | None:
        """The Town wins when all the Mafia are dead, and a Mafia team when everyone alive is on it."""
        teams = {self.state.team(slot) for slot in self.state.living()}
        if len(teams) > 1 or self.actions.toll.rising:
            return None
        if not teams and self.options.all_dead == "draw":
            return Ending("Nobody is left: a draw", [])
        winner = teams.pop() if teams else TOWN
        return Ending(f"{winner} wins", [slot for slot in self.roster.slots if self.state.team(slot) == winner])

    def role_pm(self, slot: Slot) -> Event:
        return views.role_pm(self.dealer, slot)

    def opening(self, plan: Plan, news: dict[str, Any]) -> Event:
        post = super().opening(plan, news)
        view = post.view | {"returned": self._returned, "revealed": self.take_revealed()}
        return replace(post, template="cards/opening", view=view)

    # What the phases call.

    def prepare(self, slot: Slot) -> Preparation:
        """Carry out the player's plays and purchases."""
        orders = self.sheets.standing.get(slot, [])
        return Preparation(self.dealer, slot, self.plan, self.sheets.done.get(slot, ())).run(orders)

    def death_of(self, slot: Slot, *, eliminated: bool = False) -> Death:
        board = ", ".join(copy.card for copy in self.state.holdings[slot].board) or "an empty board"
        flip = f"{self.state.team(slot)}, with {board}" if self.options.flips == "role" else ""
        return Death(slot, "eliminated" if eliminated else "killed", self.plan.name, self.ruled_flips.get(slot) or flip)

    def survivors(self) -> list[Slot]:
        """Resurrection: those who are coming back still earn their xp."""
        return sorted([*self.dealer.living(), *self.actions.toll.rising])

    def take_revealed(self) -> list[dict[str, str]]:
        revealed = [{"name": self.roster.name(slot), "card": card} for slot, card in sorted(self.dealer.revealed)]
        self.dealer.revealed.clear()
        return revealed

    def take_reports(self, slot: Slot) -> list[Report]:
        mine = [report for report in self.dealer.reports if report.to == slot]
        self.dealer.reports[:] = [report for report in self.dealer.reports if report.to != slot]
        return self._ruled_reports.pop(slot, mine)

    def turn_over(
        self, to: Plan, deaths: Sequence[Death] = (), *, after: str = "", first: Sequence[Event] = ()
    ) -> Closing[Any]:
        """Do what waits for the next phase, and send everyone their cards before it opens."""
        dealer, rising = self.dealer, self.actions.toll.rising
        dealer.roster = self.roster
        for death in deaths:
            if death.slot in rising:
                announcing.bury(self.state, death, self.options)
                self._returned += announcing.flips(self.state, [death], self.roster)
        deaths = [death for death in deaths if death.slot not in rising]
        while rising:
            self._resurrect(rising.pop())
        for deferred in dealer.later:
            deferred()
        bind_lovers(dealer)
        closing = self.go_on(to, deaths, after=after, first=first, trace=dealer.trace)
        if closing.next is None:
            return closing
        sheets = [views.sheet(dealer, slot, closing.next, self.take_reports(slot)) for slot in self.state.living()]
        return dataclasses.replace(closing, events=[*first, *sheets, *closing.events[len(first) :]])

    def _resurrect(self, slot: Slot) -> None:
        seat = self.state.seats[slot]
        if all(each["name"] != self.roster.name(slot) for each in self._returned):
            self._returned.append({"name": self.roster.name(slot), "how": "", "flip": ""})
        seat.alive, seat.fate, seat.flip = True, "", ""
        self.state.holdings[slot].ailments.clear()
        self.dealer.fallen.discard(slot)
        self.dealer.trace.append(f"{self.roster.name(slot)} comes back to life.")

    def _ruled_uses(self, slot: Slot, words: str) -> list[Use]:
        reading = self.sheets.read_words(slot, words)
        uses = only(Use, reading.orders)
        cards = self.options.card_catalogue
        unaimed = [use for use in uses if use.target is None and not (use.card and cards[use.card].effect == "hide")]
        if reading.doubt or unaimed or len(uses) < len(reading.orders) or not (uses or reading.cancelled):
            raise Problem('Write it like: action Ann Protect Bob, or: action Ann "no action".')
        return uses

    def _ask_about_an_action(self, name: str, text: str, choices: Sequence[str]) -> str | None:
        return self.ask(name, text, choices, in_words=not choices)
