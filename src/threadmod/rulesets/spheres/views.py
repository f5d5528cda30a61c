"""The PMs that tell a player what they are and what they hold."""

from typing import Any

from msgspec.structs import asdict

from threadmod.engine import Event, Roster, Slot, To
from threadmod.mafia.abilities import Ability
from threadmod.mafia.announcing import View
from threadmod.rulesets.spheres.designs import Workshop
from threadmod.rulesets.spheres.effects import spheres_of
from threadmod.rulesets.spheres.options import Hat
from threadmod.rulesets.spheres.state import Spheres


def role_pm(state: Spheres, slot: Slot, roster: Roster, workshop: Workshop, shared: View) -> Event:
    """`shared` is the view of an ordinary role PM."""
    sheet = state.sheets[slot]
    is_allied = sheet.faction and sheet.alignment in ("neutral", "anti-town")
    allies = [other for other, each in enumerate(state.sheets) if is_allied and each.faction == sheet.faction]
    view = {key: shared[key] for key in ("player", "role", "flavour", "traits", "vests", "chats", "day_talk")} | {
        "alignment": sheet.alignment,
        "route": sheet.route,
        "abilities": [_shown(ability, workshop) for ability in state.roles()[slot].abilities],
        "hats": [_hat(name, workshop) for name in sheet.hats],
        "fruit": list(sheet.fruit),
        "allies": [roster.name(other) for other in allies if other != slot],
        "wincon": sheet.wincon,
        "second_wincon": sheet.second_wincon,
        "act_and_kill": shared["act_and_kill"],
    }
    return Event("role", To(slot), "Your role", "spheres/role", view, workshop.warnings(state, slot))


class Delivery:
    """What one player gains and loses. It never says through whom."""

    def __init__(self) -> None:
        self.hats: list[str] = []
        self.fruit: list[str] = []
        self.abilities: list[Ability] = []
        self.lost: list[str] = []

    def as_pm(self, slot: Slot, phase: str, workshop: Workshop) -> Event:
        worn = [ability for hat in self.hats for ability in workshop.hat_abilities(hat)]
        view = {
            "hats": [_hat(name, workshop) for name in self.hats],
            "fruit": sorted(self.fruit),
            "abilities": [_shown(ability, workshop) for ability in (*self.abilities, *worn)],
            "lost": self.lost,
        }
        has_gained = self.hats or self.fruit
        what = "a change to your role" if view["abilities"] else "a delivery" if has_gained else "something is gone"
        return Event("result", To(slot), f"{phase}: {what}", "spheres/delivery", view)


def _hat(name: str, workshop: Workshop) -> dict[str, Any]:
    hat = workshop.hats.get(name, Hat())
    return {"name": name, "text": hat.text, "brings": [ability.name for ability in hat.abilities]}


def _shown(ability: Ability, workshop: Workshop) -> dict[str, Any]:
    granted = workshop.grants.get(ability.gives) if "grant" in ability.effects else None
    return asdict(ability) | {"spheres": spheres_of(ability), "granted": granted and asdict(granted)}
