"""The game file's `[rules]`. The table has no rules of its own, so a game's few numbers are given here."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from threadmod.engine import Hours, TextFile

LARGEST_DECK = 300

Cards = Annotated[int, Meta(ge=0, le=LARGEST_DECK)]


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    catalogue: TextFile
    deck_hours: Hours = 168
    turn_hours: Hours = 48
    smallest_deck: Cards = 1
    largest_deck: Cards = LARGEST_DECK
    most_copies: Cards = LARGEST_DECK
    illegal_cards: Literal["warn", "refuse", "allow"] = "warn"
    opening_hand: Cards = 5
    dealt_each_turn: Cards = 0
    draws_unasked: Cards = 2
    turn_order: Literal["listed", "random"] = "listed"
    counters: dict[str, int] = {}
    counter_posts: Literal["apply", "ask", "ignore"] = "ignore"
    dice: bool = False
    position: TextFile | None = None
