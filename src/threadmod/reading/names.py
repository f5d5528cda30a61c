"""From what a player wrote to the slot they meant."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from msgspec import Struct
from rapidfuzz.distance import OSA

from threadmod.reading.english import is_grammar, is_ordinary
from threadmod.reading.spelling import CLEAR, EXACT, LIKELY, Likeness, Spelling, faint_likeness, likeness, spelling

LONGEST_NAME = 80
_MARGIN = 8  # Two scores closer than this are a toss-up.
_WHOLE_WORD = 84  # The least score for initials, or for a whole word of a name.
_NICKNAME = 57  # The least score at which a strange word in prose, or after "the", is taken for a nickname.
_REMEMBERED = 5000
_POSSESSIVE = re.compile(r"['’]s$", re.IGNORECASE)
_TOKEN = re.compile(r"[^\W_]+(?:['’](?![sS]\b)[^\W_]+)*")
_SUBJECT = re.compile(r"\b(?:i|we|you|he|she|they|it) $", re.IGNORECASE)
_ARTICLE = re.compile(r"(?:the|an?|that|this|mrs?|ms|miss|sir|dr)\.? +(?=\w)", re.IGNORECASE)
_PUNCTUATION = " \t\n.,:;!?@*\"'“”‘’()"


class Found(Struct, frozen=True):
    slot: int
    why: str  # Completes "'Zeph' is ...".
    sure: bool  # False for a likely guess, which should be shown to the moderator as one.


class Unsure(Struct, frozen=True):
    candidates: tuple[int, ...]  # The likeliest first.


class NotFound(Struct, frozen=True):
    pass


Match = Found | Unsure | NotFound


class Mention(NamedTuple):
    start: int
    end: int
    match: Found | Unsure


class Fit(NamedTuple):
    score: int
    slot: int
    why: str


class Names:
    """A game's roster. `accounts` gives each slot's names, latest holder first; `aliases` are the moderator's."""

    def __init__(
        self, accounts: Mapping[int, Sequence[str]], aliases: Mapping[str, int] = MappingProxyType({})
    ) -> None:
        self.accounts = accounts
        self._spellings = [
            (slot, spelling(name), held > 0) for slot, names in accounts.items() for held, name in enumerate(names)
        ]
        self._by_key: dict[str, list[tuple[int, str]]] = {}
        for slot, name, _ in self._spellings:
            self._by_key.setdefault(name.key or name.text, []).append((slot, name.text))
        self._aliases = {spelling(alias).key or alias: slot for alias, slot in aliases.items()}
        self._bare_aliases = {spelling(_without_article(alias)).key or alias: slot for alias, slot in aliases.items()}
        names = [*aliases, *(name for names in accounts.values() for name in names)]
        self._most_words = max((len(_TOKEN.findall(name)) for name in names), default=0) + 1
        self._exact = lru_cache(_REMEMBERED)(self._find_exact)
        self._resembling = lru_cache(_REMEMBERED)(self._compare)

    def resolve(self, written: str, among: Collection[int] | None = None) -> Match:
        """Whom `written` means as a whole. Slots in `among` are preferred, but a clear name outside it is found."""
        if exact := self._named_in_full(written):
            return _choose(exact, among)
        fits = self._close_fits(written)
        if not any(fit.score > CLEAR + _MARGIN and (among is None or fit.slot in among) for fit in fits):
            fits = self.fits(written)
        return _choose(fits, among)

    def is_name(self, written: str) -> bool:
        """Whether it is an account or alias in full, give or take case, spaces and punctuation."""
        return len(written) <= LONGEST_NAME and bool(self._exact(written))

    def holding(self, word: str) -> list[int]:
        """The slots with a name that has this word in it."""
        key = spelling(word).key
        return list(dict.fromkeys(slot for slot, name, _ in self._spellings if key and key in name.key))

    def fits(self, written: str) -> list[Fit]:
        """Every slot that `written` resembles at all, the closest first."""
        if len(written) > LONGEST_NAME:
            return []
        if exact := self._named_in_full(written):
            return exact
        fits = self._loose_fits(written)
        if (noun := _without_article(written)) != written:
            # Sharing "the" with a name is no evidence, and what follows it is more often a description than a nickname.
            fits = [fit for fit in fits if fit.score >= CLEAR]
            fits += [fit for fit in self._loose_fits(noun) if fit.score >= _NICKNAME]
        return _best_of(fits)

    def _named_in_full(self, written: str) -> list[Fit]:
        """An account or alias, give or take a "the" or "Mr" before it."""
        if len(written) > LONGEST_NAME:
            return []
        if exact := self._exact(written) or self._exact(noun := _without_article(written)):
            return exact
        slot = self._bare_aliases.get(spelling(_bare(noun)).key)
        return [] if slot is None else [Fit(EXACT - 1, slot, "an alias")]

    def _loose_fits(self, written: str) -> list[Fit]:
        return self._close_fits(written) + self._resembling(written, faint_likeness)

    def _close_fits(self, written: str) -> list[Fit]:
        return [] if len(written) > LONGEST_NAME else self._exact(written) or self._resembling(written, likeness)

    def _find_exact(self, written: str) -> list[Fit]:
        """Names that differ only in case or punctuation are told apart by how they were typed."""
        fits = []
        written = written.strip()
        for key in {spelling(form).key or form for form in (written, _bare(written))}:
            if key in self._aliases:
                fits.append(Fit(EXACT - 1, self._aliases[key], "an alias"))
            for slot, name in self._by_key.get(key, ()):
                holder = self.accounts[slot][0]
                score = EXACT + (written.casefold() == name.casefold()) + (written == name)
                fits.append(Fit(score, slot, "the name" if name == holder else f"another account of {holder}'s slot"))
        return _best_of(fits)

    def _compare(self, written: str, measure: Callable[[Spelling, Spelling], Likeness]) -> list[Fit]:
        attempt = spelling(_bare(written))
        fits = []
        for slot, name, is_earlier in self._spellings:
            score, why = measure(attempt, name)
            if score:  # Players mostly mean whoever holds a slot now.
                fits.append(Fit(score - 4 * is_earlier, slot, why))
        return _best_of(fits)

    def mentions(self, sentence: str, among: Collection[int] | None = None) -> list[Mention]:
        """The players named in prose, in order. An everyday word counts only if it is someone's whole name."""
        words = list(_TOKEN.finditer(sentence))
        mentions = []
        first = 0
        while first < len(words):
            mention = self._mention_at(sentence, words[first : first + self._most_words], among)
            first += 1
            if mention:
                mentions.append(mention)
                while first < len(words) and words[first].start() < mention.end:
                    first += 1
        return mentions

    def _mention_at(self, sentence: str, words: list[re.Match[str]], among: Collection[int] | None) -> Mention | None:
        start = words[0].start()
        for last in reversed(words):
            written = sentence[start : last.end()]
            if written.islower() and is_ordinary(written) and _SUBJECT.search(sentence[max(start - 6, 0) : start]):
                continue  # "I will" is not about Will.
            if _POSSESSIVE.search(written) and spelling(written).key not in self._by_key:
                continue
            if "\n" not in written and (fits := self._fits_in_prose(written)):
                match = _choose(fits, among)
                if not isinstance(match, NotFound):
                    return Mention(start, last.end(), match)
        return None

    def _fits_in_prose(self, written: str) -> list[Fit]:
        words = _TOKEN.findall(written)
        if len(written) > LONGEST_NAME or (written.islower() and len(written) < 3 and is_ordinary(written)):
            return []
        if exact := self._exact(written):
            return exact
        if all(map(is_ordinary, words)):  # Capitals mark "IS" as initials, but every sentence starts with one.
            initials = written.isupper() and 1 < len(written) < 4
            return [fit for fit in self._close_fits(written) if fit.score >= _WHOLE_WORD] if initials else []
        if len(words) > 1:
            return self._phrase_fits(written, words)
        if written.isdigit() or len(written) == 1:
            return []
        if written[0].isupper():
            return [fit for fit in self.fits(written) if fit.score >= _NICKNAME]
        return [fit for fit in self._close_fits(written) if fit.score >= CLEAR]

    def _phrase_fits(self, written: str, words: list[str]) -> list[Fit]:
        """Several words are one name if they are a stretch of it, or all of it with a slip or two."""
        key = spelling(written).key
        slips = 0 if is_grammar(words[-1].lower()) else 2  # "Kestrel in" is no slip for Kestrel77.
        slots = {
            slot
            for slot, name, _ in self._spellings
            if key in name.key or (OSA.distance(key, name.key) <= slips and len(name.words) >= len(words))
        }
        if not slots or self._exact(" ".join(words[1:])) or self._exact(" ".join(words[:-1])):
            return []
        return [fit for fit in self._close_fits(written) if fit.slot in slots and fit.score >= CLEAR + 10]


def _bare(written: str) -> str:
    return _POSSESSIVE.sub("", written.strip(_PUNCTUATION))


def _without_article(written: str) -> str:
    return written[article.end() :] if (article := _ARTICLE.match(written)) else written


def _best_of(fits: list[Fit]) -> list[Fit]:
    """Each slot once, the closest first."""
    if len(fits) < 2:
        return fits
    best: dict[int, Fit] = {}
    for fit in sorted(fits, key=lambda fit: (-fit.score, fit.slot, fit.why)):
        best.setdefault(fit.slot, fit)
    return list(best.values())


def _choose(fits: list[Fit], among: Collection[int] | None) -> Match:
    if not fits:
        return NotFound()
    if len(fits) == 1 and fits[0].score >= CLEAR:
        return Found(fits[0].slot, fits[0].why, sure=True)
    if fits[0].score >= EXACT - 1:
        rivals = [fit for fit in fits if fit.score == fits[0].score]
        rivals = [fit for fit in rivals if among is None or fit.slot in among] or rivals
    else:
        preferred = [fit for fit in fits if among is None or fit.slot in among]
        if preferred and (preferred[0].score >= CLEAR or fits[0].score < max(CLEAR, preferred[0].score + _MARGIN)):
            fits = preferred
        elif fits[0].score < CLEAR:
            return NotFound()
        rivals = [fit for fit in fits if fit.score > fits[0].score - _MARGIN]
    best = rivals[0]
    if best.score < LIKELY:
        return NotFound()
    if len(rivals) > 1:
        return Unsure(tuple(fit.slot for fit in rivals))
    return Found(best.slot, best.why, sure=best.score >= CLEAR)
