"""Templates write a list in phpBB's way. SMF takes `[*]` only where it takes smileys, which our posts turn off."""

import re

_LIST = re.compile(r"(?<=\[list\])(?:(?!\[list\b).)*?(?=\[/list\])", re.DOTALL)


def with_closed_items(bbcode: str) -> str:
    def closed(inside: re.Match[str]) -> str:
        before, *items = inside[0].split("[*]")
        return before + "".join(f"[li]{item.strip()}[/li]\n" for item in items)

    return _LIST.sub(closed, bbcode)
