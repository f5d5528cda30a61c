"""What an earlier release stored must open, whole, and play to its end."""

import pytest

from tests.stored_games.stored import FOLDER, opened, perform
from threadmod.clerk.replay import Replay
from threadmod.desk import history
from threadmod.rulesets import ruleset_names
from threadmod.store import evidence

STORED = sorted(FOLDER.glob("*.json.gz"))
EVERY_GAME = pytest.mark.parametrize("path", STORED, ids=lambda path: path.name.removesuffix(".json.gz"))


def test_every_rule_set_has_one():
    assert {path.name.removesuffix(".json.gz").split("-", 2)[2] for path in STORED} == set(ruleset_names())


@EVERY_GAME
def test_it_opens_with_its_orders_still_read(path, tmp_path):
    with opened(path, tmp_path) as (stage, phase):
        game = stage.desk.game()
        assert game.phase.plan.name == phase
        replay = Replay(game, game.phase)
        read_then = {seen.key for seen in evidence.with_readings(game.db, game.name)} & replay.inputs.keys()
        assert read_then
        assert read_then <= replay.phase.readings.keys()
        assert history.history(game, secrets=True)


@pytest.mark.long
@EVERY_GAME
def test_it_finishes_and_its_closed_phases_stay_as_they_were(path, tmp_path):
    with opened(path, tmp_path) as (stage, _):
        game = stage.desk.game()
        closings = "SELECT state || draws || events FROM closings ORDER BY seq"
        before = game.db.column(closings)
        assert perform(stage, game)
        assert game.db.column(closings)[: len(before)] == before
