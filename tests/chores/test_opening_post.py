import pytest

from tests.chores.village import first_day, hammer, waiting
from tests.rig import Rig
from threadmod.desk import review
from threadmod.practice.faults import Fault

KEPT = {"keep_current": True}


def opening(rig):
    return rig.board.posts(rig.game.topic)[0]


@pytest.mark.parametrize("site", ["bay12", pytest.param("mafiascum", marks=pytest.mark.long)])
def test_the_section_follows_the_game_but_never_runs_ahead_of_a_flip(tmp_path, site):
    with Rig(tmp_path, site) as rig:
        first_day(rig, opening_post=KEPT, review={"upkeep": "auto"})
        post = opening(rig)
        assert (post.subject, "Alive (5)" in post.bbcode) == ("Game [Day 1]", True)
        rig.board.edit(post.id, f"New rule: be kind.\n{post.bbcode}\nSee you.", "The Game [Day 1]")
        hammer(rig, "Dee")
        rig.poll()
        assert "Alive (5)" in post.bbcode
        rig.send_all()
        assert post.subject == "The Game [Night 1]"
        assert post.bbcode.startswith("New rule: be kind.\nWelcome")
        assert post.bbcode.endswith("See you.")
        assert (post.bbcode.count("Alive"), "eliminated Day 1" in post.bbcode) == (1, True)


@pytest.mark.long
def test_the_moderators_words_inside_the_section_are_not_overwritten(bay12):
    first_day(bay12, opening_post=KEPT)
    post = opening(bay12)
    ours = post.bbcode
    bay12.board.edit(post.id, ours.replace("Eve", "Eve (away)"))
    hammer(bay12, "Cy", ("Ann", "Bob", "Dee"))
    bay12.send_all()
    [failed] = bay12.drafts
    assert "you have changed the opening post" in failed.error
    assert "Eve (away)" in post.bbcode
    bay12.board.edit(post.id, ours)
    review.approve(bay12.desk, failed.serial)
    bay12.poll()
    assert (post.subject, "Cy, " in post.bbcode, "Alive (4)" in post.bbcode) == ("Game [Game over]", True, True)


@pytest.mark.long
def test_a_lost_reply_and_a_restart_leave_one_section_and_no_new_draft(bay12):
    first_day(bay12, opening_post=KEPT)
    bay12.forum.faults.queue(Fault.LOST_REPLY, lambda request: "Where the game" in request.form["message"])
    bay12.rule("modkill", "Eve")
    bay12.send_all()
    bay12.restart()
    bay12.wait(minutes=5)
    assert bay12.forum.faults.fired
    assert (opening(bay12).bbcode.count("Alive (4)"), waiting(bay12, "upkeep")) == (1, [])


@pytest.mark.long
def test_an_edit_made_in_review_is_carried_to_the_next_version(bay12):
    first_day(bay12, opening_post=KEPT)
    bay12.rule("modkill", "Eve")
    draft = bay12.drafts[-1]
    review.edit(bay12.desk, draft.serial, f"{draft.body}\nMind the rules.")
    bay12.send_all()
    bay12.rule("modkill", "Dee")
    bay12.send_all()
    assert all(words in opening(bay12).bbcode for words in ("Alive (3)", "Mind the rules."))


@pytest.mark.long
def test_a_rejected_flip_does_not_come_out_in_the_opening_post(bay12):
    first_day(bay12, opening_post=KEPT, review={"upkeep": "auto"})
    hammer(bay12, "Dee")
    review.reject(bay12.desk, next(draft.serial for draft in bay12.drafts if draft.opens))
    bay12.send_all()
    assert "Alive (5)" in opening(bay12).bbcode
    assert "You rejected" in bay12.drafts[0].warnings[0]


@pytest.mark.long
def test_an_emoji_that_the_forum_spelt_out_is_not_the_moderators_edit(mafiascum):
    first_day(mafiascum, opening_post=KEPT, players=["Ann", "Bob", "Cy", "Dee", "Eve🐱"])
    hammer(mafiascum, "Dee")
    mafiascum.send_all()
    assert (mafiascum.drafts, "Alive (4)" in opening(mafiascum).bbcode) == ([], True)
