"""What a post can order: draw, play, discard, make a token, end turn, and in some games roll or change a counter."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple, cast

from threadmod.engine import Slot
from threadmod.orders import Grammar, Sense, Shaped, Slots, Token, UnclearError, Vocabulary, Words
from threadmod.rulesets.card_table.catalogue import Card, Catalogue, words_of

Verb = Literal["draw", "play", "discard", "make", "end"]

_CONCEALED = frozenset({"face", "facedown", "hidden", "secretly"})
_AFTER_IT = frozenset({"goes", "to", "into", "down", "and", "then", "now"})  # Not "play it cool".
_SET = Shaped(r"(?<=\()(?:set [^()\n]{1,30}|line \d{1,6})(?=\))", lambda match: match[0].lower())


class Move(NamedTuple):
    verb: Verb
    name: str = ""
    number: int = 1
    zone: str = ""  # Where a discard is from, if the player said.

    def __str__(self) -> str:
        if self.verb in ("draw", "end"):
            return f"draw {self.number}" if self.verb == "draw" else "end turn"
        count = f"{self.number} " if self.number > 1 else ""
        return f"{self.verb} {count}{self.name}" + (self.zone and f" from {self.zone}")


class Roll(NamedTuple):
    dice: int
    sides: int
    plus: int = 0
    coins: bool = False

    @property
    def what(self) -> str:
        if self.coins:
            return "a coin" if self.dice == 1 else f"{self.dice} coins"
        return f"{self.dice}d{self.sides}" + (f"{self.plus:+}" if self.plus else "")

    def __str__(self) -> str:
        return f"{'flip' if self.coins else 'roll'} {self.what}"


class Change(NamedTuple):
    """To a player's counter, or to one on a card in play."""

    slot: Slot | None  # None for a card whose owner was not named.
    player: str
    counter: str
    amount: int
    sets: bool = False
    card: str = ""

    def __str__(self) -> str:
        who = "'s ".join(filter(None, (self.player, self.card)))
        verb = "is at" if self.sets else "loses" if self.amount < 0 else "gains"
        return f"{who} {verb} {abs(self.amount)} {self.counter}" + " counters" * bool(self.card)


Order = Move | Roll | Change


def cards_drawn(order: Order) -> int:
    return order.number if isinstance(order, Move) and order.verb == "draw" else 0


def _by_name(cards: Iterable[Card]) -> dict[str, list[str]]:
    return {" ".join(words_of(card.name)): [card.name] for card in cards}


@lru_cache(maxsize=4)
def every_card(cards: tuple[Card, ...]) -> Words:
    return Words(_by_name(cards))


class Moves(Grammar[Order]):
    vocabulary = Vocabulary.load(__package__)
    longest = 6000
    most_orders = 30

    def __init__(self, catalogue: Catalogue, held: Sequence[Card] = (), unseen: Sequence[Card] = ()) -> None:
        """The player may call the cards that are `held` by part of a name. Only they know of the `unseen` ones."""
        self.catalogue = catalogue
        self.unseen = _by_name(unseen)
        self.nouns = {
            "card": every_card(tuple(catalogue.cards.values())),
            "held": Words(_by_name(held), partly=True, weak=True),
            "set": _SET,
        }

    def tokenise(self, *args: Any, **kwargs: Any) -> list[Token]:
        """ "It" is the one card that has been named, unless another has been drawn."""
        tokens, named = super().tokenise(*args, **kwargs), set[Any]()
        for token in tokens:
            named |= {token.value("card")} if "card" in token.senses or token.value("verb") == "draw" else set()
            ends = all(each.is_mark or each.word in _AFTER_IT for each in tokens[token.index + 1 : token.index + 2])
            if token.word == "it" and ends and len(named) == 1 and None not in named:
                token.senses["held"] = Sense(tuple(named), weak=True)
        return tokens

    def build(self, name: str, slots: Slots) -> Sequence[Order] | None:
        match name:
            case "talk":
                return []
            case "end":
                return [Move("end")]
            case "named":  # "Draw. Fog Bank. Go."
                return [Move("play", slots["card"], slots.get("number", 1))] if slots["card"] in self.unseen else None
            case "unclear":
                raise UnclearError("has a move that names no known card")
            case "draw":
                if slots.tokens[-1].word == "cards" and not slots.get("number"):
                    raise UnclearError("does not say how many cards are drawn")
                return [Move("draw", number=slots.get("number", 1))]
        return [self._move(cast(Verb, name), each) for each in slots.items()]

    def _move(self, verb: Verb, slots: Slots) -> Move:
        name = f"{slots['card']} ({slots['set']})" if slots.get("set") else slots["card"]
        if verb == "play" and slots.says("token", "tokens"):
            verb = "make" if any(card.token for card in self.catalogue.named(name)) else verb
        number = slots.get("number", 2 if slots.get("both") else 1)
        return Move(verb, name, number, slots.get("zone") or slots.get("other", ""))

    def clash(self, earlier: Order, later: Order) -> bool:
        return earlier == later == Move("end")

    def is_final(self, order: Order) -> bool:
        """A card or a die once seen cannot be unseen."""
        return isinstance(order, Roll) or (isinstance(order, Move) and order.verb == "draw")

    def check(self, orders: Sequence[Order], unread: Sequence[Token]) -> None:
        words = {token.word for token in unread}
        if Move("end") in orders[:-1]:
            raise UnclearError("goes on after ending the turn")
        if orders and words & _CONCEALED:
            raise UnclearError("may hide a card")
        if words & {"token", "tokens"} and not any(word.startswith(("attack", "block", "swing")) for word in words):
            raise UnclearError("may make a token")
        if not orders and {"card", "hidden"} <= {kind for token in self.told(unread) for kind in token.senses}:
            raise UnclearError("may discard a card")
        # Whoever names a card that only they can see may be playing it in words of their own.
        for token in unread:
            name = token.value("card") or (token.value("held") if Move("end") in orders else None)
            if name in self.unseen and all(move.name != name for move in orders if isinstance(move, Move)):
                guess = [Move("play", name), *orders]
                raise UnclearError(f"names {self.unseen[name][0]}, which is in their hand", guess)
