"""Three players who found teams and run them, and a moderator who makes up the city as it goes."""

import random
import re
import tomllib
from collections.abc import Iterator

from threadmod.engine import Act, Question, Rules, Says, Scene, Script, Slot
from threadmod.paths import packaged
from threadmod.rulesets.heroes.city import NEIGHBOURHOODS, City

_LINES: dict[str, list[str]] = tomllib.loads(packaged(__package__, "script.toml"))


def _acts(scene: Scene) -> Iterator[Act]:
    city: City = scene.phase.state
    kind = scene.phase.plan.kind
    if kind == "Sign-up":
        for slot, sheet in zip(scene.phase.roster.slots, _LINES["sheets"], strict=False):
            yield Says(scene.name(slot), sheet)
    elif kind != "Reports":
        if kind == "Recruitment" and not city.prepared.missions:
            yield Rules("prepare", body=_round_file(scene.rng, city.round))
        write = {"Recruitment": _recruiting, "Missions": _assigning, "Opportunities": _choosing}[kind]
        for slot in list(scene.phase.owing()):
            yield Says(scene.name(slot), write(scene, city, slot))


def _round_file(rng: random.Random, number: int) -> str:
    places = rng.sample(NEIGHBOURHOODS, len(_LINES["troubles"]))
    missions = [
        f'[[missions]]\nname = "{name}"\nneighbourhood = "{place}"\ntext = "The police are asking for help."'
        for name, place in zip(_LINES["troubles"], places, strict=True)
    ]
    offer = f'[[opportunities]]\nname = "Sponsorship"\ntext = "A cereal firm wants faces for box number {number}."'
    return "\n".join([*missions, offer])


def _recruiting(scene: Scene, city: City, slot: Slot) -> str:
    team = city.teams[slot]
    within_reach = [hero.name for hero in city.pool if not team.bar_to_recruiting(hero, scene.phase.options)]
    if within_reach and scene.rng.random() < 0.7:
        wording = scene.rng.choice(("[b]Recruit {}[/b]", "We'll try to recruit {}.", "Hmm. going for {}, I like them"))
        return wording.format(scene.rng.choice(within_reach))
    return scene.rng.choice(("Holding a tryout, going by power.", "[b]Try-outs: team cohesion[/b]", "pass"))


def _assigning(scene: Scene, city: City, slot: Slot) -> str:
    first, *others = (hero.name for hero in city.teams[slot].available)
    one, other = scene.rng.sample(range(len(city.missions)), 2)
    if others and scene.rng.random() < 0.6:
        return f"{first} takes the {city.missions[one].name.lower()}.\nSend the rest to mission {other + 1}"
    return scene.rng.choice(("Everyone to the {}!", "[b]{}: all of us[/b]")).format(city.missions[one].name)


def _choosing(scene: Scene, city: City, slot: Slot) -> str:
    return scene.rng.choice(("We'll take the {}.", "No thanks.", "pass")).format(city.opportunities[0].name.lower())


def _answer(question: Question) -> str:
    text = question.text
    if unprepared := re.match(r"No missions are prepared for round (\d+)", text):
        return _round_file(random.Random(text), int(unprepared[1]))
    if "What comes of it?" in text:
        return "The papers are signed by the end of the week."
    if text.startswith("Briefing"):
        teams = re.findall(r"^(.+): fame -?\d+, infamy", text, re.MULTILINE)
        stories = _LINES["stories"]
        story = stories[len(text) % len(stories)] if teams else "Nobody came, and the city noticed."
        return "\n".join([story, *(f"fame: {team} +1\nrep: {team} +1" for team in teams[:1])])
    if "final reckoning" in text:
        return "The city sleeps a little easier than it did."
    return question.choices[0].value


SCRIPT = Script(_acts, _answer)
