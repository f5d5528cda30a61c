"""Reads a map file: a grid of squares, and `key: value` lines for what lies between them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from itertools import pairwise

from threadmod.errors import Problem
from threadmod.rulesets.hedge.chart import Band, Chart, Pair, pair
from threadmod.rulesets.hedge.squares import Square, distance, neighbours, parse_square, square_at

MAX_COLUMNS = 40
MAX_CHARACTERS = 100_000

_KEYS = ("name", "note", "castles", "sector rows", "sector columns", "mountains", "river", "no water")
_LAND, _COAST, _SEA = ".", "c", "~"
_BAND = re.compile(r"(\w+) (\w{1,2})(?: ?[-–] ?(\w{1,2}))?")
_COLUMNS = re.compile(r"(\d{1,2})(?: ?[-–] ?(\d{1,2}))?")

Grid = dict[Square, str]


class _Fault(Exception):
    """What is wrong with one line."""


def shipped_map() -> str:
    """A map made for threadmod. The game's original is lost."""
    return resources.files(__package__).joinpath("maps/thornmarch.map").read_text(encoding="utf-8")


def read_chart(text: str, source: str) -> Chart:
    """`source` names the file in errors."""
    if len(text) > MAX_CHARACTERS:
        raise Problem(f"{source}: longer than the limit of {MAX_CHARACTERS:,} characters for a map.")
    rows: list[str] = []
    settings: list[tuple[int, str, str]] = []
    for number, written in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        line = " ".join(written.partition("#")[0].split())
        with _on_line(source, number):
            if ":" in line and line.index(":") > 1:
                settings.append((number, *_setting(line)))
            elif line.strip("0123456789 ,;"):  # A line of column numbers is only a guide for the eye.
                rows.append(_row(line, rows))
    if not rows:
        raise Problem(f"{source}: no grid. Add a line for each row, such as `A . . c ~`.")
    draft = _Draft(rows)
    for number, key, value in sorted(settings, key=lambda setting: _KEYS.index(setting[1])):
        with _on_line(source, number):
            draft.apply(key, value)
    return draft.chart()


@contextmanager
def _on_line(source: str, number: int) -> Iterator[None]:
    try:
        yield
    except _Fault as fault:
        raise Problem(f"{source}, line {number}: {fault}.") from None


def _setting(line: str) -> tuple[str, str]:
    key, _, value = line.partition(":")
    key = key.strip().lower()
    if key not in _KEYS:
        raise _Fault(f"unknown key {key[:40]!r}. The keys are {', '.join(_KEYS)}")
    return key, value.strip()


def _row(line: str, above: list[str]) -> str:
    if len(above) == 26:
        raise _Fault("a map has at most 26 rows, A to Z")
    letter, cells = chr(ord("A") + len(above)), re.sub(r"[ ,;:|]", "", line[1:].lower()).replace("…", "...")
    if line[0].upper() != letter:
        raise _Fault(f"expected row {letter} or a `key: value` line")
    if strange := [cell for cell in cells if cell not in (_LAND, _COAST, _SEA)]:
        raise _Fault(f"{strange[0]!r} is not a kind of square. Use . for land, c for coast and ~ for sea")
    if above and len(cells) != len(above[0]):
        raise _Fault(f"row {letter} has {len(cells)} squares but row A has {len(above[0])}")
    if not 1 <= len(cells) <= MAX_COLUMNS:
        raise _Fault(f"a row has from 1 to {MAX_COLUMNS} squares")
    return cells


class _Draft:
    """A grid, with the settings read so far."""

    def __init__(self, rows: list[str]) -> None:
        self.rows, self.columns = len(rows), len(rows[0])
        self.grid = {
            square_at(row, column): cell for row, cells in enumerate(rows, 1) for column, cell in enumerate(cells, 1)
        }
        self.words = {"name": "The Hedge", "note": ""}
        self.castle_columns = tuple(range(max(self.columns - 2, 1), self.columns + 1))
        self.row_bands: tuple[Band, ...] = (Band("all", 1, self.rows),)
        east = Band("ee", self.castle_columns[0], self.columns)
        self.column_bands: tuple[Band, ...] = (Band("w", 1, east.first - 1), east) if east.first > 1 else (east,)
        self.mountains: set[Pair] = set()
        self.water_links = _open_water(self.grid)

    def apply(self, key: str, value: str) -> None:
        items = [item.strip() for item in re.split("[,;]", value) if item.strip()]
        match key:
            case "name" | "note":
                self.words[key] = value
            case "castles":
                self.castle_columns = self._castle_columns(items)
            case "sector rows":
                self.row_bands = _bands(items, [chr(ord("A") + row) for row in range(self.rows)], "north A-E")
            case "sector columns":
                self.column_bands = _bands(items, [str(column + 1) for column in range(self.columns)], "ww 1-3")
            case "mountains":
                self.mountains |= self._pairs(value)
            case "river":
                self._add_river([self._square(word) for word in re.split(r"[\s,;>]+", value) if word])
            case "no water":
                self.water_links -= self._pairs(value)

    def chart(self) -> Chart:
        return Chart(
            name=self.words["name"],
            note=self.words["note"],
            rows=self.rows,
            columns=self.columns,
            sea=frozenset(square for square, cell in self.grid.items() if cell == _SEA),
            coast=frozenset(square for square, cell in self.grid.items() if cell == _COAST),
            water_links=frozenset(self.water_links - self.mountains),
            mountains=frozenset(self.mountains),
            row_bands=self.row_bands,
            column_bands=self.column_bands,
            castle_columns=self.castle_columns,
        )

    def _square(self, written: str) -> Square:
        square = parse_square(written)
        if square is None or square not in self.grid:
            raise _Fault(f"{written[:40]!r} is not a square from A1 to {square_at(self.rows, self.columns)}")
        return square

    def _pairs(self, value: str) -> set[Pair]:
        pairs = set()
        for item in filter(None, re.split(r"[\s,;]+", re.sub(" ?/ ?", "/", value))):
            if item.count("/") != 1:
                raise _Fault(f"write {item[:40]!r} as two neighbouring squares, such as F7/F8")
            pairs.add(_touching(*map(self._square, item.split("/"))))
        return pairs

    def _add_river(self, course: list[Square]) -> None:
        if len(course) < 2:
            raise _Fault("a river runs through at least two squares, such as K5 K6 L7")
        self.water_links |= {_touching(one, other) for one, other in pairwise(course)}
        self.grid |= {square: _COAST for square in course if self.grid[square] == _LAND}

    def _castle_columns(self, items: list[str]) -> tuple[int, ...]:
        columns: set[int] = set()
        for item in items or [""]:
            run = _COLUMNS.fullmatch(item)
            if not run or not 1 <= int(run[1]) <= int(run[2] or run[1]) <= self.columns:
                raise _Fault(
                    f"castles takes columns from 1 to {self.columns}, such as {self.columns - 1}-{self.columns}"
                )
            columns.update(range(int(run[1]), int(run[2] or run[1]) + 1))
        return tuple(sorted(columns))


def _touching(one: Square, other: Square) -> Pair:
    if distance(one, other) != 1:
        raise _Fault(f"{one} and {other} are not neighbours")
    return pair(one, other)


def _open_water(grid: Grid) -> set[Pair]:
    """Any two neighbours that both hold water are linked."""
    wet = {square for square, cell in grid.items() if cell != _LAND}
    return {pair(square, near) for square in wet for near in neighbours(square) if near in wet}


def _bands(items: list[str], labels: list[str], example: str) -> tuple[Band, ...]:
    bands: list[Band] = []
    for item in items:
        band = _BAND.fullmatch(item)
        ends = [band[2].upper(), (band[3] or band[2]).upper()] if band else []
        if not band or not set(ends) <= set(labels):
            raise _Fault(f"write {item[:40]!r} like `{example}`, between {labels[0]} and {labels[-1]}")
        if any(band[1].lower() == earlier.name for earlier in bands):
            raise _Fault(f"two sectors are called {band[1][:40]!r}")
        bands.append(Band(band[1].lower(), labels.index(ends[0]) + 1, labels.index(ends[1]) + 1))
    bands.sort(key=lambda band: band.first)
    if [number for band in bands for number in range(band.first, band.last + 1)] != list(range(1, len(labels) + 1)):
        raise _Fault(f"the sectors must cover {labels[0]} to {labels[-1]} with no gap or overlap")
    return tuple(bands)
