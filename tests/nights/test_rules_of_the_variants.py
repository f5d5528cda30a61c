"""The rules posts of Karma, Role Madness and list Mafia, and what a new game file of each starts with."""

import pytest

from threadmod.rulesets import karma, lists, role_madness
from threadmod.testing import Game

NAMES = ["Ann", "Bob", "Cyril", "Dee", "Evelyn", "Fay", "Gus"]
HERBALIST = {"Herbalist": {"kind": "town", "action": "dose", "effect": "ward", "reversed": "block"}}


@pytest.mark.parametrize(
    ("package", "options", "usual", "changed"),
    [
        (karma, {"costs": {"Derringer": 9}}, "Derringer[/b] (3 points)", "Derringer[/b] (9 points)"),
        (karma, {"mafiosi": 1}, "2 of you are Mafiosi", "1 of you is a Mafioso"),
        (karma, {"checks_reveal": ["red"]}, "or had a Background Check", "checked also shows red"),
        (role_madness, {"endgame": "town gone"}, "at least half of the living", "the Town is wiped out"),
        (role_madness, {"theft_takes": ["active"], "announce": []}, "any save,", "takes only the Active Trait"),
        (lists, {"change_hours": 12}, "the lists are final", "12 hours to change"),
        (lists, {"list_ties": "random"}, "On a tie, nobody goes", "A tie is settled at random"),
    ],
)
def test_the_rules_follow_the_options(package, options, usual, changed):
    before, after = (Game(package.RULES, NAMES, each).rules_post() for each in ({}, options))
    assert (usual in before, changed in before, usual in after, changed in after) == (True, False, False, True)


def test_the_moderators_own_profession_is_described_with_its_reversal():
    text = Game(role_madness.RULES, NAMES, {"custom": HERBALIST}).rules_post()
    assert "[b]dose[/b]. Your target survives one nightkill. [i]Cursed: your target is blocked.[/i]" in text


@pytest.mark.parametrize(("package", "role"), [(karma, "Mafioso"), (role_madness, "Jester, Witch"), (lists, "Cop")])
@pytest.mark.parametrize("site", ["bay12", "mafiascum"])
def test_a_sites_customs_can_be_played_and_the_rules_tell_nothing_of_the_deal(package, role, site):
    customs = {
        key: each for key, each in package.RULES.customs(site).items() if key not in ("weekends_count", "prod_hours")
    }
    posts = [
        Game(package.RULES, NAMES, customs | {"deal": deal}, site=site, seed=str(deal), rules_post=True).public[0]
        for deal in ({}, {"Ann": role})
    ]
    assert posts[0] == posts[1]
