"""The real command, in a real browser with scripts turned off."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.postgame.tables import day_one, hammer
from tests.web.chromium import needs_chromium

pytestmark = needs_chromium


@contextmanager
def served(state):
    command = [sys.executable, "-m", "threadmod", "review", "--web", "--port", "0", "--state", state]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


@pytest.mark.parametrize("width", [320, 1280])
def test_a_day_is_ended_from_the_page(rig, browser, width):
    day_one(rig)
    rig.post("Ann", f"[color=red]Vote: Sparkles[/color] {'w' * 300}")
    rig.poll()
    page = browser.new_page(viewport={"width": width, "height": 800}, java_script_enabled=False)
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))

    def press(name, role="button"):
        page.get_by_role(role, name=name).first.click()
        page.wait_for_load_state()
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    with served(rig.stage.state) as link:
        page.goto(link)
        assert "token" not in page.url
        press("Questions", "link")
        page.get_by_label("Always read").check()
        press("Dee")
        hammer(rig, "Dee")
        page.reload()
        press("Edit", "link")
        page.get_by_role("textbox").fill("[color=blue]Dee is hammered.[/color]")
        press("Save")
        assert page.get_by_text("Dee is hammered.").evaluate("e => getComputedStyle(e).color") == "rgb(0, 0, 255)"
        assert not page.get_by_text("You are out of").is_visible()
        press("Approve")
        press("Games", "link")
        press("Open", "link")
        assert "Town Cop" not in page.content()
        press("Show secrets", "link")
        assert page.get_by_text("Ann: Town Cop").is_visible()
    assert complaints == []
    assert list(rig.game.roster.aliases) == ["Sparkles"]
    rig.restart()
    rig.poll()
    assert any("Dee is hammered." in post.bbcode for post in rig.posted)


def test_a_page_on_another_port_cannot_approve_even_with_the_forms_key(rig, browser):
    rig.start()
    before, page = rig.drafts, browser.new_page()
    with served(rig.stage.state) as link:
        page.goto(link)
        form = page.locator("form.all").evaluate("form => { form.action = form.action; return form.outerHTML }")
        page.route(f"{rig.forum.site.url}forged", lambda route: route.fulfill(body=form, content_type="text/html"))
        page.goto(f"{rig.forum.site.url}forged")
        page.get_by_role("button").click()
        assert "came from another site" in page.get_by_role("alert").inner_text()
    assert rig.drafts == before


def test_the_token_is_kept_out_of_the_journal_and_of_the_address_for_alerts(tmp_path):
    command = [sys.executable, "-m", "threadmod", "review", "--web", "--port", "0", "--proxy-host", "mod.example.test"]
    journal, stream = os.pipe()
    connected = {"JOURNAL_STREAM": f"{os.fstat(stream).st_dev}:{os.fstat(stream).st_ino}"}
    with subprocess.Popen([*command, "--state", tmp_path], stdout=stream, env=os.environ | connected) as server:
        os.close(stream)
        with os.fdopen(journal) as lines:
            said = "".join(lines.readline() for _ in range(3))
        server.terminate()
    assert "web-token" in said and (tmp_path / "web-token").read_text() not in said
    assert (tmp_path / "web-address").read_text() == "https://mod.example.test/\n"
