"""Collecting and sending PMs. Nothing here deletes one."""

import unicodedata
from collections.abc import Collection
from datetime import datetime, timedelta
from urllib.parse import quote

from threadmod.forums.errors import Missing, Refused, ReplyLost, Unavailable
from threadmod.forums.html import Form, attribute, text_of
from threadmod.forums.model import Inbox, Member, Message, Wanted
from threadmod.forums.phpbb import folders, pages, refusals
from threadmod.forums.phpbb.browser import Browser, Redirect, unconfirmed
from threadmod.forums.phpbb.dates import read_date, zone_from, zone_of
from threadmod.forums.phpbb.folders import Folder, Row
from threadmod.forums.phpbb.text import PM_SUBJECT_LENGTH, new_text_fields, stored_subject


class InboxReader:
    """Remembers the last full listing, so that one page is enough to tell that nothing has changed."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._listed: tuple[frozenset[int], int] | None = None  # The PMs in the inbox, and how many were held.

    def read(self, known: Collection[int], wanted: Wanted) -> Inbox:
        known = frozenset(known)
        first = _folder(self._browser, "inbox")
        # The forum releases held PMs all together or not at all.
        releasing = first.release_link and (first.limit is None or first.stored + first.held <= first.limit)
        if releasing:
            first = folders.read_folder(self._browser.read_as_member(first.release_link).page)
        used = min(first.stored / first.limit, 1.0) if first.limit else None
        if not releasing and self._is_unchanged(first, known):
            return Inbox(messages=(), used=used, full=first.held > 0)

        rows = _all_rows(self._browser, "inbox", first)
        new = (_message(self._browser, row, wanted) for row in rows if row.id not in known)
        messages = tuple(sorted(new, key=lambda message: (message.time, message.id)))
        self._listed = frozenset(row.id for row in rows), first.held
        return Inbox(messages=messages, used=used, full=first.held > 0 or len(rows) < first.stored)

    def _is_unchanged(self, first: Folder, known: frozenset[int]) -> bool:
        """A PM that was released or moved in by hand keeps its date, and so may not be on the first page."""
        on_first_page = {row.id for row in first.rows}
        if self._listed is None:
            return on_first_page <= known and first.stored <= len(known)
        listed, held = self._listed
        return on_first_page <= listed <= known and (first.stored, first.held) == (len(listed), held)


def send(browser: Browser, to: Member, subject: str, bbcode: str) -> None:
    def attempt() -> None:
        browser.wait_out_flood()
        form = _compose_form(browser)
        fields = new_text_fields(stored_subject(subject, PM_SUBJECT_LENGTH), bbcode)
        fields[f"address_list[u][{to.id}]"] = "to"
        answer = browser.publish(form.action, form.filled(fields))
        if isinstance(answer, Redirect) or "sent successfully" not in refusals.notice_on(answer.page):
            raise unconfirmed(answer)

    browser.with_fresh_forms(attempt)


def was_sent(browser: Browser, to: Member, subject: str, since: datetime) -> bool | None:
    """A PM moves from the outbox to the sent folder when it is collected, so they are searched in that order."""
    session = browser.session
    since, subject = since.replace(microsecond=0), stored_subject(subject, PM_SUBJECT_LENGTH)
    skew = abs(session.clock.now() - session.forum_time())
    doubtful = False
    for name in ("outbox", "sentbox"):
        first = _folder(browser, name)
        rows = _all_rows(browser, name, first)
        for row in rows:
            if row.subject == subject and any(member_id == to.id for _, member_id in row.people):
                sent = _exact_time(browser, row)
                if sent and sent >= since:
                    return True
                # Just before `since` it may be an earlier PM, or this one by a clock that runs behind ours.
                doubtful |= sent is None or sent >= since - skew - timedelta(seconds=1)
        doubtful |= len(rows) < first.stored
        if name == "sentbox" and first.limit and first.stored >= first.limit:  # It drops its oldest when full.
            doubtful |= not any(row.shown_time and row.shown_time + timedelta(minutes=1) <= since for row in rows)
    return None if doubtful else False


def find_member(browser: Browser, name: str) -> Member | None:
    """Add the name to a PM that is never sent. Unlike the member list, every account that can moderate may do that."""

    def attempt() -> list[Member]:
        form = _compose_form(browser)
        answer = browser.submit(form.action, form.filled({"username_list": " ".join(name.split()), "add_to": "Add"}))
        if isinstance(answer, Redirect) or not answer.page.css_first("form#postform"):
            raise unconfirmed(answer)
        return _members(answer.page, ".recipients .username, .recipients .username-coloured")

    if not name.strip():
        return None
    try:
        found = browser.with_fresh_forms(attempt)
    except Missing:
        return None
    except Refused:  # The member exists, but takes no PMs.
        found = _member_by_profile(browser, name)
    except ReplyLost as lost:
        raise Unavailable(f"could not look up a member: {lost}") from None
    # The forum also matches look-alike letters, which could send a role to the wrong person.
    return next((member for member in found if _folded(member.name) == _folded(name)), None)


def _member_by_profile(browser: Browser, name: str) -> list[Member]:
    page = browser.read_as_member(f"memberlist.php?mode=viewprofile&un={quote(name.strip(), safe='')}").page
    posts_link = attribute(page.css_first('#viewprofile a[href*="author_id="]'), "href")
    member_id = pages.number_in(posts_link, "author_id")
    if member_id is None:
        raise refusals.unexpected(page, "a member's profile")
    return [Member(member_id, text_of(page.css_first(".memberlist-title")).partition(" - ")[2])]


def _members(page: pages.Html, selector: str) -> list[Member]:
    links = ((pages.number_in(attribute(link, "href"), "u"), text_of(link)) for link in pages.own(page, selector))
    return [Member(member_id, name) for member_id, name in links if member_id is not None]


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _compose_form(browser: Browser) -> Form:
    view = browser.read_as_member("ucp.php?i=pm&mode=compose")
    if view.page.css_first("form#viewfolder"):  # Shown in the form's place.
        raise Refused("this account may not send PMs")
    return view.form("form#postform", "the PM form")


def _folder(browser: Browser, name: str, query: str = "") -> Folder:
    return folders.read_folder(browser.read_as_member(f"ucp.php?i=pm&folder={name}{query}").page)


def _all_rows(browser: Browser, name: str, first: Folder) -> list[Row]:
    """PMs of the same second have no fixed order, so one can fall between two pages. Another sorting then finds it."""
    rows = {row.id: row for row in first.rows}
    size = max(len(first.rows), 1)
    by_time = [f"&start={start}" for start in range(size, first.stored, size)]
    otherwise = [f"&start={start}&sk={key}" for key in ("s", "a") for start in range(0, first.stored, size)]
    for query in by_time:
        rows |= {row.id: row for row in _folder(browser, name, query).rows}
    for query in otherwise:
        if len(rows) < first.stored:
            rows |= {row.id: row for row in _folder(browser, name, query).rows}
    return list(rows.values())


def _message(browser: Browser, row: Row, wanted: Wanted) -> Message:
    if not row.people:
        raise Unavailable("the inbox does not say who sent a PM")
    sender, sender_id = row.people[0]
    if row.withdrawn or not wanted(sender_id, sender):
        html, time = "", row.shown_time or _exact_time(browser, row) or browser.session.forum_time()
    else:
        html, time = _open(browser, row)
    return Message(id=row.id, sender=sender, sender_id=sender_id, time=time, subject=row.subject, html=html)


def _open(browser: Browser, row: Row) -> tuple[str, datetime]:
    """A PM's text, and when it was written: an edit keeps the sent time, and could otherwise beat a deadline."""
    exact = _exact_time(browser, row)
    page = browser.read_as_member(f"ucp.php?i=pm&mode=view&p={row.id}").page
    now = browser.session.forum_time()  # All that is known of a time that cannot be read is that it has passed.
    sent = exact or row.shown_time
    try:
        letter = folders.read_letter(page, row.id)
    except Missing:
        return "", sent or now
    if letter.edit_date is None:
        return letter.html, sent or now
    zone = zone_of(page) or (zone_from(row.date, exact) if exact else None)
    edited = read_date(letter.edit_date, zone) or now
    return letter.html, max(edited, sent or edited)  # A date without seconds can fall just before the sending.


def _exact_time(browser: Browser, row: Row) -> datetime | None:
    """The form that quotes a PM does not mark it read."""
    page = browser.read_as_member(f"ucp.php?i=pm&mode=compose&action=quote&f=0&p={row.id}").page
    if isinstance(outage := refusals.notice_refusal(page), Unavailable):
        raise outage
    return folders.read_quoted_time(page)
