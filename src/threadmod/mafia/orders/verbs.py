"""Which words in a PM name an action, and which of the sender's abilities they could mean."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from rapidfuzz.distance import OSA

from threadmod.mafia.abilities import Ability
from threadmod.mafia.orders.cues import NAME
from threadmod.reading.english import is_ordinary

_WORD = re.compile(r"[^\W_]+")
_NOT_A_VERB = re.compile(r"(?:\b(?<!my )(?:one|two|1|2|x)[- ]|')$")  # As in "one-shot", but not "my one track".
_BEFORE_NAME = re.compile(f":? {NAME}")
_LONG_VERB = 4
_MODIFIERS = ("ninja", "strongman")


@dataclass(frozen=True)
class Sense:
    abilities: tuple[Ability, ...] = ()  # None of the sender's: it is `generic`, or someone else's kind of action.
    generic: bool = False  # Like "target", which fits any ability.
    loose: bool = False  # An everyday word, which names the action only when a target comes with it.
    modifier: bool = False  # Like "ninja", which says how an action is done.

    @property
    def foreign(self) -> bool:
        return not self.abilities and not self.generic


@dataclass(frozen=True)
class Verb:
    start: int
    end: int
    sense: Sense
    past: bool


class Lexicon:
    def __init__(self, abilities: tuple[Ability, ...]) -> None:
        self._forms: dict[str, list[tuple[re.Pattern[str], Sense, bool]]] = {}
        for phrase, sense in sorted(_senses(abilities).items(), key=lambda entry: -len(entry[0])):
            first, *rest = phrase.split()
            for form, past in inflections(first):
                self._forms.setdefault(form, []).append((_continuation(tuple(rest)), sense, past))
        self._own = {
            form: sense
            for form, uses in self._forms.items()
            for rest, sense, past in uses
            if sense.abilities and not (sense.loose or past) and rest is _continuation(())
        }

    def knows(self, word: str) -> bool:
        return word.lower() in self._forms

    def find(self, words: str) -> list[Verb]:
        """The verbs in lower-case text, in order. The longest phrase wins."""
        verbs: list[Verb] = []
        for word in _WORD.finditer(words):
            start = word.start()
            if (verbs and start < verbs[-1].end) or _NOT_A_VERB.search(words[max(start - 8, 0) : start]):
                continue
            for rest, sense, past in self._forms.get(word[0], ()):
                if match := rest.match(words, word.end()):
                    verbs.append(Verb(start, match.end(), sense, past))
                    break
            else:
                verbs += self._misspelt(word, words)
        return verbs

    def _misspelt(self, word: re.Match[str], words: str) -> list[Verb]:
        """One slip is allowed in a verb of the sender's own that stands straight before a name."""
        is_word = len(word[0]) < _LONG_VERB or word[0].endswith("ed") or self.knows(word[0]) or is_ordinary(word[0])
        if is_word or not _BEFORE_NAME.match(words, word.end()):
            return []
        senses = {sense for verb, sense in self._own.items() if _is_slip(word[0], verb)}
        return [Verb(word.start(), word.end(), senses.pop(), past=False)] if len(senses) == 1 else []


def _is_slip(written: str, verb: str) -> bool:
    """In the shortest verbs only two letters may change places: any other slip makes another word."""
    is_near = OSA.distance(written, verb, score_cutoff=1) <= 1
    return is_near and (len(verb) > _LONG_VERB or sorted(written) == sorted(verb))


lexicon = lru_cache(maxsize=256)(Lexicon)


@cache
def _table() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files(__package__).joinpath("verbs.toml").read_text(encoding="utf-8"))


def _senses(abilities: tuple[Ability, ...]) -> dict[str, Sense]:
    """An ability's own name and verbs outrank its effects' verbs, which outrank near ones."""
    senses = {
        verb: Sense(generic=kind == "any", modifier=kind in _MODIFIERS)
        for kind, entry in _table().items()
        for verb in entry["verbs"]
    }
    for tier in ("near", "verbs", "own"):
        claims: dict[str, dict[Ability, None]] = {}
        for ability in abilities:
            for phrase in _phrases(ability, tier):
                claims.setdefault(phrase, {})[ability] = None
        senses |= {phrase: Sense(tuple(claim), loose=tier == "near") for phrase, claim in claims.items()}
    return senses


def _phrases(ability: Ability, tier: str) -> list[str]:
    if tier == "own":
        phrases = (" ".join(re.findall(r"[^\W_]+|\*", phrase.lower())) for phrase in (ability.name, *ability.verbs))
        return [phrase for phrase in phrases if _WORD.match(phrase)]
    kinds = ability.tags if ability.variant_of else (*ability.effects, *(t for t in ability.tags if t in _MODIFIERS))
    return [phrase for kind in kinds for phrase in _table().get(kind, {}).get(tier, ())]


def inflections(word: str) -> Iterator[tuple[str, bool]]:
    """Each form, and whether it is past. Forms that English lacks do no harm."""
    stems = {word, word.removesuffix("e"), word + word[-1]} if len(word) > 2 else {word}
    for form in {word, f"{word}s", f"{word}es", *(stem + ending for stem in stems for ending in ("ing", "in"))}:
        yield form, False
    for stem in stems:
        yield f"{stem}ed", True


@cache
def _continuation(rest: tuple[str, ...]) -> re.Pattern[str]:
    """What follows a target is only looked for, so that the target still comes after the verb."""
    cut = rest.index("*") if "*" in rest else len(rest)
    before, after = ("".join(f"[- ]{re.escape(word)}" for word in part) for part in (rest[:cut], rest[cut + 1 :]))
    return re.compile(rf"{before}\b" + (rf"(?=(?: \S+){{1,2}}{after}\b)" if after else ""))
