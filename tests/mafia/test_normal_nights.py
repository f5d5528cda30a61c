"""The labelled nights and the real setups in ../shared."""

import json

import pytest
import tomlkit
from click.testing import CliRunner

from tests.conftest import SHARED
from threadmod.cli.resolve import resolve
from threadmod.errors import Problem
from threadmod.rulesets.mafia import RULES
from threadmod.testing import Game


def cases(name):
    path = SHARED / name
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


@pytest.mark.long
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


@pytest.mark.long
@pytest.mark.skipif(not cases("corpus/setups.jsonl"), reason="needs ../shared")
def test_most_real_setups_deal_as_spelt_and_play_to_an_end():
    setups, played = cases("corpus/setups.jsonl"), 0
    for setup in setups:
        names = [
            f"{first}{last}" for first in ("Al", "Bry", "Cor", "Dun") for last in ("wick", "by", "ford", "ton", "ley")
        ]
        options = {"roles": setup["roles"], "conventions": "normal"}
        try:
            games = [Game(RULES, names[: len(setup["roles"])], options, seed=f"{setup['id']} {n}") for n in range(2)]
        except Problem:
            continue
        played += 1
        assert all(game.play_out() for game in games)
    assert played >= 0.8 * len(setups)
