"""What a game master knows of a lord when reading their post."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from threadmod.engine import Slot
from threadmod.reading.names import Names
from threadmod.rulesets.hedge.accounts import features, room, wood_price, yields
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.orders import Patrol
from threadmod.rulesets.hedge.squares import Square
from threadmod.rulesets.hedge.tables import Tables, load_tables


@dataclass(frozen=True)
class Holdings:
    """By default, nothing is known but the rules."""

    tables: Tables = field(default_factory=load_tables)
    names: Names | None = None
    lords: Mapping[Slot, str] = field(default_factory=dict)  # The others, by the name that orders carry.
    armies: int | None = None  # Free for a job once this turn's recruits have come.
    stock: Mapping[str, int] = field(default_factory=dict)  # Goods, equipment, special units and "debt", as reported.
    discounts: Mapping[str, int] = field(default_factory=dict)
    sites: Mapping[Square, str] = field(default_factory=dict)  # What stands on each square of the county.
    garrisons: Mapping[Square, int] = field(default_factory=dict)
    foes: Mapping[Square, Sequence[str]] = field(default_factory=dict)  # Those that have been seen.
    sieges: Sequence[Square] = ()
    patrols: Sequence[Patrol] = ()
    income: Mapping[str, int] = field(default_factory=dict)

    @property
    def are_known(self) -> bool:
        return self.armies is not None

    def price(self, item: str) -> int:
        return wood_price(self.tables, item, self.discounts.get(item, 0))


def holdings_of(game: Campaign, slot: Slot) -> Holdings:
    realm, roster, lord, income = game.realm, game.roster, game.realm.lords[slot], yields(game, slot)
    forces = realm.forces_of(slot)
    free = [force for force in forces if force.duty in ("home", "camp", "patrol") and force.base is None]
    recruits = min(income.get("armies", 0) + lord.arrears.get("armies", 0), room(game, slot))
    tiles = {square: realm.tile(square) for square in realm.county(slot)}
    called = {each: [roster.name(each), game.name(each).partition(" ")[2]] for each in realm.living}
    # A name that two castles share means the lord's own.
    castles = {castle.name: each for each in (*realm.living, slot) if (castle := realm.castle(each)) and castle.name}
    return Holdings(
        tables=game.tables,
        names=Names({each: list(filter(None, names)) for each, names in called.items()}, castles | roster.aliases),
        lords={each: roster.name(each) for each in realm.living if each != slot},
        armies=sum(force.armies for force in free) + recruits,
        stock={**sum((Counter(force.units) for force in free), Counter[str]()), **lord.stock, "debt": lord.debt},
        discounts=sum((Counter(feature.discounts) for feature in features(game, slot)), Counter[str]()),
        sites={at: tile.hold.kind if tile.hold else tile.works or tile.terrain for at, tile in tiles.items()},
        garrisons={force.at: force.armies for force in forces if force.duty == "garrison"},
        foes={f.at: list(f.units) for f in realm.forces_of(None) if not f.hidden},
        sieges=[force.at for force in forces if force.duty == "attacking"],
        patrols=[Patrol((f.beat[0], f.beat[-1]), f.armies, f.base) for f in forces if f.duty == "patrol"],
        income=income,
    )
