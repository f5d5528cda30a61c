"""`threadmod demo` and `threadmod rehearse`: games on the practice forum, with no account and no network."""

import signal
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import click

from threadmod.cli import completion, reviewing, screen
from threadmod.cli.options import state_option
from threadmod.clock import FastClock, SkippingClock
from threadmod.desk import review, setup
from threadmod.desk.desk import Desk
from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.gamefile import load_game_file
from threadmod.practice.board import Message, Post
from threadmod.practice.performance import Performance, approve_everything
from threadmod.practice.rehearsed_game import RehearsedGame
from threadmod.practice.stage import Stage, typed_start
from threadmod.rulesets import load_ruleset
from threadmod.sites import load_site

SPARES = 4  # Members of a rehearsal who are not playing: to sign up, replace in or look on.
DEMO_START = datetime(2027, 1, 4, 17, tzinfo=UTC)


class _Narrator:
    """Prints what has appeared on the practice forum since it last looked."""

    def __init__(self, stage: Stage, moderator: str) -> None:
        self._log = stage.board.log
        self._moderator = moderator
        self._told = len(self._log)
        self._out = screen.console()

    def catch_up(self) -> None:
        for each in self._log[self._told :]:
            self._told += 1
            self._tell(each)

    def _tell(self, each: Post | Message) -> None:
        when, body = f"{each.time:%a %H:%M}", screen.from_bbcode(each.bbcode)
        if each.writer.name != self._moderator:
            how = " (PM)" if isinstance(each, Message) else ""
            self._out.print(screen.plain(f"{when} {each.writer.name}{how}: ", "dim") + body)
        elif isinstance(each, Message):
            self._out.print(screen.boxed(body, f"{when} PM to {each.recipient}: {each.subject}", "magenta"))
        else:
            self._out.print(screen.boxed(body, f"{when} Posted: {each.subject}", "green"))


@click.command("demo")
@click.argument("ruleset", default="mafia", shell_complete=completion.rule_sets)
@click.option("--site", type=click.Choice(["bay12", "mafiascum"], case_sensitive=False), default="bay12")
@click.option("--yes", is_flag=True, help="Answer for the moderator, and play to the end.")
@click.option("--seed", default="demo", help="Another seed plays another game.")
@click.option("--state", type=Path, metavar="DIR", help="Leave the demo's state in a new folder inside this one.")
def demo(ruleset: str, site: str, yes: bool, seed: str, state: Path | None) -> None:
    """Watch scripted players play a game on a practice forum, and moderate it."""
    rules = load_ruleset(ruleset)
    script = rules.scripted_players()
    if rules.example is None:
        raise Problem(f"{rules.name} has no example game file to play. Try it with `threadmod rehearse`.")
    file = load_game_file(rules.example)
    with tempfile.TemporaryDirectory() as scratch:
        if state:
            state.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="demo-", dir=state) if state else scratch)
        with Stage(folder, load_site(site), FastClock(DEMO_START)) as stage, stage.daemon() as daemon:
            if not state:
                for db in (daemon.db, stage.desk.db):
                    db.run("PRAGMA synchronous = OFF")  # Nothing here is kept, so the disk need not be waited for.
            game, narrator = stage.start(file, seed), _Narrator(stage, file.settings.account)
            click.echo(f"“{game.settings.title}” on a practice copy of {site}, at {stage.forum.rehearsal_url}\n")

            def poll() -> None:
                daemon.tick(poll_now=True)
                narrator.catch_up()

            def moderate() -> None:
                if yes:
                    approve_everything(stage, script)
                elif not reviewing.go_through(stage.desk):
                    click.echo("\nThe demo stops here. `threadmod demo --yes` plays it to the end.")
                    raise click.exceptions.Exit

            result = Performance(stage, game, script, poll, moderate).play()
    if state:
        click.echo(f"\nLook at what it stored with --state {folder}")
    click.echo(printable(f"\nGame over: {' '.join(result.split())}"))


@click.command("rehearse")
@click.argument("game", required=False, shell_complete=completion.games)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The practice forum's. Any free one by default.")
@state_option
def rehearse(game: str | None, port: int, state: Path) -> None:
    """Try your own game file on a practice forum, posting as any player from a browser."""
    with Desk(state) as desk:
        checked = setup.check_file(desk, setup.find_game_file(state, game))
    if begun := typed_start(checked.file):
        click.echo(printable(f"The real thread is not copied, so the rehearsal starts as {begun.phase} opens."))
    elif checked.settings.under_way:
        click.echo("The real thread is not copied, so the rehearsal starts from the beginning, with everyone alive.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that its folder is removed.
    with tempfile.TemporaryDirectory(prefix="threadmod-rehearsal-") as scratch:
        clock = SkippingClock(Path(scratch))
        with Stage(Path(scratch), checked.site, clock, port, clock.sleep) as stage, stage.daemon() as daemon:
            rehearsed = RehearsedGame(stage, daemon, checked.file)
            for number in range(1, (checked.settings.signups.players if checked.settings.signups else 0) + SPARES + 1):
                stage.member(f"Newcomer{number}")
            click.echo(f"The practice forum is at {stage.forum.rehearsal_url}")
            click.echo(f"Moderate from another terminal, after:  export THREADMOD_STATE={scratch}")
            click.echo("Then `threadmod review`, `review --web`, `status`, `rule` and `log` work on the rehearsal.")
            click.echo(printable(f"Changes to {checked.file.path} are taken up as you save them. Ctrl-C ends it."))
            _keep_playing(stage, rehearsed)


def _keep_playing(stage: Stage, rehearsed: RehearsedGame) -> None:
    waiting = 0
    try:
        while True:
            if news := rehearsed.step():
                click.echo(printable(news))
            before, waiting = waiting, len(review.queue(stage.desk))
            if waiting > before:
                click.echo(f"Waiting in review: {waiting}")
            time.sleep(1)
    except KeyboardInterrupt:
        click.echo("\nThe rehearsal is over, and nothing of it is kept.")
