"""What a death costs, and the Passive Traits that one sets off."""

from threadmod.engine import Roster, Slot
from threadmod.rulesets.role_madness.options import MadnessOptions
from threadmod.rulesets.role_madness.powers import LOVERS, MAGICIAN, ZOMBIE
from threadmod.rulesets.role_madness.state import Happening, Madness, News, Passive


class Lives:
    """Changes the game, adds to its news, and says why in `trace`."""

    def __init__(self, game: Madness, roster: Roster, options: MadnessOptions, trace: list[str]) -> None:
        self.game = game
        self.options = options
        self.name = roster.name
        self.trace = trace

    def report(self, slot: Slot, what: Happening, why: str) -> None:
        self.game.news.append(News(slot, what))
        self.trace.append(why)

    def strike(self, slot: Slot, by: str, cause: str = "") -> None:
        """One death takes one layer: a clone, then Deathproof, then Magician, and then the player."""
        seat, name = self.game.seats[slot], self.name(slot)
        if not seat.alive:
            self.trace.append(f"{name} is already out, so {by} does nothing.")
        elif slot in self.game.spared:
            self.trace.append(f"By the moderator's ruling, {name} is spared {by}.")
        elif seat.clones and cause not in self.options.outright:
            seat.clones.pop(0)
            self.report(slot, "clone died", f"{name} loses a clone to {by}.")
        elif seat.deathproof and cause not in self.options.outright:
            seat.deathproof = False
            self.report(slot, "deathproof", f"{name} loses Deathproof to {by}.")
        elif seat.use_up(MAGICIAN):
            # "Treated the same as if the Doctor had saved you (except in the obvious case where you are lynched)."
            self.report(slot, "magician" if cause == "lynch" else "saved", f"{name} loses Magician to {by}.")
        else:
            self._remove(slot, by)

    def lynch(self, slot: Slot) -> None:
        """Any lynch counts for a Jester, even one that a clone takes."""
        seat = self.game.seats[slot]
        if seat.immune or slot in self.game.spared:
            self.report(slot, "immune", f"{self.name(slot)} is immune to the vote.")
        else:
            seat.lynched = True
            self.strike(slot, "the vote", "lynch")

    def bite(self, zombie: Slot, target: Slot) -> None:
        """Reversed, "the Zombie's target lives and is immune to today's lynch"."""
        if self.game.seats[zombie].cursed:
            self.game.seats[target].immune = True
            self.trace.append(f"{self.name(zombie)} is cursed, so {self.name(target)} cannot be eliminated today.")
        else:
            self.strike(target, f"{self.name(zombie)}'s Zombie kill", "zombie")

    def carry_out_rulings(self) -> None:
        while self.game.doomed:
            self.strike(self.game.doomed.pop(0), "the moderator's ruling")

    def grieve(self) -> None:
        """A Lover follows their partner that night, or the next after a lynch, unless cursed."""
        while bereaved := [(slot, love) for slot, love in self._lovers() if not self._has_partner(love)]:
            for slot, love in bereaved:
                self._end_love(slot, love, "grief", dies=not self.game.seats[slot].cursed)

    def spite(self) -> None:
        """Reversed Lovers: a suicide "if your Lover is not dead by the end of the next Day"."""
        cursed = [(slot, love) for slot, love in self._lovers() if self.game.seats[slot].cursed]
        for slot, love, dies in [(slot, love, self._has_partner(love)) for slot, love in cursed]:
            self._end_love(slot, love, "spite", dies=dies)

    def _lovers(self) -> list[tuple[Slot, Passive]]:
        seats = self.game.seats
        return [
            (slot, each) for slot in self.game.living() for each in seats[slot].passives if each.partner is not None
        ]

    def _has_partner(self, love: Passive) -> bool:
        return love.partner in self.game.living()

    def _end_love(self, slot: Slot, love: Passive, motive: str, *, dies: bool) -> None:
        seat = self.game.seats[slot]
        seat.passives = [each for each in seat.passives if each is not love]
        if dies:
            self.strike(slot, f"a Lover's {motive}", "suicide")
        else:
            self.trace.append(f"{self.name(slot)} is cursed, and so does not mourn their Lover.")

    def _remove(self, slot: Slot, by: str) -> None:
        seat = self.game.seats[slot]
        seat.alive = False
        seat.passives = [each for each in seat.passives if each.name != LOVERS]
        self.report(slot, "removed", f"{self.name(slot)} is removed by {by}.")
        if seat.use_up(ZOMBIE):
            self.game.zombies.append(slot)
            self.trace.append(f"{self.name(slot)} is a Zombie, and must choose a victim.")
