import pytest

from examples.guess_the_die.guess_the_die import RULES
from threadmod.engine.play import MAX_PMS_PER_PHASE
from threadmod.testing import Game


@pytest.fixture
def game():
    return Game(RULES, ["Ann", "[b]Bob"], {"points_to_win": 1}, dice=[4])


def test_the_latest_guess_stands_and_wins(game):
    game.pm("Ann", "2")
    game.pm("Ann", "[quote]2[/quote] Make that 4.")
    assert game.pms_to("Ann") == ["You guess 4."]
    assert game.close()
    assert game.result == "Won by Ann"


def test_a_doubt_holds_the_phase_until_it_is_answered(game):
    game.pm("Ann", "3 or 4")
    assert not game.close()
    game.answer(game.questions[0], "3")
    assert game.close()
    assert "Nobody guessed it" in game.public[-1]


def test_a_clear_order_withdraws_the_question(game):
    game.pm("Ann", "3 or 4")
    game.pm("Ann", "3")
    assert game.questions == []


def test_a_guess_after_the_deadline_is_late(game):
    game.wait(hours=25)
    late = game.pm("Ann", "4")
    assert game.play.late == [late]
    assert game.phase.guesses == {}


def test_a_name_is_never_bbcode(game):
    game.pm("[b]Bob", "4")
    game.close()
    assert "&#91;b&#93;Bob guessed it" in game.public[-1]


def test_a_flood_of_pms_is_reported_once_and_not_read(game):
    for _ in range(MAX_PMS_PER_PHASE):
        game.pm("Ann", "1")
    game.pm("Ann", "2")
    game.pm("Ann", "3")
    assert game.phase.guesses == {0: 1}
    assert len(game.notes) == 1
