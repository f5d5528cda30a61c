"""What a card player can order. The shapes are in vocabulary.toml, and card_shapes.py says what each one means."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import msgspec

from threadmod.engine import Phase
from threadmod.mafia import abilities
from threadmod.mafia.orders.grammar import Actions, vocabulary_with
from threadmod.mafia.orders.sender import Foreign, Pass, Sender
from threadmod.orders import Lexicon, Match, Shaped, Slots, Token, UnclearError, Words, naming, sentences
from threadmod.orders.patterns import Fit
from threadmod.orders.tokens import data
from threadmod.rulesets.cards.aiming import NAMES_TWO_PLAYERS
from threadmod.rulesets.cards.card_shapes import KINDS, CardShapes, Hand
from threadmod.rulesets.cards.card_words import CardWords
from threadmod.rulesets.cards.catalogue import Card
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.orders import KILL, Also, Buy, Cancel, Give, Killer, Order, Play, Theft, Use, describe
from threadmod.rulesets.cards.transactions import only

MOST_ACTIONS = 12
_TERSE = 6  # Words. A longer remark about a card is taken for talk.
_OWN = data("vocabulary.toml", __package__)
_SHARED_EFFECTS = {"kill": "kill", "protect": "protect", "track": "track", "patrol": "watch", "power_cop": "role_check"}
_ORDER_VERBS = {"buying", "playing", "giving", "thieving", "subverting"}
_TONIGHT = re.compile(r"tonight|night|n\d+")
_NOUNS: dict[str, Lexicon] = {
    "alibi": Words(["alibi", "dummy"], weak=True),
    "xp": Shaped(r"(\d{1,4}) ?e?xp", lambda match: int(match[1])),
    "times": Shaped(r"[x×] ?(\d{1,4})", lambda match: int(match[1])),
}


class CardOrders(Actions):
    """Gives each `Order`, `Also`, `Cancel` and `Killer` in a PM."""

    vocabulary = vocabulary_with(_OWN)
    vocabulary.patterns.sort(key=lambda pattern: pattern[0] not in _OWN["patterns"])  # A card's name wins a tie.
    verbs = tuple(_OWN["verbs"].items())
    longest = 4000
    most_orders = 30

    def __init__(self, phase: Phase[Any, Any], dealer: Dealer, hand: Hand) -> None:
        self._hand, self._cards = hand, dealer.options.card_catalogue
        names = sorted({*hand.held, *[KILL] * hand.is_mafia})
        known = {name: _ability(self._cards[name]) for name in names if self._cards[name].type == "action"}
        # Anyone else's order for tonight is refused with the reason, and need not hold the day.
        has_day_card = dealer.options.boards_by_day or any(self._cards[name].by_day for name in hand.played)
        can_act = phase.plan.kind == "Night" or (phase.plan.kind == "Day" and has_day_card)
        usable = [ability for name, ability in known.items() if name in hand.played and can_act]
        uses = [use for use in only(Use, hand.standing) if use.card in known and use.target is not None]
        standing = [abilities.Order(hand.slot, known[use.card], (use.target or 0,)) for use in uses]
        super().__init__(phase, Sender(hand.slot, tuple(known.values()), usable, (), standing, phase.plan))
        self.standing = hand.standing
        self._acts_at_once = self.by_day and can_act
        self._shapes = CardShapes(self._cards, hand)
        self._found: list[Match[Any]] = []
        packs = _pack_words(tuple((key, pack.name) for key, pack in self._cards.packs.items()))
        self.nouns = {**self.nouns, "card": CardWords(self._cards.cards.values(), hand.held), "pack": packs, **_NOUNS}

    def describe(self, order: Any) -> str:
        match order:
            case Also(added):
                return f"{self.describe(added)} as well"
            case Killer(slot):
                return f"{self.roster.name(slot)}'s kill counts"
            case Cancel(kind, name) if kind is Use:
                return f"No {name or 'action'}"
            case Cancel(kind, name):
                return f"Cancel the {name or ('trade' if kind is Give else kind.__name__.lower())}"
        return describe(order, self.roster, self._cards)

    def is_final(self, order: Any) -> bool:
        return self._acts_at_once and isinstance(order, Use)

    def is_awaited(self) -> bool:
        return False  # A PM may be about a trade or the rules, and the sender is reminded of an action in any case.

    def clash(self, earlier: Any, later: Any) -> bool:
        if isinstance(earlier, Use) and isinstance(later, Use) and earlier.card == later.card:
            carriers = [self._cards[name] for name in self._shapes.board if self._cards[name].type == "target"]
            spreads = len(carriers) > 1 or any(card.players > 1 or card.decoys for card in carriers)
            return not any(card.actions > 1 for card in carriers) and (earlier == later or not spreads)
        is_cancelled = isinstance(later, Cancel) and later.covers(earlier)
        return is_cancelled or bool(earlier == later)

    # From patterns to orders.

    def tokenise(self, *args: Any, **kwargs: Any) -> list[Token]:
        tokens = super().tokenise(*args, **kwargs)
        self._shapes, self._found = CardShapes(self._cards, self._hand, tokens), []
        return tokens

    def match(self, tokens: Sequence[Token]) -> Iterable[Match[Any]]:
        brackets = set(_brackets_round_details(tokens))
        matches = [self._in_cards(each) for each in super().match([t for t in tokens if t not in brackets])]
        self._found += matches
        return matches

    def build(self, name: str, slots: Slots) -> Sequence[Any] | None:
        if name in _OWN["patterns"]:
            orders = self._shapes.build(name, slots)
            if orders and self._shapes.is_loose(name, slots, orders):
                self._loose.add(slots.tokens[0])
            return orders
        if name == "another" or (name == "name" and not self.sender.usable):
            return None
        orders = super().build(name, slots)
        if orders and orders[1:] and slots.says("for", "to", "with", "onto"):
            return None  # "Protect Bob for me" has one target.
        return None if any(isinstance(order, Foreign) for order in orders or ()) else orders

    def _built(self, name: str, fit: Fit, tokens: Sequence[Token]) -> Match[Any] | None:
        """An action card's name is a verb, so "Scan Bob" is more than nouns."""
        return super()._built(name, fit._replace(worded=True) if name == "use" else fit, tokens)

    def _in_cards(self, match: Match[Any]) -> Match[Any]:
        sentence = match.tokens[0].sentence
        words = {token.word for token in self.tokens if token.sentence == sentence}
        words -= {"well"} if words & {"might", "may"} or "as" not in words else set()

        def converted(orders: Sequence[Any]) -> list[Any]:
            return [_added(each, words) for order in orders for each in self._as_cards(order)]

        return replace(match, orders=converted(match.orders), others=list(map(converted, match.others)))

    def _as_cards(self, order: Any) -> list[Any]:
        """A new target for an earlier action keeps the card or type that the action named."""
        if isinstance(order, Pass):
            return [Cancel(Use, each.name) for each in order.abilities] if order.named else [Cancel(Use)]
        if not isinstance(order, abilities.Order):
            return [order]
        name, (first, second, *_) = order.ability.name, (*order.targets, None, None)
        earlier = next((use for use in only(Use, self.standing) if use.card == name and not use.subvert), Use(name))
        return [msgspec.structs.replace(earlier, target=first, second=second, via="", aim=None)]

    # The last look.

    def check(self, orders: Sequence[Any], unread: Sequence[Token]) -> None:
        plain = [order.order if isinstance(order, Also) else order for order in orders]
        if len(only(Use, plain)) > MOST_ACTIONS:
            raise UnclearError(f"has over {MOST_ACTIONS} actions")
        if any(map(self.is_final, plain)) and any(_TONIGHT.fullmatch(token.word) for token in self.tokens):
            raise UnclearError("may be meant for tonight")
        for buy in set(only(Buy, orders)):
            said = [match.bare for match in self._found if buy in match.orders]
            if len(said) > len(set(said)):
                raise UnclearError("names a pack twice, and may not mean two", orders, [*orders, buy])
        is_named = any(len(match.tokens) == 1 and match.tokens[0].nouns == ["player"] for match in self._taken(unread))
        is_named |= any(len(words) == 1 and "player" in words[0].nouns for words in sentences(unread))
        if is_named and any(isinstance(order, Give | Theft) for order in plain):
            raise UnclearError("names a player without saying what for")
        for sentence in sentences(self.told(self.unjudged(unread))):
            self._check_remark(sentence, plain)
        if not self.sender.usable:
            return
        if not only(Use, plain) and any("as_before" in token.senses for token in self.told(unread)):
            raise UnclearError("may repeat an order from another night")
        try:
            super().check(orders, unread if orders else self.unjudged(unread))
        except UnclearError as unclear:
            guesses = ([each for order in guess for each in self._as_cards(order)] for guess in unclear.guesses)
            raise UnclearError(unclear.why, *guesses) from None

    def _taken(self, unread: Sequence[Token]) -> Iterator[Match[Any]]:
        return (match for match in self._found if match.orders and match.tokens[0] not in unread)

    def _check_remark(self, words: Sequence[Token], orders: Sequence[Any]) -> None:
        """Talk of cards is common, so only what the sender could really order is asked about."""
        verbs = {verb for token in words if "verb" in token.senses for verb in token.senses["verb"].values}
        cards = {token.value("card") for token in words if token.value("card") in self._hand.held}
        cards -= {order.card for order in orders if isinstance(order, Play | Give | Theft)}
        cards -= {use.card for use in only(Use, orders)} & {*self._shapes.board}
        has_pack = not only(Buy, orders) and any("pack" in token.senses for token in words)
        guesses = [[*orders, *match.orders] for match in self._found if match.orders and match.tokens[0] in words]
        is_bare = not orders or (len(words) <= _TERSE and not naming(words, "player"))
        is_bare |= any("type" in token.senses for token in words)
        is_bare |= has_pack and not {"will", "am", "want", "please", "me"}.isdisjoint(token.word for token in words)
        if (cards or has_pack) and "keeping" not in verbs and (is_bare or verbs & _ORDER_VERBS):
            raise UnclearError("names a pack or one of their cards without a clear order", *guesses)
        may_thieve = verbs & {"thieving", "subverting"} and self._hand.is_mafia and not only(Theft, orders)
        if may_thieve or words[0].word in ("buy", "play", "equip", "give"):
            raise UnclearError("may hold an order that was not understood")
        if "buying" in verbs and not only(Buy, orders) and any(KINDS.get(t.value("kind")) == [Buy] for t in words):
            raise UnclearError("does not say which pack")
        if "playing" in verbs and any("type" in token.senses for token in words) and not only(Play, orders):
            raise UnclearError("does not say which card to play")


def _added(order: Any, words: set[str]) -> Any:
    """ "Also, track Bob" is rarely a second action."""
    signs = {"too", "well"} if isinstance(order, Use) else {"too", "well", "also", "another", "additionally", "plus"}
    return Also(order) if isinstance(order, Order) and words & signs else order


def _brackets_round_details(tokens: Sequence[Token]) -> Iterator[Token]:
    """Those in "Gift (Kill)" and "Hardcore (action slot)" part nothing."""
    for at, opener in enumerate(tokens):
        if opener.word == "(":
            for token in tokens[at + 1 : at + 6]:
                if token.word == ")":
                    yield from (opener, token)
                is_detail = token.senses.keys() & {"card", "type", "rarity", "xp", "number"}
                if not (is_detail or token.word in ("for", "a", "an", "the", "slot", "slots", "xp")):
                    break


@lru_cache(maxsize=8)
def _pack_words(packs: tuple[tuple[str, str], ...]) -> Words:
    return Words({key: (key, name) for key, name in packs})


def _ability(card: Card) -> abilities.Ability:
    targets = 0 if card.effect == "hide" else 2 if card.effect in NAMES_TWO_PLAYERS else 1
    effect = _SHARED_EFFECTS.get(card.effect, "manual")
    return abilities.Ability(name=card.name, effects=(effect,), targets=targets, per_phase=3 if targets == 1 else 1)
