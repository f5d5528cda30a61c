"""A real phpBB 3.3 with mafiascum's extensions, on loopback, described by the environment.

    THREADMOD_REAL_PHPBB_URL            such as http://127.0.0.1:8802/
    THREADMOD_REAL_PHPBB_BOARD          the id of a forum with author moderation
    THREADMOD_REAL_PHPBB_PRIVATE_BOARD  the id of a forum with private topics (90, 94 or 123)
    THREADMOD_REAL_PHPBB_ACCOUNTS       name:password for the moderator and then nine players, separated by commas

The tests post, send PMs, rename members and empty inboxes, so the board must be one that can be thrown away.
"""

import os
import secrets
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

import pytest
from msgspec.structs import replace

from threadmod.clock import SystemClock
from threadmod.forums.errors import ReplyLost
from threadmod.forums.html import attribute
from threadmod.forums.model import Login
from threadmod.forums.phpbb import SOFTWARE, pages, refusals
from threadmod.forums.session import Pace, Session
from threadmod.sites import Site, load_site

VARIABLES = [f"THREADMOD_REAL_PHPBB_{name}" for name in ("URL", "BOARD", "PRIVATE_BOARD", "ACCOUNTS")]
FLOOD_SECONDS = 5


@dataclass(frozen=True)
class Board:
    site: Site
    forum: int
    accounts: dict[str, str]  # Passwords by name, the moderator's first.

    @property
    def moderator(self):
        return next(iter(self.accounts))

    @property
    def players(self):
        return list(self.accounts)[1:]

    def visitor(self, name, password=None):
        """`name` None is a guest."""
        return Visitor(self, name and Login(name, lambda: password or self.accounts[name]))


def board_from_environment():
    """Skips the test if no board is given."""
    values = [os.environ.get(name) for name in VARIABLES]
    if not all(values):
        pytest.skip(f"needs a real phpBB: set {', '.join(VARIABLES)}")
    url, forum, private_forum, accounts = values
    if urlsplit(url).hostname not in ("127.0.0.1", "::1", "localhost"):
        pytest.fail(f"{VARIABLES[0]} must be a loopback address", pytrace=False)
    site = replace(load_site("mafiascum"), url=url, flood_seconds=FLOOD_SECONDS, private_forum=int(private_forum))
    return Board(site, int(forum), dict(account.split(":", 1) for account in accounts.split(",")))


def unique(title):
    return f"{title} {secrets.token_hex(3)}"


class WatchedSession(Session):
    """Unpaced. It lists its requests, and can do something just before a POST or lose the reply to one."""

    def __init__(self, site):
        clock = SystemClock()
        super().__init__(site, clock, pace=Pace(clock, 0))
        self.requests = []
        self.before_next_post = None
        self.lose_next_reply = False

    def get_once(self, url):
        self.requests.append(url)
        return super().get_once(url)

    def post(self, url, fields):
        interruption, self.before_next_post = self.before_next_post, None
        if interruption:
            interruption()
        self.requests.append(f"POST {url}")
        reply = super().post(url, fields)
        if self.lose_next_reply:
            self.lose_next_reply = False
            raise ReplyLost("the forum's reply was lost")
        return reply


class Visitor:
    """An account's adapter, as `forum`, and the things that only a person does."""

    def __init__(self, board, login):
        self.session = WatchedSession(board.site)
        self.forum = SOFTWARE.connect(self.session, login)
        self._board = board
        self._browser = self.forum._browser  # Shared, so that the adapter's flood timer counts a new topic.

    def start_topic(self, subject, bbcode="The game begins."):
        """Return the new topic's id."""
        fields = {"subject": subject, "message": bbcode, "post": "Submit"}
        answer = self._submit(f"posting.php?mode=post&f={self._board.forum}", "form#postform", fields)
        return pages.number_in(answer.url, "t")

    def posts(self, topic, since=None):
        return [post for page in self.forum.read_thread(topic, since) for post in page.posts]

    def log_out(self):
        """This also revokes the "remember me" cookie."""
        index = self._browser.read("index.php")
        self.session.get(urljoin(index.url, attribute(index.page.css_first('a[href*="logout"]'), "href")))

    def rename(self, name, password):
        fields = {"username": name, "cur_password": password, "submit": "Submit"}
        answer = self._submit("ucp.php?i=ucp_profile&mode=reg_details", "form#ucp", fields)
        assert "profile has been updated" in refusals.notice_on(answer.page), refusals.complaint_on(answer.page)

    def delete_post(self, post):
        self._submit(f"posting.php?mode=soft_delete&p={post}", "form#confirm", {"confirm": "Yes"})

    def last_uncollected_pm(self):
        return max(self._pms_on_first_page("outbox"))

    def edit_pm(self, pm, bbcode):
        url = f"ucp.php?i=pm&mode=compose&action=edit&f=-2&p={pm}"
        self._submit(url, "form#postform", {"message": bbcode, "post": "Submit"})

    def withdraw_pm(self, pm):
        self._submit(f"ucp.php?i=pm&mode=compose&action=delete&f=-2&p={pm}", "form#confirm", {"confirm": "Yes"})

    def delete_pms(self, pms):
        form = self._browser.read("ucp.php?i=pm&folder=inbox").form("form#viewfolder", "the inbox")
        fields = form.filled({"mark_option": "delete_marked", "submit_mark": "Go"})
        question = self._browser.submit(form.action, fields + [("marked_msg_id[]", str(pm)) for pm in pms])
        form = question.form("form#confirm", "the question")
        self._browser.submit(form.action, form.filled({"confirm": "Yes"}))

    def empty_inbox(self):
        while inbox := self.forum.read_inbox((), lambda *sender: False).messages:
            self.delete_pms(message.id for message in inbox)

    def _pms_on_first_page(self, folder):
        page = self._browser.read(f"ucp.php?i=pm&folder={folder}").page
        return [int(attribute(box, "value")) for box in page.css('input[name="marked_msg_id[]"]')]

    def _submit(self, url, selector, fields):
        def attempt():
            self._browser.wait_out_flood()
            form = self._browser.read(url).form(selector, "the form")
            submit = self._browser.publish if "mode=post" in url else self._browser.submit
            return submit(form.action, form.filled(fields))

        return self._browser.with_fresh_forms(attempt)
