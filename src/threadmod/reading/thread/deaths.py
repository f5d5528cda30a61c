"""When each slot died: the moment that best fits the flips, the counts, the lists and who went on posting."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise

from msgspec import Struct

from threadmod.reading.thread.evidence import Evidence

NEVER = 10**9
_NUMBER = 3  # The weight of "with 9 alive".


class Fate(Struct):
    fits: dict[int, float]  # How well each post fits as the one at which the slot died, or NEVER.

    @property
    def died_at(self) -> int:
        return max(self.fits, key=lambda post: (self.fits[post], -post))

    def margin(self, opening: int) -> float:
        """How much better it fits that the slot is alive once this post has opened a day than that it is dead."""
        alive = max(fit for post, fit in self.fits.items() if post > opening)
        return alive - max((fit for post, fit in self.fits.items() if post <= opening), default=-NEVER)


def find_fates(slots: Sequence[Sequence[str]], openings: Mapping[int, int], evidence: Evidence) -> list[Fate]:
    """Where the moderator's number of the living disagrees, it settles the slots that were most in doubt."""
    fates = [_find_fate(slot, openings, evidence) for slot in slots]
    for first, end in pairwise([*openings.values(), NEVER]):
        stated = stated_alive(first, end, evidence)
        living = sum(fate.died_at > first for fate in fates)
        if stated and living not in stated:
            too_many = living > stated[0]
            movable = [
                fate for fate in fates if (fate.died_at > first) == too_many and abs(fate.margin(first)) < _NUMBER
            ]
            for fate in sorted(movable, key=lambda fate: abs(fate.margin(first)))[: abs(living - stated[0])]:
                fate.fits = {post: fit - _NUMBER * ((post > first) == too_many) for post, fit in fate.fits.items()}
    return fates


def _find_fate(slot: Sequence[str], openings: Mapping[int, int], evidence: Evidence) -> Fate:
    posts = evidence.posts_by(slot)
    votes = [number for number, voter in evidence.votes.items() if voter in slot]
    talk = [post.number for post in evidence.posts if post.author not in evidence.moderators]
    flips: dict[int, float] = {}
    for number, news in evidence.news.items():
        if said := [news.flips[account] for account in slot if account in news.flips]:
            # A flip that follows the post that opens a day, before any player has spoken, is of that night.
            dawn = (o for o in openings.values() if o <= number and bisect_left(talk, o) == bisect_left(talk, number))
            at = next(dawn, number)
            flips[at] = max(flips.get(at, 0), 6 if any(said) else 3)
    listed = {entry.died_in for entry in evidence.listed if entry.dead and entry.accounts[0] in slot}
    days = list(pairwise([*openings.values(), NEVER]))
    counted = evidence.counts_naming(slot)
    missed = [number for number, news in evidence.news.items() if news.whole_roll and news.roll.isdisjoint(slot)]

    def fit(died: int) -> float:
        total = flips.get(died, 0 if died == NEVER else -3)
        for first, end in days:
            spoke, chatter = _within(posts, first, end), _within(talk, first, end)
            if died < end:
                since = max(died, first)
                total -= min(max(_within(posts, since, end) - 1, 0), 6) + 2 * min(_within(votes, since, end), 2)
                total -= min(_within(counted, since + 1, end), 3)
            if died > first:
                total -= 1.5 * min(_within(missed, first, min(died, end)), 3)
                total -= min(chatter / 15, 2.5) if not spoke and died >= end else 0
        lived = max((day for day, opening in openings.items() if opening < died), default=0)
        return total + 2.5 * (died != NEVER and lived in listed)

    unread = (later - 1 for earlier, later in pairwise(talk) if not evidence.is_unbroken(earlier, later))
    return Fate({post: fit(post) for post in (*flips, *openings.values(), *unread, NEVER)})


def _within(numbers: list[int], first: int, end: int) -> int:
    return max(bisect_left(numbers, end) - bisect_left(numbers, first), 0)


def stated_alive(first: int, end: int, evidence: Evidence) -> list[int]:
    """Each number of the living that the moderator gives in the course of a day."""
    return [
        news.living
        for number, news in evidence.news.items()
        if first <= number < end and news.living and evidence.is_unbroken(first, number)
    ]
