"""What reading a post gives."""

from msgspec import Struct

from threadmod.rulesets.hedge.orders import Order
from threadmod.rulesets.hedge.squares import Square

FEATURES = (
    "Moat",
    "Tower",
    "Keep",
    "Mustering Yard",
    "Barracks",
    "Coppicing Grove",
    "Marketplace",
    "Library",
    "Bowyer's Workshop",
    "Shipyard",
)
BACKGROUNDS = (
    "Noble",
    "Hero",
    "General",
    "Spymaster",
    "Thornish Defector",
    "Squelsh Exile",
    "Useless Relative",
    "Bone Reckoner",
    "Master Builder",
    "Naval Captain",
    "Armourer",
)
ARTEFACTS = ("Shield of Earth", "Bloody Standard", "The Pellucid Orb", "Verbian Tusk", "Shimmering Coin")


class Doubt(Struct, frozen=True):
    words: str  # The player's own, so escape them.
    why: str  # A sentence or question for the game master.


class Turn(Struct, frozen=True):
    orders: tuple[Order, ...] = ()  # Only the clear ones, as written.
    doubts: tuple[Doubt, ...] = ()
    claims: dict[str, int] = {}
    """The totals on the player's own sheet, under any of: army, max_army, defence, max_defence, gold, wood, stone,
    debt, income, recruitment, wood_production."""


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
