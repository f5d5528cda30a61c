"""Leaving the game: elimination and timing out."""

from typing import Literal

from threadmod.engine import Slot
from threadmod.rulesets.hedge.accounts import lose
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.exploring import reveal, roll_monsters, settle, sighting
from threadmod.rulesets.hedge.squares import Square
from threadmod.rulesets.hedge.state import Force, Tally, add
from threadmod.rulesets.hedge.tables import throw
from threadmod.rulesets.hedge.troops import stand_down


def eliminate_the_beaten(game: Campaign) -> None:
    """Ruling 16: no castle and no armies."""
    realm = game.realm
    for slot in realm.living:
        if not realm.holds(slot, "castle") and not any(force.armies for force in realm.forces_of(slot)):
            eliminate(game, slot, realm.lords[slot].last_field or realm.lords[slot].seat)


def eliminate(game: Campaign, slot: Slot, final_field: Square) -> None:
    _leave(game, slot, final_field, "eliminated")
    game.tell("eliminated", lord=game.name(slot), square=final_field)


def time_out(game: Campaign, slot: Slot) -> None:
    """Castles become lairs, forts go to whoever comes first, and the rest of the county is unknown again."""
    realm, dice = game.realm, game.dice.of("time-out", slot)
    seat, county, roving = realm.lords[slot].seat, realm.county(slot), not realm.castle(slot)
    special = _leave(game, slot, seat, "timed out")
    if not roving:
        settle(game, seat, special)
    for square in county:
        tile = realm.tile(square)
        if tile.hold is None:
            tile.rolled, tile.known = False, "terrain"
            continue
        if tile.hold.kind == "castle":
            tile.hold.defence = max(tile.hold.defence - throw(dice, "3d6"), 0)
        newcomers = "lair" if tile.hold.kind == "castle" else dice.pick(["Thornish", "Squelsh", "lair"])
        if newcomers == "lair":
            tile.terrain = "lair"
            roll_monsters(game, square, dice)
            roll_monsters(game, square, dice)
        else:
            settle(game, square, {newcomers: dice.roll(3 if newcomers == "Thornish" else 6)})
        reveal(game, square)
    ruins = [sighting(game, square) for square in county if realm.tile(square).hold]
    game.tell("timed out", lord=game.name(slot), ruins=ruins)


def _leave(game: Campaign, slot: Slot, square: Square, fate: Literal["eliminated", "timed out"]) -> Tally:
    """Give up the county, and leave all that the lord had at `square`. Returns their special units."""
    realm, lord, tile = game.realm, game.realm.lords[slot], game.realm.tile(square)
    remnant = Force(slot, "camp", square)
    for force in realm.forces_of(slot):
        stand_down(game, force, remnant)
    special = {name: count for name, count in remnant.units.items() if name != "army"}
    lose(game, remnant, remnant.units, fate)
    game.book(slot, lord.stock, fate, -1)
    add(tile.loot, lord.stock)
    tile.artefacts += lord.artefacts
    lord.stock, lord.artefacts, lord.fate = {}, [], fate
    for owned in realm.county(slot):
        realm.tile(owned).owner = None
        for besiegers in realm.attackers(owned):
            if besiegers.owner is None:
                realm.merge(besiegers, realm.force(None, "holding", owned))
    return special
