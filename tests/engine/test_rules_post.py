"""The rules post: at the start if the game file asks for it, and whenever the moderator does."""

from dataclasses import replace

import pytest

from examples.guess_the_die.guess_the_die import RULES
from tests.rig import Rig
from threadmod import gamefile
from threadmod.errors import Problem
from threadmod.fairness import setups
from threadmod.testing import Game


@pytest.fixture
def rig(tmp_path, monkeypatch):
    installed = {"die": replace(RULES, name="die"), "bare": replace(RULES, name="bare", rules_post=None)}
    for module in (gamefile, setups):
        monkeypatch.setattr(module, "load_ruleset", installed.get)
    with Rig(tmp_path) as rig:
        yield rig


def subjects(rig):
    rig.send_all()
    return [post.subject for post in rig.posted]


def test_it_is_made_from_the_options_and_only_when_asked_for():
    game = Game(RULES, ["Ann", "Bob"], {"points_to_win": 7}, rules_post=True)
    assert game.public == [game.rules_post(), *Game(RULES, ["Ann", "Bob"]).public]
    assert "7 times" in game.public[0]


def test_it_goes_out_before_the_opening_post_which_still_starts_the_clock(rig):
    rig.start(ruleset="die", rules_post=True)
    assert subjects(rig) == ["The dice are sealed", "The rules", "Round 1"]
    assert rig.game.phase.opening_post == rig.posted[-1].id


@pytest.mark.long
def test_an_older_game_file_gets_it_on_demand_and_again(rig):
    rig.start(ruleset="die")
    assert "The rules" not in subjects(rig)
    for times in (1, 2):
        rig.rule("rules-post")
        rig.rule("rules-post")
        assert subjects(rig).count("The rules") == times


@pytest.mark.long
def test_it_can_be_posted_during_sign_ups_and_comes_with_the_deal(rig):
    rig.start(ruleset="die", rules_post=True, players=["Ann", "Bob"], signups={"players": 3})
    rig.rule("rules-post")
    assert subjects(rig).count("The rules") == 1
    rig.rule("end")
    rig.wait(minutes=10)
    assert subjects(rig)[-2:] == ["The rules", "Round 1"]


@pytest.mark.long
def test_a_rule_set_without_one_says_so(rig):
    with pytest.raises(Problem, match="rules_post: bare has none"):
        rig.start(ruleset="bare", rules_post=True)
    rig.start(ruleset="bare")
    with pytest.raises(Problem, match="has no rules post"):
        rig.rule("rules-post")
