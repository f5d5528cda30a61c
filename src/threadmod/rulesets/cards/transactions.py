"""What players do besides acting: buying, playing, Theft and trades, and trying a set of orders out for a receipt."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from threadmod.engine import Dice, Plan, Slot
from threadmod.rulesets.cards.aiming import Aiming
from threadmod.rulesets.cards.board import Equipping, settle_bonuses
from threadmod.rulesets.cards.catalogue import Pack
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.orders import Buy, Give, Order, Play, Refusal, Theft, Use
from threadmod.rulesets.cards.packs import open_pack
from threadmod.rulesets.cards.state import TOWN, Copy, Holding, Ledger, first_copy

T = TypeVar("T", Buy, Play, Give, Theft, Use)


def only(kind: type[T], orders: Iterable[Order]) -> list[T]:
    return [order for order in orders if isinstance(order, kind)]


class Preparation:
    """Carries out a player's plays and purchases, and checks their other orders against the result.

    It rolls no dice and looks at nobody else's cards, so what it finds can be told to the player.
    """

    def __init__(self, dealer: Dealer, slot: Slot, plan: Plan, done: Sequence[Use] = ()) -> None:
        self.accepted: list[Order] = []
        self.refused: list[Refusal] = []
        self.dealer = dealer
        self._slot = slot
        self._plan = plan
        self._done = done

    def run(self, orders: Sequence[Order]) -> "Preparation":
        dealer, is_night = self.dealer, self._plan.kind == "Night"
        may_play = is_night or (dealer.options.boards_by_day and self._plan.kind == "Day")
        equipping = Equipping(dealer, self._slot, only(Play, orders) * may_play)
        equipping.run()
        self.accepted += equipping.done
        self.refused += equipping.refused if may_play else [Refusal(play, "night only") for play in only(Play, orders)]
        if is_night:
            settle_bonuses(dealer, self._slot)
        for buy in only(Buy, orders):
            self._note(buy, self._buy(dealer.catalogue.packs[buy.pack]))
        for theft in only(Theft, orders):
            self._note(theft, self._theft_fault(theft) if is_night else "night only")
        uses, refused = Aiming(dealer, self._slot, self._plan, self._done).assign(only(Use, orders))
        self.accepted += uses
        self.refused += refused
        for gift in only(Give, orders):
            self._note(gift, self._gift_fault(gift) if is_night else "night only")
        return self

    def _note(self, order: Order, why: str) -> None:
        if why:
            self.refused.append(Refusal(order, why))
        else:
            self.accepted.append(order)

    def _buy(self, pack: Pack) -> str:
        """A pack is paid for at once, and arrives as the next phase opens."""
        dealer, slot = self.dealer, self._slot
        if dealer.played(slot, "insidious"):
            return "insidious"
        if not dealer.spend(slot, pack.price, f"a {pack.name}"):
            return "too dear"
        dealer.later.append(lambda: _deliver(dealer, slot, pack))
        return ""

    def _theft_fault(self, theft: Theft) -> str:
        earlier = only(Theft, self.accepted)
        if self.dealer.game.team(self._slot) == TOWN:
            return "mafia only"
        if theft.target not in self.dealer.living(besides=self._slot):
            return "another living player"
        if any(each.target == theft.target for each in earlier):
            return "once each"
        return "too dear" if len(earlier) > self.dealer.holdings[self._slot].xp else ""

    def _gift_fault(self, gift: Give) -> str:
        if self.dealer.played(self._slot, "sentimental"):
            return "sentimental"
        if gift.to not in self.dealer.living(besides=self._slot):
            return "another living player"
        promised = sum(each.card == gift.card for each in only(Give, self.accepted))
        held = sum(copy.card == gift.card for copy in _tradable(self.dealer, self._slot))
        return "" if held > promised else "not loose"


def rehearsal(dealer: Dealer, slot: Slot) -> Dealer:
    """A dealer whose dealings with this player change nothing real."""
    holdings = list(dealer.holdings)
    holdings[slot] = msgspec.msgpack.decode(msgspec.msgpack.encode(holdings[slot]), type=Holding)
    game = replace(dealer.game, holdings=holdings, ledger=Ledger())
    return Dealer(game, dealer.options, dealer.roster, Dice("", script=()), [])


def _deliver(dealer: Dealer, slot: Slot, pack: Pack) -> None:
    cards = open_pack(dealer.catalogue, pack, dealer.dice.of("pack", slot), basic=bool(dealer.played(slot, "basic")))
    dealer.holdings[slot].hand += [dealer.mint(card.name) for card in cards]
    names = ", ".join(card.name for card in cards)
    dealer.tell(slot, "pack", f"{pack.name}: {names}")
    dealer.trace.append(f"{dealer.name(slot)} opens a {pack.name}: {names}.")


def thieve(dealer: Dealer, thief: Slot, thefts: Sequence[Theft]) -> None:
    """Theft: one player for free and each other for 1 xp. Nothing guards against it, and nothing tracks it."""
    for number, theft in enumerate(thefts):
        if not dealer.spend(thief, min(number, 1), "Theft"):
            return
        victim = dealer.holdings[theft.target]
        copy = first_copy([*victim.board, *victim.hand, *victim.alibi], theft.card)
        copy = copy or dealer.random_loose(theft.target, "theft", thief)
        loot = copy.card if copy else "nothing"
        dealer.trace.append(f"{dealer.name(thief)}'s Theft takes {loot} from {dealer.name(theft.target)}.")
        if copy:
            dealer.hand(thief, dealer.take(theft.target, copy, traced=False), giver=theft.target, traced=False)
        else:
            dealer.tell(thief, "empty-handed", about=theft.target)


def trade(dealer: Dealer, gifts: Sequence[tuple[Slot, Give]]) -> None:
    """Cards change hands last, and only between the living, if the giver still has them."""
    living, sent = dealer.living(), []
    for giver, gift in gifts:
        copy = first_copy(_tradable(dealer, giver), gift.card)
        if copy and giver in living and gift.to in living:
            dealer.trace.append(f"{dealer.name(giver)} gives {copy.card} to {dealer.name(gift.to)}.")
            sent.append((gift.to, dealer.take(giver, copy, gift.to, traced=False), giver))
        else:
            dealer.tell(giver, "gift failed", gift.card, gift.to)
            dealer.trace.append(f"{dealer.name(giver)}'s gift of {gift.card} to {dealer.name(gift.to)} fails.")
    for receiver, copy, giver in sent:
        dealer.hand(receiver, copy, giver, traced=False)


def _tradable(dealer: Dealer, slot: Slot) -> list[Copy]:
    holding = dealer.holdings[slot]
    return holding.copies() if dealer.options.trade_played_cards else holding.hand
