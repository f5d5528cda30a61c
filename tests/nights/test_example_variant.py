"""The example variant, as a package of its own that threadmod finds by its entry point."""

import ast
import json
import os
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from examples.lantern.lantern_mafia import RULES
from threadmod.mafia import OpenOptions, rule_set
from threadmod.testing import Game

EXAMPLE = Path(__file__).parents[2] / "examples" / "lantern"
DEAL = {"Ann": "Lamplighter", "Bob": "Goon", "Cy": "Doctor", "Dee": "Roleblocker"}


@pytest.fixture
def threadmod(tmp_path):
    """Runs the command with the package laid out as an installer leaves it."""
    shutil.copytree(EXAMPLE / "lantern_mafia", tmp_path / "lantern_mafia")
    entry_points = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
    record = tmp_path / "lantern_mafia-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: lantern-mafia\nVersion: 1.0\n")
    lines = [
        f"[{group}]\n{name} = {target}\n" for group, named in entry_points.items() for name, target in named.items()
    ]
    (record / "entry_points.txt").write_text("".join(lines))

    def run(*words):
        command = [Path(sys.executable).with_name("threadmod"), *words]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}
        return subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    return run


def night():
    return Game(RULES, [*DEAL, "Eve", "Fay"], {"deal": DEAL, "start": "night", "confirm_hours": 0})


def test_it_is_short_and_imports_only_public_names():
    source = (EXAMPLE / "lantern_mafia" / "__init__.py").read_text()
    assert len(source.splitlines()) < 100
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)]
    ours = {(node.module, name.name) for node in imports for name in node.names if "threadmod" in node.module}
    assert {module for module, _ in ours} <= {"threadmod.mafia", "threadmod.engine"}
    assert all(name in import_module(module).__all__ for module, name in ours)


@pytest.mark.long
def test_the_new_role_counts_visitors_in_its_own_template():
    game = night()
    assert game.public[-1].endswith("[i]The lamps are lit.[/i]")
    for name, order in {"Ann": "I'll light up Eve", "Bob": "kill Eve", "Cy": "protect Eve"}.items():
        game.pm(name, order)
    assert game.close()
    assert game.pms_to("Ann")[-1] == "Visitors at Eve's door: [b]2[/b]."


@pytest.mark.long
def test_the_common_roles_work_on_it():
    game = night()
    game.pm("Ann", "light Eve")
    game.pm("Dee", "block Ann")
    assert game.close()
    assert "No Result" in game.pms_to("Ann")[-1]


def test_a_new_game_of_a_variant_gets_the_customs_that_its_own_defaults_leave_open():
    class Quick(OpenOptions, frozen=True, kw_only=True):
        day_hours: float = 12

    assert RULES.customs("mafiascum")["day_hours"] == 240
    quick = rule_set("quick", Quick).customs("mafiascum")
    assert "day_hours" not in quick and (quick["flips"], quick["prod_hours"]) == ("role pm", 36)


@pytest.mark.long
def test_installed_it_plays_through_the_daemon(threadmod):
    printed = threadmod("demo", "lantern", "--yes")
    assert "The lamps are lit." in printed
    assert "Visitors at " in printed
    assert printed.splitlines()[-1].startswith("Game over")


@pytest.mark.long
def test_installed_it_resolves_a_night(threadmod, tmp_path):
    players = '[players]\nAnn = "1-shot Lamplighter"\nBob = "Goon"\nCy = "Vanilla Townie"'
    messages = '[messages]\nAnn = "light Cy"\nBob = "kill Cy"'
    (tmp_path / "night.toml").write_text(f'ruleset = "lantern"\n{players}\n{messages}')
    report = json.loads(threadmod("resolve", "night.toml", "--json"))
    assert (report["deaths"], report["results"]) == (["Cy"], {"Ann": "Visitors at Cy's door: 1."})
