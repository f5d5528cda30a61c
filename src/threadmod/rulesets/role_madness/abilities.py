"""A player's powers as night abilities, with the words for them."""

from msgspec.structs import replace

from threadmod.engine import Slot
from threadmod.mafia.abilities import Ability
from threadmod.rulesets.role_madness.options import MadnessOptions
from threadmod.rulesets.role_madness.powers import MAFIA_KILL
from threadmod.rulesets.role_madness.state import Madness

_MAFIA_VERBS = ("nightkill", "nk", "mafia kill", "mafiakill", "mk", "factional", "factional kill", "faction kill")
_PROFESSION_VERBS = ("profession",)
_TRAIT_VERBS = ("trait", "active", "active trait")


def night_abilities(game: Madness, options: MadnessOptions, slot: Slot) -> list[Ability]:
    """With a clone they can "use any of their abilities twice", once-per-game ones included."""
    seat, powers = game.seats[slot], options.powers
    bodies, selves = 1 + len(seat.clones), [action.lower() for action in options.self_targets]
    abilities = [
        Ability(
            name=power.action,
            effects=(power.effect,),
            targets=2 if power.effect == "swap" else 1,
            verbs=(*power.verbs, *(_TRAIT_VERBS if power.is_trait else _PROFESSION_VERBS)),
            shots=None if name in seat.powers else 0,
            per_phase=max(seat.powers.count(name), 1) * bodies,
            self_target=power.action.lower() in selves,
        )
        for name in dict.fromkeys([*seat.powers, *seat.spent])
        if (power := powers[name]).action and power.effect
    ]
    if powers[seat.profession].kind == "mafia":
        kill = Ability(name=MAFIA_KILL, effects=("kill",), verbs=_MAFIA_VERBS, team=True)
        tags = () if options.mafia_kill_blocked else ("unblockable",)
        uses = bodies if options.mafia_kill_doubled else 1
        abilities.append(replace(kill, tags=tags, per_phase=uses, self_target=MAFIA_KILL in selves))
    return abilities
