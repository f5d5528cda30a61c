"""What the shared day and night offer to a rule set with rules of its own."""

from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.resolver import NightPlayer, Resolution
from threadmod.mafia.village.options import VillageOptions
from threadmod.reading.text import Style
from threadmod.rulesets.mafia import RULES
from threadmod.testing import Game

PLAYERS = ["Ann", "Bob", "Cy"]


def test_votes_that_a_rule_set_reads_itself_can_hammer(monkeypatch):
    game = Game(RULES, PLAYERS, {"confirm_hours": 0})
    day = game.phase
    monkeypatch.setattr(day, "on_post", lambda post: day.cast(post.slot, [2], post))
    game.post("Ann", "I point at Cy.")
    assert day.hammered is None
    game.post("Bob", "So do I.")
    assert day.hammered == 2
    assert day.vote_style == Style.RED


def test_a_night_says_whose_result_was_replaced():
    game = Game(RULES, PLAYERS, {"confirm_hours": 0, "start": "night"})
    game.rule("result", "Bob", "You slept badly.")
    assert list(game.phase.ruled_results) == [1]


def test_a_rule_set_can_reorder_what_is_pending():
    class Backwards(Resolution):
        def before_step(self):
            self.pending.sort(key=self.rank, reverse=True)

    def first_line(kind):
        night = kind(
            {slot: NightPlayer(name=name) for slot, name in enumerate(PLAYERS)}, VillageOptions().night_rules()
        )
        visit, check = (Ability(name=effect, effects=(effect,)) for effect in ("visit", "investigate"))
        night.run([Order(actor=0, ability=visit, targets=(2,)), Order(actor=1, ability=check, targets=(2,))])
        return night.trace[0]

    assert first_line(Resolution).startswith("Ann")
    assert first_line(Backwards).startswith("Bob")
