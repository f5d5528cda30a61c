"""What the game master can change by hand."""

import re
from collections.abc import Callable, Sequence

from threadmod.engine import Ruling, Slot
from threadmod.errors import Problem
from threadmod.rulesets.hedge.accounts import lose, quarters, totals
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.chartfile import read_chart
from threadmod.rulesets.hedge.downfall import time_out
from threadmod.rulesets.hedge.estate import add_feature
from threadmod.rulesets.hedge.exploring import invent
from threadmod.rulesets.hedge.redraw import FIELDS, change_square
from threadmod.rulesets.hedge.state import Force, Lord, Tile, add
from threadmod.rulesets.hedge.tables import GOODS, load_tables
from threadmod.rulesets.hedge.words import choose

USAGE = {
    "set LORD WHAT NUMBER": "Set a number on a lord's sheet, such as `set Ann gold 7`. `+2` adds to it.",
    "square SQUARE WHAT VALUE": f"Change a square's {', '.join(FIELDS)}.",
    "grant LORD NAME": "Give a lord an artefact or a castle feature.",
    "revoke LORD NAME": "Take one away.",
    "site NAME: TEXT": "Add an unusual site to the secret list.",
    "artefact NAME: TEXT": "Add an artefact to the secret list.",
    "tables --file FILE": "Lay a TOML file over the game's tables.",
    "map --file FILE": "Replace the map with a corrected one.",
    "time-out LORD": "Time a lord out now.",
    "after RULING": "Make any of the rulings above once the turn has been played, before its report.",
    "prose TEXT": "Add your own BBCode, or a --file of it, to the top of the next report.",
    "prose-for LORD TEXT": "The same, in that lord's part of the report.",
    "finish": "End the game with this turn, and score it.",
}

_NUMBER = re.compile(r"[+-]?\d{1,4}")
_RATES = {
    "income": "gold",
    "recruitment": "armies",
    "wood_production": "wood",
    "stone_production": "stone",
    "max_army": "max_army",
}
_ON_THE_LORD = ("debt", "grudge", "missed")


def apply(game: Campaign, ruling: Ruling) -> None:
    """A `Problem` may leave the realm half changed, so try it on a copy first."""
    if ruling.verb not in _RULINGS:
        raise Problem(f"There is no such ruling here. They are: {', '.join(_RULINGS)}.")
    _RULINGS[ruling.verb](game, ruling)
    game.reload()


def lord_and_rest(game: Campaign, words: Sequence[str]) -> tuple[Slot, Sequence[str]]:
    if not words:
        raise Problem("Name a lord, by their player's account.")
    slot = game.roster.find(words[0])
    if slot not in game.realm.living:
        raise Problem(f"{game.roster.name(slot)} has no lord in the game.")
    return slot, words[1:]


def _set(game: Campaign, ruling: Ruling) -> None:
    slot, rest = lord_and_rest(game, ruling.words)
    if len(rest) < 2 or not _NUMBER.fullmatch(rest[-1]):
        raise Problem("Write it like `set Ann gold 7`, or `set Ann gold +2`.")
    lord, castle = game.realm.lords[slot], game.realm.castle(slot)
    units = [name for name in game.tables.units if name != "archer"]
    what = choose(" ".join(rest[:-1]), [*GOODS, *_ON_THE_LORD, *_RATES, "defence", "max_defence", *units], game.tables)
    now = _current(game, slot, what)
    wanted = int(rest[-1]) + (now if rest[-1][0] in "+-" else 0)
    if wanted < 0:
        raise Problem(f"{lord.name} has {now}, and cannot have fewer than none.")
    if what in GOODS:
        add(lord.stock, {what: wanted - now})
        game.book(slot, {what: wanted - now}, "ruling")
    elif what in _ON_THE_LORD:
        setattr(lord, what, wanted)
    elif what in _RATES:
        add(lord.granted, {_RATES[what]: wanted - now})
    elif what in units:
        _set_units(game, slot, what, wanted - now)
    elif castle is None:
        raise Problem(f"{lord.name} has no castle.")
    elif what == "defence":
        castle.defence, castle.most = wanted, max(castle.most, wanted)
    else:
        castle.defence, castle.most = min(castle.defence, wanted), wanted


def _current(game: Campaign, slot: Slot, what: str) -> int:
    lord = game.realm.lords[slot]
    special = sum(force.units.get(what, 0) for force in game.realm.forces_of(slot))
    numbers = lord.stock | {name: getattr(lord, name) for name in _ON_THE_LORD} | totals(game, slot)
    return int(numbers.get(what, special))


def _set_units(game: Campaign, slot: Slot, name: str, change: int) -> None:
    """They come and go at the castle, and then from whichever forces have them."""
    home = quarters(game, slot)
    if change > 0:
        add(home.units, {name: change})
        game.book(slot, {"armies" if name == "army" else name: change}, "ruling")
    elsewhere: list[Force] = [f for f in game.realm.forces_of(slot) if f is not home and f.base is None]
    for force in (home, *elsewhere):
        taken = min(max(-change, 0), force.units.get(name, 0))
        lose(game, force, {name: taken}, "ruling")
        change += taken


def _grant_or_revoke(game: Campaign, ruling: Ruling) -> None:
    slot, rest = lord_and_rest(game, ruling.words)
    realm, lord, castle = game.realm, game.realm.lords[slot], game.realm.castle(slot)
    name = choose(" ".join(rest), [*game.tables.artefacts, *game.tables.features], game.tables)
    carried = [artefact for force in realm.forces_of(slot) for artefact in force.artefacts]
    if ruling.verb == "revoke" and name not in (*lord.artefacts, *carried, *(castle.features if castle else ())):
        raise Problem(f"{lord.name} has no {name}.")
    if name in game.tables.artefacts:
        holders: list[Lord | Force | Tile] = [*realm.lords.values(), *realm.forces, *realm.tiles.values()]
        for holder in holders:
            holder.artefacts = [other for other in holder.artefacts if other != name]
        realm.placed = [other for other in realm.placed if other != name]
        if ruling.verb == "grant":
            lord.artefacts.append(name)
            realm.placed.append(name)
    elif castle is None:
        raise Problem(f"{lord.name} has no castle.")
    elif ruling.verb == "grant":
        add_feature(game, castle, name)
    else:
        castle.features.remove(name)
        castle.most = max(castle.most - game.tables.features[name].defence, 0)
        castle.defence = min(castle.defence, castle.most)


def _invent(game: Campaign, ruling: Ruling) -> None:
    if not invent(game, ruling.verb, f"{ruling.text} {ruling.body}"):
        raise Problem(f"Write `{ruling.verb} NAME: what it does`, with a name that is not taken.")


def _tables(game: Campaign, ruling: Ruling) -> None:
    if not ruling.body.strip():
        raise Problem("Give the tables with --file.")
    load_tables(*game.realm.additions, ruling.body, source="the tables file")
    game.realm.additions.append(ruling.body)


def _map(game: Campaign, ruling: Ruling) -> None:
    chart = read_chart(ruling.body, "the map file")
    for square, tile in game.realm.tiles.items():
        if (tile.terrain or game.realm.defenders(square)) and not chart.is_land(square):
            raise Problem(f"{square} is in play, so it must be land on the new map too.")
    game.realm.map_text = ruling.body


_RULINGS: dict[str, Callable[[Campaign, Ruling], None]] = {
    "set": _set,
    "square": change_square,
    "grant": _grant_or_revoke,
    "revoke": _grant_or_revoke,
    "site": _invent,
    "artefact": _invent,
    "tables": _tables,
    "map": _map,
    "time-out": lambda game, ruling: time_out(game, lord_and_rest(game, ruling.words)[0]),
}
