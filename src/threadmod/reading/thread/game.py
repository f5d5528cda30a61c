"""The game that a thread holds, with a question wherever the evidence conflicts."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from threadmod.reading.thread.days import Calendar, find_days
from threadmod.reading.thread.deaths import NEVER, Fate, find_fates, stated_alive
from threadmod.reading.thread.evidence import Evidence, Post, gather
from threadmod.reading.thread.hammer import HammerRule, find_hammer_rule
from threadmod.reading.thread.news import Replacement
from threadmod.reading.thread.slots import Seating, find_slots

_SURE = 2.0


class Day(Struct, frozen=True):
    number: int
    first_post: int
    living: tuple[int, ...]  # As it opens.
    last_post: int | None  # The post that ends it, if one has.
    checked: bool  # Its start was read, and the moderator gives both its number and the same number of the living.


class Doubt(Struct, frozen=True):
    about: Literal["players", "opening", "living"]
    day: int  # 0 for the player list.
    post: int
    question: str
    choices: tuple[str, ...]  # The likeliest, which was taken, comes first.


class Game(Struct, frozen=True, kw_only=True):
    """Posts are given by their numbers, and slots as indexes into `slots`."""

    moderators: list[str]
    slots: list[list[str]]  # The latest holder first.
    listed_in: list[int]  # The posts that list the players: the opening ones, or else the first full count.
    replacements: dict[Replacement, int]
    days: list[Day]
    deaths: dict[int, int]  # The post by which each of the dead had died.
    hammer: HammerRule | None
    begun: bool  # False while there has been no vote, and no word that a day has begun.
    ended: int | None
    doubts: list[Doubt]

    def doubts_on(self, day: Day) -> list[Doubt]:
        """Those about this day, the players, or whether another day has begun since."""
        today = day is self.days[-1]
        return [doubt for doubt in self.doubts if doubt.day in (0, day.number) or (today and doubt.day > day.number)]

    def is_settled(self, day: Day) -> bool:
        """Whether earlier pages could add nothing that a count of this day needs."""
        return day.checked and not self.doubts_on(day)


def read_game(posts: Sequence[Post], convention: Literal["red", "bold"], moderators: Collection[str] = ()) -> Game:
    """`posts` are in order, and may have pages missing. `moderators` are any that are known already."""
    evidence = gather(posts, convention, moderators)
    seating, calendar = find_slots(evidence), find_days(evidence)
    fates = find_fates(seating.slots, calendar.openings, evidence)
    deaths = {slot: fate.died_at for slot, fate in enumerate(fates) if fate.died_at != NEVER}
    days, doubts = [], [*_about_slots(seating, evidence), *_about_days(calendar)]
    for number, (first, end) in zip(calendar.openings, pairwise([*calendar.openings.values(), NEVER]), strict=True):
        living = tuple(slot for slot, fate in enumerate(fates) if fate.died_at > first)
        stated = stated_alive(first, end, evidence)
        checked = number in calendar.named and len(living) in stated and evidence.is_unbroken(max(first - 5, 0), end)
        days.append(Day(number, first, living, _last_post(first, end, deaths.values(), evidence), checked))
        doubts += _about_living(days[-1], stated, fates, seating)
    counts = [number for number, news in evidence.news.items() if news.whole_roll]
    return Game(
        moderators=evidence.moderators,
        slots=seating.slots,
        listed_in=sorted({entry.post for entry in evidence.listed}) or counts[:1],
        replacements={
            pair: number
            for number, pair in sorted(evidence.replacements, key=lambda each: each[0] not in evidence.opening)
            if any(set(pair) <= set(slot) for slot in seating.slots)
        },
        days=days,
        deaths=deaths,
        hammer=find_hammer_rule(evidence),
        begun=bool(evidence.votes) or any(news.dawn or news.roll for news in evidence.news.values()),
        ended=evidence.ended,
        doubts=doubts,
    )


def _last_post(first: int, end: int, deaths: Collection[int], evidence: Evidence) -> int | None:
    """The flip or the word of night that follows a day's last vote. A stray vote may follow one that is plain."""
    votes = [number for number in evidence.votes if first <= number < end]
    is_over = end != NEVER or evidence.ended is not None
    closing = []
    for number, news in evidence.news.items():
        if first < number < end and (news.dusk or number in deaths):
            plain = news.night is not None or (bool(news.voted_out) and number in deaths)
            if len(votes) - bisect_left(votes, number) <= (2 if plain else 0) and (votes or plain or is_over):
                closing.append(number)
                is_over = is_over or plain or (news.dusk and not news.dawn and not news.roll)
    if not is_over:
        return None
    return closing[0] if closing else min(end - 1, evidence.posts[-1].number)


def _about_slots(seating: Seating, evidence: Evidence) -> Iterator[Doubt]:
    for new, places in seating.guessed:
        yield Doubt("players", 0, evidence.spoke[new][0], f"Whom did {new} replace?", (*places[:3], "nobody"))
    for account, plays in seating.unplaced.items():
        yield Doubt(
            "players",
            0,
            evidence.spoke[account][0],
            f"Is {account} playing?",
            ("yes", "no") if plays else ("no", "yes"),
        )


def _about_days(calendar: Calendar) -> Iterator[Doubt]:
    for day in calendar.weak:
        post = calendar.openings[day]
        yield Doubt("opening", day, post, f"Does Day {day} open at post {post}?", ("yes", "no"))
    for post in calendar.passed_over:
        day = max((day for day, opening in calendar.openings.items() if opening <= post), default=0) + 1
        yield Doubt("opening", day, post, f"Does a new day open at post {post}?", ("no", "yes"))
    for day in calendar.skipped:
        yield Doubt("opening", day - 1, calendar.openings[day], f"Where does Day {day - 1} open?", ("nowhere",))
    for day, called in calendar.misnumbered.items():
        post = calendar.openings[day]
        yield Doubt("opening", day, post, f"Which day opens at post {post}?", (f"Day {day}", f"Day {called}"))


def _about_living(day: Day, stated: list[int], fates: list[Fate], seating: Seating) -> Iterator[Doubt]:
    margins = [fate.margin(day.first_post) for fate in fates]
    if stated and len(day.living) not in stated:
        question = f"The moderator counts {stated[0]} alive on Day {day.number}. How many are?"
        yield Doubt("living", day.number, day.first_post, question, (str(len(day.living)), str(stated[0])))
    elif not stated:
        for slot, margin in enumerate(margins):
            if abs(margin) < _SURE:
                question = f"Is {seating.slots[slot][0]} alive on Day {day.number}?"
                yield Doubt(
                    "living",
                    day.number,
                    day.first_post,
                    question,
                    ("yes", "no") if slot in day.living else ("no", "yes"),
                )
