"""Orders that are more than an ability and a target: a Messenger's text, and a Compulsive player's standing list."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from threadmod.engine import Choice, Event, Message, Phase, Slot, To
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.orders.book import OrderBook, describe
from threadmod.mafia.village.state import Village
from threadmod.orders import read
from threadmod.reading.names import Found

_QUOTED = re.compile(r"[\"“](.+)[\"”]", re.DOTALL)
_BREAK = re.compile(r"[:\n]| [-–—] | (?:saying|that) ")
_LABEL = re.compile(r"^\W*(?:the |my )?(?:message|text)(?: is| reads)?\s*:", re.IGNORECASE)
_LIST = re.compile(r"\W*(?:my |here is my )?(?:\w+ )?list(?: is)?\W+(.+)", re.IGNORECASE | re.DOTALL)
_MOST_TRIES = 6


class Letters:
    """A Messenger's text is set apart before the PM is read, so that nothing in it is taken for an order."""

    def __init__(self, phase: Phase[Village, Any], book: OrderBook) -> None:
        self._phase, self._book = phase, book
        self._texts: dict[Slot, str] = {}

    def read(self, message: Message) -> list[Order]:
        usable = self._book.usable(message.slot)
        is_messenger = message.chat is None and any("message" in each.effects for each in usable)
        for words, text in _splits(message.text.said, whole=len(usable) == 1) if is_messenger else ():
            shorter = replace(message, html=html.escape(words).replace("\n", "<br>"))
            if text and any(map(_is_letter, read(shorter.text, self._book.grammar(message.slot)).orders)):
                return self._read_with(shorter, text)
        return self._book.read(message)

    def refusal(self, order: Order) -> str:
        is_blank = _is_letter(order) and order.actor not in self._texts
        return "I cannot tell what your message is: please put it in quotation marks" if is_blank else ""

    def enclosed(self, orders: Sequence[Order]) -> list[Order]:
        return [
            replace(each, ability=replace(each.ability, gives=self._texts.get(each.actor, "")))
            if _is_letter(each)
            else each
            for each in orders
        ]

    def _read_with(self, message: Message, text: str) -> list[Order]:
        phase, slot, earlier = self._phase, message.slot, dict(self._texts)
        self._texts[slot] = text
        placed = self._book.read(message)
        phase.marked.pop(message.key, None)  # It would show the PM without its text.
        if any(map(_is_letter, placed)):
            phase.read_as(message, f"The message is “{text}”.")
            if receipt := phase.said.get(f"receipt {slot}"):
                phase.say(f"receipt {slot}", replace(receipt, view=receipt.view | {"letter": text}))
        elif slot not in self._book.doubtful:
            self._texts = earlier
        return placed


def _splits(said: str, *, whole: bool) -> Iterator[tuple[str, str]]:
    """Each way to part an order from its text. Unless `whole`, another order may follow, so the text is one line."""
    quoted = _QUOTED.search(said)
    for mark in list(_BREAK.finditer(said, 0, quoted.start() if quoted else len(said)))[:_MOST_TRIES]:
        rest = _LABEL.sub("", said[mark.end() :]).strip()
        text, _, after = (rest, "", "") if whole else rest.partition("\n")
        if not _QUOTED.match(rest):
            yield f"{said[: mark.start()]}\n{after}", text
    if quoted:
        before = re.sub(r"(?:\s+saying|\n\s*message)?[\s:,]*$", "", said[: quoted.start()][-500:], flags=re.IGNORECASE)
        yield f"{before} {said[quoted.end() :]}", quoted[1].strip()


def _is_letter(order: object) -> bool:
    return isinstance(order, Order) and "message" in order.ability.effects


def takes_standing_list(phase: Phase[Village, Any], message: Message, *, alone: bool = True) -> bool:
    """Whether the PM is such a list, as in "My standing list: Ann, Bob, Cy", and if `alone` no more. It is kept."""
    seat = phase.state.seats[message.slot]
    is_compulsive = message.chat is None and any("compulsive" in each.tags for each in seat.abilities("night"))
    listed = (_LIST.fullmatch if alone else _LIST.search)(message.text.said[:2000]) if is_compulsive else None
    items = re.split(r"[,;>\n]|\b(?:and|then)\b", listed[1]) if listed else []
    found = [phase.names.resolve(name) for each in items if (name := re.sub(r"^\s*\d+[.)]", "", each).strip(" ."))]
    slots = [each.slot for each in found if isinstance(each, Found)]
    if not slots or len(slots) < len(found):
        if listed and not alone:  # Nothing else will read this PM.
            phase.tell_moderator(message.key, f"{message.author}'s standing list was not understood", listed[0])
        return False
    seat.standing_list, names = slots, [phase.roster.name(slot) for slot in slots]
    phase.read_as(message, f"Their standing list is {', '.join(names)}.")
    receipt = Event("receipt", To(message.slot), "Your standing list", "daynight/standing_list", {"players": names})
    phase.say(f"list {message.slot}", receipt)
    return True


def compelled(phase: Phase[Village, Any], slot: Slot, ability: Ability, legal: Sequence[Order]) -> Order | None:
    """For a Compulsive player with no order: the first on their list who can be targeted, or the moderator's choice."""
    by_target = {order.targets: order for order in legal}
    for target in phase.state.seats[slot].standing_list:
        if (target,) in by_target:
            return by_target[target,]
    if len(legal) == 1:
        return legal[0]
    choices = [
        *(Choice(str(order.targets), describe(order, phase.roster)) for order in legal),
        Choice("none", "No action"),
    ]
    text = f"{phase.roster.name(slot)} is Compulsive, and has sent no order and no standing list. What do they do?"
    answer = phase.ask(f"compulsive {slot} {ability.name}", text, choices)
    return next((order for order in legal if str(order.targets) == answer), None)
