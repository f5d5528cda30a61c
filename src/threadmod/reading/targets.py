"""Whom a vote is for, judged as a moderator would: by the name, who is alive, and what the post says around it."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import Final, Protocol

from msgspec import Struct

from threadmod.reading.english import is_grammar, is_jargon, is_ordinary
from threadmod.reading.names import LONGEST_NAME, Found, Match, Names, NotFound, Unsure
from threadmod.reading.spelling import SHORT_FORM, spelling
from threadmod.reading.text import Text
from threadmod.reading.votes import Call, Form

NOBODY: Final = -1
"""The target of a vote for no elimination."""
UNVOTE: Final = -2
"""What a vote names when its words are "unvote"."""

_LONGEST_CONTEXT = 600
_NO_ELIMINATION = re.compile(
    r"\W*(?:no[\W_]*(?:l[yi]n?ch\w*|elim\w*|lim|execution|exe|hang\w*|kill)\b"
    r"|(?:nl|no[ -]?one|nobody|sleep|skip|pass)\W*$)",
    re.I,
)
_SELF = re.compile(r"\W*(?:me|my ?self|self)\W*$", re.I)
_POINTS = re.compile(r"\W*(?:you|him|her|them|this|that)(?: (?:guy|one|slot|player))?\W*$", re.I)
_UNVOTE = re.compile(r"\W*un-?vote\b", re.I)
_ABOUT_VOTING = re.compile(
    r"\W*(?:(?:counts?|totals?|tally|analysis|history|records?|tags?|hopping|stays|stands|(?-i:was|is) \w+)\b"
    r"|(?:to |for )?(?:an? |the )?(?:deadline )?(?:exten[dst]|shorten)"
    r"|(?:mod|oppos(?:e|ing)|request(?:ing)?|replace|prod|v/la)\b)",
    re.I,
)
_PREAMBLE = re.compile(
    r"(?:\W*(?:vote|for|on|to(?: lynch| eliminate)?|lynch)\b[ :]+)+|\W*vote:"
    r"|(?:(?:switch|chang|mov)\w* )?from .{1,40}? to ",
    re.I,
)
_STRAY_TAG = re.compile(r"[\[{][/\\]|\[(?:un)?v(?:ote)?\b|/(?:un)?vote\]", re.I)
_CLAUSE_END = re.compile(r"[,;:!?(—–]|\.(?: |\.|$)| -|--| (?:for|because|since|until|but|as|so|if|not|instead)\b", re.I)
_EXCLUDES = re.compile(r"(?:not|(?:any|every)(?:one|body) (?:but|except)) (?=[^,;.]*$)", re.I)
_ALTERNATIVES = re.compile(r" (?:or|and|&|\+) |/", re.I)
_WORD = re.compile(r"[^\W_]+(?:['’]\w+)?")


class Unknown(Struct, frozen=True):
    """Surely a vote, but for nobody it resembles: it could be for anyone."""

    suggestions: tuple[int, ...]


def names_nobody(written: str) -> bool:
    return _NO_ELIMINATION.match(written) is not None


class HasText(Protocol):
    """A post, which is parsed in full only if its vote needs the context."""

    @property
    def text(self) -> Text: ...


class _Post(Struct, frozen=True):
    voter: int
    source: HasText | None
    living: Collection[int]

    @property
    def text(self) -> Text:
        return self.source.text if self.source else Text(())


class Targets:
    """Reads the targets of a day's votes in order, remembering what each doubtful nickname turned out to mean."""

    def __init__(self, names: Names, moderators: Collection[str], votes_on: Callable[[int], int]) -> None:
        self.names = names
        self._moderators = {spelling(name).key for name in (*moderators, "mod", "the mod", "moderator")}
        self._votes_on = votes_on
        self._mentions_in = lru_cache(maxsize=1)(names.mentions)  # A post may hold many doubtful votes.
        self._meant: dict[str, int] = {}

    def of(self, call: Call, voter: int, source: HasText, living: Collection[int]) -> Match | Unknown:
        """`Found` may hold NOBODY or UNVOTE. `NotFound` means that the words were no vote after all."""
        post = _Post(voter, source, living)
        if exact := self._exact(call.written, post):
            return exact
        written = _STRAY_TAG.split(call.written[: 2 * LONGEST_NAME])[0].strip()
        if self._is_other_business(written, call.form):
            return NotFound()
        if (preamble := _PREAMBLE.match(written)) and not self.names.is_name(written):
            written = written[preamble.end() :]
        match = (
            self._exact(written, post) or self._keyword(written, call.form, post) or self._named(written, call, post)
        )
        if isinstance(match, NotFound) and call.alone:
            match = self._part_of_a_name(written.strip(" .,:;!"), post)
        if isinstance(match, Unsure):
            match = self._narrowed(written, match, post)
        if isinstance(match, NotFound) and _must_be_a_vote(call, written):
            return self._from_context(written, post)
        return match

    def ruled(self, written: str, living: Collection[int]) -> int | None:
        """The target in a moderator's own words, if it is beyond doubt."""
        post = _Post(NOBODY, None, living)
        match = self._exact(written, post) or self._keyword(written, Form.INFORMAL, post)
        match = match or self.names.resolve(written, living)
        return match.slot if isinstance(match, Found) and match.sure else None

    def is_nickname(self, written: str) -> bool:
        """Whether it could stand for one player every time, unlike "him" or "Ann or Bob"."""
        short = len(written) <= LONGEST_NAME and len(written.split()) <= 3
        return short and not _POINTS.match(written) and len(self.names.mentions(written)) < 2

    def _exact(self, written: str, post: _Post) -> Match | None:
        return self.names.resolve(written, post.living) if self.names.is_name(written) else None

    def _is_other_business(self, written: str, form: Form) -> bool:
        """Such as "vote count", unless a player's name begins that way and is plainly meant."""
        if not _ABOUT_VOTING.match(written) and spelling(written).key not in self._moderators:
            return False
        return not self.names.is_name(written) and (form is Form.INFORMAL or not _is_sure(self.names.resolve(written)))

    def _keyword(self, written: str, form: Form, post: _Post) -> Match | None:
        if _NO_ELIMINATION.match(written) and not (form is Form.NAME and written.islower() and is_ordinary(written)):
            return Found(NOBODY, "no elimination", sure=True)
        if _UNVOTE.match(written):
            return Found(UNVOTE, "an unvote", sure=True)
        if _SELF.match(written) and (form is Form.FORMAL or "self" in written.lower()):
            return Found(post.voter, "the voter", sure=True)
        if _POINTS.match(written) and form is Form.FORMAL:
            meant = self._quoted(post) or self._mentioned(post)
            return Found(meant[0], "the one player the post is about", False) if len(meant) == 1 else NotFound()
        return None

    def _named(self, written: str, call: Call, post: _Post) -> Match:
        clause = _CLAUSE_END.split(written.lstrip(" .,:;!-("), maxsplit=1)[0].strip()
        named = self._alternatives(written, clause, call, post)
        if len(named) > 1:
            return Unsure(named)
        if exact := self._exact(clause, post):
            return exact
        words = _WORD.findall(clause)
        if call.form is not Form.FORMAL and all(map(is_ordinary, words)):
            return self._everyday_words(written, call, post)
        whole = self.names.resolve(clause, post.living)
        may_be_emphasis = call.form is Form.NAME and len(clause) > 4 and (clause.islower() or clause.isupper())
        if _is_sure(whole):
            return whole
        if (excluded := _EXCLUDES.match(written)) and self.names.mentions(written[excluded.end() :]):
            return NotFound()
        within = self._within(written, call, post)
        if may_be_emphasis or not isinstance(within, NotFound):
            return within
        if len(words) > 2 and call.form is not Form.FORMAL:
            return NotFound()
        if isinstance(whole, NotFound) and len(words) > 1 and not is_ordinary(words[0]):
            return _as_guess(self.names.resolve(words[0], post.living))
        return whole

    def _everyday_words(self, written: str, call: Call, post: _Post) -> Match:
        """Plain English is mostly just that, but "Iron" in red or "vote kill" can be the start of a name."""
        word = written.strip(" .,:;!?")
        could_be_name = word.istitle() or call.form is Form.INFORMAL
        fits_one = word.isalpha() and any(fit.score >= SHORT_FORM for fit in self.names.fits(word))
        if could_be_name and fits_one and not is_grammar(word):
            match = self.names.resolve(word, post.living)
            return match if word.istitle() else _as_guess(match)
        return self._within(written, call, post)

    def _part_of_a_name(self, word: str, post: _Post) -> Match:
        is_telling = word.isalpha() and len(word) > 2 and not is_grammar(word.lower())
        slots = tuple(slot for slot in self.names.holding(word) if slot in post.living) if is_telling else ()
        if len(slots) == 1:
            return Found(slots[0], "part of the name", sure=False)
        return Unsure(slots) if slots else NotFound()

    def _alternatives(self, written: str, clause: str, call: Call, post: _Post) -> tuple[int, ...]:
        """The different players in "Ann or Bob", "Ann/Bob" or "Ann, Bob"."""
        parts = [clause] if self.names.is_name(clause) else _ALTERNATIVES.split(clause)
        if len(parts) == 1 and call.form is Form.NAME:
            parts = [part for part in written.split(",") if _is_sure(self.names.resolve(part))]
        elif len(parts) == 1 and "," in written and all(map(self.names.is_name, written.split(","))):
            parts = written.split(",")
        if len(parts) < 2:
            return ()
        mentions = (self.names.mentions(part, post.living) for part in parts)
        slots = [found[0].match.slot for found in mentions if found and isinstance(found[0].match, Found)]
        return tuple(dict.fromkeys(slot for slot in slots if slot in post.living))

    def _within(self, written: str, call: Call, post: _Post) -> Match:
        """A name among other words. If it comes first, the rest is chatter."""
        mentions = self.names.mentions(written, post.living)
        if not mentions:
            return NotFound()
        only_names = len(mentions) > 1 and not written[mentions[0].end : mentions[1].start].strip()
        if not _WORD.search(written[: mentions[0].start]) and not (only_names and call.form is Form.NAME):
            return mentions[0].match
        if len(_WORD.findall(written[: mentions[0].start])) > (2 if call.form is Form.INFORMAL else 4):
            return NotFound()
        slots = tuple(dict.fromkeys(slot for mention in mentions for slot in _slots(mention.match)))
        return _as_guess(mentions[0].match) if len(slots) == 1 else Unsure(slots)

    def _narrowed(self, written: str, doubt: Unsure, post: _Post) -> Match:
        """Settle a nickname that fits several players. A vote that names several stays in doubt."""
        if self.names.resolve(written, post.living) != doubt:
            return doubt
        key = spelling(written).key
        for why, slots in self._clues([slot for slot in doubt.candidates if slot != post.voter], key, post):
            if len(slots) == 1:
                self._meant[key] = slots[0]
                return Found(slots[0], why, sure=False)
        return doubt

    def _clues(self, others: list[int], key: str, post: _Post) -> Iterator[tuple[str, list[int]]]:
        yield "the only other player it fits", others
        yield "the player the post quotes", [slot for slot in self._quoted(post) if slot in others]
        yield "the player the post names", [slot for slot in self._mentioned(post) if slot in others]
        yield "what it meant earlier", [slot for slot in others if slot == self._meant.get(key)]
        yield "the only one of those it fits with a wagon", self._only_wagon(others)

    def _only_wagon(self, slots: list[int]) -> list[int]:
        voted = [slot for slot in slots if self._votes_on(slot)]
        return voted if len(voted) == 1 and self._votes_on(voted[0]) > 1 else []

    def _from_context(self, written: str, post: _Post) -> Unknown:
        """A vote that names nobody we know: offer those it faintly resembles and those the post is about."""
        faint = [fit.slot for fit in self.names.fits(written) if fit.slot in post.living]
        return Unknown(tuple(dict.fromkeys([*self._quoted(post), *faint, *self._mentioned(post)])))

    def _quoted(self, post: _Post) -> list[int]:
        matches = [self._exact(author, post) for author in post.text.quoted[:20]]
        return _others([match.slot for match in matches if isinstance(match, Found)], post)

    def _mentioned(self, post: _Post) -> list[int]:
        mentions = self._mentions_in(post.text.said[-_LONGEST_CONTEXT:], frozenset(post.living))
        return _others([m.match.slot for m in mentions if isinstance(m.match, Found) and m.match.sure], post)


def _others(slots: list[int], post: _Post) -> list[int]:
    return [slot for slot in dict.fromkeys(slots) if slot in post.living and slot != post.voter]


def _must_be_a_vote(call: Call, written: str) -> bool:
    """Whether words that name nobody still deserve a question."""
    words = _WORD.findall(written)
    if call.form is Form.FORMAL:
        return bool(words) or not call.written
    if call.guess:
        return False
    strange = [word for word in words if not (is_ordinary(word) or is_jargon(word) or word.isdigit())]
    if call.form is Form.INFORMAL:
        return len(words) <= 2 and bool(strange)
    return len(words) <= 3 and any(word.istitle() or (word.isupper() and len(word) < 4) for word in strange)


def _slots(match: Found | Unsure) -> tuple[int, ...]:
    return (match.slot,) if isinstance(match, Found) else match.candidates


def _is_sure(match: Match) -> bool:
    return isinstance(match, Found) and match.sure


def _as_guess(match: Match) -> Match:
    return Found(match.slot, match.why, sure=False) if isinstance(match, Found) else match
