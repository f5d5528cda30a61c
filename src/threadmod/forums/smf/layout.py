"""What every SMF page has in common: the header, and the frame around a post or PM.

Each selector names an element that only the theme can print. A player can post any link and any phrase.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from selectolax.lexbor import LexborHTMLParser, LexborNode

from threadmod.forums.errors import Unavailable
from threadmod.forums.html import attribute, parse_page, text_of, well_formed
from threadmod.forums.smf.dates import Stamp, read_dates
from threadmod.sites import Site

_LANDMARK = "#bodyarea, #main_content_section, #button_home, #forumposts, #fatal_error, #frmLogin, #postmodify"
_CLOCK = "li#time, #upper_section .user time, #upper_section .user li"
_BODY_LINE = re.compile(r'(<div class="(?:inner"[^<>]*>|personalmessage">\s*<hr[^<>]*>)(\r?\n\s*)?)([^\r\n]*)')
_RAW_BODY_LINE = re.compile(_BODY_LINE.pattern.encode())
_TIME_OF_DAY = re.compile(r"\d:\d\d")
_MEMBER_ID = re.compile(r"[;&?]u=(\d{1,10})")
_TOKEN = re.compile(r"action=logout;(\w+=\w+)")


def parse(text: str, status: int = 200) -> LexborHTMLParser:
    return parse_page(_BODY_LINE.sub(_contained, text), _LANDMARK, status)


def bodies(page: bytearray) -> list[tuple[int, int]]:
    """Each is printed on one line, either alone or followed by its `</div>`."""
    lines = _RAW_BODY_LINE.finditer(page)
    return [(line.start(3), line.end(3) - (0 if line[2] else len("</div>"))) for line in lines]


def is_2_1(page: LexborHTMLParser) -> bool:
    """SMF 2.1 itself, not the theme, declares this variable on every page."""
    return any("var smf_session_var" in script.text() for script in page.css("script"))


def session_token(page: LexborHTMLParser) -> str | None:
    """`NAME=VALUE` from the logout link. A page without one was served to a guest."""
    token = _TOKEN.search(attribute(page.css_first("#button_logout a, #nojs_logout a"), "href"))
    return token[1] if token else None


def viewer_name(page: LexborHTMLParser) -> str:
    return text_of(page.css_first("li#name em, li.greeting span, #profile_menu_top .textmenu"))


def member_id(link: LexborNode | None) -> int | None:
    number = _MEMBER_ID.search(attribute(link, "href"))
    return int(number[1]) if number else None


def page_offsets(page: LexborHTMLParser) -> list[int]:
    """Where the other pages of this thread or folder start."""
    links = (attribute(link, "href") for link in page.css("a.navPages, a.nav_page"))
    return [int(found[1]) for link in links if (found := re.search(r"(?:topic[=,]\d+\.|start=)(\d{1,9})", link))]


def frames(page: LexborHTMLParser) -> Iterator[LexborNode]:
    """For each post or PM shown in full, the element around its author, heading, body and footer."""
    return (area.parent for area in page.css("div.postarea") if area.parent)


def part(frame: LexborNode, selector: str) -> LexborNode:
    node = frame.css_first(selector)
    if node is None:
        raise Unavailable("the page is laid out in an unknown way; threadmod reads themes built on Core or Curve")
    return node


def author(frame: LexborNode) -> tuple[str, int | None]:
    heading = part(frame, ".poster h4")
    links = [link for link in heading.css('a[href*="action=profile"]') if text_of(link)]
    return (text_of(links[0]), member_id(links[0])) if links else (text_of(heading), None)


def printed_date(frame: LexborNode) -> str:
    """From "« Reply #3 on: DATE »" or "« Sent to: NAMES on: DATE »". SMF 2.1 prints the date alone."""
    return text_of(part(frame, ".keyinfo .smalltext")).rpartition(" on:")[2].strip("«» ")


def header_clock(page: LexborHTMLParser) -> LexborNode | None:
    clocks = [node for node in page.css(_CLOCK) if _TIME_OF_DAY.search(text_of(node))]
    return clocks[-1] if clocks else None


def stamps(page: LexborHTMLParser, dates: list[str], site: Site, served: datetime | None) -> list[Stamp]:
    clock = header_clock(page)
    if exact := re.fullmatch(r"[\dT:-]{19}Z", attribute(clock, "datetime")):  # SMF 2.1
        served = datetime.fromisoformat(exact[0])
    return read_dates(dates, text_of(clock), ZoneInfo(site.time_zone), served)


def _contained(found: re.Match[str]) -> str:
    """SMF closes crossed tags in the wrong order or never, and a parser then takes the signature for the body.

    A body is printed on one line, either alone or followed by its `</div>`, so it can be mended by itself.
    """
    opening, on_its_own, line = found.groups()
    closing = "" if on_its_own else "</div>"
    body = line.removesuffix(closing)
    if not line.endswith(closing) or body.count("<div") < body.count("</div>"):
        return found[0]
    return f"{opening}{well_formed(body)}{closing}"
