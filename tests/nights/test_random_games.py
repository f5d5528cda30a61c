import random
from itertools import combinations_with_replacement

import pytest

from tests.nights.table import game_of, night
from tests.sizes import sizes
from threadmod.engine import Dice
from threadmod.mafia.village.script import SCRIPT
from threadmod.rulesets import jk9, mafia
from threadmod.rulesets.jk9.setup import Jk9Options, fault_in, read_table, roll
from threadmod.testing import Game

NAMES = ["Alder", "Birdsong", "Cinder Fox", "dunmore", "Elspeth", "Fennel88", "Gorse", "Hazel Wren", "Ironwood"]
NAMES += ["Jackdaw", "Kestrel", "Linnet", "Mossy Stone"]
TOWN = ["Cop", "Doctor", "Roleblocker", "Jailkeeper", "Tracker", "Watcher", "2-shot Vigilante", "Bodyguard", "Hider"]
TOWN += ["Role Cop", "Gunsmith", "Bus Driver", "Redirector", "Non-consecutive Commuter", "JOAT", "Odd-night Macho Cop"]
QUIET = ["Miller", "Mason", "Bulletproof", "Vengeful", "PGO", "Loved", "Hated", "Double Voter", "Ascetic"]
ENEMIES = ["Goon", "Godfather", "Mafia Roleblocker", "Mafia Ninja", "Mafia 1-shot Strongman", "Mafia Bus Driver", "SK"]


@sizes(4, 500)
@pytest.mark.parametrize("rules", [mafia.RULES, jk9.RULES], ids=lambda rules: rules.name)
def test_random_games_finish_and_the_dead_never_act(rules, games):
    for seed in range(games):
        rng = random.Random(seed)
        roles = [*rng.choices(TOWN + QUIET, k=8), *rng.choices(ENEMIES, k=3)] if rules is mafia.RULES else []
        game = Game(rules, NAMES, {"roles": roles}, seed=str(seed), site=rng.choice(["bay12", "mafiascum"]))
        for _ in range(60):
            dead = {slot: repr(seat) for slot, seat in enumerate(game.state.seats) if not seat.alive}
            for slot in dead if game.state.stage == "night" else ():
                game.pm(NAMES[slot], f"target {NAMES[rng.choice(game.state.living())]}")
            game.play_phase(SCRIPT, rng)
            assert dead == {slot: repr(game.state.seats[slot]) for slot in dead}
            if game.result:
                break
        assert game.result, seed


def random_orders(rng, roles):
    catalogue, pms = mafia.RULES.options().catalogue(), {}
    for name, role in roles.items():
        ability = rng.choice([each for each in catalogue.role(role).abilities if not each.team])
        pms[name] = f"{ability.name} {' and '.join(rng.sample([n for n in roles if n != name], ability.targets))}"
    return pms


@sizes(15, 500)
def test_the_order_of_pms_changes_nothing(games):
    for seed in range(games):
        rng = random.Random(seed)
        roles = dict(zip(NAMES[:8], rng.choices([*TOWN, "SK", "Mafia Roleblocker"], k=8), strict=True))
        pms = random_orders(rng, roles)
        assert night(roles, pms, "mafia") == night(roles, dict(rng.sample([*pms.items()], len(pms))), "mafia")


@sizes(5, 100)
def test_secrets_change_no_public_draft(games):
    """The same votes and the same deaths, whoever holds which role and whatever else they do at night."""
    harmless = ["Cop", "Tracker", "Watcher", "Role Cop", "Gunsmith", "Visitor", "Mason Cop", "Miller Tracker"]

    def public(seed):
        rng = random.Random(seed)
        others = rng.sample(NAMES[2:9], 7)
        powers = dict(zip(others[2:], rng.choices(harmless, k=5), strict=True))
        deal = dict.fromkeys(NAMES[:9], "Vanilla") | powers | {others[0]: "Godfather", others[1]: "Mafia Ninja"}
        game = game_of(deal)
        for voter in NAMES[2:7]:
            game.post(voter, "[color=red]Alder[/color]")
        counts = [game.standing()]
        assert game.close()
        for name, pm in (random_orders(rng, powers) | {rng.choice(others[:2]): "kill Birdsong"}).items():
            game.pm(name, pm)
        assert not game.phase.over
        assert game.close()
        return (*game.public, *counts, game.standing(), repr(game.phase.overview()))

    assert len({public(seed) for seed in range(games)}) == 1


@pytest.mark.long
def test_every_roll_of_the_shipped_table_is_a_legal_setup():
    table, catalogue = read_table(Jk9Options()), Jk9Options().catalogue()
    for numbers in combinations_with_replacement((50, 65, 75, 85, 100), 7):
        roles, _ = roll(table, Dice("", script=numbers))
        assert fault_in([catalogue.role(role) for role in [*roles, *["Vanilla"] * (13 - len(roles))]]) == ""
