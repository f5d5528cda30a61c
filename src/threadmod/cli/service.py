"""`threadmod run` and `threadmod install-service`."""

import os
import sys
from pathlib import Path

import click

from threadmod.cli.options import state_option
from threadmod.clock import clock_for
from threadmod.daemon import alerts, service
from threadmod.daemon.core import Daemon
from threadmod.daemon.units import user_unit
from threadmod.desk.status import statuses
from threadmod.errors import Problem


@click.command("run")
@click.option("--once", is_flag=True, help="Poll once, send what is approved, and exit.")
@state_option
def run(once: bool, state: Path) -> None:
    """Run the daemon: poll every game, draft what is due and send what is approved."""
    service.log_to_stderr()
    if not once:
        service.serve(state)
        return
    with Daemon(state, clock_for(state)) as daemon:
        daemon.tick(poll_now=True)
        alerts.check(state, daemon.clock.now())
        found = statuses(daemon.db, daemon.clock.now())
    if troubles := [f"{each.game}: {trouble}" for each in found for trouble in each.troubles]:
        raise Problem(troubles[0])
    waiting = sum(each.questions + each.drafts + each.notes for each in found)
    click.echo(f"Polled. Waiting in review: {waiting}." if found else "No games have been started.")


@click.command("install-service")
@click.option("--print", "only_print", is_flag=True, help="Show the unit and write nothing.")
@state_option
def install_service(only_print: bool, state: Path) -> None:
    """Install a systemd user unit that runs this copy of threadmod on this state folder."""
    program = Path(sys.argv[0]).absolute()
    if program.name != "threadmod" or not program.is_file():  # Run as `python -m threadmod`.
        program = Path(sys.executable).with_name("threadmod")
    unit = user_unit(program, state.absolute())
    if only_print:
        click.echo(unit, nl=False)
        return
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user/threadmod.service"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(unit, encoding="utf-8")
    click.echo(f"Wrote {path}. Start it now and at every boot with:")
    click.echo("  systemctl --user daemon-reload && systemctl --user enable --now threadmod && loginctl enable-linger")
