import json
import sys
from pathlib import Path

import pytest

from threadmod.credentials import find_password, password_file
from threadmod.forums.errors import NeedsModerator
from threadmod.gamefile import load_game_file
from threadmod.rulesets import ruleset_names

LIST = "[b]Players[/b]\r\n1. Ann\r\n2. Bob\r\n\r\n3. Cy\r\n4. Dee\r\n5. Eve\r\n"


def new(threadmod, forum, *more, typed=LIST, ok=True):
    return threadmod("new", forum.url, "--title", "Village", "--account", "Mod", *more, typed=typed, ok=ok)


@pytest.fixture
def started(threadmod, forum):
    new(threadmod, forum)
    threadmod("login", "bay12", "Mod", "--file", typed="practice\n")
    threadmod("start")
    return forum


def queue(threadmod, shape="draft"):
    return [item for item in json.loads(threadmod("review", "--json").out) if item["type"] == shape]


def test_from_nothing_to_role_pms(threadmod, forum, memory_keyring):
    assert "can mark every PM" in new(threadmod, forum).out
    threadmod("login", "bay12", "Mod", typed="practice\n")
    assert list(memory_keyring.stored.values()) == ["practice"]
    assert "All 5 players are members" in threadmod("check").out
    threadmod("start", "village")
    threadmod("review", typed="ad" * 20)
    threadmod("run", "--once")
    assert all("Your role" in forum.board.inbox(name)[0].subject for name in ("Ann", "Bob", "Cy", "Dee", "Eve"))
    assert json.loads(threadmod("status", "--json").out)[0]["state"] == "open"


@pytest.mark.long
def test_a_systemd_credential_that_is_set_late_is_tried_when_asked(threadmod, forum, tmp_path, monkeypatch, caplog):
    new(threadmod, forum)
    threadmod("start")
    assert "not stopped" in threadmod("login", "bay12", "--again", ok=False).err
    assert "no password" in threadmod("run", "--once", ok=False).err and "--again" not in caplog.text

    (tmp_path / "bay12.mod").write_text("practice\n")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    threadmod("run", "--once", ok=False)
    assert "`threadmod login bay12 --again`" in caplog.text
    assert "not stopped for Ann" in threadmod("login", "bay12", "Ann", "--again", ok=False).err
    threadmod("login", "bay12", "--again")
    assert "Polled" in threadmod("run", "--once").out


def test_joining_a_game_under_way(threadmod, forum):
    opening = forum.board.post(forum.topic, "Mod", "Day 2 begins")
    forum.board.post(forum.topic, "Ann", "[color=red]Bob[/color]")
    players = LIST.replace("Eve", "Eve (dead)")
    new(threadmod, forum, "--count-only", "--phase", "Day 2", "--post", opening.id, typed=players)
    threadmod("login", "bay12", "Mod", "--file", typed="practice\n")
    threadmod("start")
    threadmod("run", "--once")
    threadmod("rule", "count")
    (count,) = [draft for draft in queue(threadmod) if draft["kind"] == "count"]
    assert count["subject"] == "Vote Count 2.1"
    assert "Bob" in count["text"].split("Not voting")[0] and "Eve" not in count["text"]


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_new_writes_a_file_whose_commented_defaults_are_real(threadmod, forum, state, ruleset):
    new(threadmod, forum, "--ruleset", ruleset)
    path = state / "games/village.toml"
    path.write_text(path.read_text().replace('""  # Fill this in.', f'"{path}"'))
    before = load_game_file(path)
    head, rules = path.read_text().split("[rules]")
    rules, rest = rules.split("\n[", 1)
    uncommented = rules.replace("\n# ", "\n")
    path.write_text(f"{head}[rules]{uncommented}\n[{rest}")
    after = load_game_file(path)
    assert after.settings.rules.keys() > before.settings.rules.keys()
    assert all(
        getattr(after.options, key) == getattr(before.options, key)
        for key in after.settings.rules.keys() - before.settings.rules.keys()
    )


@pytest.mark.parametrize(
    ("old", "written", "complaint"),
    [
        ("day_hours = 72", 'day_hours = "three"', "rules.day_hours"),
        ("day_hours = 72", "day_huors = 72", "day_huors"),
        ('time_zone = "UTC"', 'time_zone = "Mars"', "time_zone"),
        ('default = "review"', 'default = "sometimes"', "review.default"),
        ('"Bob",', '"ann",', "listed twice"),
        ('"Bob",', '"Bobb",', "no member called Bobb"),
        ("topic=1.0", "topic=99.0", "thread"),
    ],
)
def test_check_names_the_key_at_fault(threadmod, forum, state, old, written, complaint):
    new(threadmod, forum)
    threadmod("login", "bay12", "Mod", "--file", typed="practice\n")
    path = state / "games/village.toml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, written))
    error = threadmod("check", ok=False).err
    assert complaint in error
    assert len(error.splitlines()) == 1


def test_a_game_file_saved_by_notepad(threadmod, forum, state):
    new(threadmod, forum)
    path = state / "games/village.toml"
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert "is sound" in threadmod("check", "--offline").out


def test_a_wrong_password_is_tried_once_and_not_stored(threadmod, forum, state):
    assert "Nothing was stored" in threadmod("login", "bay12", "Mod", "--file", typed="wrong\n", ok=False).err
    assert forum.board.member("Mod").failed_logins == 1
    assert not password_file(state, "bay12", "Mod").exists()


def test_with_no_keyring_login_says_what_to_do(threadmod, forum):
    assert "--file" in threadmod("login", "bay12", "Mod", typed="practice\n", ok=False).err


def test_where_a_password_is_looked_for(threadmod, state, tmp_path, monkeypatch):
    threadmod("login", "bay12", "Mod", "--file", "--no-check", typed="in a file\n")
    assert find_password(state, "bay12", "Mod") == "in a file"
    password_file(state, "bay12", "Mod").chmod(0o644)
    with pytest.raises(NeedsModerator, match="chmod 600"):
        find_password(state, "bay12", "Mod")
    (tmp_path / "bay12.mod").write_text("from systemd\n")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    assert find_password(state, "bay12", "Mod") == "from systemd"


def test_review_edits_in_the_editor(threadmod, started, monkeypatch, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text("import sys\nopen(sys.argv[1], 'a').write('Good luck!')")
    monkeypatch.setenv("VISUAL", f"{sys.executable} {editor}")
    notes = "s" * len(queue(threadmod, "note"))
    assert "Good luck!" in threadmod("review", typed=f"{notes}eq").out
    assert queue(threadmod)[0]["text"].endswith("Good luck!")


def test_review_without_a_terminal(threadmod, started, tmp_path):
    first, second, *_ = (draft["id"] for draft in queue(threadmod))
    (tmp_path / "text").write_text("Reworded")
    threadmod("review", "--edit", first, tmp_path / "text", "--approve", first, "--reject", second)
    assert not {first, second} & {draft["id"] for draft in queue(threadmod)}
    assert "already rejected" in threadmod("review", "--reject", second, ok=False).err


def test_status_and_log_show_roles_only_when_asked(threadmod, started):
    assert "Goon" not in threadmod("status").out + threadmod("log").out
    assert "Goon" in threadmod("status", "--secrets").out


def test_status_with_no_games(threadmod, state):
    assert "No games" in threadmod("status").out
    assert threadmod("status", "--json").out.strip() == "[]"


@pytest.mark.long
def test_a_players_escape_codes_never_reach_the_terminal(threadmod, started):
    threadmod("review", "--approve-all")
    threadmod("run", "--once")
    threadmod("rule", "end")
    for _ in range(2):
        threadmod("run", "--once")
        threadmod("review", "--approve-all")
    started.board.post(started.topic, "Ann", "[color=red]Vote: qq\x1b]0;title\x07[bold]zz[/color]")
    threadmod("run", "--once")
    shown = threadmod("review", "--list").out + threadmod("log").out
    assert "[bold]zz" in shown
    assert "\x1b" not in shown and "\x07" not in shown


def test_help_lists_every_command(threadmod):
    assert {"demo", "review", "rule", "count", "backup"} <= set(threadmod("--help").out.split())


def test_backup_refuses_a_state_folder_with_no_game_and_a_folder_that_is_missing(threadmod, started, tmp_path):
    assert "nothing to back up" in threadmod("backup", tmp_path / "copy", "--state", tmp_path / "typo", ok=False).err
    assert "no folder" in threadmod("backup", f"{tmp_path}/missing/", ok=False).err
    assert not (tmp_path / "copy").exists() and not (tmp_path / "missing").exists()


def test_check_names_the_fault_in_every_file(threadmod, forum, state):
    for name in ("one", "two"):
        new(threadmod, forum, "--name", name)
        with (state / "games" / f"{name}.toml").open("a") as file:
            file.write("day_hours = 48\n")  # It lands in the last table, where it does not belong.
    faults = threadmod("check", "--offline", ok=False).err
    assert faults.count("unknown key `day_hours`") == 2


def test_a_new_file_for_a_game_under_way_shows_the_keys_it_needs_and_none_that_are_refused(threadmod, forum):
    said = new(threadmod, forum, "--ruleset", "cards", "--phase", "Day 2", "--post", 5).out
    text = Path(said.split()[1]).read_text()
    assert "# deal = " in text and "# position = " in text and "[chats]" in text and "hider" not in text
