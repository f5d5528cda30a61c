"""How scripted Mafia players vote and write their PMs: untidily, but so that a moderator would understand."""

from collections.abc import Collection, Iterator, Sequence

from threadmod.engine import Act, Says, Scene, Slot, Writes
from threadmod.files import packaged_toml
from threadmod.mafia.abilities import Ability

PHRASES = packaged_toml(__package__, "scripted_talk.toml", dict[str, tuple[str, ...]])


def nickname(scene: Scene, slot: Slot) -> str:
    """The name in full, in lower case, or cut short where that still leaves no doubt."""
    name = scene.name(slot)
    short = name.split()[0]
    fits = scene.phase.names.fits(short)
    return scene.rng.choice([name, name, name.lower(), short if len(fits) == 1 and len(short) > 3 else name])


def vote(scene: Scene, voter: Slot, target: Slot) -> Says:
    options = scene.phase.options
    style = "bold_and_red" if options.bold_and_red else options.votes or scene.phase.table.site_votes
    written = scene.rng.choice(PHRASES[f"{style}_votes"]).format(name=nickname(scene, target))
    return Says(scene.name(voter), f"{scene.rng.choice(PHRASES['reasons'])}\n{written}".strip())


def play_day(scene: Scene, suspects: Sequence[Slot] = (), voters: Collection[Slot] | None = None) -> Iterator[Act]:
    """Some talk, a stray vote that is then quoted, and a wagon on one of `suspects` that reaches a majority."""
    rng = scene.rng
    living = sorted(scene.phase.living() if voters is None else voters)
    target = rng.choice(suspects or living)
    for slot in rng.sample(living, min(2, len(living))):
        chatter, subject = rng.choice(PHRASES["chatter"]), rng.choice(living)
        subject = living[living.index(slot) - 1] if subject == slot else subject
        yield Says(scene.name(slot), chatter.format(name=scene.name(subject)))
    others = [slot for slot in living if slot != target]
    if len(others) > 2:
        stray = vote(scene, target, rng.choice(others))
        yield stray
        yield Says(scene.name(rng.choice(others)), f"[quote]{stray.bbcode}[/quote]\nThat is a bit of a reach.")
    for voter in [*rng.sample(others, len(others)), *[target] * (target in living)]:
        yield vote(scene, voter, target)


def confirmations(scene: Scene) -> Iterator[Act]:
    for slot in sorted(scene.phase.living()):
        yield Writes(scene.name(slot), scene.rng.choice(PHRASES["confirmations"]))


def order_text(scene: Scene, ability: Ability, targets: Sequence[Slot]) -> str:
    names = " and ".join(nickname(scene, target) for target in targets)
    form = scene.rng.choice(PHRASES["orders"] if targets else ("{Verb} tonight.", "[b]{Verb}[/b]"))
    if "message" in ability.effects:
        form = '{Verb} {names}: "Keep an eye on the quiet ones."'
    return form.format(verb=ability.name, Verb=ability.name.capitalize(), names=names)


def order(scene: Scene, slot: Slot, ability: Ability, among: Sequence[Slot]) -> Writes:
    """A PM that uses the ability on some of `among`, or passes if there are too few of them."""
    if len(among) < ability.targets:
        return passing(scene, slot)
    return Writes(scene.name(slot), order_text(scene, ability, scene.rng.sample(among, ability.targets)))


def passing(scene: Scene, slot: Slot) -> Writes:
    return Writes(scene.name(slot), scene.rng.choice(PHRASES["passes"]))
