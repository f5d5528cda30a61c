"""The five things that a player can order, and how a later PM changes an earlier one."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from threadmod.engine import Roster, Slot
from threadmod.rulesets.cards.catalogue import Aim, Catalogue

XP = "xp"
KILL = "Kill"


class Buy(Struct, frozen=True):
    pack: str


class Play(Struct, frozen=True):
    card: str
    over: str = ""  # The card that it destroys.
    bonus: tuple[str, ...] = ()  # XP, or types of slot.
    dummy: bool = False  # Into one of Alibi's slots.


class Give(Struct, frozen=True):
    card: str
    to: Slot


class Theft(Struct, frozen=True):
    target: Slot
    card: str = ""


class Use(Struct, frozen=True, omit_defaults=True):
    """One action on one player, or on whomever its target card picks."""

    card: str  # Empty for a decoy, or for a Subvert that names no card.
    target: Slot | None = None
    second: Slot | None = None  # For an action that names two players.
    aim: Aim | None = None  # How the player described the target, if they did.
    via: str = ""  # The target card.
    detail: str = ""  # The card, type or rarity that the action asks for.
    amount: int | None = None
    subvert: bool = False
    decoy: bool = False


Order = Buy | Play | Give | Theft | Use


class Also(Struct, frozen=True):
    """An order that comes on top of the earlier ones of its kind, as "another Job Lot" does."""

    order: Order


class Cancel(Struct, frozen=True):
    kind: type[Order]
    name: str = ""  # A card or pack, or else all of that kind.

    def covers(self, order: object) -> bool:
        if not isinstance(order, self.kind):
            return False
        return self.name in ("", card_of(order)) or (self.name == KILL and isinstance(order, Use) and order.subvert)


class Killer(Struct, frozen=True):
    """Whose kill is to count, if a team sends several."""

    slot: Slot


class Refusal(NamedTuple):
    order: Order
    why: str  # A key that templates/cards/parts.j2 words, then any detail after a comma. The sender is told it.


def card_of(order: Order) -> str:
    return order.pack if isinstance(order, Buy) else order.card


def superseded(old: Order, new: Sequence[Order], catalogue: Catalogue) -> bool:
    """A later PM replaces the orders of each kind that it gives: plays type by type, and gifts card by card."""
    rivals = [order for order in new if type(order) is type(old)]
    if isinstance(old, Play):
        return any(catalogue[card_of(order)].type == catalogue[old.card].type for order in rivals)
    return any(card_of(order) == old.card for order in rivals) if isinstance(old, Give) else bool(rivals)


def describe(order: Order, roster: Roster, catalogue: Catalogue) -> str:
    match order:
        case Buy(pack):
            return f"Buy a {catalogue.packs[pack].name} for {catalogue.packs[pack].price} xp"
        case Play(card, over, bonus, dummy):
            parts = [f"Play {card}", " as an alibi" * dummy, f", destroying {over}" * bool(over)]
            gains = [
                f"{catalogue[card].bonus_xp} xp" if each == XP else _slots(each, count)
                for each, count in Counter(bonus).items()
            ]
            return "".join(parts) + f", for {' and '.join(gains)}" * bool(gains)
        case Give(card, to):
            return f"Give {card} to {roster.name(to)}"
        case Theft(target, card):
            return f"Theft of {card or 'a random loose card'} from {roster.name(target)}"
    return _describe_use(order, roster, catalogue)


def _slots(kind: str, count: int) -> str:
    return f"one {kind} slot" if count == 1 else f"{count} {kind} slots"


def _describe_use(use: Use, roster: Roster, catalogue: Catalogue) -> str:
    what = "A decoy" if use.decoy else f"Subvert {use.card}".strip() + " into a kill" if use.subvert else use.card
    detail = use.detail if use.amount is None else f"{use.amount} xp"
    named = "" if use.target is None else roster.name(use.target)
    whom = {
        "named": named,
        "self": "yourself",
        "random": named or "a random player",
        "everyone": "everyone it reaches",
        "their target": f"{named}'s target",
        "their visitors": f"everyone targeting {named}",
        "my visitors": "everyone targeting you",
    }[catalogue[use.via].aim if use.via else use.aim or "named"]
    parts = [what, f" ({detail})" * bool(detail), f" on {whom}" * bool(whom)]
    parts += [] if use.second is None else [f", onto {roster.name(use.second)}"]
    return "".join(parts) + f", through {use.via}" * bool(use.via)
