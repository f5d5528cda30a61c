"""Dealing, and trying a night outside a game."""

import json
from collections import Counter

import pytest
from click.testing import CliRunner

from threadmod.cli.resolve import resolve
from threadmod.errors import Problem
from threadmod.rulesets.role_madness import RULES
from threadmod.testing import Game

SIX = ["Ann", "Bob", "Cyril", "Dora", "Eve", "Fagin"]


def hands(options=None, seed="seed"):
    return [dealt.split(", ") for dealt in RULES.roles(Game(RULES, SIX, options, seed=seed).state).values()]


def test_a_random_deal_gives_everyone_three_things_and_lovers_in_pairs():
    seen = set()
    for seed in range(15):
        professions, actives, passives = zip(*hands(seed=str(seed)), strict=True)
        assert {"Thief", "Roleblocker"} < set(professions)
        assert len(set(professions)) == len(set(actives)) == 6
        assert passives.count("Lovers") in (0, 2)
        seen |= {*professions, *actives, *passives}
    assert len(seen) == 10 + 6 + 6


def test_what_the_moderator_deals_stands_and_the_rest_is_random():
    setup = ["Doctor", "doctor", "SK", "Thief", "Jester", "Tracker"]
    dealt = hands({"professions": setup, "deal": {"ann": "lover / BUS-DRIVER", "Bob": "Mafia Thief"}})
    assert dealt[0][1:] == ["Bus Driver", "Lovers"]
    assert dealt[1][0] == "Thief"
    assert Counter(hand[0] for hand in dealt)["Doctor"] == 2
    assert sum("Lovers" in hand for hand in dealt) == 2


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"deal": {"Ann": "Judge"}}, "rules.deal: 'judge' is none of"),
        ({"deal": {"Ann": "Doctor, Tracker"}}, "more than one Profession"),
        ({"deal": {"Ann": "Mafia Doctor"}}, "of that side"),
        ({"deal": {"Ann": "Lovers"}, "random_traits": False}, "pairs"),
        ({"professions": ["Doctor"]}, "1 for 6 players"),
        ({"professions": ["Doctor"] * 6}, "has won before"),
        ({"professions": ["Witch"] * 6}, "only Professions"),
        ({"self_targets": ["fly"]}, "rules.self_targets"),
        ({"custom": {"Nurse": {"kind": "town", "action": "save", "effect": "protect"}}}, "rules.custom.Nurse"),
    ],
)
def test_a_bad_setup_names_its_fault(options, complaint):
    with pytest.raises(Problem, match=complaint):
        hands(options)


def test_resolve_tries_a_night(tmp_path):
    path = tmp_path / "night.toml"
    path.write_text(
        'ruleset = "role-madness"\n'
        '[players]\nAnn = "Doctor, Alien, worn"\nBob = "Thief"\nCyril = "Reporter, Witch"\nDora = "Tracker, Witch"\n'
        '[messages]\nBob = "kill ann"\nCyril = "Investigating Ann"\nDora = "Bob"\n'
    )
    report = json.loads(CliRunner().invoke(resolve, [str(path), "--json"]).output)
    assert report["deaths"] == ["Ann"]
    assert report["results"] == {"Cyril": "Your investigation of Ann: Alien."}
    assert report["asked"] == ["Dora"]
    assert "Ann is removed by Bob's kill." in report["trace"]
