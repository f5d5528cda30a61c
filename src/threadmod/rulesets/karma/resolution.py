"""A night in its fixed order: bombs, protection, kills, checks."""

from collections.abc import Iterable

from threadmod.engine import Roster, Slot
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.loops import first_knot
from threadmod.mafia.resolver import Action, Effect, NightPlayer, NightRules, Resolution
from threadmod.rulesets.karma.options import KarmaOptions
from threadmod.rulesets.karma.perks import CHECK
from threadmod.rulesets.karma.state import Bomb, KarmaTown

_BLAST = Ability(name="bomb", effects=("kill",), tags=("unblockable",))


class KarmaResolution(Resolution):
    """Changes nothing in the `KarmaTown`. Besides the deaths, read `planted`, `detonated`, `checks` and `disgraced`."""

    def __init__(self, town: KarmaTown, roster: Roster, options: KarmaOptions) -> None:
        players = {
            slot: NightPlayer(name=roster.name(slot), role=seat.role, hostile=seat.role == "Mafioso")
            for slot, seat in enumerate(town.seats)
        }
        super().__init__(players, _RULES)
        self.doctor_stops_bombs = options.doctor_stops_bombs
        self.planted: list[Bomb] = []  # Tonight's, still live at dawn.
        self.detonated: list[Bomb] = []
        self.checks: list[Action] = []
        self.disgraced: dict[Slot, str] = {}  # Who becomes a Suspect, and for which kind of deed.
        self._old_bombs = town.bombs

    def run(self, orders: Iterable[Order]) -> None:
        for order in sorted(orders, key=lambda order: (order.actor, order.ability.name)):
            self.add(order)
        for bomb in self._old_bombs:
            self.try_bomb(bomb)
        while plantings := [action for action in self.pending if "bomb" in action.ability.effects]:
            self._plant_next(plantings)
        super().run(())

    def _plant_next(self, plantings: list[Action]) -> None:
        """Chains are worked from the end that nobody has bombed. In a ring, every bomb goes off."""
        knot = first_knot(plantings, lambda action: [each for each in plantings if action.actor in each.targets])
        self.pending = [action for action in self.pending if action not in knot]
        if len(knot) > 1:
            self.point_out(f"These form a loop: {'; '.join(map(self.describe, knot))}. They all go off.")
        for action in knot:
            _plant(self, action)

    def try_bomb(self, bomb: Bomb) -> bool:
        """Any action but a Background Check sets it off. It blocks at once, and kills along with the other kills."""
        if not any(each.actor == bomb.target and each.ability not in (CHECK, _BLAST) for each in self.actions):
            return False
        self.detonated.append(bomb)
        self.trace.append(f"{self.name(bomb.target)} acts, and sets off {self.name(bomb.planter)}'s bomb.")
        self.block(bomb.target)
        self.add(Order(bomb.planter, _BLAST, (bomb.target,)))
        return True


def _plant(night: KarmaResolution, action: Action) -> None:
    bomb = Bomb(action.actor, action.targets[0])
    night.narrate(action, "plants a bomb at {}'s house")
    if not night.try_bomb(bomb):
        night.planted.append(bomb)


def _protect(night: KarmaResolution, action: Action) -> None:
    """It stops every kill. Protecting a Mafioso works, and costs the Doctor their licence."""
    patient = action.targets[0]
    night.shielded.add(patient)
    night.narrate(action, "protects {}")
    if night.players[patient].hostile:
        night.disgraced[action.actor] = "protected a Mafioso"


def _kill(night: KarmaResolution, action: Action) -> None:
    """Every attacker who is not stopped has killed the victim."""
    victim = action.targets[0]
    if victim in night.shielded and (action.ability != _BLAST or night.doctor_stops_bombs):
        night.trace.append(f"{night.describe(action)} is stopped by a Doctor.")
        return
    night.deaths.setdefault(victim, action.actor)
    if action.ability == _BLAST:  # Its planter may be dead.
        night.trace.append(f"{night.name(action.actor)}'s bomb kills {night.name(victim)}.")
        return
    night.narrate(action, "kills {}" if action.ability.team else f"kills {{}} ({action.ability.name})")
    if not action.ability.team and not night.players[victim].hostile:
        night.disgraced[action.actor] = "killed an innocent"


def _check(night: KarmaResolution, action: Action) -> None:
    subject = action.targets[0]
    night.checks.append(action)
    night.narrate(action, "looks into {}'s karma")
    if action.ability != CHECK and night.players[subject].role == "Officer":
        night.disgraced[action.actor] = "interrogated an Officer"


_EFFECTS = {"bomb": _plant, "protect": _protect, "kill": _kill, "investigate": _check}
_RULES = NightRules(
    effects={name: Effect(apply=apply) for name, apply in _EFFECTS.items()},
    priority=[(name,) for name in _EFFECTS],
    fixed_order=True,
)
