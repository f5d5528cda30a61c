"""The first phase: deck lists come in by PM, and are checked, shuffled and dealt."""

from collections.abc import Sequence

from threadmod.engine import PUBLIC, Choice, Closing, Event, Message, Plan, Slot, Table, To
from threadmod.orders import Inbox
from threadmod.rulesets.card_table.catalogue import MOST_CANDIDATES, Card
from threadmod.rulesets.card_table.deck_lists import DeckList, Line, faults_in, illegal_in
from threadmod.rulesets.card_table.options import LARGEST_DECK, Options
from threadmod.rulesets.card_table.rulings import TablePhase
from threadmod.rulesets.card_table.state import CardTable, Piece, Seat, Shown
from threadmod.rulesets.card_table.views import deck_order, hand_pm, public_view, tally


class Decks(TablePhase):
    def __init__(self, state: CardTable, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.inbox = Inbox(self, lambda slot: DeckList(self.catalogue, self.decks.get(slot, ())))
        self.decks: dict[Slot, list[Card]] = {}

    def living(self) -> list[Slot]:
        return list(self.roster.slots)

    def owing(self) -> list[Slot]:
        return [slot for slot in self.roster.slots if slot not in self.decks]

    def summary(self) -> list[str]:
        return [f"{self.roster.name(slot)}: a deck of {len(deck)}" for slot, deck in self.decks.items()]

    def on_message(self, message: Message) -> None:
        reading = self.inbox.read(message, message.slot)
        if reading.orders or reading.doubt:
            self.withdraw(message.slot)
            settled = self.inbox.settle(message, message.slot, reading, topic=message.slot)
            if settled and settled.orders:
                self._take_list(message, settled.orders, settled.quotes)

    def _take_list(self, message: Message, lines: Sequence[Line], unread: Sequence[str]) -> None:
        deck: list[Card] = []
        faults, skipped = [], []
        for line in lines:
            card = line.found.card
            if not card and line.found.cards:
                choices = [Choice(str(each.id), each.label) for each in line.found.cards[:MOST_CANDIDATES]]
                question = f"Which card is {line.written!r} in {message.author}'s deck list?"
                none = Choice("none", "None of these")
                answer = self.ask(message, question, [*choices, none], part=line.written, topic=message.slot)
                if answer is None:
                    return self.read_as(message, f"a deck list, in which {line.written!r} is unclear")
                card = next((each for each in line.found.cards if str(each.id) == answer), None)
            if card:
                deck += [card] * min(1 if line.copies is None else line.copies, LARGEST_DECK + 1)
            elif line.copies:
                faults.append(f"No card is called {line.written}.")
            else:
                skipped.append(line.written)
        faults += faults_in(deck, self.options)
        if faults or self._is_meant_as_deck(message, deck, [*skipped, *unread]):
            self._reply(message, deck, faults, [*skipped, *unread])
        return None

    def _is_meant_as_deck(self, message: Message, deck: Sequence[Card], skipped: Sequence[str]) -> bool:
        """A few names, or names among much else, may be a question or an amendment."""
        earlier = self.decks.get(message.slot, [])
        if len(deck) > max(len(earlier) / 2, len(skipped), 1):
            return True
        question = f"Is this {message.author}'s whole deck, of {len(deck)}? If it amends one, pass on the full list."
        answer = self.ask(message, question, ("no", "yes"), topic=message.slot)
        if answer is None:
            self.read_as(message, "perhaps a deck list")
        return answer == "yes"

    def _reply(self, message: Message, deck: list[Card], faults: list[str], skipped: list[str]) -> None:
        slot = message.slot
        warnings = illegal_in(deck) if self.options.illegal_cards == "warn" else []
        view = {
            "cards": tally((Piece(card.id) for card in deck), self.catalogue),
            "size": len(deck),
            "faults": faults,
            "warnings": warnings,
            "skipped": skipped,
            "earlier_stands": slot in self.decks,
        }
        self.say(f"deck {slot}", Event("notice", To(slot), "Your deck", "card-table/deck", view))
        if faults:
            self.read_as(message, f"a deck list, refused. {' '.join(faults)}")
            return
        self.decks[slot] = deck
        self.read_as(message, f"a deck of {len(deck)}" + "".join(f"; not a card: {each!r}" for each in skipped))
        if warnings:
            self.tell_moderator(f"illegal {slot}", f"{message.author}'s deck", " ".join(warnings))

    def close(self) -> Closing[CardTable]:
        state, options = self.state, self.options
        if missing := ", ".join(map(self.roster.name, self.owing())):
            choice = "Start without them" if self.decks else "Call the game off"
            self.ask(f"missing {self.owing()}", f"No deck from {missing}. Move the deadline, or:", [choice])
        if not self.decks:
            notice = Event("phase", PUBLIC, "Game over", "card-table/called_off")
            return Closing(state, None, [notice], result="Called off")
        slots = sorted(self.decks)
        state.order = self.dice.of("order").shuffled(slots) if options.turn_order == "random" else slots
        trace = []
        for slot in state.order:
            deck = [Piece(card.id) for card in self.decks[slot]]
            seat = state.seats[slot] = Seat(deck, counters=dict(options.counters))
            seat.shuffle(self.dice.of("shuffle", slot))
            trace.append(deck_order(self.roster.name(slot), seat, self.catalogue))
            seat.hand = seat.take_from_deck(options.opening_hand + options.dealt_each_turn * (slot == state.order[0]))
        plan = Plan("Turn", 1, options.turn_hours, soft=True)
        dealt = [Shown("shuffles", self.roster.name(slot)) for slot in state.order]
        view = public_view(state, self.catalogue, self.roster) | {"shown": dealt, "result": ""}
        hands = [hand_pm(state, self.catalogue, slot, plan.name) for slot in state.order]
        return Closing(state, plan, [Event("phase", PUBLIC, plan.name, "card-table/turn", view), *hands], trace)
