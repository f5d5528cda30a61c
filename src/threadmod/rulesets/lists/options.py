"""The game file's `[rules]`. docs/games/lists.md describes them."""

from typing import Annotated, Literal

from msgspec import Meta

from threadmod.mafia.day_options import DayOptions

Hours = Annotated[float, Meta(gt=0, le=24 * 366)]
HoursOrNone = Annotated[float, Meta(ge=0, le=24 * 366)]


class Options(DayOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    hammer: bool = False

    goons: Annotated[int, Meta(ge=1)] | None = None  # None: two in seven, rounded down.
    deal: dict[str, str] = {}
    intro: str = ""
    confirm_hours: HoursOrNone = 48
    day_hours: Hours = 72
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
