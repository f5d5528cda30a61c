"""What a game of cards supplies to the common flow: its ending, Resurrection, and a sheet of cards for each phase."""

import dataclasses
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from threadmod.engine import Chat, Event, Message, Plan, Slot
from threadmod.mafia.announcing import View
from threadmod.mafia.resolver import Report
from threadmod.mafia.state import DEAD_CHAT, Death, Ending
from threadmod.mafia.village.rules import VillagePhase
from threadmod.rulesets.cards import views
from threadmod.rulesets.cards.board import bind_lovers
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.effects import NIGHT_RULES
from threadmod.rulesets.cards.options import CardOptions
from threadmod.rulesets.cards.order_sheets import OrderSheets
from threadmod.rulesets.cards.resolution import CardResolution
from threadmod.rulesets.cards.state import TOWN, CardGame, listed
from threadmod.rulesets.cards.transactions import Preparation


class CardRules(VillagePhase):
    state: CardGame
    options: CardOptions
    opening_template = "cards/opening"
    result_template = "cards/result"

    _returned: Sequence[View] = ()  # Who comes back to life as the next phase opens.

    @cached_property
    def dealer(self) -> Dealer:
        return Dealer(self.state, self.options, self.roster, self.dice, self.trace)

    @cached_property
    def sheets(self) -> OrderSheets:
        return OrderSheets(self, self.dealer)

    @cached_property
    def actions(self) -> CardResolution:
        return CardResolution(self, self.dealer, NIGHT_RULES)

    def on_message(self, message: Message) -> None:
        team = self.state.team(message.slot)
        is_for_us = message.chat is None or (team != TOWN and message.chat.casefold() == team.casefold())
        if message.slot in self.living() and is_for_us and self.sheets.read(message):
            self.orders_changed(message.slot, message.key)

    def orders_changed(self, slot: Slot, key: str) -> None:
        """A PM has changed the player's standing orders."""

    def chats(self) -> Sequence[Chat]:
        """Those who will come back to life stay out of the dead chat."""
        rising = self.actions.toll.rising
        return [
            dataclasses.replace(chat, members=tuple(slot for slot in chat.members if slot not in rising))
            if chat.name == DEAD_CHAT
            else chat
            for chat in super().chats()
        ]

    def summary(self) -> Sequence[str]:
        lines = [*super().summary(), *(views.holding_in_words(self.dealer, slot) for slot in self.living())]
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
        return self.declared(teams.pop() if teams else TOWN)

    def role_pm(self, slot: Slot, *, confirm: bool = False) -> Event:
        return views.role_pm(self.dealer, slot)

    def opening_view(self, plan: Plan, news: View) -> View:
        return super().opening_view(plan, news) | {"returned": list(self._returned), "revealed": self.take_revealed()}

    def usual_flip(self, slot: Slot) -> str:
        return str(self.unmasked(slot)["role"]) if self.options.flips == "role" else super().usual_flip(slot)

    def unmasked(self, slot: Slot) -> View:
        board = listed(self.state.holdings[slot].board) or "an empty board"
        return super().unmasked(slot) | {"role": f"{self.state.team(slot)}, with {board}"}

    def settle(self, deaths: Sequence[Death]) -> Sequence[Death]:
        """Do what waits for the next phase. Those with Resurrection flip, and are not counted among the dead."""
        rising = self.actions.toll.rising
        deaths = [replace(death, flip=death.flip or self.usual_flip(death.slot)) for death in deaths]
        flipped = [death for death in deaths if death.slot in rising]
        self.bury(flipped)
        returned = {death.slot: self.flip(death.slot) for death in flipped}
        while rising:
            slot = rising.pop()
            returned.setdefault(slot, {"name": self.roster.name(slot), "how": "", "flip": ""})
            self.state.seats[slot].come_back()
            self.state.holdings[slot].ailments.clear()
            self.dealer.fallen.discard(slot)
            self.trace.append(f"{self.roster.name(slot)} comes back to life.")
        self._returned = list(returned.values())
        for deferred in self.dealer.later:
            deferred()
        bind_lovers(self.dealer)
        return [death for death in deaths if death not in flipped]

    def pms_before_opening(self, plan: Plan) -> Sequence[Event]:
        return [views.sheet(self.dealer, slot, plan, self.take_reports(slot)) for slot in self.state.living()]

    # What the phases call.

    def prepare(self, slot: Slot) -> Preparation:
        """Carry out the player's plays and purchases."""
        orders = self.sheets.standing.get(slot, [])
        return Preparation(self.dealer, slot, self.plan, self.sheets.done.get(slot, ())).run(orders)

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
        return mine
