"""`threadmod rule`."""

from pathlib import Path

import click

from threadmod.cli.options import game_option, state_option
from threadmod.desk import rulings
from threadmod.desk.desk import Desk
from threadmod.drafting.escaping import printable
from threadmod.files import read_text


@click.command("rule", context_settings={"ignore_unknown_options": True})  # A word may be `-2h` or `-1`.
@click.argument("words", nargs=-1, metavar="[RULING [WORDS]...]")
@click.option("--reason", default="", help="Why, for the game's log.")
@click.option("--file", type=Path, help="The text that the ruling takes, such as a long order.")
@game_option
@state_option
def rule(words: tuple[str, ...], reason: str, file: Path | None, game: str | None, state: Path) -> None:
    """Set a vote, a death, a deadline or anything else by hand. With no words, list the game's rulings."""
    if unknown := [word for word in words if word.startswith("--")]:
        raise click.NoSuchOption(unknown[0])
    with Desk(state) as desk:
        chosen = desk.game(game)
        if words:
            body = read_text(file) if file else ""
            click.echo(printable(rulings.rule(chosen, words[0], words[1:], body=body, reason=reason)))
            return
        formatter = click.HelpFormatter(max_width=120)
        with formatter.section(f"Rulings in {chosen.name}"):
            formatter.write_dl(list(rulings.usages(chosen).items()), col_max=36)
        click.echo(formatter.getvalue().rstrip())
