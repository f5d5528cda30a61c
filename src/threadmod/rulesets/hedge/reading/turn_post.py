"""A whole turn post: its reading, with "the rest" counted once every other order is known."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from threadmod.orders import Reading, read
from threadmod.reading.text import Style, Text
from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading.grammar import TurnGrammar
from threadmod.rulesets.hedge.reading.parts import ALL

_Sent = o.March | o.Patrol | o.Sally | o.BuildFort


def read_turn(
    text: Text, grammar: TurnGrammar | None = None, taught: Mapping[str, str] | None = None
) -> Reading[o.Order]:
    """With a doubt, `orders` are those that are clear. The grammar's `post` has what else the post held."""
    grammar = grammar or TurnGrammar()
    grammar.has_strikes = bool(text.runs(Style.STRUCK))
    code = "\n".join(text.without(Style.QUOTE | Style.STRUCK).runs(Style.CODE))
    boxed = read(code, grammar, taught=taught).orders if code else ()
    reading = read(text, grammar, taught=taught)
    if boxed and not reading.doubt:
        reading = replace(reading, doubt="has orders in a code box", guesses=((*reading.orders, *boxed),))
    if grammar.post.notes_a_dealing and not reading.doubt and all(map(_is_a_move, reading.orders)):
        reading = replace(reading, doubt="has a purchase, sale or gift only on its sheet")
    guesses = tuple(counted for guess in reading.guesses if (counted := _counted(guess, grammar)) is not None)
    # An order in doubt may use armies, so "the rest" must wait for it.
    orders = None if reading.doubt else _counted(reading.orders, grammar)
    if orders is None:
        clear = tuple(order for order in reading.orders if not _is_open_ended(order))
        doubt = reading.doubt or "does not say how many the rest are"
        return replace(reading, orders=clear, guesses=guesses, doubt=doubt)
    used, shown = _in_the_field(orders, grammar), grammar.post.claims.get("army")
    if (
        grammar.holdings.armies is None
        and shown is not None
        and used > shown + sum(max(_gain(each), 0) for each in orders)
    ):
        # With the true accounts to hand, the rules judge this instead.
        clear = tuple(order for order in orders if not _is_a_move(order))
        return replace(reading, orders=clear, doubt=f"uses {used} armies, but its sheet shows {shown}")
    return replace(reading, orders=orders)


def _is_a_move(order: o.Order) -> bool:
    return isinstance(order, o.March | o.Scout | o.Patrol | o.Sally)


def _is_open_ended(order: o.Order) -> bool:
    return isinstance(order, _Sent) and order.armies == ALL


def _counted(orders: Sequence[o.Order], grammar: TurnGrammar) -> tuple[o.Order, ...] | None:
    """None if "the rest" cannot be counted."""
    open_ended = [order for order in orders if _is_open_ended(order)]
    if not open_ended:
        return tuple(orders)
    earlier = [order for order in grammar.standing if not any(grammar.clash(order, each) for each in orders)]
    gains = [gain for order in orders if (gain := _gain(order))]
    total = grammar.holdings.armies
    if total is None and not gains:  # A player's own sheet may be from before or after their purchases.
        total = grammar.post.claims.get("army")
    if total is None or grammar.post.at_home is None or len(open_ended) > 1 or any(each.condition for each in orders):
        return None
    left = total + sum(gains) - grammar.post.at_home - _in_the_field(orders, grammar)
    if left < 1 or _in_the_field(earlier, grammar):  # It is not yet known whether an earlier post still stands.
        return None
    return tuple(structs.replace(order, armies=left) if order in open_ended else order for order in orders)


def _gain(order: o.Order) -> int:
    """What an order adds to the armies that are free to be sent."""
    if isinstance(order, o.Buy | o.Sell | o.Give) and order.resource == "armies":
        return order.count if isinstance(order, o.Buy) else -order.count
    return -order.armies if isinstance(order, o.Garrison | o.BuildFort) and not _is_open_ended(order) else 0


def _in_the_field(orders: Sequence[o.Order], grammar: TurnGrammar) -> int:
    """Conditional orders are left out, since they may be alternatives."""
    firm = [order for order in orders if not order.condition]
    runs = sum(isinstance(order, o.Scout) for order in firm)
    sent = [
        max(order.armies, 0)
        for order in firm
        if isinstance(order, o.March)
        or (isinstance(order, o.Patrol) and not order.fort)
        or (isinstance(order, o.Sally) and order.at == o.CASTLE)
    ]
    return sum(sent) + ((runs + 1) // 2 if grammar.post.scouts_go_twice else runs)
