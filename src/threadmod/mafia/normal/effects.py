"""The effects of Normal roles, and what Normal conventions change about the common ones."""

from threadmod.mafia import effects
from threadmod.mafia.normal.investigations import INVESTIGATIONS, RECRUITING
from threadmod.mafia.normal.resolution import NormalResolution
from threadmod.mafia.resolver import Action, Effect, Report

# Each effect below joins the rank of the one that it `ranks_with`.
NORMAL_PRIORITY = (
    ("commute",),
    ("swap",),
    ("block",),
    ("jail",),
    ("redirect",),
    ("protect", "guard"),
    ("hide", "visit", "manual"),
    ("kill",),
    ("investigate", "role_check", "gun_check"),
    ("track", "watch"),
)


def activate(night: NormalResolution, action: Action) -> None:
    night.give_trait(action.actor, action.ability.gives)
    night.narrate(action, f"is {action.ability.gives.title()} tonight")


def rolestop(night: NormalResolution, action: Action) -> None:
    night.rolestops.append(action)
    night.narrate(action, "rolestops {}")


def _rolestop_alters(night: NormalResolution, action: Action, other: Action) -> bool:
    return night.can_be_rolestopped(other, action) and not night.reach(other).isdisjoint(night.reach(action))


def strengthen(night: NormalResolution, action: Action) -> None:
    for other in night.pending:
        other.gained |= {"strong willed", "strongman"} if other.actor in action.landed else set()
    night.narrate(action, "makes {} Strong-Willed")


def _strengthen_alters(night: NormalResolution, action: Action, other: Action) -> bool:
    """A block on the same player waits too, to see whether there is anything that it can stop."""
    reach, is_block = night.reach(action), bool({"block", "jail"} & set(other.ability.effects))
    return other is not action and (other.actor in reach or (is_block and not reach.isdisjoint(night.reach(other))))


def babysit(night: NormalResolution, action: Action) -> None:
    effects.protect(night, action)
    night.dependants += [(action.actor, charge, "who was babysitting them") for charge in action.targets]


def shelter(night: NormalResolution, action: Action) -> None:
    """The Normal Hider, who is safe from the kills aimed at them and from nothing else."""
    night.sheltered.add(action.actor)
    night.dependants.append((action.targets[0], action.actor, "behind whom they hid"))
    night.narrate(action, "hides behind {}")


def _marks(trait: str, verb: str) -> Effect:
    def apply(night: NormalResolution, action: Action) -> None:
        for target in action.landed:
            night.give_trait(target, trait)
        night.narrate(action, verb)

    return Effect(apply=apply, ranks_with="visit")


def _tells(kind: str, verb: str, *, signed: bool = False) -> Effect:
    def apply(night: NormalResolution, action: Action) -> None:
        sender = (action.actor,) if signed else ()
        for target in action.targets:
            # Reports that are alike are told once, so a second fruit is numbered.
            number = str(1 + sum(each.to == target and each.kind == kind for each in night.reports))
            night.reports.append(Report(to=target, kind=kind, players=sender, finding=action.ability.gives or number))
        night.narrate(action, verb)

    return Effect(apply=apply, by_day=True, ranks_with="visit")


def _recruits(effect: str) -> Effect:
    def apply(night: NormalResolution, action: Action) -> None:
        (target,) = action.targets
        if effect == "masonize" and night.players[target].hostile:
            night.deaths.setdefault(action.actor, None)
            night.narrate(action, "dies trying to recruit {}, who is not Town")
        else:
            night.recruits.append((action, target, RECRUITING[effect]))
            night.narrate(action, f"brings {{}} into their {RECRUITING[effect]}")

    return Effect(apply=apply, by_day=True, ranks_with="visit")


NORMAL_EFFECTS = {
    "activate": Effect(apply=activate, alters=effects.EFFECTS["commute"].alters, targets=0, ranks_with="commute"),
    "rolestop": Effect(apply=rolestop, alters=_rolestop_alters, ranks_with="swap"),
    "strengthen": Effect(apply=strengthen, alters=_strengthen_alters, ranks_with="visit"),
    "babysit": Effect(apply=babysit, ranks_with="protect"),
    "frame": _marks("framed", "frames {}"),
    "tailor": _marks("tailored", "turns round what a Cop would learn of {}"),
    "befriend": _tells("befriend", "is confirmed to {} as Town", signed=True),
    "fruit": _tells("fruit", "gives {} fruit"),
    "message": _tells("message", "sends {} a message"),
    "invent": _tells("invent", "gives {} an invention"),
    "reveal": Effect(apply=lambda night, act: night.narrate(act, "is confirmed as Town"), targets=0, by_day=True),
    **{effect: _recruits(effect) for effect in RECRUITING},
    **INVESTIGATIONS,
}
UNDER_NORMAL_CONVENTIONS = {"hide": Effect(apply=shelter)}
