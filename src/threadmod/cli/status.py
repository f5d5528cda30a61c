"""`threadmod status`. It imports little, since it is run often and from scripts."""

from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import click
import msgspec

from threadmod.cli.options import game_option, json_option, state_option
from threadmod.clock import clock_for
from threadmod.desk.status import Status, daemon_is_running, statuses
from threadmod.drafting.escaping import printable
from threadmod.store import games, health
from threadmod.store.database import FILE_NAME, Database


@click.command("status")
@game_option
@click.option("--secrets", is_flag=True, help="Also show every role, and the orders in so far.")
@json_option
@state_option
def status(game: str | None, secrets: bool, as_json: bool, state: Path) -> None:
    """Show where each game stands."""
    now = clock_for(state).now()
    found: list[Status] = []
    if (state / FILE_NAME).exists():
        with health.explained(state), closing(Database(state / FILE_NAME)) as db:
            wanted = game and games.get(db, game).game
            found = [each for each in statuses(db, now) if wanted in (None, each.game)]
    if as_json:
        extra = [{"secrets": _secrets(state, each.game)} if secrets else {} for each in found]
        click.echo(
            msgspec.json.encode([msgspec.to_builtins(one) | more for one, more in zip(found, extra, strict=True)])
        )
        return
    for each in found:
        click.echo(printable("\n  ".join([*_lines(each, now), *(_secrets(state, each.game) if secrets else [])])))
    if not found and health.kept_backups(state):
        click.echo(f"The database holds no game, but there are backups. {health.way_back(state)}")
    elif not found:
        click.echo("No games have been started. Begin with `threadmod new`, or see one played with `threadmod demo`.")
    elif any(each.state != "over" or each.approved for each in found) and not daemon_is_running(state):
        click.echo("The daemon is not running. Start it with `threadmod run`.")


def _lines(game: Status, now: datetime) -> list[str]:
    lines = [
        f"{game.game} on {game.site}: " + (f"over. {game.result}" if game.result else f"{game.phase}, {game.state}")
    ]
    if game.deadline:
        left = f"in {_length(game.deadline - now)}" if game.deadline > now else "passed"
        lines.append(f"Deadline: {game.deadline:%a %d %b %Y %H:%M %Z} ({left})")
    if game.waits_for:
        lines.append(f"{game.phase} waits for {game.waits_for}.")
    if game.living:
        lines.append(f"In play ({len(game.living)}): {', '.join(game.living)}")
    waiting = {"question": game.questions, "draft": game.drafts, "note": game.notes}
    if counted := [f"{count} {noun}{'s' * (count != 1)}" for noun, count in waiting.items() if count]:
        lines.append(f"In review: {', '.join(counted)}" + (". A question holds the phase." if game.holding else ""))
    if game.approved:
        lines.append(f"Approved and not yet sent: {game.approved}")
    if game.by_hand and not game.result:
        lines.append(f"By hand: {', '.join(game.by_hand)}")
    if "reading-thread" in game.by_hand and not game.result and game.read_to:
        lines.append(f"The last post that you gave is {_length(now - game.read_to)} old")
    elif not game.result:
        lines.append(f"Thread read {_length(now - game.read_to)} ago" if game.read_to else "Thread not read yet")
    return lines + [f"Trouble: {trouble}" for trouble in game.troubles]


def _length(length: timedelta) -> str:
    hours, minutes = divmod(max(int(length.total_seconds()), 0) // 60, 60)
    return (
        f"{hours // 24} d {hours % 24} h" if hours >= 24 else f"{hours} h {minutes} min" if hours else f"{minutes} min"
    )


def _secrets(state: Path, game: str) -> list[str]:
    from threadmod.desk.desk import Desk  # Loading a rule set and its templates would double the time to start.
    from threadmod.desk.history import secrets_of

    with Desk(state) as desk:
        return secrets_of(desk.game(game))
