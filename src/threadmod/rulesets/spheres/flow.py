"""What every phase has in common once the roles are out: items, grants, and a moderator who declares the end."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from threadmod.engine import Choice, Event, Plan, Post, Ruling, Slot
from threadmod.errors import Problem
from threadmod.mafia import rulings
from threadmod.mafia.abilities import Order
from threadmod.mafia.resolver import Player, Resolution
from threadmod.mafia.village.flow import VillagePhase
from threadmod.mafia.village.state import Death
from threadmod.mafia.village.winning import Ending
from threadmod.rulesets.spheres import standing, views
from threadmod.rulesets.spheres.designs import Workshop, read_workshop
from threadmod.rulesets.spheres.effects import SpheresResolution
from threadmod.rulesets.spheres.options import Options
from threadmod.rulesets.spheres.state import Spheres
from threadmod.rulesets.spheres.views import Delivery

SPHERES_RULINGS = {
    "role PLAYER": "Give a player their design as the game file now has it, with all its shots, and send its PM.",
    "grant PLAYER ABILITY": "Give one of `rules.grants`, in place of any ability of the same name.",
    "revoke PLAYER ABILITY": "Take an ability away.",
    "give PLAYER ITEM": "Move one of `rules.hats` to a player, or give them a fruit.",
    "take PLAYER ITEM": "Take a hat or a fruit out of the game.",
    "won PLAYER": "Record that a player, dead or alive, has met a win condition of their own. The game goes on.",
}
_EDITED_OUT = re.compile(r"\W*(?:(?:snip\w*|edit\w*|removed?|deleted?|redacted|nvm|oops|sorry|out|post)\W*){0,4}")
_PLAY_ON, _DRAW = "play on", "A draw"


class SpheresPhase(VillagePhase):
    state: Spheres
    options: Options
    result_template = "spheres/result"

    def take_stock(self) -> None:
        """For `__init__`."""
        self.alive_before = self.state.living()
        self.deliveries: defaultdict[Slot, Delivery] = defaultdict(Delivery)

    @cached_property
    def workshop(self) -> Workshop:
        return read_workshop(self.options, self.roster)

    def plan_for(self, kind: str, number: int) -> Plan:
        return replace(super().plan_for(kind, number), soft=kind == "Day" and self.options.soft_days)

    def role_pm(self, slot: Slot) -> Event:
        return views.role_pm(self.state, slot, self.roster, self.options, self.workshop)

    def opening(self, plan: Plan, news: dict[str, Any]) -> Event:
        post = super().opening(plan, news)
        more = {
            "soft": plan.soft,
            "bold_and_red": self.options.bold_and_red,
            "everyone": self.options.wait_for == "everyone",
        }
        return replace(post, template="spheres/opening", view=post.view | more)

    def flag(self, post: Post, when: str) -> None:
        """Talk stops at the hammer, but whoever does may edit the post out."""
        if post.slot is None:
            return
        self.read_as(post, f"Not counted: it came {when}.")
        if not _EDITED_OUT.fullmatch(post.text.plain.lower()[:100]):
            text = f"Post {post.number}. Nothing in it counts, and they may edit it out.\n\n{post.text.said[:500]}"
            self.tell_moderator(f"talk {post.slot}", f"{post.author} posted {when}", text)

    # Things changing hands.

    def resolution(self, players: Mapping[Slot, Player]) -> Resolution:
        return SpheresResolution(players, self.options.night_rules(), self.state)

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

    # Rulings.

    def on_ruling(self, ruling: Ruling) -> None:
        if not rulings.is_among(ruling, SPHERES_RULINGS):
            super().on_ruling(ruling)
        elif ruling.verb == "won":
            self.state.sheets[self.roster.find(ruling.text)].has_won = True
        elif ruling.verb == "role":
            self._redesign(ruling)
        else:
            self._rule_on_belongings(ruling.verb, self.ruled_on(ruling), " ".join(ruling.words[1:]))
            self.deliver_now(ruling.key)

    def _redesign(self, ruling: Ruling) -> None:
        slot = self.ruled_on(ruling)
        if len(ruling.words) > 1 or slot not in self.workshop.designs:
            raise Problem("Change the player's role under rules.designs, then write: role PLAYER.")
        self.workshop.cast(self.state, slot)
        self.state.seats[slot].used, self.state.seats[slot].vests_lost = {}, 0
        self.seats_changed()
        self.say(ruling.key, self.role_pm(slot))

    def _rule_on_belongings(self, verb: str, slot: Slot, written: str) -> None:
        sheet, role = self.state.sheets[slot], self.state.roles()[slot]
        if verb == "grant":
            allowed = [name for name, each in self.workshop.grants.items() if role.side == "mafia" or not each.team]
            self._grant(slot, _one_of(written, allowed, "What they can be granted from rules.grants"))
        elif verb == "revoke":
            name = _one_of(written, [ability.name for ability in role.abilities], "Their abilities")
            self.state.revoke(slot, [name])
            self.deliveries[slot].lost.append(name)
        elif verb == "take":
            item = _one_of(written, [*sheet.hats, *sheet.fruit], "Their hats and fruit")
            if item in sheet.hats:
                self._move_hat(item, None)
            else:
                sheet.fruit.remove(item)
                self.deliveries[slot].lost.append(item)
        elif hat := next((name for name in self.workshop.hats if name.casefold() == written.casefold()), None):
            if hat in sheet.hats:
                raise Problem(f"{self.roster.name(slot)} has that hat already.")
            self._move_hat(hat, slot)
        else:
            self._give_fruit(slot, written)

    # The end of the game.

    def ending(self) -> None:
        return None

    def declared(self, result: str) -> Ending:
        """The winners are the faction named, and whoever has met a condition of their own."""
        for name, members in standing.factions(self.state, self.roster).items():
            if result.casefold().rstrip(".") in (name.casefold(), f"{name} wins".casefold()):
                return Ending(f"{name} wins", members)
        return Ending("Town wins" if result == "Town" else result.rstrip("."), [])

    def final_word(self) -> Ending | None:
        ended = self.ruled_ending or self._asked_ending()
        own = [slot for slot, sheet in enumerate(self.state.sheets) if sheet.has_won]
        return ended and Ending(ended.result, sorted({*ended.winners, *own}))

    def _asked_ending(self) -> Ending | None:
        claims, living = standing.claims(self.state, self.roster), self.state.living()
        if not claims or living == self.alive_before:
            return None
        choices = [*(Choice(name, f"{name} wins") for name in claims), Choice(_DRAW, _DRAW)]
        choices += [Choice(_PLAY_ON, "Play on")] * bool(living)
        text = f"{' '.join(claims.values())} Is the game over? You may type the result in your own words."
        conditions = [
            f"{self.roster.name(slot)}: {condition}"
            for slot, sheet in enumerate(self.state.sheets)
            for condition in (sheet.wincon, sheet.second_wincon)
            if condition and not sheet.has_won
        ]
        if conditions:
            text += f" First enter `won PLAYER` for any of these that is met. {' '.join(conditions)}"
        answer = self.ask(f"ending with {living}", text, choices, in_words=True)
        return None if answer in (None, _PLAY_ON) else self.declared(str(answer))

    def last_pms(self, deaths: Sequence[Death]) -> Sequence[Event]:
        return list(self.delivered([death.slot for death in deaths]).values())

    def closing_remarks(self, deaths: Sequence[Death]) -> Sequence[str]:
        fallen = standing.fallen(self.state, self.roster, self.alive_before, [death.slot for death in deaths])
        return [f"That is the end of a faction: {name}." for name in fallen]


def _one_of(written: str, names: Collection[str], what: str) -> str:
    for name in names:
        if name.casefold() == written.casefold():
            return name
    raise Problem(f"There is no {written!r}. {what}: {', '.join(names) or 'none'}.")
