"""Scripted players for list Mafia, no two of whom type a list the same way."""

from collections.abc import Iterator, Sequence

from threadmod.engine import Act, Scene, Script, Slot, Writes
from threadmod.mafia import scripted_talk
from threadmod.rulesets.lists.phases import ListConfirmation, ListNight, ThreadDay

_OPENINGS = ("", "Here's my list:\n", "Elimination list: ", "Hi! Most to least suspicious:\n", "[b]Elim[/b]\n")
_ACTION_HEADINGS = {
    "kill": ("Kill list: ", "NK order:\n", "Our kill list is "),
    "protect": ("Protect list: ", "Doc list:\n", "I'll protect "),
    "inspect": ("Inspect list: ", "Cop list:\n", "[u]Investigations[/u]\n"),
}
_SHEEPING = ("Sheep {name}. Backup: ", "I'm sheeping {name}. If they sheep me, use this:\n", "sheep {name}\nbackup\n")


def acts(scene: Scene) -> Iterator[Act]:
    phase = scene.phase
    if isinstance(phase, ListConfirmation):
        yield from scripted_talk.confirmations(scene)
    elif isinstance(phase, ThreadDay):
        yield from scripted_talk.play_day(scene)
    elif isinstance(phase, ListNight):
        for slot in phase.owing():
            yield Writes(scene.name(slot), _lists(scene, phase, slot))


def _lists(scene: Scene, night: ListNight, slot: Slot) -> str:
    rng, living = scene.rng, list(night.living())
    others = [other for other in living if other != slot and other not in night.partners(slot)]
    ranking = [*rng.sample(others, len(others)), *(other for other in night.partners(slot) if other in living)]
    ranking = rng.choice([ranking, [*ranking, slot], [*ranking, slot], ranking[:-1]])
    opening = rng.choice(_OPENINGS)
    if rng.random() < 0.25:
        opening = rng.choice(_SHEEPING).format(name=scripted_talk.nickname(scene, rng.choice(others)))
    parts = [opening + _typed(scene, ranking)]
    if (kind := night.lists.action_kind(slot)) and rng.random() < 0.85:
        parts.append(rng.choice(_ACTION_HEADINGS[kind]) + _typed(scene, rng.sample(others, len(others))))
    return "\n\n".join([*parts, rng.choice(["", "Thanks!", "Good luck, everyone."])]).strip()


def _typed(scene: Scene, ranking: Sequence[Slot]) -> str:
    names = [scripted_talk.nickname(scene, slot) for slot in ranking]
    numbered = [f"{position}. {name}" for position, name in enumerate(names, 1)]
    return scene.rng.choice(["\n".join(numbered), ", ".join(names), " > ".join(names), "\n".join(names)])


SCRIPT = Script(acts)
