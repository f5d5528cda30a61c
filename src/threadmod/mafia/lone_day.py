"""A day outside any game, for counting a thread with no set-up."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from threadmod.engine import Closing, Dice, Plan, Post, Roster, Slot, Table
from threadmod.mafia.day import Day, DayOptions
from threadmod.reading.players import Listed
from threadmod.reading.text import NOT_SAID, Style

_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DAY = rf"day (\d{{1,3}}|{'|'.join(_NUMBERS)})\b"
_OPENS_DAY = re.compile(
    rf"{_DAY},? (?:has |is )?(?:now |officially )?(?:beg[iua]ns?|start(?:s|ed)?|dawn(?:s|ed)|open(?:s|ed)?)\b"
    rf"(?! (?:in|when|once|after|at|on|tomorrow)\b)"
    rf"|(?:it is|it's|welcome to|start of|dawn of|begin|start) (?:now )?{_DAY}|^\W{{0,9}}{_DAY}\W{{0,9}}$",
    re.IGNORECASE | re.MULTILINE,
)


class LoneDay(Day[None, DayOptions]):
    def __init__(
        self,
        roster: Roster,
        living: Iterable[Slot],
        site_votes: Literal["red", "bold"],
        options: DayOptions,
        number: int | None = None,
    ) -> None:
        table = Table(options=options, roster=roster, plan=Plan("Day", number), dice=Dice(""), site_votes=site_votes)
        super().__init__(None, table, living)

    def close(self) -> Closing[None]:
        return Closing(None, None, [self.final_count()])

    def read(self, posts: Iterable[Post], players: Sequence[Listed]) -> None:
        """Feed the posts, taking out each player whom the list has dying at one of them."""
        for post in posts:
            for slot in self.living():
                if (died_at := players[slot].died_at) is not None and died_at <= post.number and not self.over:
                    self.remove(slot)
            if not (self.over and (post.by_moderator or post.by_counter)):  # A later count may be another day's.
                self.on_post(post)


def living_at_dawn(players: Sequence[Listed], day: int | None) -> list[Slot]:
    """Those who die at a known post start alive; `LoneDay.read` removes them once it is reached."""
    return [
        slot
        for slot, player in enumerate(players)
        if not player.dead
        or player.died_at is not None
        or (day is not None and player.died_in is not None and player.died_in >= day)
    ]


def day_openings(posts: Iterable[Post]) -> dict[int, int]:
    """For each day, the number of the first post in which the moderator announces it, as in "Day 2 begins"."""
    openings: dict[int, int] = {}
    for post in posts:
        if post.by_moderator:
            for match in _OPENS_DAY.finditer(post.text.without(NOT_SAID | Style.SPOILER).plain):
                written = match[match.lastindex or 0].lower()
                day = int(written) if written.isdecimal() else _NUMBERS.index(written)
                if post.number > 0 or day <= 1:  # The first post is kept up to date, so it names later days too.
                    openings.setdefault(day, post.number)
    return openings
