"""The labelled nights and the real setups in ../shared."""

import json

import pytest
import tomlkit
from click.testing import CliRunner

from tests.conftest import SHARED
from threadmod.cli.resolve import resolve


def cases(name):
    path = SHARED / name
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


@pytest.mark.parametrize("case", cases("rules/normal.nights.jsonl"), ids=lambda case: case["id"])
def test_a_labelled_night(case, tmp_path):
    night = {"ruleset": "mafia", "rules": {"conventions": "normal"}}
    (tmp_path / "night.toml").write_text(tomlkit.dumps(night | {k: case[k] for k in ("night", "players", "messages")}))
    report = json.loads(CliRunner().invoke(resolve, [str(tmp_path / "night.toml"), "--json"]).stdout)
    assert (sorted(report["deaths"]), report["asked"]) == (sorted(case["deaths"]), []), case["why"]
    for name, words in case["told"].items():
        told = report["results"].get(name, "").lower()
        assert [word for word in words["has"] if word not in told] == [], told
        assert [word for word in words["lacks"] if word in told] == [], told
