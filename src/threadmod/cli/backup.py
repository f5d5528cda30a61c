"""`threadmod backup`, `restore`, `export` and `import`."""

from pathlib import Path

import click

from threadmod.cli.options import game_option, state_option
from threadmod.clock import clock_for
from threadmod.desk import backup
from threadmod.desk.desk import Desk
from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.store import health

_existing_file = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
_new_file = click.argument("file", type=click.Path(), required=False)

_WHAT_NEXT = (
    "To play on, stop any other copy, repeat the rulings made since, and run `threadmod rule resume`. "
    "Each draft is looked for on the forum before it is sent."
)


@click.command("backup")
@_new_file
@state_option
def back_up(file: str | None, state: Path) -> None:
    """Copy every game, without passwords, to FILE or into the folder FILE. The daemon can keep running."""
    with health.explained(state), Desk(state) as desk:
        path = _named(file, f"threadmod-{desk.clock.now():%Y%m%d-%H%M%S}.backup")
        backup.back_up(desk, path)
    click.echo(f"Wrote {path}. It passed its check. It holds every role, so keep it private.")


@click.command("restore")
@_existing_file
@state_option
def restore(file: Path, state: Path) -> None:
    """Put back the games in a backup. They start paused, and nothing is sent twice."""
    edited: dict[Path, Path] = {}
    names, kept = backup.restore(state, file, clock_for(state), edited.__setitem__)
    click.echo(printable(f"Restored and paused: {', '.join(names)}. {_WHAT_NEXT}"))
    if kept:
        click.echo(f"What was there before is kept in {kept}.")
    for path, copy in edited.items():
        click.echo(printable(f"{path} is as it was in the backup. To keep your later edits, copy {copy} over it."))


@click.command("export")
@_new_file
@game_option
@state_option
def export(file: str | None, game: str | None, state: Path) -> None:
    """Write one game to FILE for a backup moderator, without passwords or other games."""
    with health.explained(state), Desk(state) as desk:
        chosen = desk.game(game)
        path = _named(file, f"{chosen.name}-{desk.clock.now():%Y%m%d-%H%M%S}.game")
        backup.export(chosen, path)
        click.echo(f"Wrote {path}. It holds every role and the dice, so give it to no player.")
        if not chosen.record.paused:
            click.echo("This copy is still running. Before the other takes over, run `threadmod rule pause` here.")


@click.command("import")
@_existing_file
@click.option("--account", metavar="NAME", help="Your forum account, if it is not the one that ran the game.")
@state_option
def import_game(file: Path, account: str | None, state: Path) -> None:
    """Take over a game that was exported. It starts paused."""
    with Desk(state) as desk:
        game = backup.take_over(desk, file, account)
    click.echo(printable(f"Imported and paused: {game.name}, run by {game.settings.account} at {game.site.url}"))
    click.echo(printable(f"Store your password with `threadmod login {game.site.name}`. {_WHAT_NEXT}"))


def _named(given: str | None, default: str) -> Path:
    path = Path(given or "")
    if given and given.endswith("/") and not path.is_dir():
        raise Problem(f"There is no folder {given}.")
    return path / default if path.is_dir() else path
