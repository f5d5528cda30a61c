"""`threadmod run` and `threadmod install-service`."""

import os
import sys
from pathlib import Path

import click

from threadmod.cli.options import state_option
from threadmod.clock import clock_for
from threadmod.daemon import alerts, heartbeat, service, units
from threadmod.daemon.keeper import keeping
from threadmod.desk.status import statuses
from threadmod.errors import Problem
from threadmod.store import health


@click.command("run")
@click.option("--once", is_flag=True, help="Poll once, send what is approved, and exit.")
@state_option
def run(once: bool, state: Path) -> None:
    """Run the daemon: poll every game, draft what is due and send what is approved."""
    service.log_to_stderr()
    if not once:
        service.serve(state)
        return
    with keeping(state, clock_for(state)) as keeper:
        keeper.tick(poll_now=True)
        if keeper.ailment:
            raise Problem(health.describe(state, keeper.ailment))
        daemon = keeper.daemon
        alerts.check(state, daemon.clock.now())
        if daemon.is_of_use:
            heartbeat.beat(state)
        found = statuses(daemon.db, daemon.clock.now())
    if troubles := [f"{each.game}: {trouble}" for each in found for trouble in each.troubles]:
        raise Problem(troubles[0])
    waiting = sum(each.questions + each.drafts + each.notes for each in found)
    click.echo(f"Polled. Waiting in review: {waiting}." if found else "No games have been started.")


@click.command("install-service")
@click.option("--print", "only_print", is_flag=True, help="Show the units and write nothing.")
@click.option("--web", is_flag=True, help="Also run the review page, as a unit of its own.")
@click.option("--port", type=click.IntRange(1, 65535), help="With --web: the page's port.")
@click.option("--proxy-host", metavar="HOST", help="With --web: the name under which your TLS proxy serves the page.")
@state_option
def install_service(only_print: bool, web: bool, port: int | None, proxy_host: str | None, state: Path) -> None:
    """Install a systemd user unit that runs this copy of threadmod on this state folder."""
    if (port or proxy_host) and not web:
        raise Problem("--port and --proxy-host go with --web.")
    program = Path(sys.argv[0]).absolute()
    if program.name != "threadmod" or not program.is_file():  # Run as `python -m threadmod`.
        program = Path(sys.executable).with_name("threadmod")
    wanted = {"threadmod": units.user_unit(program, state.absolute())}
    if web:
        from threadmod.web.guard import read_proxy_host  # The daemon, which is started from here too, needs no Flask.

        host = proxy_host and read_proxy_host(proxy_host)
        wanted["threadmod-web"] = units.web_unit(program, state.absolute(), port, host)
    if only_print:
        click.echo("\n".join(wanted.values()), nl=False)
        return
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user"
    folder.mkdir(parents=True, exist_ok=True)
    for name, unit in wanted.items():
        (folder / f"{name}.service").write_text(unit, encoding="utf-8")
        click.echo(f"Wrote {folder / name}.service.")
    click.echo("To start now and at every boot:")
    enable = f"systemctl --user enable --now {' '.join(wanted)}"
    click.echo(f"  systemctl --user daemon-reload && {enable} && loginctl enable-linger")
    if web:
        click.echo(f"The page asks for the token that it keeps in {state.absolute() / 'web-token'}.")
