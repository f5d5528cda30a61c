"""The map as a picture: the board on the left, the legend on the right."""

import io
import re
from collections import Counter

from PIL import Image, ImageDraw

from threadmod.fonts import font
from threadmod.rulesets.hedge.picture.colours import RGB, county_colours
from threadmod.rulesets.hedge.picture.ground import CELL, centre, corner, draw_mountains, waters
from threadmod.rulesets.hedge.picture.sprites import INK, SYMBOLS, sprite
from threadmod.rulesets.hedge.picture.view import MapView, Tile, sightings
from threadmod.rulesets.hedge.squares import Square, position, square_at

_PAPER, _UNEXPLORED, _FADED = "#f6eeda", SYMBOLS["unexplored"].ground, "#75664e"
_MARGIN, _TOP, _LEGEND = 40, 92, 330
_BADGE, _BORDER = 22, 4
_LINE, _INDENT = 17, 36  # Of a sighting.
_LEAST_HEIGHT = 900


def draw_png(view: MapView) -> bytes:
    shades = county_colours([county.colour for county in view.counties])
    colours = {county.lord: shade for county, shade in zip(view.counties, shades, strict=True)}
    board = _board(view, colours)
    height = max(board.height + _TOP + _MARGIN + 14, _LEAST_HEIGHT)
    page = Image.new("RGB", (board.width + 2 * _MARGIN + _LEGEND, height), _PAPER)
    page.paste(board, (_MARGIN, _TOP))
    _frame(page, view, board.size)
    legend = _Legend(page, board.width + 2 * _MARGIN)
    if colours:
        legend.counties(view, colours)
    legend.key()
    if seen := sightings(view):
        legend.sightings(seen)
    saved = io.BytesIO()
    page.save(saved, "PNG", compress_level=3)
    return saved.getvalue()


def _stamp(image: Image.Image, picture: Image.Image, x: int, y: int) -> None:
    image.paste(picture, (x, y), picture)


def _board(view: MapView, colours: dict[str, RGB]) -> Image.Image:
    chart = view.chart
    board = Image.new("RGB", (chart.columns * CELL, chart.rows * CELL), _UNEXPLORED)
    draw = ImageDraw.Draw(board, "RGBA")
    for square, tile in view.tiles.items():
        x, y = corner(square)
        if tile.terrain or tile.owner:
            ground = tile.terrain in SYMBOLS and SYMBOLS[tile.terrain].ground
            draw.rectangle((x, y, x + CELL, y + CELL), ground or SYMBOLS["blank"].ground)
    _stamp(board, waters(chart), 0, 0)
    _grid(draw, view)
    for square, tile in view.tiles.items():
        if tile.owner in colours:
            _county_square(draw, view, square, colours[tile.owner])
    for square, tile in view.tiles.items():
        _scenery(board, square, tile, colours)
    draw_mountains(board, chart)
    for square, tile in view.tiles.items():
        _badges(board, draw, square, tile)
    return board


def _grid(draw: ImageDraw.ImageDraw, view: MapView) -> None:
    """Heavier lines part the sectors. Unexplored land is labelled, so that nobody has to count squares."""
    chart = view.chart
    for column in range(1, chart.columns):
        heavy = any(band.last == column for band in chart.column_bands)
        draw.line((column * CELL, 0, column * CELL, chart.rows * CELL), (60, 45, 25, 110 if heavy else 40))
    for row in range(1, chart.rows):
        heavy = any(band.last == row for band in chart.row_bands)
        draw.line((0, row * CELL, chart.columns * CELL, row * CELL), (60, 45, 25, 110 if heavy else 40))
    for square in chart.land:
        if square not in view.tiles:
            halo = 2 if square in chart.coast else 0  # A river may run under the label.
            draw.text(centre(square), square, "#b3a27c", font(11), "mm", stroke_width=halo, stroke_fill=_UNEXPLORED)


def _county_square(draw: ImageDraw.ImageDraw, view: MapView, square: Square, colour: RGB) -> None:
    """A wash of the lord's colour, and a border on each side that faces other land."""
    (x, y), (row, column) = corner(square), position(square)
    right, bottom = x + CELL - 1, y + CELL - 1
    draw.rectangle((x, y, right, bottom), (*colour, 46))
    sides = {
        (-1, 0): ((x, y, right, y + _BORDER), (x, y, right, y)),
        (1, 0): ((x, bottom - _BORDER, right, bottom), (x, bottom, right, bottom)),
        (0, -1): ((x, y, x + _BORDER, bottom), (x, y, x, bottom)),
        (0, 1): ((right - _BORDER, y, right, bottom), (right, y, right, bottom)),
    }
    owner = view.tiles[square].owner
    facing = [
        side
        for (down, across), side in sides.items()
        if view.tiles.get(square_at(row + down, column + across), Tile()).owner != owner
    ]
    for band, _ in facing:
        draw.rectangle(band, colour)
    for _, edge in facing:
        draw.line(edge, INK)


def _scenery(board: Image.Image, square: Square, tile: Tile, colours: dict[str, RGB]) -> None:
    x, y = corner(square)
    if tile.stronghold:
        flag = colours.get(tile.owner, (70, 60, 60))
        _stamp(board, sprite(tile.stronghold, CELL - 4, flag), x + 2, y + 1)
        if tile.terrain not in ("", "blank"):
            _stamp(board, sprite(tile.terrain, _BADGE - 4), x + 2, y + 16)
    elif tile.terrain:
        _stamp(board, sprite(tile.terrain, CELL - 8), x + 4, y + 4)


def _badges(board: Image.Image, draw: ImageDraw.ImageDraw, square: Square, tile: Tile) -> None:
    x, y = corner(square)
    far = CELL - _BADGE - 2
    draw.text((x + 4, y + 2), square, INK, font(10), stroke_width=2, stroke_fill=_PAPER)
    if tile.works:
        _stamp(board, sprite(tile.works, _BADGE), x + 3, y + far)
    if tile.besieged or tile.uncertain:
        _stamp(board, sprite("siege" if tile.besieged else "uncertain", _BADGE), x + far, y + 2)
    if tile.foes or tile.foe_count:
        _stamp(board, sprite("foes", _BADGE), x + far, y + far)
    if tile.foe_count:
        where = (x + far, y + far + _BADGE // 2 + 2)
        draw.text(where, str(tile.foe_count), "white", font(13), "rm", stroke_width=2, stroke_fill="#701010")


def _frame(page: Image.Image, view: MapView, size: tuple[int, int]) -> None:
    draw, chart = ImageDraw.Draw(page), view.chart
    right, bottom = _MARGIN + size[0], _TOP + size[1]
    draw.rectangle((_MARGIN - 3, _TOP - 3, right + 2, bottom + 2), outline=INK, width=3)
    draw.text((_MARGIN, 16), _fitted(view.title, 28, page.width - 2 * _MARGIN), INK, font(28))
    for column in range(chart.columns):
        for y in (_TOP - 16, bottom + 16):
            draw.text((_MARGIN + column * CELL + CELL // 2, y), str(column + 1), INK, font(16), "mm")
    for row in range(chart.rows):
        for x in (_MARGIN - 18, right + 18):
            draw.text((x, _TOP + row * CELL + CELL // 2), chr(ord("A") + row), INK, font(16), "mm")
    credit = ". ".join(filter(None, (chart.name, chart.note)))
    draw.text((_MARGIN, page.height - 20), _fitted(credit, 11, page.width - 2 * _MARGIN), _FADED, font(11))


def _fitted(text: str, size: int, width: int) -> str:
    text = " ".join(text[:150].split())
    if font(size).getlength(text) <= width:
        return text
    while font(size).getlength(f"{text}…") > width:
        text = text[:-2]
    return f"{text.rstrip(' ,')}…"


def wrapped(text: str, size: int, width: int) -> list[str]:
    """A number stays on the line of what it counts. Only a word that is wider than a line is cut."""
    lines: list[str] = []
    for word in re.findall(r"(?:\d+ )?\S+", text):
        if lines and font(size).getlength(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(_fitted(word, size, width))
    return lines


class _Legend:
    """Writes down the right-hand side of the page."""

    def __init__(self, page: Image.Image, left: int) -> None:
        self._page, self._draw = page, ImageDraw.Draw(page)
        self._left, self._y = left + 6, _TOP - 26
        self._width = _LEGEND - 30

    def _heading(self, words: str) -> None:
        self._draw.text((self._left, self._y), words, INK, font(16))
        self._draw.line((self._left, self._y + 23, self._left + self._width, self._y + 23), _FADED)
        self._y += 31

    def counties(self, view: MapView, colours: dict[str, RGB]) -> None:
        self._heading("Counties")
        sizes = Counter(tile.owner for tile in view.tiles.values())
        seats = {tile.owner: square for square, tile in view.tiles.items() if tile.stronghold == "castle"}
        for lord, colour in colours.items():
            self._draw.rectangle((self._left, self._y, self._left + 24, self._y + 15), colour, INK)
            self._draw.text((self._left + 32, self._y), _fitted(lord, 13, self._width - 125), INK, font(13))
            facts = ", ".join(filter(None, (seats.get(lord), f"{sizes[lord]} sq.")))
            self._draw.text((self._left + self._width, self._y + 1), facts, _FADED, font(12), "ra")
            self._y += 22
        self._y += 12

    def key(self) -> None:
        self._heading("Key")
        for index, (name, symbol) in enumerate(SYMBOLS.items()):
            x, y = self._left + index % 2 * self._width // 2, self._y + index // 2 * 32
            if symbol.ground:
                self._draw.rectangle((x, y, x + 28, y + 28), symbol.ground, _FADED)
            _stamp(self._page, sprite(name, 27), x + 1, y + 1)
            self._draw.text((x + 36, y + 14), symbol.label, INK, font(13), "lm")
        self._y += (len(SYMBOLS) + 1) // 2 * 32 + 12

    def sightings(self, seen: list[tuple[Square, str]]) -> None:
        """Long entries are wrapped across the legend, and the short ones follow in two columns."""
        self._heading("Sightings")
        half = self._width // 2
        short = [each for each in seen if font(12).getlength(each[1]) <= half - _INDENT - 6]
        rows_left = max((self._page.height - 44 - self._y) // _LINE - 1, 0)  # One is kept for "and 3 more".
        shown = 0
        for square, words in (each for each in seen if each not in short):
            lines = wrapped(words, 12, self._width - _INDENT)
            if len(lines) <= rows_left:
                self._sighting(self._left, self._y, square, lines)
                self._y, rows_left, shown = self._y + len(lines) * _LINE, rows_left - len(lines), shown + 1
        short = short[: 2 * rows_left]
        rows = (len(short) + 1) // 2
        for index, (square, words) in enumerate(short):
            self._sighting(self._left + index // rows * half, self._y + index % rows * _LINE, square, [words])
        if left_out := len(seen) - shown - len(short):
            self._draw.text((self._left, self._y + rows * _LINE), f"and {left_out} more", _FADED, font(12))

    def _sighting(self, x: int, y: int, square: Square, lines: list[str]) -> None:
        self._draw.text((x, y), square, "#a81c1c", font(12))
        for number, line in enumerate(lines):
            self._draw.text((x + _INDENT, y + number * _LINE), line, INK, font(12))
