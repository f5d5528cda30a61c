"""A game's cards, and finding one by a loose name."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct
from rapidfuzz import process
from rapidfuzz.distance import OSA

LONGEST_NAME = 100
MOST_CANDIDATES = 6

_SET = re.compile(r"(.+?) ?[(\[] ?(?:set ([^()\[\]]+)|(?:line |#)(\d{1,6})) ?[)\]]", re.IGNORECASE)


class Card(Struct, frozen=True):
    id: int  # Its line in the catalogue, since names repeat.
    name: str
    set: str
    token: bool = False
    token_of: str = ""
    tags: tuple[str, ...] = ()
    text: str = ""
    image: str = ""

    @property
    def label(self) -> str:
        kind = [f"token of {self.token_of}" if self.token_of else "token"] if self.token else []
        return f"{self.name} ({', '.join([f'set {self.set}', f'line {self.id}', *kind, *self.tags])})"


class Lookup(NamedTuple):
    cards: list[Card]
    sure: bool  # The name is theirs, give or take case, punctuation, a plural or one slip in a long name.
    close: bool = False  # It is not sure, but is spelt nearly as one of them is.

    @property
    def card(self) -> Card | None:
        return self.cards[0] if self.sure and len(self.cards) == 1 else None


def words_of(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name.casefold().replace("&", " and "))
    return re.findall(r"[^\W_]+", re.sub("['’\u0300-\u036f]", "", plain))


def key_of(name: str) -> str:
    return "".join(words_of(name))


class Catalogue:
    def __init__(self, cards: Iterable[Card]) -> None:
        self.cards = {card.id: card for card in cards}
        self.by_key: dict[str, list[Card]] = {}
        for card in self.cards.values():
            self.by_key.setdefault(key_of(card.name), []).append(card)

    def named(self, written: str) -> list[Card]:
        """The cards of just this name. `Wolf (set 3)`, `Wolf (line 12)` and `Wolf [RARE]` narrow it down."""
        if len(written) > 2 * LONGEST_NAME:
            return []
        key = key_of(written)
        for form in (key, key.removesuffix("s"), key.removesuffix("es"), f"the{key}"):
            if form in self.by_key:
                return self.by_key[form]
        if match := _SET.fullmatch(written.strip()):
            namesakes = self.by_key.get(key_of(match[1]), [])
            return [
                card for card in namesakes if key_of(card.set) == key_of(match[2] or "") or str(card.id) == match[3]
            ]
        name, bracket, tag = written.replace("[", "(").rpartition("(")
        namesakes = self.by_key.get(key_of(name), []) if bracket else []
        return [card for card in namesakes if key_of(tag) in map(key_of, (*card.tags, *["token", "t"] * card.token))]

    def look_up(self, written: str) -> Lookup:
        if cards := self.named(written):
            return Lookup(cards, sure=True)
        key, words = key_of(written), set(words_of(written))
        if not 2 < len(key) <= LONGEST_NAME:
            return Lookup([], sure=False)
        close = process.extract(key, list(self.by_key), scorer=OSA.distance, score_cutoff=len(key) // 3, limit=None)
        partly = [card for card in self.cards.values() if key in key_of(card.name) or words <= set(words_of(card.name))]
        is_slip = len(key) >= 8 and [distance for _, distance, _ in close if distance <= 2] == [1]
        if is_slip and all(key_of(card.name) == close[0][0] for card in partly):
            return Lookup(self.by_key[close[0][0]], sure=True)
        alike = [card for name, *_ in close for card in self.by_key[name]]
        return Lookup(list(dict.fromkeys(partly + alike)), sure=False, close=bool(alike))
