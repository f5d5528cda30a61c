"""The four phases: confirmation, day, twilight and night."""

from collections.abc import Collection, Sequence
from itertools import permutations

from msgspec.structs import replace

from threadmod.engine import Choice, Closing, Event, Message, Plan, Slot, Table, To
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.confirmation import Confirmation
from threadmod.mafia.day import Modifiers, Verdict
from threadmod.mafia.elimination import MafiaDay
from threadmod.mafia.manual_orders import ManualOrders
from threadmod.mafia.night import Night, NightOutcome, Twilight
from threadmod.mafia.normal.orders import Letters, compelled, takes_standing_list
from threadmod.mafia.resolver import NightPlayer, Report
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
        takes_standing_list(self, message, alone=False)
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
        traits = {slot: self.state.traits(slot) for slot in self.state.roles()}
        weights = {slot: votes for slot in traits if (votes := self.state.vote_weight(slot)) != 1}
        shifts = {slot: ("loved" in traits[slot]) - ("hated" in traits[slot]) for slot in traits}
        self.modify(Modifiers(weights=weights, shifts=shifts), secret=True)

    def eliminate(self, verdict: Verdict) -> Sequence[Death]:
        """Without the roles, only the moderator knows whether the vote kills."""
        slot = verdict.eliminated
        if slot is None or self.state.roles() or self.ruled_verdict:
            return super().eliminate(verdict)
        text = f"The vote falls on {self.roster.name(slot)}. Are they out? Type their flip to have it announced."
        out = "They are out" if self.usual_flip(slot) or self.shows_role_pm(slot) else "They are out, with no flip"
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
        self._letters = Letters(self, self.book)

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        return self.state.seats[slot].abilities("night")

    def unavailable(self, slot: Slot, ability: Ability) -> str:
        """A special form of the player's own ability is under that one's limits too."""
        seat = self.state.seats[slot]
        base = [each for each in seat.abilities("night") if each.name == ability.variant_of and not each.team]
        whys = (each.limit_reached(self._number, seat.used.get(each.name, ())) for each in (ability, *base))
        return next(filter(None, whys), "")

    def refusal(self, order: Order) -> str:
        return self.state.refuses(order, self._number) or self._letters.refusal(order)

    def clash(self, one: Order, other: Order) -> bool:
        """One ability of a player's own a night, and the team's kill besides if the game allows it."""
        if not self.state.share_an_action(one, other):
            return False
        with_plain_kill = any(order.ability.team and not order.ability.variant_of for order in (one, other))
        return not (with_plain_kill and self.options.act_and_kill and "one action" not in self.state.traits(one.actor))

    def partners(self, slot: Slot) -> Collection[Slot]:
        return self.state.partners(slot)

    def takes_orders_in(self, chat: str, slot: Slot) -> bool:
        role = self.state.seats[slot].role
        return role is not None and role.side == "mafia" and chat.casefold() == role.team.casefold()

    def on_message(self, message: Message) -> None:
        if self.state.roles() and message.slot in self.living() and not takes_standing_list(self, message):
            self._letters.read(message)
            self.end_if_complete()

    def strike_down(self, key: str, death: Death) -> None:
        """Whoever is left with an order that can no longer be carried out is told, in time to send another."""
        lapsing = [
            (held, placed.sender, order)
            for held, placed in self.book.placed.items()
            for order in placed.orders
            if death.slot in order.targets * (not order.ability.dead_targets) or death.slot == order.actor
        ]
        for held, _, order in lapsing:
            if death.slot == order.actor:
                self.book.placed.pop(held, None)
        super().strike_down(key, death)
        for _, sender, order in [] if self.is_decided() else lapsing:
            view = {"ability": order.ability.name, "player": self.roster.name(death.slot), "phase": self.plan.name}
            for slot in {sender, *(self.partners(sender) if order.ability.team else ())} & set(self.living()):
                self.say(f"{key} lapsed {slot}", Event("notice", To(slot), "Your order", "daynight/lapsed", view))

    def outcome(self) -> NightOutcome:
        living, orders = self.living(), self.book.final_orders()
        due = [each for each in self.state.put_off if each.actor in living and self.plan.kind == "Night"]
        lapsed = [o for o in (*orders, *due) if not (o.ability.dead_targets or set(o.targets) <= set(living))]
        orders, due = ([each for each in sent if each not in lapsed] for sent in (orders, due))
        idle = self._compel(orders)
        manual = ManualOrders(self, [*self._letters.enclosed(orders), *due])
        night = self.resolve(manual.orders)
        for order in lapsed:
            if any(night.rules.effects[name].reports for name in order.ability.effects):
                night.reports.append(Report(to=order.actor, kind="no result", about=order.targets[0]))
        deaths = self.toll_of(night)
        return NightOutcome(
            deaths=deaths,
            results=self.results([*night.reports, *manual.reports(night)], deaths),
            asked=sorted({*self.book.doubtful, *idle, *(order.actor for order in manual.unanswered)}),
            remarks=night.remarks,
        )

    def _compel(self, orders: list[Order]) -> list[Slot]:
        """Add an order for each Compulsive player who has none, and return those who are still without one."""
        living, idle = self.living(), []
        for slot, ability in [(actor, each) for actor in living for each in self.book.usable(actor)]:
            has_acted = any(
                o.actor == slot and (o.ability == ability or self.clash(o, Order(slot, ability))) for o in orders
            )
            if "compulsive" in ability.tags and not has_acted and slot not in self.book.doubtful:
                others = [other for other in living if other != slot]
                tried = (Order(slot, ability, targets) for targets in permutations(others, ability.targets))
                legal = [order for order in tried if not self.refusal(order)]
                order = compelled(self, slot, ability, legal) if legal else None
                orders += [order] if order else []
                idle += [slot] if legal and not order else []
        return idle

    def player_at(self, slot: Slot) -> NightPlayer:
        seat, player = self.state.seats[slot], super().player_at(slot)
        if (role := self.state.working_role(slot)) is None:
            return player
        return replace(
            player,
            traits=player.traits | role.traits_on(self._number) - {"armed"},
            vests=role.vests - seat.vests_lost,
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
