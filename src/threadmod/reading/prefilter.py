"""A quick look at a post's HTML, which spares parsing the many posts that hold nothing for the day to read."""

import re
from html import unescape

from msgspec import Struct

_EMPTIED_QUOTE = "<blockquote>...</blockquote>"
_BOLD_VOTES = [  # Bold that says "vote", or that has other tags in it and so might.
    re.compile(rf"{opening}>[^<]*?(?:vot|<(?!/(?:div|span|b|strong)>))")
    for opening in ("bold[^<>]{0,200}", "<b", "<strong[^<>]{0,200}")
]
_SPLIT_VOTE = re.compile(r"v(?:o?t?<|te|oet|toe|\wote|o\wte)")  # Mistyped, or cut by a change of colour.
_TYPED_TAG = re.compile(r"\[[/\\]?(?:u?v|b\b|unv)")
_COUNT = re.compile(r"v(?:ote ?-?count|cs?\b)")
_UNVOTE = re.compile(r'unvot(?<!bold">unvot)(?<!vote\.">unvot)(?!e[a-z])')  # One that opens a tag or bold is no miss.
_BARE_REQUEST = re.compile(r"(?:extend|extension|shorten)(?! (?!please)\w)")  # Not in the middle of a sentence.
_QUOTED_VOTE = re.compile(
    r""">(?:(?<=bold">)|(?<=vote">)|(?<=vote\.">)|(?<=<strong>))\s?((?i:(?:un)?vote)\b[^<]{0,60})"""
)


class Hints(Struct, frozen=True):
    """What a post's own words may hold. Where one is False, parsing would find nothing of that kind to act on."""

    vote: bool
    petition: bool
    count_request: bool
    near_miss: bool  # Words for `near_misses` to look at.
    html: str  # What is worth parsing. Quotes are half of a thread, so they are emptied if `quoted_vote` covers them.
    quoted_vote: str  # The words of the first vote that was taken out with them.


def prefilter(html: str, convention: str) -> Hints | None:
    """None if there is nothing to read."""
    unquoted = _with_quotes_emptied(html) if "<blockquote" in html else html
    own = unquoted.lower()
    says_vote = "vot" in own
    marked = "<" in own and ("bold" in own or "<b>" in own or "<strong" in own)
    if convention == "red":
        unquoted = html  # Only parsing can tell a quoted red name from other red words.
        marked = marked or "color" in html
        vote = marked or says_vote or "bbvote" in html
    else:
        vote = says_vote and ("bbvote" in own or "vote:" in own or "vote :" in own or (marked and _has_bold_vote(own)))
        vote = vote or bool((marked and _SPLIT_VOTE.search(own)) or ("[" in own and _TYPED_TAG.search(own)))
    says_time = ("x" in own and "exten" in own) or "shorten" in own  # One letter is found far sooner than a word.
    petition = marked and says_time
    count_request = ((says_vote and "count" in own) or "vc" in own) and _COUNT.search(own) is not None
    may_quote_one = unquoted is not html and ("bbvote" in html or 'bold">' in html or "<strong>" in html)
    quoted = _QUOTED_VOTE.search(html) if may_quote_one else None
    quoted_vote = unescape(quoted[1]).strip() if quoted and (not vote or quoted[0] not in unquoted) else ""
    corrects = marked and ("i mean" in own or "meant" in own)
    near_miss = corrects or bool((says_vote and _UNVOTE.search(own)) or (says_time and _BARE_REQUEST.search(own)))
    if vote or petition or count_request or near_miss or quoted_vote:
        return Hints(vote, petition, count_request, near_miss, unquoted, quoted_vote)
    return None


def _has_bold_vote(own: str) -> bool:
    """A pattern that starts with fixed letters is searched for several times faster than one with alternatives."""
    return any(pattern.search(own) for pattern in _BOLD_VOTES)


def _with_quotes_emptied(html: str) -> str:
    kept, depth = [], 0
    for piece in html.split("</blockquote>"):
        before, *opened = piece.split("<blockquote")
        if not depth:
            kept.append(before)
        if depth or opened:
            depth += len(opened) - 1
    return _EMPTIED_QUOTE.join(kept)
