"""A player list as moderators paste it: numbered, bulleted or in BBCode, with the dead and replacements marked."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from threadmod.errors import Problem
from threadmod.reading.markup import read_bbcode
from threadmod.reading.names import LONGEST_NAME
from threadmod.reading.text import Style

MOST_PLAYERS = 200
_LONGEST_LINE = 20_000

_DIED = r"dead|died|killed|nightkilled|modkilled|lynched|eliminated|executed|shot|voted out|removed"
_DIED_IN_A_NOTE = rf"{_DIED}|deceased|r\.?i\.?p|nk(?:'?e?d)?|daykilled|murdered|slain|vigged|endgamed|hanged|elimmed"
# After a comma, "dead Day 2" goes on about the same player, and "Dead Parrot" is the next one.
_STATUS = rf"(?!(?-i:(?!Replac)[A-Z][a-z]+ (?!Day|Night|Post|Out)[A-Z][a-z]))(?:{_DIED}|alive|replac\w+)\b"
_GRAVE_MARK = re.compile(r"^[†✝☠💀⚰]\ufe0f? +|\s+[†✝☠💀⚰]\ufe0f?(?!\S)")
_MARKDOWN_STRIKE = re.compile(r"~~([^~\n]+)~~")
_BULLET = re.compile(r"(?:[-*•·–+>] +|[•·]|[#(]?\d{1,3} ?(?:[.):]+(?!\d)|[-–] |\t)|#\d{1,3} )\s*")
_HEADING = re.compile(
    rf"(?:(?:the|current|list of) )?(?:(?P<dead>{_DIED}|graveyard)"
    r"|(?P<others>mod(?:erator)?s?|(?:spectator|replacement)(?:s|(?= ?[:(]| list)))"
    r"|alive|living|players?|playerlist|roster|(?:user)?names?|sign-?ups)(?: (?:players?|list))?(?: ?\([\d/]+\))?"
    r"(?::\s*(?P<rest>.*))?",
    re.IGNORECASE,
)
_NAME_COLUMN = r"(?:user ?)?name|player(?: name)?"
_TABLE_HEADER = re.compile(
    rf'^(?:[^\n]{{0,200}}[,;\t|][ "]{{0,3}}(?:{_NAME_COLUMN})[ "]{{0,3}}(?:[,;\t|\r]|$)'
    rf'|[ "]{{0,3}}(?:{_NAME_COLUMN})[ "]{{0,3}}[,;\t|])',
    re.IGNORECASE | re.MULTILINE,
)
_NOTE = re.compile(
    rf"\s\(|\t|\s[-–—]\s|[,;:]\s*(?=(?:[^,.]{{1,40}}, *)?{_STATUS})"
    rf"|(?<=\S)\((?=(?:{_DIED}|replac))"
    rf"|\s\[(?=(?:{_DIED}|replac))|\s(?=replac(?:es|ed|ing) )",
    re.IGNORECASE,
)
_DEAD = re.compile(rf"(?<!-)\b(?:{_DIED_IN_A_NOTE})\b(?![- ]immun)", re.IGNORECASE)  # Not a 1-shot or NK-immune role.
_WHEN = re.compile(r"\b(?:(?P<post>post|reply) ?#?|(?:day|night|[dn]) ?)(?P<number>\d{1,6})\b", re.IGNORECASE)
_OTHER_ACCOUNTS = re.compile(
    rf"\b(?:(?P<later>replaced by)|replac(?:es|ed|ing)(?! (?:in|out)\b)|r(?:ep)?\.|formerly|previously|a\.?k\.?a\.?):? "
    rf"(?P<names>.+?)(?=[()\t]|\]$| [-–—] |[,;] *(?:{_DIED}|replac|aka)|$)",
    re.IGNORECASE,
)
_ARROW = re.compile(r"\s*(?:-+>|=>|→)\s*")
_STRUCK = "\x00"  # Brackets struck-out words, once the BBCode is gone.
_BRACKET = "\ue000"  # Stands for a bracket that opens no tag.
_BARE_TAG = re.compile(r"\[([a-z]{1,12})\]", re.IGNORECASE)
_LEFT_OPEN = frozenset({"b", "i", "u", "s", "list", "li", "ol", "ul", "l"})


class Listed(Struct, frozen=True):
    accounts: tuple[str, ...]  # The slot's holder, then earlier holders and other names.
    dead: bool = False
    died_in: int | None = None  # The number of the day or night, if the list says.
    died_at: int | None = None  # The number of the post, if the list says.


def read_players(text: str, source: str = "the player list") -> list[Listed]:
    """One player a line, or names between commas. `source` names the list in errors."""
    players: list[Listed] = []
    for entry, under_dead in _entries(_from_table(text) or _lines(text, source)):
        if _BULLET.fullmatch(entry):  # An open place.
            continue
        player = _player(entry, source)
        players.append(replace(player, dead=True) if under_dead else player)
        if len(players) > MOST_PLAYERS:
            raise Problem(f"{source}: more than the limit of {MOST_PLAYERS} players.")
    if not players:
        raise Problem(f"{source}: names no player. Give one a line, or names between commas.")
    for name, times in Counter(player.accounts[0].casefold() for player in players if not player.dead).items():
        if times > 1:
            raise Problem(f"{source}: {name!r} is listed {times} times.")
    return players


def _from_table(text: str) -> list[str]:
    """A spreadsheet with a column headed "Name" or "Player", as one line a player with the other cells as notes."""
    header = _TABLE_HEADER.search(text)
    if header is None or "\n" not in text.strip():
        return []
    lines = text[header.start() :].splitlines()
    divider = max(",;\t|", key=lines[0].count)
    headings, *rows = (next(csv.reader([line[:_LONGEST_LINE]], delimiter=divider), []) for line in lines)
    column = next((n for n, heading in enumerate(headings) if re.fullmatch(_NAME_COLUMN, heading.strip(), re.I)), 0)
    named = (row for row in rows if len(row) > column and re.search(r"[^\s:`-]", row[column]))
    return [f"- {row.pop(column).strip()}\t{' '.join(row)}" for row in named]


def _lines(text: str, source: str) -> list[str]:
    text = _MARKDOWN_STRIKE.sub(r"[s]\1[/s]", text.replace(_STRUCK, ""))
    closed = {*re.findall(r"\[/([a-z]+)\]", text.lower()), "hr", "br"}
    text = _BARE_TAG.sub(lambda tag: tag[0] if _is_tag(tag, closed) else _BRACKET + tag[0][1:], text)
    read = read_bbcode(re.sub(r"\[/?(?:o?l|ul)\]", "", text, flags=re.IGNORECASE))
    if read.refused:
        raise Problem(f"{source}: not read, because {read.refused}.")
    plain = "".join(f"{_STRUCK}{words}{_STRUCK}" if style & Style.STRUCK else words for words, style in read.spans)
    plain = plain.replace(_BRACKET, "[")
    lines = [line.replace(_STRUCK * 2, "").strip().strip(",; \t\u200b") for line in plain.splitlines()]
    if any(len(line) > _LONGEST_LINE for line in lines):
        raise Problem(f"{source}: a line is longer than the limit of {_LONGEST_LINE:,} characters.")
    return [line for line in lines if re.search(r"[^\s=_*\x00-]", line) and not re.match(r"#(?!\d)|```", line)]


def _is_tag(match: re.Match[str], closed: set[str]) -> bool:
    """One that is never closed is part of a name, as in xX_[Shadow]_Xx, unless people often leave it open."""
    before = match.string[match.start() - 1 : match.start()]
    return match[1].lower() in closed or (match[1].lower() in _LEFT_OPEN and not re.match(r"\w", before))


def _entries(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """Each player's entry, and whether it stands under a heading such as "Dead"."""
    lines = lines[0].split("\t") if len(lines) == 1 else lines  # A row copied from a spreadsheet.
    numbered = [bool(_BULLET.match(line)) for line in lines]
    # A name may hold a comma, so commas only part names where the list is not plainly one name a line.
    entries = [line for line in lines if not _HEADING.fullmatch(line)]
    in_rows = sum(numbered) < 2 and all(len(_split(line)) > 1 for line in entries[:-1] or entries)
    first = numbered.index(True) if sum(numbered) > len(entries) / 2 else 0
    dead = skipping = False
    for number, line in enumerate(lines):
        heading = _HEADING.fullmatch(line) if len(lines) > 1 or ":" in line else None
        if heading:
            dead, skipping = bool(heading["dead"]), bool(heading["others"])
            if heading["rest"]:
                yield from ((entry, dead) for entry in _split(heading["rest"]) if not skipping)
                dead = skipping = False
        elif number >= first and not skipping and not line.endswith(":"):  # What precedes a numbered list is its title.
            yield from ((entry, dead) for entry in (_split(line) if in_rows else [line]))


def _split(line: str) -> list[str]:
    """Cut at commas or semicolons outside brackets and quotes. In "Ann,Bob, Jr." the spaced comma is Bob's own."""
    masked = re.sub(r'\([^()]*\)|"[^"]*"', lambda match: "_" * len(match[0]), line)
    divider = ";" if ";" in masked else r",(?! )" if len(re.findall(r",(?! )", masked)) > masked.count(", ") else ","
    cuts = [cut.start() for cut in re.finditer(rf"{divider}(?!\s*{_STATUS})", masked, re.I)]
    parts = (line[start + 1 : end].strip() for start, end in zip([-1, *cuts], [*cuts, None], strict=True))
    return [part for part in parts if part]


def _player(entry: str, source: str) -> Listed:
    entry = entry[bullet.end() :] if (bullet := _BULLET.match(entry)) else entry
    entry, graves = _GRAVE_MARK.subn("", entry)
    note = _NOTE.search(entry)
    written, notes = (entry[: note.start()], entry[note.start() :].replace(_STRUCK, "")) if note else (entry, "")
    pieces = written.split(_STRUCK)
    struck, standing = (
        [name for piece in part for name in map(_tidy, _ARROW.split(piece)) if name]
        for part in (pieces[1::2], pieces[::2])
    )
    accounts = [*reversed(standing), *reversed(struck)]
    for match in _OTHER_ACCOUNTS.finditer(notes):
        names = [name for name in map(_tidy, re.split(r"[,;]| and |\bwho replaced ", match["names"])) if name]
        accounts = [*reversed(names), *accounts] if match["later"] else [*accounts, *names]
    if not accounts or any(len(name) > LONGEST_NAME for name in accounts):
        shown = entry.replace(_STRUCK, "")[:LONGEST_NAME]
        raise Problem(f"{source}: cannot find a name of up to {LONGEST_NAME} characters in {shown!r}.")
    death = _DEAD.search(_OTHER_ACCOUNTS.sub("", notes))
    when = _WHEN.search(death.string, death.end()) if death else None
    return Listed(
        tuple(dict.fromkeys(accounts)),
        dead=bool(death or graves) or (not standing and len(accounts) == len(struck)),
        died_in=int(when["number"]) if when and not when["post"] else None,
        died_at=int(when["number"]) if when and when["post"] else None,
    )


def _tidy(name: str) -> str:
    return " ".join(name.split()).strip('",; ').removeprefix("@")
