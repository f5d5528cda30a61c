"""The game's tables: the shipped ones, with a game's own laid over them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from threadmod.engine import Dice
from threadmod.errors import Problem
from threadmod.files import convert, parse_toml
from threadmod.paths import packaged

GOODS = ("gold", "wood", "stone", "bows", "siege_weapon", "boat", "ship")

_THROW = re.compile(r"^(?:([1-9]\d?)d([1-9]\d{0,2})([+-]\d{1,2})?|(\d{1,2}))$")

Throw = Annotated[str, Meta(pattern=_THROW.pattern)]
Count = Annotated[int, Meta(ge=0, le=100)]
Positive = Annotated[int, Meta(ge=1, le=100)]
Modifier = Annotated[int, Meta(ge=-100, le=100)]


def throw(dice: Dice, written: str) -> int:
    """Roll something like `2d6`, `1d4-1` or a plain `3`."""
    match = _THROW.match(written)
    assert match, "checked on loading"
    if match[4]:
        return int(match[4])
    return max(sum(dice.roll(int(match[2])) for _ in range(int(match[1]))) + int(match[3] or 0), 0)


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Start(Record, frozen=True):
    armies: Count
    max_army: Count
    defence: Count
    gold: Count
    income: Count
    features: Count


class TableDice(Record, frozen=True):
    terrain: Positive
    far_east_terrain: Positive
    feature: Positive
    hoard: Positive
    monster: Positive


class Vessel(Record, frozen=True):
    carries: Count
    squares: Count


class Feature(Record, frozen=True):
    defence: Count = 0
    max_army: Count = 0
    most: Count = 1  # In one castle.
    last_stand: Count = 0  # The last defender cannot be killed while the defence is at least this.
    yields: dict[str, Count] = {}
    rumours: Count = 0
    discounts: dict[str, Count] = {}
    berths: dict[str, Count] = {}
    coast: bool = False


class Background(Record, frozen=True):
    gets: dict[str, Count] = {}
    units: dict[str, Count] = {}
    titles: tuple[str, str] = ("Marquess", "Marchioness")
    debt: Count = 0
    features: Count = 0
    equipment: Count = 0  # Bows or siege weapons, as the player chooses.
    artefacts: Count = 0
    scouted: Count = 0  # This and the rest are places known from the start.
    forts: Count = 0
    villages: Count = 0
    sites: Count = 0


class Artefact(Record, frozen=True):
    text: str = ""
    attack: Modifier = 0
    shield: Count = 0
    scouting: Count = 0
    gold: Count = 0
    summons: dict[str, Throw] = {}


class Site(Record, frozen=True):
    text: str = ""
    holy: bool = False
    yields: dict[str, Count] = {}
    units: dict[str, Throw] = {}
    loot: dict[str, Throw] = {}


class Unit(Record, frozen=True):
    plural: str = ""
    people: Literal["alkabrian", "thornish", "squelsh", "monster"] = "monster"
    hits: Positive = 1
    opens: Count = 0  # Volleys before the attacker's first.
    archer: bool = False
    undead: bool = False
    guide: bool = False  # Keeps the undead from crumbling.
    elusive: bool = False  # At most one dies in a volley.
    behind: str = ""  # The unit that takes its hits.
    rampage: Modifier = 0  # Added to both sides' dice.
    daunts: Modifier = 0  # Taken from the dice of those who attack it.
    in_marsh: Modifier = 0
    makes_marsh: bool = False
    breaches_on: Positive = 5
    flees: Literal["", "bloodied", "alone"] = ""
    flies: bool = False
    curses: bool = False
    artefacts: Count = 0
    drops: dict[str, Throw] = {}


class Row(Record, frozen=True):
    """One result on a roll table."""

    rolls: tuple[Modifier, Modifier]
    works: Literal["", "mine", "quarry"] = ""
    fort: Throw | None = None
    damage: Throw = "0"  # To a fort that nobody holds.
    units: dict[str, Throw] = {}
    each_with: dict[str, Throw] = {}
    ambush: bool = False
    monsters: tuple[Throw, ...] = ()
    loot: dict[str, Throw] = {}
    hoard: bool = False
    feature: Modifier | None = None  # Roll for a terrain feature with this modifier.
    by_mountain: Modifier | None = None
    again: Literal["", "plain", "same"] = ""


class Tables(Record, frozen=True):
    start: Start
    dice: TableDice
    wood_prices: dict[Literal["bows", "siege_weapon", "boat", "ship"], Count]
    vessels: dict[Literal["boat", "ship"], Vessel]
    yields: dict[str, dict[str, Count]]
    features: dict[str, Feature]
    backgrounds: dict[str, Background]
    artefacts: dict[str, Artefact]
    units: dict[str, Unit]
    terrain: dict[str, Row]
    terrain_features: dict[str, Row]
    hoard: dict[str, Row]
    monsters: dict[str, Row]
    sites: dict[str, Site] = {}


def look_up(table: Mapping[str, Row], roll: int) -> str:
    """The row for a roll or, failing that, the nearest. A game's own rows come last, and win where they overlap."""
    return min(reversed(list(table)), key=lambda name: max(table[name].rolls[0] - roll, roll - table[name].rolls[1], 0))


@lru_cache(maxsize=16)
def load_tables(*additions: str, source: str = "tables") -> Tables:
    """`additions` are TOML texts. `source` names the last in errors."""
    merged = parse_toml(packaged(__package__, "tables.toml"), source)
    for text in additions:
        _lay_over(merged, parse_toml(text, source))
    tables = convert(merged, Tables, source)
    _check_names(tables, source)
    return tables


def _lay_over(under: dict[str, Any], over: dict[str, Any]) -> None:
    for key, value in over.items():
        if isinstance(value, dict) and isinstance(under.get(key), dict):
            _lay_over(under[key], value)
        else:
            under[key] = value


def _check_names(tables: Tables, source: str) -> None:
    units, goods = tuple(tables.units), (*GOODS, "armies")
    found = (*goods, "artefact")
    allowed = {"units": units, "each_with": units, "summons": units, "yields": goods, "gets": goods}
    allowed |= {"loot": found, "drops": goods, "discounts": tuple(tables.wood_prices), "berths": tuple(tables.vessels)}
    named: list[tuple[str, Mapping[str, object], tuple[str, ...]]]
    named = [(f"yields.{name}", paid, goods) for name, paid in tables.yields.items()]
    for table in tables.__struct_fields__:
        rows = getattr(tables, table)
        for name, row in rows.items() if isinstance(rows, dict) else ():
            named += [(f"{table}.{name}.{key}", getattr(row, key, {}), known) for key, known in allowed.items()]
    for where, names, known in named:
        if strange := [name for name in names if name not in known]:
            raise Problem(f"{source}: {where}: {strange[0]!r} is not one of {', '.join(known)}.")
