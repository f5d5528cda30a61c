"""Count the keys that a moderator presses in `threadmod review`, run in a pseudo-terminal on the practice forum.

The games are as `threadmod new` writes them, and no order is unclear. The moderator approves everything by the
quickest key on offer. Keys for counts, receipts and notes in mid-phase are given apart.
"""

import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from threadmod.clock import SkippingClock
from threadmod.desk import review, sheet
from threadmod.gamefile import load_game_file
from threadmod.practice.stage import Stage
from threadmod.sites import load_site

PLAYERS = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon", "Kim", "Lou", "Max"]
LORDS = {"Ann": ("Noble", "C15"), "Bob": ("General", "K15")}
LIMITS = {"start": 3, "Day 1": 3, "Night 1": 3, "Turn 1": 5}
_THREADS = {"bay12": "index.php?topic=1.0", "mafiascum": "viewtopic.php?t=1"}
DAY = timedelta(days=1)
THREADMOD = [sys.executable, "-c", "from threadmod.cli import main; main()"]


class Table:
    def __init__(self, stage: Stage, ruleset: str, players: Sequence[str]) -> None:
        self.stage = stage
        self.keys: Counter[str] = Counter()
        drafts, url = stage.state / "new", f"{load_site(stage.forum.site.name).url}{_THREADS[stage.forum.site.name]}"
        listed = ["--players", ",".join(players)] if players else []
        flags = ["--title", "Keys", "--account", "Mod", "--ruleset", ruleset, *listed, "--state", str(drafts)]
        subprocess.run([*THREADMOD, "new", url, *flags], check=True, capture_output=True, stdin=subprocess.DEVNULL)
        self.game = stage.start(load_game_file(drafts / "games" / "keys.toml"), "keys")

    def post(self, author: str, bbcode: str) -> None:
        self.stage.clock.sleep(60)
        self.stage.board.post(self.game.topic, self.stage.member(author), bbcode)

    def pm(self, author: str, bbcode: str) -> None:
        self.stage.clock.sleep(60)
        self.stage.board.send_pm(author, "Mod", "Keys", bbcode)

    def pass_the_deadline(self) -> None:
        assert self.game.phase.due
        self.stage.clock.sleep((self.game.phase.due - self.stage.clock.now()).total_seconds())

    def talk_until_the_deadline(self, players: Sequence[str]) -> None:
        """Everyone posts daily, so that nobody is prodded."""
        while (due := self.game.phase.due) and due - self.stage.clock.now() > DAY:
            self.stage.clock.sleep(DAY.total_seconds() - 3600 * 3)
            for player in players:
                self.post(player, "Still thinking.")
            self.attend("mid-phase")
        self.pass_the_deadline()

    def attend(self, counted_as: str, fix: tuple[str, str] | None = None) -> None:
        """Poll and review until nothing waits and all is sent. `fix` is a line's key, and the words to type for it."""
        for _ in range(40):
            self.stage.clock.sleep(300)
            with self.stage.daemon() as daemon:
                daemon.tick(poll_now=True)
            if review.queue(self.stage.desk):
                assert not fix or sheet.sheets(self.stage.desk), "there is a sheet to correct"
                self.keys[counted_as] += self._review(["x", fix[0], f"{fix[1]}\n"] if fix else [])
                fix = None
            elif not review.outgoing(self.stage.desk):
                return
        raise SystemExit(
            f"{counted_as} did not come to rest: {[each.waits_for for each in review.outgoing(self.stage.desk)]}"
        )

    def _review(self, planned: list[str]) -> int:
        """A typed line counts as one key, its Enter."""
        pressed = 0
        with _terminal([*THREADMOD, "review", "--state", str(self.stage.state)]) as terminal:
            for screen in _screens(terminal):
                prompt = screen[-400:]
                offers = {"[y]": "y", "[d]ismiss": "d", "[a]pprove": "a"}
                key = planned.pop(0) if planned else next((key for shown, key in offers.items() if shown in prompt), "")
                if not key:
                    raise SystemExit(f"Review asked something:\n{screen}")
                os.write(terminal, key.encode())
                pressed += 1
        return pressed


@contextmanager
def _terminal(command: list[str]) -> Iterator[int]:
    child, terminal = pty.fork()
    if not child:
        os.execve(command[0], command, os.environ | {"COLUMNS": "160", "NO_COLOR": "1"})
    try:
        yield terminal
    finally:
        os.close(terminal)
        os.waitpid(child, 0)


def _screens(terminal: int) -> Iterator[str]:
    """What was printed before each wait for a key, which shows as the terminal leaving line mode."""
    printed = b""
    while True:
        if select.select([terminal], [], [], 0.1)[0]:
            try:
                chunk = os.read(terminal, 65536)
            except OSError:  # Linux says so that the program has ended.
                return
            if not chunk:
                return
            printed += chunk
        elif printed and not termios.tcgetattr(terminal)[3] & termios.ICANON:
            yield printed.decode(errors="replace")
            printed = b""


@contextmanager
def _table(site: str, ruleset: str, players: Sequence[str] = ()) -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as folder:
        clock = SkippingClock(Path(folder))
        clock.sleep(0)
        with Stage(Path(folder), load_site(site), clock) as stage:
            yield Table(stage, ruleset, players)


def mafia(site: str) -> Counter[str]:
    with _table(site, "mafia", PLAYERS) as table:
        game, vote = table.game, "[color=red]{}[/color]" if site == "bay12" else "[vote]{}[/vote]"
        table.attend("start")
        if game.phase.plan.name != "Day 1":
            for player in PLAYERS:
                table.pm(player, "Confirm")
            table.attend("start")
        assert game.phase.plan.name == "Day 1" and game.phase.opened
        roles = {
            PLAYERS[slot]: role
            for slot, role in game.file.rules.roles(game.file.rules.load_state(game.phase.state)).items()
        }
        out, victim, *_ = (player for player, role in roles.items() if "Vanilla" in role)
        voters = [player for player in PLAYERS if player != out]
        for voter in voters[:6]:
            table.post(voter, vote.format(out))
        table.attend("mid-phase")
        table.post(voters[6], vote.format(out))
        if not game.file.options.hammer:
            table.talk_until_the_deadline(PLAYERS)
        table.attend("Day 1")
        assert game.phase.plan.name == "Night 1" and game.phase.opened
        for word, order in (("Goon", "kill"), ("Cop", "investigate")):
            for player in [player for player, role in roles.items() if word in role][:1]:
                table.pm(player, f"{order} {victim}")
        table.attend("mid-phase")
        table.pass_the_deadline()
        table.attend("Night 1")
        assert game.phase.plan.name == "Day 2" and len(game.phase.living) == 11
        return table.keys


def hedge(site: str) -> Counter[str]:
    with _table(site, "hedge") as table:
        table.attend("sign-up")
        for player, (background, castle) in LORDS.items():
            lord = f"Marquess {player}\nBackground: {background}\nCastle Name: Keep {player}\nCastle Location: {castle}"
            table.post(player, f"{lord}\nFeatures: Mustering Yard, Marketplace, Barracks\nBorder Colour: Red")
        table.attend("sign-up")
        table.pass_the_deadline()
        table.attend("sign-up")
        for player in LORDS:
            table.post(player, "Buy 1 army")
        table.attend("mid-phase")
        table.pass_the_deadline()
        table.attend("Turn 1", fix=("1", "Buy 2 armies"))
        assert table.game.phase.plan.name == "Turn 2" and table.game.phase.opened
        assert table.game.db.value(
            "SELECT 1 FROM entries WHERE kind = 'order' AND closed_in = ?", table.game.phase.seq - 1
        )
        return table.keys


def main() -> None:
    is_over = False
    for site in _THREADS:
        for play in (mafia, hedge):
            keys = play(site)
            print(f"{site}, {play.__name__}: " + ", ".join(f"{what} {count}" for what, count in keys.items()))
            is_over |= any(keys[what] > limit for what, limit in LIMITS.items())
    sys.exit(is_over)


if __name__ == "__main__":
    main()
