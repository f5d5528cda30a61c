"""Trying one post's moves on a copy of the player's seat, so that they happen all together or not at all."""

from collections.abc import Callable, Sequence
from copy import deepcopy

from threadmod.engine import Choice
from threadmod.rulesets.card_table.catalogue import MOST_CANDIDATES, Card, Catalogue
from threadmod.rulesets.card_table.moves import Move
from threadmod.rulesets.card_table.state import Piece, Seat, Shown, Zone
from threadmod.rulesets.card_table.views import in_words

MOST_IN_PLAY = 200

Ask = Callable[[str, str, Sequence[Choice]], str]
"""Given a key, a question and choices, returns the answer or raises `UnansweredError`."""


class UnansweredError(Exception):
    """The post waits for the moderator."""


class RefusedError(Exception):
    """The post changes nothing. The message is for its author alone."""


class Playing:
    def __init__(self, seat: Seat, player: str, catalogue: Catalogue, ask: Ask) -> None:
        self.seat = deepcopy(seat)
        self.shown: list[Shown] = []
        self.trace: list[str] = []  # As `shown`, but it names the cards drawn.
        self._player = player
        self._catalogue = catalogue
        self._ask = ask

    def make(self, moves: Sequence[Move]) -> None:
        """Cards are drawn last: if "draw, then play Wolf" could work or fail by the top card, it would be a peek."""
        drawn: list[Piece] = []
        for index, move in enumerate(moves):
            if move.verb == "draw":
                taken = self.seat.take_from_deck(move.number)
                drawn += taken
                self.shown.append(Shown("draws", self._player, len(taken)))
                self.trace.append(f"{self._player} draws {in_words(taken, self._catalogue)}.")
            elif move.verb == "make":
                self._make_tokens(move, f"move {index}")
            elif move.verb != "end":
                self._lay_down(move, f"move {index}")
        self.seat.hand += drawn

    def _lay_down(self, move: Move, key: str) -> None:
        zones: list[Zone] = ["hand"] if move.verb == "play" else ["hand", "play"]
        zones = [zone for zone in zones if move.zone in ("", zone)]
        if not zones:
            raise RefusedError(f"only the moderator can {move.verb} a card from there")
        found = self._catalogue.look_up(move.name)
        held = [(zone, card) for zone in zones for card in found.cards if self._copies(zone, card)]
        if not held and move.verb == "play" and found.sure and all(card.token for card in found.cards):
            return self._make_tokens(move, key)
        if not held:
            raise RefusedError(f"you have no {move.name} in {' or '.join(zones)}")
        labels = [f"{card.label}, from {zone}" for zone, card in held]
        zone, card = held[0 if found.sure and len(held) == 1 else self._which(key, move, labels)]
        copies = self._copies(zone, card)
        if len(copies) < move.number:
            raise RefusedError(f"you have only {len(copies)} of {card.name} in {zone}")
        if len(copies) > move.number and any(copy != copies[0] for copy in copies):
            raise RefusedError(f"your copies of {card.name} have different counters, so the moderator must move them")
        for piece in copies[: move.number]:
            self.seat.zone(zone).remove(piece)
            self.seat.put(piece, card, "play" if move.verb == "play" else "discard")
        return self._show(f"{move.verb}s", move.number, card, zone)

    def _copies(self, zone: Zone, card: Card) -> list[Piece]:
        return [piece for piece in self.seat.zone(zone) if piece.card == card.id]

    def _make_tokens(self, move: Move, key: str) -> None:
        found = self._catalogue.look_up(move.name)
        tokens = [card for card in found.cards if card.token]
        is_sure = found.sure and len(tokens) == 1
        if not tokens:
            tokens = [card for card in self._catalogue.look_up(f"{move.name} token").cards if card.token]
        if not tokens:
            raise RefusedError(f"the catalogue has no token called {move.name}")
        if len(self.seat.play) + move.number > MOST_IN_PLAY:
            raise RefusedError(f"a play area holds at most {MOST_IN_PLAY} cards")
        token = tokens[0 if is_sure else self._which(key, move, [card.label for card in tokens])]
        self.seat.play += [Piece(token.id) for _ in range(move.number)]
        self._show("makes", move.number, token)

    def _show(self, what: str, count: int, card: Card, zone: str = "") -> None:
        self.shown.append(Shown(what, self._player, count, card, zone))
        self.trace.append(f"{self._player} {what} {f'{count} x ' * (count > 1)}{card.name}.")

    def _which(self, key: str, move: Move, labels: list[str]) -> int:
        choices = [*(Choice(label, label) for label in labels[:MOST_CANDIDATES]), Choice("none", "None of these")]
        answer = self._ask(key, f"{self._player} would {move}. Which card is that?", choices)
        if answer not in labels:
            raise RefusedError(f"it is not clear which card {move.name} is")
        return labels.index(answer)
