"""The table from phrases to meanings, with every inflection and this game's own names."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import resources
from typing import Any, NamedTuple

from rapidfuzz.distance import OSA

from threadmod.reading.english import is_ordinary
from threadmod.rulesets.hedge.reading.records import ARTEFACTS, FEATURES

Phrase = tuple[str, ...]

# Only words that no everyday word resembles are mended: "boast" must not become "boats".
_OFTEN_MISTYPED = (
    *("march", "scout", "patrol", "build", "repair", "armies", "siege", "besiege", "dismantle", "garrison", "attack"),
    *("purchase", "withdraw", "continue", "weapon", "weapons", "skeleton", "catapult", "castle", "archers", "library"),
    *("barracks", "mustering", "coppicing", "marketplace", "shipyard", "pellucid", "standard", "shimmering", "army"),
)


class Meaning(NamedTuple):
    kind: str
    value: str
    inflected: bool = False  # A plural noun, or a verb in the past tense.


def words_of(phrase: str) -> Phrase:
    return tuple(re.findall(r"[^\W_]+", re.sub("['’]", "", phrase.lower())))


@lru_cache(maxsize=4096)
def mended(word: str) -> str:
    """Undo one swapped, dropped or doubled letter. A changed letter is left alone: a marsh is not a march."""
    if len(word) < 4 or is_ordinary(word):
        return word
    for known in _OFTEN_MISTYPED:
        if word[0] == known[0] and OSA.distance(word, known, score_cutoff=1) == 1:
            swapped = sorted(word) == sorted(known)
            if swapped or (len(word) != len(known) > 4 and word[-1] == known[-1]):
                return known
    return word


def is_plain(word: str) -> bool:
    """Whether a word leaves an order as it is. Adverbs do, apart from those that the vocabulary lists as hedges."""
    word = "".join(words_of(word))
    return word in _plain_words() or (len(word) > 6 and word.endswith("ly"))


@cache
def _plain_words() -> frozenset[str]:
    return frozenset(words_of(_tables()["plain"]))


def _tables() -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=8)
def vocabulary(artefacts: Phrase = (), features: Phrase = (), units: Phrase = ()) -> dict[Phrase, Meaning]:
    tables = _tables()
    irregular = tables.pop("irregular")
    del tables["plain"]
    for kind, names in (("artefact", ARTEFACTS + artefacts), ("feature", FEATURES + features), ("special", units)):
        for name in names:
            tables[kind][name] = f"{name.replace(',', '').lower().removeprefix('the ')}, {tables[kind].get(name, '')}"
    plain: dict[Phrase, Meaning] = {}
    inflected: dict[Phrase, Meaning] = {}
    for kind, table in tables.items():
        for value, phrases in table.items():
            for phrase in filter(None, map(words_of, phrases.split(","))):
                plain[phrase] = Meaning(kind, value, phrase[-1].endswith("men"))
                if kind == "verb":
                    forms = _conjugated(phrase[0], irregular.get(phrase[0]))
                    inflected |= {(form, *phrase[1:]): Meaning(kind, value, past) for form, past in forms}
                elif kind not in ("cue", "number", "state"):
                    inflected[*phrase[:-1], _with_s(phrase[-1])] = Meaning(kind, value, True)
    return inflected | plain


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if word.endswith(("s", "x", "ch", "sh", "o")) else f"{word}s"


def _conjugated(verb: str, irregular_past: str | None) -> Iterator[tuple[str, bool]]:
    """Each form and whether it is past. Forms that are not English do no harm, since nobody types them."""
    yield _with_s(verb), False
    for stem in (verb.removesuffix("e"), verb + verb[-1]):
        yield f"{stem}ing", False
        yield re.sub("(?<=[^aeiou])yed$", "ied", f"{stem}ed"), True
    if irregular_past:
        yield irregular_past, True
