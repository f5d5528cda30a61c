"""The map in plain characters, for a [code] block when there is nowhere to put a picture."""

from string import ascii_uppercase

from threadmod.rulesets.hedge.chart import Chart
from threadmod.rulesets.hedge.picture.view import MapView, Tile, sightings
from threadmod.rulesets.hedge.squares import Square, position, square_at

_TERRAIN = {"marsh": "m", "hill": "h", "forest": "f", "village": "v", "lair": "l", "site": "*", "water": "~"}
_BUILT = {"castle": "#", "fort": "+", "ruin": "%", "mine": "$", "quarry": "q"}
_KEY = """\
Each square: owner, terrain, building, danger.
. unexplored  , unexplored coast  ~ water  ^ mountains
m marsh  h hill  f forest  v village  l lair  * unusual site  _ cleared
# castle  + fort  % ruin  $ mine  q quarry
! foes  x under siege  ? uncertain"""
_NO_TAGS = str.maketrans("[]", "{}")  # So that no name can close the code block.


def draw_text(view: MapView) -> str:
    chart = view.chart
    letters = _letters([county.lord for county in view.counties])
    lines = [view.title, "", "   " + "".join(f"{column:>2}   " for column in range(1, chart.columns + 1))]
    for row in range(1, chart.rows + 1):
        squares = [square_at(row, column) for column in range(1, chart.columns + 1)]
        cells = (_cell(view, square, letters) + _ridge(chart, square, 0, 1, "^") for square in squares)
        lines.append(f"{squares[0][0]}  {''.join(cells)}")
        if (below := "".join(_ridge(chart, square, 1, 0, "^^^^ ") for square in squares)).strip():
            lines.append(f"   {below}")
    lines += ["", _KEY]
    corners = [link for link in sorted(chart.mountains) if link[0][0] != link[1][0] and link[0][1:] != link[1][1:]]
    if corners:
        lines.append("Mountains also block " + ", ".join("/".join(link) for link in corners))
    lines += ["", *(f"{letter} {lord}" for lord, letter in letters.items())]
    lines += ["", *(f"{square:<4}{words}" for square, words in sightings(view))]
    lines += ["", ". ".join(filter(None, (chart.name, chart.note)))]
    return "\n".join(line.rstrip() for line in lines).replace("\n\n\n", "\n\n").translate(_NO_TAGS)


def _letters(lords: list[str]) -> dict[str, str]:
    """A lord's initial if it is free, else another letter of the name."""
    letters: dict[str, str] = {}
    for lord in lords:
        options = [letter for letter in lord.upper() if letter in ascii_uppercase] + list(ascii_uppercase)
        letters[lord] = next((letter for letter in options if letter not in letters.values()), "@")
    return letters


def _cell(view: MapView, square: Square, letters: dict[str, str]) -> str:
    if square in view.chart.sea:
        return "~~~~"
    tile = view.tiles.get(square, Tile())
    unexplored = "," if square in view.chart.coast else "."
    terrain = _TERRAIN.get(tile.terrain, "_" if tile.terrain or tile.owner else unexplored)
    built = _BUILT.get(tile.stronghold or tile.works, " ")
    danger = "x" if tile.besieged else "!" if tile.foes or tile.foe_count else "?" if tile.uncertain else " "
    return f"{letters.get(tile.owner, ' ')}{terrain}{built}{danger}"


def _ridge(chart: Chart, square: Square, down: int, across: int, mark: str) -> str:
    row, column = position(square)
    return mark if (square, square_at(row + down, column + across)) in chart.mountains else " " * len(mark)
