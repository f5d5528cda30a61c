"""Where a force can get to, over land and water."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from threadmod.engine import Slot
from threadmod.rulesets.hedge.accounts import features
from threadmod.rulesets.hedge.campaign import Campaign, Refused
from threadmod.rulesets.hedge.chart import Chart
from threadmod.rulesets.hedge.squares import Square, spread

SCOUT_RANGE = 3


def sailing_range(game: Campaign, slot: Slot, gear: Mapping[str, int], passengers: int) -> int:
    """How far these vessels can take that many. A fleet that needs its boats goes no further than they do."""
    berths = 0
    for name, vessel in sorted(game.tables.vessels.items(), key=lambda item: -item[1].squares):
        extra = sum(feature.berths.get(name, 0) for feature in features(game, slot))
        berths += gear.get(name, 0) * (vessel.carries + extra)
        if berths >= passengers:
            return vessel.squares
    return 0


def by_water(chart: Chart, starts: Iterable[Square], squares: int) -> set[Square]:
    """The shores in range. Open sea is crossed as if it were owned, so land beside it is in reach too."""
    afloat = spread(starts, chart.by_water, squares)
    beside = {near for square in afloat if square in chart.sea for near in chart.adjacent(square)}
    return {square for square in afloat if square not in chart.sea} | beside


def frontier(chart: Chart, land: Collection[Square], sailing: int = 0) -> set[Square]:
    """`land` itself, and every square that can be entered from it."""
    return {near for square in land for near in chart.adjacent(square)} | by_water(chart, land, sailing)


def with_passage(game: Campaign, land: Collection[Square], hosts: Collection[Slot], sailing: int) -> set[Square]:
    """`land`, and as much of the hosts' counties as can be got to from it."""
    open_land = {square for host in hosts for square in game.realm.county(host)}
    return spread(land, lambda square: frontier(game.chart, [square], sailing) & open_land)


def linked(chart: Chart, one: Square, other: Square, sailing: int) -> bool:
    return other in chart.adjacent(one) or other in by_water(chart, [one], sailing)


def route(chart: Chart, starts: Iterable[Square], goal: Square, shun: Collection[Square] = ()) -> list[Square]:
    """A shortest walk, with both ends, which keeps off `shun` where that costs nothing. Empty if there is none."""
    walks = {start: [start] for start in sorted(starts)}
    edge = list(walks)
    while edge and goal not in walks:
        further = []
        for square in sorted(edge, key=lambda square: sum(step in shun for step in walks[square])):
            for near in chart.adjacent(square):
                if near not in walks:
                    walks[near] = [*walks[square], near]
                    further.append(near)
        edge = further
    return walks.get(goal, [])


def scouting_path(
    game: Campaign, land: Collection[Square], named: Sequence[Square], sailing: int, artefacts: Collection[str]
) -> list[Square]:
    """Ruling 22. The squares that a scout walks, with any gaps between the named ones filled in."""
    for square in named:
        check_on_map(game, square)
    stops = [square for square in named if square not in game.chart.sea]
    while stops and stops[0] in land:
        stops.pop(0)
    if not stops:
        raise Refused("it names no land beyond the border")
    occupied = {force.at for force in game.realm.forces if force.units and not force.hidden}
    path = route(game.chart, frontier(game.chart, land, sailing) - set(land), stops[0], occupied)
    for stop in stops[1:]:
        leg = route(game.chart, path[-1:], stop, occupied)
        path = path + leg[1:] if leg else []
    if not path:
        raise Refused("there is no way there on foot")
    most = SCOUT_RANGE + sum(each.scouting for name, each in game.tables.artefacts.items() if name in artefacts)
    if len(path) > most:
        raise Refused(f"the shortest such path is {'-'.join(path)}, and this scout goes {most} squares")
    return path


def check_on_map(game: Campaign, square: Square) -> None:
    if square not in game.chart:
        raise Refused(f"{square} is not on the map")
