"""How closely something a player wrote resembles one account name."""

import re
import unicodedata
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, Prefix

EXACT = 100
SHORT_FORM = 78
"""From here up: the start of a name, a whole word of it or its initials, or all of it with a slip."""
CLEAR = 70
"""From here up, nobody reading the thread would doubt who is meant, unless another name fits as well."""
LIKELY = 40
"""Below this a resemblance only suggests a candidate."""

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\dA-Za-z_]+")
_SMALL_WORDS = frozenset({"the", "a", "an", "of", "and", "mr", "mrs", "ms", "dr", "sir", "is", "in", "to", "x", "xx"})
_NOT_LETTERS = re.compile(r"\d+")
_REPEATS = re.compile(r"(.)\1+")
_VOWELS = re.compile(r"(?<=.)[aeiouy]+")
_GIVEN_NAME = re.compile(r"[A-Z][aeiou][a-z]{1,2}")
_NUMBERS = {
    word: str(n)
    for n, word in enumerate(("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"))
}
_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")


class Likeness(NamedTuple):
    score: int
    why: str


UNLIKE = Likeness(0, "")


class Spelling:
    """A name, or a try at one, with case, accents, spaces and punctuation taken out. Get one from `spelling`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._bare = text if text.isascii() else _without_accents(text)
        self.words = tuple(word.casefold() for word in _WORD.findall(self._bare.replace("'", "").replace("’", "")))
        self.key = "".join(self.words)

    @cached_property
    def tails(self) -> tuple[str, ...]:
        """The key from each word onwards."""
        return tuple("".join(self.words[start:]) for start in range(len(self.words)))

    @cached_property
    def initials(self) -> frozenset[str]:
        return _initials(self._bare, self.words)

    @cached_property
    def wholes(self) -> frozenset[str]:
        """The key, and what it is with its digits dropped or read as letters."""
        return frozenset({self.key, self.key.rstrip("0123456789"), self.key.translate(_DIGITS_AS_LETTERS)})

    @cached_property
    def letters(self) -> str:
        return _NOT_LETTERS.sub("", self.key)

    @cached_property
    def squeezed(self) -> str:
        return _REPEATS.sub(r"\1", self.letters)

    @cached_property
    def sound(self) -> str:
        return _REPEATS.sub(r"\1", _VOWELS.sub("", self.letters))


spelling = lru_cache(maxsize=4096)(Spelling)


def _without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def _initials(text: str, words: tuple[str, ...]) -> frozenset[str]:
    lettered = [word for word in words if not word.isdigit()]
    forms = {
        "".join(word[0] for word in words),
        "".join(word if word.isdigit() else word[0] for word in words),
        "".join(_NUMBERS.get(word, word[0]) for word in words),
        "".join(word[0] for word in lettered),
        "".join(word[0] for word in lettered if word not in _SMALL_WORDS),
        "".join(word[0] for word in lettered if word != "and"),
        "".join(word[0] for word in lettered if word != "the"),
        "".join(word[0] for word in re.findall(r"[^\W_]+", text.casefold())),
        "".join(letter for letter in text if letter.isupper()).casefold(),
    }
    return frozenset(form for form in forms if len(form) > 1)


@lru_cache(maxsize=8192)
def likeness(written: Spelling, name: Spelling) -> Likeness:
    """For a name that is not written in full: shortened or misspelt."""
    if not written.key or not name.key:
        return UNLIKE
    shortened = _shortened(written, name)
    return shortened if shortened.score >= CLEAR else max(shortened, _misspelt(written, name))


def faint_likeness(written: Spelling, name: Spelling) -> Likeness:
    """Slower and looser, for when no name is clearly meant."""
    if not written.key or not name.key:
        return UNLIKE
    return max(_played_on(written, name), _disguised(written, name))


def _shortened(written: Spelling, name: Spelling) -> Likeness:
    key = written.key
    if key in name.initials:
        return Likeness(85, f"the initials of {name.text}")
    if key not in name.key:
        return UNLIKE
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
    if len(key) > 1:
        ends_it = name.key.rstrip("0123456789").endswith(key)
        return Likeness(min(len(key), 5) * 10 + (32 if ends_it else 18), f"part of {name.text}")
    return UNLIKE


def _misspelt(written: Spelling, name: Spelling) -> Likeness:
    key = written.key
    if len(key) < 3:
        return UNLIKE
    whole = part = 0.0
    for form in name.wholes:
        whole = max(whole, OSA.normalized_similarity(key, form))
    if whole >= 0.75 and len(key) > 4:
        return Likeness(int(50 + 40 * whole), f"close to {name.text}")
    for tail in name.tails:
        if tail[0] == key[0] and len(tail) > 2:
            lengths = range(max(len(key) - 1, 3), len(key) + 2)
            part = max(part, *(OSA.normalized_similarity(key, tail[:length]) for length in lengths))
    if max(whole, part) < 0.5:
        return UNLIKE
    best = max(whole, min(part - 0.03, 0.88))
    if best < 0.7 and all(word[0] != key[0] for word in name.words):  # Many unrelated names share this much.
        best = min(best, 0.6)
    return Likeness(int(130 * best - 40), f"close to {name.text}") if best >= 0.5 else UNLIKE


def _played_on(written: Spelling, name: Spelling) -> Likeness:
    """Nicknames: a name with something added, its start with a new ending, or its letters with some left out."""
    key, why = written.key, f"like {name.text}"
    if len(written.words) > 1 and all(len(w) > 1 and any(t.startswith(w) for t in name.tails) for w in written.words):
        return Likeness(75, why)
    if len(name.key) > 3 and name.key in key and len(written.words) < 3:
        return Likeness(68, why)
    shared = max(Prefix.similarity(key, tail) for tail in name.tails)
    if shared > 3 or (shared == 3 and len(key) <= 6):
        return Likeness(min(30 + 5 * shared, 60), why)
    letters = iter(name.key)
    if len(key) > 1 and key[0] == name.key[0] and all(letter in letters for letter in key):
        if _GIVEN_NAME.fullmatch(written.text):  # "Ted" is in "Tumbleweed" by chance, but "TBW" is not.
            return Likeness(LIKELY - 1, why)
        return Likeness(min(38 + 3 * len(key), 60), f"short for {name.text}")
    return UNLIKE


def _disguised(written: Spelling, name: Spelling) -> Likeness:
    """Word play: letters stretched, a name spelt backwards, or a piece of it run together with something else."""
    letters, why = written.letters, f"like {name.text}"
    if len(letters) < 4:
        return UNLIKE
    if len(written.squeezed) > 2 and name.squeezed.startswith(written.squeezed):
        return Likeness(66, why)
    if len(written.sound) > 3 and name.sound.startswith(written.sound):
        return Likeness(56, f"close to {name.text}")
    if len(letters) > 4 and any(
        OSA.distance(letters, name.letters[slack - len(letters) :]) < 2 for slack in (-1, 0, 1)
    ):
        return Likeness(55, f"close to the end of {name.text}")
    if len(letters) > 4 and letters[::-1] in name.letters:
        return Likeness(55, f"{name.text} backwards")
    first = written.words[0]
    if len(first) > 2 and first not in _SMALL_WORDS and first in (*name.words, *name.initials):
        return Likeness(50, why)
    if (start := name.letters.find(letters[:4])) >= 0:
        return Likeness(min(26 + 4 * Prefix.similarity(letters, name.letters[start:]), 55), why)
    return UNLIKE
