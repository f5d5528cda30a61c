"""Keyrings that are locked, dismissed or broken."""

import threading

import keyring
import pytest
from keyring.errors import KeyringLocked, NoKeyringError

from threadmod import in_keyring
from threadmod.credentials import find_password, store_password
from threadmod.forums.errors import NeedsModerator


def behave(monkeypatch, behaviour):
    for call in ("get_password", "set_password", "delete_password"):
        monkeypatch.setattr(keyring, call, lambda *_: behaviour())


def test_a_password_in_a_file_never_touches_the_keyring(tmp_path, monkeypatch):
    touched = []
    behave(monkeypatch, lambda: touched.append("keyring"))
    store_password(tmp_path, "bay12", "Mod", "in a file", in_file=True)
    assert (find_password(tmp_path, "bay12", "Mod"), touched) == ("in a file", [])


def test_a_later_password_in_the_keyring_replaces_the_file(tmp_path, monkeypatch):
    behave(monkeypatch, lambda: "in the keyring")
    store_password(tmp_path, "bay12", "Mod", "in a file", in_file=True)
    store_password(tmp_path, "bay12", "Mod", "in the keyring", in_file=False)
    assert find_password(tmp_path, "bay12", "Mod") == "in the keyring"


def test_a_prompt_that_nobody_answers_is_left_behind(tmp_path, monkeypatch):
    answered = threading.Event()
    behave(monkeypatch, answered.wait)
    monkeypatch.setattr(in_keyring, "KEYRING_SECONDS", 0.02)
    with pytest.raises(NeedsModerator, match=r"probably locked.*login bay12 --file"):
        find_password(tmp_path, "bay12", "Mod")
    answered.set()


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (KeyringLocked("Failed to unlock the collection!"), "prompt was dismissed"),
        (EOFError(), r"could not be opened \(EOFError\)"),
        (NoKeyringError(), "no password is stored"),
    ],
)
def test_why_the_keyring_gave_nothing(tmp_path, monkeypatch, error, words):
    def fail():
        raise error

    behave(monkeypatch, fail)
    with pytest.raises(NeedsModerator, match=words):
        find_password(tmp_path, "bay12", "Mod")
