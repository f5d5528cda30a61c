"""A night's PM, which may both act and buy. The same word can do either: "Derringer, please", "Derringer on Ann"."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from threadmod.engine import Phase
from threadmod.mafia.orders.grammar import Actions, vocabulary_with
from threadmod.mafia.orders.sender import Pass, Sender
from threadmod.orders import Slots, Token, UnclearError
from threadmod.orders.tokens import data
from threadmod.rulesets.karma.options import KarmaOptions
from threadmod.rulesets.karma.perks import PERKS, Perk
from threadmod.rulesets.karma.state import KarmaTown

_DATA = data("vocabulary.toml", __package__)
_BY_NAME = {perk.name: perk for perk in PERKS}


@dataclass(frozen=True)
class Buy:
    perk: Perk | None  # None: they keep their points.


class ActionsAndPurchases(Actions):
    vocabulary = vocabulary_with(_DATA)
    verbs = tuple(_DATA["verbs"].items())

    def __init__(self, phase: Phase[KarmaTown, KarmaOptions], sender: Sender, basket: Collection[Perk]) -> None:
        super().__init__(phase, sender)
        self.standing = [*self.standing, *map(Buy, basket)]
        self._seat = phase.state.seats[sender.slot]
        self._only_one = phase.options.one_perk_a_night

    def describe(self, order: Any) -> str:
        if isinstance(order, Buy):
            return f"buy {order.perk.name if order.perk else 'nothing'}"
        return super().describe(order)

    def is_a_pass(self, order: Any) -> bool:
        return order == Buy(None) or super().is_a_pass(order)

    def clash(self, earlier: Any, later: Any) -> bool:
        if isinstance(earlier, Buy) and isinstance(later, Buy):
            return self._only_one or earlier == later or not (earlier.perk and later.perk)
        return super().clash(earlier, later)

    def build(self, name: str, slots: Slots) -> Sequence[Any] | None:
        if name not in _DATA["patterns"]:
            return super().build(name, slots)
        if name == "save":
            return None if any(token.nouns for token in self.following(slots)) else [Buy(None)]
        perks = [_BY_NAME[each] for each in slots.all("perk")]
        if name == "change" and not self._only_one:
            raise UnclearError("changes a purchase, and may not add one", [*map(Buy, perks)])
        may_be_theirs = name == "perk" or (name == "get" and slots.says("my"))
        if may_be_theirs and (perks[0].item in self._seat.items or perks[0].role == self._seat.role):
            return None  # They may be speaking of using it.
        return [Buy(perk) for perk in perks]

    def check(self, orders: Sequence[Any], unread: Sequence[Token]) -> None:
        bought = [order for order in orders if isinstance(order, Buy) and order.perk]
        others = [order for order in orders if order not in bought]
        if self._only_one and len(bought) > 1:
            raise UnclearError("buys more than one perk", *([*others, each] for each in bought))
        if self.standing and not self.sender.abilities and any(isinstance(order, Pass) for order in orders):
            raise UnclearError("may take back a purchase", [Buy(None)])
        self._check_unread_shopping(orders, unread)
        super().check(orders, unread)

    def is_awaited(self) -> bool:
        """One who cannot act has little else to write about at night."""
        return super().is_awaited() or not (self.sender.abilities or self.standing)

    def _is_turned_down(self, perk: Token) -> bool:
        """As in "not Law School" or "in place of the Derringer"."""
        before = [token.word for token in self.tokens[: perk.index][-2:] if token.word not in ("a", "the")]
        return before[-1:] in (["not"], ["of"])

    def _check_unread_shopping(self, orders: Sequence[Any], unread: Sequence[Token]) -> None:
        """Musing before a purchase is let by, but not a perk or a word for buying after it, or without one."""
        has_bought = any(isinstance(order, Buy) for order in orders)
        read = [token.index for token in self.tokens if "perk" in token.senses and token not in unread]
        last = max(read if has_bought else [], default=-1)
        left = self.unjudged(unread)
        told = left if self.standing and not orders else self.told(left)  # A question may ask for a change.
        told = [token for token in told if token.index > last and not self._is_turned_down(token)]
        named = [_BY_NAME[token.value("perk")] for token in told if "perk" in token.nouns]
        others = [order for order in orders if not isinstance(order, Buy)]
        guesses = [[*others, Buy(perk)] for perk in named if Buy(perk) not in orders]
        if guesses and (not orders or any(perk.item not in self._seat.items for perk in named)):
            raise UnclearError("names a perk without clearly buying it", *[orders] * has_bought, *guesses)
        if not has_bought and any("buying" in t.senses["verb"].values for t in told if "verb" in t.senses):
            raise UnclearError("may be a purchase, but names no perk")
