"""Drafts and players' posts as HTML that runs nothing and fetches nothing."""

import re

from flask import g
from markupsafe import Markup

from threadmod.drafting.escaping import printable
from threadmod.drafting.preview import to_html
from threadmod.reading.markup import read_html
from threadmod.reading.text import Style

# Only the preview's own tags match: in what a player typed, `<` has been escaped.
_STYLED = re.compile(r'<span(?: class="bbc_color")? style="([^"<>]*)">')


def preview(bbcode: str) -> Markup:
    """The page's policy forbids `style` attributes, so colours and sizes move to `g.looks`, for its one style block."""
    looks: dict[str, int] = g.setdefault("looks", {})
    html = to_html(printable(bbcode))
    return Markup(_STYLED.sub(lambda span: f'<span class="look-{looks.setdefault(span[1], len(looks))}">', html))


def evidence(html: str | None) -> Markup:
    """A post as threadmod read it. None of the forum's own HTML reaches the page."""
    return Markup().join(
        Markup('<span class="{}">{}</span>').format(_classes(span.style), printable(span.text))
        for span in read_html(html or "").spans
    )


def _classes(style: Style) -> str:
    return " ".join(f"is-{each.name}".lower() for each in style)
