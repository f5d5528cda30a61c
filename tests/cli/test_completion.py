import shlex

import pytest
from click.shell_completion import ShellComplete

from threadmod.cli import threadmod as command


def offered(line):
    *words, begun = shlex.split(line) + [""] * line.endswith(" ")
    return [each.value for each in ShellComplete(command, {}, "threadmod", "").get_completions(words, begun)]


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_the_script_calls_back_to_the_command(threadmod, shell):
    assert f"_THREADMOD_COMPLETE={shell}_complete" in threadmod("completion", shell).out


def test_with_no_game_it_offers_rule_sets_and_makes_no_state(tmp_path, monkeypatch):
    monkeypatch.setenv("THREADMOD_STATE", str(tmp_path / "state"))
    assert offered("demo he") == ["hedge", "heroes"]
    assert offered("rule ") == []
    assert not (tmp_path / "state").exists()


def test_games_rulings_and_players_are_offered_but_no_name_that_a_shell_would_run(threadmod, forum, state):
    thread = forum.board.start_topic("Mod", "Millbrook", "Welcome.")
    players = "Ann,Bob,Big Cy,B$(id),Eve"
    flags = ["--title", "Millbrook", "--account", "Mod", "--players", players, "--count-only", "--site", "bay12"]
    threadmod("new", f"{forum.forum.site.url}index.php?topic={thread}.0", *flags)
    threadmod("start")
    assert offered("status --game m") == ["millbrook"]
    assert offered("rule modk") == ["modkill"]
    assert offered("rule modkill b") == ["Bob", "Big"]


def test_sites_and_steps_are_offered(state, monkeypatch):
    monkeypatch.setenv("THREADMOD_STATE", str(state))
    (state / "sites").mkdir(parents=True, exist_ok=True)
    (state / "sites" / "mine.toml").touch()
    assert offered("login m") == offered("count --site m") == ["mafiascum", "mine"]
    assert offered("by-hand posting no") == offered("new URL --by-hand no") == ["no-password"]


@pytest.mark.parametrize(
    "words", ["count", "posts", "give", "verify", "rule --file", "count URL --players", "new URL --players"]
)
def test_the_shell_is_told_to_offer_files(words):
    (item,) = ShellComplete(command, {}, "threadmod", "").get_completions(words.split(), "")
    assert item.type == "file"
