"""Abilities used by day. Each takes effect when its PM arrives, and cannot be taken back."""

from collections.abc import Sequence

from threadmod.engine import Living, Message, Rest, Ruling, Slot, Table
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.manual_orders import ManualOrders
from threadmod.mafia.normal.orders import Letters, takes_standing_list
from threadmod.mafia.orders.book import NIGHT_ONLY, OrderBook, OrderRules
from threadmod.mafia.orders.early import keep_for_night
from threadmod.mafia.resolver import Report
from threadmod.mafia.state import Death
from threadmod.mafia.village.options import VillageOptions
from threadmod.mafia.village.rules import VillagePhase
from threadmod.mafia.village.state import Village


class DayActions(VillagePhase, OrderRules):
    def __init__(self, state: Village, table: Table[VillageOptions]) -> None:
        super().__init__(state, table)
        self.book = OrderBook(self, self)
        self._letters = Letters(self, self.book)
        self._done: list[Order] = []

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        """Night abilities are listed too, so that a late order for one is refused and not taken for a day's."""
        seat = self.state.seats[slot]
        return [*seat.abilities("day"), *seat.abilities("night")] if seat.abilities("day") else []

    def unavailable(self, slot: Slot, ability: Ability) -> str:
        if ability.when != "day":
            return NIGHT_ONLY
        today = [order for order in self._done if order.actor == slot]
        uses = sum(order.ability.name == ability.name for order in today)
        if uses >= ability.per_phase or any(self.clash(order, Order(slot, ability)) for order in today):
            return "acted today"
        why = ability.limit_reached(self.plan.number or 0, self.state.seats[slot].used.get(ability.name, ()))
        return {"wrong night": "wrong day", "consecutive": "consecutive days"}.get(why, why)

    def refusal(self, order: Order) -> str:
        return self.state.refuses(order, self.plan.number or 0) or self._letters.refusal(order)

    def clash(self, one: Order, other: Order) -> bool:
        return one.ability.name != other.ability.name and self.state.share_an_action(one, other)

    def on_message(self, message: Message) -> None:
        if message.chat is not None or message.slot not in self.living() or takes_standing_list(self, message):
            return
        if self.abilities(message.slot):
            self.carry_out(message.key, self._letters.read(message))
        else:
            keep_for_night(self, message, self.state.seats[message.slot].abilities("night"))

    def rule_action(self, made: Ruling, player: Living, order: Rest) -> None:
        self.read_as(made, self.book.rule(player, order))
        self.carry_out(made.key, self.book.orders())

    def carry_out(self, key: str, orders: Sequence[Order]) -> None:
        self.book.placed.clear()
        if not orders:
            return
        self._done += orders
        receipt = f"receipt {orders[0].actor}"
        if receipt in self.said and not self.said[receipt].view["refused"]:
            del self.said[receipt]  # It would offer a change of mind.
        manual = ManualOrders(self, self._letters.enclosed(orders), by_day=True)
        done = self.resolve(manual.orders)
        self.trace += done.trace
        if any("steal_vote" in order.ability.effects for order in manual.orders):
            self.seats_changed()
        used = [Report(to=o.actor, kind="used", players=o.targets, finding=o.ability.name) for o in manual.orders]
        reports = [*used, *done.reports, *manual.reports(done)]
        for slot in sorted({report.to for report in reports}):
            self.say(f"{key} result {slot}", self.result_pm(slot, (each for each in reports if each.to == slot)))
        for slot in sorted(done.deaths.keys() & set(self.living())):
            death = Death(slot, "killed", self.plan.name)
            if self.has_last_choice(death):
                text = "A day does not pause for it. Ask them, and enter what it does by ruling."
                self.tell_moderator(f"last choice {slot}", f"{self.roster.name(slot)} has a last choice", text)
            self.strike_down(f"{key} death {slot}", death)
