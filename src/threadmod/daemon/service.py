"""The daemon as a systemd service: a scheduler, a watchdog and a clean stop."""

import logging
import os
import signal
import socket
import sqlite3
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from apscheduler.schedulers.background import BackgroundScheduler

from threadmod.clock import SystemClock
from threadmod.daemon import alerts
from threadmod.daemon.core import Daemon
from threadmod.drafting.escaping import printable

log = logging.getLogger(__name__)

TICK_SECONDS = 5
ALERT_SECONDS = 20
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
    clock = _ServiceClock()
    for stop_signal in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop_signal, lambda *_: clock.stop.set())
    with Daemon(state, clock) as daemon:
        scheduler = BackgroundScheduler(timezone=UTC)
        job = scheduler.add_job(
            _tick,
            "interval",
            (daemon, clock),
            seconds=TICK_SECONDS,
            next_run_time=datetime.now(UTC),
            misfire_grace_time=None,
        )
        # A job of its own, so that a slow alert service delays no poll, and a slow forum no alert.
        alerting = scheduler.add_job(
            lambda: alerts.check(state, clock.now()), "interval", seconds=ALERT_SECONDS, misfire_grace_time=None
        )
        scheduler.start()
        log.info("running on %s", state)
        notify("READY=1")
        while not clock.stop.wait(1):
            # A clock that is set back would leave the scheduler waiting for the difference.
            if scheduler.get_job(job.id).next_run_time > datetime.now(UTC) + timedelta(seconds=2 * TICK_SECONDS):
                for each in (job, alerting):
                    each.modify(next_run_time=datetime.now(UTC))
            if time.monotonic() - clock.last_sign_of_life < STALLED_SECONDS:
                notify("WATCHDOG=1")
        notify("STOPPING=1")
        scheduler.shutdown()
    log.info("stopped")


def _tick(daemon: Daemon, clock: _ServiceClock) -> None:
    try:
        clock.sleep(0)
        daemon.tick()
    except _Stopping:
        pass
    except (sqlite3.Error, OSError) as error:
        log.error("the state folder cannot be written (%s); nothing is sent until it can", error)
        with suppress(_Stopping):
            clock.sleep(60)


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
