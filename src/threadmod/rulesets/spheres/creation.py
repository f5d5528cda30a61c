"""Before the game: the players send their routes, and the moderator designs a role for each."""

from collections.abc import Collection, Sequence
from itertools import count
from typing import Any

from msgspec.structs import replace

from threadmod.engine import PUBLIC, Chat, Choice, Closing, Event, Message, Phase, Player, Rest, Slot, Table, To, ruling
from threadmod.errors import Problem
from threadmod.orders import Inbox, Reading
from threadmod.rulesets.spheres.graph import RouteFault
from threadmod.rulesets.spheres.names import BLUE, RED, spheres_in
from threadmod.rulesets.spheres.options import SpheresOptions
from threadmod.rulesets.spheres.routes import Route, Routes, in_words, role_name
from threadmod.rulesets.spheres.rules import SpheresPhase
from threadmod.rulesets.spheres.state import Spheres


class _RouteInbox(Inbox[Route]):
    nothing = Choice("no route", "It is not a route: any earlier one stands")
    key = "route"

    def answered(self, slot: Slot, reading: Reading[Route], answer: str) -> Reading[Route]:
        route = tuple(spheres_in(answer))
        return Reading((route,) if route else ())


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
        self.inbox = _RouteInbox(self, lambda slot: Routes(state.sheets[slot].route))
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
        first = self.inbox.read(message, message.slot)
        if name := role_name(first.marked):
            self.state.sheets[message.slot].asked_for = name
            self.read_as(message, f"Asks for the role {name}.")
        reading = self.inbox.settle(message, message.slot, first, topic=("route", message.slot))
        if reading and reading.orders:
            self.withdraw(("route", message.slot))
            self._check(message, reading.orders[-1], [quote for quote in reading.quotes if quote != name])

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

    def cast(self) -> list[str]:
        """Give out the roles, and return the trace."""
        state, trace = self.state, []
        for slot, sheet in enumerate(state.sheets):
            self.workshop.equip(state, slot)
            trace.append(f"{self.roster.name(slot)} is the {state.roles()[slot].title} ({in_words(sheet.route, '→')}).")
        return trace

    def deal(self, *, intro: bool = False) -> Closing[Any]:
        state, trace = self.state, self.cast()
        closing = self.game.open_game(trace, confirm=False, intro=intro)
        *pms, post = closing.events
        if not any(sheet.alignment in ("mafia", "anti-town") for sheet in state.sheets):
            post = replace(post, remarks=("No role is anti-town.",))
        return Closing(state, closing.next, [*pms, post], trace)

    def _check(self, message: Message, route: Route, unread: Sequence[str]) -> None:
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
            self._reply(message.slot, route, fault, unread)
        else:
            self.read_as(message, f"Route: {in_words(route)}.")
            self._accept(message.slot, route, unread)

    def _accept(self, slot: Slot, route: Route, unread: Sequence[str] = ()) -> None:
        self.state.sheets[slot].route = route
        self._reply(slot, route, None, unread)
        if not self.owing():
            advice = "Write the roles under rules.designs, then rule `end` to send them out."
            self.tell_moderator("all routes", "Every route is in", "\n".join([advice, *self.summary()]))

    def _reply(self, slot: Slot, route: Route, fault: RouteFault | None, unread: Sequence[str]) -> None:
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
            "unread": unread,
        }
        reply = Event("notice" if fault else "receipt", To(slot), "Your route", "spheres/route", view)
        self.say(f"receipt {slot}", reply)
