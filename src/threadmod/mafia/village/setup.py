"""From the game file to a role for each player."""

from collections.abc import Iterable, Mapping
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from threadmod.engine import Table
from threadmod.errors import Problem, about
from threadmod.files import convert
from threadmod.mafia.abilities import Ability, Tag
from threadmod.mafia.dealing import by_slot, deal
from threadmod.mafia.roles import TEAM_KILL, Role, RoleCatalogue, RoleEntry, checked_ability, shipped_roles
from threadmod.mafia.village.options import VillageOptions

FEWEST_PLAYERS = 3


class OpenOptions(VillageOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """For a game that is open to any setup of the common roles, a variant's and the moderator's own."""

    new_roles: ClassVar[Mapping[str, RoleEntry]] = {}  # A variant's, besides the common ones.

    count_only: bool = False
    custom: Annotated[dict[str, RoleEntry], Meta(max_length=200)] = {}

    def usual_setup(self, players: int) -> list[str]:
        """For a game file that lists none: a quarter Goons, a Cop from five players, and a Doctor from seven."""
        return ["Goon"] * max((players + 1) // 4, 1) + ["Cop"] * (players >= 5) + ["Doctor"] * (players >= 7)

    def catalogue(self) -> RoleCatalogue:
        custom = {}
        for name, entry in self.custom.items():
            with about(f"rules.custom.{name}"):
                custom[name] = replace(entry, abilities=tuple(map(self._checked, entry.abilities)))
        catalogue = RoleCatalogue({**shipped_roles(), **self.new_roles}, custom)
        for name, entry in custom.items():
            (role,) = read_roles([name], catalogue, f"rules.custom.{name}")
            if entry.team and role.side != "mafia":
                raise Problem(f'rules.custom.{name}: a `team` of its own needs `side = "mafia"`.')
        return catalogue

    def _checked(self, ability: Ability) -> Ability:
        entries = [*shipped_roles().values(), *self.new_roles.values(), *self.custom.values()]
        known = {TEAM_KILL.name, *(each.name for entry in entries for each in entry.abilities)}
        base = next((name for name in sorted(known) if name.casefold() == ability.variant_of.casefold()), "")
        if ability.variant_of and not base:
            raise Problem(f"{ability.name}: variant_of: no ability is called {ability.variant_of!r}.")
        tags = convert(list(ability.tags), tuple[Tag, ...], ability.name, "tags")
        return checked_ability(replace(ability, tags=tags, variant_of=base), self.night_rules().effects)


def read_roles(written: Iterable[str], catalogue: RoleCatalogue, key: str) -> list[Role]:
    with about(key):
        return [catalogue.role(each) for each in written]


def deal_roles(table: Table[OpenOptions]) -> tuple[list[Role] | list[None], list[str]]:
    options, roster = table.options, table.roster
    players = len(roster.slots)
    if players < FEWEST_PLAYERS:
        raise Problem(f"players: a game of Mafia needs at least {FEWEST_PLAYERS}.")
    if options.count_only:
        if options.roles or options.deal or options.custom:
            raise Problem("rules.count_only: such a game has no `roles`, `deal` or `custom`.")
        return [None] * players, []
    catalogue = options.catalogue()
    named = by_slot(options.deal, roster, "rules.deal")
    fixed = dict(zip(named, read_roles(named.values(), catalogue, "rules.deal"), strict=True))
    if options.roles:
        roles = read_roles(options.roles, catalogue, "rules.roles")
    elif any(role.side != "town" for role in fixed.values()):
        roles = list(fixed.values())
    else:
        roles = read_roles(options.usual_setup(players), catalogue, "rules.roles")
    if len(roles) > players:
        raise Problem(f"rules.roles: there are {len(roles)} roles for {players} players.")
    roles += [catalogue.role("Vanilla Townie")] * (players - len(roles))
    return deal(roles, fixed, roster, table.dice), []
