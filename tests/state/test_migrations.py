import sqlite3
from contextlib import closing

import pytest

from threadmod.errors import Problem
from threadmod.store.database import MIGRATIONS, Database

TODAY = len(MIGRATIONS)


@pytest.fixture
def path(tmp_path):
    with closing(Database(tmp_path / "state.sqlite")) as db:
        db.insert("accounts", site="bay12", account="Mod")
    return db.path


def with_step(folder, sql):
    (folder / "next.sql").write_text(sql)
    return [*MIGRATIONS, folder / "next.sql"]


def layout(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0], list(connection.iterdump())


def test_migrations_are_numbered_without_a_gap():
    assert [step.name[:4] for step in MIGRATIONS] == [f"{number:03}-" for number in range(1, TODAY + 1)]


@pytest.mark.parametrize("version", range(1, TODAY + 1))
def test_every_earlier_format_ends_up_like_a_new_file(tmp_path, version):
    Database(tmp_path / "old", MIGRATIONS[:version]).close()
    for name in ("old", "new"):
        Database(tmp_path / name).close()
    assert layout(tmp_path / "old") == layout(tmp_path / "new")


def test_the_file_is_backed_up_before_it_is_changed(path):
    before = layout(path)
    with closing(Database(path, with_step(path.parent, "UPDATE accounts SET account = 'Changed';\n"))) as db:
        assert (db.value("PRAGMA user_version"), db.value("SELECT account FROM accounts")) == (TODAY + 1, "Changed")
    copy = path.with_name(f"{path.name}.format-{TODAY}")
    assert layout(copy) == before
    assert copy.stat().st_mode & 0o077 == 0


def test_a_migration_that_fails_half_way_changes_nothing(path):
    before = layout(path)
    steps = with_step(path.parent, "CREATE TABLE more (x);\nDELETE FROM accounts;\nDROP TABLE nowhere;\n")
    with pytest.raises(sqlite3.OperationalError):
        Database(path, steps)
    assert layout(path) == before


def test_a_newer_file_is_refused_and_left_alone(path):
    Database(path, with_step(path.parent, "CREATE TABLE more (x);\n")).close()
    before = path.read_bytes()
    with pytest.raises(Problem, match="newer threadmod"):
        Database(path)
    assert path.read_bytes() == before
