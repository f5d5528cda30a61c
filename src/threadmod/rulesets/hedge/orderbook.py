"""Each lord's posts in a turn, and what the game master has said they mean."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from threadmod.engine import Choice, Entry, Phase, Slot
from threadmod.reading.text import Span, Style, Text
from threadmod.rulesets.hedge import orders
from threadmod.rulesets.hedge.accounts import room, unassigned, yields
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.orders import Order
from threadmod.rulesets.hedge.reading import Doubt, Turn, describe, read_turn
from threadmod.rulesets.hedge.tables import load_tables

MOST_POSTS = 10  # With orders, from one lord in one turn.
LEAVE_OUT = "leave it out"

_PASSES = re.compile(
    r"(i |i'll )?(pass|skip|do nothing|no orders|no actions?|nothing|none)( this turn| for me)?\W{0,3}"
)
_ONLY_ADD = (orders.Give, orders.AllowPassage)


class Line(NamedTuple):
    """An order, and the name under which a question about it is asked."""

    order: Order
    entry: Entry
    part: str


@dataclass
class _Posted:
    entry: Entry
    turn: Turn


class OrderBook:
    def __init__(self, phase: Phase[Any, Any], game: Campaign) -> None:
        self.lines: dict[Slot, list[Line]] = {}  # In order of play. Whoever is here has taken the turn.
        self.claims: dict[Slot, dict[str, int]] = {}
        self._phase, self._game = phase, game
        self._posted: dict[Slot, list[_Posted]] = {}

    def read(self, slot: Slot, text: Text) -> Turn:
        game, living = self._game, self._game.realm.living
        lords = {game.roster.name(other): _other_names(game, other) for other in living}
        recruits = yields(game, slot).get("armies", 0) + game.realm.lords[slot].arrears.get("armies", 0)
        patrolling = sum(f.armies for f in game.realm.forces_of(slot) if f.duty == "patrol" and f.base is None)
        free = unassigned(game, slot).armies + patrolling + min(recruits, room(game, slot))
        special = [name for name, unit in game.tables.units.items() if unit.people != "alkabrian" and not unit.undead]
        owned = [name for name in special if any(name in force.units for force in game.realm.forces_of(slot))]
        shipped = load_tables()
        artefacts = [name for name in game.realm.placed if name in game.tables.artefacts.keys() - shipped.artefacts]
        features = [name for name in game.tables.features if name not in shipped.features]
        return read_turn(text, lords, artefacts, features, owned, free)

    def enter(self, slot: Slot, entry: Entry) -> None:
        """A post, or an order from the game master, which replaces all that the lord has posted."""
        turn, lines = self.read(slot, entry.text), entry.text.said.casefold().splitlines()
        passes = not turn.orders and any(_PASSES.fullmatch(line.strip()) for line in lines)
        if entry.kind == "order":
            self._posted[slot] = []
            if not (passes or turn.orders or turn.doubts):
                turn = Turn(doubts=(Doubt(entry.text.said, "This holds no order. Say `pass` for an empty turn."),))
        elif not (passes or turn.orders or turn.doubts or turn.claims):
            return
        posted = self._posted.setdefault(slot, [])
        if len(posted) >= MOST_POSTS:
            self._phase.read_as(entry, f"not read: over {MOST_POSTS} posts with orders in one turn")
            text = "The later ones do not count. Enter their turn with `threadmod rule order`."
            self._phase.tell_moderator(f"many posts {slot}", f"{entry.author} has over {MOST_POSTS} turn posts", text)
            return
        for reading in [*map(describe, turn.orders), *map(_in_words, turn.doubts)] or ["no orders"]:
            self._phase.read_as(entry, reading)
        self.claims[slot] = turn.claims or self.claims.get(slot, {})
        self.lines.setdefault(slot, [])
        if passes or turn.orders or turn.doubts:
            posted.append(_Posted(entry, turn))
            self._phase.withdraw(("post", slot))
            self.lines[slot] = list(self._settle(slot))

    def _settle(self, slot: Slot) -> Iterator[Line]:
        """A lord has one open question at a time. Until it is answered, their clear orders stand in."""
        counted, settled = self._posts_that_count(slot)
        for posted in counted:
            yield from self._lines(slot, posted.entry, posted.turn.orders, "order")
            doubts, part = posted.turn.doubts, "doubt"
            while doubts and settled:
                answer = self._ask_what_was_meant(slot, posted.entry, doubts, part)
                settled = answer is not None
                meant = self._typed(slot, answer) if answer and answer != LEAVE_OUT else Turn()
                yield from self._lines(slot, posted.entry, meant.orders, part)
                doubts, part = meant.doubts, f"{part} again"

    def _posts_that_count(self, slot: Slot) -> tuple[list[_Posted], bool]:
        """Whether a further post adds to the turn or replaces it is the game master's to say, unless it is plain."""
        *earlier, latest = self._posted[slot]
        counted: list[_Posted] = []
        while earlier:
            ordered = latest.turn.orders
            answer: str | None
            if not latest.turn.doubts and ordered == earlier[-1].turn.orders and not earlier[-1].turn.doubts:
                answer = "ignore"
            elif _only_adds(latest.turn) or all(_only_adds(posted.turn) for posted in earlier):
                answer = "add"
            else:
                choices = [
                    Choice("replace", "It replaces their earlier orders"),
                    Choice("add", "It adds to them"),
                    Choice("ignore", "It holds no orders"),
                ]
                text = f"{latest.entry.author} has posted orders again: {_summary(latest.turn)}"
                answer = self._phase.ask(latest.entry, text, choices, part="again", topic=("post", slot))
            if answer in (None, "replace"):
                return [latest, *counted], answer is not None
            counted = [latest, *counted] if answer == "add" else counted
            latest = earlier.pop()
        return [latest, *counted], True

    def _ask_what_was_meant(self, slot: Slot, entry: Entry, doubts: Iterable[Doubt], part: str) -> str | None:
        text = f"{entry.author}: {' '.join(map(_in_words, doubts))} Type what was meant, to add to the clear orders."
        choices = [Choice(LEAVE_OUT, "Go on with only the clear orders")]
        return self._phase.ask(entry, text, choices, part=part, topic=("post", slot), in_words=True)

    def _lines(self, slot: Slot, entry: Entry, ordered: Iterable[Order], under: str) -> Iterator[Line]:
        """An order that the game master has reworded gives way to the new words, in the same place."""
        for number, order in enumerate(ordered, 1):
            part = f"{under} {number}"
            answer = self._answer(entry, part)
            while answer and answer != LEAVE_OUT and self._typed(slot, answer).doubts:
                part = f"{part} again"  # Not understood, so the order stands and will be asked about afresh.
                answer = self._answer(entry, part)
            if answer and answer != LEAVE_OUT:
                yield from self._lines(slot, entry, self._typed(slot, answer).orders, f"{part} became")
            else:
                yield Line(order, entry, part)

    def _answer(self, entry: Entry, part: str) -> str | None:
        """Look for an answer without leaving a question."""
        answer = self._phase.ask(entry, "", part=part, topic=self)
        self._phase.withdraw(self)
        return answer

    def _typed(self, slot: Slot, words: str) -> Turn:
        turn = self.read(slot, Text((Span(words, Style.NONE),)))
        return turn if turn.orders or turn.doubts else Turn(doubts=(Doubt(words, "Your answer holds no order."),))


def _other_names(game: Campaign, slot: Slot) -> list[str]:
    castle = game.realm.castle(slot)
    aliases = [alias for alias, meant in game.roster.aliases.items() if meant == slot]
    return [game.name(slot).partition(" ")[2], *([castle.name] if castle and castle.name else []), *aliases]


def _only_adds(turn: Turn) -> bool:
    return bool(turn.orders) and not turn.doubts and all(isinstance(order, _ONLY_ADD) for order in turn.orders)


def _in_words(doubt: Doubt) -> str:
    return f'"{doubt.words}": {doubt.why}' if doubt.words else doubt.why


def _summary(turn: Turn) -> str:
    return " ".join([*map(describe, turn.orders), *map(_in_words, turn.doubts)]) or "they pass."
