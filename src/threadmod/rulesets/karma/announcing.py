"""Karma's role PMs, flips and player lists. Each view lists what its readers may know."""

from collections.abc import Sequence

from threadmod.engine import PUBLIC, Event, Plan, Slot, To
from threadmod.mafia.announcing import View
from threadmod.mafia.rulings import MafiaPhase
from threadmod.rulesets.karma.options import KarmaOptions
from threadmod.rulesets.karma.perks import PERKS, ROLES
from threadmod.rulesets.karma.state import KarmaTown

_STATED = ("points_for", "checks_by_day", "bombs_last", "forgery", "day_talk")


def house_rules(options: KarmaOptions) -> View:
    """What every player may know of the options."""
    perks = [{"name": perk.name, "cost": options.cost(perk)} for perk in PERKS]
    return {"perks": perks, "one_perk": options.one_perk_a_night, **{name: getattr(options, name) for name in _STATED}}


class KarmaAnnouncer(MafiaPhase[KarmaTown, KarmaOptions]):
    role_template = "karma/role"
    players_template = "karma/players"
    opening_template = "karma/opening"
    game_over_template = "karma/game_over"

    checked: Sequence[tuple[Slot, Slot]] = ()  # Who looked into whom, as this night reveals.
    shooter: Slot | None = None  # Of the day shot that is landing.

    def role_card(self, slot: Slot) -> View:
        """What a dead player had left to spend stays secret."""
        return self.unmasked(slot) | house_rules(self.options) | {"points": self.options.starting_points}

    def role_secrets(self, slot: Slot) -> View:
        return super().role_secrets(slot) | {"points": self.state.seats[slot].points}

    def balance(self, slot: Slot, plan: Plan) -> Event:
        seat = self.state.seats[slot]
        view = {"points": seat.points, "role": seat.role, "held": list(seat.items)}
        return Event("result", To(slot), f"Your points for {plan.name}", "karma/balance", view, in_postgame=False)

    def unmasked(self, slot: Slot) -> View:
        """The role in the role's colour, and never karma."""
        seat = self.state.seats[slot]
        paint = self.options.role_colours.get(seat.role, ROLES[seat.role].paint)
        return {"name": self.roster.name(slot), "role": seat.role, "paint": paint, "fate": seat.fate}

    def grave(self, slot: Slot) -> View:
        """The moderator's own flip has no role's colour, which would give the role away."""
        ruled = self.state.seats[slot].flip
        return self.unmasked(slot) | ({"role": ruled, "paint": "gray"} if ruled else {})

    def flip(self, slot: Slot) -> View:
        return self.grave(slot) | self.flipped_role_pm(slot)

    def listed(self, slot: Slot) -> View:
        """The colour is that of the latest dawn, whatever has happened since."""
        return {"name": self.roster.name(slot), "karma": self.state.seats[slot].shown}

    def player_list(self) -> View:
        return super().player_list() | {"living": [self.listed(slot) for slot in self.state.living()]}

    def opening_view(self, plan: Plan, news: View) -> View:
        subjects = sorted({subject for _, subject in self.checked if self.options.announce_checks})
        return super().opening_view(plan, news) | {"checked": [self.listed(slot) for slot in subjects]}

    def sudden_death(self, slot: Slot) -> Event:
        named = self.roster.name(self.shooter) if self.shooter is not None and self.options.name_shooter else ""
        view = {"death": self.flip(slot), "shooter": named, "stage": self.state.stage}
        return Event("phase", PUBLIC, f"{self.roster.name(slot)} is dead", "karma/death", view)
