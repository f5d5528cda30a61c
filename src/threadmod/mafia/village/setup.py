"""From the game file to a role for each player."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from msgspec import Meta
from msgspec.structs import replace

from threadmod.engine import Dice, Event, Table
from threadmod.errors import Problem, about
from threadmod.files import convert
from threadmod.mafia.abilities import SERIAL_KILLER, Ability, Modifier, Tag
from threadmod.mafia.catalogue import RoleCatalogue
from threadmod.mafia.dealing import deal, placed
from threadmod.mafia.effects import EFFECTS, PRIORITY
from threadmod.mafia.normal.effects import NORMAL_EFFECTS, NORMAL_PRIORITY, UNDER_NORMAL_CONVENTIONS
from threadmod.mafia.normal.views import explained
from threadmod.mafia.resolver import Effect
from threadmod.mafia.roles import TEAM_KILL, Role, RoleEntry, checked_ability, shipped_roles
from threadmod.mafia.setups import NamedSetup, find_setup
from threadmod.mafia.village.effects import CUSTOM_EFFECTS
from threadmod.mafia.village.options import VillageOptions

FEWEST_PLAYERS = 3


class OpenOptions(VillageOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """For a game that is open to any setup of the common roles, a variant's and the moderator's own."""

    new_roles: ClassVar[Mapping[str, RoleEntry]] = {}  # A variant's, besides the common ones.

    count_only: bool = False
    custom: Annotated[dict[str, RoleEntry], Meta(max_length=200)] = {}
    conventions: Literal["classic", "normal"] = "classic"
    setup: str = ""
    setups: Annotated[dict[str, NamedSetup], Meta(max_length=50)] = {}

    @property
    def is_normal(self) -> bool:
        return self.conventions == "normal"

    def effects(self) -> tuple[Mapping[str, Effect], Sequence[Sequence[str]]]:
        if self.is_normal:
            return EFFECTS | NORMAL_EFFECTS | CUSTOM_EFFECTS | UNDER_NORMAL_CONVENTIONS, NORMAL_PRIORITY
        return EFFECTS | NORMAL_EFFECTS | CUSTOM_EFFECTS, PRIORITY

    def named_setup(self) -> NamedSetup | None:
        return find_setup(self.setup, self.setups) if self.setup else None

    def usual_setup(self, players: int) -> list[str]:
        """For a game file that lists none: a quarter Goons, a Cop from five players, and a Doctor from seven."""
        return ["Goon"] * max((players + 1) // 4, 1) + ["Cop"] * (players >= 5) + ["Doctor"] * (players >= 7)

    def catalogue(self) -> RoleCatalogue:
        custom, setup = {}, self.named_setup()
        for name, entry in ((setup.custom if setup else {}) | self.custom).items():
            with about(f"rules.custom.{name}"):
                custom[name] = replace(entry, abilities=entry.abilities and tuple(map(self._checked, entry.abilities)))
        common = {**shipped_roles(), **self.new_roles}
        if self.is_normal:  # A Gunsmith finds nothing on a Serial Killer.
            common[SERIAL_KILLER] = replace(common[SERIAL_KILLER], traits=())
        catalogue = RoleCatalogue(common, custom, normal=self.is_normal, effects=self.night_rules().effects)
        for name, entry in custom.items():
            (role,) = read_roles([name], catalogue, f"rules.custom.{name}")
            if entry.team and role.side != "mafia":
                raise Problem(f'rules.custom.{name}: a `team` of its own needs `side = "mafia"`.')
        return catalogue

    def _checked(self, ability: Ability) -> Ability:
        entries = [*shipped_roles().values(), *self.new_roles.values(), *self.custom.values()]
        known = {TEAM_KILL.name, *(each.name for entry in entries for each in entry.abilities or ())}
        base = next((name for name in sorted(known) if name.casefold() == ability.variant_of.casefold()), "")
        if ability.variant_of and not base:
            raise Problem(f"{ability.name}: variant_of: no ability is called {ability.variant_of!r}.")
        tags = convert(list(ability.tags), tuple[Literal[Tag, Modifier], ...], ability.name, "tags")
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
        if options.roles or options.deal or options.custom or options.setup:
            raise Problem("rules.count_only: such a game has no `roles`, `deal`, `custom` or `setup`.")
        return [None] * players, []
    catalogue = options.catalogue()
    fixed = placed(options.deal, roster, catalogue.role)
    trace: list[str] = []
    if setup := _checked_setup(options, catalogue, players):
        written, trace = setup.roll(table.dice.of("setup"))
        roles = read_roles(written, catalogue, "rules.setup")
    elif options.roles:
        roles = read_roles(options.roles, catalogue, "rules.roles")
    elif any(role.side != "town" for role in fixed.values()):
        roles = list(fixed.values())
    else:
        roles = read_roles(options.usual_setup(players), catalogue, "rules.roles")
    if len(roles) > players:
        raise Problem(f"rules.roles: there are {len(roles)} roles for {players} players.")
    roles += [catalogue.role("Vanilla Townie")] * (players - len(roles))
    dealt = deal(roles, fixed, roster, table.dice)
    return [_with_companion(slot, dealt, table.dice) for slot in roster.slots], trace


def proofread(table: Table[OpenOptions], dealt: Iterable[Role | None]) -> list[Event]:
    """What each role will do. For a setup that is rolled, each that it could give."""
    options = table.options
    if setup := options.named_setup():
        roles = read_roles([*setup.possible_roles(), "Vanilla Townie"], options.catalogue(), "rules.setup")
    else:
        roles = sorted((role for role in dealt if role), key=lambda role: role.title)
    return [explained(role, options) for role in dict.fromkeys(replace(role, companion=None) for role in roles)]


def _checked_setup(options: OpenOptions, catalogue: RoleCatalogue, players: int) -> NamedSetup | None:
    """Every role that it could give is read now, so that no roll can bring a fault to light."""
    if (setup := options.named_setup()) is None:
        return None
    if options.roles or (options.deal and (setup.one_of or setup.rolls)):
        raise Problem("rules.setup: the dice choose the roles, so leave out `roles` and `deal`, or else `setup`.")
    if setup.players != players:
        raise Problem(f"players: {options.setup} is for {setup.players}, and {players} are listed.")
    with about(f"rules.setups.{options.setup}"):
        setup.check()
    read_roles(dict.fromkeys(setup.possible_roles()), catalogue, f"rules.setups.{options.setup}")
    return setup


def _with_companion(slot: int, roles: Sequence[Role], dice: Dice) -> Role:
    town = [other for other, role in enumerate(roles) if role.side == "town" and other != slot]
    is_told = "companion" in roles[slot].traits and town
    return replace(roles[slot], companion=dice.of("companion", slot).pick(town)) if is_told else roles[slot]
