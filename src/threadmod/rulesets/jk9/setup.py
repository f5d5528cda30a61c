"""Rolling a setup, or checking the one that the moderator lists."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from threadmod.engine import Dice, Event, Table, TextFile
from threadmod.errors import Problem
from threadmod.files import convert, parse_toml
from threadmod.mafia.catalogue import RoleCatalogue
from threadmod.mafia.dealing import deal, placed
from threadmod.mafia.normal.views import role_view
from threadmod.mafia.roles import Role, shipped_roles
from threadmod.mafia.rules_post import rules_post
from threadmod.mafia.village.options import VillageOptions
from threadmod.mafia.village.setup import read_roles
from threadmod.paths import packaged

PLAYERS = 13
MOST_POWER_ROLES = 7
UNIQUE = ("1-Shot Tracker", "Jailkeeper", "Hider", "Role Cop", "1-Shot Bus Driver", "JOAT", "Serial Killer")


class Jk9Options(VillageOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    table: TextFile | None = None
    at_deadline: Literal["plurality", "majority"] = "majority"
    endgame: Literal["parity", "unstoppable", "majority"] = "unstoppable"
    act_and_kill: bool = False
    blocked_are_seen: bool = True

    def catalogue(self) -> RoleCatalogue:
        return RoleCatalogue(shipped_roles(__package__), compose=False)


class SetupLetter(Struct, frozen=True, forbid_unknown_fields=True):
    up_to: Annotated[int, Meta(ge=1, le=100)]
    roles: tuple[str, ...] = ()


class SetupTable(Struct, frozen=True, forbid_unknown_fields=True):
    draws: Annotated[int, Meta(ge=1, le=PLAYERS)]
    enemies: tuple[tuple[str, ...], ...]
    letters: dict[str, SetupLetter]


def deal_roles(table: Table[Jk9Options]) -> tuple[list[Role], list[str]]:
    options, catalogue = table.options, table.options.catalogue()
    if len(table.roster.slots) != PLAYERS:
        raise Problem(f"players: JK9++ is for {PLAYERS}, and {len(table.roster.slots)} are listed.")
    fixed = placed(options.deal, table.roster, catalogue.role)
    key = "rules.roles" if options.roles else "rules.deal" if fixed else "rules.table"
    listed = list(options.roles or options.deal.values())
    written, trace = (listed, []) if listed else roll(read_table(options), table.dice)
    roles = read_roles(written, catalogue, key)
    roles += [catalogue.role("Vanilla")] * (PLAYERS - len(roles))
    if fault := fault_in(roles):
        raise Problem(f"{key}: a JK9++ setup {fault}.")
    return deal(roles, fixed, table.roster, table.dice), trace


def rules(table: Table[Jk9Options]) -> Event:
    options = table.options
    roles = map(options.catalogue().role, (name for name, each in shipped_roles(__package__).items() if each.flavour))
    shown = [role_view(role, options) | {"unique": role.name in UNIQUE} for role in roles]
    return rules_post(table, "jk9/rules", roles=shown, mutual_blocks=options.mutual_blocks, day_talk=options.day_talk)


def read_table(options: Jk9Options) -> SetupTable:
    file = options.table or TextFile("table.toml", packaged(__package__, "table.toml"))
    source = f"rules.table: {file.name}"
    table = convert(parse_toml(file.text, source), SetupTable, source)
    ends = [letter.up_to for letter in table.letters.values()]
    if max(ends, default=0) != 100 or len(set(ends)) < len(ends):
        raise Problem(f"{source}: each letter needs its own `up_to`, and the highest must be 100.")
    if len(table.enemies) != table.draws + 1:
        raise Problem(f"{source}: enemies: list a team for each count from 0 to {table.draws}.")
    for written in (*table.enemies, *(letter.roles for letter in table.letters.values())):
        read_roles(written, options.catalogue(), source)
    return table


def roll(table: SetupTable, dice: Dice) -> tuple[list[str], list[str]]:
    """The roles other than Vanilla, and a trace. A letter drawn more often than it has roles adds no more."""
    numbers = [dice.of("setup").roll(100) for _ in range(table.draws)]
    ranges = sorted((letter.up_to, name) for name, letter in table.letters.items())
    drawn = [next(name for up_to, name in ranges if number <= up_to) for number in numbers]
    town = [role for name, letter in table.letters.items() for role in letter.roles[: drawn.count(name)]]
    powered = sum(bool(table.letters[name].roles) for name in drawn)
    return [*town, *table.enemies[powered]], [f"The setup rolls are {', '.join(map(str, numbers))}: {' '.join(drawn)}."]


def fault_in(roles: Sequence[Role]) -> str:
    """The first constraint of the game's text that a setup breaks."""
    sides, names = Counter(role.side for role in roles), Counter(role.name for role in roles)
    if len(roles) != PLAYERS:
        return f"has {PLAYERS} roles"
    if sides["mafia"] not in (2, 3) or sides["solo"] > 1:
        return "has two or three Mafia and at most one Serial Killer"
    if sides["town"] - names["Vanilla"] > MOST_POWER_ROLES:
        return f"has at most {MOST_POWER_ROLES} Town power roles"
    return next((f"has at most one {name}" for name in UNIQUE if names[name] > 1), "")
