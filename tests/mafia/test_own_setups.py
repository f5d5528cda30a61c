"""Roles and options as a moderator really writes them, and the trace that explains a night."""

import json
from importlib.resources import files

import pytest
from click.testing import CliRunner

from tests.nights.table import night
from threadmod.cli.resolve import NightFile, resolve, try_night
from threadmod.errors import Problem

TOWN = {"Cy": "Goon", "Dee": "Doctor", "Val": "Vanilla", "Wes": "Vanilla", "Xia": "Vanilla"}


def mafia_night(roles, messages, **rules):
    return night(TOWN | roles, messages, "mafia", **rules)


@pytest.mark.parametrize(
    "seer",
    [
        {"abilities": [{"name": "shoot", "effects": ["Kill"], "tags": ["Strongman"], "when": "NIGHT"}]},
        {"like": "vigilante", "tags": ["STRONGMAN"], "traits": ["Double-Voter"]},
    ],
)
def test_letter_case_changes_no_night(seer):
    report = mafia_night({"Ann": "Seer"}, {"Ann": "shoot Val", "Dee": "protect Val"}, custom={"Seer": seer})
    assert report["deaths"] == ["Val"]


@pytest.mark.parametrize(
    ("seer", "message"),
    [
        ({"abilities": [{"name": "zap", "tags": ["strongmen"]}]}, "Seer: zap: tags: 'strongmen' is not one of .*ninja"),
        ({"like": "Cop", "tags": ["ninjas"]}, "rules.custom.Seer.tags: 'ninjas' is not one of .*'strongman'"),
        ({"traits": ["immortal"]}, "rules.custom.Seer.traits: 'immortal' is not one of .*'macho'"),
        ({"abilities": [{"name": "zap", "variant_of": "nope"}]}, "no ability is called 'nope'"),
        ({"like": "Cop", "team": "Wolves"}, "needs `side"),
    ],
)
def test_a_word_that_means_nothing_is_refused(seer, message):
    with pytest.raises(Problem, match=message):
        mafia_night({"Ann": "Seer"}, {}, custom={"Seer": seer})


def test_a_goon_can_have_a_team_of_its_own():
    wolf = {"Wolf": {"like": "Goon", "team": "Wolves"}}
    assert mafia_night({"Ann": "Wolf"}, {"Ann": "kill Val", "Cy": "kill Wes"}, custom=wolf)["deaths"] == ["Val", "Wes"]


@pytest.mark.parametrize(("number", "deaths"), [(1, []), (2, ["Ann"]), (3, [])])
def test_a_bulletproof_can_be_limited_to_odd_nights(number, deaths):
    file = NightFile("mafia", TOWN | {"Ann": "Odd-night Bulletproof"}, {"Cy": "kill Ann"}, number)
    assert try_night(file)["deaths"] == deaths


def test_rival_redirects_are_pointed_out():
    orders = {"Ann": "redirect Cy to Wes", "Bob": "redirect Cy to Xia", "Cy": "kill Val"}
    report = mafia_night({"Ann": "Redirector", "Bob": "Redirector"}, orders)
    assert report["deaths"] == ["Xia"]
    assert "Ann and Bob redirect Cy different ways. Bob's resolves last, so it stands." in report["trace"]


def test_the_trace_says_why_a_macho_player_was_not_saved():
    report = mafia_night({"Ann": "Macho Cop"}, {"Cy": "kill Ann", "Dee": "protect Ann"})
    assert "Cy kills Ann, who is Macho and so cannot be protected." in report["trace"]


def test_the_trace_says_what_needs_a_ruling():
    report = night(TOWN | {"Bob": "JOAT"}, {"Bob": "block Dee", "Cy": "Bob will kill Val"})
    assert report["asked"] == ["Bob"]
    assert any("two actions that cannot go together" in line for line in report["trace"])


def test_a_night_file_can_name_a_file_beside_it(tmp_path):
    (tmp_path / "table.toml").write_text((files("threadmod.rulesets.jk9") / "table.toml").read_text())
    path = tmp_path / "night.toml"
    path.write_text('ruleset = "jk9"\nrules.table = "table.toml"\nplayers.Cy = "Goon"\nplayers.Val = "Vanilla"\n')
    assert json.loads(CliRunner().invoke(resolve, [str(path), "--json"]).stdout)["deaths"] == []
