"""How to carry on by hand when the forum stops threadmod."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadmod.clerk.game import Game
from threadmod.forums.errors import BotCheck, Forbidden, ForumError
from threadmod.steps import STEPS


@contextmanager
def doing(step: str) -> Iterator[None]:
    """A fault inside is marked with the step, or the group of steps, that would get round it."""
    try:
        yield
    except ForumError as error:
        error.add_note(step)
        raise


def for_fault(game: Game, error: ForumError) -> str:
    """Once a site has turned a member's reading away, threadmod does not suggest trying it as a guest."""
    turned_away = isinstance(error, BotCheck | Forbidden) and not is_in_writing(error)
    return to_take_over(game, "all" if turned_away else _step_of(error))


def is_in_writing(error: ForumError) -> bool:
    return _step_of(error) in STEPS


def _step_of(error: ForumError) -> str:
    return next(iter(getattr(error, "__notes__", ())), "all")


def to_take_over(game: Game, step: str) -> str:
    return f"To carry on by hand, run `threadmod by-hand {step} --game {game.name}`."
