"""Who is voting for whom, and what that adds up to."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from threadmod.engine import Slot
from threadmod.reading.targets import NOBODY

Target = int
"""A slot, or NOBODY."""


class Modifiers(Struct, frozen=True, kw_only=True):
    """How roles and cards bend the vote. None of them changes the majority, which counts living players."""

    weights: Mapping[Slot, int] = {}  # What a player's vote is worth, if not 1.
    shifts: Mapping[Slot, int] = {}  # Extra votes needed to eliminate a player: 1 if loved, -1 if hated.
    separate_votes: Mapping[Slot, int] = {}  # How many votes a player may place apart, if not 1.
    voteless: frozenset[Slot] = frozenset()
    unvotable: frozenset[Slot] = frozenset()
    pardoned: frozenset[Slot] = frozenset()  # They can be voted for, but not eliminated.


class Ballot(Struct, frozen=True, kw_only=True):
    voter: Slot
    target: Target | None  # None: an unvote.
    order: int  # Its place among the day's votes.
    post: int | None = None  # The post's id. None for a ruling.
    number: int | None = None
    guess: str = ""  # For a likely guess, what was written and how it was read.
    share: int | None = None  # What it is worth as one part of a split vote.


class Tally:
    """Secret modifiers never refuse a vote or change what is shown. They only change what the votes achieve."""

    def __init__(self, living: Iterable[Slot], *, nobody_at_half: bool = False) -> None:
        self.living = set(living)
        self.public = Modifiers()
        self.secret = Modifiers()
        self.ruled: dict[Slot, int] = {}  # Weights that the moderator has set, which outrank any modifier.
        self.ruled_openly: dict[Slot, int] = {}
        self._nobody_at_half = nobody_at_half
        self._ballots: dict[Slot, list[Ballot]] = {}

    def cast(self, ballot: Ballot) -> None:
        """A new vote takes the place of the voter's oldest. Repeating a vote keeps its place on the wagon."""
        held = self._ballots.get(ballot.voter, [])
        room = self.separate_votes(ballot.voter)
        if ballot.target is None:
            self.unvote(ballot.voter)
        elif len(held) < room or any(old.target != ballot.target or old.guess or old.share for old in held):
            self._ballots[ballot.voter] = [*held, ballot][-room:]

    def split(self, ballot: Ballot) -> None:
        """Move one of the votes that a player casts together, and leave the rest where they are."""
        first = self._ballots[ballot.voter][0]
        self._ballots[ballot.voter] = [replace(first, share=self.weight(ballot.voter) - 1), replace(ballot, share=1)]

    def could_split(self, voter: Slot) -> bool:
        return self.weight(voter) > 1 and self.separate_votes(voter) == 1 and bool(self._ballots.get(voter))

    def reweigh(self, voter: Slot, weight: int, *, openly: bool) -> None:
        self.ruled[voter] = weight
        self.ruled_openly.pop(voter, None)
        if openly:
            self.ruled_openly[voter] = weight
        held = self._ballots.get(voter, [])[-self.separate_votes(voter) :]
        self._ballots[voter] = [replace(ballot, share=None) for ballot in held]

    def unvote(self, voter: Slot, target: Target | None = None) -> None:
        """Withdraw the voter's votes on `target` if there are any, and otherwise all of them."""
        held = self._ballots.pop(voter, [])
        if 0 < len(kept := [ballot for ballot in held if ballot.target != target]) < len(held):
            self._ballots[voter] = kept

    def remove(self, slot: Slot) -> None:
        self.living.discard(slot)
        self._keep_valid()

    def modify(self, modifiers: Modifiers, *, secret: bool) -> None:
        if secret:
            self.secret = modifiers
        else:
            self.public = modifiers
        self._keep_valid()

    def _keep_valid(self) -> None:
        for voter, held in self._ballots.items():
            valid = [ballot for ballot in held if self.may_vote(voter) and self.may_be_voted(ballot.target)]
            is_split = any(ballot.share for ballot in valid)
            self._ballots[voter] = valid if is_split else valid[-self.separate_votes(voter) :]

    def may_vote(self, voter: Slot) -> bool:
        return voter in self.living and voter not in self.public.voteless

    def may_be_voted(self, target: Target | None) -> bool:
        return target == NOBODY or (target in self.living and target not in self.public.unvotable)

    def separate_votes(self, voter: Slot) -> int:
        return max(self.public.separate_votes.get(voter, 1), self.secret.separate_votes.get(voter, 1), 1)

    def targets_of(self, voter: Slot) -> list[Target]:
        return [ballot.target for ballot in self._ballots.get(voter, ()) if ballot.target is not None]

    def wagons(self, *, shown: bool = False) -> dict[Target, list[Ballot]]:
        """Each target's votes in the order cast. With `shown`, without the votes that a secret allows."""
        standing = (
            ballot
            for voter, held in self._ballots.items()
            for ballot in (held[-self.public.separate_votes.get(voter, 1) :] if shown else held)
        )
        wagons: dict[Target, list[Ballot]] = {}
        for ballot in sorted(standing, key=lambda ballot: ballot.order):
            if ballot.target is not None:
                wagons.setdefault(ballot.target, []).append(ballot)
        return wagons

    def shown_weight(self, voter: Slot) -> int:
        return self.ruled_openly.get(voter, self.public.weights.get(voter, 1))

    def weight(self, voter: Slot) -> int:
        usual = 0 if voter in self.secret.voteless else self.secret.weights.get(voter, self.shown_weight(voter))
        return self.ruled.get(voter, usual)

    def total(self, target: Target) -> int:
        total = 0
        for voter, held in self._ballots.items():
            for ballot in held:
                if ballot.target == target:
                    total += ballot.share or self.weight(voter)
        return total

    def shown_total(self, target: Target) -> int:
        return sum(self.shown_weight(ballot.voter) for ballot in self.wagons(shown=True).get(target, ()))

    @property
    def majority(self) -> int:
        return len(self.living) // 2 + 1

    def shown_needed(self, target: Target) -> int:
        if target == NOBODY and self._nobody_at_half:
            return (len(self.living) + 1) // 2
        return max(self.majority + self.public.shifts.get(target, 0), 1)

    def needed(self, target: Target) -> int:
        return max(self.shown_needed(target) + self.secret.shifts.get(target, 0), 1)

    def can_fall(self, target: Target) -> bool:
        spared = (self.public.pardoned, self.secret.pardoned, self.secret.unvotable)
        return self.may_be_voted(target) and not any(target in each for each in spared)

    def has_majority(self, target: Target) -> bool:
        return self.total(target) >= self.needed(target) and self.can_fall(target)

    def leaders(self, *, need_majority: bool) -> list[Target]:
        """Whoever has the most votes and could be eliminated, the first to reach that number first."""
        wagons = self.wagons()
        qualifies = self.has_majority if need_majority else self.can_fall
        totals = {target: self.total(target) for target in wagons if qualifies(target)}
        most = max(totals.values(), default=0)
        leaders = [target for target, total in totals.items() if total == most > 0]
        return sorted(leaders, key=lambda target: wagons[target][-1].order)
