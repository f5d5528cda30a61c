"""`threadmod undo`."""

from pathlib import Path

import click

from threadmod.cli.options import game_option, state_option
from threadmod.desk import undo
from threadmod.desk.desk import Desk
from threadmod.drafting.escaping import printable


@click.command("undo")
@click.argument("act", type=click.IntRange(1, 10**12), required=False)
@click.option(
    "--list", "only_list", is_flag=True, help="Show your latest acts, with their numbers, and change nothing."
)
@game_option
@state_option
def undo_command(act: int | None, only_list: bool, game: str | None, state: Path) -> None:
    """Take back your last ruling, answer, edit, rejection or approval, if nothing that it caused has been sent."""
    with Desk(state) as desk:
        if not only_list:
            click.echo(printable(str(undo.undo(desk, game, act))))
            return
        recent = undo.recent(desk, game)
    for each in recent:
        remark = " (cannot be undone now)" if each.too_late else f" (undo {each.after} first)" * bool(each.after)
        click.echo(printable(f"{each.serial} · {each.game} · {each.what}{remark}"))
    if not recent:
        click.echo("There is nothing to undo.")
