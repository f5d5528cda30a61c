"""The four phases: confirmation, day, twilight and night."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from threadmod.engine import Choice, Closing, Event, Message, Plan, Slot, Table, To
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.confirmation import Confirmation
from threadmod.mafia.day import Modifiers, Verdict
from threadmod.mafia.elimination import MafiaDay
from threadmod.mafia.manual_orders import ManualOrders
from threadmod.mafia.night import Night, NightOutcome, Twilight
from threadmod.mafia.resolver import NightPlayer
from threadmod.mafia.roles import RolePerk
from threadmod.mafia.state import Death
from threadmod.mafia.village.day_actions import DayActions
from threadmod.mafia.village.options import VillageOptions
from threadmod.mafia.village.perk_choice import PerkChoice
from threadmod.mafia.village.rules import VillagePhase
from threadmod.mafia.village.state import Village
from threadmod.orders import read


class VillageConfirmation(VillagePhase, Confirmation[Village, VillageOptions]):
    """Also takes the choices that some roles make before the game."""

    def __init__(self, state: Village, table: Table[VillageOptions]) -> None:
        super().__init__(state, table)
        self._offered = {slot: role.perks for slot, role in state.roles().items() if role.perks}
        self._chosen: dict[Slot, RolePerk] = {}

    def is_ready(self) -> bool:
        return super().is_ready() and self._offered.keys() <= self._chosen.keys()

    def owing(self) -> Collection[Slot]:
        return sorted({*super().owing(), *(self._offered.keys() - self._chosen.keys())})

    def on_message(self, message: Message) -> None:
        if message.chat is None and (perk := self._perk_in(message)):
            self._chosen[message.slot] = perk
            self.read_as(message, f"Chooses {perk.name}.")
            receipt = Event("receipt", To(message.slot), "Your choice", "daynight/perk", {"perk": perk.name})
            self.say(f"receipt {message.slot}", receipt)
        super().on_message(message)

    def close(self) -> Closing[Village]:
        for slot, perks in self._offered.items():
            perk = self._chosen.get(slot, perks[0])
            self.state.seats[slot].role = self.state.roles()[slot].with_perk(perk)
            self.trace.append(f"{self.roster.name(slot)} {'chose' if slot in self._chosen else 'gets'} {perk.name}.")
        return super().close()

    def _perk_in(self, message: Message) -> RolePerk | None:
        perks = self._offered.get(message.slot, ())
        reading = read(message.text, PerkChoice(perks)) if perks else None
        if not reading or not (reading.orders or reading.withdrawn or reading.doubt):
            return None
        if len(reading.orders) == 1 and not reading.doubt:
            self.withdraw(("perk", message.slot))
            return reading.orders[0]
        choices = [*(Choice(perk.name, perk.name) for perk in perks), Choice("none", "They have not chosen yet")]
        answer = self.ask(message, f"What has {message.author} chosen?", choices, topic=("perk", message.slot))
        return next((perk for perk in perks if perk.name == answer), None)


class VillageDay(DayActions, MafiaDay[Village, VillageOptions]):
    def seats_changed(self) -> None:
        super().seats_changed()
        traits = {slot: role.traits for slot, role in self.state.roles().items()}
        weights = {slot: 2 for slot in traits if "double voter" in traits[slot]}
        shifts = {slot: ("loved" in traits[slot]) - ("hated" in traits[slot]) for slot in traits}
        self.modify(Modifiers(weights=weights, shifts=shifts), secret=True)

    def eliminate(self, verdict: Verdict) -> Sequence[Death]:
        """Without the roles, only the moderator knows whether the vote kills."""
        slot = verdict.eliminated
        if slot is None or self.state.roles() or self.ruled_verdict:
            return super().eliminate(verdict)
        text = f"The vote falls on {self.roster.name(slot)}. Are they out? Type their flip to have it announced."
        out = "They are out" if self.usual_flip(slot) or self.flipped_role_pm(slot) else "They are out, with no flip"
        choices = [Choice("out", out), Choice("in", "They stay in the game")]
        answer = self.ask(f"eliminate {slot}", text, choices, in_words=True)
        if answer is None or answer == "in":
            return super().eliminate(replace(verdict, eliminated=None))
        return [replace(death, flip="" if answer == "out" else answer) for death in super().eliminate(verdict)]


class VillageNight(VillagePhase, Night[Village, VillageOptions]):
    def __init__(self, state: Village, table: Table[VillageOptions]) -> None:
        super().__init__(state, table)
        self.ends_early = self.ends_early or (self.options.fast_nights and bool(state.roles()))
        self._number = self.plan.number or 0

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        return self.state.seats[slot].abilities("night")

    def unavailable(self, slot: Slot, ability: Ability) -> str:
        return ability.limit_reached(self._number, self.state.seats[slot].used.get(ability.name, ()))

    def clash(self, one: Order, other: Order) -> bool:
        """One ability of a player's own a night, and the team's kill besides if the game allows it."""
        if not self.state.share_an_action(one, other):
            return False
        with_plain_kill = any(order.ability.team and not order.ability.variant_of for order in (one, other))
        return not (with_plain_kill and self.options.act_and_kill)

    def partners(self, slot: Slot) -> Collection[Slot]:
        return self.state.partners(slot)

    def takes_orders_in(self, chat: str, slot: Slot) -> bool:
        role = self.state.seats[slot].role
        return role is not None and role.side == "mafia" and chat.casefold() == role.team.casefold()

    def on_message(self, message: Message) -> None:
        if self.state.roles():
            super().on_message(message)

    def outcome(self) -> NightOutcome:
        manual = ManualOrders(self, self._final_orders())
        night = self.resolve(manual.orders)
        deaths = self.ruled_deaths(night.deaths)
        self.trace += [*night.trace, *self.fates_in_words()] or ["Nobody acts."]
        return NightOutcome(
            deaths=deaths,
            results=self.results([*night.reports, *manual.reports(night)], deaths),
            asked=sorted({*self.book.doubtful, *(order.actor for order in manual.unanswered)}),
            remarks=night.remarks,
        )

    def _final_orders(self) -> list[Order]:
        living = self.living()
        orders = self.book.final_orders()
        return [each for each in orders if each.ability.dead_targets or all(slot in living for slot in each.targets)]

    def player_at(self, slot: Slot) -> NightPlayer:
        seat, player = self.state.seats[slot], super().player_at(slot)
        if seat.role is None:
            return player
        return replace(
            player,
            traits=player.traits | seat.role.traits_on(self._number),
            vests=seat.role.vests - seat.vests_lost,
            reflexes=tuple(each for each in seat.abilities("targeted") if not self.unavailable(slot, each)),
        )


class VillageTwilight(VillageNight, Twilight[Village, VillageOptions]):
    """The dying make their last choice. Nothing can prevent what they do."""

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        seat, hows = self.state.seats[slot], [death.how for death in self.state.dying if death.slot == slot]
        abilities = seat.role.abilities if seat.role and slot in self.state.choosing else ()
        return [ability for ability in abilities if ability.when in hows]

    def partners(self, slot: Slot) -> Collection[Slot]:
        return ()

    def on_message(self, message: Message) -> None:
        if message.slot in self.state.choosing:
            super().on_message(message)

    def following(self) -> Plan:
        assert self.state.after_twilight, "set when the game paused"
        return self.state.after_twilight

    def close(self) -> Closing[Village]:
        dying = [death for death in self.state.dying if death.slot in self.living()]
        dying = [death for death in dying if self.fates.get(death.slot, True)]
        outcome = self.outcome()
        struck = [self.killed(slot) for slot in outcome.deaths if all(death.slot != slot for death in dying)]
        after = "night" if self.following().kind == "Day" else "day"
        return self.go_on([*dying, *struck], after=after, first=outcome.results)

    def player_at(self, slot: Slot) -> NightPlayer:
        return VillagePhase.player_at(self, slot)
