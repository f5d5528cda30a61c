"""Keeping what players typed from acting as BBCode. Neither forum has an escape of its own that is safe."""

import re
from urllib.parse import quote

from threadmod.sites import Escape

ZERO_WIDTH = "\u200b"

# Brackets, then whatever would start an entity, a link, a smiley or SMF's `/me`.
_LIVE_ON_SMF = re.compile(r"[\[\]]|&(?=#|\w{2,8};)|:(?=[^\s\d])|;(?=[)D])|\?(?=\?\?)|\^(?=-)|^/|(?<=www)\.", re.M)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_DIE_SMILEY = re.compile(r"8(?=-?\))")


class BBCode(str):
    """Text whose tags are meant: a template's own, or the moderator's."""


def printable(text: str) -> str:
    """Without terminal escapes and direction overrides."""
    return _CONTROL.sub("", text)


def visible(text: str) -> str:
    """Without the unseen marks that keep text from acting as BBCode: ours, and the word joiner used on SMF 2.1."""
    return text.replace(ZERO_WIDTH, "").replace("\u2060", "")


def escape(text: str, method: Escape) -> str:
    text = printable(text)
    if method == "entities":
        return _LIVE_ON_SMF.sub(lambda match: f"&#{ord(match[0])};", text)
    return text.replace("[", "[" + ZERO_WIDTH)


def defuse_smileys(bbcode: str, method: Escape) -> str:
    """`(8)` is a die or a number of votes, never sunglasses."""
    return _DIE_SMILEY.sub("&#56;" if method == "entities" else "8" + ZERO_WIDTH, bbcode)


def as_label(text: object) -> BBCode:
    """For a tag's argument, as in `[spoiler=...]`, where no escape works."""
    return BBCode(" ".join(printable(str(text)).translate(str.maketrans('[]"&', "()'+")).split()))


def as_url(text: str) -> BBCode:
    return BBCode(quote(text, safe=":/?#@!$&*+,;=%~") if re.match(r"https?://", text, re.IGNORECASE) else "")


def as_colour(text: str) -> BBCode:
    return BBCode(text if re.fullmatch(r"[A-Za-z]{3,20}|#[0-9A-Fa-f]{3}|#[0-9A-Fa-f]{6}", text) else "gray")
