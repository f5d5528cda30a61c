"""What a game of cards remembers between phases, besides who is alive and on which side."""

from msgspec import Struct, field

from threadmod.engine import Slot
from threadmod.mafia.roles import Role
from threadmod.mafia.village.state import Village
from threadmod.rulesets.cards.catalogue import CardType
from threadmod.rulesets.cards.orders import Use

TOWN = "Town"


class Copy(Struct, omit_defaults=True):
    """One physical card."""

    serial: int
    card: str
    slots: tuple[CardType, ...] = ()  # Those it brings while it is played.
    paid: bool = False  # A flaw pays xp once, whoever plays it and however often.
    owed: bool = False  # It was played for its owner, who has yet to pick the bonus.
    beloved: Slot | None = None


class Ailment(Struct, frozen=True):
    fatal_on: int  # The night at whose end it kills.
    by: Slot | None = None


class Holding(Struct, omit_defaults=True):
    """All that one player has. The dead keep theirs."""

    xp: int = 0
    gained: int = 0  # In this cycle.
    hand: list[Copy] = []
    board: list[Copy] = []
    alibi: list[Copy] = []
    fruit: int = 0
    ailments: dict[str, Ailment] = {}  # By the effect that gave it.
    hidden: bool = False
    blackmailed: bool = False
    pardoned: bool = False
    votes_moved: int = 0

    def copies(self) -> list[Copy]:
        return [*self.hand, *self.board, *self.alibi]


class Ledger(Struct):
    """What has entered and left the game. What players pass between them is not in it."""

    dealt: int = 0
    destroyed: list[int] = []
    xp_in: int = 0
    xp_out: int = 0


class Delayed(Struct, frozen=True):
    until: str  # A phase's name.
    actor: Slot
    use: Use
    aimed: bool  # Whether `use.target` is whom it lands on, rather than what its target card works from.


class CardGame(Village):
    holdings: list[Holding] = []
    ledger: Ledger = field(default_factory=Ledger)
    recalled: list[str] = []
    nerfed: list[str] = []
    delayed: list[Delayed] = []
    has_killed: list[str] = []  # The teams that have used this cycle's kill.

    def team(self, slot: Slot) -> str:
        role = self.seats[slot].role
        return role.team if role else TOWN


def role_on(team: str) -> Role:
    return Role(name="Collector") if team == TOWN else Role(name="Thief", side="mafia", team=team)


def first_copy(copies: list[Copy], card: str) -> Copy | None:
    return next((copy for copy in copies if copy.card == card), None)


def listed(copies: list[Copy]) -> str:
    return ", ".join(copy.card for copy in copies)
