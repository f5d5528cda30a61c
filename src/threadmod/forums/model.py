"""What a forum holds, and what an adapter does with it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from msgspec import Struct

from threadmod.sites import Site

if TYPE_CHECKING:
    from threadmod.forums.session import Session

Wanted = Callable[[int | None, str], bool]


class Member(Struct, frozen=True):
    id: int
    name: str


class Login(Struct, frozen=True):
    """`password` is only called when the stored cookies no longer work."""

    account: str
    password: Callable[[], str]


class Post(Struct, frozen=True, kw_only=True):
    id: int
    number: int  # Its position, from 0. A deletion changes it; `id` never changes.
    author: str
    author_id: int | None  # None for a guest or a deleted member.
    time: datetime
    html: str  # The body alone: no signature and no edit notice.
    edited: bool = False  # Whether the page marks an edit. Many edits leave no mark.
    last_edit: datetime | None = None  # The latest moment that such a mark can mean, where it can be read.
    away: bool = False  # The author's profile shows V/LA.


class Page(Struct, frozen=True, kw_only=True):
    """One page of a thread, oldest post first."""

    title: str
    posts: tuple[Post, ...]
    last: bool
    locked: bool
    total: int | None = None  # Posts in the thread; it may be rounded up to a whole page.
    offers_counter: bool = False  # The site lets this viewer run its own vote counter here.


class Message(Struct, frozen=True, kw_only=True):
    id: int
    sender: str
    sender_id: int | None
    time: datetime
    subject: str
    html: str  # Empty for a PM that was withdrawn or whose body was not wanted.


class Inbox(Struct, frozen=True, kw_only=True):
    messages: tuple[Message, ...]  # Oldest first.
    used: float | None = None  # How full the inbox is, from 0 to 1, where the forum says.
    full: bool = False  # PMs are being refused or held back, so silence proves nothing.


class Source(Struct, frozen=True):
    """One of our own posts, as BBCode that can be saved again without changing how it looks."""

    subject: str
    bbcode: str


class Forum(Protocol):
    """One account on one site, or a guest. It logs in when it must, and raises only `ForumError`s.

    A page served to a guest when a member asked for it is never returned as a result.
    """

    def whoami(self) -> Member:
        """Log in if need be."""

    def find_member(self, name: str) -> Member | None:
        """The member with exactly this display name, in any letter case."""

    def read_thread(self, topic: int, since: Post | None = None) -> Iterator[Page]:
        """Pages from one that starts at or before `since`, which may have been deleted, to the last.

        No post from `since` on is skipped, even if a deletion moves posts between two requests. When nothing is
        new this is one request.
        """

    def read_inbox(self, known: Collection[int], wanted: Wanted) -> Inbox:
        """Every PM whose id is not `known`. When nothing is new this is one request.

        `wanted` takes the sender's id and name. Other PMs come without their body, and are left unopened if the
        forum allows that.
        """

    def post(self, topic: int, subject: str, bbcode: str, *, after: int | None = None) -> int:
        """Reply, and return the new post's id. With `after`, raise `NewPosts` unless that is still the last post.

        A locked topic is posted in and left locked, unlocking it for the moment if the forum requires that.
        """

    def source(self, topic: int, post: int) -> Source: ...

    def edit(self, topic: int, post: int, source: Source) -> None:
        """Replace a post, changing nothing else: a lock stays, and a private topic keeps its privacy and members."""

    def set_locked(self, topic: int, locked: bool) -> None:
        """Safe to repeat: it looks before it toggles."""

    def send_pm(self, to: Member, subject: str, bbcode: str) -> None: ...

    def pm_was_sent(self, to: Member, subject: str, since: datetime) -> bool | None:
        """After a lost reply, look among the sent PMs. None if that cannot settle it."""

    def create_private_topic(self, subject: str, bbcode: str, members: Collection[Member]) -> int:
        """Return the topic's id. A forum without private topics raises `Refused`."""

    def find_private_topic(self, subject: str) -> int | None:
        """After a lost reply, look for a private topic that this account started."""

    def change_members(self, topic: int, add: Collection[Member], remove: Collection[Member] = ()) -> None:
        """Leave the rest of a private topic's members as they are. Safe to repeat."""


@runtime_checkable
class ServesSinglePosts(Protocol):
    """Optional, for a `Forum` that has a cheaper way to one post than the first page of `read_thread`."""

    def page_with(self, topic: int, post: Post) -> Page:
        """Without the post if it has been deleted or moved."""


@dataclass(frozen=True)
class Software:
    """What an adapter registers under the `threadmod.forums` entry point."""

    connect: Callable[[Session, Login | None], Forum]
    read_page: Callable[[Site, bytes], Page]
    """Read a thread page that was saved from a browser."""
    topic_in: Callable[[str], int | None]
    """The topic id in a thread's URL."""
    links: Mapping[str, str]
    """URLs relative to the site's, under the keys `topic` and `post`, with `{topic}` and `{post}` to fill in.

    For a moderator who works by hand it may add the forms `reply`, `edit`, `pm` (`{member}`), `blank_pm` and
    `new_topic` (`{forum}`).
    """
    read_messages: Callable[[Site, bytes], tuple[Message, ...] | None] = lambda site, saved: None
    """Read a saved page of the inbox, or give None for any other page. A PM that is only listed has no `html`."""
    utc_offset: Callable[[Session], timedelta | None] | None = None
    """Only where dates are read by the profile's `time_zone`: the offset of the clock that a guest is shown."""
    page_at: Callable[[Session, int, int], Page] | None = None
    """As a guest, a topic's page that holds the post with this number. Without it, `count` reads every page."""
    for_pasting: Callable[[str], str] = lambda bbcode: bbcode
    """A draft's text as it should be pasted into the forum's form, on whichever version of the software."""
