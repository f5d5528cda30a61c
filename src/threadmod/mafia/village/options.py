"""The `[rules]` keys that games with ordinary roles share. docs/games/mafia.md describes them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from threadmod.engine import Hours
from threadmod.mafia.catalogue import RoleCatalogue
from threadmod.mafia.effects import EFFECTS, PRIORITY
from threadmod.mafia.options import MafiaOptions
from threadmod.mafia.resolver import Effect, NightRules
from threadmod.mafia.roles import shipped_roles


class VillageOptions(MafiaOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    new_effects: ClassVar[Mapping[str, Effect]] = {}  # A variant's, besides the common ones.

    roles: Annotated[tuple[str, ...], Meta(max_length=200)] = ()
    twilight_hours: Hours = 24
    fast_nights: bool = False

    endgame: Literal["parity", "unstoppable", "majority"] = "parity"
    act_and_kill: bool = True
    mutual_blocks: Literal["fail", "land"] = "fail"
    blocked_are_seen: bool = False
    hider_is_reported: bool = True
    hider_follows_swap: bool = False
    tell: tuple[Literal["blocked", "saved", "swapped", "vest"], ...] = ()

    @property
    def is_normal(self) -> bool:
        """Whether the rulings of mafiascum's Normal games hold, where they differ."""
        return False

    def effects(self) -> tuple[Mapping[str, Effect], Sequence[Sequence[str]]]:
        """The game's effects, and the ranks of those that others rank with."""
        return EFFECTS, PRIORITY

    def catalogue(self) -> RoleCatalogue:
        return RoleCatalogue(shipped_roles())

    def night_rules(self) -> NightRules:
        common, priority = self.effects()
        effects, ranks = {**common, **self.new_effects}, [*map(list, priority), []]
        for name, effect in effects.items():
            if all(name not in rank for rank in ranks):
                next((rank for rank in ranks if effect.ranks_with in rank), ranks[-1]).append(name)
        return NightRules(
            effects=effects,
            priority=ranks,
            mutual_blocks_fail=self.mutual_blocks == "fail",
            blocked_are_seen=self.blocked_are_seen,
            hider_is_reported=self.hider_is_reported,
            hider_follows_swap=self.hider_follows_swap,
        )
