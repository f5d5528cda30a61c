"""The small pictures in symbols.toml. Each is drawn once, large, and shrunk to get smooth edges."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct, toml
from PIL import Image, ImageDraw

from threadmod.fonts import font
from threadmod.paths import packaged
from threadmod.rulesets.hedge.picture.colours import RGB

INK = "#33281c"
_ZOOM = 2
_OUTLINE = 5  # Pixels, before shrinking.


class Stroke(Struct, forbid_unknown_fields=True):
    draw: Literal["line", "shape", "box", "oval", "dome", "question mark"]
    colour: str
    at: list[float]
    width: float = 2.5  # Of a line.
    edge: bool = True


class Symbol(Struct, forbid_unknown_fields=True):
    label: str
    ground: str = ""
    strokes: list[Stroke] = []


SYMBOLS = toml.decode(packaged(__package__, "symbols.toml"), type=dict[str, Symbol])


@lru_cache(maxsize=256)
def sprite(name: str, size: int, flag: RGB = (110, 110, 110)) -> Image.Image:
    """A terrain that a game has added gets the picture of an unusual site."""
    image = Image.new("RGBA", (100 * _ZOOM, 100 * _ZOOM))
    colours: dict[str, str | RGB] = {"ink": INK, "flag": flag}
    for stroke in SYMBOLS.get(name, SYMBOLS["site"]).strokes:
        _paint(ImageDraw.Draw(image), stroke, colours.get(stroke.colour, stroke.colour))
    return image.resize((size, size), Image.Resampling.LANCZOS)


def _paint(pen: ImageDraw.ImageDraw, stroke: Stroke, colour: str | RGB) -> None:
    at, outline = [point * _ZOOM for point in stroke.at], INK if stroke.edge else None
    match stroke.draw:
        case "line":
            pen.line(at, colour, round(stroke.width * _ZOOM), joint="curve")
        case "oval":
            pen.ellipse(at, colour, outline, _OUTLINE)
        case "dome":
            left, top, right, base = at
            pen.chord((left, top, right, 2 * base - top), 180, 360, colour, outline, _OUTLINE)
        case "question mark":
            pen.text((at[0], at[1]), "?", colour, font(68 * _ZOOM), "mm")
        case "shape" | "box":
            if stroke.draw == "box":
                left, top, right, bottom = at
                at = [left, top, right, top, right, bottom, left, bottom]
            pen.polygon(at, colour)
            if outline:
                pen.line(at + at[:4], outline, _OUTLINE, joint="curve")
