"""A thread read a page at a time, from either end, and kept on disk so that the next count asks only for the new."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click
import msgspec
from msgspec import Struct

from threadmod.files import write_private
from threadmod.forums.model import Page, Post


class _Kept(Struct):
    title: str = ""
    page_size: int = 1
    posts: dict[int, Post] = {}  # By number.
    read: set[int] = set()  # The numbers that pages have covered, with those of posts that a guest is not shown.


class KeptPages:
    """`page_at` fetches the page that holds a post's number. Nothing is read past the post numbered `last`."""

    def __init__(self, page_at: Callable[[int], Page], file: Path, last: int | None, *, fresh: bool) -> None:
        self._page_at, self._file, self._last = page_at, file, sys.maxsize if last is None else last
        self._kept = _Kept()
        if not fresh:
            with suppress(OSError, msgspec.DecodeError):  # The forum has it all.
                self._kept = msgspec.json.decode(file.read_bytes(), type=_Kept)
        self._fetched: set[int] = set()
        self._total = 0

    @property
    def title(self) -> str:
        return self._kept.title

    @property
    def posts(self) -> list[Post]:
        return [post for number, post in sorted(self._kept.posts.items()) if number <= self._last]

    @property
    def remembered(self) -> int:
        """How many of the posts were not fetched this time."""
        return sum(post.number not in self._fetched for post in self.posts)

    @property
    def unread(self) -> list[int]:
        end = min(max(self._kept.read, default=0), self._last)
        return [number for number in range(end + 1) if number not in self._kept.read]

    def read_both_ends(self) -> None:
        if self._last not in self._kept.read:
            page = self._fetch(min(max(self._kept.posts, default=0), self._last))
            while not page.last and self._last not in self._kept.read:
                end = min(page.total or 0, self._last + 1)
                page = self._fetch(min(max(end - self._kept.page_size, max(self._kept.read) + 1), self._last))
        if 0 not in self._kept.read:
            self._fetch(0)

    def read_onward(self) -> None:
        """The first page that has not been read."""
        self._fetch(self.unread[0])

    def read_back(self) -> None:
        """The last page that has not been read."""
        unread = self.unread
        start = max(unread[-1] + 1 - self._kept.page_size, unread[0])
        self._fetch(unread[-1] if start in self._kept.read else start)

    def save(self) -> None:
        if sys.stderr.isatty() and self._fetched:
            click.echo("\r\x1b[K", nl=False, err=True)
        if self._fetched:
            with suppress(OSError):  # A count is worth having even where nothing can be written.
                write_private(self._file, msgspec.json.encode(self._kept).decode())

    def _fetch(self, number: int) -> Page:
        page = self._page_at(number)
        if self._has_moved(page):
            self._kept = _Kept()
        kept, first, end = self._kept, page.posts[0].number, page.posts[-1].number + 1
        kept.title, kept.page_size = page.title, max(kept.page_size, len(page.posts))
        kept.posts |= {post.number: post for post in page.posts}
        kept.read.update(range(min(first, number), end if page.last else max(end, number + 1)))
        self._fetched.update(range(first, end))
        self._total = max(page.total or 0, end)
        if sys.stderr.isatty():
            click.echo(f"\rReading the thread: {len(kept.posts):,} of {self._total:,} posts", nl=False, err=True)
        return page

    def _has_moved(self, page: Page) -> bool:
        """Whether a deletion has renumbered posts since they were kept. Pages of this same reading are trusted."""
        old = {number: post for number, post in self._kept.posts.items() if number not in self._fetched}
        if page.last and max(old, default=0) > page.posts[-1].number:
            return True
        return any(post.number in old and old[post.number].id != post.id for post in page.posts)
