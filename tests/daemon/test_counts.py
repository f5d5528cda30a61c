import pytest

from tests.daemon.town import QUIET, day_one, drafts
from threadmod.desk import review

pytestmark = pytest.mark.long


def test_a_count_every_so_many_posts(either_site):
    rig = day_one(either_site, counts=QUIET | {"every_posts": 3})
    vote = rig.vote("Ann", "Dee")
    rig.post("Bob", "Hello")
    rig.poll()
    assert not drafts(rig, "count")
    rig.post("Cy", "Hello")
    rig.send_all()
    assert "Vote Count 1.1" in rig.posted[-1].bbcode
    assert f"msg{vote.id}" in rig.posted[-1].bbcode or f"[post=#{vote.id}]" in rig.posted[-1].bbcode
    rig.poll()
    assert not drafts(rig, "count")


def test_a_count_by_the_hour_needs_something_to_have_been_posted(rig):
    day_one(rig, counts=QUIET | {"every_hours": 12}).wait(hours=13)
    assert not drafts(rig, "count")
    rig.vote("Ann", "Dee")
    rig.poll()
    assert drafts(rig, "count")


def test_a_count_tops_a_new_page(rig):
    day_one(rig, counts=QUIET | {"new_page": True}, review={"count": "auto"})
    while len(rig.board.posts(rig.game.topic)) < 14:
        rig.post("Ann", "Chat")
    rig.poll()
    assert "Vote Count" not in rig.posted[-1].bbcode
    rig.post("Ann", "The last of the page")
    rig.poll()
    assert "Vote Count" in rig.board.posts(rig.game.topic)[15].bbcode


def test_a_request_is_met_at_most_hourly(rig):
    day_one(rig).post("Ann", "[b]Mod: vote count please[/b]")
    rig.send_all()
    assert "Vote Count 1.1" in rig.posted[-1].bbcode
    rig.post("Bob", "[b]Mod: vote count please[/b]")
    rig.wait(minutes=30)
    assert not drafts(rig, "count")
    rig.wait(minutes=30)
    assert drafts(rig, "count")[0].subject == "Vote Count 1.2"


def test_a_newer_count_replaces_an_unsent_one_and_keeps_the_moderators_note(rig):
    day_one(rig).rule("count")
    (old,) = drafts(rig, "count")
    review.edit(rig.desk, old.serial, old.body + "\n\nFay is away until Sunday.")
    rig.vote("Ann", "Dee")
    rig.poll()
    (new,) = drafts(rig, "count")
    assert "Dee" in new.body.split("Not voting")[0]
    assert new.body.endswith("Fay is away until Sunday.")


def test_an_edit_that_cannot_be_carried_over_is_handed_back(rig):
    day_one(rig).rule("count")
    review.edit(rig.desk, drafts(rig, "count")[0].serial, "My own count")
    rig.vote("Ann", "Dee")
    rig.poll()
    assert any("went out of date\nMy own count" in note for note in rig.notes)


def test_an_approved_count_is_not_sent_once_it_is_stale(either_site):
    rig = day_one(either_site)
    rig.rule("count")
    review.approve(rig.desk, drafts(rig, "count")[0].serial)
    rig.vote("Ann", "Dee")
    rig.daemon.tick()
    assert "Vote Count" not in rig.posted[-1].bbcode
    assert drafts(rig, "count")


def test_only_the_latest_deadline_notice_is_drafted(rig):
    day_one(rig, notices={"hours_before": [24, 6]}).wait(hours=40)
    assert not drafts(rig, "deadline")
    rig.wait(hours=9)
    rig.wait(hours=18)
    assert [draft.reason for draft in drafts(rig, "deadline")] == ["Under 6 hours are left."]
    rig.send_all()
    assert any(f"Day 1 ends {rig.game.when(rig.game.phase.due)}" in post.bbcode for post in rig.posted[-3:])
