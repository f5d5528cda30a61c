"""One phase's orders: reading each PM, asking about what is unclear, refusing what is illegal, and the receipt."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from threadmod.engine import Choice, Event, Message, Phase, Slot, To
from threadmod.reading.text import NOT_SAID, Style
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.orders import Order, Play, Refusal, Theft, Use, describe, is_cancelled, superseded
from threadmod.rulesets.cards.reading.reader import MAX_ACTIONS, MAX_ORDERS, Reading, Writer, read_pm
from threadmod.rulesets.cards.reading.tokens import Glossary
from threadmod.rulesets.cards.state import TOWN
from threadmod.rulesets.cards.transactions import Preparation, only, rehearsal

_AS_READ, _IGNORE = "as read", "not an order"


class OrderSheets:
    def __init__(self, phase: Phase[Any, Any], dealer: Dealer) -> None:
        self.standing: dict[Slot, list[Order]] = {}  # Whoever has written. Those who acted earliest come first.
        self.done: dict[Slot, list[Use]] = {}  # A day's actions, which took effect at once.
        self.killers: dict[str, Slot] = {}  # Whose kill each team wants to count.
        self._doubted: dict[Slot, set[type[Order]]] = {}  # The kinds of order in a PM that awaits a ruling.
        self._phase = phase
        self._dealer = dealer

    @cached_property
    def _glossary(self) -> Glossary:
        return Glossary(self._dealer.catalogue)

    def describe(self, order: Order) -> str:
        return describe(order, self._phase.roster, self._dealer.options.card_catalogue)

    def read(self, message: Message) -> bool:
        """Take a PM, or what is bold in a post in a team's private topic. False if it changes nothing."""
        slot, phase = message.slot, self._phase
        if message.text.refused:
            reading = Reading(doubt=f"was not read, because {message.text.refused}")
        elif message.chat is None:
            subject = "" if message.subject.lower().startswith(("re:", "fw")) else message.subject
            reading = self.read_words(slot, message.text.said, subject)
            if not reading:
                headed = self.read_words(slot, subject)
                reading = headed if headed.orders else reading
        else:
            reading = self.read_words(slot, "\n".join(message.text.without(NOT_SAID).runs(Style.BOLD)))
        if reading.doubt:
            reading = self._ruled_on(message, reading)
        elif self._doubted.get(slot, set()) <= _kinds(reading) and reading:
            phase.withdraw(("order", slot))
        if reading.asks and message.chat is None:
            phase.tell_moderator(f"question {slot}", f"{message.author} has a question", message.text.said[:1000])
        if reading:
            refused = self.enter(slot, reading)
            orders = [f"{self.describe(order)}." for order in self.tried(slot).accepted] or ["No orders."]
            notes = [f"Refused ({why}): {self.describe(order)}." for order, why in refused]
            phase.read_as(message, " ".join(orders + notes))
            self._send_receipt(slot, refused)
        return bool(reading)

    def read_words(self, slot: Slot, words: str, subject: str = "") -> Reading:
        holding, standing = self._dealer.holdings[slot], self.standing.get(slot, [])
        board = self.tried(slot).dealer.holdings[slot].board if standing else holding.board
        plan, options = self._phase.plan, self._dealer.options
        # Anyone else's order for tonight is refused with the reason, and need not hold the day.
        could_act_by_day = options.boards_by_day or any(options.card_catalogue[copy.card].by_day for copy in board)
        writer = Writer(
            slot=slot,
            names=self._phase.names,
            living=self._dealer.living(),
            glossary=self._glossary,
            loose=[copy.card for copy in holding.hand],
            played=[copy.card for copy in board],
            is_mafia=self._dealer.game.team(slot) != TOWN,
            standing=only(Use, standing),
            night=plan.number if plan.kind == "Night" else None,
            by_day=plan.kind == "Day" and could_act_by_day,
        )
        return read_pm(words, writer, subject) if words.strip() else Reading()

    def tried(self, slot: Slot, orders: Sequence[Order] | None = None) -> Preparation:
        """What the orders, or the standing ones, would come to."""
        preparation = Preparation(rehearsal(self._dealer, slot), slot, self._phase.plan, self.done.get(slot, ()))
        return preparation.run(self.standing.get(slot, []) if orders is None else orders)

    def enter(self, slot: Slot, reading: Reading) -> list[Refusal]:
        """An earlier order stands unless it is cancelled, or a legal one takes its place."""
        team, before = self._dealer.game.team(slot), self.standing.get(slot, [])
        if reading.killer is not None and team != TOWN and self._dealer.game.team(reading.killer) == team:
            self.killers[team] = reading.killer
        kept = [old for old in before if not is_cancelled(old, reading.cancelled)]
        new = [order for order in reading.orders if not self._partner_thieves(slot, order)]
        refused = [Refusal(order, "team theft") for order in reading.orders if order not in new]
        first_try = self.tried(slot, self._merged(kept, new, reading))
        barren = {type(order) for order in new} - {type(order) for order in first_try.accepted}
        orders = self._merged(kept, [order for order in new if type(order) not in barren], reading)
        second_try = self.tried(slot, orders)
        for order, _ in second_try.refused:
            if order in orders:
                del orders[len(orders) - 1 - orders[::-1].index(order)]
        orders = [order for order in orders if not isinstance(order, Use)] + [*only(Use, second_try.accepted)]
        if only(Use, orders) != only(Use, before):
            self.standing.pop(slot, None)
        self.standing[slot] = orders
        return list(dict.fromkeys([*refused, *first_try.refused, *second_try.refused]))

    def _merged(self, old: list[Order], new: list[Order], reading: Reading) -> list[Order]:
        """Repeating an order never doubles it, unless the PM says "another" or the like."""
        catalogue = self._dealer.options.card_catalogue
        adds = reading.added if len(old) < MAX_ORDERS and len(only(Use, old)) < MAX_ACTIONS else set()
        repeated = [order for order in old if order in new and isinstance(order, (Play, Use, Theft))]
        kept = [order for order in old if type(order) in adds or not superseded(order, new, catalogue)]
        return [order for order in kept if order not in repeated] + new

    def _partner_thieves(self, slot: Slot, order: Order) -> bool:
        partners = [each for each in self._dealer.game.partners(slot) if each in self._dealer.living()]
        is_taken = any(only(Theft, self.standing.get(partner, ())) for partner in partners)
        return isinstance(order, Theft) and self._dealer.options.theft == "team" and is_taken

    def _ruled_on(self, message: Message, reading: Reading) -> Reading:
        """Returns what the moderator made of a doubtful PM, or nothing until they answer."""
        slot, phase = message.slot, self._phase
        guess = "; ".join(map(self.describe, reading.orders))
        choices = [Choice(_AS_READ, guess)] * bool(guess) + [Choice(_IGNORE, "No order: any earlier ones stand")]
        text, part = f"{message.author}'s {message.kind} {reading.doubt}. What are the orders?", "order"
        while answer := phase.ask(message, text, choices, part=part, topic=("order", slot), in_words=True):
            if answer == _IGNORE:
                phase.read_as(message, "Not an order, by your ruling.")
                return Reading()
            ruled = replace(reading, doubt="", asks=False) if answer == _AS_READ else self.read_words(slot, answer)
            if ruled and not ruled.doubt:
                return ruled
            text, part = f'"{answer}" is not clear either. What are {message.author}\'s orders?', f"{part} again"
        self._doubted[slot] = _kinds(reading)
        phase.read_as(message, f"Not carried out until you rule on it: it {reading.doubt}.")
        return Reading()

    def _send_receipt(self, slot: Slot, refused: list[Refusal]) -> None:
        phase, tried = self._phase, self.tried(slot)
        killer = self.killers.get(self._dealer.game.team(slot))
        view = {
            "phase": phase.plan.name,
            "orders": [self.describe(order) for order in tried.accepted],
            "refused": [{"order": self.describe(order), "why": why} for order, why in refused],
            "killer": "" if killer is None else phase.roster.name(killer),
            "is_final": phase.plan.kind == "Day" and bool(only(Use, tried.accepted)),
            "xp": tried.dealer.holdings[slot].xp,
        }
        # A game can turn receipts off, but a player must still hear that an order was refused.
        title = "Your first orders" if phase.plan.kind == "Confirmation" else f"{phase.plan.name} orders"
        phase.say(f"receipt {slot}", Event("notice" if refused else "receipt", To(slot), title, "cards/receipt", view))


def _kinds(reading: Reading) -> set[type[Order]]:
    return {type(order) for order in reading.orders} | {kind for kind, _ in reading.cancelled}
