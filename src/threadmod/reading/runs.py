"""A post cut into stretches that are formatted alike, as far as voting is concerned."""

import enum
import re
from functools import cache

from msgspec import Struct

from threadmod.reading.text import Span, Style, Text

_CONTEXT = 100
_QUOTE_OR_CODE = int(Style.QUOTE | Style.CODE)
_TYPED_QUOTE = re.compile(r"(\[quote\b|(?<![\[/])quote=\")|[\[{][/\\]quote\]?|/quote\]", re.IGNORECASE)
_JOINS_NAMES = re.compile(r" ?(?:,? ?(?:and|or|&|/)|,) ?", re.IGNORECASE)

_IN_SPOILER = "it is in a spoiler"
_HIDDEN = "it is in hidden text"
_IN_BROKEN_QUOTE = "it is inside a quote whose tags are broken"


class Mark(enum.Enum):
    PLAIN = enum.auto()
    BOLD = enum.auto()
    COLOURED = enum.auto()
    RED = enum.auto()
    TAG = enum.auto()


class Run(Struct, gc=False):
    text: str
    mark: Mark
    aside: str = ""  # Why these words are not the author's open speech, if they are not.
    bold: bool = False  # All of it is bold, whatever its mark.
    whole: str = ""  # The text that it is part of.
    start: int = 0

    @property
    def before(self) -> str:
        """What precedes it on its first line."""
        return self.whole[max(self.start - _CONTEXT, 0) : self.start].rpartition("\n")[2]

    @property
    def after(self) -> str:
        """What follows it on its last line."""
        end = self.start + len(self.text)
        return self.whole[end : end + _CONTEXT].partition("\n")[0]

    @property
    def aside_is_arguable(self) -> bool:
        return self.aside in (_IN_SPOILER, _HIDDEN, _IN_BROKEN_QUOTE)

    def starts_sentence(self, position: int) -> bool:
        return position > 0 or self.before.rstrip()[-1:] in ".!?"


def runs_of(text: Text, *, red: bool, spoilers: bool) -> list[Run]:
    """With `red`, colours are told apart. With `spoilers`, words in a spoiler are open speech."""
    runs: list[Run] = []
    whole, start = "".join([span.text for span in text.spans]), 0
    broken_quotes = _in_broken_quotes(text.spans) if "uote" in whole else ()
    for number, span in enumerate(text.spans):
        mark, aside, bold = _look(span.style, red, spoilers)
        aside = aside or (_IN_BROKEN_QUOTE if number in broken_quotes else "")
        if mark is Mark.RED and _continues_red(runs, aside, span.text):
            joint = runs.pop()
            runs[-1].text += joint.text
        if runs and runs[-1].mark is mark and runs[-1].aside == aside:
            runs[-1].text += span.text
            runs[-1].bold &= bold or span.text.isspace()
        else:
            runs.append(Run(span.text, mark, aside, bold, whole, start))
        start += len(span.text)
    return runs


def _continues_red(runs: list[Run], aside: str, text: str) -> bool:
    """Two red names with only a comma, "and" or "or" between them are read together."""
    if len(runs) < 2 or runs[-1].mark is Mark.RED or runs[-2].mark is not Mark.RED or runs[-2].aside != aside:
        return False
    return _JOINS_NAMES.fullmatch(runs[-1].text) is not None and not _states_its_case(runs[-2].text[-_CONTEXT:], text)


def _states_its_case(first: str, second: str) -> bool:
    return "unvot" in first.lower() or "vot" in second.lower()


@cache
def _look(style: Style, red: bool, spoilers: bool) -> tuple[Mark, str, bool]:
    asides = {
        Style.QUOTE: "it is in a quote",
        Style.CODE: "it is in a code block",
        Style.STRUCK: "it is struck out",
        Style.SPOILER: "" if spoilers else _IN_SPOILER,
        Style.HIDDEN: _HIDDEN,
    }
    colours = {Style.RED: Mark.RED, Style.COLOURED: Mark.COLOURED} if red else {}
    marks = {Style.VOTE_TAG: Mark.TAG, **colours, Style.BOLD: Mark.BOLD}
    mark = next((mark for flag, mark in marks.items() if flag in style), Mark.PLAIN)
    return mark, next((why for flag, why in asides.items() if flag in style and why), ""), Style.BOLD in style


def _in_broken_quotes(spans: tuple[Span, ...]) -> set[int]:
    """Which spans lie in a quote that the forum left as text because one of its tags was mistyped or lost.

    A closing tag with no opening one is taken to reach back to the last real quote.
    """
    inside: set[int] = set()
    start, opened = 0, False
    for number, span in enumerate(spans):
        if int(span.style) & _QUOTE_OR_CODE:
            start = start if opened else number + 1
        elif "uote" in span.text:
            for match in _TYPED_QUOTE.finditer(span.text):
                if not match[1]:
                    inside.update(range(start, number))
                if not (match[1] and opened):
                    start, opened = number + 1, bool(match[1])
    return inside
