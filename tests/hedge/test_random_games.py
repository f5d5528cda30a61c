"""Seeded games of random legal orders, audited by counting everything on the map."""

import random
from collections import Counter

import pytest

from tests.hedge.table import MAP, signing_up
from threadmod.engine import Dice, Roster
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.founding import found_counties
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.reading import Sheet
from threadmod.rulesets.hedge.resolve import Resolution
from threadmod.rulesets.hedge.script import SCRIPT, legal_orders
from threadmod.rulesets.hedge.state import Realm
from threadmod.testing import Game

pytestmark = pytest.mark.long

ROSTER = Roster.of(["Ann", "Bob", "Cy", "Di"])
ONLY_GAINS, ONLY_LOSSES = ("income", "loot"), ("battle", "siege", "desertion", "eliminated", "timed out", "fort")


def census(realm):
    """Everything that each lord has, wherever it is."""
    held = Counter({(slot, what): count for slot, lord in realm.lords.items() for what, count in lord.stock.items()})
    for force in realm.forces:
        assert all(count > 0 for count in (*force.units.values(), *force.gear.values()))
        for name, count in (*force.units.items(), *force.gear.items()) if force.owner is not None else ():
            for what in {"army": ["armies"], "archer": ["armies", "bows"]}.get(name, [name]):
                held[force.owner, what] += count
    assert all(count > 0 for count in held.values())
    return held


def gold_due(realm, slot):
    """Worked out afresh from the text, for a lord whom no hag has cursed."""
    due = realm.lords[slot].arrears.get("gold", 0) + bool(realm.holds(slot, "castle"))
    for square, tile in realm.tiles.items():
        if tile.owner == slot:
            due += 2 * (tile.works == "mine")
            due += bool(tile.hold and not realm.attackers(square) and "Marketplace" in tile.hold.features)
    return due


def audit(before, game, posted):
    expected, by_cause = census(before), Counter()
    for slot, what, amount, why in game.ledger:
        expected[slot, what] += amount
        by_cause[why, what] += amount
        assert not (why in ONLY_GAINS and amount < 0) and not (why in ONLY_LOSSES and amount > 0)
    assert {key: count for key, count in expected.items() if count} == dict(census(game.realm))
    goods = ("wood", "stone", "armies")
    assert by_cause["purchase", "gold"] == -2 * sum(by_cause["purchase", what] for what in goods)
    assert 2 * by_cause["sale", "gold"] == -sum(by_cause["sale", what] for what in goods)
    assert by_cause["gift", "gold"] == 0
    assert by_cause["repayment", "gold"] == sum(game.realm.lords[s].debt - before.lords[s].debt for s in before.lords)
    volleys = [v["volley"] for news in game.news.values() for item in news for v in item.get("volleys", ())]
    assert -by_cause["battle", "armies"] == sum(v.slain.get("army", 0) + v.slain.get("archer", 0) for v in volleys)
    for slot in posted:
        if not any(slot in force.curses for force in before.forces):
            paid = sum(p.amount for p in game.ledger if (p.slot, p.what, p.why) == (slot, "gold", "income"))
            assert paid == gold_due(before, slot)
    realm = game.realm
    artefacts = [
        name for each in (*realm.lords.values(), *realm.forces, *realm.tiles.values()) for name in each.artefacts
    ]
    assert len(artefacts) == len(set(artefacts))
    assert all(0 <= tile.hold.defence <= tile.hold.most for tile in realm.tiles.values() if tile.hold)
    for force in realm.forces:
        assert force.duty not in ("home", "garrison") or realm.owner(force.at) == force.owner


@pytest.mark.parametrize("seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.long) for seed in range(3, 200))])
def test_every_army_and_coin_is_accounted_for(seed):
    rng, realm, options = random.Random(seed), Realm(MAP), Options(defences_first=bool(seed % 2))

    def campaign(turn):
        return Campaign(
            realm, options, ROSTER, Dice(str(seed), turn), turn, lambda case: rng.choice(case.choices).value
        )

    game = campaign(0)
    starts = zip(rng.sample(list(game.tables.backgrounds), 4), ("A8", "C7", "E8", "E5"), strict=True)
    features = ("Mustering Yard", "Marketplace", "Coppicing Grove")
    found_counties(game, {n: Sheet(background=b, castle=at, features=features) for n, (b, at) in enumerate(starts)})
    for turn in range(1, 16):
        game, before = campaign(turn), realm.copy()
        posted = {slot: legal_orders(game, slot, rng) for slot in realm.living if rng.random() > 0.1}
        Resolution(game, posted).run()
        audit(before, game, posted)
        realm = realm.copy()


@pytest.mark.parametrize("site", ["bay12", pytest.param("mafiascum", marks=pytest.mark.long)])
def test_scripted_players_reach_a_final_score(site):
    game = Game(signing_up().rules, options={"last_turn": 4}, site=site)
    assert "points" in game.play_out(SCRIPT)
    assert "Final score" in game.public[-1]
    assert not any("8)" in post for post in game.public)
