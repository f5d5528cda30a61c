"""A night in which modifiers, rolestops, Enablers and Immunes decide whether an action works."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from threadmod.engine import Slot
from threadmod.mafia.abilities import Order
from threadmod.mafia.resolver import Action, NightPlayer, NightRules, Report, Resolution
from threadmod.mafia.roles import Role, key
from threadmod.mafia.village.state import Village


class NormalResolution(Resolution):
    """It reads `village` as it stood at nightfall, and leaves it alone."""

    def __init__(self, players: Mapping[Slot, NightPlayer], rules: NightRules, village: Village, normal: bool) -> None:
        super().__init__(players, rules)
        self.village, self.roles, self.is_normal = village, village.roles(), normal
        self.rolestops: list[Action] = []
        self.dependants: list[tuple[Slot, Slot, str]] = []  # If the first is killed the second dies too, and why.
        self.recruits: list[tuple[Action, Slot, str]] = []  # Who joins which kind of chat.

    def run(self, orders: Iterable[Order]) -> None:
        lost = set(map(key, self.village.disabled()))  # A Ninja or a Strongman whose Enabler is dead still kills.
        plain = (
            replace(o, ability=replace(o.ability, tags=tuple(t for t in o.ability.tags if t not in lost)))
            for o in orders
        )
        super().run(part for order in plain for part in _parts(order))
        self.before_step()

    def add(self, order: Order, *, reflex: bool = False) -> Action:
        action = super().add(order, reflex=reflex)
        action.gained |= {"strongman"} if action.has("strong willed") else set()
        return action

    def give_trait(self, slot: Slot, trait: str) -> None:
        player = self.players[slot]
        self.players = {**self.players, slot: replace(player, traits=player.traits | {trait})}

    def landed(self, effect: str) -> list[Action]:
        return [action for action in self.actions if effect in action.ability.effects and not action.failed]

    def before_step(self) -> None:
        while fallen := [each for each in self.dependants if self.deaths.get(each[0]) is not None]:
            killed, dependant, why = fallen[0]
            self.dependants.remove(fallen[0])
            self.deaths.setdefault(dependant, self.deaths[killed])
            self.trace.append(f"{self.name(dependant)} dies with {self.name(killed)}, {why}.")

    def can_be_rolestopped(self, action: Action, by: Action) -> bool:
        """Two Rolestoppers on one player do not stop each other."""
        is_exempt = action is by or action.has("strongman") or action.ability.effects == ("rolestop",)
        return not is_exempt and self.touches(by, action)

    def visited(self, action: Action) -> list[Slot]:
        """In a Normal game, those who call on a Commuter count as blocked."""
        finds_nobody = self.is_normal and not self.away.keys().isdisjoint(action.targets)
        return [] if finds_nobody or self._own_failing(action) else super().visited(action)

    def _trip_reflexes(self, action: Action) -> bool:
        return not self._own_failing(action) and super()._trip_reflexes(action)

    def _resolve(self, action: Action) -> None:
        if why := self._own_failing(action):
            self.fail(action, "blocked", why)
            return
        super()._resolve(action)
        for target in [] if action.failed else action.targets:
            if action.has("loud"):
                self.reports.append(Report(to=target, kind="loud", players=(action.actor,)))
            if action.has("announcing"):
                role = next(iter(action.ability.roles), action.ability.name)
                self.reports.append(Report(to=target, kind="announcing", finding=role))
            if action.has("weak") and self.players[target].hostile:
                self.deaths.setdefault(action.actor, None)
                self.narrate(action, "is Weak, and dies because {} is not Town", target)

    def _own_failing(self, action: Action) -> str:
        """Why it fails as if it were blocked, though nobody blocked it."""
        if disabled := self.village.disabled().intersection(action.ability.roles):
            return f"the {min(disabled)} Enabler is dead"
        if action.has("lazy") and sum(self.players[slot].hostile for slot in self.village.living()) <= 1:
            return "it is Lazy, and only one enemy of the Town is left"
        for target in action.targets if action.has("loyal", "disloyal", "simple", "complex") else []:
            role = self.roles[target]
            is_ally = target == action.actor or _are_allies(self.roles[action.actor], role)
            side = ("disloyal", "is on the same side") if is_ally else ("loyal", "is on another side")
            power = ("complex", "is vanilla") if role.is_vanilla else ("simple", "has a power role")
            for modifier, fact in (side, power):
                if action.has(modifier):
                    return f"it is {modifier.title()}, and {self.name(target)} {fact}"
        return ""

    def _out_of_reach(self, action: Action, target: Slot) -> str:
        if action.has("strong willed"):
            return self.away.get(target, "")
        if any(target in each.landed and self.can_be_rolestopped(action, each) for each in self.rolestops):
            return "is rolestopped"
        immune = set(self.roles[target].immune_to if target in self.roles else ()).intersection(action.ability.roles)
        if immune and not action.has("strongman"):
            return f"is {min(immune)}-Immune"
        return super()._out_of_reach(action, target)


def _parts(order: Order) -> list[Order]:
    """Each ability of a Combined role resolves in its own turn."""
    whole = order.ability
    if "combined" not in whole.tags:
        return [order]
    pairs = zip(whole.effects, whole.roles, strict=True)
    return [replace(order, ability=replace(whole, effects=(effect,), roles=(role,))) for effect, role in pairs]


def _are_allies(one: Role, other: Role) -> bool:
    return bool(one.team) and one.team == other.team
