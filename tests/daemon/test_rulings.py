from datetime import UTC, datetime, timedelta

import pytest

from tests.daemon.town import day_one, drafts, hammer, living, night_one
from tests.rig import PLAYERS
from threadmod.desk import history, review
from threadmod.errors import Problem

pytestmark = pytest.mark.long


def test_a_vote_set_by_hand_can_hammer_and_is_logged_with_its_reason(rig):
    hammer(day_one(rig), "Gus", ["Ann", "Bob", "Eve"])
    rig.poll()
    rig.rule("vote", "Fay", "Gus", reason="she cannot post in colour")
    rig.send_all()
    assert "Gus" not in living(rig)
    assert any("she cannot post in colour" in each.text for each in history.history(rig.game, secrets=False))


def test_an_alias_applies_to_earlier_posts(rig):
    hammer(day_one(rig), "Zorblax")
    rig.poll()
    rig.rule("alias", "Zorblax", "Gus")
    rig.send_all()
    assert "Gus" not in living(rig)


def test_kill_and_revive(rig):
    day_one(rig).rule("kill", "Dee")
    assert "Dee" not in living(rig)
    rig.rule("revive", "Dee")
    assert "Dee" in living(rig)


def test_an_order_that_came_by_discord(rig):
    assert "Eve" in night_one(rig).rule("order", "Cy", "kill", "eve")
    rig.pass_the_deadline()
    rig.send_all()
    assert "Eve" not in living(rig)


def test_the_log_keeps_orders_secret_unless_asked(rig):
    night_one(rig).rule("order", "Cy", "kill", "Eve")
    public, whole = ("\n".join(each.text for each in history.history(rig.game, secrets=s)) for s in (False, True))
    assert "kill eve" not in public.lower()
    assert "kill on Eve" in whole


def test_a_replacement_takes_the_slot_and_the_old_holder_loses_it(rig):
    day_one(rig).vote("Ann", "Gus")
    rig.poll()
    rig.rule("replace", "Ann", rig.stage.member("Zoe"))
    rig.vote("Ann", "Dee")
    hammer(rig, "Gus", ["Bob", "Eve", "Fay"])
    rig.send_all()
    assert living(rig) == ["Zoe", "Bob", "Cy", "Dee", "Eve", "Fay"]


@pytest.mark.parametrize(
    "written", ["2027-01-09 18:00", "9 January 2027 6pm", "Jan 9, 2027 18:00", "2027-01-10T00:00Z"]
)
def test_a_deadline_is_read_in_the_games_zone(rig, written):
    day_one(rig, time_zone="America/Chicago").rule("deadline", *written.split())
    assert rig.game.phase.due == datetime(2027, 1, 10, tzinfo=UTC)


def test_a_pause_stops_the_clock(rig):
    due = day_one(rig).game.phase.due
    rig.rule("pause")
    rig.wait(days=5)
    assert not drafts(rig, "phase")
    rig.rule("resume")
    assert timedelta(days=5) < rig.game.phase.due - due < timedelta(days=5, minutes=5)


def test_ending_a_phase_early(rig):
    day_one(rig).vote("Ann", "Dee")
    rig.rule("end")
    rig.send_all()
    assert "Dee" not in living(rig)


def test_a_reopened_day_closes_as_the_new_ruling_says(rig):
    hammer(day_one(rig), "Gus")
    rig.poll()
    rig.rule("reopen")
    assert not drafts(rig, "phase")
    rig.rule("vote", "Fay")
    rig.rule("resume")
    rig.send_all()
    assert rig.game.phase.plan.name == "Day 1"
    assert not any("eliminated" in post.bbcode for post in rig.posted)


def test_reopening_and_closing_the_same_way_sends_nothing_again(rig):
    sent = len(night_one(rig).board.log)
    rig.rule("reopen")
    rig.rule("resume")
    rig.send_all()
    assert rig.game.phase.plan.name == "Night 1"
    assert len(rig.board.log) == sent


def test_a_phase_opened_by_hand(rig):
    hammer(day_one(rig), "Gus")
    rig.poll()
    by_hand = rig.post("Mod", "Gus is dead. Night falls.")
    rig.wait(hours=3)
    rig.rule("open", str(by_hand.id))
    assert rig.game.phase.opened == by_hand.time
    assert not drafts(rig, "phase")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["kill", "Nobody At All"], "No player is called"),
        (["frobnicate"], "no ruling"),
        (["deadline", "01/02/2027"], "one way only"),
        (["replace", "Ann", "Bob"], "already plays"),
        (["alias", "x"], "NICKNAME PLAYER"),
        (["order", "Dee", "hello"], "nothing was entered"),
        (["resume"], "not paused"),
    ],
)
def test_a_bad_ruling_is_refused_and_changes_nothing(rig, words, complaint):
    day_one(rig)
    before = list(rig.desk.db.connection.iterdump())
    with pytest.raises(Problem, match=complaint):
        rig.rule(*words)
    assert list(rig.desk.db.connection.iterdump()) == before


def test_approval_binds_the_text_that_was_shown(rig):
    day_one(rig).rule("count")
    (shown,) = drafts(rig, "count")
    review.edit(rig.desk, shown.serial, "A co-moderator's version")
    with pytest.raises(Problem, match="changed since you saw it"):
        review.approve(rig.desk, shown.serial, shown.version)


def test_count_only_mode_leaves_deaths_and_the_ending_to_the_moderator(rig):
    rig.start(rules={"count_only": True})
    rig.send_all()
    assert not drafts(rig, "role") and not rig.inbox("Ann")
    rig.rule("kill", "Dee")
    rig.rule("win", "The Cult wins")
    rig.send_all()
    assert rig.game.record.result == "The Cult wins"


def test_a_mistaken_replacement_that_is_mended_in_time_is_never_announced(rig):
    day_one(rig).rule("replace", "Ann", "Zoey")
    rig.send_all()
    rig.rule("replace", "Zoey", rig.stage.member("Zoe"))
    rig.send_all()
    assert [post.bbcode for post in rig.posted if "replaces" in post.bbcode] == ["[b]Zoe replaces Ann.[/b] Welcome!"]


def test_a_moved_deadline_is_announced(rig):
    day_one(rig).rule("deadline", "+24h")
    rig.send_all()
    assert f"Day 1 ends {rig.game.when(rig.game.phase.due)}" in rig.posted[-1].bbcode


def test_an_answer_that_names_nobody_is_refused(rig):
    day_one(rig).post("Fay", "[color=red]Vote: the gardener[/color]")
    rig.poll()
    serial = rig.questions[0].serial
    with pytest.raises(Problem, match="does not name one player"):
        review.answer(rig.desk, serial, "whoever she means")
    assert review.answer(rig.desk, serial, "gus").text == "Fay's vote is on Gus."
    assert not rig.questions


def test_a_hammer_that_rests_on_a_guess_waits_even_on_auto(rig):
    hammer(day_one(rig, review={"default": "auto"}), "Gus", ["Ann", "Bob", "Eve"])
    rig.post("Fay", "[color=red]Vote: that scoundrel Gus of all people[/color]")
    rig.poll()
    assert drafts(rig, "hammer")[0].warnings
    assert not any("eliminated" in post.bbcode for post in rig.posted)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("deadline", "2026-01-08 18:00"), "before Day 1 opened"),
        (("replace", "Ann", "mod"), "moderates this game"),
        (("alias", "Ann", "Bob"), "another player's own name"),
    ],
)
def test_a_slip_of_the_moderators_is_refused(rig, words, cause):
    day_one(rig)
    with pytest.raises(Problem, match=cause):
        rig.rule(*words)


def test_a_rejected_role_pm_can_be_sent_after_all(rig):
    rig.start(rules={"confirm_hours": 0})
    role = drafts(rig, "role")[0]
    review.reject(rig.desk, role.serial)
    rig.send_all()
    assert not rig.inbox("Ann") and any(f"--approve {role.serial}" in note for note in rig.notes)
    review.approve(rig.desk, role.serial)
    rig.poll()
    assert len(rig.inbox("Ann")) == 1 and not any("--approve" in note for note in rig.notes)


def test_a_question_offers_the_largest_wagon_first_and_remembers_a_typed_name(rig):
    hammer(day_one(rig, players=[*PLAYERS, "Hal", "Ivy"]), "Ivy")
    rig.post("Dee", "[color=red]Vote: Zorblax[/color]")
    rig.poll()
    [asked] = rig.questions
    labels = [choice.label for choice in asked.question.choices]
    assert labels[0] == "Ivy" and "Hal" not in labels
    review.answer(rig.desk, asked.serial, "hal", remember=True)
    assert rig.game.roster.find("Zorblax") == rig.game.roster.find("Hal")
