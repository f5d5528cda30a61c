"""Where each day opens. A night shows as a pause in the players' talk, with the moderator's news around it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from threadmod.reading.thread.evidence import Evidence, Post

_ENOUGH, _PLAIN, _WORTH_ASKING = 5.5, 6.5, 4.5


class Pause(Struct):
    """A stretch between two posts by players."""

    first: int
    last: int
    opening: int  # The post at which a day would open.
    weight: float  # Of the evidence that one does.
    day: int | None  # The day that the moderator says begins.


class Calendar(Struct):
    openings: dict[int, int]  # By the number of the day.
    weak: list[int]  # The days whose opening is a guess.
    passed_over: list[int]  # Posts that nearly open a day.
    skipped: list[int]  # Days whose number leaves one out.
    misnumbered: dict[int, int]  # What the moderator calls a day, where that differs.
    named: list[int]  # The days that the moderator calls by the same number.


def find_days(evidence: Evidence) -> Calendar:
    votes = list(evidence.votes)
    nights: list[Pause] = []
    doubted = []
    start = evidence.posts[0].number
    pauses = list(_pauses(evidence))
    _credit(pauses, {-1: 1} | {number: news.day for number, news in evidence.news.items() if news.day}, 2)
    _credit(pauses, {number: -size for number, news in evidence.news.items() if (size := news.living)}, 1.5)
    for pause in pauses:
        cast = bisect_left(votes, pause.opening) - bisect_left(votes, nights[-1].opening if nights else 0)
        if not nights and _is_before_play(pause, cast, evidence):
            start = pause.opening if pause.day == 1 else start
        elif pause.weight < _ENOUGH:
            doubted += [pause] if pause.weight >= _WORTH_ASKING and cast > 1 else []
        elif nights and cast < 2 and not (pause.day and nights[-1].day and pause.day > nights[-1].day):
            nights[-1] = max(pause, nights[-1], key=lambda each: each.weight)
        else:
            nights.append(pause)
    starts = [start, *(night.opening for night in nights)]
    called = [_called(evidence, first, end) for first, end in pairwise([*starts, evidence.posts[-1].number + 1])]
    numbers = _numbered(starts, called, evidence)
    near = [
        pause.opening
        for pause in doubted
        if all(abs(bisect_left(votes, pause.opening) - bisect_left(votes, other)) > 2 for other in starts)
    ]
    return Calendar(
        openings=dict(zip(numbers, starts, strict=True)),
        weak=[
            number
            for number, night in zip(numbers[1:], nights, strict=True)
            if night.weight < _PLAIN and night.day != number
        ],
        passed_over=near,
        skipped=[
            later
            for (earlier, since), (later, start) in pairwise(zip(numbers, starts, strict=True))
            if later > earlier + 1 and evidence.is_unbroken(since, start)
        ],
        misnumbered={number: name for number, name in zip(numbers, called, strict=True) if name and name != number},
        named=[number for number, name in zip(numbers, called, strict=True) if name == number],
    )


def _is_before_play(pause: Pause, cast: int, evidence: Evidence) -> bool:
    """Sign-ups, confirmations and a Night 0 come before Day 1. Jokes among them may look like votes."""
    if pause.day == 1:
        first_vote = next(iter(evidence.votes), pause.opening)
        return sum(bool(news.roll) for n, news in evidence.news.items() if first_vote < n < pause.opening) < 3
    return pause.day is None and cast < 3 and evidence.is_unbroken(0, pause.opening)


def _pauses(evidence: Evidence) -> Iterator[Pause]:
    talk: Post | None = None
    between: list[Post] = []
    for post in evidence.posts:
        if post.author in evidence.moderators:
            between += [post] if post.number in evidence.news else []
            continue
        if between or (talk and _hours(talk, post) > 8):
            yield _weigh([talk or between[0], *between, post], evidence)
        talk, between = post, []
    if talk and between and evidence.ended is None:
        yield _weigh([talk, *between], evidence)


def _hours(earlier: Post, later: Post) -> float:
    return (later.time - earlier.time).total_seconds() / 3600


def _weigh(posts: list[Post], evidence: Evidence) -> Pause:
    first, last = posts[0].number, posts[-1].number
    inside = {post.number: evidence.news[post.number] for post in posts if post.number in evidence.news}
    last_vote = max((number for number in evidence.votes if number <= first), default=0)
    lately = [news for number, news in evidence.news.items() if last_vote < number <= last]
    dusk = max((number for number, news in inside.items() if news.dusk and not news.dawn), default=-1)
    dawns = [number for number, news in inside.items() if news.dawn and number > dusk]
    numbered = [number for number in dawns if inside[number].day]
    woke = max(pairwise(posts), key=lambda pair: _hours(*pair))[1].number
    morning = [n for n, news in inside.items() if n >= woke and n > dusk and (news.flips or news.roll or news.alive)]
    earlier = [news for number, news in evidence.news.items() if last_vote < number < woke]
    hours = _hours(posts[0], posts[-1]) if evidence.is_unbroken(first, last) else 0  # Unread pages are no silence.
    weight = (
        (3 if hours > 36 else 2 if hours > 18 else 1 if hours > 8 else 0)
        + (4 if numbered else 2.5 if dawns else 0)
        + max((2.5 if plain else 1.5 for news in lately for plain in news.flips.values()), default=0)
        + 1.5 * any(news.dusk for news in lately)
        + 1.5 * (hours > 8 and any(inside[n].flips for n in morning) and any(news.flips for news in earlier))
    )
    if last in inside and not dawns and not (morning and any(news.flips or news.dusk for news in earlier)):
        weight = 0  # The thread ends in the night.
    opening = next(iter(numbered[-1:] or dawns[-1:] or morning), woke)
    return Pause(first, last, opening, weight, inside[numbered[-1]].day if numbered else None)


def _credit(pauses: list[Pause], stated: dict[int, int], weight: float) -> None:
    """Where a number that the moderator keeps stating goes up, the likeliest pause in between is likelier still."""
    for (then, old), (now, new) in pairwise(stated.items()):
        between = [pause for pause in pauses if pause.weight and then < pause.last and pause.first < now]
        if new > old and between:
            max(between, key=lambda pause: pause.weight).weight += weight


def _called(evidence: Evidence, first: int, end: int) -> int | None:
    said = ((number, news.day) for number, news in evidence.news.items() if first <= number < end and news.day)
    names = Counter(day for number, day in said if evidence.is_unbroken(first, number))
    opened = evidence.news.get(first)
    if opened and opened.dawn and opened.day:
        return opened.day
    return names.most_common(1)[0][0] if names else None


def _numbered(starts: list[int], called: list[int | None], evidence: Evidence) -> list[int]:
    """Days are counted from the first. A higher number is taken if it is announced, or follows unread pages."""
    numbers: list[int] = []
    for (since, start), name in zip(pairwise([0, *starts]), called, strict=True):
        following = numbers[-1] + 1 if numbers else 1
        announced = start in evidence.news and evidence.news[start].dawn and evidence.news[start].day
        numbers.append(max(name or 0, following) if announced or not evidence.is_unbroken(since, start) else following)
    return numbers
