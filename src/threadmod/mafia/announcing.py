"""The posts and PMs that every Mafia game sends. Each view lists what its readers may know."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from threadmod.engine import PUBLIC, Event, Phase, Plan, Roster, Slot, To
from threadmod.mafia.options import MafiaOptions
from threadmod.mafia.resolver import Report
from threadmod.mafia.state import DEAD_CHAT, MAFIA_CHAT, Death, Ending, MafiaState

StateT = TypeVar("StateT", bound=MafiaState[Any])
OptionsT = TypeVar("OptionsT", bound=MafiaOptions)
View = dict[str, Any]

_NO_SECRETS: View = {"flipped": True, "partners": [], "chats": [], "confirm": False}


def results_view(reports: Iterable[Report], roster: Roster) -> View:
    shown = [
        {
            "kind": report.kind,
            "about": "" if report.about is None else roster.name(report.about),
            "players": [roster.name(slot) for slot in report.players],
            "finding": report.finding,
        }
        for report in reports
    ]
    return {"reports": shown}


class Announcer(Phase[StateT, OptionsT]):
    """The part of `MafiaPhase` that drafts. A game names its own templates, and extends the views that they need.

    `news` is what the phase just ended has to announce: `intro`, `after` and `deaths`.
    """

    role_template = "daynight/role"
    players_template = "daynight/players"
    opening_template = "daynight/opening"
    result_template = "daynight/result"
    game_over_template = "daynight/game_over"

    @abstractmethod
    def sides(self) -> Mapping[str, list[Slot]]:
        """Each side that could win, with its members dead or alive."""

    @property
    def sends_roles(self) -> bool:
        """False where the moderator keeps the roles, and so writes to the players themselves."""
        return True

    def role_card(self, slot: Slot) -> View:
        """The part of a role PM that a flip may show. It must hold no partner, link or informed fact."""
        return {"player": self.roster.name(slot)}

    def role_secrets(self, slot: Slot) -> View:
        """The rest of it."""
        mafia = self.sides()[MAFIA_CHAT]
        partners = self.named(other for other in mafia if other != slot and slot in mafia)
        return {"partners": partners, "chat": MAFIA_CHAT if slot in mafia else ""}

    def role_pm(self, slot: Slot, *, confirm: bool = False) -> Event:
        """With `confirm`, it asks for a reply."""
        view = self.role_card(slot) | self.role_secrets(slot) | {"confirm": confirm}
        return Event("role", To(slot), "Your role", self.role_template, view)

    def role_now(self, slot: Slot) -> Event | None:
        return self.role_pm(slot, confirm=self.plan.kind == "Confirmation")

    def named(self, slots: Iterable[Slot]) -> list[str]:
        return [self.roster.name(slot) for slot in slots]

    def flip(self, slot: Slot) -> View:
        """What is announced of a player who has just died."""
        seat = self.state.seats[slot]
        shown = {"name": self.roster.name(slot), "how": seat.fate.partition(" ")[0], "flip": seat.flip}
        return shown | self.flipped_role_pm(slot)

    def usual_flip(self, slot: Slot) -> str:
        """What is stored as a dead player's flip, unless the moderator words another."""
        return ""

    def shows_role_pm(self, slot: Slot) -> bool:
        is_usual = self.state.seats[slot].flip == self.usual_flip(slot)
        return self.options.flips == "role pm" and self.sends_roles and is_usual

    def flipped_role_pm(self, slot: Slot) -> View:
        """What a flip gains if it carries the role PM in a spoiler."""
        if not self.shows_role_pm(slot):
            return {}
        return {"role_pm": {"template": self.role_template, "view": self.role_card(slot) | _NO_SECRETS}}

    def grave(self, slot: Slot) -> View:
        """A dead player's line in the player list."""
        seat = self.state.seats[slot]
        return {"name": self.roster.name(slot), "flip": seat.flip, "fate": seat.fate}

    def unmasked(self, slot: Slot) -> View:
        """A player's line in the last post, when nothing is secret."""
        return self.grave(slot)

    def player_list(self) -> View:
        living = self.state.living()
        phases = ["", *self.state.played, self.plan.name]

        def when_out(slot: Slot) -> int:
            phase = self.state.seats[slot].fate.partition(" ")[2]
            return phases.index(phase) if phase in phases else 0

        dead = sorted((slot for slot in self.roster.slots if slot not in living), key=when_out)
        return {"living": self.named(living), "dead": [self.grave(slot) for slot in dead]}

    def opening_view(self, plan: Plan, news: View) -> View:
        options = self.options
        rules = {
            "stage": plan.kind.lower(),
            "majority": len(self.state.living()) // 2 + 1,
            "hammer": options.hammer,
            "plurality": options.at_deadline == "plurality",
            "by_majority": options.by_majority,
            "votes": "red" if options.bold_and_red else options.votes,
            "tags_only": options.tags_only or bool(options.site_counter),
        }
        return news | self.player_list() | rules

    def game_over_view(self, ended: Ending, news: View) -> View:
        cast = [self.unmasked(slot) for slot in self.roster.slots]
        return news | {"result": ended.result, "winners": self.named(ended.winners), "cast": cast}

    def overview(self) -> Event:
        return Event("upkeep", PUBLIC, "Players", self.players_template, self.player_list())

    def welcome(self) -> Event:
        view = {"intro": self.options.intro, "players": self.named(self.roster.slots)}
        return Event("phase", PUBLIC, "Role PMs are out", "daynight/welcome", view)

    def opening(self, plan: Plan, news: View) -> Event:
        lock = self._lock(at_night=plan.kind == "Night")
        return Event("phase", PUBLIC, plan.name, self.opening_template, self.opening_view(plan, news), lock=lock)

    def game_over(self, ended: Ending, news: View) -> Event:
        view = self.game_over_view(ended, news)
        return Event("phase", PUBLIC, "Game over", self.game_over_template, view, lock=self._lock(at_night=False))

    def result_pm(self, slot: Slot, reports: Iterable[Report]) -> Event:
        view = results_view(reports, self.roster)
        return Event("result", To(slot), f"{self.plan.name} result", self.result_template, view)

    def sudden_death(self, slot: Slot) -> Event:
        return self.change_of_players(f"{self.roster.name(slot)} is out", [slot])

    def comeback(self, slot: Slot) -> Event:
        return self.change_of_players(f"{self.roster.name(slot)} is back", revived=self.roster.name(slot))

    def change_of_players(self, title: str, dead: Sequence[Slot] = (), revived: str = "") -> Event:
        """Of deaths or a return in mid-phase."""
        voters = len(self.state.living()) if self.talk and self.options.by_majority else 0
        deaths = [self.flip(slot) for slot in dead]
        view = {"deaths": deaths, "revived": revived, "alive": voters, "majority": voters and voters // 2 + 1}
        return Event("phase", PUBLIC, title, "daynight/ruled", view)

    def farewells(self, deaths: Sequence[Death]) -> list[Event]:
        """Invitations to the dead chat, which must follow the flip."""
        dead = (death.slot for death in deaths if self.sends_roles)
        return [Event("notice", To(slot), "You are out", "daynight/farewell", {"chat": DEAD_CHAT}) for slot in dead]

    def _lock(self, *, at_night: bool) -> bool | None:
        may_be_locked = self.options.lock_at_hammer or self.options.lock_at_night
        return (self.options.lock_at_night and at_night) if may_be_locked else None
