"""A team's private topic, where most of what is said about a victim is talk."""

import re
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from threadmod.engine import Message
from threadmod.mafia.abilities import Order
from threadmod.mafia.orders.grammar import ONLY_MENTIONS, Actions
from threadmod.orders import Reading

_TO_MODERATOR = re.compile(r"(?:^|[\n.!?@] ?)(?:mod|moderator|gm)\b|\b(?:final|official|submit\w*)\b", re.IGNORECASE)
_PROPOSAL = frozenset({"let", "think", "guess", "reckon", "want", "like", "rather"})


class Talk(NamedTuple):
    """The latest post that spoke of a victim."""

    message: Message
    guesses: Sequence[Order]
    is_pointed: bool  # It proposes them, and does not merely mention them.


def is_an_order(message: Message, reading: Reading[Any], grammar: Actions) -> bool:
    """Whether it names an action, and is stressed, addressed to the moderator or all that the post says.

    `grammar` is the one that read it.
    """
    if not grammar.names_an_action():
        return bool(reading.orders and not reading.unread and _TO_MODERATOR.search(message.text.said))
    if reading.stressed or _TO_MODERATOR.search(message.text.said):
        return True
    return not (reading.doubt or reading.unread) and _PROPOSAL.isdisjoint(token.word for token in grammar.tokens)


def talk_in(message: Message, reading: Reading[Any], grammar: Actions) -> Talk | None:
    """Whom a post that is no order would have the team's action aimed at."""
    stressed = grammar.guesses([token for token in grammar.tokens if token.stressed])
    proposed = [order for guess in (*stressed, reading.orders, *reading.guesses) for order in guess]
    guesses: dict[Hashable, Order] = {
        order.targets: order
        for order in proposed
        if isinstance(order, Order) and order.ability.team
        if not {message.slot, *grammar.sender.performers}.intersection(order.targets)
    }
    is_pointed = bool(stressed) or reading.doubt != ONLY_MENTIONS
    return Talk(message, list(guesses.values()), is_pointed) if guesses else None
