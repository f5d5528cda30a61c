"""`threadmod hedge`: tools for a game of Hedge Lords."""

import click
import msgspec

from threadmod.cli.options import json_option
from threadmod.errors import Problem
from threadmod.rulesets.hedge.odds import BattleOdds, SiegeOdds, battle_odds, siege_odds
from threadmod.rulesets.hedge.tables import load_tables

_UNITS = {"thornish": "Thornish", "lord": "army", "squelsh": "Squelsh", "giant": "giant", "dragon": "dragon"}
_SIZE = click.IntRange(1, 100)


@click.group()
def hedge() -> None:
    """Tools for Hedge Lords."""


@hedge.command()
@click.option("--attackers", type=_SIZE, required=True, metavar="N", help="A lord's armies, up to 100.")
@click.option("--defenders", type=_SIZE, required=True, metavar="N", help="Up to 100.")
@click.option("--enemy", type=click.Choice(list(_UNITS), case_sensitive=False), required=True)
@click.option("--hill", is_flag=True, help="The defenders are a patrol or a fort on a hill.")
@click.option("--ambush", is_flag=True, help="The defenders strike first, as unseen Squelsh do.")
@click.option("--walls", type=_SIZE, metavar="N", help="Give the odds of one siege round against this defence.")
@click.option("--siege-weapons", type=click.IntRange(0, 100), default=0, metavar="N", help="Spent in that round.")
@json_option
def odds(
    attackers: int,
    defenders: int,
    enemy: str,
    hill: bool,
    ambush: bool,
    walls: int | None,
    siege_weapons: int,
    as_json: bool,
) -> None:
    """Exact odds of an open battle fought to the end, or of one round of a siege."""
    found: BattleOdds | SiegeOdds
    if walls is None and siege_weapons:
        raise Problem("Siege weapons only help against walls. Add --walls.")
    if walls is None:
        found = battle_odds(attackers, defenders, load_tables().units[_UNITS[enemy]], hill=hill, ambush=ambush)
    elif ambush or enemy not in ("thornish", "lord"):
        raise Problem("--walls works with --enemy thornish or lord, and without --ambush.")
    else:
        found = siege_odds(attackers, defenders, walls, weapons=siege_weapons, hill=hill)
    if as_json:
        click.echo(msgspec.json.encode(found))
        return
    click.echo(f"The attackers win {found.win:.2%} of the time and lose {found.attacker_losses:.2f} armies on average.")
    if isinstance(found, SiegeOdds):
        click.echo(f"The walls lose {found.wall_damage:.2f} on average.")
        click.echo(f"{found.breached:.2%} of the time the walls fall but the defenders hold.")
