"""Each lord's posts in a turn, and what the game master has said they mean."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from threadmod.engine import Choice, Entry, Phase, Slot
from threadmod.errors import Problem
from threadmod.orders import Inbox, Reading
from threadmod.orders.tokens import plain
from threadmod.reading.text import Text
from threadmod.rulesets.hedge import orders
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.orders import Order, job
from threadmod.rulesets.hedge.reading import TurnGrammar, describe, holdings_of, read_turn

MOST_POSTS = 10  # With orders, from one lord in one turn.
LEAVE_OUT = "leave it out"

_ONLY_ADD = (orders.Give, orders.AllowPassage)


class Line(NamedTuple):
    """An order, and the name under which a question about it is asked."""

    order: Order
    entry: Entry
    part: str


@dataclass
class _TurnPost:
    entry: Entry
    grammar: TurnGrammar
    reading: Reading[Order]


class _Doubts(Inbox[Order]):
    """Asks only about what is in doubt: the answer adds to a post's clear orders."""

    nothing = Choice(LEAVE_OUT, "Go on with only the clear orders")
    key = "doubt"

    def __init__(self, phase: Phase[Any, Any], post: _TurnPost) -> None:
        super().__init__(phase, lambda slot: post.grammar)
        self.post = post

    def read(self, entry: Entry, slot: Slot) -> Reading[Order]:
        """Afresh, after a word has been taught."""
        self.post.reading = read_turn(entry.text, self.post.grammar, self.phase.roster.words)
        return self.in_doubt()

    def in_doubt(self) -> Reading[Order]:
        reading = self.post.reading
        guesses = (tuple(order for order in guess if order not in reading.orders) for guess in reading.guesses)
        return replace(reading, guesses=tuple(filter(None, guesses)), revises=False)

    def typed(self, slot: Slot, words: str) -> Reading[Order]:
        reading = read_turn(plain(words), TurnGrammar(self.post.grammar.holdings), self.phase.roster.words)
        if reading.doubt or not reading.orders:
            raise Problem(f'"{words[:200]}" was not read: it {reading.doubt or "holds no order"}.')
        return reading


class OrderBook:
    def __init__(self, phase: Phase[Any, Any], game: Campaign) -> None:
        self.lines: dict[Slot, list[Line]] = {}  # In order of play. Whoever is here has taken the turn.
        self.claims: dict[Slot, dict[str, int]] = {}
        self.skipped: dict[Slot, list[tuple[str, bool]]] = {}  # Words that did nothing, and whether they were in doubt.
        self._phase, self._game = phase, game
        self._posts: dict[Slot, list[_TurnPost]] = {}

    def read(self, slot: Slot, text: Text) -> Reading[Order]:
        return read_turn(text, self._grammar(slot), self._phase.roster.words)

    def _grammar(self, slot: Slot, standing: Iterable[Line] = ()) -> TurnGrammar:
        holdings = holdings_of(self._game, slot)
        return TurnGrammar(holdings, [line.order for line in standing], self._game.turn)

    def enter(self, slot: Slot, entry: Entry) -> None:
        """A post, or an order from the game master, which replaces all that the lord has posted."""
        grammar = self._grammar(slot, [] if entry.kind == "order" else self.lines.get(slot, []))
        reading = read_turn(entry.text, grammar, self._phase.roster.words)
        takes_back = {*map(job, reading.withdrawn)} & {*map(job, grammar.standing)}
        is_a_turn = bool(grammar.post.passes or reading.orders or reading.doubt or takes_back)
        if entry.kind == "order":
            self._posts[slot] = []
            reading = reading if is_a_turn else Reading(doubt="holds no order. Say `pass` for an empty turn")
        elif not (is_a_turn or grammar.post.claims):
            return
        posts = self._posts.setdefault(slot, [])
        if len(posts) >= MOST_POSTS:
            self._phase.read_as(entry, f"not read: over {MOST_POSTS} posts with orders in one turn")
            text = "The later ones do not count. Enter their turn with `threadmod rule order`."
            self._phase.tell_moderator(f"many posts {slot}", f"{entry.author} has over {MOST_POSTS} turn posts", text)
            return
        self.claims[slot] = grammar.post.claims or self.claims.get(slot, {})
        self.lines.setdefault(slot, [])
        post = _TurnPost(entry, grammar, reading)
        if is_a_turn or reading.doubt:
            posts.append(post)
            self._phase.withdraw(("post", slot))
            self.lines[slot] = self._settle(slot)
        self._show(post)

    def _show(self, post: _TurnPost) -> None:
        reading = post.reading
        remarks = [f"Not carried out as written: it {reading.doubt}."] if reading.doubt else []
        self._phase.readings[post.entry.key] = [*map(describe, reading.orders), *remarks] or ["no orders"]
        self._phase.marked[post.entry.key] = reading.marked

    def _settle(self, slot: Slot) -> list[Line]:
        """A lord has one open question at a time. Until it is answered, their clear orders stand in."""
        counted, settled = self._posts_that_count(slot)
        lines: list[Line] = []
        skipped = self.skipped[slot] = []
        for post in counted:
            doubts, added = _Doubts(self._phase, post), list[Order]()
            if settled:
                hint = "What you give is added to the clear orders."
                meant = doubts.settle(post.entry, slot, doubts.in_doubt(), hint=hint, topic=("post", slot))
                settled, added = meant is not None, list(meant.orders if meant else ())
                added = [] if meant and meant.marked is post.reading.marked else added
                self._show(post)
            reading, clear = post.reading, self._lines(slot, post.entry, post.reading.orders, "order")
            replaced = {*map(job, (*reading.withdrawn, *(reading.orders if _amends(post) else ())))}
            lines = [line for line in lines if job(line.order) not in replaced]
            lines += [line for line in clear if line.order not in added]
            lines += self._lines(slot, post.entry, added, "doubt")
            quotes = [*reading.quotes, *post.grammar.post.asides[:3]]
            if quotes and post.entry.kind != "order" and not added:
                skipped.append((" … ".join(quotes), bool(reading.doubt)))
        return lines

    def _posts_that_count(self, slot: Slot) -> tuple[list[_TurnPost], bool]:
        """Whether a further post adds to the turn or replaces it is the game master's to say, unless it is plain."""
        *earlier, latest = self._posts[slot]
        counted: list[_TurnPost] = []
        while earlier:
            new, old = latest.reading, earlier[-1].reading
            answer = self._phase.answer_to(latest.entry, "again")
            if not (answer or new.doubt or old.doubt or new.withdrawn) and new.orders == old.orders:
                answer = "ignore"
            elif not answer and new.replaces and not new.doubt:
                answer = "replace"
            elif not answer and (_amends(latest) or _only_adds(new) or all(_only_adds(e.reading) for e in earlier)):
                answer = "add"
            elif not answer:
                choices = [
                    Choice("replace", "It replaces their earlier orders"),
                    Choice("add", "It adds to them"),
                    Choice("ignore", "It holds no orders"),
                ]
                summary = ". ".join([*map(describe, new.orders), *[f"It {new.doubt}"] * bool(new.doubt)]) or "they pass"
                text = f"{latest.entry.author} has posted orders again: {summary}."
                answer = self._phase.ask(latest.entry, text, choices, part="again", topic=("post", slot))
            if answer in (None, "replace"):
                return [latest, *counted], answer is not None
            counted = [latest, *counted] if answer == "add" else counted
            latest = earlier.pop()
        return [latest, *counted], True

    def _lines(self, slot: Slot, entry: Entry, ordered: Sequence[Order], under: str) -> Iterator[Line]:
        """An order that the game master has reworded gives way to the new words, in the same place."""
        for number, order in enumerate(ordered, 1):
            part = f"{under} {number}"
            while (answer := self._phase.answer_to(entry, part)) and answer != LEAVE_OUT:
                reworded = self.read(slot, plain(answer))
                if reworded.orders and not reworded.doubt:
                    yield from self._lines(slot, entry, reworded.orders, f"{part} became")
                    break
                part = f"{part} again"  # Not understood, so the order stands and will be asked about afresh.
            else:
                yield Line(order, entry, part)


def _amends(post: _TurnPost) -> bool:
    """Whether it only adds, changes or takes back orders: "also buy a boat", "make it 5", "don't scout K9"."""
    reading, standing = post.reading, {*map(job, post.grammar.standing)}
    changes = {*map(job, (*reading.orders, *reading.withdrawn))}
    if reading.adds and not (reading.doubt or reading.revises) and changes.isdisjoint(standing):
        return True
    if reading.revises and len(reading.withdrawn) == len(reading.orders) == 1:  # "I12, not G12".
        changes = {*map(job, reading.withdrawn)}
    return not reading.doubt and bool(changes) and changes <= standing and (reading.revises or not reading.orders)


def _only_adds(reading: Reading[Order]) -> bool:
    return bool(reading.orders) and not reading.doubt and all(isinstance(each, _ONLY_ADD) for each in reading.orders)
