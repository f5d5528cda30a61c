"""The public's view of the realm: sheets, standings and the map."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from threadmod.engine import PUBLIC, Event, Image, Slot
from threadmod.rulesets.hedge import picture
from threadmod.rulesets.hedge.accounts import by_cause, curses, totals
from threadmod.rulesets.hedge.campaign import Campaign, chart_of
from threadmod.rulesets.hedge.exploring import strength_in_words
from threadmod.rulesets.hedge.founding import arrival_faults
from threadmod.rulesets.hedge.headlines import headlines
from threadmod.rulesets.hedge.scoring import Ending, score
from threadmod.rulesets.hedge.squares import Square
from threadmod.rulesets.hedge.state import Tally, Tile, add

_COUNTED = ("gold", "wood", "stone")


def report(
    game: Campaign,
    title: str,
    order_of_play: Sequence[Slot],
    prose: Mapping[Slot | None, list[str]],
    ending: Ending = "",
) -> Event:
    shown = map_view(game, f"After turn {game.turn}" if game.turn else "Before turn 1")
    chapters = [
        {**_who(game, slot), "news": game.news.get(slot, []), "prose": prose.get(slot, [])}
        for slot in order_of_play
        if slot in game.news or slot in prose
    ]
    view = {
        "turn": game.turn,
        "prose": prose.get(None, []),
        "headlines": headlines(game),
        "chapters": chapters,
        "world": game.news.get(None, []),
        "sheets": [_sheet(game, slot) for slot in game.realm.living],
        "standings": standings(game),
        "waiting": [
            {"player": game.roster.name(slot), "faults": arrival_faults(game, sheet)}
            for slot, sheet in game.realm.waiting.items()
        ],
        "ending": ending,
        "last_turn": game.options.last_turn,
        "text_map": picture.draw_text(shown),
    }
    image = Image(f"turn-{game.turn}.png", picture.draw_png(shown))
    return Event("phase", PUBLIC, title, "hedge/report", view, remarks=tuple(game.remarks), image=image)


def standings(game: Campaign) -> list[dict[str, Any]]:
    """Best first. Lords with the same score share a place."""
    scores = {slot: score(game, slot) for slot in game.realm.living}
    return [
        {
            **_who(game, slot),
            **msgspec.structs.asdict(scores[slot]),
            "place": 1 + sum(other.points > scores[slot].points for other in scores.values()),
        }
        for slot in sorted(scores, key=lambda slot: -scores[slot].points)
    ]


def _who(game: Campaign, slot: Slot) -> dict[str, str]:
    return {"lord": game.name(slot), "player": game.roster.name(slot)}


def _sheet(game: Campaign, slot: Slot) -> dict[str, Any]:
    realm, lord, forces = game.realm, game.realm.lords[slot], game.realm.forces_of(slot)
    gear: Tally = {what: count for what, count in lord.stock.items() if what not in _COUNTED}
    special: Tally = {}
    for force in forces:
        add(gear, force.gear | {"bows": force.units.get("archer", 0)})
        add(special, {name: count for name, count in force.units.items() if name not in ("army", "archer")})
    artefacts = lord.artefacts + [name for force in forces for name in force.artefacts]
    holds = realm.holds(slot, "castle") | realm.holds(slot, "fort")
    return {
        **_who(game, slot),
        **totals(game, slot),
        "background": lord.background,
        "colour": lord.colour,
        "holds": [
            {
                **msgspec.structs.asdict(hold),
                "square": square,
                "features": Counter(hold.features),
                "inside": strength_in_words(game, realm.defenders(square)),
                "besiegers": strength_in_words(game, realm.attackers(square)),
            }
            for square, hold in holds.items()
        ],
        "roving": realm.castle(slot) is None,
        "afield": [
            {"duty": force.duty, "squares": force.beat or [force.at], "units": game.words(force.units)}
            for force in forces
            if force.duty in ("patrol", "attacking", "camp")
        ],
        "artefacts": artefacts,
        "powers": {name: game.tables.artefacts[name].text for name in artefacts},
        "equipment": game.words(gear),
        "special": game.words(special),
        "land": realm.county(slot),
        "grudge": lord.grudge,
        "curses": curses(game, slot),
        "arrears": game.words(lord.arrears),
        "accounts": [_account(game, slot, what) for what in _COUNTED],
    }


def _account(game: Campaign, slot: Slot, what: str) -> dict[str, Any]:
    changes = {why: tally[what] for why, tally in by_cause(game, slot).items() if what in tally}
    now = game.realm.lords[slot].stock.get(what, 0)
    return {"what": what, "before": now - sum(changes.values()), "changes": changes, "now": now}


def map_view(game: Campaign, title: str) -> picture.MapView:
    realm = game.realm
    seen = {force.at for force in realm.forces_of(None) if not force.hidden}
    seen |= {square for square, tile in realm.tiles.items() if tile.known != "nothing"}
    counties = tuple(picture.County(_label(game, slot), lord.colour) for slot, lord in realm.lords.items())
    tiles = {square: _as_seen(game, square, realm.tile(square)) for square in sorted(seen)}
    return picture.MapView(chart_of(realm.map_text), title, counties, tiles)


def _label(game: Campaign, slot: Slot) -> str:
    """The lord's name with no title, to fit the legend, or the player's if two lords share one."""
    names = {other: lord.name.partition(" ")[2] for other, lord in game.realm.lords.items()}
    return names[slot] if list(names.values()).count(names[slot]) == 1 else game.roster.name(slot)


def _as_seen(game: Campaign, square: Square, tile: Tile) -> picture.Tile:
    wild = [force for force in game.realm.forces_of(None) if force.at == square and not force.hidden]
    foes, count = strength_in_words(game, wild), sum(sum(force.units.values()) for force in wild)
    if tile.known != "all":
        terrain = tile.terrain if tile.known == "terrain" else ""
        return picture.Tile(terrain, foes=foes, foe_count=count, uncertain=True)
    kind = tile.hold.kind if tile.hold else ""
    return picture.Tile(
        terrain=tile.terrain,
        owner="" if tile.owner is None else _label(game, tile.owner),
        stronghold="ruin" if kind == "castle" and tile.owner is None else kind,
        works=tile.works,
        foes=foes,
        foe_count=count,
        site=tile.site,
        besieged=game.realm.besieged(square),
    )
