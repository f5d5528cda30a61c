"""PMs and pages that the moderator gives, and their word that everything is in."""

import pytest

from tests.by_hand import hands
from tests.daemon.town import day_one, hammer, living, night_one
from threadmod.desk import giving
from threadmod.errors import Problem
from threadmod.store import evidence


def pms(rig):
    return [
        (seen.author, seen.text.strip()) for seen in evidence.pms_from(rig.desk.db, "game", rig.game.record.started)
    ]


def revisions(rig):
    return evidence.last_arrival(rig.desk.db, "game")


@pytest.mark.long
def test_a_pm_counts_once_however_it_arrives(either_site):
    rig = night_one(either_site)
    hands.switch(rig, "reading-pms")
    rig.pm("Cy", "[quote]Send me your kill.[/quote]Kill Dee")
    rig.pm("Ann", "Investigate Cy")
    rig.pm("Zed", "Can I spectate?")
    rig.poll()
    assert pms(rig) == []

    assert "Dee" in giving.paste(rig.game, "cy", "kill  Dee\r\n")
    assert "already" in giving.paste(rig.game, "Cy", "\ufeff[b]Kill Dee[/b]")
    [report] = giving.give_pages(rig.game, hands.inbox_pages(rig))
    assert report.startswith("PM from Ann")
    assert "already" in giving.paste(rig.game, "Ann", "Investigate Cy")
    assert giving.give_pages(rig.game, hands.inbox_pages(rig)) == ["The inbox: no new PM from a player."]
    rig.pm("Bob", "Protect Ann")
    giving.paste(rig.game, "Bob", "Protect Ann")
    hands.switch(rig)
    rig.poll()
    assert sorted(pms(rig)) == [("Ann", "Investigate Cy"), ("Bob", "Protect Ann"), ("Cy", "kill  Dee")]


@pytest.mark.long
def test_a_pasted_pm_takes_its_true_place_when_the_inbox_is_read(rig):
    hands.switch(night_one(rig), "reading-pms")
    rig.pm("Cy", "Kill Dee")
    rig.pm("Cy", "Kill Eve")
    rig.wait(hours=1)
    giving.paste(rig.game, "Cy", "Kill Dee")
    hands.switch(rig)
    rig.pass_the_deadline()
    rig.send_all()
    assert "Dee" in living(rig) and "Eve" not in living(rig)


@pytest.mark.long
def test_a_player_can_go_back_to_their_first_order(rig):
    hands.switch(night_one(rig), "reading-pms")
    for words in ("Kill Dee", "Kill Eve"):
        rig.wait(hours=1)
        giving.paste(rig.game, "Cy", words)
    rig.wait(hours=1)
    assert "say when" in giving.paste(rig.game, "Cy", "Kill Dee")
    assert "already" not in giving.paste(rig.game, "Cy", "Kill Dee", sent="-5m")
    assert "already" in giving.paste(rig.game, "Cy", "Kill Dee", sent="-5m")


@pytest.mark.long
def test_after_the_deadline_the_moderator_says_whether_a_pm_was_in_time(rig):
    hands.switch(night_one(rig), "reading-pms")
    rig.pass_the_deadline()
    rig.wait(hours=2)
    with pytest.raises(Problem, match="Say when"):
        giving.paste(rig.game, "Cy", "Kill Dee")
    giving.paste(rig.game, "Cy", "Kill Dee", sent="In-Time")
    assert "already" in giving.paste(rig.game, "Cy", "Kill Dee", sent="in time")
    assert "Not counted" in giving.paste(rig.game, "Bob", "Protect Dee", sent="-1h")
    hands.say_all_is_in(rig)
    rig.send_all()
    assert "Dee" not in living(rig)


@pytest.mark.long
def test_a_day_from_saved_pages_with_no_request_at_all(either_site):
    rig = day_one(either_site, private_topics={"create": False})
    hands.switch(rig, *hands.ALL)
    hands.withhold_password(rig)
    for number in range(2 * rig.forum.site.posts_per_page):
        rig.post("Dee", f"Chatter {number}")
    hammer(rig, "Gus")
    first, middle, last = hands.thread_pages(rig)
    requests = rig.forum.requests

    assert any(line.startswith("Still missing: #") for line in giving.give_pages(rig.game, [last, first]))
    rig.wait(days=1)
    assert "It lacks #" in rig.questions[0].question.text
    giving.give_pages(rig.game, [middle])
    stored = revisions(rig)
    assert giving.give_pages(rig.game, [first, middle, last]) == ["The thread: nothing new."]
    assert revisions(rig) == stored and rig.game.phase.plan.name == "Day 1"
    hands.say_all_is_in(rig)
    hands.send_everything(rig)
    assert "Gus" not in living(rig) and rig.game.phase.opened
    assert rig.forum.requests == requests


@pytest.mark.long
def test_pages_show_edits_and_deletions_and_an_old_page_undoes_neither(rig):
    hands.switch(day_one(rig), "reading-thread")
    edited, deleted, _ = hammer(rig, "Gus", ["Ann", "Bob", "Eve"])
    old, also_old = hands.thread_pages(rig), (rig.clock.sleep(5), hands.thread_pages(rig))[1]
    giving.give_pages(rig.game, old)
    rig.board.edit(edited.id, "[color=red]Dee[/color]")
    rig.board.delete(deleted.id)
    assert giving.give_pages(rig.game, hands.thread_pages(rig)) == ["The thread: 2 edited or deleted."]
    stored = revisions(rig)
    assert "older version" in giving.give_pages(rig.game, [*old, *also_old])[1]
    assert revisions(rig) == stored


@pytest.mark.long
def test_handing_the_thread_back_fills_what_the_pages_left_out(rig):
    hands.switch(day_one(rig), "reading-thread")
    hammer(rig, "Gus")
    for number in range(20):
        rig.post("Dee", f"Chatter {number}")
    giving.give_pages(rig.game, hands.thread_pages(rig)[-1:])
    hands.switch(rig)
    rig.send_all()
    assert "Gus" not in living(rig)


@pytest.mark.long
def test_a_page_of_something_else_is_refused_and_nothing_is_taken(either_site):
    rig = day_one(either_site)
    hands.switch(rig, "reading-thread")
    rig.vote("Ann", "Gus")
    [other], stored = hands.thread_pages(rig, rig.board.start_topic("Ann", "Another game", "Hi")), revisions(rig)
    for wrong, why in ((other, "not the thread of game"), (giving.Saved("notes.txt", b"Hello"), "notes.txt: ")):
        with pytest.raises(Problem, match=why):
            giving.give_pages(rig.game, [*hands.thread_pages(rig), wrong])
    assert revisions(rig) == stored


@pytest.mark.long
def test_a_pm_for_a_game_read_by_hand_does_not_go_to_another_game(rig):
    night_one(rig, name="other")
    hands.switch(night_one(rig), "reading-pms")
    rig.pm("Cy", "Kill Dee", subject="Re: Game: your role")
    rig.poll()
    assert not evidence.pms_from(rig.desk.db, "other", rig.game.record.started)
