"""Reading the moderator's keys and lines, from a terminal or a pipe."""

import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from threadmod.cli import screen


def read_key(keys: Sequence[str]) -> str:
    """The end of input quits, or says no."""
    while True:
        try:
            key = click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)
        except EOFError:
            key = ""
        if not key:
            return keys[-1]
        if key in keys:
            return key


def agrees(question: str) -> bool:
    screen.console().print(screen.plain(f"{question} [y]es  [n]o", "bold"))
    return read_key(["y", "n"]) == "y"


def read_line(prompt: str, earlier: str = "") -> str:
    """At a terminal, the up arrow brings `earlier` back for editing."""
    if not sys.stdin.isatty():
        click.echo(f"{prompt}: ")
        return sys.stdin.readline().strip()
    with suppress(ImportError):
        import readline

        readline.clear_history()
        readline.add_history(earlier)
    try:
        return input(f"{prompt}: ").strip()
    except EOFError:
        return ""
