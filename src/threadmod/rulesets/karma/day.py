"""The day: the lynch and the karma it earns, forged votes, and what can be done by PM."""

from collections.abc import Sequence

from threadmod.engine import Event, Living, Message, Post, Rest, Ruling, Slot, Table, To
from threadmod.mafia.abilities import Ability
from threadmod.mafia.day import NOBODY, Modifiers, Verdict
from threadmod.mafia.elimination import MafiaDay
from threadmod.mafia.orders.book import NIGHT_ONLY, OrderBook, OrderRules
from threadmod.mafia.orders.early import keep_for_night
from threadmod.mafia.state import Death
from threadmod.rulesets.karma.forgery import both_votes
from threadmod.rulesets.karma.options import KarmaOptions
from threadmod.rulesets.karma.perks import CHECK, GUN, ITEM_ABILITIES, ROLES
from threadmod.rulesets.karma.rules import KarmaPhase
from threadmod.rulesets.karma.state import KarmaTown


class KarmaDay(KarmaPhase, MafiaDay[KarmaTown, KarmaOptions], OrderRules):
    def __init__(self, state: KarmaTown, table: Table[KarmaOptions]) -> None:
        super().__init__(state, table)
        self.book = OrderBook(self, self)

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        return () if self.state.seats[slot].role == "Mafioso" else (GUN, CHECK)

    def unavailable(self, slot: Slot, ability: Ability) -> str:
        if ability not in map(ITEM_ABILITIES.get, self.state.seats[slot].items):
            return "you do not have one"
        return NIGHT_ONLY if ability == CHECK and not self.options.checks_by_day else ""

    def seats_changed(self) -> None:
        super().seats_changed()
        forgers = [slot for slot in self.living() if "Document Forgery" in self.state.seats[slot].items]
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
        if message.chat is not None or message.slot not in self.living():
            return
        by_night = ROLES[self.state.seats[message.slot].role].ability
        if self.book.usable(message.slot) or not (by_night and keep_for_night(self, message, [by_night])):
            self.book.read(message)
            self._take_shots(message.key)

    def rule_action(self, made: Ruling, player: Living, order: Rest) -> None:
        self.read_as(made, self.book.rule(player, order))
        self._take_shots(made.key)

    def eliminate(self, verdict: Verdict) -> Sequence[Death]:
        seats = self.state.seats
        for order in self.book.final_orders():
            if order.targets[0] in self.living() and "Background Check" in seats[order.actor].items:
                seats[order.actor].items.remove("Background Check")
                self.state.day_checks.append((order.actor, order.targets[0]))
                checker, subject = map(self.roster.name, (order.actor, order.targets[0]))
                self.trace.append(f"{checker} looks into {subject}'s karma.")
        forgers = [slot for slot in self.living() if len(self.tally.targets_of(slot)) > 1]
        for slot in forgers:
            seats[slot].items.remove("Document Forgery")
            self.trace.append(f"{self.roster.name(slot)} spends a Document Forgery.")
        if verdict.eliminated is None:
            return super().eliminate(verdict)
        lynched = self._lynched(verdict.eliminated, forgers)
        # Someone who helps lynch both kinds of player in one day ends up neutral.
        for slot in sorted(lynched, key=lambda slot: seats[slot].role != "Mafioso"):
            self._lynch(slot)
        return [Death(slot, "eliminated", self.plan.name) for slot in lynched]

    def _lynched(self, first: Slot, forgers: Sequence[Slot]) -> list[Slot]:
        """Where Forgery means two lynches, a clear runner-up goes too if a forger voted for both."""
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
        for voter in voters:
            self.state.seats[voter].good_karma = victim.role == "Mafioso"
        karma = "good" if victim.role == "Mafioso" else "neutral"
        names = ", ".join(map(self.roster.name, voters))
        self.trace.append(f"{self.roster.name(slot)} is eliminated by {names}. The voters' karma is now {karma}.")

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
            self.trace.append(f"{name(bomb.planter)}'s bomb kills {name(shooter)}, who draws on {name(target)}.")
        # This takes the place of the ordinary receipt, which would offer a change of mind.
        view = {"target": name(target), "landed": not bombs}
        self.say(f"receipt {shooter}", Event("result", To(shooter), "Your shot", "karma/shot", view))
        if bombs:
            self.strike_down(f"shot {key}", Death(shooter, "killed", self.plan.name))
            return
        town.seats[shooter].become("Suspect")
        self.trace.append(f"{name(shooter)} shoots {name(target)} by day, and becomes a Suspect.")
        self.shooter = shooter
        self.strike_down(f"shot {key}", Death(target, "killed", self.plan.name))
        self.shooter = None
