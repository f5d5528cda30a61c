"""Reading V/LA in a player's own words: "V/LA until Monday", "I'll be away from the 12th to the 15th", "off V/LA"."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime, time, timedelta
from itertools import takewhile
from typing import NamedTuple

from threadmod.clerk.chores.wishes import passages
from threadmod.orders import Token, Words, sentences
from threadmod.orders.lexicons import claimed
from threadmod.orders.tokens import split
from threadmod.reading.dates import DATE, MONTHS, days_named

_AMOUNTS = {"a": 1, "one": 1, "two": 2, "couple": 2, "three": 3, "few": 3, "four": 4, "five": 5, "six": 6, "seven": 7}
_HOURS_IN = {"hour": 1, "hr": 1, "day": 24, "week": 168}

_ABSENCE = Words(
    {
        "vla": ["v/la", "v/l/a"],
        "away": ["away", "on vacation", "on holiday", "out of town", "unavailable", "offline"]
        + [f"{how} {what}" for how in ("limited", "no") for what in ("access", "internet")],
    }
)
_HINT = re.compile(r"(?i)\bv ?[/\\]? ?la\b|\b(?:away|vacation|holiday|of town|unavailable|offline|access|internet)\b")
_BREAKS = frozenset({",", ";", ":", "—", "but", "so", "and"})
# These are matched against the words of the clause before the absence, or after it, spelt out and spaced.
_OWN_PLAN = re.compile(r"(?:\bi (?:am|will|have)(?: (?:going|to|be|have|also|mostly|probably|likely|on))*|^(?:mod)?)$")
_ANNOUNCING = re.compile(r"\b(?:i (?:need|have to|must)(?: \w+){0,4}|going(?: on)?|declaring|also|still)$")
_SOMEONE_ELSE = re.compile(r"\b(?:you|your|he|his|she|her|they|their|who|is|are|s|we|player|someone|somebody)\b")
_AS_SUBJECT = re.compile(r"(?:s|is|does|means|was|should|looks|or|noted|tag)\b")
_NOT_NOW = re.compile(r"\b(?:not|never|if|was|were|been|while|would)\b")
_BACK = re.compile(r"\b(?:back from|off|no longer|ending|cancel\w*)(?: of| on| my)*$")
_ENDED = re.compile(r"(?:is |has )?(?:ended|over(?: now)?$)")
_TO_COME = re.compile(
    rf"\b(?:coming up|upcoming|soon|later|(?<!until )(?<!till )next month|in (?:{'|'.join(MONTHS)})\w*)\b"
)
_LENGTH = re.compile(rf"\b(\d{{1,3}}|{'|'.join(_AMOUNTS)}|next|the|this)(?: of| more)? (hour|hr|day|week)s?\b")
_STARTS = re.compile(r"\b(?:from|starting|beginning|as of)(?: on| the| this| next)* $")
_ENDS = re.compile(r"\b(?:until|till?|thru|through|to|back)(?: on| the| this| next| after)* $")
_REASON = re.compile(r"\b(?:for|because|due|as|since|with|starting|my|an?)\b")


class Leave(NamedTuple):
    since: datetime
    until: datetime | None  # None: they do not say. The same as `since`: they are back.
    words: str


def read_leave(said: str, now: datetime, names_another: Callable[[str], bool]) -> Leave | None:
    """The last thing the author says of their own absence. Dates are taken in the zone of `now`."""
    for passage, sentence in reversed(list(_sentences(said))):
        mentions = [token for token in sentence if token.value("absence")]
        if not mentions or sentence[-1].word == "?":
            continue
        mention = min(mentions, key=lambda token: token.value("absence") != "vla")
        before, after = sentence[: sentence.index(mention)], sentence[sentence.index(mention) + 1 :]
        lead = _spaced(list(takewhile(lambda token: token.word not in _BREAKS, reversed(before)))[::-1])
        subject = lead if not lead or re.search(r"\b(?:i|me|my)\b", lead) else _spaced(before)
        is_own_plan = bool(_OWN_PLAN.search(lead))
        if _NOT_NOW.search(lead) or ((_SOMEONE_ELSE.search(subject) or names_another(subject)) and not is_own_plan):
            continue
        written = passage[sentence[0].start : (after or [mention])[-1].end].strip()
        is_vla = mention.value("absence") == "vla"
        if is_vla and (_BACK.search(lead) or _ENDED.match(_spaced(after))):
            return Leave(now, now, written)
        since, until = _period(written.lower(), now)
        if since == now and _TO_COME.search(written.lower()) and not DATE.search(written.lower()):
            continue
        is_announced = (is_own_plan or _ANNOUNCING.search(lead)) and not _AS_SUBJECT.match(_spaced(after))
        if (is_vla and (until or is_announced)) or (until and is_own_plan):
            return Leave(since, until, written)
    return None


def _sentences(said: str) -> Iterator[tuple[str, list[Token]]]:
    for passage in dict.fromkeys(passage for _, passage in passages(said, _HINT)):
        tokens = claimed(passage, split(passage), {"absence": _ABSENCE})
        yield from ((passage, sentence) for sentence in _rejoined(tokens))


def _rejoined(tokens: list[Token]) -> list[list[Token]]:
    """The full stop of "Jan. 7th" or "9.1" ends no sentence."""
    joined: list[list[Token]] = []
    for sentence in sentences(tokens):
        if joined and joined[-1][-1].word == "." and sentence[0].word[0].isdigit():
            joined[-1] += sentence
        else:
            joined.append(sentence)
    return joined


def _spaced(tokens: list[Token]) -> str:
    return " ".join(token.word for token in tokens if not token.is_mark)


def _period(sentence: str, now: datetime) -> tuple[datetime, datetime | None]:
    """The last day named is included. A day named in a reason for the absence is no part of it."""
    matches = list(DATE.finditer(sentence))
    end = next((match.end() for match in matches if _ENDS.search(sentence[: match.start()])), len(sentence))
    matches = [match for match in matches if not _REASON.search(sentence, end, match.start())]
    days = days_named(sentence[: matches[-1].end()], now.date()) if matches else []
    lead = sentence[: matches[0].start()] if matches else ""
    length = _LENGTH.search(sentence)
    has_start = days and not _ENDS.search(lead) and (len(days) > 1 or length or _STARTS.search(lead))
    since = max(now, datetime.combine(days[0], time(), now.tzinfo)) if has_start else now
    if days[1 if has_start else 0 :]:
        return since, datetime.combine(days[-1] + timedelta(days=1), time(), now.tzinfo)
    if length:
        amount = int(length[1]) if length[1].isdecimal() else _AMOUNTS.get(length[1], 1)
        return since, since + timedelta(hours=amount * _HOURS_IN[length[2]])
    return since, None
