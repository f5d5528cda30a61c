"""A moderator at the command line, with the daemon as a process of its own."""

import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
import tomlkit
from click.testing import CliRunner

from tests.real.venues import write_profile
from threadmod.cli import threadmod

PATIENCE_SECONDS = 480


class Moderator:
    def __init__(self, state, site):
        self.state = state
        write_profile(state, site)

    def run(self, *words, typed=""):
        done = CliRunner().invoke(threadmod, words, input=typed, env={"THREADMOD_STATE": str(self.state)})
        assert done.exit_code == 0, (done.output, done.exception)
        return done.stdout

    def change(self, table, **keys):
        """Edit the game file."""
        (path,) = (self.state / "games").glob("*.toml")
        game_file = tomlkit.parse(path.read_text())
        game_file.setdefault(table, {}).update(keys)
        path.write_text(tomlkit.dumps(game_file))

    @property
    def status(self):
        (game,) = json.loads(self.run("status", "--json"))
        return game

    def queue(self, **wanted):
        """What waits in review and has these values."""
        return [item for item in json.loads(self.run("review", "--json")) if wanted.items() <= item.items()]

    @contextmanager
    def daemon(self):
        with subprocess.Popen([sys.executable, "-m", "threadmod", "run", "--state", self.state]) as process:
            try:
                yield
            finally:
                process.send_signal(signal.SIGTERM)
        assert process.returncode == 0

    def wait_for(self, what, look):
        """Return the first thing that `look` finds."""
        give_up = time.monotonic() + PATIENCE_SECONDS
        while not (found := look()):
            if time.monotonic() > give_up:
                pytest.fail(f"waited in vain for {what}:\n{self.run('status')}{self.run('review', '--list')}")
            time.sleep(4)
        return found

    def approve_until(self, phase, state="open"):
        def arrived():
            self.run("review", "--approve-all")
            game = self.status
            return (game["phase"], game["state"], game["approved"], game["drafts"]) == (phase, state, 0, 0) and game

        return self.wait_for(phase, arrived)
