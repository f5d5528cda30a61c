"""The effects that roles are made of, and the one list that ranks them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from threadmod.engine import Slot
from threadmod.mafia.resolver import Action, Effect, NightPlayer, Report, Resolution

PRIORITY = (
    ("commute",),
    ("hide",),
    ("swap",),
    ("block", "jail"),
    ("redirect",),
    ("protect", "guard"),
    ("visit", "manual"),
    ("kill",),
    ("investigate", "role_check", "gun_check", "track", "watch"),
)


def commute(night: Resolution, action: Action) -> None:
    night.away[action.actor] = "is commuting"
    night.narrate(action, "leaves town")


def _aimed_at_user(night: Resolution, action: Action, other: Action) -> bool:
    return action.actor in night.reach(other)


def hide(night: Resolution, action: Action) -> None:
    """Actions on the Hider fail, those on the host land on both, and nothing saves one who hides behind an enemy."""
    hider, host = action.actor, action.targets[0]
    if night.rules.hider_follows_swap:
        for swapping in (other for other in night.pending if "swap" in other.ability.effects):
            if hider not in swapping.targets and night.away.keys().isdisjoint(swapping.targets):
                host = _swapped(swapping, [host])[0]
        night.move(action, [host])
    night.away[hider], night.hosts[hider] = "is hiding", host
    night.narrate(action, "hides behind {}")
    if night.players[host].hostile:
        night.deaths.setdefault(hider, None)
        night.narrate(action, "dies of hiding behind an enemy of the Town")


def _hide_alters(night: Resolution, action: Action, other: Action) -> bool:
    return not night.reach(other).isdisjoint([action.actor, *action.targets])


def _hide_leads(night: Resolution, action: Action, other: Action, reach: set[Slot]) -> list[Slot]:
    return [action.actor] if night.is_shared(other) and not reach.isdisjoint(action.targets) else []


def swap(night: Resolution, action: Action) -> None:
    night.narrate(action, "swaps {}")
    night.reports += [Report(to=target, kind="swapped") for target in action.targets]
    night.swaps.append(action)
    for other in night.pending:
        night.move(other, _swapped(action, other.targets))


def _swapped(action: Action, targets: Iterable[Slot]) -> list[Slot]:
    one, other = action.targets
    return [{one: other, other: one}.get(target, target) for target in targets]


def after_swaps(night: Resolution, target: Slot) -> Slot:
    for swapping in night.swaps:
        (target,) = _swapped(swapping, [target])
    return target


def _swap_alters(night: Resolution, action: Action, other: Action) -> bool:
    return not night.reach(other).isdisjoint(night.reach(action))


def _swap_leads(night: Resolution, action: Action, other: Action, reach: set[Slot]) -> list[Slot]:
    return [] if reach.isdisjoint(action.targets) else action.targets


def block(night: Resolution, action: Action) -> None:
    for target in action.landed:
        night.narrate(action, "blocks {}", target)
        night.block(target, action)


def jail(night: Resolution, action: Action) -> None:
    """A block, and protection from every kill."""
    for target in action.landed:
        night.narrate(action, "jails {}", target)
        night.cover_from(action).shielded.add(target)
        night.block(target, action)


def _block_alters(night: Resolution, action: Action, other: Action) -> bool:
    return night.can_be_blocked(other) and night.touches(action, other) and other.actor in night.reach(action)


def redirect(night: Resolution, action: Action) -> None:
    """The first player named aims at the second, and so at anyone with whom the second has been swapped."""
    victim, destination = action.targets[0], action.submitted[-1]
    night.trace.append(f"{night.name(action.actor)} redirects {night.name(victim)} to {night.name(destination)}.")
    for rival in night.actions:
        if "redirect" in rival.ability.effects and victim in rival.landed and rival.submitted[-1] != destination:
            night.point_out(
                f"{night.name(rival.actor, action.actor)} redirect {night.name(victim)} different ways. "
                f"{night.name(action.actor)}'s resolves last, so it stands."
            )
    for other in night.pending:
        if other.actor == victim and other.targets and not other.reflex:
            night.move(other, [destination, *other.targets[1:]])
            night.move(other, [after_swaps(night, destination), *other.targets[1:]])


def _redirect_alters(night: Resolution, action: Action, other: Action) -> bool:
    return bool(other.targets) and other.actor in night.reach(action)


def _redirect_leads(night: Resolution, action: Action, other: Action, reach: set[Slot]) -> tuple[Slot, ...]:
    return (after_swaps(night, action.submitted[-1]),) if other.targets and other.actor in action.targets else ()


def protect(night: Resolution, action: Action) -> None:
    night.cover_from(action).protections.update(action.landed)
    night.narrate(action, "protects {} from one kill", *action.landed)


def guard(night: Resolution, action: Action) -> None:
    for target in action.targets:
        night.cover_from(action).guards.setdefault(target, []).append(action.actor)
    night.narrate(action, "guards {}")


def visit(night: Resolution, action: Action) -> None:
    night.trace.append(f"{night.describe(action)} goes through.")


def kill(night: Resolution, action: Action) -> None:
    for target in action.targets:
        victim = _victim(night, action, target)
        _attack(night, action, victim)
        for hider in (hider for hider, host in night.hosts.items() if host == victim):
            if victim in night.deaths:
                night.deaths.setdefault(hider, action.actor)
                night.trace.append(f"{night.name(hider)} dies with {night.name(victim)}, behind whom they hid.")
            else:
                _attack(night, action, hider)


def _victim(night: Resolution, action: Action, target: Slot) -> Slot:
    """Each Bodyguard takes one kill."""
    guards = [cover.guards[target] for cover in night.cover_against(action) if cover.guards.get(target)]
    if action.has("strongman") or "macho" in night.players[target].traits or not guards or target in night.sheltered:
        return target
    bodyguard = guards[0].pop(0)
    night.trace.append(f"{night.name(bodyguard)} takes {night.describe(action)}.")
    return bodyguard


def _attack(night: Resolution, action: Action, victim: Slot) -> None:
    """A vest is spent only by a kill that nothing else stopped. A Strongman beats them all."""
    attack = f"{night.name(action.actor)}'s {action.ability.name}"
    stopped_by = "" if action.has("strongman") else _defence(night, action, victim)
    if stopped_by:
        night.reports.append(Report(to=victim, kind="vest" if stopped_by == "a vest" else "saved"))
        night.trace.append(f"{attack} on {night.name(victim)} is stopped by {stopped_by}.")
    else:
        night.deaths.setdefault(victim, action.actor)
        why = ", who is Macho and so cannot be protected" if "macho" in night.players[victim].traits else ""
        why = ", and no protection can stop it" if action.has("strongman") else why
        night.narrate(action, "kills {}" + why, victim)


def _defence(night: Resolution, action: Action, victim: Slot) -> str:
    """Spend whatever saves the victim, and name it."""
    player = night.players[victim]
    covers = [] if "macho" in player.traits else night.cover_against(action)
    if victim in night.sheltered:
        return "their hiding"
    if any(victim in cover.shielded for cover in covers):
        return "the jail"
    for cover in covers:
        if cover.protections[victim]:
            cover.protections[victim] -= 1
            return "protection"
    if night.vests_lost[victim] < player.vests:
        night.vests_lost[victim] += 1
        return "a vest"
    return "being bulletproof" if "bulletproof" in player.traits else ""


def subjects(night: Resolution, action: Action) -> Iterator[tuple[Slot, Slot]]:
    """Whom each result is really about, and the name it is given under, which hides any swap."""
    yield from zip(action.targets, action.submitted, strict=False)
    if night.rules.hider_is_reported:
        yield from ((hider, hider) for hider in action.landed[len(action.targets) :])


def shown(finding: str | bool) -> str:
    return ("yes" if finding else "no") if isinstance(finding, bool) else finding or "none"


def investigation(kind: str, does: str, find: Callable[[Any, Action, Slot], str | bool], **more: Any) -> Effect:
    """Its user is told what `find` gives for each subject. `does` is for the trace, and `more` for the `Effect`."""

    def apply(night: Resolution, action: Action) -> None:
        for subject, named in subjects(night, action):
            finding = find(night, action, subject)
            night.reports.append(Report(to=action.actor, kind=kind, about=named, finding=finding))
            night.narrate(action, f"{does}: {shown(finding)}", subject)

    return Effect(apply=apply, reports=True, **more)


def _check(kind: str, what: str, find: Callable[[NightPlayer], str | bool]) -> Effect:
    """An investigation of something that a player is."""
    does = "checks {} for " + what
    return investigation(kind, does, lambda night, _, slot: find(night.players[slot]), targets=None, by_day=True)


def _looks_town(player: NightPlayer) -> bool:
    looks_town = "godfather" in player.traits or not (player.hostile or "miller" in player.traits)
    return "framed" not in player.traits and looks_town != ("tailored" in player.traits)


def actions_by(night: Resolution, looking: Action, subject: Slot) -> list[Action]:
    return [other for other in night.seen_by(looking) if other.actor == subject]


def actions_on(night: Resolution, looking: Action, subject: Slot) -> list[Action]:
    return [
        other for other in night.seen_by(looking) if subject in night.visited(other) and other.actor != looking.actor
    ]


def visitors(night: Resolution, looking: Action, subject: Slot) -> list[Slot]:
    return sorted({other.actor for other in actions_on(night, looking, subject)})


def _visited(night: Resolution, looking: Action, subject: Slot) -> list[Slot]:
    return sorted({slot for other in actions_by(night, looking, subject) for slot in night.visited(other)})


def _sighting(kind: str, does: str, see: Callable[[Resolution, Action, Slot], list[Slot]]) -> Effect:
    def apply(night: Resolution, action: Action) -> None:
        for subject, named in subjects(night, action):
            seen = see(night, action, subject)
            night.reports.append(Report(to=action.actor, kind=kind, about=named, players=tuple(seen)))
            night.narrate(action, f"{does} {night.name(*seen) or 'no one'}", subject)

    return Effect(apply=apply, targets=None, reports=True)


EFFECTS = {
    "commute": Effect(apply=commute, alters=_aimed_at_user, targets=0),
    "hide": Effect(apply=hide, alters=_hide_alters, leads=_hide_leads, shared=False),
    "swap": Effect(apply=swap, alters=_swap_alters, leads=_swap_leads, targets=2, shared=False),
    "block": Effect(apply=block, alters=_block_alters, targets=None),
    "jail": Effect(apply=jail, alters=_block_alters, targets=None),
    "redirect": Effect(
        apply=redirect, alters=_redirect_alters, leads=_redirect_leads, targets=2, visits=1, shared=False
    ),
    "protect": Effect(apply=protect, targets=None),
    "guard": Effect(apply=guard, targets=None),
    "visit": Effect(apply=visit, targets=None, by_day=True),
    "manual": Effect(apply=visit, targets=None, by_day=True),  # The moderator says what it does.
    "kill": Effect(apply=kill, targets=None, by_day=True),
    "investigate": _check("investigate", "being Town", _looks_town),
    "role_check": _check("role_check", "their role", lambda player: player.role),
    "gun_check": _check("gun_check", "a weapon", lambda player: "armed" in player.traits),
    "track": _sighting("track", "tracks {} and sees them target", _visited),
    "watch": _sighting("watch", "watches {} and sees", visitors),
}
