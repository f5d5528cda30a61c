"""A day outside any game, for counting a thread with no set-up."""

from collections.abc import Iterable
from typing import Literal

from threadmod.engine import Closing, Dice, Plan, Roster, Slot, Table
from threadmod.rulesets.daynight.day import Day, DayOptions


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
