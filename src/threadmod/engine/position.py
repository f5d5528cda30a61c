"""The file in which a moderator types where a game stands that was begun by hand."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from threadmod.engine.roster import Roster, Slot
from threadmod.engine.table import TextFile
from threadmod.errors import Problem, about
from threadmod.files import convert, parse_toml

T = TypeVar("T")


class Position:
    """A `[players.NAME]` table for any player, and the game's own keys beside them. Each error names its key."""

    def __init__(self, file: TextFile | None, roster: Roster, table: str = "players") -> None:
        self._roster, self._table = roster, table
        self._source = f"rules.position: {file.name}" if file else "rules.position"
        self._rest = parse_toml(file.text, self._source) if file else {}
        self._tables = convert(self._rest.pop(table, {}), dict[str, Any], self._source, table)
        self._keys: dict[Slot, str] = {}
        for key in self._tables:
            with self.about(f"{table}.{key}"):
                if self._keys.setdefault(slot := roster.find(key), key) != key:
                    raise Problem(f"{roster.name(slot)} is listed twice.")

    @classmethod
    def required(cls, file: TextFile | None, roster: Roster, page: str, table: str = "players") -> "Position":
        if file is None:
            raise Problem(f"rules.position: name the file that says where the game stands. {page} shows one.")
        return cls(file, roster, table)

    def about(self, key: str) -> AbstractContextManager[None]:
        return about(f"{self._source}: {key}")

    def about_player(self, slot: Slot) -> AbstractContextManager[None]:
        return self.about(self._key(slot))

    def players(self, shape: type[T], among: Iterable[Slot] | None = None) -> Iterator[tuple[Slot, T]]:
        """Every slot in order, or those given. One that the file leaves out is read as an empty table."""
        for slot in self._roster.slots if among is None else among:
            yield slot, convert(self._tables.get(self._keys.get(slot, ""), {}), shape, self._source, self._key(slot))

    def rest(self, shape: type[T]) -> T:
        return convert(self._rest, shape, self._source)

    def _key(self, slot: Slot) -> str:
        return f"{self._table}.{self._keys.get(slot) or self._roster.name(slot)}"


def slots_named(names: Iterable[str], roster: Roster, key: str) -> list[Slot]:
    """The players that a key lists, each of whom may be there once."""
    with about(key):
        slots = [roster.find(name) for name in names]
        if repeated := [slot for slot in slots if slots.count(slot) > 1]:
            raise Problem(f"{roster.name(repeated[0])} is listed twice.")
    return slots


def refuse_position(file: TextFile | None) -> None:
    """In a game that starts from the beginning, where it would be ignored."""
    if file:
        raise Problem("rules.position: it is for a game that has begun. Add [under_way], or remove it.")
