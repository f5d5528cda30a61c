"""The votes of a day that has closed, as they are stored and charted."""

from collections.abc import Sequence
from typing import NamedTuple


class Vote(NamedTuple):
    voter: int
    target: int | None  # None: an unvote. Below 0: no elimination.
    post: int | None  # Its number in the thread. None for a ruling.


class Day(NamedTuple):
    name: str
    players: Sequence[int]
    votes: Sequence[Vote]
