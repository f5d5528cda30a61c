"""The day: the lynch and the karma it earns, forged votes, and what can be done by PM."""

import dataclasses
from collections.abc import Sequence

from threadmod.engine import Closing, Event, Message, Post, Ruling, Slot, Table, To
from threadmod.mafia.abilities import Ability
from threadmod.mafia.day import NOBODY, Day, Modifiers
from threadmod.mafia.orders.book import OrderBook, OrderRules
from threadmod.mafia.orders.reader import Sender
from threadmod.rulesets.karma.announcing import News
from threadmod.rulesets.karma.flow import KarmaPhase
from threadmod.rulesets.karma.forgery import both_votes
from threadmod.rulesets.karma.options import Options
from threadmod.rulesets.karma.perks import CHECK, GUN, ITEM_ABILITIES
from threadmod.rulesets.karma.state import Town


class _DayBook(OrderBook):
    def sender(self, slot: Slot) -> Sender:
        """A shot cannot be taken back, so by day a bare name is asked about."""
        return dataclasses.replace(super().sender(slot), likeliest=())


class KarmaDay(KarmaPhase, Day[Town, Options], OrderRules):
    def __init__(self, state: Town, table: Table[Options]) -> None:
        super().__init__(state, table, state.living())
        self.book = _DayBook(self, self)
        self._trace: list[str] = []
        self.seats_changed()

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        return () if self.state.seats[slot].role == "Mafioso" else (GUN, CHECK)

    def unavailable(self, slot: Slot, ability: Ability) -> str:
        if ability not in map(ITEM_ABILITIES.get, self.state.seats[slot].items):
            return "you do not have one"
        return "it can only be used at night" if ability == CHECK and not self.options.checks_by_day else ""

    def seats_changed(self) -> None:
        living = self.state.living()
        self.set_living(living)
        forgers = [slot for slot in living if "Document Forgery" in self.state.seats[slot].items]
        self.modify(Modifiers(separate_votes=dict.fromkeys(forgers, 2)))

    def on_post(self, post: Post) -> None:
        super().on_post(post)
        if post.slot is None or self.tally.separate_votes(post.slot) == 1 or self.over:
            return
        targets = both_votes(post.text, self.vote_style, self.names, self.living())
        if targets and targets != self.tally.targets_of(post.slot):
            self.cast(post.slot, targets, post)
            self.readings[post.key] = [f"Two votes, by forgery: {' and '.join(map(self.roster.name, targets))}."]

    def on_message(self, message: Message) -> None:
        if message.chat is None and message.slot in self.living():
            self.book.read(message)
            self._take_shots(message.key)

    def on_ruling(self, ruling: Ruling) -> None:
        if ruling.verb == "action":
            self.book.rule(ruling)
            self._take_shots(ruling.key)
        else:
            super().on_ruling(ruling)

    def close(self) -> Closing[Town]:
        if self.ending():
            return self.go_on(News(), trace=self._trace)
        seats, count = self.state.seats, self.final_count()
        for order in self.book.final_orders():
            if order.targets[0] in self.living() and "Background Check" in seats[order.actor].items:
                seats[order.actor].items.remove("Background Check")
                self.state.day_checks.append((order.actor, order.targets[0]))
                checker, subject = map(self.roster.name, (order.actor, order.targets[0]))
                self._trace.append(f"{checker} looks into {subject}'s karma.")
        forgers = [slot for slot in self.living() if len(self.tally.targets_of(slot)) > 1]
        for slot in forgers:
            seats[slot].items.remove("Document Forgery")
            self._trace.append(f"{self.roster.name(slot)} spends a Document Forgery.")
        lynched = self._lynched(forgers)
        # Someone who helps lynch both kinds of player in one day ends up neutral.
        for slot in sorted(lynched, key=lambda slot: seats[slot].role != "Mafioso"):
            self._lynch(slot)
        trace = self._trace if lynched else [*self._trace, "Nobody is eliminated."]
        return self.go_on(News(after="day", deaths=lynched), [count], trace)

    def _lynched(self, forgers: Sequence[Slot]) -> list[Slot]:
        """Where Forgery means two lynches, a clear runner-up goes too if a forger voted for both."""
        first = self.verdict().eliminated
        if first is None:
            return []
        totals = {target: self.tally.total(target) for target in self.tally.wagons() if target != first}
        runners_up = [target for target, total in totals.items() if total == max(totals.values())]
        if self.options.forgery == "votes" or len(runners_up) != 1 or runners_up == [NOBODY]:
            return [first]
        both = [first, *runners_up]
        return both if any(set(self.tally.targets_of(slot)) == set(both) for slot in forgers) else [first]

    def _lynch(self, slot: Slot) -> None:
        """Those on the wagon gain good karma if it is a Mafioso, and lose it if not."""
        victim = self.state.seats[slot]
        voters = list(dict.fromkeys(ballot.voter for ballot in self.tally.wagons().get(slot, ())))
        victim.fate = f"eliminated {self.plan.name}"
        for voter in voters:
            self.state.seats[voter].good_karma = victim.role == "Mafioso"
        karma = "good" if victim.role == "Mafioso" else "neutral"
        names = ", ".join(map(self.roster.name, voters))
        self._trace.append(f"{self.roster.name(slot)} is eliminated by {names}. The voters' karma is now {karma}.")

    def _take_shots(self, key: str) -> None:
        for held_under, placed in list(self.book.placed.items()):
            for order in placed.orders:
                if order.ability == GUN:
                    del self.book.placed[held_under]
                    self._shoot(order.actor, order.targets[0], key)

    def _shoot(self, shooter: Slot, target: Slot, key: str) -> None:
        """A day shot lands at once and makes a Suspect, unless a live bomb gets the shooter first."""
        town, name = self.state, self.roster.name
        if target not in self.living():
            return
        if "Derringer" in town.seats[shooter].items:  # The moderator may rule a shot for one who has none.
            town.seats[shooter].items.remove("Derringer")
        bombs = [bomb for bomb in town.bombs if bomb.target == shooter]
        for bomb in bombs:
            town.bombs.remove(bomb)
            town.note_detonation(bomb)
            self._trace.append(f"{name(shooter)} draws on {name(target)}, and dies by {name(bomb.planter)}'s bomb.")
        # This takes the place of the ordinary receipt, which would offer a change of mind.
        view = {"target": name(target), "landed": not bombs}
        self.say(f"receipt {shooter}", Event("result", To(shooter), "Your shot", "karma/shot", view))
        if bombs:
            self.die_now(shooter, "killed", f"shot {key}")
            return
        town.seats[shooter].become("Suspect")
        self._trace.append(f"{name(shooter)} shoots {name(target)} by day, and becomes a Suspect.")
        self.die_now(target, "killed", f"shot {key}", shooter)
