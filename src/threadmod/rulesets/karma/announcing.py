"""Role PMs, flips and the posts that open each phase. Each view lists what its readers may know."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from threadmod.engine import PUBLIC, Event, Plan, Roster, Slot, To
from threadmod.rulesets.karma.options import Options
from threadmod.rulesets.karma.perks import PERKS, Role
from threadmod.rulesets.karma.state import DEAD_CHAT, MAFIA_CHAT, Ending, Town

_ROLE_COLOURS: dict[Role, str] = {
    "Mafioso": "maroon",
    "Townie": "green",
    "Suspect": "red",
    "Doctor": "teal",
    "Officer": "blue",
    "Soldier": "olive",
    "Bomb Enthusiast": "purple",
}


class News(Struct, frozen=True, kw_only=True):
    """What the phase just ended has to announce."""

    after: str = ""  # "day" or "night".
    deaths: Sequence[Slot] = ()
    checked: Sequence[Slot] = ()


class Herald:
    def __init__(self, town: Town, roster: Roster, options: Options) -> None:
        self._town = town
        self._roster = roster
        self._options = options

    def role_pm(self, slot: Slot, *, confirm: bool = False) -> Event:
        seat = self._town.seats[slot]
        mafia = self._town.side(mafia=True) if seat.role == "Mafioso" else []
        view = self._flip(slot) | self.house_rules()
        view |= {
            "points": seat.points,
            "partners": [self._roster.name(other) for other in mafia if other != slot],
            "chat": MAFIA_CHAT if mafia else "",
            "confirm": confirm,
        }
        return Event("role", To(slot), "Your role", "karma/role", view)

    def house_rules(self) -> dict[str, Any]:
        options = self._options
        return {
            "perks": [{"name": perk.name, "cost": options.cost(perk)} for perk in PERKS],
            "one_perk": options.one_perk_a_night,
            "points_for": options.points_for,
            "checks_by_day": options.checks_by_day,
            "bombs_last": options.bombs_last,
            "forgery": options.forgery,
            "day_talk": options.day_talk,
        }

    def balance(self, slot: Slot, plan: Plan) -> Event:
        seat = self._town.seats[slot]
        view = {"points": seat.points, "role": seat.role, "held": list(seat.items)}
        return Event("result", To(slot), f"Your points for {plan.name}", "karma/balance", view, in_postgame=False)

    def players(self) -> dict[str, Any]:
        """The colours are those of the latest dawn, whatever has happened since."""
        town = self._town
        return {
            "living": [self._listed(slot) for slot in town.living()],
            "dead": [self._flip(slot) for slot, seat in enumerate(town.seats) if seat.fate],
        }

    def opening(self, plan: Plan, news: News, intro: str = "") -> Event:
        options = self._options
        view = self._news(news) | self.players()
        view |= {
            "intro": intro,
            "stage": self._town.stage,
            "checked": [self._listed(slot) for slot in sorted(set(news.checked)) if options.announce_checks],
            "majority": len(self._town.living()) // 2 + 1,
            "by_majority": options.hammer or options.at_deadline == "majority",
            "votes": "red" if options.bold_and_red else options.votes,
        }
        return Event("phase", PUBLIC, plan.name, "karma/opening", view, lock=False if options.lock_at_hammer else None)

    def sudden_death(self, slot: Slot, shooter: Slot | None = None) -> Event:
        named = self._roster.name(shooter) if shooter is not None and self._options.name_shooter else ""
        view = {"death": self._flip(slot), "shooter": named, "stage": self._town.stage}
        return Event("phase", PUBLIC, f"{self._roster.name(slot)} is dead", "karma/death", view)

    def farewell(self, slot: Slot) -> Event:
        return Event("notice", To(slot), "You are out", "daynight/farewell", {"chat": DEAD_CHAT})

    def game_over(self, ending: Ending, news: News) -> Event:
        view = self._news(news) | {
            "result": ending.result,
            "winners": [self._roster.name(slot) for slot in ending.winners],
            "cast": [self._flip(slot) for slot in self._roster.slots],
        }
        lock = False if self._options.lock_at_hammer else None
        return Event("phase", PUBLIC, "Game over", "karma/game_over", view, lock=lock)

    def _news(self, news: News) -> dict[str, Any]:
        return {"after": news.after, "deaths": [self._flip(slot) for slot in news.deaths]}

    def _listed(self, slot: Slot) -> dict[str, str]:
        return {"name": self._roster.name(slot), "karma": self._town.seats[slot].shown}

    def _flip(self, slot: Slot) -> dict[str, Any]:
        """A flip shows the role in the role's colour, and never karma."""
        seat = self._town.seats[slot]
        paint = (_ROLE_COLOURS | self._options.role_colours)[seat.role]
        return {"name": self._roster.name(slot), "role": seat.role, "paint": paint, "fate": seat.fate}
