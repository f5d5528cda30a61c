"""Sentences as data, such as `<buy> ({number}) {perk}`. docs/rule-sets.md has the notation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from threadmod.orders.tokens import BULLET, Token, split

PLAIN = "_"  # In a pattern, any word that is no noun or verb of the game's and no cue of weight.
MOST_IN_A_LIST = 60
_MOST_GLUE = 6

_PART = re.compile(r"\{[\w:]+\+?\}|<[\w -]+>|\]\+|[()\[\]|]|[^\s()\[\]|{<]+")
_GLUE = frozenset(
    {"a", "an", "the", "my", "our", "just", "also", "please", "then", "now", ":", "—", "-", ">", "=", "@", '"', "*"}
    | {BULLET}
)
"""What may stand between any two parts of a pattern."""
_BETWEEN_ITEMS = frozenset({",", "and", "then", "plus", "+", "/", ">", "-", "\n"})


class Capture(NamedTuple):
    name: str
    kind: str
    token: Token
    item: int = -1  # Tells apart the items of a list.


class Fit(NamedTuple):
    end: int  # The index after the last token that it used.
    captures: tuple[Capture, ...] = ()
    worded: bool = False  # It used a verb or a word of the pattern's own, and not just nouns.


@dataclass(frozen=True)
class _Atom:
    key: str  # One of `keys_of` a token.
    name: str = ""
    kind: str = ""


@dataclass(frozen=True)
class _Group:
    options: tuple[tuple["_Atom | _Group", ...], ...]
    repeats: bool = False

    @cached_property
    def starts(self) -> list[frozenset[str]]:
        """For each option, the keys that it can begin with, and "" if it can be empty."""
        return [frozenset(_starts(option)) for option in self.options]


def keys_of(token: Token) -> set[str]:
    verbs = token.senses["verb"].values if "verb" in token.senses else ()
    kinds = (*token.senses, *["noun"] * bool(token.nouns))
    return {token.word, *(f"{{{kind}}}" for kind in kinds), *(f"<{verb}>" for verb in verbs)}


class Pattern:
    def __init__(self, source: str, phrases: Mapping[str, str]) -> None:
        self.alone = source.endswith("$")  # It counts only in a clause of its own.
        self._root = _parse(iter(_PART.findall(source.removesuffix("$"))), phrases, "")
        self.starts = frozenset(_starts([self._root])) - {""}

    def fit(self, tokens: Sequence[Token], keys: Sequence[set[str]], at: int) -> list[Fit]:
        """The ways in which it fits the tokens from `at` on."""
        fits = _Walk(tokens, keys, at, {}).through(self._root, [Fit(at)])
        if self.alone:
            fits = [fit for fit in fits if not any(token.nouns for token in tokens[fit.end : fit.end + 1])]
        return [fit._replace(worded=fit.worded and not self.alone) for fit in fits if fit.end > at]


def wordings(source: str) -> list[str]:
    """Every phrase that a pattern of plain words stands for."""

    def spelt(part: _Atom | _Group) -> list[str]:
        if isinstance(part, _Atom):
            return [part.key]
        phrases = []
        for option in part.options:
            heads = [""]
            for each in option:
                heads = [f"{head} {words}".strip() for head in heads for words in spelt(each)]
            phrases += heads
        return phrases

    return spelt(_parse(iter(_PART.findall(source)), {}, ""))


def _parse(parts: Iterator[str], phrases: Mapping[str, str], opener: str) -> _Group:
    options: list[list[_Atom | _Group]] = [[]]
    closer = ""
    for part in parts:
        if part in (")", "]", "]+"):
            closer = part
            break
        if part == "|":
            options.append([])
        elif part in "([":
            options[-1].append(_parse(parts, phrases, part))
        elif part[0] == "{":
            name, _, kind = part.strip("{+}").partition(":")
            slot = _Atom(f"{{{kind or name}}}", name, kind or name)
            options[-1].append(_Group(((slot,),), repeats=True) if "+" in part else slot)
        elif part in ("\\n", PLAIN):
            options[-1].append(_Atom(part.replace("\\n", "\n")))
        elif part[0] == "<" and part[1:-1] in phrases:
            options[-1].append(_parse(iter(_PART.findall(phrases[part[1:-1]])), phrases, ""))
        else:
            options[-1] += [_Atom(part)] if part[0] == "<" else _literal(part)
    if opener + closer[:1] not in ("", "()", "[]"):
        raise ValueError(f"A pattern has {opener or closer} without its partner.")
    return _Group(tuple(map(tuple, options + [[]] * (opener == "("))), repeats=closer == "]+")


@lru_cache(maxsize=2048)
def _literal(word: str) -> list[_Atom | _Group]:
    return [_Atom(token.word) for token in split(f"x {word}")[1:]]


def _starts(parts: Sequence[_Atom | _Group]) -> Iterator[str]:
    for part in parts:
        keys = {part.key} if isinstance(part, _Atom) else set[str]().union(*part.starts)
        yield from keys - {""}
        if "" not in keys:
            return
    yield ""


class _Walk(NamedTuple):
    tokens: Sequence[Token]
    keys: Sequence[set[str]]
    start: int
    known: dict[int, dict[str, int]]

    def through(self, part: _Atom | _Group, fits: list[Fit]) -> list[Fit]:
        if isinstance(part, _Atom):
            return [taken for fit in fits if (taken := self._take(part, fit))]
        return [each for fit in fits for each in self._items(part, fit)] if part.repeats else self._once(part, fits)

    def _once(self, group: _Group, fits: list[Fit]) -> list[Fit]:
        """Of the ways to reach one place only the first is kept, so the work cannot multiply."""
        reached: dict[int, Fit] = {}
        offered = {""}.union(*[self._next(fit.end) for fit in fits])
        for option, starts in zip(group.options, group.starts, strict=True):
            ahead = [] if offered.isdisjoint(starts) else fits
            for part in option:
                ahead = ahead and self.through(part, ahead)
            for fit in ahead:
                reached.setdefault(fit.end, fit)
        return list(reached.values())

    def _take(self, atom: _Atom, fit: Fit) -> Fit | None:
        if (at := self._next(fit.end).get(atom.key)) is None:
            return None
        token = self.tokens[at]
        captures = (*fit.captures, Capture(atom.name, atom.kind, token)) if atom.kind else fit.captures
        is_bracketed = at > fit.end and self._is(at - 1, "(")
        is_worded = atom.kind in ("", "verb") and not token.is_mark
        return Fit(at + 1 + is_bracketed, captures, fit.worded or is_worded)

    def _next(self, end: int) -> dict[str, int]:
        """Each key that can be taken from here, with only glue before it, and where it first stands."""
        if end in self.known:
            return self.known[end]
        places: dict[str, int] = {}
        for at, token in enumerate(self.tokens[end : end + _MOST_GLUE], end):
            places = dict.fromkeys(self.keys[at], at) | places
            runs_on = token.word == "\n" and any(t.sentence == token.sentence for t in self.tokens[at + 1 : at + 2])
            opens_a_bracket = token.word == "(" and self._is(at + 2, ")")
            if at == self.start or not (token.word in _GLUE or runs_on or opens_a_bracket):
                break
        return self.known.setdefault(end, places)

    def _is(self, at: int, word: str) -> bool:
        return at < len(self.tokens) and self.tokens[at].word == word

    def _items(self, group: _Group, fit: Fit) -> Iterator[Fit]:
        for item in range(MOST_IN_A_LIST):
            at = fit.end
            while item and at < min(fit.end + 3, len(self.tokens)) and self.tokens[at].word in _BETWEEN_ITEMS:
                at += 1
            ways = [way for way in self._once(group, [fit._replace(end=at)]) if way.end > at]
            longest = max(ways, key=lambda way: way.end, default=None)
            if longest is None or (item and self._starts_a_remark(fit.end, longest.end)):
                return
            fresh = (each._replace(item=at) for each in islice(longest.captures, len(fit.captures), None))
            fit = longest._replace(captures=(*fit.captures, *fresh))
            yield fit

    def _starts_a_remark(self, start: int, end: int) -> bool:
        """In "Kill Ann, Bob is town", Bob is no part of a list."""
        is_set_off = any(token.word in (",", "\n", "and") for token in self.tokens[start:end])
        return is_set_off and end < len(self.tokens) and self.tokens[end].word in _AFTER_A_SUBJECT


_AFTER_A_SUBJECT = frozenset(
    {"s", "is", "are", "was", "were", "has", "had", "will", "would", "can", "could", "should", "does", "did", "seems"}
)
