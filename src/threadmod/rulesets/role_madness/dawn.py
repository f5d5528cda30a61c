"""What a night's actions come to: cures and nightkills, then thefts, then Plagues."""

from collections import Counter
from math import ceil

from threadmod.engine import Slot
from threadmod.mafia.resolver import Action, Report
from threadmod.rulesets.role_madness.effects import RESULTS, MadResolution
from threadmod.rulesets.role_madness.lives import Lives
from threadmod.rulesets.role_madness.powers import MAGICIAN, PLAGUES, SUDDEN_PLAGUE
from threadmod.rulesets.role_madness.state import Passive


class Dawn:
    def __init__(self, night: MadResolution, lives: Lives) -> None:
        self.night = night
        self.lives = lives
        self.game = lives.game
        self.options = lives.options
        self.changes: list[Report] = []  # Who is told that they gained or lost something.

    def run(self) -> list[Report]:
        """Returns what players are told. Blocks, curses and drives stay secret."""
        self._spend_one_shots()
        self._curse_and_cure()
        for slot in sorted(self.night.cloned):
            self.game.seats[slot].clones.append(self.game.number)
            self.lives.report(slot, "cloned", f"{self.lives.name(slot)} has a clone.")
        self.game.taken = sorted(set(self.night.abducted))
        self._land_kills()
        self.lives.carry_out_rulings()
        self.lives.grieve()
        for theft in self.night.thefts:
            self._rob(theft)
        self._spread_plagues()
        self.lives.grieve()
        return [*(report for report in self.night.reports if report.kind in RESULTS), *self.changes]

    def _spend_one_shots(self) -> None:
        """A one-shot goes "regardless of whether you actually did anything", and a clone's use of it goes too."""
        uses = Counter((action.actor, action.ability.name) for action in self.night.actions)
        for slot in self.game.living():
            seat = self.game.seats[slot]
            for name, held in Counter(seat.powers).items():
                power = self.options.powers[name]
                used = ceil(uses[slot, power.action or ""] / (1 + len(seat.clones))) if power.once else 0
                for _ in range(min(used, held)):
                    seat.powers.remove(name)
                    seat.spent.append(name)

    def _curse_and_cure(self) -> None:
        """A curse cures a Plague, and makes one of a Magician. A save cures either."""
        for slot in sorted(self.night.cursed):
            seat = self.game.seats[slot]
            seat.cursed = True
            self._cure(slot, "the curse")
            while seat.use_up(MAGICIAN):
                seat.passives.append(Passive(SUDDEN_PLAGUE))
                self.lives.trace.append(f"The curse turns {self.lives.name(slot)}'s Magician into a Plague.")
        for slot in sorted(self.night.cured):
            self._cure(slot, "a save")

    def _cure(self, slot: Slot, by: str) -> None:
        for plague in PLAGUES:
            while self.game.seats[slot].use_up(plague):
                self.lives.trace.append(f"{self.lives.name(slot)}'s {plague} is cured by {by}.")

    def _land_kills(self) -> None:
        """A save stops "one nightkill, and ONLY one"."""
        for victim, by in self.night.kills:
            if self.night.protections[victim]:
                self.night.protections[victim] -= 1
                self.lives.report(victim, "saved", f"{self.lives.name(victim)} is saved from {by}.")
            else:
                self.lives.strike(victim, by)

    def _spread_plagues(self) -> None:
        for slot in self.game.living():
            for plague, morning in PLAGUES.items():
                while morning <= self.game.number and self.game.seats[slot].use_up(plague):
                    self.lives.strike(slot, f"the {plague}", "plague")

    def _rob(self, theft: Action) -> None:
        """Reversed, "the Thief gives his Traits to the targeted player", and is told that they have nothing."""
        thief, target, name = theft.actor, theft.targets[0], self.lives.name
        if thief == target:
            self.lives.trace.append(f"{name(thief)}'s theft comes back on them, and moves nothing.")
            self.night.find_nothing(theft)
        elif "give" in theft.ability.effects:
            powers, passives = self._move(thief, target, ("active", "passive"))
            self.lives.trace.append(f"{name(thief)} gives {name(target)} {', '.join(powers + passives) or 'nothing'}.")
            self.night.find_nothing(theft)
            if powers:
                self.changes.append(Report(to=target, kind="gained", finding=", ".join(powers)))
        else:
            used_up = self._take_used_profession(target)
            powers, passives = self._move(target, thief, self.options.theft_takes)
            loot = ", ".join(used_up + powers + passives)
            self.lives.trace.append(f"{name(thief)} steals {loot or 'nothing'} from {name(target)}.")
            self.changes.append(Report(to=thief, kind="steal", about=theft.submitted[0], finding=loot))

    def _take_used_profession(self, slot: Slot) -> list[str]:
        """A Vigilante who has fired is still a Vigilante, and the Thief learns it."""
        if "profession" not in self.options.theft_takes:
            return []
        seat = self.game.seats[slot]
        used = [name for name in seat.spent if not self.options.powers[name].is_trait]
        seat.spent = [name for name in seat.spent if name not in used]
        return [f"{name} (used up)" for name in used]

    def _move(self, loser: Slot, gainer: Slot, what: tuple[str, ...]) -> tuple[list[str], list[str]]:
        """Returns the names of the powers, and of the Passive Traits, that changed hands."""
        source, destination = self.game.seats[loser], self.game.seats[gainer]
        kinds = {name: "active" if self.options.powers[name].is_trait else "profession" for name in source.powers}
        powers = [name for name in source.powers if kinds[name] in what]
        source.powers = [name for name in source.powers if name not in powers]
        destination.powers += powers
        if powers:
            self.changes.append(Report(to=loser, kind="lost", finding=", ".join(powers)))
        if "passive" not in what:
            return powers, []
        passives, source.passives = source.passives, []
        destination.passives += passives
        for partner in (each.partner for each in passives if each.partner is not None):
            for love in self.game.seats[partner].passives:
                love.partner = gainer if love.partner == loser else love.partner
        # Someone who comes to hold both ends of a pair has nobody to die for.
        destination.passives = [each for each in destination.passives if each.partner != gainer]
        return powers, [each.name for each in passives]
