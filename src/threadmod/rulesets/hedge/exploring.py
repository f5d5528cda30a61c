"""Rolling up a square, showing it to the players, and picking up what lies there."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

from threadmod.engine import Choice, Dice, Slot
from threadmod.rulesets.hedge.accounts import gain
from threadmod.rulesets.hedge.campaign import Campaign, Case
from threadmod.rulesets.hedge.effects import invent, is_by_hand, remind
from threadmod.rulesets.hedge.squares import Square
from threadmod.rulesets.hedge.state import Force, Hold, Tally, Tile, add
from threadmod.rulesets.hedge.tables import Row, look_up, throw

_MOST_REROLLS = 20  # A game's own table could say "roll again" on every row,
_DEEPEST_HORDE = 3  # or put a horde in a horde.


def roll_terrain(game: Campaign, square: Square) -> str:
    tile, sides = game.realm.tile(square), game.tables.dice
    if not tile.terrain:
        die = sides.far_east_terrain if game.chart.in_far_east(square) else sides.terrain
        tile.terrain = look_up(game.tables.terrain, game.dice.of("terrain", square).roll(die))
    return tile.terrain


def roll_up(game: Campaign, square: Square) -> Tile:
    """Settle everything about a square, in secret."""
    tile, dice = game.realm.tile(square), game.dice.of("contents", square)
    terrain = game.tables.terrain.get(roll_terrain(game, square))
    if terrain and not tile.rolled:
        _apply(game, square, terrain, dice)
        by_mountain = terrain.by_mountain is not None and game.chart.by_mountain(square)
        modifier = terrain.by_mountain if by_mountain else terrain.feature
        if modifier is not None:
            _roll_features(game, square, modifier, dice)
    tile.rolled = True
    return tile


def _roll_features(game: Campaign, square: Square, modifier: int, dice: Dice) -> None:
    """Ruling 21."""
    table = game.tables.terrain_features
    for _ in range(_MOST_REROLLS):
        row = table[look_up(table, dice.roll(game.tables.dice.feature) + modifier)]
        _apply(game, square, row, dice)
        if not row.again:
            return
        if row.again == "plain" or not game.options.treasure_keeps_modifier:
            modifier = 0


def roll_monsters(game: Campaign, square: Square, dice: Dice) -> None:
    table = game.tables.monsters
    _apply(game, square, table[look_up(table, dice.roll(game.tables.dice.monster))], dice)


def _apply(game: Campaign, square: Square, row: Row, dice: Dice, depth: int = 0) -> None:
    tile, tables = game.realm.tile(square), game.tables
    tile.works = tile.works or row.works
    tile.ambush |= row.ambush
    walls = throw(dice, row.fort) if row.fort else 0
    units = {name: throw(dice, count) for name, count in row.units.items()}
    for _ in range(sum(units.values())):
        add(units, {name: throw(dice, count) for name, count in row.each_with.items()})
    settle(game, square, units)
    if walls:
        damage = 0 if any(units.values()) else throw(dice, row.damage)
        tile.hold = Hold("fort", max(walls - damage, 0), walls)
    for monsters in row.monsters if depth < _DEEPEST_HORDE else ():
        _apply(game, square, tables.monsters[look_up(tables.monsters, throw(dice, monsters))], dice, depth + 1)
    _bury(tile, row.loot, dice)
    if row.hoard and depth < _DEEPEST_HORDE:
        _apply(game, square, tables.hoard[look_up(tables.hoard, dice.roll(tables.dice.hoard))], dice, depth + 1)


def settle(game: Campaign, square: Square, units: Mapping[str, int]) -> None:
    """Add to a square's wild inhabitants."""
    if not any(units.values()):
        return
    force = game.realm.force(None, "holding", square)
    if not force.units:
        force.hidden = game.realm.tile(square).known != "all"
    add(force.units, units)
    add(force.gear, {"artefact": sum(game.tables.units[name].artefacts * count for name, count in units.items())})


def _bury(tile: Tile, loot: Mapping[str, str], dice: Dice) -> None:
    add(tile.loot, {what: throw(dice, amount) for what, amount in loot.items()})
    tile.purses += "gold" in loot


def reveal(game: Campaign, square: Square) -> bool:
    """Make a square public knowledge. Returns whether it held an ambush that nobody had seen."""
    tile = roll_up(game, square)
    if tile.terrain == "site" and not tile.site:
        place_site(game, square, draw_unique(game, ["site"], square))
    unseen, tile.known = tile.known != "all", "all"
    tile.artefacts += _identify(game, tile.loot, square)
    for force in game.realm.defenders(square):
        force.hidden = False
        force.artefacts += _identify(game, force.gear, square)
    return unseen and tile.ambush


def _identify(game: Campaign, goods: Tally, square: Square) -> list[str]:
    """Artefacts are named only when seen, so that the game master is not asked for one that nobody may ever find."""
    drawn = (draw_unique(game, ["artefact"], f"{square}, no. {n + 1}") for n in range(goods.pop("artefact", 0)))
    return [name for name in drawn if name]


def place_site(game: Campaign, square: Square, name: str | None) -> None:
    tile, dice = game.realm.tile(square), game.dice.of("site", square)
    tile.terrain, tile.site = ("site", name) if name else ("blank", "")
    if name:
        site = game.tables.sites[name]
        tile.holy = site.holy
        settle(game, square, {unit: throw(dice, count) for unit, count in site.units.items()})
        _bury(tile, site.loot, dice)


def draw_unique(game: Campaign, kinds: Sequence[Literal["site", "artefact"]], purpose: str) -> str | None:
    """Ruling 3: a site or artefact that is nowhere yet. When the list runs out the game master names one."""
    realm, dice = game.realm, game.dice.of("unique", purpose)
    lists: dict[str, Mapping[str, object]] = {"site": game.tables.sites, "artefact": game.tables.artefacts}
    left = sorted(name for kind in kinds for name in lists[kind] if name not in realm.placed)
    name = dice.pick(left) if left else _ask_for_more(game, dice.pick(kinds), purpose)
    if name:
        realm.placed.append(name)
    return name


def _ask_for_more(game: Campaign, kind: str, purpose: str) -> str | None:
    key, text = f"{kind} for {purpose}", f"The list of {kind}s has run out, and one is needed ({purpose})."
    choices = [Choice("none", "Nothing is there"), Choice("never", "Nothing, and stop asking when a list runs out")]
    while not game.realm.lists_closed:
        answer = game.decide(Case(key, f"{text} Type a new one as `Name: what it does`.", choices, in_words=True))
        if answer in ("none", "never"):
            game.realm.lists_closed = answer == "never"
            break
        if name := invent(game, kind, answer):
            return name
        key, text = f"{key} again", f"{answer!r} has no name, or one that is taken ({purpose})."
    return None


def look_from_hill(game: Campaign, square: Square) -> None:
    """Ruling 22: a hill shows the terrain around it, and nothing more."""
    if game.realm.tile(square).terrain != "hill":
        return
    around = [near for near in game.chart.around(square) if game.chart.is_land(near)]
    seen = {near: roll_terrain(game, near) for near in around if game.realm.tile(near).known == "nothing"}
    for near in seen:
        game.realm.tile(near).known = "terrain"
    if seen:
        game.tell("view", square=square, terrain=seen)


def plunder(game: Campaign, square: Square, slot: Slot, carried: Sequence[str]) -> None:
    """Ruling 21: treasure and drops go to whoever has the square. `carried` are the artefacts that they brought."""
    tile, dice = game.realm.tile(square), game.dice.of("drops", square)
    for name, count in tile.fallen.items():
        for _ in range(count):
            _bury(tile, game.tables.units[name].drops, dice)
    add(tile.loot, {"gold": tile.purses * sum(game.tables.artefacts[name].gold for name in carried)})
    gained = gain(game, slot, tile.loot, "loot")
    game.realm.lords[slot].artefacts += tile.artefacts
    for name in tile.artefacts:
        remind(game, game.name(slot), name)
    if tile.loot or tile.artefacts:
        game.tell(
            "loot",
            square=square,
            lord=game.name(slot),
            goods=game.words(gained),
            turned_away=tile.loot.get("armies", 0) - gained.get("armies", 0),
            artefacts={name: game.tables.artefacts[name].text for name in tile.artefacts},
            by_hand=[name for name in tile.artefacts if is_by_hand(game.tables.artefacts[name])],
        )
    tile.loot, tile.purses, tile.artefacts, tile.fallen = {}, 0, [], {}


def strength_in_words(game: Campaign, forces: Sequence[Force]) -> str:
    return game.words(sum((Counter(force.units) for force in forces), Counter[str]()))


def sighting(game: Campaign, square: Square) -> dict[str, object]:
    """What anyone standing on a revealed square can see."""
    tile = game.realm.tile(square)
    return {
        "square": square,
        "terrain": tile.terrain,
        "site": tile.site,
        "site_text": game.tables.sites[tile.site].text if tile.site else "",
        "by_hand": bool(tile.site) and is_by_hand(game.tables.sites[tile.site]),
        "works": tile.works,
        "hold": f"{tile.hold.kind} ({tile.hold.defence}/{tile.hold.most})" if tile.hold else "",
        "owner": game.name(tile.owner),
        "foes": strength_in_words(game, game.realm.defenders(square)),
        "treasure": bool(tile.loot or tile.artefacts),
    }
