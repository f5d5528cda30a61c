"""Games at the points that these tests start from."""

from tests.rig import PLAYERS, ROLES
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.practice.performance import Performance, approve_everything, script_for
from threadmod.rulesets import ruleset_names

EXAMPLES = [name for name in ruleset_names() if (shipped("examples") / f"{name}.toml").exists()]


def day_one(rig, rules=None, **settings):
    """Ann is the Cop, Bob the Doctor and Cy the Goon."""
    rig.start(rules={"deal": ROLES, "confirm_hours": 0} | (rules or {}), **settings)
    rig.send_all()


def hammer(rig, target, living=PLAYERS):
    """The flip is left waiting in review."""
    for voter in [name for name in living if name != target][: len(living) // 2 + 1]:
        rig.vote(voter, target)
    rig.poll()
    rig.poll()


def play_example(rig, ruleset, on_start=lambda game: None, on_review=lambda game: None, seed="demo"):
    script = script_for(ruleset)
    rig.game = game = rig.stage.start(load_game_file(shipped("examples") / f"{ruleset}.toml"), seed)
    on_start(game)

    def moderate():
        on_review(game)
        approve_everything(rig.stage, script)

    Performance(rig.stage, game, script, lambda: rig.daemon.tick(poll_now=True), moderate).play()
    return game
