"""Whether the game is over."""

from typing import Literal

from threadmod.engine import Slot
from threadmod.mafia.state import Ending
from threadmod.mafia.village.state import Village, VillageSeat

Endgame = Literal["parity", "unstoppable", "majority"]

_KILLS = {"kill", "poison", "hypnotise"}
_STOPS_KILLER = _KILLS | {"jail", "block", "delay", "randomise", "resurrect", "steal_vote"}
_STOPS_MAFIA = {"parity": _KILLS, "unstoppable": _STOPS_KILLER | {"protect", "babysit", "rolestop"}}


def ending(village: Village, endgame: Endgame) -> Ending | None:
    """The Town needs a survivor and no enemy left, a Mafia team a majority, and a lone killer to be the last alive.

    Unless `endgame` is `majority`, the last two also win from exactly half, if nobody is left who could stop them.
    """
    roles = village.roles()
    if not roles:
        return None
    loyal = {roles[slot].team for slot in village.living() if "traitor" not in roles[slot].traits}
    living = [slot for slot in village.living() if roles[slot].team in loyal]  # A Traitor loses with their team.
    if not living:
        return Ending("Nobody is left: a draw", [])
    sides: dict[str, list[Slot]] = {}
    for slot, role in roles.items():
        sides.setdefault(role.team or f"alone {slot}", []).append(slot)
    threats = [slot for slot in living if roles[slot].side != "town" and not _is_harmless(village.seats[slot])]
    for members in sides.values():
        role = roles[members[0]]
        others = [village.seats[slot] for slot in living if slot not in members]
        doomed = sum(village.seats[slot].poisoned for slot in members) * bool(others)
        lead = len(living) - 2 * len(others) - doomed
        if role.side == "town":
            has_won = not threats and any(roles[slot].side == "town" for slot in living)
            members = [slot for slot in roles if roles[slot].side == "town"]
        elif role.side == "solo" and role.wincon:
            has_won = False
        else:
            stoppers = _STOPS_MAFIA.get(endgame, set()) if role.side == "mafia" else _STOPS_KILLER
            has_won = lead > 0 or (lead == 0 and endgame != "majority" and not any(_stops(s, stoppers) for s in others))
        if has_won:
            return Ending(f"{role.team or role.seen_as} wins", members)
    is_stuck = len(living) == 2 and not any(_can(village.seats[slot], _KILLS) for slot in living)
    if all(roles[slot].side != "town" for slot in living) and (is_stuck or len(living) == 1 or not threats):
        return Ending("Nobody can win outright: a draw", [])
    return None


def _is_harmless(seat: VillageSeat) -> bool:
    """One who plays alone for an end of their own is a threat to the Town only while they can kill."""
    return bool(seat.role and seat.role.side == "solo" and seat.role.wincon) and not _can(seat, _KILLS)


def _stops(seat: VillageSeat, effects: set[str]) -> bool:
    if seat.role and (seat.role.side != "town" or {"double voter", "loved"} & set(seat.role.traits)):
        return True
    return _can(seat, effects)


def _can(seat: VillageSeat, effects: set[str]) -> bool:
    abilities = (*seat.abilities("night"), *seat.abilities("day"))
    return any(seat.has_left(ability) and effects & set(ability.effects) for ability in abilities)
