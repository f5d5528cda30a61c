"""The `[rules]` keys of a game whose roles are prose. docs/games/prose-roles.md describes them."""

from typing import Annotated

from msgspec import Meta, Struct

from threadmod.engine import Roster, Slot
from threadmod.errors import Problem
from threadmod.mafia import OpenOptions
from threadmod.mafia.abilities import Word
from threadmod.mafia.dealing import by_slot
from threadmod.mafia.state import DEAD_CHAT


class Part(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The little that threadmod needs to know of a prose role."""

    role: str = ""
    side: str = ""
    chats: tuple[Word, ...] = ()
    counters: dict[str, int] = {}


class ProseOptions(OpenOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    role_pms: dict[str, Annotated[str, Meta(max_length=100_000)]] = {}
    cast: dict[str, str | Part] = {}  # Apart from the PMs, which then stay out of the published set-up.

    @property
    def in_prose(self) -> bool:
        return bool(self.role_pms or self.cast)

    def parts(self, roster: Roster) -> dict[Slot, Part]:
        cast = by_slot(self.cast, roster, "rules.cast")
        return {slot: Part(role=part) if isinstance(part, str) else part for slot, part in sorted(cast.items())}

    def pms(self, roster: Roster) -> dict[Slot, str]:
        return by_slot(self.role_pms, roster, "rules.role_pms")

    def check_prose(self, roster: Roster) -> None:
        if self.roles or self.deal or self.custom or self.setup:
            raise Problem("rules: a game with `role_pms` or `cast` has no `roles`, `deal`, `custom` or `setup`.")
        pms = self.pms(roster)
        if pms and (missing := [roster.name(slot) for slot in roster.slots if not pms.get(slot, "").strip()]):
            raise Problem(f"rules.role_pms: paste a role PM for {', '.join(missing)}.")
        if any(DEAD_CHAT in part.chats for part in self.parts(roster).values()):
            raise Problem(f"rules.cast: the {DEAD_CHAT} chat is for the dead. Give that chat another name.")
