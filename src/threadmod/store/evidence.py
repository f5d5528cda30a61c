"""Every revision seen of every post and PM. Nothing here is ever overwritten or deleted by an edit."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec import Struct

from threadmod.engine.roster import Account
from threadmod.reading.markup import read_html
from threadmod.store.database import Database


class Seen(Struct, frozen=True):
    """An entry in one of its revisions."""

    game: str
    kind: str
    id: int
    topic: int | None
    number: int
    author: str
    author_id: int | None
    time: datetime
    subject: str
    away: bool
    unrouted: bool
    closed_in: int | None
    arrival: int
    n: int
    hash: str
    html: str | None  # None once it is deleted.
    seen: datetime
    late: bool
    readings: tuple[str, ...]

    @property
    def key(self) -> str:
        return f"{self.kind} {self.id}"

    @property
    def text(self) -> str:
        return read_html(self.html or "").plain

    @property
    def said(self) -> str:
        return read_html(self.html or "").said


_JOINED = "SELECT * FROM entries e JOIN revisions r USING (game, kind, id)"
_SAME_ENTRY = "later.game = r.game AND later.kind = r.kind AND later.id = r.id AND later.n > r.n"
_LATEST = f"NOT EXISTS (SELECT 1 FROM revisions later WHERE {_SAME_ENTRY})"
_COUNTED = f"NOT r.late AND NOT EXISTS (SELECT 1 FROM revisions later WHERE {_SAME_ENTRY} AND NOT later.late)"
_NOT_OURS = "NOT (kind = 'post' AND EXISTS (SELECT 1 FROM drafts d WHERE d.game = e.game AND d.post = e.id))"


def content_hash(html: str) -> str:
    """Of the words and their styles. The HTML itself changes with "Today" in a quote, or a running countdown."""
    spans = [(span.text, int(span.style)) for span in read_html(html).spans]
    return hashlib.sha256(repr(spans).encode()).hexdigest()[:16]


def add(db: Database, game: str, kind: str, entry_id: int, html: str, seen: datetime, **fields: object) -> None:
    db.insert("entries", game=game, kind=kind, id=entry_id, **fields)
    db.insert("revisions", game=game, kind=kind, id=entry_id, n=1, hash=content_hash(html), html=html, seen=seen)


def revise(db: Database, old: Seen, html: str | None, seen: datetime, *, late: bool) -> None:
    digest = "deleted" if html is None else content_hash(html)
    db.insert(
        "revisions", game=old.game, kind=old.kind, id=old.id, n=old.n + 1, hash=digest, html=html, seen=seen, late=late
    )
    change(db, old, deleted=html is None)


def change(db: Database, entry: Seen, **changes: object) -> None:
    db.update("entries", {"game": entry.game, "kind": entry.kind, "id": entry.id}, **changes)


def revisions(db: Database, game: str, key: str) -> list[Seen]:
    """Oldest first. `key` is like "post 123"."""
    kind, _, entry_id = key.partition(" ")
    return db.all(Seen, f"{_JOINED} WHERE game = ? AND kind = ? AND id = ? ORDER BY n", game, kind, entry_id)


def latest(db: Database, game: str, key: str) -> Seen | None:
    return next(reversed(revisions(db, game, key)), None)


def last_post(db: Database, game: str, topic: int, *, back: int = 0, before: datetime | None = None) -> Seen | None:
    """The topic's last post, or the one `back` posts before it, or the last from `before` a time."""
    sql = "SELECT id FROM entries WHERE game = ?1 AND topic = ?2 AND NOT deleted AND (?3 IS NULL OR time < ?3)"
    post = db.value(f"{sql} ORDER BY id DESC LIMIT 1 OFFSET ?4", game, topic, before, back)
    return latest(db, game, f"post {post}") if post else None


def first_post(db: Database, game: str, topic: int) -> Seen | None:
    post = db.value(
        "SELECT id FROM entries WHERE game = ? AND topic = ? AND NOT deleted ORDER BY id LIMIT 1", game, topic
    )
    return latest(db, game, f"post {post}") if post else None


class Sighting(Struct, frozen=True):
    time: datetime
    away: bool


def last_post_by(db: Database, game: str, topic: int, accounts: Sequence[Account]) -> Sighting | None:
    """The latest from any of a slot's accounts that has not been replaced out."""
    sql = "SELECT time, away FROM entries WHERE game = ? AND topic = ? AND {} AND NOT deleted ORDER BY id DESC"
    by_name = "author_id IS NULL AND author = ? COLLATE NOCASE"  # Some forums show a guest no member ids.
    current = [each for each in accounts if each.until is None]
    posts = [db.first(Sighting, sql.format("author_id = ?"), game, topic, each.id) for each in current]
    posts += [db.first(Sighting, sql.format(by_name), game, topic, each.name) for each in current]
    return max(filter(None, posts), key=lambda post: post.time, default=None)


def take_unnoticed(db: Database, game: str) -> Iterator[Seen]:
    """What others wrote that has not been through here before. A PM waits until its game is known."""
    fresh = "game = ? AND NOT noticed AND NOT unrouted"
    source = "entries e INDEXED BY entries_unnoticed CROSS JOIN revisions r USING (game, kind, id)"
    yield from db.each(Seen, f"SELECT * FROM {source} WHERE {fresh} AND {_COUNTED} AND {_NOT_OURS} ORDER BY time", game)
    db.run(f"UPDATE entries INDEXED BY entries_unnoticed SET noticed = 1 WHERE {fresh}", game)


def posts_from(db: Database, game: str, topic: int, first_id: int) -> list[int]:
    sql = "SELECT id FROM entries WHERE game = ? AND topic = ? AND id >= ? AND NOT deleted ORDER BY id"
    return db.column(sql, game, topic, first_id)


def numbers_from(db: Database, game: str, topic: int, first_id: int) -> list[int]:
    sql = "SELECT number FROM entries WHERE game = ? AND topic = ? AND id >= ? AND NOT deleted ORDER BY number"
    return db.column(sql, game, topic, first_id)


def last_arrival(db: Database, game: str) -> int:
    return int(db.value("SELECT coalesce(max(arrival), 0) FROM revisions WHERE game = ?", game))


def count_arrived(db: Database, game: str, after: int) -> int:
    return int(db.value("SELECT count(*) FROM revisions WHERE game = ? AND arrival > ?", game, after))


def last_time(db: Database, game: str) -> datetime | None:
    time = db.value("SELECT max(time) FROM entries WHERE game = ?", game)
    return datetime.fromisoformat(time) if time else None


def arrived_after(db: Database, game: str, arrival: int) -> Iterator[Seen]:
    sql = "SELECT * FROM revisions r CROSS JOIN entries e USING (game, kind, id) WHERE game = ? AND arrival > ?"
    return db.each(Seen, f"{sql} AND {_NOT_OURS} ORDER BY time, kind, id", game, arrival)


def since(db: Database, game: str, time: datetime, *, with_late_edits: bool = False) -> Iterator[Seen]:
    """What others wrote from `time` on, in order, each in the revision that counts."""
    revision = _LATEST if with_late_edits else _COUNTED
    sql = f"{_JOINED} WHERE game = ? AND time >= ? AND {revision} AND {_NOT_OURS} ORDER BY time, kind, id"
    return db.each(Seen, sql, game, time)


def with_readings(db: Database, game: str) -> Iterator[Seen]:
    return db.each(Seen, f"{_JOINED} WHERE game = ? AND readings != '[]' AND {_COUNTED} ORDER BY time, kind, id", game)


def read_in(db: Database, game: str, seq: int) -> Iterator[Seen]:
    """A closed phase's PMs and orders, and those of its posts in which something was read."""
    sql = f"{_JOINED} WHERE game = ? AND closed_in = ? AND (readings != '[]' OR kind != 'post') AND {_COUNTED}"
    return db.each(Seen, f"{sql} ORDER BY time, kind, id", game, seq)


def posts_read_after(db: Database, game: str, topic: int, number: int) -> Iterator[Seen]:
    sql = f"{_JOINED} WHERE game = ? AND topic = ? AND number > ? AND readings != '[]' AND {_COUNTED} ORDER BY id"
    return db.each(Seen, sql, game, topic, number)


def set_readings(db: Database, game: str, key: str, n: int, readings: Sequence[str]) -> None:
    sql = "UPDATE revisions SET readings = ?1 WHERE game = ?2 AND kind = ?3 AND id = ?4 AND n = ?5 AND readings != ?1"
    db.run(sql, list(readings), game, *key.split(), n)


def count_late_edits(db: Database, game: str, key: str) -> None:
    db.run("UPDATE revisions SET late = 0 WHERE game = ? AND kind = ? AND id = ?", game, *key.split())


def mark_closed(db: Database, game: str, key: str, seq: int) -> None:
    db.run("UPDATE entries SET closed_in = ? WHERE game = ? AND kind = ? AND id = ?", seq, game, *key.split())


def set_aside(db: Database, game: str, topic: int) -> None:
    """A topic's posts stop counting, but for those that a closed phase rests on."""
    db.update("entries", {"game": game, "topic": topic, "closed_in": None}, unrouted=True)


def rename_author(db: Database, game: str, old: str, new: str) -> None:
    """Where there is no member id, only the name says whose an entry is."""
    sql = "UPDATE entries SET author = ? WHERE game = ? AND author_id IS NULL AND author = ? COLLATE NOCASE"
    db.run(sql, new, game, old)


def dropped_topics_in(db: Database, game: str, seq: int) -> list[int]:
    """Those in which a closed phase read something, and that are no longer the game's."""
    sql = "SELECT DISTINCT topic FROM entries WHERE game = ?1 AND closed_in = ?2 AND kind = 'post'"
    return db.column(f"{sql} AND topic NOT IN (SELECT topic FROM topics WHERE game = ?1)", game, seq)


def unclaimed_since(
    db: Database, game: str, topic: int, time: datetime, author_id: int | None, names: Sequence[str]
) -> list[Seen]:
    """The posts of an account, or of anyone with one of these names, that no draft is known to have made."""
    sql = "SELECT id FROM entries e INDEXED BY {} WHERE game = ? AND topic = ? AND {} = ? AND NOT deleted AND time >= ?"
    sql += f" AND {_NOT_OURS}"
    folded = {name.casefold() for name in names}
    posts = set(db.column(sql.format("entries_by_author", "author_id"), game, topic, author_id, time))
    for author in _authors(db, game, topic):
        if author.casefold() in folded:
            posts.update(db.column(sql.format("entries_by_name", "author"), game, topic, author, time))
    return [seen for post in sorted(posts) if (seen := latest(db, game, f"post {post}"))]


def _authors(db: Database, game: str, topic: int) -> list[str]:
    """It hops from one name to the next in the index, where DISTINCT would visit every post."""
    following = "SELECT min(author) FROM entries WHERE game = ?1 AND topic = ?2 AND NOT deleted AND author > name"
    hops = f"WITH RECURSIVE names(name) AS (SELECT '' UNION ALL SELECT ({following}) FROM names WHERE name NOT NULL)"
    return db.column(f"{hops} SELECT name FROM names WHERE name != ''", game, topic)


def pms_from(db: Database, game: str, since: datetime) -> list[Seen]:
    return db.all(Seen, f"{_JOINED} WHERE game = ? AND kind = 'PM' AND time >= ? ORDER BY time, id", game, since)


def unclaimed_posts(db: Database, game: str, topic: int, author_id: int | None, after: int) -> list[Seen]:
    """An account's posts, as first seen, that no draft is known to have made."""
    sql = f"{_JOINED} WHERE game = ? AND topic = ? AND author_id = ? AND id > ? AND n = 1 AND {_NOT_OURS}"
    return db.all(Seen, sql, game, topic, author_id, after)
