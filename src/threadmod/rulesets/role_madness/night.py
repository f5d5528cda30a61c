"""The night, and the wait for a Zombie's choice."""

import html
from collections import Counter
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from threadmod.engine import Event, Message, Plan, Slot, Table
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.night import Night, NightOutcome, Twilight
from threadmod.mafia.orders.book import describe
from threadmod.rulesets.role_madness import broadcasts
from threadmod.rulesets.role_madness.abilities import night_abilities
from threadmod.rulesets.role_madness.dawn import Dawn
from threadmod.rulesets.role_madness.day import broadcast_refusal
from threadmod.rulesets.role_madness.effects import MadResolution
from threadmod.rulesets.role_madness.options import MadnessOptions
from threadmod.rulesets.role_madness.powers import BROADCASTER
from threadmod.rulesets.role_madness.rulings import MadnessPhase
from threadmod.rulesets.role_madness.state import Madness

_BITE = Ability(name="kill", effects=("kill",), verbs=("bite", "eat", "zombie"))


class MadnessNight(MadnessPhase, Night[Madness, MadnessOptions]):
    """A Profession, an Active Trait and the Mafia's kill may all be used on one night."""

    def __init__(self, state: Madness, table: Table[MadnessOptions]) -> None:
        super().__init__(state, table)
        self.ends_early = self.options.fast_nights
        self._gained: list[Slot] = []  # Who has a power at dawn that they lacked at nightfall.

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        return night_abilities(self.state, self.options, slot)

    def unavailable(self, slot: Slot, ability: Ability) -> str:
        if self.state.seats[slot].abducted:
            return "nobody can act while abducted"
        return ability.limit_reached(self.state.number, ())

    def refusal(self, order: Order) -> str:
        within_reach = self.state.within_reach(self.options)
        return "" if all(slot in within_reach for slot in order.targets) else "the abducted cannot be targeted"

    def partners(self, slot: Slot) -> Collection[Slot]:
        return () if self.state.seats[slot].abducted else super().partners(slot)

    def on_message(self, message: Message) -> None:
        """The words of a broadcast sent too early must not be read as orders."""
        seat = self.state.seats[message.slot]
        may_broadcast = seat.alive and BROADCASTER in seat.powers and message.chat is None
        if may_broadcast and (request := broadcasts.request_in(message)):
            self.read_as(message, "A broadcast, refused because it is night. Only what comes before it is read.")
            self.say(f"broadcast refused {message.slot}", broadcast_refusal(message.slot, "night"))
            message = replace(message, html=html.escape(request.before).replace("\n", "<br>"), subject="")
        super().on_message(message)

    def outcome(self) -> NightOutcome:
        """Resolve the night as far as any Zombie's choice."""
        game, at_nightfall = self.state, self.state.living()
        held = [Counter(seat.powers) for seat in game.seats]
        night = MadResolution(game, self.roster, self.options)
        night.run(self._final_orders(night.trace))
        self.trace += night.trace
        reports = Dawn(night, self.lives).run()
        self.trace += [] if self.trace else ["Nobody acts."]
        self._gained = [slot for slot in game.living() if Counter(game.seats[slot].powers) - held[slot]]
        deaths = [slot for slot in at_nightfall if not game.seats[slot].alive]
        results = self.results(reports, deaths)
        return NightOutcome(deaths=deaths, results=results, asked=self.book.doubtful, remarks=night.remarks)

    def dawn_pms(self, outcome: NightOutcome) -> Sequence[Event]:
        return [*outcome.results, *map(self.role_pm, self._gained)]

    def _final_orders(self, trace: list[str]) -> list[Order]:
        """A ruling may have overtaken an order, and a cloned Mafioso cannot lend a partner their second kill."""
        living, kept = self.living(), list[Order]()
        for order in self.book.final_orders():
            uses = sum((each.actor, each.ability.name) == (order.actor, order.ability.name) for each in kept)
            if all(slot in living for slot in order.targets) and uses < order.ability.per_phase:
                kept.append(order)
            else:
                trace.append(
                    f"{describe(order, self.roster)} is dropped: its target is out, or it is one use too many."
                )
        return kept


class ZombieTwilight(MadnessPhase, Twilight[Madness, MadnessOptions]):
    """A Zombie who is removed takes a living player of their choice along. Nothing can stop that kill."""

    def living(self) -> Collection[Slot]:
        """As far as the thread knows."""
        return self.state.as_announced().living()

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        return [_BITE] if slot in self.state.zombies else []

    def refusal(self, order: Order) -> str:
        return "" if order.targets[0] in self.state.within_reach(self.options) else "that player is out of reach"

    def on_message(self, message: Message) -> None:
        if message.slot in self.state.zombies:
            super().on_message(message)

    def following(self) -> Plan:
        return self.state.after_twilight or super().following()

    def outcome(self) -> NightOutcome:
        game, lives = self.state, self.lives
        chosen = {order.actor: order.targets[0] for order in self.book.final_orders()}
        victims, zombies, game.zombies = game.within_reach(self.options), game.zombies, []
        for zombie in sorted(zombies) if victims else ():
            if zombie not in chosen:
                chosen[zombie] = self.dice.of("zombie", zombie).pick(victims)
                lives.trace.append(f"{self.roster.name(zombie)} chose nobody, so the dice choose.")
            lives.bite(zombie, chosen[zombie])
        return NightOutcome(deaths=(), results=self.results([]))
