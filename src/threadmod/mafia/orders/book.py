"""One phase's orders: reading each PM, refusing what is illegal, asking about what is unclear, and sending receipts."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, Literal, NamedTuple

from threadmod.engine import Choice, Event, Message, Phase, Slot, To
from threadmod.errors import Problem
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.orders.grammar import Actions
from threadmod.mafia.orders.sender import Foreign, Pass, Sender, describe
from threadmod.mafia.orders.team_talk import Talk, is_an_order, talk_in
from threadmod.mafia.state import EarlyOrder
from threadmod.orders import Inbox, Reading, read

__all__ = ["NIGHT_ONLY", "OrderBook", "OrderRules", "Placed", "describe"]

NIGHT_ONLY = "night only"  # The refusal for which an order is offered again at night.
_NO_ACTION = Choice("no action", "No action")


class OrderRules:
    """What a game tells its order book. A `Night` is its own; a day with actions can mix this in too.

    A refusal is a key that templates/daynight/receipt.j2 words, or else a clause of the rule set's own. It goes to the
    sender, so it must rest only on what they know.
    """

    def abilities(self, slot: Slot) -> Sequence[Ability]:
        """What the player knows they have for this kind of phase, spent or not."""
        return ()

    def unavailable(self, slot: Slot, ability: Ability) -> str:
        """A refusal, if the ability cannot be used in this phase on anyone. See `Ability.limit_reached`."""
        return ""

    def refusal(self, order: Order) -> str:
        """A refusal beyond those for the dead, for self-targets and for what is unavailable."""
        return ""

    def clash(self, one: Order, other: Order) -> bool:
        """Whether one player cannot perform both."""
        return False

    def partners(self, slot: Slot) -> Collection[Slot]:
        """The others who share the player's team actions."""
        return ()

    def takes_orders_in(self, chat: str, slot: Slot) -> bool:
        return bool(self.partners(slot))


class Placed(NamedTuple):
    sender: Slot
    orders: tuple[Order, ...]  # Empty for a pass.


class OrderBook:
    """The latest valid order for each ability stands. A team's abilities count as one."""

    def __init__(self, phase: Phase[Any, Any], rules: OrderRules) -> None:
        self.placed: dict[Hashable, Placed] = {}  # Oldest first.
        self.doubtful: dict[Slot, set[Hashable]] = {}  # Whose PM awaits a ruling, and which actions it may concern.
        self.night = phase.plan.number if phase.plan.kind == "Night" else None  # A PM for another is asked about.
        self.last_night: Sequence[EarlyOrder] = ()
        self._phase = phase
        self._rules = rules
        self._inbox: Inbox[Any] = Inbox(phase, self.grammar)
        self._talk: dict[Hashable, Talk] = {}  # What each team has said since its order was placed.

    def orders(self) -> list[Order]:
        """What stands, by those still in the game, in the order sent."""
        living = self._phase.living()
        return [order for placed in self.placed.values() for order in placed.orders if order.actor in living]

    def final_orders(self) -> list[Order]:
        """For `close`: the orders, after asking about anything that only matters once no more can come."""
        for key, talk in list(self._talk.items()):
            self._ask_about_talk(talk, self.placed.get(key))
        orders = self.orders()
        for one, other in combinations(list(orders), 2):
            if one in orders and other in orders and self._is_clash(one, other) and self._senders_differ(one, other):
                labels = [describe(order, self._phase.roster) for order in (one, other)]
                text = "Partners gave one player two actions that cannot go together. Which is carried out?"
                answer = self._phase.ask(f"clash {one.actor}", text, sorted(labels))
                orders = [o for o in orders if o not in (one, other) or describe(o, self._phase.roster) == answer]
                if answer is None:
                    self.doubtful.setdefault(one.actor, set())
        return orders

    def usable(self, slot: Slot) -> list[Ability]:
        return [ability for ability in self._rules.abilities(slot) if not self._rules.unavailable(slot, ability)]

    def has_answered(self, slot: Slot) -> bool:
        """Whether the player has given an order or passed, and so has their team."""
        keys = {self._key(slot, ability): ability.team for ability in self.usable(slot)}
        own = [key for key, is_team in keys.items() if not is_team]
        has_acted = not own or any(key in self.placed for key in own) or any(o.actor == slot for o in self.orders())
        return has_acted and all(key in self.placed for key, is_team in keys.items() if is_team)

    def has_room_for(self, order: Order) -> bool:
        """Whether it is legal, and its player has said nothing that it would replace."""
        is_replacing = self._key(order.actor, order.ability) in self.placed or order.actor in self.doubtful
        return not (is_replacing or self._refusal(order) or any(self._is_clash(order, o) for o in self.orders()))

    def read(self, message: Message) -> list[Order]:
        """Take a PM or a post in a private topic, and return the orders that it placed."""
        slot, phase = message.slot, self._phase
        if message.chat is not None and not self._rules.takes_orders_in(message.chat, slot):
            return []
        if message.chat is not None:
            return self._read_chat(message)
        reading = self._inbox.read(message, slot)
        if reading.asks and not reading.doubt:
            phase.tell_moderator(f"question {slot}", f"{message.author} has a question", message.text.said[:1000])
        return self.enter(message, self.settled(message, reading))

    def rule(self, slot: Slot, words: str) -> str:
        """Set an action whatever the rules say of it, and return how it was read. The player is not told."""
        names = ", ".join(ability.name for ability in self._rules.abilities(slot)) or "none"
        hint = f"{self._phase.roster.name(slot)}'s abilities now: {names}."
        try:
            said = self._inbox.typed(slot, words).orders
        except Problem as problem:
            raise Problem(f"{problem} {hint}") from None
        orders, passes = [each for each in said if isinstance(each, Order)], self._passes(slot, said, in_full=True)
        if not (orders or passes):
            raise Problem(f"That gives no order that they can carry out. {hint}")
        self.place(slot, orders, passes)
        return self._in_words(orders, passes)

    def grammar(self, slot: Slot) -> Actions:
        return Actions(self._phase, self.sender(slot))

    def sender(self, slot: Slot) -> Sender:
        rules, living, plan = self._rules, self._phase.living(), self._phase.plan
        partners = [partner for partner in rules.partners(slot) if partner in living]
        shared = [ability for partner in partners for ability in rules.abilities(partner) if ability.team]
        abilities = {ability.name: ability for ability in (*shared, *rules.abilities(slot))}
        return Sender(
            slot=slot,
            abilities=tuple(abilities.values()),
            usable=self.usable(slot),
            performers=partners,
            standing=self._visible_to(slot),
            plan=None if plan.kind == "Night" and self.night is None else plan,
            last_night=[
                Order(slot, abilities[each.ability], each.targets)
                for each in self.last_night
                if each.sender == slot and each.ability in abilities and not abilities[each.ability].team
            ],
        )

    def choices(self, slot: Slot) -> list[Choice]:
        """What the moderator is offered besides the guesses. None, if the player has nothing to order."""
        return [_NO_ACTION] if self.usable(slot) else []

    def settled(self, message: Message, reading: Reading[Any]) -> Reading[Any]:
        """What a message orders, which for a doubtful one is nothing until the moderator has answered."""
        slot, usable = message.slot, self.usable(message.slot)
        if not (choices := self.choices(slot)):
            return Reading() if reading.doubt else reading
        guesses = reading.guesses if any(reading.guesses) else self.grammar(slot).guesses(reading.unread)
        legal = [tuple(guess) for guess in guesses if not any(map(self._refusal, self._acts(guess)))]
        legal.sort(key=lambda guess: not guess)
        hint = f"They can use: {', '.join(ability.name for ability in usable)}." if usable else ""
        offered = replace(reading, guesses=tuple(legal))
        ruled = self._inbox.settle(message, slot, offered, choices=choices, hint=hint, topic=("order", slot))
        if ruled is None:
            concerned = [order.ability for guess in legal for order in self._acts(guess)]
            concerned = concerned if any(legal) else usable
            self.doubtful[slot] = {self._key(slot, ability) for ability in concerned}
        elif reading.doubt:
            self.doubtful.pop(slot, None)
        return ruled or Reading()

    def enter(self, message: Message, reading: Reading[Any]) -> list[Order]:
        """Place what is legal, and tell the sender what stands."""
        slot, orders = message.slot, self._acts(reading.orders)
        if not (orders or self._acts(reading.withdrawn) or any(isinstance(o, Pass | Foreign) for o in reading.orders)):
            return []
        foreign = any(isinstance(each, Foreign) for each in reading.orders)
        refused = {order: why for order in orders if (why := self._refusal(order))}
        for pair in combinations([order for order in orders if order not in refused], 2):
            refused |= dict.fromkeys(pair, "clash") if self._is_clash(*pair) else {}
        accepted = [order for order in orders if order not in refused]
        aims = {(order.ability, order.targets) for order in self._acts(reading.withdrawn)}
        dropped = [order.ability for order in self._visible_to(slot) if (order.ability, order.targets) in aims]
        kept = [o for o in self._visible_to(slot) if o.ability in dropped and (o.ability, o.targets) not in aims]
        accepted += [order for order in kept if all(order.ability != each.ability for each in accepted)]
        passes = [*self._passes(slot, reading.orders), *dropped]
        passes = [each for each in passes if all(each != order.ability for order in accepted)]
        displaced = self.place(slot, accepted, passes)
        self._keep_for_night(slot, [order for order, why in refused.items() if why == NIGHT_ONLY])
        notes = [f"Refused ({why}): {describe(order, self._phase.roster)}." for order, why in refused.items()]
        notes += ["Refused: an action that the sender does not have."] * foreign
        self._phase.read_as(message, " ".join([self._in_words(accepted, passes), *notes]))
        self._send_receipt(slot, refused, foreign=foreign, unread=reading.quotes)
        for partner in sorted(displaced - {slot}):
            self._send_receipt(partner, {})
        return accepted

    def settle_doubts(self, slot: Slot, ordered: Collection[Hashable]) -> None:
        """A later order ends the question about a message, unless that may concern other actions too."""
        if slot in self.doubtful and self.doubtful[slot] <= set(ordered):
            del self.doubtful[slot]
            self._phase.withdraw(("order", slot))

    def _keep_for_night(self, slot: Slot, orders: Sequence[Order]) -> None:
        if orders:
            state, names = self._phase.state, {order.ability.name for order in orders}
            kept = [each for each in state.early_orders if each.sender != slot or each.ability not in names]
            state.early_orders = [*kept, *(EarlyOrder(slot, order.ability.name, order.targets) for order in orders)]

    def _acts(self, said: Iterable[Any]) -> list[Order]:
        return [self._as_performed(each) for each in said if isinstance(each, Order)]

    def _passes(self, slot: Slot, said: Iterable[Any], *, in_full: bool = False) -> list[Ability]:
        """Turning down a special form matters only if it was ordered, and idling leaves a partner's order alone."""
        in_use = [order.ability for order in self._visible_to(slot)]
        passes = (
            ability
            for each in said
            if isinstance(each, Pass)
            for ability in each.abilities
            if not ability.variant_of or ability in in_use
            if in_full or each.named or not self._is_a_partners(slot, ability)
        )
        return list(dict.fromkeys(passes))

    def _read_chat(self, message: Message) -> list[Order]:
        grammar = self.grammar(message.slot)
        reading = read(message.text, grammar, taught=self._phase.roster.words)
        if is_an_order(message, reading, grammar):
            self._phase.marked[message.key] = reading.marked
            return self.enter(message, self.settled(message, reading))
        if talk := talk_in(message, reading, grammar):
            key = self._key(message.slot, talk.guesses[0].ability)
            if talk.is_pointed or not (key in self.placed or (key in self._talk and self._talk[key].is_pointed)):
                self._talk[key] = talk
        return []

    def _ask_about_talk(self, talk: Talk, placed: Placed | None) -> None:
        standing = placed.orders if placed else ()
        guesses = tuple((order,) for order in talk.guesses if not self._refusal(self._as_performed(order)))
        if not guesses or any(order.targets == talk.guesses[0].targets for order in standing):
            return
        stands = "; ".join(describe(order, self._phase.roster) for order in standing) or "no action"
        why = f"the order that stands is {stands}" if placed else "no order followed"
        reading = Reading(doubt=f"speaks of a target, and {why}", guesses=guesses)
        self.enter(talk.message, self.settled(talk.message, reading))

    def place(self, sender: Slot, orders: Sequence[Order], passes: Iterable[Ability]) -> set[Slot]:
        """Returns whose orders were replaced."""
        new: dict[Hashable, tuple[Order, ...]] = {self._key(sender, ability): () for ability in passes}
        for order in orders:
            key = self._key(sender, order.ability)
            new[key] = (*new.get(key, ()), order)
        displaced = set()
        for key, old in list(self.placed.items()):
            clashes = old.sender == sender and any(self._is_clash(a, b) for a in old.orders for b in orders)
            if key in new or clashes:
                displaced.add(self.placed.pop(key).sender)
        self._talk = {key: talk for key, talk in self._talk.items() if key not in new}
        self.placed |= {key: Placed(sender, placed) for key, placed in new.items()}
        for slot, keys in list(self.doubtful.items()):
            if new and (keys or slot == sender):
                self.settle_doubts(slot, new)
        return displaced

    def _as_performed(self, order: Order) -> Order:
        """A team action takes on its performer's modifiers."""
        own = (ability for ability in self._rules.abilities(order.actor) if ability.name == order.ability.name)
        return Order(order.actor, next(own, order.ability), order.targets)

    def _refusal(self, order: Order) -> str:
        ability, living = order.ability, self._phase.living()
        if ability not in self._rules.abilities(order.actor):
            return "no such ability"
        if why := self._rules.unavailable(order.actor, ability):
            return why
        if not ability.dead_targets and any(target not in living for target in order.targets):
            return "dead target"
        if not ability.self_target and order.actor in order.targets:
            return "self target"
        return "same target" if len(set(order.targets)) < len(order.targets) else self._rules.refusal(order)

    def _is_clash(self, one: Order, other: Order) -> bool:
        return one.actor == other.actor and one.ability != other.ability and self._rules.clash(one, other)

    def _is_a_partners(self, slot: Slot, ability: Ability) -> bool:
        placed = self.placed.get(self._key(slot, ability))
        return placed is not None and placed.sender != slot

    def _senders_differ(self, *orders: Order) -> bool:
        return len({placed.sender for placed in self.placed.values() if set(orders) & set(placed.orders)}) > 1

    def _key(self, slot: Slot, ability: Ability) -> Hashable:
        if ability.team:
            return frozenset({slot, *self._rules.partners(slot)})
        return slot, ability.variant_of or ability.name

    def _visible_to(self, slot: Slot) -> list[Order]:
        keys = {self._key(slot, ability) for ability in self._rules.abilities(slot)}
        return [order for key, placed in self.placed.items() if key in keys for order in placed.orders]

    def _in_words(self, orders: Sequence[Order], passes: Sequence[Ability]) -> str:
        words = [f"{describe(order, self._phase.roster)}." for order in orders]
        words += [f"No {ability.name}." for ability in passes if not ability.variant_of]
        return " ".join(words) or "No order is changed."

    def _send_receipt(
        self, slot: Slot, refused: dict[Order, str], *, foreign: bool = False, unread: Sequence[str] = ()
    ) -> None:
        phase = self._phase

        def shown(order: Order) -> dict[str, Any]:
            performer = phase.roster.name(order.actor) if order.actor != slot else ""
            targets = [phase.roster.name(target) for target in order.targets]
            return {"ability": order.ability.name, "targets": targets, "performer": performer}

        view = {
            "phase": phase.plan.name,
            "orders": [shown(order) for order in self._visible_to(slot)],
            "refused": [shown(order) | {"why": why} for order, why in refused.items()],
            "foreign": foreign,
            "can_act": bool(self.usable(slot)),
        }
        view |= {"unread": list(unread)} if unread else {}  # A view that changes is drafted again.
        # A game can turn receipts off, but a player must still hear that an order was refused.
        kind: Literal["notice", "receipt"] = "notice" if refused or foreign else "receipt"
        phase.say(f"receipt {slot}", Event(kind, To(slot), f"{phase.plan.name} order", "daynight/receipt", view))
