"""A lord's totals, and the only ways in which armies and goods come and go."""

from collections.abc import Mapping

from threadmod.engine import Slot
from threadmod.rulesets.hedge.campaign import Campaign, Refused
from threadmod.rulesets.hedge.state import Force, Tally, add
from threadmod.rulesets.hedge.tables import Feature, Tables

ROVING_CAP = 10
RATES = {"income": "gold", "recruitment": "armies", "wood_production": "wood", "stone_production": "stone"}


def features(game: Campaign, slot: Slot, *, unbesieged: bool = False) -> list[Feature]:
    """Those of all the lord's castles (ruling 4)."""
    return [
        game.tables.features[name]
        for square, castle in game.realm.holds(slot, "castle").items()
        if not (unbesieged and game.realm.besieged(square))
        for name in castle.features
    ]


def army(game: Campaign, slot: Slot) -> int:
    """What counts towards the cap: neither a fort's reservists nor special units."""
    return sum(force.armies for force in game.realm.forces_of(slot) if force.base is None)


def max_army(game: Campaign, slot: Slot) -> int:
    castles = len(game.realm.holds(slot, "castle"))
    most = castles * game.tables.start.max_army + sum(feature.max_army for feature in features(game, slot))
    return max((most if castles else ROVING_CAP) + game.realm.lords[slot].granted.get("max_army", 0), 0)


def room(game: Campaign, slot: Slot) -> int:
    return max(max_army(game, slot) - army(game, slot), 0)


def check_room(game: Campaign, slot: Slot, armies: int) -> None:
    if armies > (free := room(game, slot)):
        raise Refused(f"there is room for {free or 'no'} more in the army")


def curses(game: Campaign, slot: Slot) -> int:
    """Ruling 19: one for each hag that the lord has fought and that still lives."""
    return sum(min(force.curses[slot], hags(game, force)) for force in game.realm.forces if slot in force.curses)


def hags(game: Campaign, force: Force) -> int:
    return sum(count for name, count in force.units.items() if game.tables.units[name].curses)


def yields(game: Campaign, slot: Slot) -> Tally:
    """A turn's gains. A siege stops only that castle's features (ruling 5), and a roving force has only its land."""
    realm, tables = game.realm, game.tables
    total = {"gold": tables.start.income} if realm.castle(slot) else {}
    add(total, {what: count for what, count in realm.lords[slot].granted.items() if what != "max_army"})
    for feature in features(game, slot, unbesieged=True):
        add(total, feature.yields)
    for tile in map(realm.tile, realm.county(slot)):
        add(total, tables.yields.get(tile.terrain, {}))
        add(total, tables.yields.get(tile.works, {}))
        add(total, tables.sites[tile.site].yields if tile.site else {})
    cursed = curses(game, slot)
    return {what: count - cursed for what, count in total.items() if count > cursed}


def totals(game: Campaign, slot: Slot) -> dict[str, int]:
    """The numbers on a character sheet, under the names that the reader gives a player's own."""
    lord, castle, gains = game.realm.lords[slot], game.realm.castle(slot), yields(game, slot)
    return {
        "army": army(game, slot),
        "max_army": max_army(game, slot),
        "defence": castle.defence if castle else 0,
        "max_defence": castle.most if castle else 0,
        **{what: lord.stock.get(what, 0) for what in ("gold", "wood", "stone")},
        "debt": lord.debt,
        **{rate: gains.get(what, 0) for rate, what in RATES.items()},
    }


def by_cause(game: Campaign, slot: Slot) -> dict[str, Tally]:
    """What each cause came to in this turn's accounts."""
    causes: dict[str, Tally] = {}
    for posting in game.ledger:
        if posting.slot == slot:
            add(causes.setdefault(posting.why, {}), {posting.what: posting.amount})
    return causes


def quarters(game: Campaign, slot: Slot) -> Force:
    """Where new armies appear: in the castle, even under siege."""
    return game.realm.force(slot, "home" if game.realm.castle(slot) else "camp", game.realm.lords[slot].seat)


def unassigned(game: Campaign, slot: Slot) -> Force:
    """The armies that can be given a job. Those shut in by a siege cannot."""
    seat = game.realm.lords[slot].seat
    return game.realm.force(slot, "camp", seat) if game.realm.besieged(seat) else quarters(game, slot)


def gain(game: Campaign, slot: Slot, goods: Mapping[str, int], why: str) -> Tally:
    """Returns what was really gained, since armies stop at the cap (ruling 5)."""
    gained = {what: count for what, count in goods.items() if what != "armies"}
    add(game.realm.lords[slot].stock, gained)
    if recruits := min(goods.get("armies", 0), room(game, slot)):
        add(quarters(game, slot).units, {"army": recruits})
        gained["armies"] = recruits
    game.book(slot, gained, why)
    return gained


def check_stock(game: Campaign, slot: Slot, goods: Mapping[str, int]) -> None:
    held = game.realm.lords[slot].stock | {"armies": unassigned(game, slot).units.get("army", 0)}
    for what, count in goods.items():
        if count < 0:
            raise Refused("it names a negative amount")
        if count > (has := held.get(what, 0)):
            shut_in = what == "armies" and game.realm.besieged(game.realm.lords[slot].seat)
            where = "outside the besieged castle" if shut_in else "to hand"
            raise Refused(f"it needs {game.words({what: count})}, with {has or 'none'} {where}")


def pay(game: Campaign, slot: Slot, price: Mapping[str, int], why: str) -> None:
    check_stock(game, slot, price)
    add(game.realm.lords[slot].stock, {what: count for what, count in price.items() if what != "armies"}, -1)
    add(unassigned(game, slot).units, {"army": price.get("armies", 0)}, -1)
    game.book(slot, price, why, -1)


def lose(game: Campaign, force: Force, units: Mapping[str, int], why: str) -> None:
    """An archer's bows are lost with it."""
    for name, count in list(units.items()):
        add(force.units, {name: -count})
        booked = {"army": ["armies"], "archer": ["armies", "bows"]}.get(name, [name])
        game.book(force.owner, dict.fromkeys(booked, count), why, -1)


def wood_price(tables: Tables, item: str, discount: int) -> int:
    """No discount makes a thing free."""
    price = next(price for name, price in tables.wood_prices.items() if name == item)
    return max(price - discount, min(price, 1))
