"""Small pages in phpBB's shape, and a board made of them that respx can serve."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from html import escape

import httpx

from threadmod.clock import FastClock
from threadmod.forums.model import Login
from threadmod.forums.phpbb import SOFTWARE
from threadmod.forums.session import Pace, Session
from threadmod.sites import Site

SITE = Site(name="board", software="phpbb", url="http://board.test/", private_forum=90)
START = datetime(2027, 3, 1, 12, 0, 30, tzinfo=UTC)
NAMES = {2: "Mod", 3: "Ann", 4: "Bob", 5: "Cy"}
MODERATOR = Login("Mod", lambda: "secret")
UTC_FOOTER = 'All times are <span title="UTC">UTC</span>'


def connect(login=MODERATOR, clock=None, site=SITE):
    """Unpaced, so that every wait is the adapter's own."""
    clock = clock or FastClock(START)
    return SOFTWARE.connect(Session(site, clock, pace=Pace(clock, 0)), login)


def page(body, logged_in=True, footer=UTC_FOOTER):
    header = f'<li id="username_logged_in">{member(2)}<a href="./ucp.php?mode=logout">Logout</a></li>'
    return f'<html><body id="phpbb">{header if logged_in else ""}{body}{footer}</body></html>'


def member(member_id):
    return f'<a href="./memberlist.php?mode=viewprofile&amp;u={member_id}" class="username">{NAMES[member_id]}</a>'


def notice(words):
    return f'<div id="message"><h2>Information</h2><p>{words}<br><br><a href="./">Return</a></p></div>'


def post(post_id, text="Hello", number=None, after=""):
    printed = "" if number is None else f'<span class="post-number-bolded">#{number}</span>'
    time = START + timedelta(seconds=post_id // 2)
    return (
        f'<div id="p{post_id}" class="post"><div class="postprofile">{member(3)}</div>{printed}'
        f'<time datetime="{time.isoformat()}">Today</time><div class="content">{text}</div>{after}</div>'
    )


def form(form_id, action, fields="", error=""):
    complaint = f'<p class="error">{error}</p>' if error else ""
    return f'<form id="{form_id}" action="./{action}"><div class="content">{complaint}{fields}</div></form>'


def hidden(name, value):
    return f'<input type="hidden" name="{name}" value="{value}">'


@dataclass
class Pm:
    id: int
    person: int = 3
    subject: str = "Night 1"
    text: str = "Kill Cy"
    time: datetime = START
    edited: datetime | None = None
    withdrawn: bool = False


@dataclass
class Board:
    """`style` is mafBlack, mafScum (no totals, no time zone) or prosilver (no `ppp`, no post numbers)."""

    clock: FastClock = field(default_factory=lambda: FastClock(START))
    style: str = "mafBlack"
    per_page: int = 5
    logged_in: bool = False
    title: str = "Mafia"
    posts: list[int] = field(default_factory=lambda: [1])
    uncounted: int = 0  # Posts that await approval, which their author is shown.
    thread_extras: str = ""
    form_extras: str = ""
    folders: dict[str, list[Pm]] = field(default_factory=lambda: {"inbox": [], "outbox": [], "sentbox": []})
    held: list[Pm] = field(default_factory=list)
    limit: int = 50
    date_format: str = "%a %b %d, %Y %I:%M %p"
    shift: timedelta = timedelta(0)
    last_sent: float = -100
    requests: list[httpx.Request] = field(default_factory=list)
    stored: list[httpx.QueryParams] = field(default_factory=list)
    before: object = None  # Called with each request. It may return the response to give in the board's place.

    def __call__(self, request):
        self.requests.append(request)
        if self.before and (response := self.before(request)):
            return response
        sent = httpx.QueryParams(request.content.decode()) if request.method == "POST" else None
        answer = self._answer(request.url, sent)
        if isinstance(answer, httpx.Response):
            return answer
        return httpx.Response(200, html=page(answer, self.logged_in, "" if self.style == "mafScum" else UTC_FOOTER))

    def _answer(self, url, sent):
        query = url.params
        if url.path == "/viewtopic.php":
            return self._thread(query)
        if query.get("mode") == "login" or not self.logged_in:
            return self._login(sent if query.get("mode") == "login" else None)
        if "folder" in query:
            return self._folder(query)
        if url.path == "/ucp.php" and "p" in query:
            return self._pm(query)
        return self._compose(url, sent)

    def _token(self):
        return hidden("creation_time", self.clock.monotonic())

    def _too_fast(self, sent):
        return self.clock.monotonic() - float(sent["creation_time"]) <= 1

    def _login(self, sent):
        error = ""
        if sent and self._too_fast(sent):
            error = "The submitted form was invalid."
        elif sent and sent["password"] != "secret":
            error = "You have specified an incorrect password."
        elif sent:
            self.logged_in = True
            return httpx.Response(302, headers={"Location": "index.php"})
        return form("login", "ucp.php?mode=login", self._token(), error)

    def _thread(self, query):
        stock, total = self.style == "prosilver", len(self.posts) - self.uncounted
        size = self.per_page if stock else min(int(query["ppp"]), self.per_page)
        start = int(query["start"])
        if start >= total:
            start = (total - 1) // size * size
        first = start + (self.uncounted if start > total / 2 else 0)
        listed = list(enumerate(self.posts[first : first + size], start))
        following = (
            f'<a rel="next" href="?start={start + size}">Next</a>' if start // size < (total - 1) // size else ""
        )
        return (
            f'<h2 class="topic-title"><a href="?t=1&amp;start={start if stock else 0}">{self.title}</a></h2>'
            f'<div class="pagination">{"" if self.style == "mafScum" else f"{total} posts"} {following}</div>'
            + "".join(post(post_id, number=None if stock else number) for number, post_id in listed)
            + self.thread_extras
        )

    def _compose(self, url, sent):
        error = ""
        if sent and self._too_fast(sent):
            error = "The submitted form was invalid."
        elif sent and url.params["mode"] != "edit" and self.clock.monotonic() - self.last_sent < 15:
            error = "You cannot make another post so soon after your last."
        elif sent and sent.get("topic_cur_post_id", str(self.posts[-1])) == str(self.posts[-1]):
            return self._store(url, sent)
        fields = self._token() + hidden("topic_cur_post_id", self.posts[-1]) + self.form_extras
        return form("postform", url.raw_path.decode()[1:], fields, error)

    def _store(self, url, sent):
        self.stored.append(sent)
        self.last_sent = self.clock.monotonic()
        mode = url.params["mode"]
        if mode == "compose":
            return notice("This message has been sent successfully.")
        if mode == "reply":
            self.posts.append(self.posts[-1] + 1)
        target = "t=7" if mode == "post" else f"p={self.posts[-1]}#p{self.posts[-1]}"
        return httpx.Response(302, headers={"Location": f"viewtopic.php?{target}"})

    def _date(self, time):
        return (time + self.shift).strftime(self.date_format)

    def _folder(self, query):
        pms = self.folders.get(query["folder"], self.folders["inbox"])
        if "release" in query and len(pms) + len(self.held) <= self.limit:
            pms += self.held
            self.held = []
        start = int(query.get("start", 0))
        # Like phpBB, it lists late pages from the other end, which reverses PMs of the same second.
        ordered = sorted(pms, key=lambda pm: (pm.time, pm.id if start <= len(pms) / 2 else -pm.id), reverse=True)
        if "sk" in query:
            ordered = sorted(pms, key=lambda pm: pm.subject)
        quota = f"<p>Folder is 1% full ({len(pms)} out of {self.limit} messages stored)</p>" if self.limit else ""
        count = f'<div class="pagination">{len(pms)} messages</div>' if pms else "<p>No messages</p>"
        held = (
            f'<div class="notice"><p>You have {len(self.held)} private messages currently on hold because of full '
            'folder.<br><a href="./ucp.php?i=ucp_pm&amp;folder=0&amp;release=1">Release</a></p></div>'
        )
        rows = "".join(self._row(pm) for pm in ordered[start : start + self.per_page])
        return f'<form id="viewfolder">{quota}{count}{held if self.held else ""}<ul class="pmlist">{rows}</ul></form>'

    def _row(self, pm):
        action, title = ("delete", "Delete message") if pm.withdrawn else ("view", escape(pm.subject))
        return (
            f'<li><a class="topictitle" href="./ucp.php?action={action}&amp;p={pm.id}">{title}</a>'
            f" by {member(pm.person)} » {self._date(pm.time)}"
            f'<input type="checkbox" name="marked_msg_id[]" value="{pm.id}"></li>'
        )

    def _pm(self, query):
        [pm] = [pm for folder in self.folders.values() for pm in folder if pm.id == int(query["p"])]
        if query.get("action") == "quote":
            tag = f'[quote="x time=1 y" msg_id={pm.id} time={pm.time.timestamp():.0f} user_id={pm.person}]'
            return f'<textarea id="message">{tag}{pm.text}[/quote]</textarea>'
        edit = pm.edited and f"Last edited by {member(pm.person)} on {self._date(pm.edited)}, edited 1 time in total."
        mark = f'<div class="notice">{edit}</div>' if edit else ""
        return f'<div id="post-{pm.id}" class="post"><div class="content">{pm.text}</div>{mark}</div>'
