"""Counts of things in words, and back."""

import re
from collections.abc import Iterable, Mapping

from threadmod.errors import Problem
from threadmod.rulesets.hedge.tables import Tables

_PLURALS = {"siege_weapon": "siege weapons", "boat": "boats", "ship": "ships", "artefact": "artefacts"}
_SINGULARS = {"siege_weapon": "siege weapon", "armies": "army", "bows": "set of bows"}
_COUNTED = re.compile(r"(\d{1,3}) (.+)")


def singular(name: str) -> str:
    return _SINGULARS.get(name, name)


def plural(name: str, tables: Tables) -> str:
    if name in tables.units:
        return tables.units[name].plural or f"{name}s"
    return _PLURALS.get(name, name)


def in_words(tally: Mapping[str, int], tables: Tables) -> str:
    """Such as "3 wolves, 2 boars and 1 giant"."""
    return series([f"{n} {singular(name) if n == 1 else plural(name, tables)}" for name, n in tally.items() if n])


def series(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def choose(written: str, among: Iterable[str], tables: Tables) -> str:
    """The name that the game master means, in any case or number."""
    names = list(among)
    wanted = _bare(written)
    for name in names:
        if wanted in (_bare(name), _bare(plural(name, tables)), _bare(singular(name))):
            return name
    raise Problem(f"{written!r} is not one of: {', '.join(name.replace('_', ' ') for name in names)}.")


def read_tally(written: str, among: Iterable[str], tables: Tables) -> dict[str, int]:
    """The reverse of `in_words`."""
    tally: dict[str, int] = {}
    for item in [] if written.lower() == "none" else written.replace(", and ", ",").replace(" and ", ",").split(","):
        counted = _COUNTED.fullmatch(item.strip())
        if not counted:
            raise Problem(f"Write {item.strip()!r} as a number and a name, such as `3 wolves`, or write `none`.")
        name = choose(counted[2], among, tables)
        tally[name] = tally.get(name, 0) + int(counted[1])
    return {name: count for name, count in tally.items() if count}


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold().removeprefix("the "))
