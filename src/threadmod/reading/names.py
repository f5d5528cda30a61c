"""From what a player wrote to the slot they meant."""

import re
from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from msgspec import Struct

from threadmod.reading.english import is_ordinary
from threadmod.reading.spelling import CLEAR, EXACT, LIKELY, Likeness, likeness, spelling

LONGEST_NAME = 80
_MARGIN = 8  # Two scores closer than this are a toss-up.
_REMEMBERED = 5000
_POSSESSIVE = re.compile(r"['’]s$", re.IGNORECASE)
_TOKEN = re.compile(r"[^\W_]+(?:['’](?![sS]\b)[^\W_]+)*")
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
        self._spellings = {slot: [spelling(name) for name in names] for slot, names in accounts.items()}
        self._aliases = {spelling(alias).key or alias: slot for alias, slot in aliases.items()}
        names = [*aliases, *(name for names in accounts.values() for name in names)]
        self._most_words = max((len(_TOKEN.findall(name)) for name in names), default=0) + 1
        self._fits: dict[str, list[Fit]] = {}

    def resolve(self, written: str, among: Collection[int] | None = None) -> Match:
        """Whom `written` means as a whole. Slots in `among` are preferred, but a clear name outside it is found."""
        return _choose(self.fits(written), among)

    def is_name(self, written: str) -> bool:
        """Whether it is an account or alias in full, give or take case, spaces and punctuation."""
        return any(fit.score >= EXACT - 1 for fit in self.fits(written)[:1])

    def fits(self, written: str) -> list[Fit]:
        """Every slot that `written` resembles at all, the closest first."""
        if len(written) > LONGEST_NAME:
            return []
        if written not in self._fits:
            if len(self._fits) >= _REMEMBERED:
                self._fits.clear()
            self._fits[written] = self._compare(written.strip())
        return self._fits[written]

    def _compare(self, written: str) -> list[Fit]:
        bare = _POSSESSIVE.sub("", written.strip(_PUNCTUATION))
        tries = [spelling(form) for form in {written, bare}]
        alias = self._aliases.get(spelling(bare).key or written)
        fits = []
        for slot, names in self._spellings.items():
            best = Likeness(EXACT - 1, "an alias") if slot == alias else Likeness(0, "")
            for held, name in enumerate(names):
                score, why = max(likeness(attempt, name) for attempt in tries)
                if held and score >= EXACT:
                    why = f"another account of {names[0].text}'s slot"
                # Players mostly mean whoever holds a slot now.
                best = max(best, Likeness(score - (4 if held and score < EXACT else 0), why))
            if best.score > 0:
                fits.append(Fit(best.score, slot, best.why))
        return sorted(fits, key=lambda fit: (-fit.score, fit.slot))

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
            if "\n" not in written and (fits := self._fits_in_prose(written)):
                match = _choose(fits, among)
                if not isinstance(match, NotFound):
                    return Mention(start, last.end(), match)
        return None

    def _fits_in_prose(self, written: str) -> list[Fit]:
        words = _TOKEN.findall(written)
        if len(words) > 1:
            key = spelling(written).key
            if key not in self._aliases and not any(key in n.key for ns in self._spellings.values() for n in ns):
                return self._misspelt_phrase(written, words)
            least = EXACT - 1 if all(map(is_ordinary, words)) else 84
        elif is_ordinary(written):
            if written.islower() and len(written) < 3:
                return []
            # A capital marks "Bell" or "TB" as a name, but every sentence starts with one.
            least = 84 if len(written) > 1 and written.isupper() and len(written) < 4 else EXACT - 1
        else:
            least = EXACT - 1 if written.isdigit() or len(written) == 1 else CLEAR - 13 * written[0].isupper()
        return [fit for fit in self.fits(written) if fit.score >= least]

    def _misspelt_phrase(self, written: str, words: list[str]) -> list[Fit]:
        """Several words are one misspelt name only if they fit it better than they do without either end."""
        if all(map(is_ordinary, words)):
            return []
        fits = [fit for fit in self.fits(written) if fit.score >= 80]
        shorter = (" ".join(words[1:]), " ".join(words[:-1]))
        same_length = fits and any(len(_TOKEN.findall(name)) == len(words) for name in self.accounts[fits[0].slot])
        beaten = fits and any(fit.score >= EXACT for part in shorter for fit in self.fits(part))
        return fits if same_length and not beaten else []


def _choose(fits: list[Fit], among: Collection[int] | None) -> Match:
    if not fits:
        return NotFound()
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
