"""Role Madness's role PMs and public posts. Each view lists what its readers may know."""

from typing import get_args

from threadmod.engine import PUBLIC, Event, Plan, Slot, To
from threadmod.mafia.announcing import View
from threadmod.mafia.rulings import MafiaPhase
from threadmod.mafia.state import MAFIA_CHAT, Ending
from threadmod.rulesets.role_madness.options import MadnessOptions
from threadmod.rulesets.role_madness.powers import JESTER, MAFIA_KILL, SURVIVOR
from threadmod.rulesets.role_madness.state import Happening, Madness

_TOPICS = {"saved": "saves", "deathproof": "deathproof", "cloned": "clones", "clone died": "clones"}


def power_view(name: str, options: MadnessOptions) -> View:
    power = options.powers[name]
    view = {"name": name, "is_trait": power.is_trait, "action": power.action, "once": power.once}
    on_self = (power.action or "").lower() in map(str.lower, options.self_targets)
    return view | {"self_target": on_self, "text": power.text}


class MadnessAnnouncer(MafiaPhase[Madness, MadnessOptions]):
    opening_template = "role-madness/opening"
    result_template = "role-madness/result"
    game_over_template = "role-madness/game_over"

    def role_pm(self, slot: Slot, *, confirm: bool = False) -> Event:
        """Never the Passive Traits."""
        game, options, changed = self.state, self.options, self.plan.number is not None
        seat, mafia = game.seats[slot], game.on_side("mafia", options)
        view = {
            "player": self.roster.name(slot),
            "changed": changed,
            "profession": seat.profession,
            "side": options.powers[seat.profession].kind,
            "powers": [power_view(name, options) for name in seat.powers],
            "partners": self.named(other for other in mafia if other != slot and slot in mafia),
            "chat": MAFIA_CHAT,
            "day_talk": options.day_talk,
            "may_kill_self": MAFIA_KILL in map(str.lower, options.self_targets),
            "endgame": options.endgame,
        }
        view |= {"confirm": True} if confirm else {}
        return Event("role", To(slot), "Your role now" if changed else "Your role", "role-madness/role", view)

    def player_list(self) -> View:
        return self._list_of(self.state)

    def overview(self) -> Event:
        return Event("upkeep", PUBLIC, "Players", "role-madness/players", self._list_of(self.state.as_announced()))

    def opening_view(self, plan: Plan, news: View) -> View:
        options = self.options
        return super().opening_view(plan, news) | {
            "is_first": self.plan.number is None,
            "news": self._take_news(),
            "is_day": plan.kind == "Day",
            "needs_majority": options.by_majority,
            "no_lynch": options.no_elimination,
            "abducted_are_safe": options.abducted_are_safe,
            "fast": options.fast_nights,
        }

    def unmasked(self, slot: Slot) -> View:
        seat = self.state.seats[slot]
        return {"name": self.roster.name(slot), "role": seat.dealt, "fate": seat.fate}

    def game_over_view(self, ended: Ending, news: View) -> View:
        """A Jester who was lynched and a Survivor who lives "win jointly with whichever faction ends up winning"."""
        joined_by = [
            {"name": self.roster.name(slot), "role": seat.profession}
            for slot, seat in enumerate(self.state.seats)
            if (seat.profession == JESTER and seat.lynched) or (seat.profession == SURVIVOR and seat.alive)
            if ended.result.removesuffix(" wins") in self.sides()
        ]
        return super().game_over_view(ended, news) | {"news": self._take_news(), "joined_by": joined_by}

    def _list_of(self, game: Madness) -> View:
        announce, name = self.options.announce, self.roster.name
        living = [
            {
                "name": name(slot),
                "worn": not seat.deathproof and "deathproof" in announce,
                "cloned": bool(seat.clones) and "clones" in announce,
                "abducted": seat.abducted,
            }
            for slot, seat in enumerate(game.seats)
            if seat.alive
        ]
        dead = [{"name": name(slot), "fate": seat.fate} for slot, seat in enumerate(game.seats) if not seat.alive]
        return {"living": living, "dead": dead}

    def _take_news(self) -> list[View]:
        """By player and then in a set order. The true order would tell a Magician from a save, and hint at causes."""
        news, self.state.news = self.state.news, []
        flips = {each: self.state.seats[each.slot].flip for each in news if each.what == "removed"}
        return [
            {"name": self.roster.name(each.slot), "what": each.what, "flip": flips.get(each, "")}
            for each in sorted(news, key=lambda each: (each.slot, get_args(Happening).index(each.what)))
            if each.what not in _TOPICS or _TOPICS[each.what] in self.options.announce
        ]
