"""Sending armies out and bringing them back."""

from collections.abc import Mapping, Sequence

from threadmod.engine import Slot
from threadmod.rulesets.hedge.accounts import check_stock, lose, quarters, unassigned
from threadmod.rulesets.hedge.campaign import Campaign, Refused
from threadmod.rulesets.hedge.squares import Square
from threadmod.rulesets.hedge.state import Duty, Force, add

MOST_IN_A_FORT = 3


def send_out(
    game: Campaign,
    slot: Slot,
    duty: Duty,
    at: Square,
    units: Mapping[str, int],
    gear: Mapping[str, int],
    artefacts: Sequence[str] = (),
) -> Force:
    """Give unassigned armies their one job of the turn."""
    source, force = unassigned(game, slot), Force(slot, duty, at)
    add(force.units, units)
    if force.armies < 1 or min(force.units.values()) < 0:
        raise Refused("it needs at least one living army, and no more archers than armies")
    archers = force.units.get("archer", 0)
    special = {name: count for name, count in force.units.items() if name not in ("army", "archer")}
    check_stock(game, slot, {"armies": force.armies, "bows": archers})
    if short := {name: count for name, count in special.items() if count > source.units.get(name, 0)}:
        raise Refused(f"it needs {game.words(short)}, and not that many are to hand")
    _equip(game, slot, force, gear, artefacts)
    add(source.units, {"army": force.armies, **special}, -1)
    add(game.realm.lords[slot].stock, {"bows": archers}, -1)
    game.realm.forces.append(force)
    return force


def detach(
    game: Campaign, garrison: Force, duty: Duty, armies: int, gear: Mapping[str, int], artefacts: Sequence[str] = ()
) -> Force:
    """Give some of a stronghold's own armies a job."""
    assert garrison.owner is not None
    if not 1 <= armies <= garrison.armies:
        raise Refused(f"{garrison.at} holds {game.words({'armies': garrison.armies}) or 'no armies'}")
    force = Force(garrison.owner, duty, garrison.at, {"army": armies}, base=garrison.base)
    _equip(game, garrison.owner, force, gear, artefacts)
    add(garrison.units, force.units, -1)
    game.realm.forces.append(force)
    return force


def _equip(game: Campaign, slot: Slot, force: Force, gear: Mapping[str, int], artefacts: Sequence[str]) -> None:
    """Hand a new force its gear and artefacts from the lord's store: all of them, or none."""
    lord = game.realm.lords[slot]
    check_stock(game, slot, gear)
    if absent := [name for name in artefacts if name not in lord.artefacts]:
        raise Refused(f"{absent[0]} is not to hand")
    add(force.gear, gear)
    add(lord.stock, gear, -1)
    force.artefacts = list(dict.fromkeys(artefacts))
    lord.artefacts = [name for name in lord.artefacts if name not in artefacts]


def garrison_of(game: Campaign, slot: Slot, square: Square) -> Force:
    """Those who man one of the lord's strongholds. Only a fort's are reservists."""
    if square == game.realm.lords[slot].seat and game.realm.castle(slot):
        return quarters(game, slot)
    force, hold = game.realm.force(slot, "garrison", square), game.realm.tile(square).hold
    force.base = square if hold and hold.kind == "fort" else None
    return force


def stand_down(game: Campaign, force: Force, into: Force | None = None) -> None:
    """Put its gear back in store, and its units with `into`, in their own fort or among the unassigned."""
    assert force.owner is not None
    realm, lord, archers = game.realm, game.realm.lords[force.owner], force.units.pop("archer", 0)
    add(force.units, {"army": archers})
    add(lord.stock, {"bows": archers, **force.gear})
    lord.artefacts += force.artefacts
    force.gear, force.artefacts = {}, []
    if not into and force.base and force.base in realm.holds(force.owner, "fort") and not realm.besieged(force.base):
        into = garrison_of(game, force.owner, force.base)
    realm.merge(force, into or unassigned(game, force.owner))


def recall(game: Campaign, slot: Slot) -> None:
    """As a lord's orders begin, last turn's patrols end and overfull forts send the rest home (ruling 23)."""
    realm = game.realm
    for force in realm.forces_of(slot):
        if force.duty == "sheltering" and realm.besieged(force.at):
            stand_down(game, force, garrison_of(game, slot, force.at))
        elif force.duty in ("patrol", "sheltering"):
            stand_down(game, force)
    for force in realm.forces_of(slot):
        if force.duty == "garrison" and force.base and not realm.besieged(force.at):
            surplus = {"army": max(force.armies - MOST_IN_A_FORT, 0)}
            add(force.units, surplus, -1)
            add(unassigned(game, slot).units, surplus)
    reseat(game, slot)


def reseat(game: Campaign, slot: Slot) -> None:
    """After a castle has changed hands or a siege has ended: who has a castle lives in it."""
    realm, lord = game.realm, game.realm.lords[slot]
    if not realm.castle(slot):
        lord.seat = next(iter(realm.holds(slot, "castle")), lord.seat)
    for force in realm.forces_of(slot):
        inside = force.duty == "garrison" and force.at == lord.seat and realm.castle(slot)
        if inside or force.duty in ("home", "camp"):
            stays_in = inside or (force.duty == "home" and force.at == lord.seat)
            belongs = quarters(game, slot) if stays_in else unassigned(game, slot)
            if force is not belongs:
                realm.merge(force, belongs)


def desert(game: Campaign, slot: Slot) -> None:
    """A roving force's unassigned units are lost."""
    camp = unassigned(game, slot)
    if camp.units and not game.realm.castle(slot):
        game.tell("deserted", units=game.words(camp.units))
        lose(game, camp, camp.units, "desertion")


def come_home(game: Campaign) -> None:
    """Ruling 10: after the world's steps, victors and scouts go home."""
    for slot in game.realm.living:
        for force in game.realm.forces_of(slot):
            if force.duty == "holding" and game.realm.besieged(force.at):
                force.duty = "sheltering"
            elif force.duty in ("holding", "returning"):
                stand_down(game, force)
        reseat(game, slot)
    game.realm.forces = [force for force in game.realm.forces if force.units]
