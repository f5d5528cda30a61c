"""Scripted Hedge Lords: they sign up, then post turns that are legal as far as anyone can tell beforehand."""

import random
from collections.abc import Iterator

from threadmod.engine import Act, Rules, Says, Scene, Script, Slot
from threadmod.rulesets.hedge import orders
from threadmod.rulesets.hedge.accounts import totals
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.orders import Order
from threadmod.rulesets.hedge.phase import HedgePhase
from threadmod.rulesets.hedge.reading import describe
from threadmod.rulesets.hedge.resolve import Resolution
from threadmod.rulesets.hedge.signup import SignUp
from threadmod.rulesets.hedge.squares import Square, distance
from threadmod.rulesets.hedge.travel import frontier

LAST_TURN = 12  # Where the game file sets none.

_LORDS = (
    ("Bramblewick", "Marchioness Ysolde Thrale", "Thrale End", "Red", "Mustering Yard, Barracks, Marketplace"),
    ("Quillon", "Marquess Hob Garrow", "Garrowgate", "Blue", "mustering yard, coppicing grove, library"),
    ("Tarn", "Marquess Aldous Venn", "The Rookery", "Yellow", "Tower, Mustering Yard, Marketplace"),
    ("Maudlin", "Marchioness Petra Sallow", "Sallowmere", "Purple", "Keep, Mustering Yard, Coppicing Grove"),
)
_BACKGROUNDS = ("General", "Spymaster", "Bone Reckoner", "Hero")
_ASIDES = ("", "", "[i]Rain again.[/i]\n\n", "What a miserable bog.\n\n", "[b]For Alkabar![/b]\n")


def acts(scene: Scene) -> Iterator[Act]:
    phase = scene.phase
    assert isinstance(phase, HedgePhase)
    if isinstance(phase, SignUp):
        yield from _sign_up(phase.game)
        return
    game, rng = phase.game, scene.rng
    for slot in rng.sample(game.realm.living, len(game.realm.living)):
        if game.turn == 1 or game.realm.lords[slot].missed or rng.random() > 0.06:
            lines = [_untidily(order, rng) for order in legal_orders(game, slot, rng, careful=True)] or ["Pass"]
            yield Says(scene.name(slot), rng.choice(_ASIDES) + "\n".join(lines))
    if game.turn == 2:
        yield Rules("prose", ("[i]Smoke rises in the west, and the crows are getting fat.[/i]",))
    if game.options.last_turn is None and game.turn >= LAST_TURN:
        yield Rules("finish")


def _sign_up(game: Campaign) -> Iterator[Act]:
    sites = [square for square in game.chart.land if game.chart.allows_castle(square)]
    spread = sites[len(sites) // 8 :: max(len(sites) // len(_LORDS), 1)]
    for (player, lord, castle, colour, features), background, square in zip(_LORDS, _BACKGROUNDS, spread, strict=False):
        sheet = f"Background: {background}\nCastle Name: {castle}\nCastle Location: {square}\nBorder Colour: {colour}"
        yield Says(player, f"In!\n[spoiler=Sheet]{lord}\n{sheet}\nFeatures: {features}[/spoiler]")


def legal_orders(game: Campaign, slot: Slot, rng: random.Random, *, careful: bool = False) -> list[Order]:
    """Random wishes, less those that a rehearsal refuses. A careful lord keeps a home guard and picks easy fights."""
    wishes = [*_spending(game, slot, rng), *_moves(game, slot, rng)]
    wishes = list(_within_means(game, slot, wishes)) if careful else wishes
    while True:
        trial = Campaign(game.realm.copy(), game.options, game.roster, game.dice, game.turn, rehearsal=True)
        refused = {refusal.position for refusal in Resolution(trial, {slot: wishes}).run().refusals}
        if not refused:
            return wishes
        wishes = [order for position, order in enumerate(wishes) if position not in refused]


def _within_means(game: Campaign, slot: Slot, wishes: list[Order]) -> Iterator[Order]:
    spare = totals(game, slot)["army"] + 1 - game.turn // 2 * bool(game.realm.castle(slot))
    for order in wishes:
        sent = order.armies if isinstance(order, orders.March | orders.Patrol) else isinstance(order, orders.Scout)
        foes = _strength(game, order.to) if isinstance(order, orders.March) else 0
        if not isinstance(order, orders.Dismantle | orders.Give) and (not sent or 1.5 * foes <= sent <= spare):
            spare -= sent
            yield order


def _strength(game: Campaign, square: Square) -> int:
    seen = [force for force in game.realm.defenders(square) if not force.hidden]
    return sum(game.tables.units[name].hits * count for force in seen for name, count in force.units.items())


def _spending(game: Campaign, slot: Slot, rng: random.Random) -> Iterator[Order]:
    realm, square = game.realm, rng.choice(game.realm.county(slot) or [orders.CASTLE])
    fort, friend = rng.choice([*realm.holds(slot, "fort"), square]), game.roster.name(rng.choice(realm.living))
    yield orders.Buy("armies", rng.randint(1, 2))
    whims: list[Order] = [
        orders.Build(rng.choice(("bows", "siege_weapon", "boat", "ship")), 1),
        orders.BuildFort(square, wood=4, stone=1, armies=1),
        orders.BuildFort(square, wood=5, armies=rng.randint(1, 3)),
        orders.Expand(rng.choice(list(game.tables.features))),
        orders.Garrison(fort, rng.choice((1, -1))) if fort in realm.holds(slot, "fort") else orders.Buy("stone", 1),
        orders.Repair(rng.choice((fort, orders.CASTLE)), stone=1),
        orders.Sell(rng.choice(("wood", "stone")), 2),
        orders.Buy("wood", 1),
        orders.Give(friend, rng.choice(("gold", "wood", "armies")), 1),
        orders.Repay(1),
        orders.Dismantle(rng.choice(("fort", "mine", "quarry", "forest", "lair")), square),
    ]
    yield from rng.sample(whims, 3)


def _moves(game: Campaign, slot: Slot, rng: random.Random) -> Iterator[Order]:
    realm, lord, county = game.realm, game.realm.lords[slot], game.realm.county(slot)
    army = max(totals(game, slot)["army"], 1)
    for square in county:
        if realm.besieged(square):
            yield orders.Sally(square, rng.randint(1, army))
    for force in realm.forces_of(slot):
        if force.duty == "attacking":
            yield orders.Withdraw(force.at) if rng.random() < 0.2 else orders.ContinueSiege(force.at)
    boats = min(lord.stock.get("boat", 0), 1)
    border = sorted(frontier(game.chart, county, 2 * boats) - set(county))
    rng.shuffle(border)
    border.sort(key=lambda square: rng.random() * 3 + _strength(game, square))
    for square in border[:3]:
        foes = _strength(game, square)
        yield orders.March(
            square,
            min(2 * foes + rng.randint(1, 2), army),
            archers=min(lord.stock.get("bows", 0), rng.randint(0, 1)),
            special=rng.choice([{}, {"skeleton": 1}]) if lord.background == "Bone Reckoner" else {},
            siege_weapons=min(lord.stock.get("siege_weapon", 0), foes),
            boats=boats * rng.randint(0, 1),
            artefacts=tuple(lord.artefacts[: rng.randint(0, 1)]),
        )
        if unseen := [s for s in game.chart.land if distance(s, square) == 2 and s not in realm.tiles]:
            yield from [orders.Scout((rng.choice(unseen),))][: rng.randint(0, 1)]
    if len(county) > 1:
        first, second = rng.sample(county, 2)
        yield orders.Patrol((first, second), 1)


def _untidily(order: Order, rng: random.Random) -> str:
    if isinstance(order, orders.March) and order == orders.March(order.to, order.armies):
        shapes = ("March {n} on {to}", "march {n} -> {lower}", "Send {n} to take {to}", "[b]March {n} to {to}[/b]")
        return rng.choice(shapes).format(n=order.armies, to=order.to, lower=order.to.lower())
    return rng.choice((describe(order), describe(order).rstrip(".")))


SCRIPT = Script(acts)
