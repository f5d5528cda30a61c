from collections import Counter

import pytest

from threadmod.engine import TextFile
from threadmod.errors import Problem
from threadmod.rulesets.jk9 import RULES
from threadmod.testing import Game

PLAYERS = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lou", "Max"]
TABLE = """
draws = 2
enemies = [["Goon", "Goon"], ["Goon", "JOAT"], ["Goon", "Goon", "Goon"]]
letters = { T = { up_to = 10 }, D = { up_to = 100, roles = ["Doctor", "Hider"] } }
"""


def rolled(table, *draws):
    return Game(RULES, PLAYERS, {"table": TextFile("mine.toml", table)}, dice=[*draws, *[1] * 20])


@pytest.mark.parametrize(
    ("draws", "roles"),
    [
        ((10, 1), {"Goon": 2, "Vanilla": 11}),
        ((10, 11), {"Goon": 1, "JOAT": 1, "Doctor": 1, "Vanilla": 10}),
        ((50, 100), {"Goon": 3, "Doctor": 1, "Hider": 1, "Vanilla": 8}),
    ],
)
def test_the_moderators_table_replaces_the_shipped_one(draws, roles):
    assert Counter(role.name for role in rolled(TABLE, *draws).state.roles().values()) == roles


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("100", "90", "mine.toml: each letter"),
        ("draws = 2", "draws = 3", "mine.toml: enemies"),
        ("Doctor", "Wizard", "mine.toml: 'Wizard' is not a role"),
        ("Doctor", "Hider", "rules.table: .*at most one Hider"),
    ],
)
def test_a_bad_table_names_its_fault(old, new, message):
    with pytest.raises(Problem, match=message):
        rolled(TABLE.replace(old, new), 50, 50)


def test_the_rules_post_gives_every_possible_role_and_nothing_of_the_setup():
    post = Game(RULES, PLAYERS).rules_post()
    assert post == Game(RULES, PLAYERS, {"roles": ["Goon", "JOAT", "Hider"]}).rules_post()
    assert (post.count("[u]Town "), post.count("[u]Mafia "), post.count("[/u] *")) == (11, 3, 7)
    assert "hide behind another player" in post and "Ninja/Strongman kills" in post
    assert post.count("You win") == 3 and "both fail" in post
    assert "both take effect" in Game(RULES, PLAYERS, {"mutual_blocks": "land"}).rules_post()
