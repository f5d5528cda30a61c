"""Scripted Role Madness players, who use most of what they have and lynch whoever is closest to death."""

from collections.abc import Iterator

from threadmod.engine import Act, Scene, Script, Writes
from threadmod.mafia import scripted_talk
from threadmod.rulesets.role_madness.night import MadnessNight, ZombieTwilight
from threadmod.rulesets.role_madness.powers import BROADCASTER
from threadmod.rulesets.role_madness.state import Madness

_BROADCASTS = (
    "[broadcast {name} is not what they seem.]",
    "Please broadcast this: somebody ought to look at {name} tonight",
    'Broadcast: "I know what {name} did."',
)


def _acts(scene: Scene) -> Iterator[Act]:
    if isinstance(scene.phase, MadnessNight):
        yield from _night(scene, scene.phase)
    elif isinstance(scene.phase, ZombieTwilight):
        game = scene.phase.state
        for zombie in game.zombies:
            victim = scene.rng.choice(game.within_reach(scene.phase.options))
            yield Writes(scene.name(zombie), f"Ugh. Fine, kill {scripted_talk.nickname(scene, victim)}.")
    else:
        yield from _day(scene, scene.phase.state)


def _night(scene: Scene, night: MadnessNight) -> Iterator[Act]:
    game, rng = night.state, scene.rng
    within_reach = game.within_reach(night.options)
    mafia = [slot for slot in game.on_side("mafia", night.options) if night.book.usable(slot) and slot in game.living()]
    killer = rng.choice(mafia) if mafia else None
    for slot in game.living():
        lines = []
        for ability in night.book.usable(slot):
            among = [other for other in within_reach if other != slot and not (ability.team and other in mafia)]
            uses_it = slot == killer if ability.team else rng.random() < 0.7
            if uses_it and len(among) >= ability.targets:
                for _ in range(ability.per_phase):
                    lines.append(scripted_talk.order_text(scene, ability, rng.sample(among, ability.targets)))
        if lines:
            yield Writes(scene.name(slot), "\n".join(lines))
        elif night.book.usable(slot):
            yield scripted_talk.passing(scene, slot)


def _day(scene: Scene, game: Madness) -> Iterator[Act]:
    present = [slot for slot in game.living() if not game.seats[slot].abducted]
    if not present:
        return
    for slot in present:
        if BROADCASTER in game.seats[slot].powers:
            words = scene.rng.choice(_BROADCASTS).format(name=scene.name(scene.rng.choice(present)))
            yield Writes(scene.name(slot), words)
    worn = [slot for slot in present if not game.seats[slot].deathproof]
    yield from scripted_talk.play_day(scene, worn, present)


SCRIPT = Script(_acts)
