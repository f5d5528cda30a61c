"""A game that was begun by hand, from a typed position. Its keys are those of the `set` and `square` rulings."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct

from threadmod.engine import Slot
from threadmod.engine.position import Position
from threadmod.errors import Problem, about
from threadmod.files import convert
from threadmod.rulesets.hedge.accounts import army, hags
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.effects import named
from threadmod.rulesets.hedge.founding import raise_castle
from threadmod.rulesets.hedge.rulings import LARGEST_FIGURE, hand_over, set_figure
from threadmod.rulesets.hedge.square_ruling import FIELDS, change_square
from threadmod.rulesets.hedge.squares import Square, parse_square
from threadmod.rulesets.hedge.state import Force, Lord
from threadmod.rulesets.hedge.words import choose

Figure = Annotated[int, Meta(ge=0, le=LARGEST_FIGURE)]
Armies = Annotated[int, Meta(ge=1, le=LARGEST_FIGURE)]
Name = Annotated[str, Meta(max_length=80)]


class _Patrol(Struct, forbid_unknown_fields=True):
    squares: tuple[str, str]
    armies: Armies


class _Lord(Struct):
    """Any other key is a figure."""

    name: Name
    background: str
    castle: str
    features: list[str]
    armies: Figure
    gold: Figure
    castle_name: Name = ""
    colour: Name = ""
    defence: str | int = ""
    artefacts: list[str] = []
    patrols: list[_Patrol] = []
    sieges: dict[str, Armies] = {}
    cursed_from: list[str] = []


class _Land(Struct, forbid_unknown_fields=True):
    squares: dict[str, dict[str, Any]] = {}


def set_up(game: Campaign, out: frozenset[Slot]) -> None:
    """Castles, then land, and then armies, whose places depend on both."""
    position = Position.required(game.options.position, game.roster, "docs/games/hedge.md", "lords")
    written = {slot: keys for slot, keys in position.players(dict[str, Any]) if keys}
    for slot in sorted(out & written.keys()):
        with position.about_player(slot):
            raise Problem("a player who is listed in under_way.dead has no lord.")
    if missing := [game.roster.name(slot) for slot in game.roster.slots if slot not in (*out, *written)]:
        with position.about("lords"):
            raise Problem(f"{missing[0]} has none. Add one, or list them in under_way.dead.")
    lords = dict(position.players(_Lord, written))
    for slot, typed in lords.items():
        with position.about_player(slot):
            _found(game, slot, typed)
    squares = position.rest(_Land).squares
    for key, fields in squares.items():
        with position.about(f"squares.{key}"):
            if list(map(parse_square, squares)).count(square := _land(game, key)) > 1:
                raise Problem(f"{square} is given twice.")
            _fill_in(game, square, fields)
    for slot, typed in lords.items():
        with position.about_player(slot):
            _deploy(game, slot, typed)
            figures = {what: number for what, number in written[slot].items() if what not in _Lord.__struct_fields__}
            for what, number in {"armies": typed.armies, "gold": typed.gold, **figures}.items():
                with about(what):
                    set_figure(game, slot, what, convert(number, Figure, "a figure"))
    game.ledger.clear()


def _land(game: Campaign, written: str) -> Square:
    square = parse_square(written)
    if square is None or not game.chart.is_land(square):
        raise Problem(f"{written!r} is not a land square of this map.")
    return square


def _found(game: Campaign, slot: Slot, typed: _Lord) -> None:
    realm, tables = game.realm, game.tables
    with about("castle"):
        if realm.owner(seat := _land(game, typed.castle)) is not None:
            raise Problem(f"{seat} is another lord's castle.")
    with about("background"):
        background = choose(typed.background, tables.backgrounds, tables)
    titles = {title for each in tables.backgrounds.values() for title in each.titles}
    words = typed.name.split()
    title = words.pop(0).title() if words and words[0].title() in titles else tables.backgrounds[background].titles[0]
    if not words:
        raise Problem("name: give the lord's name.")
    realm.lords[slot] = Lord(" ".join([title, *words]), background, typed.colour, seat)
    with about("features"):
        features = [choose(name, tables.features, tables) for name in typed.features]
    castle = raise_castle(game, slot, typed.castle_name, features)
    with about("defence"):
        walls = str(castle.most if typed.defence == "" else typed.defence)
        change_square(game, seat, "castle", walls if "/" in walls else f"{walls}/{castle.most}")
    with about("artefacts"):
        for name in (named(game, "artefact", written, tables.artefacts) for written in typed.artefacts):
            if name in realm.placed:
                raise Problem(f"{name} is listed twice.")
            hand_over(game, slot, name, granted=True)


def _fill_in(game: Campaign, square: Square, written: Mapping[str, Any]) -> None:
    """A square holds what is typed and no more, so a site is cleared of its first guards and treasure."""
    given = {choose(field, FIELDS, game.tables): _as_words(value) for field, value in written.items()}
    with about("seen"):
        seen = choose(given.pop("seen", "yes"), ("yes", "no", "terrain"), game.tables)
    if not (given.keys() & {"terrain", "site"} or game.realm.tile(square).terrain):
        raise Problem("terrain: give its terrain, or its site.")
    if seen != "yes" and "owner" in given:
        raise Problem("seen: a square in a county has been seen.")
    values = {"foes": "none", "loot": "none"} | given
    for field in sorted(values, key=lambda field: (field not in ("terrain", "site"), list(FIELDS).index(field))):
        with about(field):
            change_square(game, square, field, values[field])
    if seen == "yes":
        change_square(game, square, "seen", seen)
    elif seen == "terrain":
        game.realm.tile(square).known, game.realm.tile(square).rolled = "terrain", given.keys() != {"terrain"}


def _as_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) or "none" if isinstance(value, list) else str(value).strip()


def _deploy(game: Campaign, slot: Slot, typed: _Lord) -> None:
    realm = game.realm
    with about("patrols"):
        for patrol in typed.patrols:
            beat = tuple(_land(game, written) for written in patrol.squares)
            if barred := [square for square in beat if realm.owner(square) != slot or realm.tile(square).hold]:
                raise Problem(f"{barred[0]} is not in the county, or has a stronghold.")
            realm.forces.append(Force(slot, "patrol", beat[0], {"army": patrol.armies}, beat=beat))
    with about("sieges"):
        for written, armies in typed.sieges.items():
            if not realm.tile(square := _land(game, written)).hold or realm.owner(square) == slot:
                raise Problem(f"{square} has no stronghold of anyone else's.")
            realm.forces.append(Force(slot, "attacking", square, {"army": armies}))
    with about("cursed_from"):
        for written in typed.cursed_from:
            if not (covens := [force for force in realm.defenders(_land(game, written)) if hags(game, force)]):
                raise Problem(f"there is no hag at {written}.")
            covens[0].curses[slot] = hags(game, covens[0])
    if (afield := army(game, slot)) > typed.armies:
        raise Problem(f"armies: it counts those on patrol and in sieges, and they alone are {afield}.")
