"""Before the game: the players send their routes, and the moderator designs a role for each."""

from collections.abc import Collection, Sequence
from itertools import count
from typing import Any

from msgspec.structs import replace

from threadmod.engine import (
    PUBLIC,
    Chat,
    Choice,
    Closing,
    Event,
    Message,
    Phase,
    Player,
    Rest,
    Slot,
    Table,
    To,
    ruling,
)
from threadmod.errors import Problem
from threadmod.rulesets.spheres.graph import RouteFault
from threadmod.rulesets.spheres.names import BLUE, RED, spheres_in
from threadmod.rulesets.spheres.options import SpheresOptions
from threadmod.rulesets.spheres.reading import Submission, read_submission
from threadmod.rulesets.spheres.rules import SpheresPhase
from threadmod.rulesets.spheres.state import Spheres

_NO_ROUTE = "no route"


def in_words(route: Sequence[str], arrow: str = "->") -> str:
    return f" {arrow} ".join(route)


class Creation(Phase[Spheres, SpheresOptions]):
    """It lasts until the moderator ends it, since the roles can only be written once the routes are in.

    Nobody has a role yet, so it takes none of the rulings of play.
    """

    talk = False

    def __init__(self, state: Spheres, table: Table[SpheresOptions]) -> None:
        super().__init__(state, table)
        self.game = SpheresPhase(state, table)
        self.workshop = self.game.workshop
        self.graph = self.workshop.graph
        self._confirmed: set[Slot] = set()

    def living(self) -> Collection[Slot]:
        return self.game.living()

    def chats(self) -> Sequence[Chat]:
        return self.game.chats()

    def overview(self) -> Event:
        return self.game.overview()

    def on_message(self, message: Message) -> None:
        if message.chat is not None:
            return
        submission = read_submission(message.text)
        if submission.name:
            self.state.sheets[message.slot].asked_for = submission.name
            self.read_as(message, f"Asks for the role {submission.name}.")
        if submission.doubt or submission.route[1:]:
            self.withdraw(("route", message.slot))
            if route := self._ruled_route(message, submission) if submission.doubt else submission.route:
                self._check(message, route)

    @ruling("Set a player's route before the game, even one that the rules refuse.")
    def rule_route(self, player: Player, spheres: Rest) -> str:
        route = spheres_in(spheres)
        if not route:
            raise Problem("Write it like: route Ann Kill, Limitation, Daytime, Convolution, Setup Knowledge.")
        self.withdraw(("route", player))
        self._accept(player, tuple(route))
        return f"{self.roster.name(player)}: {in_words(route)}."

    @ruling("Stop waiting for a player's route.")
    def rule_confirm(self, player: Player) -> None:
        self._confirmed.add(player)

    def owing(self) -> Collection[Slot]:
        return [slot for slot, sheet in enumerate(self.state.sheets) if not sheet.route and slot not in self._confirmed]

    def standing(self) -> Event:
        players = len(self.state.sheets)
        view = {"received": players - len(self.owing()), "players": players}
        return Event("count", PUBLIC, "Routes received", "spheres/received", view)

    def summary(self) -> Sequence[str]:
        return [
            f"{self.roster.name(slot)}: {sheet.asked_for or 'no role name'}; {in_words(sheet.route) or 'no route'}"
            f"{'' if slot in self.workshop.designs else '; not designed yet'}"
            for slot, sheet in enumerate(self.state.sheets)
        ]

    def close(self) -> Closing[Any]:
        if missing := [self.roster.name(slot) for slot in self.roster.slots if slot not in self.workshop.designs]:
            text = f"The game file has no role for {', '.join(missing)}. Write them under rules.designs."
            for attempt in count():
                if not self.ask("designs", text, [Choice("done", "Look again")], part=str(attempt)):
                    return Closing(self.state, self.plan)
        return self.deal()

    def deal(self, *, intro: bool = False) -> Closing[Any]:
        state, trace = self.state, []
        for slot, sheet in enumerate(state.sheets):
            self.workshop.equip(state, slot)
            trace.append(f"{self.roster.name(slot)} is the {state.roles()[slot].title} ({in_words(sheet.route, '→')}).")
        closing = self.game.open_game(trace, confirm=False, intro=intro)
        *pms, post = closing.events
        if not any(sheet.alignment in ("mafia", "anti-town") for sheet in state.sheets):
            post = replace(post, remarks=("No role is anti-town.",))
        return Closing(state, closing.next, [*pms, post], trace)

    def _ruled_route(self, message: Message, submission: Submission) -> tuple[str, ...]:
        is_whole = submission.route and not self.graph.fault(submission.route, self.options.blue_spheres)
        choices = [in_words(submission.route)] * bool(is_whole) + [_NO_ROUTE]
        text, part = f"{message.author}'s {message.kind} {submission.doubt}. What is their route?", "route"
        while answer := self.ask(message, text, choices, part=part, topic=("route", message.slot), in_words=True):
            try:
                return () if answer == _NO_ROUTE else tuple(spheres_in(answer))
            except Problem as problem:
                text, part = f"{problem} What is {message.author}'s route?", f"{part} again"
        self.read_as(message, f"Not taken until you rule on it: it {submission.doubt}.")
        return ()

    def _check(self, message: Message, route: tuple[str, ...]) -> None:
        """A step outside the partial graph is "unknown, ask the moderator", not illegal (ruling 1)."""
        fault, unknown = self.graph.fault(route, self.options.blue_spheres), self.graph.missing(route)
        if unknown and not fault:
            steps = [" - ".join(step) for step in unknown]
            text = f"{message.author}'s route is {in_words(route)}. The partial graph lacks {' and '.join(steps)}."
            choices = [Choice("allow", "Allow it"), *(Choice(step, f"Refuse it: no line {step}") for step in steps)]
            answer = self.ask(message, text, choices, part="steps", topic=("route", message.slot))
            if answer is None:
                self.read_as(message, f"Not taken until you rule on it: {in_words(route)}.")
                return
            fault = RouteFault("no edge", unknown[steps.index(answer)]) if answer in steps else None
        if fault:
            self.read_as(message, f"Refused, because {fault}: {in_words(route)}.")
            self._reply(message.slot, route, fault)
        else:
            self.read_as(message, f"Route: {in_words(route)}.")
            self._accept(message.slot, route)

    def _accept(self, slot: Slot, route: tuple[str, ...]) -> None:
        self.state.sheets[slot].route = route
        self._reply(slot, route, None)
        if not self.owing():
            advice = "Write the roles under rules.designs, then rule `end` to send them out."
            self.tell_moderator("all routes", "Every route is in", "\n".join([advice, *self.summary()]))

    def _reply(self, slot: Slot, route: tuple[str, ...], fault: RouteFault | None) -> None:
        sheet = self.state.sheets[slot]
        view = {
            "route": route,
            "blue": [sphere for sphere in route if sphere in BLUE],
            "red": [sphere for sphere in route if sphere in RED],
            "fault": fault.kind if fault else "",
            "at_fault": fault.spheres if fault else (),
            "blue_spheres": self.options.blue_spheres,
            "standing": sheet.route,
            "name": sheet.asked_for,
        }
        self.say(
            f"receipt {slot}", Event("notice" if fault else "receipt", To(slot), "Your route", "spheres/route", view)
        )
