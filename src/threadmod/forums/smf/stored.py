"""Text as SMF stores it: HTML-escaped, with numeric entities kept, in columns that cut what does not fit."""

import codecs
import re
from html import unescape

from threadmod.forums.errors import Refused

_BODY_BYTES = 65_534
_SUBJECT_BYTES = 255
_SUBJECT_LENGTH = 100
_ENTITY = re.compile(r"&#(?:\d{1,7}|x[0-9a-fA-F]{1,6});")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;", "\n": "<br />", "\r": ""}
_ESCAPED = re.compile(r"&(?:amp|lt|gt|quot|#0?39|#(?:[3-9]\d\d|[1-9]\d{3,6}));")
_SHORT_COLOUR = re.compile(r"\[/?(?:black|blue|green|red|white)\]")


def refuse_if_cut(subject: str, bbcode: str, charset: str) -> None:
    """The forum refuses a long body itself, but counts characters. What it then stores is cut without a word."""
    if len(_ENTITY.sub("_", subject)) > _SUBJECT_LENGTH or _size(subject, charset) > _SUBJECT_BYTES:
        raise Refused(f"the forum would cut this subject short. It keeps at most {_SUBJECT_LENGTH} plain characters.")
    if (size := _size(bbcode, charset) + _growth(bbcode)) > _BODY_BYTES:
        raise Refused(f"the forum would cut this text short: stored, it takes {size:,} bytes of {_BODY_BYTES:,}.")


def as_typed(stored: str) -> str:
    """Text that is stored as `stored` again. Entities for ASCII stay, since they keep BBCode and smileys inert."""
    return _ESCAPED.sub(lambda entity: unescape(entity[0]), stored)


def as_shown(subject: str) -> str:
    return " ".join(_ENTITY.sub(lambda entity: unescape(entity[0]), subject).split())


def _is_utf8(charset: str) -> bool:
    return codecs.lookup(charset).name == "utf-8"


def _size(text: str, charset: str) -> int:
    escaped = text.translate(str.maketrans(_ESCAPES)).replace("  ", "&nbsp; ")
    kept_entities = len(_ENTITY.findall(text)) * len("amp;")
    astral = sum(character > "\uffff" for character in text) if _is_utf8(charset) else 0  # Entities even in UTF-8.
    return len(escaped.encode(charset, "xmlcharrefreplace")) - kept_entities + astral * len("&#128578;")


def _growth(bbcode: str) -> int:
    """At most how much longer saving makes the tags: `[red]` is spelt out, and `[nobbc]` escapes what it holds."""
    growth = len(_SHORT_COLOUR.findall(bbcode)) * len("color=")
    _, _, verbatim = bbcode.lower().partition("[nobbc]")
    return growth + sum(map(verbatim.count, "[]:@")) * len("#91;")
