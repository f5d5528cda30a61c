"""Trying one post's moves on a copy of the seats, so that they happen all together or not at all."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy

from threadmod.engine import Choice, Dice, Roster, Slot
from threadmod.rulesets.card_table.catalogue import MOST_CANDIDATES, Card, Catalogue
from threadmod.rulesets.card_table.moves import Change, Move, Order, Roll
from threadmod.rulesets.card_table.state import Piece, Rolled, Seat, Shown, Zone, change_counter
from threadmod.rulesets.card_table.views import in_words

MOST_IN_PLAY = 200

Ask = Callable[[str, str, Sequence[Choice]], str]
"""Given a key, a question and choices, returns the answer or raises `UnansweredError`."""


class RefusedError(Exception):
    """The post changes nothing. The message is for its author alone."""


class Playing:
    def __init__(self, seats: Mapping[Slot, Seat], slot: Slot, roster: Roster, catalogue: Catalogue, ask: Ask) -> None:
        self.seats = deepcopy(dict(seats))
        self.seat = self.seats[slot]
        self.shown: list[Shown] = []
        self.trace: list[str] = []  # As `shown`, but it names the cards drawn.
        self._roster = roster
        self._player = roster.name(slot)
        self._catalogue = catalogue
        self._ask = ask

    def make(self, moves: Sequence[Order]) -> None:
        """Cards are drawn last: if "draw, then play Wolf" could work or fail by the top card, it would be a peek."""
        drawn: list[Piece] = []
        for index, move in enumerate(moves):
            if isinstance(move, Roll):
                continue
            if isinstance(move, Change):
                self._change(move, f"move {index}")
            elif move.verb == "draw":
                taken = self.seat.take_from_deck(move.number)
                drawn += taken
                self.shown.append(Shown("draws", self._player, len(taken)))
                self.trace.append(f"{self._player} draws {in_words(taken, self._catalogue)}.")
            elif move.verb == "make":
                self._make_tokens(move, f"move {index}")
            elif move.verb != "end":
                self._lay_down(move, f"move {index}")
        self.seat.hand += drawn

    def roll(self, roll: Roll, dice: Dice) -> None:
        faces = tuple(dice.roll(roll.sides) for _ in range(roll.dice))
        total = sum(faces) + roll.plus
        self.shown.append(Rolled("flips" if roll.coins else "rolls", self._player, total, None, roll.what, faces))
        came_up = (("heads", "tails")[face - 1] if roll.coins else str(face) for face in faces)
        self.trace.append(f"{self._player} {self.shown[-1].what} {roll.what}: {', '.join(came_up)}.")

    def _change(self, change: Change, key: str) -> None:
        slot, piece = self._in_play(change, key) if change.card else (change.slot, None)
        if slot not in self.seats:
            raise RefusedError(f"{change.player} is not in the game")
        holder, player = piece or self.seats[slot], self._roster.name(slot)
        before = dict(holder.counters)
        name, value = change_counter(holder, change.counter, change.amount, sets=change.sets)
        if piece and value < 0:
            raise RefusedError(f"that card has only {before.get(name, 0)} {name}")
        if holder.counters == before:
            return
        if change.sets:  # It is most often a running total, and one that differs from ours is a dispute.
            question = f"{self._player} says that {change}, but the table has {before.get(name, 0)}."
            if self._ask(key, question, [Choice("yes", "Change it"), Choice("no", "Keep the table's figure")]) != "yes":
                holder.counters = before
                return
        card = self._catalogue.cards[piece.card] if piece else None
        self.shown.append(Shown("counter", player, value, card, name))
        self.trace.append(f"{player}: {name}{f' on {card.name}' if card else ''} is now {value}.")

    def _in_play(self, change: Change, key: str) -> tuple[Slot, Piece]:
        """Copies with one owner and the same counters are all alike."""
        cards = {card.id: card for card in self._catalogue.look_up(change.card).cards}
        found = {
            f"{self._roster.name(slot)}'s {cards[piece.card].label}"
            + "".join(f", {name} {value}" for name, value in piece.counters.items()): (slot, piece)
            for slot, seat in self.seats.items()
            for piece in seat.play
            if piece.card in cards and change.slot in (None, slot)
        }
        if not found:
            raise RefusedError(f"there is no such {change.card} in play")
        asked = f"{self._player} says that {change}."
        return [*found.values()][0 if len(found) == 1 else self._which(key, asked, change.card, [*found])]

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
        zone, card = held[
            0 if found.sure and len(held) == 1 else self._which(key, self._would(move), move.name, labels)
        ]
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
        labels = [card.label for card in tokens]
        token = tokens[0 if is_sure else self._which(key, self._would(move), move.name, labels)]
        self.seat.play += [Piece(token.id) for _ in range(move.number)]
        self._show("makes", move.number, token)

    def _show(self, what: str, count: int, card: Card, zone: str = "") -> None:
        self.shown.append(Shown(what, self._player, count, card, zone))
        self.trace += [f"{self._player} {what} {card.name}."] * count

    def _would(self, move: Move) -> str:
        return f"{self._player} would {move}."

    def _which(self, key: str, asked: str, name: str, labels: list[str]) -> int:
        choices = [*(Choice(label, label) for label in labels[:MOST_CANDIDATES]), Choice("none", "None of these")]
        answer = self._ask(key, f"{asked} Which card is that?", choices)
        if answer not in labels:
            raise RefusedError(f"it is not clear which card {name} is")
        return labels.index(answer)
