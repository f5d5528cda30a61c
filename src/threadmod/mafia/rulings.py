"""What the Mafia games' rulings have in common."""

from collections.abc import Iterable, Sequence
from typing import Any

from threadmod.engine import PUBLIC, Event, Phase, Ruling, Slot
from threadmod.errors import Problem


def is_among(ruling: Ruling, usages: Iterable[str]) -> bool:
    """Whether it is one of these. If so, it is refused unless it has every word that is not in [brackets]."""
    for usage in usages:
        verb, *required = usage.split(" [")[0].split()
        if verb == ruling.verb and len(ruling.words) < len(required):
            raise Problem(f"Write it like: {usage}.")
        if verb == ruling.verb:
            return True
    return False


def player(phase: Phase[Any, Any], written: str, *, alive: bool = True) -> Slot:
    """The living player that a ruling names, or the dead one."""
    slot = phase.roster.find(written)
    if (slot in phase.living()) != alive:
        raise Problem(f"{phase.roster.name(slot)} is {'dead' if alive else 'alive'}.")
    return slot


def announcement(title: str, flips: Sequence[object] = (), *, revived: str = "", voters: int = 0) -> Event:
    """Of deaths or a return in mid-phase. `voters` is how many are left, on a day with a majority to reach."""
    view = {"deaths": flips, "revived": revived, "alive": voters, "majority": voters and voters // 2 + 1}
    return Event("phase", PUBLIC, title, "daynight/ruled", view)
