"""The walk from BBCode to HTML that both faces share. Each says what its own tags and text look like."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from html import escape
from typing import Protocol

from threadmod.reading.bbcode import Close, Open, tokens

_END = "\0"  # Marks the end of the post, after which every `Close` is one that the writer left out.
_LINK = re.compile(r"(\bhttps?://[^\s<>\"\[\]]*[^\s<>\"\[\].,;:!?)])")
_VERBATIM = ("code", "nobbc")
_UNLINKED = ("url", "img")


@dataclass
class Tag:
    name: str
    argument: str | None
    inside: tuple[str, ...]  # The names of the tags around it.
    parts: list[str] = field(default_factory=list)
    text: str = ""  # What was typed directly within it.

    @property
    def html(self) -> str:
        return "".join(self.parts)

    def attribute(self, name: str) -> str:
        """`date` in `[quote author=Ann date=5]`, for values without spaces."""
        found = re.search(rf"(?:^| ){name}=(\S+)", self.argument or "")
        return found[1] if found else ""


class Dialect(Protocol):
    @property
    def known(self) -> Collection[str]: ...

    @property
    def blocks(self) -> Collection[str]:
        """Tags that end any inline tag opened before them."""

    def text(self, typed: str, verbatim: bool) -> str: ...

    def link(self, url: str, html: str) -> str: ...

    def element(self, tag: Tag) -> str | None:
        """None if the forum would not accept the tag's argument, and so shows it as typed."""


def to_html(bbcode: str, dialect: Dialect) -> str:
    stack = [Tag("", None, ())]
    ended = False
    for token in tokens(bbcode.replace(_END, "") + _END, dialect.known):
        match token:
            case Open(name, argument):
                while name in dialect.blocks and len(stack) > 1 and stack[-1].name not in dialect.blocks:
                    _close(stack, dialect, ended=True)
                stack.append(Tag(name, argument, tuple(tag.name for tag in stack[1:])))
            case Close(name) if name == stack[-1].name:
                _close(stack, dialect, ended)
            case Close(name):  # A block ended it early.
                stack[-1].parts.append("" if ended else f"[/{name}]")
            case str():
                ended = token.endswith(_END)
                _add_text(stack[-1], token.removesuffix(_END), dialect)
    return stack[0].html


def safe_url(typed: str) -> str | None:
    """Ready for an attribute. Only web addresses become links."""
    return escape(typed.strip()) if typed.strip().lower().startswith(("http://", "https://")) else None


def matching(pattern: str, argument: str | None) -> str | None:
    return argument if re.fullmatch(pattern, argument or "") else None


def smiley_finder(codes: Collection[str], before: str) -> Callable[[Callable[[re.Match[str]], str], str], str]:
    """A `sub` for these smilies, where they follow `before` and do not run into a word."""
    return re.compile(rf"{before}(?:{'|'.join(map(re.escape, codes))})(?![^\W_])").sub


def _add_text(tag: Tag, typed: str, dialect: Dialect) -> None:
    tag.text += typed
    if tag.name in _VERBATIM or tag.name in _UNLINKED:
        tag.parts.append(dialect.text(typed, verbatim=True))
        return
    for index, piece in enumerate(_LINK.split(typed)):
        is_link = index % 2 == 1
        html = dialect.text(piece, verbatim=is_link)
        tag.parts.append(dialect.link(escape(piece), html) if is_link else html)


def _close(stack: list[Tag], dialect: Dialect, ended: bool) -> None:
    tag = stack.pop()
    html = dialect.element(tag)
    if html is None:
        argument = "" if tag.argument is None else f"={escape(tag.argument)}"
        html = f"[{tag.name}{argument}]{tag.html}" + ("" if ended or tag.name == "*" else f"[/{tag.name}]")
    stack[-1].parts.append(html)
