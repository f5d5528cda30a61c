"""A page of the inbox that was saved from a browser."""

from threadmod.forums.model import Message
from threadmod.forums.session import decode
from threadmod.forums.smf import layout
from threadmod.forums.smf.dates import utc
from threadmod.forums.smf.folder_page import read_folder_page
from threadmod.sites import Site


def read_saved_messages(site: Site, saved: bytes) -> tuple[Message, ...] | None:
    page = layout.parse(decode(site, saved))
    if not page.css_first("form[name=pmFolder]"):
        return None
    folder = read_folder_page(page, site, served=None)
    listed = {row.id: (row.name, next(iter(row.member_ids), None), row.stamp, row.subject, "") for row in folder.rows}
    shown = {pm.id: (pm.sender, pm.sender_id, pm.stamp, pm.subject, pm.html) for pm in folder.shown}
    return tuple(
        Message(id=pm, sender=sender, sender_id=sender_id, time=utc(stamp.likeliest), subject=subject, html=html)
        for pm, (sender, sender_id, stamp, subject, html) in sorted((listed | shown).items())
    )
