"""The spheres, and finding their names in what people write."""

import re
import tomllib

from threadmod.errors import Problem
from threadmod.orders import Token, Words
from threadmod.orders.lexicons import claimed
from threadmod.orders.tokens import split
from threadmod.paths import packaged

_TABLE = tomllib.loads(packaged(__package__, "spheres.toml"))
BLUE: tuple[str, ...] = tuple(_TABLE["blue"])
RED: tuple[str, ...] = tuple(_TABLE["red"])
SPHERES = Words({sphere: (sphere, *others) for colour in _TABLE.values() for sphere, others in colour.items()})

WORD = re.compile(r"[^\W_]+")


def _words(text: str) -> list[Token]:
    return [token for token in claimed(text, split(text), {"sphere": SPHERES}) if not token.is_mark]


def mentions(text: str) -> list[str]:
    return [token.value("sphere") for token in _words(text) if "sphere" in token.senses]


def spheres_in(written: str) -> list[str]:
    """A list that the moderator wrote, with any punctuation between the names and no other words."""
    words = _words(written)
    if strays := [token.text for token in words if "sphere" not in token.senses]:
        raise Problem(f"{' '.join(strays)[:60]!r} is not a sphere.")
    return [token.value("sphere") for token in words]


def sphere_named(written: str) -> str:
    found = spheres_in(written)
    if len(found) != 1:
        raise Problem(f"{written!r} is not one sphere.")
    return found[0]
