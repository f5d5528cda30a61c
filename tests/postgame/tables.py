"""Games at the points that these tests start from."""

from tests.rig import PLAYERS, ROLES
from threadmod.desk import review
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.practice.performance import Performance, approve_everything, script_for
from threadmod.rulesets import ruleset_names

EXAMPLES = [name for name in ruleset_names() if (shipped("examples") / f"{name}.toml").exists()]


def day_one(rig, rules=None, **settings):
    """Ann is the Cop, Bob the Doctor and Cy the Goon."""
    rig.start(rules={"deal": ROLES, "confirm_hours": 0} | (rules or {}), **settings)
    for draft in rig.drafts:
        if draft.kind == "role":
            review.mark_sent(rig.desk, draft.serial)  # Sending them would take most of each test's time.
    rig.send_all()


def hammer(rig, target, living=PLAYERS):
    """The flip is left waiting in review."""
    for voter in [name for name in living if name != target][: len(living) // 2 + 1]:
        rig.vote(voter, target)
    rig.poll()
    rig.poll()


def day_two(rig, **rules):
    """Dee is eliminated and Gus killed, and Ann finds Cy out."""
    day_one(rig, rules)
    hammer(rig, "Dee")
    rig.send_all()
    rig.pm("Ann", "Investigate Cy")
    rig.pm("Cy", "Kill Gus")
    rig.pass_the_deadline()
    rig.send_all()


def play_example(rig, ruleset, on_review=lambda game: None, seed="demo"):
    script = script_for(ruleset)
    rig.game = game = rig.stage.start(load_game_file(shipped("examples") / f"{ruleset}.toml"), seed)

    def moderate():
        on_review(game)
        approve_everything(rig.stage, script)

    Performance(rig.stage, game, script, lambda: rig.daemon.tick(poll_now=True), moderate).play()
    return game
