"""What the game master can change by hand."""

from typing import Annotated

from threadmod.engine import Amount, File, Prose, Rest, Ruling, Rulings, Slot, ruling
from threadmod.engine.arguments import players
from threadmod.errors import Problem
from threadmod.rulesets.hedge.accounts import RATES, lose, quarters, totals
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.chartfile import read_chart
from threadmod.rulesets.hedge.downfall import time_out
from threadmod.rulesets.hedge.effects import invent, what_is_applied
from threadmod.rulesets.hedge.estate import add_feature
from threadmod.rulesets.hedge.square_ruling import FIELDS, change_square
from threadmod.rulesets.hedge.state import Force, Lord, Tile, add
from threadmod.rulesets.hedge.tables import GOODS, load_tables
from threadmod.rulesets.hedge.words import choose

LARGEST_FIGURE = 9999
_GRANTED = RATES | {"max_army": "max_army"}
_ON_THE_LORD = ("debt", "grudge", "missed")


LordInPlay = Annotated[Slot, players(lambda game: game.realm.living, "has no lord in the game")]
Waiting = Annotated[Slot, players(lambda game: list(game.realm.waiting), "is not on the waiting list")]


def apply(game: Campaign, made: Ruling) -> str:
    """A `Problem` may leave the realm half changed, so try it on a copy first."""
    if made.verb not in REALM_RULINGS.declared:
        raise Problem(f"There is no such ruling here. They are: {', '.join(REALM_RULINGS.declared)}.")
    done = REALM_RULINGS.carry_out(game, made)
    game.reload()
    return done


@ruling("Set a number on a lord's sheet, such as `set Ann gold 7`. `+2` adds to it.")
def _set(game: Campaign, player: LordInPlay, what: Rest, number: Amount) -> None:
    if abs(number.number) > LARGEST_FIGURE:
        raise Problem(f"A figure is at most {LARGEST_FIGURE}.")
    set_figure(game, player, what, number)


def set_figure(game: Campaign, player: Slot, what: str, number: Amount | int) -> None:
    lord, castle = game.realm.lords[player], game.realm.castle(player)
    units = [name for name in game.tables.units if name != "archer"]
    what = choose(what, [*GOODS, *_ON_THE_LORD, *_GRANTED, "defence", "max_defence", *units], game.tables)
    now = _current(game, player, what)
    wanted = number if isinstance(number, int) else number.applied_to(now)
    if wanted < 0:
        raise Problem(f"{lord.name} has {now}, and cannot have fewer than none.")
    if what in GOODS:
        add(lord.stock, {what: wanted - now})
        game.book(player, {what: wanted - now}, "ruling")
    elif what in _ON_THE_LORD:
        setattr(lord, what, wanted)
    elif what in _GRANTED:
        add(lord.granted, {_GRANTED[what]: wanted - now})
    elif what in units:
        _set_units(game, player, what, wanted - now)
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


@ruling(f"Change a square's {', '.join(FIELDS)}.")
def _square(game: Campaign, square: str, what: str, value: Rest) -> None:
    change_square(game, square, what, value)


@ruling("Give a lord an artefact or a castle feature.")
def _grant(game: Campaign, player: LordInPlay, name: Rest) -> None:
    hand_over(game, player, name, granted=True)


@ruling("Take one away.")
def _revoke(game: Campaign, player: LordInPlay, name: Rest) -> None:
    hand_over(game, player, name, granted=False)


def hand_over(game: Campaign, slot: Slot, written: str, *, granted: bool) -> None:
    realm, lord, castle = game.realm, game.realm.lords[slot], game.realm.castle(slot)
    name = choose(written, [*game.tables.artefacts, *game.tables.features], game.tables)
    carried = [artefact for force in realm.forces_of(slot) for artefact in force.artefacts]
    if not granted and name not in (*lord.artefacts, *carried, *(castle.features if castle else ())):
        raise Problem(f"{lord.name} has no {name}.")
    if name in game.tables.artefacts:
        holders: list[Lord | Force | Tile] = [*realm.lords.values(), *realm.forces, *realm.tiles.values()]
        for holder in holders:
            holder.artefacts = [other for other in holder.artefacts if other != name]
        realm.placed = [other for other in realm.placed if other != name]
        if granted:
            lord.artefacts.append(name)
            realm.placed.append(name)
    elif castle is None:
        raise Problem(f"{lord.name} has no castle.")
    elif granted:
        add_feature(game, castle, name)
    else:
        castle.features.remove(name)
        castle.most = max(castle.most - game.tables.features[name].defence, 0)
        castle.defence = min(castle.defence, castle.most)


@ruling("Add an unusual site to the secret list.", rest="NAME: TEXT")
def _site(game: Campaign, text: Prose) -> str:
    return _invent(game, "site", text)


@ruling("Add an artefact to the secret list.", rest="NAME: TEXT")
def _artefact(game: Campaign, text: Prose) -> str:
    return _invent(game, "artefact", text)


def _invent(game: Campaign, kind: str, text: str) -> str:
    if not (name := invent(game, kind, text)):
        raise Problem(f"Write `{kind} NAME: what it does`, with a name that is not taken.")
    return what_is_applied(game, name)


@ruling("Lay a TOML file over the game's tables.")
def _tables(game: Campaign, file: File) -> None:
    load_tables(*game.realm.additions, file, source="the tables file")
    game.realm.additions.append(file)


@ruling("Replace the map with a corrected one.")
def _map(game: Campaign, file: File) -> None:
    chart = read_chart(file, "the map file")
    for square, tile in game.realm.tiles.items():
        if (tile.terrain or game.realm.defenders(square)) and not chart.is_land(square):
            raise Problem(f"{square} is in play, so it must be land on the new map too.")
    game.realm.map_text = file


@ruling("Time a lord out now.")
def _time_out(game: Campaign, player: LordInPlay) -> None:
    time_out(game, player)


@ruling("Take a player off the waiting list.")
def _unlist(game: Campaign, player: Waiting) -> None:
    del game.realm.waiting[player]


REALM_RULINGS = Rulings(globals())
