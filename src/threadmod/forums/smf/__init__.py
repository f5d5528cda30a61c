"""Simple Machines Forum 2.0 in its Core and Curve themes, and 2.1 in Curve2."""

from threadmod.forums.model import Page, Software
from threadmod.forums.session import Session
from threadmod.forums.smf.account import Visitor
from threadmod.forums.smf.entities import without_entities
from threadmod.forums.smf.forum import Smf
from threadmod.forums.smf.saved_messages import read_saved_messages
from threadmod.forums.smf.thread_page import read_saved_page, topic_in
from threadmod.forums.smf.threads import Threads
from threadmod.forums.smf.zone import utc_offset


def _page_at(session: Session, topic: int, number: int) -> Page:
    return Threads(Visitor(session, None)).page(topic, str(number)).at_likeliest_times()


SOFTWARE = Software(
    connect=Smf,
    read_page=read_saved_page,
    topic_in=topic_in,
    links={
        "topic": "index.php?topic={topic}.0",
        "post": "index.php?topic={topic}.msg{post}#msg{post}",
        "reply": "index.php?action=post;topic={topic}.0",
        "edit": "index.php?action=post;msg={post};topic={topic}.0",
        "pm": "index.php?action=pm;sa=send;u={member}",
        "blank_pm": "index.php?action=pm;sa=send",
    },
    for_pasting=without_entities,
    read_messages=read_saved_messages,
    utc_offset=utc_offset,
    page_at=_page_at,
)
