"""A post's HTML or BBCode to styled text.

Whatever the forum adds around a post's words (quote headers, spoiler buttons, countdowns) is left out, so an
unedited post reads the same every time.
"""

import colorsys
import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from threadmod.reading.bbcode import Close, Open, tokens
from threadmod.reading.text import Span, Style, Text

MAX_CHARACTERS = 1_000_000
MAX_TAGS = 50_000
MAX_DEPTH = 500

# The walk works on plain integers: arithmetic on enum flags is many times slower.
_BOLD, _ITALIC, _RED, _COLOURED = int(Style.BOLD), int(Style.ITALIC), int(Style.RED), int(Style.COLOURED)
_VOTE_TAG, _QUOTE, _SPOILER = int(Style.VOTE_TAG), int(Style.QUOTE), int(Style.SPOILER)
_STRUCK, _CODE, _HIDDEN = int(Style.STRUCK), int(Style.CODE), int(Style.HIDDEN)

_TAG_STYLES = {
    **dict.fromkeys(("b", "strong"), _BOLD),
    **dict.fromkeys(("i", "em"), _ITALIC),
    **dict.fromkeys(("s", "del", "strike"), _STRUCK),
    **dict.fromkeys(("blockquote", "quote"), _QUOTE),
    **dict.fromkeys(("vote", "v", "unvote", "uv"), _VOTE_TAG),
    "code": _CODE,
    "spoiler": _SPOILER,
    "red": _RED,
}
_CLASS_STYLES = {
    "bbvote": _VOTE_TAG,
    "noboldsig": _BOLD,
    "quotecontent": _SPOILER,
    "spoilerbody": _SPOILER,
    "bbc_strike": _STRUCK,
}
_CHROME_CLASSES = frozenset({"quotetitle", "quotefooter", "spoilerheader", "codeheader", "countdown"})
_CHROME_TAGS = frozenset({"script", "style", "input", "button", "-comment"})
_BLOCKS = frozenset(
    {"div", "p", "blockquote", "pre", "ul", "ol", "li", "table", "tr", "hr", "fieldset", "legend", "code", "center"}
    | {"quote", "spoiler", "area", "list", "*"}
)
_VOTE_PREFIXES = {"vote": "VOTE: ", "v": "VOTE: ", "unvote": "UNVOTE: ", "uv": "UNVOTE: "}

_NAMED_REDS = frozenset({"red", "crimson", "darkred", "firebrick", "maroon", "orangered"})
_HEX_COLOUR = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})")
_RGB_COLOUR = re.compile(r"rgba?\((\d{1,3}),(\d{1,3}),(\d{1,3})")
_FONT_SIZE = re.compile(r"(\d{1,4})(?:\.\d+)?(pt|px|%)")
_LARGEST_UNREADABLE = {"pt": 3, "px": 4, "%": 30}
_CONTAINER_TAG = re.compile(r"<(/?)(?!br\b|hr\b|img\b|input\b)[a-zA-Z]")
_QUOTE_HEADER = re.compile(r"(?:In (?:post |#)\d+, )?(.+) wrote:|Quote from: (?:(.+) on [A-Z0-9].*\d:\d\d|(.+))")
_QUOTED_AUTHOR = re.compile(r'"([^"]*)"|(?:author=)?(.*?)(?: [a-z_]+=|$)')


class _Writer:
    """Collects stretches of styled text, with one line break between blocks."""

    def __init__(self) -> None:
        self.last = ""  # The piece written last, and its style.
        self.style = -1
        self._stretches: list[tuple[list[str], int]] = []
        self._quoted: dict[str, None] = {}

    def write(self, text: str, style: int) -> None:
        if text and style == self.style:
            self._stretches[-1][0].append(text)
        elif text:
            self._stretches.append(([text], style))
            self.style = style
        self.last = text or self.last

    def end_line(self, style: int) -> None:
        if self.last and not (self.last[-1] == "\n" and self.style & ~style & _QUOTE == 0):
            self.write("\n", style)

    def note_quoted(self, author: str, style: int) -> None:
        if author.strip() and not style & _QUOTE:
            self._quoted[author.strip()] = None

    def text(self) -> Text:
        spans = [Span("".join(pieces).replace("\xa0", " "), _style(style)) for pieces, style in self._stretches]
        return Text(tuple(spans), tuple(self._quoted))


_style = lru_cache(maxsize=None)(Style)


def read_html(html: str) -> Text:
    """Read the body of a post or PM as SMF or phpBB serves it."""
    if refusal := past_limit(html):
        return Text((), refused=refusal)
    writer = _Writer()
    body = LexborHTMLParser(f"<body>{_with_newlines(html)}").body
    node, style = body.first_child if body else None, 0
    above: list[tuple[LexborNode, int, bool]] = []  # Each open element, the style around it, whether it is a block.
    while node is not None or above:
        if node is None:
            node, style, is_block = above.pop()
            if is_block:
                writer.end_line(style)
        elif node.is_text_node:
            writer.write(node.text_content or "", style)
        elif entered := _enter(node, style, writer):
            above.append((node, style, entered[1]))
            node, style = node.first_child, entered[0]
            continue
        node = node.next
    return writer.text()


def past_limit(html: str) -> str:
    """Why a post will not be read, if it will not."""
    tags = html.count("<")
    return _too_big(html, tags) or (_too_deep(html) if tags > MAX_DEPTH else "")


def _with_newlines(html: str) -> str:
    """Newlines where the post shows them and nowhere else. This also halves the number of nodes to walk."""
    for space in "\r\n\t":
        html = html.replace(space, " ")
    return html.replace("<br> ", "\n").replace("<br>", "\n").replace("<br />", "\n")


def _enter(node: LexborNode, style: int, writer: _Writer) -> tuple[int, bool] | None:
    """The style inside an element and whether it is a block; None if there is nothing to read inside it."""
    tag = node.tag or ""
    if tag == "br":
        writer.write("\n", style)
        return None
    attributes = node.attributes
    classes = attributes.get("class") or ""
    if tag == "img":
        writer.write(attributes.get("alt") or "" if "smil" in classes else "", style)
        return None
    if tag == "cite" or "quoteheader" in classes:
        if header := _QUOTE_HEADER.match(node.text()[:200].strip("↑ \n\t")):
            writer.note_quoted(
                header[1] or header[2] or header[3], 0 if tag == "cite" and _is_outermost(node) else style
            )
        return None
    if tag == "p" and node.parent is not None and node.parent.attributes.get("class") == "codebox":
        return None
    look = _look_of(tag, classes, attributes.get("style") or "")
    if look is None:
        return None
    added, is_block = look
    if (attributes.get("title") or "").startswith("This text is hidden"):
        added, is_block = _SPOILER, False
    if is_block:
        writer.end_line(style)
    elif tag in ("td", "th") or added & _VOTE_TAG:
        _set_apart(writer, style)
    return _nested(style, added), is_block


def _is_outermost(cite: LexborNode) -> bool:
    """Whether a header belongs to a quote the author made, not to one inside it."""
    quotes, node = 0, cite.parent
    while node is not None and quotes < 2:
        quotes += node.tag == "blockquote"
        node = node.parent
    return quotes < 2


def _set_apart(writer: _Writer, style: int) -> None:
    """Keep neighbouring table cells and vote tags from running together."""
    if writer.last and not writer.last[-1].isspace():
        writer.write(" ", style)


@lru_cache(maxsize=1024)
def _look_of(tag: str, classes: str, css: str) -> tuple[int, bool] | None:
    if tag in _CHROME_TAGS or not _CHROME_CLASSES.isdisjoint(classes.split()):
        return None
    added = _TAG_STYLES.get(tag, 0)
    for name in classes.split():
        added |= _CLASS_STYLES.get(name, 0)
    declarations = (declaration.partition(":") for declaration in css.lower().replace(" ", "").split(";"))
    rules = {name: value for name, _, value in declarations}
    added |= _colour(rules.get("color", "")) | _size(rules.get("font-size", ""))
    added |= _BOLD if rules.get("font-weight") in ("bold", "bolder", "700") else 0
    added |= _ITALIC if rules.get("font-style") == "italic" else 0
    added |= _STRUCK if "line-through" in rules.get("text-decoration", "") else 0
    return added, tag in _BLOCKS and not rules.get("display", "").startswith("inline")


def _nested(outer: int, added: int) -> int:
    """The innermost colour is the one that shows."""
    return (outer & ~(_RED | _COLOURED) if added & (_RED | _COLOURED) else outer) | added


def _colour(colour: str) -> int:
    if colour in ("", "inherit"):
        return 0
    if colour == "transparent":
        return _HIDDEN | _COLOURED
    if digits := _HEX_COLOUR.fullmatch(colour):
        channels = list(bytes.fromhex(digits[1] if len(digits[1]) == 6 else "".join(d * 2 for d in digits[1])))
    elif numbers := _RGB_COLOUR.match(colour):
        channels = [int(number) for number in numbers.groups()]
    else:
        return _RED if colour in _NAMED_REDS else _COLOURED
    hue, saturation, value = colorsys.rgb_to_hsv(*channels)
    return _RED if min(hue, 1 - hue) <= 0.05 and saturation >= 0.7 and value >= 120 else _COLOURED


def _size(size: str) -> int:
    match = _FONT_SIZE.fullmatch(size)
    return _HIDDEN if match and int(match[1]) <= _LARGEST_UNREADABLE[match[2]] else 0


def _too_big(markup: str, tags: int) -> str:
    if len(markup) > MAX_CHARACTERS:
        return f"it is over {MAX_CHARACTERS:,} characters long"
    return f"it has over {MAX_TAGS:,} tags" if tags > MAX_TAGS else ""


def _too_deep(html: str) -> str:
    """Checked before parsing, because the parser's time grows with the square of the depth."""
    depth = 0
    for closing in _CONTAINER_TAG.findall(html):
        depth = max(depth - 1, 0) if closing else depth + 1
        if depth > MAX_DEPTH:
            return f"its tags are nested over {MAX_DEPTH} deep"
    return ""


def read_bbcode(bbcode: str) -> Text:
    """Read a post as its author typed it. Vote tags read as phpBB shows them: `VOTE: Ann`."""
    if refusal := _too_big(bbcode, bbcode.count("[")):
        return Text((), refused=refusal)
    writer = _Writer()
    styles = [0]
    unshown = 0  # How many images and countdowns we are inside.
    for token in tokens(bbcode.replace("\r\n", "\n")):
        if isinstance(token, str):
            writer.write("" if unshown else token, styles[-1])
            continue
        if isinstance(token, Close):
            styles.pop()
        if token.tag in ("img", "countdown"):
            unshown += 1 if isinstance(token, Open) else -1
        if token.tag in _BLOCKS:
            writer.end_line(styles[-1])
        if isinstance(token, Open):
            styles.append(_open(token, styles[-1], writer))
    return writer.text()


def _open(token: Open, style: int, writer: _Writer) -> int:
    """Write whatever a tag shows of itself, and return the style inside it."""
    tag, argument = token.tag, (token.argument or "").strip()
    added = _TAG_STYLES.get(tag, 0)
    if tag == "color":
        added = _colour(argument.lower().replace(" ", ""))
    elif tag == "size":  # A bare number is a step from 1 to 7 on SMF and a percentage on phpBB.
        added = _size(f"{argument}%" if argument.isdigit() and len(argument) > 1 else argument.lower())
    elif tag == "quote" and (author := _QUOTED_AUTHOR.match(argument[:200])):
        writer.note_quoted(re.sub(r"^In post \d+, ", "", author[1] or author[2] or ""), style)
    elif tag == "br":
        writer.write("\n", style)
    elif tag == "td" or tag in _VOTE_PREFIXES:
        _set_apart(writer, style)
        writer.write(_VOTE_PREFIXES.get(tag, ""), style | added)
    return _nested(style, added)
