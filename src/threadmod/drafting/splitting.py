"""Cutting a long draft into posts that each fit the forum's limit and each stand as BBCode."""

from collections.abc import Iterator

from threadmod.reading.bbcode import SINGLE, Close, Open, tokens

ROOM_FOR_BLANKS = 400  # And for the tags that are closed and reopened at a cut.


def split(bbcode: str, limit: int) -> list[str]:
    """Cut between paragraphs outside any tag where possible, else between lines, closing and reopening tags."""
    room = limit - ROOM_FOR_BLANKS
    if len(bbcode) <= room:
        return [bbcode]
    parts = [""]
    for block in _blocks(bbcode, room):
        if len(parts[-1]) + len(block) > room:
            parts.append("")
        parts[-1] += block
    return [part.strip() for part in parts if part.strip()]


def _blocks(bbcode: str, room: int) -> Iterator[str]:
    block = ""
    opened: list[Open] = []
    for token in tokens(bbcode):
        if isinstance(token, Open):
            block += _opener(token)
            opened.append(token)
        elif isinstance(token, Close):
            block += _closer(opened.pop())
        else:
            for line in _lines(token, room // 4):
                if len(block) + len(line) > room:
                    yield block + "".join(map(_closer, reversed(opened)))
                    block = "".join(map(_opener, opened))
                block += line
                if not opened and block.endswith("\n\n"):
                    yield block
                    block = ""
    yield block


def _lines(text: str, longest: int) -> Iterator[str]:
    for line in text.splitlines(keepends=True):
        while len(line) > longest:
            cut = line.rfind(" ", 0, longest) + 1 or longest
            yield line[:cut]
            line = line[cut:]
        yield line


def _opener(token: Open) -> str:
    return f"[{token.tag}]" if token.argument is None else f"[{token.tag}={token.argument}]"


def _closer(token: Open) -> str:
    return "" if token.tag in SINGLE else f"[/{token.tag}]"
