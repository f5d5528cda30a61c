"""Reads a map file: a grid of squares, and `key: value` lines for what lies between them."""

import re
from itertools import pairwise
from string import ascii_uppercase

from msgspec.structs import replace

from threadmod.errors import Problem, about
from threadmod.paths import packaged
from threadmod.rulesets.hedge.chart import Band, Chart, Pair, pair
from threadmod.rulesets.hedge.squares import Square, distance, neighbours, parse_square, square_at

MAX_COLUMNS = 40
MAX_CHARACTERS = 100_000

_KEYS = ("name", "note", "castles", "sector rows", "sector columns", "mountains", "river", "no water")
_LAND, _COAST, _SEA = ".", "c", "~"
_BAND = re.compile(r"(\w+) (\w{1,2})(?: ?[-–] ?(\w{1,2}))?")
_COLUMNS = re.compile(r"(\d{1,2})(?: ?[-–] ?(\d{1,2}))?")


def shipped_map() -> str:
    """A map made for threadmod. The game's original is lost."""
    return packaged(__package__, "maps/thornmarch.map")


def read_chart(text: str, source: str) -> Chart:
    """`source` names the file in errors."""
    if len(text) > MAX_CHARACTERS:
        raise Problem(f"{source}: longer than the limit of {MAX_CHARACTERS:,} characters for a map.")
    rows: list[str] = []
    settings: list[tuple[int, str, str]] = []
    for number, written in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        line = " ".join(written.partition("#")[0].split())
        with about(f"{source}, line {number}"):
            if ":" in line and line.index(":") > 1:
                settings.append((number, *_setting(line)))
            elif line.strip("0123456789 ,;"):  # A line of column numbers is only a guide for the eye.
                rows.append(_row(line, rows))
    if not rows:
        raise Problem(f"{source}: no grid. Add a line for each row, such as `A . . c ~`.")
    chart = _bare_chart(rows)
    for number, key, value in sorted(settings, key=lambda setting: _KEYS.index(setting[1])):
        with about(f"{source}, line {number}"):
            chart = _with_setting(chart, key, value)
    return replace(chart, water_links=chart.water_links - chart.mountains)


def _setting(line: str) -> tuple[str, str]:
    key, _, value = line.partition(":")
    key = key.strip().lower()
    if key not in _KEYS:
        raise Problem(f"unknown key {key[:40]!r}. The keys are {', '.join(_KEYS)}.")
    return key, value.strip()


def _row(line: str, above: list[str]) -> str:
    if len(above) == 26:
        raise Problem("a map has at most 26 rows, A to Z.")
    letter, cells = ascii_uppercase[len(above)], re.sub(r"[ ,;:|]", "", line[1:].lower()).replace("…", "...")
    if line[0].upper() != letter:
        raise Problem(f"expected row {letter} or a `key: value` line.")
    if strange := [cell for cell in cells if cell not in (_LAND, _COAST, _SEA)]:
        raise Problem(f"{strange[0]!r} is not a kind of square. Use . for land, c for coast and ~ for sea.")
    if above and len(cells) != len(above[0]):
        raise Problem(f"row {letter} has {len(cells)} squares but row A has {len(above[0])}.")
    if not 1 <= len(cells) <= MAX_COLUMNS:
        raise Problem(f"a row has from 1 to {MAX_COLUMNS} squares.")
    return cells


def _bare_chart(rows: list[str]) -> Chart:
    """The grid with no settings. Any two neighbours that both hold water are linked."""
    width = len(rows[0])
    grid = {square_at(row, column): cell for row, cells in enumerate(rows, 1) for column, cell in enumerate(cells, 1)}
    wet = frozenset(square for square, cell in grid.items() if cell != _LAND)
    sea, east = frozenset(square for square in wet if grid[square] == _SEA), Band("ee", max(width - 2, 1), width)
    return Chart(
        name="The Hedge",
        note="",
        rows=len(rows),
        columns=width,
        sea=sea,
        coast=wet - sea,
        water_links=frozenset(pair(square, near) for square in wet for near in neighbours(square) if near in wet),
        mountains=frozenset(),
        row_bands=(Band("all", 1, len(rows)),),
        column_bands=(Band("w", 1, east.first - 1), east) if east.first > 1 else (east,),
        castle_columns=tuple(range(east.first, width + 1)),
    )


def _with_setting(chart: Chart, key: str, value: str) -> Chart:
    items = [item.strip() for item in re.split("[,;]", value) if item.strip()]
    match key:
        case "castles":
            return replace(chart, castle_columns=_castle_columns(items, chart.columns))
        case "sector rows":
            return replace(chart, row_bands=_bands(items, list(ascii_uppercase[: chart.rows]), "north A-E"))
        case "sector columns":
            return replace(chart, column_bands=_bands(items, [str(n + 1) for n in range(chart.columns)], "ww 1-3"))
        case "mountains":
            return replace(chart, mountains=chart.mountains | _pairs(chart, value))
        case "river":
            return _with_river(chart, [_square(chart, word) for word in re.split(r"[\s,;>]+", value) if word])
        case "no water":
            return replace(chart, water_links=chart.water_links - _pairs(chart, value))
    return replace(chart, **{key: value})


def _square(chart: Chart, written: str) -> Square:
    square = parse_square(written)
    if square is None or square not in chart:
        raise Problem(f"{written[:40]!r} is not a square from A1 to {square_at(chart.rows, chart.columns)}.")
    return square


def _pairs(chart: Chart, value: str) -> set[Pair]:
    pairs = set()
    for item in filter(None, re.split(r"[\s,;]+", re.sub(" ?/ ?", "/", value))):
        if item.count("/") != 1:
            raise Problem(f"write {item[:40]!r} as two neighbouring squares, such as F7/F8.")
        pairs.add(_touching(*(_square(chart, end) for end in item.split("/"))))
    return pairs


def _with_river(chart: Chart, course: list[Square]) -> Chart:
    if len(course) < 2:
        raise Problem("a river runs through at least two squares, such as K5 K6 L7.")
    links = {_touching(one, other) for one, other in pairwise(course)}
    return replace(chart, water_links=chart.water_links | links, coast=chart.coast.union(course) - chart.sea)


def _castle_columns(items: list[str], width: int) -> tuple[int, ...]:
    columns: set[int] = set()
    for item in items or [""]:
        run = _COLUMNS.fullmatch(item)
        if not run or not 1 <= int(run[1]) <= int(run[2] or run[1]) <= width:
            raise Problem(f"castles takes columns from 1 to {width}, such as {width - 1}-{width}.")
        columns.update(range(int(run[1]), int(run[2] or run[1]) + 1))
    return tuple(sorted(columns))


def _touching(one: Square, other: Square) -> Pair:
    if distance(one, other) != 1:
        raise Problem(f"{one} and {other} are not neighbours.")
    return pair(one, other)


def _bands(items: list[str], labels: list[str], example: str) -> tuple[Band, ...]:
    bands: list[Band] = []
    for item in items:
        band = _BAND.fullmatch(item)
        ends = [band[2].upper(), (band[3] or band[2]).upper()] if band else []
        if not band or not set(ends) <= set(labels):
            raise Problem(f"write {item[:40]!r} like `{example}`, between {labels[0]} and {labels[-1]}.")
        if any(band[1].lower() == earlier.name for earlier in bands):
            raise Problem(f"two sectors are called {band[1][:40]!r}.")
        bands.append(Band(band[1].lower(), labels.index(ends[0]) + 1, labels.index(ends[1]) + 1))
    bands.sort(key=lambda band: band.first)
    if [number for band in bands for number in range(band.first, band.last + 1)] != list(range(1, len(labels) + 1)):
        raise Problem(f"the sectors must cover {labels[0]} to {labels[-1]} with no gap or overlap.")
    return tuple(bands)
