import pytest

from tests.cards.table import PLAYERS, assert_accounted_for
from threadmod.engine import TextFile, UnderWay
from threadmod.errors import Problem
from threadmod.files import convert
from threadmod.rulesets.cards import RULES
from threadmod.testing import Game


def taken_over(text):
    options = {"deal": dict.fromkeys(PLAYERS, "Town") | {"Gus": "Mafia"}, "position": f"[players]\n{text}"}
    options = convert(options, RULES.options, "rules", hook=lambda _, text: TextFile("now.toml", text))
    return Game(RULES, PLAYERS, options, under_way=UnderWay("Night", 3, frozenset({5})))


def test_a_game_goes_on_with_its_boards_xp_and_poison():
    game = taken_over("""
    Ann = {xp = 1, board = ["scan", "Track", "Free Pair", "Hardcore"], slots.Hardcore = ["action"], loose = ["Kill"]}
    Bob = {xp = 7, dies.poison = 3}
    Cat = {board = ["Lover"], lover = "Bob"}
    """)
    assert not game.drafts
    game.pm("Ann", "Scan Bob and Track Gus")
    assert game.close()
    assert (game.plan.name, game.state.living()) == ("Day 4", [0, 3, 4, 6])
    assert "Bob has [b]7 xp" in game.pms_to("Ann")[-1]
    assert_accounted_for(game)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('Ann.board = ["Scan", "Track"]', "players.Ann: slots: they have more action cards"),
        ('Ann.loose = ["Banana"]', "loose: No card is called"),
        ('Ann.board = ["Prolific"]', "slots that Prolific offers"),
        ('Ann.slots.Dense = ["action"]', "Dense is not on their board"),
        ('Ann.board = ["Lover"]', "lover: name the player"),
    ],
)
def test_a_position_that_cannot_be_is_refused(text, message):
    with pytest.raises(Problem, match=message):
        taken_over(text)
