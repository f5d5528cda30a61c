"""Reading a game's thread and private topics into the store."""

from collections.abc import Sequence
from datetime import datetime

import msgspec

from threadmod.clerk import edits
from threadmod.clerk.game import Game
from threadmod.daemon.connection import Connection
from threadmod.forums.model import Post
from threadmod.store import evidence, games
from threadmod.store.evidence import Seen


def readable(game: Game) -> list[games.Topic]:
    return [topic for topic in games.topics(game.db, game.name) if game.reads(topic)]


def read_new(game: Game, line: Connection, *, back: int = 0) -> None:
    """What is new in each topic, and `back` older posts in case they have been edited."""
    for topic in readable(game):
        _read(game, line, topic.topic, evidence.last_post(game.db, game.name, topic.topic, back=back))


def reread(game: Game, line: Connection, since: datetime) -> datetime:
    """Edits and deletions show only on rereading. Returns when it began, by the forum's clock."""
    times = []
    for topic in readable(game):
        start = evidence.last_post(game.db, game.name, topic.topic, before=since)
        times.append(_read(game, line, topic.topic, start))
        games.change_topic(game.db, game.name, topic.topic, reread=times[-1])
    return min(times, default=line.now())


def learn_member(game: Game, member_id: int | None, name: str) -> None:
    """Accounts are listed by name, and known by member id from first sight."""
    roster = game.roster
    if member_id is not None and (updated := roster.having_seen(member_id, name, game.clock.now())) != roster:
        games.change(game.db, game.name, roster=updated)
        games.recompute(game.db, game.name)


def _read(game: Game, line: Connection, topic: int, start: Seen | None) -> datetime:
    since = msgspec.convert(start, Post, from_attributes=True) if start else None
    present: set[int] = set()
    with line.reading() as reading:
        for page in line.forum.read_thread(topic, since):
            present.update(post.id for post in page.posts)
            with game.db.transaction():
                store(game, topic, page.posts)
                games.change_topic(game.db, game.name, topic, title=page.title, locked=page.locked)
    with game.db.transaction():
        first = min([*present, start.id]) if start else 0
        gone = [post for post in evidence.posts_from(game.db, game.name, topic, first) if post not in present]
        deleted = [evidence.latest(game.db, game.name, f"post {post}") for post in gone]
        edits.record_changes(game, [(old, None) for old in deleted if old])
        games.change_topic(game.db, game.name, topic, read_to=reading.began)
    return reading.began


def store(game: Game, topic: int, posts: Sequence[Post]) -> None:
    """Call it inside a transaction."""
    for author_id, author in {post.author_id: post.author for post in posts}.items():
        learn_member(game, author_id, author)
    changes: list[tuple[Seen, str | None]] = []
    for post in posts:
        old = evidence.latest(game.db, game.name, f"post {post.id}")
        if old is None:
            evidence.add(
                game.db,
                game.name,
                "post",
                post.id,
                post.html,
                game.clock.now(),
                topic=topic,
                number=post.number,
                author=post.author,
                author_id=post.author_id,
                time=post.time,
                away=post.away,
            )
            continue
        if (old.number, old.away) != (post.number, post.away):
            evidence.change(game.db, old, number=post.number, away=post.away)
        if old.html != post.html and old.hash != evidence.content_hash(post.html):
            changes.append((old, post.html))
    if changes:
        edits.record_changes(game, changes)
