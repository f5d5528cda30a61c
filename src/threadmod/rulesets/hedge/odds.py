"""Exact odds under the default rulings, by sums and not by dice. The tests hold them against `combat`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from math import comb

from msgspec import Struct

from threadmod.rulesets.hedge.combat import DIE, FROM_THE_WALLS, THROUGH_THE_WALLS, WITH_THE_EDGE, WITHOUT_IT, Ground
from threadmod.rulesets.hedge.tables import Unit, load_tables

Foes = tuple[tuple[str, int, int], ...]
"""The defenders who are left: each name, hits left and how many are like that, sorted."""


class BattleOdds(Struct, frozen=True):
    win: float
    attacker_losses: float


class SiegeOdds(Struct, frozen=True):
    win: float
    attacker_losses: float
    breached: float  # Not taken, but the walls are at 0.
    wall_damage: float


def battle_odds(attackers: int, defenders: Mapping[str, int], ground: Ground) -> BattleOdds:
    """An open battle fought to the end."""
    start, fewest = _muster(defenders), attackers // 2 + 1
    win = losses = 0.0
    # The chance of passing through each position, by whose volley comes next. Positions only ever shrink.
    to_attack: dict[Foes, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    to_defend: dict[Foes, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    opening = {attackers: 1.0}
    for wave in range(max(ground.ambush, *(unit.opens for unit in _units(start)))):
        early = tuple(each for each in start if _unit(each[0]).opens > wave or (ground.ambush and not wave))
        before, opening = opening, defaultdict(float)
        for left, reached in before.items():
            for hits, chance in enumerate(_answer(early, _rampage(start), ground.marsh) if left >= fewest else [1.0]):
                opening[max(left - hits, 0)] += reached * chance
    losses += sum(reached * (attackers - left) for left, reached in opening.items() if left < fewest)
    to_attack[start] |= opening
    while to_attack or to_defend:
        foes = max(to_attack | to_defend, key=_strength)
        attacking, defending = to_attack.pop(foes, defaultdict(float)), to_defend.pop(foes, defaultdict(float))
        edge = WITHOUT_IT if all(unit.people == "alkabrian" for unit in _units(foes)) else WITH_THE_EDGE
        theirs, struck = _answer(foes, _rampage(foes), ground.marsh), _struck(foes, attackers, ground.refuge)
        stays = not (ground.refuge and all(unit.flees == "alone" for unit in _units(foes)))
        for left in range(attackers, fewest - 1, -1):
            ours = _hits(left, _chance(edge - _bonus(foes, ground)))
            attacks = (attacking[left] + defending[left] * theirs[0] * stays) / (1 - ours[0] * theirs[0] * stays)
            answers, won = defending[left] + attacks * ours[0], 0.0
            for chance, outcomes in zip(ours[1:], struck[1:], strict=False):
                for after, share in outcomes.items():
                    if after:
                        to_defend[after][left] += attacks * chance * share
                    else:
                        won += attacks * chance * share
            win, losses = win + won, losses + won * (attackers - left)
            for hits, chance in enumerate(theirs):
                if left - hits < fewest or not stays:
                    win += answers * chance * (left - hits >= fewest)
                    losses += answers * chance * min(attackers - left + hits, attackers)
                elif hits:
                    attacking[left - hits] += answers * chance
    return BattleOdds(win, losses)


def siege_odds(attackers: int, defenders: Mapping[str, int], ground: Ground, walls: int, weapons: int) -> SiegeOdds:
    """One round, with no Keep."""
    foes = _muster(defenders)
    kill = _chance(THROUGH_THE_WALLS - weapons - _bonus(foes, ground))
    dent = _chance(Unit().breaches_on - weapons - _bonus(foes, ground)) - kill
    they_open, struck = any(unit.opens for unit in _units(foes)), _struck(foes, attackers, refuge=False)
    win = losses = breached = damage = 0.0
    for lost, reached in enumerate(_answer(foes, _rampage(foes), ground.marsh, siege=True) if they_open else [1.0]):
        left = max(attackers - lost, 0)
        losses += reached * (attackers - left)
        for kills, kills_chance in enumerate(_hits(left, kill)):
            taken, so_far = struck[kills].get((), 0.0), reached * kills_chance
            win += so_far * taken
            for after, share in () if they_open else struck[kills].items():
                answers = _answer(after, _rampage(after), ground.marsh, siege=True)
                losses += so_far * share * sum(chance * min(hits, left) for hits, chance in enumerate(answers))
            for dents, chance in enumerate(_hits(left - kills, dent / (1 - kill) if kill < 1 else 0)):
                damage += so_far * chance * min(dents, walls)
                breached += so_far * chance * (1 - taken) * (dents >= walls)
    return SiegeOdds(win, losses, breached, damage)


def _muster(defenders: Mapping[str, int]) -> Foes:
    """Among their own kind it does not matter which giant is wounded, so each hit is counted as a unit."""
    if len(defenders) == 1:
        return tuple((name, 1, count * _unit(name).hits) for name, count in defenders.items())
    return tuple(sorted((name, _unit(name).hits, count) for name, count in defenders.items()))


def _struck(foes: Foes, most_hits: int, refuge: bool) -> list[dict[Foes, float]]:
    """Who is left after a volley, for each number of hits in it. Wolves that have lost one have fled."""
    volley, results = {(foes, frozenset[str]()): 1.0}, []
    for _ in range(most_hits + 1):
        results.append(defaultdict[Foes, float](float))
        before, volley = volley, defaultdict(float)
        for (left, slain), reached in before.items():
            fled = {name for name in slain if refuge and _unit(name).flees == "bloodied"}
            results[-1][tuple(each for each in left if each[0] not in fled)] += reached
            for after, chance in _hit(left, slain):
                volley[after] += reached * chance
    return list(results)


@cache
def _hit(foes: Foes, slain: frozenset[str]) -> list[tuple[tuple[Foes, frozenset[str]], float]]:
    """`slain` are the kinds that have lost one in this volley."""
    present = {name for name, _, _ in foes}
    exposed = [f for f in foes if _unit(f[0]).behind not in present and not (_unit(f[0]).elusive and f[0] in slain)]
    outcomes = []
    for name, hits, count in exposed:
        left = Counter({each[:2]: each[2] for each in foes}) + Counter({(name, hits - 1): int(hits > 1)})
        left -= Counter([(name, hits)])
        crumble = _unit(name).guide and not any(_unit(other).guide for other, _ in left)
        after = tuple(sorted((*each, n) for each, n in left.items() if not (crumble and _unit(each[0]).undead)))
        outcomes.append(((after, slain | {name}), count / sum(each[2] for each in exposed)))
    return outcomes or [((foes, slain), 1.0)]


@cache
def _answer(foes: Foes, bonus: int, marsh: bool, *, siege: bool = False) -> list[float]:
    """The chance of each number of hits in the defenders' volley."""
    total = [1.0]
    for name, hits, count in foes:
        needed = FROM_THE_WALLS - _unit(name).archer if siege else WITHOUT_IT
        more = _hits(hits * count, _chance(needed - bonus - marsh * _unit(name).in_marsh))
        before, total = total, [0.0] * (len(total) + len(more) - 1)
        for one, first in enumerate(before):
            for other, second in enumerate(more):
                total[one + other] += first * second
    return total


def _unit(name: str) -> Unit:
    return load_tables().units[name]


def _units(foes: Foes) -> Iterator[Unit]:
    return (_unit(name) for name, _, _ in foes)


def _strength(foes: Foes) -> int:
    return sum(hits * count for _, hits, count in foes)


def _rampage(foes: Foes) -> int:
    return max((unit.rampage for unit in _units(foes)), default=0)


def _bonus(foes: Foes, ground: Ground) -> int:
    return _rampage(foes) - max(unit.daunts for unit in _units(foes)) - ground.uphill


def _chance(needed: int) -> float:
    return min(max(DIE + 1 - needed, 0), DIE) / DIE


@cache
def _hits(dice: int, chance: float) -> list[float]:
    """The chance of each number of hits."""
    return [comb(dice, hits) * chance**hits * (1 - chance) ** (dice - hits) for hits in range(dice + 1)]
