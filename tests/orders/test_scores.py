"""The reference cases in ../shared/orders, played through every game. docs/measurements.md gives the figures."""

import json
import subprocess
import sys

import pytest

# The least that may be right and the most that may be misread. Tighten them when the reader improves.
FLOORS = {"orders.jsonl": (59, 0), "shapes.jsonl": (649, 0)}


@pytest.mark.long
@pytest.mark.parametrize("cases", FLOORS)
def test_the_figures_do_not_fall(shared, cases):
    command = [sys.executable, "-B", shared / "orders" / "score_orders.py", "--misses", shared / "orders" / cases]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    scores, (right, misread) = json.loads(report.splitlines()[-1]), FLOORS[cases]
    assert scores["right"] >= right, report
    assert scores["misread"] <= misread, report
