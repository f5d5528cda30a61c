"""An attack on a square, by a lord or by the wild: who fights, and what comes of it."""

from collections import Counter
from collections.abc import Sequence

from threadmod.rulesets.hedge.accounts import hags, lose
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.combat import Combat, Ground, Result, Side
from threadmod.rulesets.hedge.effects import remind
from threadmod.rulesets.hedge.exploring import look_from_hill, plunder, reveal, sighting, strength_in_words
from threadmod.rulesets.hedge.squares import Square
from threadmod.rulesets.hedge.state import Force, Hold, add
from threadmod.rulesets.hedge.travel import by_water, sailing_range
from threadmod.rulesets.hedge.troops import MOST_IN_A_FORT, reseat


def assault(game: Campaign, square: Square) -> None:
    """Everyone who is attacking the square does so together. A siege has only one round a turn."""
    realm, attackers = game.realm, game.realm.attackers(square)
    if not attackers or (square in game.stormed and realm.defenders(square)):
        return
    ambush = reveal(game, square)
    tile, defenders = realm.tile(square), realm.defenders(square)
    alone = sum(sum(force.units.values()) for force in attackers) == 1
    units = strength_in_words(game, attackers)
    game.tell("attack", who=_who(game, attackers), units=units, alone=alone, at=sighting(game, square))
    result: Result = "won"
    if defenders and tile.hold and tile.hold.defence:
        result = _siege_round(game, square, tile.hold, attackers, defenders)
    elif defenders:
        result = battle(game, square, attackers, defenders, ambush=ambush)
    survivors = [force for force in attackers if force.units]
    if result in ("won", "retreated"):
        _take(game, square, survivors)
    elif result == "withdrew":
        fall_back(game, survivors)
    if result in ("withdrew", "destroyed") and tile.owner is not None:
        plunder(game, square, tile.owner, [name for force in defenders for name in force.artefacts])


def battle(
    game: Campaign,
    square: Square,
    attackers: Sequence[Force],
    defenders: Sequence[Force],
    *,
    ambush: bool = False,
    no_retreat: bool = False,
) -> Result:
    """Normal combat, with its losses, flights and retreats carried out."""
    tile = game.realm.tile(square)
    refuges = [n for n in game.chart.adjacent(square) if game.realm.owner(n) is None and not game.realm.defenders(n)]
    shelters = _shelters(game, square, defenders)
    ground = Ground(
        marsh=tile.terrain == "marsh",
        uphill=_uphill(game, square, defenders),
        ambush=ambush,
        refuge=bool(refuges),
        shelter=bool(shelters),
        no_retreat=no_retreat,
    )
    combat = _face(game, square, attackers, defenders, ground)
    result = combat.battle()
    _count_the_cost(game, square, combat, attackers, defenders, result)
    if combat.defenders.fled:
        _flee(game, combat.defenders, game.dice.of("flight", square).pick(refuges))
    if result == "retreated":
        game.tell("retreated", to=shelters[0])
        for patrol in defenders:
            patrol.duty, patrol.at, patrol.beat = "sheltering", shelters[0], ()
    return result


def fight_through(game: Campaign, force: Force, square: Square) -> None:
    """Ruling 27: the besiegers have one normal volley at those who make for the gates."""
    besiegers = game.realm.attackers(square)
    combat = _face(game, square, [force], besiegers, Ground(marsh=game.realm.tile(square).terrain == "marsh"))
    game.tell("through", square=square, units=game.words(force.units))
    combat.volley(combat.defenders, combat.defenders.fighters)
    _count_the_cost(game, square, combat, [force], besiegers, "through" if combat.attackers.strength else "destroyed")
    force.duty = "sheltering"


def fall_back(game: Campaign, forces: Sequence[Force]) -> None:
    """A lord's armies go home. The wild go back where they came from if it is still free, or else scatter."""
    for force in forces:
        if force.owner is not None:
            force.duty = "returning"
        elif force.base and game.realm.owner(force.base) is None:
            game.tell("went back", units=game.words(force.units), square=force.base)
            game.realm.merge(force, game.realm.force(None, "holding", force.base))
        else:
            game.tell("scattered", units=game.words(force.units))
            game.realm.scatter(force)


def _siege_round(
    game: Campaign, square: Square, hold: Hold, attackers: Sequence[Force], defenders: Sequence[Force]
) -> Result:
    game.stormed.add(square)
    weapons = 0
    for force in attackers:
        spent = force.gear.pop("siege_weapon", 0)
        weapons += spent
        game.book(force.owner, {"siege_weapon": -spent}, "siege")
    manning = [force for force in defenders if force.duty in ("home", "garrison")]
    for force in manning:
        _hand_out_bows(game, force, force.units.get("army", 0))
    ground = Ground(marsh=game.realm.tile(square).terrain == "marsh", uphill=_uphill(game, square, defenders))
    combat = _face(game, square, attackers, defenders, ground)
    last_stand = max((game.tables.features[name].last_stand for name in hold.features), default=0)
    result = combat.siege_round(hold, weapons, last_stand)
    _count_the_cost(game, square, combat, attackers, defenders, result)
    for force in manning:
        _hand_out_bows(game, force, -force.units.get("archer", 0))
    return result


def _hand_out_bows(game: Campaign, force: Force, wanted: int) -> None:
    """Bows in store only help behind walls, so those who man them take some unasked. Negative hands them back."""
    assert force.owner is not None
    stock = game.realm.lords[force.owner].stock
    bows = min(wanted, stock.get("bows", 0))
    add(stock, {"bows": -bows})
    add(force.units, {"army": -bows, "archer": bows})


def _face(
    game: Campaign, square: Square, attackers: Sequence[Force], defenders: Sequence[Force], ground: Ground
) -> Combat:
    dice = game.dice.of("combat", square)
    return Combat(
        Side.of(attackers, game.tables, dice), Side.of(defenders, game.tables, dice), ground, dice, game.options
    )


def _uphill(game: Campaign, square: Square, defenders: Sequence[Force]) -> bool:
    tile = game.realm.tile(square)
    in_a_fort = tile.hold is not None and tile.hold.kind == "fort" and defenders[0].duty != "attacking"
    return tile.terrain == "hill" and (in_a_fort or any(force.duty == "patrol" for force in defenders))


def _shelters(game: Campaign, square: Square, defenders: Sequence[Force]) -> list[Square]:
    """Ruling 23: the strongholds that a patrol can fall back on, by land or in its boats."""
    slot = defenders[0].owner
    if slot is None or any(force.duty != "patrol" for force in defenders):
        return []
    sailing = min(sailing_range(game, slot, force.gear, force.armies) for force in defenders)
    near = sorted({*game.chart.adjacent(square), *by_water(game.chart, [square], sailing)} - {square})
    return [s for s in near if game.realm.owner(s) == slot and game.realm.tile(s).hold and not game.realm.besieged(s)]


def _count_the_cost(
    game: Campaign, square: Square, combat: Combat, attackers: Sequence[Force], defenders: Sequence[Force], result: str
) -> None:
    tile = game.realm.tile(square)
    facts = {
        "result": result,
        "square": square,
        "attackers": _who(game, attackers),
        "defenders": _who(game, defenders),
        "attacking": strength_in_words(game, attackers),
        "defending": strength_in_words(game, defenders),
        "attackers_lost": game.words(Counter(fighter.name for fighter in combat.attackers.fallen)),
        "defenders_lost": game.words(Counter(fighter.name for fighter in combat.defenders.fallen)),
        "dead": sum(fighter.unit.hits for fighter in combat.attackers.fallen + combat.defenders.fallen),
        "hold": tile.hold.kind if tile.hold else "",
        "walls": f"{tile.hold.defence}/{tile.hold.most}" if tile.hold else "",
    }
    game.tell("combat", **facts, volleys=[{"volley": each, "slain": game.words(each.slain)} for each in combat.volleys])
    for slot in dict.fromkeys(force.owner for force in defenders):
        game.tell_victim(slot, "attacked", **facts)
    _bury_the_dead(game, square, combat.attackers, attackers, defenders)
    _bury_the_dead(game, square, combat.defenders, defenders, attackers)
    holds_out = result in ("withdrew", "destroyed") and not combat.defenders.lordly and tile.owner is None
    if holds_out and tile.terrain != "marsh" and any(f.unit.makes_marsh for f in combat.defenders.fighters):
        game.tell("marsh", square=square, site=tile.site)
        tile.terrain, tile.site = "marsh", ""


def _bury_the_dead(game: Campaign, square: Square, side: Side, forces: Sequence[Force], foes: Sequence[Force]) -> None:
    realm, tile = game.realm, game.realm.tile(square)
    lords = list(dict.fromkeys(force.owner for force in foes if force.owner is not None))
    for fighter in side.fallen:
        if fighter.force:
            lose(game, fighter.force, {fighter.name: 1}, "battle")
            add(tile.fallen, {fighter.name: int(bool(fighter.unit.drops))})
        for slot in lords if fighter.unit.people == "squelsh" else ():
            realm.lords[slot].grudge += 1
    for force in forces:
        for slot in lords if not side.lordly and (living_hags := hags(game, force)) else ():
            if force.curses.get(slot, 0) < living_hags:
                force.curses[slot] = living_hags
                game.tell("cursed", lord=game.name(slot))
        if force.owner is not None:
            realm.lords[force.owner].last_field = square
        if not force.units:
            if force.owner is not None and force.artefacts:
                game.tell("dropped", artefacts=force.artefacts, square=square)
            tile.artefacts += force.artefacts
            game.book(force.owner, force.gear, "battle", -1)
            realm.disband(force)


def _flee(game: Campaign, side: Side, to: Square) -> None:
    runaways = game.realm.force(None, "holding", to)
    runaways.hidden = False
    for fighter in side.fled:
        if force := fighter.force:
            add(force.units, {fighter.name: -1})
            add(runaways.units, {fighter.name: 1})
            if fighter.unit.artefacts:
                runaways.artefacts += force.artefacts
                force.artefacts = []
            if not force.units:
                game.realm.scatter(force)
    game.tell("fled", units=game.words(runaways.units), to=to)


def _take(game: Campaign, square: Square, victors: Sequence[Force]) -> None:
    """Allies take a lost castle for its own lord if that lord is with them, and anything else for the first of them."""
    realm, tile = game.realm, game.realm.tile(square)
    lords = [force.owner for force in victors if force.owner is not None]
    taker = next((slot for slot in lords if realm.lords[slot].seat == square), lords[0] if lords else None)
    loser, tile.owner, tile.ambush = tile.owner, taker, False
    facts = {"square": square, "lord": game.name(taker), "loser": game.name(loser), "site": tile.site}
    game.tell("taken", **facts, hold=tile.hold.kind if tile.hold else "", units=strength_in_words(game, victors))
    game.tell_victim(loser, "lost", **facts)
    if taker is None:
        _occupy(game, square, victors)
    else:
        if tile.hold and not game.options.captured_features and realm.lords[taker].seat != square:
            _strip(game, tile.hold)
        for force in victors:
            force.duty = "holding" if force.owner == taker else "returning"
        if tile.site:
            remind(game, game.name(taker), tile.site)
        reseat(game, taker)
        plunder(game, square, taker, [name for force in victors for name in force.artefacts])
        look_from_hill(game, square)
    if loser is not None:
        realm.lords[loser].last_field = square
        reseat(game, loser)


def _occupy(game: Campaign, square: Square, victors: Sequence[Force]) -> None:
    """Ruling 24: up to three Thornish go back to their fort. Everything else stays."""
    realm = game.realm
    for force in victors:
        if force.base and realm.owner(force.base) is None and "Thornish" in force.units:
            going = {"Thornish": min(force.units["Thornish"], MOST_IN_A_FORT)}
            game.tell("went back", units=game.words(going), square=force.base)
            add(force.units, going, -1)
            add(realm.force(None, "holding", force.base).units, going)
        realm.merge(force, realm.force(None, "holding", square))


def _strip(game: Campaign, hold: Hold) -> None:
    hold.most -= sum(game.tables.features[name].defence for name in hold.features)
    hold.defence, hold.features = min(hold.defence, hold.most), []


def _who(game: Campaign, forces: Sequence[Force]) -> list[str]:
    """The lords behind these forces. Empty for the wild."""
    return list(dict.fromkeys(game.name(force.owner) for force in forces if force.owner is not None))
