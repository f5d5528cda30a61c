"""A PM, or a page of the inbox, that was saved from a browser."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from threadmod.forums.errors import Refused
from threadmod.forums.html import attribute, text_of
from threadmod.forums.model import Message
from threadmod.forums.phpbb import folders, pages
from threadmod.forums.phpbb.dates import read_date, zone_of
from threadmod.forums.session import decode
from threadmod.sites import Site

_PM_ID = re.compile(r"post-(\d{1,10})")


def read_saved_messages(site: Site, saved: bytes) -> tuple[Message, ...] | None:
    page = pages.parse(decode(site, saved))
    if not page.css_first("form#viewfolder"):
        return None
    zone = zone_of(page) or ZoneInfo(site.time_zone)

    def time_of(printed: str) -> datetime:
        if time := read_date(printed, zone):
            return time
        raise Refused(f"the date “{printed}” cannot be read one way only. Paste the PM instead.")

    for node in pages.own(page, ".post.pm"):
        if number := _PM_ID.fullmatch(attribute(node, "id")):
            letter, (sender, sender_id) = folders.read_letter(page, int(number[1])), pages.author_of(node)
            sent = text_of(pages.first_own(node, ".author")).partition("From:")[0].removeprefix("Sent:").strip()
            time = max(map(time_of, filter(None, (sent or "?", letter.edit_date))))
            subject = text_of(pages.first_own(node, "h3"))
            pm = int(number[1])
            return (Message(id=pm, sender=sender, sender_id=sender_id, time=time, subject=subject, html=letter.html),)
    return tuple(
        Message(id=row.id, sender=name, sender_id=member, time=time_of(row.date), subject=row.subject, html="")
        for row in folders.read_folder(page).rows
        if not row.withdrawn
        for name, member in row.people[:1]
    )
