"""The one kind of exception a moderator is meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class Problem(Exception):
    """Something the moderator can mend. The message says what happened and what to do, in a line or two."""


@contextmanager
def about(where: object) -> Iterator[None]:
    """Put the file or key at fault before the message of any `Problem`."""
    try:
        yield
    except Problem as problem:
        raise Problem(f"{where}: {problem}") from None
