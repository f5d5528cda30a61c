"""From a day's end to its flip: what is read again, in what order, and what an edit found then does."""

import re

import pytest

from tests.daemon.town import day_one, drafts, living
from threadmod.desk import review

VOTERS = ("Ann", "Bob", "Eve", "Fay")


def long_day(rig, pages=12, **settings):
    """Three of the four votes that it takes are on Gus, far apart. Returns them."""
    day_one(rig, {"lock_at_hammer": True}, **settings)
    votes = []
    for voter in VOTERS[:3]:
        votes.append(rig.vote(voter, "Gus"))
        for _ in range(pages // 3 * rig.forum.site.posts_per_page):
            rig.board.post(rig.game.topic, "Dee", "Hm.")
    rig.poll()
    return votes


def watch(rig):
    """A list that gains the ids of the posts on each page served, and "post" for each form sent."""
    log = []

    def note(request, response):
        ids = [int(post) for post in re.findall(r'(?:id="msg_|<div id="p)(\d+)"', response.text)]
        log.append("post" if request.method == "POST" else ids)

    rig.forum.faults.after = note
    return log


def final_counts(rig):
    return [post for post in rig.posted if "Final Vote Count" in post.subject]


@pytest.mark.long
def test_the_final_count_goes_out_ahead_of_one_full_reread(rig):
    votes = long_day(rig, review={"hammer": "auto"})
    talk = [post.id for post in rig.board.posts(rig.game.topic) if post.author == "Dee"]
    rig.vote("Fay", "Gus")
    log = watch(rig)
    rig.poll()
    before = {post for page in log[: log.index("post")] for post in page}
    assert {vote.id for vote in votes} <= before and len(before) < len(talk) * 0.6
    assert rig.board.topics[rig.game.topic].locked
    rig.wait(hours=4)
    rig.send_all()
    served = [post for page in log if page != "post" for post in page]
    assert {served.count(post) for post in talk[15:-15]} == {1} and set(talk) <= set(served)
    assert (
        len(final_counts(rig)) == 1
        and "Gus" not in living(rig)
        and not any("changed a post" in note for note in rig.notes)
    )


@pytest.mark.long
@pytest.mark.parametrize("either_site", ["mafiascum"], indirect=True)
def test_a_new_private_topic_is_no_reason_to_reread_the_thread(either_site):
    rig = either_site
    vote = long_day(rig, pages=3)[1]
    rig.vote("Fay", "Gus")
    rig.poll()
    topics, log = len(rig.board.topics), watch(rig)
    rig.send_all()
    rig.poll()
    assert len(rig.board.topics) > topics and not any(vote.id in page for page in log if page != "post")


@pytest.mark.long
def test_a_final_count_approved_during_the_reread_goes_out_during_it(rig):
    long_day(rig)
    rig.vote("Fay", "Gus")
    closed_when_posted = []

    def moderator(request):
        if request.method == "POST":
            closed_when_posted.append(rig.game.phase.plan.name != "Day 1")
        for draft in drafts(rig, "hammer"):
            review.approve(rig.desk, draft.serial)

    rig.forum.faults.before = moderator
    rig.poll()
    assert closed_when_posted == [False] and len(final_counts(rig)) == 1 and not drafts(rig, "hammer")


@pytest.mark.parametrize("pages", [0, pytest.param(12, marks=pytest.mark.long)])
def test_a_vote_edited_away_before_the_hammer_is_read_by_its_edit_time(either_site, pages):
    rig = either_site
    votes = long_day(rig, pages, review={"hammer": "auto"})
    for _ in range(30):
        rig.post("Dee", "Hm.")
    rig.poll()
    rig.board.edit(votes[0].id, "Never mind.")
    rig.wait(hours=1)
    rig.vote("Fay", "Gus")
    rig.poll()
    assert not final_counts(rig) and not rig.questions and rig.game.phase.ends > rig.clock.now()


@pytest.mark.long
@pytest.mark.parametrize("change", ["edit", "delete"])
def test_a_vote_changed_after_the_hammer_is_asked_about_before_anything_is_posted(either_site, change):
    rig = either_site
    votes = long_day(rig, review={"hammer": "auto"})
    rig.vote("Fay", "Gus")
    rig.clock.sleep(120)
    rig.board.edit(votes[1].id, "Never mind.") if change == "edit" else rig.board.delete(votes[1].id)
    rig.poll()
    (asked,) = rig.questions
    assert not final_counts(rig) and not drafts(rig, "hammer")
    log = watch(rig)
    review.answer(rig.desk, asked.serial, "keep")
    rig.send_all()
    assert "Gus" not in living(rig) and not any(votes[2].id in page for page in log if page != "post")


@pytest.mark.long
def test_a_hammer_that_the_full_reread_overturns_is_owned_up_to(rig):
    long_day(rig, review={"hammer": "auto"})
    aside = rig.post("Ann", "Hm.")
    for _ in range(45):
        rig.post("Dee", "Hm.")
    rig.poll()
    rig.board.edit(aside.id, "[color=red]Unvote[/color]")
    rig.wait(minutes=10)
    rig.vote("Fay", "Gus")
    rig.poll()
    assert len(final_counts(rig)) == 1 and any("Day 1 is not over" in note for note in rig.notes)
    assert not rig.board.topics[rig.game.topic].locked and "Gus" in living(rig)
