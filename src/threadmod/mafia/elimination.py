"""The day as part of a game: its vote ends in an elimination, and the game goes on."""

from collections.abc import Collection, Sequence

from threadmod.engine import Closing, Event, Slot, Table
from threadmod.mafia.announcing import OptionsT, StateT
from threadmod.mafia.day import Day, Verdict
from threadmod.mafia.rulings import MafiaPhase
from threadmod.mafia.state import Death


class MafiaDay(Day[StateT, OptionsT], MafiaPhase[StateT, OptionsT]):
    def __init__(self, state: StateT, table: Table[OptionsT]) -> None:
        super().__init__(state, table, state.living())
        self.seats_changed()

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
        self.trace.append(f"{self.roster.name(verdict.eliminated)} is eliminated by {voters}.")
        return [Death(verdict.eliminated, "eliminated", self.plan.name)]

    def dusk_notes(self) -> Sequence[Event]:
        """What follows the final count."""
        return ()

    def close(self) -> Closing[StateT]:
        if self.is_decided():
            return self.go_on()
        verdict, count = self.verdict(), self.final_count()
        return self.go_on(self.eliminate(verdict), after="day", first=[count, *self.dusk_notes()])
