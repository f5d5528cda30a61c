"""The one way from phase to phase: the deal goes out, the dead are flipped, and the game goes on or ends."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from threadmod.engine import PUBLIC, Chat, Closing, Event, Plan, Slot, Table, To
from threadmod.engine.position import refuse_position
from threadmod.mafia.announcing import Announcer, OptionsT, StateT, View
from threadmod.mafia.state import DEAD_CHAT, MAFIA_CHAT, Death, Ending


class Pause(NamedTuple):
    """A short phase in which the dying make a last choice. Nothing is flipped until it is over."""

    plan: Plan
    choosing: Sequence[Slot]
    template: str = "daynight/last_choice"
    view: View = {}

    def prompts(self) -> list[Event]:
        view = {"hours": f"{self.plan.hours:g}"} | self.view
        title = "Your last choice"
        return [Event("result", To(slot), title, self.template, view, in_postgame=False) for slot in self.choosing]


class Flow(Announcer[StateT, OptionsT]):
    """The part of `MafiaPhase` that moves the game on. Its hooks are listed in the order that `go_on` calls them."""

    def __init__(self, state: StateT, table: Table[OptionsT]) -> None:
        super().__init__(state, table)
        self.trace: list[str] = []  # Why each thing has happened so far in this phase.
        self.ruled_next: Plan | None = None
        self.ruled_ending: Ending | None = None

    @abstractmethod
    def ending(self) -> Ending | None:
        """How the game has ended by its own rules, if it has."""

    # What a game may override.

    @property
    def day_talk(self) -> bool:
        return self.options.day_talk

    def chat_members(self) -> Mapping[str, list[Slot]]:
        return {MAFIA_CHAT: self.sides()[MAFIA_CHAT]}

    def seats_changed(self) -> None:
        """Someone has died, come back, or gained or lost something in mid-phase."""

    def settle(self, deaths: Sequence[Death]) -> Sequence[Death]:
        """Do what the end of a phase sets off, and return who is to be announced dead."""
        return deaths

    def following(self) -> Plan:
        """The phase after this one, unless the moderator chooses another."""
        if self.plan.number is None:
            return self.plan_for("Day", 1) if self.options.start == "day" else self.plan_for("Night", 0)
        is_day = self.plan.kind == "Day"
        return self.plan_for("Night", self.plan.number) if is_day else self.plan_for("Day", self.plan.number + 1)

    def plan_for(self, kind: str, number: int) -> Plan:
        """The first such phase, from `number` on, that has not been played."""
        while self.state.has_played(Plan(kind, number), self.plan):
            number += 1
        return Plan(kind, number, self.options.day_hours if kind == "Day" else self.options.night_hours)

    def last_pms(self, deaths: Sequence[Death]) -> Sequence[Event]:
        """More to send as a phase closes, whatever follows it."""
        return ()

    def closing_remarks(self, deaths: Sequence[Death]) -> Sequence[str]:
        """More to point out beside the draft that closes a phase."""
        return ()

    def pause(self, deaths: Sequence[Death], coming: Plan) -> Pause | None:
        return None

    def bury(self, deaths: Sequence[Death]) -> None:
        for death in deaths:
            self.state.seats[death.slot].go_out(f"{death.how} {death.phase}", death.flip or self.usual_flip(death.slot))

    def final_word(self) -> Ending | None:
        """Asked once a phase's dead are buried."""
        return self.ruled_ending or self.ending()

    def begin(self, plan: Plan) -> None:
        """Make the state ready for the phase that is about to open."""

    def pms_before_opening(self, plan: Plan) -> Sequence[Event]:
        return ()

    def pms_after_opening(self, plan: Plan) -> Sequence[Event]:
        """For what would give away a flip if it came first."""
        return ()

    # What the engine calls.

    def living(self) -> Collection[Slot]:
        return self.state.living()

    def chats(self) -> Sequence[Chat]:
        living, is_open = self.living(), self.day_talk or self.plan.kind == "Night"
        teams = [
            Chat(name, tuple(slot for slot in members if slot in living), is_open)
            for name, members in self.chat_members().items()
        ]
        return [*teams, Chat(DEAD_CHAT, tuple(slot for slot in self.roster.slots if slot not in living))]

    def close(self) -> Closing[StateT]:
        return self.go_on()

    # What a game calls.

    def open_game(self, trace: Sequence[str], *, confirm: bool = True, intro: bool = True) -> Closing[StateT]:
        """For `RuleSet.start`, on the state as dealt: send the roles, and wait for confirmations or begin play."""
        self.options.refuse_unused()
        refuse_position(self.options.position)
        confirm = confirm and self.sends_roles and bool(self.options.confirm_hours)
        pms = [self.role_pm(slot, confirm=confirm) for slot in self.roster.slots if self.sends_roles]
        if confirm:
            plan, post = Plan("Confirmation", hours=self.options.confirm_hours), self.welcome()
        else:
            plan = self.following()
            self.begin(plan)
            post = self.opening(plan, {"intro": self.options.intro if intro else "", "after": "", "deaths": []})
        return Closing(self.state, plan, [*pms, post], trace)

    def go_on(
        self, deaths: Sequence[Death] = (), *, after: str = "", first: Sequence[Event] = (), remarks: Sequence[str] = ()
    ) -> Closing[StateT]:
        """Flip the dead and open the next phase or end the game, unless it must pause first.

        `first` is sent before anything else, and `after` is the kind of phase whose outcome is being announced.
        """
        deaths = self.settle(deaths)
        plan = self.ruled_next or self.following()
        first, remarks = [*first, *self.last_pms(deaths)], (*remarks, *self.closing_remarks(deaths))
        self.state.played.append(self.plan.name)
        if not self.ruled_ending and (pause := self.pause(deaths, plan)):
            # The thread is not told why it waits.
            post = Event("phase", PUBLIC, pause.plan.name, "daynight/twilight", remarks=remarks)
            return Closing(self.state, pause.plan, [*first, *pause.prompts(), post], self.trace)
        self.bury(deaths)
        news: View = {"intro": "", "after": after, "deaths": [self.flip(death.slot) for death in deaths]}
        if ended := self.final_word():
            post = replace(self.game_over(ended, news), remarks=remarks)
            return Closing(self.state, None, [*first, post], [*self.trace, f"{ended.result}."], ended.result)
        self.begin(plan)
        post = replace(self.opening(plan, news), remarks=remarks)
        events = [*first, *self.pms_before_opening(plan), post, *self.pms_after_opening(plan), *self.farewells(deaths)]
        return Closing(self.state, plan, events, self.trace)

    def strike_down(self, key: str, death: Death) -> None:
        """A death in mid-phase, announced at once."""
        self.bury([death])
        self.seats_changed()
        self.say(key, self.sudden_death(death.slot))
        for farewell in self.farewells([death]):
            self.say(f"{key} farewell", farewell)
        self.end_if_decided()

    def is_decided(self) -> bool:
        """Whether the game is over before this phase's votes or actions are looked at."""
        return bool(self.ruled_ending or self.ending())

    def end_if_decided(self) -> None:
        self.over = self.over or self.is_decided()
