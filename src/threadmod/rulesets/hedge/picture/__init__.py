"""The map as players see it: a PNG, or text for a [code] block."""

from threadmod.rulesets.hedge.picture.view import County, MapView, Tile

__all__ = ["County", "MapView", "Tile", "draw_png", "draw_text"]


def draw_png(view: MapView) -> bytes:
    raise NotImplementedError


def draw_text(view: MapView) -> str:
    raise NotImplementedError
