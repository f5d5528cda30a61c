import pytest

from tests.daemon.town import day_one, drafts, hammer, living, night_one
from tests.rig import ROLES
from threadmod.desk import correcting, review, sheet, undo
from threadmod.errors import Problem

ANN, BOB, CY, FAY = 0, 1, 2, 5


@pytest.fixture
def dawn(rig):
    """Night 1 has closed, and its sheet waits. Bob sent nothing."""
    night_one(rig).pm("Ann", "Hello! Investigate Cy tonight.")
    rig.pm("Cy", "kill Eve")
    rig.send_all()
    rig.pass_the_deadline()
    return rig


def fix(rig, slot, words):
    return correcting.correct(rig.desk, "game", slot, words)


@pytest.mark.long
def test_a_night_shows_what_was_sent_read_and_done_and_one_act_approves_it(dawn):
    shown = sheet.sheet_of(dawn.game)
    (sent,) = shown.lines[ANN].sent
    assert "".join(words for words, _ in sent.pieces()) == "Hello! Investigate Cy tonight."
    taken = " ".join(words for words, mark in sent.pieces() if mark == "used")
    assert "Cy" in taken and "Hello" not in taken and "investigate on Cy" in sent.read_as
    assert any("Eve" in step for step in shown.lines[CY].outcome) and shown.silent == ("Bob",)
    sheet.approve_all(dawn.desk, "game", shown.stamp)
    dawn.poll()
    assert dawn.game.phase.opened and not sheet.sheets(dawn.desk)


@pytest.mark.long
def test_a_correction_resolves_the_night_again_and_keeps_what_did_not_change(dawn):
    (result,) = drafts(dawn, "result")
    review.edit(dawn.desk, result.serial, f"You peer about.\n{result.body}")
    stamp = sheet.sheet_of(dawn.game).stamp
    corrected = fix(dawn, BOB, "protect Eve")
    assert any("Eve" in line for each in corrected.differences if "Day 2" in each.about for line in each.removed)
    assert [(each.serial, each.body[:8]) for each in drafts(dawn, "result")] == [(result.serial, "You peer")]
    with pytest.raises(Problem, match="changed since you saw it"):
        sheet.approve_all(dawn.desk, "game", stamp)
    dawn.send_all()
    assert "Eve" in living(dawn)


@pytest.mark.long
def test_a_corrected_result_is_sent_once_and_ahead_of_the_day(dawn):
    fix(dawn, ANN, "investigate Dee")
    dawn.send_all()
    (told,) = [pm for pm in dawn.inbox("Ann") if "result" in pm.subject]
    assert "Dee" in told.bbcode and told.time <= next(p.time for p in dawn.posted if "Day 2" in p.bbcode)


@pytest.mark.long
def test_once_a_result_is_sent_nobody_is_told_a_second(dawn):
    review.approve(dawn.desk, drafts(dawn, "result")[0].serial)
    dawn.poll()
    with pytest.raises(Problem, match="Night 1 is final"):
        fix(dawn, ANN, "investigate Dee")
    assert correcting.phases_for(dawn.game, "kill") is None


@pytest.mark.long
def test_unclear_words_change_nothing(dawn):
    before = sheet.sheet_of(dawn.game).stamp
    with pytest.raises(Problem):
        fix(dawn, CY, "kill Dee or Fay")
    assert sheet.sheet_of(dawn.game).stamp == before and not dawn.questions


@pytest.mark.long
def test_a_ruling_made_for_the_next_phase_and_then_for_the_sheet_applies_once(dawn):
    assert correcting.phases_for(dawn.game, "result") == ("Night 1", "Day 2")
    dawn.rule("result", "Dee", "Boo")
    assert "is dropped" in correcting.rule_on_sheet(dawn.desk, "game", "result", ["Dee", "Boo"]).text
    dawn.send_all()
    assert sum("Boo" in pm.bbcode for pm in dawn.inbox("Dee")) == 1


@pytest.mark.long
def test_the_dice_fall_as_they_did(rig):
    day_one(rig, {"ties": "random", "at_deadline": "plurality"})
    for voter, target in (("Ann", "Gus"), ("Bob", "Dee"), ("Eve", "Fay")):
        rig.vote(voter, target)
    rig.pass_the_deadline()
    drawn = rig.desk.db.value("SELECT draws FROM closings WHERE seq = 1")
    for _ in range(3):
        fix(rig, FAY, "Gus")
        fix(rig, FAY, "unvote")
        assert drawn and rig.desk.db.value("SELECT draws FROM closings WHERE seq = 1") == drawn


@pytest.mark.long
def test_correcting_the_hammer_vote_lets_the_day_go_on_until_that_is_undone(rig):
    hammer(day_one(rig), "Gus")
    rig.poll()
    shown = sheet.sheet_of(rig.game)
    assert shown.lines[FAY].order == "Gus" and shown.silent == ("Cy", "Dee", "Gus")
    assert fix(rig, FAY, "votes for Dee").text.startswith("Fay's vote is on Dee. Day 1 goes on")
    rig.poll()
    assert rig.game.phase.plan.name == "Day 1" and not drafts(rig, "phase")
    undo.undo(rig.desk)
    assert sheet.sheet_of(rig.game).stamp == shown.stamp


@pytest.mark.long
def test_a_role_changed_in_the_deal_is_the_only_one_sent_and_partners_follow(rig):
    roles = ROLES | {"Dee": "Goon"}
    rig.start(rules={"roles": list(roles.values()), "deal": roles, "confirm_hours": 0})
    assert sheet.sheet_of(rig.game).lines[3].order == sheet.sheet_of(rig.game).lines[CY].order
    fix(rig, 3, "Tracker")
    rig.send_all()
    (dee,), (cy,) = rig.inbox("Dee"), rig.inbox("Cy")
    assert "Tracker" in dee.bbcode and "Cy" not in dee.bbcode and "Dee" not in cy.bbcode


@pytest.mark.long
def test_a_typed_result_and_a_ruled_one_are_both_sent_and_closings_questions_stay_put(rig):
    witch = {"like": "Macho", "abilities": [{"name": "hex", "verbs": ["curse"], "text": "Hex a player."}]}
    roles = {"Ann": "Witch", "Bob": "Witch", "Cy": "Goon"}
    night_one(rig, {"roles": list(roles.values()), "deal": roles, "custom": {"Witch": witch}})
    rig.pm("Ann", "curse Cy")
    rig.pm("Bob", "curse Dee")
    rig.pass_the_deadline()
    first, second = rig.questions
    review.answer(rig.desk, first.serial, "Cy is a toad.")
    assert rig.questions == [second]
    review.answer(rig.desk, second.serial, "1")
    rig.rule("result", "Ann", "[i]Ribbit.[/i]")
    rig.poll()
    assert "Cy is a toad.\n[i]Ribbit.[/i]" in drafts(rig, "result")[0].body
