"""The try-out, on the practice forum."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from tests.practice.forum_rig import SITES, rigged
from threadmod.daemon.connection import Connection
from threadmod.daemon.tryout import TryOut
from threadmod.practice.board import Topic


@pytest.fixture
def try_out(tmp_path):
    def run(rig, account="Mod", password="practice", clock=None, **profile):
        site, clock = replace(rig.server.site, **profile), clock or rig.clock
        with (
            closing(Connection(tmp_path / "member", site, account, clock, lambda: password)) as member,
            closing(Connection(tmp_path / "guest", site, account, clock, None)) as guest,
        ):
            trial = TryOut(member, guest, rig.topic)
            rig.plan = "\n".join(trial.plan())
            return {finding.step: finding for finding in trial.findings()}

    return run


def steps(findings, result):
    return [step for step, finding in findings.items() if finding.result == result]


@pytest.mark.parametrize("site", SITES)
def test_everything_works_and_only_what_was_announced_is_written(site, try_out):
    with rigged(site) as rig:
        findings = try_out(rig)
        assert steps(findings, "failed") == []
        assert steps(findings, "skipped") == ([] if site == "mafiascum" else ["private topic"])
        assert len(rig.replies()) == 2 and not rig.board.topics[rig.topic].locked
        (pm,) = rig.board.inbox("Mod")
        assert pm.subject in rig.plan
        assert len(rig.board.topics) - 1 == rig.plan.count("private topic")


def test_a_failed_lock_gives_advice_and_a_page_without_secrets_and_the_rest_goes_on(try_out):
    with rigged("mafiascum") as rig:
        rig.board.limits.style, rig.board.limits.style_is_forced = "mafScum", True
        rig.board.edit(rig.board.posts(rig.topic)[0].id, "Thistledown is the Goon")
        findings = try_out(rig)
    assert (steps(findings, "failed"), steps(findings, "skipped")) == (["lock"], ["post while locked", "unlock"])
    lock = findings["lock"]
    assert "Choose mafBlack" in lock.detail and "by-hand locking" in lock.advice
    assert "styles/mafScum/" in lock.page and 'class="content"' in lock.page
    assert not any(secret in lock.page for secret in ("Thistledown", "Quarry", "Mod", "127.0.0.1"))


@pytest.mark.parametrize("site", SITES)
def test_a_wrong_password_is_sent_once_and_the_thread_is_read_as_a_guest(site, try_out):
    with rigged(site) as rig:
        findings = try_out(rig, password="wrong")
        assert (rig.board.member("Mod").failed_logins, rig.replies()) == (1, [])
    assert steps(findings, "failed") == ["log in"] and "as a guest" in findings["read"].detail


def test_a_wrong_time_zone_and_a_wrong_escape_are_named(try_out):
    with rigged("bay12") as rig:
        findings = try_out(rig, time_zone="Europe/Berlin")
    assert steps(findings, "failed") == ["time zone"]
    assert "UTC-06:00, but Europe/Berlin is at UTC+01:00" in findings["time zone"].detail
    with rigged("mafiascum") as rig:
        assert "Check `charset` and `escape`" in try_out(rig, escape="entities")["post"].detail


def test_a_wrong_clock_and_a_private_topic_that_is_public(try_out, monkeypatch):
    class Slow:
        def __getattr__(self, name):
            return getattr(rig.clock, name)

        def now(self):
            return rig.clock.now().replace(hour=14)

    monkeypatch.setattr(Topic, "admits", lambda topic, member: True)
    with rigged("mafiascum") as rig:
        findings = try_out(rig, clock=Slow())
    assert steps(findings, "failed") == ["private topic", "clock"]
    assert "60 minutes ahead" in findings["clock"].detail
