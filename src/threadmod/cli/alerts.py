"""`threadmod alerts`."""

from pathlib import Path

import click

from threadmod.cli.options import read_secret, state_option
from threadmod.daemon import alerts
from threadmod.errors import Problem


@click.command("alerts")
@click.argument("action", type=click.Choice(["list", "add", "test", "clear"], case_sensitive=False), default="list")
@click.argument("url", required=False)
@state_option
def alerts_command(action: str, url: str | None, state: Path) -> None:
    """Be told on your phone when something waits or breaks. `add` asks for an apprise URL if none is given."""
    if url and action != "add":
        raise Problem("Only `threadmod alerts add` takes a URL.")
    if action == "add":
        alerts.add_url(state, (url or read_secret("apprise URL")).strip())
        click.echo("Added. Try it with `threadmod alerts test`.")
    elif action == "clear":
        (state / alerts.URLS_FILE).unlink(missing_ok=True)
        click.echo("Alerts are off.")
    elif action == "test":
        _test(state)
    else:
        schemes = [url.partition("://")[0] if "://" in url else "?" for url in alerts.read_urls(state)]
        lines = [f"{number}. {scheme}://…" for number, scheme in enumerate(schemes, 1)]
        click.echo("\n".join(lines) or "Alerts are off. Turn them on with `threadmod alerts add`.")


def _test(state: Path) -> None:
    urls = alerts.read_urls(state)
    if not urls:
        raise Problem("There is nowhere to send it. Run `threadmod alerts add` first.")
    if failures := alerts.send(urls, "This is a test. Alerts will reach you here."):
        numbers = ", ".join(map(str, failures))
        raise Problem(
            f"Not delivered to service {numbers} of {len(urls)}. Check its URL in {state / alerts.URLS_FILE}."
        )
    click.echo("Sent.")
