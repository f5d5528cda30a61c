"""What a game tells the reader: its words, the shapes of its orders, and what each shape means."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, islice, product
from types import MappingProxyType
from typing import Any, Generic, TypeVar

from threadmod.engine import Plan
from threadmod.orders import lexicons
from threadmod.orders.clauses import WEIGHTY, Cues
from threadmod.orders.lexicons import Lexicon, Words, claimed, listed
from threadmod.orders.patterns import PLAIN, Capture, Fit, Pattern, keys_of
from threadmod.orders.tokens import Token, data, plain, split, translated
from threadmod.reading.text import NOT_SAID, Text

OrderT = TypeVar("OrderT")

_MOST_READINGS = 24  # Of one pattern whose names could each be several things.
_NONE: Mapping[str, Any] = MappingProxyType({})


class Vocabulary:
    """The part of a grammar that is data. Making one takes a few milliseconds, so keep it."""

    def __init__(
        self,
        *,
        verbs: Mapping[str, str] = _NONE,
        nouns: Mapping[str, Mapping[str, str]] = _NONE,
        everyday: Mapping[str, Mapping[str, str]] = _NONE,
        phrases: Mapping[str, str] = _NONE,
        patterns: Mapping[str, Sequence[str]] = _NONE,
        cues: Mapping[str, str] = _NONE,
    ) -> None:
        self.lexicons: dict[str, Lexicon] = {
            kind: Words({thing: [thing, *listed(names)] for thing, names in things.items()})
            for kind, things in nouns.items()
        }
        self.lexicons |= {kind: lexicons.everyday(things) for kind, things in everyday.items()}
        self.lexicons["verb"] = Words({verb: listed(words) for verb, words in verbs.items()}, verbs=True)
        self.patterns = [(name, Pattern(source, phrases)) for name, sources in patterns.items() for source in sources]
        self.has_gaps = any(PLAIN in source for source in chain(phrases.values(), *patterns.values()))
        self.cues = Cues(cues)

    @staticmethod
    @cache
    def load(package: str, name: str = "vocabulary.toml") -> "Vocabulary":
        return Vocabulary(**data(name, package))


@dataclass(frozen=True)
class Match(Generic[OrderT]):
    """Words that have the shape of an order. Whether they are meant as one is for the judge.

    With no orders and no doubt, it is words that the game has accounted for, such as a lord's sheet.
    """

    orders: Sequence[OrderT]
    tokens: Sequence[Token]  # Those that it used, in order. They need not be together, or in one sentence.
    doubt: str = ""  # Completes "The PM ...". The orders are then the best guess.
    others: Sequence[Sequence[OrderT]] = ()  # Further guesses.
    bare: bool = False  # It is only nouns, so it is an order only in a clause of its own.
    name: str = ""  # A doubtful name, as typed.


class UnclearError(Exception):
    """Raised by `Grammar.build`, with words that complete "The PM ...", and any guesses at the orders."""

    def __init__(self, why: str, *guesses: Sequence[Any], faint: bool = False) -> None:
        self.why = why
        self.faint = faint  # From `check`: it is most likely talk.
        self.guesses = guesses


@dataclass(frozen=True)
class Slots:
    """What a pattern's slots held."""

    tokens: Sequence[Token]  # All that the pattern used.
    held: Sequence[tuple[Capture, Any]] = field(repr=False)

    def all(self, name: str) -> list[Any]:
        return [value for capture, value in self.held if capture.name == name]

    def get(self, name: str, default: Any = None) -> Any:
        return next(iter(self.all(name)), default)

    def __getitem__(self, name: str) -> Any:
        return self.all(name)[0]

    def token(self, name: str) -> Token | None:
        return next((capture.token for capture, _ in self.held if capture.name == name), None)

    def says(self, *words: str) -> bool:
        return any(token.word in words for token in self.tokens)

    def items(self) -> list["Slots"]:
        """One for each item of the pattern's list, with the slots outside the list too."""
        items = dict.fromkeys(capture.item for capture, _ in self.held if capture.item >= 0)
        return [Slots(self.tokens, [each for each in self.held if each[0].item in (item, -1)]) for item in items]


class Grammar(Generic[OrderT]):
    """What one player can order now. It is made afresh for each message, so it may look at their hand or sheet."""

    vocabulary: Vocabulary = Vocabulary()
    nouns: Mapping[str, Lexicon] = _NONE  # By kind, besides the vocabulary's: players, cards, missions.
    standing: Sequence[OrderT] = ()  # Their earlier orders, if a message could take them back.
    plan: Plan | None = None  # With a number, so that "on Night 4" is known to be now or later.
    tokens: Sequence[Token] = ()  # The message being read.
    unsaid = NOT_SAID  # The styles that are not read.
    longest = 10_000  # Characters. Of a longer message only the bold or red words are read, and asked about.
    most_orders = 60
    checks_reasons = False  # Whether `check` is also given what follows a "because" or leads to a "so".

    def describe(self, order: OrderT) -> str:
        """In words that read back as the same order."""
        return str(order)

    def build(self, name: str, slots: Slots) -> Sequence[OrderT] | None:
        """The orders that the pattern `name` gives, or None if it does not apply. It may raise `UnclearError`."""
        raise NotImplementedError(f"{type(self).__name__} has patterns, so it needs a `build`.")

    def clash(self, earlier: OrderT, later: OrderT) -> bool:
        """Whether only one of the two can stand. An order that clashes with itself is taken once if said twice."""
        return bool(earlier == later)

    def is_final(self, order: OrderT) -> bool:
        """Whether it cannot be undone, and so is asked about more readily."""
        return False

    def is_a_pass(self, order: OrderT) -> bool:
        """Whether it is to do nothing, which "until later" and "I'd rather not shoot" only bear out."""
        return False

    def check(self, orders: Sequence[OrderT], unread: Sequence[Token]) -> None:
        """A last look at a message that is otherwise clear, even if it has no orders. It may raise `UnclearError`."""

    def match(self, tokens: Sequence[Token]) -> Iterable[Match[OrderT]]:
        """The whole message's matches: by default, the longest pattern at each place. Override it for other shapes."""
        keys = self.keys(tokens, gaps=self.vocabulary.has_gaps)
        at = 0
        while at < len(tokens):
            fits = [
                (name, fit)
                for name, pattern in self.vocabulary.patterns
                if not pattern.starts.isdisjoint(keys[at])
                for fit in pattern.fit(tokens, keys, at)
            ]
            fits.sort(key=lambda each: -each[1].end)
            match = next(filter(None, (self._built(name, fit, tokens[at : fit.end]) for name, fit in fits)), None)
            if match:
                yield match
            at += len(match.tokens) if match else 1

    def keys(self, tokens: Sequence[Token], *, gaps: bool) -> list[set[str]]:
        """What each token may stand for in a pattern. Without `gaps`, that is never `_`."""
        phrases = self.vocabulary.cues.phrases(tokens, None) if gaps else ()
        cued = {token for each in phrases if each.of(*WEIGHTY, "other", "subject") for token in each.tokens}
        return [keys_of(token) | ({PLAIN} if token.is_plain and token not in cued else set()) for token in tokens]

    def tokenise(self, text: Text, taught: Mapping[str, str] | None = None) -> list[Token]:
        written = "".join(span.text for span in text.spans)
        tokens = split(text)
        if taught:
            meanings = {word: self.tokenise(plain(meaning)) for word, meaning in taught.items()}
            tokens = list(translated(tokens, meanings))
        self.tokens = tokens = claimed(written, tokens, {**self.vocabulary.lexicons, **self.nouns})
        return tokens

    def told(self, unread: Sequence[Token]) -> list[Token]:
        """Those that are not in a question."""
        questions = {token.sentence for token in self.tokens if token.word == "?"}
        return [token for token in unread if token.sentence not in questions]

    def _built(self, name: str, fit: Fit, tokens: Sequence[Token]) -> Match[OrderT] | None:
        """A name that could be several things is settled if only one of them makes an order."""
        senses = [capture.token.senses[capture.kind] for capture in fit.captures]
        readings: list[Sequence[OrderT]] = []
        doubt = ""
        for values in islice(product(*(sense.values for sense in senses)), _MOST_READINGS):
            try:
                orders = self.build(name, Slots(tokens, list(zip(fit.captures, values, strict=True))))
                readings += [] if orders is None else [orders]
            except UnclearError as unclear:
                doubt, readings = unclear.why, [*readings, *(unclear.guesses or [()])]
        if not readings:
            return None
        best, *others = distinct(readings)
        match = Match(best, tokens, doubt, others, bare=not fit.worded)
        for capture, sense in zip(fit.captures, senses, strict=True):
            if not doubt and (not sense.sure or (others and len(sense.values) > 1)):
                why = f'has "{capture.token.text[:80]}", which is not clearly one {capture.kind}'
                return replace(match, doubt=why, name="" if sense.weak else capture.token.text)
        return match


def distinct(guesses: Iterable[Sequence[OrderT]]) -> Iterator[tuple[OrderT, ...]]:
    """Each once, though orders need not be hashable."""
    seen = []
    for guess in map(tuple, guesses):
        if guess not in seen:
            seen.append(guess)
            yield guess
