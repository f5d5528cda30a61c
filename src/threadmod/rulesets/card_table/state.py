"""The table: each player's cards and counters, and whose turn it is."""

from typing import Literal

from msgspec import Struct

from threadmod.engine import Dice, Slot
from threadmod.rulesets.card_table.catalogue import Card

Zone = Literal["deck", "hand", "play", "discard", "removed"]
HIDDEN: tuple[Zone, ...] = ("deck", "hand")


class Piece(Struct):
    """One copy of a card."""

    card: int
    counters: dict[str, int] = {}


class Seat(Struct):
    deck: list[Piece] = []  # The top card first.
    hand: list[Piece] = []
    play: list[Piece] = []
    discard: list[Piece] = []
    removed: list[Piece] = []
    counters: dict[str, int] = {}

    def zone(self, name: Zone) -> list[Piece]:
        pieces: list[Piece] = getattr(self, name)
        return pieces

    def take_from_deck(self, count: int) -> list[Piece]:
        taken, self.deck = self.deck[:count], self.deck[count:]
        return taken

    def shuffle(self, dice: Dice) -> None:
        """From the catalogue's order, so that the seed alone decides."""
        self.deck = dice.shuffled(sorted(self.deck, key=lambda piece: piece.card))

    def put(self, piece: Piece, card: Card, zone: Zone, *, at_bottom: bool = False) -> None:
        """Counters stay behind when a card leaves play, and a token is gone altogether."""
        if zone != "play":
            if card.token and zone != "hand":
                return
            piece.counters = {}
        pieces = self.zone(zone)
        pieces.insert(0 if zone == "deck" and not at_bottom else len(pieces), piece)


def change_counter(holder: Seat | Piece, written: str, amount: int, *, sets: bool) -> tuple[str, int]:
    """Returns the counter's name and its new value. A card's counter is gone at nought."""
    name = next((name for name in holder.counters if name.casefold() == written.casefold()), written)
    value = holder.counters[name] = amount + (0 if sets else holder.counters.get(name, 0))
    if isinstance(holder, Piece) and not value:
        del holder.counters[name]
    return name, value


class CardTable(Struct):
    cards: list[Card]  # The game's own copy, so that editing the file cannot turn one card into another.
    seats: dict[Slot, Seat] = {}
    order: list[Slot] = []  # Those still in, starting with whoever's turn it is.
    turn: int = 1
    part: int = 1
    drawn: int = 0  # By posts, this turn.
    changes: dict[str, Slot] = {}  # To counters by posts, this turn, each with its latest author.


class Shown(Struct, frozen=True):
    """Something that happened in plain view. It names a card only if the card is face up."""

    what: str
    player: str = ""
    count: int = 1
    card: Card | None = None
    detail: str = ""


class Rolled(Shown, frozen=True):
    """Its `count` is the total."""

    faces: tuple[int, ...] = ()
