"""The sea, shores, rivers and mountains."""

from collections.abc import Iterator
from functools import lru_cache

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from threadmod.rulesets.hedge.chart import Chart, Pair
from threadmod.rulesets.hedge.picture.sprites import SYMBOLS, sprite
from threadmod.rulesets.hedge.squares import Square, position

CELL = 56
SEA, SHALLOWS, SHORE, RIVER = SYMBOLS["water"].ground, "#a5cfdc", "#3f6478", "#4f94b8"

_REACH = 0.17  # How far the sea bites into a coast square.


def corner(square: Square) -> tuple[int, int]:
    row, column = position(square)
    return (column - 1) * CELL, (row - 1) * CELL


def centre(square: Square) -> tuple[int, int]:
    x, y = corner(square)
    return x + CELL // 2, y + CELL // 2


@lru_cache(maxsize=2)
def waters(chart: Chart) -> Image.Image:
    """A layer that is clear wherever there is land."""
    size = (chart.columns * CELL, chart.rows * CELL)
    blocks = Image.new("L", size)
    draw = ImageDraw.Draw(blocks)
    bite = CELL * _REACH
    off_the_map = [beyond for square in chart.coast for beyond in _sea_beyond(chart, square)]
    for x, y in [*map(corner, chart.sea), *off_the_map]:
        draw.rectangle((x - bite, y - bite, x + CELL + bite, y + CELL + bite), 255)
    # Blurring and cutting again rounds the corners of the squares into bays and headlands.
    soft = blocks.filter(ImageFilter.GaussianBlur(CELL / 7))
    layer = Image.new("RGBA", size)
    layer.paste(SHORE, mask=_above(soft, 108))
    layer.paste(SHALLOWS, mask=_above(soft, 134))
    layer.paste(SEA, mask=_above(soft, 235))
    layer.paste(RIVER, mask=ImageChops.subtract(_rivers(chart, size), _above(soft, 134)))
    for square in chart.sea:
        row, column = position(square)
        if (row + 2 * column) % 3 == 0:
            layer.alpha_composite(sprite("water", CELL), corner(square))
    return layer


def _above(soft: Image.Image, level: int) -> Image.Image:
    return soft.point([min(max((value - level) * 24 + 128, 0), 255) for value in range(256)])


def _sea_beyond(chart: Chart, square: Square) -> Iterator[tuple[int, int]]:
    """The corner of each place off the map that a coast square faces. A river that only crosses the edge has none."""
    (row, column), (x, y) = position(square), corner(square)
    linked = [position(near) for near in chart.by_water(square)]
    for down, across in ((-1, 0), (1, 0), (0, -1), (0, 1)):
        on_edge = not (1 <= row + down <= chart.rows and 1 <= column + across <= chart.columns)
        runs_along = any(near_row == row if down else near_column == column for near_row, near_column in linked)
        if on_edge and (runs_along or not linked):
            yield x + across * CELL, y + down * CELL


def _rivers(chart: Chart, size: tuple[int, int]) -> Image.Image:
    """Coast that no sea touches is shown by a river along its links."""
    shore = {square for square in chart.coast if chart.sea.intersection(chart.around(square))}
    inland = {square for square in chart.coast - shore if not any(_sea_beyond(chart, square))}
    mask = Image.new("L", size)
    draw = ImageDraw.Draw(mask)
    for link in chart.water_links:
        if inland.intersection(link) and not _cuts_corner(chart, link):
            draw.line([centre(square) for square in link], 255, 6)
            for square in link:
                draw.circle(centre(square), 3, 255)
                mouths = sorted((_steps(square, near), near) for near in chart.by_water(square) if near in chart.sea)
                if mouths:
                    draw.line([centre(square), centre(mouths[0][1])], 255, 6)
    return _above(mask.filter(ImageFilter.GaussianBlur(2.5)), 128)


def _steps(one: Square, other: Square) -> int:
    return sum(abs(a - b) for a, b in zip(position(one), position(other), strict=True))


def _cuts_corner(chart: Chart, link: Pair) -> bool:
    """Whether a diagonal link only repeats two straight ones."""
    between = set(chart.by_water(link[0])) & set(chart.by_water(link[1]))
    return _steps(*link) == 2 and any(_steps(link[0], via) == _steps(via, link[1]) == 1 for via in between)


def draw_mountains(image: Image.Image, chart: Chart) -> None:
    """Peaks along the edge between two squares, or across the corner between two diagonal ones."""
    peaks = set()
    for one, other in chart.mountains:
        (x, y), (other_x, other_y) = centre(one), centre(other)
        along = ((other_y - y) / CELL, (x - other_x) / CELL)
        spacing = CELL / 3 if _steps(one, other) == 1 else CELL / 6
        for step in (-1, 0, 1):
            peak = ((y + other_y) / 2 + along[1] * step * spacing, (x + other_x) / 2 + along[0] * step * spacing)
            peaks.add((round(peak[0]), round(peak[1]), 24 if step else 30))
    for y, x, size in sorted(peaks):
        picture = sprite("mountain", size)
        image.paste(picture, (x - size // 2, y - size // 2 - 2), picture)
