"""`threadmod completion`, and what the shell is offered besides commands and flags. It is never offered a secret."""

import sqlite3
from collections.abc import Iterable

import click
from click.shell_completion import CompletionItem, get_completion_class

from threadmod import steps
from threadmod.errors import Problem
from threadmod.rulesets import ruleset_names
from threadmod.sites import site_names


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that lets your shell complete commands, games, rulings and players."""
    completer = get_completion_class(shell)
    assert completer, "click knows each of the choices"
    click.echo(completer(ctx.find_root().command, {}, "threadmod", "_THREADMOD_COMPLETE").source())


def rule_sets(ctx: click.Context, param: click.Parameter, begun: str) -> list[str]:
    return _starting(ruleset_names(), begun)


def sites(ctx: click.Context, param: click.Parameter, begun: str) -> list[str]:
    return _starting(site_names(ctx.params["state"]), begun)


def hand_steps(ctx: click.Context, param: click.Parameter, begun: str) -> list[str]:
    return _starting((*steps.STEPS, *steps.GROUPS), begun)


def files(ctx: click.Context, param: click.Parameter, begun: str) -> list[CompletionItem]:
    """For a value that may or may not be a path. Unless it is told to, the shell offers no files."""
    return [CompletionItem(begun, type="file")]


def games(ctx: click.Context, param: click.Parameter, begun: str) -> list[str]:
    return _starting(sorted(file.stem for file in ctx.params["state"].glob("games/*.toml")), begun)


def ruling_words(ctx: click.Context, param: click.Parameter, begun: str) -> list[str]:
    """A verb, and after it players. A name with a space in it is offered only up to the space."""
    from threadmod.desk import rulings  # Every command imports this module, and most never open a game.
    from threadmod.desk.desk import Desk

    if not games(ctx, param, ""):
        return []
    try:
        with Desk(ctx.params["state"]) as desk:
            game = desk.game(ctx.params.get("game"))
            offered = map(game.roster.name, game.roster.slots) if ctx.params.get("words") else rulings.usages(game)
            return _starting((each.split()[0] for each in offered), begun)
    except (Problem, OSError, sqlite3.Error):
        return []


def _starting(words: Iterable[str], begun: str) -> list[str]:
    """The shell inserts a word as it stands, so one that it would act on is left out."""
    inert = (word for word in dict.fromkeys(words) if all(each.isalnum() or each in "-_." for each in word))
    return [word for word in inert if word.casefold().startswith(begun.casefold())]
