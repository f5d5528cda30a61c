"""The `Forum` protocol for one account on a phpBB board."""

from collections.abc import Collection, Iterator
from datetime import datetime

from threadmod.forums.model import Inbox, Login, Member, Page, Post, Source, Wanted
from threadmod.forums.phpbb import messages, posting, threads
from threadmod.forums.phpbb.browser import Browser
from threadmod.forums.session import Session


class PhpBB:
    def __init__(self, session: Session, login: Login | None) -> None:
        self._browser = Browser(session, login)
        self._inbox = messages.InboxReader(self._browser)

    def whoami(self) -> Member:
        return self._browser.whoami()

    def find_member(self, name: str) -> Member | None:
        return messages.find_member(self._browser, name)

    def read_thread(self, topic: int, since: Post | None = None) -> Iterator[Page]:
        return threads.read_thread(self._browser, topic, since)

    def page_with(self, topic: int, post: Post) -> Page:
        return threads.page_with(self._browser, topic, post)

    def read_inbox(self, known: Collection[int], wanted: Wanted) -> Inbox:
        return self._inbox.read(known, wanted)

    def post(self, topic: int, subject: str, bbcode: str, *, after: int | None = None) -> int:
        return posting.reply(self._browser, topic, subject, bbcode, after)

    def source(self, topic: int, post: int) -> Source:
        return posting.source(self._browser, post)

    def edit(self, topic: int, post: int, source: Source) -> None:
        posting.edit(self._browser, topic, post, source)

    def set_locked(self, topic: int, locked: bool) -> None:
        posting.set_locked(self._browser, topic, locked)

    def send_pm(self, to: Member, subject: str, bbcode: str) -> None:
        messages.send(self._browser, to, subject, bbcode)

    def pm_was_sent(self, to: Member, subject: str, since: datetime) -> bool | None:
        return messages.was_sent(self._browser, to, subject, since)

    def create_private_topic(self, subject: str, bbcode: str, members: Collection[Member]) -> int:
        return posting.create_private_topic(self._browser, subject, bbcode, members)

    def find_private_topic(self, subject: str) -> int | None:
        return posting.find_private_topic(self._browser, subject)

    def change_members(self, topic: int, add: Collection[Member], remove: Collection[Member] = ()) -> None:
        posting.change_members(self._browser, topic, add, remove)
