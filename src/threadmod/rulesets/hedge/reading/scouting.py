"""Clauses that send scouts out."""

from itertools import pairwise

from msgspec.structs import replace

from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading.clauses import Clause, Unclear
from threadmod.rulesets.hedge.reading.context import Context
from threadmod.rulesets.hedge.reading.moves import head_count, just_built, kit_of
from threadmod.rulesets.hedge.reading.tokens import Token
from threadmod.rulesets.hedge.squares import Square, distance

SCOUT_RANGE = 3


def scout(clause: Clause, context: Context) -> list[o.Order]:
    squares = clause.take("square")
    if not squares:
        raise Unclear("Which squares are scouted?")
    if any(clause.lead(square).text.lower() == "from" for square in squares) and len(squares) != SCOUT_RANGE:
        raise Unclear("Is the square it starts from part of the scout's path?")
    scouts = head_count(clause) if len(clause.find("number", "armies")) < 2 else _tally(clause)
    if scouts > 1:
        context.may_run_twice = False
        scouts = 1 if _heads_a_list(clause, context) else scouts
    paths = _paths(clause, squares, scouts)
    context.double_runs |= bool(clause.take("runs", "twice")) or (context.may_run_twice and scouts * 2 == len(paths))
    if scouts == 1 and clause.has("each"):
        if len(paths) == 1 and len(paths[0]) > SCOUT_RANGE:
            raise Unclear("Which squares does each scout cover?")
        paths = paths if len(paths) > 1 else [(square,) for square in paths[0]]
        scouts = len(paths)
    kit = just_built(clause, context) | kit_of(clause, context)
    if scouts not in (0, len(paths)) and not (context.double_runs and scouts * 2 == len(paths)):
        raise Unclear("A scouting run takes one army: which runs are meant?")
    if set(kit) - {"boats", "ships", "artefacts"} or (kit and len(paths) > 1):
        raise Unclear("What goes with which scout?")
    for path in paths:
        _check_path(path, aided=bool(kit))
    if len(paths) == 1 and not scouts and not kit and _walks_on(clause, context, paths[0]):
        return []
    return [o.Scout(path, **kit) for path in paths]


def _check_path(path: tuple[Square, ...], aided: bool) -> None:
    for one, other in pairwise(path):
        if distance(one, other) != 1:
            raise Unclear(f"{one} and {other} are not adjacent: what is the scout's path?")
    if len(path) > SCOUT_RANGE and not aided:
        raise Unclear(f"A scout covers {SCOUT_RANGE} squares: which are meant?")


def _walks_on(clause: Clause, context: Context, path: tuple[Square, ...]) -> bool:
    """Lengthen the run before, in "a boat takes my scout to T10, and from there he explores S10"."""
    entry = context.entries[-1] if context.entries else None
    if entry is None or entry.line != context.line or not isinstance(run := entry.order, o.Scout):
        return False
    resumes = (clause.has("from") and clause.has("there")) or any(
        t.text.lower() in ("he", "she") for t in clause.tokens
    )
    resumes |= bool(run.boats or run.ships) and len(run.path) == 1  # So far it has only landed.
    if resumes and len(run.path) < SCOUT_RANGE and distance(run.path[-1], path[0]) <= 1:
        entry.order = replace(run, path=tuple(dict.fromkeys(run.path + path)))
        return True
    return False


def _heads_a_list(clause: Clause, context: Context) -> bool:
    """In "two scouts: one goes K9-K8, the other L9-L8" the first count is shared with the clauses that follow."""
    ones = [token for token in clause.tokens if token.count == 1 and Clause(clause.before(token)).has("break")]
    return len(ones) == 1 and any(s.start > clause.tokens[-1].start for s in context.nearby.find("square"))


def _tally(clause: Clause) -> int:
    """The scouts in "two scouts: one to K12..., one to L12..."."""
    return max(token.count or 0 for token in clause.take("number", "armies"))


def _lists(clause: Clause, squares: list[Token]) -> list[tuple[Square, ...]]:
    """Cut wherever the punctuation changes: "K9, K8, K7 and L9, L8", "K9-K8 / L9-L8"."""
    gaps = [
        [token.text for token in clause.tokens if one.start < token.start < other.start]
        for one, other in pairwise(squares)
    ]
    lists = [[Square(squares[0].value)]]
    for gap, square in zip(gaps, squares[1:], strict=True):
        if gap != gaps[0]:
            lists.append([])
        lists[-1].append(Square(square.value))
    return [tuple(run) for run in lists]


def _paths(clause: Clause, squares: list[Token], scouts: int) -> list[tuple[Square, ...]]:
    """Squares joined by dashes or arrows are one run. So is a plain list, unless each has its own scout."""
    if len(squares) > SCOUT_RANGE and len(lists := _lists(clause, squares)) > 1 and min(map(len, lists)) > 1:
        return lists
    chains: list[list[Token]] = []
    for square in squares:
        joiner = clause.before(square, 2)
        if chains and len(joiner) == 2 and joiner[0] is chains[-1][-1] and joiner[1].means("link", "arrow"):
            chains[-1].append(square)
        else:
            chains.append([square])
    if len(chains) > 1 and (scouts == len(chains) or all(len(chain) > 1 for chain in chains)):
        return [tuple(Square(square.value) for square in chain) for chain in chains]
    if len(squares) > 1 and clause.lead(squares[1]).means("via") and not clause.lead(squares[0]).means("via", "from"):
        far_end_first = clause.lead(squares[1]).text.lower() == "via" or clause.lead(squares[0]).means("to")
        far_end_first &= not any(token.text.lower() == "then" for token in clause.after(squares[0], 2))
        if far_end_first and not any(clause.lead(square).means("to") for square in squares[2:]):
            squares = [*squares[1:], squares[0]]
    return [tuple(dict.fromkeys(Square(square.value) for square in squares))]
