"""Whether a player's actions are legal, and which target card carries each."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from threadmod.engine import Plan, Slot
from threadmod.rulesets.cards.catalogue import Aim, Card
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.orders import Refusal, Use
from threadmod.rulesets.cards.state import TOWN, first_copy

NAMES_A_CARD = ("gift", "swap", "return", "nerf", "recall")
NAMES_TWO_PLAYERS = ("redirect", "copycat")
NAMES_A_PLAYER: tuple[Aim, ...] = ("named", "their target", "their visitors")

Loads = list[list[Use]]
"""What each target card carries."""


class Aiming:
    """One player's actions in one phase, against the board that they will have. `done` are a day's earlier ones."""

    def __init__(self, dealer: Dealer, actor: Slot, plan: Plan, done: Sequence[Use] = ()) -> None:
        self._dealer = dealer
        self._actor = actor
        self._plan = plan
        self._done = list(done)
        self._holding = dealer.holdings[actor]
        self._catalogue = dealer.options.card_catalogue
        self._actions = Counter(copy.card for copy in dealer.on_board(actor, "action"))
        carriers = (dealer.card(copy) for copy in dealer.on_board(actor, "target"))
        carriers = (card for card in carriers if card.by_day == (plan.kind == "Day"))
        self._carriers = sorted(carriers, key=lambda card: (card.aim != "named", card.in_full))

    def can_act(self) -> bool:
        hides = self._plan.kind == "Night" and any(self._catalogue[name].effect == "hide" for name in self._actions)
        return bool(self._actions) and (hides or bool(self._carriers)) and not self._barred()

    def assign(self, uses: Sequence[Use]) -> tuple[list[Use], list[Refusal]]:
        """The legal ones, each with its target card, and the rest."""
        accepted: list[Use] = []
        refused = []
        for use in (self._filled_in(use, uses) for use in uses):
            if why := self._barred() or self._fault(use) or self._misfit(use, [*self._done, *accepted]):
                refused.append(Refusal(use, why))
            else:
                accepted.append(use)
        carried = [use for use in accepted if not self._hides(use)]
        loads = self._best_loads([*self._done, *carried])
        legal = [use for use in accepted if self._hides(use)]
        for card, load in zip(self._carriers, loads, strict=True):
            new = [use for use in load if not any(use is earlier for earlier in self._done)]
            if _is_complete(card, load):
                legal += [replace(use, via=card.name) for use in new]
            else:
                refused += [Refusal(use, "in full") for use in new]
        return legal, refused

    def _filled_in(self, use: Use, uses: Sequence[Use]) -> Use:
        """A Mafia kill with no Kill card is a Subvert, of any action card that is not otherwise in use."""
        is_mafia = self._dealer.game.team(self._actor) != TOWN
        if use.card and self._catalogue[use.card].effect == "kill" and use.card not in self._actions and is_mafia:
            use = replace(use, card="", subvert=True)
        if use.subvert and not use.card:
            cards = [name for name in self._actions if self._catalogue[name].effect != "hide"]
            spare = [name for name in cards if all(other.card != name for other in uses)]
            return replace(use, card=next(iter(spare or cards), ""))
        return use

    def _hides(self, use: Use) -> bool:
        return bool(use.card) and self._catalogue[use.card].effect == "hide" and not use.subvert

    def _barred(self) -> str:
        by_number = self._dealer.options.even_phases == "numbered"
        is_even = (self._plan.number or 0) % 2 == 0 if by_number else self._plan.kind == "Night"
        if self._dealer.played(self._actor, "intermittent") and not is_even:
            return "intermittent"
        return "hidden" if self._holding.hidden else ""

    def _fault(self, use: Use) -> str:
        if use.subvert and self._dealer.game.team(self._actor) == TOWN:
            return "mafia only"
        if (use.subvert or self._hides(use)) and self._plan.kind != "Night":
            return "night only"
        if use.decoy:
            return ""
        if use.card not in self._actions:
            return "not played" if use.card else "nothing to subvert"
        return "" if use.subvert else self._lacks(use, self._catalogue[use.card].effect)

    def _lacks(self, use: Use, effect: str) -> str:
        if effect in NAMES_TWO_PLAYERS and use.second is None:
            return "needs two players"
        if effect in NAMES_A_CARD and not use.detail:
            return "needs a card"
        if effect in ("gift", "swap") and not first_copy(self._holding.hand, use.detail):
            return "not loose"
        if effect in ("nerf", "recall") and self._catalogue[use.detail].type != "action":
            return "needs an action card"
        if effect == "share" and not use.amount:
            return "needs an amount"
        return "needs a type" if effect == "power_cop" and not use.detail else ""

    def _misfit(self, use: Use, others: list[Use]) -> str:
        if others and (self._hides(use) or any(map(self._hides, others))):
            return "hide alone"
        if self._hides(use):
            return ""
        if not self._carriers:
            return "no day target" if self._plan.kind == "Day" else "no target card"
        if not any(self._reaches(card, use) for card in self._carriers):
            aims = [card.aim for card in self._carriers if use.via in ("", card.name)]
            if use.target is not None and set(aims) == {"random"}:
                return "out of reach, random"
            return "out of reach" if use.target is not None or use.aim else "needs a player"
        if self._dealer.played(self._actor, "blinkered") and len({each.target for each in (*others, use)} - {None}) > 1:
            return "blinkered"
        if any(self._all_loads([*others, use], [[] for _ in self._carriers])):
            return ""
        is_repeat = any(each.card == use.card for each in others) and not any(card.repeats for card in self._carriers)
        return "too many, repeated" if is_repeat and use.target is None else "too many"

    def _reaches(self, card: Card, use: Use) -> bool:
        if use.via not in ("", card.name) or (use.decoy and not card.decoys):
            return False
        if card.aim == "self":
            return use.target in (None, self._actor) and use.aim is None
        if use.aim not in (None, card.aim) or (use.target is None) == (card.aim in NAMES_A_PLAYER):
            return False
        if use.target is None:
            return True
        is_alive = self._dealer.game.seats[use.target].alive
        return use.target != self._actor and card.among in ("anyone", "living" if is_alive else "dead")

    def _best_loads(self, uses: list[Use]) -> Loads:
        """The first way of carrying them that leaves no card half used or, failing that, the first."""
        first: Loads = []
        for loads in self._all_loads(uses, [[] for _ in self._carriers]):
            if all(map(_is_complete, self._carriers, loads)):
                return loads
            first = first or loads
        return first or [[] for _ in self._carriers]

    def _all_loads(self, uses: list[Use], loads: Loads) -> Iterator[Loads]:
        if not uses:
            yield loads
            return
        use, tried = uses[0], []
        for place, card in enumerate(self._carriers):
            loaded = [*loads[:place], [*loads[place], use], *loads[place + 1 :]]
            if (card, loads[place]) not in tried and self._reaches(card, use) and self._can_carry(card, loaded[place]):
                tried.append((card, loads[place]))
                if use.decoy or self._copies_used(use.card, loaded) <= self._actions[use.card]:
                    yield from self._all_loads(uses[1:], loaded)

    def _can_carry(self, card: Card, load: list[Use]) -> bool:
        """The card's count limits its actions. A one-action card with several players sends it to each."""
        real = [use for use in load if not use.decoy]
        names, players = {use.card for use in real}, {use.target for use in real}
        if len(players) > card.players or (card.in_full and len(players) < min(len(real), card.players)):
            return False
        spreads = card.actions == 1 and len({(use.card, use.target) for use in real}) == len(real)
        if not (card.repeats or spreads) and len(names) < len(real):
            return False
        shares = self._dealer.options.actions_share_a_card and (spreads or len(names) == len(real))
        return shares or (len(names) if spreads else len(real)) <= card.actions

    def _copies_used(self, name: str, loads: Loads) -> int:
        return sum(any(use.card == name for use in load) for load in loads)


def _is_complete(card: Card, load: list[Use]) -> bool:
    return not (card.in_full and 0 < len(load) < card.actions)
