"""The shared order book, taught the words of a game in which everyone talks about everyone else's abilities."""

import dataclasses
import re

from msgspec.structs import replace

from threadmod.engine import Message, Phase, Slot
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.orders.book import OrderBook, OrderRules
from threadmod.mafia.orders.reader import Sender
from threadmod.rulesets.role_madness.options import MadnessOptions
from threadmod.rulesets.role_madness.state import Madness

_UNCOMMON = ("abduct", "clone", "curse", "steal")  # The shared reader knows the game's other actions.
_A_CLAIM = re.compile(
    r"(\b(?:is|was|be|am|s|m)(?: \w{1,12}){0,2}? (?:the|an?|our) )"
    r"(?:witch|alien|assassin|mad scientist|bus driver|vigilante|vig|sk|doctor|doc|bodyguard)\b",
    re.IGNORECASE,
)
_A_HEADING = re.compile(r"(^|>|\n)( ?)(profession|(?:active )?trait|active)(?= ?(?:</\w{1,8}>)?:)", re.IGNORECASE)


class MadnessBook(OrderBook):
    def __init__(self, phase: Phase[Madness, MadnessOptions], rules: OrderRules) -> None:
        super().__init__(phase, rules)
        self._seats = phase.state.seats
        self._mentioned: list[str] = []

    def read(self, message: Message) -> list[Order]:
        """ "Ann is the witch" curses nobody, and "Abduct Ann" from a mere Doctor is refused, not taken for a save."""
        words = set(re.findall(r"\w+", message.text.said.lower()))
        if self._seats[message.slot].clones:
            words.discard("clone")  # As in "my clone saves Ann".
        self._mentioned = [action for action in _UNCOMMON if action in words]
        html = _A_HEADING.sub(r"\1\2my \3", _A_CLAIM.sub(r"\1suspect", message.html))
        try:
            return super().read(replace(message, html=html))
        finally:
            self._mentioned = []

    def sender(self, slot: Slot) -> Sender:
        sender = super().sender(slot)
        held = [ability.name for ability in sender.abilities]
        lacked = [Ability(name=action, effects=(action,)) for action in self._mentioned if action not in held]
        return dataclasses.replace(sender, abilities=(*sender.abilities, *lacked))
