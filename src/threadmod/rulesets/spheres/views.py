"""The PMs that tell a player what they are and what they hold."""

from msgspec import Struct
from msgspec.structs import asdict

from threadmod.engine import Event, Slot, To
from threadmod.mafia.abilities import Ability
from threadmod.mafia.announcing import View
from threadmod.rulesets.spheres.designs import Workshop
from threadmod.rulesets.spheres.effects import spheres_of
from threadmod.rulesets.spheres.options import Hat
from threadmod.rulesets.spheres.state import Spheres


def role_card(state: Spheres, slot: Slot, workshop: Workshop) -> View:
    """What a flip may show besides the ordinary parts of a role."""
    sheet = state.sheets[slot]
    return {
        "alignment": sheet.alignment,
        "route": sheet.route,
        "abilities": [_shown(ability, workshop) for ability in state.roles()[slot].abilities],
        "hats": [_hat(name, workshop) for name in sheet.hats],
        "fruit": list(sheet.fruit),
        "wincon": sheet.wincon,
        "second_wincon": sheet.second_wincon,
        "allies": [],
        "flavour": "",
    }


class Delivery(Struct):
    """What one player gains and loses. It never says through whom."""

    hats: list[str] = []
    fruit: list[str] = []
    abilities: list[Ability] = []
    lost: list[str] = []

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


def _hat(name: str, workshop: Workshop) -> View:
    hat = workshop.hats.get(name, Hat())
    return {"name": name, "text": hat.text, "brings": [ability.name for ability in hat.abilities]}


def _shown(ability: Ability, workshop: Workshop) -> View:
    granted = workshop.grants.get(ability.gives) if "grant" in ability.effects else None
    return asdict(ability) | {"spheres": spheres_of(ability), "granted": granted and asdict(granted)}
