"""Private messages, in whichever of the three display modes the account is."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import datetime

from threadmod.forums.errors import Missing, NeedsModerator, Refused, TooSoon, Unavailable
from threadmod.forums.model import Inbox, Member, Message, Wanted
from threadmod.forums.oversized import LEFT_OUT
from threadmod.forums.smf.account import Visitor
from threadmod.forums.smf.dates import utc
from threadmod.forums.smf.folder_page import FolderPage, Row, Shown, read_folder_page
from threadmod.forums.smf.refusals import HourlyLimit
from threadmod.forums.smf.stored import as_shown

_HOUR = 3600
_CLOCK_DOUBT = 5  # Seconds by which our idea of the forum's clock may be ahead of it.
_QUOTE_DATE = re.compile(r" link=action=profile;u=\d+ date=(\d{1,11})\]\n")


class Messages:
    def __init__(self, account: Visitor) -> None:
        self._account = account
        self._sent_at: list[float] = []  # By the monotonic clock.

    def read_inbox(self, known: Collection[int], wanted: Wanted) -> Inbox:
        pages = self._pages_with_news(known)
        rows = {row.id: (row, page) for page in pages for row in page.rows if row.id not in known}
        messages = [message for row, page in rows.values() for message in self._behind(row, page, known, wanted)]
        used = pages[-1].used
        in_order = sorted({message.id: message for message in messages}.values(), key=lambda message: message.id)
        return Inbox(messages=tuple(in_order), used=used, full=used == 1)

    def send(self, to: Member, subject: str, bbcode: str) -> None:
        def attempt() -> None:
            form = self._account.form(f"action=pm;sa=send;u={to.id}")
            if not form.get("to"):  # Sending to an id that does not exist would be reported as a success.
                raise Missing(f"{to.name} (member {to.id}) is not on the forum")
            recipient = {"to": "", "u": None, "recipient_to[]": str(to.id)}
            self._account.submit(form, {**recipient, "subject": subject, "message": bbcode, "outbox": "1"}, "done=sent")

        clock = self._account.session.clock
        self._sent_at = [sent for sent in self._sent_at if sent > clock.monotonic() - _HOUR]
        try:
            self._account.insisting(attempt)
        except HourlyLimit as limit:  # A place is free at the latest when the oldest of our PMs is an hour old.
            now = clock.monotonic()
            raise TooSoon(str(limit), max(min(self._sent_at, default=now) + _HOUR - now, 0) + 1) from None
        self._sent_at.append(clock.monotonic())

    def was_sent(self, to: Member, subject: str, since: datetime) -> bool | None:
        """A copy is kept exactly when somebody received the PM."""
        subject, earliest = as_shown(subject), int(since.timestamp())
        answer: bool | None = False
        for page in self._pages("sent"):
            recent = [row for row in page.rows if row.stamp.possible[-1] >= earliest - _CLOCK_DOUBT]
            for row in (row for row in recent if to.id in row.member_ids):
                if row.subject == subject:
                    first, last = row.stamp.possible[0], row.stamp.possible[-1]
                    if first >= earliest or (last >= earliest and (self._exact_time("sent", row.id) or 0) >= earliest):
                        return True
                if row.subject == subject or (page.conversations and row.subject.endswith(subject)):
                    answer = None  # It may be an older PM with this subject, or a reply that hides ours.
            if len(recent) < len(page.rows):
                break
        return answer

    def _page(self, query: str) -> FolderPage:
        page, reply = self._account.get(f"action=pm;{query}")
        return read_folder_page(page, self._account.site, reply.time)

    def _pages(self, folder: str) -> Iterator[FolderPage]:
        """Newest first."""
        start: int | None = 0
        while start is not None:
            page = self._page(f"f={folder};sort=date;desc;start={start}")
            yield page
            start = min((offset for offset in page.offsets if offset > start), default=None)

    def _pages_with_news(self, known: Collection[int]) -> list[FolderPage]:
        """Back to a PM that is known. A deletion can move a PM onto a page already read, so several are read again."""
        pages: list[FolderPage] = []
        while True:
            listed = {row.id for page in pages for row in page.rows}
            again = []
            for page in self._pages("inbox"):
                again.append(page)
                if not page.rows or page.rows[0].id in known:
                    break
            pages += again
            if len(again) == 1 or all(row.id in listed for page in again for row in page.rows):
                return pages

    def _behind(self, row: Row, page: FolderPage, known: Collection[int], wanted: Wanted) -> list[Message]:
        """The new PMs that a row stands for. A chain is opened whoever wrote last, as a player's PM may lie in it."""
        sender_id = next(iter(row.member_ids), None)
        if not page.conversations and not wanted(sender_id, row.name):
            time = utc(row.stamp.latest)
            return [Message(id=row.id, sender=row.name, sender_id=sender_id, time=time, subject=row.subject, html="")]
        shown = self._opened(row.id, page)
        chain = [pm for pm in shown if pm.id == row.id or (page.conversations and self._was_received(pm))]
        return [self._message(pm, wanted(pm.sender_id, pm.sender)) for pm in chain if pm.id not in known]

    def _opened(self, pm: int, page: FolderPage) -> tuple[Shown, ...]:
        if all(shown.id != pm or shown.html == LEFT_OUT for shown in page.shown):  # By itself it may fit.
            with suppress(Refused):
                page = self._page(f"f=inbox;pmsg={pm}")
        if all(shown.id != pm for shown in page.shown):
            raise Unavailable("a PM left the inbox while it was being read")
        return page.shown

    def _was_received(self, pm: Shown) -> bool:
        """A chain also shows our own replies."""
        me = self._account.member.id
        return pm.sender_id != me or me in pm.recipient_ids

    def _message(self, pm: Shown, wanted: bool) -> Message:
        in_doubt = wanted and not pm.stamp.will_do(self._account.session.cutoffs)
        time = utc((in_doubt and self._exact_time("inbox", pm.id)) or pm.stamp.latest)
        html = pm.html if wanted else ""
        return Message(id=pm.id, sender=pm.sender, sender_id=pm.sender_id, time=time, subject=pm.subject, html=html)

    def _exact_time(self, folder: str, pm: int) -> int | None:
        """From the quote form. An account that may not send just now gets no form, and must not stall."""
        with suppress(TooSoon, Refused, NeedsModerator):
            quote = self._account.form(f"action=pm;sa=send;f={folder};pmsg={pm};quote").get("message")
            if date := _QUOTE_DATE.search(quote or ""):
                return int(date[1])
        return None
