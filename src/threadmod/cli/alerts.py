"""`threadmod alerts`."""

from pathlib import Path

import click

from threadmod.cli.options import read_secret, state_option
from threadmod.daemon import alerts, heartbeat
from threadmod.errors import Problem

_ACTIONS = click.Choice(["list", "add", "heartbeat", "test", "clear"], case_sensitive=False)


@click.command("alerts")
@click.argument("action", type=_ACTIONS, default="list")
@click.argument("url", required=False)
@state_option
def alerts_command(action: str, url: str | None, state: Path) -> None:
    """Be told on your phone when something waits or breaks.

    `add` takes an apprise URL, and `heartbeat` that of a dead man's switch. Each asks for it if none is given.
    """
    if url and action not in ("add", "heartbeat"):
        raise Problem("Only `threadmod alerts add` and `heartbeat` take a URL.")
    if action == "add":
        alerts.add_url(state, (url or read_secret("apprise URL")).strip())
        click.echo("Added. Try it with `threadmod alerts test`.")
    elif action == "heartbeat":
        heartbeat.set_url(state, (url or read_secret("Heartbeat URL")).strip())
        click.echo("A working daemon will ask for it every five minutes. Try it with `threadmod alerts test`.")
    elif action == "clear":
        (state / heartbeat.URL_FILE).unlink(missing_ok=True)
        (state / alerts.URLS_FILE).unlink(missing_ok=True)
        click.echo("Alerts are off.")
    elif action == "test":
        _test(state)
    else:
        schemes = [url.partition("://")[0] if "://" in url else "?" for url in alerts.read_urls(state)]
        lines = [f"{number}. {scheme}://…" for number, scheme in enumerate(schemes, 1)]
        lines += [f"Heartbeat: {switch.host}"] if (switch := heartbeat.read_url(state)) else []
        click.echo("\n".join(lines) or "Alerts are off. Turn them on with `threadmod alerts add`.")


def _test(state: Path) -> None:
    urls, switch = alerts.read_urls(state), heartbeat.read_url(state)
    if not urls and not switch:
        raise Problem("There is nowhere to send it. Run `threadmod alerts add` first.")
    if failures := alerts.send(urls, "This is a test. Alerts will reach you here."):
        numbers = ", ".join(map(str, failures))
        raise Problem(
            f"Not delivered to service {numbers} of {len(urls)}. Check its URL in {state / alerts.URLS_FILE}."
        )
    if switch:
        heartbeat.send(switch)
    click.echo("Sent.")
