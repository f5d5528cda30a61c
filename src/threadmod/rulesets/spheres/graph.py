"""The graph of spheres, and what makes a route through it."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from threadmod.engine import TextFile
from threadmod.errors import Problem, about
from threadmod.paths import packaged
from threadmod.rulesets.spheres.names import BLUE, RED, WORD, mentions, spheres_in

MOST_LINES = 2000
LONGEST_LINE = 1000


@dataclass(frozen=True)
class RouteFault:
    """templates/spheres/route.j2 words it for the player."""

    kind: str  # `reused`, `red start`, `blue count`, `red end` or `no edge`.
    spheres: tuple[str, ...] = ()

    def __str__(self) -> str:
        return {
            "reused": "it passes twice through {}",
            "red start": "it starts on a flaw, {}",
            "blue count": "it has the wrong number of blue spheres ({})",
            "red end": "it goes on past its last blue sphere, to {}",
            "no edge": "no line joins {}",
        }[self.kind].format(", ".join(self.spheres))


@dataclass(frozen=True)
class Graph:
    edges: frozenset[frozenset[str]]  # They run both ways.
    partial: bool  # A step outside it is then unknown, not illegal.

    def neighbours(self, sphere: str) -> list[str]:
        return [other for other in (*BLUE, *RED) if {sphere, other} in self.edges]

    def missing(self, route: Sequence[str]) -> list[tuple[str, str]]:
        return [step for step in pairwise(route) if set(step) not in self.edges]

    def fault(self, route: Sequence[str], blue: int) -> RouteFault | None:
        """A route starts on a blue sphere, reuses none, and ends on its last blue one (ruling 2)."""
        picked = tuple(sphere for sphere in route if sphere in BLUE)
        if reused := [sphere for at, sphere in enumerate(route) if sphere in route[:at]]:
            return RouteFault("reused", (reused[0],))
        if route and route[0] in RED:
            return RouteFault("red start", (route[0],))
        if len(picked) != blue:
            return RouteFault("blue count", picked)
        if route[-1] in RED:
            return RouteFault("red end", (route[-1],))
        return None if self.partial or not self.missing(route) else RouteFault("no edge", self.missing(route)[0])

    def cheapest(self, wanted: Collection[str], blue: int) -> tuple[str, ...] | None:
        """The route with the fewest flaws among those that take in every sphere wanted."""
        return next((route for route in self.routes(blue, wanted) if set(wanted) <= set(route)), None)

    def routes(self, blue: int, wanted: Collection[str] = ()) -> Iterator[tuple[str, ...]]:
        """Shortest first. Of routes through the same spheres to the same end, only one is given."""
        neighbours = {sphere: self.neighbours(sphere) for sphere in (*BLUE, *RED)}
        spare = blue - len(set(wanted).intersection(BLUE))
        waiting: deque[tuple[str, ...]] = deque((sphere,) for sphere in BLUE)
        seen: set[tuple[frozenset[str], str]] = set()
        while waiting:
            route = waiting.popleft()
            picked = set(route).intersection(BLUE)
            if len(picked.difference(wanted)) > spare:
                continue
            if len(picked) == blue:
                yield route
                continue
            for step in neighbours[route[-1]]:
                if step not in route and (place := (frozenset(route), step)) not in seen:
                    seen.add(place)
                    waiting.append((*route, step))

    def as_dot(self) -> str:
        """For Graphviz."""
        lines = ['label="Partial: only the edges that are known";'] * self.partial
        lines += [f'"{sphere}" [color={"blue" if sphere in BLUE else "red"}];' for sphere in (*BLUE, *RED)]
        lines += [f'"{one}" -- "{other}";' for one, other in sorted(map(sorted, self.edges))]
        return "\n  ".join(["graph spheres {", *lines]) + "\n}"


def load_graph(file: TextFile | None) -> Graph:
    """The moderator's graph, which is taken to be whole, or else the known edges."""
    if file is None:
        return Graph(_edges("known-edges.txt", packaged(__package__, "known-edges.txt")), partial=True)
    return Graph(_edges(file.name, file.text), partial=False)


@cache
def _edges(source: str, text: str) -> frozenset[frozenset[str]]:
    """A line is a chain of spheres or, with a colon, one sphere and its neighbours. Headings may come first."""
    lines = [line.partition("#")[0] for line in text.splitlines()]
    if len(lines) > MOST_LINES or any(len(line) > LONGEST_LINE for line in lines):
        raise Problem(f"{source}: a graph has at most {MOST_LINES} lines of {LONGEST_LINE} characters.")
    edges: set[frozenset[str]] = set()
    for number, line in enumerate(lines, 1):
        if not WORD.search(line) or not (edges or any(mentions(line))):
            continue
        with about(f"{source}: line {number}"):
            chain = spheres_in(line)
        steps = {*map(frozenset, ((chain[0], other) for other in chain[1:]) if ":" in line else pairwise(chain))}
        if not steps or any(len(step) < 2 for step in steps):
            raise Problem(f"{source}: line {number}: an edge joins two different spheres.")
        edges |= steps
    if not edges:
        raise Problem(f"{source}: it lists no edges. Write one a line, like: Kill - Limitation")
    return frozenset(edges)
