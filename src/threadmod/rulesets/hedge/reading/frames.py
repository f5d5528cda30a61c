"""A frame is the parts of one order. Whatever makes an order of it must take every part that matters."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from threadmod.orders import UnclearError
from threadmod.rulesets.hedge.orders import Order
from threadmod.rulesets.hedge.reading.holdings import Holdings
from threadmod.rulesets.hedge.reading.parts import WEAK_VERBS, Part, Piece
from threadmod.rulesets.hedge.squares import Square

EQUIPMENT = ("bows", "siege_weapon", "boat", "ship")


class MissingError(UnclearError):
    """Words to come may yet complete the order."""

    def __init__(self, what: str, *guesses: Sequence[Order]) -> None:
        super().__init__(f"does not say {what}", *guesses)


class SurplusError(UnclearError):
    """The parts are not those of one order."""

    def __init__(self, *guesses: Sequence[Order]) -> None:
        super().__init__("has words that do not fit the order", *guesses)


@dataclass
class SoFar:
    """What the post has said up to here, which settles "there", "them" and "you"."""

    holdings: Holdings
    orders: list[Order] = field(default_factory=list)
    square: Square | None = None
    lord: str | None = None
    in_question: Square | None = None  # That of a condition just read.
    heading: str = ""  # The verb of a line such as "Scouts:".


class Frame:
    def __init__(self, pieces: Sequence[Piece], so_far: SoFar, verb: str = "") -> None:
        self.pieces = pieces
        self.so_far = so_far
        self.holdings = so_far.holdings
        self.parts = [part for piece in pieces for part in piece.parts]
        self.taken: set[Part] = set()
        self._names = {name for part in self.parts for name in (part.kind, part.value)}
        self.verbs = [part.value for part in self.find("verb") if not part.means(*WEAK_VERBS)] or [verb] * bool(verb)

    def find(self, *names: str) -> list[Part]:
        return [] if self._names.isdisjoint(names) else [part for part in self.parts if part.means(*names)]

    def take(self, *names: str) -> list[Part]:
        found = [part for part in self.find(*names) if part not in self.taken]
        self.taken.update(found)
        return found

    def before(self, part: Part, *, past: Sequence[str] = ("word", "site", "foe", "mark")) -> Part:
        """The part that governs this one, such as the "from" of "from the fort at K9". Itself, if there is none."""
        earlier = self.parts[: self.parts.index(part)]
        return next((each for each in reversed(earlier) if not each.means(*past)), part)

    def after(self, part: Part) -> Part:
        return self.parts[min(self.parts.index(part) + 1, len(self.parts) - 1)]

    def count(self, *names: str, bare: bool = False) -> int | None:
        """The one count of such things, or with `bare` of nothing named. A figure outranks "all" or "another"."""
        found = [part for part in self.take(*names, *["number"] * bare) if part.count is not None]
        stated = [part.count for part in found if not part.soft]
        if len(stated) > 1:
            raise SurplusError
        return stated[0] if stated else min((part.count or 0 for part in found), default=None)

    def squares(self) -> list[Square]:
        return list(dict.fromkeys(part.value for part in self.take("square")))

    def place(self, known: Sequence[Square] = ()) -> Square:
        """The one square: named, pointed back at, or the only one of those `known` to fit."""
        squares = self.squares()
        if len(squares) > 1:
            raise SurplusError
        if not squares and self.so_far.in_question:
            self.take("there", "into")
            squares = [self.so_far.in_question]
        points_back = self.pieces[0].after == "where" or self.find("there", "into", "more", "garrison", "reinforce")
        if not squares and self.so_far.square and points_back:
            self.take("there", "into")
            squares = [self.so_far.square] if len(known) != 1 or self.so_far.square in known else []
        if len(squares or known) != 1:
            raise MissingError("which square")
        return (squares or known)[0]

    def words(self) -> list[str]:
        return [part.word for part in self.parts]

    def amounts(self, *names: str) -> list[Part]:
        """Those with a count that is stated."""
        return [part for part in self.find(*names) if part.count and not part.soft]

    def own(self, site: str) -> list[Square]:
        return [square for square, what in self.holdings.sites.items() if what == site]

    def lord(self) -> str:
        names = {part.value for part in self.take("player")}
        if not names and self.so_far.lord and self.take("you", "him"):
            return self.so_far.lord
        if len(names) != 1:
            raise SurplusError if names else MissingError("which lord")
        return str(names.pop())

    def check_all_taken(self, orders: Sequence[Order]) -> None:
        for part in self.parts:
            is_misplaced = part.kind == "square" and self.before(part, past=("word", "site", "on", "to")).means("near")
            is_rough = part.count and not part.soft and self.before(part, past=()).means("roughly", "near")
            governor = self.before(part, past=())
            matters = (
                part.means("square", "artefact", "player", "special", "vague", "same")
                or (part.kind == "foe" and self.before(part, past=("word",)).means("with"))
                or (part.word == "you" and governor.means("for") and not self.find("give"))
                or (part.means("thing", "number") and not part.soft)
                or (part.kind == "feature" and not self.before(part).means("on", "into", "from"))
                or (part.kind == "verb" and not part.means(*WEAK_VERBS))
            )
            is_shunned = part.kind == "verb" and governor.word in ("from", "out of")  # "Back out of attacking".
            if is_misplaced or is_rough or is_shunned or (matters and part not in self.taken):
                raise SurplusError(orders)
