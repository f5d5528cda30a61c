"""Squares of the map: a row letter, A in the north, and a column number, 1 in the west."""

import re
from collections.abc import Callable, Iterable
from math import inf
from typing import NewType

Square = NewType("Square", str)
"""Always spelt like `K12`, so it is its own JSON key. Plain sorting is stable; `position` sorts as a map reads."""

_WRITTEN = re.compile(r"([a-z])[\s,-]?(\d{1,2})|(\d{1,2})[\s,-]?([a-z])", re.IGNORECASE | re.ASCII)


def square_at(row: int, column: int) -> Square:
    """Both count from 1."""
    return Square(f"{chr(ord('A') + row - 1)}{column}")


def position(square: Square) -> tuple[int, int]:
    """Its row and column, counting from 1."""
    return ord(square[0]) - ord("A") + 1, int(square[1:])


def parse_square(written: str) -> Square | None:
    """Read `N13`, `n-13` or `13-N`. Whether it is on the map is the chart's business."""
    match = _WRITTEN.fullmatch(written.strip())
    if not match:
        return None
    column = int(match[2] or match[3])
    return Square(f"{(match[1] or match[4]).upper()}{column}") if column else None


def distance(one: Square, other: Square) -> int:
    """In king's moves, since diagonal squares are adjacent."""
    (row, column), (other_row, other_column) = position(one), position(other)
    return max(abs(row - other_row), abs(column - other_column))


def neighbours(square: Square) -> list[Square]:
    """The squares around it, in reading order. `Chart.around` also knows where the map ends."""
    row, column = position(square)
    return [
        square_at(near_row, near_column)
        for near_row in range(max(row - 1, 1), min(row + 1, 26) + 1)
        for near_column in range(max(column - 1, 1), column + 2)
        if (near_row, near_column) != (row, column)
    ]


def spread(starts: Iterable[Square], step: Callable[[Square], Iterable[Square]], most: float = inf) -> set[Square]:
    """`starts`, and every square that is at most that many steps from one."""
    reached = edge = set(starts)
    while edge and most:
        edge = {near for square in edge for near in step(square)} - reached
        reached, most = reached | edge, most - 1
    return reached
