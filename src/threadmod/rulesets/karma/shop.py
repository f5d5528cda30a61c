"""One night's purchases: taking each order, refusing what the buyer cannot have, and asking about what is unclear."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from threadmod.engine import Choice, Event, Message, Phase, Slot, To
from threadmod.mafia.orders import cues
from threadmod.mafia.orders.reader import MAX_CHARACTERS
from threadmod.reading.text import Span, Style, Text
from threadmod.rulesets.karma.options import KarmaOptions
from threadmod.rulesets.karma.perks import PERKS, Perk
from threadmod.rulesets.karma.purchases import Basket, is_small_talk, read_basket, without
from threadmod.rulesets.karma.state import KarmaTown

_NOTHING, _IGNORE = "nothing", "no change"
_COURTEOUS = cues.any_of("thanks?; thx; cheers; confirm\\w*; got it; understood; noted; good ?night; nothing")


class Shop:
    """The last valid order stands. Points are taken, and perks handed over, at dawn."""

    def __init__(self, phase: Phase[KarmaTown, KarmaOptions]) -> None:
        self.orders: dict[Slot, list[Perk]] = {}  # Empty for one who has said that they buy nothing.
        self.doubtful: set[Slot] = set()
        self._phase = phase

    def on_offer(self, slot: Slot) -> list[Perk]:
        return [perk for perk in PERKS if not self.refusal(slot, [perk])]

    def refusal(self, slot: Slot, perks: Sequence[Perk]) -> str:
        """A key that templates/karma/purchase.j2 words, or nothing if the player may buy them all."""
        seat, options = self._phase.state.seats[slot], self._phase.options
        roles = [perk.role for perk in perks if perk.role]
        if perks and seat.role == "Mafioso":
            return "mafioso"
        if "Townie" in roles and seat.role != "Suspect":
            return "not a suspect"
        if seat.role in roles:
            return "same role"
        if len(roles) > 1:
            return "two roles"
        return "too dear" if sum(map(options.cost, perks)) > seat.points else ""

    def read(self, message: Message, *, can_act: bool) -> Message | None:
        """Take any purchase in a PM, and return what is left of the PM, if that could be an action."""
        if message.text.refused or len(message.text.said) > MAX_CHARACTERS:
            self._enter(message, Basket(doubt="is too long to be read"))
            return message
        seat = self._phase.state.seats[message.slot]
        owned = [perk for perk in PERKS if perk.item in seat.items or perk.role == seat.role != "Townie"]
        basket = read_basket(message.text, self._phase.names, owned)
        if basket == Basket():
            self._enter(message, self._unspoken(message, owned, can_act=can_act))
            return message
        self._enter(message, basket)
        rest = replace(message, subject="")
        rest.text = without(message.text, basket.cuts)
        return None if is_small_talk(rest.text.said) else rest

    def _unspoken(self, message: Message, owned: Sequence[Perk], *, can_act: bool) -> Basket:
        """For a PM whose body names no perk: its subject may, and a plain "pass" may be about the shop.

        One who cannot act has little else to write about at night, so words that are not understood are asked about.
        """
        said = message.text.said.lower().replace("'", "")
        if is_small_talk(said) and not message.subject.lower().startswith(("re:", "fw")):
            subject = Text((Span(message.subject[:200], Style.NONE),))
            return read_basket(subject, self._phase.names, owned)
        passes = cues.PASS.search(said)
        if self.orders.get(message.slot) and (cues.RETRACTION.search(said) or (passes and not can_act)):
            return Basket(doubt="may take back a purchase")
        if passes and message.slot not in self.doubtful:
            self.orders.setdefault(message.slot, [])
        is_idle = passes or "?" in said or is_small_talk(cues.PLEASANTRY.sub("", said)) or _COURTEOUS.search(said)
        if not (can_act or is_idle or self._phase.names.mentions(message.text.said)):
            return Basket(doubt="may be a purchase, but names no perk")
        return Basket()

    def place(self, slot: Slot, perks: Sequence[Perk]) -> None:
        self.orders[slot] = list(perks)
        self.doubtful.discard(slot)
        self._phase.withdraw(("purchase", slot))

    def _enter(self, message: Message, basket: Basket) -> None:
        slot, phase = message.slot, self._phase
        if len(basket.perks) > 1 and phase.options.one_perk_a_night:
            basket.doubt = basket.doubt or "buys more than one perk"
        if basket.doubt:
            perks = self._ruled_on(message, basket) if self.on_offer(slot) else None
        elif basket.perks or basket.saves:
            perks = basket.perks
        else:
            perks = (
                [perk for perk in self.orders.get(slot, ()) if perk not in basket.dropped] if basket.dropped else None
            )
        if perks is None:
            return
        why = self.refusal(slot, perks)
        if not why:
            self.place(slot, perks)
        bought = ", ".join(perk.name for perk in perks) or "nothing"
        phase.read_as(message, f"Refused ({why}): buying {bought}." if why else f"Buys {bought}.")
        self._send_receipt(slot, perks if why else (), why)

    def _ruled_on(self, message: Message, basket: Basket) -> list[Perk] | None:
        slot, phase = message.slot, self._phase
        offered = sorted(self.on_offer(slot), key=lambda perk: perk not in basket.perks)
        baskets: dict[str, list[Perk]] = {perk.name: [perk] for perk in offered} | {_NOTHING: []}
        if len(basket.perks) > 1 and not phase.options.one_perk_a_night:
            baskets = {" and ".join(perk.name for perk in basket.perks): basket.perks} | baskets
        choices = [Choice(label, f"Buys {label}") for label in baskets]
        choices.append(Choice(_IGNORE, "It is not a purchase: any earlier one stands"))
        text = f"{message.author}'s {message.kind} {basket.doubt}. What do they buy?"
        answer = phase.ask(message, text, choices, part="purchase", topic=("purchase", slot))
        if answer is None:
            self.doubtful.add(slot)
            phase.read_as(message, f"Nothing is bought until you rule on it: it {basket.doubt}.")
            return None
        self.doubtful.discard(slot)
        return baskets.get(answer)

    def _send_receipt(self, slot: Slot, refused: Sequence[Perk], why: str) -> None:
        phase, standing = self._phase, self.orders.get(slot, [])
        view = {
            "phase": phase.plan.name,
            "perks": [perk.name for perk in standing],
            "cost": sum(map(phase.options.cost, standing)),
            "points": phase.state.seats[slot].points,
            "refused": [perk.name for perk in refused],
            "why": why,
        }
        kind: Literal["notice", "receipt"] = "notice" if why else "receipt"  # Receipts can be turned off.
        phase.say(f"purchase {slot}", Event(kind, To(slot), f"{phase.plan.name} purchase", "karma/purchase", view))
