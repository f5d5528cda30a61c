"""Resolving a night: which action goes next, whom it lands on, and a sentence for every step.

What each effect does is in effects.py. A rule set with effects of its own adds them to that table, and may subclass
`Resolution` to give them more to work on.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from threadmod.engine import Slot
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.loops import first_knot


class NightPlayer(Struct, frozen=True, kw_only=True):
    """What the night needs to know of someone who is in the game at nightfall."""

    name: str
    role: str = ""  # What a Role Cop is told.
    hostile: bool = False  # Not on the Town's side.
    traits: frozenset[str] = frozenset()  # The effects know `armed`, `miller`, `godfather`, `macho` and `ascetic`.
    vests: int = 0  # How many kills they survive by themselves.
    reflexes: tuple[Ability, ...] = ()  # Each is used on whoever targets them.


class Report(Struct, frozen=True, kw_only=True):
    """Something a player may be told. templates/daynight/result.j2 words it."""

    to: Slot
    kind: str  # An effect's name, `no result`, `text`, or one of `blocked`, `saved`, `swapped` and `vest`.
    about: Slot | None = None
    players: tuple[Slot, ...] = ()
    finding: str | bool = ""


@dataclass(eq=False)
class Action:
    actor: Slot
    ability: Ability
    submitted: tuple[Slot, ...]
    targets: list[Slot]  # Whom it is aimed at by now.
    landed: list[Slot] = field(default_factory=list)  # Whom it reached, a Hider who shared it included.
    failed: str = ""  # `blocked`, `away`, or a rule set's own reason.
    reflex: bool = False  # Set off by a visitor, not ordered.
    gained: set[str] = field(default_factory=set)  # Tags that it has for tonight only.

    def has(self, *tags: str) -> bool:
        return any(tag in self.ability.tags or tag in self.gained for tag in tags)


@dataclass(frozen=True, kw_only=True)
class Effect:
    """`night` is the `Resolution`, or a rule set's subclass of it.

    Only an effect that can stop or move other actions needs `alters(night, action, other)`: whether `action` could
    change `other`. If it moves them, `leads(night, action, other, reach)` gives whom else `other` could then reach.
    """

    apply: Callable[[Any, Action], None]
    alters: Callable[[Any, Action, Action], bool] | None = None
    leads: Callable[[Any, Action, Action, set[Slot]], Iterable[Slot]] | None = None
    targets: int | None = 1  # How many players an order must name. None: any number.
    visits: int | None = None  # How many of those it is aimed at, if not all.
    shared: bool = True  # Whether it also lands on someone hiding behind its target.
    reports: bool = False  # Whether its user gets a result, and so "No Result" if it fails.
    by_day: bool = False  # Whether it means anything when it is resolved alone, as a day ability is.
    ranks_with: str = ""  # For a game's own effect: the one whose place in the priority list it shares, or else last.


@dataclass(frozen=True, kw_only=True)
class NightRules:
    effects: Mapping[str, Effect]
    priority: Sequence[Sequence[str]]  # Every effect, in ranks, the first first.
    fixed_order: bool = False  # Go by `priority` alone, in place of Natural Action Resolution.
    mutual_blocks_fail: bool = True  # Otherwise blocks in a loop all land, and a jail among them protects.
    blocked_are_seen: bool = False  # Whether Trackers and Watchers see a blocked attempt.
    hider_is_reported: bool = True  # Whether investigating a Hider's host gives a second result.
    hider_follows_swap: bool = False  # Whether a swap moves a Hider to the other player.


class Cover:
    """What stands between players and kills."""

    def __init__(self) -> None:
        self.shielded: set[Slot] = set()  # Safe from every kill.
        self.protections: Counter[Slot] = Counter()  # Each stops one kill.
        self.guards: dict[Slot, list[Slot]] = {}


class Resolution(Cover):
    """One night. Call `run`, then read `deaths`, `reports`, `trace` and `remarks`."""

    def __init__(self, players: Mapping[Slot, NightPlayer], rules: NightRules) -> None:
        super().__init__()
        self.players = players
        self.rules = rules
        self.actions: list[Action] = []
        self.pending: list[Action] = []
        self.blocked: set[Slot] = set()
        self.away: dict[Slot, str] = {}  # Whom no action can reach, and why: "is commuting".
        self.hosts: dict[Slot, Slot] = {}  # Whom each Hider is behind.
        self.sheltered: set[Slot] = set()  # Safe from the kills aimed at them, before any protection is spent.
        self.swaps: list[Action] = []  # Those that have resolved.
        self.vests_lost: Counter[Slot] = Counter()
        self.deaths: dict[Slot, Slot | None] = {}  # Each victim's killer. Deaths fall together, at dawn.
        self.reports: list[Report] = []
        self.trace: list[str] = []
        self.remarks: list[str] = []  # Loops and ties that were broken, for the moderator to check.
        self._ranks = {name: rank for rank, names in enumerate(rules.priority) for name in names}
        self._personal = Cover()
        self._tripped: set[tuple[Action, Slot]] = set()

    def run(self, orders: Iterable[Order]) -> None:
        """The orders are put in a standard sequence first, so the one they came in never matters."""
        for order in sorted(orders, key=lambda order: (order.actor, order.ability.name, order.targets)):
            self.add(order)
        while self.pending:
            self._step()

    def add(self, order: Order, *, reflex: bool = False) -> Action:
        """An effect may add an action in the course of the night."""
        visits = [effect.visits for effect in self._effects(order.ability) if effect.visits is not None]
        targets = list(order.targets[: max(visits, default=None)])
        action = Action(order.actor, order.ability, order.targets, targets, reflex=reflex)
        self.actions.append(action)
        self.pending.append(action)
        self.pending.sort(key=self.rank)
        return action

    # What effects call.

    def name(self, *slots: Slot) -> str:
        return " and ".join(self.players[slot].name for slot in slots)

    def describe(self, action: Action) -> str:
        on = f" on {self.name(*action.targets)}" if action.targets else ""
        return f"{self.name(action.actor)}'s {action.ability.name}{on}"

    def narrate(self, action: Action, does: str, *whom: Slot) -> None:
        """Trace "Ann blocks Bob." from "blocks {}". That is whom it is aimed at, unless others are given."""
        self.trace.append(f"{self.name(action.actor)} {does.replace('{}', self.name(*whom or action.targets), 1)}.")

    def point_out(self, remark: str) -> None:
        """Where the rules gave no answer and a tie was broken."""
        self.trace.append(remark)
        self.remarks.append(remark)

    def fail(self, action: Action, reason: str, because: str) -> None:
        action.failed = reason
        if action in self.pending:
            self.pending.remove(action)
        self.trace.append(f"{self.describe(action)} fails: {because}.")
        self._tell_of_failure(action, because)

    def _tell_of_failure(self, action: Action, because: str) -> None:
        if any(effect.reports for effect in self._effects(action.ability)):
            self.reports.append(Report(to=action.actor, kind="no result", about=next(iter(action.submitted), None)))
        elif action.failed == "blocked":
            self.reports.append(Report(to=action.actor, kind="blocked"))

    def block(self, slot: Slot, by: Action | None = None) -> None:
        """Stop whatever the player has yet to do. What has resolved cannot be undone."""
        self.blocked.add(slot)
        for action in [each for each in self.pending if each.actor == slot and self.can_be_blocked(each)]:
            if by is None or self.touches(by, action):
                self.fail(action, "blocked", f"{self.name(slot)} is blocked")

    def touches(self, action: Action, other: Action) -> bool:
        """Whether `other` is among the actions that `action` can stop or see."""
        return not (action.has("personal") and other.ability.is_factional)

    def cover_from(self, action: Action) -> Cover:
        return self._personal if action.has("personal") else self

    def cover_against(self, kill: Action) -> list[Cover]:
        return [self] if kill.ability.is_factional else [self._personal, self]

    def seen_by(self, action: Action) -> list[Action]:
        """The actions that a Tracker or the like could see."""
        return [other for other in self.actions if self.visited(other) and self.touches(action, other)]

    def can_be_blocked(self, action: Action) -> bool:
        return not (action.reflex or action.has("unblockable", "strongman"))

    def move(self, action: Action, targets: Sequence[Slot]) -> None:
        if list(targets) != action.targets:
            self.trace.append(f"{self.describe(action)} moves to {self.name(*targets)}.")
            action.targets = list(targets)

    def reach(self, action: Action) -> set[Slot]:
        """Everyone the action could still land on, depending on how the pending ones come out."""
        reach, before = set(action.targets), -1
        while len(reach) > before:
            before = len(reach)
            reach.update(self._sharers(action, reach))
            for mover in self.pending:
                for effect in self._effects(mover.ability):
                    if effect.leads and mover is not action:
                        reach.update(effect.leads(self, mover, action, reach))
        return reach

    def is_shared(self, action: Action) -> bool:
        return all(effect.shared for effect in self._effects(action.ability))

    def visited(self, action: Action) -> list[Slot]:
        """Whom a Tracker or Watcher sees it aimed at, even if it failed there."""
        if action.reflex or action.has("ninja"):
            return []
        if action.failed == "blocked":
            return list(action.submitted[: len(action.targets)]) if self.rules.blocked_are_seen else []
        return [*action.targets, *self._sharers(action, action.targets)]

    # The order of things.

    def rank(self, action: Action) -> int:
        """Its place in the priority list. `pending` is kept in this order."""
        return min((self._ranks[name] for name in action.ability.effects), default=len(self.rules.priority))

    def before_step(self) -> None:
        """A rule set may reorder `pending` here, before each action or loop is taken from it."""

    def _step(self) -> None:
        self.before_step()
        knot = self.pending[:1] if self.rules.fixed_order else self._next_knot(self.pending)
        if len(knot) > 1:
            self._break_loop(knot)
        elif not self._trip_reflexes(knot[0]):
            self._resolve(knot[0])

    def _next_knot(self, among: list[Action]) -> list[Action]:
        """An action that nothing pending can alter or, failing that, a loop that nothing outside it can.

        Of several, the best ranked goes first. That changes nothing between them, and lets protection precede kills.
        """
        movers = [(each, effect.alters) for each in among for effect in self._effects(each.ability) if effect.alters]
        if not movers:
            return among[:1]
        return first_knot(among, lambda other: [each for each, alters in movers if alters(self, each, other)])

    def _break_loop(self, loop: list[Action]) -> None:
        leaders = self._next_knot([action for action in loop if self.rank(action) == self.rank(loop[0])])
        aimed_at = {target for action in leaders for target in action.targets}
        standoff = len(leaders) > 1 and all(
            action.actor in aimed_at and {"block", "jail"} & set(action.ability.effects) for action in leaders
        )
        if standoff:
            outcome = "they are all blocked" if self.rules.mutual_blocks_fail else "they all land"
            outcome = f"The blocks rank alike, so {outcome}"
        else:
            tie = " and then the player list" if len(leaders) > 1 else ""
            outcome = f"By the priority list{tie}, {self.describe(leaders[0])} goes first"
        self.point_out(f"These form a loop: {'; '.join(map(self.describe, loop))}. {outcome}.")
        if not standoff:
            self._trip_reflexes(leaders[0])
            self._resolve(leaders[0])
        elif self.rules.mutual_blocks_fail:
            for action in leaders:
                self.block(action.actor)
        else:
            self.pending = [action for action in self.pending if action not in leaders]
            for action in leaders:
                self._resolve(action)

    def _trip_reflexes(self, action: Action) -> bool:
        """Triggers fire before the action that trips them."""
        count = len(self.actions)
        for target in [] if action.reflex else action.targets:
            if target != action.actor and target not in self.away and (action, target) not in self._tripped:
                self._tripped.add((action, target))
                for ability in self.players[target].reflexes:
                    self.trace.append(f"{self.describe(action)} sets off {self.name(target)}'s {ability.name}.")
                    self.add(Order(target, ability, (action.actor,)), reflex=True)
        return len(self.actions) > count

    def _resolve(self, action: Action) -> None:
        if action in self.pending:
            self.pending.remove(action)
        for target in action.targets:
            if why := self._out_of_reach(action, target):
                self.fail(action, "away", f"{self.name(target)} {why}")
                return
        sharers = self._sharers(action, action.targets)
        action.landed = [*action.targets, *sharers]
        if sharers:
            self.trace.append(f"{self.describe(action)} also lands on {self.name(*sharers)}, hiding there.")
        for effect in self._effects(action.ability):
            effect.apply(self, action)

    def _out_of_reach(self, action: Action, target: Slot) -> str:
        if "ascetic" in self.players[target].traits and "kill" not in action.ability.effects:
            return "is ascetic"
        return self.away.get(target, "")

    def _sharers(self, action: Action, targets: Iterable[Slot]) -> list[Slot]:
        return [hider for hider, host in self.hosts.items() if host in targets and self.is_shared(action)]

    def _effects(self, ability: Ability) -> list[Effect]:
        return [self.rules.effects[name] for name in ability.effects]
