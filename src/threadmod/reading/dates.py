"""The days that a sentence names, as people write them: "Friday", "the 8th", "Jan 8-10", "1/8", "tomorrow"."""

import re
from contextlib import suppress
from datetime import date, timedelta

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_ORDINAL = "(?:st|nd|rd|th)"
DATE = re.compile(
    rf"\b(?:(?P<month>{_MONTH})\.? (?:the )?(?P<day>\d\d?){_ORDINAL}?(?: ?[-–] ?(?P<last>\d\d?){_ORDINAL}?)?"
    rf"|(?P<day_first>\d\d?){_ORDINAL}? (?:of )?(?P<month_last>{_MONTH})"
    r"|(?:\d{4}-(?=\d\d-))?(?P<one>\d\d?)(?:[/.]|(?<=\d-\d\d)-)(?P<other>\d\d?)(?:[/.]\d{2,4})?"
    rf"|(?P<ordinal>\d\d?){_ORDINAL}"
    rf"|(?P<weekday>{'|'.join(_WEEKDAYS)})(?:s|r|rs|nes|ur)?(?:day)?"
    r"|(?P<word>today|tonight|tomorrow|weekend))\b"
)


def days_named(sentence: str, today: date) -> list[date]:
    """`sentence` is in lower case. Each day is the first such from the one before it, or from `today`."""
    days: list[date] = []
    for match in DATE.finditer(sentence):
        days += _days(match, days[-1] if days else today)
    return days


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
    month = MONTHS.index((match["month"] or match["month_last"])[:3]) + 1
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
