"""What Recruitment, Missions and Opportunities share: reading orders, asking about doubts, and who has yet to act."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import count
from typing import Generic, TypeVar

from threadmod.engine import Choice, Entry, Event, Post, Ruling, Slot, Table
from threadmod.reading.text import Style
from threadmod.rulesets.heroes.city import City
from threadmod.rulesets.heroes.options import Options
from threadmod.rulesets.heroes.phase import NOTHING, CityPhase
from threadmod.rulesets.heroes.prose import TAKING_BACK, Reading

OrderT = TypeVar("OrderT")

LONGEST_READ = 4000  # Characters. Of a longer post only the bold or red words are read.
QUESTIONS_PER_PLAYER = 3  # Further ones wait until these are answered.
MOST_CHOICES = 8


class TakingOrders(CityPhase, Generic[OrderT]):
    one_order_each = False  # Whether a post can hold only one.

    def __init__(self, state: City, table: Table[Options]) -> None:
        super().__init__(state, table)
        self._doubted: dict[Slot, list[str]] = {}
        self.last_order: dict[Slot, Entry] = {}
        self._idle_talk: set[str] = set()
        self._last_unread: dict[Slot, Entry] = {}
        self.idle = self.over = not state.anyone_can_act(self.plan.kind, self.options)

    @abstractmethod
    def read(self, text: str, slot: Slot) -> Reading[OrderT]: ...

    @abstractmethod
    def guesses(self, reading: Reading[OrderT], slot: Slot) -> Sequence[Sequence[OrderT]]:
        """What a doubtful post may mean, the likeliest first."""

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
        reading = self._reading(entry, slot)
        if reading.orders and isinstance(entry, Post) and entry.early:
            reading.doubt, reading.faint = "it came before this phase was announced", False
        if reading.orders or reading.doubt:
            self._last_unread.pop(slot, None)
            self._act_on(entry, slot, reading)
        elif entry.text.said:
            self._last_unread[slot] = entry

    def ask_about_the_silent(self) -> None:
        """Before a team that has posted is taken to pass, show the moderator what it last said."""
        for slot in self.owing():
            if slot in self._last_unread:
                self._act_on(self._last_unread[slot], slot, Reading(doubt="no order was found, and time is up"))

    def _act_on(self, entry: Entry, slot: Slot, reading: Reading[OrderT]) -> None:
        orders = self._settled(entry, slot, reading) if reading.doubt else reading.orders
        if not orders:
            return
        ordered = "; ".join(map(str, orders))
        if reason := self.take(orders, slot):
            self.read_as(entry, f"{ordered}: refused, as {reason}")
            self.tell_player(slot, f"Your order in {self.plan.name}", "order_refused", order=ordered, reason=reason)
            return
        self.read_as(entry, ordered)
        self.last_order[slot] = entry
        self.said.pop(f"receipt {slot}", None)
        if slot not in self.owing():
            for key in self._idle_talk.intersection(self._doubted.get(slot, ())):
                self.withdraw(key)
        # When everyone has acted or passed, the game moves on.
        self.over = not self.owing() and not any(question.holds for question in self.questions())

    def forget_doubts(self, slot: Slot) -> None:
        for key in self._doubted.pop(slot, []):
            self.withdraw(key)

    def _reading(self, entry: Entry, slot: Slot) -> Reading[OrderT]:
        """Bold or red words that hold an order speak for the post, unless its other words plainly order more."""
        own = entry.text.without(Style.QUOTE | Style.STRUCK | Style.CODE)
        stressed = "\n".join(dict.fromkeys(own.runs(Style.BOLD) + own.runs(Style.RED)))
        whole: Reading[OrderT] = Reading(doubt=f"it is over {LONGEST_READ:,} characters long")
        if len(own.plain) <= LONGEST_READ:
            whole = self.read(own.plain, slot)
        if not 0 < len(stressed) <= LONGEST_READ or (whole.orders and not whole.doubt):
            return whole
        loud = self.read(stressed, slot)
        # Within a line, bold may be only emphasis, or be qualified by the words around it.
        lines = {line.strip(" .!") for line in own.plain.splitlines()}
        stands_alone = all(run.strip(" .!") in lines for run in stressed.splitlines())
        is_all = self.one_order_each or (whole.faint and whole.orders == loud.orders) or len(own.plain) > LONGEST_READ
        is_firm = stands_alone and not loud.doubt and not TAKING_BACK.search(own.plain.lower())
        return loud if loud.orders and is_firm and is_all else whole

    def _settled(self, entry: Entry, slot: Slot, reading: Reading[OrderT]) -> Sequence[OrderT]:
        guesses = {"; ".join(map(str, guess)): guess for guess in self.guesses(reading, slot) if guess}
        choices = [*(Choice(words, words) for words in list(guesses)[:MOST_CHOICES]), Choice(NOTHING, "No order")]
        text = f"What does {entry.author} order? ({reading.doubt.capitalize()}.) Pick one, or type it plainly."
        is_idle_talk = reading.faint and (self.one_order_each or not reading.orders)
        holds = not is_idle_talk or slot in self.owing()
        for attempt in count(1):
            answer = self.ask(entry, text, choices, part=f"try {attempt}", topic=entry.key, holds=holds, in_words=True)
            if answer is None or answer == NOTHING or answer in guesses:
                break
            typed = self.read(answer[:LONGEST_READ], slot)
            if typed.orders and not typed.doubt:
                return typed.orders
            text = f"{answer!r} was not read: {typed.doubt or 'it holds no order'}. What does {entry.author} order?"
        if answer is None:
            self.read_as(entry, f"unclear: {reading.doubt}")
            doubted = self._doubted.setdefault(slot, [])
            doubted.append(entry.key)
            if is_idle_talk:
                self._idle_talk.add(entry.key)
            if len(doubted) > QUESTIONS_PER_PLAYER:
                self._make_room(doubted)
        return guesses.get(answer or "", ())

    def _make_room(self, doubted: list[str]) -> None:
        """Put off the least weighty question. It is asked when the others have been answered."""
        key = next((key for key in doubted if key in self._idle_talk), doubted[-1])
        doubted.remove(key)
        self.withdraw(key)
