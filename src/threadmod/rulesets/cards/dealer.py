"""Every movement of a card or of xp goes through the dealer, who keeps the ledger and tells those concerned."""

from collections import Counter
from collections.abc import Callable

from threadmod.engine import Dice, Roster, Slot
from threadmod.mafia.resolver import Report
from threadmod.rulesets.cards.catalogue import TYPES, Card, CardType, Catalogue, Rarity
from threadmod.rulesets.cards.options import CardOptions
from threadmod.rulesets.cards.packs import draw
from threadmod.rulesets.cards.state import CardGame, Copy


class Dealer:
    """One phase's dealings."""

    def __init__(self, game: CardGame, options: CardOptions, roster: Roster, dice: Dice, trace: list[str]) -> None:
        self.game = game
        self.holdings = game.holdings
        self.options = options
        self.roster = roster
        self.dice = dice
        self.trace = trace
        self.reports: list[Report] = []
        self.revealed: list[tuple[Slot, str]] = []  # For the thread.
        self.later: list[Callable[[], object]] = []  # What happens as the next phase opens.
        self.chi_blocked: set[Slot] = set()
        self.fallen: set[Slot] = set()  # Dead, and not yet announced.

    @property
    def catalogue(self) -> Catalogue:
        return self.options.card_catalogue.without(self.game.recalled)

    def card(self, copy: Copy) -> Card:
        return self.options.card_catalogue[copy.card]

    def name(self, slot: Slot) -> str:
        return self.roster.name(slot)

    def living(self, besides: Slot | None = None) -> list[Slot]:
        return [slot for slot in self.game.living() if slot != besides and slot not in self.fallen]

    def tell(self, slot: Slot, kind: str, finding: str = "", about: Slot | None = None) -> None:
        self.reports.append(Report(to=slot, kind=kind, about=about, finding=finding))

    def trace_play(self, slot: Slot, what: str) -> None:
        """Cards that a player plays one after another share a line."""
        lead = f"{self.name(slot)} plays "
        so_far = f"{self.trace.pop()[:-1]}, " if self.trace and self.trace[-1].startswith(lead) else lead
        self.trace.append(f"{so_far}{what}.")

    # Reflexives and flaws.

    def played(self, slot: Slot, effect: str) -> list[Copy]:
        """The player's reflexives and flaws with this effect, whether or not they would work."""
        return [copy for copy in self.holdings[slot].board if self.card(copy).effect == effect]

    def active(self, slot: Slot, effect: str) -> list[Copy]:
        """Those that work this time. Ask only when it matters: Unreliable rolls each time."""
        return [copy for copy in self.played(slot, effect) if self._works(slot, copy)]

    def stopped_by(self, slot: Slot, effect: str) -> str:
        """The card that makes an effect fail on the player this time, if any."""
        shields = (copy for copy in self.holdings[slot].board if effect in self.card(copy).stops)
        return next((copy.card for copy in shields if self._works(slot, copy)), "")

    def even_chance(self, *purpose: object) -> bool:
        return self.dice.of(*purpose).roll(2) == 1

    def _works(self, slot: Slot, copy: Copy) -> bool:
        if self.card(copy).type != "reflexive":
            return True
        blocked = slot in self.chi_blocked
        if blocked or (self.played(slot, "unreliable") and self.even_chance("unreliable", slot, copy.card)):
            self.trace.append(f"{self.name(slot)}'s {copy.card} fails: {'Chi Block' if blocked else 'Unreliable'}.")
            return False
        return True

    # Xp.

    def earn(self, slot: Slot, amount: int, why: str = "") -> int:
        """Returns how much arrives. Without a `why`, the caller writes the trace."""
        arrived = self._credit(slot, amount, why)
        self.game.ledger.xp_in += arrived
        return arrived

    def set_xp(self, slot: Slot, xp: int) -> None:
        """For the moderator, whom Simple does not limit."""
        change = xp - self.holdings[slot].xp
        self.holdings[slot].xp = xp
        self.game.ledger.xp_in += max(change, 0)
        self.game.ledger.xp_out += max(-change, 0)

    def pass_xp(self, payer: Slot, payee: Slot, most: int, why: str) -> None:
        if payer != payee:
            amount = min(most, self.holdings[payer].xp)
            self.holdings[payer].xp -= amount
            self.game.ledger.xp_out += amount - self._credit(payee, amount, f"{why}, from {self.name(payer)}")

    def _credit(self, slot: Slot, amount: int, why: str) -> int:
        """Returns how much arrives. Simple caps all gains at 1 a cycle, and the excess is lost."""
        holding = self.holdings[slot]
        if self.played(slot, "simple"):
            amount = min(amount, max(1 - holding.gained, 0))
        holding.xp += amount
        holding.gained += amount
        if why:
            self.trace.append(f"{self.name(slot)} gains {amount} xp: {why}.")
        return amount

    def spend(self, slot: Slot, amount: int, why: str) -> bool:
        """False, with nothing spent, if they cannot pay."""
        if amount > self.holdings[slot].xp:
            return False
        if amount:
            self.holdings[slot].xp -= amount
            self.game.ledger.xp_out += amount
            self.trace.append(f"{self.name(slot)} pays {amount} xp: {why}.")
        return True

    # Cards.

    def mint(self, card: str) -> Copy:
        self.game.ledger.dealt += 1
        return Copy(self.game.ledger.dealt, card)

    def deal(self, slot: Slot, rarity: Rarity, kind: CardType | None = None) -> Copy | None:
        """A new random card, drawn for this player but not yet theirs."""
        card = draw(self.catalogue, self.dice.of("draw", slot), rarity, kind, basic=bool(self.played(slot, "basic")))
        return self.mint(card.name) if card else None

    def hand(self, slot: Slot, copy: Copy, giver: Slot | None = None, *, traced: bool = True) -> None:
        """With a `giver`, the player is told whom it came from."""
        self.holdings[slot].hand.append(copy)
        self.tell(slot, "gained", copy.card, giver)
        if traced:
            self.trace.append(f"{self.name(slot)} gets {copy.card}.")

    def award(self, slot: Slot, copy: Copy) -> None:
        """A card that an action brings, which a Minimalist passes on."""
        if self.played(slot, "minimalist"):
            others = [other for other in self.living() if not self.played(other, "minimalist")]
            slot = self.dice.of("minimalist", slot).pick(others or [slot])
        self.hand(slot, copy)

    def random_loose(self, slot: Slot, *purpose: object) -> Copy | None:
        hand = self.holdings[slot].hand
        return self.dice.of(*purpose, slot).pick(hand) if hand else None

    def lift(self, slot: Slot, copy: Copy) -> Copy:
        """Pick a card up from wherever the player has it. The caller puts it somewhere, and then calls `tidy`."""
        holding = self.holdings[slot]
        if copy in holding.board and copy.paid and self.options.repay_flaws:
            self.spend(slot, min(self.card(copy).bonus_xp, holding.xp), f"{copy.card} has left the board")
            copy.paid = False
        next(pile for pile in (holding.hand, holding.board, holding.alibi) if copy in pile).remove(copy)
        copy.slots, copy.owed, copy.beloved = (), False, None
        return copy

    def take(self, slot: Slot, copy: Copy, given_to: Slot | None = None, *, traced: bool = True) -> Copy:
        """Take a card from a player, who is told that it is gone and, unless they gave it away, no more."""
        told = () if given_to is None else (given_to,)
        self.reports.append(Report(to=slot, kind="lost", finding=copy.card, players=told))
        if traced:
            self.trace.append(f"{self.name(slot)} loses {copy.card}.")
        self.lift(slot, copy)
        self.tidy(slot)
        return copy

    def destroy(self, slot: Slot, copy: Copy, fate: str = "destroyed") -> None:
        self.trace.append(f"{self.name(slot)}'s {copy.card} is {fate}.")
        self.game.ledger.destroyed.append(self.take(slot, copy, traced=False).serial)

    def loosen(self, slot: Slot, copy: Copy) -> None:
        self.holdings[slot].hand.append(self.lift(slot, copy))
        self.tell(slot, "loosened", copy.card)
        self.trace.append(f"{self.name(slot)}'s {copy.card} comes loose.")

    # Slots.

    def slots(self, slot: Slot) -> Counter[CardType]:
        return Counter([*TYPES, *(kind for copy in self.holdings[slot].board for kind in copy.slots)])

    def on_board(self, slot: Slot, kind: CardType, *, dummy: bool = False) -> list[Copy]:
        holding = self.holdings[slot]
        return [copy for copy in (holding.alibi if dummy else holding.board) if self.card(copy).type == kind]

    def free_slots(self, slot: Slot, kind: CardType, *, dummy: bool = False) -> int:
        room = len(self.played(slot, "alibi")) if dummy else self.slots(slot)[kind]
        return room - len(self.on_board(slot, kind, dummy=dummy))

    def tidy(self, slot: Slot) -> None:
        """Cards in slots that have been lost come loose, the latest played first."""
        places = [(kind, dummy) for dummy in (False, True) for kind in TYPES]
        while crowded := [(kind, dummy) for kind, dummy in places if self.free_slots(slot, kind, dummy=dummy) < 0]:
            kind, dummy = crowded[0]
            self.loosen(slot, self.on_board(slot, kind, dummy=dummy)[-1])
