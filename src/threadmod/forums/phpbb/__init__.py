"""phpBB 3.3, as it comes and with mafiascum's styles and extensions. The board's language must be English."""

from threadmod.forums.model import Page, Software
from threadmod.forums.phpbb import pages, threads
from threadmod.forums.phpbb.browser import Browser
from threadmod.forums.phpbb.forum import PhpBB
from threadmod.forums.phpbb.saved_messages import read_saved_messages
from threadmod.forums.session import Session, decode
from threadmod.reading.emoji import spelt_out
from threadmod.sites import Site


def _read_page(site: Site, saved: bytes) -> Page:
    return threads.read_page(pages.parse(decode(site, saved)))


def _page_at(session: Session, topic: int, number: int) -> Page:
    return threads.page_at(Browser(session, None), topic, number)


def _topic_in(url: str) -> int | None:
    return pages.number_in(url.strip(), "t") if "viewtopic.php" in url else None


SOFTWARE = Software(
    connect=PhpBB,
    read_page=_read_page,
    topic_in=_topic_in,
    links={
        "topic": "viewtopic.php?t={topic}",
        "post": "viewtopic.php?p={post}#p{post}",
        "reply": "posting.php?mode=reply&t={topic}",
        "edit": "posting.php?mode=edit&p={post}",
        "pm": "ucp.php?i=pm&mode=compose&u={member}",
        "blank_pm": "ucp.php?i=pm&mode=compose",
        "new_topic": "posting.php?mode=post&f={forum}",
    },
    for_pasting=spelt_out,
    read_messages=read_saved_messages,
    page_at=_page_at,
)
