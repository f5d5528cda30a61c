"""Reading a thread onward from a post, with the exact time of each."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from threadmod.forums.errors import Unavailable
from threadmod.forums.model import Page
from threadmod.forums.smf.account import Account
from threadmod.forums.smf.thread_page import Entry, ThreadPage, read_thread_page

_QUOTE_DATE = re.compile(r" link=topic=\d+\.msg\d+#msg\d+ date=(\d{1,11})\]")


class Threads:
    def __init__(self, account: Account) -> None:
        self._account = account
        self._times: dict[int, int] = {}  # By post id, so that a time is settled once.

    def page(self, topic: int, place: str) -> ThreadPage:
        """`place` is an offset, `msgID` or `fromUNIXTIME`."""
        page, reply = self._account.get(f"topic={topic}.{place}", guest_will_do=True)
        return read_thread_page(page, self._account.site, reply.time)

    def read(self, topic: int, since: int | None) -> Iterator[Page]:
        seen = 0
        for page in self.walk(topic, since):
            fresh = [entry for entry in page.entries if entry.id > seen] or page.entries[-1:]
            seen = page.entries[-1].id
            yield page.holding([entry.posted_at(self._time(topic, entry, page.locked)) for entry in fresh])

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
            return self.page(topic, "msg0") if page.entries[0].number else page
        page = self.page(topic, f"msg{since}")
        if page.entries[0].id > since and page.entries[0].number:  # It was deleted, and its place began the page.
            return self.page(topic, str(page.start + len(page.entries) if page.newest_first else page.start - 1))
        return page

    def _time(self, topic: int, entry: Entry, locked: bool) -> int:
        if entry.id not in self._times:
            if entry.stamp.certain:
                self._times[entry.id] = entry.stamp.likeliest
            else:
                quoted = None if locked else self._quoted_time(entry.id)
                self._times[entry.id] = quoted or self._searched_time(topic, entry)
        return self._times[entry.id]

    def _quoted_time(self, post: int) -> int | None:
        date = _QUOTE_DATE.search(self._account.get_xml(f"action=quotefast;quote={post}"))
        return int(date[1]) if date else None

    def _searched_time(self, topic: int, entry: Entry) -> int:
        """A locked topic cannot be quoted, but it still tells how many of its posts are older than a given time."""

        def is_older_than(unix: int) -> bool:
            return entry.number < self.page(topic, f"from{unix}").before_mark

        possible = entry.stamp.possible
        return possible[bisect_left(possible, True, lo=1, key=is_older_than) - 1]
