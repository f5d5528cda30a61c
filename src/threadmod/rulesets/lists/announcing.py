"""Role PMs and public posts. Each view lists what its readers may know."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from threadmod.engine import PUBLIC, Event, Plan, Roster, Slot, To
from threadmod.rulesets.lists.options import Options
from threadmod.rulesets.lists.state import ACTION_LISTS, DEAD_CHAT, MAFIA_CHAT, Ending, Town


class News(Struct, frozen=True, kw_only=True):
    """What the phase just ended has to announce."""

    after: str = ""  # "day" or "night".
    deaths: Sequence[Slot] = ()
    totals: Mapping[Slot, int] = {}


class Herald:
    def __init__(self, town: Town, roster: Roster, options: Options) -> None:
        self._town = town
        self._roster = roster
        self._options = options

    def role_pm(self, slot: Slot, *, confirm: bool = False) -> Event:
        role, options = self._town.seats[slot].role, self._options
        mafia = self._town.side(mafia=True) if role == "Mafia Goon" else []
        view = {
            "player": self._roster.name(slot),
            "role": role,
            "action": ACTION_LISTS.get(role, ""),
            "action_lists": options.action_lists,
            "self_protect": options.self_protect,
            "lone_survivor_wins": options.lone_survivor_wins,
            "partners": self._names([other for other in mafia if other != slot]),
            "chat": MAFIA_CHAT if mafia else "",
            "confirm": confirm,
        }
        return Event("role", To(slot), "Your role", "lists/role", view)

    def players(self) -> dict[str, Any]:
        dead = [slot for slot, seat in enumerate(self._town.seats) if seat.fate]
        return {"living": self._names(self._town.living()), "dead": [self.flip(slot) for slot in dead]}

    def first_day(self, intro: str = "") -> Event:
        options = self._options
        view = self.players() | {
            "intro": intro,
            "mafia": len(self._town.side(mafia=True)),
            "by_majority": options.hammer or options.at_deadline == "majority",
            "hammer": options.hammer,
            "majority": len(self._town.living()) // 2 + 1,
            "no_elimination": options.no_elimination,
            "votes": "red" if options.bold_and_red else options.votes,
            "list_hours": f"{options.list_hours:g}",
        }
        return Event("phase", PUBLIC, "Day 1", "lists/first_day", view)

    def report(self, ended: Plan, coming: Plan, news: News) -> Event:
        """One post for each phase, which says how it came out and opens the next."""
        view = self._news(news) | self.players()
        view |= {
            "coming": coming.name,
            "wants_lists": coming.name == "Night 1",
            "takes_changes": coming.hours is not None,
            "final": not self._options.change_hours,
        }
        lock = False if self._options.lock_at_hammer else None
        return Event("phase", PUBLIC, f"End of {ended.name}", "lists/report", view, lock=lock)

    def farewell(self, slot: Slot) -> Event:
        return Event("notice", To(slot), "You are out", "daynight/farewell", {"chat": DEAD_CHAT})

    def game_over(self, ended: Plan, ending: Ending, news: News) -> Event:
        """The lists are secret until now."""
        cast = [
            self.flip(slot)
            | {
                "ranking": self._names(seat.ranking),
                "shepherd": "" if seat.shepherd is None else self._roster.name(seat.shepherd),
                "action": ACTION_LISTS.get(seat.role, ""),
                "targets": self._names(seat.targets),
            }
            for slot, seat in enumerate(self._town.seats)
        ]
        view = self._news(news) | {
            "ended": ended.name,
            "result": ending.result,
            "winners": self._names(ending.winners),
            "cast": cast,
            "kill_list": self._names(self._town.kill_list),
        }
        lock = False if self._options.lock_at_hammer else None
        return Event("phase", PUBLIC, "Game over", "lists/game_over", view, lock=lock)

    def flip(self, slot: Slot) -> dict[str, Any]:
        seat = self._town.seats[slot]
        return {"name": self._roster.name(slot), "flip": seat.role, "fate": seat.fate, "how": seat.fate.split(" ")[0]}

    def _news(self, news: News) -> dict[str, Any]:
        totals = news.totals if self._options.show_totals else {}
        return {
            "after": news.after,
            "deaths": [self.flip(slot) for slot in news.deaths],
            "totals": [{"name": self._roster.name(slot), "total": total} for slot, total in totals.items()],
        }

    def _names(self, slots: Sequence[Slot]) -> list[str]:
        return [self._roster.name(slot) for slot in slots]
