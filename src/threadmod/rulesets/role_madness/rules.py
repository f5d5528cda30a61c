"""What Role Madness supplies to the common flow: lives lost, the Zombie's pause, what wears off, and who wins."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from threadmod.engine import Event, Plan, Slot, To
from threadmod.mafia.flow import Pause
from threadmod.mafia.state import Death, Ending
from threadmod.rulesets.role_madness.announcing import MadnessAnnouncer
from threadmod.rulesets.role_madness.lives import Lives
from threadmod.rulesets.role_madness.powers import SERIAL_KILLER
from threadmod.rulesets.role_madness.state import News


class MadnessRules(MadnessAnnouncer):
    @cached_property
    def lives(self) -> Lives:
        return Lives(self.state, self.roster, self.options, self.trace)

    def summary(self) -> Sequence[str]:
        """Adds what each player has now, which by Day 2 is seldom what they were dealt."""
        lines = [*super().summary()]
        for slot in self.state.living():
            seat = self.state.seats[slot]
            passives = [
                each.name if each.partner is None else f"{each.name} with {self.roster.name(each.partner)}"
                for each in seat.passives
            ]
            marks = {"Deathproof": seat.deathproof, "cloned": seat.clones, "cursed": seat.cursed}
            marks |= {"abducted": seat.abducted, "immune to the vote": seat.immune}
            held = [*seat.powers, *passives, *(mark for mark, applies in marks.items() if applies)]
            lines.append(f"{self.roster.name(slot)}: {', '.join(held) or 'nothing left'}.")
        return lines

    def sides(self) -> Mapping[str, list[Slot]]:
        """A Serial Killer wins only alive."""
        game, options = self.state, self.options
        killers = [slot for slot in game.living() if game.seats[slot].profession == SERIAL_KILLER]
        return {"Town": game.on_side("town", options), "Mafia": game.on_side("mafia", options), SERIAL_KILLER: killers}

    def ending(self) -> Ending | None:
        """The text gives the third parties their conditions, and the Town and Mafia have the usual ones."""
        living = self.state.living()
        town, mafia, killers = ([slot for slot in side if slot in living] for side in self.sides().values())
        others = len(living) - len(mafia)
        if not living:
            return Ending("Nobody is left: a draw", [])
        if killers:
            return self.declared(SERIAL_KILLER) if len(living) == 1 else None
        if not mafia:
            return self.declared("Town")
        enough = {"parity": len(mafia) >= others, "majority": len(mafia) > others, "town gone": not town}
        return self.declared("Mafia") if enough[self.options.endgame] else None

    def is_decided(self) -> bool:
        return bool(self.ruled_ending or (not self.state.zombies and self.ending()))

    def settle(self, deaths: Sequence[Death]) -> Sequence[Death]:
        """`lives` knows who is out, over however many pauses. The thread is never told how."""
        game = self.state
        if not self.ruled_ending:
            self.lives.carry_out_rulings()
            if game.is_night:
                self.lives.grieve()
            elif not self._awaits_zombie():
                self.lives.spite()
        unannounced = [(slot, seat) for slot, seat in enumerate(game.seats) if not seat.alive and not seat.fate]
        return [Death(slot, "out", game.phase_name, seat.flip) for slot, seat in unannounced]

    def cycle(self) -> int:
        return self.state.number

    def following(self) -> Plan:
        """ "Play begins with a Night Phase #1"."""
        game = self.state
        return self.plan_for("Day" if game.is_night and game.begun else "Night", game.number)

    def pause(self, deaths: Sequence[Death], coming: Plan) -> Pause | None:
        game = self.state
        if not self._awaits_zombie():
            return None
        game.twilights, game.after_twilight = game.twilights + 1, coming
        plan = Plan("Twilight", game.twilights, self.options.zombie_hours)
        victims = self.named(game.within_reach(self.options))
        return Pause(plan, game.zombies, "role-madness/zombie", {"victims": victims})

    def begin(self, plan: Plan) -> None:
        """Curses last until the end of the day that follows them."""
        game = self.state
        if game.is_night and game.begun:
            self._daybreak()
        for seat in game.seats:
            seat.flip = "" if seat.alive else seat.flip
            if plan.kind == "Night" or not game.is_night:
                seat.cursed = seat.immune = False
        game.is_night, game.number, game.begun = plan.kind == "Night", plan.number or 0, True
        game.zombies, game.spared, game.after_twilight = [], [], None

    def pms_before_opening(self, plan: Plan) -> Sequence[Event]:
        """Where the thread is not told of a clone, its original still needs to know."""
        if plan.kind != "Day" or "clones" in self.options.announce:
            return []
        cloned = [slot for slot in self.state.living() if self.state.seats[slot].clones]
        return [Event("result", To(slot), "You have a clone", "role-madness/cloned") for slot in cloned]

    def _awaits_zombie(self) -> bool:
        return bool(self.state.zombies and self.state.within_reach(self.options))

    def _daybreak(self) -> None:
        """Clones and abductions last "for the next Day and Night Phase"."""
        game = self.state
        for slot in game.living():
            seat = game.seats[slot]
            seat.clones = [made for made in seat.clones if made == game.number]
            if slot in game.taken or seat.abducted:
                game.news.append(News(slot, "abducted" if slot in game.taken else "back"))
            seat.abducted = slot in game.taken
        game.taken = []
