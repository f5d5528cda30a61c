"""Which account is due a round, and what to do when its site fails."""

import fcntl
import logging
import math
import sqlite3
import traceback
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Self

from threadmod import steps
from threadmod.clerk import rereading
from threadmod.clerk.game import Game
from threadmod.clerk.updater import Updater
from threadmod.clock import Clock
from threadmod.credentials import find_password
from threadmod.daemon import advice
from threadmod.daemon.connection import Connection
from threadmod.daemon.rounds import Round
from threadmod.errors import Problem
from threadmod.forums.errors import ForumError, NeedsModerator, TooSoon, Unavailable
from threadmod.forums.session import Pace
from threadmod.store import accounts, evidence, games, intray, outbox
from threadmod.store.database import FILE_NAME, LOCK_NAME, Database, between_rounds, private_file

log = logging.getLogger(__name__)

SHORTEST_POLL = 60.0  # Seconds.
LONGEST_RETRY = timedelta(hours=24)
DOWN_FOR_LONG = timedelta(hours=1)
QUIET_STEP = timedelta(hours=6)  # Each such stretch with no post or PM adds one interval between polls, up to three.

Passwords = Callable[[str, str], str]
"""From a site's name and an account."""


@dataclass
class _Watch:
    line: Connection
    polled: float = -math.inf  # By the monotonic clock, which a clock change does not move.
    polled_at: datetime | None = None  # By the wall clock, which goes on while a laptop sleeps.
    failed: bool = False

    def since_poll(self, clock: Clock) -> float:
        by_the_wall = abs((clock.now() - self.polled_at).total_seconds()) if self.polled_at else 0
        return max(clock.monotonic() - self.polled, by_the_wall)


class Daemon:
    """Holds the state folder's lock while it is open, so that only one process ever sends."""

    def __init__(self, state: Path, clock: Clock, passwords: Passwords | None = None) -> None:
        self.clock = clock
        self.db = Database(state / FILE_NAME)
        self._state = state
        self._passwords = passwords or partial(find_password, state)
        self._updaters: dict[str, tuple[object, Updater]] = {}
        self._watches: dict[tuple[str, str], _Watch] = {}
        self._paces: dict[str, Pace] = {}
        self._lock = private_file(state / LOCK_NAME)
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise Problem(f"Another threadmod is already running on {state}.") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for watch in self._watches.values():
            watch.line.close()
        self.db.close()
        self._lock.close()

    def tick(self, *, poll_now: bool = False) -> None:
        """Call it every few seconds. With nothing due it makes no request."""
        by_account: dict[tuple[str, str], list[Updater]] = defaultdict(list)
        with between_rounds(self._state):
            for updater in self._running():
                by_account[updater.game.site.name, updater.game.visitor].append(updater)
            for running in by_account.values():
                self._serve(self._watch(running[0].game), running, poll_now)

    def _serve(self, watch: _Watch, running: list[Updater], poll_now: bool) -> None:
        line, now = watch.line, self.clock.now()
        account = accounts.get(self.db, line.site.name, line.account)
        if account.halted or (account.retry_at and now < account.retry_at <= now + LONGEST_RETRY):
            return
        due = poll_now or watch.since_poll(self.clock) >= self._interval(watch, running)
        everyone = [updater.game for _, updater in self._updaters.values() if updater.game.site.name == line.site.name]
        round_ = Round(line, running, [game for game in everyone if game.settings.account == line.account])
        try:
            if due:
                watch.polled, watch.polled_at, watch.failed = self.clock.monotonic(), now, True
                round_.poll()
                watch.failed = False
                self._recovered(account, running)
            elif not watch.failed:
                round_.act()
        except ForumError as error:
            watch.failed = True
            self._failed(account, running, error)
            if isinstance(error, NeedsModerator):
                # The adapter remembers a refusal, so a mended account needs a new one.
                self._watches.pop((line.site.name, line.account)).line.close()
        except (sqlite3.Error, OSError):
            watch.failed = True
            raise
        except Exception as error:  # One site's page that trips its adapter must not stop the other sites.
            log.error("%s: unexpected fault\n%s", line.site.name, "".join(traceback.format_tb(error.__traceback__)))
            watch.failed = True
            self._failed(
                account, running, Unavailable(f"threadmod failed with {type(error).__name__}. Please report it")
            )

    def _interval(self, watch: _Watch, running: list[Updater]) -> float:
        """Slower when nothing happens, and as soon as is polite when a lost reply waits to be looked for."""
        usual, now = watch.line.site.poll_minutes * 60, self.clock.now()
        if any(each.status == "sending" for updater in running for each in outbox.pending(self.db, updater.game.name)):
            return SHORTEST_POLL
        lively = max(evidence.last_time(self.db, updater.game.name) or now for updater in running)
        return usual * min(max(1 + (now - lively) // QUIET_STEP, 1), 3)

    def _failed(self, account: accounts.AccountRecord, running: list[Updater], error: ForumError) -> None:
        now, site = self.clock.now(), account.site
        log.warning("%s: %s", site, error)
        wait = error.wait if isinstance(error, TooSoon) else error.retry_after if isinstance(error, Unavailable) else 0
        since = account.failing_since or now
        by_hand = "\n".join(advice.for_fault(updater.game, error) for updater in running)
        with self.db.transaction():
            retry_at = now + min(timedelta(seconds=min(wait or 0, 1e9)), LONGEST_RETRY)
            accounts.change(self.db, site, account.account, failing_since=since, failure=str(error), retry_at=retry_at)
            if isinstance(error, NeedsModerator):
                accounts.change(self.db, site, account.account, halted=str(error))
                text = f"{str(error).rstrip('.')}. No phase can close. When it is mended, run `threadmod check`."
                running[0].game.note("site", f"{site} is stopped", f"{text}\n{by_hand}")
            elif account.failing_since and advice.is_in_writing(error) and not isinstance(error, TooSoon):
                running[0].game.note("site", f"{site} can be read, but a step keeps failing", f"{error}\n{by_hand}")
            elif now - since >= DOWN_FOR_LONG:
                text = "No phase closes until it can be read again. `threadmod status` shows the latest fault."
                text += f"\n{by_hand}"
                running[0].game.note("site", f"{site} has not answered since {running[0].game.when(since)}", text)

    def _recovered(self, account: accounts.AccountRecord, running: list[Updater]) -> None:
        if account.failing_since:
            log.info("%s: answering again", account.site)
            with self.db.transaction():
                accounts.change(self.db, account.site, account.account, failing_since=None, failure=None, retry_at=None)
                for updater in running:
                    intray.withdraw_note(self.db, updater.game.name, "site")

    def _watch(self, game: Game) -> _Watch:
        site, account = game.site, game.visitor
        watch = self._watches.get((site.name, account))
        if watch is None or watch.line.site != site:
            if watch:
                watch.line.close()
            pace = self._paces.setdefault(site.name, Pace(self.clock, site.request_seconds))
            password = partial(self._passwords, site.name, account) if steps.logs_in(game.by_hand) else None
            line = Connection(self._state, site, account, self.clock, password, pace)
            watch = self._watches[site.name, account] = _Watch(line)
        return watch

    def _running(self) -> list[Updater]:
        """Games that are not over, or still have something to send. Each is reloaded when its files change."""
        known, self._updaters = self._updaters, {}
        for name in games.unfinished(self.db):
            stamp, updater = known.get(name, (None, None))
            try:
                if updater is None or stamp != updater.game.file_stamp():
                    updater = Updater(Game.load(self.db, self.clock, name))
                    stamp = updater.game.file_stamp()
                    with suppress(Exception):  # The game's own round tries again, and reports the fault.
                        rereading.check(updater.game)
            except Problem as problem:
                intray.note(self.db, name, "trouble", "This game cannot be loaded", str(problem), self.clock.now())
                continue
            self._updaters[name] = stamp, updater
        return [updater for _, updater in self._updaters.values()]
