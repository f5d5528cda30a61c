"""One phase's orders: reading each PM, refusing what is illegal, asking about what is unclear, and sending receipts."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import combinations
from typing import Any, Literal, NamedTuple

from threadmod.engine import Choice, Event, Message, Phase, Roster, Slot, To
from threadmod.errors import Problem
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.orders.reader import Reading, Sender, read_orders
from threadmod.reading.text import Span, Style, Text

_PASS, _IGNORE = "no action", "not an order"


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


def describe(order: Order, roster: Roster) -> str:
    on = f" on {' and '.join(map(roster.name, order.targets))}" if order.targets else ""
    return f"{roster.name(order.actor)}: {order.ability.name}{on}"


class OrderBook:
    """The latest valid order for each ability stands. A team's abilities count as one."""

    def __init__(self, phase: Phase[Any, Any], rules: OrderRules) -> None:
        self.placed: dict[Hashable, Placed] = {}  # Oldest first.
        self.doubtful: dict[Slot, set[Hashable]] = {}  # Whose PM awaits a ruling, and which actions it may concern.
        self.night = phase.plan.number if phase.plan.kind == "Night" else None  # A PM for another is asked about.
        self._phase = phase
        self._rules = rules
        self._talked_of: dict[Hashable, tuple[Message, tuple[Order, ...]]] = {}

    def orders(self) -> list[Order]:
        """What stands, by those still in the game, in the order sent."""
        living = self._phase.living()
        return [order for placed in self.placed.values() for order in placed.orders if order.actor in living]

    def final_orders(self) -> list[Order]:
        """For `close`: the orders, after asking about anything that only matters once no more can come."""
        for key, (message, guesses) in self._talked_of.items():
            if key not in self.placed:
                reading = Reading(doubt="speaks of an action, and no order for it followed", guesses=guesses)
                self._enter(message, self._ruled_on(message, reading))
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

    def read(self, message: Message) -> list[Order]:
        """Take a PM or a post in a private topic, and return the orders that it placed."""
        slot, phase = message.slot, self._phase
        if message.chat is not None and not self._rules.takes_orders_in(message.chat, slot):
            return []
        reading = read_orders(message.text, self.sender(slot), subject=message.subject, chat=message.chat is not None)
        if reading.doubt and self.usable(slot):
            reading = self._ruled_on(message, reading)
        elif reading.guesses and not reading.doubt:
            self._talked_of[self._key(slot, reading.guesses[0].ability)] = message, reading.guesses
        elif reading.asks and message.chat is None:
            phase.tell_moderator(f"question {slot}", f"{message.author} has a question", message.text.said[:1000])
        return self._enter(message, reading)

    def rule(self, slot: Slot, words: str) -> str:
        """Set an action whatever the rules say of it, and return how it was read. The player is not told."""
        reading = self._read_words(words, slot)
        if not (reading.orders or reading.passes):
            names = ", ".join(ability.name for ability in self._rules.abilities(slot)) or "none"
            why = reading.doubt or "gives no order that they can carry out"
            raise Problem(f"That {why}. {self._phase.roster.name(slot)}'s abilities now: {names}.")
        self._place(slot, reading.orders, reading.passes)
        return self._in_words(reading.orders, reading.passes)

    def sender(self, slot: Slot) -> Sender:
        rules, living = self._rules, self._phase.living()
        partners = [partner for partner in rules.partners(slot) if partner in living]
        shared = [ability for partner in partners for ability in rules.abilities(partner) if ability.team]
        abilities = {ability.name: ability for ability in (*shared, *rules.abilities(slot))}
        sent = [order.ability for placed in self.placed.values() if placed.sender == slot for order in placed.orders]
        return Sender(
            slot=slot,
            abilities=tuple(abilities.values()),
            names=self._phase.names,
            living=living,
            partners=partners,
            likeliest=tuple(ability for ability in self.usable(slot) if not ability.variant_of),
            standing=tuple(sent),
            night=self.night,
            by_day=self._phase.plan.kind == "Day",
        )

    def _enter(self, message: Message, reading: Reading) -> list[Order]:
        slot = message.slot
        orders = [self._as_performed(order) for order in reading.orders]
        refused = {order: why for order in orders if (why := self._refusal(order))}
        for pair in combinations([order for order in orders if order not in refused], 2):
            refused |= dict.fromkeys(pair, "clash") if self._is_clash(*pair) else {}
        accepted = [order for order in orders if order not in refused]
        aims = {(order.ability, order.targets) for order in reading.withdrawn}
        dropped = [order.ability for order in self._visible_to(slot) if (order.ability, order.targets) in aims]
        in_use = [order.ability for order in self._visible_to(slot)]
        passes = [each for each in (*reading.passes, *dropped) if not each.variant_of or each in in_use]
        if reading.idles:
            passes = [each for each in passes if not self._is_a_partners(slot, each)]
        if not (orders or reading.passes or reading.withdrawn or reading.foreign):
            return []
        displaced = self._place(slot, accepted, passes)
        notes = [f"Refused ({why}): {describe(order, self._phase.roster)}." for order, why in refused.items()]
        notes += ["Refused: an action that the sender does not have."] * reading.foreign
        self._phase.read_as(message, " ".join([self._in_words(accepted, passes), *notes]))
        self._send_receipt(slot, refused, foreign=reading.foreign)
        for partner in sorted(displaced - {slot}):
            self._send_receipt(partner, {}, foreign=False)
        return accepted

    def _place(self, sender: Slot, orders: Sequence[Order], passes: Iterable[Ability]) -> set[Slot]:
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
        self.placed |= {key: Placed(sender, placed) for key, placed in new.items()}
        for slot, keys in list(self.doubtful.items()):
            if new and keys <= new.keys():
                del self.doubtful[slot]
                self._phase.withdraw(("order", slot))
        return displaced

    def _ruled_on(self, message: Message, reading: Reading) -> Reading:
        """Ask about a doubtful PM. Returns what the moderator made of it, or nothing until they answer."""
        slot, phase = message.slot, self._phase
        legal = [order for order in reading.guesses if not self._refusal(self._as_performed(order))]
        guesses = {describe(order, phase.roster): order for order in legal}
        choices = [
            Choice(label, label, order.targets[0] if reading.nickname and len(order.targets) == 1 else None)
            for label, order in guesses.items()
        ]
        choices += [Choice(_IGNORE, "It is not an order: any earlier one stands"), Choice(_PASS, "No action")]
        usable = self.usable(slot)
        text = f"{message.author}'s {message.kind} {reading.doubt}. What is the order?"
        text += f" They can use: {', '.join(ability.name for ability in usable)}."
        part = "order"
        while answer := phase.ask(
            message, text, choices, part=part, topic=("order", slot), in_words=True, alias=reading.nickname
        ):
            self.doubtful.pop(slot, None)
            if answer == _IGNORE:
                phase.read_as(message, "Not an order, by your ruling.")
                return Reading()
            ruled = Reading(orders=(guesses[answer],)) if answer in guesses else self._read_words(answer, slot)
            if ruled.orders or ruled.passes:
                return ruled
            text, part = f'"{answer}" is not clear either. What is {message.author}\'s order?', f"{part} again"
        concerned = [order.ability for order in reading.guesses] or usable
        self.doubtful[slot] = {self._key(slot, ability) for ability in concerned}
        phase.read_as(message, f"Not carried out until you rule on it: it {reading.doubt}.")
        return Reading()

    def _read_words(self, words: str, slot: Slot) -> Reading:
        return read_orders(Text((Span(words, Style.NONE),)), self.sender(slot))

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

    def _send_receipt(self, slot: Slot, refused: dict[Order, str], *, foreign: bool) -> None:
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
        # A game can turn receipts off, but a player must still hear that an order was refused.
        kind: Literal["notice", "receipt"] = "notice" if refused else "receipt"
        phase.say(f"receipt {slot}", Event(kind, To(slot), f"{phase.plan.name} order", "daynight/receipt", view))
