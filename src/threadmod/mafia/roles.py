"""Roles as data: an entry as it is written, and a role as a player holds it."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from threadmod.engine import Slot
from threadmod.errors import Problem
from threadmod.files import packaged_toml
from threadmod.mafia.abilities import Ability, Modifier, Tag, Word
from threadmod.mafia.effects import EFFECTS
from threadmod.mafia.resolver import Effect

Side = Literal["town", "mafia", "solo"]
Trait = Literal[
    "armed", "ascetic", "bulletproof", "combined", "companion", "double voter", "encryptor", "godfather", "hated",
    "informed", "innocent child", "loved", "macho", "miller", "multitasking", "one action", "traitor",
    "universal backup",
]  # fmt: skip

TEAM_KILL = Ability(name="kill", effects=("kill",), team=True)
WEREWOLF, VANILLA = "Werewolf", "Vanilla"
UNIVERSAL_BACKUP = "universal backup"
NO_KILL, NO_CHAT = "no team kill", "no team chat"  # Traits of a Mafia role that lacks these.

_ONLY_ON_KILLS = ("strongman", "unblockable", "free")
_ON_NIGHTS = re.compile(r"(?:(odd|even) night|night ([\d ]+)|(novice)) (.+)")


class RolePerk(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """One side of a choice that a player makes before the game."""

    name: Word
    words: tuple[Word, ...]  # What a player may call it.
    vests: int = 0
    tags: tuple[Tag, ...] = ()  # Added to the role's kills.
    traits: tuple[Trait, ...] = ()


class RoleEntry(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A role or a modifier as a catalogue or a game file writes it. docs/games/mafia.md describes the keys."""

    like: str = ""
    also: tuple[Word, ...] = ()  # Other names for it.
    side: Side | None = None
    team: str = ""
    abilities: Annotated[tuple[Ability, ...], Meta(max_length=20)] | None = None
    traits: tuple[Trait, ...] = ()
    vests: Annotated[int, Meta(ge=0)] = 0
    tags: tuple[Literal[Tag, Modifier], ...] = ()  # Added to its actions or, for `strongman`, to its kills.
    chats: tuple[Word, ...] | None = None
    team_kill: bool | None = None  # Whether a Mafia role has it. If this is not given, only `abilities = []` says no.
    team_chat: bool | None = None  # Likewise, with `chats = []`.
    wincon: str = ""
    town_only: bool = False  # It would be a lie on any other side.
    modifier: bool = False  # A Modifier Cop is told of it.
    perks: tuple[RolePerk, ...] = ()  # The player picks one. The first is the default.
    seen_as: str = ""  # What a Role Cop is told, if not its name.
    flavour_name: str = ""
    flavour: str = ""


class Role(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str  # Without the alignment: "1-Shot Cop".
    side: Side = "town"
    team: str = "Town"  # Empty for one who plays alone.
    abilities: tuple[Ability, ...] = ()
    traits: tuple[str, ...] = ()
    vests: int = 0
    chats: tuple[str, ...] = ()
    perks: tuple[RolePerk, ...] = ()
    seen_as: str = ""
    flavour_name: str = ""
    flavour: str = ""
    wincon: str = ""
    kinds: tuple[str, ...] = ()  # The plain roles that it is made of: "Cop".
    modifiers: tuple[str, ...] = ()
    in_full: str = ""  # What a Role Cop is told under Normal conventions.
    tags: tuple[str, ...] = ()  # A Ninja's or a Strongman's, until there is a kill to add them to.
    backups: "tuple[Role, ...]" = ()  # What it has yet to inherit.
    backup_shots: int | None = None  # The most that a Universal Backup inherits of each ability.
    enables: tuple[str, ...] = ()
    immune_to: tuple[str, ...] = ()
    informed: str = ""
    companion: Slot | None = None

    @property
    def title(self) -> str:
        """As it flips: "Town Cop", or "Town Seer (Cop)"."""
        team = "" if self.name == "Vanilla Townie" else self.team
        return (
            f"{team} {self.flavour_name} ({self.name})".strip() if self.flavour_name else f"{team} {self.name}".strip()
        )

    @property
    def spoken_title(self) -> str:
        """For posts and PMs, where a side cannot stand before an article: "The Inquisition (Town)"."""
        if not (self.team and re.match(r"(?:the|an?) ", self.flavour_name or self.name, re.IGNORECASE)):
            return self.title
        return f"{self.flavour_name} ({self.team} {self.name})" if self.flavour_name else f"{self.name} ({self.team})"

    @property
    def all_chats(self) -> tuple[str, ...]:
        return (*[self.team] * (self.side == "mafia" and NO_CHAT not in self.traits), *self.chats)

    @property
    def is_vanilla(self) -> bool:
        return (self.in_full or self.seen_as) == VANILLA

    @property
    def own_abilities(self) -> list[Ability]:
        return [ability for ability in self.abilities if not (ability.team or ability.variant_of)]

    def is_armed(self, normal: bool) -> bool:
        """To a Gunsmith. The Mafia's weapon goes with its kill, and Normal games excuse a Mafia Doctor."""
        is_excused = NO_KILL in self.traits or self.team.startswith(WEREWOLF) or (normal and "Doctor" in self.kinds)
        return "armed" in self.traits or (self.side == "mafia" and not is_excused)

    def traits_on(self, night: int) -> set[str]:
        """A passive that is limited is stored with its limit before it: "odd night bulletproof"."""
        return {trait for trait, limit in map(split_trait, self.traits) if not limit.limit_reached(night, ())}

    def joined(self, other: "Role") -> "Role":
        """With the powers of both, under its own name and on its own side."""
        lists = ("abilities", "traits", "chats", "kinds", "tags", "backups", "enables", "immune_to")
        both = {name: (*getattr(self, name), *getattr(other, name)) for name in lists}
        both |= {name: tuple(dict.fromkeys(both[name])) for name in ("traits", "chats", "kinds", "tags")}
        both |= {name: getattr(other, name) or getattr(self, name) for name in ("wincon", "informed", "backup_shots")}
        return replace(self, vests=self.vests + other.vests, perks=self.perks or other.perks, **both)

    def armed_with_tags(self, *, kills_only: bool = False) -> "Role":
        """Make its actions a Ninja's or a Strongman's, and tie each limited form of kill to the kill that it has."""
        kills = [each for each in self.abilities if "kill" in each.effects and not each.variant_of]
        abilities = []
        for each in self.abilities:
            if each.variant_of == TEAM_KILL.name and each.team and all(not kill.team for kill in kills):
                if not kills:
                    raise Problem(f"{self.name!r} has no kill to make a {each.name} of.")
                each = replace(each, team=False, variant_of=kills[0].name, when=kills[0].when, roles=kills[0].roles)
            abilities.append(each if kills_only and kills and "kill" not in each.effects else tagged(each, self.tags))
        return replace(self, abilities=tuple(abilities), tags=())

    def with_perk(self, perk: RolePerk) -> "Role":
        gained = Role(name="", vests=perk.vests, traits=perk.traits, tags=perk.tags)
        return replace(self.joined(gained).armed_with_tags(), perks=())

    def with_default_perk(self) -> "Role":
        return self.with_perk(self.perks[0]) if self.perks else self


def split_trait(written: str) -> tuple[str, Ability]:
    """The trait itself, and a blank ability with the same limit."""
    match = _ON_NIGHTS.fullmatch(written)
    if not match:
        return written, Ability(name=written)
    nights: Any = tuple(map(int, match[2].split())) if match[2] else match[1] or "any"
    return match[4], Ability(name=written, nights=nights, from_night=2 if match[3] else 0)


@cache
def shipped_roles(package: str = __package__) -> dict[str, RoleEntry]:
    """The catalogue in a package's roles.toml."""
    return packaged_toml(package, "roles.toml", dict[str, RoleEntry])


def checked_ability(ability: Ability, effects: Mapping[str, Effect] = EFFECTS) -> Ability:
    """An ability from a game file, with its effects in standard form. Raises `Problem` if it could not be resolved."""
    ability = replace(ability, effects=tuple(key(name).replace(" ", "_") for name in ability.effects))
    for name in ability.effects:
        if name not in effects:
            raise Problem(f"{ability.name}: there is no effect {name!r}. The effects are {', '.join(effects)}.")
        if ability.when == "day" and (ability.team or not effects[name].by_day):
            allowed = ", ".join(each for each, effect in effects.items() if effect.by_day)
            raise Problem(f"{ability.name}: a day ability is one player's own, and its effects are among {allowed}.")
        wanted = effects[name].targets
        if wanted is None and not ability.targets and name not in ("manual", "visit"):
            raise Problem(f"{ability.name}: the effect {name} needs a target.")
        if wanted is not None and wanted != ability.targets:
            raise Problem(f"{ability.name}: the effect {name} needs `targets = {wanted}`.")
    if ability.when == "targeted" and ability.targets != 1:
        raise Problem(f"{ability.name}: an ability that is set off by a visitor has one target.")
    return replace(ability, dead_targets=True) if "resurrect" in ability.effects else ability


def key(written: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", written.casefold()))


def tagged(ability: Ability, tags: Iterable[str]) -> Ability:
    added = (tag for tag in tags if tag not in _ONLY_ON_KILLS or "kill" in ability.effects)
    return replace(ability, tags=tuple(dict.fromkeys((*ability.tags, *added))))
