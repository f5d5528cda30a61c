"""Whole games at phone width. The tests play the players and run the daemon; the moderator only taps."""

import time

import pytest

from tests.postgame.tables import day_one
from tests.rig import PLAYERS, ROLES
from tests.web.chromium import handset, needs_chromium
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped

pytestmark = needs_chromium


def between_polls(rig, seconds=20):
    """The daemon's own pace: it polls only when five minutes have gone by."""
    rig.clock.sleep(seconds)
    rig.daemon.tick()


def next_poll(rig):
    between_polls(rig, 300)
    between_polls(rig)


def test_a_game_from_the_deal_to_the_post_game(rig, browser):
    rig.start("millbrook", rules={"deal": ROLES, "confirm_hours": 0})
    with handset(rig, browser) as phone:
        page = phone.page

        def rule(name, **fields):
            phone.go("Games", "Open", name)
            for label, value in fields.items():
                field = page.get_by_label(label).first
                (field.select_option if field.evaluate("e => e.tagName") == "SELECT" else field.fill)(value)
            phone.look(f"form {name}")
            phone.tap("Make the ruling")

        def approve():
            phone.go("Queue")
            phone.tap("Approve all")
            next_poll(rig)

        assert phone.sees("The deal") and phone.sees("Cy's role PM") and not phone.sees("Goon")
        phone.look("deal")
        phone.unfold("Who was dealt what")
        phone.unfold("Ann's role PM")
        phone.look("deal unfolded")
        phone.tap("Approve all")
        phone.look("going out")
        next_poll(rig)
        assert all(rig.inbox(name) for name in PLAYERS) and rig.game.phase.opened

        phone.go("Games")
        phone.look("games")
        phone.go("Open", "More time")
        phone.look("form More time")
        due = rig.game.phase.due
        phone.tap("+24h")
        assert (rig.game.phase.due - due).days == 1
        rule("Replace", Player="Gus", Newcomer=rig.stage.member("Hal"))
        rule("Set a vote", Voter="Hal", Target="Dee")
        phone.look("game by day")
        phone.go("All rulings")
        phone.look("rulings")
        approve()

        for voter in ("Ann", "Bob"):
            rig.vote(voter, "Dee")
        rig.post("Eve", "I have seen enough. [color=red]Vote: Sparkles[/color]")
        next_poll(rig)
        phone.go("Questions")
        phone.look("question")
        phone.tap("Dee")
        assert phone.sees("That is the hammer")
        phone.look("warning")
        phone.tap("Go ahead")
        assert phone.sees("Eve's vote is on Dee")
        next_poll(rig)
        phone.go("Queue")
        phone.look("day sheet", whole=False)
        phone.unfold("Eve")
        phone.look("day sheet unfolded")
        phone.go("Games", "Open", "Modkill")
        phone.look("form which phase")
        approve()

        rig.pm("Cy", "Evening! Kill Fay. The moon is full tonight")
        next_poll(rig)
        rule("Enter an order", Player="Ann", Words="I'll check Cy")
        assert not phone.sees("Nothing yet")
        phone.unfold("Who still owes")
        assert phone.sees("Nothing yet from Bob")
        phone.look("game by night")
        rig.pass_the_deadline()
        phone.go("Queue")
        phone.unfold("Orders and outcomes")
        phone.look("review-web", whole=False)
        page.get_by_label("Fix Cy").click()
        phone.look("night sheet")
        page.get_by_label("Cy's whole order").fill("kill Eve")
        phone.tap("Correct Cy's line")
        phone.look("corrected")
        approve()
        assert "Eve" not in [rig.game.roster.name(slot) for slot in rig.game.phase.living]
        phone.go("Undo")
        phone.look("undo")

        for voter in ("Ann", "Bob", "Fay"):
            rig.vote(voter, "Cy")
        next_poll(rig)
        phone.go("Queue")
        phone.look("last sheet")
        approve()
        phone.go("Games", "Open")
        assert phone.sees("Town wins")
        phone.look("game over")
        phone.go("Settings")
        phone.look("settings")
        phone.go("Back to the game", "Show secrets")
        phone.look("secrets")
        phone.go("Hide them")
        page.go_back()
        assert phone.sees("You have hidden them") and not phone.sees("Goon")
    assert any("Post-game" in post.subject + post.bbcode for post in rig.posted)
    assert not [draft for draft in rig.drafts if draft.in_order]


def test_a_double_tap_on_a_slow_link_acts_once(rig, browser):
    day_one(rig)
    for voter, nickname in (("Ann", "Sparkles"), ("Bob", "Twinkles"), ("Cy", "Bubbles")):
        rig.vote(voter, nickname)
    rig.poll()
    with handset(rig, browser) as phone:
        page = phone.page
        phone.go("Questions")
        phone.delay, before = 1, phone.forms_sent
        spot = phone.spot("Dee")
        taps = page.context.new_cdp_session(page)  # Playwright's own click would wait for the reply.
        for _ in range(2):
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "x": spot[0], "y": spot[1], "button": "left", "clickCount": 1}
                taps.send("Input.dispatchMouseEvent", event)
            time.sleep(0.4)
        page.get_by_text("That tap was a repeat").wait_for()
        assert (phone.forms_sent - before, len(rig.questions)) == (2, 2) and phone.sees("Ann's vote is on Dee")
        phone.look("repeat")

        # The second tap comes just as the next page does, right on the next card's button.
        phone.delay = 0
        phone.go("Go on")
        phone.tap("Dee")
        button = page.get_by_role("button", name="Dee").first
        button.evaluate("e => e.getAnimations().forEach(each => { each.pause(); each.currentTime = 1000 })")
        button.click(force=True)
        time.sleep(0.5)
        assert len(rig.questions) == 1
        button.evaluate("e => e.getAnimations().forEach(each => each.finish())")
        phone.tap("Dee")
        assert not rig.questions


def test_an_approval_between_two_polls(rig, browser):
    day_one(rig)
    rig.vote("Ann", "Dee")
    rig.poll()
    rig.rule("count")
    with handset(rig, browser) as phone:
        posted = len(rig.posted)
        rig.vote("Bob", "Gus")
        between_polls(rig)
        phone.go("Queue")
        assert not phone.sees("Gus (1)")
        phone.tap("Approve")
        assert phone.sees("Going out") and phone.sees("It waits for the daemon's next round")
        between_polls(rig)
        phone.go("Look again")
        phone.look("overtaken")
        assert len(rig.posted) == posted and phone.sees("Gus (1): Bob")
        assert "Bob" in phone.page.locator("article .aside").first.inner_text()
        phone.tap("Approve")
        between_polls(rig)
        assert len(rig.posted) == posted + 1 and "Gus" in rig.posted[-1].bbcode


@pytest.mark.parametrize("width", [320, 390])
def test_a_map_zooms_and_a_code_block_keeps_its_grid(rig, browser, width):
    rig.game = rig.stage.start(load_game_file(shipped("examples") / "hedge.toml"), "seed")
    with handset(rig, browser, width) as phone:
        page = phone.page
        phone.look("hedge start")
        phone.go("Edit")
        row = "|" + " .  " * 30 + "|"
        page.get_by_role("textbox").fill(f"[code]{row}\n{row}[/code]")
        phone.tap("Save")
        code = page.locator(".post code").first
        lines = code.evaluate("e => e.clientHeight / parseFloat(getComputedStyle(e).lineHeight)")
        assert round(lines) == 2 and row in code.inner_text()
        phone.go("Games", "Map")
        fitted = page.get_by_role("img").bounding_box()["width"]
        page.get_by_text("4×").click()
        assert page.get_by_role("img").bounding_box()["width"] == pytest.approx(4 * fitted, abs=1)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        phone.look("map")
