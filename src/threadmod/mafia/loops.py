"""Finding what can be resolved next, in a web of things that wait on one another."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def first_knots(items: Sequence[T], waits_on: Callable[[T], Iterable[T]]) -> list[list[T]]:
    """Each item that waits on no other, and each loop that waits on nothing outside itself, in the order given."""
    direct = {item: set(waits_on(item)) for item in items}
    upstream = {item: _upstream(item, direct) for item in items}
    knots: list[list[T]] = []
    for item in items:
        is_first = all(item in upstream[other] for other in upstream[item])
        if is_first and not any(item in knot for knot in knots):
            knots.append([other for other in items if other in upstream[item]])
    return knots


def _upstream(item: T, direct: dict[T, set[T]]) -> set[T]:
    """The item and everything it waits on, however indirectly."""
    found, frontier = {item}, [item]
    while frontier:
        new = direct[frontier.pop()] - found
        found |= new
        frontier += new
    return found
