"""Scripted players for Karma, who shop as much as they scheme."""

from collections.abc import Iterator

from threadmod.engine import Act, Scene, Script, Writes
from threadmod.mafia import scripted_talk
from threadmod.rulesets.karma.day import KarmaDay
from threadmod.rulesets.karma.night import KarmaNight
from threadmod.rulesets.karma.perks import CHECK, GUN

_TOWN_INSIGHT = 0.45  # How often the day's wagon is sure to be on a Mafioso.
_PURCHASES = ("Buy {perk}", "I'll take {perk}, please.", "[b]Purchase: {perk}[/b]", "Spending my points on {perk}!")
_SHOTS = ("Shoot {name}. Now, please.", "[b]Derringer: {name}[/b]", "I've had enough. I fire at {name}")
_AMBITIONS = (3, 3, 4, 5, 5, 5, 7)  # The price that each player saves up for, by seat.


def acts(scene: Scene) -> Iterator[Act]:
    if isinstance(scene.phase, KarmaDay):
        yield from _day(scene, scene.phase)
    elif isinstance(scene.phase, KarmaNight):
        yield from _night(scene, scene.phase)
    else:
        yield from scripted_talk.confirmations(scene)


def _day(scene: Scene, day: KarmaDay) -> Iterator[Act]:
    rng, town = scene.rng, day.state
    living = town.living()
    suspects = town.living("Mafioso") if rng.random() < _TOWN_INSIGHT else living
    yield from scripted_talk.play_day(scene, suspects, rng.sample(living, len(living) * 2 // 3 + 1))
    for slot in living:
        usable, target = day.book.usable(slot), rng.choice([other for other in living if other != slot])
        if "Document Forgery" in town.seats[slot].items and rng.random() < 0.5:
            yield scripted_talk.vote(scene, slot, target)
        if GUN in usable and rng.random() < 0.25:
            yield Writes(scene.name(slot), rng.choice(_SHOTS).format(name=scripted_talk.nickname(scene, target)))
        elif CHECK in usable and rng.random() < 0.5:
            yield scripted_talk.order(scene, slot, CHECK, [target])


def _night(scene: Scene, night: KarmaNight) -> Iterator[Act]:
    rng, town = scene.rng, night.state
    living, mafiosi = town.living(), town.living("Mafioso")
    innocents = [slot for slot in living if slot not in mafiosi]
    killer = rng.choice(mafiosi)
    yield scripted_talk.order(scene, killer, night.abilities(killer)[0], innocents)
    for slot in rng.sample(innocents, len(innocents)):
        others = [other for other in living if other != slot]
        for ability in night.abilities(slot):
            if rng.random() < (0.3 if ability == GUN else 0.85):
                yield scripted_talk.order(scene, slot, ability, others)
        ambition = _AMBITIONS[slot % len(_AMBITIONS)]
        wanted = [perk for perk in night.shop.on_offer(slot) if perk.cost == ambition or perk.role == "Townie"]
        if wanted and rng.random() < 0.8:
            name = rng.choice(wanted).name
            yield Writes(scene.name(slot), rng.choice(_PURCHASES).format(perk=rng.choice([name, name.lower()])))


SCRIPT = Script(acts)
