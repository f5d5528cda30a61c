"""The game file's `[rules]`. docs/games/cards.md describes them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from threadmod.errors import Problem
from threadmod.mafia.options import MafiaOptions
from threadmod.mafia.village.options import VillageOptions
from threadmod.rulesets.cards.catalogue import Amount, Catalogue, Name, load_catalogue


class CardOptions(VillageOptions, frozen=True, kw_only=True, forbid_unknown_fields=True, dict=True):
    unused: ClassVar[Mapping[str, str]] = {
        key: "this key is for games with fixed roles, and does nothing in cards"
        for key in VillageOptions.__struct_fields__
        if key not in (*MafiaOptions.__struct_fields__, "fast_nights", "flips")
    }

    teams: dict[Name, Annotated[int, Meta(ge=1, le=100)]] = {}  # Each Mafia team's size.
    flips: Literal["role", "alignment", "none"] = "alignment"

    starting_xp: Amount = 5
    cards: dict[str, dict[str, Any]] = {}
    packs: dict[str, dict[str, Any]] = {}
    banned: tuple[str, ...] = ()

    boards_by_day: bool = False
    common_flaws_buy_reflexives: bool = False
    repay_flaws: bool = False
    actions_share_a_card: bool = False
    trade_played_cards: bool = False
    theft: Literal["player", "team"] = "player"
    protect_stops_poison: bool = False
    even_phases: Literal["numbered", "nights"] = "numbered"
    show_weights: bool = False
    explain_pardons: bool = False
    team_orders: Literal["bold", "any"] = "bold"
    all_dead: Literal["town", "draw"] = "town"

    @cached_property
    def card_catalogue(self) -> Catalogue:
        return load_catalogue(self.cards, self.packs, self.banned)

    def team_named(self, written: str) -> str:
        teams = ["Town", *(self.teams or ["Mafia"])]
        for team in teams:
            if team.casefold() == written.casefold():
                return team
        raise Problem(f"{written!r} is not one of the sides: {', '.join(teams)}.")
