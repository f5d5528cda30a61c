"""What Recruitment, Missions and Opportunities share: reading orders, asking about doubts, and who has yet to act."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from threadmod.engine import Choice, Entry, Event, Post, Ruling, Slot, Table
from threadmod.orders import Grammar, Inbox, Reading
from threadmod.rulesets.heroes.city import City
from threadmod.rulesets.heroes.options import Options
from threadmod.rulesets.heroes.phase import NOTHING, CityPhase

OrderT = TypeVar("OrderT")

QUESTIONS_PER_PLAYER = 3  # Further ones wait until these are answered.


class _Posts(Inbox[OrderT]):
    nothing = Choice(NOTHING, "No order")

    def part(self, attempt: int) -> str:
        return f"try {attempt}"


class TakingOrders(CityPhase, Generic[OrderT]):
    one_order_each = False  # Whether a post can hold only one.

    def __init__(self, state: City, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.inbox: Inbox[OrderT] = _Posts(self, self.grammar)
        self._doubted: dict[Slot, list[str]] = {}
        self.last_order: dict[Slot, Entry] = {}
        self._idle_talk: set[str] = set()
        self._last_unread: dict[Slot, Entry] = {}
        self.idle = self.over = not state.anyone_can_act(self.plan.kind, self.options)

    @abstractmethod
    def grammar(self, slot: Slot) -> Grammar[OrderT]: ...

    @abstractmethod
    def guesses(self, clear: Sequence[OrderT], slot: Slot) -> Sequence[Sequence[OrderT]]:
        """What else a doubtful post may mean, besides the reader's guesses."""

    @abstractmethod
    def take(self, orders: Sequence[OrderT], slot: Slot) -> str:
        """Record orders, or return why they cannot stand."""

    @abstractmethod
    def orders_of(self, slot: Slot) -> list[str]: ...

    def standing(self) -> Event:
        owing = self.owing()
        orders = [
            {"team": team.name, "player": self.roster.name(slot), "orders": self.orders_of(slot), "owes": slot in owing}
            for slot, team in self.state.teams.items()
        ]
        return self.public("count", f"{self.plan.kind} so far", "standing", orders=orders)

    def on_ruling(self, ruling: Ruling) -> None:
        """One that gives a team something to do opens an idle phase after all."""
        super().on_ruling(ruling)
        if self.idle and self.state.anyone_can_act(self.plan.kind, self.options):
            self.idle = self.over = False
            if ruling.verb != "prepare":  # Which has posted the lists again already.
                self.say("reopened", self.call_for_orders("notice", f"{self.plan.name} is open", self.plan.kind))

    def on_order(self, entry: Entry, slot: Slot) -> None:
        reading = self.inbox.read(entry, slot)
        if reading.orders and isinstance(entry, Post) and entry.early:
            guesses = (reading.orders, *reading.guesses)
            reading = replace(reading, doubt="came before this phase was announced", guesses=guesses, faint=False)
        elif not reading.doubt and not self._replaces_all(reading, slot):
            reading = replace(reading, doubt="says what not to do, and not what to do instead")
        if reading.orders or reading.doubt or self.answer_to(entry, self.inbox.part(1)):
            self._last_unread.pop(slot, None)
            self._act_on(entry, slot, reading)
        elif entry.text.said:
            self._last_unread[slot] = entry

    def _replaces_all(self, reading: Reading[OrderT], slot: Slot) -> bool:
        clash = self.inbox.grammar_for(slot).clash
        return all(any(clash(old, new) for new in reading.orders) for old in reading.withdrawn)

    def ask_about_the_silent(self) -> None:
        """Before a team that has posted is taken to pass, show the moderator what it last said."""
        for slot in self.owing():
            if slot in self._last_unread:
                self._act_on(self._last_unread[slot], slot, Reading(doubt="holds no order, and time is up"))

    def _act_on(self, entry: Entry, slot: Slot, reading: Reading[OrderT]) -> None:
        settled = self._settled(entry, slot, reading)
        if not settled or not (orders := settled.orders):
            return
        ordered = "; ".join(map(str, orders))
        if reason := self.take(orders, slot):
            self.read_as(entry, f"{ordered}: refused, as {reason}")
            self.tell_player(slot, f"Your order in {self.plan.name}", "order_refused", order=ordered, reason=reason)
            return
        self.read_as(entry, ordered)
        self.last_order[slot] = entry
        self.said.pop(f"receipt {slot}", None)
        if settled.unread:
            self.inbox.receipt(slot, settled, orders)
        if slot not in self.owing():
            for key in self._idle_talk.intersection(self._doubted.get(slot, ())):
                self.withdraw(key)
        # When everyone has acted or passed, the game moves on.
        self.over = not self.owing() and not any(question.holds for question in self.questions())

    def forget_doubts(self, slot: Slot) -> None:
        for key in self._doubted.pop(slot, []):
            self.withdraw(key)

    def _settled(self, entry: Entry, slot: Slot, reading: Reading[OrderT]) -> Reading[OrderT] | None:
        is_idle_talk = reading.faint and (self.one_order_each or not reading.orders)
        if reading.doubt:
            guesses = (*reading.guesses, *map(tuple, self.guesses(reading.orders, slot)))
            reading = replace(reading, guesses=tuple(dict.fromkeys(guesses)), revises=False)  # To take back is to pass.
        holds = not is_idle_talk or slot in self.owing()
        settled = self.inbox.settle(entry, slot, reading, topic=entry.key, holds=holds)
        if settled is None:
            doubted = self._doubted.setdefault(slot, [])
            doubted.append(entry.key)
            if is_idle_talk:
                self._idle_talk.add(entry.key)
            if len(doubted) > QUESTIONS_PER_PLAYER:
                self._make_room(doubted)
        return settled

    def _make_room(self, doubted: list[str]) -> None:
        """Put off the least weighty question. It is asked when the others have been answered."""
        key = next((key for key in doubted if key in self._idle_talk), doubted[-1])
        doubted.remove(key)
        self.withdraw(key)
