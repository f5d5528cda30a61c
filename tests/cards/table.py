"""A game of cards from any position."""

from collections import Counter
from functools import cached_property, partial

from threadmod.engine import Plan
from threadmod.rulesets.cards import RULES
from threadmod.rulesets.cards.catalogue import TYPES
from threadmod.rulesets.cards.state import Copy
from threadmod.testing import Game

PLAYERS = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus")


class Unread:
    """A draft that is rendered only if a test reads it. Rendering every sheet would take most of the time."""

    def __init__(self, event, render):
        self.event, self._render = event, render

    @cached_property
    def text(self):
        return self._render().text


class CardTable(Game):
    """`Ann="Protect, Hardcore / Scan"` is what Ann has played, and then what she has loose.

    Players have the slots they need, and anyone with an action card and no target card has Single Mark.
    """

    def __init__(self, phase="Night 1", *, mafia=("Gus",), dead=(), xp=None, dice=None, rules=None, seed="s", **cards):
        sides = {name: "Mafia" if name in mafia else "Town" for name in PLAYERS}
        super().__init__(RULES, PLAYERS, {"teams": {"Mafia": len(mafia)}, "deal": sides} | (rules or {}), seed=seed)
        kind, number = phase.split()
        self.plan, self.state.stage, self.dice = Plan(kind, int(number), 48), kind.lower(), dice
        for name in PLAYERS:
            self.of(name).xp = (xp or {}).get(name, 0)
            self.state.seats[PLAYERS.index(name)].alive = name not in dead
            self._lay_out(name, *cards.get(name, "").partition("/")[::2])
        self.state.ledger.xp_in = sum(holding.xp for holding in self.state.holdings)
        self.reopen()

    def _lay_out(self, name, played, loose):
        find = self.options.card_catalogue.find
        board, hand = ([find(each) for each in pile.split(",") if each.strip()] for pile in (played, loose))
        types = Counter(card.type for card in board)
        board += [find("Single Mark")] * (types["action"] > 0 and not types["target"])
        for pile, cards in ((self.of(name).board, board), (self.of(name).hand, hand)):
            for card in cards:
                self.state.ledger.dealt += 1
                pile.append(Copy(self.state.ledger.dealt, card.name))
        if board:
            self.of(name).board[-1].slots = tuple((types - Counter(TYPES)).elements())

    def _draft(self, event, plan):
        return Unread(event, partial(super()._draft, event, plan))

    def of(self, name):
        return self.state.holdings[PLAYERS.index(name)]

    def board(self, name):
        return [copy.card for copy in self.of(name).board]

    def hand(self, name):
        return [copy.card for copy in self.of(name).hand]

    def kinds(self, name):
        """The rarity and type of each loose card."""
        return [f"{card.rarity} {card.type}" for card in map(self.options.card_catalogue.find, self.hand(name))]

    def xp(self, name):
        return self.of(name).xp

    @property
    def dead(self):
        return [name for name, seat in zip(PLAYERS, self.state.seats, strict=True) if not seat.alive]

    def told(self, name):
        """Their latest PM, without its bold."""
        return self.pms_to(name)[-1].replace("[b]", "").replace("[/b]", "")

    def send(self, **pms):
        for name, text in pms.items():
            self.pm(name, text)
        return self

    def play_through(self, **pms):
        """Send these PMs, and end the phase."""
        self.send(**pms)
        assert self.close(), self.questions
        return self

    def vote(self, target, *voters):
        for voter in voters:
            self.post(voter, f"[color=red]{target}[/color]")
        return self

    def vote_out(self, target, *voters):
        return self.vote(target, *voters).play_through()

    def next_night(self, **pms):
        """Let a day pass without a vote, and play the night after it."""
        return self.play_through().play_through(**pms)


def night(cards, dice=None, **setting):
    """`cards` gives each player's cards and, after a colon, their PM. Plays the night."""
    laid_out = {name: text.partition(":")[0] for name, text in cards.items()}
    pms = {name: text.partition(":")[2] for name, text in cards.items() if ":" in text}
    return CardTable(dice=dice, **setting, **laid_out).play_through(**pms)


def assert_accounted_for(game):
    """Every card ever dealt is in exactly one place, no slot is overfull, and the xp adds up."""
    ledger, holdings = game.state.ledger, game.state.holdings
    held = [copy.serial for holding in holdings for copy in holding.copies()]
    assert sorted(held + ledger.destroyed) == list(range(1, ledger.dealt + 1))
    assert sum(holding.xp for holding in holdings) == ledger.xp_in - ledger.xp_out
    for holding in holdings:
        slots = Counter([*TYPES, *(kind for copy in holding.board for kind in copy.slots)])
        assert Counter(game.options.card_catalogue[copy.card].type for copy in holding.board) <= slots
        assert holding.xp >= 0
