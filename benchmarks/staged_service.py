"""The daemon in a process of its own, so that cost.py can measure its memory, on a clock that both can hurry."""

import mmap
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from staged_games import START, staged

from threadmod.store import games


class SharedClock:
    """Two processes each add what they have slept to a count of their own, and the time is the sum."""

    def __init__(self, path, side):
        with Path(path).open("r+b") as file:
            self._slept = memoryview(mmap.mmap(file.fileno(), 16)).cast("d")
        self._side = side

    def monotonic(self):
        return sum(self._slept)

    def now(self):
        return START + timedelta(seconds=self.monotonic())

    def sleep(self, seconds):
        self._slept[self._side] += max(seconds, 0)


# `threadmod run` itself, with only its clock swapped and its ticks closer together.
SERVICE = """
import mmap, sys
from datetime import UTC, datetime, timedelta
from threadmod.cli import main
from threadmod.daemon import service
file = open(sys.argv.pop(1), "r+b")
slept = memoryview(mmap.mmap(file.fileno(), 16)).cast("d")
def sleep(self, seconds):
    slept[1] += max(seconds, 0)
service._ServiceClock.sleep = sleep
service._ServiceClock.monotonic = lambda self: sum(slept)
service._ServiceClock.now = lambda self: datetime(2027, 1, 4, tzinfo=UTC) + timedelta(seconds=sum(slept))
service.TICK_SECONDS = 0.02
main()
"""


@contextmanager
def service(site):
    with tempfile.NamedTemporaryFile() as shared:
        shared.write(bytes(16))
        shared.flush()
        with staged(site, SharedClock(shared.name, 0)) as stage:
            command = [sys.executable, "-c", SERVICE, shared.name, "run", "--state", stage.state]
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:

                def megabytes(field):
                    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
                    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024

                try:
                    yield stage, megabytes
                finally:
                    process.kill()


def wait_for_a_poll(stage, running, minutes=15):
    """Until every thread has been read and its game brought up to date, which the poll after proves."""
    for _ in range(2):
        stage.clock.sleep(minutes * 60)
        now = stage.clock.now() - timedelta(seconds=2)
        for game in running:
            give_up = time.monotonic() + 600
            while (games.topics(game.db, game.name)[0].read_to or START) < now:
                assert time.monotonic() < give_up, f"the daemon has stopped polling: {game.record.trouble}"
                stage.clock.sleep(1)
                time.sleep(0.01)
