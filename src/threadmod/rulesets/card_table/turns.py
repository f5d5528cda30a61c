"""A turn, or the part of one up to a draw or a roll.

An open phase is recomputed when a post is edited or deleted, and a closed one never is. So a roll, or whatever touches
a deck, ends the phase, and its result is sent only from a closing: by the time a player sees it, their post is history.
"""

from collections.abc import Sequence
from typing import Annotated

from threadmod.engine import PUBLIC, Choice, Closing, Entry, Event, Plan, Rest, Ruling, Slot, Table, To, ruling
from threadmod.engine.arguments import players
from threadmod.engine.phase import UnansweredError
from threadmod.engine.rulings import rulings_of
from threadmod.errors import Problem
from threadmod.orders import Inbox, Reading
from threadmod.orders.posted import PostedOrders
from threadmod.rulesets.card_table.dice_and_counters import WiderMoves
from threadmod.rulesets.card_table.moves import Change, Move, Order, Roll, cards_drawn
from threadmod.rulesets.card_table.options import Options
from threadmod.rulesets.card_table.playing import Playing, RefusedError
from threadmod.rulesets.card_table.rulings import SEATED, Dealer, TablePhase
from threadmod.rulesets.card_table.state import CardTable, Shown
from threadmod.rulesets.card_table.views import deck_order, hand_pm, in_words, public_view

_EFFECTS = frozenset(
    {"shuffle", "shuffles", "mulligan", "search", "tutor", "mill", "reveal", "return", "exile", "destroy", "destroys"}
    | {"sacrifice", "sac", "scry", "bounce", "steal", "concede", "resign", "forfeit"}
)

StillIn = Annotated[Slot, players(lambda turn: turn.living(), "is out of the game")]


def _same(change: Change) -> str:
    """What two posts about one change have in common."""
    return f"{change.card or change.slot} {change.counter.casefold()} {'=' * change.sets}{change.amount}"


class _Posts(Inbox[Order]):
    nothing = Choice("(no move)", "No move")

    def part(self, attempt: int) -> str:
        return f"try {attempt}"

    def answered(self, slot: Slot, reading: Reading[Order], answer: str) -> Reading[Order]:
        """Games stored in format 1 have these two answers."""
        if answer == "(as read)" and "in their hand" in reading.doubt:
            return Reading(reading.orders)
        if answer in ("(as read)", "(with the card played)"):
            return Reading(max((reading.orders, *reading.guesses), key=len))
        return super().answered(slot, reading, answer)


class Turn(TablePhase, PostedOrders[CardTable, Options]):
    def __init__(self, state: CardTable, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.inbox = _Posts(self, lambda slot: WiderMoves(state, slot, self.catalogue, self.roster, self.options))
        self.hands_sent = self._hands()
        self.unannounced: list[Shown] = []
        self.next_player: Slot | None = None  # Set when the turn is ended.
        self.winners: list[Slot] = []

    def living(self) -> list[Slot]:
        return sorted(self.state.order)

    def owing(self) -> list[Slot]:
        return self.state.order[:1]

    def summary(self) -> list[str]:
        return [
            f"{self.roster.name(slot)} holds {in_words(seat.hand, self.catalogue)}. "
            f"Top of their deck: {in_words(seat.deck[:5], self.catalogue)}."
            for slot, seat in self.state.seats.items()
        ]

    def standing(self) -> Event:
        return Event("count", PUBLIC, "The table", "card-table/turn", self._view([]))

    def overview(self) -> Event:
        return Event("upkeep", PUBLIC, "The table", "card-table/overview", self._view([]))

    def on_entry(self, entry: Entry) -> None:
        slot = entry.slot
        if slot is None or slot not in self.state.order:
            return
        if self.questions():  # Each move depends on those before it.
            self.read_as(entry, "waits for your answer about an earlier post")
            return
        reading = self.inbox.read(entry, slot)
        if effects := dict.fromkeys(token.word for token in reading.unread if token.word in _EFFECTS):
            text = f"{entry.key} speaks of: {', '.join(effects)}. Only a ruling does that."
            self.tell_moderator(f"effects {slot}", f"{entry.author} may need a ruling", text)
            self.read_as(entry, text)
        settled = self.inbox.settle(entry, slot, reading)
        if not settled or not (moves := list(settled.orders)):
            return
        try:
            if (made := self._make(entry, slot, moves)) and settled.unread:
                self.inbox.receipt(slot, settled, made)
        except UnansweredError:
            self.read_as(entry, "unclear, so it waits for your answer")
        except RefusedError as refusal:
            view = {"moves": list(map(str, moves)), "reason": str(refusal)}
            self.read_as(entry, f"{', '.join(map(str, moves))}: refused ({refusal})")
            self.say(f"refused {slot}", Event("notice", To(slot), "Your move", "card-table/refused", view))

    def _make(self, entry: Entry, slot: Slot, moves: list[Order]) -> list[Order]:
        """Returns the moves that were made."""

        def ask(key: str, text: str, choices: Sequence[Choice]) -> str:
            return self.must_ask(entry, text, choices, part=key)

        is_active = slot == self.state.order[0]
        if Move("end") in moves and not is_active:
            if moves == [Move("end")]:  # They may be passing up a response, or hurrying someone along.
                self.read_as(entry, "no move: it is not their turn")
                return []
            moves = [move for move in moves if move != Move("end")]
        draws = sum(map(cards_drawn, moves))
        if draws and (doubt := self._doubt_about_drawing(draws, is_active=is_active)) and entry.kind != "order":
            choices = [Choice("yes", "Let them draw"), Choice("skip", "Skip the draw, and make any other moves")]
            if ask("draw", f"{entry.author} draws {draws}, {doubt}.", choices) == "skip":
                moves, draws = [move for move in moves if not cards_drawn(move)], 0
        for change in [move for move in dict.fromkeys(moves) if isinstance(move, Change) and entry.kind != "order"]:
            if doubt := self._doubt_about(change, slot):
                choices = [Choice("yes", "Apply it"), Choice("skip", "Skip it, and make any other moves")]
                if ask(f"change {_same(change)}", f"{entry.author} says that {change}{doubt}", choices) == "skip":
                    moves = [move for move in moves if move != change]
        playing = Playing(self.state.seats, slot, self.roster, self.catalogue, ask)
        playing.make(moves)
        rolls = [move for move in moves if isinstance(move, Roll)]
        for roll in rolls:
            playing.roll(roll, self.dice.of("roll"))
        self.state.seats = playing.seats
        self.state.changes |= {_same(move): slot for move in moves if isinstance(move, Change) and not move.sets}
        self.state.drawn += draws * is_active
        self.read_as(entry, ", ".join(map(str, moves)) or "no move")
        self.trace += playing.trace
        if Move("end") in moves:
            self.next_player = self._player_after(slot)
            playing.shown.append(Shown("ends", self.roster.name(slot)))
        self.over = self.over or bool(draws or rolls) or self.next_player is not None
        self._announce(entry.key, playing.shown)
        return moves

    def _doubt_about_drawing(self, draws: int, *, is_active: bool) -> str:
        """A card once seen cannot be unseen."""
        if not is_active:
            return "out of turn"
        if draws == self.options.dealt_each_turn and not self.state.drawn:
            return "which may be the draw that they have been dealt already"
        total = self.state.drawn + draws
        return f"which makes {total} this turn" if total > self.options.draws_unasked else ""

    def _doubt_about(self, change: Change, author: Slot) -> str:
        """The player who is hit often repeats what the attacker has said."""
        if (earlier := self.state.changes.get(_same(change), author)) != author:
            return f", as {self.roster.name(earlier)} did earlier this turn. Is it a second time?"
        return "." if self.options.counter_posts == "ask" and not change.sets else ""

    def _player_after(self, slot: Slot) -> Slot:
        order = self.state.order
        return order[(order.index(slot) + 1) % len(order)]

    def _announce(self, key: str, shown: list[Shown]) -> None:
        if self.over:
            self.unannounced += shown
        elif shown:
            self.say(key, Event("notice", PUBLIC, f"Turn {self.state.turn}", "card-table/moves", {"shown": shown}))

    def on_ruling(self, ruling: Ruling) -> None:
        """Whatever it changed goes into the trace, and a change to a hand or deck ends the phase."""
        dealer = Dealer(self.state, self.catalogue, self.roster, self.dice.of(ruling.key))
        before = self._hands()
        if ruling.verb in rulings_of(Dealer).declared:
            rulings_of(Dealer).carry_out(dealer, ruling)
        else:
            super().on_ruling(ruling)
        self.trace += [
            f"{each.player}: {each.detail}{f' on {each.card.name}' if each.card else ''} is now {each.count}."
            for each in dealer.shown
            if each.what == "counter"
        ] or [f"Ruling: {ruling.verb} {ruling.text}."]
        self.trace += [
            f"{self.roster.name(slot)} now holds {in_words(self.state.seats[slot].hand, self.catalogue)}."
            for slot, (hand, _) in self._hands().items()
            if hand != before[slot][0]
        ]
        if ruling.verb == "shuffle":
            seats = self.state.seats
            self.trace += [deck_order(self.roster.name(slot), seats[slot], self.catalogue) for slot in seats]
        self.over = self.over or dealer.touched_hidden
        self._announce(ruling.key, dealer.shown)

    @ruling("Start that player's turn")
    def turn(self, player: StillIn) -> None:
        self.next_player, self.over = player, True

    @ruling("Take a player out of the game")
    def out(self, player: StillIn) -> None:
        order = self.state.order
        if len(order) == 1:
            raise Problem(f"{self.roster.name(player)} is the last one in. End the game with `win`.")
        if player == (order[0] if self.next_player is None else self.next_player):
            self.next_player = self._player_after(player)
        order.remove(player)
        self.unannounced.append(Shown("out", self.roster.name(player)))
        self.over = True

    @ruling("End the game", rest="PLAYER[, PLAYER]")
    def win(self, winners: Rest) -> None:
        self.winners, self.over = [SEATED.read(self, name) for name in winners.split(",")], True

    def close(self) -> Closing[CardTable]:
        state = self.state
        if self.winners:
            result = f"Won by {', '.join(map(self.roster.name, self.winners))}"
            last = Event("phase", PUBLIC, "Game over", "card-table/turn", self._view(self.unannounced, result))
            return Closing(state, None, [last], self.trace, result)
        if not self.over:  # The moderator ended the phase.
            self.next_player = self._player_after(state.order[0])
        if self.next_player is None:
            state.part += 1
            plan = Plan(f"Turn {state.turn}, part", state.part, self.options.turn_hours, soft=True)
        else:
            self._start_turn(self.next_player)
            plan = Plan("Turn", state.turn, self.options.turn_hours, soft=True)
        changed = [slot for slot, hand in self._hands().items() if hand != self.hands_sent[slot]]
        # Hands follow the post that opens the next phase, so that nobody answers theirs before it is listening.
        events = [
            Event("phase", PUBLIC, plan.name, "card-table/turn", self._view(self.unannounced)),
            *(hand_pm(state, self.catalogue, slot, plan.name) for slot in changed),
        ]
        return Closing(state, plan, events, self.trace)

    def _start_turn(self, slot: Slot) -> None:
        state, at = self.state, self.state.order.index(slot)
        state.order = state.order[at:] + state.order[:at]
        state.turn, state.part, state.drawn, state.changes = state.turn + 1, 1, 0, {}
        if self.options.dealt_each_turn:
            dealt = state.seats[slot].take_from_deck(self.options.dealt_each_turn)
            state.seats[slot].hand += dealt
            self.trace.append(f"{self.roster.name(slot)} is dealt {in_words(dealt, self.catalogue)} for the next turn.")
            self.unannounced.append(Shown("draws", self.roster.name(slot), len(dealt)))

    def _hands(self) -> dict[Slot, tuple[list[int], int]]:
        """With the deck's size, so that drawing a card like the one just played still brings a PM."""
        return {slot: ([piece.card for piece in seat.hand], len(seat.deck)) for slot, seat in self.state.seats.items()}

    def _view(self, shown: list[Shown], result: str = "") -> dict[str, object]:
        return public_view(self.state, self.catalogue, self.roster) | {"shown": shown, "result": result}
