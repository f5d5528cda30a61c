"""What players ask of the moderator in the thread: a vote count, or a longer or shorter day."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby, pairwise
from typing import NamedTuple

from threadmod.orders import Token, Words
from threadmod.orders.lexicons import claimed
from threadmod.orders.tokens import split
from threadmod.reading.text import NOT_SAID, Style, Text

_COUNT = {"count": Words({"count": ["vote count", "vc"]})}
_MAY_BE_COUNT = re.compile(r"v(?:\w*\W*count|\W?c)")
_ASKING = frozenset({"mod", "please", "requesting", "request", "need"})
_MODALS = ("can", "could", "may")
_MAY_ASK = re.compile("|".join([*_ASKING, *_MODALS, "pl[sz]", "plox", r"\?"]))
_A_PAST_COUNT = frozenset({"the", "your", "last", "that", "this", "my"})
_REACH = 7  # Words before "vote count" in which it can be asked for.
_LONGEST_REACH = 200  # Characters.

_EXTENDS = dict.fromkeys(("extend", "extending", "extension", "extention"), True)
_PETITIONS = _EXTENDS | dict.fromkeys(("shorten", "shortening"), False)
_WITHDRAWING = ("withdraw", "retract", "cancel", "remov")
_OPPOSING = frozenset({"oppose", "opposed", "opposes", "opposing", "against", "no", "not", "anti"})
_BETWEEN = frozenset({"-", "to", "the", "a", "an", "any", "my"})
_TALKS_ABOUT = frozenset({"how", "when", "why", "who", "if", "was", "did", "has", "does", "is", "are"})
_LONGEST_REQUEST = 7  # Words. A longer bold sentence is talk about extending.


class Request(NamedTuple):
    words: str
    extend: bool  # Otherwise it is about shortening.
    in_favour: bool | None  # None: the player withdraws what they said before.


def asks_for_count(text: Text) -> bool:
    passages = filter(_MAY_ASK.search, _around_counts(text.said.lower()))
    return any(_asks_in(claimed(words, split(words), _COUNT)) for words in passages)


def _around_counts(said: str) -> Iterator[str]:
    """Only the words within reach, since splitting a whole paragraph costs more than reading a vote."""
    for line in said.splitlines():
        for found in _MAY_BE_COUNT.finditer(line):
            before = line[max(found.start() - _LONGEST_REACH, 0) : found.start()].split(" ")[-_REACH - 3 :]
            after = line[found.start() : found.start() + _LONGEST_REACH].split(" ")[:5]
            yield " ".join(before) + " ".join(after)


def _asks_in(line: Sequence[Token]) -> bool:
    for token in (token for token in line if "count" in token.senses):
        earlier = line[max(token.index - _REACH, 0) : token.index]
        before = [each.word for each in earlier if each.sentence == token.sentence]
        after = [each.word for each in line[token.index + 1 : token.index + 3]]
        is_asked = _ASKING.intersection(before) or any(
            modal in _MODALS and who in ("we", "i", "you") for modal, who in pairwise(before)
        )
        is_spoken_of = _A_PAST_COUNT.intersection(before[-1:]) or {"is", "was", "has", "analysis"} & {*after[:1]}
        is_alone = after[:1] == ["?"] and all(each.is_mark for each in earlier)
        is_begged = next(filter(str.isalpha, after), "") in ("please", "plox")
        if (is_asked and not is_spoken_of) or is_alone or is_begged:
            return True
    return False


def read_requests(text: Text) -> list[Request]:
    """Requests to extend or shorten, in bold or red, in the order written."""
    said = text.without(NOT_SAID | Style.SPOILER | Style.HIDDEN)
    marked = "".join(span.text if span.style & (Style.BOLD | Style.RED) else "\n" for span in said.spans)
    if not any(word in marked.lower() for word in _PETITIONS):
        return []
    clauses = (list(run) for _, run in groupby(split(marked), lambda token: token.word in ".,;!?…\n"))
    return [request for clause in clauses for request in _requests_in(clause, marked)]


def _requests_in(clause: Sequence[Token], text: str) -> Iterator[Request]:
    words = [token.word for token in clause if not token.is_mark]
    if len(words) > _LONGEST_REQUEST or _TALKS_ABOUT.intersection(words):
        return
    for at, token in enumerate(clause):
        if (word := token.word.removeprefix("un")) not in _PETITIONS:
            continue
        before = next(dropwhile(lambda each: each.word in _BETWEEN, reversed(clause[:at])), token)
        withdraws = word != token.word or before.word == "un" or before.word.startswith(_WITHDRAWING)
        opposes = before.word in _OPPOSING
        first = before if word == token.word and (withdraws or opposes) else token
        yield Request(text[first.start : token.end], _PETITIONS[word], None if withdraws else not opposes)
