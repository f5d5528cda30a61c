"""Scripted players for Choose Your Own Spheres."""

from collections.abc import Iterator

from threadmod.engine import Act, Rules, Scene, Script, Writes
from threadmod.mafia import scripted_talk
from threadmod.mafia.village import script as village_script
from threadmod.rulesets.spheres.creation import Creation
from threadmod.rulesets.spheres.effects import spheres_of
from threadmod.rulesets.spheres.names import BLUE
from threadmod.rulesets.spheres.phases import SpheresNight

_ARROWS = (" -> ", " > ", ", ", " --> ")
_SUBMISSIONS = ("{name}\n{route}", "Role: {name}\nSpheres: {route}", "Hi! I'll take {route}.\nMy role is {name}")


def acts(scene: Scene) -> Iterator[Act]:
    phase = scene.phase
    if isinstance(phase, Creation):
        yield from _routes(scene, phase)
        return
    played = list(village_script.acts(scene))
    yield from played
    if isinstance(phase, SpheresNight):
        heard = {act.author for act in played if isinstance(act, Writes)}
        yield from (scripted_talk.passing(scene, slot) for slot in phase.living() if scene.name(slot) not in heard)


def _routes(scene: Scene, creation: Creation) -> Iterator[Act]:
    """Each player asks for a route that suits the role in the game file. The first gets it wrong to begin with."""
    rng, graph, blue = scene.rng, creation.graph, creation.options.blue_spheres
    for number, slot in enumerate(creation.owing()):
        design = creation.workshop.designs[slot]
        wanted = {sphere for ability in design.abilities for sphere in spheres_of(ability)}
        wanted |= {"Second Wincon"} if design.second_wincon else set()
        wanted |= {"Self-Preservation"} if design.vests else set()
        route = graph.cheapest(wanted, blue) or rng.sample(BLUE, blue)
        for sent in (route[:-1], route) if number == 0 else (route,):
            written = rng.choice(_ARROWS).join(sent)
            written = rng.choice([written, written.lower()])
            yield Writes(scene.name(slot), rng.choice(_SUBMISSIONS).format(name=design.name, route=written))
    yield Rules("end")


SCRIPT = Script(acts)
