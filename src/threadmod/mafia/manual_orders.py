"""Abilities whose effect the moderator decides."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from threadmod.engine import Choice, Phase
from threadmod.mafia.abilities import Order
from threadmod.mafia.orders.book import describe
from threadmod.mafia.resolver import Report, Resolution

_OUTCOMES = {
    "visit": "Nothing, beyond any rulings I have entered",
    "kill": "It kills",
    "protect": "It protects from one kill",
    "block": "It blocks",
}


class ManualOrders:
    """Asks about each `manual` order. An answer is an effect, resolved like any other, or a result in words."""

    def __init__(self, phase: Phase[Any, Any], orders: Sequence[Order], *, by_day: bool = False) -> None:
        self.orders: list[Order] = []
        self.unanswered: list[Order] = []
        self._results: dict[Order, str] = {}
        laid_out = "; ".join(describe(order, phase.roster) for order in orders)
        outcomes = [each for each in _OUTCOMES.items() if not by_day or each[0] in ("visit", "kill")]
        for order in orders:
            if "manual" not in order.ability.effects:
                self.orders.append(order)
                continue
            answer = phase.ask(
                f"manual {order.actor} {order.ability.name} {order.targets}",
                f"{describe(order, phase.roster)}. What does it do, if nothing stops it? Or type the result to send. "
                f"All the orders: {laid_out}.",
                [Choice(*outcome) for outcome in outcomes if order.targets or outcome[0] == "visit"],
                in_words=True,
            )
            if answer is None:
                self.unanswered.append(order)
            elif answer in _OUTCOMES:
                effects = tuple(answer if effect == "manual" else effect for effect in order.ability.effects)
                self.orders.append(replace(order, ability=replace(order.ability, effects=effects)))
            else:
                self.orders.append(order)
                self._results[order] = answer

    def reports(self, night: Resolution) -> list[Report]:
        """The results that the moderator typed. One whose action failed becomes "No Result"."""
        return [
            Report(to=action.actor, kind="no result")
            if action.failed
            else Report(to=action.actor, kind="text", finding=result)
            for action in night.actions
            if (result := self._results.get(Order(action.actor, action.ability, action.submitted)))
        ]
