"""Scripts, game files, copied templates and plug-ins that were written against the first release go on working."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.compatibility.seeded_games import RULESETS, play_again, recordings
from tests.compatibility.surface import surface
from tests.rig import MONDAY
from tests.stored_games.stored import perform
from threadmod.clock import FastClock
from threadmod.gamefile import load_game_file
from threadmod.practice.stage import Stage
from threadmod.sites import load_site

RELEASE = "2d19c13"
HERE = Path(__file__).parent
PLUG_IN_TESTS = ("tests/engine/test_example_rule_set.py", "tests/forums/test_example_adapter.py")
EVERY_GAME_POSTS = ("postgame/commitment", "postgame/proof")
MAFIA_ALSO_POSTS = ("chores/prod", "chores/replaced", "chores/handover", "postgame/story", "postgame/votes")


def mark(template):
    return f"(own {template})"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The release's examples, and its templates as a moderator's copies, each of which signs what it writes."""
    command = ["git", "archive", RELEASE, "examples", "templates", *PLUG_IN_TESTS]
    try:
        archive = subprocess.run(command, cwd=HERE.parents[1], capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("the release is not in this copy's git history")
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            path = folder / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            signature = mark(member.name.removeprefix("templates/").removesuffix(".j2"))
            path.write_bytes(
                files.extractfile(member).read() + signature.encode() * member.name.startswith("templates")
            )
    return folder


@pytest.mark.long
def test_every_flag_key_ruling_and_name_is_still_there():
    assert not set((HERE / "released-surface.txt").read_text().splitlines()) - surface()


def test_its_example_game_files_load(released):
    for ruleset in RULESETS:
        assert load_game_file(released / f"examples/{ruleset}.toml").rules.name == ruleset


@pytest.mark.long
def test_its_example_plug_ins_pass_the_tests_that_they_passed(released):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--import-mode=importlib",
        "-p",
        "no:cacheprovider",
        *PLUG_IN_TESTS,
    ]
    (released / "tests/rig.py").write_text(f"import datetime\nMONDAY = {MONDAY!r}\n")
    test = released / PLUG_IN_TESTS[0]
    own_examples = test.read_text().replace('shipped("examples")', 'Path("examples")')
    test.write_text(f"from pathlib import Path\n{own_examples}")
    run = subprocess.run(command, cwd=released, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout


@pytest.mark.long
@pytest.mark.parametrize("ruleset", RULESETS)
def test_copies_of_its_templates_still_write_every_post_that_they_wrote(released, ruleset):
    for recorded in recordings(ruleset)[:3]:
        written = "\n".join(draft.text for draft in play_again(recorded, released / "templates").drafts)
        assert [template for template in recorded["templates"] if mark(template) not in written] == []


@pytest.mark.long
@pytest.mark.parametrize("ruleset", RULESETS)
def test_its_example_game_is_played_to_the_end_with_copies_of_its_templates(released, ruleset, tmp_path):
    path = released / f"examples/own-{ruleset}.toml"
    path.write_text('templates = "../templates"\n' + (released / f"examples/{ruleset}.toml").read_text())
    with Stage(tmp_path, load_site("bay12"), FastClock(MONDAY)) as stage:
        assert perform(stage, stage.start(load_game_file(path), "copies"))
        written = "\n".join(each.bbcode for each in stage.board.log)
    for template in EVERY_GAME_POSTS + MAFIA_ALSO_POSTS * (ruleset == "mafia"):
        assert mark(template) in written
