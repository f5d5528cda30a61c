"""A systemd credential that the forum no longer takes."""

import pytest

from threadmod.credentials import find_password, password_file, store_password
from threadmod.daemon.core import Daemon
from threadmod.desk import accounts
from threadmod.practice.stage import PASSWORD


@pytest.fixture
def stale(either_site, tmp_path, monkeypatch):
    """The daemon seeks its own password, and finds only the credential."""
    rig, state = either_site, either_site.stage.state
    site = rig.start().site.name
    password_file(state, site, "Mod").unlink(missing_ok=True)
    rig.credential = tmp_path / f"{site}.mod"
    rig.credential.write_text("last year's")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    monkeypatch.setattr("keyring.get_password", lambda *_: None)
    rig.daemon.close()
    rig.daemon = Daemon(state, rig.clock)
    return rig


@pytest.mark.long
def test_a_password_that_is_typed_afterwards_is_used(stale):
    stale.poll()
    told = accounts.why_stopped(stale.game)
    accounts.try_again(stale.game, PASSWORD)
    stale.send_all()
    assert stale.inbox("Ann") and "systemd credential" in told


@pytest.mark.long
def test_a_password_that_was_typed_before_is_tried_next(stale):
    store_password(stale.stage.state, stale.game.site.name, "Mod", PASSWORD, in_file=True)
    stale.poll()
    stale.send_all()
    assert stale.inbox("Ann")


@pytest.mark.long
def test_two_wrong_passwords_stop_the_account_and_again_goes_back_to_the_credential(stale):
    state, site = stale.stage.state, stale.game.site.name
    store_password(state, site, "Mod", "also wrong", in_file=True)
    stale.poll()
    stale.poll()
    assert "--again" in accounts.why_stopped(stale.game) and find_password(state, site, "Mod") == "also wrong"
    stale.credential.write_text(PASSWORD)
    accounts.resume(stale.desk.db, site, None)
    stale.send_all()
    assert stale.inbox("Ann")
