"""Deck lists as players write them, and the checks on a deck."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from threadmod.rulesets.card_table.catalogue import LONGEST_NAME, Card, Catalogue, Lookup, key_of
from threadmod.rulesets.card_table.options import Options

_BULLET = re.compile(r"^(?:[*•·–-]+ ?|\d{1,3}[.)] )")
_COUNTED = (
    re.compile(r"[x×]?(?P<count>\d{1,4})(?: ?[x×*] ?| copies of | copy of | ?[:-] | )(?P<name>.+)", re.IGNORECASE),
    re.compile(r"(?P<count>\d{1,4}) (?P<name>.+)"),
    re.compile(r"(?P<name>.+?)(?: ?[:,-])? ?(?: [x×*] ?|\([x×]?| )(?P<count>\d{1,4})[x×]?\)?", re.IGNORECASE),
)
_NUMBER_WORDS = {word: str(n) for n, word in enumerate(("one", "two", "three", "four", "five", "six"), 1)}
_TOTAL = re.compile(r"(total|deck)\b.{0,20}|\d+ cards\b.{0,12}", re.IGNORECASE)
_HEADING = re.compile(r"[^:]{0,40}(:|\(\d+ cards\):?)", re.IGNORECASE)
_BRACKETED_COUNT = re.compile(r"[^:]{0,40}\(\d+\)")
_ONLY_A_COUNT = re.compile(r"[x×]? ?\d{1,4}[x×]?\.?", re.IGNORECASE)


class Line(NamedTuple):
    written: str
    copies: int | None  # None: it gives none, so it is one card or only talk.
    found: Lookup


def read_deck_list(text: str, catalogue: Catalogue, most: int) -> list[Line] | None:
    """One card a line, or several between commas. None if there are more than `most`."""
    items = []
    for line in text.splitlines():
        for item in _items(_BULLET.sub("", " ".join(line.split())), catalogue):
            items.append(item)
            if len(items) > most:
                return None
    kept: list[Line] = []
    for item in reversed(items):
        read = _line(item, catalogue)
        if read.found.sure or not _is_heading(item, read, kept):
            kept.insert(0, read)
    return kept


def _is_heading(item: str, line: Line, below: Sequence[Line]) -> bool:
    """`Creatures (5)` is a heading, and `Harbor Kat (3)` a slip that must not vanish from the deck unremarked."""
    if _TOTAL.fullmatch(item):
        return True
    if line.found.close:
        return False
    running_totals = list(accumulate(each.copies or 1 for each in below if each.found.cards))
    return bool(_HEADING.fullmatch(item) or (_BRACKETED_COUNT.fullmatch(item) and line.copies in running_totals))


def _items(line: str, catalogue: Catalogue) -> Iterator[str]:
    """Split at commas, but not at one within a name."""
    heading, colon, rest = line.partition(": ")
    if colon and not (_is_card(line, catalogue) or _is_card(heading, catalogue) or _ONLY_A_COUNT.fullmatch(rest)):
        line = rest
    parts = [part.strip(" .") for part in re.split(r"[,;]", line) if part.strip(" .")]
    at = 0
    while at < len(parts):
        size = next((n for n in (3, 2) if _is_card(", ".join(parts[at : at + n]), catalogue)), 1)
        item = ", ".join(parts[at : at + size])
        yield from [item] if _is_card(item, catalogue) else filter(None, re.split(r"(?:^| )and ", item))
        at += size


def _readings(item: str) -> Iterator[tuple[str, int | None]]:
    yield item, None
    first, space, rest = item.partition(" ")
    item = _NUMBER_WORDS.get(first.lower(), first) + space + rest
    for pattern in _COUNTED if len(item) < 2 * LONGEST_NAME else ():
        if match := pattern.fullmatch(item):
            yield match["name"], int(match["count"])


def _is_card(item: str, catalogue: Catalogue) -> bool:
    return any(catalogue.named(name) for name, _ in _readings(item))


def _line(item: str, catalogue: Catalogue) -> Line:
    readings = list(_readings(item))
    name, count = next((each for each in readings if catalogue.named(each[0])), readings[min(1, len(readings) - 1)])
    found = catalogue.look_up(name)
    dealable = [card for card in found.cards if not card.token]
    return Line(name[:LONGEST_NAME], count, found._replace(cards=dealable or found.cards))


def faults_in(deck: Sequence[Card], options: Options) -> list[str]:
    faults = [f"{name} is a token, and tokens are never dealt." for name in _names([c for c in deck if c.token])]
    smallest = max(options.smallest_deck, 1)
    if not smallest <= len(deck) <= options.largest_deck:
        limit = f"at least {smallest}" if len(deck) < smallest else f"at most {options.largest_deck}"
        faults.append(f"It has {len(deck)} cards, and a deck has {limit}.")
    for name, copies in Counter(card.name for card in deck).items():
        if copies > options.most_copies:
            faults.append(f"It has {copies} of {name}, and the limit is {options.most_copies}.")
    return faults + (illegal_in(deck) if options.illegal_cards == "refuse" else [])


def illegal_in(deck: Sequence[Card]) -> list[str]:
    return [f"{name} is tagged ILLEGAL." for name in _names([c for c in deck if "illegal" in map(key_of, c.tags)])]


def _names(cards: Sequence[Card]) -> list[str]:
    return list(dict.fromkeys(card.name for card in cards))
