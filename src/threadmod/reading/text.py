"""A post as its readers see it, whichever forum or markup it came from."""

import enum
from dataclasses import dataclass
from typing import NamedTuple


class Style(enum.IntFlag):
    NONE = 0
    BOLD = enum.auto()
    ITALIC = enum.auto()
    RED = enum.auto()
    COLOURED = enum.auto()  # Any other colour.
    VOTE_TAG = enum.auto()
    QUOTE = enum.auto()
    SPOILER = enum.auto()
    STRUCK = enum.auto()
    CODE = enum.auto()
    HIDDEN = enum.auto()  # Tiny or transparent.


NOT_SAID = Style.QUOTE | Style.STRUCK | Style.CODE
"""Words that stand in a post without being something its author is saying."""


class Span(NamedTuple):
    text: str
    style: Style


class Marked(NamedTuple):
    """An author's own words, and where in them an order was found. The words in neither list are pleasantries."""

    text: str = ""
    used: tuple[tuple[int, int], ...] = ()
    unread: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Text:
    """Line breaks and the edges of blocks are newlines within the spans; list items start a line."""

    spans: tuple[Span, ...]
    quoted: tuple[str, ...] = ()  # Whom it quotes.
    refused: str = ""  # Why the post was not read at all, if it is past a limit of size or nesting.

    def without(self, styles: Style) -> "Text":
        mask = int(styles)  # Arithmetic on enum flags is many times slower.
        return Text(tuple(span for span in self.spans if not int(span.style) & mask), self.quoted, self.refused)

    def runs(self, style: Style) -> list[str]:
        """Each unbroken stretch that has all of `style`."""
        runs = [""]
        for span in self.spans:
            if span.style & style == style:
                runs[-1] += span.text
            elif runs[-1]:
                runs.append("")
        return [run.strip() for run in runs if run.strip()]

    @property
    def plain(self) -> str:
        return "".join(span.text for span in self.spans).strip()

    @property
    def said(self) -> str:
        """The author's own words, spoilers included."""
        return self.without(NOT_SAID).plain
