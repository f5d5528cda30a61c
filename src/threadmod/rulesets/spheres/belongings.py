"""Hats, fruit and abilities changing hands, by actions and by rulings, and the PMs that say so."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from threadmod.engine import Event, Rest, Ruling, Slot, ruling
from threadmod.errors import Problem
from threadmod.mafia.abilities import Order
from threadmod.mafia.resolver import NightPlayer, Resolution
from threadmod.mafia.rulings import InGame, name_among
from threadmod.mafia.state import Death
from threadmod.mafia.village.rules import VillagePhase
from threadmod.rulesets.spheres.designs import Workshop, read_workshop
from threadmod.rulesets.spheres.effects import SpheresResolution
from threadmod.rulesets.spheres.options import SpheresOptions
from threadmod.rulesets.spheres.state import Spheres
from threadmod.rulesets.spheres.views import Delivery


class Belongings(VillagePhase):
    state: Spheres
    options: SpheresOptions

    @cached_property
    def workshop(self) -> Workshop:
        return read_workshop(self.options, self.roster)

    @cached_property
    def deliveries(self) -> defaultdict[Slot, Delivery]:
        return defaultdict(Delivery)

    def last_pms(self, deaths: Sequence[Death]) -> Sequence[Event]:
        return [*self.delivered([death.slot for death in deaths]).values(), *super().last_pms(deaths)]

    def resolution(self, players: Mapping[Slot, NightPlayer]) -> SpheresResolution:
        return SpheresResolution(players, self.options.night_rules(), self.state, self.dice)

    def resolve(self, orders: Sequence[Order]) -> Resolution:
        done = super().resolve(orders)
        assert isinstance(done, SpheresResolution)
        for hat, slot in sorted(done.hats.items()):
            self._move_hat(hat, slot)
        for slot, fruit in done.fruit:
            self._give_fruit(slot, fruit)
        for slot, name in done.grants:
            if name not in self.workshop.grants:
                raise Problem(f"rules.grants: {name!r} has been granted, and is no longer listed.")
            self._grant(slot, name)
        return done

    def delivered(self, dead: Collection[Slot] = ()) -> dict[Slot, Event]:
        """A PM for each player whose belongings have changed since the last call."""
        deliveries = sorted(self.deliveries.items())
        self.deliveries.clear()
        living = [slot for slot in self.living() if slot not in dead]
        return {slot: each.as_pm(slot, self.plan.name, self.workshop) for slot, each in deliveries if slot in living}

    def deliver_now(self, key: str) -> None:
        for slot, event in self.delivered().items():
            self.say(f"{key} delivery {slot}", event)

    def _move_hat(self, hat: str, to: Slot | None) -> None:
        if (wearer := self.state.wearer(hat)) is not None:
            self.deliveries[wearer].lost.append(hat)
        if to is not None:
            self.deliveries[to].hats.append(hat)
        self.state.move_hat(hat, self.workshop.hat_abilities(hat), to)

    def _give_fruit(self, slot: Slot, fruit: str) -> None:
        self.state.sheets[slot].fruit.append(fruit)
        self.deliveries[slot].fruit.append(fruit)

    def _grant(self, slot: Slot, name: str) -> None:
        self.state.grant(slot, [self.workshop.grants[name]])
        self.deliveries[slot].abilities.append(self.workshop.grants[name])

    @ruling("Give one of `rules.grants`, in place of any ability of the same name.")
    def rule_grant(self, made: Ruling, player: InGame, ability: Rest) -> None:
        is_mafia = self.state.roles()[player].side == "mafia"
        allowed = [name for name, each in self.workshop.grants.items() if is_mafia or not each.team]
        self._grant(player, name_among(ability, allowed, "What they can be granted from rules.grants"))
        self.deliver_now(made.key)

    @ruling("Take an ability away.")
    def rule_revoke(self, made: Ruling, player: InGame, ability: Rest) -> None:
        name = name_among(ability, [each.name for each in self.state.roles()[player].abilities], "Their abilities")
        self.state.revoke(player, [name])
        self.deliveries[player].lost.append(name)
        self.deliver_now(made.key)

    @ruling("Move one of `rules.hats` to a player, or give them a fruit.")
    def rule_give(self, made: Ruling, player: InGame, item: Rest) -> None:
        hat = next((name for name in self.workshop.hats if name.casefold() == item.casefold()), None)
        if hat in self.state.sheets[player].hats:
            raise Problem(f"{self.roster.name(player)} has that hat already.")
        if hat:
            self._move_hat(hat, player)
        else:
            self._give_fruit(player, item)
        self.deliver_now(made.key)

    @ruling("Take a hat or a fruit out of the game.")
    def rule_take(self, made: Ruling, player: InGame, item: Rest) -> None:
        sheet = self.state.sheets[player]
        held = name_among(item, [*sheet.hats, *sheet.fruit], "Their hats and fruit")
        if held in sheet.hats:
            self._move_hat(held, None)
        else:
            sheet.fruit.remove(held)
            self.deliveries[player].lost.append(held)
        self.deliver_now(made.key)
