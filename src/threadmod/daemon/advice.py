"""How to carry on by hand when the forum stops threadmod."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadmod.clerk.game import Game
from threadmod.forums.errors import ForumError


@contextmanager
def doing(step: str) -> Iterator[None]:
    """A fault inside is marked with the step, or the group of steps, that would get round it."""
    try:
        yield
    except ForumError as error:
        error.add_note(step)
        raise


def for_fault(game: Game, error: ForumError) -> str:
    return to_take_over(game, next(iter(getattr(error, "__notes__", ())), "all"))


def to_take_over(game: Game, step: str) -> str:
    return f"To carry on by hand, run `threadmod by-hand {step} --game {game.name}`."
