"""One adapter per forum software, over one paced HTTP session. Nothing here knows a game."""

from codecs import BOM_UTF8
from functools import cache
from importlib.metadata import entry_points

from selectolax.lexbor import LexborHTMLParser

from threadmod.errors import Problem
from threadmod.forums.model import Software
from threadmod.sites import Site


@cache
def software_of(site: Site) -> Software:
    adapters = entry_points(group="threadmod.forums")
    if site.software not in adapters.names:
        raise Problem(f"{site.name}: software: {site.software!r} is not one of {', '.join(sorted(adapters.names))}.")
    software: Software = adapters[site.software].load()
    return software


def topic_of(software: Software, page: bytes) -> int | None:
    """By the page's links to itself."""
    page = page.removeprefix(BOM_UTF8)  # The parser would take it for text, which ends the head.
    links = LexborHTMLParser(page).css("head link[rel=canonical], .topic-title a")
    return next(filter(None, (software.topic_in(link.attributes.get("href") or "") for link in links)), None)
