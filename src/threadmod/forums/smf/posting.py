"""Replying, editing and locking."""

import re
from collections.abc import Callable
from contextlib import suppress

from threadmod.forums.errors import ForumError, Missing, NewPosts, Refused, ReplyLost, Unavailable
from threadmod.forums.html import Form
from threadmod.forums.model import Source
from threadmod.forums.smf import layout
from threadmod.forums.smf.account import Visitor
from threadmod.forums.smf.entities import with_entities
from threadmod.forums.smf.refusals import Locked, refusal
from threadmod.forums.smf.stored import as_typed
from threadmod.forums.smf.thread_page import read_thread_page
from threadmod.forums.smf.threads import Threads

_POSTED = r"[?;&/](topic|board|msg)[=,]\d"
_STORED = re.compile(
    r'<subject><!\[CDATA\[(.*?)\]\]></subject>\s*<message id="msg_(\d+)"><!\[CDATA\[(.*?)\]\]></message>', re.DOTALL
)


class Posting:
    def __init__(self, account: Visitor, threads: Threads) -> None:
        self._account = account
        self._threads = threads
        self._owed_locks: set[int] = set()  # Topics we unlocked for a moment and have not yet locked again.

    def post(self, topic: int, subject: str, bbcode: str, after: int | None) -> int:
        author = self._account.member.id

        def fields(form: Form) -> dict[str, str | None]:
            # The forum checks `last_msg` too, unless the member has turned that off, and never for a deletion.
            if after not in (_last_post(form), None):
                raise NewPosts("the thread has changed since it was last read")
            last_msg = None if after is None else str(after)
            return {"subject": subject, "message": bbcode, "last_msg": last_msg, "ns": "NS"}

        form = self._write(topic, f"action=post;topic={topic}.0", fields)
        return self._new_post(topic, author, _last_post(form))

    def source(self, topic: int, post: int) -> Source:
        """From the quick-edit call, which sends the stored text as it is. The edit form would decode its entities.

        Lost: words that the forum's censor replaces, and entities for characters outside Latin-1, which come back as
        those characters. Neither changes how the post looks.
        """
        if all(entry.id != post for entry in self._threads.page(topic, f"msg{post}").entries):
            raise Missing(f"topic {topic} has no post {post}")
        stored = _STORED.search(self._account.get_xml(f"action=quotefast;quote={post};modify"))
        if not stored or int(stored[2]) != post:
            raise Unavailable(f"the forum did not send the text of post {post}")
        bbcode = as_typed(stored[3].replace("&amp;#", "&#38;#"))  # An entity that shows as typed goes on doing so.
        return Source(as_typed(stored[1]), with_entities(bbcode) if self._account.is_2_1 else bbcode)

    def edit(self, topic: int, post: int, source: Source) -> None:
        changes: dict[str, str | None] = {"subject": source.subject, "message": source.bbcode, "last_msg": None}
        self._write(topic, f"action=post;msg={post};topic={topic}.0", lambda _: changes)

    def set_locked(self, topic: int, locked: bool) -> None:
        self._turn_lock(topic, locked)
        self._owed_locks.discard(topic)

    def _write(self, topic: int, query: str, fields: Callable[[Form], dict[str, str | None]]) -> Form:
        """Send the form at `query`, and return it. If the topic had to be unlocked, the same request locks it again."""

        def attempt() -> Form:
            try:
                form = self._form(topic, query)
                relock = {"lock": "1"} if topic in self._owed_locks else {}
                self._account.submit(form, {**fields(form), **relock, "goback": "1"}, _POSTED)
            except ForumError:
                if topic in self._owed_locks:
                    with suppress(ForumError):  # Then it stays owed, and the next post or edit pays it.
                        self.set_locked(topic, True)
                raise
            self._owed_locks.discard(topic)
            return form

        return self._account.insisting(attempt)

    def _form(self, topic: int, query: str) -> Form:
        try:
            return self._account.form(query)
        except Locked:
            self._owed_locks.add(topic)
            self._turn_lock(topic, False)
            return self._account.form(query)

    def _turn_lock(self, topic: int, locked: bool) -> None:
        """The link is a toggle, so it is followed once, between two looks."""
        if (token := self._token_unless(topic, locked)) is None:
            return
        verb = "lock" if locked else "unlock"  # SMF 2.1 wants to be told.
        reply = self._account.session.get_once(f"index.php?action=lock;topic={topic}.0;sa={verb};{token}")
        if not reply.location and (error := refusal(layout.parse(reply.text, reply.status))):
            raise error
        if self._token_unless(topic, locked):
            raise Refused(f"the forum did not {verb} the topic")

    def _token_unless(self, topic: int, locked: bool) -> str | None:
        """The session's token, or None if the topic is already as wanted."""
        page, reply = self._account.get(f"topic={topic}.0")
        if read_thread_page(page, self._account.site, reply.time).locked == locked:
            return None
        return layout.session_token(page)

    def _new_post(self, topic: int, author: int, previous: int) -> int:
        """SMF does not say which id it gave a post."""
        try:
            entries = [entry for page in self._threads.walk(topic, previous) for entry in page.entries]
        except ForumError as error:
            raise ReplyLost(f"the forum accepted the post, but it could not be read back: {error}") from None
        ours = {entry.id for entry in entries if entry.id > previous and entry.author_id == author}
        if len(ours) != 1:
            raise ReplyLost(f"the forum accepted the post, but the thread shows {len(ours)} new posts by this account")
        return ours.pop()


def _last_post(form: Form) -> int:
    last = form.get("last_msg") or ""
    if not last.isdecimal():
        raise Unavailable("the reply form does not say which post is the last")
    return int(last)
