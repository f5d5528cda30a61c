"""The question whether everything is in, from which the moderator can give what is not."""

import shlex
import sys
import time
from collections.abc import Callable, Mapping
from glob import glob
from pathlib import Path

import click

from threadmod.clerk.game import Game
from threadmod.cli import by_hand, keys
from threadmod.cli.options import read_paste
from threadmod.desk import giving, review
from threadmod.desk.acts import moment
from threadmod.desk.desk import Desk
from threadmod.desk.queue import QuestionItem
from threadmod.desk.status import daemon_is_running
from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.files import at_home
from threadmod.store import intray
from threadmod.store.games import PhaseRecord

CLOSING_SECONDS = 40


def actions(desk: Desk, item: QuestionItem) -> tuple[str, Mapping[str, Callable[[], None]]]:
    offered = {"1": lambda: _all_in(desk, item), "p": lambda: _paste(desk, item), "g": lambda: _pages(desk, item)}
    return "[1] answer  [p]aste a PM  [g]ive saved pages", offered


def _paste(desk: Desk, item: QuestionItem) -> None:
    game, player = desk.game(item.game), keys.read_line("From")
    game.roster.find(player)
    sent = keys.read_line("Sent (Enter if it was in time, or like 2027-01-08 18:00)") or giving.IN_TIME
    click.echo(printable(giving.paste(game, player, read_paste(by_hand.OWN_WORDS), sent=sent)))


def _pages(desk: Desk, item: QuestionItem) -> None:
    """A file dragged into a terminal arrives quoted as for the shell."""
    typed = keys.read_line("Files")
    try:
        names = [typed] if Path(typed).expanduser().is_file() else shlex.split(typed)
    except (ValueError, RuntimeError, OSError):
        raise Problem("Those are not names of files. Put quotes round one that has spaces.") from None
    found = (sorted(glob(str(at_home(name)))) or [name] for name in names)  # noqa: PTH207 (it may be absolute)
    if paths := tuple(Path(name) for each in found for name in each):
        by_hand.give_files(desk.game(item.game), paths)


def _all_in(desk: Desk, item: QuestionItem) -> None:
    """What follows from the closing is then dealt with in the same sitting."""
    game = desk.game(item.game)
    phase = game.phase
    review.answer(desk, item.serial, "yes")
    if not daemon_is_running(desk.state):
        click.echo(f"{phase.plan.name} closes when the daemon next runs: `threadmod run --once` will do.")
    elif sys.stdin.isatty():
        wait_for_closing(game, phase)


def wait_for_closing(game: Game, phase: PhaseRecord) -> None:
    """If the phase has ended and nothing holds it."""
    for second in range(CLOSING_SECONDS):
        now = game.phase
        held = intray.is_held(game.db, game.name)
        if held or game.record.paused or now.closed or now.seq > phase.seq or not now.has_ended(moment(game)):
            return
        if not second:
            click.echo(f"Waiting for the daemon to close {phase.plan.name}...")
        time.sleep(1)
    click.echo("It has not closed yet. `threadmod status` shows any fault.")
