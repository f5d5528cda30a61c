"""A made-up middle game, for looking at and timing the map."""

import random

from threadmod.rulesets.hedge.chartfile import read_chart, shipped_map
from threadmod.rulesets.hedge.picture import County, MapView, Tile

LORDS = {
    "Aldith": ("A14", "red"), "Brannoc": ("C15", "Royal Blue"), "Cerys": ("E13", "yellow"),
    "Dunstan": ("F15", "dark green"), "Elowen": ("H13", "purple"), "Fulk": ("I15", "black"),
    "Gisèle": ("K14", "hot pink"), "Hob": ("M13", "orange"), "Isolde": ("N15", "teal"),
    "Jory": ("P13", "white"), "Kenna": ("Q15", "red"), "Lambert": ("T13", "tartan"),
}  # fmt: skip
FOES = [("3 wolves", 3), ("a dragon", 1), ("2 Thornish", 2), ("5 Squelsh", 5), ("a bog hag, 3 bog cats", 4)]


def middle_game(seed=3, turns=8):
    chance, chart = random.Random(seed), read_chart(shipped_map(), "map")
    tiles = {seat: Tile("blank", lord, "castle") for lord, (seat, _) in LORDS.items()}

    def frontier(lord):
        own = [square for square, tile in tiles.items() if tile.owner == lord]
        return [near for square in own for near in chart.adjacent(square) if near not in tiles]

    for turn in range(turns + 4):
        for lord in LORDS:
            if squares := frontier(lord):
                square = min(chance.choices(squares, k=3), key=lambda square: int(square[1:]))
                tiles[square] = _held(chance, lord) if turn < turns else _wild(chance)
    return MapView(chart, "Hedge Lords: turn 9", tuple(County(lord, at[1]) for lord, at in LORDS.items()), tiles)


def _held(chance, lord):
    terrain = chance.choice(["marsh", "hill", "forest", "village"])
    works = chance.choice(["mine", "quarry", ""]) if terrain == "hill" else ""
    return Tile(terrain, lord, "fort" if not works and chance.random() < 0.12 else "", works)


def _wild(chance):
    terrain = chance.choice(["marsh", "hill", "forest", "village", "forest", "lair", "site"])
    if terrain == "site":
        return Tile(terrain, site="The Weeping Stones")
    if chance.random() < 0.3:
        return Tile(terrain, uncertain=True)
    foes, count = chance.choice(FOES)
    fort = "Thornish" in foes
    return Tile(terrain, stronghold="fort" * fort, foes=foes, foe_count=count, besieged=fort and chance.random() < 0.6)
