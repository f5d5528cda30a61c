"""Drafts that the moderator copies to the forum."""

from datetime import timedelta

import pytest

from tests.by_hand import hands
from tests.daemon.town import QUIET, day_one, hammer, living, night_one
from tests.rig import PLAYERS, ROLES
from threadmod.desk import backup, by_hand, giving, review
from threadmod.errors import Problem
from threadmod.forums.errors import BotCheck, NeedsModerator, Refused, Unavailable
from threadmod.forums.smf.forum import Smf
from threadmod.store import outbox


def start(rig, steps, rules=None, **settings):
    rules = {"roles": list(ROLES.values()), "deal": ROLES, "confirm_hours": 0} | (rules or {})
    return rig.start(rules=rules, by_hand=steps, counts=QUIET, notices={"hours_before": []}, **settings)


def opening(rig, **settings):
    """The offer of Day 1's post, with all that comes before it sent."""
    start(rig, ["posting"], private_topics={"create": False}, **settings)
    rig.send_all()
    while not (item := hands.offers(rig)[0]).draft.opens:
        hands.carry_out(rig, item)
    return item


@pytest.mark.long
def test_a_whole_game_with_no_password(either_site):
    rig = either_site
    hands.withhold_password(rig)
    start(rig, hands.NO_PASSWORD, {"lock_at_hammer": True, "lock_at_night": True}, review={"default": "auto"})
    hands.send_everything(rig)
    assert all(len(rig.inbox(player)) == 1 for player in PLAYERS)
    hammer(rig, "Gus")
    hands.send_everything(rig)
    assert rig.game.phase.plan.name == "Day 1"
    hands.say_all_is_in(rig)
    hands.send_everything(rig)

    giving.paste(rig.game, "Ann", "Investigate Cy")
    giving.paste(rig.game, "Cy", "[b]Kill: Dee[/b]")
    rig.pass_the_deadline()
    rig.wait(days=2)
    assert rig.game.phase.plan.name == "Night 1"
    assert "Nothing has come from Bob" in rig.questions[0].question.text
    hands.say_all_is_in(rig)
    hands.send_everything(rig)
    assert living(rig) == ["Ann", "Bob", "Cy", "Eve", "Fay"]
    assert "Cy" in rig.inbox("Ann")[-1].bbcode

    hammer(rig, "Cy", ["Ann", "Bob", "Eve"])
    hands.say_all_is_in(rig)
    hands.send_everything(rig)
    assert rig.game.record.result and not outbox.pending(rig.desk.db, "game")
    assert all(post.bbcode.startswith("[i]The wind") and "is locked" not in post.bbcode for post in rig.posted)
    assert all("has no link" in note for note in rig.notes)


@pytest.mark.long
def test_the_clock_starts_from_the_post_and_keeps_the_deadline_that_it_gives(either_site):
    rig = either_site
    text = opening(rig).offer.text
    rig.wait(hours=3)
    hands.post(rig, "Day 1 is about to begin, so get ready.")
    rig.poll()
    assert rig.game.phase.opened is None

    head, _, tail = text.partition("\n")
    posted = hands.post(rig, f"{head} (at last!)\n{'It was a dark and stormy night. ' * 200}\n{tail}")
    rig.vote("Ann", "Gus")
    rig.wait(hours=1)
    phase = rig.game.phase
    assert (phase.opened, phase.opening_post) == (posted.time, posted.id)
    assert rig.game.when(phase.due) in text
    rig.rule("count")
    assert "Ann" in hands.offers(rig)[0].offer.text.partition("Not voting")[0]


@pytest.mark.long
def test_a_player_who_posts_the_same_words_starts_nothing(rig):
    rig.post("Cy", opening(rig).offer.text)
    rig.poll()
    assert rig.game.phase.opened is None


@pytest.mark.long
def test_a_reworded_post_is_found_once_the_moderator_says_done(rig):
    item = opening(rig)
    posted = hands.post(rig, item.offer.text.replace("Day 1", "The first dawn"))
    rig.wait(minutes=30)
    assert rig.game.phase.opened is None
    review.mark_sent(rig.desk, item.serial)
    rig.poll()
    assert (rig.game.phase.opened, rig.game.phase.opening_post) == (posted.time, posted.id)
    assert rig.game.when(rig.game.phase.due) in posted.bbcode


@pytest.mark.long
def test_a_post_that_was_marked_done_and_never_made_is_pointed_out(rig):
    review.mark_sent(rig.desk, opening(rig).serial)
    rig.wait(minutes=30)
    assert any("sees no post like it" in note for note in rig.notes)


@pytest.mark.long
@pytest.mark.parametrize("says_done", [False, True])
def test_a_count_that_went_out_of_date_after_it_was_copied_uses_up_its_number(rig, says_done):
    hands.switch(day_one(rig), "posting")
    rig.vote("Ann", "Gus")
    rig.poll()
    rig.rule("count")
    [copied] = hands.offers(rig)
    rig.vote("Bob", "Gus")
    rig.poll()
    hands.post(rig, copied.offer.text)
    if says_done:
        review.mark_sent(rig.desk, copied.serial)
    rig.poll()
    assert outbox.get(rig.desk.db, copied.serial).status == "sent"
    rig.rule("count")
    assert [item.draft.subject for item in hands.offers(rig)] == ["Vote Count 1.2"]


@pytest.mark.long
def test_a_count_that_waited_through_some_talk_is_not_offered_again_once_sent(rig):
    hands.switch(day_one(rig, counts={"every_posts": 2}), "posting")
    for _ in range(2):
        rig.post("Ann", "Hello")
        rig.post("Bob", "Hello")
        rig.poll()
    [count] = hands.offers(rig)
    hands.post(rig, count.offer.text)
    review.mark_sent(rig.desk, count.serial)
    rig.poll()
    assert hands.offers(rig) == []


def test_drafts_are_offered_in_order_and_cannot_be_approved(rig):
    start(rig, hands.NO_PASSWORD)
    assert {item.draft.kind for item in hands.offers(rig)} == {"role"}
    with pytest.raises(Problem, match="waits for draft"):
        review.take_to_send(rig.desk, rig.drafts[-1].serial)
    with pytest.raises(Problem, match="yours to send"):
        review.approve(rig.desk, rig.drafts[0].serial)
    assert review.approve_all(rig.desk, None)[0] == 0


@pytest.mark.long
def test_nothing_is_sent_twice_across_a_switch(either_site):
    rig = either_site
    start(rig, [], private_topics={"create": False}, review={"default": "auto"})
    review.approve_all(rig.desk, None)
    hands.switch(rig, "posting", "sending-pms")
    rig.poll()
    assert not rig.posted and not rig.inbox("Ann")

    first = hands.offers(rig)[0]
    rig.board.send_pm("Mod", "Ann", first.offer.subject, first.offer.text)  # And never says so.
    hands.switch(rig)
    rig.poll()
    assert not rig.inbox("Bob"), "what may have been sent by hand is never automatic"
    for draft in rig.drafts:
        review.approve(rig.desk, draft.serial)
    rig.send_all()
    assert [len(rig.inbox(player)) for player in PLAYERS] == [1] * 7

    hands.switch(rig, "posting")
    rig.rule("count")
    hands.post(rig, hands.offers(rig)[0].offer.text)
    hands.switch(rig)
    rig.send_all()
    assert sum("Vote Count 1.1" in post.bbcode for post in rig.posted) == 1


@pytest.mark.long
def test_a_bot_check_says_how_to_carry_on(rig, monkeypatch):
    def challenge(*_, **__):
        raise NeedsModerator("the forum asks this account for a CAPTCHA")

    day_one(rig)
    monkeypatch.setattr(Smf, "post", challenge)
    hammer(rig, "Gus")
    rig.send_all()
    assert any("`threadmod by-hand posting --game game`" in note for note in rig.notes)
    hands.switch(rig, "posting")
    hands.send_everything(rig)
    assert rig.game.phase.plan.name == "Night 1" and rig.game.phase.opened
    assert not any("stopped" in note for note in rig.notes)


@pytest.mark.long
@pytest.mark.parametrize(
    ("method", "fault", "step"),
    [
        ("read_inbox", BotCheck, "all"),
        ("read_inbox", NeedsModerator, "no-password"),
        ("set_locked", Unavailable, "locking"),
    ],
)
def test_the_step_that_a_fault_names_gets_the_game_going(rig, monkeypatch, method, fault, step):
    def fail(*_, **__):
        raise fault("no")

    hammer(day_one(rig, {"lock_at_hammer": True}), "Gus")
    rig.poll()
    monkeypatch.setattr(Smf, method, fail)
    rig.send_all()
    rig.poll()
    assert any(f"`threadmod by-hand {step} --game game`" in note for note in rig.notes)
    hands.switch(rig, *by_hand.read_steps([step]))
    hands.send_everything(rig)
    assert any("That is the hammer" in post.bbcode for post in rig.posted)
    assert not any("by-hand" in note for note in rig.notes)


@pytest.mark.long
def test_chat_is_not_taken_for_a_short_notice(rig):
    day_one(rig).rule("deadline", "+24h")
    [notice] = rig.drafts
    hands.post(rig, notice.body.replace("[deadline]", "when I say so"))
    rig.poll()
    assert rig.drafts == [notice]


@pytest.mark.long
def test_a_refused_post_is_offered_and_recognised(rig, monkeypatch):
    def refuse(*_, **__):
        raise Refused("no permission")

    day_one(rig).rule("count")
    monkeypatch.setattr(Smf, "post", refuse)
    rig.send_all()
    [failed] = hands.offers(rig)
    hands.carry_out(rig, failed)
    assert outbox.get(rig.desk.db, failed.serial).post == rig.posted[-1].id


@pytest.mark.long
def test_the_opening_post_is_offered_with_its_markers_and_taken_back(rig):
    start(rig, ["posting"], opening_post={"keep_current": True})
    rig.send_all()
    while (item := hands.offers(rig)[0]).draft.action != "edit":
        hands.carry_out(rig, item)
    first = rig.board.posts(rig.game.topic)[0]
    assert f"msg={first.id}" in item.offer.link
    rig.board.edit(first.id, f"Welcome.\n{item.offer.text}\nRules.")
    review.mark_sent(rig.desk, item.serial)

    hands.switch(rig)
    hammer(rig, "Gus")
    rig.send_all()
    assert first.bbcode.count("Where the game stands") == 1 and first.bbcode.endswith("Rules.")
    assert item.offer.text not in first.bbcode


@pytest.mark.parametrize("either_site", ["mafiascum"], indirect=True)
@pytest.mark.long
def test_a_private_topic_made_by_hand_is_linked_and_later_kept_by_threadmod(either_site):
    rig = either_site
    deal = ROLES | {"Dee": "Goon"}
    start(rig, hands.NO_PASSWORD, {"roles": list(deal.values()), "deal": deal})
    rig.poll()
    topic = hands.offers(rig)[0]
    assert "you and Cy, Dee" in topic.offer.todo and "f=90" in topic.offer.link
    with pytest.raises(Problem, match="link"):
        review.mark_sent(rig.desk, topic.serial)
    hands.send_everything(rig)
    chat = rig.game.chat_topics()["Mafia"]
    assert f"t={chat}" in rig.inbox("Cy")[0].bbcode

    hands.switch(rig)
    hammer(rig, "Dee")
    rig.send_all()
    assert rig.board.topics[chat].members == {"Cy"}


@pytest.mark.long
def test_a_map_is_published_only_when_it_is_copied(rig):
    rig.start(ruleset="hedge", players=["Ann", "Bob"], by_hand=hands.NO_PASSWORD)
    path, folder = rig.game.file.path, rig.folder / "maps"
    folder.mkdir()
    path.write_text(f'{path.read_text()}\n[images]\nfolder = "{folder}"\nurl = "https://maps.example"\n')
    draft = rig.drafts[-1]
    rig.desk.db.update("drafts", {"serial": draft.serial}, body="[image]\nTurn 1", image_name="map.png", image=b"png")
    while (item := hands.offers(rig)[0]).serial != draft.serial:
        hands.carry_out(rig, item)
    assert item.offer.awaits_picture and "[img]" not in item.offer.text and not list(folder.iterdir())
    assert "[img]https://maps.example/game-" in review.take_to_send(rig.desk, draft.serial).text


@pytest.mark.long
def test_after_a_restore_posts_are_found_and_pms_are_asked_about(rig):
    hands.switch(night_one(rig), *hands.NO_PASSWORD)
    giving.paste(rig.game, "Ann", "Investigate Cy")
    rig.pass_the_deadline()
    hands.say_all_is_in(rig)
    backup.back_up(rig.desk, rig.folder / "copy.sqlite")
    hands.send_everything(rig)
    opened = rig.game.phase.opened

    rig.clock.sleep(timedelta(hours=1).total_seconds())
    backup.restore(rig.stage.state, rig.folder / "copy.sqlite", rig.clock)
    rig.rule("resume")
    assert not hands.offers(rig)
    rig.poll()
    assert [(draft.kind, draft.status) for draft in rig.drafts] == [("result", "unknown")]
    assert rig.game.phase.opened == opened
