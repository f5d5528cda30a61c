"""What the investigators learn. Each result is a `Report` of the effect's own name, unless it borrows another's."""

from collections.abc import Callable, Sequence

from threadmod.engine import Slot
from threadmod.mafia import effects
from threadmod.mafia.abilities import Ability
from threadmod.mafia.effects import actions_by, actions_on, shown, subjects, visitors
from threadmod.mafia.normal.resolution import NormalResolution
from threadmod.mafia.resolver import Action, Effect, Report
from threadmod.mafia.roles import WEREWOLF

Find = Callable[[NormalResolution, Action, Slot], str | bool]

RECRUITING = {"neighborize": "Neighbourhood", "masonize": "Masonry"}  # The chat that each effect makes.

# What a Follower or an Observer is told of an effect, or of one that ranks with it.
_KINDS = {
    "commute": "commute",
    "rolestop": "rolestop",
    "block": "roleblock",
    "jail": "jailkeep",
    "kill": "kill",
    **dict.fromkeys(("protect", "guard"), "protection"),
    **dict.fromkeys(("investigate", "role_check", "gun_check"), "role investigation"),
    **dict.fromkeys(("track", "watch"), "action investigation"),
}


def _learns(kind: str, what: str, find: Find, *, of_actions: bool = False) -> Effect:
    rank = "watch" if of_actions else "investigate"
    return effects.investigation(kind, f"learns {what}", find, by_day=not of_actions, ranks_with=rank)


def _shows(kind: str, what: str, find: Find) -> Effect:
    """The result goes to the target, and the user learns nothing."""

    def apply(night: NormalResolution, action: Action) -> None:
        for target in action.targets:
            finding = find(night, action, target)
            night.reports.append(Report(to=target, kind=kind, finding=finding))
            night.narrate(action, f"shows {{}} {what}: {shown(finding)}", target)

    return Effect(apply=apply, ranks_with="watch")


def _kinds(night: NormalResolution, actions: Sequence[Action]) -> str:
    """In alphabetical order, as every list here is, so that it says nothing of who acted."""
    names = (name for action in actions for name in action.ability.effects)
    kinds = (_KINDS.get(name) or _KINDS.get(night.rules.effects[name].ranks_with, "miscellaneous") for name in names)
    return ", ".join(sorted(kinds))


def _kinds_by(night: NormalResolution, action: Action, subject: Slot) -> str:
    return _kinds(night, actions_by(night, action, subject))


def _kinds_on(night: NormalResolution, action: Action, subject: Slot) -> str:
    return _kinds(night, actions_on(night, action, subject))


def _visitors_names(night: NormalResolution, action: Action, subject: Slot) -> str:
    return ", ".join(map(night.name, visitors(night, action, subject)))


def _visitors_roles(night: NormalResolution, action: Action, subject: Slot) -> str:
    return ", ".join(sorted(night.players[slot].role for slot in visitors(night, action, subject)))


def _acted(night: NormalResolution, action: Action, subject: Slot) -> bool:
    return bool(actions_by(night, action, subject))


def _was_visited(night: NormalResolution, action: Action, subject: Slot) -> bool:
    return bool(actions_on(night, action, subject))


def _with_effect(night: NormalResolution, slot: Slot, *wanted: str) -> list[Ability]:
    return [ability for ability in night.roles[slot].abilities if set(wanted) & set(ability.effects)]


def _has_attacked(night: NormalResolution, action: Action, subject: Slot) -> bool:
    before = any(night.village.seats[subject].used.get(each.name) for each in _with_effect(night, subject, "kill"))
    return before or any(each.actor == subject and "kill" in each.ability.effects for each in night.actions)


def _has_yet_to_attack(night: NormalResolution, action: Action, subject: Slot) -> bool:
    return bool(_with_effect(night, subject, "kill")) and not _has_attacked(night, action, subject)


def _chats(night: NormalResolution, slot: Slot) -> list[list[Slot]]:
    return [members for members in night.village.chat_members().values() if slot in members]


def _has_topic(night: NormalResolution, action: Action, subject: Slot) -> bool:
    """A recruiter's topic is made when it is first needed, but counts from the start."""
    return bool(_chats(night, subject) or _with_effect(night, subject, *RECRUITING))


def _can_talk(night: NormalResolution, action: Action, subject: Slot) -> bool:
    others = {*night.village.living()} - {subject, *night.deaths}
    return bool(_with_effect(night, subject, "message")) or any(others & set(each) for each in _chats(night, subject))


def _find(night: NormalResolution, action: Action) -> None:
    wanted = action.ability.gives
    for subject, named in subjects(night, action):
        role = night.roles[subject]
        has_it = any(wanted in each.kinds for each in (role, *role.backups))
        kind = "found" if has_it else "not found"
        night.reports.append(Report(to=action.actor, kind=kind, about=named, finding=wanted))
        night.narrate(action, f"checks {{}} for {wanted}: {shown(has_it)}", subject)


def _scry(night: NormalResolution, action: Action) -> None:
    """Where there are no Werewolves, a Seer is a Cop."""
    has_wolves = any(role.team.startswith(WEREWOLF) for role in night.roles.values())
    (_WOLF_CHECK if has_wolves else effects.EFFECTS["investigate"]).apply(night, action)


def _is_plain(side: str = "") -> Find:
    return lambda night, _, slot: night.roles[slot].is_vanilla and side in ("", night.roles[slot].side)


def _detect_actions(night: NormalResolution, action: Action) -> None:
    for name in ("report", "inspect"):
        INVESTIGATIONS[name].apply(night, action)


def _confirm(night: NormalResolution, action: Action) -> None:
    effects.visit(night, action)
    night.reports.append(Report(to=action.actor, kind="confirm", about=action.submitted[0]))


_WOLF_CHECK = _learns("seer", "whether {} is a Werewolf", lambda night, _, s: night.roles[s].team.startswith(WEREWOLF))
_OF_ROLES: dict[str, tuple[str, Find]] = {
    "modifier_check": ("{}'s modifiers", lambda night, _, slot: ", ".join(night.roles[slot].modifiers)),
    "vanilla_check": ("whether {} is vanilla", _is_plain()),
    "townie_check": ("whether {} is a Vanilla Townie", _is_plain("town")),
    "goon_check": ("whether {} is a Goon", _is_plain("mafia")),
    "killer_check": ("whether {} has tried to kill", _has_attacked),
    "motive_check": ("whether {} can kill and has yet to try", _has_yet_to_attack),
    "topic_check": ("whether {} is in a private topic", _has_topic),
    "traffic_check": ("whether {} can talk to anyone in private", _can_talk),
}
_OF_ACTIONS: dict[str, tuple[str, Find]] = {
    "follow": ("what kinds of action {} took", _kinds_by),
    "observe": ("what kinds of action were aimed at {}", _kinds_on),
    "role_watch": ("which roles visited {}", _visitors_roles),
    "report": ("whether {} acted", _acted),
    "inspect": ("whether {} was visited", _was_visited),
    "motion": ("whether {} acted or was visited", lambda *looking: _acted(*looking) or _was_visited(*looking)),
}
INVESTIGATIONS: dict[str, Effect] = {
    **{name: _learns(name, *how) for name, how in _OF_ROLES.items()},
    **{name: _learns(name, *how, of_actions=True) for name, how in _OF_ACTIONS.items()},
    "seer": Effect(apply=_scry, reports=True, by_day=True, ranks_with="investigate"),
    "find": Effect(apply=_find, reports=True, by_day=True, ranks_with="investigate"),
    "confirm": Effect(apply=_confirm, reports=True, by_day=True, ranks_with="visit"),
    "detect_actions": Effect(apply=_detect_actions, reports=True, ranks_with="watch"),
    "show_visitors": _shows("show_visitors", "their other visitors", _visitors_names),
    "show_roles": _shows("show_roles", "their other visitors' roles", _visitors_roles),
    "show_actions": _shows("show_actions", "the other actions on them", _kinds_on),
}
