"""One fault at a time, in one process. `test_whole_games` mixes them, and kills the daemon for real."""

import sqlite3
from datetime import UTC, datetime, timedelta

import pytest

from tests.rig import ROLES
from threadmod.daemon import rounds
from threadmod.daemon.core import Daemon
from threadmod.desk import review
from threadmod.errors import Problem
from threadmod.forums.errors import Held
from threadmod.forums.smf.forum import Smf
from threadmod.practice.faults import Fault
from threadmod.practice.stage import PASSWORD
from threadmod.store import accounts, outbox

PLAYERS = ["Ann", "Bob", "Cy", "Dee", "Eve"]


class Killed(BaseException):
    pass


def is_send(request):
    return request.is_send


def begin(rig, **rules):
    """Day 1, with the role PMs rejected to save time. Ann is the Cop and Cy the Goon."""
    rules = {"roles": list(ROLES.values()), "deal": ROLES, "confirm_hours": 0} | rules
    quiet = {"counts": {"new_page": False, "every_hours": 0}, "notices": {"hours_before": []}}
    rig.start(players=PLAYERS, rules=rules, activity={"prod_hours": 0, "remind_hours": 0}, **quiet)
    for draft in rig.drafts:
        if not draft.opens:
            review.reject(rig.desk, draft.serial)
    rig.desk.db.run("UPDATE notes SET dismissed = 1 WHERE key LIKE 'rejected %'")
    rig.send_all()
    return rig


def approve(rig):
    assert review.approve_all(rig.desk, None)[0]


def a_count_is_approved(rig):
    post = begin(rig).vote("Ann", "Bob")
    rig.poll()
    rig.rule("count")
    approve(rig)
    return post


def a_receipt_is_approved(rig):
    begin(rig, start="night").pm("Ann", "check Cy")
    rig.poll()
    approve(rig)


def counts(rig):
    return [post.bbcode for post in rig.posted if post.subject.startswith("Vote Count")]


def hammer(rig):
    return [rig.vote(voter, "Eve") for voter in ("Ann", "Bob", "Cy")]


def recover(rig):
    rig.forum.faults.clear()
    rig.forum.faults.before = rig.forum.faults.after = None
    rig.wait(minutes=10)


def phase(rig):
    return rig.game.phase.plan.name


def quick(*wanted):
    """Every fault but the bot challenge, which has a test of its own. Only those wanted run by default."""
    faults = [fault for fault in Fault if fault is not Fault.CHALLENGE]
    return [fault if fault in wanted else pytest.param(fault, marks=pytest.mark.long) for fault in faults]


@pytest.mark.parametrize("fault", quick(Fault.DELAYED))
def test_a_post_goes_out_once(either_site, fault):
    rig = either_site
    a_count_is_approved(rig)
    rig.forum.faults.queue(fault, is_send)
    rig.poll()
    rig.poll()
    recover(rig)
    assert rig.forum.faults.fired
    assert (len(counts(rig)), outbox.pending(rig.desk.db, "game")) == (1, [])


@pytest.mark.parametrize("fault", quick(Fault.DROPPED))
def test_a_pm_goes_out_once(either_site, fault):
    rig = either_site
    a_receipt_is_approved(rig)
    rig.forum.faults.queue(fault, is_send)
    rig.poll()
    recover(rig)
    assert rig.forum.faults.fired
    assert (len(rig.inbox("Ann")), outbox.pending(rig.desk.db, "game")) == (1, [])


@pytest.mark.parametrize("fault", quick(Fault.MAINTENANCE))
def test_an_inbox_that_cannot_be_read_is_not_silence(either_site, fault):
    rig = begin(either_site, start="night")
    rig.pm("Cy", "kill Dee")
    rig.forum.faults.queue(fault, lambda request: "=pm" in request.url, times=1000)
    rig.pass_the_deadline()
    assert phase(rig) == "Night 0"
    rig.desk.db.run("UPDATE accounts SET halted = NULL")
    recover(rig)
    assert "Dee" in next(draft.body for draft in rig.drafts if draft.opens).partition("Day 1")[0]


@pytest.mark.long
def test_a_bot_challenge_stops_the_site(rig):
    begin(rig).forum.faults.queue(Fault.CHALLENGE)
    rig.poll()
    asked = rig.forum.requests
    rig.wait(hours=2)
    assert rig.forum.requests == asked
    assert "bay12 is stopped" in rig.notes[0]


@pytest.mark.long
def test_one_login_that_does_not_last_does_not_stop_the_site(rig):
    begin(rig).forum.faults.queue(Fault.LOGOUT, times=4)
    rig.poll()
    assert accounts.get(rig.desk.db, "bay12", "Mod").failure is None


@pytest.mark.long
def test_a_post_held_for_approval_is_asked_about_and_not_resent(rig, monkeypatch):
    a_count_is_approved(rig)
    tries = []

    def hold(*_, **__):
        tries.append(1)
        raise Held("the forum says: it will need to be approved by a moderator")

    monkeypatch.setattr(Smf, "post", hold)
    rig.poll()
    rig.wait(hours=1)
    assert (len(tries), [draft.status for draft in rig.drafts]) == (1, ["unknown"])


@pytest.mark.long
def test_a_count_that_never_arrived_is_dropped_once_the_day_is_over(rig):
    a_count_is_approved(rig)
    rig.forum.faults.queue(Fault.DROPPED, is_send)
    rig.poll()
    hammer(rig)
    rig.send_all()
    assert phase(rig) == "Night 1"
    recover(rig)
    assert counts(rig) == []


@pytest.mark.long
def test_a_lost_count_is_not_mistaken_for_a_lost_post_much_like_it(rig):
    a_count_is_approved(rig)
    rig.forum.faults.queue(Fault.DROPPED, is_send)
    rig.poll()
    (count,) = outbox.pending(rig.desk.db, "game")
    hammer(rig)
    rig.poll()
    review.edit(rig.desk, rig.drafts[0].serial, f"Final {count.body}")
    approve(rig)
    rig.forum.faults.queue(Fault.LOST_REPLY, is_send)
    rig.poll()
    recover(rig)
    assert [post.subject for post in rig.posted[-3:]] == ["Day 1", "Day 1 Final Vote Count", "Night 1"]


@pytest.mark.long
def test_a_thread_unlocked_for_a_post_is_locked_again_even_in_a_paused_game(rig):
    hammer(begin(rig, lock_at_hammer=True, lock_at_night=True))
    rig.poll()
    review.approve(rig.desk, rig.drafts[0].serial)
    rig.poll()
    thread, sleep = rig.board.topics[rig.game.topic], rig.clock.sleep
    assert thread.locked

    def die_once_it_is_unlocked(seconds):
        if not thread.locked:
            raise Killed
        sleep(seconds)

    approve(rig)
    rig.clock.sleep = die_once_it_is_unlocked
    with pytest.raises(Killed):
        rig.poll()
    rig.clock.sleep = sleep
    rig.rule("pause")
    rig.restart()
    rig.poll()
    assert thread.locked


@pytest.mark.parametrize("limit", [{"flood_seconds": 3000}, {"pms_per_hour": 1}], ids=str)
@pytest.mark.long
def test_flood_and_hourly_limits_only_delay(rig, limit):
    a_receipt_is_approved(rig)
    rig.poll()
    vars(rig.board.limits).update(limit)
    rig.pm("Cy", "kill Dee")
    rig.send_all()
    assert not rig.inbox("Cy")
    rig.wait(minutes=70)
    assert len(rig.inbox("Cy")) == 1


@pytest.mark.long
def test_a_players_full_inbox_is_reported(rig):
    a_receipt_is_approved(rig)
    rig.board.send_pm("Bob", "Ann", "Hello", "Hello")
    rig.board.limits.inbox_size = 1
    rig.poll()
    assert [(draft.status, "full" in draft.error) for draft in rig.drafts] == [("failed", True)]


@pytest.mark.long
def test_the_moderators_full_inbox_holds_the_night(either_site):
    rig = begin(either_site, start="night")
    rig.board.limits.inbox_size = 1
    rig.pm("Ann", "check Cy")
    if rig.forum.site.software == "phpbb":
        rig.pm("Cy", "kill Dee")
    rig.pass_the_deadline()
    assert phase(rig) == "Night 0"
    assert "inbox is full" in rig.questions[0].question.text


@pytest.mark.parametrize("change", ["edit", "vote", "delete"])
@pytest.mark.long
def test_an_approved_count_that_has_gone_stale_is_not_sent(either_site, change):
    rig = either_site
    post = a_count_is_approved(rig)
    if change == "edit":
        rig.board.edit(post.id, post.bbcode.replace("Bob", "Dee"))
    elif change == "delete":
        rig.board.delete(post.id)
    else:
        rig.vote("Ann", "Dee")
    rig.daemon.tick()
    assert counts(rig) == []
    rig.send_all()
    assert "[b]Bob[/b] (1)" not in counts(rig)[0]


@pytest.mark.long
def test_votes_survive_deletions_and_renames(either_site):
    rig = begin(either_site)
    spam = [rig.post("Onlooker", "Cheap watches!") for _ in range(30)]
    rig.vote("Ann", "Eve")
    rig.poll()
    rig.board.rename("Ann", "Annabel")
    rig.vote("Bob", "Eve")
    for post in spam:
        rig.board.delete(post.id)
    rig.vote("Cy", "Eve")
    rig.poll()
    assert (phase(rig), rig.game.roster.name(0)) == ("Night 1", "Annabel")


@pytest.mark.long
def test_a_rename_does_not_repeat_a_receipt_that_gave_the_old_name(rig):
    a_receipt_is_approved(rig)
    rig.pm("Cy", "kill Dee")
    rig.send_all()
    rig.board.rename("Cy", "Cyrus")
    rig.pm("Cyrus", "kill Eve")
    rig.send_all()
    assert (rig.game.roster.name(2), len(rig.inbox("Ann")), len(rig.inbox("Cyrus"))) == ("Cyrus", 1, 2)


class WrongClock:
    def __init__(self, true, skew=timedelta()):
        self.true, self.skew, self.missed, self.sleep = true, skew, 0, true.sleep

    def now(self):
        return self.true.now() + self.skew

    def monotonic(self):
        return self.true.monotonic() - self.missed


def run_on(rig, clock):
    rig.daemon.close()
    rig.daemon = Daemon(rig.stage.state, clock, lambda *_: PASSWORD)
    rig.poll()


@pytest.mark.long
def test_a_clock_that_runs_ahead_ends_nothing(rig):
    a_count_is_approved(rig)
    run_on(rig, WrongClock(rig.clock, timedelta(days=30)))
    assert (phase(rig), len(counts(rig))) == ("Day 1", 1)


@pytest.mark.long
def test_a_clock_that_runs_behind_lets_no_late_edit_in(rig):
    post = begin(rig).vote("Ann", "Bob")
    run_on(rig, WrongClock(rig.clock, timedelta(days=-30)))
    rig.clock.sleep(timedelta(days=4).total_seconds())
    rig.board.edit(post.id, post.bbcode.replace("Bob", "Dee"))
    rig.poll()
    assert phase(rig) == "Day 1"
    assert "after the end of Day 1" in rig.questions[0].question.text


@pytest.mark.long
def test_a_laptop_that_wakes_reads_the_forum_before_it_sends(rig):
    begin(rig, start="night").pm("Ann", "check Cy")
    run_on(rig, clock := WrongClock(rig.clock))
    approve(rig)
    rig.clock.sleep(missed := timedelta(days=4).total_seconds())
    clock.missed = missed
    rig.daemon.tick()
    assert (phase(rig), rig.inbox("Ann")) == ("Day 1", [])


@pytest.mark.long
def test_after_downtime_a_vote_counts_by_when_it_was_posted(either_site):
    rig = begin(either_site)
    rig.vote("Ann", "Bob")
    rig.clock.sleep(timedelta(days=4).total_seconds())
    hammer(rig)
    rig.restart()
    rig.wait(days=3)
    assert next(draft.body for draft in rig.drafts if draft.opens).startswith("[b]Bob[/b] has been eliminated")


@pytest.mark.long
def test_the_hour_that_comes_twice_does_not_make_a_late_vote_timely(rig):
    clocks_go_back = datetime(2027, 11, 7, 7, tzinfo=UTC)
    rig.clock.sleep((clocks_go_back - timedelta(hours=72, minutes=20) - rig.clock.now()).total_seconds())
    begin(rig).vote("Ann", "Bob")
    assert timedelta() < clocks_go_back - rig.game.phase.due < timedelta(minutes=20)
    rig.clock.sleep((clocks_go_back + timedelta(minutes=5) - rig.clock.now()).total_seconds())
    hammer(rig)
    rig.poll()
    assert next(draft.body for draft in rig.drafts if draft.opens).startswith("[b]Bob[/b] has been eliminated")


@pytest.mark.long
def test_a_disk_that_fills_up_after_the_forum_accepted(rig):
    a_count_is_approved(rig)
    rig.forum.faults.after = lambda request, _: request.is_send and rig.daemon.db.run("PRAGMA query_only = ON")
    with pytest.raises(sqlite3.Error):
        rig.poll()
    rig.daemon.db.run("PRAGMA query_only = OFF")
    recover(rig)
    assert (len(counts(rig)), outbox.pending(rig.desk.db, "game")) == (1, [])


def test_a_second_daemon_is_refused(rig):
    with pytest.raises(Problem, match="already running"):
        rig.stage.daemon()


@pytest.mark.long
def test_a_draft_rejected_while_the_daemon_rereads_is_not_sent(rig):
    a_count_is_approved(rig)
    (count,) = outbox.ready(rig.desk.db, "game")

    def reject(_):
        rig.forum.faults.before = None
        review.reject(rig.desk, count.serial)

    rig.forum.faults.before = reject
    rig.daemon.tick()
    assert (rig.forum.faults.before, counts(rig)) == (None, [])


def test_a_page_that_trips_the_adapter_is_an_outage_not_a_crash(rig, monkeypatch):
    rig.start()
    monkeypatch.setattr(rounds, "read_inbox", lambda *_: 1 / 0)
    rig.poll()
    assert "ZeroDivisionError" in accounts.get(rig.desk.db, "bay12", "Mod").failure
