"""A whole rule set: each round, players PM a guess at a die, and the first to guess right three times wins."""

import re
from pathlib import Path

from msgspec import Struct

from threadmod.engine import PUBLIC, Closing, Event, Message, Phase, Plan, RuleSet, Slot, Table, To


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    hours: float = 24
    points_to_win: int = 3


class State(Struct):
    points: dict[Slot, int]


class Round(Phase[State, Options]):
    def __init__(self, state: State, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.guesses: dict[Slot, int] = {}

    def living(self) -> list[Slot]:
        return list(self.state.points)

    def owing(self) -> list[Slot]:
        return [slot for slot in self.living() if slot not in self.guesses]

    def on_message(self, message: Message) -> None:
        numbers = sorted(set(re.findall(r"\b[1-6]\b", message.text.said)))
        if not numbers:
            return
        self.withdraw(message.slot)
        guess = numbers[0] if len(numbers) == 1 else self.ask(message, "Which guess?", numbers, topic=message.slot)
        if guess:
            self.guesses[message.slot] = int(guess)
            self.read_as(message, f"guesses {guess}")
            receipt = Event("receipt", To(message.slot), "Your guess", "text", {"text": f"You guess {guess}."})
            self.say(f"receipt {message.slot}", receipt)

    def close(self) -> Closing[State]:
        die = self.dice.of("die").roll(6)
        right = [slot for slot in self.living() if self.guesses.get(slot) == die]
        for slot in right:
            self.state.points[slot] += 1
        winners = [self.roster.name(slot) for slot in right if self.state.points[slot] >= self.options.points_to_win]
        view = {"die": die, "right": [self.roster.name(slot) for slot in right], "winners": winners}
        report = Event("phase", PUBLIC, f"{self.plan.name} result", "guess-the-die/round", view)
        if winners:
            return Closing(self.state, None, [report], result=f"Won by {', '.join(winners)}")
        return Closing(self.state, Plan("Round", (self.plan.number or 0) + 1, self.options.hours), [report])


def start(table: Table[Options]) -> Closing[State]:
    opening = Event("phase", PUBLIC, "Round 1", "text", {"text": "Round 1: PM me a number from 1 to 6."})
    return Closing(State(dict.fromkeys(table.roster.slots, 0)), Plan("Round", 1, table.options.hours), [opening])


def rules_post(table: Table[Options]) -> Event:
    text = f"Each round I roll a die. The first to guess it {table.options.points_to_win} times wins."
    return Event("notice", PUBLIC, "The rules", "text", {"text": text})


RULES = RuleSet(
    name="guess-the-die",
    options=Options,
    state=State,
    start=start,
    phase=Round,
    rules_post=rules_post,
    templates=Path(__file__).parent / "templates",
)
