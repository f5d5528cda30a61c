"""Whether a majority ends the day at once, where the moderator's rules say."""

import re

from msgspec import Struct

from threadmod.reading.thread.evidence import Evidence

_HAMMER = r"\bhammer(?:s|ing)?(?: votes?| rules?)?"
_OFF = re.compile(
    rf"\b(?:no|without|(?:not|n['’]t) (?:be |use |using |have |allow )?(?:any |a |the )?) ?{_HAMMER}\b(?! yet| has)"
    rf"|{_HAMMER}(?: ?[:=-] ?| (?:are|is|will be) )(?:turned )?(?:off|disabled|no|none)\b"
    rf"|{_HAMMER} (?:are|is|will|do|does)(?: not|n['’]t)\b|{_HAMMER} won['’]t\b"
    r"|\bmajority (?:of (?:the )?votes )?(?:does|will)(?: not|n['’]t) end\b"
    r"|\bdays? (?:only ends?|ends? only) (?:at|on|when) the deadline",
    re.I,
)
_ON = re.compile(
    rf"{_HAMMER}(?: ?[:=-] ?| (?:are|is|will be) )(?:turned )?"
    r"(?:on|enabled|yes|active|allowed|used|in (?:effect|play|use))\b"
    rf"|\b(?:there (?:are|is|will be)|uses?|using|has) (?:a )?{_HAMMER}"
    r"|\b(?:once|when|if|as soon as)\b[^.]{0,60}\bmajority\b[^.]{0,80}\b(?:lynch|eliminat|ends?\b|over\b|twilight)",
    re.I,
)
_ONLY_SOMETIMES = re.compile(r"\b(?:[lm]ylo|[em]e?lo|except|unless|until|day (?:1|one))\b", re.I)


class HammerRule(Struct, frozen=True):
    hammer: bool
    post: int


def find_hammer_rule(evidence: Evidence) -> HammerRule | None:
    """Only the posts before the first vote are read: later, "no hammer" is news and not a rule."""
    first_vote = next(iter(evidence.votes), evidence.posts[-1].number + 1)
    sentences = [
        (number, sentence)
        for number, lines in evidence.lines.items()
        if number < first_vote and evidence.opening
        for line in lines
        for sentence in line.split(". ")
    ]
    for pattern in (_OFF, _ON):
        for number, sentence in sentences:
            if pattern.search(sentence) and not _ONLY_SOMETIMES.search(sentence):
                return HammerRule(pattern is _ON, number)
    return None
