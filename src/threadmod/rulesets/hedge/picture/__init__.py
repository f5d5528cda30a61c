"""The map as players see it: a PNG, or text for a [code] block."""

from threadmod.rulesets.hedge.picture.png import draw_png
from threadmod.rulesets.hedge.picture.text import draw_text
from threadmod.rulesets.hedge.picture.view import County, MapView, Tile

__all__ = ["County", "MapView", "Tile", "draw_png", "draw_text"]
