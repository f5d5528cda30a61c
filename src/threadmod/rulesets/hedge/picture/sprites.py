"""The small pictures. Each is drawn once, large, on a 100 by 100 grid, and shrunk to get smooth edges."""

from collections.abc import Callable
from functools import lru_cache

from PIL import Image, ImageDraw

from threadmod.fonts import font
from threadmod.rulesets.hedge.picture.colours import RGB

INK = "#33281c"
_STONE, _TIMBER, _BLOOD = "#d9d6cf", "#b07c44", "#a81c1c"
_ZOOM = 2


class Pen:
    """Points are given flat: x, y, x, y."""

    def __init__(self, flag: RGB) -> None:
        self.image = Image.new("RGBA", (100 * _ZOOM, 100 * _ZOOM))
        self.flag = flag
        self._draw = ImageDraw.Draw(self.image)

    def shape(self, fill: str | RGB, *points: float, edge: bool = True) -> None:
        self._draw.polygon([point * _ZOOM for point in points], fill)
        if edge:
            self.line(INK, 2.5, *points, *points[:4])

    def line(self, colour: str, width: float, *points: float) -> None:
        self._draw.line([point * _ZOOM for point in points], colour, round(width * _ZOOM), joint="curve")

    def box(self, fill: str, left: float, top: float, right: float, bottom: float) -> None:
        self.shape(fill, left, top, right, top, right, bottom, left, bottom)

    def oval(self, fill: str, *box: float, edge: bool = True) -> None:
        self._draw.ellipse([point * _ZOOM for point in box], fill, INK if edge else None, 5)

    def dome(self, fill: str, left: float, top: float, right: float, base: float) -> None:
        box = [point * _ZOOM for point in (left, top, right, 2 * base - top)]
        self._draw.chord(box, 180, 360, fill, INK, 5)

    def letter(self, text: str, colour: str) -> None:
        self._draw.text((50 * _ZOOM, 51 * _ZOOM), text, colour, font(68 * _ZOOM), "mm")


def _forest(pen: Pen) -> None:
    for x, y, green in ((50, 12, "#2f7040"), (28, 30, "#3f8a4c"), (72, 32, "#377d45")):
        pen.box("#6b4423", x - 3, y + 42, x + 3, y + 53)
        tiers = (x, y, x + 12, y + 22, x + 7, y + 22, x + 18, y + 44, x - 18, y + 44, x - 7, y + 22, x - 12, y + 22)
        pen.shape(green, *tiers)


def _hill(pen: Pen) -> None:
    pen.dome("#a88f50", 38, 26, 90, 64)
    pen.dome("#c2aa62", 10, 38, 70, 76)
    for x, y in ((50, 52), (56, 60), (76, 40)):
        pen.line("#7a6434", 2.5, x, y, x + 4, y + 8)


def _marsh(pen: Pen) -> None:
    for x, y in ((32, 48), (66, 76)):
        pen.oval("#6fa3ad", x - 23, y - 6, x + 23, y + 8, edge=False)
        for lean, height in ((-11, 20), (0, 28), (11, 21)):
            pen.line("#35552f", 3, x + lean / 3, y, x + lean, y - height)
        pen.line("#6b4423", 6, x, y - 20, x, y - 32)


def _village(pen: Pen) -> None:
    for x, y in ((64, 20), (34, 40)):
        pen.box("#f7efdc", x - 16, y + 20, x + 16, y + 40)
        pen.shape("#b8603a", x - 22, y + 21, x - 10, y + 2, x + 10, y + 2, x + 22, y + 21)
        pen.box("#6b4423", x - 3, y + 28, x + 3, y + 40)


def _lair(pen: Pen) -> None:
    pen.shape("#7d7480", 10, 80, 18, 46, 34, 34, 48, 18, 68, 30, 82, 46, 90, 80)
    pen.dome("#1c1418", 30, 44, 70, 80)
    for x in (41, 53):
        pen.oval("#ffd23c", x, 60, x + 7, 66, edge=False)


def _site(pen: Pen) -> None:
    pen.shape("#9b59d0", 50, 10, 60, 39, 89, 50, 60, 61, 50, 90, 40, 61, 11, 50, 40, 39)
    pen.oval("#fff3b8", 42, 42, 58, 58)


def _blank(pen: Pen) -> None:
    for x, y in ((30, 42), (66, 54), (40, 74)):
        pen.line("#8c9460", 2.5, x - 6, y - 7, x, y, x, y - 10, x, y, x + 6, y - 7)


def _water(pen: Pen) -> None:
    for x, y in ((20, 40), (44, 62)):
        pen.line("#d8ecf2", 2.5, x, y, x + 9, y - 5, x + 18, y, x + 27, y - 5, x + 36, y)


def _mountain(pen: Pen) -> None:
    pen.shape("#9a9088", 4, 86, 50, 10, 96, 86, edge=False)
    pen.shape("#6e655f", 50, 10, 96, 86, 60, 86, 46, 54, edge=False)
    pen.shape("#ffffff", 50, 10, 67, 38, 56, 34, 48, 44, 42, 34, 33, 38, edge=False)
    pen.line(INK, 5, 4, 86, 50, 10, 96, 86)


def _banner(pen: Pen, x: float, y: float) -> None:
    pen.line(INK, 2.5, x, y, x, y + 32)
    pen.shape(pen.flag, x, y, x + 30, y + 2, x + 23, y + 10, x + 30, y + 18, x, y + 18)


def _tower(pen: Pen, x: float, y: float, half: float) -> None:
    notch = half / 3
    top = (x - half, y, x - notch, y, x - notch, y + 7, x + notch, y + 7, x + notch, y, x + half, y)
    pen.shape(_STONE, *top, x + half, 88, x - half, 88)
    pen.line(INK, 3.5, x, y + 14, x, y + 22)


def _castle(pen: Pen) -> None:
    _banner(pen, 48, 5)
    pen.box("#bab6ae", 20, 60, 80, 88)
    for x, y, half in ((50, 34, 14), (21, 46, 11), (79, 46, 11)):
        _tower(pen, x, y, half)
    pen.dome("#4a3220", 41, 66, 59, 88)


def _fort(pen: Pen) -> None:
    _banner(pen, 48, 14)
    for x in range(20, 80, 12):
        pen.shape(_TIMBER, x, 84, x, 52, x + 6, 41, x + 12, 52, x + 12, 84)
    pen.dome("#4a3220", 41, 64, 59, 84)


def _ruin(pen: Pen) -> None:
    pen.shape("#a8a49c", 14, 84, 14, 30, 24, 30, 28, 42, 36, 38, 42, 58, 58, 62, 66, 48, 74, 54, 86, 44, 86, 84)
    pen.dome("#2c2420", 42, 68, 60, 84)


def _mine(pen: Pen) -> None:
    pen.oval("#f5c518", 4, 4, 96, 96)
    pen.line("#6b4423", 10, 28, 76, 64, 32)
    pen.line(INK, 10, 34, 24, 54, 24, 72, 38, 78, 58)


def _quarry(pen: Pen) -> None:
    for x, y in ((6, 52), (50, 52), (28, 16)):
        pen.box("#eeeeea", x, y, x + 44, y + 36)
        pen.line(INK, 6, x, y, x + 44, y, x + 44, y + 36, x, y + 36, x, y)


def _foes(pen: Pen) -> None:
    pen.oval(_BLOOD, 2, 2, 98, 98)
    pen.oval("#ffffff", 24, 18, 76, 66, edge=False)
    pen.shape("#ffffff", 36, 58, 64, 58, 62, 80, 38, 80, edge=False)
    for x in (32, 53):
        pen.oval(INK, x, 38, x + 15, 54, edge=False)


def _siege(pen: Pen) -> None:
    pen.oval("#ff9a1f", 2, 2, 98, 98)
    for side in (-1, 1):
        pen.line(INK, 9, 50 + 26 * side, 22, 50 - 26 * side, 78)
        pen.line(INK, 8, 50 - 4 * side, 76, 50 - 27 * side, 55)


def _uncertain(pen: Pen) -> None:
    pen.oval("#fffaf0", 4, 4, 96, 96)
    pen.letter("?", INK)


_PICTURES: dict[str, Callable[[Pen], None]] = {
    picture.__name__.lstrip("_"): picture
    for picture in (
        *(_forest, _hill, _marsh, _village, _lair, _site, _blank, _water, _mountain),
        *(_castle, _fort, _ruin, _mine, _quarry, _foes, _siege, _uncertain),
    )
}


@lru_cache(maxsize=256)
def sprite(name: str, size: int, flag: RGB = (110, 110, 110)) -> Image.Image:
    """A terrain that a game has added gets the picture of an unusual site."""
    pen = Pen(flag)
    _PICTURES.get(name, _site)(pen)
    return pen.image.resize((size, size), Image.Resampling.LANCZOS)
