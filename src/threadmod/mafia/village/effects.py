"""Effects for custom roles: those that borrow, put off or scatter other actions, and those that outlast the night."""

from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from threadmod.engine import Dice, Slot
from threadmod.mafia import effects
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.normal.resolution import NormalResolution
from threadmod.mafia.resolver import Action, Effect, NightPlayer, NightRules, Report
from threadmod.mafia.village.state import Village

EXTRA = "extra"  # The tag of an action that its performer did not order tonight, and that spends no shot.
_EARLY = ("hypnotise", "delay", "randomise", "mimic", "copycat")


class VillageResolution(NormalResolution):
    """What outlasts it reaches the village only in `keep`."""

    def __init__(
        self, players: Mapping[Slot, NightPlayer], rules: NightRules, village: Village, normal: bool, dice: Dice
    ) -> None:
        super().__init__(players, rules, village, normal)
        self.dice = dice
        self.poisoned = {slot for slot in village.living() if village.seats[slot].poisoned}
        self.votes = {slot: village.vote_weight(slot) for slot in village.living()}
        self.put_off: list[Order] = []
        self.risen: list[Slot] = []

    def add(self, order: Order, *, reflex: bool = False) -> Action:
        """A kill that comes with an early effect waits its own turn, or it would outrun all protection."""
        early = tuple(name for name in order.ability.effects if name in _EARLY)
        rest = tuple(name for name in order.ability.effects if name not in early)
        if not (early and rest):
            return super().add(order, reflex=reflex)
        action = super().add(replace(order, ability=replace(order.ability, effects=early)), reflex=reflex)
        super().add(_extra(order.actor, replace(order.ability, effects=rest), action.targets), reflex=reflex)
        return action

    def keep(self, *, is_dawn: bool) -> None:
        for slot in self.village.living():
            seat = self.village.seats[slot]
            if is_dawn and seat.poisoned and slot in self.poisoned:
                self.deaths.setdefault(slot, None)
                self.trace.append(f"{self.name(slot)} dies of poison.")
                self.poisoned.remove(slot)  # The moderator may spare them.
            seat.poisoned = slot in self.poisoned
            seat.votes_moved += self.votes[slot] - self.village.vote_weight(slot)
        self.village.put_off = self.put_off if is_dawn else self.village.put_off
        for slot in self.risen:
            self.village.seats[slot].come_back()


def _extra(actor: Slot, ability: Ability, targets: Iterable[Slot]) -> Order:
    return Order(actor, replace(ability, tags=tuple(dict.fromkeys((*ability.tags, EXTRA)))), tuple(targets))


def _on_each(apply: Callable[[VillageResolution, Action, Slot], None]) -> Callable[[VillageResolution, Action], None]:
    def on_each(night: VillageResolution, action: Action) -> None:
        for target in action.landed:
            apply(night, action, target)

    return on_each


def poison(night: VillageResolution, action: Action, target: Slot) -> None:
    night.poisoned.add(target)
    night.narrate(action, "poisons {}", target)


def cure(night: VillageResolution, action: Action, target: Slot) -> None:
    found = "cures {} of poison" if target in night.poisoned else "finds no poison in {}"
    night.poisoned.discard(target)
    night.narrate(action, found, target)


def delay(night: VillageResolution, action: Action, target: Slot) -> None:
    """What a block would stop happens a night late, as it was ordered."""
    night.narrate(action, "delays {}", target)
    for other in [each for each in night.pending if each.actor == target]:
        if night.can_be_blocked(other) and night.touches(action, other):
            night.put_off.append(_extra(target, other.ability, other.submitted))
            night.fail(other, "blocked", "it is put off until the next night")


def randomise(night: VillageResolution, action: Action, target: Slot) -> None:
    night.narrate(action, "randomises {}", target)
    for other in night.pending:
        if other.actor == target and not other.reflex and night.touches(action, other):
            pool = night.dice.of("randomise", target, other.ability.name).shuffled(_anyone(night, other))
            night.move(other, pool[: len(other.targets)] if len(pool) >= len(other.targets) else other.targets)


def _anyone(night: VillageResolution, action: Action) -> list[Slot]:
    seats, is_for_dead = enumerate(night.village.seats), "resurrect" in action.ability.effects
    return [slot for slot, seat in seats if slot != action.actor and seat.alive != is_for_dead]


def _randomise_leads(night: VillageResolution, action: Action, other: Action, reach: set[Slot]) -> list[Slot]:
    return _anyone(night, other) if other.targets and other.actor in action.targets else []


def mimic(night: VillageResolution, action: Action) -> None:
    """One of the first player's abilities is used on the second or, if only one is named, on its owner."""
    model, abilities = action.targets[0], _copiable(night, action.targets[0])
    if not abilities:
        night.trace.append(f"{night.describe(action)} finds nothing to copy.")
        return
    ability = night.dice.of("mimic", action.actor).pick(abilities)
    copy = night.add(_extra(action.actor, ability, action.submitted[-1:]))
    night.trace.append(f"{night.name(action.actor)} copies {night.name(model)}'s {ability.name}.")
    night.move(copy, [effects.after_swaps(night, action.submitted[1]) if action.submitted[1:] else model])
    if "manual" in ability.effects:
        night.point_out(f"{night.describe(copy)} is a copy of a manual ability: it does only what you rule.")


def _copiable(night: VillageResolution, model: Slot) -> list[Ability]:
    """A copy has no words of its own, and copying a copier might never end."""
    own = (each for each in night.village.seats[model].abilities("night") if not (each.team or each.variant_of))
    return [each for each in own if each.targets == 1 and {"mimic", "message"}.isdisjoint(each.effects)]


def _mimic_alters(night: VillageResolution, action: Action, other: Action) -> bool:
    copiable = (name for model in action.targets for each in _copiable(night, model) for name in each.effects)
    landing = set(action.submitted[1:] or action.targets)
    is_near = other is not action and not landing.isdisjoint({other.actor, *night.reach(other)})
    return is_near and any(night.rules.effects[name].alters for name in copiable)


def hypnotise(night: VillageResolution, action: Action) -> None:
    """The kill is the first player's own, on top of their other actions. They are not told."""
    puppet, victim = action.targets[0], action.submitted[-1]
    night.trace.append(f"{night.name(action.actor)} hypnotises {night.name(puppet)} to kill {night.name(victim)}.")
    tags = ("strongman",) * action.has("strongman")
    kill = night.add(
        _extra(puppet, Ability(name="kill", effects=("kill",), team=action.ability.team, tags=tags), [victim])
    )
    night.move(kill, [effects.after_swaps(night, victim)])
    if puppet in night.blocked and night.can_be_blocked(kill):
        night.fail(kill, "blocked", f"{night.name(puppet)} is blocked")


def resurrect(night: VillageResolution, action: Action, target: Slot) -> None:
    if target in (*night.village.living(), *night.risen):
        night.trace.append(f"{night.describe(action)} finds nobody dead.")
        return
    night.risen.append(target)
    night.reports.append(Report(to=target, kind="risen"))
    night.narrate(action, "brings {} back to life", target)


def steal_vote(night: VillageResolution, action: Action, target: Slot) -> None:
    if target == action.actor or not night.votes.get(target):
        night.trace.append(f"{night.describe(action)} finds no vote to take.")
        return
    night.votes[target] -= 1
    night.votes[action.actor] += 1
    night.reports.append(Report(to=target, kind="vote stolen"))
    night.narrate(action, "steals a vote from {}", target)


_BLOCKS, _REDIRECTS = effects.EFFECTS["block"].alters, effects.EFFECTS["redirect"].alters
CUSTOM_EFFECTS = {
    "hypnotise": Effect(apply=hypnotise, targets=2, visits=1, shared=False, ranks_with="swap"),
    "delay": Effect(apply=_on_each(delay), alters=_BLOCKS, targets=None, ranks_with="block"),
    "randomise": Effect(apply=_on_each(randomise), alters=_REDIRECTS, leads=_randomise_leads, ranks_with="redirect"),
    "mimic": Effect(apply=mimic, alters=_mimic_alters, shared=False, ranks_with="redirect"),
    "copycat": Effect(apply=mimic, alters=_mimic_alters, targets=2, visits=1, shared=False, ranks_with="redirect"),
    "poison": Effect(apply=_on_each(poison), targets=None, by_day=True, ranks_with="visit"),
    "cure": Effect(apply=_on_each(cure), targets=None, by_day=True, ranks_with="kill"),
    "resurrect": Effect(apply=_on_each(resurrect), targets=None, ranks_with="visit"),
    "steal_vote": Effect(apply=_on_each(steal_vote), targets=None, by_day=True, ranks_with="visit"),
}
