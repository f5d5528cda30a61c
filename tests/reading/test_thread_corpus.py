"""Accuracy on real threads, on the half that the rules were not tuned on."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.mark.long
@pytest.mark.parametrize(
    ("flags", "rosters", "days", "unasked"), [([], 98.9, 95.9, 1.2), (["--cut"], 90.0, 87.9, 4.2)], ids=["whole", "cut"]
)
def test_accuracy_has_not_fallen(shared, tmp_path, flags, rosters, days, unasked):
    corpus, python = shared / "corpus", sys.executable
    subprocess.run([python, BENCHMARKS / "cut_threads.py", corpus / "games", tmp_path, "unseen", *flags], check=True)
    command = [python, corpus / "score_threads.py", tmp_path, "--", python, BENCHMARKS / "read_threads.py"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert result["rosters_right_pct"] >= rosters
    assert result["days_right_pct"] >= days
    assert result["days_wrong_unasked_pct"] <= unasked
    assert result["questions_per_game"] <= 0.6
