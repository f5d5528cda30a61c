"""A pasted role PM, less what its flip must not show."""

import re
from collections.abc import Callable
from typing import NamedTuple

from threadmod.reading.bbcode import PAIRED
from threadmod.reading.markup import read_bbcode

_SECRET = re.compile(r"\[secret\].*?(?:\[/secret\]|\Z)", re.IGNORECASE | re.DOTALL)
_MARKER = re.compile(r"\[/?secret\]", re.IGNORECASE)
_IMAGE = re.compile(r"\[img\b[^\[\]]*\][^\[\]]*\[/img\]", re.IGNORECASE)
_LINK = re.compile(r"://|\bwww\.|\[(?:i?url|post|chat)\b|\b[\w-]+\.[a-z]{2,}/\w", re.IGNORECASE)
_TAG = re.compile(r"\[(/?)([a-z]+)([= ][^\[\]\n]*)?\]", re.IGNORECASE)
_LABELLED = ("spoiler", "quote", "area")


class Redacted(NamedTuple):
    text: str
    left_out: list[str]  # The lines that were not marked, but name another player or hold a link.


def as_sent(role_pm: str) -> str:
    return _MARKER.sub("", role_pm).strip()


def redact(role_pm: str, names_another: Callable[[str], bool]) -> Redacted:
    """Whole lines go, since what follows a partner's name is mostly about them."""
    text, left_out = "", []
    for line in _MARKER.sub("", _SECRET.sub(lambda secret: _loose_tags(secret[0]), role_pm)).splitlines():
        words = _IMAGE.sub("", line)
        if _LINK.search(words) or names_another(words) or names_another(read_bbcode(words).plain):
            text += _loose_tags(line)
            left_out.append(line.strip())
        else:
            text += f"{line}\n"
    return Redacted(re.sub(r"\n\s*\n", "\n\n", text).strip(), left_out)


def _loose_tags(cut: str) -> str:
    """The tags that a passage leaves open or closes for another, without which the rest would be misshapen."""
    loose: list[tuple[str, str]] = []
    for match in _TAG.finditer(cut):
        closes, name = match[1], match[2].lower()
        if closes and loose and loose[-1][0] == name:
            loose.pop()
        elif name in PAIRED - {"url", "post", "img"}:
            loose.append(("", match[0]) if closes else (name, f"[{name}]" if name in _LABELLED else match[0]))
    return "".join(tag for _, tag in loose)
