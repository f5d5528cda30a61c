"""What a typed position may say of a player."""

from collections import Counter
from typing import Annotated, Literal

from msgspec import Meta

from threadmod.engine import Slot
from threadmod.errors import Problem, about
from threadmod.mafia.taking_over import Figure, TypedSeat
from threadmod.rulesets.cards.board import bonuses
from threadmod.rulesets.cards.catalogue import TYPES, CardType
from threadmod.rulesets.cards.rulings import CardPhase
from threadmod.rulesets.cards.state import Ailment

Pile = Annotated[list[str], Meta(max_length=200)]


class TypedCardSeat(TypedSeat):
    xp: Figure | None = None
    board: Pile = []
    loose: Pile = []
    alibi: Pile = []
    slots: dict[str, tuple[CardType, ...]] = {}  # What each played card brings. A flaw that is left out took the xp.
    lover: str = ""
    dies: dict[Literal["poison", "infect"], Figure] = {}  # On which night.
    conditions: tuple[Literal["hidden", "blackmailed", "pardoned"], ...] = ()
    votes_moved: Annotated[int, Meta(ge=-100, le=100)] = 0

    def apply(self, game: CardPhase, slot: Slot) -> None:
        super().apply(game, slot)
        dealer, holding = game.dealer, game.state.holdings[slot]
        if self.xp is not None:
            dealer.set_xp(slot, self.xp)
        for key, pile in {"board": holding.board, "loose": holding.hand, "alibi": holding.alibi}.items():
            with about(key):
                pile += [dealer.mint(dealer.catalogue.find(name).name) for name in getattr(self, key)]
        with about("slots"):
            self._seat_cards(game, slot)
        for copy in dealer.played(slot, "lover") if game.state.seats[slot].alive else ():
            if not self.lover:
                raise Problem(f"lover: name the player to whom {copy.card} binds them.")
            with about("lover"):
                copy.beloved = game.roster.find(self.lover)
        holding.ailments = {effect: Ailment(night) for effect, night in self.dies.items()}
        holding.votes_moved = self.votes_moved
        for condition in self.conditions:
            setattr(holding, condition, True)

    def _seat_cards(self, game: CardPhase, slot: Slot) -> None:
        dealer = game.dealer
        brought = {dealer.catalogue.find(name).name: kinds for name, kinds in self.slots.items()}
        for copy in dealer.holdings[slot].board:
            card, copy.slots = dealer.card(copy), brought.pop(copy.card, ())
            copy.paid = card.type == "flaw" and not copy.slots
            if not copy.paid and Counter(copy.slots) not in [*map(Counter, bonuses(card, game.options) or [()])]:
                raise Problem(f"say which of the slots that {card.name} offers were taken.")
        if brought:
            raise Problem(f"{min(brought)} is not on their board.")
        for kind in TYPES:
            if min(dealer.free_slots(slot, kind), dealer.free_slots(slot, kind, dummy=True)) < 0:
                raise Problem(f"they have more {kind} cards played than slots. Say which card brings the rest.")
