"""Finding a row of names in a PM, with their places and the remarks beside them, and whether it has one order."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, takewhile

from threadmod.engine import Slot
from threadmod.orders import Claim, Players, Sense, Token
from threadmod.orders.tokens import BULLET
from threadmod.reading.english import is_grammar, is_ordinary
from threadmod.reading.names import Found, Names, NotFound

_LINKS = frozenset({"and", "then", "next", "followed", "by", "finally", "lastly", "last", "after", "probably"})
_JOINTS = ("\n", ">", "/", ",")  # A row that mixes them, as "Ann, Bob > Cy" does, may be in tiers.
_TIES = frozenset({"=", "<", "?", "+", "("})
_LONGEST_NAME = 3  # Words.
_LONGEST_GAP = 8
_LAST = -1


class ListedPlayers:
    """Standing alone between marks, a word that prose would not give away may be a name: "Dove" for Dovetail."""

    def __init__(self, names: Names, living: Collection[Slot], sender: Slot) -> None:
        self._in_prose = Players(names, living, sender)
        self._resolve = cache(lambda written: names.resolve(written, living))
        self._living = tuple(living)

    def find(self, text: str, tokens: Sequence[Token]) -> Iterator[Claim]:
        claims = [claim for claim in self._in_prose.find(text, tokens) if not _is_a_pronoun(claim, tokens)]
        taken = {at for claim in claims for at in range(claim.first, claim.last + 1)}
        yield from claims
        for is_word, run in groupby(tokens, lambda each: not (_is_link(each) or each.index in taken)):
            words = list(run)
            if not is_word or len(words) > _LONGEST_NAME or is_grammar(words[0].word):
                continue
            first, last = words[0].index, words[-1].index
            match = self._resolve(text[words[0].start : words[-1].end])
            if isinstance(match, Found) and match.sure:
                yield Claim(first, last, Sense((match.slot,)))
            elif (
                first == last
                and taken.isdisjoint((first - 1, last + 1))
                and words[0].text.isalpha()
                and not (isinstance(match, NotFound) and is_ordinary(words[0].word))
            ):
                guesses = (match.slot,) if isinstance(match, Found) else getattr(match, "candidates", self._living)
                yield Claim(first, last, Sense(guesses, sure=False, weak=isinstance(match, NotFound)))


def _is_a_pronoun(claim: Claim, tokens: Sequence[Token]) -> bool:
    """One is no part of a row, though it may be the object of "sheep" or "move"."""
    is_an_object = tokens[claim.first - 1].word.startswith(("sheep", "move", "drop", "bump", "put"))
    return claim.sense.weak and tokens[claim.first].word in ("he", "she", "him", "her", "them") and not is_an_object


def _is_link(token: Token) -> bool:
    return token.is_mark or token.word in _LINKS or bool(_places([token]))


def _places(tokens: Sequence[Token]) -> list[int]:
    found = (each.value(kind) for each in tokens for kind in ("place", "number", "ordinal") if kind in each.senses)
    return [*found, *(_LAST for each in tokens if each.word == "last")]


@dataclass
class Entry:
    name: Token
    before: Sequence[Token] = ()  # The marks, places and words like "then" that lead up to it.
    remark: Sequence[Token] = ()

    @property
    def places(self) -> list[int]:
        return _places(self.before)


@dataclass
class Row:
    entries: list[Entry] = field(default_factory=list)  # As written.
    end: int = 0  # The index after its last name or remark.

    @property
    def tokens(self) -> list[Token]:
        return [token for entry in self.entries for token in (*entry.before, entry.name) if token.word != "\n"]

    @property
    def is_numbered(self) -> bool:
        numbers = {entry.places[0] for entry in self.entries if len(entry.places) == 1}
        return len(numbers) == len(self.entries) and min(numbers) in (0, 1)

    @property
    def ranked(self) -> list[Entry]:
        """Numbers outrank the order of writing."""
        return sorted(self.entries, key=lambda entry: entry.places) if self.is_numbered else self.entries

    def doubt(self, *, may_end: bool) -> str:
        """Missing names go at the end, so unless it `may_end` a list cannot skip a number or say who is last."""
        gaps = [{_joint(token) for token in entry.before} for entry in self.entries[1:]]
        joints = [joint for gap in gaps for joint in [each for each in _JOINTS if each in gap][:1]]
        is_pair = 0 < joints.count("/") < max(len(gaps), 2)
        if any(gap & _TIES for gap in gaps) or is_pair or (len(set(joints)) > 1 and not self.is_numbered):
            return "does not settle on one order"
        if self.is_numbered:
            numbers = [entry.places[0] for entry in self.entries]
            return "" if may_end or max(numbers) - min(numbers) < len(numbers) else "skips a number"
        for place, entry in enumerate(self.entries, 1):
            trails = _places(entry.before[:1]) == [place - 1] and "ordinal" in entry.before[0].senses
            places = entry.places[1:] if trails else entry.places  # "Ann first, then Bob".
            if not set(places) <= {place, _LAST if may_end and entry is self.entries[-1] else place}:
                return "gives a name a place that is not where it stands"
        return ""


def _joint(token: Token) -> str:
    return "," if token.word == "and" else token.word


class RowFinder:
    """`spoken_for` are the tokens that patterns have used, which end a row unless they are in a remark."""

    def __init__(self, tokens: Sequence[Token], spoken_for: Collection[Token], sender: Slot) -> None:
        self._tokens, self._spoken_for, self._sender = tokens, spoken_for, sender

    def rows(self) -> Iterator[Row]:
        at = floor = 0
        while at < len(self._tokens):
            if not self._is_name(at):
                at += 1
                continue
            row = self._row(at, floor)
            at = floor = row.end
            yield row

    def _row(self, at: int, floor: int) -> Row:
        lead = reversed(self._tokens[max(at - 3, floor) : at])
        before = list(takewhile(lambda each: self._may_link(each) and each.word != "\n", lead))[::-1]
        row = Row([Entry(self._tokens[at], before[next((i for i, t in enumerate(before) if _places([t])), 3) :])])
        while True:
            entry = row.entries[-1]
            entry.remark = self._remark(at, is_by_line=bool(entry.places) or "\n" in map(_joint, entry.before))
            row.end = at + 1 + len(entry.remark)
            if (following := self._next_name(row.end)) is None or self._is_signature(following, row):
                return row
            at = following
            row.entries.append(Entry(self._tokens[at], self._tokens[row.end : at]))

    def _word(self, at: int) -> str:
        return self._tokens[at].word if 0 <= at < len(self._tokens) else "\n"

    def _is_name(self, at: int) -> bool:
        token = self._tokens[at]
        if "player" not in token.senses or token in self._spoken_for:
            return False
        is_heading = token.value("player") == self._sender and self._word(at + 1) in (":", "s", "here")
        is_subject = token.senses["player"].weak and self._word(at + 1) in ("down", "know")
        is_a_remark = self._word(at - 1) == "(" or (self._word(at - 1) == "—" and self._word(at - 3) == BULLET)
        is_an_aside = not token.senses["player"].sure and (is_a_remark or self._word(at + 1) == ":")
        return not (is_heading or is_subject or is_an_aside)

    def _may_link(self, token: Token) -> bool:
        is_letter = len(token.word) == 1 and self._word(token.index - 1) == "\n" and self._word(token.index + 1) in ".)"
        return token not in self._spoken_for and "player" not in token.senses and (_is_link(token) or is_letter)

    def _next_name(self, start: int) -> int | None:
        """The name that goes on with the row, if only links come first. A full stop ends it, unless it ends a line."""
        for at in range(start, min(start + _LONGEST_GAP, len(self._tokens))):
            token = self._tokens[at]
            if self._is_name(at):
                return at
            is_stop = token.word in ".!…" and self._word(at + 1) != "\n"
            if not self._may_link(token) or (is_stop and (at == start or self._tokens[at - 1].is_mark)):
                break
        return None

    def _remark(self, at: int, *, is_by_line: bool) -> Sequence[Token]:
        """What is in brackets after a name or, in a list with a name to each line, the rest of the line."""
        rest = list(takewhile(lambda each: each.word != "\n", self._tokens[at + 1 : at + 200]))
        words = [each.word for each in rest]
        if self._next_name(at + 1) in range(at, at + 1 + len(rest)):
            return ()
        aside = words[: words.index(")") + 1] if words[:1] == ["("] and ")" in words else []
        if aside and ":" not in aside and (not is_by_line or self._next_name(at + 1 + len(aside)) is not None):
            return rest[: len(aside)]
        opens_a_line = self._word(at - 1) in ("\n", BULLET) and bool(self._tokens[at].nouns)
        opens_a_line = opens_a_line and self._next_name(at + 1 + len(rest)) is not None
        is_set_off = bool(words) and words[0] in ("—", "-", ":", ",", "(", "because", "since", "for")
        return rest if (is_by_line or opens_a_line) and is_set_off and ":" not in words[1:] else ()

    def _is_signature(self, at: int, row: Row) -> bool:
        is_apart = [each.word for each in self._tokens[row.end : at]].count("\n") > 1
        is_spaced = [each.word for each in row.entries[-1].before].count("\n") > 1
        return self._tokens[at].value("player") == self._sender and is_apart and not is_spaced
