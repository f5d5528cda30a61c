"""The day as part of a game: its vote ends in an elimination, and the game goes on."""

from collections.abc import Collection, Sequence
from typing import Annotated, Literal

from msgspec.structs import replace

from threadmod.engine import Closing, Question, Rest, Ruling, Slot, Table, ruling
from threadmod.engine.arguments import living_or_nobody
from threadmod.mafia.announcing import OptionsT, StateT
from threadmod.mafia.day import NOBODY, Day, Verdict
from threadmod.mafia.rulings import MafiaPhase
from threadmod.mafia.state import Death, RuledWeight


class MafiaDay(Day[StateT, OptionsT], MafiaPhase[StateT, OptionsT]):
    def __init__(self, state: StateT, table: Table[OptionsT]) -> None:
        super().__init__(state, table, state.living())
        self.ruled_verdict: Verdict | None = None
        self._ruled_flip = ""
        self.seats_changed()
        for slot, seat in enumerate(state.seats):
            if seat.vote_weight:
                self.tally.reweigh(slot, seat.vote_weight.votes, openly=seat.vote_weight.shown)
                seat.vote_weight = None

    def weigh(self, slot: Slot, weight: RuledWeight) -> str:
        self.tally.reweigh(slot, weight.votes, openly=weight.shown)
        self.recount()
        self.over = self.over or bool(self.ruled_verdict)
        self.end_if_decided()
        return "today"

    def summary(self) -> Sequence[str]:
        weights = [f"{self.roster.name(slot)}'s vote is worth {votes}." for slot, votes in self.tally.ruled.items()]
        return [*super().summary(), *weights, *self.notebook()]

    @ruling("End the day with this player out, or `nobody`, whatever the votes say.", rest="FLIP")
    def rule_eliminate(self, made: Ruling, player: Annotated[str, living_or_nobody("word")], flip: Rest = "") -> None:
        slot, self._ruled_flip = self.living_or_nobody(player), self.checked_flip(made, flip)
        voters = [ballot.voter for ballot in self.tally.wagons().get(NOBODY if slot is None else slot, [])]
        how: Literal["hammer", "deadline"] = "hammer" if slot is not None and slot == self.hammered else "deadline"
        self.ruled_verdict, self.over = Verdict(eliminated=slot, how=how, voters=tuple(dict.fromkeys(voters))), True

    def verdict(self) -> Verdict:
        if self.ruled_verdict is None:
            return super().verdict()
        is_alive = self.ruled_verdict.eliminated in self.living()
        return self.ruled_verdict if is_alive else replace(self.ruled_verdict, eliminated=None)

    def questions(self) -> list[Question]:
        """No doubtful vote can change an outcome that has been ruled."""
        asked = super().questions()
        return [each for each in asked if not each.about] if self.ruled_verdict else asked

    def living(self) -> Collection[Slot]:
        return self.state.living()

    def seats_changed(self) -> None:
        """A game with unusual votes extends this, and calls `modify`."""
        self.set_living(self.state.living())

    def eliminate(self, verdict: Verdict) -> Sequence[Death]:
        """Who dies by the day's vote."""
        if verdict.eliminated is None:
            self.trace.append("Nobody is eliminated.")
            return []
        voters = ", ".join(self.named(verdict.voters))
        self.trace.append(f"{self.roster.name(verdict.eliminated)} is eliminated by {voters or 'ruling'}.")
        return [Death(verdict.eliminated, "eliminated", self.plan.name, self._ruled_flip)]

    def close(self) -> Closing[StateT]:
        if self.is_decided():
            return self.go_on()
        verdict, count = self.verdict(), self.final_count()
        return self.go_on(self.eliminate(verdict), after="day", first=[count])
