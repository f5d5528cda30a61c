"""The `square` ruling: the game master changes one thing about one square."""

import re
from collections.abc import Callable
from functools import partial
from typing import Literal

from threadmod.errors import Problem
from threadmod.rulesets.hedge.accounts import lose
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.effects import named
from threadmod.rulesets.hedge.exploring import place_site, reveal, settle
from threadmod.rulesets.hedge.squares import Square, parse_square
from threadmod.rulesets.hedge.state import Hold, Tile, add
from threadmod.rulesets.hedge.tables import GOODS
from threadmod.rulesets.hedge.troops import garrison_of, reseat, stand_down
from threadmod.rulesets.hedge.words import choose, read_tally

_WALLS = re.compile(r"(\d{1,3})(?: ?/ ?(\d{1,3}))?")


def change_square(game: Campaign, where: str, what: str, value: str) -> None:
    """What is set by hand is not rolled later, and stays secret until it is explored or `seen` is set."""
    square = parse_square(where)
    if square is None:
        raise Problem(f"Write it like `square K12 terrain forest`. A square has: {', '.join(FIELDS)}.")
    if square not in game.chart or (square in game.chart.sea and game.realm.tile(square).terrain != "water"):
        raise Problem(f"{square} is not land on this map.")
    field = choose(what, FIELDS, game.tables)
    FIELDS[field](game, square, value)
    tile = game.realm.tile(square)
    tile.rolled |= field != "seen"
    if tile.known == "all":
        reveal(game, square)
    _evict(game, square)


def _evict(game: Campaign, square: Square) -> None:
    """Send home whoever can no longer be there."""
    realm, tile = game.realm, game.realm.tile(square)
    for slot in realm.living:
        reseat(game, slot)
    for force in realm.defenders(square):
        walls_gone = force.duty in ("garrison", "sheltering") and not tile.hold
        if force.owner is not None and (force.owner != tile.owner or walls_gone):
            stand_down(game, force)
        elif force.owner is None and (tile.owner is not None or tile.terrain == "water"):
            realm.disband(force)
    for force in realm.attackers(square):
        if force.owner is not None and (force.owner == tile.owner or not tile.hold):
            stand_down(game, force)


def _terrain(game: Campaign, square: Square, value: str) -> None:
    terrain = choose(re.sub("(?i)(?<=marsh)land", "", value), [*game.tables.terrain, "blank", "water"], game.tables)
    if terrain == "site":
        raise Problem(f"Name the site: `square {square} site NAME`.")
    if terrain == "water":
        game.realm.tiles[square] = Tile(known="all")
    tile = game.realm.tile(square)
    tile.terrain, tile.site = terrain, ""


def _owner(game: Campaign, square: Square, value: str) -> None:
    slot = None if value.lower() == "none" else game.roster.find(value)
    if slot is not None and (slot not in game.realm.living or square in game.chart.sea):
        raise Problem(f"{square} cannot go to {value}: it takes a lord in the game, and dry land.")
    tile = game.realm.tile(square)
    tile.owner, tile.known = slot, tile.known if slot is None else "all"


def _works(game: Campaign, square: Square, value: str) -> None:
    game.realm.tile(square).works = choose(value, ("mine", "quarry", "none"), game.tables).replace("none", "")


def _walls(kind: Literal["castle", "fort"], game: Campaign, square: Square, value: str) -> None:
    """A castle keeps its name and features."""
    tile, walls = game.realm.tile(square), _WALLS.fullmatch(value)
    if value.lower() == "none":
        tile.hold = None
    elif not walls or int(walls[1]) > int(walls[2] or walls[1]):
        raise Problem("Give the defence, such as `4/6`, or `none`.")
    else:
        tile.hold = tile.hold if kind == "castle" and tile.hold else Hold(kind, 0, 0)
        tile.hold.kind, tile.hold.defence, tile.hold.most = kind, int(walls[1]), int(walls[2] or walls[1])


def _foes(game: Campaign, square: Square, value: str) -> None:
    units = read_tally(value, game.tables.units, game.tables)
    if units and game.realm.owner(square) is not None:
        raise Problem(f"{square} is in a county. Set its owner to none first, or use `besiegers`.")
    for force in game.realm.defenders(square):
        if force.owner is None:
            game.realm.scatter(force)
    settle(game, square, units)


def _besiegers(game: Campaign, square: Square, value: str) -> None:
    """Wild ones. They attack in the last of the world's steps."""
    units = read_tally(value, game.tables.units, game.tables)
    for force in game.realm.attackers(square):
        if force.owner is not None:
            raise Problem(f"{game.name(force.owner)} is besieging {square}.")
        game.realm.disband(force)
    add(game.realm.force(None, "attacking", square).units, units)


def _garrison(game: Campaign, square: Square, value: str) -> None:
    tile = game.realm.tile(square)
    if tile.owner is None or tile.hold is None or not re.fullmatch(r"\d{1,3}", value, re.ASCII):
        raise Problem("A garrison is a number of armies, in a lord's fort or castle.")
    garrison = garrison_of(game, tile.owner, square)
    lose(game, garrison, {"army": garrison.armies - int(value)}, "ruling")


def _loot(game: Campaign, square: Square, value: str) -> None:
    tile = game.realm.tile(square)
    tile.loot, tile.purses = read_tally(value, [*GOODS, "armies", "artefact"], game.tables), 0


def _site(game: Campaign, square: Square, value: str) -> None:
    name = named(game, "site", value, [*game.tables.sites, "none"])
    if name in game.realm.placed:
        raise Problem(f"{name} is on the map already.")
    game.realm.placed = [other for other in game.realm.placed if other != game.realm.tile(square).site]
    game.realm.placed += [] if name == "none" else [name]
    place_site(game, square, None if name == "none" else name)


def _flag(name: str, game: Campaign, square: Square, value: str) -> None:
    setattr(game.realm.tile(square), name, choose(value, ("yes", "no"), game.tables) == "yes")


def _seen(game: Campaign, square: Square, value: str) -> None:
    choose(value, ["yes"], game.tables)
    reveal(game, square)


FIELDS: dict[str, Callable[[Campaign, Square, str], None]] = {
    "terrain": _terrain,
    "owner": _owner,
    "works": _works,
    "fort": partial(_walls, "fort"),
    "castle": partial(_walls, "castle"),
    "garrison": _garrison,
    "foes": _foes,
    "besiegers": _besiegers,
    "loot": _loot,
    "site": _site,
    "holy": partial(_flag, "holy"),
    "walled": partial(_flag, "walled_up"),
    "seen": _seen,
}
