"""The night: actions and purchases, and the dawn that follows from them."""

from collections.abc import Collection, Sequence
from typing import Annotated

from threadmod.engine import Argument, Event, Living, Slot, Table, To, ruling
from threadmod.errors import Problem
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.night import Night, NightOutcome
from threadmod.rulesets.karma import colours
from threadmod.rulesets.karma.announcing import house_rules
from threadmod.rulesets.karma.options import KarmaOptions
from threadmod.rulesets.karma.perks import CHECK, ITEM_ABILITIES, PERKS, ROLES, Perk, one_of
from threadmod.rulesets.karma.resolution import KarmaResolution
from threadmod.rulesets.karma.rules import KarmaPhase
from threadmod.rulesets.karma.shop import Shop, ShopBook
from threadmod.rulesets.karma.state import KarmaTown

_WARES = (*(perk.name for perk in PERKS), "nothing")
Ware = Annotated[str, Argument(lambda _, written: one_of(_WARES, written), "rest", lambda _: _WARES)]


class KarmaNight(KarmaPhase, Night[KarmaTown, KarmaOptions]):
    def __init__(self, state: KarmaTown, table: Table[KarmaOptions]) -> None:
        super().__init__(state, table)
        self.shop = Shop(self)
        self.book = ShopBook(self, self, self.shop)

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        seat = self.state.seats[slot]
        held = [ROLES[seat.role].ability, *map(ITEM_ABILITIES.get, sorted(set(seat.items)))]
        return [ability for ability in held if ability]

    def owing(self) -> Collection[Slot]:
        shoppers = [slot for slot in self.living() if slot not in self.shop.orders and self.shop.on_offer(slot)]
        return sorted({*super().owing(), *shoppers})

    def summary(self) -> Sequence[str]:
        buying = [
            f"{self.roster.name(slot)} buys {perk.name}." for slot, perks in self.shop.orders.items() for perk in perks
        ]
        return [*buying, *super().summary()]

    @ruling("Set tonight's purchase, or `nothing`. The player must be able to buy it.")
    def rule_buy(self, player: Living, perk: Ware) -> None:
        perks = [each for each in PERKS if each.name == perk]
        if why := self.shop.refusal(player, perks):
            raise Problem(f"{self.roster.name(player)} cannot buy {perk} ({why}). Use `points`, `give` or `role`.")
        self.shop.orders[player] = perks
        self.book.settle_doubts(player, ())

    def dawn_pms(self, outcome: NightOutcome) -> Sequence[Event]:
        return () if self.is_decided() else outcome.results

    def outcome(self) -> NightOutcome:
        """After the actions come the deaths, checks, new Suspects, perks and the list, in that order."""
        town, living = self.state, self.living()
        orders = [order for order in self.book.final_orders() if order.targets[0] in living]
        night = KarmaResolution(town, self.roster, self.options)
        night.run(orders)
        self._spend(orders)
        for bomb in night.detonated:
            town.note_detonation(bomb)
        town.bombs = [] if self.options.bombs_last == "night" else night.planted
        deaths = self.toll_of(night)
        self.bury([self.killed(slot) for slot in deaths])
        self._reveal_checks(night)
        found_blue = [subject for _, subject in self.checked if town.seats[subject].revealed == "blue"]
        disgraced = {slot: deed for slot, deed in sorted(night.disgraced.items()) if slot in self.living()}
        for slot, deed in disgraced.items():
            town.seats[slot].become("Suspect")
            self.trace.append(f"{self.roster.name(slot)} {deed}, and becomes a Suspect.")
        bought = {slot: self._deliver(slot) for slot in self.living()}
        self.trace += [f"{self.roster.name(slot)} buys {perk.name}." for slot in bought for perk in bought[slot]]
        for slot in found_blue:
            colours.carry_blue(town.seats[slot])
        colours.draw_up_list(town, self.options)
        self.trace += [
            f"The check on {self.roster.name(subject)} shows {town.seats[subject].shown}."
            for subject in dict.fromkeys(subject for _, subject in self.checked)
        ]
        listed = ", ".join(f"{self.roster.name(slot)} {town.seats[slot].shown}" for slot in self.living())
        self.trace.append(f"The list: {listed or 'nobody is left'}.")
        told = (self._dawn_pm(slot, disgraced.get(slot, ""), bought[slot]) for slot in self.living())
        return NightOutcome(
            deaths=deaths,
            results=[*filter(None, told), *self.results((), deaths)],
            asked=sorted(self.book.doubtful),
            remarks=night.remarks,
        )

    def _spend(self, orders: Sequence[Order]) -> None:
        """An item is spent, and a confirmation counts, even if the action fails."""
        for order in orders:
            seat = self.state.seats[order.actor]
            if order.ability.team:
                seat.confirmations.append(self.plan.number or 0)
            for item, ability in ITEM_ABILITIES.items():
                if order.ability == ability and item in seat.items:
                    seat.items.remove(item)

    def _reveal_checks(self, night: KarmaResolution) -> None:
        town = self.state
        checks = [(checker, subject, False) for checker, subject in town.day_checks]
        checks += [(action.actor, action.targets[0], action.ability != CHECK) for action in night.checks]
        town.day_checks = []
        for checker, subject, interrogated in checks:
            if subject in self.living():
                colours.reveal(town.seats[subject], self.options, interrogated=interrogated)
                self.checked = [*self.checked, (checker, subject)]

    def _deliver(self, slot: Slot) -> list[Perk]:
        seat, perks = self.state.seats[slot], self.shop.orders.get(slot, [])
        cost = sum(map(self.options.cost, perks))
        if cost > seat.points or seat.role == "Mafioso":  # A ruling has overtaken the order.
            return []
        seat.points -= cost
        for perk in perks:
            seat.become(perk.role or seat.role)
            seat.items += [perk.item] if perk.item else []
        return perks

    def _dawn_pm(self, slot: Slot, deed: str, bought: Sequence[Perk]) -> Event | None:
        seats = self.state.seats
        subjects = sorted({subject for checker, subject in self.checked if checker == slot})
        if slot in self.ruled_results or not (deed or bought or subjects):
            return None
        view = house_rules(self.options) | {
            "checked": [self.listed(subject) for subject in subjects],
            "deed": deed,
            "bought": [{"name": perk.name, "role": perk.role} for perk in bought],
            "points": seats[slot].points,
        }
        return Event("result", To(slot), f"{self.plan.name} result", "karma/dawn", view, in_postgame=False)
