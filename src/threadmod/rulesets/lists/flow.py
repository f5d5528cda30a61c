"""What every phase has in common: the moderator's rulings, and going on to the next."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import get_args

from threadmod.engine import PUBLIC, Chat, Closing, Event, Phase, Plan, Ruling, Slot
from threadmod.errors import Problem
from threadmod.mafia import rulings
from threadmod.rulesets.lists.announcing import Herald, News
from threadmod.rulesets.lists.desk import Desk
from threadmod.rulesets.lists.options import Options
from threadmod.rulesets.lists.rankings import Rankings
from threadmod.rulesets.lists.state import DEAD_CHAT, MAFIA_CHAT, Ending, Role, Town

LIST_RULINGS = {
    "eliminate PLAYER": "On a day that the lists decide, eliminate this player, or `nobody`, instead.",
    "modkill PLAYER...": "Remove one or more players at once.",
    "revive PLAYER": "Bring a dead player back at once.",
    "role PLAYER ROLE": "Give a player another role, and send its PM.",
    "finding COP PLAYER town|mafia|none": "Set or clear what the Cop has found, and so how their list moves.",
    "win RESULT": "End the game now, with `town`, `mafia` or a result in your own words.",
}


def role_named(written: str) -> Role:
    roles: tuple[Role, ...] = get_args(Role)
    words = set(written.casefold().replace("vt", "vanilla").split())
    fitting = [role for role in roles if all(any(part.startswith(w) for part in role.lower().split()) for w in words)]
    if len(fitting) != 1:
        raise Problem(f"{written!r} is not one of: {', '.join(roles)}.")
    return fitting[0]


class ListPhase(Phase[Town, Options]):
    ruled_ending: Ending | None = None

    @cached_property
    def desk(self) -> Desk:
        return Desk(self)

    @property
    def herald(self) -> Herald:
        return Herald(self.state, self.roster, self.options)

    def rankings(self) -> Rankings:
        return Rankings(self.state, self.options)

    def ending(self) -> Ending | None:
        return self.ruled_ending or self.state.ending(lone_survivor_wins=self.options.lone_survivor_wins)

    def living(self) -> Collection[Slot]:
        return self.state.living()

    def chats(self) -> Sequence[Chat]:
        dead = tuple(slot for slot, seat in enumerate(self.state.seats) if seat.fate)
        return [Chat(MAFIA_CHAT, tuple(self.state.living("Mafia Goon"))), Chat(DEAD_CHAT, dead)]

    def overview(self) -> Event:
        return Event("upkeep", PUBLIC, "Players", "daynight/players", self.herald.players())

    def lists_in_words(self) -> list[str]:
        rankings, lines = self.rankings(), []
        for slot in self.living():
            shepherd = self.state.seats[slot].shepherd
            sheeping = "" if shepherd is None else f" (sheeping {self.roster.name(shepherd)})"
            listed = ", ".join(map(self.roster.name, rankings.used_by(slot))) or "no list"
            lines.append(f"{self.roster.name(slot)}{sheeping}: {listed}.")
        return lines

    def seats_changed(self) -> None:
        """A ruling has changed who is alive."""

    def bury(self, slots: Sequence[Slot], how: str) -> None:
        """Each leaves their last list behind, for any sheep with nothing else to go by."""
        rankings = self.rankings()
        for slot, ranking in [(slot, rankings.used_by(slot)) for slot in slots]:
            self.state.seats[slot].last_ranking = ranking
            self.state.seats[slot].fate = f"{how} {self.plan.name}"
        self.state.quiet_phases = 0 if slots else self.state.quiet_phases + 1

    def go_on(self, news: News, first: Sequence[Event] = (), trace: Sequence[str] = ()) -> Closing[Town]:
        """End the game or open the next phase. `first` is sent before anything else."""
        town, number = self.state, self.plan.number or 0
        if ending := self.ending():
            post = self.herald.game_over(self.plan, ending, news)
            return Closing(town, None, [*first, post], [*trace, f"{ending.result}."], ending.result)
        if town.stage == "confirmation":
            town.stage = "thread"
            return Closing(town, Plan("Day", 1, self.options.day_hours), [*first, self.herald.first_day()], trace)
        if town.stage == "night":
            town.stage, plan = "day", Plan("Day", number + 1)
        else:
            hours = self.options.list_hours if town.stage == "thread" else self.options.change_hours
            town.stage, plan = "night", Plan("Night", number, hours or None)
        post = self.herald.report(self.plan, plan, news)
        return Closing(town, plan, [*first, post, *map(self.herald.farewell, news.deaths)], trace)

    def on_ruling(self, ruling: Ruling) -> None:
        handlers = {
            "modkill": self._remove,
            "revive": self._revive,
            "role": self._recast,
            "finding": self._set_finding,
            "win": self._declare,
        }
        if ruling.verb in handlers and rulings.is_among(ruling, LIST_RULINGS):
            handlers[ruling.verb](ruling)
            self.seats_changed()
        else:
            super().on_ruling(ruling)
        self.over = self.over or self.ending() is not None

    def _remove(self, ruling: Ruling) -> None:
        slots = sorted({rulings.player(self, written) for written in ruling.words})
        self.bury(slots, "removed")
        self.say(ruling.key, rulings.announcement("A change to the player list", list(map(self.herald.flip, slots))))
        for slot in slots:
            self.say(f"{ruling.key} farewell {slot}", self.herald.farewell(slot))

    def _revive(self, ruling: Ruling) -> None:
        slot = rulings.player(self, ruling.text, alive=False)
        self.state.seats[slot].fate = ""
        name = self.roster.name(slot)
        self.say(ruling.key, rulings.announcement(f"{name} is back", revived=name))

    def _recast(self, ruling: Ruling) -> None:
        slot, role = rulings.player(self, ruling.words[0]), role_named(" ".join(ruling.words[1:]))
        self.state.seats[slot].role, self.state.seats[slot].targets = role, []
        self.say(ruling.key, self.herald.role_pm(slot))

    def _set_finding(self, ruling: Ruling) -> None:
        found = ruling.words[-1].lower()
        if len(ruling.words) != 3 or found not in ("town", "mafia", "none"):
            raise Problem("Write it like: finding COP PLAYER town|mafia|none.")
        cop, inspected = self.state.seats[rulings.player(self, ruling.words[0])], self.roster.find(ruling.words[1])
        cop.findings = [finding for finding in cop.findings if finding[0] != inspected]
        cop.findings += [] if found == "none" else [(inspected, found == "mafia")]

    def _declare(self, ruling: Ruling) -> None:
        side = ruling.text.lower()
        if side in ("town", "mafia"):
            self.ruled_ending = Ending(f"{side.capitalize()} wins", self.state.side(mafia=side == "mafia"))
        else:
            self.ruled_ending = Ending(ruling.text.rstrip("."), [])
