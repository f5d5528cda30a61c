"""Finding what can be resolved next, in a web of things that wait on one another."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def first_knot(items: Sequence[T], waits_on: Callable[[T], Iterable[T]]) -> list[T]:
    """The first item that waits on no other, or the first loop that waits on nothing outside itself."""
    direct = {item: set(waits_on(item)) for item in items}
    upstream = {item: _upstream(item, direct) for item in items}
    first = next(item for item in items if all(item in upstream[other] for other in upstream[item]))
    return [item for item in items if item in upstream[first]]


def _upstream(item: T, direct: dict[T, set[T]]) -> set[T]:
    """The item and everything it waits on, however indirectly."""
    found, frontier = {item}, [item]
    while frontier:
        new = direct[frontier.pop()] - found
        found |= new
        frontier += new
    return found
