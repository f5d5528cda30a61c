"""A thread sorted into what its moderators announced and what everyone else did."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Literal, Protocol

from msgspec.structs import replace

from threadmod.reading.markup import read_html
from threadmod.reading.prefilter import prefilter
from threadmod.reading.thread.accounts import Accounts
from threadmod.reading.thread.lists import Entry, not_voting, read_lists
from threadmod.reading.thread.news import News, Replacement, lines_of, read_news, read_replacements
from threadmod.reading.votes import VoteRules, read_calls

_PAGE = 5  # Fewer missing posts than this were deleted, not left unread.
_MAY_BE_NEWS = re.compile(
    r"vote ?-?count|not voting|to (?:lynch|eliminate|hammer)|replaces|lynch(?:ed|\))|eliminated|killed"
)


class Post(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def author(self) -> str: ...
    @property
    def time(self) -> datetime: ...
    @property
    def html(self) -> str: ...


@dataclass(frozen=True)
class Evidence:
    """Places are post numbers. The post-game is left out, as the dead and onlookers talk in it."""

    posts: Sequence[Post]
    moderators: list[str]
    opening: list[int]  # The moderator's posts before the first reply, which are edited as the game goes on.
    lines: dict[int, list[str]]  # Of each post by a moderator.
    news: dict[int, News]  # Of each but the first.
    replacements: list[tuple[int, Replacement]]
    listed: list[Entry]  # The lines of the opening posts' lists.
    spoke: dict[str, list[int]]  # Everyone else's posts.
    votes: dict[int, str]  # The posts that hold a vote, and their authors.
    ended: int | None  # The post that announces the winners.

    def unread(self, first: int, end: int) -> int:
        """How many posts are missing from `first` up to `end`, or to the last post."""
        end = min(end, self.posts[-1].number + 1)
        number = attrgetter("number")
        return end - first - bisect_left(self.posts, end, key=number) + bisect_left(self.posts, first, key=number)

    def is_unbroken(self, first: int, end: int) -> bool:
        return self.unread(first, end) < _PAGE

    def posts_by(self, slot: Collection[str]) -> list[int]:
        return sorted(number for account in slot for number in self.spoke.get(account, ()))

    def counts_naming(self, slot: Collection[str]) -> list[int]:
        return [number for number, news in self.news.items() if not news.roll.isdisjoint(slot)]

    def is_listed(self, slot: Collection[str]) -> bool:
        return any(account in slot for entry in self.listed for account in entry.accounts)

    def has_flipped(self, slot: Collection[str]) -> bool:
        return any(news.flips.get(account) for news in self.news.values() for account in slot)


def gather(posts: Sequence[Post], convention: Literal["red", "bold"], moderators: Collection[str] = ()) -> Evidence:
    authors = [author for author, _ in Counter(post.author for post in posts).most_common()]
    posters = Accounts(authors)
    rules = VoteRules(convention=convention)
    votes = {post.number: post.author for post in posts if _votes(post, rules)}
    staff = _moderators(posts, posters, moderators, set(votes.values()))
    votes = {number: voter for number, voter in votes.items() if voter not in staff}
    texts = {post.number: read_html(post.html) for post in posts if post.author in staff}
    lines = {number: lines_of(text) for number, text in texts.items()}

    players = [author for author in authors if author not in staff]
    posters = Accounts(players)
    first_reply = next((post.number for post in posts if post.author not in staff), posts[-1].number + 1)
    opening = [number for number in texts if number < first_reply] if posts[0].number == 0 else []
    before_play = [number for number in texts if number < next(iter(votes), first_reply)] if opening else []
    listed = [e for n in before_play for e in read_lists(n, texts[n], posters, scattered=n in opening)]
    silent = [name for entry in listed for name in entry.accounts]
    silent += [name for each in lines.values() for pair in read_replacements(each, posters) for name in pair]
    silent += [name for each in lines.values() for name in not_voting(each)]
    accounts = _with_silent(players, posters, silent, list(_namesakes(lines, votes, posters)))
    listed = [entry.among(accounts) for entry in listed]

    news = {number: read_news(each, accounts) for number, each in lines.items() if number > 0}
    # The opening posts may list the dead of the whole game, which says nothing of when they died.
    news |= {n: replace(news[n], flips={}, won=False) for n in opening if n and len(news[n].flips) > 2}
    ended = _end_of_game(news, list(votes))
    played = [post for post in posts if ended is None or post.number <= ended]
    spoke: dict[str, list[int]] = {}
    for post in played:
        if post.author not in staff:
            spoke.setdefault(post.author, []).append(post.number)
    last = played[-1].number
    return Evidence(
        posts=played,
        moderators=staff,
        opening=opening,
        lines=lines,
        news={number: each for number, each in news.items() if number <= last},
        replacements=[
            (n, pair) for n, each in lines.items() if n <= last for pair in read_replacements(each, accounts)
        ],
        listed=listed,
        spoke=spoke,
        votes={number: voter for number, voter in votes.items() if number <= last},
        ended=ended,
    )


def _votes(post: Post, rules: VoteRules) -> bool:
    hints = prefilter(post.html, rules.convention)
    if hints is None or not hints.vote:
        return False
    return any(not call.void and not call.unvote for call in read_calls(read_html(hints.html), rules))


def _moderators(posts: Sequence[Post], posters: Accounts, given: Collection[str], voters: set[str]) -> list[str]:
    """Whoever started the thread, and anyone who posts counts or flips without being in the counts."""
    staff = list(dict.fromkeys([*given, *([posts[0].author] if posts[0].number == 0 else [])]))
    counted: Counter[str] = Counter()
    announced: Counter[str] = Counter()
    written = Counter(post.author for post in posts)
    for post in posts:
        if post.number == 0 or counted[post.author] > 2 + announced[post.author] // 2:
            continue
        may_moderate = post.author in staff or post.author not in voters or _MAY_BE_NEWS.search(post.html.lower())
        if may_moderate and announced[post.author] < 40:
            lines = lines_of(text := read_html(post.html))
            news = read_news(lines, posters)
            counted.update(news.roll)
            announces = news.roll or (any(news.flips.values()) and (news.dawn or news.dusk))
            announced[post.author] += bool(announces or (not text.quoted and read_replacements(lines, posters)))
    return staff + [
        author
        for author, times in announced.items()
        if author not in staff and counted[author] * 4 < times and (times > 4 or times * 6 > written[author])
    ]


def _namesakes(lines: dict[int, list[str]], votes: dict[int, str], posters: Accounts) -> Iterator[str]:
    """Newcomers who have not posted, and whose names are near that of someone who was voting before they came."""
    told: set[Replacement] = set()
    for number, each in lines.items():
        for pair in read_replacements(each, posters):
            if pair not in told and any(voter == pair.new and cast < number for cast, voter in votes.items()):
                written = read_replacements(each, posters, strangers=True)
                yield from (new for new, old in written if old == pair.old and new != pair.new)
            told.add(pair)


def _with_silent(players: list[str], posters: Accounts, written: Iterable[str], namesakes: list[str]) -> Accounts:
    """Add those whom the moderator names and who have not posted, each under their commonest spelling."""
    silent: list[str] = []
    for name, _ in Counter(written).most_common(200):
        if not posters.named_in(name) and posters.meant_by(name) is None and Accounts(silent).meant_by(name) is None:
            silent.append(name)
    return Accounts([*players, *silent, *namesakes]) if silent or namesakes else posters


def _end_of_game(news: dict[int, News], votes: list[int]) -> int | None:
    """The first word of a win that has play before it and next to none after it."""
    for number, each in news.items():
        before = bisect_left(votes, number)
        counts_on = sum(1 for later, other in news.items() if later > number and other.whole_roll) if each.won else 0
        if each.won and before > 2 and len(votes) - before <= 3 + before // 25 and counts_on < 2:
            return number
    return None
