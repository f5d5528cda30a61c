"""The lists of players in a moderator's posts, picked out from the flavour and rules around them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from threadmod.errors import Problem
from threadmod.reading.english import is_ordinary
from threadmod.reading.names import LONGEST_NAME
from threadmod.reading.players import Listed, read_players
from threadmod.reading.text import Style, Text
from threadmod.reading.thread.accounts import Accounts
from threadmod.reading.thread.news import LIVING_HEADING, NOT_VOTING, without_heads

_LONGEST_ENTRY = 160
_MOST_LINES = 1000
_NUMBERED = re.compile(r"\W*\d{1,2} ?[.):-]")
_BETWEEN_PLAYERS = re.compile(r"(?:,(?: and )?| and (?=[^,]{1,80}$))(?![^()]{0,160}\))")
_NOBODY = re.compile(
    r"n/?a|none|no ?one|nobody|every(?:one|body)(?: else)?|all|empty|open|"
    r"(?:the )?(?:alive|living|dead|player ?list|players?)\b.*",
    re.I,
)
_NOT_PLAYERS = re.compile(r"\b(?:mod(?:erat\w+)?s?|review\w*|spectat\w+|host\w*|thanks|credit|replacements?)\b", re.I)


class Entry(Struct, frozen=True):
    """One line of a list: the accounts of a slot, in no sure order."""

    post: int
    accounts: tuple[str, ...]
    dead: bool = False
    died_in: int | None = None

    def among(self, accounts: Accounts) -> "Entry":
        return replace(self, accounts=tuple(dict.fromkeys(accounts.meant_by(name) or name for name in self.accounts)))


def read_lists(number: int, text: Text, posters: Accounts, *, scattered: bool) -> Iterator[Entry]:
    """Each run of short lines that mostly name people who post. Its other lines are players who have not posted.

    With `scattered`, a line that starts with a name is taken even outside such a run.
    """
    plain = without_heads(text.without(Style.QUOTE if text.quoted else Style.NONE).plain)
    lines = [each for line in plain.split("\n")[:_MOST_LINES] for each in _one_to_a_line(line.strip(), posters)]
    for is_short, run in groupby(lines, lambda line: 0 < len(line) <= _LONGEST_ENTRY):
        block = list(_of_players(run)) if is_short else []
        known = [place for place, line in enumerate(block) if _starts_with_name(line, posters)]
        numbered = sum(bool(_NUMBERED.match(line)) for line in block)
        is_list = (len(known) > 2 and 3 * len(known) > known[-1] - known[0]) or (bool(known) and numbered > 2)
        headings = [place for place in range(known[0] if known else 0) if LIVING_HEADING.match(block[place])]
        start = min(headings, default=0)  # What stands above the heading is the game's title, or flavour.
        for place, line in enumerate(block[start:], start):
            listed = _listed(line) if is_list or (scattered and place in known) else None
            if listed and place in known:
                everyone = tuple(each.account for each in posters.named_in(line))
                yield Entry(number, everyone, listed.dead, listed.died_in)
            elif listed and _could_be_name(name := listed.accounts[0].strip("* ")):
                yield Entry(number, (name,), listed.dead, listed.died_in)


def _one_to_a_line(line: str, posters: Accounts) -> list[str]:
    """Spread out "Players: Ann, Bob, Cy", which would otherwise read as the holders of one slot."""
    heading, _, names = line.rpartition(": ")
    cells = [cell.strip(" .") for cell in _BETWEEN_PLAYERS.split(names)]
    if len(cells) < 3 or _NUMBERED.match(line) or _NOT_PLAYERS.search(line):
        return [line]
    known = sum(posters.meant_by(cell) is not None for cell in cells if len(cell) <= LONGEST_NAME)
    is_list = LIVING_HEADING.fullmatch(heading) or (known > 2 and 2 * known > len(cells))
    return [f"{place}. {cell}" for place, cell in enumerate(cells[:99], 1)] if is_list else [line]


def _of_players(lines: Iterable[str]) -> Iterator[str]:
    """Without moderators, spectators and those waiting to replace in, by their line or by its heading."""
    skipping = False
    for line in lines:
        other = _NOT_PLAYERS.search(line)
        if line.endswith(":") or (other and other[0] == line):
            skipping = bool(other)
        elif not (skipping or other):
            yield line


def _starts_with_name(line: str, posters: Accounts) -> bool:
    named = posters.named_in(line)
    return bool(named) and len(re.findall(r"[^\W\d]+", line[: named[0].start])) <= 2


def _listed(line: str) -> Listed | None:
    try:
        return read_players(f"{line}\n- \n")[0]
    except Problem:
        return None


def _could_be_name(written: str) -> bool:
    words = re.findall(r"[^\W_]+", written)
    everyday = all(is_ordinary(word) or word.isdigit() for word in words)
    return 0 < len(words) <= 4 and not (everyday and len(words) > 1) and not _NOBODY.fullmatch(written)


def lists_in(text: Text) -> dict[str, str]:
    """The player lists in a post from a queue thread, each under the line that heads it. Nobody there is known."""
    lines = [line.strip() for line in without_heads(text.said).split("\n")[:_MOST_LINES]]
    numbered = sum(bool(_NUMBERED.match(line)) for line in lines) > 2
    found: dict[str, str] = {}
    heading = ""
    for is_entry, run in groupby(lines, lambda line: _is_entry(line, numbered=numbered)):
        block = list(run)
        if is_entry and (len(block) > 2 or block[0].count(",") > 1) and not _NOT_PLAYERS.fullmatch(heading.strip(": ")):
            found[f"{len(found) + 1}. {heading}"] = "\n".join(block)
        elif not is_entry:
            heading = next((line for line in reversed(block) if line), heading)
    return found


def _is_entry(line: str, *, numbered: bool) -> bool:
    if numbered:
        return len(line) <= _LONGEST_ENTRY and _NUMBERED.match(line) is not None
    names = re.sub(r"\([^()]*\)", "", line.rpartition(": ")[2]).split(",")
    return not line.endswith((":", ".", "!", "?")) and all(_could_be_name(name.strip()) for name in names)


def not_voting(lines: Sequence[str]) -> Iterator[str]:
    """The names after "Not voting" in a count, which is where a player who has never posted is found."""
    for line in lines:
        if heading := NOT_VOTING.match(line):
            cells = re.sub(r"\([^()]*\)|\[[^\[\]]*\]|^[\W\d]+?(?=\w*[^\W\d])", "", line[heading.end() :]).split(",")
            names = [cell.strip(" .:*~-–") for cell in cells]
            yield from (name for name in names if len(names) > 1 and _could_be_name(name))
