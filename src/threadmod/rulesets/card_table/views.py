"""What each audience may see. Of a hand or a deck, the public is given only its size."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from threadmod.engine import Event, Roster, Slot, To
from threadmod.rulesets.card_table.catalogue import Catalogue
from threadmod.rulesets.card_table.state import CardTable, Piece, Seat


def tally(pieces: Iterable[Piece], catalogue: Catalogue) -> list[dict[str, Any]]:
    alike = Counter((piece.card, tuple(piece.counters.items())) for piece in pieces)
    return [
        {"card": catalogue.cards[card], "count": count, "counters": dict(counters)}
        for (card, counters), count in alike.items()
    ]


def public_view(state: CardTable, catalogue: Catalogue, roster: Roster) -> dict[str, Any]:
    seats = [
        {
            "player": roster.name(slot),
            "out": slot not in state.order,
            "hand": len(seat.hand),
            "deck": len(seat.deck),
            "counters": dict(seat.counters),
            "play": tally(seat.play, catalogue),
            "discard": tally(seat.discard, catalogue),
            "removed": tally(seat.removed, catalogue),
        }
        for slot, seat in state.seats.items()
    ]
    return {"seats": seats, "turn": state.turn, "active": roster.name(state.order[0])}


def hand_pm(state: CardTable, catalogue: Catalogue, slot: Slot, phase: str) -> Event:
    seat = state.seats[slot]
    view = {"hand": tally(seat.hand, catalogue), "deck": len(seat.deck)}
    return Event("result", To(slot), f"Your hand: {phase}", "card-table/hand", view, in_postgame=False)


def deck_order(player: str, seat: Seat, catalogue: Catalogue) -> str:
    return f"{player}'s deck, from the top: {in_words(seat.deck, catalogue)}."


def in_words(pieces: Iterable[Piece], catalogue: Catalogue) -> str:
    return "; ".join(catalogue.cards[piece.card].name for piece in pieces) or "nothing"
