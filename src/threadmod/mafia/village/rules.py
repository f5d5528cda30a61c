"""What a game with ordinary roles supplies to the common flow: role PMs, flips, last choices and the ending."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from threadmod.engine import Event, Plan, Slot
from threadmod.errors import Problem
from threadmod.mafia.abilities import Order
from threadmod.mafia.announcing import View
from threadmod.mafia.flow import Pause
from threadmod.mafia.normal.phase import NormalPhase
from threadmod.mafia.normal.views import role_view
from threadmod.mafia.resolver import NightPlayer, Resolution
from threadmod.mafia.roles import NO_CHAT
from threadmod.mafia.rulings import name_among
from threadmod.mafia.state import Death, Ending
from threadmod.mafia.village.effects import EXTRA, VillageResolution
from threadmod.mafia.village.winning import ending

_MASONS = ("Masons", "Masonry")
_ONLY_IF_TOLD = ("blocked", "saved", "swapped", "vest")


class VillagePhase(NormalPhase):
    _risen: Sequence[Slot] = ()

    def sides(self) -> Mapping[str, list[Slot]]:
        sides: dict[str, list[Slot]] = {}
        for slot, role in self.state.roles().items():
            sides.setdefault(role.team or role.seen_as, []).append(slot)
        return sides

    def chat_members(self) -> Mapping[str, list[Slot]]:
        return self.state.chat_members()

    def ending(self) -> Ending | None:
        return ending(self.state, self.options.endgame)

    # What is said.

    @property
    def sends_roles(self) -> bool:
        return bool(self.state.roles())

    def role_card(self, slot: Slot) -> View:
        return super().role_card(slot) | role_view(self.state.roles()[slot], self.options)

    def role_secrets(self, slot: Slot) -> View:
        """One who is outside a team's chat knows those in it. They know of a Traitor, but not who it is."""
        role = self.state.roles()[slot]
        team = {other: each for other, each in self.state.roles().items() if each.team == role.team and other != slot}
        is_outside = role.side == "mafia" and NO_CHAT in role.traits
        chats = self.chats_of(slot)
        for chat in chats:
            name = chat["name"]
            chat.update(
                trusted=name.split(" ")[0] in _MASONS, by_day=self.is_encrypted(name), is_team=name == role.team
            )
        return {
            "chats": chats,
            "day_talk": self.day_talk,
            "informed": role.informed,
            "companion": "" if role.companion is None else self.roster.name(role.companion),
            "team": self.named(other for other, each in team.items() if is_outside and NO_CHAT not in each.traits),
            "has_traitor": not is_outside and any("traitor" in each.traits for each in team.values()),
        }

    def chats_of(self, slot: Slot) -> list[View]:
        return [
            {"name": name, "others": self.named(other for other in members if other != slot)}
            for name, members in self.chat_members().items()
            if slot in members
        ]

    def role_pm(self, slot: Slot, *, confirm: bool = False) -> Event:
        role = self.state.roles()[slot]
        is_blank = "informed" in role.traits and not role.informed
        warnings = ("This Informed role has no fact. Add one here, or in brackets after its name.",) * is_blank
        return replace(super().role_pm(slot, confirm=confirm), warnings=warnings)

    def opening_view(self, plan: Plan, news: View) -> View:
        return super().opening_view(plan, news) | {"fast": self.options.fast_nights and bool(self.state.roles())}

    def unmasked(self, slot: Slot) -> View:
        seat = self.state.seats[slot]
        role = seat.role.spoken_title if seat.role else seat.flip
        return {"name": self.roster.name(slot), "role": role, "fate": seat.fate}

    # From phase to phase.

    def settle(self, deaths: Sequence[Death]) -> Sequence[Death]:
        for seat in self.state.seats if self.plan.kind == "Day" else ():
            seat.votes_moved = 0
        return deaths

    def last_pms(self, deaths: Sequence[Death]) -> Sequence[Event]:
        return [replace(self.comeback(slot), remarks=("They may have read the dead chat.",)) for slot in self._risen]

    def has_last_choice(self, death: Death) -> bool:
        seat = self.state.seats[death.slot]
        return death.how in ("eliminated", "killed") and any(map(seat.has_left, seat.abilities(death.how)))

    def pause(self, deaths: Sequence[Death], coming: Plan) -> Pause | None:
        village = self.state
        waited = [death.slot for death in village.dying]
        village.choosing = [each.slot for each in deaths if each.slot not in waited and self.has_last_choice(each)]
        if not village.choosing:
            village.dying, village.after_twilight = [], None
            return None
        village.stage, village.dying, village.after_twilight = "twilight", list(deaths), coming
        plan = replace(self.plan_for("Twilight", self.plan.number or 1), hours=self.options.twilight_hours)
        return Pause(plan, village.choosing)

    def usual_flip(self, slot: Slot) -> str:
        role = self.state.seats[slot].role
        if role is None or self.options.flips == "none":
            return ""
        return role.team or role.seen_as if self.options.flips == "alignment" else role.spoken_title

    def begin(self, plan: Plan) -> None:
        self.state.stage = "day" if plan.kind == "Day" else "night"

    # Actions, by night or by day.

    def player_at(self, slot: Slot) -> NightPlayer:
        """The player as the resolver sees them, but for their defences, which work only at night."""
        role, normal = self.state.working_role(slot), self.options.is_normal
        if role is None:
            return NightPlayer(name=self.roster.name(slot))
        traits = frozenset(role.traits) - {"bulletproof", "armed"} | ({"armed"} if role.is_armed(normal) else set())
        seen_as = (normal and role.in_full) or role.seen_as
        return NightPlayer(name=self.roster.name(slot), role=seen_as, hostile=role.side != "town", traits=traits)

    def resolve(self, orders: Sequence[Order]) -> Resolution:
        """Carry out orders, and spend the shots and vests that they use. A blocked shot is spent too."""
        seats = self.state.seats
        resolution = self.resolution({slot: self.player_at(slot) for slot in self.roster.slots})
        resolution.run(orders)
        for action in resolution.actions:
            if not action.has(EXTRA):
                seats[action.actor].spend(action.ability, self.plan.number or 0, action.submitted)
        resolution.keep(is_dawn=self.plan.kind == "Night")
        self._risen = resolution.risen
        self.carry_over(resolution)
        for slot, lost in resolution.vests_lost.items():
            seats[slot].vests_lost += lost
        told = self.options.tell
        resolution.reports = [
            each for each in resolution.reports if each.kind not in _ONLY_IF_TOLD or each.kind in told
        ]
        return resolution

    def resolution(self, players: Mapping[Slot, NightPlayer]) -> VillageResolution:
        return VillageResolution(players, self.options.night_rules(), self.state, self.options.is_normal, self.dice)

    # What the rulings need.

    def recast(self, slot: Slot, role: str) -> None:
        seat = self.state.seats[slot]
        if seat.role is None:
            raise Problem("threadmod holds no roles in a count-only game.")
        seat.role, seat.used, seat.vests_lost = self.options.catalogue().role(role).with_default_perk(), {}, 0

    def set_shots(self, slot: Slot, ability: str, left: int) -> None:
        seat = self.state.seats[slot]
        abilities = seat.role.abilities if seat.role else ()
        name = name_among(ability, [each.name for each in abilities], "That player's abilities")
        assert seat.role, "it has that ability"
        shots = len(seat.used.get(name, ())) + left
        limited = (replace(each, shots=shots) if each.name == name else each for each in abilities)
        seat.role = replace(seat.role, abilities=tuple(limited))
