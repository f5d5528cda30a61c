"""The game file's `[rules]`. docs/games/lists.md describes them."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from threadmod.engine import Hours
from threadmod.mafia.options import HoursOrNone, MafiaOptions


class ListOptions(MafiaOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    unused: ClassVar[Mapping[str, str]] = {
        "start": "this game opens with its one day in the thread",
        "night_hours": "set `list_hours` and `change_hours` instead",
        "lock_at_night": "most nights of this game take no time",
    }

    hammer: bool = False
    day_talk: bool = True
    flips: Literal["role", "role pm"] = "role"

    goons: Annotated[int, Meta(ge=1)] | None = None  # None: two in seven, rounded down.
    list_hours: Hours = 24
    change_hours: HoursOrNone = 0

    lone_survivor_wins: bool = False
    list_ties: Literal["nobody", "random", "ask"] = "nobody"
    action_lists: bool = True
    incomplete: Literal["complete", "ignore"] = "complete"
    sheep_self_last: bool = False
    dead_shepherd: Literal["backup", "follow", "drop"] = "backup"
    doctor_skips_cop: bool = False
    self_protect: bool = True
    repeat_inspections: bool = False
    show_totals: bool = False
