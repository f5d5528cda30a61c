"""Whether the game is over."""

from typing import Literal

from threadmod.engine import Slot
from threadmod.mafia.state import Ending
from threadmod.mafia.village.state import Village, VillageSeat

Endgame = Literal["parity", "unstoppable", "majority"]

_STOPS_MAFIA = {"parity": {"kill"}, "unstoppable": {"kill", "protect", "jail", "block"}}
_STOPS_KILLER = {"kill", "jail", "block"}


def ending(village: Village, endgame: Endgame) -> Ending | None:
    """The Town needs a survivor and no enemy left, a Mafia team a majority, and a lone killer to be the last alive.

    Unless `endgame` is `majority`, the last two also win from exactly half, if nobody is left who could stop them.
    """
    roles = village.roles()
    if not roles:
        return None
    living = village.living()
    if not living:
        return Ending("Nobody is left: a draw", [])
    sides: dict[str, list[Slot]] = {}
    for slot, role in roles.items():
        sides.setdefault(role.team or f"alone {slot}", []).append(slot)
    for members in sides.values():
        role = roles[members[0]]
        others = [village.seats[slot] for slot in living if slot not in members]
        lead = len(living) - 2 * len(others)
        if role.side == "town":
            has_won = all(roles[slot].side == "town" for slot in living)
            members = [slot for slot in roles if roles[slot].side == "town"]
        else:
            stoppers = _STOPS_MAFIA.get(endgame, set()) if role.side == "mafia" else _STOPS_KILLER
            has_won = lead > 0 or (lead == 0 and endgame != "majority" and not any(_stops(s, stoppers) for s in others))
        if has_won:
            return Ending(f"{role.team or role.seen_as} wins", members)
    return None


def _stops(seat: VillageSeat, effects: set[str]) -> bool:
    if seat.role and (seat.role.side != "town" or {"double voter", "loved"} & set(seat.role.traits)):
        return True
    return any(seat.has_left(ability) and effects & set(ability.effects) for ability in seat.abilities("night"))
