"""BBCode to a flat, balanced stream of tags and text, forgiving in the way the forums are."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

MAX_NESTING = 100

PAIRED = frozenset(
    {"b", "i", "u", "s", "strike", "color", "red", "size", "font", "glow", "shadow", "tt", "sub", "sup", "center"}
    | {"quote", "spoiler", "area", "code", "nobbc", "pre", "list", "li", "table", "tr", "td", "url", "img"}
    | {"vote", "v", "unvote", "uv", "post", "countdown"}
)
SINGLE = frozenset({"hr", "br", "*"})
_VERBATIM = frozenset({"code", "nobbc"})
# An argument in quotes may hold brackets, as phpBB's `[quote="[Elm]"]` does.
_TAG = re.compile(r'\[(/?)([a-z]+|\*)(?:(=| +(?=[a-z_]+=))((?:"[^"\n]{0,100}")?[^\[\]\n]*))?\]', re.IGNORECASE)


class Open(NamedTuple):
    tag: str
    argument: str | None  # What follows `=`, or the attributes after a space, as in `[quote author=Ann]`.


class Close(NamedTuple):
    tag: str


def tokens(bbcode: str, known: Collection[str] = PAIRED | SINGLE) -> Iterator[Open | Close | str]:
    """Every `Open` gets its `Close`: an unclosed tag runs to the end. Unknown tags and stray closers stay text."""
    opened: list[str] = []
    done = 0
    for match in _TAG.finditer(bbcode):
        closing, tag = bool(match[1]), match[2].lower()
        if tag not in known or not _takes_effect(tag, closing, opened):
            continue
        if match.start() > done:
            yield bbcode[done : match.start()]
        done = match.end()
        if closing:
            while (inner := opened.pop()) != tag:
                yield Close(inner)
            yield Close(tag)
        else:
            yield Open(tag, match[4])
            if tag in SINGLE:
                yield Close(tag)
            else:
                opened.append(tag)
    if done < len(bbcode):
        yield bbcode[done:]
    yield from map(Close, reversed(opened))


def _takes_effect(tag: str, closing: bool, opened: list[str]) -> bool:
    if opened and opened[-1] in _VERBATIM:
        return closing and tag == opened[-1]
    return tag in opened if closing else len(opened) < MAX_NESTING
