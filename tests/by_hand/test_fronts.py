"""By hand from the commands and from the web page."""

import io
import json

import pytest

from tests.by_hand import hands
from tests.cli.conftest import forum, no_keyring, state, threadmod  # noqa: F401 (fixtures)
from tests.daemon.town import day_one, living, night_one
from tests.web.phone import Phone, at_a_glance

pytestmark = pytest.mark.long


@pytest.fixture
def begun(forum, threadmod):  # noqa: F811
    """A game with no password, whose role PMs are in review."""
    players = ("--players", "Ann,Bob,Cy,Dee,Eve")
    written = threadmod(
        "new", forum.url, "--title", "Village", "--account", "Mod", *players, "--by-hand", "no-password"
    )
    assert "login" not in written.out
    assert "No password is needed" in threadmod("check").out
    threadmod("start")
    return threadmod, forum


def test_copying_and_marking_from_flags_and_keys(begun):
    run, stage = begun
    while True:  # The posts that go ahead of the role PMs.
        first = next(item for item in json.loads(run("review", "--json").out) if item["type"] == "draft")
        if first["kind"] == "role":
            break
        run("review", "--sent", first["id"])
    copied = run("review", "--copy", first["id"])
    assert copied.out.strip() == first["by_hand"]["text"] and "action=pm;sa=send" in copied.err
    assert "yours to send by hand" in run("review", "--approve-all").err
    run("review", "--sent", first["id"])
    assert "waits for its opening post" in run("status").out
    shown = run("review", typed="c" + "d" * 20).out
    assert "Send this PM to Bob." in shown and "[b]" in shown and "[a]pprove" not in shown
    assert json.loads(run("status", "--json").out)[0]["state"] == "open"
    assert not stage.board.log[1:]


def test_everything_is_in_from_the_terminal(begun, tmp_path):
    run, stage = begun
    run("review", typed="d" * 20)
    run("rule", "end")
    assert "waits for your word that everything is in" in run("status").out
    assert "in time" in run("give", "--from", "Ann", typed="Confirm", ok=False).err
    assert "PM from Ann" in run("give", "--from", "Ann", "--sent", "in-time", typed="Confirm").out
    assert "PM from Bob" in run("review", typed="pBob\n\nConfirming").out
    assert "No such file" in run("review", typed=f"g{tmp_path}/gone.html\nq").out
    assert "closes when the daemon next runs" in run("review", typed="1q").out
    stage.clock.sleep(60)
    run("run", "--once")
    assert json.loads(run("status", "--json").out)[0]["phase"] == "Day 1"


def test_steps_are_switched_in_the_game_file(begun):
    run, stage = begun
    assert "threadmod login bay12" in run("by-hand", "--off", "Locking,sending PMs").out
    assert "not one of" in run("by-hand", "voting", ok=False).err
    assert json.loads(run("status", "--json").out)[0]["by_hand"] == ["posting", "reading-pms"]
    text = (stage.state / "games/village.toml").read_text()
    assert 'by_hand = ["posting", "reading-pms"]' in text and "# moderators" in text
    assert "by hand" not in run("by-hand", "--off").out


def test_the_page_offers_a_draft_and_takes_done_even_if_it_was_seen_first(rig):
    hands.switch(day_one(rig), "posting")
    rig.rule("count")
    phone = Phone(rig)
    page = phone.open()
    assert "Approve" not in page.text() and "action=post;topic=" in page.css_first("a[target]").attributes["href"]
    hands.post(rig, page.css_first("textarea").text())
    rig.poll()
    assert not rig.drafts
    assert phone.press(page, "Done").status_code == 303


def test_the_page_takes_pms_and_pages_and_the_word_that_all_is_in(rig):
    hands.switch(night_one(rig), *hands.NO_PASSWORD)
    rig.pm("Bob", "Protect Ann")
    rig.pass_the_deadline()
    phone = Phone(rig)
    assert "Cy" not in at_a_glance(phone.open("/questions"))
    form = phone.open("/games/game/give")
    refused = phone.press(form, "Enter", player="Cy", body="Kill Dee")
    assert refused.status_code == 409 and "Kill Dee" in refused.text
    assert phone.press(form, "Enter", player="Cy", body="Kill Dee", in_time="on").status_code == 303
    large = hands.inbox_pages(rig)[0].content + b" " * 1_500_000
    assert phone.press(form, "Read", pages=(io.BytesIO(large), "inbox.html")).status_code == 303
    assert "PM from Bob" in phone.open("/games/game/give").text()
    phone.press(phone.open("/questions"), "Everything is in")
    rig.poll()
    hands.send_everything(rig)
    assert "Dee" not in living(rig)
