"""A Karma game set up at any position."""

from threadmod.engine import Plan
from threadmod.rulesets.karma import RULES
from threadmod.rulesets.karma.state import KarmaSeat
from threadmod.testing import Game

EXTRAS = ("Vera", "Wilf", "Xena", "Yusuf", "Zelda", "Quentin")
_ROLES = {"M": "Mafioso", "S": "Suspect", "B": "Bomb Enthusiast", "Doctor": "Doctor", "Officer": "Officer"}


class Karma(Game):
    """Names give roles, as in the worked examples: M1 is a Mafioso, S1 a Suspect, B a Bomb Enthusiast."""

    def __init__(self, names, at="Night 1", *, extras=EXTRAS, site="bay12", **options):
        players = [*names.split(), *extras]
        super().__init__(RULES, players, {"confirm_hours": 0, "mafiosi": 1} | options, site=site)
        roles = [(_ROLES | {"Soldier": "Soldier"}).get(name.rstrip("123456"), "Townie") for name in players]
        self.state.seats = [KarmaSeat(role, points=0 if role == "Mafioso" else 3) for role in roles]
        kind, number = at.split()
        self.plan = Plan(kind, int(number), 48)
        self.state.stage, self.state.nights = kind.lower(), int(number) - (kind == "Day")
        self.reopen()

    def seat(self, name):
        return self.state.seats[self.roster.find(name)]

    def set(self, name, **fields):
        for field, value in fields.items():
            setattr(self.seat(name), field, value)
        self.reopen()
        return self

    def night(self, **pms):
        if self.plan.kind == "Day":
            assert self.close()
        for name, text in pms.items():
            self.pm(name, text)
        assert self.close(), self.questions
        return self

    def day(self, **votes):
        for voter, target in votes.items():
            self.post(voter, f"[color=red]{target}[/color]")
        assert self.close(), self.questions
        return self

    @property
    def dead(self):
        town = self.state if self.result else self.phase.state
        return {self.roster.name(slot) for slot, seat in enumerate(town.seats) if seat.fate}

    def shows(self, *names):
        """The colours in the latest list that the thread was given."""
        view = next(
            d.event.view
            for d in reversed(self.drafts)
            if d.event.view.get("stage") == "day" and "living" in d.event.view
        )
        listed = {player["name"]: player["karma"] for player in view["living"]}
        return " ".join(listed[name] for name in names)
