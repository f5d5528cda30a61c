"""Orders in plain words. The game master corrects a reading in these words, so each reads back as the same order."""

import re

from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading.parts import parts_in
from threadmod.rulesets.hedge.words import series

_PLURALS = {"army": "armies", "wood": "wood", "stone": "stone", "gold": "gold"}
_SINGULARS = {"armies": "army", "bows": "bow", "siege_weapon": "siege weapon"}
_RUINING = {"mine": "Fill in", "quarry": "Flood", "forest": "Burn", "village": "Burn", "lair": "Wall up"}


def describe(order: o.Order) -> str:
    words = _movement(order) or _siege(order) or _works(order) or _dealing(order)
    if order.condition:
        outcome = order.condition.outcome.replace("_", " ")
        return f"If {order.condition.square} is {outcome}, {words[0].lower()}{words[1:]}"
    return words


def _movement(order: o.Order) -> str:
    match order:
        case o.March():
            archers = f" (including {_some(order.archers, 'archer')})" if order.archers else ""
            kit = _with({**order.special, "siege weapon": order.siege_weapons}, order)
            via = f", through the land of {_lord(order.via)}" if order.via else ""
            ally = f", jointly with {_lord(order.ally)}" if order.ally else ""
            return f"March {_some(order.armies, 'army')}{archers} on {order.to}{kit}{via}{ally}"
        case o.Scout():
            return f"Scout {'-'.join(order.path)}{_with({}, order)}"
        case o.Patrol():
            fort = f" from the fort at {order.fort}" if order.fort else ""
            kit = _with({}, order, ", using")
            return f"Patrol {' and '.join(order.squares)} with {_some(order.armies, 'army')}{fort}{kit}"
        case o.Garrison() if order.armies < 0:
            return f"Withdraw {_some(-order.armies, 'army')} from the fort at {order.at}"
        case o.Garrison():
            return f"Garrison the fort at {order.at} with {_some(order.armies, 'more army')}"
    return ""


def _siege(order: o.Order) -> str:
    match order:
        case o.ContinueSiege():
            return f"Continue the siege of {order.at}"
        case o.Withdraw():
            return f"Withdraw from the siege of {order.at}"
        case o.Sally():
            return f"Sally from {_place(order.at)} with {_some(order.armies, 'army')}"
    return ""


def _works(order: o.Order) -> str:
    match order:
        case o.BuildFort():
            needs = _listed({"wood": order.wood, "stone": order.stone, "army": order.armies})
            return f"Build a fort at {order.at} with {needs}"
        case o.Build():
            return f"Build {_some(order.count, order.item)}"
        case o.Expand():
            return f"Expand the castle{_at(order.at)}: {order.feature}"
        case o.Repair():
            return f"Repair {_place(order.at)} with {_listed({'wood': order.wood, 'stone': order.stone})}"
        case o.Dismantle():
            return f"{_RUINING.get(order.what, 'Dismantle')} the {order.what}{_at(order.at)}"
    return ""


def _dealing(order: o.Order) -> str:
    match order:
        case o.Buy():
            return f"Buy {_some(order.count, order.resource)}"
        case o.Sell():
            return f"Sell {_some(order.count, order.resource)}"
        case o.Give():
            return f"Give {_some(order.count, order.resource)} to {_lord(order.player)}"
        case o.Repay():
            return f"Repay {order.gold} gold of debt"
        case o.AllowPassage():
            return f"Allow {_lord(order.player)} passage through my county"
    return ""


def _some(count: int, thing: str) -> str:
    *adjectives, noun = _SINGULARS.get(thing, thing).split()
    return " ".join([str(count), *adjectives, noun if count == 1 else _PLURALS.get(noun, _plural(noun))])


def _plural(noun: str) -> str:
    if noun.endswith("f"):
        return f"{noun[:-1]}ves"
    return noun if noun.endswith("s") else f"{noun}s"


def _listed(counts: dict[str, int], *others: str) -> str:
    return series([*(_some(count, thing) for thing, count in counts.items() if count), *others])


def _with(counts: dict[str, int], order: o.March | o.Scout | o.Patrol, word: str = " with") -> str:
    artefacts = (f"the {re.sub('^[Tt]he ', '', name)}" for name in order.artefacts)
    listed = _listed({**counts, "boat": order.boats, "ship": order.ships}, *artefacts)
    return f"{word} {listed}" if listed else ""


def _at(square: str) -> str:
    return "" if square == o.CASTLE else f" at {square}"


def _place(square: str) -> str:
    return "the castle" if square == o.CASTLE else str(square)


def _lord(name: str) -> str:
    """An @ keeps a lord called Scout from being read as an order."""
    return f"@{name}" if any(part.kind != "word" for part in parts_in(name)[:2]) and " " not in name else name
