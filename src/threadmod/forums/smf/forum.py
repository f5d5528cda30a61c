"""The `Forum` protocol, on SMF."""

import re
from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from html import unescape
from urllib.parse import quote

from threadmod.forums.errors import Refused
from threadmod.forums.model import Inbox, Login, Member, Page, Post, Source
from threadmod.forums.session import Session
from threadmod.forums.smf import layout
from threadmod.forums.smf.account import Visitor
from threadmod.forums.smf.messages import Messages
from threadmod.forums.smf.posting import Posting
from threadmod.forums.smf.threads import Threads

_SUGGESTION = re.compile(r'<item id="(\d+)">(?:<!\[CDATA\[)?([^<]*?)(?:\]\]>)?</item>')
_PUNCTUATION = re.compile(rb"[^0-9A-Za-z\x80-\xff]+")
_NO_PRIVATE_TOPICS = "SMF has no private topics. Use PMs, or a chat elsewhere."


class Smf:
    def __init__(self, session: Session, login: Login | None) -> None:
        self._account = Visitor(session, login)
        self._threads = Threads(self._account)
        self._posting = Posting(self._account, self._threads)
        self._messages = Messages(self._account)

    def whoami(self) -> Member:
        return self._account.identify()

    def find_member(self, name: str) -> Member | None:
        """Through the PM form's name suggestions. Punctuation is stored escaped, so wildcards stand in for it."""
        name = " ".join(name.split())
        if not name:
            return None
        token = layout.session_token(self._account.get("action=profile").page)
        stored = name.encode(self._account.session.charset, "xmlcharrefreplace")
        search = quote(_PUNCTUATION.sub(b"*", stored), safe="*")
        suggestions = self._account.get_xml(f"action=suggest;suggest_type=member;search={search};{token}")
        members = (
            Member(int(found[1]), " ".join(unescape(found[2]).split())) for found in _SUGGESTION.finditer(suggestions)
        )
        return next((member for member in members if member.name.casefold() == name.casefold()), None)

    def read_thread(self, topic: int, since: Post | None = None) -> Iterator[Page]:
        return self._threads.read(topic, since)

    def read_inbox(self, known: Collection[int], wanted: Callable[[int | None, str], bool]) -> Inbox:
        return self._messages.read_inbox(known, wanted)

    def post(self, topic: int, subject: str, bbcode: str, *, after: int | None = None) -> int:
        return self._posting.post(topic, subject, bbcode, after)

    def source(self, topic: int, post: int) -> Source:
        return self._posting.source(topic, post)

    def edit(self, topic: int, post: int, source: Source) -> None:
        self._posting.edit(topic, post, source)

    def set_locked(self, topic: int, locked: bool) -> None:
        self._posting.set_locked(topic, locked)

    def send_pm(self, to: Member, subject: str, bbcode: str) -> None:
        self._messages.send(to, subject, bbcode)

    def pm_was_sent(self, to: Member, subject: str, since: datetime) -> bool | None:
        return self._messages.was_sent(to, subject, since)

    def create_private_topic(self, subject: str, bbcode: str, members: Collection[Member]) -> int:
        raise Refused(_NO_PRIVATE_TOPICS)

    def find_private_topic(self, subject: str) -> int | None:
        return None

    def change_members(self, topic: int, add: Collection[Member], remove: Collection[Member] = ()) -> None:
        raise Refused(_NO_PRIVATE_TOPICS)
