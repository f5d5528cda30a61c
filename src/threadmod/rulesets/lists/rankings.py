"""From the lists as sent to the lists as used: closing up, sheeping, the Cop's moves, totals and night targets."""

from collections import Counter
from collections.abc import Iterable, Sequence

from threadmod.engine import Slot
from threadmod.rulesets.lists.options import ListOptions
from threadmod.rulesets.lists.state import ListTown


def completed(ranking: Iterable[Slot], owner: Slot, living: Sequence[Slot]) -> list[Slot]:
    """The first of any repeat, no dead, then the missing in sign-up order with a missing owner last."""
    missing = sorted(living, key=lambda slot: slot == owner)
    return [slot for slot in dict.fromkeys([*ranking, *missing]) if slot in living]


class Rankings:
    """The lists as they stand with those now alive. An empty list means that the player has none."""

    def __init__(self, town: ListTown, options: ListOptions) -> None:
        self._town = town
        self._options = options
        self._living = town.living()

    def used_by(self, slot: Slot) -> list[Slot]:
        """A Cop's results move names on whichever list they use, in the order found."""
        ranking = self._copied(slot) or self._own(slot)
        for inspected, is_mafia in self._town.seats[slot].findings:
            if inspected in ranking:
                others = [each for each in ranking if each != inspected]
                ranking = [inspected, *others] if is_mafia else [*others, inspected]
        return ranking

    def totals(self) -> dict[Slot, int]:
        """Each player's positions on the lists of the living, added up. Empty if there are no lists."""
        totals: Counter[Slot] = Counter()
        for voter in self._living:
            totals.update({slot: position for position, slot in enumerate(self.used_by(voter), 1)})
        return dict(sorted(totals.items(), key=lambda total: (total[1], total[0])))

    def victim(self) -> Slot | None:
        """The top of the kill list, or else of the first Goon's elimination list, passing over the Mafia."""
        goons = self._town.living("Mafia Goon")
        fallback = next(filter(None, map(self.used_by, goons)), [])
        return self._top([*self._town.kill_list, *(slot for slot in fallback if slot not in goons)], ())

    def patient(self, doctor: Slot) -> Slot | None:
        """A Cop at the top wastes the protection, and a Doctor may list themselves."""
        skipped = self._town.living("Town Cop") if self._options.doctor_skips_cop else []
        return self._top(self._targets(doctor), skipped if self._options.self_protect else [*skipped, doctor])

    def suspect(self, cop: Slot) -> Slot | None:
        """Nobody is inspected twice."""
        known = [] if self._options.repeat_inspections else [slot for slot, _ in self._town.seats[cop].findings]
        return self._top(self._targets(cop), [*known, cop])

    def _targets(self, slot: Slot) -> list[Slot]:
        return [*self._town.seats[slot].targets, *(each for each in self.used_by(slot) if each != slot)]

    def _top(self, ranking: Iterable[Slot], skipped: Sequence[Slot]) -> Slot | None:
        return next((slot for slot in ranking if slot in self._living and slot not in skipped), None)

    def _own(self, slot: Slot) -> list[Slot]:
        sent = self._town.seats[slot].ranking
        lacks_names = any(other not in sent for other in self._living if other != slot)
        if not sent or (lacks_names and self._options.incomplete == "ignore"):
            return []
        return completed(sent, slot, self._living)

    def _copied(self, slot: Slot) -> list[Slot]:
        """What a sheep takes from its shepherd. Empty if it falls back on its own list."""
        shepherd = self._town.seats[slot].shepherd
        if shepherd is None:
            return []
        if shepherd in self._living:
            ring = self._ring_through(slot)
            if ring and (self._own(slot) or not any(map(self._own, ring))):
                return []
            ranking = self.used_by(shepherd)
        else:
            rule, last = self._options.dead_shepherd, self._town.seats[shepherd].last_ranking
            follows = last and (rule == "follow" or (rule == "backup" and not self._own(slot)))
            ranking = completed(last, slot, self._living) if follows else []
        return sorted(ranking, key=lambda each: self._options.sheep_self_last and each == slot)

    def _ring_through(self, slot: Slot) -> list[Slot]:
        """The living sheep who follow one another round and back to this one, if they do."""
        path = [slot]
        while (shepherd := self._town.seats[path[-1]].shepherd) in self._living and shepherd not in path:
            assert shepherd is not None
            path.append(shepherd)
        return path if shepherd == slot else []
