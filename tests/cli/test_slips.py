"""Ordinary slips and sick disks, met through the commands."""

import gzip
import os
import resource
import shlex
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from threadmod.clock import clock_for
from threadmod.daemon import backups, service
from threadmod.daemon.core import Daemon
from threadmod.daemon.keeper import keeping
from threadmod.store import backup, health
from threadmod.store.database import FILE_NAME


@pytest.fixture
def game(threadmod, forum, state):
    (state / "games").mkdir()
    (state / "games/village.toml").write_text(
        f'title = "Village"\nruleset = "mafia"\nsite = "bay12"\nthread = {forum.topic}\naccount = "Mod"\n'
        'players = ["Ann", "Bob", "Cy", "Dee", "Eve"]\n'
    )
    threadmod("login", "bay12", "Mod", "--file", typed="practice\n")
    threadmod("start")
    threadmod("run", "--once")
    return forum


class _Listener(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.heard.append(self.path + self.rfile.read(int(self.headers.get("Content-Length", 0))).decode())
        self.send_response(200)
        self.end_headers()

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def heard(threadmod):
    with HTTPServer(("127.0.0.1", 0), _Listener) as server:
        server.heard = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        threadmod("alerts", "add", f"json://127.0.0.1:{server.server_port}/alert")
        threadmod("alerts", "heartbeat", f"http://127.0.0.1:{server.server_port}/beat")
        yield server.heard
        server.shutdown()


def wipe(file, page):
    with file.open("r+b") as opened:
        opened.seek((page - 1) * 4096)
        opened.write(bytes(4096))


def root_page(state, table):
    with closing(sqlite3.connect(state / FILE_NAME)) as db:
        return db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone()[0]


@contextmanager
def no_room():
    """For this process alone."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_slip_in_a_profile_is_trouble_until_it_is_mended_and_the_game_can_be_paused(threadmod, game, state):
    profile = state / "sites/bay12.toml"
    sound, before = profile.read_text(), game.forum.requests
    profile.write_text(sound.replace("poll_minutes = 5", "poll_minutes = 0.5 #"))
    assert "poll_minutes" in threadmod("run", "--once", ok=False).err
    assert game.forum.requests > before
    assert "poll_minutes" in threadmod("status").out
    assert "Paused" in threadmod("rule", "pause").out
    profile.write_text(sound)
    threadmod("run", "--once")
    assert "poll_minutes" not in threadmod("status").out + threadmod("review", "--list").out


@pytest.mark.long
def test_a_slip_in_a_game_file_shows_in_status_without_its_words(threadmod, game, state):
    file = state / "games/village.toml"
    sound = file.read_text()
    file.write_text(f'{sound}[rules]\ndeal = {{ Ann = "Godfarther" }}\nday_hours = "Godfarther"\n')
    assert "The game file has a fault" in threadmod("run", "--once", ok=False).err
    shown = threadmod("status").out
    assert "Trouble: The game file has a fault" in shown and "Godfarther" not in shown
    file.write_text(sound)
    threadmod("run", "--once")
    assert "Trouble" not in threadmod("status").out


@pytest.mark.long
def test_any_command_that_meets_damage_gives_the_way_back(threadmod, game, state):
    wipe(state / FILE_NAME, root_page(state, "games"))
    for words in (["review", "--list"], ["rule", "pause"], ["log"]):
        assert "threadmod restore" in threadmod(*words, ok=False).err


@pytest.mark.long
def test_a_disk_that_cannot_be_written_is_told_once_and_stops_the_heartbeat(threadmod, game, heard):
    for _ in range(2):
        with no_room(), pytest.MonkeyPatch.context() as patch:
            patch.setattr("threadmod.clock.SkippingClock.sleep", lambda *_: None)
            assert "cannot work" in threadmod("run", "--once", ok=False).err
    assert len(heard) == 1 and "threadmod cannot work" in heard[0]
    assert "Trouble: The daemon cannot work" in threadmod("status").out
    threadmod("run", "--once")
    assert heard[-1] == "/beat" and "Trouble" not in threadmod("status").out


@pytest.mark.long
def test_a_restart_gives_no_heartbeat_until_a_round_has_worked(game, state, heard):
    """Or a daemon that stalls after every restart would keep the dead man's switch quiet for ever."""
    with keeping(state, clock_for(state)) as keeper:
        service._beat(state, keeper, service._ServiceClock())
        assert "/beat" not in heard and "Games" not in service._standing(keeper, service._ServiceClock())
        keeper.tick()
        service._beat(state, keeper, service._ServiceClock())
    assert heard[-1] == "/beat"


@pytest.mark.long
def test_a_fault_outside_every_game_is_told_without_its_words(threadmod, game, heard, monkeypatch):
    monkeypatch.setattr(Daemon, "tick", lambda *_, **__: {}["Cy is the Goon"])
    assert "Goon" not in threadmod("run", "--once", ok=False).err + heard[0]
    assert "a fault of its own" in threadmod("status").out


@pytest.mark.parametrize("table", ["games", pytest.param("deals", marks=pytest.mark.long)])
def test_the_way_back_from_a_damaged_database_works(threadmod, game, state, heard, table, tmp_path):
    wipe(state / FILE_NAME, root_page(state, table))
    assert "is damaged" in threadmod("backup", tmp_path / "b", ok=False).err and not (tmp_path / "b").exists()
    if table == "deals":  # No round reads it, so the next backup is what finds the damage.
        health.kept_backups(state)[0].rename(state / "backups/earlier.backup")
    advice = threadmod("run", "--once", ok=False).err
    assert "the database is damaged" in heard[0] and "/beat" not in heard
    assert "damaged" in threadmod("run", "--once", ok=False).err
    threadmod(*shlex.split(advice.split("`")[-2])[1:])
    threadmod("run", "--once")
    assert "paused" in threadmod("status").out and "Trouble" not in threadmod("status").out


@pytest.mark.long
def test_no_wiped_page_that_holds_anything_passes_the_check(game, state, tmp_path):
    game.desk.db.insert("log", game="village", time="now", text="a long text " * 2000)
    game.desk.db.run("VACUUM")
    whole = (state / FILE_NAME).read_bytes()
    for page in range(1, len(whole) // 4096 + 1):
        (tmp_path / "copy").write_bytes(whole)
        assert backup.is_sound(tmp_path / "copy")
        wipe(tmp_path / "copy", page)
        assert not backup.is_sound(tmp_path / "copy"), page


def test_a_few_backups_are_kept_and_a_spoilt_one_is_not_offered(game, state):
    db, keeper = game.desk.db, backups.Backups(game.desk.db)
    for day in range(1, 6):
        db.run("UPDATE phases SET closed = ? WHERE seq = 0", f"2030-01-0{day}T00:00:00+00:00")
        keeper.keep_up(game.clock.now())
    newest, second, third = health.kept_backups(state)
    assert [file.name[:8] for file in (newest, second, third)] == ["20300105", "20300104", "20300103"]
    assert gzip.decompress(newest.read_bytes()).startswith(b"SQLite") and newest.stat().st_mode & 0o077 == 0
    newest.write_bytes(newest.read_bytes()[:-100])
    assert second.name in health.way_back(state)


@pytest.mark.long
def test_a_backup_that_cannot_be_made_is_a_note_and_play_goes_on(threadmod, game, state, monkeypatch):
    health.kept_backups(state)[0].unlink()
    monkeypatch.setattr(backups, "ROOM_NEEDED", 10**15)
    threadmod("run", "--once")
    assert "nearly full" in threadmod("review", "--list").out


@pytest.mark.parametrize("url", ["ftp://127.0.0.1/x", "127.0.0.1/x", "http://", "http://127.0.0.1/a b"])
def test_a_heartbeat_must_be_a_web_address(threadmod, url):
    assert "starts with https://" in threadmod("alerts", "heartbeat", url, ok=False).err


@pytest.mark.long
def test_a_service_that_cannot_write_stops_feeding_the_watchdog(game, state):
    with tempfile.TemporaryDirectory() as short, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"{short}/notify")
        systemd.settimeout(60)
        limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$0" -m threadmod run', sys.executable]
        environment = os.environ | {"NOTIFY_SOCKET": f"{short}/notify"}
        with subprocess.Popen(limited, env=environment, stderr=subprocess.PIPE) as daemon:
            try:
                while not systemd.recv(999).startswith(b"STATUS=Cannot work"):
                    continue
                systemd.settimeout(3)
                with pytest.raises(TimeoutError):
                    systemd.recv(999)
            finally:
                daemon.terminate()
    assert daemon.returncode == 1


def test_a_page_in_the_home_of_nobody_is_refused_in_words(threadmod, game):
    assert "home of an unknown user" in threadmod("give", "~nobody-at-all/page.html", ok=False).err
