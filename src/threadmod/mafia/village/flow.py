"""What every phase of the game has in common: the moderator's rulings, and going on to the next."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from threadmod.engine import PUBLIC, Chat, Closing, Event, Phase, Plan, Ruling, Slot, To
from threadmod.errors import Problem
from threadmod.mafia import rulings
from threadmod.mafia.abilities import Order
from threadmod.mafia.resolver import Player, Resolution
from threadmod.mafia.village import announcing
from threadmod.mafia.village.options import VillageOptions
from threadmod.mafia.village.state import Death, Village
from threadmod.mafia.village.winning import Ending, ending

VILLAGE_RULINGS = {
    "kill PLAYER [FLIP]": "By day the player dies at once; at night, at dawn. FLIP replaces what the thread is told.",
    "modkill PLAYER [FLIP]": "Remove a player at once, by day or night.",
    "revive PLAYER": "Bring a dead player back at once.",
    "role PLAYER ROLE": "Give a player another role, with all its shots, and send its PM.",
    "shots PLAYER ABILITY NUMBER": "Set how many uses of an ability are left.",
    "next day|night [NUMBER] [HOURS]": "Choose the phase that follows this one.",
    "win RESULT": "End the game now, with a team's name or a result in your own words.",
}
_ONLY_IF_TOLD = ("blocked", "saved", "swapped", "vest")
_NEXT = re.compile(r"(day|night)(?: (\d{1,4}))?(?: (\d{1,4}(?:\.\d+)?) ?(?:h|hours?)?)?")


class VillagePhase(Phase[Village, VillageOptions]):
    ruled_next: Plan | None = None
    ruled_ending: Ending | None = None

    def living(self) -> Collection[Slot]:
        return self.state.living()

    def chats(self) -> Sequence[Chat]:
        return self.state.chats(day_talk=self.options.day_talk)

    def overview(self) -> Event:
        return Event("upkeep", PUBLIC, "Players", "daynight/players", announcing.player_list(self.state, self.roster))

    def seats_changed(self) -> None:
        """A ruling has changed who is alive, or what they are."""

    # What a rule set with other roles or endings overrides.

    def ending(self) -> Ending | None:
        """How the game has ended by its own rules, if it has."""
        return ending(self.state, self.options.endgame)

    def role_pm(self, slot: Slot) -> Event:
        return announcing.role_pm(self.state, slot, self.roster, self.options)

    def opening(self, plan: Plan, news: dict[str, Any]) -> Event:
        return announcing.opening(self.state, plan, news, self.roster, self.options)

    def final_word(self) -> Ending | None:
        """Asked once a phase's dead are buried."""
        return self.ruled_ending or self.ending()

    def last_pms(self, deaths: Sequence[Death]) -> Sequence[Event]:
        """More to send as a phase closes, before the next one opens."""
        return ()

    def closing_remarks(self, deaths: Sequence[Death]) -> Sequence[str]:
        """More to point out beside the draft that closes a phase."""
        return ()

    def player_at(self, slot: Slot) -> Player:
        """The player as the resolver sees them, but for their defences, which work only at night."""
        role = self.state.seats[slot].role
        if role is None:
            return Player(name=self.roster.name(slot))
        traits = frozenset((*role.traits, *["armed"] * (role.side == "mafia"))) - {"bulletproof"}
        return Player(name=self.roster.name(slot), role=role.seen_as, hostile=role.side != "town", traits=traits)

    def resolve(self, orders: Sequence[Order]) -> Resolution:
        """Carry out orders, and spend the shots and vests that they use. A blocked shot is spent too."""
        seats = self.state.seats
        resolution = self.resolution({slot: self.player_at(slot) for slot in self.roster.slots})
        resolution.run(orders)
        for action in resolution.actions:
            seats[action.actor].used.setdefault(action.ability.name, []).append(self.plan.number or 0)
        for slot, lost in resolution.vests_lost.items():
            seats[slot].vests_lost += lost
        told = self.options.tell
        resolution.reports = [
            each for each in resolution.reports if each.kind not in _ONLY_IF_TOLD or each.kind in told
        ]
        return resolution

    def resolution(self, players: Mapping[Slot, Player]) -> Resolution:
        return Resolution(players, self.options.night_rules())

    # Rulings, and the way to the next phase.

    def on_ruling(self, ruling: Ruling) -> None:
        handlers = {
            "kill": self._kill,
            "modkill": self._kill,
            "revive": self._revive,
            "role": self._recast,
            "shots": self._set_shots,
            "next": self._set_next,
            "win": self._declare,
        }
        if rulings.is_among(ruling, VILLAGE_RULINGS):
            handlers[ruling.verb](ruling)
        else:
            super().on_ruling(ruling)

    def plan_for(self, kind: str, number: int) -> Plan:
        """The first such phase, from `number` on, that has not been played."""
        while f"{kind} {number}" in (*self.state.played, self.plan.name):
            number += 1
        return Plan(kind, number, self.options.day_hours if kind == "Day" else self.options.night_hours)

    def go_on(
        self,
        to: Plan,
        deaths: Sequence[Death] = (),
        *,
        after: str = "",
        first: Sequence[Event] = (),
        trace: Sequence[str] = (),
        remarks: Sequence[str] = (),
    ) -> Closing[Village]:
        """Flip the dead and open the next phase or end the game, unless one of them has a last choice to make.

        `first` is sent before anything else, and `after` is the kind of phase whose outcome is being announced.
        """
        village, to = self.state, self.ruled_next or to
        first, remarks = [*first, *self.last_pms(deaths)], [*remarks, *self.closing_remarks(deaths)]
        village.played.append(self.plan.name)
        waited = [death.slot for death in village.dying]
        village.choosing = [d.slot for d in deaths if d.slot not in waited and self.has_last_choice(d)]
        if village.choosing and not self.ruled_ending:
            return self._pause(to, deaths, first, trace, remarks)
        village.dying, village.after_twilight = [], None
        for death in deaths:
            announcing.bury(village, death, self.options)
        news = announcing.no_news() | {"after": after, "deaths": announcing.flips(village, deaths, self.roster)}
        if ended := self.final_word():
            post = announcing.game_over(village, ended, news, self.roster, self.options)
            events = [*first, replace(post, remarks=tuple(remarks))]
            return Closing(village, None, events, [*trace, f"{ended.result}."], ended.result)
        village.stage = "day" if to.kind == "Day" else "night"
        post = replace(self.opening(to, news), remarks=tuple(remarks))
        return Closing(village, to, [*first, post, *announcing.farewells(village, deaths)], trace)

    def has_last_choice(self, death: Death) -> bool:
        seat = self.state.seats[death.slot]
        return death.how != "removed" and any(map(seat.has_left, seat.abilities(death.how)))

    def _pause(
        self, to: Plan, deaths: Sequence[Death], first: Sequence[Event], trace: Sequence[str], remarks: Sequence[str]
    ) -> Closing[Village]:
        """Nothing is flipped until the choice is made, and the thread is not told why it waits."""
        village = self.state
        village.stage, village.dying, village.after_twilight = "twilight", list(deaths), to
        plan = replace(self.plan_for("Twilight", self.plan.number or 1), hours=self.options.twilight_hours)
        view = {"hours": f"{plan.hours:g}"}
        prompts = [
            Event("result", To(slot), "Your last choice", "daynight/last_choice", view, in_postgame=False)
            for slot in village.choosing
        ]
        post = Event("phase", PUBLIC, plan.name, "daynight/twilight", remarks=tuple(remarks))
        return Closing(village, plan, [*first, *prompts, post], trace)

    def ruled_on(self, ruling: Ruling, *, alive: bool = True) -> Slot:
        slot = self.roster.find(ruling.words[0])
        if self.state.seats[slot].alive != alive:
            raise Problem(f"{self.roster.name(slot)} is {'dead' if alive else 'alive'}.")
        return slot

    def _announce(self, key: str, title: str, flips: Sequence[object] = (), revived: str = "") -> None:
        self.seats_changed()
        voters = len(self.state.living()) if self.state.stage == "day" else 0
        self.say(key, rulings.announcement(title, flips, revived=revived, voters=voters))

    def _kill(self, ruling: Ruling) -> None:
        slot = self.ruled_on(ruling)
        flip = " ".join(ruling.words[1:])
        death = Death(slot, "removed" if ruling.verb == "modkill" else "killed", self.plan.name, flip)
        self.strike_down(ruling.key, death)

    def strike_down(self, key: str, death: Death) -> None:
        """A death in mid-phase, announced at once."""
        announcing.bury(self.state, death, self.options)
        self._announce(
            key, f"{self.roster.name(death.slot)} is out", announcing.flips(self.state, [death], self.roster)
        )
        for farewell in announcing.farewells(self.state, [death]):
            self.say(f"{key} farewell", farewell)
        if self.ending():
            self.over = True

    def _revive(self, ruling: Ruling) -> None:
        slot = self.ruled_on(ruling, alive=False)
        seat = self.state.seats[slot]
        seat.alive, seat.fate, seat.flip = True, "", ""
        self._announce(ruling.key, f"{self.roster.name(slot)} is back", revived=self.roster.name(slot))

    def _recast(self, ruling: Ruling) -> None:
        slot = self.ruled_on(ruling)
        seat = self.state.seats[slot]
        if seat.role is None:
            raise Problem("threadmod holds no roles in a count-only game.")
        role = self.options.catalogue().role(" ".join(ruling.words[1:]))
        seat.role, seat.used, seat.vests_lost = role.with_perk(role.perks[0]) if role.perks else role, {}, 0
        self.seats_changed()
        self.say(ruling.key, self.role_pm(slot))

    def _set_shots(self, ruling: Ruling) -> None:
        seat = self.state.seats[self.ruled_on(ruling)]
        name, left = " ".join(ruling.words[1:-1]).casefold(), ruling.words[-1]
        abilities = seat.role.abilities if seat.role else ()
        if not seat.role or not re.fullmatch(r"\d{1,4}", left) or name not in [a.name.casefold() for a in abilities]:
            names = ", ".join(ability.name for ability in abilities) or "none"
            raise Problem(f"Write it like: shots PLAYER ABILITY NUMBER. That player's abilities: {names}.")
        changed = (
            replace(each, shots=len(seat.used.get(each.name, ())) + int(left)) if each.name.casefold() == name else each
            for each in abilities
        )
        seat.role = replace(seat.role, abilities=tuple(changed))

    def _set_next(self, ruling: Ruling) -> None:
        match = _NEXT.fullmatch(ruling.text.lower())
        if not match or (match[3] and not float(match[3])):
            raise Problem("Write it like: next day, next night 3, or next day 4 48 for a day of 48 hours.")
        plan = self.plan_for(match[1].capitalize(), int(match[2] or self.plan.number or 1))
        if match[2] and plan.number != int(match[2]):
            raise Problem(f"{plan.kind} {match[2]} has been played already.")
        self.ruled_next = replace(plan, hours=float(match[3])) if match[3] else plan

    def _declare(self, ruling: Ruling) -> None:
        self.ruled_ending, self.over = self.declared(ruling.text), True

    def declared(self, result: str) -> Ending:
        """The ending that the moderator means by a team's name, or by words of their own."""
        sides = {slot: role.team or role.seen_as for slot, role in self.state.roles().items()}
        named = {slot: side for slot, side in sides.items() if side.lower() == result.lower()}
        team = next(iter(named.values()), result.capitalize() if result.lower() in ("town", "mafia") else "")
        return Ending(f"{team} wins" if team else result.rstrip("."), list(named))
