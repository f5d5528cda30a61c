"""The game file's `[rules]`. docs/games/karma.md describes them."""

from typing import Annotated, Literal

from msgspec import Meta

from threadmod.mafia.options import MafiaOptions
from threadmod.rulesets.karma.perks import Perk, PerkName, Role

Points = Annotated[int, Meta(ge=0, le=1000)]
Paint = Annotated[str, Meta(pattern=r"^(?:[A-Za-z]{3,20}|#[0-9A-Fa-f]{6})$")]


class KarmaOptions(MafiaOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    votes: Literal["red", "bold"] | None = "red"
    hammer: bool = False
    flips: Literal["role", "role pm"] = "role"

    mafiosi: Annotated[int, Meta(ge=1)] | None = None  # None: five in eighteen.
    starting_points: Points = 3
    costs: dict[PerkName, Points] = {}
    role_colours: dict[Role, Paint] = {}
    points_for: Literal["town", "townies"] = "town"
    one_perk_a_night: bool = True
    checks_reveal: tuple[Literal["blue", "purple", "red"], ...] = ("blue",)
    checks_by_day: bool = True
    announce_checks: bool = True
    bombs_last: Literal["night", "day", "next night"] = "day"
    doctor_stops_bombs: bool = True
    name_shooter: bool = False
    forgery: Literal["votes", "lynches"] = "votes"
    stays_red: bool = False

    def cost(self, perk: Perk) -> int:
        return self.costs.get(perk.name, perk.cost)
