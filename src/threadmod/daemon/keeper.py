"""The daemon with what it needs to be left alone: its backups, and its alarm."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from threadmod.clock import Clock
from threadmod.daemon.alarm import Alarm
from threadmod.daemon.backups import Backups
from threadmod.daemon.core import Daemon
from threadmod.errors import Problem
from threadmod.store import backup, health
from threadmod.store.database import FILE_NAME
from threadmod.store.health import Ailment


class Keeper:
    def __init__(self, daemon: Daemon, alarm: Alarm) -> None:
        self.daemon = daemon
        self.alarm = alarm
        self.ailment: Ailment | None = None
        self.has_worked = False  # Since the start. Until then, nothing is known of the games or of what ailed it.
        self._backups = Backups(daemon.db)

    def tick(self, *, poll_now: bool = False) -> None:
        """One round. Whatever keeps the daemon from working is reported and left in `ailment`, not raised."""
        daemon = self.daemon
        try:
            daemon.tick(poll_now=poll_now)
            self._backups.keep_up(daemon.clock.now())
        except Exception as error:
            self.ailment = self.alarm.report(error, daemon.clock.now())
        else:
            if not daemon.awaits_proof:
                self.ailment, self.has_worked = None, True
                self.alarm.all_is_well(daemon.clock.now())


@contextmanager
def keeping(state: Path, clock: Clock) -> Iterator[Keeper]:
    """Damage that was found once stops every start, even if no round would come upon it."""
    alarm = Alarm(state)
    try:
        if health.current(state) == "damaged":
            backup.insist_on_sound(state / FILE_NAME)
        daemon = Daemon(state, clock)
    except Problem:
        raise
    except Exception as error:
        raise Problem(health.describe(state, alarm.report(error, clock.now()))) from None
    with daemon:
        yield Keeper(daemon, alarm)
