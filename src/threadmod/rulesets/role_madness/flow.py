"""Going on from one phase to the next, by way of any Zombie's choice."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from threadmod.engine import PUBLIC, Chat, Closing, Event, Plan, Slot, To
from threadmod.rulesets.role_madness import announcing
from threadmod.rulesets.role_madness.lives import Lives
from threadmod.rulesets.role_madness.rulings import RuledPhase
from threadmod.rulesets.role_madness.state import Madness, News
from threadmod.rulesets.role_madness.winning import Ending, ending


class MadnessPhase(RuledPhase):
    def living(self) -> Collection[Slot]:
        return self.state.living()

    def chats(self) -> Sequence[Chat]:
        gone = tuple(slot for slot, seat in enumerate(self.state.seats) if seat.fate)
        mafia = tuple(slot for slot in self.state.on_side("mafia", self.options) if slot not in gone)
        is_open = self.options.day_talk or self.plan.kind == "Night"
        return [Chat(announcing.MAFIA_CHAT, mafia, is_open), Chat(announcing.DEAD_CHAT, gone)]

    def overview(self) -> Event:
        view = announcing.player_list(self.state.as_announced(), self.roster, self.options)
        return Event("upkeep", PUBLIC, "Players", "role-madness/players", view)

    def holdings(self) -> list[str]:
        """For `summary`: what each player has now, which by Day 2 is seldom what they were dealt."""
        lines = []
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

    def lives(self) -> Lives:
        return Lives(self.state, self.roster, self.options)

    def ending(self) -> Ending | None:
        return self.ruled_ending or ending(self.state, self.options)

    def go_on(self, lives: Lives, first: Sequence[Event] = (), remarks: Sequence[str] = ()) -> Closing[Madness]:
        """Announce what happened, and open the next phase or end the game. `first` is sent before anything else."""
        game = self.state
        if not self.ruled_ending:
            lives.carry_out_rulings()
            if game.is_night:
                lives.grieve()
            elif not self._awaits_zombie():
                lives.spite()
            if self._awaits_zombie():
                return self._pause(lives, first, remarks)
        removed = [slot for slot, seat in enumerate(game.seats) if not seat.alive and not seat.fate]
        for slot in removed:
            game.seats[slot].fate = f"out {game.phase_name}"
        if ended := self.ending():
            post = replace(announcing.game_over(game, ended, self.roster, self.options), remarks=tuple(remarks))
            game.news = []
            return Closing(game, None, [*first, post], [*lives.trace, f"{ended.result}."], ended.result)
        plan = self._daybreak() if game.is_night else self._nightfall()
        post = replace(announcing.opening(game, plan, self.roster, self.options), remarks=tuple(remarks))
        game.news, game.zombies, game.spared = [], [], []
        events = [*first, *self._secret_clones(plan), post, *map(announcing.farewell, removed)]
        return Closing(game, plan, events, lives.trace)

    def _awaits_zombie(self) -> bool:
        return bool(self.state.zombies and self.state.within_reach(self.options))

    def _pause(self, lives: Lives, first: Sequence[Event], remarks: Sequence[str]) -> Closing[Madness]:
        """Nothing is announced until the choice is made, and the thread is not told why it waits."""
        game = self.state
        game.twilights += 1
        plan = Plan("Twilight", game.twilights, self.options.zombie_hours)
        victims = [self.roster.name(slot) for slot in game.within_reach(self.options)]
        view = {"hours": f"{plan.hours:g}", "victims": victims}
        prompts = [
            Event("result", To(slot), "Your last choice", "role-madness/zombie", view, in_postgame=False)
            for slot in game.zombies
        ]
        post = Event("phase", PUBLIC, plan.name, "daynight/twilight", remarks=tuple(remarks))
        return Closing(game, plan, [*first, *prompts, post], lives.trace)

    def _daybreak(self) -> Plan:
        """Clones and abductions last "for the next Day and Night Phase"."""
        game = self.state
        for slot in game.living():
            seat = game.seats[slot]
            seat.clones = [made for made in seat.clones if made == game.number]
            if slot in game.taken or seat.abducted:
                game.news.append(News(slot, "abducted" if slot in game.taken else "back"))
            seat.abducted = slot in game.taken
        game.is_night, game.taken = False, []
        return Plan("Day", game.number, self.options.day_hours)

    def _nightfall(self) -> Plan:
        game = self.state
        for seat in game.seats:
            seat.cursed = seat.immune = False
        game.is_night, game.number = True, game.number + 1
        return Plan("Night", game.number, self.options.night_hours)

    def _secret_clones(self, plan: Plan) -> list[Event]:
        """Where the thread is not told of a clone, its original still needs to know."""
        if plan.kind != "Day" or "clones" in self.options.announce:
            return []
        cloned = [slot for slot in self.state.living() if self.state.seats[slot].clones]
        return [Event("result", To(slot), "You have a clone", "role-madness/cloned") for slot in cloned]
