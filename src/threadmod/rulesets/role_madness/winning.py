"""Who has won. The text gives the third parties their conditions, and the Town and Mafia have the usual ones."""

from threadmod.engine import Slot
from threadmod.rulesets.role_madness.options import MadnessOptions
from threadmod.rulesets.role_madness.powers import JESTER, SERIAL_KILLER, SURVIVOR
from threadmod.rulesets.role_madness.state import Madness


def sides(game: Madness, options: MadnessOptions) -> dict[str, list[Slot]]:
    """A Serial Killer wins only alive."""
    killers = [slot for slot in game.living() if game.seats[slot].profession == SERIAL_KILLER]
    return {"Town": game.on_side("town", options), "Mafia": game.on_side("mafia", options), SERIAL_KILLER: killers}


def result(game: Madness, options: MadnessOptions) -> str:
    """The side that has won, or a draw in words. Empty while the game goes on."""
    living = game.living()
    town, mafia, killers = ([slot for slot in side if slot in living] for side in sides(game, options).values())
    others = len(living) - len(mafia)
    if not living:
        return "Nobody is left: a draw"
    if killers:
        return SERIAL_KILLER if len(living) == 1 else ""
    if not mafia:
        return "Town"
    enough = {"parity": len(mafia) >= others, "majority": len(mafia) > others, "town gone": not town}
    return "Mafia" if enough[options.endgame] else ""


def joint_winners(game: Madness) -> list[Slot]:
    """A Jester who was lynched and a Survivor who lives "win jointly with whichever faction ends up winning"."""
    return [
        slot
        for slot, seat in enumerate(game.seats)
        if (seat.profession == JESTER and seat.lynched) or (seat.profession == SURVIVOR and seat.alive)
    ]
