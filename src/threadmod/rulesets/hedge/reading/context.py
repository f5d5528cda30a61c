"""What the earlier part of a post tells us about the rest: "there", "that fort", "they", "him"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from threadmod.reading.names import Found, Names
from threadmod.rulesets.hedge.orders import Condition, ContinueSiege, Garrison, March, Order, Patrol, Scout
from threadmod.rulesets.hedge.reading.clauses import Clause, Unclear
from threadmod.rulesets.hedge.reading.tokens import Token
from threadmod.rulesets.hedge.squares import Square

THE_REST = -1
"""Stands for a number of armies until the whole post has been read."""


@dataclass
class Entry:
    order: Order
    words: str
    line: int
    in_story: bool = False
    in_spoiler: bool = False

    @property
    def kind(self) -> str:
        return str(self.order.__struct_config__.tag)


@dataclass
class Context:
    lords: Mapping[str, Sequence[str]]
    forts: set[Square]  # The lord's own, as far as the post shows.
    entries: list[Entry] = field(default_factory=list)
    line: int = 0
    nearby: Clause = field(default_factory=lambda: Clause([]))  # The sentence, and what is close to it on its line.
    heading: str = ""  # The verb of a heading such as "Scouts:".
    square: Square | None = None  # The last one named on this line.
    names: list[Token] = field(default_factory=list)  # Those on this line so far.
    condition: Condition | None = None  # The last one read, for "otherwise".
    at_home: int | None = 0  # Armies told to stay; None if some were but no number was given.
    noted: dict[str, str] = field(default_factory=dict)  # Lines of the lord's sheet, by the trade they mention.
    struck: set[int] = field(default_factory=set)  # The lines so far that have words struck out.
    may_run_twice: bool = False  # The lord missed a turn and has not said how many scouts go out.
    double_runs: bool = False  # Each scout is said to go twice.

    def place(self, clause: Clause, question: str) -> Square:
        """The one square a clause is about."""
        squares = clause.squares()
        if not squares and self.square and self._points_back(clause):
            return self.square
        if len(squares) != 1:
            raise Unclear(question)
        return squares[0]

    def _points_back(self, clause: Clause) -> bool:
        if clause.has("there", "reinforce") or " it " in clause.head.text.lower():  # "Wall it up".
            return True
        if any(token.text.lower() in ("that", "in", "same") for token in clause.tokens):
            return True
        last = self.entries[-1].order if self.entries else None
        if clause.verb in ("march", "go"):
            follows_on = clause.conditional or (isinstance(last, ContinueSiege) and clause.has("more", "another"))
            return follows_on and not clause.has("site", "foe", "direction")
        if clause.verb == "repair":
            return isinstance(last, Garrison)
        return clause.verb == "continue" or (clause.conditional and clause.verb == "burn")

    def lord(self, names: list[Token]) -> str:
        """The one lord that some names stand for."""
        found = {self._known(name.value) for name in names} - {""}
        if len(found) != 1:
            raise Unclear("Which lord is meant?")
        return found.pop()

    def _known(self, written: str) -> str:
        if not self.lords or written in self.lords:
            return written
        roster = list(self.lords)
        match = Names({slot: [lord, *self.lords[lord]] for slot, lord in enumerate(roster)}).resolve(written)
        return roster[match.slot] if isinstance(match, Found) and match.sure else ""

    def on_this_line(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.line == self.line]

    def moves(self) -> list[Entry]:
        return [entry for entry in self.entries if isinstance(entry.order, March | Scout | Patrol)]


def quoted(entries: Sequence[Entry], *others: str) -> str:
    """The player's words for some orders, each passage once."""
    return " / ".join(dict.fromkeys([*(entry.words for entry in entries), *others]))


def squares_of(order: Order) -> tuple[Square, ...]:
    if isinstance(order, March):
        return (order.to,)
    if isinstance(order, Scout):
        return order.path
    return (order.at,) if hasattr(order, "at") else getattr(order, "squares", ())
