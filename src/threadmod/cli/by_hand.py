"""`threadmod by-hand` and `give`."""

from pathlib import Path

import click

from threadmod import steps
from threadmod.clerk.game import Game, game_path
from threadmod.cli import completion
from threadmod.cli.options import game_option, read_paste, state_option
from threadmod.desk import by_hand, giving, setup
from threadmod.desk.desk import Desk
from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.files import at_home, read_bytes, read_text
from threadmod.forums.session import MAX_PAGE_BYTES
from threadmod.gamefile import load_game_file
from threadmod.store import games

OWN_WORDS = "the player's own words, without quotes"

_WHAT_TO_DO: dict[steps.Step, str] = {
    "posting": "copy each post from `threadmod review`",
    "sending-pms": "copy each PM from `threadmod review`",
    "reading-pms": "`threadmod give --from PLAYER`, or give saved pages of your inbox",
    "reading-thread": "`threadmod give PAGE.html...`",
    "locking": "`threadmod review` says when",
}


@click.command("by-hand")
@click.argument("written", metavar="[STEP]...", nargs=-1, shell_complete=completion.hand_steps)
@click.option("--off", is_flag=True, help="Hand these steps back to threadmod, or all of them if none is named.")
@game_option
@state_option
def by_hand_command(written: tuple[str, ...], off: bool, game: str | None, state: Path) -> None:
    """Do steps yourself: posting, sending-pms, reading-pms, reading-thread, locking, no-password or all.

    `no-password` is every step but reading-thread, which a guest can do. With no STEP, show who does what.
    """
    named = by_hand.read_steps(written)
    with Desk(state) as desk:
        running = games.unfinished(desk.db)
        path = game_path(state, running[0]) if game is None and len(running) == 1 else setup.find_game_file(state, game)
        settings = load_game_file(path).settings
        mine = set(settings.by_hand) - (named or set(steps.STEPS)) if off else set(settings.by_hand) | named
        if off or named:
            by_hand.set_steps(desk, path, mine)
    for step in steps.STEPS:
        click.echo(f"{step:15} " + (f"by hand: {_WHAT_TO_DO[step]}" if step in mine else "by threadmod"))
    if not steps.logs_in(mine):
        click.echo("No password is needed.")
    elif not steps.logs_in(settings.by_hand):
        click.echo(f"threadmod needs a password now. If none is stored: threadmod login {settings.site}")


@click.command("give")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=Path, shell_complete=completion.files)
@click.option("--from", "player", metavar="PLAYER", help="Paste a PM from this player, or give its text as FILE.")
@click.option("--sent", default="", metavar="WHEN", help='Like "2027-01-08 18:00", -2h or in-time. The default is now.')
@click.option("--subject", default="", help="The PM's subject, if it holds the order.")
@game_option
@state_option
def give(files: tuple[Path, ...], player: str | None, sent: str, subject: str, game: str | None, state: Path) -> None:
    """Give threadmod a PM, or saved pages of the thread, a private topic or the inbox. Twice changes nothing."""
    if player is None and (sent or subject or not files):
        raise Problem("Give saved pages, or paste a PM with --from PLAYER.")
    if player and len(files) > 1:
        raise Problem("--from takes one PM at a time.")
    with Desk(state) as desk:
        loaded = desk.game(game)
        if player is None:
            give_files(loaded, files)
            return
        loaded.roster.find(player)  # Before the moderator has pasted anything.
        text = read_text(files[0]) if files else read_paste(OWN_WORDS)
        click.echo(printable(giving.paste(loaded, player, text, sent=sent, subject=subject)))


def give_files(game: Game, paths: tuple[Path, ...]) -> None:
    saved = [giving.Saved(str(path), read_bytes(path, MAX_PAGE_BYTES)) for path in map(at_home, paths)]
    click.echo(printable("\n".join(giving.give_pages(game, saved))))
