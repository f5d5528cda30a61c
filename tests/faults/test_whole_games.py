"""The daemon's own process, with faults and without. benchmarks/faults.py is the full-size version."""

import pytest

from tests.faults.disturbances import SABOTAGES, DisturbedRun, Sweep, harm_done
from tests.faults.games import Run

GAME = ("small mafia", "bay12", "1")


@pytest.fixture(scope="module")
def calm(tmp_path_factory):
    run = Run(tmp_path_factory.mktemp("faults") / "calm", *GAME)
    run.play()
    return run


def test_a_game_full_of_faults_ends_like_an_undisturbed_one(calm, tmp_path):
    run = DisturbedRun(tmp_path / "run", *GAME, acts=calm.acts, rng="quick", rate=0.6)
    assert calm.record.differences(run.play()) == []
    assert run.struck.total() >= 10


@pytest.mark.long
def test_a_kill_at_every_step_of_closing_and_sending(calm, tmp_path):
    run = DisturbedRun(tmp_path / "run", *GAME, acts=calm.acts, rng="sweep", kinds=(), sweep=Sweep())
    assert calm.record.differences(run.play()) == []
    assert {"closing a day", "closing a night", "sending a pm"} <= run.sweep.complete


@pytest.mark.long
@pytest.mark.parametrize("sabotage", SABOTAGES)
def test_the_comparison_notices_a_missing_safeguard(calm, tmp_path, sabotage):
    assert harm_done(tmp_path, calm, GAME, sabotage)
