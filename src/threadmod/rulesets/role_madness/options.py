"""The game file's `[rules]`. docs/games/role-madness.md describes each key."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from threadmod.engine import Hours
from threadmod.errors import Problem
from threadmod.mafia.abilities import Word
from threadmod.mafia.options import HoursOrNone, MafiaOptions
from threadmod.rulesets.role_madness.powers import MAFIA_KILL, PASSIVES, PLAGUES, Power, shipped_powers

Cause = Literal["plague", "suicide", "zombie"]


class MadnessOptions(MafiaOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    unused: ClassVar[Mapping[str, str]] = {
        "start": "this game opens with Night 1",
        "flips": "this game shows no role until it is over",
    }

    deal: dict[str, Annotated[str, Meta(max_length=300)]] = {}
    professions: Annotated[tuple[Word, ...], Meta(max_length=200)] = ()
    random_traits: bool = True
    custom: Annotated[dict[Word, Power], Meta(max_length=50)] = {}

    flips: Literal["role", "role pm", "alignment", "none"] = "none"
    confirm_hours: HoursOrNone = 0
    zombie_hours: Hours = 24
    fast_nights: bool = False
    at_deadline: Literal["plurality", "majority"] = "majority"

    endgame: Literal["parity", "majority", "town gone"] = "parity"
    self_targets: tuple[Word, ...] = ("abduct", "clone", "curse", "drive", MAFIA_KILL)
    mafia_kill_blocked: bool = False
    mafia_kill_doubled: bool = True
    abducted_are_safe: bool = True
    outright: tuple[Cause, ...] = ()
    announce: tuple[Literal["saves", "deathproof", "clones"], ...] = ("saves", "deathproof", "clones")
    blocked_are_seen: bool = False
    theft_takes: tuple[Literal["profession", "active", "passive"], ...] = ("profession", "active", "passive")

    @property
    def powers(self) -> dict[str, Power]:
        return shipped_powers() | self.custom

    def check(self) -> None:
        """What the types alone cannot say."""
        taken = {name.casefold() for name in (*shipped_powers(), *PASSIVES, *PLAGUES)}
        actions = [MAFIA_KILL, *(power.action for power in shipped_powers().values() if power.action)]
        for name, power in self.custom.items():
            if name.casefold() in taken or not name.replace(" ", "").isalnum():
                raise Problem(f"rules.custom.{name}: give it a new name, of letters and digits.")
            if power.kind == "third":
                raise Problem(f'rules.custom.{name}: kind must be "town", "mafia" or "active".')
            if not power.action or not power.effect or power.action.lower() in actions:
                raise Problem(f"rules.custom.{name}: it needs an effect, and an action that nothing else is called.")
            if power.reversed and power.effect in ("swap", "curse"):
                raise Problem(f"rules.custom.{name}: a {power.effect} cannot be reversed.")
            taken.add(name.casefold())
            actions.append(power.action.lower())
        for action in self.self_targets:
            if action.lower() not in actions:
                raise Problem(f"rules.self_targets: there is no action {action!r}. There are: {', '.join(actions)}.")
