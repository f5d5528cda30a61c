"""Battles and siege rounds, die by die. It knows nothing of the map."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Literal

from msgspec import Struct

from threadmod.engine import Dice
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.state import Force, Hold
from threadmod.rulesets.hedge.tables import Tables, Unit, throw

DIE = 8
WITH_THE_EDGE, WITHOUT_IT = 5, 6  # What a hit needs in the open.
FROM_THE_WALLS, THROUGH_THE_WALLS = 7, 8
FELLS_AN_ARCHER = 5
_MOST_VOLLEYS = 200  # Modifiers can leave neither side able to hit.

Result = Literal["won", "retreated", "withdrew", "destroyed", "besieging"]
"""For the attackers. They also have the square when a patrol has "retreated"."""


@dataclass(eq=False)
class Fighter:
    name: str
    unit: Unit
    hits: int
    force: Force | None  # None: summoned for this combat.


@dataclass(eq=False)
class Side:
    fighters: list[Fighter]
    lordly: bool
    attack: int = 0
    shield: int = 0
    fallen: list[Fighter] = field(default_factory=list)
    fled: list[Fighter] = field(default_factory=list)

    @classmethod
    def of(cls, forces: Sequence[Force], tables: Tables, dice: Dice) -> "Side":
        def enlist(name: str, count: int, force: Force | None) -> list[Fighter]:
            return [Fighter(name, tables.units[name], tables.units[name].hits, force) for _ in range(count)]

        side = cls([], lordly=forces[0].owner is not None)
        for force in forces:
            for name, count in force.units.items():
                side.fighters += enlist(name, count, force)
            for artefact in map(tables.artefacts.__getitem__, force.artefacts):
                side.attack += artefact.attack
                side.shield += artefact.shield
                for name, count_thrown in artefact.summons.items():
                    side.fighters += enlist(name, throw(dice, count_thrown), None)
        return side

    @property
    def strength(self) -> int:
        return sum(fighter.hits for fighter in self.fighters if fighter.force)


class Ground(Struct, frozen=True):
    marsh: bool = False
    uphill: bool = False  # A fort or a patrol on a hill.
    ambush: bool = False  # One that nobody had seen.
    refuge: bool = False  # Wolves and Bloodsingers have somewhere to run.
    shelter: bool = False  # A patrol has a fort to fall back on.
    no_retreat: bool = False


class Volley(Struct):
    attacking: bool
    dice: list[int]  # As they fell.
    totals: list[int]
    slain: dict[str, int] = {}
    wounds: int = 0
    walls: int = 0


class Combat:
    """One battle or one round of a siege. The sides are changed, and the forces behind them are not."""

    def __init__(self, attackers: Side, defenders: Side, ground: Ground, dice: Dice, options: Options) -> None:
        self.attackers, self.defenders = attackers, defenders
        self.volleys: list[Volley] = []
        self._ground, self._dice, self._options = ground, dice, options

    def battle(self) -> Result:
        """Normal combat: volleys alternate until the defenders are gone or half the attackers are (ruling 11)."""
        start = self.attackers.strength
        if self._patrol_falls_back():
            return "retreated"
        for side, fighters in islice(self._turns(), _MOST_VOLLEYS):
            self.volley(side, fighters)
            if not self.attackers.strength:
                return "destroyed"
            if side is self.defenders and 2 * self.attackers.strength <= start and not self._ground.no_retreat:
                return "withdrew"
            self._flee(after_own_volley=side is self.defenders)
            if not self.defenders.strength:
                return "won"
            if self._patrol_falls_back():
                return "retreated"
        return "withdrew"

    def siege_round(self, hold: Hold, weapons: int = 0, last_stand: int = 0) -> Result:
        """The attackers roll against the walls, and whoever is left answers (rulings 14-16)."""
        defenders_first = any(fighter.unit.opens for fighter in self.defenders.fighters)
        if defenders_first:
            self.volley(self.defenders, self.defenders.fighters, siege=True)
        if self.attackers.strength:
            self._storm(hold, weapons, last_stand)
        if self.defenders.strength and not defenders_first:
            self.volley(self.defenders, self.defenders.fighters, siege=True)
        if not self.attackers.strength:
            return "destroyed"
        return "besieging" if self.defenders.strength else "won"

    def volley(self, side: Side, fighters: Sequence[Fighter], *, siege: bool = False) -> None:
        foe = self._foe(side)
        volley, rollers = self._roll(side, fighters, siege=siege)
        if foe.shield:  # Ruling 25: the siege table, until the Shield of Earth falls.
            volley.walls = min(_wall_hits(volley, rollers), foe.shield)
            foe.shield -= volley.walls
            needed = THROUGH_THE_WALLS
        else:
            needed = FROM_THE_WALLS if siege else self._needed(side, foe)
        for total in volley.totals:
            if total >= needed:
                self._hit(foe, foe.fighters, volley)
            elif total == FELLS_AN_ARCHER and needed == WITHOUT_IT:
                self._hit(foe, [fighter for fighter in foe.fighters if fighter.unit.archer], volley)

    def _storm(self, hold: Hold, weapons: int, last_stand: int) -> None:
        foe = self.defenders
        volley, rollers = self._roll(self.attackers, self.attackers.fighters, siege=True)
        every_die = self._options.siege_weapon_helps == "every die"
        volley.totals = [total + (weapons if every_die else die < weapons) for die, total in enumerate(volley.totals)]
        wall_hits = max(_wall_hits(volley, rollers) - foe.shield, 0)
        volley.walls = min(wall_hits, hold.defence)
        hold.defence -= volley.walls
        kills = sum(total >= THROUGH_THE_WALLS for total in volley.totals)
        if self._options.wall_hits_carry_over:
            kills += wall_hits - volley.walls
        for _ in range(kills):
            safe_in_the_keep = 0 < last_stand <= hold.defence and foe.strength == 1
            if not safe_in_the_keep:
                self._hit(foe, foe.fighters, volley)

    def _turns(self) -> Iterator[tuple[Side, list[Fighter]]]:
        """Ruling 17. An attacker's ordinary first volley counts as one of its opening ones."""
        for wave in range(max(fighter.unit.opens for fighter in self._everyone()) + 1):
            sprung = self._ground.ambush and wave == 0
            if early := [f for f in self.defenders.fighters if f.unit.opens > wave or (sprung and f.unit.rampage)]:
                yield self.defenders, early
            if early := [fighter for fighter in self.attackers.fighters if fighter.unit.opens > wave + 1]:
                yield self.attackers, early
        for side in cycle((self.attackers, self.defenders)):
            yield side, side.fighters

    def _roll(self, side: Side, fighters: Sequence[Fighter], *, siege: bool) -> tuple[Volley, list[Unit]]:
        """One die for each hit that a fighter has left, with every modifier added (rulings 13 and 17)."""
        bonus = max(fighter.unit.rampage for fighter in self._everyone())
        if side is self.attackers:
            daunted = max(fighter.unit.daunts for fighter in self.defenders.fighters)
            bonus += side.attack - daunted - self._ground.uphill
        rollers = [fighter.unit for fighter in fighters for _ in range(fighter.hits)]
        dice = [self._dice.roll(DIE) for _ in rollers]
        totals = [
            die + bonus + (siege and unit.archer) + self._ground.marsh * unit.in_marsh
            for die, unit in zip(dice, rollers, strict=True)
        ]
        self.volleys.append(Volley(side is self.attackers, dice, totals))
        return self.volleys[-1], rollers

    def _needed(self, side: Side, foe: Side) -> int:
        """Ruling 12."""
        if side.lordly == foe.lordly:
            return WITHOUT_IT
        has_the_edge = side is self.attackers if self._options.wild_attackers_have_the_edge else side.lordly
        return WITH_THE_EDGE if has_the_edge else WITHOUT_IT

    def _hit(self, side: Side, exposed: Sequence[Fighter], volley: Volley) -> None:
        present = {fighter.name for fighter in side.fighters}
        exposed = [
            f for f in exposed if f.unit.behind not in present and not (f.unit.elusive and f.name in volley.slain)
        ]
        if not exposed:
            return
        alike = len({(fighter.name, fighter.force) for fighter in exposed}) == 1
        victim = exposed[0] if alike else self._dice.of("casualty").pick(exposed)
        victim.hits -= 1
        if victim.hits:
            volley.wounds += 1
            return
        dead = [victim]
        if victim.unit.guide and not any(fighter.unit.guide and fighter.hits for fighter in side.fighters):
            dead += [fighter for fighter in side.fighters if fighter.unit.undead and fighter.hits]
        side.fighters = [fighter for fighter in side.fighters if fighter not in dead]
        side.fallen += dead
        volley.slain = dict(Counter(volley.slain) + Counter(fighter.name for fighter in dead))

    def _flee(self, *, after_own_volley: bool) -> None:
        """Wolves run once one is dead (ruling 18), and a lone Bloodsinger once its counterattack has failed."""
        side = self.defenders
        if side.lordly or not self._ground.refuge:
            return
        bloodied = {fighter.name for fighter in side.fallen if fighter.unit.flees == "bloodied"}
        alone = after_own_volley and all(f.unit.flees == "alone" for f in side.fighters if f.force)
        side.fled += [fighter for fighter in side.fighters if alone or fighter.name in bloodied]
        side.fighters = [fighter for fighter in side.fighters if fighter not in side.fled]

    def _patrol_falls_back(self) -> bool:
        return self._ground.shelter and self.defenders.strength < self.attackers.strength

    def _foe(self, side: Side) -> Side:
        return self.defenders if side is self.attackers else self.attackers

    def _everyone(self) -> list[Fighter]:
        return self.attackers.fighters + self.defenders.fighters


def _wall_hits(volley: Volley, rollers: Sequence[Unit]) -> int:
    return sum(
        unit.breaches_on <= total < THROUGH_THE_WALLS for total, unit in zip(volley.totals, rollers, strict=True)
    )
