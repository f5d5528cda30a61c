import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from threadmod.paths import shipped

needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd-analyze is not installed")


@pytest.mark.long
def test_the_service_reports_to_systemd_keeps_out_a_second_and_stops_cleanly(threadmod, state):
    with tempfile.TemporaryDirectory() as short, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"{short}/notify")
        systemd.settimeout(60)
        environment = os.environ | {"NOTIFY_SOCKET": f"{short}/notify", "JOURNAL_STREAM": "1:1"}
        command = [sys.executable, "-m", "threadmod", "run"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as daemon:
            try:
                assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
                assert "already running" in threadmod("run", "--once", ok=False).err
            finally:
                daemon.send_signal(signal.SIGTERM)
            assert daemon.stderr.read().splitlines()[-1] == "<6>stopped"
    assert daemon.returncode == 0


def verify(unit):
    done = subprocess.run(["systemd-analyze", "verify", "--recursive-errors=no", unit], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@needs_systemd
@pytest.mark.parametrize("name", sorted(unit.name for unit in shipped("systemd").iterdir()))
def test_the_shipped_units_verify(tmp_path, name):
    text = (shipped("systemd") / name).read_text()
    unit = tmp_path / "threadmod.service"
    unit.write_text(text.replace("/usr/local/bin/threadmod", str(Path(sys.executable).with_name("threadmod"))))
    verify(unit)


@needs_systemd
def test_the_installed_user_unit_has_this_copys_paths(threadmod, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    threadmod("install-service", "--state", tmp_path / "100% my games", "--web", "--proxy-host", "Mod.example")
    unit = tmp_path / "systemd/user/threadmod.service"
    assert f'/threadmod run --state "{tmp_path}/100%% my games"' in unit.read_text()
    verify(unit)
    page = unit.with_name("threadmod-web.service")
    assert "/threadmod review --web --proxy-host mod.example --state " in page.read_text()
    verify(page)
