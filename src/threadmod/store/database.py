"""The connection, its transactions, and the migrations that bring an older file up to date."""

import fcntl
import os
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec

from threadmod.errors import Problem

T = TypeVar("T")

FILE_NAME = "threadmod.sqlite"
LOCK_NAME = "daemon.lock"
ROUND_LOCK_NAME = "round.lock"
SMALL_CACHE = "PRAGMA cache_size = -256"  # KB. The system caches the file too, and a backup opens three connections.
MIGRATIONS = tuple(sorted((Path(__file__).parent / "migrations").glob("*.sql")))

sqlite3.register_converter("JSON", msgspec.json.decode)


class Database:
    """It keeps the rollback journal: before SQLite 3.51.3, two processes can corrupt a file in WAL mode."""

    def __init__(self, path: Path, migrations: Sequence[Path] = MIGRATIONS) -> None:
        self.path = path
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():  # Opening and closing the file would drop the locks of other connections in this process.
            path.touch(mode=0o600)
        elif path.stat().st_mode & 0o077:  # It was copied here by hand. Its journal takes the same mode.
            path.chmod(0o600)
        self.connection = sqlite3.connect(
            path, timeout=60, isolation_level=None, detect_types=sqlite3.PARSE_DECLTYPES, check_same_thread=False
        )
        self.connection.row_factory = sqlite3.Row
        try:
            self.connection.execute("PRAGMA foreign_keys = ON")
            self.connection.execute(SMALL_CACHE)
            self._migrate(migrations)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock at once, so what is read inside stays true. An inner one joins the outer."""
        if self.connection.in_transaction:
            yield
            return
        self.connection.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.connection.execute("COMMIT")
        finally:
            self.connection.rollback()

    def run(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self.connection.execute(sql, [_stored(value) for value in values])

    def each(self, shape: type[T], sql: str, *values: object) -> Iterator[T]:
        return (msgspec.convert(dict(row), shape, strict=False) for row in self.run(sql, *values))

    def all(self, shape: type[T], sql: str, *values: object) -> list[T]:
        return list(self.each(shape, sql, *values))

    def first(self, shape: type[T], sql: str, *values: object) -> T | None:
        return next(self.each(shape, f"{sql} LIMIT 1", *values), None)

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def value(self, sql: str, *values: object) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def insert(self, table: str, **values: object) -> int:
        marks = ", ".join("?" * len(values))
        return self.run(f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})", *values.values()).lastrowid or 0

    def update(self, table: str, where: Mapping[str, object], **changes: object) -> bool:
        """Whether any row matched."""
        assignments = ", ".join(f"{column} = ?" for column in changes)
        conditions = " AND ".join(f"{column} IS ?" for column in where)
        sql = f"UPDATE {table} SET {assignments} WHERE {conditions}"
        return self.run(sql, *changes.values(), *where.values()).rowcount > 0

    def copy_to(self, path: Path) -> None:
        """A consistent copy, even while another process writes. It appears whole or not at all."""
        partial = path.with_name(f".{path.name}.{os.getpid()}")
        partial.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(partial)) as copy:
                copy.execute(SMALL_CACHE)
                self.connection.backup(copy)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def _migrate(self, migrations: Sequence[Path]) -> None:
        version = self.value("PRAGMA user_version")
        if version > len(migrations):
            raise Problem(f"{self.path} was written by a newer threadmod (format {version}). Upgrade to open it.")
        if version == len(migrations):
            return
        if version:
            self.copy_to(self.path.with_name(f"{self.path.name}.format-{version}"))
        self.connection.create_function("replace_pattern", 3, lambda text, old, new: re.sub(old, new, text))
        with self.transaction():
            for step in migrations[self.value("PRAGMA user_version") :]:
                for statement in _statements(step.read_text(encoding="utf-8")):
                    self.run(statement)
            self.run(f"PRAGMA user_version = {len(migrations)}")


@contextmanager
def between_rounds(state: Path) -> Iterator[None]:
    """The daemon holds this through each round, so that a restore never swaps a game from under it."""
    with private_file(state / ROUND_LOCK_NAME) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def private_file(path: Path) -> BinaryIO:
    return os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb")


def _statements(script: str) -> Iterator[str]:
    """One at a time, because `executescript` would commit the transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


def _stored(value: object) -> object:
    if isinstance(value, str):
        return value.rstrip("\0")  # So that a text which ends in one is a sure sign of damage.
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="microseconds")
    if isinstance(value, msgspec.Struct | tuple | list | dict):
        return msgspec.json.encode(value).decode()
    return value
