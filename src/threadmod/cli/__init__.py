"""The `threadmod` command. Each subcommand is imported only when it runs, so that `status` starts quickly."""

import os
import sqlite3
import sys
from importlib import import_module
from pkgutil import resolve_name

import click

from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.rulesets import load_ruleset, ruleset_names

_MODULES = {
    "demo": "demo",
    "rehearse": "demo",
    "new": "new",
    "login": "setup",
    "try-out": "tryout",
    "check": "setup",
    "start": "setup",
    "run": "service",
    "install-service": "service",
    "alerts": "alerts",
    "review": "review",
    "by-hand": "by_hand",
    "give": "by_hand",
    "status": "status",
    "log": "log",
    "rule": "rule",
    "undo": "undo",
    "posts": "posts",
    "count": "count",
    "resolve": "resolve",
    "verify": "verify",
    "backup": "backup",
    "restore": "backup",
    "export": "backup",
    "import": "backup",
    "completion": "completion",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_MODULES, *(name for name in ruleset_names() if load_ruleset(name).commands)]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _MODULES:
            return _of_rule_set(name)
        members = vars(import_module(f"{__name__}.{_MODULES[name]}")).values()
        return next(each for each in members if isinstance(each, click.Command) and each.name == name)


def _of_rule_set(name: str) -> click.Command | None:
    commands = load_ruleset(name).commands if name in ruleset_names() else None
    return resolve_name(commands) if commands else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="threadmod")
def threadmod() -> None:
    """Do a forum game moderator's clerical work."""


def main() -> None:
    os.umask(0o077)  # What we write holds roles and logins.
    try:
        sys.exit(threadmod.main(prog_name="threadmod", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as usage:
        click.echo(usage.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail(
            "Stopped." if sys.stdin.isatty() else "Stopped. With no terminal to answer at, give flags: see --help.", 130
        )
    except (Problem, OSError) as error:
        _fail(str(error), 1)
    except sqlite3.Error as error:
        _fail(f"The state database could not be used: {error}. Nothing was changed.", 1)


def _fail(message: str, code: int) -> None:
    click.echo(printable(message), err=True)
    sys.exit(code)
