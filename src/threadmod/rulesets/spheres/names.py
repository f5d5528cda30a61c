"""The spheres, and finding their names in what people write."""

import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from threadmod.errors import Problem

_TABLE = tomllib.loads(files(__package__).joinpath("spheres.toml").read_text(encoding="utf-8"))
BLUE: tuple[str, ...] = tuple(_TABLE["blue"])
RED: tuple[str, ...] = tuple(_TABLE["red"])

WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 3
_LONG_NAME = 7  # From this many letters, a name may have one of them wrong.


class Mention(NamedTuple):
    sphere: str
    start: int
    end: int


def _letters(written: str) -> str:
    return "".join(WORD.findall(written.casefold())).removesuffix("s")


_SPELLINGS: dict[str, str] = {
    _letters(written): sphere
    for colour in _TABLE.values()
    for sphere, others in colour.items()
    for written in (sphere, *others)
}


@lru_cache(maxsize=4096)
def _misspelt(word: str) -> str | None:
    long_names = [spelling for spelling in _SPELLINGS if len(spelling) >= _LONG_NAME]
    close = process.extractOne(word, long_names, scorer=OSA.distance, score_cutoff=1)
    return _SPELLINGS[close[0]] if close else None


def mentions(text: str) -> Iterator[Mention]:
    words, at = list(WORD.finditer(text)), 0
    while at < len(words):
        runs = [words[at : at + length] for length in range(_MOST_WORDS, 0, -1)]
        spelt = [(run, _letters("".join(word[0] for word in run))) for run in runs]
        exact = [(run, _SPELLINGS[letters]) for run, letters in spelt if letters in _SPELLINGS]
        found = exact or [(run, sphere) for run, letters in reversed(spelt) if (sphere := _misspelt(letters))]
        if found:
            run, sphere = found[0]
            yield Mention(sphere, run[0].start(), run[-1].end())
        at += len(found[0][0]) if found else 1


def spheres_in(written: str) -> list[str]:
    """A list that the moderator wrote, with any punctuation between the names and no other words."""
    found = list(mentions(written))
    ends, starts = [0, *(each.end for each in found)], [*(each.start for each in found), len(written)]
    for end, start in zip(ends, starts, strict=True):
        if stray := WORD.findall(written[end:start]):
            raise Problem(f"{' '.join(stray)[:60]!r} is not a sphere.")
    return [each.sphere for each in found]


def sphere_named(written: str) -> str:
    found = spheres_in(written)
    if len(found) != 1:
        raise Problem(f"{written!r} is not one sphere.")
    return found[0]
