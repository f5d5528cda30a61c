"""A moderator who goes on writing flips and day posts in the browser."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.daemon.town import QUIET, day_one, hammer, living
from threadmod.desk import review
from threadmod.errors import Problem
from threadmod.reading.thread.deadlines import read_deadline


@pytest.fixture
def counted(rig):
    rig.start(rules={"count_only": True}, counts=QUIET, notices={"hours_before": []}, moderators=["Helper"])
    rig.poll()
    say(rig, "The village wakes. Day 1 begins! It will end in 100 hours.")
    follow(rig)
    return rig


def say(rig, bbcode, author="Mod"):
    post = rig.post(author, bbcode)
    rig.poll()
    return post


def offers(rig):
    return [item for item in rig.questions if "says that" in item.question.text]


def follow(rig, answer="follow"):
    (item,) = offers(rig)
    review.answer(rig.desk, item.serial, answer)
    rig.poll()
    return f"{item.question.text} {item.question.choices[0].label}"


def public_drafts(rig):
    return [draft.subject for draft in rig.drafts if draft.public and draft.action == "post"]


def test_a_newcomer_with_a_name_like_a_players_is_offered(counted):
    say(counted, "Please welcome Gus2, who replaces Ann.")
    assert "replace Ann Gus2" in follow(counted)


@pytest.mark.long
def test_a_whole_cycle_by_hand_posts_nothing_and_loses_no_vote(counted):
    rig = counted
    assert rig.game.phase.due - rig.game.phase.opened == timedelta(hours=100)
    hammer(rig, "Gus")
    say(rig, "Gus, Vanilla Townie, was lynched Day 1.\nIt is now Night 1.")
    assert rig.game.phase.plan.name == "Day 1"
    assert "eliminate Gus Vanilla Townie" in follow(rig)
    assert (rig.game.phase.plan.name, "Gus" in living(rig)) == ("Night 1", False)
    rig.wait(hours=20)
    say(rig, "Dee was found dead. She was the [b]Cop[/b].", author="Helper")
    opening = say(rig, "Day 2 begins. The deadline is January 12 at 8pm EST.")
    rig.vote("Ann", "Cy")
    rig.poll()
    assert "kill Dee Cop" in follow(rig)
    phase = rig.game.phase
    assert (phase.plan.name, phase.opening_post) == ("Day 2", opening.id)
    assert phase.due == datetime(2027, 1, 13, 1, tzinfo=UTC)
    assert living(rig) == ["Ann", "Bob", "Cy", "Eve", "Fay"]
    assert (rig.questions, public_drafts(rig), len(rig.posted)) == ([], [], 3)
    rig.rule("count")
    assert "Ann" in rig.drafts[-1].body.split("Not voting")[0]


@pytest.mark.long
def test_a_night_that_closed_first_is_taken_back_for_its_death(counted):
    rig = counted
    say(rig, "Nobody was lynched. Night 1 begins.")
    assert "eliminate nobody" in follow(rig)
    rig.pass_the_deadline()
    assert public_drafts(rig)
    say(rig, "Eve, Town Doctor, was killed Night 1.\nDay 2 begins.")
    assert "reopen" in follow(rig)
    assert (rig.game.phase.plan.name, "Eve" in living(rig), rig.game.record.paused) == ("Day 2", False, False)
    assert rig.game.phase.opened and not public_drafts(rig)


@pytest.mark.long
def test_a_replacement_and_a_modkill_date_from_their_posts(counted):
    rig = counted
    say(rig, "Please welcome Hazel! Hazel replaces Fay.")
    hammer(rig, "Gus", ["Ann", "Bob", "Hazel"])
    rig.poll()
    assert "replace Fay Hazel" in follow(rig)
    say(rig, "Cy has been modkilled. He was a Goon.\nEve has been modkilled. She was a Townie.")
    for item in offers(rig):
        review.answer(rig.desk, item.serial, "follow")
    rig.poll()
    assert "The vote falls on Gus" in rig.questions[0].question.text
    assert not public_drafts(rig)


@pytest.mark.long
def test_a_deadline_is_moved_once_and_holds_the_day_until_then(counted):
    rig, due = counted, counted.game.phase.due
    say(rig, "The deadline is extended by 24 hours.")
    rig.pass_the_deadline()
    follow(rig)
    assert (rig.game.phase.plan.name, rig.game.phase.due) == ("Day 1", due + timedelta(hours=24))
    assert (rig.questions, public_drafts(rig)) == ([], [])


def test_leaving_it_changes_nothing_and_talk_is_no_news(counted):
    rig = counted
    say(rig, "Bob has been killed. He was a Townie.")
    follow(rig, "leave")
    say(rig, "If Ann is lynched, Night 1 begins. Cy will be replaced unless he posts. Is Dee dead? No.")
    say(rig, "[quote author=Ann]Eve was lynched. Night 1 begins.[/quote]Not so.")
    say(rig, "Vote Count 1.2\nBob (1): Ann\nNot voting: Bob, Cy, Dee, Eve, Fay, Gus\nDay 1 ends in 4 days.")
    say(rig, "Eve, Town Cop, was killed. Hazel replaces Fay.", author="Ann")
    assert (offers(rig), len(living(rig))) == ([], 7)


@pytest.mark.long
def test_our_own_flip_is_held_and_then_withdrawn(rig):
    hammer(day_one(rig, review={"default": "auto after 1 hour"}), "Gus")
    rig.poll()
    say(rig, "Gus was eliminated. He was a Townie. Night 1 has begun.")
    before = len(rig.posted)
    rig.wait(hours=2)
    assert len(rig.posted) == before and not rig.game.phase.opened
    follow(rig)
    assert rig.game.phase.opened and (len(rig.posted), public_drafts(rig)) == (before, [])


@pytest.mark.long
def test_a_ruling_made_first_leaves_only_its_draft_to_withdraw(counted):
    counted.rule("replace", "Fay", "Hazel")
    counted.rule("kill", "Dee")
    say(counted, "Hazel replaces Fay.")
    assert "Withdraw" in follow(counted)
    say(counted, "Dee, Town Cop, has been shot!")
    assert "Withdraw" in follow(counted)
    assert not public_drafts(counted)


@pytest.mark.long
def test_eliminate_overrules_the_votes(rig):
    hammer(day_one(rig), "Gus", ["Ann", "Bob"])
    with pytest.raises(Problem):
        rig.rule("eliminate", "Zebedee")
    rig.rule("eliminate", "Dee")
    rig.send_all()
    assert "Gus" in living(rig) and "Dee" not in living(rig)


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("Day 2 will end Thursday at 8pm.", "2027-01-08 02:00"),
        ("Deadline is 12:00 PM PST, 1/9/27", "2027-01-09 20:00"),
        ("The deadline is now Friday, 8 January, 18:30 GMT+2.", "2027-01-08 16:30"),
        ("Night 1 ends in 48 hours", "2027-01-06 12:00"),
        ("The day has been extended by two days.", "2027-01-07 12:00"),
        ("Deadline is extended by 48 hours due to the replacement.", "2027-01-07 12:00"),
        ("Because I was away, the day is extended by 24 hours.", "2027-01-06 12:00"),
        ("The day is extended by a day while I find a replacement.", "2027-01-06 12:00"),
        ("Due to the replacement the deadline may be extended by 24 hours.", None),
        ("The day is extended by 24 hours for the replacement if she asks.", None),
        ("The deadline for a prod is Friday at 8pm.", None),
        ("The deadline is Friday.", None),
        ("I may extend the deadline by 24 hours.", None),
        ("Ann is V/LA until Friday at 8pm.", None),
        ("The deadline is Friday at 25:99.", None),
    ],
)
def test_deadlines_as_moderators_write_them(words, meant):
    posted = datetime(2027, 1, 4, 12, tzinfo=UTC)
    read = read_deadline([words], posted, ZoneInfo("America/Chicago"), posted + timedelta(days=1))
    assert (read and f"{read.time:%Y-%m-%d %H:%M}") == meant
