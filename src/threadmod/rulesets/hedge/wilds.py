"""The six steps that the world takes after the lords, in the order that the rules give."""

from collections.abc import Callable, Sequence

from threadmod.engine import Dice
from threadmod.rulesets.hedge.assault import assault, battle, fall_back
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.exploring import reveal, roll_monsters, strength_in_words
from threadmod.rulesets.hedge.squares import Square, distance
from threadmod.rulesets.hedge.state import Force, Tally, add
from threadmod.rulesets.hedge.tables import throw
from threadmod.rulesets.hedge.travel import route
from threadmod.rulesets.hedge.troops import MOST_IN_A_FORT

HORDE = 10


def dragons_fly(game: Campaign) -> None:
    """Each revealed dragon moves a square for as long as a coin says so, then fights or joins what is there."""
    dragons = [
        (force, name)
        for force in _residents(game)
        for name, count in force.units.items()
        for _ in range(count if game.tables.units[name].flies else 0)
    ]
    for home, name in dragons:
        dice, square = game.dice.of("dragon", home.at), home.at
        while dice.roll(2) == 2:
            square = dice.pick([near for near in game.chart.around(square) if game.chart.is_land(near)] or [square])
        if square == home.at or name not in home.units or not _open_to(game, square, "monster"):
            continue
        reveal(game, square)
        dragon = _set_out(game, home, {name: 1}, square)
        hosts = [force for force in game.realm.defenders(square) if force.owner is None and _of(game, force, "monster")]
        game.tell("flight", unit=name, start=home.at, square=square, joins=strength_in_words(game, hosts))
        if hosts:
            game.realm.merge(dragon, hosts[0])
        else:
            _arrive(game, square)


def squelsh_retaliate(game: Campaign) -> None:
    """Ruling 20: a d100 for each lord with a grudge, the most hated first."""
    realm = game.realm
    for slot in sorted(realm.living, key=lambda slot: -realm.lords[slot].grudge):
        lord, dice = realm.lords[slot], game.dice.of("reprisal", slot)
        exposed = [
            square
            for square in realm.county(slot)
            if any(realm.owner(near) is None for near in game.chart.adjacent(square))
            and _open_to(game, square, "squelsh")
        ]
        if lord.grudge and exposed and (roll := dice.roll(100)) <= lord.grudge:
            game.tell("reprisal", lord=lord.name, roll=roll, chance=lord.grudge)
            square = dice.pick(exposed)
            realm.forces.append(Force(None, "attacking", square, {"Squelsh": throw(dice, "2d4")}))
            _arrive(game, square)
        lord.grudge = max(lord.grudge - game.options.grudge_decay, 0)


def thornish_muster(game: Campaign) -> None:
    """Ruling 24: each unbesieged fort with a holdout gains one, and at four they all attack."""
    realm = game.realm
    for fort in _residents(game):
        if "Thornish" not in fort.units or not realm.tile(fort.at).hold or realm.besieged(fort.at):
            continue
        add(fort.units, {"Thornish": 1})
        game.tell("holdouts", square=fort.at, count=fort.units["Thornish"])
        counties = [s for slot in realm.living for s in realm.county(slot) if _open_to(game, s, "thornish")]
        if fort.units["Thornish"] > MOST_IN_A_FORT and counties:
            square = closest(game.dice.of("sortie", fort.at), fort.at, counties)
            sortie = _set_out(game, fort, _of(game, fort, "thornish"), square)
            game.tell("sortie", units=game.words(sortie.units), start=fort.at, square=square)
            _arrive(game, square)


def lairs_breed(game: Campaign) -> None:
    """One time in three, a lair that no lord holds or a stronghold that monsters hold gains more."""
    realm = game.realm
    for square, tile in sorted(realm.tiles.items()):
        if tile.owner is not None or tile.known != "all" or tile.walled_up or not (tile.terrain == "lair" or tile.hold):
            continue
        inhabitants, dice = realm.defenders(square), game.dice.of("lair", square)
        monstrous = any(_of(game, force, "monster") for force in inhabitants) if inhabitants else tile.terrain == "lair"
        if monstrous and dice.roll(3) == 1:
            roll_monsters(game, square, dice)
            reveal(game, square)
            game.tell("bred", square=square, units=strength_in_words(game, realm.defenders(square)))


def hordes_march(game: Campaign) -> None:
    """Ten monsters in a square make for the nearest lord's stronghold. Giants count 3 and dragons 5 (ruling 17)."""
    realm = game.realm
    for lair in _residents(game):
        monsters = _of(game, lair, "monster")
        if sum(game.tables.units[name].hits * count for name, count in monsters.items()) < HORDE:
            continue
        holds = [s for slot in realm.living for s in realm.county(slot) if realm.tile(s).hold]
        roads = {s: route(game.chart, [lair.at], s) for s in holds if _open_to(game, s, "monster")}
        if reachable := [square for square, road in roads.items() if road]:
            target = closest(game.dice.of("horde", lair.at), lair.at, reachable)
            game.tell("horde", units=game.words(monsters), start=lair.at, square=target)
            _march(game, _set_out(game, lair, monsters, lair.at), roads[target])


def _march(game: Campaign, horde: Force, road: Sequence[Square]) -> None:
    realm = game.realm
    for square in road[1:-1]:
        horde.at = square
        for met in realm.defenders(square):
            if met.owner is None and not met.hidden and (joining := _of(game, met, "monster")):
                game.tell("joined", units=game.words(joining), square=square)
                realm.merge(_set_out(game, met, joining, square), horde)
        if patrols := [force for force in realm.defenders(square) if force.duty == "patrol"]:
            game.tell("intercepted", square=square, units=strength_in_words(game, patrols))
            if battle(game, square, [horde], patrols) not in ("won", "retreated"):
                fall_back(game, [horde] if horde.units else [])
                return
    horde.at = road[-1]
    _arrive(game, horde.at)


def sieges_go_on(game: Campaign) -> None:
    for square in sorted({force.at for force in game.realm.forces_of(None) if force.duty == "attacking"}):
        assault(game, square)


STEPS: tuple[Callable[[Campaign], None], ...] = (
    dragons_fly,
    squelsh_retaliate,
    thornish_muster,
    lairs_breed,
    hordes_march,
    sieges_go_on,
)


def closest(dice: Dice, start: Square, among: Sequence[Square]) -> Square:
    """Ruling 3: in king's moves, with ties at random."""
    least = min(distance(start, square) for square in among)
    return dice.pick(sorted(square for square in among if distance(start, square) == least))


def _residents(game: Campaign) -> list[Force]:
    """The wild forces that the players know of. The rest wait to be found."""
    known = [force for force in game.realm.forces_of(None) if force.duty == "holding" and not force.hidden]
    return sorted(known, key=lambda force: force.at)


def _of(game: Campaign, force: Force, people: str) -> Tally:
    return {name: count for name, count in force.units.items() if game.tables.units[name].people == people}


def _open_to(game: Campaign, square: Square, people: str) -> bool:
    """The wild keep out of sieges, except those of their own kind."""
    return all(force.owner is None and _of(game, force, people) for force in game.realm.attackers(square))


def _set_out(game: Campaign, home: Force, units: Tally, square: Square) -> Force:
    party = Force(None, "attacking", square, dict(units), base=home.at)
    add(home.units, party.units, -1)
    if not home.units or any(game.tables.units[name].artefacts for name in party.units):
        party.artefacts, home.artefacts = home.artefacts, []
    if any(game.tables.units[name].curses for name in party.units):
        party.curses, home.curses = home.curses, {}
    game.realm.forces.append(party)
    return party


def _arrive(game: Campaign, square: Square) -> None:
    """Those who join a siege wait for its round, which is the last step."""
    besiegers = game.realm.attackers(square)
    has_had_round = square in game.stormed and bool(game.realm.defenders(square))
    if len(besiegers) == 1 and not has_had_round:
        assault(game, square)
    else:
        units = strength_in_words(game, besiegers)
        game.tell("besieging", square=square, units=units, joins=len(besiegers) > 1, waits=has_had_round)
