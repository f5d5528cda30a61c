"""List Mafia's role PMs and public posts. Each view lists what its readers may know."""

from collections.abc import Mapping

from msgspec.structs import replace

from threadmod.engine import Event, Plan, Slot
from threadmod.mafia.announcing import View
from threadmod.mafia.rulings import MafiaPhase
from threadmod.mafia.state import Ending
from threadmod.rulesets.lists.options import ListOptions
from threadmod.rulesets.lists.state import ACTION_LISTS, ListTown


class ListAnnouncer(MafiaPhase[ListTown, ListOptions]):
    role_template = "lists/role"
    opening_template = "lists/first_day"
    game_over_template = "lists/game_over"

    by_lists = False  # Whether the lists decide this phase, as they do from the first night on.
    totals: Mapping[Slot, int] = {}  # Of a day that they have decided.

    def role_card(self, slot: Slot) -> View:
        role = self.state.seats[slot].role
        stated = {name: getattr(self.options, name) for name in ("action_lists", "self_protect", "lone_survivor_wins")}
        return super().role_card(slot) | stated | {"role": role, "action": ACTION_LISTS.get(role, "")}

    def grave(self, slot: Slot) -> View:
        seat = self.state.seats[slot]
        return super().grave(slot) | {"flip": seat.flip or seat.role, "how": seat.fate.partition(" ")[0]}

    def flip(self, slot: Slot) -> View:
        return self.grave(slot) | self.flipped_role_pm(slot)

    def unmasked(self, slot: Slot) -> View:
        """The lists are secret until now."""
        seat = self.state.seats[slot]
        return self.grave(slot) | {
            "flip": seat.role,
            "ranking": self.named(seat.ranking),
            "shepherd": "" if seat.shepherd is None else self.roster.name(seat.shepherd),
            "action": ACTION_LISTS.get(seat.role, ""),
            "targets": self.named(seat.targets),
        }

    def opening(self, plan: Plan, news: View) -> Event:
        """After the day in the thread, each phase has one post, which says how it came out and opens the next."""
        post, options = super().opening(plan, news), self.options
        if self.state.stage == "thread":
            more = {
                "mafia": len(self.state.side(mafia=True)),
                "no_elimination": options.no_elimination,
                "list_hours": f"{options.list_hours:g}",
            }
            return replace(post, view=post.view | more)
        more = {
            "totals": self._totals(),
            "coming": plan.name,
            "wants_lists": not self.by_lists,
            "takes_changes": plan.hours is not None,
            "final": not options.change_hours,
        }
        return replace(post, title=f"End of {self.plan.name}", template="lists/report", view=post.view | more)

    def game_over_view(self, ended: Ending, news: View) -> View:
        more = {"totals": self._totals(), "ended": self.plan.name, "kill_list": self.named(self.state.kill_list)}
        return super().game_over_view(ended, news) | more

    def _totals(self) -> list[View]:
        totals = self.totals if self.options.show_totals else {}
        return [{"name": self.roster.name(slot), "total": total} for slot, total in totals.items()]
