"""Roles as data, and building one from words such as "2-shot Mafia Roleblocker"."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from threadmod.errors import Problem
from threadmod.files import convert, parse_toml
from threadmod.mafia.abilities import Ability, Tag, Word
from threadmod.mafia.effects import EFFECTS
from threadmod.mafia.resolver import Effect

Side = Literal["town", "mafia", "solo"]
Trait = Literal[
    "armed", "ascetic", "bulletproof", "double voter", "godfather", "hated", "loved", "macho", "miller", "multitasking"
]  # fmt: skip

TEAM_KILL = Ability(name="kill", effects=("kill",), team=True)
_TEAMS: dict[Side, str] = {"town": "Town", "mafia": "Mafia", "solo": ""}
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_SHOTS = re.compile(r"(\d{1,2}) ?shot\b")
_NIGHT = re.compile(r"night (\d{1,2})\b")
_MAX_WORDS = 12


class RolePerk(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """One side of a choice that a player makes before the game."""

    name: Word
    words: tuple[Word, ...]  # What a player may call it.
    vests: int = 0
    tags: tuple[Tag, ...] = ()  # Added to the role's kills.


class RoleEntry(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A role or a modifier as a catalogue or a game file writes it. docs/games/mafia.md describes the keys."""

    like: str = ""
    also: tuple[Word, ...] = ()  # Other names for it.
    side: Side | None = None
    team: str = ""
    abilities: Annotated[tuple[Ability, ...], Meta(max_length=20)] = ()
    traits: tuple[Trait, ...] = ()
    vests: Annotated[int, Meta(ge=0)] = 0
    tags: tuple[Tag, ...] = ()  # Added to its kills or, for `ninja`, to all its actions.
    chats: tuple[Word, ...] = ()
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

    @property
    def title(self) -> str:
        """As it flips: "Town Cop", or "Town Seer (Cop)"."""
        team = "" if self.name == "Vanilla Townie" else self.team
        return (
            f"{team} {self.flavour_name} ({self.name})".strip() if self.flavour_name else f"{team} {self.name}".strip()
        )

    def traits_on(self, night: int) -> set[str]:
        return {trait.removeprefix("odd night " if night % 2 else "even night ") for trait in self.traits}

    def with_perk(self, perk: RolePerk) -> "Role":
        abilities = tuple(_tagged(ability, perk.tags) for ability in self.abilities)
        return replace(self, abilities=abilities, vests=self.vests + perk.vests, perks=())

    def with_default_perk(self) -> "Role":
        return self.with_perk(self.perks[0]) if self.perks else self


@cache
def shipped_roles(package: str = __package__) -> dict[str, RoleEntry]:
    """The catalogue in a package's roles.toml."""
    text = files(package).joinpath("roles.toml").read_text(encoding="utf-8")
    return convert(parse_toml(text, "roles.toml"), dict[str, RoleEntry], "roles.toml")


def checked_ability(ability: Ability, effects: Mapping[str, Effect] = EFFECTS) -> Ability:
    """An ability from a game file, with its effects in standard form. Raises `Problem` if it could not be resolved."""
    ability = replace(ability, effects=tuple(_key(name).replace(" ", "_") for name in ability.effects))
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
    return ability


class RoleCatalogue:
    """Reads a role's name as alignment, limits and entries, in any order and letter case."""

    def __init__(self, *tables: Mapping[str, RoleEntry], compose: bool = True) -> None:
        """An entry in a later table wins. Without `compose` a role is one entry, and nothing may be added to it."""
        self._may_compose = compose
        self._entries = {
            _key(written): (name, entry)
            for table in tables
            for name, entry in table.items()
            for written in (name, *entry.also, entry.flavour_name or name)
        }
        self._earlier = RoleCatalogue(*tables[:-1]) if len(tables) > 1 else None

    def role(self, written: str) -> Role:
        role = self._compose(written, ())
        if role.side == "mafia":
            has_kill = any(ability.name == TEAM_KILL.name for ability in role.abilities)
            role = replace(role, abilities=role.abilities if has_kill else (TEAM_KILL, *role.abilities))
        names = [ability.name.casefold() for ability in role.abilities]
        if len(set(names)) < len(names):
            raise Problem(f"{written!r} has two abilities of the same name.")
        return role

    def _compose(self, written: str, within: tuple[str, ...]) -> Role:
        parts = list(self._parts(written))
        entries = list({part[0]: part for part in parts if isinstance(part, tuple)}.values())
        words = [part for part in parts if isinstance(part, str)]
        role = Role(name="")
        for side in (side for side in _TEAMS if side in words):
            role = replace(role, side=side, team=_TEAMS[side])
        is_aligned = any(side in words for side in _TEAMS)
        for name, entry in entries:
            role = _merged(role, self._built(name, entry, within), keep_side=is_aligned)
        if not entries:
            raise Problem(f"{written!r} names no role.")
        limits = [word for word in words if word not in _TEAMS]
        if not self._may_compose and (limits or len(entries) > 1 or role.side != (entries[0][1].side or "town")):
            raise Problem(f"{written!r} is not one of this game's roles.")
        tags = tuple(tag for _, entry in entries for tag in entry.tags)
        if tags and role.side == "mafia" and not any(each.name == TEAM_KILL.name for each in role.abilities):
            role = replace(role, abilities=(TEAM_KILL, *role.abilities))
        return _limited(role, limits, tags, written)

    def _built(self, name: str, entry: RoleEntry, within: tuple[str, ...]) -> Role:
        if name in within:
            if self._earlier is None:
                raise Problem(f"{name} is defined in terms of itself.")
            return self._earlier._compose(name, ())
        base = self._compose(entry.like, (*within, name)) if entry.like else Role(name="")
        side = entry.side or base.side
        return Role(
            name=name,
            side=side,
            team=entry.team or (_TEAMS[side] if entry.side else base.team),
            abilities=(*base.abilities, *entry.abilities),
            traits=(*base.traits, *entry.traits),
            vests=base.vests + entry.vests,
            chats=(*base.chats, *entry.chats),
            perks=entry.perks or base.perks,
            seen_as=entry.seen_as or base.seen_as or name,
            flavour_name=entry.flavour_name,
            flavour=entry.flavour,
        )

    def _parts(self, written: str) -> Iterator[str | tuple[str, RoleEntry]]:
        words = _key(written).split()
        if len(words) > _MAX_WORDS:
            raise Problem(f"A role's name can have at most {_MAX_WORDS} words.")
        while words:
            for length in range(len(words), 0, -1):
                phrase = " ".join(words[:length])
                if part := self._entries.get(phrase) or (phrase if _is_limit(phrase) or phrase in _TEAMS else None):
                    yield part
                    words = words[length:]
                    break
            else:
                close = get_close_matches(words[0], self._entries, n=1)
                hint = f" Did you mean {self._entries[close[0]][0]}?" if close else ""
                raise Problem(f"{written!r} is not a role: {words[0]!r} is unknown.{hint}")


def _key(written: str) -> str:
    words = re.findall(r"[^\W_]+", written.casefold())
    return re.sub(r"(\d)shot\b", r"\1 shot", " ".join(_NUMBERS.get(word, word) for word in words))


def _is_limit(phrase: str) -> bool:
    is_fixed = phrase in ("odd night", "even night", "non consecutive", "nonconsecutive")
    return is_fixed or bool(_SHOTS.fullmatch(phrase) or _NIGHT.fullmatch(phrase))


def _merged(role: Role, part: Role, *, keep_side: bool) -> Role:
    takes_side = part.team != "Town" and (not keep_side or part.side == role.side)
    return Role(
        name=f"{role.name} {part.name}".strip(),
        side=part.side if takes_side else role.side,
        team=part.team if takes_side else role.team,
        abilities=(*role.abilities, *part.abilities),
        traits=tuple(dict.fromkeys((*role.traits, *part.traits))),
        vests=role.vests + part.vests,
        chats=(*role.chats, *part.chats),
        perks=role.perks or part.perks,
        seen_as=f"{role.seen_as} {part.seen_as}".strip(),
        flavour_name=part.flavour_name or role.flavour_name,
        flavour=part.flavour or role.flavour,
    )


def _tagged(ability: Ability, tags: tuple[str, ...]) -> Ability:
    added = (tag for tag in tags if tag == "ninja" or "kill" in ability.effects)
    return replace(ability, tags=tuple(dict.fromkeys((*ability.tags, *added))))


def _limited(role: Role, limits: list[str], tags: tuple[str, ...], written: str) -> Role:
    """Limits bind the role's own abilities or, failing those, its Ninja or Strongman kills, or its vest."""
    label = " ".join(limit.title().replace(" ", " " if _NIGHT.fullmatch(limit) else "-") for limit in limits)
    role = replace(role, name=f"{label} {role.name}".strip())
    own = [ability for ability in role.abilities if not ability.team]
    shots = next((int(match[1]) for limit in limits if (match := _SHOTS.fullmatch(limit))), None)
    if not limits or own:
        abilities = (_tagged(each if each.team else _bound(each, limits), tags) for each in role.abilities)
        return replace(role, abilities=tuple(abilities))
    if tags and role.abilities:
        special = replace(TEAM_KILL, name=f"{' '.join(tags)} kill", variant_of=TEAM_KILL.name, tags=tags)
        return replace(role, abilities=(*role.abilities, _bound(special, limits)))
    if "bulletproof" in role.traits and len(limits) == 1:
        others = tuple(trait for trait in role.traits if trait != "bulletproof")
        if shots is not None:
            return replace(role, vests=shots, traits=others)
        if limits[0] in ("odd night", "even night"):
            return replace(role, traits=(*others, f"{limits[0]} bulletproof"))
    raise Problem(f"{written!r} has no ability for {label} to limit.")


def _bound(ability: Ability, limits: list[str]) -> Ability:
    for limit in limits:
        if shots := _SHOTS.fullmatch(limit):
            ability = replace(ability, shots=int(shots[1]))
        elif night := _NIGHT.fullmatch(limit):
            earlier = ability.nights if isinstance(ability.nights, tuple) else ()
            ability = replace(ability, nights=(*earlier, int(night[1])))
        elif limit.endswith("night"):
            ability = replace(ability, nights="odd" if limit.startswith("odd") else "even")
        else:
            ability = replace(ability, consecutive=False)
    return ability
