import re

import pytest

from tests.postgame.tables import day_one, hammer
from tests.rig import ROLES
from tests.web.phone import at_a_glance, told
from threadmod.store import accounts, outbox


def test_a_nights_sheet_is_read_corrected_and_approved(rig, phone):
    day_one(rig)
    hammer(rig, "Dee")
    rig.send_all()
    rig.pm("Cy", "Evening <all>! Kill Gus")
    rig.pm("Ann", "Investigate Cy")
    rig.pass_the_deadline()
    assert not re.search("Ann|Cy", at_a_glance(phone.open()).partition("Day 2")[0])
    sheet = phone.open()
    assert [each.text() for each in sheet.css(".said")] == ["Investigate Cy", "Evening <all>! Kill Gus"]
    assert [each.text() for each in sheet.css(".said .used")] == ["Investigate Cy", "Kill Gus"]
    assert "Sent nothing: Bob" in sheet.text()

    corrected = phone.tap(sheet, "Correct Cy", words="kill Fay")
    assert "Night 1 is resolved again" in told(corrected)
    assert "Gus" in corrected.css_first("del").text() and "Fay" in corrected.css_first("ins").text()
    assert "has changed since you saw it" in told(phone.tap(sheet, "Approve all"))

    approved = phone.tap(corrected, "Approve all")
    assert not rig.drafts and "waits for the daemon's next round" in approved.css_first("#outgoing").text()
    assert "Ann" not in approved.css_first("#outgoing").text()
    phone.tap(phone.tap(approved, "Undo"), "Approve all")
    rig.poll()
    assert "Fay" in rig.posted[-1].bbcode and not phone.open().css("#outgoing")
    assert phone.follow(phone.open("/undo"), "Reopen").css_first("h1").text() == "Reopen"


@pytest.mark.long
def test_rejecting_a_flip_warns_first_and_can_be_undone(rig, phone):
    day_one(rig)
    hammer(rig, "Dee")
    [flip] = [draft for draft in rig.drafts if draft.opens]
    warned = phone.tap(phone.open(f"/drafts/{flip.serial}"), "Reject")
    assert "is not told" in told(warned) and flip in rig.drafts
    rejected = phone.tap(warned, "Go ahead")
    assert outbox.get(rig.desk.db, flip.serial).status == "rejected"
    phone.tap(rejected, "Undo")
    assert flip in rig.drafts


@pytest.mark.long
def test_an_overtaken_count_says_who_voted_and_one_tap_sends_counts_from_then_on(rig, phone):
    day_one(rig)
    rig.rule("count")
    stale = phone.open()
    rig.vote("Bob", "Gus")
    rig.poll()
    overtaken = phone.tap(stale, "Approve")
    assert "Bob" in told(overtaken) and "Gus (1): Bob" in overtaken.css_first(".post").text()
    assert "counts go out by themselves" in told(phone.tap(overtaken, "Send it, and from now on"))
    rig.poll()
    assert "Gus" in rig.posted[-1].bbcode and rig.desk.game().settings.review["count"] == "auto"
    phone.tap(phone.open("/games/game/settings"), "Review counts again")
    assert rig.desk.game().settings.review["count"] == "review"


@pytest.mark.long
def test_a_role_changed_on_the_deals_sheet_is_the_only_one_sent(rig, phone):
    roles = ROLES | {"Dee": "Goon"}
    rig.start(rules={"roles": list(roles.values()), "deal": roles, "confirm_hours": 0})
    refused = phone.tap(phone.open(), "Correct Dee", words="Trakcer")
    assert "Did you mean Tracker" in told(refused) and refused.css_first("textarea").text() == "Trakcer"
    corrected = phone.tap(refused, "Correct Dee", words="Tracker")
    assert "Dee Town Tracker" in [each.text() for each in corrected.css(".line h3")]
    assert [each.text() for each in corrected.css(".line .outcome li")] == ["Dee was dealt the Mafia Goon."]
    rig.send_all()
    (sent,) = rig.inbox("Dee")
    assert "Tracker" in sent.bbcode and "Cy" not in sent.bbcode


@pytest.mark.long
def test_taking_the_hammer_away_withdraws_the_flip_and_its_editor(rig, phone):
    day_one(rig)
    hammer(rig, "Dee")
    [flip] = [draft for draft in rig.drafts if draft.opens]
    assert told(phone.tap(phone.open(), "Correct Ann", words="Gus")).count("Day 1 goes on") == 1
    editor = phone.client.get(f"/drafts/{flip.serial}/edit").text
    assert "has been withdrawn" in editor and "<textarea" not in editor
    assert "There is no such page." in phone.client.get("/nowhere").text


@pytest.mark.long
def test_the_queue_says_that_a_site_has_stopped(rig, phone):
    day_one(rig)
    assert "Something is wrong" not in at_a_glance(phone.open())
    accounts.change(rig.desk.db, rig.game.site.name, rig.game.visitor, halted="The login was refused.")
    assert "Something is wrong" in at_a_glance(phone.open()) and "The login was refused." in phone.open().text()
