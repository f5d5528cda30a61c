"""What every phase of the game has in common: the moderator's rulings, and going on to the next."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from msgspec.structs import replace

from threadmod.engine import PUBLIC, Chat, Closing, Event, Phase, Plan, Ruling, Slot, To
from threadmod.errors import Problem
from threadmod.rulesets.daynight.village import announcing
from threadmod.rulesets.daynight.village.options import VillageOptions
from threadmod.rulesets.daynight.village.state import Death, Village
from threadmod.rulesets.daynight.village.winning import Ending, ending

VILLAGE_RULINGS = {
    "kill PLAYER [FLIP]": "By day the player dies at once; at night, at dawn. FLIP replaces what the thread is told.",
    "modkill PLAYER [FLIP]": "Remove a player at once, by day or night.",
    "revive PLAYER": "Bring a dead player back at once.",
    "role PLAYER ROLE": "Give a player another role, with all its shots, and send its PM.",
    "shots PLAYER ABILITY NUMBER": "Set how many uses of an ability are left.",
    "next day|night [NUMBER] [HOURS]": "Choose the phase that follows this one.",
    "win RESULT": "End the game now, with a team's name or a result in your own words.",
}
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
        if ruling.verb not in handlers:
            super().on_ruling(ruling)
            return
        if not ruling.words:
            usage = next(usage for usage in VILLAGE_RULINGS if usage.startswith(ruling.verb))
            raise Problem(f"Write it like: {usage}.")
        handlers[ruling.verb](ruling)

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
        village.played.append(self.plan.name)
        waited = [death.slot for death in village.dying]
        village.choosing = [d.slot for d in deaths if d.slot not in waited and self._has_last_choice(d)]
        if village.choosing and not self.ruled_ending:
            return self._pause(to, deaths, first, trace, remarks)
        village.dying, village.after_twilight = [], None
        for death in deaths:
            announcing.bury(village, death, self.options)
        news = announcing.no_news() | {"after": after, "deaths": announcing.flips(village, deaths, self.roster)}
        if ended := self.ruled_ending or ending(village, self.options.endgame):
            post = announcing.game_over(village, ended, news, self.roster, self.options)
            events = [*first, replace(post, remarks=tuple(remarks))]
            return Closing(village, None, events, [*trace, f"{ended.result}."], ended.result)
        village.stage = "day" if to.kind == "Day" else "night"
        post = replace(announcing.opening(village, to, news, self.roster, self.options), remarks=tuple(remarks))
        return Closing(village, to, [*first, post, *announcing.farewells(village, deaths)], trace)

    def _has_last_choice(self, death: Death) -> bool:
        seat = self.state.seats[death.slot]
        return death.how != "removed" and any(map(seat.has_left, seat.abilities(death.how)))

    def _pause(
        self, to: Plan, deaths: Sequence[Death], first: Sequence[Event], trace: Sequence[str], remarks: Sequence[str]
    ) -> Closing[Village]:
        """Nothing is flipped until the choice is made, and the thread is not told why it waits."""
        village = self.state
        village.stage, village.dying, village.after_twilight = "twilight", list(deaths), to
        plan = replace(self.plan_for("Twilight", self.plan.number or 1), hours=self.options.twilight_hours)
        prompts = [
            Event("result", To(slot), "Your last choice", "daynight/last_choice", {"hours": f"{plan.hours:g}"})
            for slot in village.choosing
        ]
        post = Event("phase", PUBLIC, plan.name, "daynight/twilight", remarks=tuple(remarks))
        return Closing(village, plan, [*first, *prompts, post], trace)

    def _player(self, ruling: Ruling, *, alive: bool = True) -> Slot:
        slot = self.roster.find(ruling.words[0])
        if self.state.seats[slot].alive != alive:
            raise Problem(f"{self.roster.name(slot)} is {'dead' if alive else 'alive'}.")
        return slot

    def _announce(self, ruling: Ruling, title: str, view: dict[str, Any]) -> None:
        self.seats_changed()
        living = len(self.state.living())
        view |= {"alive": living, "majority": living // 2 + 1 if self.state.stage == "day" else None}
        self.say(ruling.key, Event("phase", PUBLIC, title, "daynight/ruled", view))

    def _kill(self, ruling: Ruling) -> None:
        slot = self._player(ruling)
        flip = " ".join(ruling.words[1:])
        death = Death(slot, "removed" if ruling.verb == "modkill" else "killed", self.plan.name, flip)
        announcing.bury(self.state, death, self.options)
        view = {"deaths": announcing.flips(self.state, [death], self.roster), "revived": ""}
        self._announce(ruling, f"{self.roster.name(slot)} is out", view)
        for farewell in announcing.farewells(self.state, [death]):
            self.say(f"{ruling.key} farewell", farewell)
        if ending(self.state, self.options.endgame):
            self.over = True

    def _revive(self, ruling: Ruling) -> None:
        slot = self._player(ruling, alive=False)
        seat = self.state.seats[slot]
        seat.alive, seat.fate, seat.flip = True, "", ""
        self._announce(ruling, f"{self.roster.name(slot)} is back", {"deaths": [], "revived": self.roster.name(slot)})

    def _recast(self, ruling: Ruling) -> None:
        slot = self._player(ruling)
        seat = self.state.seats[slot]
        if seat.role is None:
            raise Problem("threadmod holds no roles in a count-only game.")
        role = self.options.catalogue().role(" ".join(ruling.words[1:]))
        seat.role, seat.used, seat.vests_lost = role.with_perk(role.perks[0]) if role.perks else role, {}, 0
        self.seats_changed()
        self.say(ruling.key, announcing.role_pm(self.state, slot, self.roster, self.options))

    def _set_shots(self, ruling: Ruling) -> None:
        seat = self.state.seats[self._player(ruling)]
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
        sides = {slot: role.team or role.seen_as for slot, role in self.state.roles().items()}
        named = {slot: side for slot, side in sides.items() if side.lower() == ruling.text.lower()}
        team = next(iter(named.values()), ruling.text.capitalize() if ruling.text.lower() in ("town", "mafia") else "")
        self.ruled_ending = Ending(f"{team} wins" if team else ruling.text.rstrip("."), list(named))
        self.over = True
