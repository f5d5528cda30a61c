"""BBCode as HTML that looks like a forum's, with everything else escaped."""

import html
import re

from threadmod.drafting.escaping import as_colour, as_url
from threadmod.reading.bbcode import Close, Open, tokens
from threadmod.reading.text import Style, Text

_ENTITY = re.compile(r"&#\d{1,7};")
_COUNTDOWN = re.compile(r"\[countdown\][^\[]{0,40}\[/countdown\]")
_PLAIN = {
    "b": "strong", "i": "em", "u": "u", "s": "del", "strike": "del", "tt": "tt", "sub": "sub", "sup": "sup",
    "quote": "blockquote", "code": "code", "pre": "pre", "list": "ul", "li": "li", "center": "center",
    "table": "table", "tr": "tr", "td": "td",
}  # fmt: skip
_MARKS = {
    Style.QUOTE: "quote",
    Style.SPOILER: "spoiler",
    Style.STRUCK: "struck",
    Style.HIDDEN: "hidden",
    Style.BOLD: "bold",
    Style.RED: "red",
    Style.VOTE_TAG: "tag",
}
_FIXED = {
    "hr": ("<hr>", ""),
    "br": ("<br>", ""),
    "*": ("<br>• ", ""),
    "red": ('<span class="bbc_color" style="color: red;">', "</span>"),
    "vote": ('<span class="bbvote">VOTE: ', "</span>"),
    "v": ('<span class="bbvote">VOTE: ', "</span>"),
    "unvote": ('<span class="bbvote">UNVOTE: ', "</span>"),
    "uv": ('<span class="bbvote">UNVOTE: ', "</span>"),
    "countdown": ('<span class="countdown">', "</span>"),
    "post": ('<a class="post_tag">', "</a>"),
    "img": ('<span class="image">', "</span>"),
}


def decode_entities(text: str) -> str:
    """SMF shows a numeric entity as its character."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)


def name_countdowns(bbcode: str) -> str:
    """The forum shows the time left, where a preview would show the tag's raw date."""
    return _COUNTDOWN.sub("[countdown]with a countdown[/countdown]", bbcode)


def to_html(bbcode: str) -> str:
    pieces: list[str] = []
    closers: list[str] = []
    for token in tokens(name_countdowns(bbcode)):
        if isinstance(token, Open):
            opener, closer = _element(token)
            pieces.append(opener)
            closers.append(closer)
        elif isinstance(token, Close):
            pieces.append(closers.pop())
        elif token.strip() or not closers or closers[-1] not in ("</table>", "</tr>", "</ul>"):
            pieces.append(html.escape(decode_entities(token), quote=False).replace("\n", "<br>"))
    return "".join(pieces)


def _element(token: Open) -> tuple[str, str]:
    argument = (token.argument or "").strip()
    match token.tag:
        case "color":
            return f'<span class="bbc_color" style="color: {as_colour(argument)};">', "</span>"
        case "size":
            return f'<span style="font-size: {_size(argument)};">', "</span>"
        case "url":
            return f'<a href="{html.escape(as_url(argument))}" rel="noreferrer">', "</a>"
        case "spoiler":
            header = f'<div class="spoilerheader">Spoiler{": " if argument else ""}{html.escape(argument)}</div>'
            return f'<div class="spoiler">{header}<div class="spoilerbody">', "</div></div>"
        case "area":
            return f"<fieldset><legend>{html.escape(argument)}</legend>", "</fieldset>"
        case tag if tag in _PLAIN:
            return f"<{_PLAIN[tag]}>", f"</{_PLAIN[tag]}>"
    return _FIXED.get(token.tag, ("", ""))


def _size(argument: str) -> str:
    if re.fullmatch(r"\d{1,2}p[tx]", argument):
        return argument
    return f"{argument}%" if re.fullmatch(r"\d{2,3}", argument) else "100%"


def as_marked_text(text: Text) -> str:
    """A post as plain text in which the styles that can make or unmake a vote still show."""
    pieces = []
    for span in text.spans:
        marks = [name for style, name in _MARKS.items() if span.style & style] if span.text.strip() else []
        pieces.append(f"{{{' '.join(marks)}: {span.text}}}" if marks else span.text)
    return "".join(pieces).strip()
