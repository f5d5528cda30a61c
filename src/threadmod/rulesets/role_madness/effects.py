"""The night's actions, on the shared resolver. They leave their marks here, and dawn.py counts the cost."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from threadmod.engine import Roster, Slot
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.effects import EFFECTS
from threadmod.mafia.loops import first_knot
from threadmod.mafia.resolver import Action, Effect, NightPlayer, NightRules, Report, Resolution
from threadmod.rulesets.role_madness.options import MadnessOptions
from threadmod.rulesets.role_madness.powers import INSECURE
from threadmod.rulesets.role_madness.state import Madness

_BLOCKS = ("block", "lure")
PRIORITY = (
    ("swap",),
    ("curse",),
    ("fret",),
    _BLOCKS,
    ("clone",),
    ("abduct",),
    ("guard", "shove", "protect", "ward"),
    ("kill",),
    ("steal", "give"),
    ("investigate", "track", "misreport"),
)
"""The FAQ's "Bus Driver > Witch > Roleblocker > Mad Scientist > Alien > (others)"."""

RESULTS = ("investigate", "track", "steal")
_FRET = Ability(name=INSECURE, effects=("fret",), targets=0)


class MadResolution(Resolution):
    def __init__(self, game: Madness, roster: Roster, options: MadnessOptions) -> None:
        rules = NightRules(
            effects=_EFFECTS, priority=PRIORITY, fixed_order=True, blocked_are_seen=options.blocked_are_seen
        )
        super().__init__({slot: NightPlayer(name=roster.name(slot)) for slot in roster.slots}, rules)
        self.traits: Mapping[Slot, Sequence[str]] = {slot: game.seats[slot].traits(options) for slot in game.living()}
        self.powers = {power.action: power for power in options.powers.values()}
        self.cursed: set[Slot] = set()
        self.cured: set[Slot] = set()
        self.cloned: list[Slot] = []
        self.abducted: list[Slot] = []
        self.stand_ins: dict[Slot, Slot] = {}  # Who takes the kills aimed at whom.
        self.kills: list[tuple[Slot, str]] = []  # Whom each ends on, and whose it is.
        self.thefts: list[Action] = []

    def deed(self, action: Action) -> str:
        power = self.powers.get(action.ability.name)
        return f"{self.name(action.actor)}'s {(power and power.noun) or action.ability.name}"

    def describe(self, action: Action) -> str:
        return self.deed(action) + (f" on {self.name(*action.targets)}" if action.targets else "")

    def run(self, orders: Iterable[Order]) -> None:
        for slot in (slot for slot, traits in self.traits.items() if INSECURE in traits):
            self.add(Order(slot, _FRET), reflex=True)
        super().run(orders)

    def curse(self, slot: Slot) -> None:
        """A second curse on one player adds nothing. The Mafia's kill is neither Profession nor Trait."""
        if slot in self.cursed:
            return
        self.cursed.add(slot)
        for action in self.pending:
            power = self.powers.get(action.ability.name)
            if action.actor == slot and power and power.reversed and not action.reflex:
                action.ability = replace(action.ability, effects=(power.reversed,))
                self.trace.append(f"{self.describe(action)} is reversed.")
        self.pending.sort(key=self.rank)

    def fail(self, action: Action, reason: str, because: str) -> None:
        super().fail(action, reason, because)
        self.find_nothing(action)

    def find_nothing(self, action: Action) -> None:
        """The result of a blocked or reversed action reads like a true one that came up empty."""
        power = self.powers.get(action.ability.name)
        if power and power.effect in RESULTS:
            self.reports.append(Report(to=action.actor, kind=power.effect, about=action.submitted[0]))

    def before_step(self) -> None:
        """Blocks rank alike, so one on another Roleblocker goes first, wherever the two sit in the player list."""
        blocks = [action for action in self.pending if action.ability.effects[0] in _BLOCKS]
        if self.pending[0] in blocks:
            knot = first_knot(blocks, lambda action: [each for each in blocks if action.actor in each.targets])
            if len(knot) > 1:
                loop = "; ".join(map(self.describe, knot))
                self.point_out(f"These form a loop: {loop}. By the player list, the first goes first.")
            self.pending.sort(key=lambda action: action is not knot[0])


def _tell(night: MadResolution, action: Action, does: str) -> Slot:
    """Trace "Ann clones Bob", and return Bob."""
    night.narrate(action, does)
    return action.targets[0]


def curse(night: MadResolution, action: Action) -> None:
    night.curse(_tell(night, action, "curses {}"))


def fret(night: MadResolution, action: Action) -> None:
    """Insecure: blocked if targeted or, under a curse, unless targeted. That curse does not count as a visit."""
    slot, cursed = action.actor, action.actor in night.cursed
    visits = [each for each in night.actions if each.actor != slot and slot in each.targets]
    targeted = any("curse" not in each.ability.effects for each in visits)
    if targeted != cursed:
        why = "cursed and otherwise left alone" if cursed else "targeted"
        night.trace.append(f"{night.name(slot)} is Insecure and {why}, and so is blocked.")
        night.block(slot)


def lure(night: MadResolution, action: Action) -> None:
    """A reversed Roleblocker: "Targeted player's use of abilities is redirected to you"."""
    target = _tell(night, action, "draws {}'s actions onto themselves")
    for other in night.pending:
        if other.actor == target and other.targets:
            night.move(other, [action.actor])


def clone(night: MadResolution, action: Action) -> None:
    night.cloned.append(_tell(night, action, "clones {}"))


def abduct(night: MadResolution, action: Action) -> None:
    night.abducted.append(_tell(night, action, "abducts {}, from dawn"))


def guard(night: MadResolution, action: Action) -> None:
    """The Bodyguard takes every nightkill, not one."""
    target = _tell(night, action, "guards {}")
    if target != action.actor:
        night.stand_ins.setdefault(target, action.actor)


def shove(night: MadResolution, action: Action) -> None:
    """A reversed Bodyguard: his target takes "the kills he would have received"."""
    target = _tell(night, action, "shoves {} in the way of any kill")
    if target != action.actor:
        night.stand_ins.setdefault(action.actor, target)


def protect(night: MadResolution, action: Action) -> None:
    """One save both stops a kill and cures a Plague."""
    ward(night, action)
    night.cured.update(action.targets)


def ward(night: MadResolution, action: Action) -> None:
    """A reversed Serial Killer's save. The FAQ leaves him out of those who cure."""
    night.protections[_tell(night, action, "saves {} from one kill")] += 1


def kill(night: MadResolution, action: Action) -> None:
    """Guarding comes first, so a save helps only the player that the kill ends on."""
    path = [action.targets[0]]
    while (stand_in := night.stand_ins.get(path[-1], path[-1])) not in path:
        night.trace.append(f"{night.name(stand_in)} takes {night.describe(action)}.")
        path.append(stand_in)
    night.kills.append((path[-1], night.deed(action)))


def theft(night: MadResolution, action: Action) -> None:
    """Nothing changes hands until the kills have landed."""
    night.thefts.append(action)


def investigate(night: MadResolution, action: Action) -> None:
    """The Reporter sees the Traits as they stood at nightfall."""
    traits = ", ".join(night.traits[action.targets[0]])
    night.trace.append(f"{night.describe(action)} finds {traits or 'no Trait'}.")
    night.reports.append(Report(to=action.actor, kind="investigate", about=action.submitted[0], finding=traits))


def misreport(night: MadResolution, action: Action) -> None:
    night.trace.append(f"{night.describe(action)} finds nothing.")
    night.find_nothing(action)


_OWN = (curse, fret, lure, clone, abduct, guard, shove, protect, ward, kill, investigate, misreport)
_EFFECTS = (
    {name: EFFECTS[name] for name in ("swap", "block", "track")}
    | {apply.__name__: Effect(apply=apply) for apply in _OWN}
    | {"steal": Effect(apply=theft), "give": Effect(apply=theft)}
)
