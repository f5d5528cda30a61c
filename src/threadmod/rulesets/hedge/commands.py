"""`threadmod hedge`: tools for a game of Hedge Lords."""

from math import comb, prod

import click
import msgspec

from threadmod.cli.options import json_option
from threadmod.errors import Problem, about
from threadmod.rulesets.hedge.combat import Ground
from threadmod.rulesets.hedge.odds import SiegeOdds, battle_odds, siege_odds
from threadmod.rulesets.hedge.state import Tally, add
from threadmod.rulesets.hedge.tables import load_tables
from threadmod.rulesets.hedge.words import choose, read_tally

MOST_AGAINST_A_MIX, MOST_WAYS = 30, 150  # The sums grow with the square of each.
_SIZE = click.IntRange(1, 100)
_WILD = [name for name, unit in load_tables().units.items() if unit.people != "alkabrian"]


class _Enemy(click.Choice[str]):
    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        """In any case or number: `Wolves`, `bog cats`."""
        with about("--enemy"):
            return choose(value, ["lord", *_WILD], load_tables())


@click.group()
def hedge() -> None:
    """Tools for Hedge Lords."""


@hedge.command()
@click.option("--attackers", type=_SIZE, required=True, metavar="N", help="A lord's armies, up to 100.")
@click.option("--defenders", type=_SIZE, required=True, metavar="N", help="Up to 100.")
@click.option("--enemy", type=_Enemy(["lord", *(name.lower().replace(" ", "-") for name in _WILD)]), required=True)
@click.option("--with", "others", default="none", metavar="UNITS", help='Others beside them: "3 skeletons, 1 giant".')
@click.option("--hill", is_flag=True, help="The defenders are a patrol or a fort on a hill.")
@click.option("--ambush", is_flag=True, help="The defenders strike first, as unseen Squelsh do.")
@click.option("--marsh", is_flag=True, help="The fight is in a marsh, which helps bog cats.")
@click.option("--cornered", is_flag=True, help="Wolves and bloodsingers have no free square to flee to.")
@click.option("--walls", type=_SIZE, metavar="N", help="Give the odds of one siege round against this defence.")
@click.option("--siege-weapons", type=click.IntRange(0, 100), default=0, metavar="N", help="Spent in that round.")
@json_option
def odds(
    attackers: int, defenders: int, enemy: str, others: str, walls: int | None, siege_weapons: int, **flags: bool
) -> None:
    """Exact odds of an open battle fought to the end, or of one round of a siege."""
    if walls is None and siege_weapons:
        raise Problem("Siege weapons only help against walls. Add --walls.")
    if walls and flags["ambush"]:
        raise Problem("Nobody is ambushed from behind walls. Leave out --ambush.")
    foes = _foes(attackers, defenders, enemy, others)
    ground = Ground(flags["marsh"], flags["hill"], flags["ambush"], refuge=not flags["cornered"])
    found = siege_odds(attackers, foes, ground, walls, siege_weapons) if walls else battle_odds(attackers, foes, ground)
    if flags["as_json"]:
        click.echo(msgspec.json.encode(found))
        return
    click.echo(f"The attackers win {found.win:.2%} of the time and lose {found.attacker_losses:.2f} armies on average.")
    if isinstance(found, SiegeOdds):
        click.echo(f"The walls lose {found.wall_damage:.2f} on average.")
        click.echo(f"{found.breached:.2%} of the time the walls fall but the defenders hold.")


def _foes(attackers: int, count: int, kind: str, others: str) -> Tally:
    tables = load_tables()
    foes = {"army" if kind == "lord" else kind: count}
    with about("--with"):
        add(foes, read_tally(others, _WILD, tables))
        ways = prod(comb(number + tables.units[name].hits, number) for name, number in foes.items())
        if len(foes) > 1 and kind == "lord":
            raise Problem("a lord's armies are counted alone.")
        if len(foes) > 1 and (ways > MOST_WAYS or attackers > MOST_AGAINST_A_MIX):
            raise Problem(f"too big to work out. A mix takes up to {MOST_AGAINST_A_MIX} attackers and about 12 foes.")
    return foes
