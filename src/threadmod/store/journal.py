"""Which rows some work changed, and putting them back. No ruling, not even a plug-in's, needs an inverse written."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from threadmod.store.database import Database

Row = dict[str, Any]

_TABLES = (
    "games", "phases", "closings", "topics", "entries", "revisions", "rulings", "questions", "notes", "drafts",
    "absences", "memos",
)  # fmt: skip
_NEVER_PUT_BACK = {"generation", "snapshot", "image"}


class Change(Struct, frozen=True):
    """With both `before` and `after`, they hold only the columns that differ. JSON columns are held as text."""

    table: str
    key: Row
    before: Row | None  # None: the row was added.
    after: Row | None  # None: it was deleted.

    def overlaps(self, other: "Change") -> bool:
        if (self.table, self.key) != (other.table, other.key):
            return False
        return not (self.before and self.after and other.before and other.after) or any(
            column in other.after for column in self.after
        )


class _Table:
    def __init__(self, db: Database, name: str) -> None:
        info = db.run(f"PRAGMA main.table_info({name})").fetchall()
        self.db, self.name = db, name
        self.keys = [column["name"] for column in info if column["pk"]] or ["rowid"]
        self.columns = [each["name"] for each in info if each["name"] not in (*_NEVER_PUT_BACK, *self.keys)]

    def watch(self) -> None:
        for event, row in (("INSERT", "NEW"), ("UPDATE", "OLD"), ("DELETE", "OLD")):
            values = ", ".join(f"{row}.{each}" for each in self.keys + (self.columns if row == "OLD" else []))
            self.db.run(
                f"""CREATE TEMP TRIGGER journal_{event}_{self.name} AFTER {event} ON main.{self.name}
                    BEGIN SELECT journal('{self.name}', {values}); END"""
            )

    def stop_watching(self) -> None:
        for event in ("INSERT", "UPDATE", "DELETE"):
            self.db.run(f"DROP TRIGGER temp.journal_{event}_{self.name}")


def is_recording(db: Database) -> bool:
    return bool(db.value("SELECT 1 FROM sqlite_temp_master WHERE type = 'trigger' AND name LIKE 'journal%'"))


@contextmanager
def recording(db: Database) -> Iterator[list[Change]]:
    """One transaction. The list is filled at its end, with the net change to each row."""
    tables = {name: _Table(db, name) for name in _TABLES}
    first_seen: dict[tuple[str, tuple[Any, ...]], Row | None] = {}
    changes: list[Change] = []

    def note(name: str, *values: Any) -> None:
        size = len(tables[name].keys)
        first_seen.setdefault(
            (name, values[:size]), dict(zip(tables[name].columns, values[size:], strict=False)) or None
        )

    db.connection.create_function("journal", -1, note)
    db.run("PRAGMA recursive_triggers = ON")  # Or a row that is replaced is not seen to go.
    with db.transaction():
        for table in tables.values():
            table.watch()
        try:
            yield changes
        finally:
            if is_recording(db):  # SQLite has rolled back by itself after some faults.
                for table in tables.values():
                    table.stop_watching()
        for (name, values), before in first_seen.items():
            key = dict(zip(tables[name].keys, values, strict=True))
            after = row(db, name, key, tables[name].columns)
            if before and after:
                differ = [column for column in after if before[column] != after[column]]
                before, after = ({column: each[column] for column in differ} for each in (before, after))
            if before != after:
                changes.append(Change(name, key, before, after if before else {}))


def row(db: Database, table: str, key: Row, columns: Sequence[str]) -> Row | None:
    listed = ", ".join(f"+{column}" for column in columns)  # An expression is not decoded by its column's type.
    found = db.run(f"SELECT {listed} FROM {table} WHERE {_matching(key)}", *key.values()).fetchone()
    return dict(zip(columns, found, strict=True)) if found else None


def put_back(db: Database, change: Change) -> None:
    """A value that something else has changed again since is left as it now is."""
    table, key = change.table, change.key
    if change.before is None:
        db.run(f"DELETE FROM {table} WHERE {_matching(key)}", *key.values())
    elif change.after is None:
        whole = key | change.before
        marks = ", ".join("?" * len(whole))
        db.run(f"INSERT OR IGNORE INTO {table} ({', '.join(whole)}) VALUES ({marks})", *whole.values())
    else:
        for column, value in change.before.items():
            db.update(table, key | {column: change.after[column]}, **{column: value})


def without_change(before: Any, after: Any, now: Any) -> Any:
    """JSON data as it now is, less the step from `before` to `after`.

    A record that the step renamed goes back whole: a member id that was learnt since belongs to the other name.
    """
    if before == after:
        return now
    if all(isinstance(each, dict) for each in (before, after, now)) and before.get("name") == after.get("name"):
        kept = [key for key in now | before if key in before or key not in after]
        return {key: without_change(before.get(key), after.get(key), now.get(key)) for key in kept}
    if all(isinstance(each, list) for each in (before, after, now)) and len(before) == len(after) <= len(now):
        return [*map(without_change, before, after, now), *now[len(after) :]]
    return before


def _matching(key: Row) -> str:
    return " AND ".join(f"{column} = ?" for column in key)
