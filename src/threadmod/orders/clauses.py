"""Cutting a message into clauses around its matches, and finding the cues in the words that no match used."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from threadmod.engine import Plan
from threadmod.orders.patterns import wordings
from threadmod.orders.tokens import BULLET, SENTENCE_ENDS, Token, data
from threadmod.reading.text import Style

IDLE = ("filler", "pleasantry")
OPENERS = frozenset({"joint", "contrast", "result", "reason", "condition", "proviso", "alternative"})
AGAINST = ("negation", "refusal", "retraction")
WEIGHTY = (*AGAINST, "revision", "later", "bygone", "hedge", "tentative", "hearsay", *OPENERS)
_BREAKS = SENTENCE_ENDS | {",", ":", "—", "(", ")", "*", "+", BULLET}
_REACH = 12  # Clauses.
_NUMBERED = re.compile(r"(night|n|day|d|turn|round) ?([0-9]{1,3})")


@dataclass(frozen=True, slots=True)
class Phrase:
    """A cue, or one token that is none."""

    tokens: Sequence[Token]
    cues: frozenset[str] = frozenset()

    def of(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    @property
    def words(self) -> str:
        return " ".join(token.word for token in self.tokens)

    @property
    def is_noun(self) -> bool:
        return not self.cues and bool(self.tokens[0].nouns)


@dataclass(eq=False)
class Clause:
    sentence: int
    match: int | None = None  # Which match stands in it, if any. It holds no more than one.
    lead: list[Phrase] = field(default_factory=list)  # The words before the match, or all of them.
    tail: list[Phrase] = field(default_factory=list)
    end: str = ""  # The marks after it.
    before: Sequence["Clause"] = field(default=(), repr=False)  # The others of its sentence, the nearest first.
    after: Sequence["Clause"] = field(default=(), repr=False)

    @property
    def phrases(self) -> list[Phrase]:
        return self.lead + self.tail

    def opens(self, *cues: str) -> bool:
        """Whether it begins with such a cue, give or take an "oh" or an "and"."""
        first = next((each for each in self.lead if each.of(*cues) or not each.of(*IDLE)), None)
        return first is not None and first.of(*cues)


def has(phrases: Sequence[Phrase], *cues: str) -> bool:
    return any(each.of(*cues) for each in phrases)


def besides(phrases: Sequence[Phrase], *cues: str) -> list[Phrase]:
    """What is left without the idle words and these cues."""
    return [each for each in phrases if not each.of(*IDLE, *cues)]


class Cues:
    """The shared classes of word, with a game's own. A phrase that the game lists is idle only if it says so."""

    def __init__(self, own: Mapping[str, str]) -> None:
        self._own = _by_phrase(own)

    @cached_property
    def _classes(self) -> dict[str, frozenset[str]]:
        """Made on first use, since most commands import a grammar and read no order."""
        shared = _shared()
        return shared | {phrase: cues | (shared.get(phrase, cues) - set(IDLE)) for phrase, cues in self._own.items()}

    @cached_property
    def _beginnings(self) -> set[str]:
        return {phrase[:at] for phrase in self._classes for at, each in enumerate(phrase) if each == " "}

    def phrases(self, tokens: Sequence[Token], plan: Plan | None) -> Iterator[Phrase]:
        at = 0
        while at < len(tokens):
            phrase = _numbered_phase(tokens[at : at + 3], plan) or self._longest(tokens, at)
            yield phrase
            at += len(phrase.tokens)

    def _longest(self, tokens: Sequence[Token], first: int) -> Phrase:
        found, words = Phrase(tokens[first : first + 1]), ""
        for last in range(first, len(tokens)):
            words = f"{words} {tokens[last].word}".lstrip(" ")
            if words in self._classes and (last > first or not _is_a_name(tokens[first], starts=first == 0)):
                found = Phrase(tokens[first : last + 1], self._classes[words])
            if words not in self._beginnings:
                break
        if found.words == "after" and _begins_a_clause(tokens[first + 1 : first + 4]):
            return Phrase(found.tokens, frozenset({"condition"}))
        is_adverb = not found.cues and not tokens[first].senses and len(words) > 5 and tokens[first].word.endswith("ly")
        return Phrase(found.tokens, frozenset({"intent"})) if is_adverb else found


def _begins_a_clause(tokens: Sequence[Token]) -> bool:
    """ "After Ann ..." and "after the siege ends" are yet to come, unlike "after a long think"."""
    has_a_verb = len(tokens) == 3 and tokens[0].word == "the" and re.fullmatch(r"is|has|\w{2,}[^su]s", tokens[2].word)
    return bool(has_a_verb) or any(each.nouns or (each.text.istitle() and each.word != "i") for each in tokens[:1])


def _is_a_name(token: Token, *, starts: bool) -> bool:
    """A card called Cancel, or a player called Will, is told from the word by a capital in mid-sentence."""
    return bool(token.nouns) and (" " in token.word or (token.text[:1].isupper() and not starts))


@cache
def _shared() -> dict[str, frozenset[str]]:
    return _by_phrase(data("cues.toml"))


def _by_phrase(classes: Mapping[str, str]) -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for cue, phrases in classes.items():
        for phrase in filter(None, wordings(phrases.replace(",", "|"))):
            found[phrase] = found.get(phrase, frozenset()) | {cue}
    return found


def _numbered_phase(tokens: Sequence[Token], plan: Plan | None) -> Phrase | None:
    """ "Night 4" or "N4" is a word for now, for later or for the past."""
    if tokens[0].nouns or tokens[0].word[0] not in "ndtr":
        return None
    tokens = tokens if [token.word for token in tokens[1:2]] == ["#"] else tokens[:2]
    for size, words in ((1, tokens[0].word), (len(tokens), f"{tokens[0].word} {tokens[-1].value('number')}")):
        if found := _NUMBERED.fullmatch(words):
            ahead = 0 if plan is None or plan.number is None else int(found[2]) - plan.number
            cues = {"later" if ahead > 0 else "bygone"} if ahead else {"filler", "now"}
            return Phrase(tokens[:size], frozenset(cues))
    return None


def clauses_of(tokens: Sequence[Token], owners: Mapping[int, int], cues: Cues, plan: Plan | None) -> list[Clause]:
    """`owners` gives the match, if any, that used each token."""
    clauses = [Clause(0)]

    def current(token: Token, *, fresh: bool = False) -> Clause:
        last = clauses[-1]
        if last.end or last.sentence != token.sentence or fresh:
            clauses.append(Clause(token.sentence))
        return clauses[-1]

    for run in _runs(tokens, owners):
        if (owner := owners.get(run[0].index)) is not None:
            _end_stage_direction(clauses[-1], run[0])
            clause = current(run[0])
            if clause.match not in (None, owner):  # What stands between two orders leads up to the second.
                clauses.append(Clause(clause.sentence, lead=clause.tail))
                clause.tail = []
            clauses[-1].match = owner
            clauses[-1].end = run[-1].word if run[-1].word in SENTENCE_ENDS else ""
            continue
        for phrase in cues.phrases(run, plan):
            token, last = phrase.tokens[0], clauses[-1]
            if token.is_mark:
                is_spaced = token.word == "/" and token.start > tokens[token.index - 1].end and last.match is not None
                last.end += token.word if token.word in _BREAKS or (is_spaced and run[-1].word != "s") else ""
                continue
            has_begun = last.match is not None or bool(besides(last.lead[-8:], *OPENERS, "negation"))
            clause = current(token, fresh=has_begun and phrase.of(*OPENERS))
            (clause.lead if clause.match is None else clause.tail).append(phrase)
            is_settled = not has(clause.lead[-2:-1], "intent", *WEIGHTY)
            clause.end += "," if phrase.of("interjection") and has_begun and is_settled else ""
    clauses = [clause for clause in clauses if clause.lead or clause.match is not None]
    for at, clause in enumerate(clauses):
        clause.before = [each for each in clauses[max(at - _REACH, 0) : at][::-1] if each.sentence == clause.sentence]
        clause.after = [each for each in clauses[at + 1 : at + _REACH] if each.sentence == clause.sentence]
    return clauses


def _end_stage_direction(clause: Clause, following: Token) -> None:
    """Several words in italics, before an order that is not, are a clause of their own."""
    styles = [each.tokens[0].style for each in clause.lead]
    if len(styles) > 1 and all(style & ~following.style & Style.ITALIC for style in styles):
        clause.end += "*"


def _runs(tokens: Sequence[Token], owners: Mapping[int, int]) -> Iterator[Sequence[Token]]:
    """Stretches with one owner or none, within one sentence."""
    start = 0
    for at in range(1, len(tokens) + 1):
        if at == len(tokens) or owners.get(at) != owners.get(start) or tokens[at].sentence != tokens[start].sentence:
            yield tokens[start:at]
            start = at
