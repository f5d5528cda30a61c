import pytest

from threadmod.rulesets import ruleset_names

SITES = ["bay12", "mafiascum"]
EVERY_DEMO = [
    pytest.param(name, site, marks=() if name == "mafia" else pytest.mark.long)
    for name in ruleset_names()
    for site in SITES
]


@pytest.mark.parametrize(("ruleset", "site"), EVERY_DEMO)
def test_the_demo_plays_to_the_end(threadmod, ruleset, site):
    out = threadmod("demo", ruleset, "--site", site, "--yes").out
    assert "Posted:" in out
    assert out.splitlines()[-1].startswith("Game over")


def test_the_demo_stops_in_review(threadmod):
    out = threadmod("demo", typed="q").out
    assert "[q]uit" in out
    assert "Game over" not in out
