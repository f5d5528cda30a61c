"""A game that was begun by hand, from a typed position."""

import re
from typing import Annotated, get_args

from msgspec import Meta, Struct

from threadmod.engine import PUBLIC, Closing, Event, Plan, Table, UnderWay
from threadmod.engine.position import Position
from threadmod.errors import Problem, about
from threadmod.rulesets.card_table.catalogue import Catalogue
from threadmod.rulesets.card_table.options import LARGEST_DECK, Options
from threadmod.rulesets.card_table.rulings import only
from threadmod.rulesets.card_table.state import CardTable, Piece, Seat, Zone
from threadmod.rulesets.card_table.views import deck_order, hand_pm, public_view


class _WithCounters(Struct, forbid_unknown_fields=True):
    card: str
    counters: dict[str, int] = {}


Pile = Annotated[tuple[str, ...], Meta(max_length=LARGEST_DECK)]


class _Seat(Struct, forbid_unknown_fields=True):
    deck: Pile
    hand: Pile
    play: Annotated[tuple[str | _WithCounters, ...], Meta(max_length=LARGEST_DECK)] = ()
    discard: Pile = ()
    removed: Pile = ()
    counters: dict[str, int] = {}


class _Table(Struct, forbid_unknown_fields=True):
    to_move: str
    shuffle: bool = True  # Otherwise each deck is typed from the top.


def take_over(state: CardTable, table: Table[Options], begun: UnderWay) -> Closing[CardTable]:
    """The table and the hands are drafted, so that each player can check what was typed."""
    state.turn = begun.number_of("Turn")
    roster, catalogue = table.roster, Catalogue(state.cards)
    position = Position.required(table.options.position, roster, "docs/games/card-table.md")
    rest, playing = position.rest(_Table), [slot for slot in roster.slots if slot not in begun.dead]
    with position.about("to_move"):
        if (active := roster.find(rest.to_move)) not in playing:
            raise Problem(f"{roster.name(active)} is listed in under_way.dead.")
    state.order = sorted(playing, key=lambda slot: slot < active)
    trace = []
    for slot, typed in position.players(_Seat, playing):
        seat = state.seats[slot] = Seat()
        given = {name.casefold() for name in typed.counters}
        seat.counters = {name: n for name, n in table.options.counters.items() if name.casefold() not in given}
        seat.counters |= typed.counters
        for zone in get_args(Zone):
            with position.about_player(slot), about(zone):
                for written in getattr(typed, zone):
                    seat.zone(zone).extend(_pieces(written, zone, catalogue))
                    if len(seat.zone(zone)) > LARGEST_DECK:
                        raise Problem(f"it may hold at most {LARGEST_DECK} cards.")
        if rest.shuffle:
            seat.shuffle(table.dice.of("shuffle", slot))
        trace.append(deck_order(roster.name(slot), seat, catalogue))
    plan = Plan("Turn", state.turn, table.options.turn_hours, soft=True)
    view = public_view(state, catalogue, roster)
    shown = Event("phase", PUBLIC, "Where the game stands", "card-table/overview", view)
    return Closing(state, plan, [shown, *(hand_pm(state, catalogue, slot, plan.name) for slot in playing)], trace)


def _pieces(written: str | _WithCounters, zone: Zone, catalogue: Catalogue) -> list[Piece]:
    typed = _WithCounters(written) if isinstance(written, str) else written
    counted = None if catalogue.named(typed.card) else re.fullmatch(r"\s*(\d{1,3}) ?[x×]? (.+)", typed.card, re.I)
    count, name = (int(counted[1]), counted[2]) if counted else (1, typed.card)
    found = catalogue.look_up(name)
    card = only(found.cards, name, sure=found.sure)
    if card.token and zone not in ("play", "hand"):
        raise Problem(f"{card.name} is a token, so it can only be in play or in a hand.")
    return [Piece(card.id, dict(typed.counters)) for _ in range(count)]
