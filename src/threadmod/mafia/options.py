"""The `[rules]` keys that every Mafia game has. docs/games/mafia.md describes them."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from threadmod.engine import Hours, TextFile
from threadmod.errors import Problem
from threadmod.mafia.day_options import DayOptions

HoursOrNone = Annotated[float, Meta(ge=0, le=24 * 366)]


class MafiaOptions(DayOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    unused: ClassVar[Mapping[str, str]] = {}  # The inherited keys that do nothing in a game, each with the reason.

    deal: dict[str, str] = {}
    position: TextFile | None = None
    intro: str = ""
    start: Literal["day", "night"] = "day"
    day_hours: Hours = 72
    night_hours: Hours = 48
    confirm_hours: HoursOrNone = 48
    confirm_share: Annotated[float, Meta(gt=0, le=1)] = 1
    lock_at_night: bool = False
    day_talk: bool = False
    flips: Literal["role", "role pm", "alignment", "none"] = "role"

    @property
    def by_majority(self) -> bool:
        """Whether a majority of the living is a number that the players need to know."""
        return self.hammer or self.at_deadline == "majority"

    def refuse_unused(self) -> None:
        for key, why in self.unused.items():
            if getattr(self, key) != getattr(type(self)(), key):
                raise Problem(f"rules.{key}: {why}.")
