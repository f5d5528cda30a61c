"""From the colour a player asked for to one that can be told from the other lords'."""

import colorsys
import math
import re
import tomllib
from collections.abc import Sequence

from PIL import ImageColor
from rapidfuzz import fuzz, process

from threadmod.paths import packaged

RGB = tuple[int, int, int]

LEAST_DIFFERENCE = 110

_PAINTS = tomllib.loads(packaged(__package__, "paints.toml"))
_LIGHTNESS = {"light": 0.2, "pale": 0.25, "pastel": 0.2, "dark": -0.15, "deep": -0.12, "midnight": -0.22}


def county_colours(asked: Sequence[str]) -> list[RGB]:
    """An earlier lord keeps their shade; a later one who is too close gets the nearest that is not."""
    chosen: list[RGB] = []
    for written in asked:
        wish = named_colour(written)
        options = [wish, *sorted(_palette(), key=lambda spare: difference(spare, wish))] if wish else _palette()
        clearance = {option: min((difference(option, used) for used in chosen), default=999) for option in options}
        clear = [option for option in options if clearance[option] >= LEAST_DIFFERENCE]
        chosen.append(clear[0] if clear else max(options, key=clearance.__getitem__))
    return chosen


def named_colour(written: str) -> RGB | None:
    written = written[:80].lower()
    if code := re.search(r"#([0-9a-f]{6}|[0-9a-f]{3})\b", written):
        return _rgb(code[0])
    words = re.findall("[a-z]+", written)
    known = [*_PAINTS, *ImageColor.colormap]
    names = [name for name in ("".join(words), *words) if name in known]
    for word in words if not names else ():
        if near := process.extractOne(word, known, scorer=fuzz.ratio, score_cutoff=80):
            names.append(near[0])
    if not names:
        return None
    colour = _rgb(_PAINTS.get(names[0], names[0]))
    shift = sum(_LIGHTNESS.get(word, 0) for word in words if word not in names[0])
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
    return _from_hls(hue, min(max(lightness + shift, 0.1), 0.9), saturation) if shift else colour


def difference(one: RGB, other: RGB) -> float:
    """Weighted as the eye weighs them."""
    return math.sqrt(sum(weight * (a - b) ** 2 for weight, a, b in zip((2.5, 4, 2.5), one, other, strict=True)))


def _palette() -> list[RGB]:
    hues = [_from_hls(step * 7 % 24 / 24, lightness, 0.85) for lightness in (0.45, 0.28, 0.7) for step in range(24)]
    return [*hues, (24, 24, 24), (128, 128, 128), (255, 255, 255)]


def _from_hls(hue: float, lightness: float, saturation: float) -> RGB:
    red, green, blue = colorsys.hls_to_rgb(hue, lightness, saturation)
    return round(red * 255), round(green * 255), round(blue * 255)


def _rgb(name: str) -> RGB:
    red, green, blue, *_ = ImageColor.getrgb(name)
    return red, green, blue
