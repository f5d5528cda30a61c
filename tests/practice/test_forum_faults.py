"""Each injected fault, met by the real adapters: what they report must match what the forum stored."""

import itertools

import pytest

from tests.practice.forum_rig import SITES, rigged
from threadmod.forums.errors import ForumError, NeedsModerator, ReplyLost, TooSoon, Unavailable
from threadmod.practice.faults import Fault

CARRIED_OUT = [Fault.LOST_REPLY, Fault.GATEWAY_TIMEOUT, Fault.CUT_OFF]
OUTAGES = [Fault.DROPPED, Fault.UNAVAILABLE, Fault.MAINTENANCE, Fault.TRUNCATED, *CARRIED_OUT]


@pytest.fixture(params=SITES)
def rig(request):
    with rigged(request.param) as rig:
        rig.mod.whoami()
        yield rig


def sends(request):
    return request.is_send


def test_no_outage_reads_as_an_empty_thread_or_inbox(rig):
    for fault, read in itertools.product(OUTAGES, (rig.read, rig.inbox)):
        rig.faults.queue(fault, times=9)
        with pytest.raises(Unavailable):
            read()
        rig.faults.clear()
    assert len(rig.read()) == 1


def test_a_read_survives_one_dropped_connection(rig):
    rig.faults.queue(Fault.DROPPED)
    assert len(rig.read()) == 1
    assert [fault for fault, _ in rig.faults.fired] == [Fault.DROPPED]


def test_retry_after_is_obeyed(rig):
    rig.faults.retry_after = 300
    rig.faults.queue(Fault.RATE_LIMITED, sends)
    with pytest.raises(TooSoon) as refusal:
        rig.mod.post(rig.topic, "Count", "Count")
    served = rig.server.requests
    with pytest.raises(Unavailable):
        rig.read()
    assert (refusal.value.wait, rig.server.requests, rig.replies()) == (300, served, [])


def test_a_bot_challenge_needs_the_moderator(rig):
    rig.faults.queue(Fault.CHALLENGE)
    with pytest.raises(NeedsModerator, match="challenge"):
        rig.read()


@pytest.mark.parametrize("fault", CARRIED_OUT)
def test_a_lost_reply_can_be_settled_by_looking(rig, fault):
    opening, since = rig.read()[0], rig.clock.now()
    rig.faults.queue(fault, sends, times=2)
    with pytest.raises(ReplyLost):
        rig.mod.post(rig.topic, "Count", "Vote Count 1.1", after=opening.id)
    with pytest.raises(ReplyLost):
        rig.mod.send_pm(rig.member("Ann"), "Your role", "Cop")
    assert [post.html for post in rig.read()[1:]] == ["Vote Count 1.1"]
    assert rig.mod.pm_was_sent(rig.member("Ann"), "Your role", since) is True


def test_a_pm_that_never_arrived_is_not_found(rig):
    since = rig.clock.now()
    rig.faults.queue(Fault.DROPPED, sends)
    with pytest.raises(ReplyLost):
        rig.mod.send_pm(rig.member("Ann"), "Your role", "Cop")
    assert rig.mod.pm_was_sent(rig.member("Ann"), "Your role", since) is False


def test_a_logout_is_mended_while_reading_and_while_sending(rig):
    rig.board.send_pm("Ann", "Mod", "Night 1", "Kill Bob")
    rig.board.log_out("Mod")
    assert [message.html for message in rig.inbox().messages] == ["Kill Bob"]
    rig.faults.queue(Fault.LOGOUT, sends)
    rig.mod.post(rig.topic, "Day 2", "Bob died.")
    assert (rig.replies(), len(rig.faults.fired)) == (["Bob died."], 1)


def test_the_hooks_see_a_send_before_and_after_it_is_stored(rig):
    seen = []
    rig.faults.before = lambda request: request.is_send and seen.append(rig.replies())
    rig.faults.after = lambda request, response: request.is_send and seen.append((rig.replies(), response.status))
    rig.mod.post(rig.topic, "Count", "Count")
    assert seen == [[], (["Count"], 302)]


def post(rig, text):
    rig.mod.post(rig.topic, "Count", text)


def post_while_locked(rig, text):
    rig.board.topics[rig.topic].locked = True
    rig.mod.post(rig.topic, "Count", text)


def post_after_a_logout(rig, text):
    rig.board.log_out("Mod")
    rig.mod.post(rig.topic, "Count", text)


def send_pm(rig, text):
    rig.mod.send_pm(rig.member("Ann"), text, text)


LONG_SWEEPS = [pytest.param(send, marks=pytest.mark.long) for send in (post, post_while_locked, post_after_a_logout)]


@pytest.mark.parametrize("send", [send_pm, *LONG_SWEEPS])
def test_whichever_request_fails_the_outcome_reported_is_true(rig, send):
    """Success means stored once, `ReplyLost` at most once, and any other error not at all."""
    for fault in Fault:
        for step in itertools.count():
            text, fired, doomed = f"{fault.name} {step}", len(rig.faults.fired), rig.server.requests + step
            rig.faults.queue(fault, lambda _, doomed=doomed: rig.server.requests == doomed)
            try:
                send(rig, text)
                allowed = {1}
            except ReplyLost:
                allowed = {0, 1}
            except ForumError:
                allowed = {0}
            assert sum(stored.bbcode == text for stored in rig.board.log) in allowed, text
            rig.faults.clear()
            rig.clock.sleep(600)
            if len(rig.faults.fired) == fired:
                assert step > 1
                break
