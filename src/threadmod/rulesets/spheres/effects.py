"""The effects of this game: inspections that report spheres, and hats, fruit and abilities changing hands."""

from collections.abc import Callable, Mapping

from threadmod.engine import Dice, Slot
from threadmod.mafia import effects
from threadmod.mafia.abilities import Ability
from threadmod.mafia.resolver import Action, Effect, NightPlayer, NightRules, Report
from threadmod.mafia.village.effects import CUSTOM_EFFECTS, VillageResolution
from threadmod.rulesets.spheres.names import BLUE, RED
from threadmod.rulesets.spheres.state import Spheres

_ALIGNMENT_CHECKS = ("investigate", "gun_check")  # "There are no alignment inspections."


class SpheresResolution(VillageResolution):
    """Things change hands when it is over, so that nothing is passed on or used in the phase that it arrives."""

    def __init__(self, players: Mapping[Slot, NightPlayer], rules: NightRules, state: Spheres, dice: Dice) -> None:
        super().__init__(players, rules, state, False, dice)
        self.state = state
        self.hats: dict[str, Slot] = {}  # Whom each goes to.
        self.fruit: list[tuple[Slot, str]] = []
        self.grants: list[tuple[Slot, str]] = []

    def hats_of(self, slot: Slot) -> list[str]:
        return [hat for hat in self.state.sheets[slot].hats if hat not in self.hats]


def spheres_of(ability: Ability) -> list[str]:
    """The Mafia's own mafiakill sphere is secret, and is never among them."""
    return [tag for tag in ability.tags if tag in BLUE or tag in RED]


def _inspection(kind: str, find: Callable[[SpheresResolution, Slot], list[str]], *, by_day: bool) -> Effect:
    def apply(night: SpheresResolution, action: Action) -> None:
        for subject, named in effects.subjects(night, action):
            found = ", ".join(sorted(set(find(night, subject))))
            night.reports.append(Report(to=action.actor, kind=kind, about=named, finding=found))
            night.trace.append(f"{night.describe(action)} finds {found or 'no spheres'}.")

    return Effect(apply=apply, targets=None, reports=True, by_day=by_day)


def _in_role(night: SpheresResolution, subject: Slot) -> list[str]:
    return list(night.state.sheets[subject].route)


def _in_actions(night: SpheresResolution, subject: Slot) -> list[str]:
    own = [each for each in night.actions if each.actor == subject and not each.reflex and not each.has("ninja")]
    seen = [each for each in own if each.failed != "blocked" or night.rules.blocked_are_seen]
    return [sphere for each in seen for sphere in spheres_of(each.ability)]


def sell_fruit(night: SpheresResolution, action: Action) -> None:
    fruit = action.ability.gives or "fruit"
    night.fruit += [(target, fruit) for target in action.landed]
    night.trace.append(f"{night.name(action.actor)} sends {fruit} to {night.name(*action.landed)}.")


def grant(night: SpheresResolution, action: Action) -> None:
    night.grants += [(target, action.ability.gives) for target in action.landed]
    night.trace.append(f"{night.name(action.actor)} grants {action.ability.gives} to {night.name(*action.landed)}.")


def give_hat(night: SpheresResolution, action: Action) -> None:
    _move_hat(night, action, action.actor, action.targets[0])


def take_hat(night: SpheresResolution, action: Action) -> None:
    _move_hat(night, action, action.targets[0], action.actor)


def _move_hat(night: SpheresResolution, action: Action, wearer: Slot, to: Slot) -> None:
    """The hat that the ability names or, if it names none, the one held longest."""
    hats = [hat for hat in night.hats_of(wearer) if action.ability.gives in ("", hat)]
    if hats and wearer != to:
        night.hats[hats[0]] = to
        night.trace.append(f"{night.describe(action)} moves {hats[0]} from {night.name(wearer)} to {night.name(to)}.")
    else:
        night.trace.append(f"{night.describe(action)} finds no hat to move.")


EFFECTS = {
    name: effect for name, effect in (effects.EFFECTS | CUSTOM_EFFECTS).items() if name not in _ALIGNMENT_CHECKS
} | {
    "sphere_check": _inspection("sphere_check", _in_role, by_day=True),
    "action_check": _inspection("action_check", _in_actions, by_day=False),
    "fruit": Effect(apply=sell_fruit, targets=None, by_day=True),
    "grant": Effect(apply=grant, targets=None, by_day=True),
    "give_hat": Effect(apply=give_hat, shared=False, by_day=True),
    "take_hat": Effect(apply=take_hat, shared=False, by_day=True),
}
PRIORITY = (*effects.PRIORITY, ("give_hat", "fruit", "grant"), ("take_hat",), ("sphere_check", "action_check"))
