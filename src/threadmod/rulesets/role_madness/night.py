"""The night, and the wait for a Zombie's choice."""

import html
from collections import Counter
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from threadmod.engine import Closing, Message, Slot, Table
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.night import Night, Twilight
from threadmod.mafia.orders.book import describe
from threadmod.mafia.rule_set import Outcome
from threadmod.rulesets.role_madness import announcing, broadcasts
from threadmod.rulesets.role_madness.book import MadnessBook
from threadmod.rulesets.role_madness.dawn import Dawn
from threadmod.rulesets.role_madness.day import broadcast_refusal
from threadmod.rulesets.role_madness.effects import MadResolution
from threadmod.rulesets.role_madness.flow import MadnessPhase
from threadmod.rulesets.role_madness.options import Options
from threadmod.rulesets.role_madness.powers import BROADCASTER, MAFIA_KILL
from threadmod.rulesets.role_madness.state import Madness

_MAFIA_VERBS = ("nightkill", "nk", "mafia kill", "mafiakill", "mk", "factional", "factional kill", "faction kill")
_PROFESSION_VERBS = ("my profession", "profession on")
_TRAIT_VERBS = ("my trait", "my active", "trait on")
_BITE = Ability(name="kill", effects=("kill",), verbs=("bite", "eat", "zombie"))


class MadnessNight(MadnessPhase, Night[Madness, Options]):
    """A Profession, an Active Trait and the Mafia's kill may all be used on one night."""

    result_template = "role-madness/result"

    def __init__(self, state: Madness, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.book = MadnessBook(self, self)
        self.ends_early = self.options.fast_nights

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        """With a clone they can "use any of their abilities twice", once-per-game ones included."""
        seat, powers = self.state.seats[slot], self.options.powers
        bodies, selves = 1 + len(seat.clones), [action.lower() for action in self.options.self_targets]
        abilities = [
            Ability(
                name=power.action,
                effects=(power.effect,),
                targets=2 if power.effect == "swap" else 1,
                verbs=(*power.verbs, *(_TRAIT_VERBS if power.is_trait else _PROFESSION_VERBS)),
                shots=None if name in seat.powers else 0,
                per_phase=max(seat.powers.count(name), 1) * bodies,
                self_target=power.action.lower() in selves,
            )
            for name in dict.fromkeys([*seat.powers, *seat.spent])
            if (power := powers[name]).action and power.effect
        ]
        if powers[seat.profession].kind == "mafia":
            kill = Ability(name=MAFIA_KILL, effects=("kill",), verbs=_MAFIA_VERBS, team=True)
            tags = () if self.options.mafia_kill_blocked else ("unblockable",)
            uses = bodies if self.options.mafia_kill_doubled else 1
            abilities.append(replace(kill, tags=tags, per_phase=uses, self_target=MAFIA_KILL in selves))
        return abilities

    def unavailable(self, slot: Slot, ability: Ability) -> str:
        if self.state.seats[slot].abducted:
            return "nobody can act while abducted"
        return ability.limit_reached(self.state.number, ())

    def refusal(self, order: Order) -> str:
        within_reach = self.state.within_reach(self.options)
        return "" if all(slot in within_reach for slot in order.targets) else "the abducted cannot be targeted"

    def partners(self, slot: Slot) -> Collection[Slot]:
        mafia = self.state.on_side("mafia", self.options)
        has_a_say = slot in mafia and not self.state.seats[slot].abducted
        return [other for other in mafia if other != slot] if has_a_say else []

    def takes_orders_in(self, chat: str, slot: Slot) -> bool:
        is_mafia = slot in self.state.on_side("mafia", self.options)
        return is_mafia and chat.casefold() == announcing.MAFIA_CHAT.casefold()

    def summary(self) -> Sequence[str]:
        return [*super().summary(), *self.holdings()]

    def on_message(self, message: Message) -> None:
        """The words of a broadcast sent too early must not be read as orders."""
        seat = self.state.seats[message.slot]
        may_broadcast = seat.alive and BROADCASTER in seat.powers and message.chat is None
        if may_broadcast and (request := broadcasts.request_in(message)):
            self.read_as(message, "A broadcast, refused because it is night. Only what comes before it is read.")
            self.say(f"broadcast refused {message.slot}", broadcast_refusal(message.slot, "night"))
            message = replace(message, html=html.escape(request.before).replace("\n", "<br>"), subject="")
        super().on_message(message)

    def outcome(self) -> Outcome:
        """Resolve the night as far as any Zombie's choice."""
        game, lives, at_nightfall = self.state, self.lives(), self.state.living()
        night = MadResolution(game, self.roster, self.options)
        night.run(self._final_orders(night.trace))
        reports = Dawn(night, lives).run()
        deaths = [slot for slot in at_nightfall if not game.seats[slot].alive]
        return Outcome(
            deaths=deaths,
            results=self.results(reports, deaths),
            asked=sorted(self.book.doubtful),
            trace=[*night.trace, *lives.trace] or ["Nobody acts."],
            remarks=night.remarks,
        )

    def close(self) -> Closing[Madness]:
        lives = self.lives()
        if self.ending():
            return self.go_on(lives)
        game = self.state
        held = [Counter(seat.powers) for seat in game.seats]
        outcome = self.outcome()
        lives.trace += outcome.trace
        gained = [slot for slot in game.living() if Counter(game.seats[slot].powers) - held[slot]]
        roles = [announcing.role_pm(game, slot, self.roster, self.options, changed=True) for slot in gained]
        return self.go_on(lives, [*outcome.results, *roles], outcome.remarks)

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


class ZombieTwilight(MadnessPhase, Twilight[Madness, Options]):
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

    def close(self) -> Closing[Madness]:
        game, lives = self.state, self.lives()
        chosen = {order.actor: order.targets[0] for order in self.book.final_orders()}
        victims, zombies, game.zombies = game.within_reach(self.options), game.zombies, []
        for zombie in sorted(zombies) if victims and not self.ruled_ending else ():
            if zombie not in chosen:
                chosen[zombie] = self.dice.of("zombie", zombie).pick(victims)
                lives.trace.append(f"{self.roster.name(zombie)} chose nobody, so the dice choose.")
            lives.bite(zombie, chosen[zombie])
        return self.go_on(lives, self.results([]))
