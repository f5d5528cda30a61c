"""The moderator's rulings on a player's actions, side, cards, xp and condition."""

from typing import Literal

from threadmod.engine import Amount, Living, Player, Rest, Ruling, Slot, ruling
from threadmod.errors import Problem
from threadmod.orders import read
from threadmod.rulesets.cards.board import force
from threadmod.rulesets.cards.orders import Cancel, Use
from threadmod.rulesets.cards.rules import CardRules
from threadmod.rulesets.cards.state import Ailment, first_copy, role_on
from threadmod.rulesets.cards.transactions import only

_AILMENTS = {"poisoned": "poison", "infected": "infect"}
Condition = Literal["poisoned", "infected", "hidden", "blackmailed", "pardoned"]


class CardPhase(CardRules):
    def recast(self, slot: Slot, role: str) -> None:
        """A player's cards are their role, so all that is left to change is their side."""
        self.state.seats[slot].role = role_on(self.options.team_named(role))

    def set_shots(self, slot: Slot, ability: str, left: int) -> None:
        raise Problem("Cards have no shots: they are paid for in xp. Use `xp` or `card`.")

    def take_ruled_uses(self, slot: Slot, uses: list[Use], key: str) -> None:
        raise Problem(f"Nobody acts in {self.plan.name}.")

    def rule_action(self, made: Ruling, player: Living, order: Rest) -> None:
        reading = read(order, self.sheets.grammar(player), taught=self.roster.words)
        uses = only(Use, reading.orders)
        cards = self.options.card_catalogue
        unaimed = [use for use in uses if use.target is None and not (use.card and cards[use.card].effect == "hide")]
        are_actions = all(isinstance(each, Use | Cancel) for each in reading.orders)
        if reading.doubt or unaimed or not are_actions or not (reading.orders or reading.withdrawn):
            raise Problem('Write it like: action Ann Protect Bob, or: action Ann "no action".')
        self.take_ruled_uses(player, uses, made.key)
        self._record(made)

    @ruling("Set a player's xp or, with + or -, add to it or take from it.")
    def rule_xp(self, made: Ruling, player: Player, number: Amount) -> None:
        self.dealer.set_xp(player, max(number.applied_to(self.state.holdings[player].xp), 0))
        self._record(made)

    @ruling("Deal a card, put it in a free slot, unplay it, or destroy it.", rest="CARD")
    def rule_card(
        self, made: Ruling, player: Player, how: Literal["add", "play", "loosen", "destroy"], written: Rest
    ) -> None:
        dealer, holding = self.dealer, self.state.holdings[player]
        piles = {"add": [], "play": holding.hand, "loosen": holding.board + holding.alibi, "destroy": holding.copies()}
        card = dealer.catalogue.find(written)
        copy = first_copy(piles[how], card.name)
        if how == "add":
            dealer.hand(player, dealer.mint(card.name))
        elif copy is None:
            raise Problem(f"{dealer.name(player)} has no {card.name} to {how}.")
        elif how == "destroy":
            dealer.destroy(player, copy)
        elif how == "loosen":
            dealer.loosen(player, copy)
            dealer.tidy(player)
        elif dealer.free_slots(player, card.type) > 0:
            force(dealer, player, copy)
        else:
            raise Problem(f"{dealer.name(player)} has no free {card.type} slot. Loosen or destroy a card first.")
        self._record(made)

    @ruling("Start a condition, or end it.")
    def rule_condition(
        self, made: Ruling, player: Player, condition: Condition, off: Literal["off"] | None = None
    ) -> None:
        holding = self.state.holdings[player]
        if condition not in _AILMENTS:
            setattr(holding, condition, not off)
        elif off:
            holding.ailments.pop(_AILMENTS[condition], None)
        else:
            holding.ailments[_AILMENTS[condition]] = Ailment((self.plan.number or 0) + 1)
        self._record(made)

    def _record(self, made: Ruling) -> None:
        self.trace.append(f"By the moderator's ruling: {made.verb} {made.text}.")
        self.seats_changed()
