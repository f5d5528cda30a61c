"""Day, night and twilight."""

from collections.abc import Collection, Sequence

from threadmod.engine import Choice, Message, Post, Slot, Table
from threadmod.mafia.abilities import Order
from threadmod.mafia.orders.book import describe
from threadmod.mafia.resolver import Resolution
from threadmod.mafia.state import Death
from threadmod.mafia.village.phases import VillageDay, VillageNight, VillageTwilight
from threadmod.rulesets.spheres import factions
from threadmod.rulesets.spheres.options import SpheresOptions
from threadmod.rulesets.spheres.rules import SpheresPhase
from threadmod.rulesets.spheres.state import Spheres


class SpheresDay(SpheresPhase, VillageDay):
    def on_post(self, post: Post) -> None:
        self.said.pop(f"talk {post.slot}", None)  # A ruling has undone the hammer, so they were not late after all.
        super().on_post(post)

    def on_late_post(self, post: Post) -> None:
        if self.hammered is not None:
            self.flag(post, "after the hammer")

    def carry_out(self, key: str, orders: Sequence[Order]) -> None:
        super().carry_out(key, orders)
        self.deliver_now(key)

    def strike_down(self, key: str, death: Death) -> None:
        super().strike_down(key, death)
        if claims := factions.claims(self.state, self.roster):
            self.tell_moderator("ending", "The game may be over", f"{' '.join(claims.values())} If so, rule `win`.")


class SpheresNight(SpheresPhase, VillageNight):
    """A night ends early once everyone has sent an action or a pass.

    Those with nothing to do are waited for too, so that an early dawn does not show who they are (ruling 9).
    """

    def __init__(self, state: Spheres, table: Table[SpheresOptions]) -> None:
        super().__init__(state, table)
        self._heard: set[Slot] = set()

    def on_post(self, post: Post) -> None:
        self.flag(post, "at night")

    def on_message(self, message: Message) -> None:
        if message.chat is None and "?" not in message.text.said:
            self._heard.add(message.slot)
            if message.slot in self.living() and not self.book.usable(message.slot):
                self.read_as(message, "Ready for the day.")
        super().on_message(message)

    def owing(self) -> Collection[Slot]:
        owing = super().owing()
        if not self.options.fast_nights or self.options.wait_for == "actors":
            return owing
        senders = {placed.sender for placed in self.book.placed.values()}
        submitted = self._heard | senders | {order.actor for order in self.book.orders()}
        return [slot for slot in self.living() if slot in owing or slot not in submitted]

    def resolve(self, orders: Sequence[Order]) -> Resolution:
        """A loop goes to the moderator, with all the orders laid out (ruling 5)."""
        night = super().resolve(orders)
        if night.remarks:
            laid_out = "; ".join(sorted(describe(order, self.roster) for order in orders))
            text = f"{' '.join(night.remarks)} All the orders: {laid_out}. To have it otherwise, enter rulings first."
            self.ask("loop", text, [Choice("accept", "Resolve it so, with any rulings I have entered")])
        return night


class SpheresTwilight(SpheresPhase, VillageTwilight):
    pass
