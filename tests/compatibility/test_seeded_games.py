"""The same words from the players, with the same dice, give the outcomes that they gave in the release."""

import pytest

from tests.compatibility.seeded_games import RULESETS, play_again, recordings

QUICK = ("mafia", "lists", "karma")


@pytest.mark.parametrize(
    "ruleset", [pytest.param(name, marks=[pytest.mark.long] * (name not in QUICK)) for name in RULESETS]
)
def test_a_game_comes_out_as_it_did(ruleset):
    assert play_again(recordings(ruleset)[0]).result


@pytest.mark.long
@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_other_games_come_out_as_they_did(ruleset):
    for recorded in recordings(ruleset)[1:]:
        assert play_again(recorded).result


@pytest.mark.long
def test_a_changed_rule_is_noticed():
    with pytest.raises(AssertionError, match="is now"):
        for recorded in recordings("mafia"):
            files = recorded["files"]
            files["game.toml"] = files["game.toml"].replace("hammer = true", 'hammer = true\nendgame = "majority"')
            play_again(recorded)
