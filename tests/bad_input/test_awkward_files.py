import random
import re
import shutil

import pytest

from threadmod.desk import setup
from threadmod.desk.desk import Desk
from threadmod.errors import Problem
from threadmod.files import parse_toml
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.rulesets import ruleset_names

VALUES = [
    "0",
    "-1",
    "1e308",
    "inf",
    "nan",
    "99999999999999999999",
    '""',
    '"x"',
    '"\\u0000"',
    "[]",
    "[[]]",
    "{}",
    "true",
]


def mangled(text, rng):
    lines = [re.sub(r"^# (?=\w+ = )", "", line) if rng.random() < 0.1 else line for line in text.splitlines()]
    at = rng.choice([number for number, line in enumerate(lines) if line.strip() and not line.startswith("#")])
    key, equals, _ = lines[at].partition(" = ")
    cut = rng.randrange(len(lines[at]))
    changes = ["", lines[at][:cut], lines[at][:cut] + lines[at][cut + 1 :], f"{lines[at]}\n{lines[at]}"]
    lines[at] = f"{key} = {rng.choice(VALUES)}" if equals and rng.random() < 0.7 else rng.choice(changes)
    return "\n".join(lines)


@pytest.mark.parametrize("ruleset", ruleset_names())
@pytest.mark.parametrize("tries", [12, pytest.param(200, marks=pytest.mark.long)])
def test_a_mangled_file_starts_a_game_or_gets_a_short_message(ruleset, tries, tmp_path):
    shutil.copytree(shipped("examples"), tmp_path / "games")
    path = tmp_path / "games" / f"{ruleset}.toml"
    files = [path, *(path.parent / name for name in load_game_file(path).snapshot.files)]
    rng, refused = random.Random(tries), 0
    with Desk(tmp_path) as desk:
        for _ in range(tries):
            file = rng.choice(files)
            sound = file.read_text(encoding="utf-8")
            file.write_text(mangled(sound, rng), encoding="utf-8")
            try:
                setup.check_file(desk, path)
            except Problem as refusal:
                assert ruleset in str(refusal) and len(str(refusal)) < 900
                refused += 1
            file.write_text(sound, encoding="utf-8")
    assert refused


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b"x" * 3_000_000, "limit"), (b"a = " + b"[" * 100_000, "nested"), ("title = 'x'".encode("utf-16"), "UTF-8")],
    ids=["huge", "deep", "utf-16"],
)
def test_a_file_past_a_limit_is_refused(tmp_path, content, complaint):
    (tmp_path / "game.toml").write_bytes(content)
    with pytest.raises(Problem, match=complaint):
        load_game_file(tmp_path / "game.toml")


def test_a_file_pasted_from_a_forum_reads_as_a_clean_one():
    assert parse_toml('name\xa0=\xa0"Zoe\u0308\xa0B"', "game.toml") == {"name": "Zoë B"}
    with pytest.raises(Problem, match=r"line 2.*name = “Zoë” Use straight quotes"):
        parse_toml("a = 1\nname = “Zoë”", "game.toml")


@pytest.mark.parametrize(
    ("slip", "complaint"),
    [
        ('timezone = "UTC"', "game.toml: has an unknown key `timezone`. Did you mean `time_zone`?"),
        ("[count]", "game.toml: has an unknown key `count`. Did you mean `counts`?"),
        ("[rules]\nday_hour = 48", "rules: has an unknown key `day_hour`. Did you mean `day_hours`?"),
        ("[activity]\nProd-Hours = 1", "activity: has an unknown key `Prod-Hours`. Did you mean `prod_hours`?"),
        ("[signups]\nplayer = 9", "signups: has an unknown key `player`. Did you mean `players`?"),
        ("[activity]\nday_hours = 48", "activity: has an unknown key `day_hours`."),
    ],
)
def test_a_misspelt_key_is_told_the_one_that_it_is_like(tmp_path, slip, complaint):
    path = tmp_path / "game.toml"
    path.write_text(f'title = "Village"\nruleset = "mafia"\nsite = "bay12"\nthread = 1\naccount = "Mod"\n{slip}')
    with pytest.raises(Problem) as refusal:
        load_game_file(path)
    assert str(refusal.value).endswith(complaint)
