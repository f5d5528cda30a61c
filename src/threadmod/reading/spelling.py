"""How closely something a player wrote resembles one account name."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

EXACT = 100
CLEAR = 70
"""From here up, nobody reading the thread would doubt who is meant, unless another name fits as well."""
LIKELY = 40
"""Below this a resemblance only suggests a candidate."""

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\dA-Za-z_]+")
_SMALL_WORDS = frozenset({"the", "a", "an", "of", "and", "mr", "mrs", "ms", "dr", "sir", "is", "in", "to", "x", "xx"})
_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")


class Likeness(NamedTuple):
    score: int
    why: str


UNLIKE = Likeness(0, "")


@dataclass(frozen=True)
class Spelling:
    """A name, or a try at one, with case, accents, spaces and punctuation taken out."""

    text: str
    key: str
    words: tuple[str, ...]
    tails: tuple[str, ...]  # The key from each word onwards.
    initials: frozenset[str]


@lru_cache(maxsize=4096)
def spelling(text: str) -> Spelling:
    bare = text if text.isascii() else _without_accents(text)
    words = tuple(word.casefold() for word in _WORD.findall(bare.replace("'", "").replace("’", "")))
    tails = tuple("".join(words[start:]) for start in range(len(words)))
    return Spelling(text, "".join(words), words, tails, _initials(bare, words))


def _without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def _initials(text: str, words: tuple[str, ...]) -> frozenset[str]:
    lettered = [word for word in words if not word.isdigit()]
    forms = {
        "".join(word[0] for word in words),
        "".join(word if word.isdigit() else word[0] for word in words),
        "".join(word[0] for word in lettered),
        "".join(word[0] for word in lettered if word not in _SMALL_WORDS),
        "".join(word[0] for word in lettered if word != "and"),
        "".join(word[0] for word in lettered if word != "the"),
        "".join(word[0] for word in re.findall(r"[^\W_]+", text.casefold())),
        "".join(letter for letter in text if letter.isupper()).casefold(),
    }
    return frozenset(form for form in forms if len(form) > 1)


def likeness(written: Spelling, name: Spelling) -> Likeness:
    if written.text.casefold() == name.text.casefold():
        return Likeness(EXACT + 1 + (written.text == name.text), "the name")
    if not written.key or not name.key:
        return UNLIKE
    if written.key == name.key:
        return Likeness(EXACT, "the name")
    return max(_shortened(written, name), _misspelt(written, name), _played_on(written, name))


def _shortened(written: Spelling, name: Spelling) -> Likeness:
    key = written.key
    if key in name.initials:
        return Likeness(85, f"the initials of {name.text}")
    if key in _SMALL_WORDS:
        return Likeness(LIKELY, f"the start of {name.text}") if name.words[0] == key else UNLIKE
    for start, tail in enumerate(name.tails):
        if not tail.startswith(key):
            continue
        if len(key) > 1 and tail[len(key) :] in ("", *name.tails):
            return Likeness(88 if start == 0 else 84, f"part of {name.text}")
        if start == 0 or (start == 1 and name.words[0] in _SMALL_WORDS):
            return Likeness({1: 45, 2: 65}.get(len(key), 82), f"the start of {name.text}")
        if len(key) > 2:
            return Likeness(72, f"part of {name.text}")
    if len(key) > 2 and key in name.key:
        ends_it = name.key.rstrip("0123456789").endswith(key)
        return Likeness(min(len(key), 5) * 8 + (42 if ends_it else 30), f"part of {name.text}")
    return UNLIKE


def _misspelt(written: Spelling, name: Spelling) -> Likeness:
    key, why = written.key, f"close to {name.text}"
    if len(key) < 3:
        return UNLIKE
    wholes = {name.key, name.key.rstrip("0123456789"), name.key.translate(_DIGITS_AS_LETTERS)}
    whole = max(OSA.normalized_similarity(key, form) for form in wholes)
    if whole >= 0.75 and len(key) > 4:
        return Likeness(int(50 + 40 * whole), why)
    starts = (tail[: len(key) + slack] for tail in name.tails for slack in (-1, 0, 1) if len(key) + slack > 2)
    part = max((OSA.normalized_similarity(key, start) for start in starts if start[0] == key[0]), default=0)
    best = max(whole, part - 0.03)
    return Likeness(int(130 * best - 40), why) if best >= 0.5 else UNLIKE


def _played_on(written: Spelling, name: Spelling) -> Likeness:
    """Nicknames: a name with something added, its start with a new ending, or its letters with some left out."""
    key, why = written.key, f"like {name.text}"
    if len(written.words) > 1 and all(len(w) > 1 and any(t.startswith(w) for t in name.tails) for w in written.words):
        return Likeness(75, why)
    if len(name.key) > 3 and name.key in key and len(written.words) < 3:
        return Likeness(68, why)
    shared = max(_shared_start(key, tail) for tail in name.tails)
    if shared > 3 or (shared == 3 and len(key) <= 6):
        return Likeness(min(30 + 5 * shared, 60), why)
    letters = iter(name.key)
    if len(key) > 1 and key[0] == name.key[0] and all(letter in letters for letter in key):
        return Likeness(min(38 + 3 * len(key), 60), f"short for {name.text}")
    return UNLIKE


def _shared_start(one: str, other: str) -> int:
    return next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
