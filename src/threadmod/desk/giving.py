"""What the moderator gives threadmod in place of its own reading: pasted PMs and saved pages."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from threadmod.clerk import edits, pasted, silence
from threadmod.clerk.game import Game
from threadmod.clerk.updater import Updater
from threadmod.daemon import inbox, threads
from threadmod.desk.acts import moment
from threadmod.desk.readings import readings_of
from threadmod.desk.times import read_time
from threadmod.errors import Problem, about
from threadmod.files import larger_than
from threadmod.forums import software_of, topic_of
from threadmod.forums.model import Message, Page, Post
from threadmod.forums.session import MAX_PAGE_BYTES
from threadmod.reading.markup import read_bbcode
from threadmod.store import chores, evidence, games, intray

IN_TIME = "in time"
_PAGES_KEY = "pages given"
_CLOCKS_DIFFER = timedelta(minutes=10)


class Saved(NamedTuple):
    name: str
    content: bytes


def has_ended(game: Game) -> bool:
    """If so, when a pasted PM was sent decides whether it counts."""
    phase = game.phase
    return not phase.closed and phase.has_ended(game.clock.now())


def paste(game: Game, player: str, bbcode: str, *, sent: str = "", subject: str = "") -> str:
    """`sent` is a time, `IN_TIME`, or empty for now. Returns what was made of it."""
    bbcode = bbcode.replace("\r\n", "\n").removeprefix("\ufeff").strip()
    if len(bbcode) > game.site.post_length:
        raise Problem(f"That has {len(bbcode)} characters, and a PM at most {game.site.post_length}.")
    if not read_bbcode(bbcode).said.strip():
        raise Problem("That has no words of the player's own, so nothing was entered.")
    with game.db.transaction():
        if game.record.result:
            raise Problem(f"{game.name} is over.")
        Updater(game).update()
        slot, sent = (
            game.roster.find(player),
            IN_TIME if sent.lower().replace("-", " ").split() == IN_TIME.split() else sent.strip(),
        )
        dated = sent not in ("", IN_TIME)
        time = _time_given(game, sent) if dated else _time_taken(game, in_time=sent == IN_TIME)
        seen, is_new = pasted.add(game, slot, bbcode, subject.strip(), time, dated=dated)
        if not is_new:
            hint = "" if dated else " If they sent it again, say when."
            return f"threadmod has that PM from {seen.author} already, so nothing changed.{hint}"
        game.log(f"Pasted a PM from {seen.author}, as of {game.when(time)}.", secret=True)
        games.recompute(game.db, game.name)
        Updater(game).update()
        return _outcome(game, seen.key)


def _time_given(game: Game, written: str) -> datetime:
    now = game.clock.now()
    time = read_time(written, game.file.calendar, now)
    if time > now + _CLOCKS_DIFFER:
        raise Problem(f"{game.when(time)} is still to come. Times are read in the game's time zone.")
    if time < game.phase.since:
        raise Problem(f"{game.when(time)} is before {game.phase.plan.name}. `threadmod rule reopen` goes back a phase.")
    return time


def _time_taken(game: Game, *, in_time: bool) -> datetime:
    phase = game.phase
    if not has_ended(game):
        return moment(game)
    assert phase.ends, "it has ended"
    if not in_time:
        raise Problem(
            f"{phase.plan.name} ended {game.when(phase.ends)}. Say when the PM was sent, or that it was {IN_TIME}."
        )
    return phase.ends


def _outcome(game: Game, key: str) -> str:
    seen = evidence.revisions(game.db, game.name, key)[-1]
    asked = [each.question for each in intray.open_questions(game.db, game.name) if each.question.about == key]
    found = [*readings_of(seen), *["There is a question about it in review."] * bool(asked)]
    nothing = "No order was read in it." if game.phase.opened else f"It is read when {game.phase.plan.name} opens."
    return f"PM from {seen.author}: {' '.join(found) or nothing}"


def give_pages(game: Game, files: Sequence[Saved]) -> list[str]:
    """Pages of the thread, a private topic or the inbox, in any order. If one cannot be read, none is taken."""
    software = software_of(game.site)
    pages: dict[int, list[tuple[Page, bool]]] = defaultdict(list)
    messages: list[Message] = []
    has_inbox = False
    with game.db.transaction():
        Updater(game).update()  # After an upgrade, what was stored before is compared first.
        given = chores.recall(game.db, game.name, _PAGES_KEY) or []
        for name, content in files:
            with about(name):
                if len(content) > MAX_PAGE_BYTES:
                    raise Problem(larger_than(MAX_PAGE_BYTES))
                if b"MIME-Version:" in content[:1000]:
                    raise Problem("this is a web archive. Save the page as “HTML only”.")
                if (found := software.read_messages(game.site, content)) is not None:
                    _refuse_the_future(game, found)
                    messages, has_inbox = [*messages, *found], True
                    continue
                page, digest = software.read_page(game.site, content), hashlib.sha256(content).hexdigest()[:16]
                _refuse_the_future(game, page.posts)
                pages[_topic_of(game, page, content)].append((page, digest not in given))
                given += [digest] * (digest not in given)
        chores.remember(game.db, game.name, _PAGES_KEY, given)
        report = [line for topic in games.topics(game.db, game.name) for line in _take_topic(game, topic, pages)]
        new = _take_messages(game, messages)
        Updater(game).update()
        return report + (_report_messages(game, messages, new) if has_inbox else [])


def _refuse_the_future(game: Game, entries: Sequence[Post | Message]) -> None:
    latest = max((each.time for each in entries), default=None)
    if latest and latest > game.clock.now() + _CLOCKS_DIFFER:
        raise Problem(
            f"it is dated {game.when(latest)}, which is still to come. Your forum account should show times in "
            f"{game.site.time_zone}, as the site's profile does."
        )


def _topic_of(game: Game, page: Page, content: bytes) -> int:
    stored = (seen.topic for post in page.posts if (seen := evidence.latest(game.db, game.name, f"post {post.id}")))
    topic = topic_of(software_of(game.site), content) or next(stored, None)
    if topic is None or all(each.topic != topic for each in games.topics(game.db, game.name)):
        raise Problem(f"“{page.title}” is not the thread of {game.name}, nor one of its private topics.")
    return topic


def _take_topic(game: Game, topic: games.Topic, given: dict[int, list[tuple[Page, bool]]]) -> Iterator[str]:
    """A page may be older than what is stored, so it never brings back words that a post is known to have had."""
    if topic.topic not in given:
        return
    db, place = game.db, f"The {topic.chat} chat" if topic.chat else "The thread"
    if game.reads(topic):
        yield f"{place} is read by threadmod itself, so its pages were not needed."
        return
    pages = [page for page, is_new in given[topic.topic] if is_new]
    posts = sorted({post.id: post for page in pages for post in page.posts}.values(), key=lambda post: post.id)
    history = {post.id: evidence.revisions(db, game.name, f"post {post.id}") for post in posts}
    reverting = [post for post in posts if _is_an_old_version(post, history[post.id])]
    before = evidence.last_arrival(db, game.name)
    threads.store(game, topic.topic, [post for post in posts if post not in reverting])
    edits.record_changes(game, [(old, None) for old in _deleted(game, topic.topic, posts)])
    last = evidence.last_post(db, game.name, topic.topic)
    for page in pages:
        if last and page.last and page.posts[-1].id == last.id:
            read_to = max(last.time, topic.read_to or last.time)
            games.change_topic(db, game.name, topic.topic, title=page.title, locked=page.locked, read_to=read_to)
    changed = evidence.count_arrived(db, game.name, before)
    new = sum(not revisions for revisions in history.values())
    counts = [f"{new} new post{'s' * (new != 1)}"] * bool(new) + [f"{changed - new} edited or deleted"] * (
        changed > new
    )
    yield f"{place}: {', '.join(counts) or 'nothing new'}."
    if reverting:
        yield f"Passed over as an older version: {', '.join(f'#{post.number}' for post in reverting)}."
    if gaps := silence.missing_posts(game, topic.topic, game.phase.since):
        yield f"Still missing: {gaps}."
    if pages and not any(page.last for page in pages) and last and last.id == posts[-1].id:
        yield "The forum has later pages."


def _is_an_old_version(post: Post, revisions: Sequence[evidence.Seen]) -> bool:
    if len(revisions) < 2:
        return False
    digest = evidence.content_hash(post.html)
    return digest != revisions[-1].hash and any(digest == each.hash for each in revisions)


def _deleted(game: Game, topic: int, posts: Sequence[Post]) -> list[evidence.Seen]:
    """Only between two posts that are now next to each other, as a page may show one player's posts alone."""
    neighbours = [(one.id, other.id) for one, other in pairwise(posts) if other.number == one.number + 1]
    stored = set(evidence.posts_from(game.db, game.name, topic, posts[0].id)) if posts else set()
    gone = [post for post in stored - {post.id for post in posts} if any(a < post < b for a, b in neighbours)]
    return [seen for post in sorted(gone) if (seen := evidence.latest(game.db, game.name, f"post {post}"))]


def _is_for(game: Game, message: Message) -> bool:
    return (
        inbox.had_begun(game, message)
        and game.roster.slot_of(message.sender_id, message.sender, message.time) is not None
    )


def _take_messages(game: Game, messages: Sequence[Message]) -> list[Message]:
    """One inbox serves all of an account's games, so each PM is routed as the daemon would route it."""
    sharing = [
        game if record.game == game.name else Game.load(game.db, game.clock, record.game)
        for record in games.all_games(game.db)
        if (record.site, record.account) == (game.site.name, game.settings.account) and not record.result
    ]
    new = []
    for message in sorted(messages, key=lambda each: (each.time, each.id)):
        if message.html and sharing and _is_for(game, message) and not inbox.is_known(game, message):
            inbox.route(sharing, message)
            new += [message] * (evidence.latest(game.db, game.name, f"PM {message.id}") is not None)
    return new


def _report_messages(game: Game, messages: Sequence[Message], new: Sequence[Message]) -> list[str]:
    opened = {message.id for message in messages if message.html}
    unopened = {
        message.id: f"{message.sender}, “{message.subject}”, {game.when(message.time)}"
        for message in messages
        if message.id not in opened and message.time >= game.phase.since.replace(second=0, microsecond=0)
        if _is_for(game, message) and not inbox.is_known(game, message)
    }
    report = [_outcome(game, f"PM {message.id}") for message in new] or ["The inbox: no new PM from a player."]
    return report + [f"Only listed, so open and save it, unless you pasted it: {each}." for each in unopened.values()]
