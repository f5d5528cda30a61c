"""What the moderator should know before they declare the game over, which only they do (ruling 11)."""

from threadmod.engine import Roster, Slot
from threadmod.rulesets.spheres.state import Spheres


def factions(state: Spheres, roster: Roster) -> dict[str, list[Slot]]:
    """A third party with no team is a faction of one, under the player's name."""
    found: dict[str, list[Slot]] = {}
    for slot, sheet in enumerate(state.sheets):
        found.setdefault(sheet.faction or roster.name(slot), []).append(slot)
    return found


def claims(state: Spheres, roster: Roster) -> dict[str, str]:
    """Each faction that may have won, and why. A second win condition makes nobody anti-town."""
    living = set(state.living())
    threats = {
        name: len(living.intersection(members))
        for name, members in factions(state, roster).items()
        if state.sheets[members[0]].alignment in ("mafia", "anti-town") and living.intersection(members)
    }
    if not threats:
        return {"Town": "Every anti-town faction is dead."}
    has_town = any(state.sheets[slot].alignment == "town" for slot in living)
    return {
        name: f"{name} has {count} of the {len(living)} living{'' if has_town else ', and the Town is dead'}."
        for name, count in sorted(threats.items(), key=lambda threat: -threat[1])
        if 2 * count >= len(living) or not has_town
    }
