"""Exact odds under the default rulings, by sums and not by dice. The tests hold them against `combat`."""

from math import comb

from msgspec import Struct

from threadmod.rulesets.hedge.combat import DIE, FROM_THE_WALLS, THROUGH_THE_WALLS, WITH_THE_EDGE, WITHOUT_IT
from threadmod.rulesets.hedge.tables import Unit


class BattleOdds(Struct, frozen=True):
    win: float
    attacker_losses: float


class SiegeOdds(Struct, frozen=True):
    win: float
    attacker_losses: float
    breached: float  # Not taken, but the walls are at 0.
    wall_damage: float


def battle_odds(attackers: int, defenders: int, enemy: Unit, *, hill: bool = False, ambush: bool = False) -> BattleOdds:
    """An open battle fought to the end against `defenders` of one kind."""
    needed = WITHOUT_IT if enemy.people == "alkabrian" else WITH_THE_EDGE
    strength = defenders * enemy.hits
    ours = [_hits(dice, _chance(needed - enemy.rampage + hill)) for dice in range(attackers + 1)]
    theirs = [_hits(dice, _chance(WITHOUT_IT - enemy.rampage)) for dice in range(strength + 1)]
    # The chance of passing through each position, by whose volley comes next. Positions only ever shrink.
    to_attack = [[0.0] * (strength + 1) for _ in range(attackers + 1)]
    to_defend = [[0.0] * (strength + 1) for _ in range(attackers + 1)]
    (to_defend if ambush or enemy.opens else to_attack)[attackers][strength] = 1.0
    win = losses = 0.0
    for left in range(attackers, attackers // 2, -1):
        for foes in range(strength, 0, -1):
            we_miss, they_miss = ours[left][0], theirs[foes][0]
            attacks = (to_attack[left][foes] + to_defend[left][foes] * they_miss) / (1 - we_miss * they_miss)
            answers = to_defend[left][foes] + attacks * we_miss
            for hits, chance in enumerate(ours[left][1:], 1):
                if hits >= foes:
                    win += attacks * chance
                    losses += attacks * chance * (attackers - left)
                else:
                    to_defend[left][foes - hits] += attacks * chance
            for hits, chance in enumerate(theirs[foes][1:], 1):
                if 2 * (left - hits) <= attackers:
                    losses += answers * chance * min(attackers - left + hits, attackers)
                else:
                    to_attack[left - hits][foes] += answers * chance
    return BattleOdds(win, losses)


def siege_odds(attackers: int, defenders: int, walls: int, *, weapons: int = 0, hill: bool = False) -> SiegeOdds:
    """One round against ordinary defenders with no Keep."""
    kill = _chance(THROUGH_THE_WALLS - weapons + hill)
    dent = _chance(Unit().breaches_on - weapons + hill) - kill
    win = losses = breached = damage = 0.0
    for kills, kills_chance in enumerate(_hits(attackers, kill)):
        answers = _hits(max(defenders - kills, 0), _chance(FROM_THE_WALLS))
        losses += kills_chance * sum(chance * min(hits, attackers) for hits, chance in enumerate(answers))
        win += kills_chance * (kills >= defenders)
        for dents, chance in enumerate(_hits(attackers - kills, dent / (1 - kill) if kill < 1 else 0)):
            damage += kills_chance * chance * min(dents, walls)
            breached += kills_chance * chance * (kills < defenders and dents >= walls)
    return SiegeOdds(win, losses, breached, damage)


def _chance(needed: int) -> float:
    return min(max(DIE + 1 - needed, 0), DIE) / DIE


def _hits(dice: int, chance: float) -> list[float]:
    """The chance of each number of hits."""
    return [comb(dice, hits) * chance**hits * (1 - chance) ** (dice - hits) for hits in range(dice + 1)]
