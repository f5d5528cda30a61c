"""A game of Hedge Lords on a small map, set up by rulings and played through posts."""

import shlex
from collections import Counter

import pytest

from threadmod.engine import TextFile
from threadmod.rulesets.hedge import RULES, picture
from threadmod.rulesets.hedge.accounts import totals
from threadmod.testing import Game

MAP = """
A . . . . . . . .
B . . . . . . . .
C . . . . . . . .
D . . . . . . . .
E . . . c c c c c
F . . . c ~ ~ ~ ~
castles: 4-8
sector columns: w 1-6, ee 7-8
mountains: B2/C2
"""
PLAIN = "Moat, Barracks, Bowyer's Workshop"


def sheet(name, background, square, features=PLAIN):
    return (
        f"Marquess {name}\nBackground: {background}\nCastle Name: Fastness\nCastle Location: {square}\n"
        f"Border Colour: Red\nFeatures: {features}"
    )


def signing_up(**options):
    return Game(RULES, options={"map": TextFile("small.map", MAP), **options})


class Hedge:
    """Ann's castle is at C5 and Bob's at C7. Each has 5 gold, 3 armies and nothing else."""

    def __init__(self, *rulings, features=PLAIN, at="C5", **options):
        self.game = signing_up(**options)
        self.game.post("Ann", sheet("Anselm", "Master Builder", at, features))
        self.game.post("Bob", sheet("Boreas", "Naval Captain", "C7"))
        assert self.game.close(), self.game.questions
        self.rule("set Ann stone 0", "set Bob boats 0", *rulings)

    def rule(self, *rulings):
        for ruling in rulings:
            self.game.rule(*shlex.split(ruling))

    def turn(self, ann="pass", bob="pass", dice=None, answers=()):
        """Bob plays first. Scripted dice must all be rolled, and the questions must be just those answered."""
        game = self.game
        game.dice = dice
        for name, text in (("Bob", bob), ("Ann", ann)):
            if text:
                game.post(name, text)
        self.asked = []
        for answer in answers:
            assert not game.close()
            self.asked.append(next(question for question in game.questions if question.holds))
            game.answer(self.asked[-1], answer)
        phases = []
        game.rules = type(RULES)(
            **vars(RULES) | {"phase": lambda *args: phases.append(RULES.phase(*args)) or phases[-1]}
        )
        assert game.close(), game.questions
        assert dice is None or len(phases[0].dice.draws) == len(dice)
        game.rules, game.dice = RULES, None
        return game.public[-1]

    def sheet(self, *keys, slot=0):
        return tuple(totals(self.game.phase.game, slot)[key] for key in keys)

    def tile(self, square):
        return self.game.phase.state.tile(square)

    def walls(self, square):
        return self.tile(square).hold.defence, self.tile(square).hold.most

    def units(self, square):
        return dict(sum((Counter(force.units) for force in self.game.phase.state.defenders(square)), Counter()))

    @property
    def ann(self):
        return self.game.phase.state.lords[0]


def foes(square, units, terrain="blank"):
    return f"square {square} terrain {terrain}", f"square {square} foes {units}", f"square {square} seen yes"


def land(player, *squares, terrain="blank"):
    return [ruling for s in squares for ruling in (f"square {s} terrain {terrain}", f"square {s} owner {player}")]


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    """Drawing takes longer than the rest of a turn. The scripted game draws them."""
    monkeypatch.setattr(picture, "draw_png", lambda view: b"")
