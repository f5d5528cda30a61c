"""Who wants to join a game, to leave one, or a word with the moderator."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple, cast

from threadmod.orders import Grammar, Match, Slots, Token, UnclearError, Vocabulary, Words, read
from threadmod.orders.tokens import plain
from threadmod.reading.text import Text

Wish = Literal["in", "out", "reserve"]

_OF_LEAVING = re.compile(r"\b(?:replac|sub|drop)\w* (?:out|me)\b|\breplace(?:ment|d)\b", re.IGNORECASE)
_REACH = 200  # Characters, on either side of a hint.
_MOST_PASSAGES = 30


class Said(NamedTuple):
    wish: Wish
    sure: bool


class _SigningUp(Grammar[Wish]):
    vocabulary = Vocabulary.load(__package__, "wishes.toml")

    def match(self, tokens: Sequence[Token]) -> Iterator[Match[Wish]]:
        for match in super().match(tokens):
            first = match.tokens[0]
            if first.word != "/" or not first.index or tokens[first.index - 1].end < first.start:  # Not "in/out".
                # A word in bold means it, even in "I think I will go in on this".
                yield replace(match, bare=match.bare and not (first.stressed and len(match.tokens) == 1))

    def build(self, name: str, slots: Slots) -> list[Wish]:
        if name == "unsure":
            raise UnclearError("is hedged, or for someone else", ["out" if slots.tokens[-1].word == "out" else "in"])
        return [cast(Wish, name)]

    def clash(self, earlier: Wish, later: Wish) -> bool:
        return True


class _Leaving(Grammar[str]):
    vocabulary = Vocabulary(
        verbs={"replace": "replace, sub, drop", "request": "request, ask for"},
        patterns={
            "leave": ["<replace> out (of) (this) (game)", "be replaced", "[need | want] replacement"],
            "own": ["replace me (out)", "<request> replacement"],
        },
        cues={"intent": "afraid, unfortunately, sadly, got to, forced to, requesting"},
    )

    def build(self, name: str, slots: Slots) -> list[str]:
        return [name]


class _Addressing(Grammar[str]):
    vocabulary = Vocabulary(
        patterns={
            "anywhere": ["@ {mod}", "[hey | hi | dear | [question | request] [for | to]] (,) {mod}", ", {mod} ?"],
            "opening": ["{mod} [: | , | ? | — | please | can | could | question | request]"],
        }
    )

    def __init__(self, names: Sequence[str]) -> None:
        self.nouns = {"mod": Words(names)}
        self.hint = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})s?(?!\w)", re.IGNORECASE)

    def build(self, name: str, slots: Slots) -> list[str]:
        return [name]


_addressing = lru_cache(maxsize=16)(_Addressing)


def read_wish(text: Text) -> Said | None:
    reading = read(text, _SigningUp())
    wishes = [*reading.orders, *reading.withdrawn, *(wish for guess in reading.guesses for wish in guess)]
    if not wishes:
        return None
    return Said(wishes[0], sure=bool(reading.orders) and not reading.doubt)


def passages(said: str, hint: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """The part of a line around each hint, and where it starts. Tokens for every post would slow a catch-up."""
    for found in islice(hint.finditer(said), _MOST_PASSAGES):
        earliest = max(found.start() - _REACH, 0)
        start = max(said.rfind("\n", earliest, found.start()) + 1, earliest)
        yield start, said[start : found.end() + _REACH].partition("\n")[0]


def asks_to_leave(text: Text) -> bool:
    """Whether its author firmly asks to be replaced."""
    if _leaving_at(text.said) is None:
        return False
    reading = read(text, _Leaving())
    return bool(reading.orders) and not reading.doubt


def request_at(said: str, moderators: tuple[str, ...]) -> int | None:
    """Where the moderator is first addressed, or the author speaks of leaving: "@Mod", "Mod: ...", "..., mod?"."""
    addressing = _addressing(moderators)
    for at, match, lead in _matches(said, addressing.hint, addressing):
        if "anywhere" in match.orders or not lead:
            return at
    return _leaving_at(said)


def _leaving_at(said: str) -> int | None:
    """A bare "Replace out" is as often said to somebody else."""
    for at, match, lead in _matches(said, _OF_LEAVING, _Leaving()):
        subject = next((word for word in reversed(lead) if word in ("i", "mod", "you", "he", "she", "they")), "")
        if subject in ("i", "mod") or "own" in match.orders or (not lead and match.tokens[0].word.endswith("ing")):
            return at
    return None


def _matches(said: str, hint: re.Pattern[str], grammar: Grammar[str]) -> Iterator[tuple[int, Match[str], list[str]]]:
    """Where each match is, and the words before it in its sentence."""
    for start, passage in passages(said, hint):
        tokens = grammar.tokenise(plain(passage))
        for match in grammar.match(tokens):
            first = match.tokens[0]
            lead = [each.word for each in tokens[: first.index] if each.sentence == first.sentence and not each.is_mark]
            yield start + first.start, match, lead
