import pytest

from tests.daemon.town import day_one, drafts, hammer, living, night_one
from tests.rig import Rig
from threadmod.daemon.actions import ACTIONS
from threadmod.desk import history, review, sheet, undo
from threadmod.desk.acts import act, foresee
from threadmod.errors import Problem
from threadmod.store import outbox


@pytest.mark.long
def test_an_answer_that_hammers_says_so_first_and_is_undone_after_the_day_has_closed(rig):
    hammer(day_one(rig), "Gus", ["Ann", "Bob", "Eve"])
    rig.post("Fay", "[color=red]Vote: the gardener[/color]")
    rig.poll()
    (asked,) = rig.questions
    foreseen = foresee(rig.desk.db, lambda: review.answer(rig.desk, asked.serial, "Gus"))
    assert foreseen.consequences == ["That is the hammer, and ends Day 1."] and rig.questions == [asked]
    review.answer(rig.desk, asked.serial, "Gus", remember=True)
    rig.poll()
    assert drafts(rig, "phase")
    undo.undo(rig.desk)
    rig.poll()
    assert rig.questions == [asked] and not drafts(rig, "phase") and not rig.game.roster.aliases
    assert rig.game.phase.plan.name == "Day 1" and not rig.game.record.paused
    assert any(each.text.startswith("Undid your answer") for each in history.history(rig.game, secrets=False))


@pytest.mark.long
def test_once_sent_it_names_the_ruling_that_would_put_it_right(rig):
    day_one(rig).rule("modkill", "Dee")
    (ruling,) = undo.recent(rig.desk, count=1)
    rig.send_all()
    with pytest.raises(Problem, match=r"has been sent.*`threadmod rule revive PLAYER`"):
        undo.undo(rig.desk, serial=ruling.serial)
    assert "Dee" not in living(rig)


@pytest.mark.long
def test_a_vote_is_final_once_any_count_has_shown_it(rig):
    day_one(rig).rule("away", "Ann", "+2d")
    rig.rule("vote", "Fay", "Gus")
    vote, away = undo.recent(rig.desk, count=2)
    rig.rule("count")
    rig.send_all()
    with pytest.raises(Problem, match="too late"):
        undo.undo(rig.desk, serial=vote.serial)
    assert "away Ann" in undo.undo(rig.desk, serial=away.serial).text


@pytest.mark.long
@pytest.mark.parametrize(("step", "is_sent"), [("prepare", False), ("perform", True)])
def test_undoing_an_approval_while_the_daemon_is_sending_it(rig, monkeypatch, step, is_sent):
    day_one(rig).rule("count")
    review.approve(rig.desk, drafts(rig, "count")[0].serial)
    posted, real, refusals = len(rig.posted), getattr(ACTIONS["post"], step), []

    def undo_first(*given):
        try:
            undo.undo(rig.desk)
        except Problem as problem:
            refusals.append(str(problem))
        return real(*given)

    monkeypatch.setattr(ACTIONS["post"], step, undo_first)
    rig.poll()
    assert (len(rig.posted) - posted, len(refusals), len(drafts(rig, "count"))) == (is_sent, is_sent, not is_sent)


@pytest.mark.long
def test_rejecting_a_flip_warns_holds_back_the_dead_players_pm_and_can_be_undone(rig):
    hammer(day_one(rig), "Gus")
    rig.poll()
    before, (flip,) = sheet.sheet_of(rig.game).stamp, drafts(rig, "phase")
    assert "Night 1 starts at once" in str(review.reject(rig.desk, flip.serial))
    assert all(draft.warnings for draft in rig.drafts if draft.slot is not None) and rig.drafts[-1].slot == 6
    rig.poll()
    undo.undo(rig.desk)
    rig.poll()
    assert sheet.sheet_of(rig.game).stamp == before and not rig.game.phase.opened


@pytest.mark.long
def test_undoing_a_replacement_keeps_the_member_ids_that_were_learnt_since(rig):
    day_one(rig).rule("replace", "Ann", rig.stage.member("Zoe"))
    rig.post("Zoe", "Hello")
    rig.post("Bob", "Hello")
    rig.poll()
    bob = rig.game.roster.holder(1)
    undo.undo(rig.desk)
    assert (rig.game.roster.name(0), rig.game.roster.holder(1)) == ("Ann", bob) and not drafts(rig, "role")


@pytest.mark.long
def test_a_kind_is_made_automatic_in_the_game_file_and_that_is_undone_too(rig):
    path = day_one(rig).game.file.path
    path.write_text(text := path.read_text() + '\n[review]  # Mine.\nprod = "auto"  # Keep.\n')
    rig.rule("count")
    review.approve_from_now_on(rig.desk, drafts(rig, "count")[0].serial)
    assert path.read_text() == text + 'count = "auto"\n'
    undo.undo(rig.desk)
    rig.poll()
    assert path.read_text() == text and drafts(rig, "count")


@pytest.mark.long
def test_a_nights_questions_keep_their_ids(rig):
    night_one(rig).pm("Ann", "investigate Cy or Dee")
    rig.pm("Bob", "protect Eve or Fay")
    rig.pass_the_deadline()
    first, second = rig.questions
    assert "investigate on Cy" in review.answer(rig.desk, first.serial, "1", numbered=True).text
    assert rig.questions == [second]


@pytest.mark.long
def test_a_count_that_was_asked_for_goes_with_the_ruling_though_it_has_been_brought_up_to_date(rig):
    day_one(rig).rule("count")
    rig.vote("Bob", "Gus")
    rig.poll()
    undo.undo(rig.desk)
    rig.poll()
    assert drafts(rig, "count") == []


@pytest.mark.long
def test_a_count_that_is_overtaken_says_who_voted(rig):
    day_one(rig).rule("count")
    (old,) = drafts(rig, "count")
    rig.vote("Bob", "Gus")
    review.approve(rig.desk, old.serial)
    rig.poll()
    (new,) = drafts(rig, "count")
    assert "overtaken before it went out. Bob voted for Gus in post" in new.reason
    with pytest.raises(review.Overtaken, match=f"Bob voted for Gus.*Draft {new.serial} takes its place"):
        review.approve(rig.desk, old.serial)


@pytest.mark.long
def test_an_approved_count_comes_back_once_for_a_vote_in_doubt(rig):
    day_one(rig).rule("count")
    (count,), posted = drafts(rig, "count"), len(rig.posted)
    rig.post("Fay", "[color=red]Vote: the gardener[/color]")
    review.approve(rig.desk, count.serial)
    rig.poll()
    (count,) = drafts(rig, "count")
    assert len(rig.posted) == posted and "A new question" in count.reason and "gardener" in count.remarks[-1]
    review.approve(rig.desk, count.serial)
    rig.poll()
    assert len(rig.posted) == posted + 1


@pytest.mark.long
def test_an_approved_draft_says_what_it_waits_for(rig):
    hammer(day_one(rig), "Gus")
    rig.poll()
    (count,), (flip,) = drafts(rig, "hammer"), drafts(rig, "phase")
    assert f"waits for draft {count.serial}, which needs you" in review.approve(rig.desk, flip.serial).text
    rig.rule("pause")
    assert [each.waits_for for each in review.outgoing(rig.desk)] == ["you to resume the game"]


@pytest.mark.long
def test_flavour_does_not_take_away_a_warning(rig):
    hammer(day_one(rig), "Gus", ["Ann", "Bob", "Eve"])
    rig.post("Fay", "[color=red]Vote: Guss[/color]")
    rig.poll()
    (count,) = drafts(rig, "hammer")
    review.edit(rig.desk, count.serial, f"The crowd roars.\n{count.body}")
    assert count.warnings and drafts(rig, "hammer")[0].warnings == count.warnings


@pytest.mark.long
def test_a_role_pm_is_previewed_with_the_topic_that_it_waits_for(tmp_path):
    with Rig(tmp_path, "mafiascum") as rig:
        rig.start(site="mafiascum", rules={"roles": ["Goon", "Goon"]})
        rig.poll()
        texts = [item.text for item in review.queue(rig.desk) if isinstance(item, review.DraftItem)]
        assert sum("the topic that draft" in text for text in texts) == 2


@pytest.mark.long
def test_an_edit_is_followed_into_the_count_that_took_its_place(rig):
    def add_flavour(words, voter):
        (count,) = drafts(rig, "count")
        review.edit(rig.desk, count.serial, f"{words}\n{count.body}")
        rig.vote(voter, "Gus")
        rig.poll()
        return undo.recent(rig.desk)[0].serial

    day_one(rig).rule("count")
    wind, rain = add_flavour("Wind.", "Ann"), add_flavour("Rain.", "Bob")
    with pytest.raises(Problem, match=f"Undo act {rain} first"):
        undo.undo(rig.desk, serial=wind)
    assert [(each.too_late, each.after) for each in undo.recent(rig.desk, count=2)] == [(None, None), (None, rain)]
    undo.undo(rig.desk)
    (count,) = drafts(rig, "count")
    assert count.body == f"Wind.\n{count.rendered}" and "Bob" in count.rendered
    rig.send_all()
    with pytest.raises(Problem, match=r"has been sent\. Edit it on the forum"):
        undo.undo(rig.desk, serial=wind)


@pytest.mark.long
def test_no_ruling_is_advised_that_would_act_on_a_later_phase(rig):
    def advice():
        said = {each.serial: each.too_late for each in undo.recent(rig.desk, count=50)}
        return said[vote], said[flip]

    hammer(day_one(rig), "Gus", ["Ann", "Bob", "Eve"])
    rig.poll()
    rig.rule("vote", "Fay", "Gus")
    rig.poll()
    sheet.approve_all(rig.desk, "game")
    flip, vote = (each.serial for each in undo.recent(rig.desk, count=2))
    rig.send_all()
    assert all("`threadmod rule reopen`" in each for each in advice())
    rig.pass_the_deadline()
    assert all(each.endswith("sent. `threadmod rule` lists the rulings that could put it right.") for each in advice())


@pytest.mark.long
def test_an_act_is_not_blamed_for_an_old_draft_whose_facts_it_refreshed(rig):
    day_one(rig)
    sent = outbox.where(rig.desk.db, "status = 'sent'")[0]
    with act(rig.game, "the ruling `pause`"):
        rig.rule("pause")
        outbox.change(rig.desk.db, sent, facts="as an upgrade would have them")
    undo.undo(rig.desk)
    assert not rig.game.record.paused
