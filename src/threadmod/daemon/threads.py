"""Reading a game's thread and private topics into the store."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

import msgspec

from threadmod.clerk import edits
from threadmod.clerk.game import Game
from threadmod.daemon.connection import Connection
from threadmod.errors import Problem
from threadmod.forums.errors import Missing
from threadmod.forums.model import Page, Post, ServesSinglePosts
from threadmod.forums.oversized import LEFT_OUT
from threadmod.store import evidence, games
from threadmod.store.evidence import Seen


class Progress(NamedTuple):
    """Of a reread of the game thread that began with a few posts, and may have something to send on the way."""

    began: datetime
    seen: set[int]
    has_news: Callable[[], bool]
    send: Callable[[], None]


def readable(game: Game) -> list[games.Topic]:
    return [topic for topic in games.topics(game.db, game.name) if game.reads(topic)]


def read_new(game: Game, line: Connection, *, back: int = 0) -> None:
    """What is new in each topic, and `back` older posts in case they have been edited."""
    for topic in readable(game):
        _read(game, line, topic.topic, evidence.last_post(game.db, game.name, topic.topic, back=back))


def catch_up(game: Game, line: Connection, since: datetime) -> None:
    """What is new, and all from `since` of a private topic that has only just been made or named."""
    for topic in readable(game):
        unread = topic.reread is None
        start = evidence.last_post(game.db, game.name, topic.topic, before=since if unread else None)
        began = _read(game, line, topic.topic, start)
        if unread:
            games.change_topic(game.db, game.name, topic.topic, reread=began)


def reread(game: Game, line: Connection, since: datetime, progress: Progress | None = None) -> datetime:
    """Edits and deletions show only on rereading. Returns when it began, by the forum's clock."""
    times = []
    for topic in readable(game):
        start = evidence.last_post(game.db, game.name, topic.topic, before=since)
        begun = progress if topic.chat is None else None
        read = _read(game, line, topic.topic, start, begun)
        times.append(begun.began if begun else read)
        games.change_topic(game.db, game.name, topic.topic, reread=times[-1])
    return min(times, default=line.now())


def reread_posts(game: Game, line: Connection, ids: Collection[int]) -> set[int]:
    """Some of the game thread's. Returns the ids of all the posts that came with them."""
    forum, seen, changed = line.forum, set[int](), []
    for wanted in sorted(ids):
        if wanted in seen or not (stored := evidence.latest(game.db, game.name, f"post {wanted}")):
            continue
        if isinstance(forum, ServesSinglePosts):
            page = forum.page_with(game.topic, _as_post(stored))
        else:
            page = next(forum.read_thread(game.topic, _as_post(stored)))
        seen.update(post.id for post in page.posts)
        with game.db.transaction():
            changed += _add_new(game, game.topic, page.posts)
        if wanted not in seen:  # Only reading on from where it was can prove that it is gone.
            _read(game, line, game.topic, stored)
    with game.db.transaction():
        _record(game, changed)
    return seen


def learn_member(game: Game, member_id: int | None, name: str) -> None:
    """Accounts are listed by name, and known by member id from first sight."""
    roster = game.roster
    if member_id is not None and (updated := roster.having_seen(member_id, name, game.clock.now())) != roster:
        games.change(game.db, game.name, roster=updated)
        games.recompute(game.db, game.name)


def _read(game: Game, line: Connection, topic: int, start: Seen | None, progress: Progress | None = None) -> datetime:
    """Edits are recorded together at the end, since weighing a late one costs as much as weighing them all."""
    newest = evidence.last_post(game.db, game.name, topic)
    present: set[int] = set()
    changed: list[Post] = []
    seen = progress.seen if progress else set()
    with _blaming_the_file(game, topic), line.reading() as reading:
        for page in _pages(game, line, topic, start, seen):
            present.update(post.id for post in page.posts)
            with game.db.transaction():
                changed += _add_new(game, topic, page.posts)
                games.change_topic(game.db, game.name, topic, title=page.title, locked=page.locked)
            if progress and not page.last and progress.has_news():
                with game.db.transaction():
                    _record(game, changed)
                changed = []
                progress.send()
    with game.db.transaction():
        stored = evidence.posts_from(game.db, game.name, topic, min([*present, start.id]) if start else 0)
        gone = [post for post in stored if newest and post <= newest.id and post not in present and post not in seen]
        _record(game, changed, gone)
        games.change_topic(game.db, game.name, topic, read_to=reading.began)
    return reading.began


@contextmanager
def _blaming_the_file(game: Game, topic: int) -> Iterator[None]:
    """`status` shows this, so it leaves out the chat's name, which can tell of a role."""
    try:
        yield
    except Missing as error:
        if topic not in game.given_topics().values():
            raise
        remedy = f"Correct it under [chats] in the game file, or let {game.settings.account} into it."
        raise Problem(f"Topic {topic} cannot be read ({error}). {remedy}") from None


def _pages(game: Game, line: Connection, topic: int, start: Seen | None, seen: set[int]) -> Iterator[Page]:
    """From `start` to the end, jumping any page of which every post has been `seen`."""
    while True:
        for page in line.forum.read_thread(topic, _as_post(start) if start else None):
            yield page
            ahead = evidence.posts_from(game.db, game.name, topic, page.posts[-1].id + 1) if seen else []
            known = len(list(takewhile(seen.__contains__, ahead)))
            if not page.last and known >= game.site.posts_per_page:
                start = evidence.latest(game.db, game.name, f"post {ahead[min(known, len(ahead) - 1)]}")
                break
        else:
            return


def _as_post(stored: Seen) -> Post:
    return msgspec.convert(stored, Post, from_attributes=True)


def store(game: Game, topic: int, posts: Sequence[Post]) -> None:
    """Call it inside a transaction."""
    _record(game, _add_new(game, topic, posts))


def _record(game: Game, edited: Sequence[Post], gone: Sequence[int] = ()) -> None:
    bodies = {post.id: post.html for post in edited} | dict.fromkeys(gone)
    stored = [old for post in bodies if (old := evidence.latest(game.db, game.name, f"post {post}"))]
    changes = [(old, html) for old in stored if old.html != (html := bodies[old.id])]
    if changes:
        edits.record_changes(game, changes, {post.id: post.last_edit for post in edited if post.last_edit})


def _add_new(game: Game, topic: int, posts: Sequence[Post]) -> list[Post]:
    """Returns those that have been edited. One that was left out of a page stays as it was last read."""
    for author_id, author in {post.author_id: post.author for post in posts}.items():
        learn_member(game, author_id, author)
    edited = []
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
            if post.html == LEFT_OUT:
                edits.name_as_left_out(game, post.author, game.link("post", topic=topic, post=post.id))
            continue
        if old.author_id is None and post.author_id is not None:  # It was first read as a guest, under its old name.
            evidence.change(game.db, old, author_id=post.author_id)
            if not game.roster.knows(post.author_id, post.author):
                learn_member(game, post.author_id, old.author)
                learn_member(game, post.author_id, post.author)
        if (old.number, old.away) != (post.number, post.away):
            evidence.change(game.db, old, number=post.number, away=post.away)
        if post.html not in (old.html, LEFT_OUT) and old.hash != evidence.content_hash(post.html):
            edited.append(post)
    return edited
