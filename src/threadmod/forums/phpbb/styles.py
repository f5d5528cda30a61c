"""Which style a page is in. Each has its own templates, and may leave out a form that another has."""

import re

from threadmod.forums.html import attribute, text_of
from threadmod.forums.phpbb.pages import Html, own, value_in

KNOWN = ("mafBlack", "mafSilver", "mafSepia", "prosilver")  # Those whose every page can be read, the best first.
PREFERENCES = "ucp.php?i=ucp_prefs&mode=personal"
LIKELY_IDS = range(1, 31)  # A board numbers its styles as they are installed, and shows guests no list of them.

_FOLDER = re.compile(r"(?:^|/)styles/([\w%.-]{1,60})/theme/")


def unknown_style(page: Html) -> str | None:
    """The name of the page's style, if it is not a known one. Its own stylesheet comes before any extension's."""
    sheets = (attribute(link, "href") for link in page.css('head link[rel="stylesheet"]'))
    name = next((found[1] for sheet in sheets if "ext/" not in sheet and (found := _FOLDER.search(sheet))), None)
    return None if name in KNOWN else name


def known_ids(preferences: Html) -> list[int]:
    """The known styles among those that a member may choose. phpBB writes these options itself, in any style."""
    offered = {text_of(each): attribute(each, "value") for each in preferences.css('[name="user_style"] option')}
    return [int(offered[name]) for name in KNOWN if offered.get(name, "").isdecimal()]


def may_be_asked_for(page: Html) -> bool:
    """A board that heeds `style=` carries it on in its links, even if it has no style of that number."""
    return any(value_in(attribute(link, "href"), "style") for link in own(page, 'a[href*="style="]'))


def in_style(url: str, style: int | None) -> str:
    if style is None or value_in(url, "style"):
        return url
    address = url.partition("#")[0]
    return f"{address}{'&' if '?' in address else '?'}style={style}"


def advice(page: Html) -> str:
    """What to add to a complaint about a page, if its style may be the cause."""
    name = unknown_style(page)
    if name is None:
        return ""
    return (
        f". The forum shows it in the {name} style, and did not give another when asked. Choose {KNOWN[0]} or "
        f"{KNOWN[-1]} for this account, under User Control Panel, Board preferences"
    )
