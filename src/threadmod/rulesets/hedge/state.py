"""Everything that lasts from one turn to the next."""

from collections.abc import Mapping
from typing import Literal

import msgspec
from msgspec import Struct

from threadmod.engine import Slot
from threadmod.rulesets.hedge.orders import Sheet
from threadmod.rulesets.hedge.squares import Square
from threadmod.rulesets.hedge.tables import Artefact, Site

Tally = dict[str, int]
"""How many of each good, or of each unit. What has run out is left out."""

Duty = Literal[
    "home",  # Unassigned, in the main castle.
    "camp",  # Unassigned, with no castle to go into.
    "garrison",
    "patrol",
    "sheltering",  # Behind walls until its lord's next orders, after a retreat or a sally.
    "holding",  # A lord's victors until the turn ends, and whoever lives in the wild.
    "attacking",  # From one turn to the next, this is a siege.
    "returning",  # It has done its turn's work.
]


def add(tally: Tally, more: Mapping[str, int], times: int = 1) -> None:
    for name, count in list(more.items()):
        tally[name] = tally.get(name, 0) + count * times
        if not tally[name]:
            del tally[name]


class Hold(Struct):
    """A stronghold."""

    kind: Literal["castle", "fort"]
    defence: int
    most: int
    name: str = ""
    features: list[str] = []


class Tile(Struct, omit_defaults=True):
    terrain: str = ""
    rolled: bool = False  # Whether its feature and inhabitants have been rolled too.
    known: Literal["nothing", "terrain", "all"] = "nothing"
    owner: Slot | None = None
    works: str = ""
    hold: Hold | None = None
    site: str = ""
    holy: bool = False
    walled_up: bool = False
    ambush: bool = False
    loot: Tally = {}  # An "artefact" here has yet to be drawn from the list.
    purses: int = 0  # How many rolls made up the loot's gold, for the Shimmering Coin.
    artefacts: list[str] = []
    fallen: Tally = {}  # Units whose drops wait for whoever takes the square.


class Force(Struct, eq=False, omit_defaults=True):
    owner: Slot | None  # None: Thornish, Squelsh or monsters.
    duty: Duty
    at: Square
    units: Tally = {}
    gear: Tally = {}
    artefacts: list[str] = []
    beat: tuple[Square, ...] = ()  # The squares that it patrols.
    base: Square | None = None  # The fort that reservists belong to, or where wild attackers set out from.
    hidden: bool = False
    curses: dict[Slot, int] = {}  # How many of its hags each lord has fought.

    @property
    def armies(self) -> int:
        return self.units.get("army", 0) + self.units.get("archer", 0)

    def defends(self, square: Square) -> bool:
        if self.duty == "patrol":
            return square in self.beat
        return self.at == square and self.duty in ("home", "garrison", "sheltering", "holding")


class Lord(Struct):
    name: str  # With the title.
    background: str
    colour: str
    seat: Square  # The main castle, or the one that a roving force lost.
    stock: Tally = {}
    artefacts: list[str] = []
    debt: int = 0
    grudge: int = 0  # The percentage chance of a Squelsh reprisal.
    granted: Tally = {}  # The game master's changes to yields and to "max_army".
    missed: int = 0  # Turns in a row.
    arrears: Tally = {}
    passage: dict[Slot, int] = {}  # Who may cross the county, and until which turn.
    last_field: Square | None = None
    fate: Literal["", "eliminated", "timed out"] = ""


class Realm(Struct):
    map_text: str
    additions: list[str] = []  # TOML laid over the shipped tables.
    sites: dict[str, Site] = {}  # These two are the ones named in play.
    artefacts: dict[str, Artefact] = {}
    placed: list[str] = []  # Sites and artefacts that are somewhere already.
    lists_closed: bool = False  # The game master has asked not to be asked for more.
    lords: dict[Slot, Lord] = {}
    waiting: dict[Slot, Sheet] = {}  # For a place, in order of asking.
    tiles: dict[Square, Tile] = {}
    forces: list[Force] = []

    def copy(self) -> "Realm":
        return msgspec.json.decode(msgspec.json.encode(self), type=Realm)

    @property
    def living(self) -> list[Slot]:
        return [slot for slot, lord in self.lords.items() if not lord.fate]

    def tile(self, square: Square) -> Tile:
        return self.tiles.setdefault(square, Tile())

    def owner(self, square: Square) -> Slot | None:
        return self.tiles[square].owner if square in self.tiles else None

    def county(self, slot: Slot) -> list[Square]:
        return sorted(square for square, tile in self.tiles.items() if tile.owner == slot)

    def holds(self, slot: Slot, kind: str) -> dict[Square, Hold]:
        held = ((square, self.tiles[square].hold) for square in self.county(slot))
        return {square: hold for square, hold in held if hold and hold.kind == kind}

    def castle(self, slot: Slot) -> Hold | None:
        """The main one. A lord without is a roving force."""
        tile = self.tile(self.lords[slot].seat)
        return tile.hold if tile.owner == slot and tile.hold and tile.hold.kind == "castle" else None

    def forces_of(self, owner: Slot | None) -> list[Force]:
        return [force for force in self.forces if force.owner == owner and force.units]

    def defenders(self, square: Square) -> list[Force]:
        return [force for force in self.forces if force.units and force.defends(square)]

    def attackers(self, square: Square) -> list[Force]:
        return [force for force in self.forces if force.at == square and force.duty == "attacking" and force.units]

    def besieged(self, square: Square) -> bool:
        return square in self.tiles and self.tiles[square].hold is not None and bool(self.attackers(square))

    def force(self, owner: Slot | None, duty: Duty, at: Square) -> Force:
        """The force with that job, made empty if there is none."""
        for force in self.forces:
            if (force.owner, force.duty, force.at) == (owner, duty, at):
                return force
        self.forces.append(Force(owner, duty, at))
        return self.forces[-1]

    def merge(self, force: Force, into: Force) -> None:
        add(into.units, force.units)
        add(into.gear, force.gear)
        into.artefacts += force.artefacts
        for slot, hags in force.curses.items():
            into.curses[slot] = into.curses.get(slot, 0) + hags
        self.disband(force)

    def scatter(self, force: Force) -> None:
        """Its artefacts are left where it stood."""
        self.tile(force.at).artefacts += force.artefacts
        self.disband(force)

    def disband(self, force: Force) -> None:
        force.units, force.gear, force.artefacts = {}, {}, []
        self.forces = [other for other in self.forces if other is not force]
