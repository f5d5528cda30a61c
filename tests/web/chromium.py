"""A phone's browser, and a link to the page that can be made slow."""

import os
import shutil
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from werkzeug.serving import WSGIRequestHandler, make_server

from threadmod.web.app import create_app
from threadmod.web.guard import token_for

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
SCREENSHOTS = os.environ.get("SCREENSHOTS")  # A folder, to keep a picture of each screen that a test names.
needs_chromium = [pytest.mark.long, pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH")]


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class Handset:
    """With scripts off."""

    def __init__(self, page, width):
        self.page, self.width = page, width
        self.delay = 0  # Seconds for which the reply to a form is held back.
        self.forms_sent = 0

    def tap(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        self.page.wait_for_load_state()
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.width
        assert "`threadmod" not in self.page.content()

    def go(self, *names):
        for name in names:
            self.tap(name, "link")

    def unfold(self, label):
        self.page.locator("summary", has_text=label).first.click()

    def spot(self, name):
        button = self.page.get_by_role("button", name=name).first
        button.hover()
        box = button.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def sees(self, text):
        return text in self.page.locator("main").inner_text()

    def look(self, name, whole=True):
        if SCREENSHOTS:
            self.page.screenshot(path=Path(SCREENSHOTS) / f"{name}.png", full_page=whole, animations="disabled")


@contextmanager
def handset(rig, browser, width=390):
    """The page is served from this process, so that it keeps the game's fast clock."""
    app = create_app(rig.stage.state, clock=rig.clock)
    screen = {"viewport": {"width": width, "height": 844}, "device_scale_factor": 2 if SCREENSHOTS else 1}
    page = browser.new_page(**screen, java_script_enabled=False)
    phone = Handset(page, width)

    def over_the_link(environ, start_response):
        reply = app(environ, start_response)
        if environ["REQUEST_METHOD"] == "POST":
            phone.forms_sent += 1
            time.sleep(phone.delay)
        return reply

    server = make_server("127.0.0.1", 0, over_the_link, threaded=True, request_handler=Quiet)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        page.goto(f"http://127.0.0.1:{server.port}/")
        phone.look("sign-in")
        page.get_by_label("The link or token").fill(f"{page.url}?token={token_for(rig.stage.state)}")
        phone.tap("Sign in")
        yield phone
    finally:
        page.close()
        server.shutdown()
        server.server_close()
