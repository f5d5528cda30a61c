"""Reading a catalogue: a loose index as it is posted on a forum, or CSV."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from threadmod.errors import Problem
from threadmod.rulesets.card_table.catalogue import LONGEST_NAME, Card, key_of

MOST_CARDS = 5000
LONGEST_LINE = 4000

_COLUMNS = {
    **dict.fromkeys(("name", "card", "cardname"), "name"),
    **dict.fromkeys(("set", "setname"), "set"),
    **dict.fromkeys(("token", "istoken"), "token"),
    **dict.fromkeys(("tags", "tag"), "tags"),
    **dict.fromkeys(("text", "cardtext", "rules", "effect"), "text"),
    **dict.fromkeys(("image", "imageurl", "link", "url"), "image"),
    "tokenof": "token of",
}
_YES, _NO = ("yes", "y", "true", "1", "x", "t", "token"), ("", "no", "n", "false", "0", "f")
_LINK = re.compile(r"(?:\[(?:img|url)\])?(https?://[^\s\[\]]+)(?:\[/(?:img|url)\])?", re.IGNORECASE)
_MARK = re.compile(r"\(((?i:t|token)|[A-Z]{2,20})\)|\[([^\[\]]{1,30})\]")
_LEADING_DASHES = re.compile(r"[-–—]{2,} ?")


def read_catalogue(text: str, source: str) -> list[Card]:
    header = _csv_header(text)
    if not header and source.lower().endswith((".csv", ".tsv")):
        raise Problem(f"{source}: a CSV catalogue needs a header row with a `name` column.")
    cards = []
    for card in _from_csv(text, source, *header) if header else _from_index(text, source):
        if not key_of(card.name) or len(card.name) > LONGEST_NAME:
            raise Problem(f"{source}, line {card.id}: a card needs a name, of up to {LONGEST_NAME} characters.")
        cards.append(card)
        if len(cards) > MOST_CARDS:
            raise Problem(f"{source}: over the limit of {MOST_CARDS:,} cards.")
    if not cards:
        raise Problem(f"{source}: there are no cards in it.")
    return cards


def _from_index(text: str, source: str) -> Iterator[Card]:
    """A set is a block between blank lines, and a block of nothing but tokens joins the set before it."""
    lines = enumerate((" ".join(line.split()) for line in text.splitlines()), 1)
    sets = 0
    for _, block in groupby(lines, key=lambda numbered: bool(numbered[1])):
        entries = list(_block(block, source))
        if any(not card.token for card in entries) or (entries and not sets):
            sets += 1
        for card in entries:
            yield replace(card, set=str(sets))


def _block(lines: Iterator[tuple[int, str]], source: str) -> Iterator[Card]:
    under_heading, parent = False, ""
    for number, line in lines:
        if len(line) > LONGEST_LINE:
            raise Problem(f"{source}, line {number}: over the limit of {LONGEST_LINE:,} characters.")
        if key_of(line) in ("token", "tokens"):
            under_heading = True
        elif key_of(line) and not (line.startswith("(") and line.endswith(")")):
            dashes = _LEADING_DASHES.match(line)
            name, marks, text, image = _entry(line[dashes.end() :] if dashes else line)
            tags = tuple(mark for mark in marks if mark.lower() not in ("t", "token"))
            token = bool(under_heading or dashes or len(tags) < len(marks) or name.lower().endswith(" token"))
            yield Card(number, name, "", token, parent if dashes else "", tags, text, image)
            parent = parent if token else name


def _entry(line: str) -> tuple[str, list[str], str, str]:
    """`Name (MARK): text link`, where all but the name may be missing and a mark may follow the colon."""
    link = _LINK.search(line)
    name, _, text = _LINK.sub("", line, count=1).partition(":")
    if (mark := _MARK.match(text.strip())) and text.strip()[mark.end() :][:1] in ("", ":"):
        name, text = name + mark[0], text.strip()[mark.end() + 1 :]
    marks = [round_ or square for round_, square in _MARK.findall(name)]
    return " ".join(_MARK.sub(" ", name).split()), marks, text.strip(), link[1] if link else ""


def _csv_header(text: str) -> tuple[int, str] | None:
    """The header's line, which may be under a title, and its separator."""
    for number, line in enumerate(text.split("\n", 10)[:10], 1):
        for separator in ",;\t|":
            cells = [_COLUMNS.get(key_of(cell)) for cell in line[:LONGEST_LINE].split(separator)]
            is_only_column = line.strip().lower() == "name"
            if is_only_column or ("name" in cells and len(cells) > 1 and ":" not in line):
                return number, separator
    return None


def _from_csv(text: str, source: str, header_line: int, separator: str) -> Iterator[Card]:
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    titles: list[str] = []
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if rows.line_num == header_line:
                titles = cells
            elif titles and any(cells) and cells != titles and not _is_total(cells):
                yield _csv_card(titles, cells, rows.line_num, f"{source}, line {rows.line_num}")
    except csv.Error as error:
        raise Problem(f"{source}, line {rows.line_num}: not valid CSV: {error}.") from None


def _is_total(cells: list[str]) -> bool:
    """A spreadsheet's last row: the word, and only figures."""
    label, *figures = filter(None, cells)
    return key_of(label) in ("total", "totals") and bool(figures) and all(key_of(each).isdigit() for each in figures)


def _csv_card(titles: list[str], cells: list[str], line: int, where: str) -> Card:
    """Other columns, such as a cost, go before the card's text."""
    if any(cells[len(titles) :]) or sum(map(len, cells)) > LONGEST_LINE:
        raise Problem(f"{where}: too long, or more cells than the header has. Quote any cell that holds a separator.")
    filled = [(title, cell) for title, cell in zip(titles, cells, strict=False) if cell]
    row = {_COLUMNS[key_of(title)]: cell for title, cell in filled if key_of(title) in _COLUMNS}
    others = [f"{title.capitalize()} {cell}." for title, cell in filled if title and key_of(title) not in _COLUMNS]
    token, image = row.get("token", "").lower(), row.get("image", "")
    if token not in _YES + _NO:
        raise Problem(f"{where}: token should be yes or no, not {token!r}.")
    if image and not _LINK.fullmatch(image):
        raise Problem(f"{where}: the image should be a link that starts with http.")
    return Card(
        id=line,
        name=" ".join(row.get("name", "").split()),
        set=row.get("set", "1"),
        token=token in _YES or "token of" in row,
        token_of=row.get("token of", ""),
        tags=tuple(tag.strip() for tag in re.split(r"[,;]", row.get("tags", "")) if tag.strip()),
        text=" ".join([*others, row.get("text", "")]).strip(),
        image=_LINK.sub(r"\1", image),
    )
