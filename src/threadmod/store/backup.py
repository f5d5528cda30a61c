"""Backups and exported games. Each is one SQLite file in the store's own format, which also carries a few files."""

import gzip
import os
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from threadmod.errors import Problem
from threadmod.store import chores, games
from threadmod.store.chores import EDITS_FORGOTTEN
from threadmod.store.database import FILE_NAME, SMALL_CACHE, Database
from threadmod.store.health import Damaged

FOLDERS = ("games", "sites")
"""What a backup takes besides the database. Passwords and cookies are elsewhere."""

_GZIP = b"\x1f\x8b"


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """Where to put a working copy, so that it stays as private as the state folder."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".copy-", dir=folder) as made:
        yield Path(made) / FILE_NAME


@contextmanager
def opened(file: Path, state: Path) -> Iterator[Database]:
    """A working copy of a backup, brought up to today's format. The file itself is never changed."""
    with scratch(state) as path:
        if not (_unpack(file, path) and is_sound(path)):
            raise Problem(f"{file} is damaged, or was not written by threadmod. Nothing was changed.")
        try:
            copy = Database(path)
        except Problem as problem:
            raise Problem(str(problem).replace(str(path), str(file))) from None
        with closing(copy):
            yield copy


def _unpack(file: Path, path: Path) -> bool:
    with file.open("rb") as given, path.open("wb") as copy:
        try:
            shutil.copyfileobj(gzip.GzipFile(fileobj=given) if given.peek(2).startswith(_GZIP) else given, copy)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            return False
    return True


def write(db: Database, file: Path) -> None:
    """Raises `Damaged`, and leaves no file, unless what was written can be restored."""
    with _with_files(db, db.path.parent) as copy:
        copy.copy_to(file)
    if not is_sound(file):
        file.unlink()
        raise Damaged("the backup did not pass its check")


def write_packed(db: Database, file: Path) -> None:
    """The same, compressed at the quickest setting."""
    with _with_files(db, file.parent) as copy:
        insist_on_sound(copy.path)
        packed = copy.path.with_suffix(".gz")
        packed.touch(mode=0o600)
        with copy.path.open("rb") as plain, packed.open("wb") as raw:
            with gzip.GzipFile(fileobj=raw, mode="wb", compresslevel=1) as packing:
                shutil.copyfileobj(plain, packing)
            raw.flush()
            os.fsync(raw.fileno())
        packed.replace(file)


@contextmanager
def _with_files(db: Database, folder: Path) -> Iterator[Database]:
    state = db.path.parent
    with scratch(folder) as path:
        db.copy_to(path)
        with closing(Database(path)) as copy:
            carry(copy, {name: data for each in FOLDERS for name, data in files_in(state / each, each)})
            yield copy


def files_in(folder: Path, under: str, pattern: str = "*") -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob(pattern)):
        if path.is_file():
            yield f"{under}/{path.relative_to(folder).as_posix()}", path.read_bytes()


def insist_on_sound(path: Path) -> None:
    if path.exists() and not is_sound(path):
        raise Damaged("it did not pass its check")


def is_sound(path: Path) -> bool:
    with closing(sqlite3.connect(path, timeout=60)) as connection:
        try:
            connection.execute(SMALL_CACHE)
            connection.execute("SELECT seed, snapshot FROM games")
            return connection.execute("PRAGMA integrity_check").fetchone()[0] == "ok" and not _has_holes(connection)
        except sqlite3.DatabaseError:
            return False


def _has_holes(connection: sqlite3.Connection) -> bool:
    """SQLite's own check looks at how pages are linked, and so passes a long text whose last page is wiped."""
    columns = """SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
                 WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite_%' AND c.type IN ('TEXT', 'JSON')"""
    for table, column in connection.execute(columns).fetchall():
        ends_in_zero = f"""substr(CAST("{column}" AS BLOB), -1) = x'00'"""
        if connection.execute(f'SELECT 1 FROM "{table}" WHERE {ends_in_zero} LIMIT 1').fetchone():
            return True
    return False


def carry(copy: Database, files: Mapping[str, bytes]) -> None:
    with copy.transaction():
        copy.run("CREATE TABLE carried_files (path TEXT PRIMARY KEY, content BLOB NOT NULL)")
        for path, content in files.items():
            copy.insert("carried_files", path=path, content=content)


def carried(copy: Database) -> dict[str, bytes]:
    """A plain copy of the database, such as the one made before a migration, carries none."""
    if "carried_files" not in _tables(copy):
        return {}
    return {row["path"]: row["content"] for row in copy.run("SELECT * FROM carried_files")}


@contextmanager
def copying(source: Database, target: Database) -> Iterator[None]:
    """One transaction, inside which `copy_game` and `copy_account` can be used on `target`."""
    target.run("ATTACH ? AS source", str(source.path))
    try:
        with target.transaction():
            target.run("PRAGMA defer_foreign_keys = ON")
            yield
    finally:
        target.run("DETACH source")


def copy_game(db: Database, game: str) -> None:
    """Replace every row of a game. Serial numbers are given afresh, so that none seen in `review` changes meaning."""
    generation = db.value("SELECT generation FROM main.games WHERE game = ?", game) or 0
    for table in _tables(db):
        columns = _columns(db, table)
        if "game" in columns:
            listed = ", ".join(columns)
            db.run(f"DELETE FROM main.{table} WHERE game = ?", game)
            rows = f"SELECT {listed} FROM source.{table} WHERE game = ? ORDER BY rowid"
            db.run(f"INSERT INTO main.{table} ({listed}) {rows}", game)
    db.run("DELETE FROM main.acts WHERE game = ?", game)  # They name rows by the old numbers.
    db.run("UPDATE main.games SET generation = max(generation, ?) + 1 WHERE game = ?", generation, game)


def copy_account(db: Database, site: str, account: str) -> None:
    """PMs that came after the backup count as unread again. What is known of the site's health stays."""
    whose = "WHERE site = ? AND account = ?"
    db.run(f"INSERT OR IGNORE INTO main.accounts SELECT * FROM source.accounts {whose}", site, account)
    db.run(f"DELETE FROM main.seen_pms {whose}", site, account)
    db.run(f"INSERT INTO main.seen_pms SELECT * FROM source.seen_pms {whose}", site, account)


def mark_restored(db: Database, game: str) -> None:
    """Pause a game, and distrust all that it knows of the forum since it last read it."""
    record = games.get(db, game)
    last_read = games.topics(db, game)[0].read_to
    games.change(db, game, paused=True, trouble=None, restored=record.restored or last_read or record.started)
    db.update("topics", {"game": game}, read_to=None, reread=None)
    chores.remember(db, game, EDITS_FORGOTTEN, [True])
    db.run("UPDATE drafts SET attempt = NULL WHERE game = ? AND status IN ('draft', 'approved', 'failed')", game)


def _tables(db: Database) -> list[str]:
    return db.column("SELECT name FROM main.sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")


def _columns(db: Database, table: str) -> list[str]:
    """All but a serial number."""
    columns = db.run(f"PRAGMA main.table_info({table})").fetchall()
    keys = [column for column in columns if column["pk"]]
    serial = keys[0]["name"] if len(keys) == 1 and keys[0]["type"] == "INTEGER" else None
    return [column["name"] for column in columns if column["name"] != serial]
