"""Named setups, and rolling one. docs/roles.md describes the keys, and setups.toml holds those that are shipped."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Annotated

from msgspec import Meta, Struct

from threadmod.engine import Dice
from threadmod.errors import Problem
from threadmod.files import packaged_toml
from threadmod.mafia.roles import RoleEntry

Roles = Annotated[tuple[str, ...], Meta(max_length=200)]


class Band(Struct, frozen=True, forbid_unknown_fields=True):
    up_to: Annotated[int, Meta(ge=1, le=100)]
    hits: Annotated[tuple[Roles, ...], Meta(min_length=1, max_length=101)]  # For none, one... The last, for more.


class NamedSetup(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    players: Annotated[int, Meta(ge=3)]
    roles: Roles = ()  # In every game of it. Those who are left over are Vanilla Townies.
    one_of: Annotated[tuple[Roles, ...], Meta(max_length=1000)] = ()
    rolls: Annotated[int, Meta(ge=0, le=100)] = 0  # Of 1 to 100, each of which hits a band.
    bands: Annotated[tuple[Band, ...], Meta(max_length=100)] = ()
    custom: dict[str, RoleEntry] = {}

    def possible_roles(self) -> Iterator[str]:
        for roles in (self.roles, *self.one_of, *(hit for band in self.bands for hit in band.hits)):
            yield from roles

    def check(self) -> None:
        ends = [band.up_to for band in self.bands]
        if (ends or self.rolls) and not (self.rolls and ends == sorted(set(ends)) and ends[-1:] == [100]):
            raise Problem("`rolls` needs `bands` whose `up_to` rise to 100, and they need it.")
        extra = [max(map(len, band.hits[: self.rolls + 1])) for band in self.bands]
        if len(self.roles) + max(map(len, self.one_of), default=0) + max(extra, default=0) > self.players:
            raise Problem(f"it can give more roles than its {self.players} players.")

    def roll(self, dice: Dice) -> tuple[list[str], list[str]]:
        """The roles, and a trace."""
        roles, trace = list(self.roles), []
        if self.one_of:
            drawn = dice.pick(range(len(self.one_of)))
            roles += self.one_of[drawn]
            trace.append(f"The setup is number {drawn + 1} of {len(self.one_of)}: {', '.join(self.one_of[drawn])}.")
        if numbers := [dice.roll(100) for _ in range(self.rolls)]:
            struck = [next(band for band in self.bands if number <= band.up_to) for number in numbers]
            roles += [role for band in self.bands for role in band.hits[min(struck.count(band), len(band.hits) - 1)]]
            trace.append(f"The setup rolls are {', '.join(map(str, numbers))}.")
        return roles, trace


def find_setup(written: str, own: Mapping[str, NamedSetup]) -> NamedSetup:
    names = {_plain(name): name for name in (*_shipped(), *own)}
    if _plain(written) not in names:
        close = get_close_matches(_plain(written), names, n=1)
        hint = f"Did you mean {names[close[0]]}?" if close else f"There are: {', '.join(names.values())}."
        raise Problem(f"rules.setup: there is no setup {written!r}. {hint}")
    return {**_shipped(), **own}[names[_plain(written)]]


@cache
def _shipped() -> dict[str, NamedSetup]:
    return packaged_toml(__package__, "setups.toml", dict[str, NamedSetup])


def _plain(name: str) -> str:
    """A plus sign counts, since C9 is not C9++."""
    return "".join(each for each in name.casefold().replace("&", "and") if each.isalnum() or each == "+")
