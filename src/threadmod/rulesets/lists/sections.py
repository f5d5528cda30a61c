"""One list in a PM, and whether all that the PM says of its order agrees."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from threadmod.engine import Slot
from threadmod.rulesets.lists import cues
from threadmod.rulesets.lists.marking import Named

_LAST = -1
_RANKS_SUSPECTS = frozenset({"elimination", "backup"})
_SCUM_FIRST = {"inspect": True, "protect": False, "kill": False}  # How an action list would run, if by reads at all.


@dataclass
class Entry:
    named: Named
    places: list[int]  # Written before the name, as in "2. Ann".
    places_after: list[int] = field(default_factory=list)  # "Ann second".


def places_in(words: str) -> list[int]:
    return [
        int(number) if number else _LAST if word == "last" else cues.ORDINALS.index(word) + 1
        for number, word in cues.PLACE.findall(words)
    ]


@dataclass
class Section:
    kinds: list[str]  # Keys of `cues.HEADINGS`. Empty for a list with no heading.
    entries: list[Entry] = field(default_factory=list)  # As written.
    scum_first: set[bool] = field(default_factory=set)  # Each thing that the PM says of which way it runs.
    joints: list[str] = field(default_factory=list)  # Which of `cues.JOINTS` stand between its names.
    copies: "Section | None" = None  # For "the same for protects", which has no entries of its own.
    is_reversed: bool = False  # "The same, but backwards."

    @property
    def is_turned(self) -> bool:
        """Whether it ranks suspects, and was written from the Town end."""
        return self.scum_first == {False} and {*self.kinds} <= _RANKS_SUSPECTS

    @property
    def names(self) -> list[Named]:
        """From the top of the list down. Numbers outrank the order of writing."""
        if self.copies:
            return self.copies.names[:: -1 if self.is_reversed else 1]
        entries = sorted(self.entries, key=lambda entry: entry.places) if self._is_numbered() else self.entries
        return [entry.named for entry in entries][:: -1 if self.is_turned else 1]

    def doubt(self, sender: Slot, living: Collection[Slot], leanings: Mapping[tuple[Slot, ...], bool]) -> str:
        """Why the list cannot be taken as it stands, or nothing. It completes "The PM ..."."""
        slots = [named.slots[0] for named in self.names if named.sure]
        is_whole = set(living) <= {*slots, sender}
        if self.copies:
            is_open = self.copies.is_turned or (self.is_reversed and not is_whole)
            return "does not make clear which way its second list runs" if is_open else ""
        if self.kinds == ["sheep"]:
            is_plain = len(self.entries) == 1 and not self.entries[0].places_after
            return "" if is_plain else "does not sheep just one player"
        if len(self.entries) == 1 and {*self.kinds} <= _RANKS_SUSPECTS:
            return "has a list of only one name"
        if len(slots) - len(set(slots)) > 1:
            return "repeats names, and may be two lists"
        if self._may_have_ties():
            return "does not settle on one order"
        return self._misplaced(sender, is_whole=is_whole) or self._misdirected(leanings, is_whole=is_whole)

    def _is_numbered(self) -> bool:
        numbers = {entry.places[0] for entry in self.entries if len(entry.places) == 1 and not entry.places_after}
        return len(numbers) == len(self.entries) and min(numbers) in (0, 1)

    def _may_have_ties(self) -> bool:
        is_pair = 0 < self.joints.count("/") < max(len(self.entries) - 1, 2)
        return is_pair or (len(set(self.joints)) > 1 and not self._is_numbered())

    def _misplaced(self, sender: Slot, *, is_whole: bool) -> str:
        """Missing names go at the end, so a list with any cannot skip a number or say who is last."""
        if self._is_numbered():
            numbers = [entry.places[0] for entry in self.entries]
            if self.scum_first and numbers != sorted(numbers):
                return "is numbered one way and described another"
            return "" if is_whole or max(numbers) - min(numbers) < len(numbers) else "skips a number"
        for place, entry in enumerate(self.entries, 1):
            is_last = entry is self.entries[-1] and (is_whole or entry.named.slots == (sender,))
            if not {*entry.places, *entry.places_after} <= {place, _LAST if is_last else place}:
                return "gives a name a place that is not where it stands"
        return ""

    def _misdirected(self, leanings: Mapping[tuple[Slot, ...], bool], *, is_whole: bool) -> str:
        unsure = "may not run from the top of the list down"
        if len(self.scum_first) > 1 or (self.is_turned and not is_whole):
            return unsure
        if not {*self.kinds} <= _RANKS_SUSPECTS:
            return unsure if any(self.scum_first - {_SCUM_FIRST.get(kind, True)} for kind in self.kinds) else ""
        reads = [leanings.get(named.slots) for named in self.names]
        known = [is_scum for is_scum in reads if is_scum is not None]
        is_at_odds = reads[0] is False or (reads[-1] and is_whole) or known != sorted(known, reverse=True)
        return "gives reads that are at odds with its order" if is_at_odds else ""
