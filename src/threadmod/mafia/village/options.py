"""The `[rules]` keys that games with ordinary roles share. docs/games/mafia.md describes them."""

from typing import Annotated, Literal

from msgspec import Meta

from threadmod.mafia.day_options import DayOptions
from threadmod.mafia.effects import EFFECTS, PRIORITY
from threadmod.mafia.resolver import NightRules
from threadmod.mafia.roles import Catalogue, shipped_roles

Hours = Annotated[float, Meta(gt=0, le=24 * 366)]


class VillageOptions(DayOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    roles: Annotated[tuple[str, ...], Meta(max_length=200)] = ()
    deal: dict[str, str] = {}
    intro: str = ""

    start: Literal["day", "night"] = "day"
    day_hours: Hours = 72
    night_hours: Hours = 48
    twilight_hours: Hours = 24
    confirm_hours: Annotated[float, Meta(ge=0, le=24 * 366)] = 48
    confirm_share: Annotated[float, Meta(gt=0, le=1)] = 1
    fast_nights: bool = False
    lock_at_night: bool = False
    day_talk: bool = False

    flips: Literal["role", "alignment", "none"] = "role"
    endgame: Literal["parity", "unstoppable", "majority"] = "parity"
    act_and_kill: bool = True
    mutual_blocks: Literal["fail", "land"] = "fail"
    blocked_are_seen: bool = False
    hider_is_reported: bool = True
    hider_follows_swap: bool = False
    tell: tuple[Literal["blocked", "saved", "swapped", "vest"], ...] = ()

    def catalogue(self) -> Catalogue:
        return Catalogue(shipped_roles())

    def night_rules(self) -> NightRules:
        return NightRules(
            effects=EFFECTS,
            priority=PRIORITY,
            mutual_blocks_fail=self.mutual_blocks == "fail",
            blocked_are_seen=self.blocked_are_seen,
            hider_is_reported=self.hider_is_reported,
            hider_follows_swap=self.hider_follows_swap,
        )
