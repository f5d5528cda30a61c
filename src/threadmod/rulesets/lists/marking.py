"""A PM with each player's name turned into one mark, so that what stands between the names can be judged."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from threadmod.engine import Slot
from threadmod.mafia.orders.cues import FIRST_MARK, NAME, PLEASANTRY
from threadmod.reading.english import is_grammar, is_ordinary
from threadmod.reading.names import Found, Match, Names, Unsure
from threadmod.rulesets.lists import cues

MARK = re.compile(NAME)
MOST_NAMES = 400
_SEPARATOR = re.compile(r"([,;:>|/\n()→]|(?<!\S)[-–—]+(?!\S)|(?<!\S)#?\d{1,3}[.)](?!\d)|[.!?](?!\S))")
_PADDING = " \t-~*•=\"'“”"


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
    for piece in _SEPARATOR.split(cues.SMILEY.sub(" ", MARK.sub(" ", _with_letters_as_numbers(said, names)))):
        position = 0
        for start, end, named in _names_in(piece, names, sender, living):
            parts += [_plain(piece[position:start]), chr(FIRST_MARK + min(len(cast), MOST_NAMES))]
            cast.append(named)
            position = end
        parts.append(_plain(piece[position:]))

    def as_sender(word: re.Match[str]) -> str:
        cast.append(Named(word[0], (sender,), sure=True))
        return chr(FIRST_MARK + min(len(cast) - 1, MOST_NAMES))

    return Marked(cues.SELF_AMONG_NAMES.sub(as_sender, re.sub(r"[^\S\n]+", " ", "".join(parts))), cast)


def _with_letters_as_numbers(said: str, names: Names) -> str:
    letters = "".join(cues.LETTERED.findall(said)).lower()
    if not letters.startswith("abc") or any(map(names.is_name, set(letters))):
        return said
    return cues.LETTERED.sub(lambda bullet: f"{ord(bullet[1].lower()) - ord('a') + 1}. ", said)


def _names_in(piece: str, names: Names, sender: Slot, living: Collection[Slot]) -> Iterator[tuple[int, int, Named]]:
    item = piece.strip(_PADDING)
    start = piece.find(item)
    if not item or _SEPARATOR.fullmatch(piece):
        return
    if names.is_name(item):
        yield start, start + len(item), _named(item, names.resolve(item, living))
    elif own := cues.SELF.fullmatch(item.lower()):
        yield start + own.start(1), start + own.end(1), Named(item, (sender,), sure=True)
    elif mentions := list(_mentions(piece, names, living)):
        yield from mentions
    elif len(item.split()) <= 2 and cues.WORD.search(item) and not any(map(_is_vocabulary, [item, *item.split()])):
        # Standing alone, a word that prose would not give away is likely to be a nickname.
        named, words = _named(item, names.resolve(item, living)), cues.WORD.findall(item)
        if named.sure or not (all(map(is_ordinary, words)) or (words[1:] and is_grammar(words[0]))):
            yield start, start + len(item), named


def _mentions(piece: str, names: Names, living: Collection[Slot]) -> Iterator[tuple[int, int, Named]]:
    for mention in names.mentions(piece, living):
        written = _trimmed(piece[mention.start : mention.end], names)
        if _is_name(piece, mention.start, end := mention.start + len(written), names):
            yield mention.start, end, _named(written, mention.match)


def _trimmed(written: str, names: Names) -> str:
    """A number or a short word after a name can pass for a misspelling of its end, and must not be lost with it."""
    head, _, last = written.rpartition(" ")
    is_extra = head and (last.isdigit() or is_ordinary(last)) and not names.is_name(written)
    is_part = any(last.casefold() in name.casefold().split() for each in names.accounts.values() for name in each)
    return head if is_extra and not is_part and names.mentions(head) else written


def _is_name(piece: str, start: int, end: int, names: Names) -> bool:
    """ "Kill" is not short for Killjoy, and "Doc list" is not about a player called Doc."""
    written = piece[start:end]
    if not any(map(_is_vocabulary, written.split())):
        return True
    return names.is_name(written) and not cues.LIST_WORD.match(piece[end:].lstrip().lower())


def _is_vocabulary(word: str) -> bool:
    word = _plain(word)
    patterns = (
        *cues.HEADINGS.values(),
        cues.RANKS,
        cues.REARRANGES,
        cues.REPLACES,
        cues.SCUMMY,
        cues.TOWNY,
        cues.PHASE,
        cues.PLACE,
        cues.CHAT,
        PLEASANTRY,
    )
    is_known = word in cues.PLAIN or word in cues.GLUE or word == "unsheep"
    return is_known or any(pattern.match(f"{word}:") for pattern in patterns)


def _named(written: str, match: Match) -> Named:
    if isinstance(match, Found):
        return Named(written, (match.slot,), match.sure)
    return Named(written, match.candidates if isinstance(match, Unsure) else (), sure=False)


def _plain(words: str) -> str:
    return re.sub("['’`]", "", words.lower())
