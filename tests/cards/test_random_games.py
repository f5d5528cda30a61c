import random

import pytest

from tests.cards.table import PLAYERS, assert_accounted_for
from threadmod.practice.scripts.cards import SCRIPT
from threadmod.rulesets.cards import RULES
from threadmod.testing import Game

VARIANTS = (
    {"teams": {"Mafia": 2}},
    {"teams": {"Mafia": 2}, "starting_xp": 12},
    {"starting_xp": 12, "teams": {"Jackals": 1, "Magpies": 2}, "start": "night", "flips": "role", "theft": "team"},
    {"teams": {"Mafia": 2}, "repay_flaws": True, "trade_played_cards": True, "show_weights": True},
)


def play(seed):
    """Returns the cards that were on a board at some point."""
    game, rng = Game(RULES, PLAYERS, VARIANTS[seed % len(VARIANTS)], seed=str(seed)), random.Random(seed)
    played = set()
    for _ in range(40):
        game.play_phase(SCRIPT, rng)
        assert_accounted_for(game)
        played |= {copy.card for holding in game.state.holdings for copy in holding.board}
        if game.result:
            return played
    raise AssertionError("the game did not end")


@pytest.mark.parametrize("seed", range(4))
def test_a_random_game_ends_with_every_card_and_xp_accounted_for(seed):
    assert play(seed)


@pytest.mark.long
def test_500_random_games_which_between_them_play_every_card():
    assert len(set().union(*map(play, range(500)))) == 107
