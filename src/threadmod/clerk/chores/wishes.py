"""Who wants to join a game, to leave one, or a word with the moderator."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, cast

from threadmod.orders import Grammar, Match, Slots, Token, UnclearError, Vocabulary, Words, read
from threadmod.orders.tokens import plain
from threadmod.reading.text import Text

Wish = Literal["in", "out", "reserve"]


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
        verbs={"replace": "replace, sub, drop", "request": "request, need, want, ask for"},
        patterns={
            "leave": ["<replace> out (of) (this) (game)", "replace me (out)", "<request> replacement", "be replaced"]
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

    def build(self, name: str, slots: Slots) -> list[str]:
        return [name]


def read_wish(text: Text) -> Said | None:
    reading = read(text, _SigningUp())
    wishes = [*reading.orders, *reading.withdrawn, *(wish for guess in reading.guesses for wish in guess)]
    if not wishes:
        return None
    return Said(wishes[0], sure=bool(reading.orders) and not reading.doubt)


def asks_to_leave(text: Text) -> bool:
    """Whether its author firmly asks to be replaced."""
    reading = read(text, _Leaving())
    return bool(reading.orders) and not reading.doubt


def request_at(said: str, moderators: Sequence[str]) -> int | None:
    """Where the moderator is first addressed, or the author speaks of leaving: "@Mod", "Mod: ...", "..., mod?"."""
    addressing = _Addressing(moderators)
    tokens = addressing.tokenise(plain(said))
    for match in addressing.match(tokens):
        first = match.tokens[0]
        before = [each for each in tokens[max(first.index - 4, 0) : first.index] if each.sentence == first.sentence]
        if match.orders == ["anywhere"] or all(each.is_mark for each in before):
            return first.start
    tokens = _Leaving().tokenise(plain(said))
    for match in _Leaving().match(tokens):
        first = match.tokens[0]
        lead = [each.word for each in tokens[max(first.index - 6, 0) : first.index] if each.sentence == first.sentence]
        subject = next((word for word in reversed(lead) if word in ("i", "you", "he", "she", "they")), "")
        if subject == "i" or not lead or any(each.word == "me" for each in match.tokens):
            return first.start
    return None
