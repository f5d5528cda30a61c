"""A small game for the shared reader's tests: pick fruit, give it away, guard a player, fell a tree."""

import re
from typing import NamedTuple

from msgspec import Struct

from threadmod.engine import Closing, Phase, Plan, RuleSet
from threadmod.orders import Grammar, Inbox, Players, Shaped, Vocabulary
from threadmod.reading.names import Names

PLAYERS = ["Ann", "Boris", "Cleo", "RadiantComet", "Marsh Hen", "Marsh Warbler"]
NAMES = Names({slot: [name] for slot, name in enumerate(PLAYERS)})


class Order(NamedTuple):
    verb: str
    what: str
    count: int = 1
    whom: int | None = None


class Orchard(Grammar[Order]):
    vocabulary = Vocabulary(
        verbs={"pick": "pick, harvest", "give": "give, send", "guard": "guard, watch over", "fell": "fell, seize"},
        nouns={"fruit": {"apple": "pippin", "cherry": "", "No Thanks Plum": ""}},
        phrases={"some": "[({number}) {fruit}]+"},
        patterns={
            "pick": ["<pick> <some>"],
            "give": ["<give> <some> to {player}", "<give> {player} <some>"],
            "guard": ["<guard> (on) {player}", "{player}"],
            "fell": ["<fell> {square}"],
        },
    )
    plan = Plan("Night", 2)

    def __init__(self, standing=()):
        self.standing = standing
        self.nouns = {
            "player": Players(NAMES, sender=0),
            "square": Shaped("[a-e][1-9]", lambda found: found[0].upper()),
        }

    def build(self, name, slots):
        if name in ("pick", "give"):
            return [Order(name, each["fruit"], each.get("number", 1), each.get("player")) for each in slots.items()]
        return [Order(name, slots.get("square", ""), whom=slots.get("player"))]

    def describe(self, order):
        what = f"{order.count} {order.what}" if order.verb in ("pick", "give") else order.what
        whom = "" if order.whom is None else f"{'to' * (order.verb == 'give')} {PLAYERS[order.whom]}"
        return re.sub(" +", " ", f"{order.verb} {what} {whom}").strip()

    def clash(self, earlier, later):
        return earlier == later or earlier.verb == later.verb == "guard"

    def is_final(self, order):
        return order.verb == "fell"


class Nothing(Struct):
    pass


class Night(Phase):
    def __init__(self, state, table):
        super().__init__(state, table)
        self.orders = {}
        self.inbox = Inbox(self, lambda slot: Orchard(self.orders.get(slot, ())))

    def living(self):
        return self.roster.slots

    def on_message(self, message):
        slot = message.slot
        if (reading := self.inbox.take(message, slot)) and (reading.orders or reading.withdrawn):
            self.orders[slot] = [order for order in reading.orders if order.whom != slot]
            refused = {self.inbox.in_words(slot, [each]): "that is you" for each in reading.orders if each.whom == slot}
            self.inbox.receipt(slot, reading, self.orders[slot], refused)

    def close(self):
        return Closing(self.state, Plan("Night", self.plan.number + 1))


RULES = RuleSet(
    name="orchard",
    options=Nothing,
    state=Nothing,
    start=lambda table: Closing(Nothing(), Plan("Night", 2)),
    phase=Night,
)
