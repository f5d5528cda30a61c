"""From a post to the opportunities that a team takes or leaves."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from threadmod.rulesets.heroes.city import Opportunity
from threadmod.rulesets.heroes.prose import (
    HEDGE,
    NEGATION,
    PASS,
    TAKING_BACK,
    Marked,
    Reading,
    find_numbers,
    find_titles,
    is_plain,
)

_TAKING = re.compile(
    r"\b(accept\w*|tak(e|es|ing)|choos\w*|pick\w*|opt\w*|go(ing)? (for|with)|yes|yeah|sure|agree\w*|sign\w*|deal"
    r"|send\w*|want|do it|please)\b"
)
_LEAVING = re.compile(
    rf"{PASS.pattern}|\b(declin\w*|reject\w*|refus\w*|turn\w* (\S+ ){{0,3}}down|no,? thanks?|not interested|neither"
    r"|none|nah|nope|no to|no(?=\W*$))\b"
)
_ORDER_WORD = re.compile(r"offers?|opportunit\w+|options?|these|those|any|gladly|happily|definitely|you")


class Pick(NamedTuple):
    opportunity: str
    choice: str = ""
    taken: bool = True

    def __str__(self) -> str:
        return f"{'take' if self.taken else 'decline'} {self.opportunity}" + (self.choice and f" ({self.choice})")


def picks_for(opportunities: Sequence[Opportunity]) -> list[Pick]:
    return [Pick(each.name, choice) for each in opportunities for choice in each.choices or [""]]


def read_picks(text: str, listed: Sequence[Opportunity], offered: Sequence[Opportunity]) -> Reading[Pick]:
    """`listed` is all of them, as numbered in the thread; `offered` are those open to the team."""
    choices = [pick for pick in picks_for(listed) if pick.choice]
    meanings = [Pick(each.name) for each in listed] + choices
    names = [
        *find_titles(text, [pick.choice or pick.opportunity for pick in meanings]),
        *find_numbers(text, "opportunity", len(listed)),
    ]
    marked = Marked(text, names)
    reading: Reading[Pick] = Reading()
    for sentence in marked.sentences():
        for clause in re.split(r"\bbut\b|(?:,|\band\b)(?= (?:\S+ )?(?:pass|skip|declin|take|accept|reject))", sentence):
            named = marked.names_in(clause)
            meant = [meanings[index] for each in named if each.sure for index in each.meanings]
            before = len(reading.orders)
            _read_clause(reading, clause, meant, offered, is_bare=not re.search(r"\w", marked.text))
            if named and not meant:
                reading.doubt, reading.faint = "it is not clear which opportunity is meant", False
            elif len(reading.orders) > before and HEDGE.search(sentence.replace("thank you", "")):
                reading.doubt, reading.faint = "it is hedged", False
    _check(reading, listed)
    return reading


def _read_clause(
    reading: Reading[Pick], clause: str, meant: list[Pick], offered: Sequence[Opportunity], *, is_bare: bool
) -> None:
    leaves, rest = _LEAVING.search(clause), _LEAVING.sub("", clause)
    takes = _TAKING.search(rest) or (is_bare and meant) or (not leaves and any(pick.choice for pick in meant))
    doubt = "it may take something back" if TAKING_BACK.search(clause) else ""
    if (leaves and takes) or ((leaves or takes) and NEGATION.search(rest)):
        doubt = "it says both yes and no"
    if (leaves or (takes and meant)) and not is_plain(_TAKING.sub("", rest), _ORDER_WORD):
        doubt = doubt or "it has words that may change its meaning"
    if leaves:
        decided = {pick.opportunity for pick in reading.orders}
        names = [pick.opportunity for pick in meant] or [each.name for each in offered if each.name not in decided]
        reading.orders += [Pick(name, taken=False) for name in names]
    elif takes and meant:
        reading.orders += meant
    elif takes and not reading.orders:
        if len(offered) == 1 and re.search(r"\baccept|\b(take|do) (it|the (offer|deal|opportunity))\b|^yes\W*$", rest):
            reading.orders.append(Pick(offered[0].name))
        else:
            doubt = doubt or "it names no opportunity"
    elif meant and not reading.doubt:
        reading.doubt, reading.faint = "it names an opportunity, but gives no answer", True
    if doubt:
        reading.doubt, reading.faint = doubt, False


def _check(reading: Reading[Pick], listed: Sequence[Opportunity]) -> None:
    """Leave one answer for each opportunity, with a choice where it has any."""
    chosen = {pick.opportunity for pick in reading.orders if pick.choice}
    picks = [pick for pick in reading.orders if pick.choice or not pick.taken or pick.opportunity not in chosen]
    reading.orders = list(dict.fromkeys(picks))
    if len({pick.opportunity for pick in reading.orders}) < len(reading.orders):
        reading.doubt, reading.faint = "it gives two answers to one opportunity", False
    elif any(pick.taken and pick not in picks_for(listed) for pick in reading.orders):
        reading.doubt, reading.faint = "it does not say which of the choices", False
