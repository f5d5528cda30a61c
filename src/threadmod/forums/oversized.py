"""Making a page fit by leaving out its longest posts, so that nobody can stop it being read with a run of huge ones."""

import re
from collections.abc import Callable, Iterable, Iterator

LEFT_OUT = '<data value="left out">(too large to read)</data>'
"""Stands for a post's or PM's body. No forum lets a member write that element."""

Bodies = Callable[[bytearray], Iterable[tuple[int, int]]]
"""Where each post's body starts and ends in a page that has not been decoded."""

_DIV = re.compile(rb"<div\b|</div>")


def fitted(page: bytearray, bodies: Bodies, limit: int) -> bytearray:
    """It can still be over the limit, if the bodies are not to blame."""
    excess, cuts = len(page) - limit, []
    for start, end in sorted(bodies(page), key=lambda span: span[0] - span[1]):
        if excess <= 0:
            break
        cuts.append((start, end))
        excess -= end - start - len(LEFT_OUT)
    for start, end in sorted(cuts, reverse=True):
        page[start:end] = LEFT_OUT.encode()
    return page


def inside_divs(opening: bytes, page: bytearray) -> Iterator[tuple[int, int]]:
    """For a forum whose markup is always well nested."""
    end = 0
    while (found := page.find(opening, end)) >= 0:
        start, depth, end = found + len(opening), 1, len(page)
        for tag in _DIV.finditer(page, start):
            depth += 1 if tag[0] == b"<div" else -1
            if depth == 0:
                end = tag.start()
                yield start, end
                break
