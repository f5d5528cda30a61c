"""From the game file to a role for each player."""

from typing import Annotated

from msgspec import Meta

from threadmod.engine import Table
from threadmod.errors import Problem
from threadmod.rulesets.daynight.dealing import by_slot, deal
from threadmod.rulesets.daynight.roles import Catalogue, Role, RoleEntry, check_ability, shipped_roles
from threadmod.rulesets.daynight.village.game import read_roles
from threadmod.rulesets.daynight.village.options import VillageOptions

FEWEST_PLAYERS = 3


class Options(VillageOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    count_only: bool = False
    custom: Annotated[dict[str, RoleEntry], Meta(max_length=200)] = {}

    def catalogue(self) -> Catalogue:
        for name, entry in self.custom.items():
            try:
                _check(entry)
            except Problem as problem:
                raise Problem(f"rules.custom.{name}: {problem}") from None
        return Catalogue(shipped_roles(), self.custom)


def _check(entry: RoleEntry) -> None:
    if entry.team and entry.side != "mafia":
        raise Problem('a `team` of its own needs `side = "mafia"`.')
    for ability in entry.abilities:
        check_ability(ability)


def standard_setup(players: int) -> list[str]:
    """About a quarter are Goons. The Town has a Cop from five players, and a Doctor from seven."""
    return ["Goon"] * max((players + 1) // 4, 1) + ["Cop"] * (players >= 5) + ["Doctor"] * (players >= 7)


def deal_roles(table: Table[Options]) -> tuple[list[Role] | list[None], list[str]]:
    options, roster = table.options, table.roster
    players = len(roster.slots)
    if players < FEWEST_PLAYERS:
        raise Problem(f"players: a game of Mafia needs at least {FEWEST_PLAYERS}.")
    if options.count_only:
        if options.roles or options.deal or options.custom:
            raise Problem("rules.count_only: such a game has no `roles`, `deal` or `custom`.")
        return [None] * players, []
    catalogue = options.catalogue()
    for name in options.custom:
        read_roles([name], catalogue, f"rules.custom.{name}")
    named = by_slot(options.deal, roster, "rules.deal")
    fixed = dict(zip(named, read_roles(named.values(), catalogue, "rules.deal"), strict=True))
    if options.roles:
        roles = read_roles(options.roles, catalogue, "rules.roles")
    elif any(role.side != "town" for role in fixed.values()):
        roles = list(fixed.values())
    else:
        roles = read_roles(standard_setup(players), catalogue, "rules.roles")
    if len(roles) > players:
        raise Problem(f"rules.roles: there are {len(roles)} roles for {players} players.")
    roles += [catalogue.role("Vanilla Townie")] * (players - len(roles))
    return deal(roles, fixed, roster, table.dice), []
