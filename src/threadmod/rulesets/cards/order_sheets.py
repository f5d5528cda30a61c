"""One phase's orders: reading each PM, asking about what is unclear, refusing what is illegal, and the receipt."""

import re
from collections.abc import Sequence
from typing import Any

from threadmod.engine import Event, Message, Phase, Slot, To
from threadmod.mafia.orders.team_talk import is_an_order
from threadmod.orders import Inbox, Reading, read
from threadmod.reading.text import NOT_SAID, Style
from threadmod.rulesets.cards.card_shapes import Hand
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.grammar import MOST_ACTIONS, CardOrders
from threadmod.rulesets.cards.orders import (
    KILL,
    XP,
    Also,
    Cancel,
    Killer,
    Order,
    Play,
    Refusal,
    Theft,
    Use,
    card_of,
    describe,
    superseded,
)
from threadmod.rulesets.cards.state import TOWN
from threadmod.rulesets.cards.transactions import Preparation, only, rehearsal

_CONFIRMING = re.compile(r"\W*(?:i )?confirm\w*\W*", re.IGNORECASE)


class _CardInbox(Inbox[Any]):
    def answered(self, slot: Slot, reading: Reading[Any], answer: str) -> Reading[Any]:
        """Stored games hold the answer "as read", which took the one guess on offer."""
        if answer == "as read":
            return Reading(next(filter(None, reading.guesses), reading.orders), reading.withdrawn)
        return super().answered(slot, reading, answer)


class OrderSheets:
    def __init__(self, phase: Phase[Any, Any], dealer: Dealer) -> None:
        self.standing: dict[Slot, list[Order]] = {}  # Whoever has written. Those who acted earliest come first.
        self.done: dict[Slot, list[Use]] = {}  # A day's actions, which took effect at once.
        self.killers: dict[str, Slot] = {}  # Whose kill each team wants to count.
        self.inbox = _CardInbox(phase, self.grammar)
        self._doubted: dict[Slot, set[type]] = {}  # The kinds of order in a PM that awaits a ruling.
        self._talk: dict[str, tuple[Message, list[Slot]]] = {}  # Each team's latest post that proposed victims.
        self._phase = phase
        self._dealer = dealer

    def grammar(self, slot: Slot) -> CardOrders:
        holding, standing = self._dealer.holdings[slot], self.standing.get(slot, [])
        board = self.tried(slot).dealer.holdings[slot].board if standing else holding.board
        hand = Hand(
            slot=slot,
            loose=[copy.card for copy in holding.hand],
            played=[copy.card for copy in board],
            is_mafia=self._dealer.game.team(slot) != TOWN,
            standing=standing,
        )
        return CardOrders(self._phase, self._dealer, hand)

    def describe(self, order: Order) -> str:
        return describe(order, self._phase.roster, self._dealer.options.card_catalogue)

    def read(self, message: Message) -> bool:
        """Take a PM, or a post in a team's private topic. False if it changes nothing."""
        slot, grammar, words = message.slot, self.grammar(message.slot), self._phase.roster.words
        if message.chat is None or message.text.refused:
            return self._take(message, slot, self.inbox.read(message, slot))
        if self._dealer.options.team_orders == "bold":
            bold = "\n".join(message.text.without(NOT_SAID).runs(Style.BOLD))
            return self._take(message, slot, read(bold, grammar, taught=words))
        reading = read(message.text, grammar, taught=words)
        if is_an_order(message, reading, grammar):
            return self._take(message, slot, reading)
        self._note_talk(message, reading, grammar)
        return False

    def ask_about_talk(self) -> None:
        """As the night closes: a victim whom a team spoke of, and whom none of its orders kills."""
        for team, (message, victims) in list(self._talk.items()):
            members = [slot for slot in self._dealer.living() if self._dealer.game.team(slot) == team]
            if victims[0] in self._victims([order for slot in members for order in self.standing.get(slot, ())]):
                continue
            for slot in sorted(members, key=lambda slot: slot != message.slot):
                others = [order for order in self.standing.get(slot, ()) if not isinstance(order, Use)]
                tries = (self.tried(slot, [*others, Use(KILL, victim)]).accepted for victim in victims)
                if guesses := tuple(kill for tried in tries if (kill := tuple(only(Use, tried)))):
                    doubt = f"speaks of a victim, and {self._dealer.name(slot)} has ordered no such kill"
                    if self._take(message, slot, Reading(doubt=doubt, guesses=guesses)):
                        self.killers[team] = slot
                    break

    def _note_talk(self, message: Message, reading: Reading[Any], grammar: CardOrders) -> None:
        stressed = [slot for each in grammar.tokens if each.stressed and (slot := each.value("player")) is not None]
        proposed = self._victims([*reading.orders, *(order for guess in reading.guesses for order in guess)])
        game = self._dealer.game
        if victims := [slot for slot in (*stressed, *proposed) if game.team(slot) != game.team(message.slot)]:
            self._talk[game.team(message.slot)] = message, list(dict.fromkeys(victims))

    def _victims(self, said: Sequence[Any]) -> list[Slot]:
        return [use.target for use in only(Use, said) if (use.subvert or use.card == KILL) and use.target is not None]

    def _take(self, message: Message, slot: Slot, first: Reading[Any]) -> bool:
        phase = self._phase
        reading = self.inbox.settle(message, slot, first, topic=("order", slot))
        if reading is None:
            self._doubted[slot] = _kinds([order for guess in first.guesses for order in guess])
            return False
        if reading.asks and message.chat is None:
            phase.tell_moderator(f"question {slot}", f"{message.author} has a question", message.text.said[:1000])
        if not (said := [*self._cancellations(slot, reading.withdrawn), *reading.orders]) and not reading.withdrawn:
            return False
        if self._doubted.get(slot, set()) <= _kinds(said):
            phase.withdraw(("order", slot))
        refused = self._enter(slot, said)
        if self._victims(said):
            self._talk.pop(self._dealer.game.team(slot), None)
        orders = [f"{self.describe(order)}." for order in self.tried(slot).accepted] or ["No orders."]
        notes = [f"Refused ({why}): {self.describe(order)}." for order, why in refused]
        phase.read_as(message, " ".join(orders + notes))
        self._send_receipt(slot, refused, [quote for quote in reading.quotes if not _CONFIRMING.fullmatch(quote)])
        return True

    def _cancellations(self, slot: Slot, withdrawn: Sequence[Any]) -> list[Cancel]:
        """ "Don't protect Cat" leaves alone an order to protect Bob."""
        aimed = {None, *(use.target for use in only(Use, self.standing.get(slot, ())))}
        orders = (each.order if isinstance(each, Also) else each for each in withdrawn)
        return [
            Cancel(type(order), card_of(order))
            for order in orders
            if isinstance(order, Order) and (not isinstance(order, Use) or order.target in aimed)
        ]

    def tried(self, slot: Slot, orders: Sequence[Order] | None = None) -> Preparation:
        """What the orders, or the standing ones, would come to."""
        preparation = Preparation(rehearsal(self._dealer, slot), slot, self._phase.plan, self.done.get(slot, ()))
        return preparation.run(self.standing.get(slot, []) if orders is None else orders)

    def _enter(self, slot: Slot, said: Sequence[Any]) -> list[Refusal]:
        """An earlier order stands unless it is cancelled, or a legal one takes its place."""
        team, before = self._dealer.game.team(slot), self.standing.get(slot, [])
        for each in said:
            if isinstance(each, Killer) and team != TOWN and self._dealer.game.team(each.slot) == team:
                self.killers[team] = each.slot
        added = _kinds([each for each in said if isinstance(each, Also)])
        given = [each.order if isinstance(each, Also) else each for each in said if isinstance(each, Order | Also)]
        kept = [old for old in before if not any(isinstance(each, Cancel) and each.covers(old) for each in said)]
        new = [order for order in given if not self._partner_thieves(slot, order)]
        refused = [Refusal(order, "team theft") for order in given if order not in new]
        first_try = self.tried(slot, self._merged(kept, new, added))
        barren = {type(order) for order in new} - {type(order) for order in first_try.accepted}
        orders = self._merged(kept, [order for order in new if type(order) not in barren], added)
        second_try = self.tried(slot, orders)
        for order, _ in second_try.refused:
            if order in orders:
                del orders[len(orders) - 1 - orders[::-1].index(order)]
        orders = [order for order in orders if not isinstance(order, Use)] + [*only(Use, second_try.accepted)]
        if only(Use, orders) != only(Use, before):
            self.standing.pop(slot, None)
        self.standing[slot] = orders
        return list(dict.fromkeys([*refused, *first_try.refused, *second_try.refused]))

    def _merged(self, old: list[Order], new: list[Order], added: set[type]) -> list[Order]:
        """Repeating an order never doubles it, unless the PM says "another" or the like."""
        catalogue = self._dealer.options.card_catalogue
        adds = added if len(old) < CardOrders.most_orders and len(only(Use, old)) < MOST_ACTIONS else set()
        repeated = [order for order in old if order in new and isinstance(order, (Play, Use, Theft))]
        kept = [order for order in old if type(order) in adds or not superseded(order, new, catalogue)]
        return [order for order in kept if order not in repeated] + new

    def _partner_thieves(self, slot: Slot, order: Order) -> bool:
        partners = [each for each in self._dealer.game.partners(slot) if each in self._dealer.living()]
        is_taken = any(only(Theft, self.standing.get(partner, ())) for partner in partners)
        return isinstance(order, Theft) and self._dealer.options.theft == "team" and is_taken

    def _send_receipt(self, slot: Slot, refused: list[Refusal], unread: list[str]) -> None:
        phase, tried = self._phase, self.tried(slot)
        killer = self.killers.get(self._dealer.game.team(slot))
        pays = any(XP in play.bonus for play in only(Play, tried.accepted))
        view = {
            "phase": phase.plan.name,
            "orders": [self.describe(order) for order in tried.accepted],
            "refused": [{"order": self.describe(order), **_reason(why)} for order, why in refused],
            "killer": "" if killer is None else phase.roster.name(killer),
            "is_final": phase.plan.kind == "Day" and bool(only(Use, tried.accepted)),
            "xp": tried.dealer.holdings[slot].xp,
            "is_simple": pays and bool(tried.dealer.played(slot, "simple")),
            "unread": unread,
        }
        # A game can turn receipts off, but a player must still hear that an order was refused.
        title = "Your first orders" if phase.plan.kind == "Confirmation" else f"{phase.plan.name} orders"
        phase.say(f"receipt {slot}", Event("notice" if refused else "receipt", To(slot), title, "cards/receipt", view))


def _reason(why: str) -> dict[str, str]:
    """A moderator's copy of parts.j2 knows only the keys, so a detail goes beside its key."""
    return dict(zip(("why", "detail"), why.split(", "), strict=False))


def _kinds(said: Sequence[Any]) -> set[type]:
    orders = (each.order if isinstance(each, Also) else each for each in said)
    return {order.kind if isinstance(order, Cancel) else type(order) for order in orders}
