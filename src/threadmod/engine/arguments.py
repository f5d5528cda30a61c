"""The types of a ruling's arguments: how the moderator's words become a player, a number or a piece of text."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

from threadmod.engine.roster import Slot
from threadmod.errors import Problem

Takes = Literal["word", "name", "rest", "prose", "file"]


def _as_written(owner: Any, written: str) -> str:
    return written


@dataclass(frozen=True)
class Argument:
    """Put one in `Annotated` to make a type of your own. Its functions are given the ruling's `self` first."""

    read: Callable[[Any, str], Any] = _as_written  # Raises `Problem` to refuse.
    takes: Takes = "word"  # A name may be several words. Prose is the rest of the words, or the file.
    choices: Callable[[Any], Iterable[str]] | None = None  # For a form to offer.
    label: str = ""  # In the usage line, where the parameter's name will not do.


def players(among: Callable[[Any], Iterable[Slot]], otherwise: str = "") -> Argument:
    """One of some players. `otherwise` follows the name of anyone else, such as "is dead"."""

    def read(owner: Any, written: str) -> Slot:
        slot: Slot = owner.roster.find(written)
        if slot not in among(owner):
            raise Problem(f"{owner.roster.name(slot)} {otherwise}.")
        return slot

    return Argument(read, "name", lambda owner: [owner.roster.name(slot) for slot in among(owner)])


def living_or_nobody(takes: Takes) -> Argument:
    """A form offers these. The words are passed on as written, for the ruling to read."""
    return Argument(takes=takes, choices=lambda owner: [*map(owner.roster.name, sorted(owner.living())), "nobody"])


def one_of(words: Sequence[str]) -> Argument:
    def read(owner: Any, written: str) -> str:
        for word in words:
            if word.casefold() == written.casefold():
                return word
        raise Problem(f"{written!r} is not one of: {', '.join(words)}.")

    several_words = any(" " in word for word in words)
    return Argument(read, "rest" if several_words else "word", lambda owner: words, "|".join(words))


class Amount(NamedTuple):
    """`7` and `=7` set a number; `+2` and `-2` change it."""

    number: int
    relative: bool

    def applied_to(self, now: int) -> int:
        return now + self.number if self.relative else self.number


def _whole_number(owner: Any, written: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", written):
        raise Problem(f"{written!r} is not a whole number.")
    return int(written)


def _number(owner: Any, written: str) -> float:
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", written):
        raise Problem(f"{written!r} is not a number.")
    return float(written)


def _amount(owner: Any, written: str) -> Amount:
    if not (match := re.fullmatch(r"(=?)([+-]?[0-9]{1,9})", written)):
        raise Problem(f"{written!r} is not a number such as 7, +2 or -1.")
    return Amount(int(match[2]), relative=written[0] in "+-")


PLAIN: dict[type, Argument] = {
    str: Argument(),
    int: Argument(_whole_number),
    float: Argument(_number),
    Amount: Argument(_amount),
}

Player = Annotated[Slot, players(lambda owner: owner.roster.slots)]
Living = Annotated[Slot, players(lambda owner: owner.living(), "is dead")]
Dead = Annotated[Slot, players(lambda owner: sorted({*owner.roster.slots} - {*owner.living()}), "is alive")]
Rest = Annotated[str, Argument(takes="rest")]
Prose = Annotated[str, Argument(takes="prose")]
File = Annotated[str, Argument(takes="file", label="--file FILE")]
