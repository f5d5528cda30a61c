"""Scripted players for games with ordinary roles."""

from collections.abc import Iterator

from threadmod.engine import Act, Rules, Scene, Writes
from threadmod.engine.script import ScriptWithDropout
from threadmod.mafia import scripted_talk
from threadmod.mafia.village.day_actions import DayActions
from threadmod.mafia.village.phases import VillageConfirmation, VillageNight
from threadmod.mafia.village.state import Village

_TOWN_INSIGHT = 0.3  # How often the day's wagon is sure to be on an enemy of the Town.
_LAST_FEW = 3


def acts(scene: Scene) -> Iterator[Act]:
    phase, rng = scene.phase, scene.rng
    village: Village = phase.state
    roles, living = village.roles(), village.living()
    if isinstance(phase, VillageConfirmation):
        for slot, role in roles.items():
            if role.perks:
                yield Writes(scene.name(slot), f"I'll take {rng.choice(role.perks).name}, please.")
        yield from scripted_talk.confirmations(scene)
    elif not roles and len(living) <= _LAST_FEW:
        yield Rules("win", ("Town",))
    elif isinstance(phase, VillageNight):
        yield from _night(scene, phase) if roles else [Rules("kill", (scene.name(rng.choice(living)),))]
    else:
        enemies = [slot for slot in living if slot in roles and roles[slot].side != "town"]
        yield from _day_actions(scene, phase) if isinstance(phase, DayActions) else ()
        yield from scripted_talk.play_day(scene, enemies if rng.random() < _TOWN_INSIGHT else living)


def _day_actions(scene: Scene, day: DayActions) -> Iterator[Act]:
    """Only those that kill nobody, since the day's votes are planned before anything is sent."""
    living = sorted(day.living())
    for slot in living:
        for ability in day.state.seats[slot].abilities("day")[:1]:
            if ability in day.book.usable(slot) and {"kill", "manual"}.isdisjoint(ability.effects):
                yield scripted_talk.order(scene, slot, ability, [other for other in living if other != slot])


def _night(scene: Scene, night: VillageNight) -> Iterator[Act]:
    rng, living = scene.rng, sorted(night.living())
    killers: set[int] = set()
    for slot in rng.sample(living, len(living)):
        usable, partners = night.book.usable(slot), night.partners(slot)
        others = [other for other in living if other != slot and other not in partners]
        team = [ability for ability in usable if ability.team]
        own = [ability for ability in usable if not ability.team]
        if team and killers.isdisjoint(partners):
            killers.add(slot)
            yield scripted_talk.order(scene, slot, rng.choice(team), others)
        elif own and rng.random() < 0.85:
            yield scripted_talk.order(scene, slot, rng.choice(own), others)
        elif own and not team:
            yield scripted_talk.passing(scene, slot)


SCRIPT = ScriptWithDropout(acts, newcomer="Juniper", small_talk=scripted_talk.PHRASES["small_talk"])
