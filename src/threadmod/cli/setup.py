"""`threadmod login`, `check` and `start`."""

from contextlib import closing
from functools import partial
from pathlib import Path

import click
from keyring.errors import NoKeyringError

from threadmod import steps
from threadmod.cli import completion
from threadmod.cli.options import read_secret, state_option
from threadmod.credentials import cookie_file, find_password, password_file, store_password
from threadmod.daemon.connection import Connection
from threadmod.desk import setup
from threadmod.desk.accounts import resume
from threadmod.desk.desk import Desk
from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.forums.errors import ForumError
from threadmod.sites import load_site
from threadmod.store import accounts, games


@click.command("login")
@click.argument("site_name", metavar="SITE", shell_complete=completion.sites)
@click.argument("account", required=False)
@click.option("--file", "in_file", is_flag=True, help="Keep it in a file that only you can read, for a server.")
@click.option("--no-check", is_flag=True, help="Store it without trying it on the forum.")
@click.option("--again", is_flag=True, help="Store nothing, and let a stopped daemon try its systemd credential again.")
@state_option
def login(site_name: str, account: str | None, in_file: bool, no_check: bool, again: bool, state: Path) -> None:
    """Store a forum password in the keyring. It is asked for, or read from standard input."""
    site = load_site(site_name, state)
    if again:
        with Desk(state) as desk:
            click.echo(printable(resume(desk.db, site.name, account)))
        return
    account = account or str(click.prompt("Account"))
    password = read_secret("Password")
    if not password:
        raise Problem("The password is empty. Nothing was stored.")
    with Desk(state) as desk:
        if not no_check:
            cookie_file(state, site.name, account).unlink(missing_ok=True)  # Or the password would not be tried.
            with closing(Connection(state, site, account, desk.clock, lambda: password)) as line:
                try:
                    click.echo(printable(f"Logged in to {site.name} as {line.forum.whoami().name}."))
                except ForumError as error:
                    raise Problem(f"{site.name}: {str(error).rstrip('.')}. Nothing was stored.") from None
        try:
            store_password(state, site.name, account, password, in_file=in_file)
        except NoKeyringError:
            raise Problem("There is no keyring here. Run this again with --file, or see docs/service.md.") from None
        accounts.try_again(desk.db, site.name, account)
    click.echo(f"Stored in {password_file(state, site.name, account) if in_file else 'the keyring'}.")
    click.echo(setup.INBOX_WARNING)


@click.command("check")
@click.argument("game", required=False, shell_complete=completion.games)
@click.option("--offline", is_flag=True, help="Check the file alone.")
@state_option
def check(game: str | None, offline: bool, state: Path) -> None:
    """Check a game file, by name or path, then the login, the thread and the players. Without one, check them all."""
    paths = [setup.find_game_file(state, game)] if game or not setup.game_files(state) else setup.game_files(state)
    faults = []
    with Desk(state) as desk:
        for path in paths:
            try:
                _check(desk, path, offline=offline)
            except Problem as problem:
                faults.append(str(problem))
    if faults:
        raise Problem("\n".join(faults))


def _check(desk: Desk, path: Path, *, offline: bool) -> None:
    checked = setup.check_file(desk, path)
    for described in setup.proofread(checked):
        click.echo(printable(described))
    click.echo(f"{path} is sound.")
    if offline:
        return
    site, account = checked.site, checked.visitor
    password = partial(find_password, desk.state, site.name, account, attended=True)
    logs_in = steps.logs_in(checked.by_hand)
    with closing(Connection(desk.state, site, account, desk.clock, password if logs_in else None)) as line:
        for finding in setup.check_forum(checked, line):
            click.echo(printable(finding))
    if checked.name not in games.unfinished(desk.db):
        click.echo(f"Start it with `threadmod start {checked.name}`.")


@click.command("start")
@click.argument("game", required=False, shell_complete=completion.games)
@state_option
def start(game: str | None, state: Path) -> None:
    """Deal, and draft the role PMs and the opening post. From here on the daemon follows the game."""
    with Desk(state) as desk:
        started = setup.start(desk, setup.find_game_file(state, game))
    click.echo(f"{started.name} has started. See what waits with `threadmod review`, and keep `threadmod run` going.")
    if "reading-pms" not in started.by_hand:
        click.echo(setup.INBOX_WARNING)
