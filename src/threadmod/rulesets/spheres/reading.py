"""Finding a route, and the name of the role, in a player's PM."""

import re
from itertools import pairwise
from typing import NamedTuple

from threadmod.reading.text import Text
from threadmod.rulesets.spheres.names import WORD, Mention, mentions

MAX_CHARACTERS = 4000
_LONGEST_NAME = 80
_ARROW = re.compile(r"[>→⇒➔➡⟶]")
_LINK = re.compile(r"(?:[\W\d_]|\b(?:and|then|to|into|via|through|finally|blue|red|flaw)\b)*", re.IGNORECASE)
_UNSETTLED = re.compile(r"\?|\b(?:if|unless|or|not|maybe|don'?t|was|instead of|either)\b", re.IGNORECASE)
_TAKEN_BACK = re.compile(
    r"\b(?:actually|instead|swap|replace|change|reverse|scratch|never ?mind|wait)\b", re.IGNORECASE
)
_LABELLED = re.compile(r"\b(?:role(?: name)?|name|character)(?: ?[:=]| is\b) *([^\n]+)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[\n.!?])")


class Submission(NamedTuple):
    route: tuple[str, ...] = ()  # With a doubt, the best guess.
    name: str = ""
    doubt: str = ""  # Completes "The PM ...".


def read_submission(text: Text) -> Submission:
    if text.refused or len(text.said) > MAX_CHARACTERS:
        return Submission(doubt=f"was not read, because {text.refused or f'it is over {MAX_CHARACTERS:,} characters'}")
    said = text.said
    found = list(mentions(said))
    chains = _chains(said, found)
    if not chains:
        doubt = "names spheres, but not as a route" if len(found) > 1 else ""
        labelled = _LABELLED.search(said)
        return Submission(tuple(each.sphere for each in found), _tidy(labelled[1]) if labelled else "", doubt)
    chain = chains[-1]
    before, after = said[: chain[0].start], said[chain[-1].end :]
    route, name = tuple(each.sphere for each in chain), _role_name(before, after)
    lead_in, lead_out = _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]
    if len({tuple(each.sphere for each in other) for other in chains}) > 1:
        return Submission(route, name, "holds more than one route, or a step that is not a sphere")
    if _ARROW.search(lead_in[-3:] + lead_out[:3]):
        return Submission(route, name, "has a step that is not a sphere")
    if _UNSETTLED.search(f"{lead_in} {lead_out}") or _TAKEN_BACK.search(after):
        return Submission(route, name, "may not have settled on its route")
    return Submission(route, name)


def _chains(said: str, found: list[Mention]) -> list[list[Mention]]:
    """Runs of spheres with nothing but links between them. Where a player draws arrows, only arrows link."""
    links = [said[one.end : other.start] for one, other in pairwise(found)]
    has_arrows = any(_ARROW.search(link) and _LINK.fullmatch(link) for link in links)
    chains = [found[:1]]
    for mention, link in zip(found[1:], links, strict=True):
        if _LINK.fullmatch(link) and (_ARROW.search(link) or not has_arrows):
            chains[-1].append(mention)
        else:
            chains.append([mention])
    return [chain for chain in chains if len(chain) > (1 if has_arrows else 2)]


def _role_name(before: str, after: str) -> str:
    """A labelled name, or a short line that stands alone above the route. The moderator sees the PM as well."""
    if labelled := _LABELLED.search(f"{before}\n{after}"):
        return _tidy(labelled[1])
    lines = [line.strip() for line in before.split("\n")[:-1] if WORD.search(line)]
    titles = [line for line in lines if len(line) <= _LONGEST_NAME and line[-1] not in ".,:!?"]
    return titles[-1] if titles else ""


def _tidy(name: str) -> str:
    return name.strip(' ."')[:_LONGEST_NAME]
