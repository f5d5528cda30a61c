"""What a moderator used to add to a draft by hand."""

import pytest

from tests.chores.test_chats import topics
from tests.chores.village import FIVE, chat, first_day, hammer, notes, start
from threadmod.desk import review

PARTNERS = {"roles": ["Cop", "Goon", "Goon"], "deal": {"Ann": "Cop", "Bob": "Goon", "Cy": "Goon"}}
SEVEN = [*FIVE, "Fay", "Gus"]


def test_a_pm_links_the_thread_and_asks_nobody_for_a_link(bay12):
    first_day(bay12, PARTNERS, players=SEVEN)
    (role,) = bay12.inbox("Bob")
    assert "You may talk at night by PM, with me copied in." in role.bbcode
    assert role.bbcode.endswith(f"[url={bay12.game.link('topic', topic=bay12.game.topic)}]Go to the game thread[/url]")


@pytest.mark.long
def test_counts_carry_mod_notes_for_as_long_as_they_hold(bay12):
    def count():
        bay12.rule("count")
        bay12.send_all()
        return bay12.posted[-1].bbcode

    first_day(bay12)
    assert "Mod notes" not in count()
    bay12.post("Ann", "V/LA until Friday")
    bay12.pm("Eve", "I need to replace out")
    bay12.wait(hours=40)
    chat(bay12, ["Cy", "Dee"])
    bay12.wait(hours=9)
    bay12.send_all()
    shown = count()
    assert "Ann is away until Friday 8 January." in shown
    assert "Bob has been prodded.\nI am looking for a replacement for Eve." in shown
    chat(bay12, ["Bob"])
    bay12.rule("replace", "Eve", bay12.stage.member("Zed"))
    bay12.send_all()
    assert "prodded" not in count() and "replacement" not in count()


@pytest.mark.long
def test_a_deadline_notice_gives_the_time_left_and_the_votes_once(bay12):
    first_day(bay12, {"day_hours": 30}, notices={"hours_before": [24]})
    bay12.wait(hours=7)
    bay12.vote("Ann", "Cy")
    bay12.wait(hours=3)
    bay12.send_all()
    bay12.vote("Bob", "Cy")
    bay12.send_all()
    (notice,) = [post.bbcode for post in bay12.posted if "deadline" in post.subject]
    assert "Day 1 ends in about 20 hours" in notice and "[b]Cy[/b] (1)" in notice


@pytest.mark.long
def test_a_deadline_notice_stands_in_for_a_count_that_falls_due_with_it(bay12):
    first_day(bay12, {"day_hours": 72}, notices={"hours_before": [24]}, counts={"every_hours": 24})
    bay12.vote("Ann", "Cy")
    for hours, subjects in ((49, ["Day 1 deadline"]), (1, [])):
        before = len(bay12.posted)
        bay12.wait(hours=hours)
        bay12.send_all()
        assert [post.subject for post in bay12.posted[before:] if "Prod" not in post.subject] == subjects


@pytest.mark.long
def test_a_replacement_is_told_todays_names_and_keeps_what_the_moderator_added(bay12):
    start(bay12, PARTNERS, players=SEVEN)
    role = next(draft for draft in bay12.drafts if draft.slot == 2)
    review.edit(bay12.desk, role.serial, f"It is raining.\n{role.body}")
    bay12.rule("replace", "Bob", bay12.stage.member("Yul"))
    bay12.send_all()
    assert ", Yul. Your role" in bay12.inbox("Yul")[0].bbcode
    assert "partner is [b]Yul[/b]" in bay12.inbox("Cy")[0].bbcode
    bay12.rule("replace", "Yul", bay12.stage.member("Xen"))
    bay12.rule("replace", "Cy", bay12.stage.member("Zed"))
    bay12.send_all()
    (copy,) = [pm.bbcode for pm in bay12.inbox("Zed")]
    assert "It is raining." in copy and ", Zed. Your role" in copy and "partner is [b]Xen[/b]" in copy
    assert "partner is [b]Zed[/b]" in bay12.inbox("Xen")[0].bbcode


def test_more_time_is_offered_for_a_replacement_who_owes_an_order(bay12):
    first_day(bay12, {"start": "night"})
    bay12.wait(hours=47)
    bay12.rule("replace", "Dee", bay12.stage.member("Yul"))
    bay12.rule("replace", "Ann", bay12.stage.member("Zed"))
    (note,) = notes(bay12, "little time left")
    assert note.startswith("Zed") and "rule deadline" in note


@pytest.mark.long
def test_the_post_game_names_the_voter_of_the_time_and_offers_the_topics(mafiascum):
    rig = mafiascum
    first_day(rig, PARTNERS, players=SEVEN, site="mafiascum", review={"upkeep": "auto"})
    rig.vote("Dee", "Bob")
    rig.poll()
    rig.rule("replace", "Dee", rig.stage.member("Zed"))
    hammer(rig, "Cy", ["Zed", "Ann", "Eve", "Fay"])
    rig.send_all()
    rig.rule("win", "Town")
    rig.send_all()
    text = "\n".join(post.bbcode for post in rig.posted)
    assert "Dee votes [b]Bob[/b]" in text and "Zed votes [b]Cy[/b]" in text
    assert f"[b]Mafia:[/b] [url={rig.game.chat_links()['Mafia']}]" in text
    offer = next(draft for draft in rig.drafts if draft.subject == "Open the Mafia chat")
    review.approve(rig.desk, offer.serial)
    rig.poll()
    assert {"Ann", "Dee", "Zed"} <= topics(rig, "Mafia")[0].members


def second_day_with_a_backup(rig):
    """Ann the Cop is killed as Dee neighbourises Eve, and Bob inherits."""
    deal = {"Ann": "Cop", "Bob": "Backup Cop", "Cy": "Goon", "Dee": "Neighborizer"}
    first_day(rig, {"roles": list(deal.values()), "deal": deal, "start": "night"})
    rig.pm("Cy", "Kill Ann")
    rig.pm("Dee", "Neighborize Eve")
    rig.pass_the_deadline()
    rig.send_all()


@pytest.mark.long
def test_a_replacement_for_a_changed_role_is_told_it_under_their_own_name(bay12):
    second_day_with_a_backup(bay12)
    assert "Welcome" not in bay12.inbox("Bob")[-1].bbcode and "gained the power" in bay12.inbox("Bob")[-1].bbcode
    bay12.rule("replace", "Bob", bay12.stage.member("Zed"))
    bay12.send_all()
    latest = bay12.inbox("Zed")[-1].bbcode
    assert "your role as it stands" in latest and ", Zed. Your role" in latest and "Investigate" in latest


@pytest.mark.long
def test_the_post_game_retells_a_result_to_its_reader_and_without_its_chat_link(bay12):
    second_day_with_a_backup(bay12)
    bay12.rule("replace", "Eve", bay12.stage.member("Zed"))
    bay12.rule("win", "Town")
    bay12.send_all()
    (story,) = [post.bbcode for post in bay12.posted if "what happened" in post.subject]
    assert "Sent to Eve:[/i] Eve has joined" in story and "says nothing of their alignment." in story
    assert "chat=" not in story and "Zed" not in story
