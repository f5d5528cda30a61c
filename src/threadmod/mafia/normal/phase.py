"""What Normal roles do between actions: chats that open, roles that are inherited, and public confirmations."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace as replace_field

from msgspec.structs import replace

from threadmod.engine import PUBLIC, Chat, Choice, Closing, Event, Plan, Slot
from threadmod.mafia.catalogue import with_shots_of
from threadmod.mafia.normal.resolution import NormalResolution
from threadmod.mafia.resolver import Report
from threadmod.mafia.roles import NO_CHAT, NO_KILL, TEAM_KILL, UNIVERSAL_BACKUP, Role
from threadmod.mafia.rulings import MafiaPhase
from threadmod.mafia.state import DEAD_CHAT, Ending
from threadmod.mafia.village.options import VillageOptions
from threadmod.mafia.village.state import Village, VillageSeat

_CHILD = "innocent child"
_NOT_INHERITED = ("traitor", "informed", "companion", NO_KILL, NO_CHAT)


class NormalPhase(MafiaPhase[Village, VillageOptions]):
    """The part of `VillagePhase` that only those roles need."""

    def chats(self) -> Sequence[Chat]:
        return [replace_field(chat, open=chat.open or self.is_encrypted(chat.name)) for chat in super().chats()]

    @property
    def day_talk(self) -> bool:
        """An Encryptor would be no use if every chat were open, so a setup with one has no other day talk."""
        parts = (part for role in self.state.roles().values() for part in (role, *role.backups))
        return super().day_talk and not any("encryptor" in part.traits for part in parts)

    def is_encrypted(self, chat: str) -> bool:
        members = [slot for slot in self.chat_members().get(chat, ()) if slot in self.living()]
        return chat != DEAD_CHAT and any("encryptor" in self.state.traits(slot) for slot in members)

    def carry_over(self, night: NormalResolution) -> None:
        """Keep what outlasts the night."""
        for action, recruit, kind in night.recruits:
            chat = self._chat_of(action.actor, kind)
            members = self.state.made_chats.setdefault(chat, [action.actor])
            if recruit not in members:
                members.append(recruit)
                night.reports += [
                    Report(to=slot, kind="joined", about=recruit, players=tuple(sorted(members)), finding=chat)
                    for slot in members
                    if slot in self.living()
                ]
        for action in night.landed("invent"):
            seat, gift = self.state.seats[action.targets[0]], action.ability.gives
            given = self.options.catalogue().role(gift if "-Shot" in gift else f"1-Shot {gift}")
            seat.role = seat.role and with_shots_of(seat.role, Role(name="", abilities=tuple(given.own_abilities)))
            seat.gained = given.name
        for action in night.landed("reveal"):
            self.say(f"innocent {action.actor}", self._confirmation(action.actor))

    def open_game(self, trace: Sequence[str], *, confirm: bool = True, intro: bool = True) -> Closing[Village]:
        opened = super().open_game(trace, confirm=confirm, intro=intro)
        children = self._children(opened.next) if opened.next and opened.next.number is not None else []
        return replace_field(opened, events=[*opened.events[:-1], *children, opened.events[-1]])

    def catch_up(self, plan: Plan | None) -> None:
        """For a game that is joined under way, whose moderator has told the players all this already."""
        if plan:
            self._children(plan)
            self.pms_after_opening(plan)

    def pms_before_opening(self, plan: Plan) -> Sequence[Event]:
        return self._children(plan)

    def pms_after_opening(self, plan: Plan) -> Sequence[Event]:
        pms = []
        for slot in self.state.living():
            seat = self.state.seats[slot]
            self._inherit(slot, seat)
            if seat.gained:
                pm = self.role_pm(slot)
                pms.append(replace(pm, title="Your role has changed", view=pm.view | {"gained": seat.gained}))
                seat.gained = ""
        return pms

    def final_word(self) -> Ending | None:
        """Only the moderator can say whether a win condition of a player's own has been met."""
        ended = super().final_word()
        own = {slot: role for slot, role in self.state.roles().items() if role.wincon}
        if ended is None or not own:
            return ended
        choices = [Choice("yes", "They have won"), Choice("no", "They have not")]
        met = [
            slot
            for slot, role in own.items()
            if self.ask(f"wincon {slot}", f"Has {self.roster.name(slot)} met this? {role.wincon}", choices) == "yes"
        ]
        is_theirs = met and not ended.winners and not self.ruled_ending
        result = f"{' and '.join(self.named(met))} {'win' if met[1:] else 'wins'}" if is_theirs else ended.result
        return Ending(result, sorted({*ended.winners} - own.keys() | {*met}))

    def _chat_of(self, founder: Slot, kind: str) -> str:
        """It is named after its founder, since a number would tell its members how many others there are."""
        made = self.state.made_chats
        name = f"{kind} of {' '.join(re.findall(r'[0-9A-Za-z]+', self.roster.name(founder))) or founder + 1}"
        new = f"{name} {founder + 1}" if name in made else name
        return next((chat for chat, members in made.items() if members[0] == founder and chat.startswith(kind)), new)

    def _children(self, plan: Plan) -> list[Event]:
        """One who is limited to some night is confirmed as the day after it opens."""
        events = []
        for slot in self.state.living():
            seat, role = self.state.seats[slot], self.state.working_role(slot)
            tonight = role.traits_on((plan.number or 0) - 1) if role and plan.kind == "Day" else ()
            if role and _CHILD in (*role.traits, *tonight) and not seat.is_confirmed:
                events.append(self._confirmation(slot))
        return events

    def _confirmation(self, slot: Slot) -> Event:
        self.state.seats[slot].is_confirmed = True
        return Event("phase", PUBLIC, "Innocent Child", "daynight/innocent", {"player": self.roster.name(slot)})

    def _inherit(self, slot: Slot, seat: VillageSeat) -> None:
        if seat.role is None:
            return
        dead = [(each, each.role) for each in self.state.seats if each.role and not each.alive]
        for waiting in seat.role.backups:
            if any(waiting.kinds[-1] in role.kinds for _, role in dead):
                others = tuple(each for each in seat.role.backups if each != waiting)
                self._gain(slot, with_shots_of(replace(seat.role, backups=others), waiting), waiting.name)
        donors = [(each, role) for each, role in dead if role.team == seat.role.team and not role.is_vanilla]
        donors = [(each, role) for each, role in donors if UNIVERSAL_BACKUP not in role.traits]
        if donors and UNIVERSAL_BACKUP in self.state.traits(slot):
            donor, role = donors[0]
            seat.used |= {name: list(nights) for name, nights in donor.used.items() if name != "kill"}
            heir = _as_heir(seat.role, role, seat.used)
            self._gain(slot, replace(heir, vests=heir.vests - donor.vests_lost), role.name)

    def _gain(self, slot: Slot, role: Role, name: str) -> None:
        seat = self.state.seats[slot]
        seat.role, seat.gained = role.armed_with_tags(kills_only=self.options.is_normal), name
        self.trace.append(f"{self.roster.name(slot)} inherits the role of {name}.")


def _as_heir(backup: Role, dead: Role, used: Mapping[str, Sequence[int]]) -> Role:
    """A Universal Backup's role once it has taken over another."""
    abilities = {ability.name: ability for ability in (*backup.abilities, *dead.abilities)}
    for ability in dead.abilities:
        if backup.backup_shots is not None and ability != TEAM_KILL:
            most = len(used.get(ability.name, ())) + backup.backup_shots
            abilities[ability.name] = replace(ability, shots=min(most, ability.shots or most))
    heir = backup.joined(replace(dead, informed="", wincon="", enables=()))
    traits = (each for each in heir.traits if each not in _NOT_INHERITED or each in backup.traits)
    kept = tuple(each for each in traits if each != UNIVERSAL_BACKUP)
    return replace(heir, abilities=tuple(abilities.values()), traits=kept, backup_shots=None)
