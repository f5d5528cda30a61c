import pytest

from threadmod.rulesets import mafia
from threadmod.testing import Game

PLAYERS = ["Ann", "Bob", "Cy", "Dee", "Eve"]


@pytest.mark.parametrize(
    ("site", "options", "said", "unsaid"),
    [
        ("bay12", {}, "a name in red", "Extend"),
        ("mafiascum", {}, "with the vote tags, or in bold", "in red"),
        ("mafiascum", {"site_counter": True}, "Nothing else counts", "in bold"),
        ("bay12", {"hammer": False, "ties": "random"}, "A tie is settled at random", "that is the hammer"),
        ("bay12", {"at_deadline": "majority"}, "nobody is eliminated", "tie"),
        ("bay12", {"extensions": 1, "extend_share": 0.4}, "If 40% of the living ask", "Shorten"),
        ("bay12", {"shorten": True}, "That takes more than half of the living", "Oppose extend"),
        ("bay12", {"locked_votes": True}, "Votes are locked", "Unvote"),
        ("bay12", {"day_hours": 336, "roles": ["Godfather"]}, "Days last 14 days", "Godfather"),
    ],
)
def test_the_rules_follow_the_options(site, options, said, unsaid):
    rules = Game(mafia.RULES, PLAYERS, options, site=site).rules_post()
    assert said in rules
    assert unsaid not in rules


def test_a_published_setup_is_stated_whatever_is_rolled():
    nine = [*PLAYERS, "Fay", "Gus", "Hal", "Ivy"]
    (rules,) = {Game(mafia.RULES, nine, {"setup": "NewD3"}, seed=str(seed)).rules_post() for seed in range(3)}
    assert "The setup is [b]NewD3[/b]" in rules and "Town Jailkeeper" in rules
