"""What the practice forum holds: members, topics and PMs, in memory.

The methods here act at once, as an administrator would. Flood control, tokens and the other refusals that a client
meets belong to the two faces, `smf` and `phpbb`.
"""

import itertools
import threading
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from threadmod.clock import Clock
from threadmod.errors import Problem
from threadmod.sites import Site

PUBLIC_FORUM = 2
SMF_EDIT_GRACE_SECONDS = 90
INBOX_SIZE = 1000  # Far above a real one, since nobody tidies an inbox during a demo.

InboxMode = Literal["all", "one", "conversation"]


@dataclass
class Limits:
    flood_seconds: float
    pms_per_hour: int | None  # SMF only.
    post_length: int
    inbox_size: int | None
    lock_by_reply: bool = False  # phpBB's "lock own topics" permission, with which a plain reply unlocks.
    style: str = "mafBlack"  # phpBB's default. mafScum has no form for locking.
    style_is_forced: bool = False  # phpBB's "override user style".


@dataclass(eq=False)
class Member:
    id: int
    name: str
    login: str  # On SMF a rename leaves this alone.
    password: str = field(repr=False)
    away: bool = False
    accepts_pms: bool = True
    inbox_mode: InboxMode = "all"  # SMF only.
    failed_logins: int = 0
    login_keys: set[str] = field(default_factory=set, repr=False)
    received: list["Message"] = field(default_factory=list, repr=False)
    sent: list["Message"] = field(default_factory=list, repr=False)

    @property
    def inbox(self) -> list["Message"]:
        """The PMs that the inbox page lists."""
        return [message for message in self.received if message.place == "inbox"]

    @property
    def unread(self) -> int:
        return sum(not message.read for message in self.received)


@dataclass(eq=False)
class Post:
    id: int
    topic: int
    writer: Member
    subject: str
    bbcode: str
    time: datetime
    smilies: bool = True
    edited: datetime | None = None  # Only for an edit that the page marks.

    @property
    def author(self) -> str:
        return self.writer.name


@dataclass(eq=False)
class Message:
    id: int
    chain: int  # The id of the PM that began the conversation.
    writer: Member
    reader: Member
    subject: str
    bbcode: str
    time: datetime
    place: Literal["outbox", "held", "inbox"]  # On phpBB a PM waits until its reader lists the inbox.
    smilies: bool = True
    read: bool = False
    withdrawn: bool = False
    copy_kept: bool = True

    @property
    def sender(self) -> str:
        return self.writer.name

    @property
    def recipient(self) -> str:
        return self.reader.name


@dataclass(eq=False)
class Topic:
    id: int
    starter: Member
    title: str
    forum: int = PUBLIC_FORUM
    locked: bool = False
    invited: list[Member] | None = None
    posts: list[Post] = field(default_factory=list, repr=False)

    @property
    def members(self) -> set[str] | None:
        """The names invited to a private topic, or None for a public one. The starter needs no invitation."""
        return None if self.invited is None else {member.name for member in self.invited}

    def admits(self, member: Member | None) -> bool:
        return self.invited is None or member is self.starter or member in self.invited

    def position(self, post_id: int) -> int:
        """Where that post is, or would be if it had not been deleted."""
        return bisect_left(self.posts, post_id, key=lambda post: post.id)


class Board:
    def __init__(self, site: Site, clock: Clock) -> None:
        self.site = site
        self.lock = threading.RLock()  # Held throughout a request, so that a page shows one moment.
        self.limits = Limits(site.flood_seconds, site.pms_per_hour, site.post_length, INBOX_SIZE)
        self.members: dict[int, Member] = {}
        self.topics: dict[int, Topic] = {}
        self.posts_by_id: dict[int, Post] = {}
        self.log: list[Post | Message] = []
        self._clock = clock
        self._is_smf = site.software == "smf"
        self._member_ids = itertools.count(2)  # On phpBB, member 1 is the guest.
        self._topic_ids = itertools.count(1)
        self._post_ids = itertools.count(1)
        self._message_ids = itertools.count(1)

    def now(self) -> datetime:
        """Forums keep whole seconds."""
        return self._clock.now().replace(microsecond=0)

    def join(self, name: str, password: str = "practice") -> Member:
        with self.lock:
            if self.find(name):
                raise Problem(f"The practice forum already has a member called {name!r}.")
            member = Member(next(self._member_ids), name, name, password)
            self.members[member.id] = member
            return member

    def find(self, name: str) -> Member | None:
        with self.lock:
            return next((each for each in self.members.values() if each.name.casefold() == name.casefold()), None)

    def member(self, name: str) -> Member:
        member = self.find(name)
        if member is None:
            raise Problem(f"The practice forum has no member called {name!r}.")
        return member

    def rename(self, old: str, new: str) -> None:
        with self.lock:
            member = self.member(old)
            if self.find(new) not in (None, member):
                raise Problem(f"The practice forum already has a member called {new!r}.")
            member.name = new

    def set_away(self, name: str, away: bool) -> None:
        self.member(name).away = away

    def log_out(self, name: str | None = None) -> None:
        """End a member's logins, or everybody's, so that their cookies only get a guest's pages."""
        with self.lock:
            for member in self.members.values() if name is None else [self.member(name)]:
                member.login_keys.clear()

    def start_topic(self, author: str, title: str, bbcode: str, members: Iterable[str] | None = None) -> int:
        """With `members`, the topic is private."""
        with self.lock:
            starter = self.member(author)
            invited = None if members is None else [self.member(name) for name in members]
            topic = Topic(next(self._topic_ids), starter, title, invited=invited)
            if invited is not None:
                topic.forum = self.site.private_forum or PUBLIC_FORUM
            self.topics[topic.id] = topic
            self.store_post(topic, starter, title, bbcode)
            return topic.id

    def post(self, topic: int, author: str, bbcode: str) -> Post:
        with self.lock:
            thread, writer = self._topic(topic), self.member(author)
            if thread.locked:
                raise Problem(f"{thread.title!r} is locked.")
            if not thread.admits(writer):
                raise Problem(f"{writer.name} is not a member of {thread.title!r}.")
            return self.store_post(thread, writer, f"Re: {thread.title}", bbcode)

    def store_post(self, topic: Topic, writer: Member, subject: str, bbcode: str, smilies: bool = True) -> Post:
        """For a face, which has made its own checks."""
        with self.lock:
            post = Post(next(self._post_ids), topic.id, writer, subject, bbcode, self.now(), smilies)
            topic.posts.append(post)
            self.posts_by_id[post.id] = post
            self.log.append(post)
            return post

    def posts(self, topic: int) -> list[Post]:
        with self.lock:
            return list(self._topic(topic).posts)

    def edit(self, post_id: int, bbcode: str, subject: str | None = None) -> None:
        """It leaves no trace on SMF within the grace period, nor on phpBB while the post is the last."""
        with self.lock:
            post = self._post(post_id)
            topic = self.topics[post.topic]
            in_grace = (self.now() - post.time).total_seconds() <= SMF_EDIT_GRACE_SECONDS
            traceless = in_grace if self._is_smf else post is topic.posts[-1]
            if not traceless:
                post.edited = self.now()
            post.bbcode = bbcode
            if subject:
                post.subject = subject
                if post is topic.posts[0]:
                    topic.title = subject

    def delete(self, post_id: int) -> None:
        """Later posts move up a number. The topic goes with its only post."""
        with self.lock:
            topic = self.topics[self._post(post_id).topic]
            del topic.posts[topic.position(post_id)]
            del self.posts_by_id[post_id]
            if not topic.posts:
                del self.topics[topic.id]

    def send_pm(self, sender: str, recipient: str, subject: str, bbcode: str, chain: int | None = None) -> Message:
        """SMF refuses a PM to a full inbox. phpBB accepts it, and holds it back from its reader."""
        with self.lock:
            writer, reader = self.member(sender), self.member(recipient)
            if self._is_smf and self.is_full(reader):
                raise Problem(f"The inbox of {reader.name} is full.")
            number = next(self._message_ids)
            place: Literal["inbox", "outbox"] = "inbox" if self._is_smf else "outbox"
            message = Message(number, chain or number, writer, reader, subject, bbcode, self.now(), place)
            writer.sent.append(message)
            reader.received.append(message)
            self.log.append(message)
            return message

    def inbox(self, name: str) -> list[Message]:
        """Every PM to this member, oldest first, with those that phpBB has not yet delivered."""
        with self.lock:
            return list(self.member(name).received)

    def is_full(self, member: Member) -> bool:
        return self.limits.inbox_size is not None and len(member.inbox) >= self.limits.inbox_size

    def collect(self, member: Member, release: bool = False) -> None:
        """Deliver waiting PMs while there is room. Held ones are released all together or not at all."""
        with self.lock:
            release &= self.limits.inbox_size is None or len(member.received) <= self.limits.inbox_size
            for message in member.received:
                if message.place == "outbox" or (release and message.place == "held"):
                    message.place = "held" if self.is_full(member) else "inbox"

    def delete_pm(self, message: Message) -> None:
        """Its reader makes room. The sender's copy stays."""
        with self.lock:
            message.reader.received.remove(message)

    def _topic(self, topic: int) -> Topic:
        if topic not in self.topics:
            raise Problem(f"The practice forum has no topic {topic}.")
        return self.topics[topic]

    def _post(self, post_id: int) -> Post:
        if post_id not in self.posts_by_id:
            raise Problem(f"The practice forum has no post {post_id}.")
        return self.posts_by_id[post_id]
