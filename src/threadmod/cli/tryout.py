"""`threadmod try-out`."""

from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from threadmod.cli import completion
from threadmod.cli.new import site_of
from threadmod.cli.options import state_option
from threadmod.credentials import find_password
from threadmod.daemon.connection import Connection
from threadmod.daemon.tryout import Finding, TryOut
from threadmod.desk.desk import Desk
from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.files import write_private
from threadmod.forums import software_of
from threadmod.forums.session import Pace
from threadmod.sites import Site
from threadmod.store import games

_COLOURS = {"ok": "green", "failed": "red", "skipped": "yellow"}


@click.command("try-out")
@click.argument("thread")
@click.option("--account", prompt="Account", help="The account that started the thread.")
@click.option(
    "--site",
    "site_name",
    metavar="NAME",
    shell_complete=completion.sites,
    help="The site's profile, if the link does not tell.",
)
@click.option("--yes", is_flag=True, help="Do not ask before posting.")
@state_option
def try_out(thread: str, account: str, site_name: str | None, yes: bool, state: Path) -> None:
    """Try everything that a game needs of a forum, in a scratch THREAD of your own."""
    site = site_of(thread, site_name, state)
    with Desk(state) as desk:
        topic, clock = _scratch_topic(desk, site, thread), desk.clock
    pace, password = Pace(clock, site.request_seconds), partial(find_password, state, site.name, account)
    with (
        TemporaryDirectory() as elsewhere,  # So that the guest has none of the account's cookies.
        closing(Connection(state, site, account, clock, password, pace)) as member,
        closing(Connection(Path(elsewhere), site, account, clock, None, pace)) as guest,
    ):
        trial = TryOut(member, guest, topic)
        click.echo(printable(f"On {site.name}, as {account}, this will:"))
        for line in trial.plan():
            click.echo(printable(f"  - {line}"))
        click.echo("It deletes nothing afterwards, and takes a few minutes.")
        if not yes and not click.confirm("Go ahead?"):
            raise Problem("Nothing was sent.")
        folder = state / "try-outs" / f"{site.name}-{clock.now():%Y%m%d-%H%M%S}"
        failed = [finding.step for finding in trial.findings() if not _report(finding, folder)]
    if failed:
        raise Problem(f"Failed: {', '.join(failed)}.")
    click.echo("Nothing failed.")


def _scratch_topic(desk: Desk, site: Site, thread: str) -> int:
    topic = int(thread) if thread.isdecimal() and len(thread) < 19 else software_of(site).topic_in(thread)
    if topic is None:
        raise Problem(f"{thread!r} is not a link to a thread. Copy the one in the thread's title.")
    for record in games.all_games(desk.db):
        if record.site == site.name and topic in {record.topic, *(t.topic for t in games.topics(desk.db, record.game))}:
            raise Problem(f"That thread belongs to {record.game}. Start a scratch thread for the try-out.")
    return topic


def _report(finding: Finding, folder: Path) -> bool:
    """False if the step failed."""
    result = click.style(f"{finding.result:8}", fg=_COLOURS[finding.result])
    click.echo(f"{result}{finding.step:18}{printable(finding.detail)}")
    if finding.advice:
        click.echo(f"{'':26}{finding.advice}")
    if finding.page:
        path = folder / f"{finding.step.lower().replace(' ', '-')}.html"
        write_private(path, finding.page)
        click.echo(f"{'':26}For a bug report, the page without its words, links or tokens: {path}")
    return finding.result != "failed"
