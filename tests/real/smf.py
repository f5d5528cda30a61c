"""A real SMF 2.0 or 2.1 on this machine, named by the environment.

THREADMOD_REAL_SMF_URL       its address, which must be loopback
THREADMOD_REAL_SMF_BOARD     the id of a board where members may start topics and lock their own
THREADMOD_REAL_SMF_ACCOUNTS  name:password,... with the moderator first; each has enough posts to be spared the CAPTCHA
"""

import os
from contextlib import contextmanager, suppress
from urllib.parse import parse_qsl, urlsplit

import pytest
from msgspec.structs import replace

from threadmod.clock import SystemClock
from threadmod.forums.html import read_form
from threadmod.forums.model import Login
from threadmod.forums.session import Session
from threadmod.forums.smf import SOFTWARE, layout
from threadmod.forums.smf.account import Visitor
from threadmod.forums.smf.refusals import HourlyLimit
from threadmod.sites import load_site


def setting(name):
    return os.environ.get(f"THREADMOD_REAL_SMF_{name}") or pytest.skip(f"THREADMOD_REAL_SMF_{name} is not set")


def site():
    """Bay12's profile at the local address, without the pause between requests. Flood control still applies."""
    url = setting("URL")
    if urlsplit(url).hostname not in ("127.0.0.1", "::1", "localhost"):
        pytest.fail("THREADMOD_REAL_SMF_URL must be a loopback address: these tests post and send PMs")
    return replace(load_site("bay12"), url=url, request_seconds=0)


def accounts():
    pairs = (pair.split(":", 1) for pair in setting("ACCOUNTS").split(","))
    return [Login(name, lambda password=password: password) for name, password in pairs]


def connect(login, cookies=None):
    return SOFTWARE.connect(Session(site(), SystemClock(), cookies), login)


def browser(login):
    """For what a member does by hand and threadmod never does."""
    return Visitor(Session(site(), SystemClock()), login)


def start_topic(login, subject, bbcode):
    member = browser(login)

    def attempt():
        form = member.form(f"action=post;board={setting('BOARD')}.0")
        return member.submit(form, {"subject": subject, "message": bbcode, "goback": "1"}, "topic=")

    return SOFTWARE.topic_in(member.insisting(attempt))


def follow(member, query):
    """Click a link that carries the session's token."""
    token = layout.session_token(member.get("action=profile").page)
    assert member.session.get_once(f"index.php?{query};{token}").location


def log_out(login):
    """SMF then forgets the member's login in every client."""
    follow(browser(login), "action=logout")


def delete_pms(logins):
    """A PM that nobody keeps no longer counts towards its sender's hourly limit."""
    for login in logins:
        member = browser(login)
        token = layout.session_token(member.get("action=profile").page)  # 2.0 wants it in the URL, 2.1 in the form.
        assert member.session.post(f"index.php?action=pm;sa=removeall2;f=all;{token}", parse_qsl(token)).location


@contextmanager
def hourly_limit_reached(login):
    """The member writes by hand to the last three accounts until the forum refuses."""
    sender, bystanders = browser(login), accounts()[-3:]
    letter = {"to": ",".join(each.account for each in bystanders), "subject": "Hello", "message": "Hi", "outbox": None}
    with suppress(HourlyLimit):
        for _ in range(10):
            sender.insisting(lambda: sender.submit(sender.form("action=pm;sa=send"), letter, "done=sent"))
        pytest.fail("the forum has no hourly PM limit")
    try:
        yield
    finally:
        delete_pms([login, *bystanders])  # SMF 2.1 keeps a copy for the sender even when told not to.


def set_preferences(member, area, changes):
    """Save a page of the member's profile, such as `theme` (Look and Layout), or the PM settings."""
    query = "action=pm;sa=settings" if area == "pm" else f"action=profile;area={area}"
    form = read_form(member.get(query).page.css_first("form#creator"))
    member.session.post(form.action, form.filled({**changes, "save": "1"}))
    saved = read_form(member.get(query).page.css_first("form#creator"))
    assert all(saved.get(key) in (value, None) for key, value in changes.items() if area != "account"), saved
