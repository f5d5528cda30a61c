"""What SMF does to BBCode on saving it and on showing it, and how it prints dates."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape
from zoneinfo import ZoneInfo

from threadmod.practice.board import Board
from threadmod.practice.exchange import to_number
from threadmod.practice.markup import Tag, matching, safe_url, smiley_finder, to_html

PLAIN = {
    "b": "<strong>{}</strong>",
    "i": "<em>{}</em>",
    "u": '<span class="bbc_u">{}</span>',
    "s": "<del>{}</del>",
    "red": '<span style="color: red;" class="bbc_color">{}</span>',
    "tt": '<tt class="bbc_tt">{}</tt>',
    "sub": "<sub>{}</sub>",
    "sup": "<sup>{}</sup>",
    "pre": "<pre>{}</pre>",
    "center": '<div align="center">{}</div>',
    "code": '<div class="codeheader">Code: <a class="codeoperation">[Select]</a></div><code class="bbc_code">{}</code>',
    "nobbc": "{}",
    "li": "<li>{}</li>",
    "td": "<td>{}</td>",
    "hr": "<hr />",
    "br": "<br />",
}
CONTAINERS = {
    "list": '<ul class="bbc_list">{}</ul>',
    "table": '<table class="bbc_table">{}</table>',
    "tr": "<tr>{}</tr>",
}
COLOUR = r"#[0-9a-fA-F]{3}|#[0-9a-fA-F]{6}|[A-Za-z]{1,20}|rgb\(\d{1,3}, ?\d{1,3}, ?\d{1,3}\)"
STYLED = {  # The arguments that each tag accepts, and what it becomes.
    "color": (COLOUR, '<span style="color: {};" class="bbc_color">{}</span>'),
    "size": (r"\d{1,2}p[xt]|small(er)?|larger?|medium", '<span style="font-size: {};" class="bbc_size">{}</span>'),
    "abbr": (r"[^\"<>&]+", '<abbr title="{}">{}</abbr>'),
    "font": (r"[A-Za-z0-9_,\- ]+", '<span style="font-family: {};" class="bbc_font">{}</span>'),
    "glow": (r"[#\w]+,[\w,]+", '<span style="text-shadow: {} 1px 1px 1px">{}</span>'),
    "shadow": (r"[#\w]+,[\w,]+", '<span style="text-shadow: {} -2px 0 1px">{}</span>'),
}
NUMBERED_SIZES = {"1": "0.7em", "2": "1.0em", "3": "1.35em", "4": "1.45em", "5": "2.0em", "6": "2.65em", "7": "3.95em"}
SMILIES = {"8)": "cool", ":)": "smiley", ";)": "wink", ":D": "cheesy", ":(": "sad", ":P": "tongue", "???": "huh"}

_find_smilies = smiley_finder(SMILIES, before=r"(?<![^>:?.\s\[\]()*\\;])")
_ENTITY = re.compile(r"&#(\d{1,7});")
_ESCAPED_ENTITY = re.compile(r"&amp;(#\d{1,7};)")
_BULLET = re.compile(r"\[[*@+x#oO0]\]([^\n\[]*)\n?")


@dataclass(frozen=True)
class SmfMarkup:
    board: Board
    smilies: bool

    known = frozenset({*PLAIN, *CONTAINERS, *STYLED, "quote", "spoiler", "url", "img"})
    blocks = frozenset({*CONTAINERS, "quote", "spoiler", "code", "center", "li", "td"})

    def html(self, bbcode: str) -> str:
        return to_html(bbcode, self)

    def text(self, typed: str, verbatim: bool) -> str:
        html = entities_live(typed).replace("  ", "&nbsp; ")
        if self.smilies and not verbatim:  # SMF counts bullets among the smileys.
            html = _find_smilies(_smiley, _BULLET.sub(r'<ul class="bbc_list"><li>\1</li></ul>', html))
        return html.replace("\n", "<br />")

    def link(self, url: str, html: str) -> str:
        return f'<a href="{url}" class="bbc_link" target="_blank" rel="noopener noreferrer">{html}</a>'

    def element(self, tag: Tag) -> str | None:
        match tag.name:
            case "quote":
                return self._quote(tag)
            case "spoiler":
                title = f"Spoiler: {entities_live(tag.argument)}" if tag.argument else "Spoiler"
                return (
                    f'<div class="spoiler"><div class="spoilerheader"><a>{title}</a> (click to show/hide)</div>'
                    f'<div class="spoilerbody" style="display: none">{tag.html}</div></div>'
                )
            case "url":
                url = safe_url(tag.argument or tag.text)
                return url and self.link(url, tag.html)
            case "img":
                url = safe_url(tag.text)
                return url and f'<img src="{url}" alt="" class="bbc_img" />'
            case name if name in CONTAINERS:  # Line breaks between rows and items are not shown.
                return CONTAINERS[name].format("".join(part for part in tag.parts if part.replace("<br />", "")))
            case name if name in STYLED:
                return _styled(tag)
        return PLAIN[tag.name].format(tag.html) if tag.argument is None else None

    def _quote(self, tag: Tag) -> str:
        author = (tag.argument or "").removeprefix("author=").partition(" link=")[0].strip('"')
        header = f"Quote from: {entities_live(author)}" if author else "Quote"
        if 0 < (stamp := to_number(tag.attribute("date"))) < 2**32:
            when = date(self.board, datetime.fromtimestamp(stamp, UTC))
            header = f'<a href="{self.board.site.url}index.php?{escape(tag.attribute("link"))}">{header} on {when}</a>'
        style = "alternate" if tag.inside.count("quote") % 2 else "standard"
        return (
            f'<div class="quoteheader"><div class="topslice_quote">{header}</div></div>'
            f'<blockquote class="bbc_{style}_quote">{tag.html.removeprefix("<br />")}</blockquote>'
            '<div class="quotefooter"><div class="botslice_quote"></div></div>'
        )


def saved(sent: str) -> str:
    """A form's text as the board keeps it: an entity is a character again, unless it escapes one in ASCII."""

    def character(entity: re.Match[str]) -> str:
        code = int(entity[1])
        return chr(code) if 0xA0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF else entity[0]

    return _ENTITY.sub(character, sent).replace("\r", "").strip()


def length(bbcode: str) -> int:
    return len(_ENTITY.sub("_", bbcode))


def entities_live(typed: str) -> str:
    """SMF escapes HTML but lets numeric entities through, so its edit form turns `&#91;` back into a bracket."""
    return _ESCAPED_ENTITY.sub(r"&\1", escape(typed, quote=False)).replace('"', "&quot;")


def date(board: Board, time: datetime, relative: bool = True) -> str:
    """In the server's zone, which is not printed."""
    zone = ZoneInfo(board.site.time_zone)
    local = time.astimezone(zone)
    clock = f"{local:%I:%M:%S} {'am' if local.hour < 12 else 'pm'}"
    days_ago = (board.now().astimezone(zone).date() - local.date()).days
    if relative and days_ago in (0, 1):
        return f"<strong>{'Yesterday' if days_ago else 'Today'}</strong> at {clock}"
    return f"{local:%B %d, %Y}, {clock}"


def _styled(tag: Tag) -> str | None:
    accepted, html = STYLED[tag.name]
    value = matching(accepted, tag.argument)
    if tag.name == "size":
        value = value or NUMBERED_SIZES.get(tag.argument or "")
    if value and tag.name in ("glow", "shadow"):
        value = value.partition(",")[0]
    return html.format(value, tag.html) if value else None


def _smiley(code: re.Match[str]) -> str:
    name = SMILIES[code[0]]
    return f'<img src="Smileys/default/{name}.gif" alt="{code[0]}" title="{name.title()}" class="smiley" />'
