"""One page of a thread."""

import re
from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from threadmod.forums.errors import ForumError, Missing, Refused, Unavailable
from threadmod.forums.html import attribute, inner_html, text_of
from threadmod.forums.model import Page, Post
from threadmod.forums.session import decode
from threadmod.forums.smf import layout
from threadmod.forums.smf.dates import Stamp, utc
from threadmod.forums.smf.refusals import refusal
from threadmod.sites import Site

_TOPIC = re.compile(r"(?:^|[?;&/])topic[=,](\d{1,10})(?!\d)(?:\.(\d{1,9}))?")
_PLAIN_VIEW = re.compile(rb"<title>Print Page - |<!DOCTYPE[^<>]{0,40}//WAPFORUM//|/css/wireless\.css\"")
_ANCHORS = 'a[id^="msg"], #quickModForm > div[id^="msg"], a#new'
_LOCK_ICON = '#forumposts h3 img[src*="_locked"], #display_head .main_icons.lock'


class Entry(Struct, frozen=True, kw_only=True):
    """A post whose exact time may not be known yet."""

    id: int
    number: int
    author: str
    author_id: int | None
    stamp: Stamp
    html: str
    edited: bool
    last_edit: datetime | None = None

    def posted_at(self, unix: int) -> Post:
        return Post(
            id=self.id,
            number=self.number,
            author=self.author,
            author_id=self.author_id,
            time=utc(unix),
            html=self.html,
            edited=self.edited,
            last_edit=self.last_edit,
        )


class ThreadPage(Struct, frozen=True, kw_only=True):
    title: str
    board: int | None
    entries: tuple[Entry, ...]  # Oldest first, whichever way the account shows them.
    start: int  # The page's offset in URLs. Under `newest_first` it counts from the end of the thread.
    newest_first: bool
    last: bool
    locked: bool
    total: int
    before_mark: int  # On a page asked for by time: how many of the thread's posts are older than that.

    def holding(self, posts: Sequence[Post]) -> Page:
        return Page(title=self.title, posts=tuple(posts), last=self.last, locked=self.locked, total=self.total)

    def at_likeliest_times(self) -> Page:
        """With no further request to settle a date that could be read two ways."""
        return self.holding([entry.posted_at(entry.stamp.likeliest) for entry in self.entries])


def topic_in(url: str) -> int | None:
    found = _TOPIC.search(url)
    return int(found[1]) if found else None


def read_saved_page(site: Site, body: bytes) -> Page:
    """A saved page says neither the viewer's offset nor which of a repeated hour is meant: see `read_dates`."""
    if _PLAIN_VIEW.search(body):
        raise Refused("the print and wap2 views leave out colours and post ids. Save the thread's ordinary pages.")
    page = layout.parse(decode(site, body))
    if error := refusal(page):
        raise error
    if page.css_first("#frmLogin") and not page.css_first("#forumposts"):
        raise Missing("this is the forum's login page. Log in, then save the thread again.")
    return read_thread_page(page, site, served=None).at_likeliest_times()


def read_thread_page(page: LexborHTMLParser, site: Site, served: datetime | None) -> ThreadPage:
    frames = list(layout.frames(page))
    if not frames or not page.css_first("#forumposts") or page.css_first("form[name=pmFolder]"):
        raise Unavailable("the page is not a page of a thread")
    # Where a thread can be shown on one page, SMF 2.1 gives that as the canonical form of every page.
    canonical = _TOPIC.search(attribute(page.css_first('link[rel=canonical]:not([href$=";all"])'), "href"))
    start = int(canonical[2] or 0) if canonical else _reply_number(frames[0])
    newest_first = _id(frames[0]) > _id(frames[-1]) if len(frames) > 1 else _reply_number(frames[0]) != start
    if newest_first:
        frames.reverse()
    stamps = layout.stamps(page, [layout.printed_date(frame) for frame in frames], site, served)
    entries = tuple(_entry(frame, stamp, newest_first) for frame, stamp in zip(frames, stamps, strict=True))
    if served:  # A saved page does not say what the viewer's clock is.
        entries = tuple(
            replace(entry, last_edit=_last_edit(page, frame, site, served)) if entry.edited else entry
            for entry, frame in zip(entries, frames, strict=True)
        )
    reached = entries[-1].number + 1
    final_start = max(layout.page_offsets(page), default=0)
    last = start == 0 if newest_first else final_start < reached
    board = re.search(r"board[=,](\d{1,9})", attribute(page.css_first("link[rel=index]"), "href"))
    return ThreadPage(
        title=_title(page),
        board=int(board[1]) if board else None,
        entries=entries,
        start=start,
        newest_first=newest_first,
        last=last,
        locked=page.css_first(_LOCK_ICON) is not None,
        total=reached + start if newest_first else reached if last else final_start + len(entries),
        before_mark=_before_mark(page, entries, newest_first),
    )


def _entry(frame: LexborNode, stamp: Stamp, newest_first: bool) -> Entry:
    name, member = layout.author(frame)
    return Entry(
        id=_id(frame),
        number=_reply_number(frame) - newest_first,  # Newest first, SMF prints every number one too high.
        author=name,
        author_id=member,
        stamp=stamp,
        html=inner_html(_body(frame)),
        edited=bool(text_of(frame.css_first('[id^="modified_"]'))),
    )


def _last_edit(page: LexborHTMLParser, frame: LexborNode, site: Site, served: datetime) -> datetime | None:
    """From "Last Edit: DATE by NAME". The post's own date helps to tell the day from the month."""
    date = text_of(frame.css_first('[id^="modified_"]')).partition(":")[2].partition(" by ")[0]
    try:
        return utc(layout.stamps(page, [layout.printed_date(frame), date], site, served)[1].possible[-1])
    except ForumError:
        return None


def _body(frame: LexborNode) -> LexborNode:
    return layout.part(frame, 'div.inner[id^="msg_"]')


def _id(frame: LexborNode) -> int:
    number = attribute(_body(frame), "id").removeprefix("msg_")
    if not number.isdecimal():
        raise Unavailable("a post on the page has no id")
    return int(number)


def _reply_number(frame: LexborNode) -> int:
    heading = layout.part(frame, ".keyinfo .smalltext")
    number = re.match(r"(?:« )?Reply #(\d{1,9})", attribute(heading, "title") or text_of(heading))
    return int(number[1]) if number else 0


def _title(page: LexborHTMLParser) -> str:
    if heading := page.css_first("#display_head #top_subject"):
        return text_of(heading)
    heading_text = text_of(page.css_first("#forumposts h3"))
    return heading_text.partition("Topic:")[2].rpartition("(Read ")[0].strip() or text_of(page.css_first("title"))


def _before_mark(page: LexborHTMLParser, entries: tuple[Entry, ...], newest_first: bool) -> int:
    """SMF puts the anchor `new` by the first post that is not older. It stops at the last post, even if that is.

    Newest first, it marks the post before that one, which may be on the next page; only the top post is marked rightly.
    """
    anchors = [attribute(anchor, "id") for anchor in page.css(_ANCHORS)]
    if "new" in anchors:
        marked = anchors[anchors.index("new") - 1]
        for entry in entries:
            if marked == f"msg{entry.id}":
                return entry.number + (newest_first and entry is not entries[-1])
    return entries[0].number
