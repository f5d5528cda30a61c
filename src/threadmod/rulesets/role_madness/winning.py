"""Who has won. The text gives the third parties their conditions, and the Town and Mafia have the usual ones."""

from typing import NamedTuple

from threadmod.engine import Slot
from threadmod.rulesets.role_madness.options import Options
from threadmod.rulesets.role_madness.powers import JESTER, SERIAL_KILLER, SURVIVOR
from threadmod.rulesets.role_madness.state import Madness


class Ending(NamedTuple):
    result: str
    winners: list[Slot]
    joined_by: list[Slot]


def ending(game: Madness, options: Options) -> Ending | None:
    living = game.living()
    mafia = [slot for slot in game.on_side("mafia", options) if slot in living]
    others = len(living) - len(mafia)
    if not living:
        return Ending("Nobody is left: a draw", [], [])
    if any(game.seats[slot].profession == SERIAL_KILLER for slot in living):
        return victory(SERIAL_KILLER, game, options) if len(living) == 1 else None
    if not mafia:
        return victory("Town", game, options)
    town_gone = not set(game.on_side("town", options)).intersection(living)
    enough = {"parity": len(mafia) >= others, "majority": len(mafia) > others, "town gone": town_gone}
    if enough[options.endgame]:
        return victory("Mafia", game, options)
    return None


def victory(faction: str, game: Madness, options: Options) -> Ending:
    """A Jester who was lynched and a Survivor who lives "win jointly with whichever faction ends up winning"."""
    if faction == SERIAL_KILLER:
        winners = [slot for slot in game.living() if game.seats[slot].profession == SERIAL_KILLER]
    else:
        winners = game.on_side(faction.lower(), options)
    joined_by = [
        slot
        for slot, seat in enumerate(game.seats)
        if (seat.profession == JESTER and seat.lynched) or (seat.profession == SURVIVOR and seat.alive)
    ]
    return Ending(f"{faction} wins", winners, joined_by)
