"""What every page of a board has in common. Styles differ in tags and order, so parts are found by class and id."""

from urllib.parse import parse_qsl

from selectolax.lexbor import LexborHTMLParser, LexborNode

from threadmod.forums.errors import Unavailable
from threadmod.forums.html import attribute, parse_page, text_of

Html = LexborHTMLParser


def parse(text: str, status: int = 200) -> Html:
    if is_crash(text):
        raise Unavailable("the forum's software failed (General Error)")
    return parse_page(text, "body#phpbb", status)


def is_crash(text: str) -> bool:
    """phpBB's bare page for an SQL or PHP error."""
    return '<body id="errorpage">' in text


def own(within: Html | LexborNode, selector: str) -> list[LexborNode]:
    """The matches that the board put there itself. A player can post a link that looks like any of the board's."""
    return [node for node in within.css(selector) if not _written_by_a_member(node)]


def first_own(within: Html | LexborNode, selector: str) -> LexborNode | None:
    return next(iter(own(within, selector)), None)


def is_logged_in(page: Html) -> bool:
    """mafiascum's alt switcher replaces the logout link. One in a post may be a member's "website"."""
    return bool(own(page, '#username_logged_in, a[href*="mode=logout"]:not(.post a)'))


def has_next(page: Html) -> bool:
    return bool(own(page, '.pagination a[rel="next"]'))


def author_of(node: LexborNode) -> tuple[str, int | None]:
    """The name and id of whoever wrote a post or PM. Guests and deleted members have no id."""
    author = first_own(node, ".username, .username-coloured")
    if author is None:
        raise Unavailable("the page does not say who wrote a message")
    return text_of(author), number_in(attribute(author, "href"), "u")


def value_in(url: str, key: str) -> str:
    return dict(parse_qsl(url.partition("#")[0].partition("?")[2])).get(key, "")


def number_in(url: str, key: str) -> int | None:
    value = value_in(url, key)
    return int(value) if value.isdecimal() and len(value) <= 18 else None


def _written_by_a_member(node: LexborNode) -> bool:
    """Outside a post, the class `content` is only layout: the login form is in one."""
    in_text = False
    ancestor = node.parent
    while ancestor is not None:
        names = attribute(ancestor, "class").split()
        if in_text and "post" in names:
            return True
        in_text = in_text or "content" in names or "signature" in names
        ancestor = ancestor.parent
    return False
