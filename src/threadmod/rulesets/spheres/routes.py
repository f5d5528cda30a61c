"""Finding a route, and the name of the role, in a player's PM."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from threadmod.orders import Grammar, Match, Shaped, Slots, Token, UnclearError, Vocabulary
from threadmod.reading.text import Marked
from threadmod.rulesets.spheres.names import SPHERES, WORD, mentions

Route = tuple[str, ...]

_SHORTEST = 3  # Spheres, unless arrows join them.
_LONGEST_NAME = 80
_PLACING = ("first", "start", "starting", "begin", "then", "next", "last", "finally", "end", "ending", "finish", "add")
_LABELLED = r"\b(?:role(?: name)?|name|character)(?: ?[:=]| is\b) *([^\n]+)"


def in_words(route: Sequence[str], arrow: str = "->") -> str:
    return f" {arrow} ".join(route)


def _labelled_name(match: re.Match[str]) -> str | None:
    return match[1] if len(mentions(match[1])) < _SHORTEST else None


class Routes(Grammar[Route]):
    vocabulary = Vocabulary(
        verbs={
            "going": """take, go, start, begin, end, finish, reach, pass, head, move, accept, pick, choose, cross,
                enter, walk, travel, proceed, continue, hop, step, land, arrive, stop, get, lead, run""",
            "changing": "change, swap, switch, replace",
        },
        phrases={
            "step": """(. | ; | …) (at last | last (of all) | finally | lastly | next | after (that) | in end
            | {ordinal}) ({number} .) ([so | after] [i | we] (will | can) | is) (to)
            (<going> | _ [through | into | via]) (onward | onwards)
            (at | in | from | with | to | into | via | through | past | by | on (to)) (blue | red | flaw)"""
        },
        patterns={
            "route": ["(<changing> (route | it | mine)) [<step> {sphere} (blue | red | flaw | start | end) (first)]+"],
            "edit": [
                "<changing> [[last | {ordinal}] (one | sphere | step) | {old:sphere}] [to | for | with] {sphere}",
                "(<going> (on | at | with | in)) {sphere} [instead of | rather than | in place of] {old:sphere}",
            ],
            "name": ["{name}"],
        },
        cues={
            "filler": "route, path, way, spheres, selections, in order, here [is|are], revise, same (route) as before"
        },
    )
    nouns = {"sphere": SPHERES, "name": Shaped(_LABELLED, _labelled_name)}
    longest = 4000

    def __init__(self, standing: Route = ()) -> None:
        self._route = standing
        self.standing = [standing] if standing else []

    def describe(self, order: Route) -> str:
        return in_words(order)

    def clash(self, earlier: Route, later: Route) -> bool:
        return True

    def match(self, tokens: Sequence[Token]) -> Iterable[Match[Route]]:
        """A row of spheres is an order even among other words, though it is only nouns."""
        self.tokens = tokens
        threes = zip(tokens, tokens[1:], tokens[2:], strict=False)
        asides = {t for a, b, c in threes if a.word + c.word == "()" and b.is_plain for t in (a, b, c)}  # "Slow (ugh)".
        return [replace(match, bare=False) for match in super().match([t for t in tokens if t not in asides])]

    def build(self, name: str, slots: Slots) -> list[Route] | None:
        if name != "route":
            return self._edited(slots) if name == "edit" else []
        route, places = tuple(slots.all("sphere")), [each.index for each in slots.tokens if "sphere" in each.senses]
        links = [{token.word for token in self.tokens[start:end]} for start, end in pairwise(places)]
        has_arrows = any(">" in link for link in links)
        if len(route) < _SHORTEST - has_arrows or slots.tokens[0].is_mark or slots.tokens[0].word == "to":
            return None
        if has_arrows and any(">" not in link and "\n" in link for link in (links[0], links[-1])):
            return None  # A title such as "Mad Hats", on the line above or below.
        if has_arrows and any(link & {".", ";"} for link in links):
            return None
        around = (*self.tokens[: places[0]][-1:], *self.tokens[places[-1] + 1 :][:1])
        if any(token.word == ">" for token in around):
            raise UnclearError("has a step that is not a sphere", [route])
        return [route]

    def _edited(self, slots: Slots) -> list[Route]:
        route, old = self._route, slots.get("old")
        at = (route.index(old) if old in route else -1) if old else slots.get("ordinal", len(route)) - 1
        is_alone = all("sphere" not in token.senses or token in slots.tokens for token in self.tokens)
        if not (is_alone and 0 <= at < len(route)):
            raise UnclearError("changes a route, but not clearly the one that stands")
        return [(*route[:at], slots["sphere"], *route[at + 1 :])]

    def check(self, orders: Sequence[Route], unread: Sequence[Token]) -> None:
        spheres = [token for token in unread if "sphere" in token.senses]
        if not orders and len(spheres) > 1:
            raise UnclearError("names spheres, but not as a route", [tuple(each.value("sphere") for each in spheres)])
        start = min((each.index for each in self.tokens if "sphere" in each.senses and each not in unread), default=0)
        later = [token for token in unread if token.index > start] if orders else []
        if any(token.value("verb") == "changing" and token.senses["verb"].form != "s" for token in later):
            raise UnclearError("may change its own route")
        placed = {token.sentence for token in self.tokens if token.word in _PLACING}
        for token in spheres if orders else ():
            if token.sentence in placed and (sphere := token.value("sphere")) not in orders[0]:
                route = (sphere, *orders[0]) if token.index < start else (*orders[0], sphere)
                raise UnclearError(f"names {sphere} apart from its route", [route])


def role_name(pm: Marked) -> str:
    """A labelled name, or a short line that stands alone above the route. The moderator sees the PM as well."""
    names = list(filter(None, map(_labelled_name, re.finditer(_LABELLED, pm.text, re.IGNORECASE))))
    above = pm.text[: pm.used[0][0]].split("\n")[:-1] if pm.used else []
    lines = (line.strip() for line in reversed(above) if WORD.search(line))
    names += [line for line in lines if len(line) <= _LONGEST_NAME and line[-1] not in ".,:!?"]
    return names[0].strip(' ."')[:_LONGEST_NAME] if names else ""
