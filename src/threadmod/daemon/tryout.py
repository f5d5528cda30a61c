"""Trying, in a scratch thread, everything that a game will ask of a forum."""

import secrets
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Literal, TypeVar
from zoneinfo import ZoneInfo

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser

from threadmod.daemon.connection import Connection
from threadmod.drafting.escaping import escape, visible
from threadmod.errors import Problem
from threadmod.forums import software_of
from threadmod.forums.errors import Missing, NeedsModerator, TooSoon, Unavailable
from threadmod.forums.model import Member, Page, Post, Source
from threadmod.forums.scrub import scrubbed

T = TypeVar("T")

SAMPLE = "Zoë 木 € & [i]brackets[/i]"  # What a wrong `charset` or `escape` would spoil.
LONGEST_WAIT = 120
CLOCKS_AGREE = timedelta(minutes=2)

_PROFILE = "the site's profile (docs/sites.md)"


class Finding(Struct, frozen=True):
    step: str
    result: Literal["ok", "failed", "skipped"]
    detail: str
    advice: str = ""  # What to do instead.
    page: str | None = None  # The last one that a failed step was sent, scrubbed.


class _SkippedError(Exception):
    """The step needs one that failed, or something that the forum lacks."""


def by_hand(step: str) -> str:
    return f"To do it by hand, give `threadmod new` the flag `--by-hand {step}`."


class TryOut:
    """No step is tried twice after a lost reply, and none gives up on the rest unless the forum bars the account."""

    def __init__(self, member: Connection, guest: Connection, topic: int) -> None:
        self._member, self._guest, self._topic = member, guest, topic
        self._forum, self._site = member.forum, member.site
        self._subject = f"threadmod try-out {secrets.token_hex(3)}"
        self._me: Member | None = None
        self._seen: Page | None = None
        self._post: Post | None = None
        self._post_was_early = timedelta(0)
        self._lock_was_tried = False
        self._pm_was_sent = False

    def plan(self) -> list[str]:
        """Everything that it will write."""
        account, private = self._member.account, self._site.private_forum
        return [
            f"Reply in topic {self._topic}: {self._text('Posted')}",
            f"Edit that reply to: {self._text('Edited')}",
            f"Lock the topic, reply “{self._text('Locked')}”, and leave it unlocked.",
            f"Send {account} a PM, “{self._subject}”, and read the inbox, which can mark every PM there as read.",
            *([f"Start a private topic, “{self._subject}”, in forum {private}."] if private is not None else []),
        ]

    def findings(self) -> Iterator[Finding]:
        login = (
            f"Store the password with `threadmod login {self._site.name}`, if you have not. {by_hand('no-password')}"
        )
        steps: list[tuple[str, Callable[[], str], str]] = [
            ("log in", self._log_in, login),
            ("read", self._read, f"Check the link. If it is right, give saved pages. {by_hand('reading-thread')}"),
            ("post", self._reply, by_hand("posting")),
            ("edit", self._edit, "Leave `opening_post.keep_current` off, and edit the opening post yourself."),
            (
                "lock",
                self._lock,
                f"The account must have started the thread. If it did, it cannot lock. {by_hand('locking')}",
            ),
            ("post while locked", self._reply_while_locked, by_hand("locking")),
            ("unlock", self._unlock, f"Unlock this thread yourself. A game would be stuck. {by_hand('locking')}"),
            ("send a PM", self._send_pm, by_hand("sending-pms")),
            ("read a PM", self._read_pm, by_hand("reading-pms")),
            ("private topic", self._private_topic, "Set `private_topics.create = false`, and list yours in [chats]."),
            ("clock", self._clock, "Set this machine's clock right. Deadlines go by the forum's either way."),
            ("time zone", self._time_zone, f"Correct `time_zone` in {_PROFILE}."),
        ]
        for name, step, advice in steps:
            for line in (self._member, self._guest):
                line.session.last_reply = None
            try:
                yield Finding(name, "ok", step())
            except _SkippedError as reason:
                yield Finding(name, "skipped", str(reason))
            except Problem as problem:
                if isinstance(problem, NeedsModerator):
                    self._me = None
                reply = self._member.session.last_reply or self._guest.session.last_reply
                page = f"<!-- {name}: HTTP {reply.status} -->\n{scrubbed(reply.text)}" if reply else None
                yield Finding(name, "failed", str(problem), advice, page)

    def _log_in(self) -> str:
        self._me = self._forum.whoami()
        return f"as {self._me.name}"

    def _read(self) -> str:
        page = self._seen = self._last_page()
        viewer = "" if self._me else ", as a guest"
        return f"“{page.title}”, up to post {page.posts[-1].number}{viewer}"

    def _reply(self) -> str:
        self._require_thread()
        bbcode = self._bbcode("Posted")
        post = self._patiently(lambda: self._forum.post(self._topic, self._subject, bbcode))
        sent = self._member.now()
        self._post = self._find(post)
        self._post_was_early = sent - self._post.time
        self._compare(self._post.html, "Posted")
        return f"post {self._post.number} reads back as it was written"

    def _edit(self) -> str:
        self._require_thread()
        if self._post is None:
            raise _SkippedError("there is no post to edit")
        post = self._post.id
        old = self._forum.source(self._topic, post)
        new = Source(old.subject, old.bbcode.replace("Posted", "Edited"))
        self._patiently(lambda: self._forum.edit(self._topic, post, new))
        self._compare(self._find(post).html, "Edited")
        return "the change shows, and nothing else has changed"

    def _lock(self) -> str:
        if self._require_thread().locked:  # Or there would be nothing to do, and so nothing tried.
            self._set_locked(False)
        self._lock_was_tried = True
        return self._set_locked(True)

    def _reply_while_locked(self) -> str:
        if not self._require_thread().locked:
            raise _SkippedError("the thread is not locked")
        self._find(self._patiently(lambda: self._forum.post(self._topic, self._subject, self._bbcode("Locked"))))
        if not self._require_thread().locked:
            raise Problem("the reply unlocked the thread")
        return "the thread stays locked"

    def _unlock(self) -> str:
        self._require_thread()
        if not self._lock_was_tried or not self._last_page().locked:
            raise _SkippedError("the thread was not locked")
        return self._set_locked(False)

    def _send_pm(self) -> str:
        me = self._require_login()
        if self._forum.find_member(me.name) != me:
            raise Problem(f"looking up the name {me.name} does not find this account")
        self._patiently(lambda: self._forum.send_pm(me, self._subject, self._bbcode("Sent")))
        self._pm_was_sent = True
        return f"to {me.name}"

    def _read_pm(self) -> str:
        me = self._require_login()
        inbox = self._forum.read_inbox((), lambda sender, name: sender == me.id)
        if inbox.full:
            raise Problem("the inbox is full, so players' PMs would not arrive. Delete some and try again")
        if not self._pm_was_sent:
            raise _SkippedError("the inbox can be listed, but no PM was sent to it")
        pm = next((pm for pm in inbox.messages if pm.subject == self._subject), None)
        if pm is None:
            raise Problem("the PM is not in the inbox. A rule of the account's may have filed it elsewhere")
        self._compare(pm.html, "Sent")
        return "it reads back as it was written" + (f"; the inbox is {inbox.used:.0%} full" if inbox.used else "")

    def _private_topic(self) -> str:
        if self._site.private_forum is None:
            raise _SkippedError(f"{self._site.name} has none")
        self._require_login()
        topic = self._patiently(lambda: self._forum.create_private_topic(self._subject, self._bbcode("Hidden"), ()))
        self._compare(next(self._forum.read_thread(topic)).posts[0].html, "Hidden")
        try:
            next(self._guest.forum.read_thread(topic))
        except Missing:
            return f"topic {topic}, which a guest cannot read"
        raise Problem(f"a guest can read topic {topic}")

    def _clock(self) -> str:
        session = self._guest.session
        if self._seen is None and self._me is None:
            raise _SkippedError("the forum has not answered")
        if "date" not in session.get("").headers:
            raise Problem("the forum does not tell its time, so this machine's clock must be right")
        ahead = session.forum_time() - session.clock.now()
        if abs(ahead) > CLOCKS_AGREE:
            raise Problem(f"the forum's is {_span(ahead)} {'ahead of' if ahead > timedelta(0) else 'behind'} this one")
        return f"within {abs(ahead.total_seconds()):.0f} s of this machine's"

    def _time_zone(self) -> str:
        if abs(self._post_was_early) > CLOCKS_AGREE:
            raise Problem(f"the time read from the new post is out by {_span(self._post_was_early)}")
        utc_offset, session = software_of(self._site).utc_offset, self._guest.session
        if utc_offset is None and self._post:
            return "the new post's time is right; this forum gives exact times, so the profile's zone is not used"
        if utc_offset is None or (self._seen is None and self._me is None):
            raise _SkippedError("there is no new post to judge by")
        shown, zone = utc_offset(session), self._site.time_zone
        if shown is None:
            raise Unavailable("the forum's pages show no clock")
        expected = session.forum_time().astimezone(ZoneInfo(zone)).utcoffset() or timedelta(0)
        if shown != expected:
            raise Problem(f"the forum shows guests {_offset(shown)}, but {zone} is at {_offset(expected)}")
        return f"{_offset(shown)}, as {zone} is today"

    def _require_login(self) -> Member:
        if self._me is None:
            raise _SkippedError("not logged in")
        return self._me

    def _require_thread(self) -> Page:
        self._require_login()
        if self._seen is None:
            raise _SkippedError("the thread could not be read")
        return self._seen

    def _last_page(self) -> Page:
        reader = self._forum if self._me else self._guest.forum
        *_, self._seen = reader.read_thread(self._topic, self._seen.posts[-1] if self._seen else None)
        return self._seen

    def _find(self, post: int) -> Post:
        for page in self._forum.read_thread(self._topic, self._require_thread().posts[-1]):
            self._seen = page
            if found := next((each for each in page.posts if each.id == post), None):
                return found
        raise Problem("the forum took the post, but the thread does not show it")

    def _set_locked(self, locked: bool) -> str:
        self._patiently(lambda: self._forum.set_locked(self._topic, locked))
        state = "locked" if self._last_page().locked else "open"
        if (state == "locked") != locked:
            raise Problem(f"the thread is still {state}")
        return f"the thread shows as {state}"

    def _patiently(self, write: Callable[[], T]) -> T:
        """After `TooSoon` the forum is known to have stored nothing."""
        try:
            return write()
        except TooSoon as refusal:
            if refusal.wait > LONGEST_WAIT:
                raise
            self._member.session.clock.sleep(refusal.wait)
        return write()

    def _text(self, verb: str) -> str:
        return f"{verb} by a try-out of threadmod. {SAMPLE}"

    def _bbcode(self, verb: str) -> str:
        return f"[b]{verb}[/b]{escape(self._text(verb).removeprefix(verb), self._site.escape)}"

    def _compare(self, html: str, verb: str) -> None:
        read = " ".join(visible(LexborHTMLParser(html).text()).split())
        if read != self._text(verb):
            raise Problem(f"it reads back as “{read[:200]}”. Check `charset` and `escape` in {_PROFILE}")


def _span(time: timedelta) -> str:
    return f"{abs(time.total_seconds()) / 60:.0f} minutes"


def _offset(offset: timedelta) -> str:
    hours, minutes = divmod(round(abs(offset.total_seconds()) / 60), 60)
    return f"UTC{'-' if offset < timedelta(0) else '+'}{hours:02}:{minutes:02}"
