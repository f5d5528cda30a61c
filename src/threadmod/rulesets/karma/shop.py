"""One night's purchases: taking each order, and refusing what the buyer cannot have."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from threadmod.engine import Choice, Event, Message, Phase, Slot, To
from threadmod.mafia.abilities import Order
from threadmod.mafia.orders.book import OrderBook, OrderRules
from threadmod.mafia.orders.grammar import Actions
from threadmod.mafia.orders.sender import Pass
from threadmod.orders import Reading
from threadmod.rulesets.karma.options import KarmaOptions
from threadmod.rulesets.karma.perks import PERKS, Perk
from threadmod.rulesets.karma.purchases import ActionsAndPurchases, Buy
from threadmod.rulesets.karma.state import KarmaTown


class Shop:
    """The last valid order stands. Points are taken, and perks handed over, at dawn."""

    def __init__(self, phase: Phase[KarmaTown, KarmaOptions]) -> None:
        self.orders: dict[Slot, list[Perk]] = {}  # Empty for one who has said that they buy nothing.
        self._phase = phase

    def on_offer(self, slot: Slot) -> list[Perk]:
        return [perk for perk in PERKS if not self.refusal(slot, [perk])]

    def refusal(self, slot: Slot, perks: Sequence[Perk]) -> str:
        """A key that templates/karma/purchase.j2 words, or nothing if the player may buy them all."""
        seat, options = self._phase.state.seats[slot], self._phase.options
        roles = [perk.role for perk in perks if perk.role]
        if perks and seat.role == "Mafioso":
            return "mafioso"
        if "Townie" in roles and seat.role != "Suspect":
            return "not a suspect"
        if seat.role in roles:
            return "same role"
        if len(roles) > 1:
            return "two roles"
        return "too dear" if sum(map(options.cost, perks)) > seat.points else ""

    def enter(self, message: Message, reading: Reading[Any], unread: Sequence[str]) -> None:
        slot = message.slot
        bought = [each.perk for each in reading.orders if isinstance(each, Buy)]
        dropped = [each.perk for each in reading.withdrawn if isinstance(each, Buy)]
        if not (bought or dropped):
            return
        kept = [perk for perk in self.orders.get(slot, ()) if perk not in dropped]
        perks = list(filter(None, bought)) if bought else kept
        if not (why := self.refusal(slot, perks)):
            self.orders[slot] = perks
        names = ", ".join(perk.name for perk in perks) or "nothing"
        self._phase.read_as(message, f"Refused ({why}): buying {names}." if why else f"Buys {names}.")
        self._send_receipt(slot, perks if why else (), why, unread)

    def _send_receipt(self, slot: Slot, refused: Sequence[Perk], why: str, unread: Sequence[str]) -> None:
        phase, standing = self._phase, self.orders.get(slot, [])
        view = {
            "phase": phase.plan.name,
            "perks": [perk.name for perk in standing],
            "cost": sum(map(phase.options.cost, standing)),
            "points": phase.state.seats[slot].points,
            "refused": [perk.name for perk in refused],
            "why": why,
        }
        view |= {"unread": list(unread)} if unread else {}
        kind: Literal["notice", "receipt"] = "notice" if why else "receipt"  # Receipts can be turned off.
        phase.say(f"purchase {slot}", Event(kind, To(slot), f"{phase.plan.name} purchase", "karma/purchase", view))


class ShopBook(OrderBook):
    """The night's order book, which hands purchases on to the shop."""

    def __init__(self, phase: Phase[KarmaTown, KarmaOptions], rules: OrderRules, shop: Shop) -> None:
        super().__init__(phase, rules)
        self._shop = shop

    def grammar(self, slot: Slot) -> Actions:
        sender = replace(self.sender(slot), performers=())  # Whoever confirms the kill attempts it.
        if self._phase.state.seats[slot].role == "Mafioso":
            return Actions(self._phase, sender)
        return ActionsAndPurchases(self._phase, sender, self._shop.orders.get(slot, ()))

    def choices(self, slot: Slot) -> list[Choice]:
        wares = [perk.name for perk in self._shop.on_offer(slot)]
        if self.usable(slot) or not wares:
            return super().choices(slot)
        return [Choice(f"buy {ware}", f"buy {ware}") for ware in (*wares, "nothing")]

    def settled(self, message: Message, reading: Reading[Any]) -> Reading[Any]:
        """A stored game may hold an answer about the purchase alone: the perks, "nothing" or "no change"."""
        if (answer := self._phase.answer_to(message, "purchase")) is None:
            return super().settled(message, reading)
        if self._phase.answer_to(message, "order"):
            reading = super().settled(message, reading)
        bought = [Buy(perk) for perk in PERKS if perk.name in answer] + [Buy(None)] * (answer == "nothing")
        return Reading((*(each for each in reading.orders if not isinstance(each, Buy)), *bought))

    def enter(self, message: Message, reading: Reading[Any]) -> list[Order]:
        slot, acts = message.slot, tuple(each for each in reading.orders if not isinstance(each, Buy))
        if any(isinstance(each, Pass) and not each.named for each in acts):
            self._shop.orders.setdefault(slot, [])
        self._shop.enter(message, reading, () if acts else reading.quotes)
        if any(isinstance(each, Buy) for each in reading.orders):
            self.settle_doubts(slot, ())
        return super().enter(message, reading)
