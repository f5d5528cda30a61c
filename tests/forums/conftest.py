"""The phpBB board that two files test against. The SMF tests each have a `forum` of their own."""

import pytest

from tests.forums.phpbb_board import Board, connect
from threadmod.forums.model import Member


@pytest.fixture
def board(respx_mock):
    board = Board()
    respx_mock.route(host="board.test").mock(side_effect=board)
    return board


@pytest.fixture
def forum(board):
    forum = connect(clock=board.clock)
    assert forum.whoami() == Member(2, "Mod")
    board.requests.clear()
    return forum
