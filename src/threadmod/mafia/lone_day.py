"""A day outside any game, for counting a thread with no set-up."""

from collections.abc import Iterable, Sequence
from typing import Literal

from threadmod.engine import Closing, Dice, Plan, Post, Roster, Slot, Table
from threadmod.mafia.day import Day, DayOptions
from threadmod.reading.players import Listed


class LoneDay(Day[None, DayOptions]):
    hand_count = "A count by hand.", "The moderator's", "it has"  # Anyone may be counting.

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
        self.removed: dict[Slot, int] = {}  # The post at which each left the day.

    def close(self) -> Closing[None]:
        return Closing(None, None, [self.final_count()])

    def read(self, posts: Iterable[Post], players: Sequence[Listed]) -> None:
        """Feed the posts, taking out each player whom the list has dying at one of them."""
        for post in posts:
            for slot in self.living():
                if (died_at := players[slot].died_at) is not None and died_at <= post.number and not self.over:
                    self.remove(slot)
                    self.removed[slot] = post.number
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
