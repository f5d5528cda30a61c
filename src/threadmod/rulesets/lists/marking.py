"""A PM with each player's name turned into one mark, so that what stands between the names can be judged."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from threadmod.engine import Slot
from threadmod.reading.english import is_ordinary
from threadmod.reading.names import Found, Match, Names, Unsure
from threadmod.rulesets.daynight.orders.cues import FIRST_MARK, NAME, PLEASANTRY
from threadmod.rulesets.lists import cues

MARK = re.compile(NAME)
MOST_NAMES = 400
_SEPARATOR = re.compile(r"([,;:>|\n()→]|(?<!\S)[-–—]+(?!\S)|(?<!\S)#?\d{1,3}[.)](?!\d)|[.!?](?!\S))")
_PADDING = " \t-*•=\"'“”"


class Named(NamedTuple):
    written: str
    slots: tuple[Slot, ...]  # Whom it could be. Empty for a word that only stands where a name would.
    sure: bool


class Marked(NamedTuple):
    words: str
    cast: list[Named]

    def named(self, mark: str) -> Named:
        return self.cast[ord(mark) - FIRST_MARK]


def marked(said: str, names: Names, sender: Slot, living: Collection[Slot]) -> Marked:
    """Names past `MOST_NAMES` are counted in the cast, but not marked."""
    parts, cast = [], list[Named]()
    for piece in _SEPARATOR.split(MARK.sub(" ", said)):
        position = 0
        for start, end, named in _names_in(piece, names, sender, living):
            parts += [_plain(piece[position:start]), chr(FIRST_MARK + min(len(cast), MOST_NAMES))]
            cast.append(named)
            position = end
        parts.append(_plain(piece[position:]))
    return Marked(re.sub(r"[^\S\n]+", " ", "".join(parts)), cast)


def _names_in(piece: str, names: Names, sender: Slot, living: Collection[Slot]) -> Iterator[tuple[int, int, Named]]:
    item = piece.strip(_PADDING)
    start = piece.find(item)
    if not item or _SEPARATOR.fullmatch(piece):
        return
    if names.is_name(item):
        yield start, start + len(item), _named(item, names.resolve(item, living))
    elif own := cues.SELF.fullmatch(item.lower()):
        yield start + own.start(1), start + own.end(1), Named(item, (sender,), sure=True)
    elif mentions := [each for each in names.mentions(piece, living) if _is_name(piece, each.start, each.end, names)]:
        yield from ((each.start, each.end, _named(piece[each.start : each.end], each.match)) for each in mentions)
    elif len(item.split()) <= 2 and cues.WORD.search(item) and not any(map(_is_vocabulary, item.split())):
        # Standing alone, a word that prose would not give away is likely to be a nickname.
        named = _named(item, names.resolve(item, living))
        if named.sure or not all(map(is_ordinary, cues.WORD.findall(item))):
            yield start, start + len(item), named


def _is_name(piece: str, start: int, end: int, names: Names) -> bool:
    """ "Kill" is not short for Killjoy, and "Doc list" is not about a player called Doc."""
    written = piece[start:end]
    if not any(map(_is_vocabulary, written.split())):
        return True
    return names.is_name(written) and not cues.LIST_WORD.match(piece[end:].lstrip().lower())


def _is_vocabulary(word: str) -> bool:
    word = _plain(word)
    patterns = (*cues.HEADINGS.values(), cues.BACKWARDS, cues.FORWARDS, cues.PHASE, cues.NUMBER, PLEASANTRY)
    is_known = word in cues.HEADING_WORDS or word in cues.GLUE or word == "unsheep"
    return is_known or any(pattern.match(f"{word}:") for pattern in patterns)


def _named(written: str, match: Match) -> Named:
    if isinstance(match, Found):
        return Named(written, (match.slot,), match.sure)
    return Named(written, match.candidates if isinstance(match, Unsure) else (), sure=False)


def _plain(words: str) -> str:
    return re.sub("['’`]", "", words.lower())
