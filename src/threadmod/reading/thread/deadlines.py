"""The deadline that a moderator gives in words: "Day 2 ends Friday at 8pm EST", or "extended by 48 hours"."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from threadmod.reading.dates import days_named

_ABOUT_ONE = re.compile(
    r"\bdeadline\b|\b(?:day|night|turn|phase|it)(?: \w+)? (?:will |now |is |has been )*(?:end|last|extend)|\bare due\b"
)
_UNCERTAIN = re.compile(r"\b(?:if|unless|may|might|would|could|after|once|was|not|prod\w*|v/?la|replac\w+)\b|n['’]t|\?")
_REASON = re.compile(
    r"\b(?:due to|owing to|because|in light of|on account of|to (?:give|let|allow|find)|so that|while|for (?:a|the))\b"
    r"(?:(?!\b(?:if|unless)\b)[^,?])*"
)
_SENTENCE_END = re.compile(r"(?<![ap]\.m)[.!] ")
_CLOCK = re.compile(r"\b(\d\d?)(?::(\d\d))? ?([ap])\.?m\b|\b(\d\d?):(\d\d)\b|\b(noon|midnight)\b")
_LENGTH = re.compile(
    r"\b(by|in|for|is|lasts?) (?:another |an extra )?(\d{1,3}|an?|one|two|three) (hour|day|week)s?\b(?!,? (?:and )?\d)"
)
_AMOUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3}
_HOURS_IN = {"hour": 1, "day": 24, "week": 168}
# People write "EST" all the year round, so each stands for its region's clock.
_REGIONS = {
    "America/New_York": "e[sd]?t|eastern",
    "America/Chicago": "c[sd]?t|central",
    "America/Denver": "m[sd]t|mountain",
    "America/Los_Angeles": "p[sd]?t|pacific",
    "Europe/London": "bst",
    "Europe/Paris": "ces?t",
}
_OFFSET = re.compile(r"\b(?:utc|gmt) ?(?:([+-]) ?(1[0-4]|0?\d)\b)?")


class Deadline(NamedTuple):
    time: datetime
    leeway: timedelta  # How far off a deadline can be and still be the one that these words mean.


def read_deadline(lines: Sequence[str], posted: datetime, zone: tzinfo, due: datetime | None) -> Deadline | None:
    """The last one that is given. An extension is added to `due`. A date without a time of day is none."""
    sentences = [sentence for line in lines for sentence in _SENTENCE_END.split(line.lower())]
    about_one = [each for each in sentences if _states_one(each)]
    for sentence in reversed(about_one):
        if (exact := _dated(sentence, posted, zone)) and exact > posted:
            return Deadline(exact, timedelta(minutes=5))
    for sentence in reversed(about_one):
        if length := _LENGTH.search(sentence):
            unit = timedelta(hours=_HOURS_IN[length[3]])
            span = unit * (int(length[2]) if length[2].isdecimal() else _AMOUNTS[length[2]])
            if "exten" not in sentence and length[1] != "by":
                return Deadline(posted + span, unit)
            if due:
                return Deadline(due + span, timedelta())
    return None


def _states_one(sentence: str) -> bool:
    """The reason for a new deadline, which is often a replacement, casts no doubt on it."""
    reason = _REASON.search(sentence)
    if reason and not any(part.search(reason[0]) for part in (_ABOUT_ONE, _LENGTH, _CLOCK)):
        sentence = sentence.replace(reason[0], "")
    return bool(_ABOUT_ONE.search(sentence)) and not _UNCERTAIN.search(sentence)


def _dated(sentence: str, posted: datetime, zone: tzinfo) -> datetime | None:
    clock = _CLOCK.search(sentence)
    if clock is None:
        return None
    zone = _zone_in(sentence) or zone
    days = days_named(_OFFSET.sub("", _CLOCK.sub("", sentence)), posted.astimezone(zone).date())
    hour, minute = int(clock[1] or clock[4] or 12), int(clock[2] or clock[5] or 0)
    hour = hour % 12 + 12 * (clock[3] == "p") if clock[3] else hour
    if not days or hour > 23 or minute > 59:
        return None
    at = time(23, 59) if clock[6] == "midnight" else time(hour, minute)
    return datetime.combine(days[-1], at, zone).astimezone(UTC)


def _zone_in(sentence: str) -> tzinfo | None:
    if offset := _OFFSET.search(sentence):
        return timezone(timedelta(hours=int(f"{offset[1]}{offset[2]}") if offset[1] else 0))
    return next((ZoneInfo(name) for name, words in _REGIONS.items() if re.search(rf"\b(?:{words})\b", sentence)), None)
