"""`threadmod log`."""

from pathlib import Path

import click
import msgspec

from threadmod.cli.options import game_option, json_option, state_option
from threadmod.desk.desk import Desk
from threadmod.desk.history import history
from threadmod.drafting.escaping import printable


@click.command("log")
@game_option
@click.option("--secrets", is_flag=True, help="Also show PMs, the rule set's rulings and each night's trace.")
@json_option
@state_option
def log(game: str | None, secrets: bool, as_json: bool, state: Path) -> None:
    """Show a game's history: phases, rulings, what was sent, and how each post was read."""
    with Desk(state) as desk:
        chosen = desk.game(game)
        happenings = history(chosen, secrets=secrets)
    if as_json:
        click.echo(msgspec.json.encode(happenings))
        return
    for each in happenings:
        click.echo(printable(f"{each.time.astimezone(chosen.file.calendar.zone):%Y-%m-%d %H:%M %Z}  {each.text}"))
