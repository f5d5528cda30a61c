"""What holds in every game."""

import random

import pytest

from tests.karma.table import Karma
from tests.sizes import sizes
from threadmod.errors import Problem
from threadmod.practice.scripts import Scene
from threadmod.rulesets.karma import RULES
from threadmod.rulesets.karma.perks import ITEMS, ROLES
from threadmod.rulesets.karma.script import SCRIPT
from threadmod.testing import Game

pytestmark = pytest.mark.long

NAMES = (
    "Amberline", "Basalt", "Copper Kettle", "driftwood", "Esker", "Flint77", "Gannet", "Harrow Lane", "Isinglass",
    "Juniper", "Kittiwake", "Larkspur", "Marlin Spike", "Nettle", "Osprey", "Pumice", "Quillon", "Rushlight",
)  # fmt: skip
OPTIONS = {
    "start": ["day", "day", "night"],
    "hammer": [False, True],
    "starting_points": [3, 3, 7],
    "points_for": ["town", "townies"],
    "one_perk_a_night": [True, False],
    "checks_reveal": [["blue"], [], ["blue", "purple", "red"]],
    "checks_by_day": [True, False],
    "bombs_last": ["night", "day", "next night"],
    "doctor_stops_bombs": [True, False],
    "name_shooter": [False, True],
    "forgery": ["votes", "lynches"],
    "stays_red": [False, True],
}


@sizes(2, 500)
def test_random_games_finish_and_the_dead_never_act(games):
    for seed in range(games):
        rng = random.Random(seed)
        options = {key: rng.choice(values) for key, values in OPTIONS.items()} | {"confirm_hours": 0}
        game = Game(RULES, NAMES, options, seed=str(seed), site=rng.choice(["bay12", "mafiascum"]))
        for _ in range(60):
            dead = [name for name, seat in zip(NAMES, game.state.seats, strict=True) if seat.fate]
            told, alive = len(game.trace), game.roster.name(rng.choice(game.state.living()))
            for name in dead[-2:]:
                assert game.pm(name, f"Shoot {alive}. Buy a Derringer.").key not in game.phase.readings
            game.play_phase(SCRIPT, rng)
            # A bomb can outlive whoever planted it.
            lines = [line for line in game.trace[told:] if "'s bomb" not in line]
            assert not [line for line in lines for name in dead if name in line], seed
            assert all(seat.points >= 0 for seat in game.state.seats)
            if game.result:
                break
        assert game.result, seed


def busy_night(seed):
    rng, game = random.Random(seed), Karma("", "Night 5", extras=NAMES[:12])
    for slot, seat in enumerate(game.state.seats):
        seat.role = "Mafioso" if slot < 2 else rng.choice([*list(ROLES)[1:], "Bomb Enthusiast"])
        seat.items, seat.points = ([], 0) if slot < 2 else (rng.sample(ITEMS, rng.randint(0, 2)), rng.randint(0, 8))
    game.reopen()
    return game


@sizes(3, 200)
def test_the_order_of_pms_changes_nothing(games):
    for seed in range(games):
        rng, outcomes = random.Random(seed), []
        pms = list(SCRIPT.acts(Scene(busy_night(seed).phase, rng)))
        for order in (pms, rng.sample(pms, len(pms))):
            game = busy_night(seed)
            for pm in order:
                game.pm(pm.author, pm.bbcode)
            assert game.close(), game.questions
            outcomes.append((game.state, game.trace, game.public))
        assert outcomes[0] == outcomes[1]


@sizes(5, 300)
def test_secrets_change_no_public_post_beyond_deaths_and_colours(games):
    """The same two Townies die and the same three players show red. All else is shuffled."""
    posts = []
    for seed in range(games):
        rng, game = random.Random(seed), Karma("", "Day 2", extras=NAMES[:12])
        red, hidden = rng.sample(NAMES[3:6], 3), rng.sample(NAMES[6:12], 6)
        roles = [
            "Suspect",
            "Suspect",
            "Mafioso",
            "Mafioso",
            "Doctor",
            "Bomb Enthusiast",
            "Soldier",
            "Officer",
            "Townie",
        ]
        for seat in game.state.seats:
            seat.role, seat.points = "Townie", rng.randint(3, 9)
            seat.items = rng.sample(ITEMS, rng.randint(0, 3))
        for name, role in zip([*red, *hidden], roles, strict=True):
            game.seat(name).role = role
        game.set(red[2], confirmations=[0, 1, 2])
        game.post(NAMES[3], f"[color=red]{NAMES[0]}[/color]")
        count = game.standing()
        game.day()
        game.pm(rng.choice([red[2], hidden[0]]), f"Kill {NAMES[1]}")
        game.pm(hidden[1], f"Protect {rng.choice(hidden[2:])}")
        game.pm(hidden[2], f"Bomb {rng.choice(hidden[3:])}")
        for name in rng.sample(hidden[3:], 2):
            game.pm(name, f"Buy {rng.choice(['Derringer', 'Law School', 'Clear Name'])}")
        game.night()
        posts.append([count, *game.public, game.phase.overview()])
    assert all(each == posts[0] for each in posts)
    assert posts[0][-2].count("(red)") == 3


def test_eighteen_players_are_five_mafiosi_and_thirteen_townies_with_three_points():
    seats = Game(RULES, NAMES).state.seats
    assert sorted((seat.role, seat.points) for seat in seats) == [("Mafioso", 0)] * 5 + [("Townie", 3)] * 13


@pytest.mark.parametrize(
    ("options", "key"), [({"mafiosi": 9}, "rules.mafiosi"), ({"deal": {"Esker": "Doctor"}}, "rules.deal")]
)
def test_a_bad_setup_names_its_key(options, key):
    with pytest.raises(Problem, match=key):
        Game(RULES, NAMES, options)
