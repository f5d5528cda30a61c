"""The game file's `[rules]`. docs/games/spheres.md describes the keys."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from threadmod.engine import Hours, TextFile
from threadmod.mafia.abilities import Ability, Word
from threadmod.mafia.resolver import Effect
from threadmod.mafia.village.options import VillageOptions
from threadmod.rulesets.spheres.effects import EFFECTS, PRIORITY
from threadmod.rulesets.spheres.state import Alignment

Abilities = Annotated[tuple[Ability, ...], Meta(max_length=20)]
Trait = Literal["ascetic", "bulletproof", "double voter", "hated", "loved", "macho", "multitasking"]


class Hat(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    text: str = ""
    abilities: Abilities = ()


class Design(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The role that the moderator has made for one player."""

    name: str = ""  # If not the one they asked for.
    route: Annotated[str, Meta(max_length=1000)] = ""  # If it did not come by PM.
    alignment: Alignment = "town"
    team: str = ""
    wincon: str = ""
    second_wincon: str = ""
    flavour: str = ""
    abilities: Abilities = ()
    traits: tuple[Trait, ...] = ()
    vests: Annotated[int, Meta(ge=0)] = 0
    chats: tuple[Word, ...] = ()
    hats: tuple[Word, ...] = ()
    fruit: tuple[Word, ...] = ()


class SpheresOptions(VillageOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    unused: ClassVar[Mapping[str, str]] = {
        "roles": "write each player's role under rules.designs",
        "deal": "write each player's role under rules.designs",
        "endgame": "you declare the end of this game yourself",
        "extensions": "there are no extensions in this game",
        "confirm_hours": "sending a route confirms a player",
        "confirm_share": "sending a route confirms a player",
    }

    designs: dict[str, Design] = {}
    hats: Annotated[dict[Word, Hat], Meta(max_length=200)] = {}
    grants: Annotated[tuple[Ability, ...], Meta(max_length=200)] = ()  # Abilities that can be gained in play.
    graph: TextFile | None = None
    blue_spheres: Annotated[int, Meta(ge=2, le=6)] = 3
    route_hours: Hours = 72
    soft_days: bool = True
    wait_for: Literal["everyone", "actors"] = "everyone"

    bold_and_red: bool = True
    night_hours: Hours = 24
    fast_nights: bool = True
    day_talk: bool = True
    act_and_kill: bool = False

    def effects(self) -> tuple[Mapping[str, Effect], Sequence[Sequence[str]]]:
        return EFFECTS, PRIORITY
