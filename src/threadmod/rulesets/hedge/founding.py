"""From character sheets to lords with castles, and what backgrounds and Libraries let them know."""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal

from threadmod.engine import Dice, Slot
from threadmod.rulesets.hedge.accounts import features, gain, quarters
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.effects import is_by_hand
from threadmod.rulesets.hedge.estate import add_feature, feature_fault
from threadmod.rulesets.hedge.exploring import draw_unique, place_site, reveal, roll_terrain, roll_up, sighting
from threadmod.rulesets.hedge.reading import Sheet
from threadmod.rulesets.hedge.squares import Square, distance
from threadmod.rulesets.hedge.state import Hold, Lord, Tile, add
from threadmod.rulesets.hedge.wilds import closest

_FEMININE = ("marchioness", "countess", "princess", "lady")
_SQUARES_TO_A_SITE, _SQUARES_TO_AN_ARTEFACT = 7, 20  # Fewer than the tables give, to allow for luck.
_KEPT_BACK = 7  # Besides, since luck does not even out over the last few squares.


def sheet_faults(game: Campaign, sheet: Sheet, others: Mapping[Slot, Sheet]) -> list[str]:
    """What stops a sheet being accepted beside those that were."""
    background = game.tables.backgrounds.get(sheet.background)
    if sheet.faults or background is None or sheet.castle is None:
        return list(sheet.faults) or ["The sheet needs a background and a castle location."]
    faults = []
    if not game.chart.allows_castle(sheet.castle):
        columns = ", ".join(map(str, game.chart.castle_columns))
        faults.append(f"A castle stands on land in columns {columns}, and {sheet.castle} is not such a square.")
    for slot, other in others.items():
        if other.background == sheet.background:
            faults.append(f"{game.roster.name(slot)} is already the {sheet.background}.")
        if other.castle and distance(other.castle, sheet.castle) <= 1:
            faults.append(f"{sheet.castle} is too close to {game.roster.name(slot)}'s castle at {other.castle}.")
    if len(sheet.features) != (due := game.tables.start.features + background.features):
        faults.append(f"This castle starts with {due} features, and the sheet has {len(sheet.features)}.")
    for index, name in enumerate(sheet.features):
        if fault := feature_fault(game, sheet.castle, sheet.features[:index], name):
            faults.append(f"{fault[0].upper()}{fault[1:]}.")
    if background.equipment and sheet.bows + sheet.siege_weapons != background.equipment:
        faults.append(
            f"The {sheet.background} picks {background.equipment} pieces of equipment: bows or siege weapons."
        )
    return list(dict.fromkeys(faults))


def arrival_faults(game: Campaign, sheet: Sheet) -> list[str]:
    """What stops a sound sheet from joining the game as it stands. Only what is public counts."""
    realm, square = game.realm, sheet.castle
    assert square, "checked by sheet_faults"
    faults = [
        f"{game.roster.name(slot)} is already the {sheet.background}."
        for slot in realm.living
        if realm.lords[slot].background == sheet.background
    ]
    castles = [at for slot in realm.living for at in realm.holds(slot, "castle") if distance(at, square) <= 1]
    faults += [f"{square} is too close to the castle at {at}." for at in castles if at != square]
    tile, seen = realm.tiles.get(square, Tile()), [f for f in realm.forces if f.at == square and not f.hidden]
    if tile.owner is not None or any(force.units for force in seen) or not game.chart.is_land(square):
        faults.append(f"{square} is not free: a new castle needs land that nobody holds.")
    return faults


def found_counties(game: Campaign, sheets: Mapping[Slot, Sheet]) -> None:
    """Every castle is placed before any land is rolled."""
    for slot, sheet in sheets.items():
        _found(game, slot, sheet)
    for slot in sheets:
        game.chapter = slot
        _learn(game, slot)


def _found(game: Campaign, slot: Slot, sheet: Sheet) -> None:
    assert sheet.castle, "checked by sheet_faults"
    realm, start, background = game.realm, game.tables.start, game.tables.backgrounds[sheet.background]
    title = background.titles[sheet.title.casefold() in _FEMININE]
    name = f"{title} {sheet.name or game.roster.name(slot)}"
    realm.lords[slot] = Lord(name, sheet.background, sheet.colour, sheet.castle, debt=background.debt)
    realm.lords[slot].artefacts += realm.tile(sheet.castle).artefacts
    raise_castle(game, slot, sheet.castle_name, sheet.features)
    for squatters in realm.defenders(sheet.castle):
        realm.disband(squatters)
    goods = {"gold": start.gold, "armies": start.armies}
    add(goods, background.gets)
    add(goods, {"bows": sheet.bows, "siege_weapon": sheet.siege_weapons} if background.equipment else {})
    gain(game, slot, goods, "start")
    add(quarters(game, slot).units, background.units)
    game.book(slot, background.units, "start")


def raise_castle(game: Campaign, slot: Slot, name: str, built: Iterable[str]) -> Hold:
    castle = Hold("castle", game.tables.start.defence, game.tables.start.defence, name)
    game.realm.tiles[game.realm.lords[slot].seat] = Tile("blank", rolled=True, known="all", owner=slot, hold=castle)
    for feature in built:
        add_feature(game, castle, feature)
    return castle


def _learn(game: Campaign, slot: Slot) -> None:
    chart, lord, dice = game.chart, game.realm.lords[slot], game.dice.of("background", slot)
    background = game.tables.backgrounds[lord.background]
    for number in range(background.artefacts):
        lord.artefacts += filter(None, [draw_unique(game, ["artefact"], f"{lord.name}, no. {number + 1}")])
    known = []
    if background.scouted:
        sectors = (chart.sector(lord.seat), chart.sector_west_of(lord.seat))
        unknown = [s for s in chart.land if chart.sector(s) in sectors and game.realm.tile(s).known != "all"]
        known += sorted(dice.shuffled(unknown)[: background.scouted])
    known += _nearest(game, dice, lord.seat, background.forts, lambda square: _has_fort(roll_up(game, square)))
    known += _nearest(game, dice, lord.seat, background.villages, lambda s: roll_terrain(game, s) == "village")
    for _ in range(background.sites):
        unrolled = sorted(_untouched(game), key=lambda square: -distance(lord.seat, square))
        if distant := unrolled[: (len(unrolled) + 2) // 3]:
            known.append(dice.pick(distant))
            game.realm.tile(known[-1]).terrain = "site"
    for square in known:
        reveal(game, square)
    if known:
        game.tell("knows", places=[sighting(game, square) for square in known])


def _has_fort(tile: Tile) -> bool:
    return tile.hold is not None and tile.hold.kind == "fort"


def _nearest(game: Campaign, dice: Dice, seat: Square, count: int, fits: Callable[[Square], bool]) -> list[Square]:
    """The land is rolled in secret, outwards from the castle, so that nothing closer can turn up later."""
    found: list[Square] = []
    for ring in range(1, max(game.chart.rows, game.chart.columns)):
        if len(found) >= count:
            break
        found += dice.shuffled(s for s in game.chart.land if distance(seat, s) == ring and fits(s))
    return found[:count]


def _untouched(game: Campaign) -> list[Square]:
    """Where an unusual site could still be: not in the far east, with no terrain rolled and nobody there."""
    taken = {square for square, tile in game.realm.tiles.items() if tile.terrain}
    taken |= {force.at for force in game.realm.forces}
    return [square for square in game.chart.land if not game.chart.in_far_east(square) and square not in taken]


def _to_spare(game: Campaign, unrolled: int) -> list[Literal["site", "artefact"]]:
    """With `more_sites`, Libraries leave enough on each list for what explorers are likely to find."""
    if not game.options.more_sites:
        return ["site", "artefact"]
    placed, tiles = set(game.realm.placed), game.realm.tiles.values()
    unnamed = sum(tile.terrain == "site" and not tile.site for tile in tiles)
    spare: dict[Literal["site", "artefact"], int] = {
        "site": len(game.tables.sites.keys() - placed) - unnamed - unrolled // _SQUARES_TO_A_SITE,
        "artefact": len(game.tables.artefacts.keys() - placed) - unrolled // _SQUARES_TO_AN_ARTEFACT,
    }
    return [kind for kind, count in spare.items() if count > _KEPT_BACK]


def research(game: Campaign, slot: Slot) -> None:
    """Each Library hides a site or an artefact on the closer of two rolled squares, and names its sector."""
    lord, dice = game.realm.lords[slot], game.dice.of("library", slot)
    for number in range(sum(feature.rumours for feature in features(game, slot))):
        squares = _untouched(game)
        kinds = _to_spare(game, len(squares)) if squares else []
        name = kinds and draw_unique(game, kinds, f"the Library of {lord.name}, no. {number + 1}")
        if not name:
            game.tell("no rumour")
            return
        square = closest(dice, lord.seat, [dice.pick(squares), dice.pick(squares)])
        if name in game.tables.sites:
            place_site(game, square, name)
        else:
            game.realm.tile(square).artefacts.append(name)
        about = game.tables.sites.get(name) or game.tables.artefacts[name]
        where = {"sector": game.chart.sector(square), "corners": game.chart.sector_corners(square)}
        game.tell("rumour", name=name, text=about.text, by_hand=is_by_hand(about), **where)
        game.remarks.append(f"Secret: {name} is at {square}.")
