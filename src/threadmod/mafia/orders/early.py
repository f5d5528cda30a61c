"""A night action that is sent by day is refused then, and offered again when night falls."""

from collections.abc import Sequence
from typing import Any

from threadmod.engine import Choice, Event, Message, Phase, Slot, To
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.orders.book import NIGHT_ONLY, OrderBook, OrderRules, describe
from threadmod.mafia.orders.grammar import Actions
from threadmod.mafia.orders.sender import Sender
from threadmod.mafia.state import EarlyOrder
from threadmod.orders import Reading, read


class _NotYet(OrderRules):
    def __init__(self, abilities: Sequence[Ability]) -> None:
        self._abilities = abilities

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        return self._abilities

    def unavailable(self, slot: Slot, ability: Ability) -> str:
        return NIGHT_ONLY


def keep_for_night(day: Phase[Any, Any], message: Message, abilities: Sequence[Ability]) -> bool:
    """For a player with nothing to do by day. False if the PM holds no clear order that names one of `abilities`."""
    if not abilities or message.chat is not None or message.carried:
        return False
    grammar = Actions(day, Sender(message.slot, tuple(abilities)))
    reading = read(message.text, grammar, taught=day.roster.words)
    orders = tuple(each for each in reading.orders if isinstance(each, Order))
    if reading.doubt or not orders or not grammar.names_an_action():
        return False
    day.marked[message.key] = reading.marked
    OrderBook(day, _NotYet(abilities)).enter(message, Reading(orders))
    return True


class EarlyOrders:
    """The player is reminded at nightfall, and the moderator is asked at dawn if they sent nothing."""

    def __init__(self, night: Phase[Any, Any]) -> None:
        self._night = night
        self._sent: list[EarlyOrder] = []
        if night.plan.kind == "Night":
            self._sent = [each for each in night.state.early_orders if each.sender in night.living()]
            night.state.early_orders = []
        for slot in {each.sender: None for each in self._sent}:
            mine = [each for each in self._sent if each.sender == slot]
            shown = [{"ability": each.ability, "targets": list(map(night.roster.name, each.targets))} for each in mine]
            view = {"phase": night.plan.name, "orders": shown}
            night.say(f"early {slot}", Event("receipt", To(slot), f"{night.plan.name} order", "daynight/early", view))

    def offer(self, book: OrderBook) -> None:
        for early in self._sent:
            usable = (each for each in book.usable(early.sender) if each.name == early.ability)
            order = next((Order(early.sender, ability, early.targets) for ability in usable), None)
            if order is None or not book.has_room_for(order):
                continue
            words = describe(order, self._night.roster)
            text = f"This was sent by day, and was not sent again at night: {words}. Is it carried out?"
            choices = [Choice("yes", "Carry it out"), Choice("no", "No action")]
            if self._night.ask(f"early {early.sender} {early.ability} {early.targets}", text, choices) == "yes":
                book.place(early.sender, [order], ())
