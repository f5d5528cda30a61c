"""Who comes to the recruitment pool by way of a tryout, and who tires of waiting in it."""

from itertools import count
from typing import Any

from msgspec import Struct, toml

from threadmod.engine import Dice
from threadmod.paths import packaged
from threadmod.rulesets.heroes.city import City, Hero, Team, name_key
from threadmod.rulesets.heroes.options import Options

DROP_OUT_DIE = 6
_FAMES = (-1, 0, 0, 1, 1, 2)
_WAYS_OUT = ("retired", "moved", "hired", "hurt", "vanished", "villain")  # templates/heroes/dropped.j2 words them.


class _Stock(Struct):
    titles: list[str]
    virtues: list[str]
    flaws: list[str]
    powers: list[dict[str, str]]


_STOCK = toml.decode(packaged(__package__, "hopefuls.toml"), type=_Stock)


def suggested_tryout(city: City, team: Team, criterion: str, attending: int, spots: int, dice: Dice) -> str:
    """Attendees and picks, written as the moderator would. Enough are within the team's reach to fill its spots."""
    hopefuls: list[Hero] = []
    for index in range(attending):
        hopefuls.append(_hopeful(city, hopefuls, dice))
        if index < spots:
            hopefuls[-1].fame = min(hopefuls[-1].fame, team.fame)
    might = {power: rank for rank, powers in enumerate(_STOCK.powers) for power in powers.values()}
    shared = {name_key(trait) for hero in team.members for trait in hero.traits}

    def merit(hero: Hero) -> int:
        return {
            "Versatility": len(hero.powers),
            "Power": max(might[power] for power in hero.powers),
            "Team Cohesion": sum(name_key(trait) in shared for trait in hero.traits),
        }[criterion]

    picked = sorted((hero for hero in hopefuls if hero.fame <= team.fame), key=merit, reverse=True)[:spots]
    return "\n".join(
        f"{'* ' * (hero in picked)}{hero.name} | {', '.join(hero.powers)} | {', '.join(hero.traits)} | {hero.fame}"
        for hero in hopefuls
    )


def _hopeful(city: City, others: list[Hero], dice: Dice) -> Hero:
    """ "Any traits that players pick will become possibilities for NPCs too"."""
    powers = {name: power for each in _STOCK.powers for name, power in each.items()}
    known = [*city.everyone(), *city.prepared.heroes, *(each.hero for each in city.memorial), *others]
    taken = {name_key(name) for name in (*(each.name for each in known), *(each.name for each in city.teams.values()))}
    forms = ["{}", *(f"{title} {{}}" for title in _STOCK.titles)]
    for number in count():
        form = forms[number] if number < len(forms) else f"{{}} {number}"
        if free := [name for name in powers if name_key(form.format(name)) not in taken]:
            break
    name = dice.pick(free)
    second = [dice.pick([*powers.values()])] if dice.roll(3) == 1 else []
    from_players = [trait[:1].upper() + trait[1:] for trait in city.player_traits if "|" not in trait]
    traits = [dice.pick(_STOCK.virtues), dice.pick(from_players or _STOCK.virtues), dice.pick(_STOCK.flaws)]
    return Hero(
        form.format(name), [*dict.fromkeys([powers[name], *second])], [*dict.fromkeys(traits)], dice.pick(_FAMES)
    )


def drop_out(city: City, options: Options, dice: Dice, trace: list[str]) -> list[dict[str, Any]]:
    """ "Heroes who remain unrecruited for too long have a chance of dropping out of herodom in various ways"."""
    dropped: list[dict[str, Any]] = []
    for hero in [hero for hero in city.pool if 0 < options.drop_out_after <= city.round - hero.known_since]:
        own = dice.of("drop out", hero.name)
        rolled = own.roll(DROP_OUT_DIE)
        fresh = [way for way in _WAYS_OUT if all(each["way"] != way for each in dropped)]
        way = own.pick(fresh or _WAYS_OUT) if rolled <= options.drop_out_on else ""
        trace.append(f"{hero.name} rolls {rolled} and {f'leaves the pool ({way})' if way else 'stays in the pool'}.")
        if way:
            city.remove(hero)
            dropped.append({"name": hero.name, "way": way})
        if way == "villain":
            hero.villain, hero.motivation = True, "Showing the teams what they missed"
            hero.fame, hero.infamy = 0, max(hero.fame, hero.infamy, 1)
            city.admit(hero)
    return dropped
