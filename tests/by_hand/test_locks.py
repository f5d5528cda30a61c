"""No post says that the thread is locked unless it is, and no clock starts in a locked thread."""

from datetime import timedelta

import pytest

from tests.by_hand import hands
from tests.daemon.town import day_one, hammer, night_one
from threadmod.desk import review
from threadmod.desk.status import statuses
from threadmod.forums.errors import Refused
from threadmod.forums.phpbb.forum import PhpBB
from threadmod.forums.smf.forum import Smf
from threadmod.paths import shipped

LOCKS = {"lock_at_hammer": True, "lock_at_night": True}


@pytest.fixture
def jam(monkeypatch):
    """From now on the forum will not turn a lock for threadmod."""

    def jam(rig):
        def refuse(forum, topic, locked):
            if rig.board.topics[topic].locked != locked:
                raise Refused("the style has no lock button")

        for adapter in (Smf, PhpBB):
            monkeypatch.setattr(adapter, "set_locked", refuse)

    return jam


def final_count(rig):
    return next(post.bbcode for post in rig.posted if "That is the hammer" in post.bbcode)


@pytest.mark.long
def test_the_thread_is_locked_before_the_post_that_says_so(either_site):
    rig = night_one(either_site, LOCKS)
    assert "The thread is locked" in final_count(rig)
    assert rig.board.topics[rig.game.topic].locked


@pytest.mark.long
def test_a_game_that_begins_with_a_locked_night_starts_its_clock(rig):
    rig.start(rules=LOCKS | {"confirm_hours": 0, "start": "night"})
    rig.send_all()
    assert rig.game.phase.plan.kind == "Night" and rig.game.phase.opened
    assert rig.board.topics[rig.game.topic].locked


@pytest.mark.long
def test_a_refused_lock_is_not_announced_and_is_asked_for(rig, jam):
    jam(day_one(rig, LOCKS))
    hammer(rig, "Gus")
    rig.send_all()
    assert "locked" not in final_count(rig)
    assert rig.game.phase.plan.name == "Night 1"
    assert any("Please lock" in note and "no lock button" in note for note in rig.notes)
    rig.board.topics[rig.game.topic].locked = True
    rig.poll()
    assert not any("Please lock" in note for note in rig.notes)


@pytest.mark.parametrize(
    ("wording", "kept"),
    [
        ("{% if locks %}Doors shut!{% else %}Hush now.{% endif %}", "Hush now."),
        ("The thread is now locked. Bye.", "Bye."),
    ],
)
@pytest.mark.long
def test_nor_does_a_copied_template_announce_it(rig, jam, wording, kept):
    folder = rig.folder / "mine" / "daynight"
    folder.mkdir(parents=True)
    (folder / "count_final.j2").write_text(f"{(shipped('templates') / 'daynight/count_final.j2').read_text()}{wording}")
    jam(day_one(rig, LOCKS, templates="mine"))
    hammer(rig, "Gus")
    rig.send_all()
    assert final_count(rig).endswith(kept)
    assert "locked" not in final_count(rig) and "Doors" not in final_count(rig)


@pytest.mark.parametrize("why", ["refused", "by hand", "locked by staff"])
@pytest.mark.long
def test_a_day_waits_for_the_thread_to_be_unlocked(rig, jam, why):
    night_one(rig, {} if why == "locked by staff" else LOCKS)
    rig.board.topics[rig.game.topic].locked = True
    if why == "refused":
        jam(rig)
    elif why == "by hand":
        hands.switch(rig, "locking")
    rig.pass_the_deadline()
    posted = len(rig.posted)
    rig.send_all()
    rig.wait(hours=5)
    assert (rig.game.phase.opened, len(rig.posted)) == (None, posted)
    assert any("Please unlock" in note and "Day 2 waits for it" in note for note in rig.notes)
    assert statuses(rig.desk.db, rig.clock.now())[0].waits_for == "you to unlock the thread"

    rig.board.topics[rig.game.topic].locked = False
    rig.poll()
    assert rig.clock.now() - rig.game.phase.opened < timedelta(minutes=2)
    assert rig.game.when(rig.game.phase.due) in rig.posted[-1].bbcode
    assert not any("Please unlock" in note for note in rig.notes)


@pytest.mark.long
def test_an_opening_posted_by_hand_in_a_locked_thread_starts_no_clock(rig):
    night_one(rig, LOCKS).pass_the_deadline()
    hands.switch(rig, "posting", "locking")
    rig.send_all()
    [opening] = hands.offers(rig)
    assert "unlocked" in opening.offer.todo
    hands.post(rig, opening.offer.text)
    rig.wait(hours=5)
    assert rig.game.phase.opened is None

    rig.board.topics[rig.game.topic].locked = False
    rig.poll()
    phase = rig.game.phase
    assert phase.due == rig.game.deadline_if_opened(phase.plan, phase.opened)
    assert rig.clock.now() - phase.opened < timedelta(minutes=1)
    [notice] = hands.offers(rig)
    assert rig.game.when(phase.due) in notice.offer.text


@pytest.mark.long
def test_a_lock_that_threadmod_cannot_see_is_taken_on_the_moderators_word(rig):
    night_one(rig, LOCKS).pass_the_deadline()
    hands.switch(rig, *hands.ALL)
    hands.send_everything(rig)
    assert rig.game.phase.opened is None
    [question] = rig.questions
    review.answer(rig.desk, question.serial, "It is unlocked")
    assert rig.game.phase.opened and not rig.questions
