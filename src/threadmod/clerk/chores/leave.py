"""Reading V/LA in a player's own words: "V/LA until Monday", "I'll be away from the 12th to the 15th", "off V/LA"."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_AMOUNTS = {"a": 1, "one": 1, "two": 2, "couple": 2, "three": 3, "few": 3, "four": 4, "five": 5, "six": 6, "seven": 7}
_HOURS_IN = {"hour": 1, "hr": 1, "day": 24, "week": 168}
_LONGEST_SENTENCE = 400

_VLA = r"\bv ?[/\\]? ?la\b"
_AWAY = r"\b(?:away|on (?:vacation|holiday)|out of town|unavailable|offline|(?:limited|no) (?:access|internet))\b"
MENTION = re.compile(f"{_VLA}|{_AWAY}", re.IGNORECASE)

_SENTENCE = re.compile(r"[^\n.!?]+(?:\.(?=\d| \d)[^\n.!?]+)*\??")
_OWN = re.compile(r"\b(?:i|im|me|my|ill)\b")
_OWN_PLAN = re.compile(
    r"\b(?:i am|im|ill|i will|i have)(?: (?:going|gonna|to|be|have|also|mostly|probably|likely|on))* $|^\W*(?:mod\W+)?$"
)
_SOMEONE_ELSE = re.compile(r"\b(?:you|your|youre|he|hes|his|she|shes|her|they|theyre|their|who|is|are)\b")
_ANNOUNCING = re.compile(r"\b(?:i (?:need|have to|must)(?: \w+){0,4}|going(?: on)?|declaring|also|still) $")
_AS_SUBJECT = re.compile(r" (?:is|isnt|does|doesnt|means|was|should|looks|or|noted|tag)\b")
_NOT_NOW = re.compile(r"\b(?:not|never|wont|if|was|were|been|while|would|didnt)\b")
_OVER = re.compile(
    rf"\b(?:back from|off|no longer|ending|cancel\w*)(?: of| on| my)* {_VLA}"
    rf"|{_VLA}(?: is| has)? (?:ended|over(?! (?!now)\w))"
)
_LENGTH = re.compile(rf"\b(\d{{1,3}}|{'|'.join(_AMOUNTS)}|next|the|this)(?: of| more)? (hour|hr|day|week)s?\b")
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_ORDINAL = "(?:st|nd|rd|th)"
_DATE = re.compile(
    rf"\b(?:(?P<month>{_MONTH})\.? (?:the )?(?P<day>\d\d?){_ORDINAL}?(?: ?[-–] ?(?P<last>\d\d?){_ORDINAL}?)?"
    rf"|(?P<day_first>\d\d?){_ORDINAL}? (?:of )?(?P<month_last>{_MONTH})"
    r"|(?:\d{4}-(?=\d\d-))?(?P<one>\d\d?)(?:[/.]|(?<=\d-\d\d)-)(?P<other>\d\d?)(?:[/.]\d{2,4})?"
    rf"|(?P<ordinal>\d\d?){_ORDINAL}"
    rf"|(?P<weekday>{'|'.join(_WEEKDAYS)})(?:s|r|rs|nes|ur)?(?:day)?"
    r"|(?P<word>today|tonight|tomorrow|weekend))\b"
)
_STARTS = re.compile(r"\b(?:from|starting|beginning|as of)(?: on| the| this| next)* $")
_ENDS = re.compile(r"\b(?:until|till?|thru|through|to|back)(?: on| the| this| next| after)* $")


class Leave(NamedTuple):
    since: datetime
    until: datetime | None  # None: they do not say. The same as `since`: they are back.
    words: str


def read_leave(said: str, now: datetime, names_another: Callable[[str], bool]) -> Leave | None:
    """The last thing the author says of their own absence. Dates are taken in the zone of `now`."""
    for written in reversed(_SENTENCE.findall(said)):
        sentence = re.sub("['’]", "", re.sub(r"['’]s\b", " is", written[:_LONGEST_SENTENCE].lower()))
        mention = re.search(_VLA, sentence) or MENTION.search(sentence)
        if mention is None or sentence.endswith("?"):
            continue
        lead = re.split(r"[,;:]|\b(?:but|so|and)\b", sentence[: mention.start()])[-1]
        subject = lead if _OWN.search(lead) or not lead.strip() else sentence[: mention.start()]
        about_others = _SOMEONE_ELSE.search(subject) or names_another(subject)
        if _NOT_NOW.search(lead) or (about_others and not _OWN_PLAN.search(lead)):
            continue
        if _OVER.search(sentence):
            return Leave(now, now, written.strip())
        since, until = _period(sentence, now)
        says_vla = re.fullmatch(_VLA, mention[0]) and (until or _announces(lead, sentence[mention.end() :]))
        if says_vla or (until and _OWN_PLAN.search(lead)):
            return Leave(since, until, written.strip())
    return None


def _announces(lead: str, rest: str) -> bool:
    """With no date to go by: "Going V/LA, exams" or "I need a V/LA", and not "V/LA is no excuse"."""
    return bool(_OWN_PLAN.search(lead) or _ANNOUNCING.search(lead)) and not _AS_SUBJECT.match(rest)


def _period(sentence: str, now: datetime) -> tuple[datetime, datetime | None]:
    """The last day named is included."""
    days: list[date] = []
    matches = list(_DATE.finditer(sentence))
    for match in matches:
        days += _days(match, days[-1] if days else now.date())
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


def _days(match: re.Match[str], start: date) -> list[date]:
    """The first such day from `start` on, or the two ends of a range."""
    if match["word"] == "weekend":
        sunday = start + timedelta(days=6 - start.weekday())
        return [sunday - timedelta(days=1), sunday]
    if match["word"]:
        return [start + timedelta(days=match["word"] == "tomorrow")]
    if match["weekday"]:
        return [start + timedelta(days=(_WEEKDAYS.index(match["weekday"]) - start.weekday()) % 7 or 7)]
    if match["ordinal"]:
        return _soonest(start, *((month, int(match["ordinal"])) for month in range(1, 13)))
    if match["one"]:  # 3/4 is in March or in April, and the sooner is meant.
        return _soonest(start, (int(match["one"]), int(match["other"])), (int(match["other"]), int(match["one"])))
    month = _MONTHS.index((match["month"] or match["month_last"])[:3]) + 1
    numbers = filter(None, (match["day"], match["day_first"], match["last"]))
    return [day for number in numbers for day in _soonest(start, (month, int(number)))]


def _soonest(start: date, *months_and_days: tuple[int, int]) -> list[date]:
    dates = []
    for year in (start.year, start.year + 1):
        for month, day in months_and_days:
            with suppress(ValueError):
                dates.append(date(year, month, day))
    yesterday = start - timedelta(days=1)  # The player may live in a zone behind the game's.
    return sorted(day for day in dates if day >= yesterday)[:1]
