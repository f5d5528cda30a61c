"""The lie of the land: everything about the map that is fixed before play. Terrain is rolled later."""

from msgspec import Struct

from threadmod.rulesets.hedge.squares import Square, neighbours, position, square_at

Pair = tuple[Square, Square]


def pair(one: Square, other: Square) -> Pair:
    """The same pair whichever way round it is named."""
    return (one, other) if position(one) <= position(other) else (other, one)


class Band(Struct, frozen=True):
    """A run of rows or of columns. Sectors are where a band of each crosses."""

    name: str
    first: int
    last: int


class Chart(Struct, frozen=True):
    name: str
    note: str
    rows: int
    columns: int
    sea: frozenset[Square]
    coast: frozenset[Square]  # Land that boats can reach: shores and river banks.
    water_links: frozenset[Pair]
    mountains: frozenset[Pair]  # Neighbours with a mountain between them.
    row_bands: tuple[Band, ...]  # North to south.
    column_bands: tuple[Band, ...]  # West to east.
    castle_columns: tuple[int, ...]

    def __contains__(self, square: Square) -> bool:
        if not square[1:].isdigit():
            return False
        row, column = position(square)
        return 1 <= row <= self.rows and 1 <= column <= self.columns

    @property
    def land(self) -> list[Square]:
        """Coast included, in reading order."""
        squares = (square_at(row, column) for row in range(1, self.rows + 1) for column in range(1, self.columns + 1))
        return [square for square in squares if square not in self.sea]

    def is_land(self, square: Square) -> bool:
        return square in self and square not in self.sea

    def allows_castle(self, square: Square) -> bool:
        return self.is_land(square) and position(square)[1] in self.castle_columns

    def around(self, square: Square) -> list[Square]:
        """Every neighbour on the map, as a dragon flies."""
        return [near for near in neighbours(square) if near in self]

    def blocked(self, one: Square, other: Square) -> bool:
        """Whether a mountain stands between two neighbours. An unbroken ridge cannot be slipped through diagonally."""
        if pair(one, other) in self.mountains:
            return True
        (row, column), (other_row, other_column) = position(one), position(other)
        if row == other_row or column == other_column:
            return False
        corners = (square_at(row, other_column), square_at(other_row, column))
        return all(pair(one, corner) in self.mountains or pair(corner, other) in self.mountains for corner in corners)

    def adjacent(self, square: Square) -> list[Square]:
        """The land that can be walked to in one step."""
        return [near for near in self.around(square) if near not in self.sea and not self.blocked(square, near)]

    def by_mountain(self, square: Square) -> bool:
        return any(pair(square, near) in self.mountains for near in neighbours(square))

    def by_water(self, square: Square) -> list[Square]:
        """The sea and coast one step away by boat."""
        return [near for near in self.around(square) if pair(square, near) in self.water_links]

    def sector(self, square: Square) -> str:
        """Its name, such as `n-ee`."""
        row, column = position(square)
        return f"{_band_of(self.row_bands, row).name}-{_band_of(self.column_bands, column).name}"

    def sector_corners(self, square: Square) -> tuple[Square, Square]:
        """The north-western and the south-eastern."""
        row, column = position(square)
        rows, columns = _band_of(self.row_bands, row), _band_of(self.column_bands, column)
        return square_at(rows.first, columns.first), square_at(rows.last, columns.last)

    def sector_west_of(self, square: Square) -> str | None:
        row, column = position(square)
        first = _band_of(self.column_bands, column).first
        return self.sector(square_at(row, first - 1)) if first > 1 else None

    def in_far_east(self, square: Square) -> bool:
        """Whether it is in the band that the rules call `ee`, where terrain is rolled on a d8."""
        return position(square)[1] >= self.column_bands[-1].first


def _band_of(bands: tuple[Band, ...], number: int) -> Band:
    return next(band for band in bands if band.first <= number <= band.last)
