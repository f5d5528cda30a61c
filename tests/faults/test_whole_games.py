"""The daemon's own process, with faults and without. benchmarks/faults.py is the full-size version."""

import subprocess

import pytest

from tests.faults.controls import SABOTAGES, harm_done
from tests.faults.disturbances import DisturbedRun
from tests.faults.games import Run
from tests.faults.moderator import DOINGS
from tests.faults.slips import SLIPS
from tests.faults.sweep import WORK, Sweep
from tests.faults.upgrade import begin_with_release, unpack_release

GAME = ("small mafia", "bay12", "1")


@pytest.fixture(scope="module")
def calm(tmp_path_factory):
    run = Run(tmp_path_factory.mktemp("faults") / "calm", *GAME)
    run.play()
    return run


@pytest.mark.long
def test_a_game_full_of_faults_ends_like_an_undisturbed_one(calm, tmp_path):
    run = DisturbedRun(tmp_path / "run", *GAME, acts=calm.acts, rng="quick", rate=0.6)
    assert calm.record.differences(run.play()) == []
    assert run.struck.total() >= 10


@pytest.mark.long
def test_the_moderators_slips_and_doings_leave_no_trace(calm, tmp_path):
    """Faults fall at random, so games are played until each kind has struck."""
    kinds = (*SLIPS, *DOINGS, "clock jump")
    unseen = set(kinds)
    for rng in "12345":
        run = DisturbedRun(tmp_path / rng, *GAME, acts=calm.acts, rng=rng, kinds=kinds, rate=0.85)
        assert calm.record.differences(run.play()) == []
        if not (unseen := unseen - set(+run.struck)):
            break
    assert not unseen


@pytest.mark.long
def test_an_upgrade_with_drafts_on_their_way(tmp_path):
    try:
        release = unpack_release(tmp_path / "release")
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("the release is not in this copy's git history")
    *on_the_way, at_rest = begin_with_release(release, tmp_path / "begun", *GAME)
    calm = Run(tmp_path / "calm", *GAME, left=at_rest)
    calm.play()
    for left in on_the_way:
        run = DisturbedRun(tmp_path / left.how, *GAME, acts=calm.acts, left=left, rng=left.how, rate=0.3)
        assert calm.record.differences(run.play()) == [], left.how


@pytest.mark.long
def test_a_kill_at_every_step_of_closing_and_sending(calm, tmp_path):
    run = DisturbedRun(tmp_path / "run", *GAME, acts=calm.acts, rng="sweep", kinds=(), sweep=Sweep())
    assert calm.record.differences(run.play()) == []
    assert {"closing a day", "closing a night", "sending a pm"} <= run.sweep.complete


def test_games_are_added_to_a_sweep_for_as_long_as_they_move_it_on():
    work = "sending a post to a locked thread"
    sweep, played = Sweep(complete=set(WORK) - {work}), []
    for game in sweep.games_to_finish():
        played.append(game)
        sweep.steps[work] += len(played) < 3
    assert played == [("mafia", "1"), ("mafia", "2"), ("mafia", "3")]
    assert sweep.unfinished == [work]


@pytest.mark.long
@pytest.mark.parametrize("sabotage", SABOTAGES)
def test_the_comparison_notices_a_missing_safeguard(calm, tmp_path, sabotage):
    assert harm_done(tmp_path, calm, GAME, sabotage)
