"""Reading both of a forger's votes from one phrase, which from anyone else would be a doubtful vote."""

import re
from collections.abc import Collection

from threadmod.engine import Slot
from threadmod.reading.names import Found, Names
from threadmod.reading.text import NOT_SAID, Style, Text

_LONGEST = 200
_TWICE = re.compile(r"\b(?:x ?2|2 ?x|twice|both votes|two votes|double vote)\b", re.IGNORECASE)
_JOINS = re.compile(r"(?:\W|\b(?:unvote|votes?|and|on|for)\b)*", re.IGNORECASE)
_UNSURE = re.compile(r"\bor\b|[/?]", re.IGNORECASE)


def both_votes(text: Text, style: Style, names: Names, living: Collection[Slot]) -> list[Slot]:
    """The targets of "Ann and Bob" or "Ann x2", written in `style`. Nothing if the post is not so plain."""
    said = text.without(NOT_SAID | Style.SPOILER | Style.HIDDEN)
    runs = said.runs(style)
    if not runs or sum(map(len, runs)) > _LONGEST:
        return []
    phrase = said.plain[said.plain.find(runs[0]) : said.plain.rfind(runs[-1]) + len(runs[-1])]
    if len(phrase) > _LONGEST or _UNSURE.search(phrase):
        return []
    rest, doubled = _TWICE.subn(" ", " , ".join(runs))
    targets: list[Slot] = []
    for mention in reversed(names.mentions(rest, living)):
        if not (isinstance(mention.match, Found) and mention.match.sure and mention.match.slot in living):
            return []
        if rest[: mention.start].rstrip(": ").lower().endswith("unvote"):
            return []
        targets.insert(0, mention.match.slot)
        rest = rest[: mention.start] + rest[mention.end :]
    targets *= 2 if doubled else 1
    return targets if len(targets) == 2 and _JOINS.fullmatch(rest) else []
