"""What players ask of the moderator in the thread: a vote count, or a longer or shorter day."""

import re
from typing import NamedTuple

from threadmod.reading.text import NOT_SAID, Style, Text

_COUNT = r"(?:vote ?-?counts?|vcs?)"
_NAMES_COUNT = re.compile(_COUNT, re.IGNORECASE)
_REACH = 45  # How far from those words a request can begin or end.
_ASKS_FOR_COUNT = re.compile(
    rf"\b(?:(?:can|could|may) (?:we|i|you)|mod|please|requesting|request|need)\b[^.!?\n]{{0,30}}?"
    rf"(?<!the )(?<!your )(?<!last )(?<!that )(?<!this )(?<!my )\b{_COUNT}\b(?! (?:is|was|has|analysis))"
    rf"|\b{_COUNT}\W{{0,3}}(?:please|pl[sz]|plox)\b|^\W{{0,3}}{_COUNT} ?\?",
    re.IGNORECASE | re.MULTILINE,
)
_PETITION = re.compile(
    r"\b(?P<withdraws>un-?|(?:withdraw|retract|cancel|remov)\w* (?:my |the )?)?"
    r"(?P<opposes>(?:oppos\w+|against|no|not|don['’]?t|anti)[ -](?:to |the |an? |any )?)?"
    r"(?:(?P<extend>exten(?:d|ding|sion|tion))|shorten(?:ing)?)\b",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"[^.,;!?\n]+\??")
_TALKS_ABOUT = re.compile(r"\b(?:how|when|why|who|if|was|did|has|does|is|are)\b", re.IGNORECASE)
_LONGEST_REQUEST = 7  # Words. A longer bold sentence is talk about extending.


class Request(NamedTuple):
    words: str
    extend: bool  # Otherwise it is about shortening.
    in_favour: bool | None  # None: the player withdraws what they said before.


def asks_for_count(text: Text) -> bool:
    said = text.said
    near = ((max(found.start() - _REACH, 0), found.end() + _REACH) for found in _NAMES_COUNT.finditer(said))
    return any(_ASKS_FOR_COUNT.search(said, start, end) for start, end in near)


def read_requests(text: Text) -> list[Request]:
    """Requests to extend or shorten, in bold or red, in the order written."""
    said = text.without(NOT_SAID | Style.SPOILER | Style.HIDDEN)
    marked = "".join(span.text if span.style & (Style.BOLD | Style.RED) else "\n" for span in said.spans)
    requests = []
    for clause in _CLAUSE.findall(marked):
        if len(clause.split()) <= _LONGEST_REQUEST and not _TALKS_ABOUT.search(clause):
            for match in _PETITION.finditer(clause):
                in_favour = None if match["withdraws"] else not match["opposes"]
                requests.append(Request(match[0], bool(match["extend"]), in_favour))
    return requests
