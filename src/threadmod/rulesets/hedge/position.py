"""A game that was begun by hand, from a typed position. Its keys are those of the `set` and `square` rulings."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from threadmod.engine import Slot, TextFile
from threadmod.errors import Problem, about
from threadmod.files import convert, parse_toml
from threadmod.rulesets.hedge.accounts import army, hags
from threadmod.rulesets.hedge.campaign import Campaign, Refused
from threadmod.rulesets.hedge.estate import add_feature, own_square
from threadmod.rulesets.hedge.rulings import LARGEST_FIGURE, hand_over, set_figure
from threadmod.rulesets.hedge.square_ruling import FIELDS, change_square
from threadmod.rulesets.hedge.squares import Square, parse_square
from threadmod.rulesets.hedge.state import Force, Hold, Lord, Tile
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


class _Position(Struct, forbid_unknown_fields=True):
    lords: dict[str, dict[str, Any]]
    squares: dict[str, dict[str, Any]] = {}


def set_up(game: Campaign, file: TextFile, out: frozenset[Slot]) -> None:
    """Castles, then land, and then armies, whose places depend on both."""
    source = f"rules.position: {file.name}"
    typed = convert(parse_toml(file.text, source), _Position, source)
    lords = {key: convert(written, _Lord, source, f"lords.{key}") for key, written in typed.lords.items()}
    with about(source):
        slots = {key: _found(game, key, lord, out) for key, lord in lords.items()}
        if missing := [slot for slot in game.roster.slots if slot not in (*out, *slots.values())]:
            raise Problem(f"lords: {game.roster.name(missing[0])} has none. Add one, or list them in under_way.dead.")
        squares = [_land(game, key, f"squares.{key}") for key in typed.squares]
        for (key, written), square in zip(typed.squares.items(), squares, strict=True):
            if squares.count(square) > 1:
                raise Problem(f"squares.{key}: {square} is given twice.")
            _fill_in(game, square, written, f"squares.{key}")
        for key, slot in slots.items():
            _deploy(game, slot, lords[key], f"lords.{key}")
            figures = {what: n for what, n in typed.lords[key].items() if what not in structs.asdict(lords[key])}
            for what, number in {"armies": lords[key].armies, "gold": lords[key].gold, **figures}.items():
                with about(f"lords.{key}.{what}"):
                    set_figure(game, slot, what, convert(number, Figure, "a figure"))
    game.ledger.clear()


def _land(game: Campaign, written: str, key: str) -> Square:
    square = parse_square(written)
    if square is None or not game.chart.is_land(square):
        raise Problem(f"{key}: {written!r} is not a land square of this map.")
    return square


def _found(game: Campaign, player: str, typed: _Lord, out: frozenset[Slot]) -> Slot:
    realm, tables, key = game.realm, game.tables, f"lords.{player}"
    with about(key):
        slot = game.roster.find(player)
        if slot in out or slot in realm.lords:
            raise Problem(f"{game.roster.name(slot)} has a lord already, or is listed in under_way.dead.")
    seat, castle = _land(game, typed.castle, f"{key}.castle"), Hold("castle", 0, tables.start.defence)
    if realm.owner(seat) is not None:
        raise Problem(f"{key}.castle: {seat} is another lord's castle.")
    with about(f"{key}.background"):
        background = choose(typed.background, tables.backgrounds, tables)
    titles = {title for each in tables.backgrounds.values() for title in each.titles}
    words = typed.name.split()
    title = words.pop(0).title() if words and words[0].title() in titles else tables.backgrounds[background].titles[0]
    if not words:
        raise Problem(f"{key}.name: give the lord's name.")
    realm.lords[slot] = Lord(" ".join([title, *words]), background, typed.colour, seat)
    realm.tiles[seat] = Tile("blank", rolled=True, known="all", owner=slot, hold=castle)
    with about(f"{key}.features"):
        for name in typed.features:
            add_feature(game, castle, choose(name, tables.features, tables))
    castle.name, castle.defence = typed.castle_name, castle.most
    with about(f"{key}.defence"):
        walls = str(typed.defence or castle.most) if typed.defence != 0 else "0"
        change_square(game, seat, "castle", walls if "/" in walls else f"{walls}/{castle.most}")
    with about(f"{key}.artefacts"):
        for name in (choose(written, tables.artefacts, tables) for written in typed.artefacts):
            if name in realm.placed:
                raise Problem(f"{name} is listed twice.")
            hand_over(game, slot, name, granted=True)
    return slot


def _fill_in(game: Campaign, square: Square, written: Mapping[str, Any], key: str) -> None:
    """A square holds what is typed and no more, so a site is cleared of its first guards and treasure."""
    with about(key):
        given = {choose(field, FIELDS, game.tables): _as_words(value) for field, value in written.items()}
    with about(f"{key}.seen"):
        seen = choose(given.pop("seen", "yes"), ("yes", "no", "terrain"), game.tables)
    if not (given.keys() & {"terrain", "site"} or game.realm.tile(square).terrain):
        raise Problem(f"{key}.terrain: give its terrain, or its site.")
    if seen != "yes" and "owner" in given:
        raise Problem(f"{key}.seen: a square in a county has been seen.")
    values = {"foes": "none", "loot": "none"} | given
    for field in sorted(values, key=lambda field: (field not in ("terrain", "site"), list(FIELDS).index(field))):
        with about(f"{key}.{field}"):
            change_square(game, square, field, values[field])
    if seen == "yes":
        change_square(game, square, "seen", seen)
    elif seen == "terrain":
        game.realm.tile(square).known, game.realm.tile(square).rolled = "terrain", given.keys() != {"terrain"}


def _as_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) or "none" if isinstance(value, list) else str(value).strip()


def _deploy(game: Campaign, slot: Slot, typed: _Lord, key: str) -> None:
    realm = game.realm
    for patrol in typed.patrols:
        first, second = (_land(game, square, f"{key}.patrols") for square in patrol.squares)
        try:
            if any(own_square(game, slot, square)[1].hold for square in (first, second)):
                raise Refused("a stronghold cannot be patrolled")
        except Refused as refused:
            raise Problem(f"{key}.patrols: {refused}.") from None
        realm.forces.append(Force(slot, "patrol", first, {"army": patrol.armies}, beat=(first, second)))
    for written, armies in typed.sieges.items():
        square = _land(game, written, f"{key}.sieges")
        if not realm.tile(square).hold or realm.owner(square) == slot:
            raise Problem(f"{key}.sieges: {square} has no stronghold of anyone else's.")
        realm.forces.append(Force(slot, "attacking", square, {"army": armies}))
    for written in typed.cursed_from:
        covens = [force for force in realm.defenders(_land(game, written, f"{key}.cursed_from")) if hags(game, force)]
        if not covens:
            raise Problem(f"{key}.cursed_from: there is no hag at {written}.")
        covens[0].curses[slot] = hags(game, covens[0])
    if (afield := army(game, slot)) > typed.armies:
        raise Problem(f"{key}.armies: it counts those on patrol and in sieges, and they alone are {afield}.")
