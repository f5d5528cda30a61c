"""What a lord can order in a turn. These say what was asked for; the rules judge whether it can be done."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, field

from threadmod.rulesets.hedge.squares import Square

BUYING_PRICE = 2
FORT_MATERIALS = 5

CASTLE = Square("castle")
"""Stands for a square in `at` when the lord just said "my castle"."""

Outcome = Literal["taken", "not_taken", "empty", "occupied"]
Item = Literal["bows", "siege_weapon", "boat", "ship"]
Resource = Literal["wood", "stone", "armies"]
Gift = Literal["wood", "stone", "armies", "gold"]
Site = Literal["castle", "fort", "mine", "quarry", "forest", "village", "lair"]


class Condition(Struct, frozen=True):
    """It depends on how the lord's previous orders this turn came out."""

    square: Square
    outcome: Outcome = field(name="is")


class BaseOrder(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="order"):
    condition: Condition | None = field(default=None, name="if")


class March(BaseOrder, frozen=True, tag="march"):
    """Also starts or reinforces a siege."""

    to: Square
    armies: int  # Living units, archers included.
    archers: int = 0
    special: dict[str, int] = {}  # By singular name: "skeleton", "skeleton archer".
    siege_weapons: int = 0
    boats: int = 0
    ships: int = 0
    artefacts: tuple[str, ...] = ()
    via: str | None = None  # The lord whose land is crossed.
    ally: str | None = field(default=None, name="with")


class Scout(BaseOrder, frozen=True, tag="scout"):
    path: tuple[Square, ...]  # The squares named, which may be only the far end.
    boats: int = 0
    ships: int = 0
    artefacts: tuple[str, ...] = ()


class Patrol(BaseOrder, frozen=True, tag="patrol"):
    squares: tuple[Square, Square]
    armies: int
    fort: Square | None = field(default=None, name="from")  # Whose garrison patrols.
    boats: int = 0
    ships: int = 0
    artefacts: tuple[str, ...] = ()


class BuildFort(BaseOrder, frozen=True, tag="build_fort"):
    at: Square
    wood: int = 0
    stone: int = 0
    armies: int = 0


class Garrison(BaseOrder, frozen=True, tag="garrison"):
    at: Square
    armies: int  # The change: negative takes them out.


class Build(BaseOrder, frozen=True, tag="build"):
    item: Item
    count: int


class Expand(BaseOrder, frozen=True, tag="expand"):
    feature: str
    at: Square = CASTLE  # A lord who has captured a second castle may name it.


class Repair(BaseOrder, frozen=True, tag="repair"):
    at: Square  # Or CASTLE.
    wood: int = 0
    stone: int = 0


class Buy(BaseOrder, frozen=True, tag="buy"):
    resource: Resource
    count: int


class Sell(BaseOrder, frozen=True, tag="sell"):
    resource: Resource
    count: int


class Give(BaseOrder, frozen=True, tag="give"):
    player: str
    resource: Gift
    count: int


class Repay(BaseOrder, frozen=True, tag="repay"):
    gold: int


class Dismantle(BaseOrder, frozen=True, tag="dismantle"):
    what: Site
    at: Square  # Or CASTLE.


class ContinueSiege(BaseOrder, frozen=True, tag="continue_siege"):
    at: Square


class Withdraw(BaseOrder, frozen=True, tag="withdraw"):
    at: Square


class Sally(BaseOrder, frozen=True, tag="sally"):
    at: Square  # Or CASTLE.
    armies: int


class AllowPassage(BaseOrder, frozen=True, tag="allow_passage"):
    player: str


AtHome = Patrol | Garrison | BuildFort | Build | Expand | Repair | Buy | Sell | Give | Repay
"""These can be carried out before anyone marches."""

Order = AtHome | March | Scout | ContinueSiege | Withdraw | Sally | Dismantle | AllowPassage


class Sheet(Struct, frozen=True):
    """A sign-up. What is missing or unreadable is empty and has a fault; the rules check the rest."""

    name: str = ""  # Without the title.
    title: str = ""
    background: str = ""
    castle_name: str = ""
    castle: Square | None = None
    colour: str = ""
    features: tuple[str, ...] = ()  # Repeats included.
    bows: int = 0  # This and the next are the Armourer's choice.
    siege_weapons: int = 0
    faults: tuple[str, ...] = ()


def job(order: Order) -> tuple[object, ...]:
    """What an order is, whatever the amounts."""
    names = ("to", "at", "path", "squares", "resource", "item", "feature", "player", "condition")
    return type(order), *(getattr(order, name, None) for name in names)


def places(orders: Sequence[Order]) -> set[object]:
    return {name for order in orders for name in (*job(order), *getattr(order, "path", ())) if name}
