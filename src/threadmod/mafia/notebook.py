"""What the moderator keeps on each player: named counters, notes, and the worth of their vote for a day."""

from collections.abc import Sequence
from typing import Literal

from threadmod.engine import Living, Player, Prose, Slot, ruling
from threadmod.engine.arguments import Amount, Rest
from threadmod.errors import Problem
from threadmod.mafia.announcing import OptionsT, StateT
from threadmod.mafia.flow import Flow
from threadmod.mafia.state import RuledWeight

HEAVIEST_VOTE = 200


class Notebook(Flow[StateT, OptionsT]):
    @ruling("Set a player's counter with 3, or change it with +1 or -1. Only you see it.")
    def rule_counter(self, player: Player, name: Rest, amount: Amount) -> str:
        counters = self.state.seats[player].counters
        name = next((each for each in counters if each.casefold() == name.casefold()), name)
        if amount.relative and amount.number < 0 and name not in counters:
            raise Problem(
                f"{self.roster.name(player)} has no {name!r}. Their counters: {', '.join(counters) or 'none'}."
            )
        counters[name] = amount.applied_to(counters.get(name, 0))
        return f"{self.roster.name(player)}'s {name} is now {counters[name]}."

    @ruling("Keep a note on a player, which only you see. Without TEXT, clear their notes.")
    def rule_note(self, player: Player, text: Prose = "") -> str:
        seat = self.state.seats[player]
        seat.notes = [*seat.notes, f"{self.plan.name}: {' '.join(text.split())}"] if text else []
        return f"Noted for {self.roster.name(player)}." if text else f"{self.roster.name(player)} has no notes now."

    @ruling("Set what a vote is worth today or, at night, tomorrow. 0 cancels it. Counts show it only if `shown`.")
    def rule_weight(self, player: Living, votes: int, how: Literal["secret", "shown"] = "secret") -> str:
        if votes > HEAVIEST_VOTE:
            raise Problem(f"A vote can be worth at most {HEAVIEST_VOTE}.")
        day = self.weigh(player, RuledWeight(votes, shown=how == "shown"))
        counts = "Counts show it" if how == "shown" else "Counts do not show it"
        return f"{self.roster.name(player)}'s vote is worth {votes} {day}. {counts}."

    def weigh(self, slot: Slot, weight: RuledWeight) -> str:
        """Returns when it holds."""
        self.state.seats[slot].vote_weight = weight
        return "on the coming day"

    def notebook(self) -> Sequence[str]:
        """For the moderator alone."""
        lines = []
        for slot, seat in enumerate(self.state.seats):
            kept = [f"{name} {number}" for name, number in seat.counters.items()]
            kept += [f"vote worth {seat.vote_weight.votes} on the coming day"] if seat.vote_weight else []
            lines += [f"{self.roster.name(slot)}: {', '.join(kept)}."] if kept else []
            lines += [f"{self.roster.name(slot)}, {note}" for note in seat.notes]
        return lines
