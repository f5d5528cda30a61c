"""Taking in lists: deciding which list is which, asking about what is unclear, and sending receipts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from threadmod.engine import Choice, Event, Message, Phase, Slot, Team, To
from threadmod.mafia.orders.grammar import Actions
from threadmod.mafia.orders.team_talk import Talk, talk_in
from threadmod.mafia.state import MAFIA_CHAT
from threadmod.orders import Inbox, Reading, read
from threadmod.orders.tokens import split
from threadmod.reading.text import NOT_SAID, Style
from threadmod.rulesets.lists.grammar import ListOrders
from threadmod.rulesets.lists.options import ListOptions
from threadmod.rulesets.lists.rankings import Rankings, completed
from threadmod.rulesets.lists.sections import Ranking
from threadmod.rulesets.lists.state import ACTION_LISTS, ListTown


class _ListInbox(Inbox[Any]):
    nothing = Choice("not a list", "It is not a list: any earlier ones stand")
    key = "lists"


class ListBook:
    """Each list replaces the last of its kind, and the Mafia share one kill list."""

    def __init__(self, phase: Phase[ListTown, ListOptions]) -> None:
        self._phase = phase
        self._town = phase.state
        self._talk: Talk | None = None  # What the Mafia have said of a victim since their last kill list.

    def action_kind(self, slot: Slot) -> str | None:
        return ACTION_LISTS.get(self._town.seats[slot].role) if self._phase.options.action_lists else None

    def owed_by(self, slot: Slot) -> list[str]:
        seat, kind = self._town.seats[slot], self.action_kind(slot)
        owed = [] if seat.ranking or seat.shepherd is not None else ["elimination"]
        return [*owed, kind] if kind and not self._town.action_list(slot) else owed

    def grammar(self, slot: Slot, subject: str = "", *, by_moderator: bool = False) -> ListOrders:
        return ListOrders(self._phase, slot, self.action_kind(slot), subject, by_moderator=by_moderator)

    def read(self, message: Message) -> None:
        """In the Mafia's topic, only a post that calls itself a list or an order can be the kill list."""
        slot, phase, action = message.slot, self._phase, self.action_kind(message.slot)
        is_a_list = any(token.word in ("list", "order", "ranking", "priority") for token in split(message.text.said))
        if message.chat is not None and not (is_a_list and self._is_in_team_topic(message)):
            return
        is_fresh = message.chat is None and not message.subject.lower().startswith(("re:", "fw"))
        subject = message.subject[:200] if is_fresh else ""
        reading = _ListInbox(phase, lambda sender: self.grammar(sender, subject)).read(message, slot)
        kinds = {order.kind for order in next(filter(None, reading.guesses), reading.orders)}
        if "kill" in kinds:
            self._talk = None
        elif message.chat is not None:
            return
        if not reading.doubt and (doubt := self._doubt(message, reading)):
            reading = replace(reading, orders=(), doubt=doubt, guesses=(reading.orders,))
        self._take(message, reading, "action" if kinds == {action} else "elimination")

    def hear(self, message: Message, grammar: Actions) -> None:
        """Note whom a post in the Mafia's topic would kill. `grammar` is that of the night's actions."""
        if self._is_in_team_topic(message):
            talk = talk_in(message, read(message.text, grammar, taught=self._phase.roster.words), grammar)
            if talk and (talk.is_pointed or not (self._town.kill_list or (self._talk and self._talk.is_pointed))):
                self._talk = talk

    def ask_about_talk(self) -> None:
        """As the night closes: a victim whom the Mafia spoke of, and whom their lists would not kill."""
        living, victim = self._town.living(), Rankings(self._town, self._phase.options).victim()
        named = [o.targets[0] for o in (self._talk.guesses if self._talk else ()) if o.targets[0] in living]
        if self._talk and named and named[0] != victim:
            lists = (tuple(dict.fromkeys([slot, *self._town.kill_list])) for slot in named)
            killed = "nobody" if victim is None else self._phase.roster.name(victim)
            doubt = f"speaks of a victim, and the lists would kill {killed}"
            guesses = tuple((Ranking("kill", each),) for each in lists)
            self._take(self._talk.message, Reading(doubt=doubt, guesses=guesses), "action")

    def _take(self, message: Message, reading: Reading[Any], which: str) -> None:
        slot, phase = message.slot, self._phase
        inbox = _ListInbox(phase, lambda sender: self.grammar(sender, by_moderator=True))
        is_asked = bool(reading.doubt or phase.answer_to(message, inbox.part(1)))
        taken = inbox.settle(message, slot, reading, topic=("lists", slot, which)) if is_asked else reading
        if taken and taken.asks and message.chat is None:
            phase.tell_moderator(f"question {slot}", f"{message.author} has a question", message.text.said[:1000])
        if taken and taken.orders:
            lists = {order.kind: list(order.slots) for order in taken.orders if order.slots}
            self._file(message, lists, taken.quotes, stops_sheeping=not all(order.slots for order in taken.orders))

    def _is_in_team_topic(self, message: Message) -> bool:
        return (message.chat or "").casefold() == MAFIA_CHAT.casefold() and self.action_kind(message.slot) == "kill"

    def _doubt(self, message: Message, reading: Reading[Any]) -> str:
        """A list cannot be taken back, only replaced. A spoiler's title may be the only heading that a list has."""
        if reading.withdrawn or (reading.revises and not reading.orders):
            return "may take something back, but gives no list in its place"
        is_hidden = any(span.style & Style.SPOILER for span in message.text.without(NOT_SAID).spans)
        kinds = {order.kind for order in reading.orders}
        is_unlabelled = kinds == {"elimination"} and "elim" not in message.text.said.lower()
        is_open = is_hidden and is_unlabelled and self.action_kind(message.slot)
        return "has a list in a spoiler, whose title is not read" if is_open else ""

    def _file(
        self, message: Message, lists: Mapping[str, list[Slot]], unread: Sequence[str], *, stops_sheeping: bool
    ) -> None:
        slot = message.slot
        seat, kind = self._town.seats[slot], self.action_kind(slot)
        if stops_sheeping or "elimination" in lists:
            seat.shepherd = None
        if "sheep" in lists:
            seat.shepherd = lists["sheep"][0]
        seat.ranking = lists.get("elimination") or lists.get("backup") or seat.ranking
        if kind and kind in lists:
            self._town.action_list(slot)[:] = lists[kind]
            self._phase.withdraw(("lists", slot, "action"))
        # An open question about an earlier PM may concern both lists, so one new list does not always settle it.
        if lists.keys() - {kind} and (kind is None or self._town.action_list(slot)):
            self._phase.withdraw(("lists", slot, "elimination"))
        self._phase.read_as(message, self._in_words(lists) or "Stops sheeping.")
        self._send_receipt(slot, unread)
        partners = tuple(goon for goon in self._town.living("Mafia Goon") if goon != slot)
        if "kill" in lists and partners and message.chat is None:
            view = {"sender": self._phase.roster.name(slot), "targets": self._names(lists["kill"])}
            event = Event("receipt", Team(MAFIA_CHAT, partners), "Your team's kill list", "lists/kill_list", view)
            self._phase.say("kill list", event)

    def _in_words(self, lists: Mapping[str, list[Slot]]) -> str:
        """As the reader would take it back."""
        lines = (f"{kind.capitalize()}: {', '.join(self._names(slots))}." for kind, slots in lists.items())
        return " ".join(lines)

    def _names(self, slots: list[Slot]) -> list[str]:
        return [self._phase.roster.name(slot) for slot in slots]

    def _send_receipt(self, slot: Slot, unread: Sequence[str]) -> None:
        """All that stands for the player, and what they should fix."""
        town, phase, kind = self._town, self._phase, self.action_kind(slot)
        seat, living = town.seats[slot], town.living()
        targets = [each for each in town.action_list(slot) if each in living] if kind else []
        missing = [each for each in living if each not in seat.ranking and each != slot] if seat.ranking else []
        own_side = [each for each in targets if kind == "kill" and each in town.side(mafia=True)]
        view = {
            "ranking": self._names(completed(seat.ranking, slot, living)) if seat.ranking else [],
            "missing": self._names(missing),
            "ignored": phase.options.incomplete == "ignore",
            "shepherd": "" if seat.shepherd is None else phase.roster.name(seat.shepherd),
            "shepherd_is_dead": seat.shepherd not in living,
            "action": kind or "",
            "targets": self._names(targets),
            "own_side": self._names(own_side),
            "unread": unread,
        }
        # A game can turn receipts off, but a player must still be asked for a fix.
        sort: Literal["notice", "receipt"] = "notice" if missing or own_side else "receipt"
        phase.say(f"receipt {slot}", Event(sort, To(slot), "Your lists", "lists/receipt", view))
