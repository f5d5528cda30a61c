"""Which posts and players a count covers: what the flags say, and for the rest what the thread does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from threadmod.cli.kept_pages import KeptPages
from threadmod.cli.sources import Thread
from threadmod.errors import Problem
from threadmod.forums.model import Post
from threadmod.reading.players import Listed
from threadmod.reading.thread.game import Day, Doubt, Game, read_game

_ANSWERED_BY = {"players": "--players", "living": "--players", "opening": "--from"}


@dataclass(frozen=True)
class Asked:
    convention: Literal["red", "bold"]
    players: list[Listed] | None
    day: int | None
    first: int | None
    last: int | None
    sets_hammer: bool


@dataclass(kw_only=True)
class Scope:
    players: list[Listed]
    moderators: list[str]
    number: int | None  # The day's, if it is one day.
    dawn: int | None  # The day at whose start a given list's "died Day 2" is judged.
    first: int | None
    last: int | None
    hammer: bool | None = None  # As the thread states it, unless a flag does.
    doubts: list[Doubt] = field(default_factory=list)
    taken: list[str] = field(default_factory=list)  # What came from the thread, and from which posts.

    @staticmethod
    def as_text(doubt: Doubt) -> str:
        return f"{doubt.question} Taken as: {doubt.choices[0]}. If that is wrong, give {_ANSWERED_BY[doubt.about]}."


def pages_for(asked: Asked, pages: KeptPages) -> list[Post]:
    """Read back from the end until the day is settled. An early day is nearer the start, so that is read from there."""
    while pages.unread:
        game = read_game(pages.posts, asked.convention)
        day = _day_in(game, asked)
        if day and game.is_settled(day) and (asked.first is None or pages.unread[-1] < asked.first):
            break
        if asked.day is not None and asked.first is None and 2 * asked.day <= game.days[-1].number:
            return _from_the_start(asked, asked.day, pages)
        pages.read_back()
    return pages.posts


def _from_the_start(asked: Asked, number: int, pages: KeptPages) -> list[Post]:
    while unread := pages.unread:
        head = [post for post in pages.posts if post.number < unread[0]]
        if head and read_game(head, asked.convention).days[-1].number > number:
            return head
        pages.read_onward()
    return pages.posts


def _day_in(game: Game, asked: Asked) -> Day | None:
    if asked.day is not None:
        return next((day for day in game.days if day.number == asked.day), None)
    if asked.first is None:
        return game.days[-1]
    return next((day for day in game.days if day.last_post is None or day.last_post > asked.first), game.days[-1])


def find_scope(asked: Asked, thread: Thread) -> Scope:
    thread.between(asked.first, asked.last)  # A range with nothing in it is named before anything else is.
    posts = thread.between(None, asked.last)
    game = read_game(posts, asked.convention, _outsiders(asked.players, posts) if posts[0].number else ())
    day = _day_in(game, asked)
    if asked.players is None:
        scope = _from_thread(asked, game, day, posts)
    else:
        scope = _from_list(asked, asked.players, game, day)
    if scope.number is not None:
        chosen = thread.between(scope.first, scope.last)
        over = ", where it ends" if day and day.last_post == chosen[-1].number else ""
        scope.taken.insert(
            0, f"Day {scope.number} is taken to be posts {chosen[0].number} to {chosen[-1].number}{over}."
        )
    if thread.kept_in and (skipped := posts[-1].number + 1 - len(posts)) and asked.players is None:
        scope.taken.append(f"{skipped:,} earlier posts were not needed, and were not read.")
    if not thread.kept_in and posts[0].number and asked.first is None and not (day and day.checked):
        scope.taken.append(f"The pages given begin at post {posts[0].number}, so votes and players may be missing.")
    if game.hammer and not asked.sets_hammer:
        scope.hammer = game.hammer.hammer
        rule = "A majority ends the day" if scope.hammer else "There is no hammer"
        scope.taken.append(f"{rule}, as post {game.hammer.post} says.")
    if game.ended is not None and asked.day is None:
        scope.taken.append(f"The game ended at post {game.ended}.")
    return scope


def _outsiders(players: Sequence[Listed] | None, posts: list[Post]) -> list[str]:
    """Without the thread's first post, anyone who is not in a given list may be the moderator."""
    listed = {account.casefold() for player in players or () for account in player.accounts}
    return [post.author for post in posts if players and post.author.casefold() not in listed]


def _bounds(asked: Asked, game: Game, day: Day | None) -> tuple[int, int | None]:
    if day:
        first, last = day.first_post, day.last_post
    elif asked.day == 0 and game.days[0].first_post:
        first, last = 0, game.days[0].first_post - 1
    elif asked.first is not None:
        first, last = (
            asked.first,
            next((each.first_post - 1 for each in game.days if each.first_post > asked.first), None),
        )
    else:
        raise Problem(f"No post by the moderator says that Day {asked.day} begins. Give its first post with --from.")
    first = first if asked.first is None else asked.first
    if asked.last is not None and (asked.first is not None or last is None):
        return first, asked.last
    return first, None if last is None or last < first else last


def _from_list(asked: Asked, players: list[Listed], game: Game, day: Day | None) -> Scope:
    """A list of everyone who began the game describes Day 1, so the count runs from the top, and says so."""
    scope = Scope(
        players=players, moderators=game.moderators, number=None, dawn=asked.day, first=asked.first, last=asked.last
    )
    today = game.days[-1]
    alive = {name.casefold() for player in players if not player.dead for name in player.accounts}
    dead = {name.casefold() for slot, names in enumerate(game.slots) if slot not in today.living for name in names}
    if asked.day is None and (asked.first is not None or len(game.days) == 1):
        return scope
    if asked.day is None and (alive & dead or not (dead or any(player.dead for player in players))):
        scope.taken.append(
            f"The thread has reached Day {today.number}. To count that, leave out --players or the dead."
        )
        return scope
    scope.number = scope.dawn = day.number if day else asked.day
    scope.first, scope.last = _bounds(asked, game, day)
    if day and asked.first is None:
        scope.taken += [scope.as_text(doubt) for doubt in game.doubts_on(day) if doubt.about == "opening"]
    return scope


def _from_thread(asked: Asked, game: Game, day: Day | None, posts: list[Post]) -> Scope:
    if not game.slots:
        raise Problem("These posts do not show who is playing. Give the list with --players.")
    first, last = _bounds(asked, game, day)
    end = posts[-1].number if last is None else last
    arrived = {post.author: post.number for post in reversed(posts)} | {
        pair.new: number for pair, number in game.replacements.items() if number not in game.listed_in
    }
    players = []
    for slot, accounts in enumerate(game.slots):
        died = game.deaths.get(slot)
        dead = died is not None and (died <= first or (day is not None and slot not in day.living))
        in_the_day = died is not None and not dead and (last is None or died < last)
        holders = sorted(accounts, key=lambda account: arrived.get(account, 0) > end)
        players.append(Listed(tuple(holders), dead=dead or in_the_day, died_at=died if in_the_day else None))
    doubts = game.doubts_on(day) if day else [doubt for doubt in game.doubts if not doubt.day]
    return Scope(
        players=players,
        moderators=game.moderators,
        number=day.number if day else asked.day,
        dawn=None,
        first=first,
        last=last,
        doubts=[doubt for doubt in doubts if asked.first is None or doubt.about != "opening"],
        taken=list(roster_lines(game, players, posts, end)),
    )


def roster_lines(game: Game, players: list[Listed], posts: list[Post], end: int) -> Iterator[str]:
    read = {post.number for post in posts}

    def at(number: int) -> str:
        return f"post {number}" if number in read else f"by post {number}"

    source = ", ".join(map(str, game.listed_in[:3]))
    source = f"post{'s' * (len(game.listed_in) > 1)} {source}" if source else "who posts and votes"
    living = [player.accounts[0] for player in players if not player.dead or player.died_at is not None]
    if game.moderators:
        yield f"Moderated by {' and '.join(game.moderators)}."
    yield f"{len(living)} alive, of {len(players)} players taken from {source}: {', '.join(living)}."
    dead = sorted((game.deaths[slot], player.accounts[0]) for slot, player in enumerate(players) if player.dead)
    if dead:
        yield f"Dead: {', '.join(f'{name} ({at(number)})' for number, name in dead)}."
    told = {pair.old: number for pair, number in game.replacements.items()}
    replaced = [
        f"{old} by {new}" + (f" (post {told[old]})" if old in told else "")
        for accounts in game.slots
        for new, old in pairwise(accounts)
        if told.get(old, 0) <= end
    ]
    if replaced:
        yield f"Replaced: {', '.join(replaced)}."
