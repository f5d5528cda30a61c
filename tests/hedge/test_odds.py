"""The probability tables, against `threadmod hedge odds` and against the code that plays the game."""

import json
import random
from collections import Counter

import pytest
from click.testing import CliRunner

from tests.hedge.table import MAP
from threadmod.engine import Roster
from threadmod.errors import Problem
from threadmod.rulesets.hedge import exploring
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.combat import Combat, Ground, Side
from threadmod.rulesets.hedge.commands import hedge
from threadmod.rulesets.hedge.exploring import roll_up
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.state import Force, Hold, Realm
from threadmod.rulesets.hedge.tables import load_tables, throw

UNITS = {"thornish": "Thornish", "lord": "army", "squelsh": "Squelsh", "dragon": "dragon"}
FIGHTS = [
    (1, 1, "thornish", "", 0.7273, 0.2727),
    (3, 2, "thornish", "", 0.9381, 0.3047),
    (5, 3, "thornish", "", 0.9853, 0.3121),
    (4, 4, "lord", "", 0.5005, 1.3654),
    (5, 3, "lord", "", 0.9399, 0.6240),
    (5, 3, "lord", "--hill", 0.7953, 1.2083),
    (5, 4, "squelsh", "", 0.9646, 0.5368),
    (5, 4, "squelsh", "--ambush", 0.3389, 2.6577),
    (9, 1, "dragon", "", 0.8832, 2.5068),
    (6, 2, "thornish", "--walls 4", 0.1665, 0.3206),
    (6, 2, "thornish", "--walls 4 --siege-weapons 1", 0.4661, 0.1780),
    (6, 2, "thornish", "--walls 4 --hill", 0.0, 0.5),
]
SIZES = [600, pytest.param(20_000, marks=pytest.mark.long)]


class QuickDice(random.Random):
    def of(self, *name):
        return self

    def roll(self, sides):
        return int(self.random() * sides) + 1

    def pick(self, among):
        return self.choice(among)


def odds(arguments):
    return json.loads(CliRunner().invoke(hedge, f"odds {arguments} --json").output)


@pytest.mark.parametrize(("attackers", "defenders", "enemy", "flags", "win", "losses"), FIGHTS)
def test_exact_odds(attackers, defenders, enemy, flags, win, losses):
    found = odds(f"--attackers {attackers} --defenders {defenders} --enemy {enemy} {flags}")
    assert (found["win"], found["attacker_losses"]) == pytest.approx((win, losses), abs=6e-5)


@pytest.mark.parametrize(("flags", "breached"), [("", 0.1418), ("--siege-weapons 1", 0.1279), ("--hill", 0.1465)])
def test_exact_odds_of_a_breach(flags, breached):
    found = odds(f"--attackers 6 --defenders 2 --enemy thornish --walls 4 {flags}")
    assert (found["breached"], found["wall_damage"]) == pytest.approx((breached, 2.2166), abs=6e-5)


@pytest.mark.parametrize("runs", SIZES)
@pytest.mark.parametrize(("attackers", "defenders", "enemy", "flags", "win", "losses"), FIGHTS)
def test_the_combat_code_agrees(attackers, defenders, enemy, flags, win, losses, runs):
    dice, tables, wins, dead = QuickDice(1), load_tables(), 0, 0
    ours = Force(0, "attacking", "A1", {"army": attackers})
    theirs = Force(1 if enemy == "lord" else None, "holding", "A1", {UNITS[enemy]: defenders})
    ground = Ground(uphill="hill" in flags, ambush="ambush" in flags)
    for _ in range(runs):
        combat = Combat(Side.of([ours], tables, dice), Side.of([theirs], tables, dice), ground, dice, Options())
        result = (
            combat.siege_round(Hold("fort", 4, 4), int("weapons" in flags)) if "walls" in flags else combat.battle()
        )
        wins += result == "won"
        dead += len(combat.attackers.fallen)
    assert wins / runs == pytest.approx(win, abs=4 * (win * (1 - win) / runs) ** 0.5)
    assert dead / runs == pytest.approx(losses, abs=6 / runs**0.5)


MONSTERS = [name for name, unit in load_tables().units.items() if unit.people == "monster"]
GROUPS = [
    *(({name: 2}, "") for name in MONSTERS),
    ({"wolf": 4}, "--cornered"),
    ({"bog cat": 3}, "--marsh"),
    ({"bog hag": 1, "bog cat": 3}, "--marsh"),
    ({"bone reckoner": 1, "skeleton": 4, "skeleton archer": 2}, ""),
    ({"giant": 1, "bloodsinger": 1, "wolf": 3}, ""),
    ({"boar": 2, "wisp": 3, "dragon": 1}, ""),
    ({"boar": 2}, "--walls 4"),
    ({"bone reckoner": 1, "skeleton archer": 2}, "--walls 4"),
]


@pytest.mark.parametrize("runs", [150, pytest.param(10_000, marks=pytest.mark.long)])
@pytest.mark.parametrize(("foes", "flags"), GROUPS)
def test_the_odds_against_every_monster_agree_with_the_combat_code(foes, flags, runs):
    (kind, count), *others = foes.items()
    escort = ", ".join(f"{number} {name}" for name, number in others) or "none"
    found = odds(f"--attackers 5 --defenders {count} --enemy '{kind}' --with '{escort}' {flags}")
    dice, tables, wins, dead = QuickDice(3), load_tables(), 0, 0
    forces = Force(0, "attacking", "A1", {"army": 5}), Force(None, "holding", "A1", foes)
    ground = Ground(marsh="marsh" in flags, refuge="cornered" not in flags)
    for _ in range(runs):
        combat = Combat(*(Side.of([force], tables, dice) for force in forces), ground, dice, Options())
        wins += (combat.siege_round(Hold("fort", 4, 4)) if "walls" in flags else combat.battle()) == "won"
        dead += len(combat.attackers.fallen)
    assert wins / runs == pytest.approx(
        found["win"], abs=4 * (found["win"] * (1 - found["win"]) / runs) ** 0.5 + 1 / runs
    )
    assert dead / runs == pytest.approx(found["attacker_losses"], abs=6 / runs**0.5)


@pytest.mark.parametrize(("flags", "fault"), [("goblin", "--enemy: .*wolf"), ("wolves --with '9 dragons'", "--with: ")])
def test_odds_that_cannot_be_given(flags, fault):
    with pytest.raises(Problem, match=fault):
        CliRunner().invoke(hedge, f"odds --attackers 5 --defenders 1 --enemy {flags}", catch_exceptions=False)


@pytest.mark.parametrize("runs", SIZES)
@pytest.mark.parametrize(
    ("terrain", "square", "chances"),
    [
        ("marsh", "A5", (0, 0, 0.125, 0, 0.2857, 0.1429, 0.1429, 0.1429, 0.2857)),
        ("forest", "A5", (0, 0, 0.125, 0.1429, 0.2857, 0.1429, 0.1429, 0, 0.2857)),
        ("hill", "A5", (0, 0.2857, 0.1563, 0.1837, 0.3673, 0.1837, 0.1837, 0, 0.0816)),
        ("hill", "B2", (0.25, 0.25, 0.0625, 0.1964, 0.3929, 0.1964, 0.0714, 0, 0.1429)),
        ("", "A8", None),
    ],
)
def test_terrain_rolls_agree(terrain, square, chances, runs, monkeypatch):
    game, seen, thrown = Campaign(Realm(MAP), Options(), Roster(), QuickDice(2)), Counter(), []
    # The two monster columns differ only in the die thrown on the monster table, so note each throw.
    monkeypatch.setattr(exploring, "throw", lambda dice, formula: thrown.append(formula) or throw(dice, formula))
    for _ in range(runs):
        game.realm = Realm(MAP)
        thrown.clear()
        game.realm.tile(square).terrain = terrain
        tile, units = roll_up(game, square), [name for force in game.realm.forces for name in force.units]
        hag = "bog hag" in units
        monsters = bool(units) and not (tile.hold or tile.ambush or hag)
        easy = monsters and "1d8" not in thrown
        final = (tile.hold, easy, monsters and not easy, tile.ambush, hag, not units and not tile.hold)
        found = (tile.works == "mine", tile.works == "quarry", tile.loot, *final)
        seen.update(column for column, there in enumerate(found) if there)
        seen["undefended"] += not units
    for column, chance in enumerate(chances) if chances else [("undefended", 0.2462)]:
        assert seen[column] / runs == pytest.approx(chance, abs=4 * (chance * (1 - chance) / runs) ** 0.5)
