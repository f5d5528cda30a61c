"""A flip that carries the role PM gives away nothing of any other player."""

import random
import re

import pytest

from tests.nights.test_random_games import ENEMIES, NAMES, QUIET, TOWN
from tests.sizes import sizes
from threadmod.errors import Problem
from threadmod.mafia.village.script import SCRIPT
from threadmod.rulesets import jk9, karma, lists, mafia, role_madness
from threadmod.testing import Game

KNOWING = ["Informed (the butler did it) Townie", "Neighborizer", "Masonizer", "Companion Townie", "Universal Backup"]
KNOWING += ["Friendly Neighbor", "Encryptor Mason", "Innocent Child"]
SPOILER = re.compile(r"\[spoiler=([^\]]*)'s role PM\](.*?)\[/spoiler\]", re.DOTALL)


@sizes(1, 40)
@pytest.mark.parametrize("rules", [mafia.RULES, jk9.RULES], ids=lambda rules: rules.name)
def test_no_flip_names_another_player_or_a_chat(rules, games):
    for seed in range(games):
        rng = random.Random(seed)
        roles = [*rng.choices(TOWN + QUIET, k=4), *rng.sample(KNOWING, 4), "Neighbour", "Neighbour"]
        roles += [*rng.choices(ENEMIES[:-1], k=2), rng.choice(["Traitor", "SK", "Mafia Informed (the butler did it)"])]
        options = {"flips": "role pm"} | ({"roles": roles} if rules is mafia.RULES else {})
        game = Game(rules, NAMES, options, seed=str(seed), site=rng.choice(["bay12", "mafiascum"]))
        game.play_out(SCRIPT)
        shown = dict(SPOILER.findall("\n".join(game.public)))
        assert shown.keys() == {NAMES[slot] for slot, seat in enumerate(game.state.seats) if not seat.alive}
        for player, role_pm in shown.items():
            assert [name for name in NAMES if name in role_pm] == [player], seed
            assert "[chat=" not in role_pm
        assert "butler" not in "".join(game.public)


@sizes(1, 10)
def test_a_flip_is_the_same_whatever_the_others_are(games):
    def flip(role, seed):
        rng = random.Random(seed)
        others = [
            *rng.choices([*TOWN, *QUIET, *KNOWING], k=7),
            "Goon",
            *rng.choices([*ENEMIES, "Traitor"], k=rng.randint(1, 3)),
        ]
        deal = {"Alder": role} | dict(zip(rng.sample(NAMES[1:], len(others)), others, strict=True))
        game = Game(mafia.RULES, NAMES, {"flips": "role pm", "deal": deal, "confirm_hours": 0})
        game.rule("modkill", "Alder")
        return SPOILER.search(game.public[-1])[2]

    for role in ("Goon", "Mason", "Mafia Neighbour", "Traitor", "Companion Townie"):
        assert len({flip(role, seed) for seed in range(games + 1)}) == 1, role


@sizes(1, 10)
@pytest.mark.parametrize("rules", [karma.RULES, lists.RULES], ids=lambda rules: rules.name)
def test_karma_and_lists_flip_the_role_pm_without_the_partners(rules, games):
    for seed in range(games):
        game = Game(rules, NAMES[:7], {"flips": "role pm", "confirm_hours": 0}, seed=str(seed))
        goon = NAMES[game.phase.sides()["Mafia"][0]]
        game.rule("modkill", goon)
        game.play_out()
        shown = dict(SPOILER.findall("\n".join(game.public)))
        assert shown.keys() == {NAMES[slot] for slot, seat in enumerate(game.state.seats) if not seat.alive}
        assert "You win when the Mafia are at least as many" in shown[goon]
        for player, role_pm in shown.items():
            assert [name for name in NAMES if name in role_pm] == [player], seed
            assert "[chat=" not in role_pm


def test_role_madness_says_why_it_has_no_flips():
    with pytest.raises(Problem, match="flips: this game shows no role until it is over"):
        Game(role_madness.RULES, NAMES[:6], {"flips": "role pm"})


def test_a_flip_in_the_moderators_own_words_carries_no_role_pm():
    game = Game(mafia.RULES, NAMES, {"flips": "role pm", "confirm_hours": 0})
    game.rule("modkill", "Alder", "Unknown")
    assert "spoiler" not in game.public[-1]
