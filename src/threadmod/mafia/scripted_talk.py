"""How scripted Mafia players vote and write their PMs: untidily, but so that a moderator would understand."""

from collections.abc import Collection, Iterator, Sequence

from threadmod.engine import Act, Says, Scene, Slot, Writes
from threadmod.mafia.abilities import Ability

_CHATTER = (
    "I have reread the thread and I like it even less now.",
    "{name}, what do you make of all this?",
    "Busy day at work, I'll catch up tonight.",
    "{name} has been awfully quiet.",
    "I'm fairly sure about {name}, for what it's worth.",
)
_REASONS = ("That last post was all hedging.", "Gut, mostly.", "Nobody else makes sense.", "Sorry, friend.", "")
_RED_VOTES = ("[color=red]{name}[/color]", "[color=red][b]{name}[/b][/color]", "[color=red]Vote {name}[/color]")
_BOLD_VOTES = ("[b]Vote: {name}[/b]", "[b]VOTE: {name}[/b]", "[b]vote {name}[/b]")
_ORDERS = (
    "{verb} {names}",
    "[b]{Verb}: {names}[/b]",
    "Hi! I'll {verb} {names} tonight, thanks.",
    "Tough one. I think I'll {verb} {names}.",
    "{Verb} {names} please",
)
_PASSES = ("No action tonight.", "I'll pass, thanks.", "Holstering.")
_CONFIRMATIONS = ("Confirm", "/confirm", "Got it, thanks!", "confirmed, let's go")


def nickname(scene: Scene, slot: Slot) -> str:
    """The name in full, in lower case, or cut short where that still leaves no doubt."""
    name = scene.name(slot)
    short = name.split()[0]
    fits = scene.phase.names.fits(short)
    return scene.rng.choice([name, name, name.lower(), short if len(fits) == 1 and len(short) > 3 else name])


def vote(scene: Scene, voter: Slot, target: Slot) -> Says:
    options = scene.phase.options
    if options.bold_and_red:
        forms: Sequence[str] = _RED_VOTES[1:2]
    else:
        forms = _RED_VOTES if (options.votes or scene.phase.table.site_votes) == "red" else _BOLD_VOTES
    written = scene.rng.choice(forms).format(name=nickname(scene, target))
    return Says(scene.name(voter), f"{scene.rng.choice(_REASONS)}\n{written}".strip())


def play_day(scene: Scene, suspects: Sequence[Slot] = (), voters: Collection[Slot] | None = None) -> Iterator[Act]:
    """Some talk, a stray vote that is then quoted, and a wagon on one of `suspects` that reaches a majority."""
    rng = scene.rng
    living = sorted(scene.phase.living() if voters is None else voters)
    target = rng.choice(suspects or living)
    for slot in rng.sample(living, min(2, len(living))):
        chatter, subject = rng.choice(_CHATTER), rng.choice(living)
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
        yield Writes(scene.name(slot), scene.rng.choice(_CONFIRMATIONS))


def order_text(scene: Scene, ability: Ability, targets: Sequence[Slot]) -> str:
    names = " and ".join(nickname(scene, target) for target in targets)
    form = scene.rng.choice(_ORDERS if targets else ("{Verb} tonight.", "[b]{Verb}[/b]"))
    if "message" in ability.effects:
        form = '{Verb} {names}: "Keep an eye on the quiet ones."'
    return form.format(verb=ability.name, Verb=ability.name.capitalize(), names=names)


def order(scene: Scene, slot: Slot, ability: Ability, among: Sequence[Slot]) -> Writes:
    """A PM that uses the ability on some of `among`, or passes if there are too few of them."""
    if len(among) < ability.targets:
        return passing(scene, slot)
    return Writes(scene.name(slot), order_text(scene, ability, scene.rng.sample(among, ability.targets)))


def passing(scene: Scene, slot: Slot) -> Writes:
    return Writes(scene.name(slot), scene.rng.choice(_PASSES))
