"""The one kind of exception a moderator is meant to read."""


class Problem(Exception):
    """Something the moderator can mend. The message says what happened and what to do, in a line or two."""
