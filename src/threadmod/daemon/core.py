"""Which account is due a round, and what to do when its site fails."""

import fcntl
import logging
import math
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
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
from threadmod.credentials import after_refusal, find_password
from threadmod.daemon import advice
from threadmod.daemon.connection import Connection
from threadmod.daemon.rounds import Round, report_trouble
from threadmod.errors import Problem
from threadmod.forums.errors import ForumError, LoginRefused, NeedsModerator, TooSoon, Unavailable
from threadmod.forums.session import Pace
from threadmod.store import accounts, chores, evidence, games, health, intray, outbox
from threadmod.store.database import FILE_NAME, LOCK_NAME, Database, between_rounds, private_file

log = logging.getLogger(__name__)

SHORTEST_POLL = 60.0  # Seconds.
LONGEST_RETRY = timedelta(hours=24)
NOT_LOADED = "not loaded"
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
    unstored: bool = False  # Its last round could not write to the store.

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
        self.served: dict[str, bool] = {}  # By game, as of the last round: whether it is neither stuck nor stopped.
        self._paces: dict[str, Pace] = {}
        self._seen: set[tuple[str, str]] = set()  # The accounts that have had a round since the start.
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
            for account in self._watches.keys() - by_account.keys():
                self._watches.pop(account).line.close()
            for running in by_account.values():
                with self._kept_to([updater.game.name for updater in running]):
                    self._serve(self._watch(running[0].game), running, poll_now)
            self.served = {name: self._is_served(name) for name in games.unfinished(self.db)}

    @property
    def awaits_proof(self) -> bool:
        """A round with nothing due writes nothing, so after a fault of the store only a poll shows that it is over."""
        return any(watch.unstored for watch in self._watches.values())

    @property
    def is_of_use(self) -> bool:
        return not self.served or any(self.served.values())

    def _is_served(self, name: str) -> bool:
        if name not in self._updaters:
            return False
        game = self._updaters[name][1].game
        return not (game.record.trouble or accounts.get(self.db, game.site.name, game.visitor).halted)

    @contextmanager
    def _kept_to(self, names: list[str]) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if health.is_the_stores(error) or isinstance(error, OSError):
                raise
            for name in names:
                report_trouble(self.db, name, error, self.clock.now())

    def _serve(self, watch: _Watch, running: list[Updater], poll_now: bool) -> None:
        line, now = watch.line, self.clock.now()
        account = accounts.get(self.db, line.site.name, line.account)
        self._say_if_left_stopped(account)
        if account.halted or (account.retry_at and now < account.retry_at <= now + LONGEST_RETRY):
            return
        due = poll_now or watch.since_poll(self.clock) >= self._interval(watch, running)
        everyone = [updater.game for _, updater in self._updaters.values() if updater.game.site.name == line.site.name]
        round_ = Round(line, running, [game for game in everyone if game.settings.account == line.account])
        try:
            if due:
                watch.unstored = False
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
        except Exception as error:  # One site's page that trips its adapter must not stop the other sites.
            watch.failed = True
            if health.is_the_stores(error) or isinstance(error, OSError):
                watch.unstored = True
                raise
            log.error("%s: unexpected fault\n%s", line.site.name, "".join(traceback.format_tb(error.__traceback__)))
            self._failed(
                account, running, Unavailable(f"threadmod failed with {type(error).__name__}. Please report it")
            )

    def _say_if_left_stopped(self, account: accounts.AccountRecord) -> None:
        """A restart tries no refused password again, though someone who has just changed a credential expects it to."""
        site = account.site
        if account.halted and (site, account.account) not in self._seen:
            remedy = f"After setting a systemd credential, run `threadmod login {site} --again`"
            log.warning("%s is still stopped: %s. %s", site, account.halted.rstrip("."), remedy)
        self._seen.add((site, account.account))

    def _interval(self, watch: _Watch, running: list[Updater]) -> float:
        """Slower when nothing happens, and as soon as is polite when a lost reply waits to be looked for."""
        usual, now = watch.line.site.poll_minutes * 60, self.clock.now()
        if any(each.status == "sending" for updater in running for each in outbox.pending(self.db, updater.game.name)):
            return SHORTEST_POLL
        written = [evidence.last_time(self.db, updater.game.name) or now for updater in running]
        lively = max([*written, *filter(None, (updater.game.phase.opened for updater in running))])
        return usual * min(max(1 + (now - lively) // QUIET_STEP, 1), 3)

    def _failed(self, account: accounts.AccountRecord, running: list[Updater], error: ForumError) -> None:
        now, site = self.clock.now(), account.site
        by_hand = "\n".join(advice.for_fault(updater.game, error) for updater in running)
        if isinstance(error, LoginRefused):
            error = after_refusal(self._state, site, account.account, error)
        log.warning("%s: %s", site, error)
        wait = error.wait if isinstance(error, TooSoon) else error.retry_after if isinstance(error, Unavailable) else 0
        since = account.failing_since or now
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
            accounts.change(self.db, account.site, account.account, failing_since=None, failure=None, retry_at=None)
        for updater in running:  # The note may be about an account that its game file named by mistake.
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
            with self._kept_to([name]):
                self._updaters[name] = self._loaded(name, *known.get(name, (None, None)))
            self._mind_its_pms(name)
        return [updater for _, updater in self._updaters.values()]

    def _mind_its_pms(self, name: str) -> None:
        """While a game cannot be loaded, the account's other games pass over its players' PMs."""
        missed = chores.recall(self.db, name, NOT_LOADED)
        if name not in self._updaters and not missed:
            chores.remember(self.db, name, NOT_LOADED, [True])
        elif name in self._updaters and missed:
            record = games.get(self.db, name)
            accounts.forget_unstored(self.db, record.site, record.account)
            chores.forget(self.db, name, NOT_LOADED)

    def _loaded(self, name: str, stamp: object, updater: Updater | None) -> tuple[object, Updater]:
        """A fault can be mended in a file that the last good one does not name, so a faulty game is always tried."""
        if updater and stamp == updater.game.file_stamp() and not updater.game.has_faulty_file:
            return stamp, updater
        game = Game.load(self.db, self.clock, name)
        if updater and game.has_faulty_file and game.is_set_up_like(updater.game):
            updater.game.has_faulty_file = True
            return stamp, updater
        with suppress(Exception):  # The game's own round tries again, and reports the fault.
            rereading.check(game)
        return game.file_stamp(), Updater(game)
