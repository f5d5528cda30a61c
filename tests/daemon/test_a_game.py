from datetime import timedelta

import pytest

from tests.daemon.town import day_one, drafts, hammer, living, night_one
from tests.rig import PLAYERS
from threadmod.desk import review
from threadmod.practice.board import Message


def test_a_whole_game(either_site):
    rig = night_one(either_site)
    rig.pm("Ann", "I'll check Cy tonight")
    rig.pm("Bob", "protect ann")
    rig.pm("Cy", "Kill Dee")
    rig.send_all()
    assert "Investigate: Cy" in rig.inbox("Ann")[-1].bbcode.replace("[b]", "").replace("[/b]", "")

    rig.pass_the_deadline()
    rig.send_all()
    assert "Cy is [b]not Town" in rig.inbox("Ann")[-1].bbcode
    assert living(rig) == ["Ann", "Bob", "Cy", "Eve", "Fay"]

    hammer(rig, "Cy", ["Ann", "Bob", "Eve"])
    rig.send_all()
    assert rig.game.record.result == "Town wins"


def test_nothing_is_sent_until_it_is_approved(rig):
    rig.start()
    rig.wait(hours=5)
    assert not rig.posted
    assert not any(rig.inbox(name) for name in PLAYERS)
    assert len(drafts(rig, "role")) == len(PLAYERS)


@pytest.mark.long
def test_a_phase_starts_when_its_opening_post_is_sent(rig):
    hammer(day_one(rig), "Gus")
    rig.poll()
    rig.wait(hours=10)
    assert rig.game.phase.opened is None
    rig.send_all()
    opening = rig.board.posts_by_id[rig.game.phase.opening_post]
    assert (
        timedelta(hours=48)
        <= rig.game.phase.due - opening.time + timedelta(seconds=30)
        <= timedelta(hours=48, minutes=2)
    )
    assert rig.game.when(rig.game.phase.due) in opening.bbcode


def test_weekends_can_count_for_nothing(rig):
    rig.clock.sleep(timedelta(days=3).total_seconds())
    phase = day_one(rig, weekends_count=False).game.phase
    assert (f"{phase.opened:%A}", f"{phase.due:%A}") == ("Thursday", "Tuesday")


@pytest.mark.long
def test_the_poll_that_sees_the_hammer_drafts_the_flip(either_site):
    hammer(day_one(either_site), "Gus")
    either_site.poll()
    assert "Gus has been eliminated" in drafts(either_site, "phase")[0].body.replace("[b]", "").replace("[/b]", "")


@pytest.mark.long
def test_the_hammer_can_lock_the_thread_while_the_flip_waits(either_site):
    rig = day_one(either_site, {"lock_at_hammer": True}, review={"hammer": "auto"})
    hammer(rig, "Gus")
    rig.poll()
    assert "Final Vote Count" in rig.posted[-1].bbcode
    assert rig.board.topics[rig.game.topic].locked
    rig.send_all()
    rig.pass_the_deadline()
    rig.send_all()
    assert rig.game.phase.plan.name == "Day 2"
    assert not rig.board.topics[rig.game.topic].locked


@pytest.mark.long
def test_results_go_out_before_the_day_opens(rig):
    night_one(rig).pm("Ann", "Cy")
    rig.pass_the_deadline()
    review.approve(rig.desk, drafts(rig, "phase")[0].serial)
    before = len(rig.board.log)
    rig.poll()
    assert len(rig.board.log) == before
    review.approve(rig.desk, drafts(rig, "result")[0].serial)
    rig.poll()
    result, opening = rig.board.log[before : before + 2]
    assert isinstance(result, Message)
    assert "Day 2" in opening.bbcode


@pytest.mark.long
def test_a_vote_counts_by_when_it_was_posted(rig):
    day_one(rig).vote("Ann", "Dee")
    rig.clock.sleep((rig.game.phase.due - rig.clock.now()).total_seconds())
    rig.vote("Bob", "Eve")
    rig.vote("Cy", "Eve")
    rig.send_all()
    assert "Dee" not in living(rig)
    assert "Eve" in living(rig)


@pytest.mark.long
def test_a_night_runs_its_full_length_though_every_order_is_in(rig):
    night_one(rig)
    for player in ("Ann", "Bob", "Cy"):
        rig.pm(player, "Dee")
    rig.wait(hours=40)
    assert rig.game.phase.plan.name == "Night 1"


@pytest.mark.long
def test_an_order_sent_before_the_night_was_announced_counts(rig):
    hammer(day_one(rig), "Gus")
    rig.pm("Cy", "kill Dee")
    rig.send_all()
    rig.pass_the_deadline()
    rig.send_all()
    assert "Dee" not in living(rig)


@pytest.mark.long
def test_an_order_in_a_private_topic_counts(either_site):
    rig = night_one(either_site)
    topic = rig.game.chat_topics().get("Mafia") or rig.board.start_topic("Mod", "Mafia chat", "Plot here.")
    with rig.game.file.path.open("a") as file:
        file.write(f"\n[chats]\nMafia = {topic}\n")
    rig.clock.sleep(60)
    rig.board.post(topic, "Cy", "[b]Kill: Eve[/b]")
    rig.pass_the_deadline()
    rig.send_all()
    assert "Eve" not in living(rig)


@pytest.mark.long
def test_a_hydra_head_votes_for_its_slot_and_a_renamed_player_keeps_theirs(either_site):
    rig = day_one(either_site, players=[["Ann", "Annie Alt"], *PLAYERS[1:]])
    rig.board.rename("Bob", "Roberto")
    hammer(rig, "Gus", ["Annie Alt", "Roberto", "Eve", "Fay"])
    rig.send_all()
    assert living(rig) == ["Ann", "Roberto", "Cy", "Dee", "Eve", "Fay"]


@pytest.mark.long
def test_a_draft_can_go_out_by_itself_after_a_veto_period(rig):
    day_one(rig, review={"count": "auto after 2 hours"}).rule("count")
    rig.wait(minutes=100)
    assert drafts(rig, "count")
    rig.wait(minutes=30)
    assert "Vote Count 1.1" in rig.posted[-1].bbcode


@pytest.mark.long
def test_a_broken_game_file_is_reported_and_the_game_goes_on(rig):
    day_one(rig).game.file.path.write_text("title = ")
    hammer(rig, "Gus")
    rig.poll()
    assert any("not valid TOML" in note for note in rig.notes)
    assert drafts(rig, "phase")


@pytest.mark.long
def test_one_broken_game_leaves_the_others_running(rig):
    broken = day_one(rig, name="broken").game
    day_one(rig, name="sound")
    del rig.board.topics[broken.topic]
    hammer(rig, "Gus")
    rig.poll()
    assert "cannot be read" in broken.record.trouble
    assert drafts(rig, "phase")
