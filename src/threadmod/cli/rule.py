"""`threadmod rule`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from threadmod.clerk.game import Game
from threadmod.cli import completion, keys, review_sheet, screen
from threadmod.cli.options import game_option, state_option
from threadmod.desk import correcting, rulings
from threadmod.desk.desk import Desk
from threadmod.drafting.escaping import printable
from threadmod.files import read_text


@click.command("rule", context_settings={"ignore_unknown_options": True})  # A word may be `-2h` or `-1`.
@click.argument("words", nargs=-1, shell_complete=completion.ruling_words, metavar="[RULING [WORDS]...]")
@click.option("--reason", default="", help="Why, for the game's log.")
@click.option(
    "--file", type=Path, shell_complete=completion.files, help="The text that the ruling takes, such as a long order."
)
@click.option("--sheet", is_flag=True, help="It is for the phase whose sheet waits, which is resolved again.")
@game_option
@state_option
def rule(words: tuple[str, ...], reason: str, file: Path | None, sheet: bool, game: str | None, state: Path) -> None:
    """Set a vote, a death, a deadline or anything else by hand. With no words, list the game's rulings."""
    if unknown := [word for word in words if word.startswith("--")]:
        raise click.NoSuchOption(unknown[0])
    with Desk(state) as desk:
        chosen = desk.game(game)
        if words:
            body = read_text(file) if file else ""
            _make(desk, chosen, words[0], words[1:], body=body, reason=reason, for_sheet=sheet)
            return
        formatter = click.HelpFormatter(max_width=120)
        with formatter.section(f"Rulings in {chosen.name}"):
            formatter.write_dl(list(rulings.usages(chosen).items()), col_max=36)
        click.echo(formatter.getvalue().rstrip())


def _make(desk: Desk, game: Game, verb: str, words: Sequence[str], *, body: str, reason: str, for_sheet: bool) -> None:
    either = None if for_sheet else correcting.phases_for(game, verb)
    if either and sys.stdin.isatty():
        ended, following = either
        click.echo(f"The sheet of {ended} is waiting. Which phase is this ruling for?")
        click.echo(f"[1] {ended}, which is resolved again  " + f"[2] {following}  " * bool(following) + "[q]uit")
        key = keys.read_key(["1", *["2"] * bool(following), "q"])
        if key == "q":
            raise click.Abort
        for_sheet = key == "1"
    if for_sheet:
        corrected = correcting.rule_on_sheet(desk, game.name, verb, words, body=body, reason=reason)
        review_sheet.show_corrected(screen.console(), corrected)
        return
    done = rulings.rule(game, verb, words, body=body, reason=reason)
    if either and either[1] and not sys.stdin.isatty():
        done += f" It is for {either[1]}." * (f"for {either[1]}" not in done)
        done += f" If you meant {either[0]}, run `threadmod undo`, then this with --sheet."
    click.echo(printable(done))
