"""Finding a game's nouns and verbs among the tokens, before any of them can be taken for English."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from rapidfuzz import process
from rapidfuzz.distance import OSA

from threadmod.orders.tokens import ENGLISH, Sense, Token, numbered, spelling_of, words_of
from threadmod.reading.english import is_grammar, is_ordinary
from threadmod.reading.names import Found, Names

_LONGEST_PHRASE = 16  # Tokens.
_SENTENCE_BREAK = re.compile(r"\b(\w{4,40}[.!?]) (?=(\w{1,40}))")  # A shorter word may be a title: "Mr. Toad".
_VOWEL = re.compile("[aeiouy]")
_DOUBLED = re.compile(r"(.)\1+")


class Claim(NamedTuple):
    first: int  # Token indexes, both included.
    last: int
    sense: Sense


class Lexicon(Protocol):
    def find(self, text: str, tokens: Sequence[Token]) -> Iterable[Claim]: ...


class Words:
    """Things by name, whatever the case, spacing, plural or slip of the keys.

    `names` maps each thing to its names, or lists things that are their own. With `partly`, a telling word of a name
    stands for it: "the lighthouse". `weak` is for everyday words, such as "everyone". `verbs` inflects the first word.
    """

    def __init__(
        self,
        names: Mapping[Any, Iterable[str]] | Iterable[str],
        *,
        partly: bool = False,
        weak: bool = False,
        verbs: bool = False,
    ) -> None:
        things = names if isinstance(names, Mapping) else {name: [name] for name in names}
        entries = [_entry(thing, tuple(each), partly, weak, verbs) for thing, each in things.items()]
        self._senses: dict[str, Sense] = {}
        # A name in full outranks the same spelling as a plural, or as part of another.
        for layer in reversed(list(zip(*(entry.layers for entry in entries), strict=True))):
            found: dict[str, Sense] = {}
            for senses in layer:
                shared = {key: _both(found[key], senses[key]) for key in senses.keys() & found.keys()}
                found |= senses | shared
            self._senses |= found
        self._marks: dict[str, frozenset[str]] = {}  # Those that may stand within each name.
        for key, marks in (pair for entry in entries for pair in entry.marks):
            self._marks[key] = marks.union(self._marks.get(key, ()))
        self._keys = sorted(self._senses)
        self._tenses = {tense for entry in entries for tense in entry.tenses} if verbs else None
        self._spellings = sorted({word for entry in entries for word in entry.spellings})
        self._mended = lru_cache(4096)(self._mend)

    def find(self, text: str, tokens: Sequence[Token]) -> Iterator[Claim]:
        for first, token in enumerate(tokens):
            if not token.is_mark and self._begins(self._mended(token.word)):
                yield from self._from(first, tokens)

    def _from(self, first: int, tokens: Sequence[Token]) -> Iterator[Claim]:
        key, marks = "", set()
        for last, token in enumerate(tokens[first : first + _LONGEST_PHRASE], first):
            if token.is_mark:
                marks |= {token.word} - {"-"}
                continue
            mended = key + self._mended(token.word)
            key = mended if key + token.word not in self._senses and self._begins(mended) else key + token.word
            if not self._begins(key):
                return
            is_known = key in self._senses and marks <= self._marks.get(key, set())
            if is_known and self._holds(key, tokens[first : last + 1]):
                yield Claim(first, last, self._senses[key])

    def _holds(self, key: str, tokens: Sequence[Token]) -> bool:
        """Spacing is free, except in a verb's tenses: "send in" is not "sendin"."""
        if self._tenses is None or len(tokens) == 1 or not self._senses[key].form:
            return True
        return " ".join(token.word for token in tokens if not token.is_mark) in self._tenses

    def _begins(self, key: str) -> bool:
        at = bisect_left(self._keys, key)
        return at < len(self._keys) and self._keys[at].startswith(key)

    def _mend(self, word: str) -> str:
        if len(word) < 3 or word in self._senses or not word.isalpha() or is_ordinary(word):
            return word
        alike = self._spellings[bisect_left(self._spellings, word[0]) : bisect_left(self._spellings, word[0] + "~")]
        close = [known for known, *_ in process.extract(word, alike, scorer=OSA.distance, score_cutoff=1)]
        slips = [known for known in close if _is_slip(word, known)]
        return slips[0] if len(slips) == 1 and word not in close else word


class _Entry(NamedTuple):
    layers: Sequence[dict[str, Sense]]  # By spelling without spaces: its names, their inflections, their parts.
    marks: Sequence[tuple[str, frozenset[str]]]
    tenses: Sequence[str]  # Those of several words, with their spaces.
    spellings: Sequence[str]  # The words that a slip may be mended to.


@lru_cache(maxsize=2048, typed=True)  # Players with different abilities still share most of their verbs.
def _entry(thing: Any, names: tuple[str, ...], partly: bool, weak: bool, verbs: bool) -> _Entry:
    spelt = [spelling_of(name) for name in names]
    full = [(list(words), "") for words, _ in spelt if words]
    inflected = [form for words, _ in full for form in (_conjugated if verbs else _declined)(words)]
    telling = [word for words, _ in full for word in words if partly and not is_grammar(word)]
    parts = [form for word in telling for form in (([word], ""), ([word.removesuffix("s")], ""), *_declined([word]))]
    senses = {form: Sense((thing,), weak=weak, form=form) for _, form in full + inflected + parts}
    return _Entry(
        [{"".join(words): senses[form] for words, form in reversed(layer)} for layer in (full, inflected, parts)],
        [("".join(words), marks) for words, marks in spelt if marks],
        [" ".join(words) for words, _ in inflected if verbs and words[1:]],
        [word for words, _ in (full if verbs else full + inflected) for word in words],
    )


def _both(first: Sense, second: Sense) -> Sense:
    return first._replace(values=first.values + second.values)


def _is_slip(word: str, known: str) -> bool:
    """In a short word a changed letter makes another word: a marsh is not a march."""
    if len(known) >= 7 or _as_it_sounds(word) == _as_it_sounds(known):
        return True
    lacks_a_vowel = _VOWEL.sub("", word) == _VOWEL.sub("", known)
    is_one_out = len(word) != len(known) > 4 and word[-1] == known[-1] and (len(word) > 4 or lacks_a_vowel)
    return is_one_out or (len(word) > 3 and sorted(word) == sorted(known))


def _as_it_sounds(word: str) -> str:
    return _DOUBLED.sub(r"\1", word.replace("c", "k"))


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if word.endswith(("s", "x", "ch", "sh", "o")) else f"{word}s"


def _declined(words: list[str]) -> Iterator[tuple[list[str], str]]:
    yield [*words[:-1], _with_s(words[-1])], "s"
    yield [*words[:-1], f"{words[-1]}s"], "s"
    if words[0] == "the" and words[1:]:
        yield words[1:], ""


def _conjugated(words: list[str]) -> Iterator[tuple[list[str], str]]:
    for at in {0, len(words) - 1}:  # "Locking up", but "role copping".
        for word, form in _forms_of(words[at]).items():
            yield [*words[:at], word, *words[at + 1 :]], form


@lru_cache(maxsize=1024)
def _forms_of(verb: str) -> Mapping[str, str]:
    """Forms that are not English do no harm, since nobody types them."""
    forms = {_with_s(verb): "s"} | dict.fromkeys(ENGLISH["past"].get(verb, "").split(), "past")
    for stem in (verb.removesuffix("e"), verb + verb[-1]):
        forms |= {f"{stem}ing": "ing", f"{stem}in": "ing", re.sub("(?<=[^aeiou])yed$", "ied", f"{stem}ed"): "past"}
    return forms


class Shaped:
    """Things known by their shape, such as squares. `read` gives a match's value, or None if it is not one."""

    def __init__(self, shape: str, read: Callable[[re.Match[str]], Any] = lambda match: match[0]) -> None:
        self._shape = re.compile(rf"(?<![^\W_])(?:{shape})(?![^\W_])", re.IGNORECASE)
        self._read = read

    def find(self, text: str, tokens: Sequence[Token]) -> Iterator[Claim]:
        read = ((match, self._read(match)) for match in self._shape.finditer(text))
        return _claims(tokens, ((*match.span(), Sense((value,))) for match, value in read if value is not None))


class Players:
    """Slots, by whatever a vote may call them. "Me" is the `sender`, and "him" whoever was named before it."""

    def __init__(self, names: Names, among: Collection[int] | None = None, sender: int | None = None) -> None:
        self._names = names
        self._among = among
        self._sender = sender

    def find(self, text: str, tokens: Sequence[Token]) -> Iterator[Claim]:
        # No name runs on into the next sentence, as "Bramble. Same again" would into Bramble Jam.
        text = _SENTENCE_BREAK.sub(lambda end: end[0] if self._names.is_name(end[0] + end[2]) else f"{end[1]}\n", text)
        spans = (
            (start, end, Sense((match.slot,), match.sure) if isinstance(match, Found) else Sense(match.candidates))
            for start, end, match in self._names.mentions(text, self._among)
        )
        claims = {claim.first: claim for claim in _claims(tokens, spans)}
        for claim in claims.values():
            is_own = claim.sense.values == (self._sender,)
            yield claim._replace(sense=claim.sense._replace(form="own")) if is_own else claim
        named: tuple[int, ...] = ()
        for at, token in enumerate(tokens):
            if at in claims and claims[at].sense.sure:
                others = (slot for slot in claims[at].sense.values if slot != self._sender)
                named = tuple(dict.fromkeys((*others, *named)))
            elif token.word in ("he", "she", "him", "her", "them") and named:
                yield Claim(at, at, Sense(named, weak=True))
            elif token.word in ("me", "myself", "self") and self._sender is not None:
                yield Claim(at, at, Sense((self._sender,), weak=True))


def _claims(tokens: Sequence[Token], spans: Iterable[tuple[int, int, Sense]]) -> Iterator[Claim]:
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    for start, end, sense in spans:
        first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
        if first <= last:
            yield Claim(first, last, sense)


def claimed(text: str, tokens: list[Token], lexicons: Mapping[str, Lexicon]) -> list[Token]:
    """Make each name one token. A sure name beats a guess, then the longer wins, and equals share the token."""
    claims = [(kind, claim) for kind, lexicon in lexicons.items() for claim in lexicon.find(text, tokens)]
    claims.sort(key=lambda each: (not each[1].sense.sure, each[1].first - each[1].last, each[1].first))
    owners: dict[int, Token] = {}
    for kind, (first, last, sense) in claims:
        head, end = tokens[first], tokens[last].end
        if all(at not in owners for at in range(first, last + 1)):
            words = " ".join(token.word for token in tokens[first : last + 1] if not token.is_mark) or head.word
            senses = {kind: sense} | (head.senses if first == last else {})
            name = Token(words, head.start, end, text[head.start : end], head.style, senses)
            owners |= dict.fromkeys(range(first, last + 1), name)
        elif sense.sure and (name := owners.get(first, head)).start == head.start and name.end == end:
            name.senses.setdefault(kind, sense)
    return numbered(list(dict.fromkeys(owners.get(at, token) for at, token in enumerate(tokens))))


def everyday(things: Mapping[str, str], *, verbs: bool = False) -> Words:
    """From a data file's table: common words, which mean these things only where a grammar looks for them."""
    return Words({thing: listed(words) for thing, words in things.items()}, weak=True, verbs=verbs)


def listed(phrases: str) -> list[str]:
    """The phrases of a data file's entry, which has commas between them."""
    return [phrase.strip() for phrase in phrases.split(",") if words_of(phrase)]
