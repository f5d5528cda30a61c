import json
import logging
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from tests.postgame.tables import day_one, hammer
from tests.rig import PLAYERS
from threadmod.cli import threadmod
from threadmod.daemon import alerts
from threadmod.errors import Problem
from threadmod.practice.faults import Fault
from threadmod.store import games


class Pager(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"json://127.0.0.1:{self.server_port}/hunter2"
        self.status, self.messages, self.rung = 200, [], threading.Event()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.messages.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["message"])
        self.send_response(self.server.status)
        self.end_headers()
        self.server.rung.set()

    def log_message(self, *_):
        pass


def command(rig, *words, typed=None):
    arguments = ["alerts", *words, "--state", str(rig.stage.state)]
    return CliRunner().invoke(threadmod, arguments, input=typed, catch_exceptions=False).output


@pytest.fixture
def pager(rig):
    with Pager() as pager:
        threading.Thread(target=pager.serve_forever, args=(0.01,), daemon=True).start()
        command(rig, "add", typed=pager.url)
        yield pager
        pager.shutdown()


def heard(rig, pager, minutes=0):
    """Each check starts from the state folder alone, as after a restart."""
    rig.clock.sleep(minutes * 60)
    alerts.check(rig.stage.state, rig.clock.now())
    messages, pager.messages = pager.messages, []
    return "\n".join(messages)


@pytest.mark.long
def test_a_hammer_is_told_once(rig, pager):
    day_one(rig)
    heard(rig, pager)
    hammer(rig, "Dee")
    assert {"game: Day 1 has ended early: a hammer, a Shorten or your ruling.", "game: drafts wait for review."} <= set(
        heard(rig, pager).splitlines()
    )
    assert heard(rig, pager, minutes=60) == ""


def test_an_alert_ends_with_the_pages_address(rig, pager):
    rig.start()
    (rig.stage.state / "web-address").write_text("https://mod.example.test/\n")
    assert heard(rig, pager).splitlines()[-1] == "https://mod.example.test/"


@pytest.mark.long
def test_a_private_order_in_doubt_gives_nothing_away(rig, pager):
    day_one(rig)
    hammer(rig, "Dee")
    rig.send_all()
    rig.pm("Ann", "Investigate Sparkles")
    rig.pm("Cy", "Kill Bob")
    rig.pm("Eve", "I am the Cop, am I not?")
    rig.poll()
    games.change(rig.desk.db, "game", trouble="KeyError('Cy the Goon')")
    message = heard(rig, pager)
    assert "a question holds the phase" in message and "the game is stuck" in message
    assert not re.search("|".join([*PLAYERS, "Cop", "Goon", "Sparkles", "Kill", "receipt"]), message)


def test_a_burst_is_gathered_and_an_urgent_cause_waits_less(rig, pager):
    day_one(rig)
    rig.game.note("first", "Title", "Text")
    assert heard(rig, pager) == "game: a note waits."
    for number in range(5):
        rig.game.note(f"note {number}", "Title", "Text")
        assert heard(rig, pager, minutes=2) == ""
    assert heard(rig, pager, minutes=5) == "game: a note waits."
    games.change(rig.desk.db, "game", trouble="Broken.")
    assert heard(rig, pager, minutes=1) == ""
    assert heard(rig, pager, minutes=1) == "game: the game is stuck."


@pytest.mark.long
def test_each_long_outage_is_told_and_a_short_one_is_not(rig, pager):
    day_one(rig)
    for _ in range(2):
        rig.forum.faults.queue(Fault.UNAVAILABLE, times=1000)
        rig.wait(minutes=5)
        assert "bay12" not in heard(rig, pager)
        assert "bay12 has not answered" in heard(rig, pager, minutes=61)
        rig.forum.faults.clear()
        rig.poll()
        assert "bay12" not in heard(rig, pager)


def test_a_failed_login_is_told(rig, pager):
    day_one(rig)
    rig.board.member("Mod").password = "changed"
    rig.board.log_out()
    rig.poll()
    assert "bay12 is stopped: the login failed" in heard(rig, pager)


def test_a_failing_service_is_tried_again_later_and_its_url_is_never_logged(rig, pager, caplog):
    caplog.set_level(logging.INFO)
    rig.start()
    pager.status = 500
    assert "drafts wait" in heard(rig, pager)
    assert heard(rig, pager, minutes=5) == ""
    pager.status = 200
    assert "drafts wait" in heard(rig, pager, minutes=10)
    assert heard(rig, pager, minutes=60) == ""
    assert "not delivered" in caplog.text and "hunter2" not in caplog.text


def test_a_file_that_others_can_read_or_a_missing_extra_only_warns(rig, pager, caplog, monkeypatch):
    rig.start()
    (rig.stage.state / alerts.URLS_FILE).chmod(0o644)
    assert heard(rig, pager) == "" and "chmod 600" in caplog.text
    (rig.stage.state / alerts.URLS_FILE).chmod(0o600)
    monkeypatch.setitem(sys.modules, "apprise", None)
    assert heard(rig, pager, minutes=15) == "" and "`alerts` extra" in caplog.text


def test_the_command_lists_tests_and_clears(rig, pager):
    command(rig, "add", pager.url)
    assert command(rig) == "1. json://…\n"
    assert command(rig, "test") == "Sent.\n" and len(pager.messages) == 1
    pager.status = 500
    with pytest.raises(Problem, match="service 1 of 1"):
        command(rig, "test")
    with pytest.raises(Problem, match="does not know"):
        command(rig, "add", "nonsense")
    command(rig, "clear")
    assert "off" in command(rig)


@pytest.mark.long
def test_the_service_sends_alerts_and_outlives_a_failing_one(rig, pager):
    rig.start()
    rig.daemon.close()
    pager.status = 500
    with subprocess.Popen([sys.executable, "-m", "threadmod", "run", "--state", rig.stage.state]) as service:
        rung = pager.rung.wait(90)
        service.terminate()
    assert rung and service.returncode == 0


def test_drafts_that_go_out_by_themselves_are_not_told_of_at_the_start(rig, pager):
    rig.start(review={"default": "auto"})
    assert "drafts wait" not in heard(rig, pager)
