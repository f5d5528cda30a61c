"""A game of list Mafia set up at any position, with the worked examples' players."""

from threadmod.engine import Plan
from threadmod.rulesets.lists import RULES
from threadmod.testing import Game

DEAL = {"A": "Vanilla", "B": "VT", "C": "Cop", "D": "Doc", "E": "Vanilla Townie", "X": "Goon", "Y": "mafia goon"}


class Lists(Game):
    def __init__(self, at="Day 1", alive="ABCDEXY", *, site="mafiascum", **options):
        """Later phases are given a deadline, so that the lists can come by PM."""
        super().__init__(RULES, DEAL, {"confirm_hours": 0, "deal": DEAL} | options, site=site)
        kind, number = at.split()
        for name in set(DEAL) - set(alive):
            self.seat(name).fate = "killed earlier"
        if at != "Day 1":
            self.plan, self.state.stage = Plan(kind, int(number), 24), kind.lower()
        self.reopen()

    def seat(self, name):
        return self.state.seats[self.roster.find(name)]

    def send(self, **pms):
        for name, text in pms.items():
            self.pm(name, text)
        assert self.questions == []
        return self

    def end(self):
        assert self.close(), self.questions
        return self

    def vote(self, **votes):
        for voter, target in votes.items():
            self.post(voter, f"[b]Vote: {target}[/b]")
        return self

    def used_by(self, name):
        return " ".join(map(self.roster.name, self.phase.rankings().used_by(self.roster.find(name))))

    @property
    def alive(self):
        return "".join(map(self.roster.name, self.state.living()))

    @property
    def totals(self):
        return next(line for line in reversed(self.trace) if line.startswith("Totals"))[len("Totals: ") : -1]


def day_after(alive, options=None, **pms):
    """Hand in the lists on a night when nobody dies, and play the day that follows."""
    game = Lists("Night 1", alive, **(options or {})).send(**pms)
    game.rule("action", "X", "no kill")
    return game.end().end()
