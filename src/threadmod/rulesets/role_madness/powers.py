"""Professions and Traits, as data. A game file can add Professions and Active Traits with these same keys."""

from functools import cache
from typing import Literal

from msgspec import Struct

from threadmod.files import packaged_toml
from threadmod.mafia.abilities import Word

LOVERS, INSECURE, MAGICIAN, ZOMBIE = "Lovers", "Insecure", "Magician", "Zombie"
PASSIVES = (LOVERS, "Fast Plague", "Slow Plague", INSECURE, MAGICIAN, ZOMBIE)
SUDDEN_PLAGUE = "Plague"  # What a curse makes of a Magician.
PLAGUES = {SUDDEN_PLAGUE: 1, "Fast Plague": 2, "Slow Plague": 3}  # The first morning on which each can strike.
JESTER, SERIAL_KILLER, SURVIVOR, BROADCASTER = "Jester", "Serial Killer", "Survivor", "Broadcaster"
MAFIA_KILL = "kill"

Deed = Literal[
    "kill", "protect", "ward", "guard", "shove", "block", "lure", "clone", "abduct", "steal", "give",
    "investigate", "track", "misreport",
]  # fmt: skip


class Power(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A Profession or an Active Trait: what its holder knows they have."""

    kind: Literal["town", "mafia", "third", "active"]
    action: Word | None = None  # Its night action, as players write it.
    noun: str = ""  # For the post-game, where the action's own word is no noun.
    effect: Deed | Literal["swap", "curse"] | None = None
    reversed: Deed | None = None  # None: a curse leaves it alone.
    once: bool = False
    verbs: tuple[Word, ...] = ()
    text: str = ""  # For the role PM, in place of the template's description.

    @property
    def is_trait(self) -> bool:
        return self.kind == "active"


@cache
def shipped_powers() -> dict[str, Power]:
    return packaged_toml(__package__, "powers.toml", dict[str, Power])
