"""Playing cards to a board: slots, replacing, and what flaws pay."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement

from msgspec.structs import replace

from threadmod.engine import Slot
from threadmod.mafia.resolver import Report
from threadmod.rulesets.cards.catalogue import TYPES, Card
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.options import CardOptions
from threadmod.rulesets.cards.orders import XP, Play, Refusal
from threadmod.rulesets.cards.state import Copy, first_copy

Bonus = tuple[str, ...]


def bonuses(card: Card, options: CardOptions) -> list[Bonus]:
    """What playing the card can bring, of which its owner picks one."""
    if card.type != "flaw":
        return [(kind,) for kind in card.slots]
    if card.rarity == "common":
        return [(XP,), ("action",), ("target",), *[("reflexive",)] * options.common_flaws_buy_reflexives]
    if card.rarity == "uncommon":
        return [(XP,), ("action", "flaw"), ("target", "flaw"), ("reflexive",)]
    return [(XP,), *combinations_with_replacement(TYPES, 2)]


class Equipping:
    """One player's changes to their board. `done` says what each came to, and `refused` why the rest did not."""

    def __init__(self, dealer: Dealer, slot: Slot, plays: Sequence[Play]) -> None:
        self.done: list[Play] = []
        self.refused: list[Refusal] = []
        self._dealer = dealer
        self._slot = slot
        self._holding = dealer.holdings[slot]
        self._catalogue = dealer.options.card_catalogue
        self._waiting = list(plays)
        self._fresh: list[Copy] = []

    def run(self) -> None:
        while self._waiting:
            play = min(self._waiting, key=self._turn)
            self._waiting.remove(play)
            if why := self._try(play):
                self.refused.append(Refusal(play, why))
        self._dealer.tidy(self._slot)

    def _turn(self, play: Play) -> tuple[bool, bool, bool]:
        """Cards that bring slots go first, so that the order of a PM does not matter."""
        card = self._catalogue[play.card]
        brings_slots = not play.dummy and (card.type == "flaw" or bool(card.slots) or card.effect == "alibi")
        return not brings_slots, not (play.over or self._has_room(play)), card.type != "flaw"

    def _has_room(self, play: Play) -> bool:
        return self._dealer.free_slots(self._slot, self._catalogue[play.card].type, dummy=play.dummy) > 0

    def _try(self, play: Play) -> str:
        card, holding = self._catalogue[play.card], self._holding
        offered = [] if play.dummy else bonuses(card, self._dealer.options)
        wanted = [bonus for bonus in offered if not Counter(play.bonus) - Counter(bonus)]
        if offered and not wanted:
            return "no such bonus"
        pile = holding.alibi if play.dummy else holding.board
        if owed := first_copy([copy for copy in pile if copy.owed], play.card):
            self.done.append(Play(play.card, bonus=self._take_bonus(owed, wanted)))
            return ""
        copy = first_copy(sorted(holding.hand, key=lambda copy: copy.paid), play.card)
        if first_copy(pile, play.card) and not (copy and (play.over or self._has_room(play))):
            return ""  # They are only repeating what their board holds.
        if copy is None:
            return "not loose"
        if play.over or not self._has_room(play):
            older = self._dealer.on_board(self._slot, card.type, dummy=play.dummy)
            older = [each for each in older if each not in self._fresh and play.over in ("", each.card)]
            if len({each.card for each in older}) != 1:
                return "say which" if older else "not there" if play.over else "no slot"
            self._dealer.game.ledger.destroyed.append(self._dealer.lift(self._slot, older[0]).serial)
            play = replace(play, over=older[0].card)
        pile.append(self._dealer.lift(self._slot, copy))
        self._fresh.append(copy)
        self._dealer.trace_play(self._slot, play.card + f" (destroying {play.over})" * bool(play.over))
        self.done.append(replace(play, bonus=self._take_bonus(copy, wanted) if wanted else ()))
        return ""

    def _take_bonus(self, copy: Copy, among: list[Bonus]) -> Bonus:
        """Where the player left it open: whatever seats most of their other cards or, failing that, the xp."""
        asked = Counter(self._catalogue[play.card].type for play in self._waiting if not (play.over or play.dummy))
        short = Counter[str]({kind: asked[kind] - self._dealer.free_slots(self._slot, kind) for kind in TYPES})
        bonus = max(among, key=lambda bonus: ((short & Counter(bonus)).total(), (XP in bonus) != copy.paid))
        copy.slots, copy.owed = tuple(kind for kind in TYPES for each in bonus if each == kind), False
        if XP in bonus and copy.paid:
            return ()
        if XP in bonus:
            copy.paid = True
            self._dealer.earn(self._slot, self._dealer.card(copy).bonus_xp, copy.card)
        return bonus


def force(dealer: Dealer, slot: Slot, copy: Copy) -> None:
    """Curse, Besmirch, Mixed Blessings: a flaw is played for its owner, but only into an empty slot."""
    if copy in dealer.holdings[slot].hand and dealer.free_slots(slot, dealer.card(copy).type) > 0:
        dealer.holdings[slot].board.append(dealer.lift(slot, copy))
        copy.owed = bool(bonuses(dealer.card(copy), dealer.options))
        if (gained := Report(to=slot, kind="gained", finding=copy.card)) in dealer.reports:
            dealer.reports.remove(gained)
        dealer.tell(slot, "forced", copy.card)
        dealer.trace.append(f"{copy.card} is played to {dealer.name(slot)}'s board.")


def settle_bonuses(dealer: Dealer, slot: Slot) -> None:
    """A player who has not picked the bonus of a forced flaw gets the xp."""
    Equipping(dealer, slot, [Play(copy.card) for copy in dealer.holdings[slot].board if copy.owed]).run()


def bind_lovers(dealer: Dealer) -> None:
    for slot in dealer.living():
        for copy in dealer.played(slot, "lover"):
            if copy.beloved is None and (others := dealer.living(besides=slot)):
                copy.beloved = dealer.dice.of("lover", slot).pick(others)
                dealer.trace.append(f"{dealer.name(slot)} will die if {dealer.name(copy.beloved)} does.")
