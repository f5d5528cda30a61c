"""Which accounts play, and which of them held the same slot."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import combinations, pairwise

from msgspec import Struct

from threadmod.reading.thread.evidence import Evidence

_SAID, _LISTED, _SWAPPED = 6.0, 4.0, 3.0  # The weight of "A replaces B", of sharing a line, and of a change in counts.
_ENOUGH = 3.0


class Seating(Struct):
    slots: list[list[str]]  # The latest holder first.
    guessed: list[tuple[str, list[str]]]  # A newcomer, and whom they may have replaced, the likeliest first.
    unplaced: dict[str, bool]  # Those who vote and whom the moderator never names, and whether they are taken to play.


def find_slots(evidence: Evidence) -> Seating:
    slot_of = {account: [account] for account in (*_named(evidence), *evidence.spoke)}
    links = _links(evidence)
    for (first, second), weight in links.most_common():
        if weight >= _ENOUGH and not _clash(slot_of[first], slot_of[second], evidence, weight):
            _join(slot_of, first, second)
    guessed = []
    for newcomer in _newcomers(slot_of, evidence):
        places = _likely_places(slot_of, newcomer, links, evidence)
        guessed.append((newcomer, places))
        if places:
            _join(slot_of, newcomer, places[0])
    slots = _without_surplus([slot for slot in _distinct(slot_of) if _is_real(slot, evidence)], evidence)
    named = set(_named(evidence)) | {newcomer for newcomer, _ in guessed}
    unplaced = {voter: slot_of[voter] in slots for voter in evidence.votes.values() if voter not in named}
    has_list = bool(evidence.listed) or any(news.whole_roll for news in evidence.news.values())
    return Seating([_latest_first(slot, evidence) for slot in slots], guessed, unplaced if has_list else {})


def _distinct(slot_of: dict[str, list[str]]) -> list[list[str]]:
    return list({id(slot): slot for slot in slot_of.values()}.values())


def _join(slot_of: dict[str, list[str]], first: str, second: str) -> None:
    joined = list(dict.fromkeys(slot_of[first] + slot_of[second]))
    slot_of.update(dict.fromkeys(joined, joined))


def _named(evidence: Evidence) -> list[str]:
    """Everyone whom the moderator names as a player might be named, in the order of the moderator's list."""
    named = [account for entry in evidence.listed for account in entry.accounts]
    named += [account for news in evidence.news.values() for account in sorted(news.roll)]
    named += [account for _, pair in evidence.replacements for account in pair]
    return named


def _is_real(slot: list[str], evidence: Evidence) -> bool:
    """An onlooker posts without being counted, and a stray word is counted without ever posting."""
    counted, listed = len(evidence.counts_naming(slot)), evidence.is_listed(slot)
    whole = sum(news.whole_roll for news in evidence.news.values())
    posts = evidence.posts_by(slot)
    if not posts:
        return counted > min(whole - 1, 0 if listed else 1) if whole else listed
    votes = sum(voter in slot for voter in evidence.votes.values())
    if counted or evidence.has_flipped(slot):
        return True
    if not whole and not evidence.listed:
        return bool(votes) or len(posts) > 2
    since = any(news.whole_roll and number > posts[0] for number, news in evidence.news.items())
    return (listed and (not since or len(posts) > 1)) or votes > (1 if since or evidence.listed else 0)


def _without_surplus(slots: list[list[str]], evidence: Evidence) -> list[list[str]]:
    """A name that never posts may be a nickname or a stray word. It stays only if "with 13 alive" leaves room."""
    most = max((news.alive or 0 for news in evidence.news.values()), default=0)
    silent = [slot for slot in slots if not evidence.posts_by(slot)]
    if not most or not evidence.is_unbroken(0, evidence.posts[-1].number):
        return slots
    silent.sort(key=lambda slot: len(evidence.counts_naming(slot)))
    surplus = silent[: max(len(slots) - most, 0)]
    return [slot for slot in slots if slot not in surplus]


def _links(evidence: Evidence) -> Counter[tuple[str, str]]:
    def pairs(accounts: Iterable[str]) -> set[tuple[str, str]]:
        return set(combinations(sorted(accounts), 2))

    links: Counter[tuple[str, str]] = Counter()
    said = {pair for _, replacement in evidence.replacements for pair in pairs(replacement)}
    listed = {pair for entry in evidence.listed if len(entry.accounts) < 6 for pair in pairs(set(entry.accounts))}
    links.update(dict.fromkeys(sorted(said), _SAID))
    links.update(dict.fromkeys(sorted(listed), _LISTED))
    first: dict[str, int] = {}
    last: dict[str, int] = {}
    rolls = [(number, news) for number, news in evidence.news.items() if news.roll]
    for number, news in rolls:
        for account in news.roll:
            first.setdefault(account, number)
            last[account] = number
    whole = [(number, news) for number, news in rolls if news.whole_roll]
    for (then, before), (now, after) in pairwise(whole):
        flipped = {name for n, news in evidence.news.items() if then <= n <= now for name in news.flips}
        came = [account for account in after.roll - before.roll if first[account] > then]
        went = [account for account in before.roll - after.roll - flipped if last[account] <= now]
        came = [new for new in came if not any(pairs((new, old)) & (said | listed) for old in before.roll)]
        went = [old for old in went if not any(pairs((new, old)) & (said | listed) for new in after.roll)]
        for new in sorted(came):
            for old in sorted(went):
                links.update(dict.fromkeys(pairs((new, old)), _SWAPPED / max(len(came), len(went))))
    return links


def _clash(first: list[str], second: list[str], evidence: Evidence, weight: float) -> bool:
    """Whether two slots were in play together, in the counts or in the talk."""
    if first is second:
        return False
    together = sum(not n.roll.isdisjoint(first) and not n.roll.isdisjoint(second) for n in evidence.news.values())
    turns = sorted([(n, 0) for n in evidence.posts_by(first)] + [(n, 1) for n in evidence.posts_by(second)])
    changes = sum(a[1] != b[1] for a, b in pairwise(turns))
    return changes > weight + 1 or (together > weight and changes > weight / 2)


def _newcomers(slot_of: dict[str, list[str]], evidence: Evidence) -> list[str]:
    """Those who play without a place: the game was under way, with its players counted, before they were heard of."""
    whole = [(number, news) for number, news in evidence.news.items() if news.whole_roll]
    votes = list(evidence.votes)
    found = []
    for slot in _distinct(slot_of):
        posts = evidence.posts_by(slot)
        if not posts or not _is_real(slot, evidence):
            continue
        if whole:
            early = [news for number, news in whole if number < posts[0]][:3]
            is_late = bool(early) and all(news.roll.isdisjoint(slot) for news in early)
        else:
            is_late = not evidence.is_listed(slot) and bisect_left(votes, posts[0]) > 30
        if is_late:
            found.append((posts[0], min(slot, key=lambda account: evidence.spoke.get(account, [10**9])[0])))
    return [account for _, account in sorted(found)]


def _likely_places(
    slot_of: dict[str, list[str]], newcomer: str, links: Counter[tuple[str, str]], evidence: Evidence
) -> list[str]:
    """Those who fell silent without dying: first one that the counts point to, then the last to be heard of."""
    own = slot_of[newcomer]
    arrived = evidence.posts_by(own)[0]
    fits = []
    for slot in _distinct(slot_of):
        posts = evidence.posts_by(slot)
        if slot is own or not _is_real(slot, evidence) or len(posts) - bisect_right(posts, arrived) > 2:
            continue
        if evidence.has_flipped(slot):
            continue
        linked = sum(links[min(a, b), max(a, b)] for a in own for b in slot)
        seen = max([0, *posts, *evidence.counts_naming(slot)])
        sought = any(
            n <= arrived and not news.leaving.isdisjoint(slot) and n > (posts or [0])[-1]
            for n, news in evidence.news.items()
        )
        fits.append((linked + sought, -abs(seen - arrived), _latest_first(slot, evidence)[0]))
    return [account for _, _, account in sorted(fits, reverse=True)]


def _latest_first(slot: list[str], evidence: Evidence) -> list[str]:
    def recency(account: str) -> tuple[bool, int]:
        came = max((number for number, pair in evidence.replacements if pair.new == account), default=-1)
        left = max((number for number, pair in evidence.replacements if pair.old == account), default=-1)
        counted = evidence.counts_naming([account])
        return left < 0 or came > left, max([came, *counted[-1:], *evidence.spoke.get(account, [])[-1:]])

    return sorted(slot, key=recency, reverse=True)
