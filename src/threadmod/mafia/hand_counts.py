"""Reading a vote count by the moderator or the site's own counter, and saying where it differs from ours."""

import re
from collections.abc import Collection

from threadmod.engine import Roster, Slot
from threadmod.mafia.count import target_name
from threadmod.mafia.tally import Tally, Target
from threadmod.reading.names import Found, Names
from threadmod.reading.targets import NOBODY, names_nobody
from threadmod.reading.text import NOT_SAID, Style, Text
from threadmod.reading.thread.news import COUNT_HEADING, NOT_VOTING

_LONGEST_LINE = 600
_MOST_LINES = 200
_DECORATION = re.compile(r"^(?:\s*(?::\w+:|[(\[]?[LE]-\d\b[)\]]?))+")  # Smilies and "L-1" before a wagon.
_DIVIDER = re.compile(r"[\s)\]]*(?:[:(\[<=~|–—-]|\d)")

HandCount = dict[Slot, set[Target]]
"""Each listed player's targets; none for those listed as not voting."""


def read_count(text: Text, names: Names, living: Collection[Slot]) -> HandCount | None:
    """Lines such as "Ann (2): Bob, Cy". None if the post is not a count."""
    said = text.without(NOT_SAID | Style.SPOILER).plain
    if not COUNT_HEADING.search(said):
        return None
    count: HandCount = {}
    for line in said.split("\n")[:_MOST_LINES]:
        if len(line) <= _LONGEST_LINE and (wagon := _wagon(_DECORATION.sub("", line), names, living)):
            for voter in wagon[1]:
                count.setdefault(voter, set()).update(wagon[0])
    return count or None


def _wagon(line: str, names: Names, living: Collection[Slot]) -> tuple[set[Target], list[Slot]] | None:
    mentions = [m for m in names.mentions(line, living) if isinstance(m.match, Found) and m.match.sure]
    slots = [mention.match.slot for mention in mentions if isinstance(mention.match, Found)]
    if not mentions:
        return None
    lead = line[: mentions[0].start]
    if NOT_VOTING.match(lead):
        return set(), slots
    if names_nobody(lead.strip(" 0123456789:()[]-")):
        return {NOBODY}, slots
    if not re.search(r"[^\W\d]{2}", lead) and _DIVIDER.match(line, mentions[0].end):
        return {slots[0]}, slots[1:]
    return None


def differences(count: HandCount, tally: Tally, roster: Roster, whose: str = "you have") -> list[str]:
    ballots = [ballot for wagon in tally.wagons(shown=True).values() for ballot in wagon]
    lines = []
    for voter in sorted(tally.living):
        own = [ballot for ballot in ballots if ballot.voter == voter]
        theirs = count.get(voter, set())
        if theirs == {ballot.target for ballot in own}:
            continue
        yours = " and ".join(target_name(target, roster) for target in sorted(theirs))
        ours = " and ".join(
            f"{target_name(b.target, roster)} ({'by ruling' if b.post is None else f'post {b.number}'})" for b in own
        )
        lines.append(f"{roster.name(voter)}: {whose} {yours or 'no vote'}; threadmod has {ours or 'no vote'}.")
    return lines
