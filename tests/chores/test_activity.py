import random
from datetime import UTC, datetime

import pytest

from tests.chores.village import FIVE, chat, first_day, hammer, notes, waiting
from threadmod.clerk.chores.leave import read_leave
from threadmod.clerk.replay import Replay
from threadmod.desk import review
from threadmod.practice.performance import Performance, approve_everything, script_for
from threadmod.practice.scripts import Scene

OTHERS = FIVE[:-1]


def eve_is_silent(rig, hours, talkers=OTHERS):
    while hours > 0:
        chat(rig, talkers)
        rig.wait(hours=min(hours, 40))
        hours -= 40


@pytest.mark.long
def test_a_silent_player_is_prodded_once_and_then_a_replacement_is_sought(bay12):
    first_day(bay12)
    eve_is_silent(bay12, 47)
    assert waiting(bay12, "prod") == []
    eve_is_silent(bay12, 2)
    assert waiting(bay12, "prod") == ["Eve"]
    bay12.restart()
    bay12.send_all()
    eve_is_silent(bay12, 23)
    assert waiting(bay12, "prod") == []
    eve_is_silent(bay12, 2)
    bay12.send_all()
    bay12.restart()
    bay12.send_all()
    assert [pm.subject for pm in bay12.inbox("Eve")] == ["Game: Your role", "Game: Prod"]
    assert sum("replacement for Eve" in post.bbcode for post in bay12.posted) == 1


@pytest.mark.long
def test_an_approved_prod_is_not_sent_to_someone_who_has_just_posted(bay12):
    first_day(bay12)
    eve_is_silent(bay12, 49)
    review.approve_all(bay12.desk, None)
    bay12.post("Eve", "Here!")
    bay12.poll()
    assert len(bay12.inbox("Eve")) == 1


@pytest.mark.long
def test_a_rejected_prod_starts_the_clock_again(bay12):
    first_day(bay12)
    eve_is_silent(bay12, 49)
    review.reject(bay12.desk, bay12.drafts[0].serial)
    eve_is_silent(bay12, 40)
    assert waiting(bay12, "prod") == []
    eve_is_silent(bay12, 9)
    assert waiting(bay12, "prod") == ["Eve"]


@pytest.mark.long
def test_too_many_prods_bring_a_replacement_request_at_once(bay12):
    first_day(bay12, activity={"replace_at_prod": 2})
    for _ in range(2):
        bay12.post("Eve", "Catching up soon.")
        eve_is_silent(bay12, 49)
        bay12.send_all()
    assert "That makes 2" in bay12.inbox("Eve")[-1].bbcode
    assert "replacement for Eve" in bay12.posted[-1].bbcode


@pytest.mark.long
def test_the_night_and_a_pause_do_not_count(bay12):
    first_day(bay12, activity={"remind_hours": 0})
    eve_is_silent(bay12, 30)
    hammer(bay12, "Dee")
    bay12.send_all()
    bay12.pass_the_deadline()
    bay12.send_all()
    bay12.rule("pause")
    bay12.wait(hours=100)
    bay12.rule("resume")
    bay12.wait(hours=16)
    assert (bay12.game.phase.plan.name, waiting(bay12, "prod")) == ("Day 2", [])
    bay12.wait(hours=3)
    assert waiting(bay12, "prod") == ["Eve"]


@pytest.mark.long
def test_a_weekend_can_count_for_nothing(bay12):
    first_day(bay12, activity={"weekends_count": False})
    eve_is_silent(bay12, 96, FIVE)  # To Friday noon.
    chat(bay12, FIVE)
    eve_is_silent(bay12, 94)
    assert waiting(bay12, "prod") == []
    eve_is_silent(bay12, 3)
    assert waiting(bay12, "prod") == ["Eve"]


@pytest.mark.parametrize("way", ["post", pytest.param("pm", marks=pytest.mark.long)])
def test_declared_leave_stops_the_clock(bay12, way):
    first_day(bay12)
    getattr(bay12, way)("Eve", "Sorry all. V/LA until Thursday.")
    bay12.post("Ann", "Eve is V/LA until Sunday, I think.")
    eve_is_silent(bay12, 84 + 46)
    assert waiting(bay12, "prod") == []
    assert [note.splitlines()[0] for note in notes(bay12, "They are not prodded")] == ["Eve is V/LA"]
    eve_is_silent(bay12, 3)
    assert waiting(bay12, "prod") == ["Eve"]


@pytest.mark.long
def test_the_moderator_can_grant_and_end_leave(bay12):
    first_day(bay12)
    eve_is_silent(bay12, 49)
    bay12.rule("away", "Eve", "+3d")
    assert waiting(bay12, "prod") == []
    bay12.rule("back", "Eve")
    bay12.poll()
    assert waiting(bay12, "prod") == ["Eve"]


@pytest.mark.long
def test_a_profile_mark_stops_the_clock_until_it_is_taken_down(mafiascum):
    first_day(mafiascum)
    mafiascum.board.set_away("Eve", True)
    mafiascum.post("Eve", "Hello.")
    mafiascum.poll()
    eve_is_silent(mafiascum, 60)
    assert waiting(mafiascum, "prod") == []
    mafiascum.board.set_away("Eve", False)
    mafiascum.wait(hours=4)
    eve_is_silent(mafiascum, 49)
    assert waiting(mafiascum, "prod") == ["Eve"]


@pytest.mark.long
def test_only_those_who_owe_an_action_are_reminded_and_only_once(bay12):
    first_day(bay12, {"start": "night"})
    bay12.pm("Ann", "Investigate Cy")
    bay12.wait(hours=37)
    assert waiting(bay12, "prod") == ["Bob", "Cy"]
    bay12.pm("Cy", "Kill Dee")
    bay12.send_all()
    bay12.restart()
    bay12.send_all()
    assert [name for name in FIVE for pm in bay12.inbox(name) if "reminder" in pm.subject] == ["Bob"]


@pytest.mark.long
def test_a_newcomer_gets_the_role_and_results_once_before_the_thread_is_told(bay12):
    first_day(bay12, {"start": "night"})
    bay12.pm("Ann", "Investigate Cy")
    bay12.pass_the_deadline()
    bay12.send_all()
    told = [pm.bbcode for pm in bay12.inbox("Ann")]
    assert len(told) == 2
    for leaver, newcomer in (("Ann", "Zed"), ("Zed", "Yul")):
        bay12.rule("replace", leaver, bay12.stage.member(newcomer))
        bay12.send_all()
        copies = [pm.bbcode for pm in bay12.inbox(newcomer)]
        renamed = [told[0].replace("Ann", newcomer), told[1]]
        assert all(original in copy for original, copy in zip(renamed, copies, strict=True))
        assert f"{newcomer} replaces {leaver}" in bay12.board.log[-1].bbcode
    assert len(bay12.inbox("Ann")) == 2


MONDAY_THE_4TH = datetime(2027, 1, 4, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("said", "days"),
    [
        ("V/LA until Thursday", (4, 8)),
        ("@Mod: vla till the 9th", (4, 10)),
        ("I'm V/LA from Friday to Sunday, sorry", (8, 11)),
        ("V/LA Jan 6-9", (6, 10)),
        ("V/LA until Jan. 7th.", (4, 8)),
        ("V/LA 1/6 - 1/9", (6, 10)),
        ("V/LA until 9/1", (4, 10)),
        ("V/LA until 2027-01-09", (4, 10)),
        ("Going V/LA for a couple of days", (4, 6)),
        ("I'll be away this weekend", (9, 11)),
        ("I will be out of town from 7 January for 3 days", (7, 10)),
        ("Bob is scum and I'm on vacation until tomorrow", (4, 6)),
        ("V/LA", (4, None)),
        ("I'm back from V/LA", (4, 4)),
        ("Bob is V/LA until Friday", None),
        ("Somebody's V/LA until Friday", None),
        ("V/LA over the weekend", (9, 11)),
        ("My V/LA is over now", (4, 4)),
        ("V/LA until Thursday for my usual weekend duties", (4, 8)),
        ("V/LA until Thursday the 14th", (4, 15)),
        ("We have a player on VLA until Friday", None),
        ("we have a player on VLA", None),
        ("I have a 2 week v/la coming up in March", None),
        ("V/LA is no excuse", None),
        ("V/LA's must be in bold", None),
        ("V/LA until Thursday night/Friday morning", (4, 9)),
        ("V/LA for 48 hrs", (4, 6)),
        ("Are you V/LA?", None),
        ("I'm not V/LA", None),
        ("I was V/LA until Sunday", None),
        ("Scum will get away with it today", None),
        ("I'm one vote away from hammering today", None),
        ("I'm going to walk away from this wagon today", None),
        ("Lurking behind a V/LA looks bad", None),
    ],
)
def test_leave_is_read_in_the_players_own_words(said, days):
    leave = read_leave(said, MONDAY_THE_4TH, lambda words: "bob" in words)
    assert (leave and (leave.since.day, leave.until and leave.until.day)) == days


@pytest.mark.long
def test_in_a_game_of_turns_only_those_who_owe_are_prodded_and_the_plain_list_is_kept(bay12):
    bay12.start(ruleset="hedge", players=[], rules={"turn_hours": 96}, opening_post={"keep_current": True})
    bay12.send_all()
    script = script_for("hedge")
    Performance(
        bay12.stage, bay12.game, script, bay12.poll, lambda: approve_everything(bay12.stage, script)
    ).play_phase()
    bay12.send_all()
    scene = Scene(Replay(bay12.game, bay12.game.phase).phase, random.Random(1))
    turn = next(iter(script.acts(scene)))
    bay12.post(turn.author, turn.bbcode)
    bay12.wait(hours=49)
    lords = [scene.name(slot) for slot in scene.phase.roster.slots]
    assert sorted(waiting(bay12, "prod")) == sorted(set(lords) - {turn.author})
    assert ", ".join(lords) in bay12.board.posts(bay12.game.topic)[0].bbcode
