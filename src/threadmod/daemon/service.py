"""The daemon as a systemd service: a scheduler, a watchdog and a clean stop."""

import logging
import os
import signal
import socket
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from apscheduler.schedulers.background import BackgroundScheduler

from threadmod.clock import SystemClock
from threadmod.daemon import alerts, heartbeat
from threadmod.daemon.keeper import Keeper, keeping
from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.store import health

log = logging.getLogger(__name__)

TICK_SECONDS = 5
ALERT_SECONDS = 20
HEARTBEAT_SECONDS = 300
RETRY_SECONDS = 60
STALLED_SECONDS = 300  # Longer than any one request with its timeouts.


class _Stopping(BaseException):
    """Raised at the next pause between requests. Whatever was being sent is settled at the next start."""


class _ServiceClock(SystemClock):
    def __init__(self) -> None:
        self.stop = threading.Event()
        self.last_sign_of_life = time.monotonic()

    def sleep(self, seconds: float) -> None:
        self.last_sign_of_life = time.monotonic() + max(seconds, 0)
        if self.stop.wait(max(seconds, 0)):
            raise _Stopping


def serve(state: Path) -> None:
    """Raises `Problem` if it ends unable to work. Only a damaged database ends it unasked: the rest can pass."""
    clock = _ServiceClock()
    for stop_signal in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop_signal, lambda *_: clock.stop.set())
    with keeping(state, clock) as keeper:
        scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        now = datetime.now(UTC)
        # Each has a job of its own, so that a slow alert service delays no poll, and a slow forum no alert.
        ticks = scheduler.add_job(_tick, "interval", (keeper, clock), seconds=TICK_SECONDS, next_run_time=now)
        scheduler.add_job(_alert, "interval", (state, keeper, clock), seconds=ALERT_SECONDS)
        soon = now + timedelta(seconds=ALERT_SECONDS)
        scheduler.add_job(_beat, "interval", (state, keeper, clock), seconds=HEARTBEAT_SECONDS, next_run_time=soon)
        scheduler.start()
        log.info("running on %s", state)
        notify("READY=1")
        shown = ""
        while not clock.stop.wait(1) and keeper.ailment != "damaged":
            # A clock that is set back would leave the scheduler waiting for the difference.
            if scheduler.get_job(ticks.id).next_run_time > datetime.now(UTC) + timedelta(seconds=2 * TICK_SECONDS):
                for job in scheduler.get_jobs():
                    job.modify(next_run_time=datetime.now(UTC))
            if not _ailment(keeper, clock):
                notify("WATCHDOG=1")
            if shown != (shown := _standing(keeper, clock)):
                notify(f"STATUS={shown}")
        clock.stop.set()
        notify(f"STOPPING=1\nSTATUS={_standing(keeper, clock)}")
        scheduler.shutdown()
    if keeper.ailment:
        raise Problem(health.describe(state, keeper.ailment))
    log.info("stopped")


def _tick(keeper: Keeper, clock: _ServiceClock) -> None:
    with suppress(_Stopping):
        clock.sleep(0)
        keeper.tick()
        if keeper.ailment:
            clock.sleep(RETRY_SECONDS)


def _alert(state: Path, keeper: Keeper, clock: _ServiceClock) -> None:
    if _ailment(keeper, clock) == "stalled":
        log.error("stalled: no round has moved for %d seconds", time.monotonic() - clock.last_sign_of_life)
        keeper.alarm.sound("stalled", clock.now())
    elif not keeper.ailment:
        alerts.check(state, clock.now())


def _beat(state: Path, keeper: Keeper, clock: _ServiceClock) -> None:
    if keeper.has_worked and not _ailment(keeper, clock) and keeper.daemon.is_of_use:
        heartbeat.beat(state)


def _ailment(keeper: Keeper, clock: _ServiceClock) -> health.Ailment | None:
    return "stalled" if time.monotonic() - clock.last_sign_of_life >= STALLED_SECONDS else keeper.ailment


def _standing(keeper: Keeper, clock: _ServiceClock) -> str:
    """The line that `systemctl status` shows."""
    if ailment := _ailment(keeper, clock):
        return f"Cannot work: {health.WORDS[ailment]}"
    if not keeper.has_worked:
        return "In its first round"
    served = keeper.daemon.served
    stuck = ", ".join(name for name, is_served in served.items() if not is_served)
    return f"Games: {len(served)}" + (f". Stuck or stopped: {printable(stuck)}" if stuck else "")


def notify(message: str) -> None:
    address = os.environ.get("NOTIFY_SOCKET")
    if address:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)


class _JournalFormatter(logging.Formatter):
    """journald adds the time itself, and reads `<N>` at the start of a line as its priority."""

    def format(self, record: logging.LogRecord) -> str:
        text = printable(super().format(record))
        if "JOURNAL_STREAM" not in os.environ:
            return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {text}"
        priority = 3 if record.levelno >= logging.ERROR else 4 if record.levelno >= logging.WARNING else 6
        return "\n".join(f"<{priority}>{line}" for line in text.splitlines())


def log_to_stderr() -> None:
    """Only our own lines and others' errors: httpx would log URLs, which can hold session ids."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JournalFormatter())
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    logging.getLogger("threadmod").setLevel(logging.INFO)
