"""Words that count for nothing, though their author may think that they have changed a vote or made a request."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from threadmod.reading.text import NOT_SAID, Style, Text

_CORRECTS = re.compile(r"\bI mean[t]?(?: to (?:vote|say|type)(?: for)?)?\W*$|\bmeant\W*$", re.IGNORECASE)
_WILL_UNVOTE = re.compile(
    r"\bI(?:['’]m| am|['’]ll| will| shall)?(?: (?:going to|gonna|just|now|also|think I['’]ll))* unvot(?:e|ing)\b"
    r"(?![^.!?\n]{0,40}\b(?:if|when|once|unless|later|tomorrow)\b)|^\W{0,3}unvot(?:e|ing)(?: for now)?[.! ]*$",
    re.IGNORECASE | re.MULTILINE,
)
_CONDITION = re.compile(r"\b(?:if|when|once|unless|should|why|before|until)\b[^.!?\n]*$", re.IGNORECASE)
_BARE_REQUEST = re.compile(
    r"(?:^|(?<=[.!?] ))(?:(?:also|and|so|ok|okay),? )?"
    r"((?:oppose )?(?:extend|extension|shorten))(?:,? please)? *(?:[.!]|$)",
    re.IGNORECASE | re.MULTILINE,
)
_UNSEEN = int(NOT_SAID | Style.SPOILER | Style.HIDDEN)
_MARKED = int(Style.BOLD | Style.RED | Style.VOTE_TAG)
_LONGEST_NAME = 40
_LONGEST_LEAD = 80


class NearMiss(NamedTuple):
    words: str
    why: str
    changes_vote: bool = True
    name: str = ""  # Whom it may be a vote for.


def near_misses(text: Text, *, red: bool) -> Iterator[NearMiss]:
    """Each pattern is slow, so it is tried only where its key word is."""
    spans = [span for span in text.spans if not int(span.style) & _UNSEEN]
    style = "red" if red else "bold"
    for lead, span in pairwise(spans):
        name, before = span.text.strip(), lead.text[-40:]
        could_correct = "mean" in before.lower() and Style.BOLD in span.style and 0 < len(name) <= _LONGEST_NAME
        if could_correct and (found := _CORRECTS.search(before)):
            yield NearMiss(f"{found[0].strip()} {name}", "it is not written as a vote", name=name)
    plain = "".join(["\0" if int(span.style) & _MARKED else span.text for span in spans])
    lowered = plain.lower()
    first = lowered.find("unvot")
    for found in _WILL_UNVOTE.finditer(plain, max(first - _LONGEST_LEAD, 0)) if first >= 0 else ():
        if not _CONDITION.search(plain[max(found.start() - _LONGEST_LEAD, 0) : found.start()]):
            yield NearMiss(found[0].strip(), f"it is not in {style}")
            break
    if ("exten" in lowered or "shorten" in lowered) and (found := _BARE_REQUEST.search(plain)):
        yield NearMiss(found[1], "it is not in bold", changes_vote=False)
