"""A quick look at a post's HTML, which spares parsing the many posts that hold nothing for the day to read."""

import re
from html import unescape
from typing import NamedTuple

_QUOTE_EDGE = re.compile(r"<(/?)blockquote")
_SPLIT_VOTE = re.compile(r"v(?:o?t?<|te|oet|toe|\wote|o\wte)")  # Mistyped, or cut by a change of colour.
_TYPED_VOTE = re.compile(r"vote ?:")
_TYPED_TAG = re.compile(r"\[[/\\]?(?:u?v|b\b|unv)")
_COUNT = re.compile(r"v(?:ote ?-?count|cs?\b)")
_QUOTED_VOTE = re.compile(
    r""">(?:(?<=bold">)|(?<=vote">)|(?<=vote\.">)|(?<=<strong>))\s?((?i:(?:un)?vote)\b[^<]{0,60})"""
)


class Glance(NamedTuple):
    """What a post's own words may hold. Where one is False, parsing would find nothing of that kind to act on."""

    vote: bool
    petition: bool
    count_request: bool
    quoted_vote: str  # With no vote of its own, the words of one that it quotes.


def glance_at(html: str, convention: str) -> Glance | None:
    """None if there is nothing to read."""
    own = (_outside_quotes(html) if "<blockquote" in html else html).lower()
    tagged = "<" in own
    marked = tagged and ("bold" in own or "<b>" in own or "<strong" in own)
    if convention == "red":
        marked = marked or "color" in html
        vote = marked or "vot" in own or "bbvote" in html
    else:
        vote = _may_say_vote(own, marked)
    petition = marked and ("exten" in own or "shorten" in own)
    count_request = ("count" in own or "vc" in own) and _COUNT.search(own) is not None
    quoted = None if vote or len(own) >= len(html) else _QUOTED_VOTE.search(html)
    if vote or petition or count_request or quoted:
        return Glance(vote, petition, count_request, unescape(quoted[1]).strip() if quoted else "")
    return None


def _may_say_vote(own: str, marked: bool) -> bool:
    if "vot" in own and (marked or "bbvote" in own or _TYPED_VOTE.search(own)):
        return True
    return bool((marked and _SPLIT_VOTE.search(own)) or ("[" in own and _TYPED_TAG.search(own)))


def _outside_quotes(html: str) -> str:
    before, _, quote = html.partition("<blockquote")
    if "<blockquote" not in quote:
        return before + quote.partition("</blockquote>")[2]
    first, *rest = _QUOTE_EDGE.split(html)
    kept, depth = [first], 0
    for closing, piece in zip(rest[::2], rest[1::2], strict=True):
        depth += -1 if closing else 1
        if depth <= 0:
            kept.append(piece)
    return "".join(kept)
