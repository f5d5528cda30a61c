import io
import os
import sys
from types import SimpleNamespace

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail
from keyring.errors import PasswordDeleteError

from threadmod.cli import main
from threadmod.clock import SkippingClock
from threadmod.practice.stage import Stage
from threadmod.sites import load_site


class MemoryKeyring(KeyringBackend):
    priority = 1

    def __init__(self):
        self.stored = {}

    def get_password(self, service, name):
        return self.stored.get((service, name))

    def set_password(self, service, name, password):
        self.stored[service, name] = password

    def delete_password(self, service, name):
        if self.stored.pop((service, name), None) is None:
            raise PasswordDeleteError


@pytest.fixture(autouse=True)
def no_keyring():
    """The tests never touch the keyring of whoever runs them."""
    keyring.set_keyring(fail.Keyring())


@pytest.fixture
def memory_keyring(no_keyring):
    keyring.set_keyring(MemoryKeyring())
    return keyring.get_keyring()


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def threadmod(state, monkeypatch, capsys):
    """Run the command on `state`, with `typed` as its standard input."""
    monkeypatch.setenv("THREADMOD_STATE", str(state))
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setattr(os, "umask", lambda mask: 0)

    def run(*words, typed="", ok=True):
        monkeypatch.setattr(sys, "argv", ["threadmod", *map(str, words)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        try:
            main()
            code = 0
        except SystemExit as stop:
            code = stop.code or 0
        out, err = capsys.readouterr()
        assert (code == 0) == ok, err or out
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def forum(state):
    """A practice Bay12 with a thread and its members. The commands share its clock, which skips every wait."""
    clock = SkippingClock(state)
    clock.sleep(0)
    with Stage(state, load_site("bay12"), clock) as stage:
        for name in ("Mod", "Ann", "Bob", "Cy", "Dee", "Eve"):
            stage.member(name)
        stage.topic = stage.board.start_topic("Mod", "Village", "Welcome")
        stage.url = f"{stage.forum.site.url}index.php?topic={stage.topic}.0"
        yield stage
