"""A turn: lords post their orders in the thread, and at the deadline it is played and reported."""

from collections import Counter
from collections.abc import Iterator, Sequence

from threadmod.engine import Choice, Closing, Message, Plan, Post, Question, Slot, Table, ruling
from threadmod.rulesets.hedge.accounts import by_cause
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.downfall import eliminate_the_beaten
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.orderbook import LEAVE_OUT, OrderBook
from threadmod.rulesets.hedge.reading import describe
from threadmod.rulesets.hedge.report import report, standings
from threadmod.rulesets.hedge.resolve import Refusal, Resolution
from threadmod.rulesets.hedge.scoring import ending
from threadmod.rulesets.hedge.signup import Joinable
from threadmod.rulesets.hedge.state import Realm, Tally

MOST_OPEN_REFUSALS = 3  # For one lord at a time.


class Turn(Joinable):
    takes_turns = True

    def __init__(self, state: Realm, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.book = OrderBook(self, self.game)
        self._is_last = False
        self._played = False

    def living(self) -> list[Slot]:
        return self.state.living

    def out_of_play(self) -> set[Slot]:
        return self.state.lords.keys() - self.living()

    def owing(self) -> list[Slot]:
        return [slot for slot in self.living() if slot not in self.book.lines]

    def on_post(self, post: Post) -> None:
        if post.slot is not None and post.slot in self.living():
            self.book.enter(post.slot, post)
        else:
            self.apply_late(post)

    def on_message(self, message: Message) -> None:
        if message.slot not in self.living():
            return
        if message.kind == "order":
            self.book.enter(message.slot, message)
        elif (turn := self.book.read(message.slot, message.text)).orders or turn.doubt:
            self.read_as(message, "not counted: turns are posted in the thread")
            text = "Turns are posted in the thread. To accept this one, enter it with `threadmod rule order`."
            self.tell_moderator(f"orders by PM {message.slot}", f"{message.author} sent orders by PM", text)

    @ruling("End the game with this turn, and score it.")
    def finish(self) -> None:
        self._is_last = True

    def questions(self) -> list[Question]:
        """An order that looks impossible is raised at once, but loot or a gift may yet pay for it, so nothing holds."""
        if not self._played:
            self._ask_about(self._resolve(self.rehearsal()).refusals, holds=False)
        return super().questions()

    def summary(self) -> list[str]:
        rehearsed = self._resolve(self.rehearsal())
        return [*self._readings(), *self._differences(rehearsed)]

    def close(self) -> Closing[Realm]:
        game, self._played = self.game, True
        rehearsed, order_of_play = self._resolve(self.rehearsal()), [*self.book.lines, *self.owing()]
        game.remarks += self._readings()
        played = self._resolve(game)
        self._ask_about(played.refusals, holds=True)
        differences = list(self._differences(played, rehearsed))
        game.remarks += differences
        self._tell_what_was_skipped()
        self.rule_afterwards()
        eliminate_the_beaten(game)
        ended = "ruling" if self._is_last else ending(game)
        order_of_play += [] if ended else self.admit_the_waiting()
        title = "Final report" if ended else f"{self.plan.name} report"
        events = [report(game, title, order_of_play, self.prose, ended)]
        trace = [*(each for each in game.remarks if each not in differences), *self._accounts()]
        if ended:
            return Closing(self.state, None, events, trace, result=_result(game))
        return Closing(self.state, Plan("Turn", game.turn + 1, self.options.turn_hours), events, trace)

    def _resolve(self, game: Campaign) -> Resolution:
        posted = {slot: [line.order for line in lines] for slot, lines in self.book.lines.items()}
        return Resolution(game, {slot: posted[slot] for slot in posted if slot in game.realm.living}).run()

    def _ask_about(self, refusals: Sequence[Refusal], *, holds: bool) -> None:
        for slot in self.book.lines:
            for place in range(MOST_OPEN_REFUSALS):
                self.withdraw(("refused", slot, place))
        asked: Counter[Slot] = Counter()
        for slot, position, why in refusals:
            order, entry, part = self.book.lines[slot][position]
            if asked[slot] < MOST_OPEN_REFUSALS:
                verdict = "cannot be done" if holds else "looks impossible as things stand"
                text = f'{self.roster.name(slot)}: "{describe(order)}" {verdict}: {why}. Type what to do instead.'
                choice = Choice(LEAVE_OUT, "Leave it out" if holds else "Leave it out if it still is at the deadline")
                topic = ("refused", slot, asked[slot])
                if self.ask(entry, text, [choice], part=part, topic=topic, holds=holds, in_words=True) is None:
                    asked[slot] += 1

    def _tell_what_was_skipped(self) -> None:
        for slot, skipped in self.book.skipped.items():
            self.game.chapter = slot
            for words, doubted in skipped:
                why = "the game master could not take it as an order" if doubted else "it was not read as an order"
                self.game.tell("refused", order=words, why=why, talk=not doubted)

    def _readings(self) -> list[str]:
        return [
            f"{self.roster.name(slot)}: {'. '.join(describe(line.order) for line in lines) or 'no orders'}."
            for slot, lines in self.book.lines.items()
        ]

    def _differences(self, *resolutions: Resolution) -> Iterator[str]:
        """Ruling 7. Players write their totals before or after their orders, and either will do."""
        for slot, claims in self.book.claims.items():
            tallies = [tally for resolution in resolutions for tally in resolution.tallies.get(slot, [])]
            for what, claimed in claims.items():
                if tallies and all(tally[what] != claimed for tally in tallies):
                    yield (
                        f"{self.roster.name(slot)}'s sheet says {what.replace('_', ' ')} {claimed}. The accounts say "
                        f"{tallies[0][what]} after income and {tallies[1][what]} after their orders."
                    )

    def _accounts(self) -> Iterator[str]:
        """A line for each lord, with what each cause came to."""
        for slot in sorted({posting.slot for posting in self.game.ledger}):
            causes = by_cause(self.game, slot)
            entries = [f"{why} {changes}" for why, tally in causes.items() if (changes := self._signed(tally))]
            yield f"{self.roster.name(slot)}'s accounts: {'; '.join(entries) or 'no change'}."

    def _signed(self, changes: Tally) -> str:
        return ", ".join(("+" if n > 0 else "-") + self.game.words({what: abs(n)}) for what, n in changes.items())


def _result(game: Campaign) -> str:
    winners = [row for row in standings(game) if row["place"] == 1]
    if not winners:
        return "The Hedge wins: no lord is left"
    names = " and ".join(f"{row['lord']} ({row['player']})" for row in winners)
    return f"{names} {'wins' if len(winners) == 1 else 'tie'} with {winners[0]['points']} points"
