"""A quick look at a post's HTML, which spares parsing the many posts that hold nothing for the day to read."""

import re
from typing import NamedTuple

_TAG = re.compile(r"<[^<>]*>")
_TYPED_VOTE = re.compile(r"vote ?(?::|<br|$|[.!])")
_TYPED_TAG = re.compile(r"\[[/\\]?(?:u?v|b\b|unv)")
_VC = re.compile(r"vcs?\b")


class Glance(NamedTuple):
    """What a post may hold. Where one is False, parsing would find nothing of the kind that could count."""

    vote: bool
    petition: bool
    count_request: bool


def glance_at(html: str, convention: str) -> Glance:
    html = html.lower()
    marked = "bold" in html or "<b>" in html or "<strong" in html
    coloured = convention == "red" and "color" in html
    return Glance(
        vote=coloured or "bbvote" in html or _may_say_vote(html, marked, convention),
        petition=(marked or coloured) and ("exten" in html or "shorten" in html),
        count_request="count" in html or "tally" in html or _VC.search(html) is not None,
    )


def _may_say_vote(html: str, marked: bool, convention: str) -> bool:
    if marked:
        words = _TAG.sub("", html)
        if "vot" in words or "ovte" in words or "voet" in words or "vtoe" in words:
            return True
    if convention == "red" and "unvote" in html:
        return True
    return _TYPED_VOTE.search(html) is not None or _TYPED_TAG.search(html) is not None
