"""What the readers of orders share: sentences, hedges, and names replaced by marks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from threadmod.reading.names import Found, Names

T = TypeVar("T")

_FIRST_MARK = 0xE000  # Private use: no player has a reason to type one.
MARK = re.compile("[\ue000-\uf8ff]")
HEDGE = re.compile(
    r"\?|\b(if|unless|maybe|perhaps|might|may|could|should|would(?! like)|probably|either|or|whether|wonder\w*|think\w*"
    r"|consider\w*|tempt\w*|lean\w*|wish|hope|later|(next|last) (round|turn|time)|otherwise|you|your|they|their"
    r"|someone|somebody|anyone|whoever|had|was|were|did|already)\b"
)
NEGATION = re.compile(r"\b(not|no|never|nobody|cannot|dont|wont|cant|except|without|instead of|rather than)\b|n['’]t\b")
TAKING_BACK = re.compile(
    r"\b(cancel\w*|scratch|retract\w*|withdraw\w*|never ?mind|forget|undo|ignore|recall\w*|kidding|jk|wait"
    r"|unless|only if|actually,? no|second thoughts?)\b"
)
PASS = re.compile(
    r"\bpass(es|ing)?\b(?! (the|a|an|by|through|out|it|me|him|her|over)\b)|\bskip(s|ping)?\b"
    r"|\bsit(s|ting)? (this \w+ |this |it )?out\b|\bdo(es|ing)? nothing\b"
)
_SENTENCE = re.compile(r"[^\n.!?;]+[.!?;]*")
_SMALL = """the a an of at in on to for and or with from by is it its our we us my your you up out off all one new no
not take go send team mission offer stay home pass yes"""
_SMALL_WORDS = frozenset(_SMALL.split())
_PLAIN = """
a about actually after ahead all along alright also am an and anyway are as at attempt attempting attempts be both but
by course d edit else fine first for from go goes going gonna guess he her here him his hmm i im in is it its just let
lets like ll m me meanwhile my now of off oh ok okay on our out over please plus re right round s shall she so sorry
team thank thanks that the them then there this time to together too tries try trying turn um up us ve want wants we
well while will with would yeah yes action order orders one
"""
_PLAIN_WORDS = frozenset(_PLAIN.split())


def is_plain(words: str, also: re.Pattern[str]) -> bool:
    """Whether these are only the words that orders are made of. Any other could change the meaning, so it is asked."""
    return all(word in _PLAIN_WORDS or also.fullmatch(word) for word in re.findall(r"[^\W_]+", words))


@dataclass
class Reading(Generic[T]):
    """What a post orders. With a `doubt`, the orders are only guesses to offer the moderator."""

    orders: list[T] = field(default_factory=list)
    doubt: str = ""
    faint: bool = False  # The doubt is no more than a name in passing.


class Named(NamedTuple):
    start: int
    end: int
    meanings: tuple[int, ...]
    sure: bool = True


class Marked:
    """Text in lower case with a mark for each name, so that no word or full stop in a name is taken for the post's."""

    def __init__(self, text: str, names: Iterable[Named]) -> None:
        self._named: list[Named] = []
        pieces, at = [], 0
        for named in sorted(names, key=lambda each: (each.start, -each.end)):
            if named.start >= at:
                pieces += [MARK.sub(" ", text[at : named.start]).lower(), chr(_FIRST_MARK + len(self._named))]
                self._named.append(named)
                at = named.end
        self.text = "".join(pieces) + MARK.sub(" ", text[at:]).lower()

    def sentences(self) -> list[str]:
        return [sentence.strip() for sentence in _SENTENCE.findall(self.text) if sentence.strip()]

    def named(self, mark: str) -> Named:
        return self._named[ord(mark) - _FIRST_MARK]

    def names_in(self, sentence: str) -> list[Named]:
        return [self.named(mark) for mark in MARK.findall(sentence)]


def find_names(text: str, names: Sequence[str]) -> Iterator[Named]:
    for start, end, match in Names({index: [name] for index, name in enumerate(names)}).mentions(text):
        if isinstance(match, Found):
            yield Named(start, end, (match.slot,), match.sure)
        else:
            yield Named(start, end, match.candidates, sure=False)


def find_titles(text: str, titles: Sequence[str], first: int = 0) -> Iterator[Named]:
    """Players call "Fire at the Cannery" by any telling word in it. Meanings are numbered from `first`."""
    owners: dict[str, list[int]] = {}
    for index, title in enumerate(titles, first):
        words = re.findall(r"\w+", title.lower())
        for whole in re.finditer(rf"\b{'[^a-z0-9]{1,3}'.join(words)}\b", text, re.IGNORECASE) if words else ():
            yield Named(whole.start(), whole.end(), (index,))
        for stem in dict.fromkeys(word.removesuffix("s") for word in words if word not in _SMALL_WORDS):
            owners.setdefault(stem, []).append(index)
    for word in re.finditer(r"\w{3,}", text):
        if meanings := owners.get(word[0].lower().removesuffix("s")):
            yield Named(word.start(), word.end(), tuple(meanings), sure=len(meanings) == 1)


def find_numbers(text: str, noun: str, count: int, first: int = 0) -> Iterator[Named]:
    """`mission 2`, `#2`, `the second mission`, or a number that ends its clause, as in `Lynxxx: 2`."""
    ordinals = ("first", "second", "third", "fourth", "fifth", "sixth")
    cardinals = ("one", "two", "three", "four", "five", "six")
    pattern = (
        rf"\b(?:{noun}|number|no\.) ?#?(\d\d?|{'|'.join(cardinals)})\b|(?:#|\b{noun[0]})(\d\d?)\b"
        rf"|\b({'|'.join(ordinals)}) (?:{noun}|one)\b|(?<![\w+-])(?<!round )(\d\d?)(?= ?(?:$|[,.:;)!]|and\b))"
    )
    for match in re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE):
        word = next(filter(None, match.groups())).casefold()
        if word.isdecimal() or word in ordinals + cardinals:
            number = int(word) if word.isdecimal() else (ordinals + cardinals).index(word) % len(ordinals) + 1
            if 1 <= number <= count:
                yield Named(match.start(), match.end(), (first + number - 1,))
