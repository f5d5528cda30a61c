"""Hero tables: a header such as `Name | Known Powers | Traits | Fame`, then a row for each hero."""

import re
from dataclasses import dataclass, field

from threadmod.errors import Problem
from threadmod.rulesets.heroes.city import LONGEST_NAME, City, Fallen, Hero, name_key, neighbourhood

LONGEST_ROW = 2000
HERO_COLUMNS = ("name", "powers", "traits", "fame")
VILLAIN_COLUMNS = ("name", "powers", "traits", "infamy", "motivation")

_COLUMNS = {
    **{column: column for column in (*HERO_COLUMNS, *VILLAIN_COLUMNS)},
    "knownpowers": "powers",
    "power": "powers",
    "fameinfamy": "fame",
    "placeofdeath": "place",
    "causeofdeath": "cause",
}
_FIGURES = re.compile(r"([+-]?\d{1,4})(?:/([+-]?\d{1,4}))?")
_LISTED = re.compile(r"(?:\([^()]*\)|\{[^{}]*\}|[^,;\n])+")


@dataclass
class HeroTables:
    living: list[Hero] = field(default_factory=list)
    dead: list[Fallen] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add_to(self, city: City) -> None:
        for hero in self.living:
            city.introduce(hero)
        city.memorial += [fallen for fallen in self.dead if fallen not in city.memorial]


def listed(text: str) -> list[str]:
    """Split at commas and semicolons, except within brackets."""
    return [" ".join(item.split()) for item in _LISTED.findall(text) if item.strip()]


def read_tables(text: str, source: str) -> HeroTables:
    """A table with a place or cause of death is a memorial, and a line without bars heads a group within it."""
    tables = HeroTables()
    columns: tuple[str, ...] = ()
    group = ""
    for number, line in enumerate(text.splitlines(), 1):
        where = f"{source}, line {number}"
        cells = _cells(line)
        if len(cells) < 2:
            group = cells[0] if cells and not cells[0].endswith(":") else group
        elif name_key(cells[0]) == "name":
            columns, group = _header(cells, where), ""
        elif not columns:
            tables.warnings.append(f"{where}: skipped, because no header comes before it.")
        else:
            _add_row(tables, cells, columns, group, f"{where} ({cells[0][:LONGEST_NAME]})")
    if not columns:
        raise Problem(f"{source}: no table here. One starts with a header like `Name | Known Powers | Traits | Fame`.")
    return tables


def read_row(line: str, columns: tuple[str, ...]) -> Hero:
    tables, cells = HeroTables(), _cells(line) or [""]
    _add_row(tables, cells, columns, "", f"The row for {cells[0][:LONGEST_NAME]}")
    return tables.living[0]


def _cells(line: str) -> list[str]:
    if not line.strip(" \t|:-=\xa0"):
        return []
    line = line.strip() if "|" in line else line.strip().replace("\t", "|")
    if line.startswith("|"):
        line = line[1:].removesuffix("|")
    return [" ".join(cell.split()) for cell in line.split("|")]


def _header(cells: list[str], where: str) -> tuple[str, ...]:
    for cell in filter(None, cells):
        if name_key(cell) not in _COLUMNS:
            known = "Name, Known Powers, Traits, Fame, Infamy, Motivation, Place of Death and Cause of Death"
            raise Problem(f"{where}: no column is called {cell!r}. The columns are {known}.")
    return tuple(_COLUMNS[name_key(cell)] for cell in cells if cell)


def _add_row(tables: HeroTables, cells: list[str], columns: tuple[str, ...], group: str, where: str) -> None:
    if sum(map(len, cells)) > LONGEST_ROW or not 0 < len(cells[0]) <= LONGEST_NAME:
        raise Problem(f"{where}: a row takes a name of up to {LONGEST_NAME} characters, and {LONGEST_ROW} in all.")
    while len(cells) > len(columns) and not cells[-1]:
        cells.pop()
    if columns[-2:] == ("place", "cause") and len(cells) == len(columns) - 1:
        missing = "cause" if neighbourhood(cells[-1]) else "place"
        cells.insert(columns.index(missing), "")
        tables.warnings.append(f"{where}: one cell short, so it has no {missing} of death.")
    if len(cells) != len(columns):
        raise Problem(f"{where}: {len(cells)} cells where there should be {len(columns)}: {' | '.join(columns)}.")
    row = dict(zip(columns, cells, strict=True))
    hero = _hero(row, where)
    if "place" in row or "cause" in row:
        place = row.get("place", "")
        tables.dead.append(Fallen(hero, group, neighbourhood(place) or place, row.get("cause", "")))
    else:
        tables.living.append(hero)


def _hero(row: dict[str, str], where: str) -> Hero:
    fame, infamy = _figures(row.get("fame", "0"), where)
    if "infamy" in row:
        first, second = _figures(row["infamy"], where)
        fame, infamy = (fame, first) if second is None else (first, second)
    return Hero(
        name=row["name"],
        powers=listed(row.get("powers", "")),
        traits=listed(row.get("traits", "")),
        fame=fame,
        infamy=infamy or 0,
        motivation=row.get("motivation", ""),
        villain="infamy" in row and "fame" not in row,
    )


def _figures(cell: str, where: str) -> tuple[int, int | None]:
    """`9/1` is fame 9 and infamy 1."""
    match = _FIGURES.fullmatch(re.sub(r"[()\s]", "", cell).replace("−", "-").replace("–", "-"))
    if not match:
        raise Problem(f"{where}: {cell!r} should be a number, or fame/infamy like 9/1.")
    return int(match[1]), None if match[2] is None else int(match[2])
