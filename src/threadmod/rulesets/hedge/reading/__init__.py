"""Turn posts and sign-up sheets as players write them, and orders in plain words."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from threadmod.reading.text import Text
from threadmod.rulesets.hedge.orders import Order
from threadmod.rulesets.hedge.reading.records import Doubt, Sheet, Turn

__all__ = ["Doubt", "Sheet", "Turn", "describe", "read_sheet", "read_turn"]


def read_turn(
    text: Text,
    lords: Mapping[str, Sequence[str]] = MappingProxyType({}),
    artefacts: Sequence[str] = (),
    features: Sequence[str] = (),
    units: Sequence[str] = (),
    armies: int | None = None,
) -> Turn:
    """`lords` maps the name that orders will carry to that lord's other names (account, castle).

    `artefacts`, `features` and special `units` add to the known ones. `armies` is how many the lord has free after
    income, for "everyone else"; without it the post's own sheet is used. Over 60 orders, or `text.refused`, is a doubt.
    """
    raise NotImplementedError


def read_sheet(text: Text, features: Sequence[str] = (), backgrounds: Sequence[str] = ()) -> Sheet | None:
    """None if the post holds no character sheet."""
    raise NotImplementedError


def describe(order: Order) -> str:
    """One sentence that `read_turn` reads back as the same order."""
    raise NotImplementedError
