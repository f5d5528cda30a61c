"""Drafts keep players' text inert with numeric entities, as SMF 2.0 allows. SMF 2.1 would show them as typed.

There each stands as its character and an invisible word joiner, which breaks up a tag, a smiley or a link just as well.
"""

import re
from html import unescape

_JOINER = "\u2060"  # SMF 2.1 shows a zero-width space as U+FFFD, and this too if it stands inside a word.
_ENTITY = re.compile(r"&#\d{1,7};")
_VERBATIM = re.compile(r"(?<=\[nobbc\])((?:(?!\[nobbc\]).)*?)(?=\[/nobbc\])", re.IGNORECASE | re.DOTALL)
_END_OF_VERBATIM = re.compile(r"\[(?=/nobbc\])", re.IGNORECASE)
_WORD = re.compile(r"\w\w")
_JOINED = re.compile(f"([!-~]){_JOINER}")


def without_entities(bbcode: str) -> str:
    """Inside `[nobbc]` the forum does the escaping, and a joiner would spoil an example that players copy."""
    parts = _VERBATIM.split(bbcode)
    return "".join(_verbatim(part) if index % 2 else _ENTITY.sub(_joined, part) for index, part in enumerate(parts))


def with_entities(bbcode: str) -> str:
    """The way back, so that a post reads as the draft from which it was made."""
    return _JOINED.sub(lambda found: f"&#{ord(found[1])};", bbcode)


def _joined(entity: re.Match[str]) -> str:
    character = unescape(entity[0])
    follows = entity.string[entity.end() : entity.end() + 1]
    return character + _JOINER if character.isascii() and not _WORD.match(character + follows) else character


def _verbatim(text: str) -> str:
    return _END_OF_VERBATIM.sub("[" + _JOINER, _ENTITY.sub(lambda entity: unescape(entity[0]), text))
