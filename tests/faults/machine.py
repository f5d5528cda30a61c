"""The moderator's machine: the real daemon in a process of its own, restarted whenever it dies.

Run as a script, this is the supervisor. It warms up once and forks each daemon, because a cold start costs more than a
whole poll. The daemon takes one order a line, and is wrapped from outside so that it can be stopped at any step.
"""

import gc
import json
import logging
import mmap
import os
import resource
import signal
import sqlite3
import struct
import subprocess
import sys
import traceback
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path

import httpx
import jinja2

from threadmod.clerk import code_digest, recognition
from threadmod.clerk.replay import Replay
from threadmod.clerk.updater import Updater
from threadmod.daemon import actions, rounds
from threadmod.daemon.alarm import Alarm
from threadmod.daemon.core import Daemon
from threadmod.daemon.keeper import Keeper
from threadmod.daemon.restored import Search, Sighting
from threadmod.daemon.sender import Sender
from threadmod.desk.desk import Desk
from threadmod.forums.errors import ForumError, Refused
from threadmod.forums.session import Session
from threadmod.practice.stage import PASSWORD
from threadmod.rulesets import ruleset_names
from threadmod.store import accounts, evidence
from threadmod.store.database import Database
from threadmod.store.outbox import Attempt

WRITES = ("INSERT", "UPDATE", "DELETE", "COMMIT")


class SharedClock:
    """A fast clock in a mapped file, so that the forum and the daemon's process keep the same time."""

    def __init__(self, file, start=None):
        if start:
            file.write_bytes(struct.pack("d", start.timestamp()))
        with file.open("r+b") as opened:
            self._memory = mmap.mmap(opened.fileno(), 0)
        self.skew = 0  # Seconds by which this process's wall clock is wrong.
        self.asleep = 0  # Seconds that its monotonic clock has missed.

    def _true(self):
        return struct.unpack("d", self._memory)[0]

    def now(self):
        return datetime.fromtimestamp(self._true() + self.skew, UTC)

    def monotonic(self):
        return self._true() - self.asleep

    def sleep(self, seconds):
        self._memory[:] = struct.pack("d", self._true() + max(seconds, 0))


class Machine:
    """The harness's end."""

    def __init__(self, state, clock_file, sabotage=""):
        command = [sys.executable, __file__, str(state), str(clock_file), sabotage]
        self._supervisor = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        assert self._supervisor.stdout.readline(), "it failed to warm up"

    def order(self, **order):
        self._supervisor.stdin.write(json.dumps(order) + "\n")
        self._supervisor.stdin.flush()
        report = json.loads(self._supervisor.stdout.readline())
        assert "crash" not in report, report["crash"]
        return report

    def close(self):
        self._supervisor.communicate()


class Trap:
    """Springs at the nth step of one piece of work. A step is an SQL write, or either side of a request.

    Reads are not steps: a kill before one leaves the same state as a kill before the next write.
    """

    def __init__(self):
        self.arm(None, None, None)

    def arm(self, scope, step, effect):
        self.scope, self.step, self.effect = scope, step, effect
        self.inside, self.count = scope == "round", 0
        self.outcome = None

    def pass_a_step(self):
        if not self.inside or self.outcome:
            return
        self.count += 1
        if self.count == self.step and self.effect == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        elif self.count == self.step:
            self.outcome = "sprung"
            limit_file_size(0)

    def on_statement(self, sql):
        if sql.lstrip().startswith(WRITES):
            self.pass_a_step()

    def around_work(self, function, scope_of):
        @wraps(function)
        def counted(*arguments):
            if self.outcome or self.scope != scope_of(*arguments):
                return function(*arguments)
            self.inside, self.count = True, 0
            try:
                result = function(*arguments)
                self.pass_a_step()  # Just after its last commit.
            finally:
                self.inside = False
            if result is not False:
                self.outcome = self.outcome or "finished"
            return result

        return counted

    def around_request(self, function):
        @wraps(function)
        def counted(*arguments):
            self.pass_a_step()
            reply = function(*arguments)
            self.pass_a_step()
            return reply

        return counted


def limit_file_size(size):
    """At 0 the kernel refuses every write to a file, as it does when the disk is full."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def kind_of_sending(sender, draft):
    if draft.action != "post":
        return f"sending a {draft.action}"
    locked = sender.db.value("SELECT locked FROM topics WHERE chat IS ?", draft.chat)
    return "sending a post to a locked thread" if locked else "sending a post"


def time_out_when(is_slow, clock):
    """A real timeout takes thirty real seconds, so a closed connection is made to look like one."""
    send = httpx.HTTPTransport.handle_request

    def handle_request(transport, request):
        try:
            return send(transport, request)
        except httpx.RemoteProtocolError:
            if not is_slow():
                raise
            clock.sleep(30)
            raise httpx.ReadTimeout("timed out") from None

    httpx.HTTPTransport.handle_request = handle_request


def break_on_purpose(sabotage):
    """Take away one safeguard, to show that the comparison notices."""
    if sabotage == "never look":
        actions.Posting.look = actions.Messaging.look = lambda *_: actions.Found(False)
    elif sabotage == "assume it arrived":
        actions.Posting.look = actions.Messaging.look = lambda *_: actions.Found(True)
    elif sabotage == "outage is silence":
        read_inbox = rounds.read_inbox

        def read_or_assume_empty(running, line):
            try:
                read_inbox(running, line)
            except ForumError:
                accounts.change(running[0].db, line.site.name, line.account, inbox_read_to=line.now())

        rounds.read_inbox = read_or_assume_empty
    elif sabotage == "trust the backup":
        Search.claim = lambda search, draft: Sighting(actions.Found(False), Attempt(search.since, draft.body))
    elif sabotage == "blind to posts by hand":
        recognition.recognise = lambda _: None
    elif sabotage == "publish a failed PM":
        perform = actions.Messaging.perform

        def send_or_publish(action, game, line, draft, attempt):
            try:
                return perform(action, game, line, draft, attempt)
            except Refused:
                line.forum.post(game.topic, draft.subject, attempt.text)
                raise

        actions.Messaging.perform = send_or_publish


class LoudAlarm(Alarm):
    """It also tells the harness what was raised."""

    raised = ""

    def report(self, error, now):
        self.raised = traceback.format_exc()
        return super().report(error, now)


def serve(state, clock):
    """Returns when the harness has no more orders."""
    trap, order, keeper = Trap(), {}, None
    Updater.close = trap.around_work(Updater.close, lambda *_: "closing")
    Sender._send = trap.around_work(Sender._send, kind_of_sending)
    Session._request = trap.around_request(Session._request)
    time_out_when(lambda: order.get("slow"), clock)
    for line in sys.stdin.buffer.raw:  # Unbuffered, so that a kill takes no later order with it.
        order, report = json.loads(line), {}
        if order.get("die"):
            os.kill(os.getpid(), signal.SIGKILL)
        clock.skew, clock.asleep = order.get("skew", 0), order.get("asleep", 0)
        if keeper is None:
            keeper = Keeper(Daemon(state, clock, passwords=lambda *_: PASSWORD), LoudAlarm(state))
            keeper.daemon.db.run("PRAGMA synchronous = OFF")  # That matters when the power fails, not a process.
            keeper.daemon.db.connection.set_trace_callback(trap.on_statement)
        trap.arm(*order.get("trap") or (None, None, None))
        keeper.alarm.raised = ""
        keeper.tick(poll_now=order["poll"])
        limit_file_size(resource.RLIM_INFINITY)
        if keeper.alarm.raised and trap.outcome != "sprung" and keeper.ailment != order.get("expect"):
            report["crash"] = keeper.alarm.raised
        print(json.dumps(report | {"trap": trap.outcome, "ailment": keeper.ailment}), flush=True)


def warm_up(state, clock):
    """Do once what each new daemon would do again."""
    with Desk(state, clock) as desk:
        game = desk.game()
        environment = game.press._environment(game.site.escape)
        environment.bytecode_cache = jinja2.FileSystemBytecodeCache(str(Path(game.settings.templates).parent))
        for name in environment.list_templates(filter_func=lambda name: name.count(".") == 1):
            folder = name.partition("/")[0]
            if folder == game.settings.ruleset or folder not in ruleset_names():
                environment.get_template(name)
        code_digest.of(game)
        Session(game.site, clock).close()
    gc.freeze()
    return game


def keep_warm(game, warm_to):
    """Reading orders builds word lists, which later daemons then inherit. Returns how far the game has been read."""
    with suppress(sqlite3.DatabaseError), closing(Database(game.db.path)) as game.db:
        game.db.run("PRAGMA query_only = ON")
        arrived = evidence.last_arrival(game.db, game.name)
        if arrived != warm_to and game.phase.opened and not game.phase.closed:
            Replay(game, game.phase)
        return arrived
    return None


def supervise(state, clock_file, sabotage):
    clock = SharedClock(clock_file)
    logging.disable()
    break_on_purpose(sabotage)
    game, warm_to = warm_up(state, clock), None
    print("ready", flush=True)
    while True:
        if (child := os.fork()) == 0:
            serve(state, clock)
            os._exit(0)
        if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
            return
        warm_to = keep_warm(game, warm_to)
        print(json.dumps({"killed": True, "trap": "sprung"}), flush=True)


if __name__ == "__main__":
    supervise(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
