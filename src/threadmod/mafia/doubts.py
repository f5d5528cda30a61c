"""Votes that await the moderator's ruling, and whether the day's result hangs on them."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from threadmod.engine import Question, Slot
from threadmod.mafia.tally import Tally, Target


@dataclass
class Doubt:
    voter: Slot
    possible: frozenset[Target]  # Whom the vote may be for.
    question: Question
    written: str = ""
    likely: frozenset[Target] = frozenset()
    might_have_hammered: set[Target] = field(default_factory=set)


class Doubts:
    """A voter's next vote ends the doubt about their last, unless the day might have ended in between."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._current: dict[Slot, Doubt] = {}
        self._past: dict[Slot, list[Doubt]] = {}

    def add(self, doubt: Doubt) -> None:
        self.supersede(doubt.voter)
        self._current[doubt.voter] = doubt

    def open_for(self, voter: Slot) -> Doubt | None:
        return self._current.get(voter)

    def supersede(self, voter: Slot) -> None:
        if doubt := self._current.pop(voter, None):
            past = self._past.setdefault(voter, [])
            if doubt.might_have_hammered.difference(*(earlier.might_have_hammered for earlier in past)):
                past.append(doubt)

    def settle(self, voter: Slot) -> None:
        self._current.pop(voter, None)
        self._past.pop(voter, None)

    def watch_for_hammer(self) -> None:
        """Call after each change: note every majority that some set of answers would have made by now."""
        if not self._current:
            return
        tally = self._tally
        for target in {target for doubt in self._current.values() for target in doubt.possible}:
            if self._most(target) >= tally.needed(target) and tally.can_fall(target):
                for doubt in self._joining(target):
                    doubt.might_have_hammered.add(target)

    def questions(self, hammered: Target | None, *, need_majority: bool) -> list[Question]:
        """At most one for each voter. `need_majority` is the rule at the deadline."""
        if not self._current and not self._past:
            return []
        decisive = self._could_undo(hammered) if hammered is not None else self._could_swing(need_majority)
        questions = []
        for voter in sorted(self._current.keys() | self._past.keys()):
            current = [self._current[voter]] if voter in self._current else []
            holding = [d for d in self._past.get(voter, []) + current if d.might_have_hammered - {hammered}]
            if holding:
                questions.append(holding[0].question)
            elif current:
                questions.append(replace(current[0].question, holds=voter in decisive))
        return questions

    def _could_undo(self, hammered: Target) -> set[Slot]:
        if self._least(hammered) >= self._tally.needed(hammered):
            return set()
        return {doubt.voter for doubt in self._leaving(hammered)}

    def _could_swing(self, need_majority: bool) -> set[Slot]:
        """The voters whose doubtful vote touches a wagon that may or may not win at the deadline."""
        if not self._current:
            return set()
        tally = self._tally
        targets = {*tally.wagons(), *(target for doubt in self._current.values() for target in doubt.possible)}
        least = {target: self._least(target) for target in targets if tally.can_fall(target)}
        bar = {target: tally.needed(target) if need_majority else 1 for target in least}
        surest = max((votes for target, votes in least.items() if votes >= bar[target]), default=0)
        contenders = [target for target in least if self._most(target) >= max(surest, bar[target])]
        if len(contenders) == 1 and least[contenders[0]] >= bar[contenders[0]]:
            return set()
        return {doubt.voter for target in contenders for doubt in self._joining(target) + self._leaving(target)}

    def _joining(self, target: Target) -> list[Doubt]:
        tally = self._tally
        return [
            doubt
            for doubt in self._current.values()
            if target in doubt.possible
            and tally.targets_of(doubt.voter).count(target) < tally.separate_votes(doubt.voter)
        ]

    def _leaving(self, target: Target) -> list[Doubt]:
        return [doubt for doubt in self._current.values() if target in self._tally.targets_of(doubt.voter)]

    def _most(self, target: Target) -> int:
        return self._tally.total(target) + sum(self._tally.weight(doubt.voter) for doubt in self._joining(target))

    def _least(self, target: Target) -> int:
        return self._tally.total(target) - sum(self._tally.weight(doubt.voter) for doubt in self._leaving(target))
