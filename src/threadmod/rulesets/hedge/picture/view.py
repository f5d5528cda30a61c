"""What everyone knows of the map. Nothing else reaches the drawing."""

from msgspec import Struct

from threadmod.rulesets.hedge.chart import Chart
from threadmod.rulesets.hedge.squares import Square, position


class County(Struct, frozen=True):
    lord: str
    colour: str  # As the player typed it.


class Tile(Struct, frozen=True):
    terrain: str = ""  # marsh, hill, forest, village, lair, site, blank or water (flooded); empty if unknown.
    owner: str = ""  # A `County.lord`.
    stronghold: str = ""  # castle, fort or ruin.
    works: str = ""  # mine or quarry.
    foes: str = ""  # Who is known to be there, in words: "3 wolves, a giant".
    foe_count: int = 0
    site: str = ""  # An unusual site's name.
    besieged: bool = False
    uncertain: bool = False  # Drawn with `?`: only the terrain is known, or new inhabitants may have moved in.


class MapView(Struct, frozen=True):
    chart: Chart
    title: str
    counties: tuple[County, ...] = ()  # In order of sign-up, so that each keeps its shade.
    tiles: dict[Square, Tile] = {}  # A square left out is unexplored.


def sightings(view: MapView) -> list[tuple[Square, str]]:
    """Named sites and known foes, the strongest first."""
    ranked = sorted(view.tiles.items(), key=lambda item: (-item[1].foe_count, position(item[0])))
    return [(square, ": ".join(filter(None, (t.site, t.foes)))) for square, t in ranked if t.site or t.foes]
