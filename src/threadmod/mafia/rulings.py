"""The rulings that every Mafia game takes. The day adds `vote`, the night `spare`, and the confirmation `confirm`."""

import re
from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Literal

from msgspec.structs import replace

from threadmod.engine import Living, Player, Prose, Rest, Ruling, Slot, ruling
from threadmod.engine.arguments import Amount, players
from threadmod.errors import Problem
from threadmod.mafia.announcing import OptionsT, StateT
from threadmod.mafia.flow import Flow
from threadmod.mafia.resolver import Report
from threadmod.mafia.state import Death, Ending, RuledWeight
from threadmod.reading.targets import names_nobody

# These go by the state, where `Living` goes by what the thread knows. In a pause the two can differ.
InGame = Annotated[Slot, players(lambda phase: phase.state.living(), "is dead")]
Out = Annotated[Slot, players(lambda phase: sorted({*phase.roster.slots} - {*phase.state.living()}), "is alive")]

_HEAVIEST_VOTE = 200
_NUMBER_AND_HOURS = re.compile(r"(?: (\d{1,4}))?(?: (\d{1,4}(?:\.\d+)?) ?(?:h|hours?)?)?")
_BETWEEN_NAMES = re.compile(r"\s*(?:[,&]|\band\b)\s*")


class MafiaPhase(Flow[StateT, OptionsT]):
    """What a Mafia game subclasses once, to say what it changes. Each of its phases then inherits from that class.

    To change what a ruling does, override its method with the same parameters. It needs no decorator again.
    """

    @abstractmethod
    def recast(self, slot: Slot, role: str) -> None:
        """Give a player the role that the moderator names, or raise `Problem`."""

    @abstractmethod
    def set_shots(self, slot: Slot, ability: str, left: int) -> None:
        """Likewise for the uses that are left of an ability."""

    @ruling("By day the player dies at once; at night, at dawn. FLIP replaces what the thread is told.", rest="FLIP")
    def rule_kill(self, made: Ruling, player: InGame, flip: Rest = "") -> None:
        self.strike_down(made.key, Death(player, "killed", self.plan.name, self.checked_flip(made, flip)))

    @ruling("Remove a player at once, by day or night.", rest="FLIP")
    def rule_modkill(self, made: Ruling, player: InGame, flip: Rest = "") -> None:
        self.strike_down(made.key, Death(player, "removed", self.plan.name, self.checked_flip(made, flip)))

    @ruling("Bring a dead player back at once.")
    def rule_revive(self, made: Ruling, player: Out) -> None:
        self.state.seats[player].come_back()
        self.seats_changed()
        self.say(made.key, self.comeback(player))

    @ruling("Give a player another role, with all its shots, and send its PM.")
    def rule_role(self, made: Ruling, player: InGame, role: Rest) -> None:
        self.recast(player, role)
        self.seats_changed()
        self.say(made.key, self.role_pm(player))

    @ruling("Set how many uses of an ability are left.")
    def rule_shots(self, player: InGame, ability: Rest, number: int) -> None:
        self.set_shots(player, ability, number)
        self.seats_changed()

    @ruling("Set an action, written as a player would, even one that the rules refuse.")
    def rule_action(self, made: Ruling, player: Living, order: Rest) -> None:
        raise Problem(f"Nobody acts in {self.plan.name}.")

    @ruling("By day, send this at once. At night, all you write replaces their results; without TEXT, none.")
    def rule_result(self, made: Ruling, player: Player, text: Prose = "") -> None:
        if text:
            report = Report(to=player, kind="text", finding=text)
            self.say(f"{made.key} result {player}", self.result_pm(player, [report]))

    @ruling("Choose the phase that follows this one.")
    def rule_next(self, kind: Literal["day", "night"], number: str = "", hours: Rest = "") -> None:
        match = _NUMBER_AND_HOURS.fullmatch(f" {number} {hours}".rstrip().lower())
        if not match or (match[2] and not float(match[2])):
            raise Problem("Write it like: next day, next night 3, or next day 4 48 for a day of 48 hours.")
        plan = self.plan_for(kind.capitalize(), int(match[1] or self.cycle() or 1))
        if match[1] and plan.number != int(match[1]):
            raise Problem(f"{plan.kind} {match[1]} has been played already.")
        self.ruled_next = replace(plan, hours=float(match[2])) if match[2] else plan

    @ruling("End the game now, with a side's name or a result in your own words.")
    def rule_win(self, made: Ruling, result: Rest) -> None:
        self.ruled_ending, self.over = self.declared(result), True

    def cycle(self) -> int | None:
        """The number of the day or night that the game has reached."""
        return self.plan.number

    def declared(self, result: str) -> Ending:
        """The ending that the moderator means by a side's name, or by words of their own."""
        sides = {"Town": [], "Mafia": [], **self.sides()}
        for name in reversed(sides):
            if result.casefold().rstrip(".") in (name.casefold(), f"{name} wins".casefold()):
                return Ending(f"{name} wins", sides[name])
        return Ending(result.rstrip("."), [])

    def living_or_nobody(self, written: str) -> Slot | None:
        slot = None if names_nobody(written) and not self.names.is_name(written) else self.roster.find(written)
        if slot is not None and slot not in self.living():
            raise Problem(f"{self.roster.name(slot)} is dead.")
        return slot

    def checked_flip(self, made: Ruling, flip: str) -> str:
        """`modkill Ann Bob` is far likelier to mean two players than that Ann was a Bob."""
        readings = (filter(None, _BETWEEN_NAMES.split(flip)), _BETWEEN_NAMES.sub(" ", flip).split())
        if not made.replayed and any(map(self._are_players, readings)):
            raise Problem(f"{flip!r} would be announced as the flip. Make one `{made.verb}` ruling for each player.")
        return flip

    def _are_players(self, written: Iterable[str]) -> bool:
        found = [self.names.is_name(each) for each in written]
        return bool(found) and all(found)

    # What the moderator keeps on each player: named counters, notes, and the worth of their vote for a day.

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
        if votes > _HEAVIEST_VOTE:
            raise Problem(f"A vote can be worth at most {_HEAVIEST_VOTE}.")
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


def name_among(written: str, names: Collection[str], what: str) -> str:
    """The one of `names` that the moderator means. `what` heads their list if there is none."""
    for name in names:
        if name.casefold() == written.casefold():
            return name
    raise Problem(f"There is no {written!r}. {what}: {', '.join(names) or 'none'}.")
