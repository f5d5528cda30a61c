"""Just enough of an SMF forum, in the Core theme's markup, to stand behind respx."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from urllib.parse import parse_qsl
from zoneinfo import ZoneInfo

import httpx

from threadmod.clock import FastClock

URL = "http://forum.test/"
ME = 2
PER_PAGE = 3
CHICAGO = ZoneInfo("America/Chicago")


@dataclass
class Item:
    """A post or a PM."""

    id: int
    author: int
    time: datetime
    text: str
    chain: int = 0


def redirect(query):
    return httpx.Response(302, headers={"Location": f"{URL}index.php?{query}"})


def fatal(sentence):
    return f'<div id="fatal_error"><h3>An Error Has Occurred!</h3><div class="padding">{sentence}</div></div>'


def profile_link(member):
    return f'<a href="{URL}index.php?action=profile;u={member}">Member {member}</a>'


def form(name, action, **fields):
    inputs = "".join(f'<input type="hidden" name="{key}" value="{value}">' for key, value in fields.items())
    return f'<form id="{name}" action="{URL}index.php?action={action}">{inputs}</form>'


@dataclass
class Stub:
    clock: FastClock = field(default_factory=lambda: FastClock(datetime(2027, 1, 20, 18, tzinfo=UTC)))
    posts: list[Item] = field(default_factory=list)
    inbox: list[Item] = field(default_factory=list)
    logged_in: bool = True
    locked: bool = False
    newest_first: bool = False
    date_format: str = "%B %d, %Y, %I:%M:%S %p"
    offset: timedelta = timedelta(0)
    pm_mode: str = "all"
    capacity: str = ""
    head: str = ""
    content_type: str = "text/html; charset=ISO-8859-1"
    requests: list[str] = field(default_factory=list)
    sent: list[dict] = field(default_factory=list)
    instead: dict[str, list] = field(default_factory=dict)  # By the start of a query: the next answers to it.

    def add_post(self, author=3, text="text", time=None):
        self.posts.append(Item(self.posts[-1].id + 2 if self.posts else 10, author, time or self.clock.now(), text))

    def add_pm(self, author=3, chain=None):
        number = self.inbox[-1].id + 1 if self.inbox else 1
        self.inbox.append(Item(number, author, self.clock.now(), f"order {number}", chain or number))

    def __call__(self, request):
        query = request.url.query.decode()
        self.requests.append(query)
        queued = next((queue for start, queue in self.instead.items() if query.startswith(start) and queue), None)
        if queued:
            answer = queued.pop(0)
        elif request.method == "POST":
            answer = self.accept(query, dict(parse_qsl(request.content.decode(), keep_blank_values=True)))
        else:
            answer = self.show(dict(pair.partition("=")[::2] for pair in query.split(";")))
        if isinstance(answer, Exception):
            raise answer
        return self.page(answer) if isinstance(answer, str) else answer

    def page(self, body):
        logout = '<li id="button_logout"><a href="?action=logout;abc=123">Logout</a></li>' if self.logged_in else ""
        header = f'<ul><li id="time">{self.date(self.clock.now())}</li><li id="name"><em>Host</em></li>{logout}</ul>'
        text = f'<html>{self.head}<body>{header}<div id="bodyarea">{body}</div></body></html>'
        headers = {"Date": format_datetime(self.clock.now(), usegmt=True), "Content-Type": self.content_type}
        return httpx.Response(200, text=text, headers=headers)

    def date(self, time):
        return (time + self.offset).astimezone(CHICAGO).strftime(self.date_format)

    def accept(self, query, fields):
        self.sent.append(fields)
        if query == "action=login2":
            self.logged_in = fields["passwrd"] == "right"
            wrong = '<form id="frmLogin"><p class="error">Password incorrect</p></form>'
            return redirect("action=login2;sa=check;member=2") if self.logged_in else wrong
        if query == "action=post2":
            self.add_post(ME, fields["message"])
            self.locked = fields["lock"] == "1"
            return redirect("topic=1.new#new")
        return redirect("action=pm;f=inbox;done=sent")

    def show(self, query):
        match query.get("action"):
            case None:
                return self.thread(query["topic"].partition(".")[2])
            case "quotefast":
                time = next(int(post.time.timestamp()) for post in self.posts if post.id == int(query["quote"]))
                quote = "" if self.locked else f"[quote author=A link=topic=1.msg1#msg1 date={time}]"
                return httpx.Response(200, text=f"<smf><quote>{quote}</quote></smf>")
            case ".xml":
                item = "<pubDate>{}</pubDate><guid>?topic=1#msg{}</guid>"
                items = (item.format(format_datetime(post.time, usegmt=True), post.id) for post in self.posts[-2:])
                return httpx.Response(200, text="".join(items))
            case action if action == "login" or not self.logged_in:
                return form("frmLogin", "login2")
            case "profile":
                return f'<a href="?action=profile;area=showposts;u={ME}">Show Posts</a>'
            case "lock":
                self.locked = not self.locked
                return redirect("topic=1.0")
            case "post" if self.locked:
                return fatal("This topic is locked, you are not allowed to post or modify messages...")
            case "post":
                return form("postmodify", "post2", last_msg=self.posts[-1].id, lock=0)
            case "pm" if "sa" in query:
                return form("postmodify", "pm;sa=send2", to="Member")
        return self.folder(query)

    def frame(self, item, heading, body):
        return (
            f'<div id="msg{item.id}"><div><div class="poster"><h4>{profile_link(item.author)}</h4></div>'
            f'<div class="postarea"><div class="keyinfo"><h5>Subject</h5><div class="smalltext">'
            f"&#171; {heading} on: {self.date(item.time)} &#187;</div></div>{body}\n</div>"
            '<div class="signature">Vote Alder</div></div></div>'
        )

    def thread(self, place):
        kind, number = re.fullmatch(r"([a-z]*)(\d+)", place).groups()
        total, position, mark = len(self.posts), int(number), None
        if kind and position:  # SMF 2.1 ignores `msg0`.
            older = sum((post.id if kind == "msg" else post.time.timestamp()) < position for post in self.posts)
            mark = min(older, total - 1) if kind == "from" else None
            position = total - older - 1 if self.newest_first else older
        start = max(min(position, total - 1), 0) // PER_PAGE * PER_PAGE
        numbered = list(enumerate(self.posts, self.newest_first))[:: -1 if self.newest_first else 1]
        top = numbered[start][0]
        frames = "".join(
            f'<a id="msg{post.id}"></a>'
            + ('<a id="new"></a>' if counter - (self.newest_first and counter == top) == mark else "")
            + self.frame(post, f"Reply #{counter}", f'<div class="inner" id="msg_{post.id}">{post.text}</div>')
            for counter, post in numbered[start : start + PER_PAGE]
        )
        links = "".join(
            f'<a class="navPages" href="?topic=1.{n}">n</a>' for n in range(0, total, PER_PAGE) if n != start
        )
        icon = "normal_post_locked.gif" if self.locked else "normal_post.gif"
        return (
            f'<link rel="canonical" href="?topic=1.{start}"><link rel="index" href="?board=1.0">'
            f'{links}<div id="forumposts">'
            f'<h3><img src="{icon}">Topic: Orchard (Read 3 times)</h3>{frames}</div>'
        )

    def folder(self, query):
        received = [pm for pm in self.inbox if pm.author != ME]
        if self.pm_mode == "conversation":
            received = sorted({pm.chain: pm for pm in received}.values(), key=lambda pm: pm.id)
        start = int(query.get("start", 0))
        listed = received[::-1][start : start + PER_PAGE]
        if "pmsg" in query:
            listed = [pm for pm in self.inbox if pm.id == int(query["pmsg"])]
        shown = listed if self.pm_mode == "all" else listed[-1:]
        if self.pm_mode == "conversation" and shown:
            shown = [pm for pm in self.inbox if pm.chain == shown[0].chain]
        rows = "".join(
            f'<tr><td></td><td>{self.date(pm.time)}</td><td><a href="#">Subject</a></td>'
            f'<td>{profile_link(pm.author)}</td><td><input name="pms[]" value="{pm.id}"></td></tr>'
            for pm in listed
        )
        links = "".join(f'<a class="navPages" href="?start={n}">n</a>' for n in range(0, len(received), PER_PAGE))
        frames = "".join(
            self.frame(pm, "Sent to:", f'<div class="personalmessage"><hr>{pm.text}</div>') for pm in shown
        )
        return (
            f'{self.capacity}<form name="pmFolder" action="?action=pm;{self.pm_mode}">'
            f'<table class="table_grid">{rows}</table>{links}{frames}</form>'
        )
