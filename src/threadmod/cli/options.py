"""Options that many commands share."""

import sys
from pathlib import Path

import click

from threadmod.cli import completion
from threadmod.files import MAX_FILE_BYTES
from threadmod.paths import default_state

state_option = click.option(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_state,
    envvar="THREADMOD_STATE",
    metavar="DIR",
    help="The folder that holds the games and their database.",
)
game_option = click.option(
    "--game", metavar="NAME", shell_complete=completion.games, help="Which game, if there are several."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Write only JSON.")


def read_secret(name: str) -> str:
    """Asked for without echo, or piped in: an argument would be kept in the shell's history."""
    return click.prompt(name, hide_input=True) if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")


def read_paste(what: str) -> str:
    if sys.stdin.isatty():
        click.echo(f"Paste {what}, then press Ctrl-D on a line of its own:")
    return sys.stdin.read(MAX_FILE_BYTES).removeprefix("\ufeff")
