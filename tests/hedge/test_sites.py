"""The shipped sites and artefacts, and those that the game master types."""

import pytest

from tests.hedge.table import Hedge, no_pictures  # noqa: F401
from threadmod.engine import Dice, Roster
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.effects import invent, is_by_hand
from threadmod.rulesets.hedge.exploring import reveal
from threadmod.rulesets.hedge.founding import found_counties, research
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.reading import Sheet
from threadmod.rulesets.hedge.squares import position
from threadmod.rulesets.hedge.start import new_realm

OPTIONS = Options(more_sites=True, typed_effects=True)


def campaign(seed="seed"):
    return Campaign(new_realm(OPTIONS), OPTIONS, Roster.of(["Ann"]), Dice(seed), decide=pytest.fail)


@pytest.mark.parametrize("seed", ["0", *(pytest.param(str(seed), marks=pytest.mark.long) for seed in range(1, 20))])
def test_the_lists_outlast_a_hundred_rumours_and_the_whole_map(seed):
    game = campaign(seed)
    game.decide = lambda case: pytest.fail(case.text)
    found_counties(game, {0: Sheet(background="Hero", castle="C14", features=("Library",))})
    for _ in range(100):
        research(game, 0)
    assert sum(item["kind"] == "rumour" for item in game.news[0]) >= 20
    for square in game.chart.land:
        reveal(game, square)


@pytest.mark.parametrize("seed", ["0", *(pytest.param(str(seed), marks=pytest.mark.long) for seed in range(1, 10))])
def test_libraries_leave_enough_for_the_last_squares_to_be_explored(seed):
    game = campaign(seed)
    game.decide = lambda case: pytest.fail(case.text)
    found_counties(game, {0: Sheet(background="Hero", castle="C14", features=("Library",))})
    for square in sorted(game.chart.land, key=lambda square: -position(square)[1]):
        research(game, 0)
        reveal(game, square)
    assert sum(item["kind"] == "rumour" for item in game.news[0]) >= 30


def test_each_shipped_site_pays_what_its_text_says():
    game = campaign()
    for name, site in list(game.tables.sites.items()):
        said = invent(game, "site", f"Another {name}: {site.text[site.text.find('+') :]}")
        assert game.tables.sites[said].yields == site.yields and not is_by_hand(site)


@pytest.mark.parametrize(
    ("text", "paid"),
    [
        ("+2 gold a turn", {"gold": 2}),
        ("An old mill. It gives 1 wood and 1 Stone each turn!", {"wood": 1, "stone": 1}),
        ("Haunted (+1 army/turn)", {"armies": 1}),
        ("+1 income, +2 wood production", {"gold": 1, "wood": 2}),
        ("+2 gold", {}),
        ("-2 gold a turn", {}),
        ("Costs 2 gold a turn", {}),
        ("Neighbours get +2 gold a turn", {}),
        ("If you own a ship: +2 gold a turn", {}),
        ("+2 gold a turn. Only in winter.", {}),
    ],
)
def test_only_a_plain_yield_is_read(text, paid):
    game = campaign()
    invent(game, "site", f"Mill: {text}")
    assert game.tables.sites["Mill"].yields == paid
    assert ("does nothing by itself" in game.remarks[0]) == (not paid)


def test_a_typed_artefact():
    game = campaign()
    invent(game, "artefact", "Axe: +1 to attack rolls. It sings.")
    assert game.tables.artefacts["Axe"].attack == 1 and "Anything else in its text is left to you" in game.remarks[0]


@pytest.mark.parametrize("applied", [True, False])
def test_a_typed_site_pays_or_is_plainly_left_to_the_game_master(applied):
    hedge = Hedge(typed_effects=applied)
    report = hedge.turn("March 1 on C4", dice=[10], answers=["Toll Bridge: +2 gold a turn"])
    remarks = " ".join(hedge.game.drafts[-1].event.remarks)
    assert hedge.sheet("income") == (3 if applied else 1,)
    assert ("Toll Bridge pays its holder 2 gold a turn" in remarks) == applied
    assert ("I apply this by hand" in report) == ("Anselm now has Toll Bridge" in remarks) == (not applied)
