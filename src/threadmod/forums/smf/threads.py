"""Reading a thread onward from a post, with the time of each."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from email.utils import parsedate_to_datetime

from threadmod.forums.errors import Unavailable
from threadmod.forums.model import Page, Post
from threadmod.forums.smf.account import Visitor
from threadmod.forums.smf.thread_page import Entry, ThreadPage, read_thread_page

_QUOTE_DATE = re.compile(r" link=(?:topic=\d+\.msg\d+#msg|msg=)\d+ date=(\d{1,11})\]")
_FEED_ITEM = re.compile(
    r"<pubDate>(\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT)</pubDate>\s*<guid[^<>]*>[^<#]*(?:#msg|:msg=)(\d{1,10})<"
)


class Threads:
    def __init__(self, account: Visitor) -> None:
        self._account = account
        self._times: dict[int, int] = {}  # By post id, so that a time is settled once.

    def page(self, topic: int, place: str) -> ThreadPage:
        """`place` is an offset, `msgID` or `fromUNIXTIME`."""
        page, reply = self._account.get(f"topic={topic}.{place}", guest_will_do=True)
        return read_thread_page(page, self._account.site, reply.time)

    def read(self, topic: int, since: Post | None) -> Iterator[Page]:
        seen = 0
        for page in self.walk(topic, since.id if since else None):
            if since:
                self._recall(since, page)
            fresh = [entry for entry in page.entries if entry.id > seen] or page.entries[-1:]
            seen = page.entries[-1].id
            yield page.holding([entry.posted_at(self._time(topic, page, entry)) for entry in fresh])

    def walk(self, topic: int, since: int | None) -> Iterator[ThreadPage]:
        """Each page is asked for by id, never by offset: `msgN` serves the page with the first post from N on.

        So no deletion can move a post past us, and the account's page size and order do not matter.
        """
        page = self._first_page(topic, since)
        yield page
        while not page.last:
            reached = page.entries[-1].id
            page = self.page(topic, f"msg{reached + 1}")
            if page.entries[-1].id <= reached and not page.last:
                raise Unavailable("the forum served the same page of the thread again")
            yield page

    def _first_page(self, topic: int, since: int | None) -> ThreadPage:
        if since is None:
            page = self.page(topic, "0")
            return self.page(topic, "msg1") if page.entries[0].number else page  # SMF 2.1 takes `msg0` for `0`.
        page = self.page(topic, f"msg{since}")
        if page.entries[0].id > since and page.entries[0].number:  # It was deleted, and its place began the page.
            return self.page(topic, str(page.start + len(page.entries) if page.newest_first else page.start - 1))
        return page

    def _recall(self, post: Post, page: ThreadPage) -> None:
        """Keep to a time that was settled before a restart. Earlier posts of the same minute were no later."""
        unix = int(post.time.timestamp())
        for entry in page.entries:
            if unix in entry.stamp.possible and (
                entry.id == post.id or (entry.id < post.id and entry.stamp.will_do(()))
            ):
                self._times.setdefault(entry.id, unix)

    def _time(self, topic: int, page: ThreadPage, entry: Entry) -> int:
        if entry.id not in self._times:
            exact = None if entry.stamp.will_do(self._account.session.cutoffs) else self._exact_time(topic, page, entry)
            self._times[entry.id] = exact or entry.stamp.latest
        return self._times[entry.id]

    def _exact_time(self, topic: int, page: ThreadPage, entry: Entry) -> int | None:
        if not page.locked and (quoted := self._quoted_time(entry.id)):
            return quoted
        if page.last and entry is page.entries[-1]:
            return self._feed_time(page.board, entry.id) if page.board else None
        return self._searched_time(topic, entry)

    def _quoted_time(self, post: int) -> int | None:
        date = _QUOTE_DATE.search(self._account.get_xml(f"action=quotefast;quote={post}"))
        return int(date[1]) if date else None

    def _searched_time(self, topic: int, entry: Entry) -> int:
        """A locked topic cannot be quoted, but it still tells how many of its posts are older than a given time."""

        def is_older_than(unix: int) -> bool:
            return entry.number < self.page(topic, f"from{unix}").before_mark

        possible = entry.stamp.possible
        return possible[bisect_left(possible, True, lo=1, key=is_older_than) - 1]

    def _feed_time(self, board: int, post: int) -> int | None:
        """That search cannot see past a topic's last post, but the board's feed may still list it."""
        feed = self._account.session.get(f"index.php?action=.xml;type=rss2;sa=recent;board={board};limit=50").text
        dates = {int(number): date for date, number in _FEED_ITEM.findall(feed)}
        return int(parsedate_to_datetime(dates[post]).timestamp()) if post in dates else None
