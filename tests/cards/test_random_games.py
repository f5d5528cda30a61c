import random

import pytest

from tests.cards.table import PLAYERS, CardTable, assert_accounted_for
from threadmod.rulesets.cards import RULES
from threadmod.rulesets.cards.options import CardOptions
from threadmod.rulesets.cards.script import SCRIPT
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


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2))
def test_a_random_game_ends_with_every_card_and_xp_accounted_for(seed):
    assert play(seed)


@pytest.mark.long
def test_500_random_games_which_between_them_play_every_card():
    assert len(set().union(*map(play, range(500)))) == 107


def play_crowded(seed):
    """Boards far fuller than packs allow, so that cards meet which seldom do."""
    rng, cards = random.Random(seed), CardOptions().card_catalogue.cards.values()
    sizes = {"action": 3, "target": 2, "reflexive": 4, "flaw": 1}
    piles = {kind: [card.name for card in cards if card.type == kind] for kind in sizes}
    boards = {name: [each for kind in sizes for each in rng.sample(piles[kind], sizes[kind])] for name in PLAYERS}
    hands = {name: f"{','.join(board)} / {','.join(rng.sample(piles['action'], 2))}" for name, board in boards.items()}
    game = CardTable(mafia=PLAYERS[5:], xp=dict.fromkeys(PLAYERS, 3), seed=str(seed), **hands)
    for _ in range(3):
        if game.result is None:
            game.play_phase(SCRIPT, rng)
            assert_accounted_for(game)
    assert all(draft.text for draft in game.drafts)


@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 150), marks=pytest.mark.long)])
def test_crowded_boards(seeds):
    for seed in seeds:
        play_crowded(seed)
