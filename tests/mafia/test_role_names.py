"""The grammar of role names, named setups, and what the moderator is shown of them."""

from itertools import combinations_with_replacement

import pytest

from tests.mafia import role_list
from threadmod.engine import Dice
from threadmod.errors import Problem
from threadmod.fairness import setups
from threadmod.mafia.setups import find_setup
from threadmod.rulesets.mafia import RULES
from threadmod.testing import Game

CATALOGUES = {name: RULES.options(conventions=name).catalogue() for name in ("classic", "normal")}
NORMAL = CATALOGUES["normal"]


def players(count):
    return [f"Player {number}" for number in range(count)]


def shots(role):
    return {ability.name: ability.shots for ability in role.abilities}


@pytest.mark.parametrize("conventions", CATALOGUES)
@pytest.mark.parametrize(
    ("written", "vests", "limits"),
    [
        ("1-Shot Bulletproof Serial Killer", 1, {"kill": None}),
        ("Serial Killer Two-Shot Bulletproof", 2, {"kill": None}),
        ("1-Shot Bulletproof 2-Shot Cop", 1, {"investigate": 2}),
        ("1-Shot Strongman Serial Killer", 0, {"kill": None, "strongman kill": 1}),
        ("2-Shot Mafia Weak Macho Doctor", 0, {"kill": None, "protect": 2}),
        ("JOAT (1 shot cop 1 shot doc/doc)", 0, {"investigate": 1, "protect": 2}),
        ("Mafia JOAT (Ninja, Role Blocker)", 0, {"kill": None, "ninja kill": 1, "block": 1}),
    ],
)
def test_a_limit_binds_to_the_next_role(conventions, written, vests, limits):
    role = CATALOGUES[conventions].role(written)
    assert (role.vests, shots(role), "bulletproof" in role.traits) == (vests, limits, False)


@pytest.mark.parametrize(
    ("written", "classic", "normal"),
    [
        ("1-Shot Cop Doctor", [1, 1], [1, None]),
        ("Cop 1-shot Vigilante", [1, 1], [None, 1]),
        ("Cop Bulletproof 1-shot", [1], [None]),
        ("1-Shot Cop 2-Shot Doctor", [1, 2], [1, 2]),
    ],
)
def test_only_classic_conventions_spread_a_limit_over_a_hybrid(written, classic, normal):
    assert [[*shots(each.role(written)).values()] for each in CATALOGUES.values()] == [classic, normal]


def test_a_goon_cop_is_a_goon_unless_the_game_is_normal_or_it_is_called_town():
    classic = CATALOGUES["classic"]
    goon = classic.role("1-shot Goon Cop")
    assert (goon.title, shots(goon)) == ("Mafia 1-Shot Goon Cop", {"kill": None, "investigate": 1})
    assert shots(classic.role("Town Goon Cop")) == shots(NORMAL.role("Goon Cop")) == {"goon check": None}


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("threeshot TOWN neighbouriser", "Town 3-Shot Neighborizer"),
        ("Body Guard/Jailer", "Town Bodyguard Jailkeeper"),
        ("Macho Odd Night Cop", "Town Odd-Night Macho Cop"),
        ("Ascetic Odd-Night Cop", "Town Ascetic Odd-Night Cop"),
        ("Non-Consecutive Night Hider", "Town Non-Consecutive Hider"),
        ("3rd Party Serial Killer", "Serial Killer"),
        ("Goon, Mafia B", "Mafia B Goon"),
        ("Mafia Vanilla", "Mafia Goon"),
        ("Werewolf", "Werewolf Goon"),
        ("Town Backup", "Town Universal Backup"),
        ("Backup Role Cop", "Town Backup Role Cop"),
        ("Fruit Vendor Finder", "Town Fruit Vendor-Finder"),
    ],
)
def test_a_flip_reads_back_as_the_same_role(written, title):
    assert NORMAL.role(written).title == title
    assert NORMAL.role(title) == NORMAL.role(written)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("Day Viglante", "'viglante' is unknown. Did you mean Vigilante?"),
        ("Shield", "'shield' is unknown"),
        ("Watcher (Variant)", "'variant' is unknown"),
        ("Town Mafia Cop", "two sides"),
        ("Mafia Innocent Child", "only the Town"),
        ("Town Traitor", "belongs to a Mafia team"),
        ("Town Strongman", "no kill"),
        ("Day Doctor", "a day ability"),
        ("Weak Townie", "no ability for Weak"),
        ("2-Shot Miller", "no ability for 2-Shot"),
        ("Enabler", "must follow a role"),
        ("Mason Enabler", "nothing that an Enabler could stop"),
        ("Inventor", "needs a list"),
        ("Combined Cop", "two night abilities"),
    ],
)
def test_a_role_that_would_be_played_as_something_else_is_refused(written, message):
    with pytest.raises(Problem, match=message):
        NORMAL.role(written)


def test_the_list_in_the_docs_is_current():
    assert role_list.PAGE.read_text("utf-8").endswith(role_list.table()), "run python -m tests.mafia.role_list"


@pytest.mark.parametrize(("name", "count"), [("newd3", 9), ("2D3", 9), ("Matrix 6", 6)])
def test_each_cell_of_a_newbie_setup_has_two_mafia(name, count):
    cells = [find_setup(name, {}).roll(Dice("", script=[number + 1]))[0] for number in range(count)]
    assert len({tuple(sorted(cell)) for cell in cells}) == count
    assert {sum(NORMAL.role(role).side == "mafia" for role in cell) for cell in cells} == {2}


def test_every_roll_of_c9_fits_its_players():
    setup = find_setup("C9++", {})
    for numbers in combinations_with_replacement((50, 65, 75, 85, 95, 100), 7):
        roles, _ = setup.roll(Dice("", script=numbers))
        assert len(roles) <= 13
        assert ("Serial Killer" in roles) == bool(numbers.count(50) % 2)


@pytest.mark.parametrize(("name", "count"), [("NewD3", 9), ("C9++", 13), ("Friends & Enemies", 12), ("Mine", 7)])
def test_a_rolled_setup_follows_from_the_seed(name, count):
    rules = {"setup": name, "setups": {"Mine": {"players": 7, "roles": ["Goon"], "one_of": [["Cop"], ["Doc"]]}}}
    committed = setups.Setup("mafia", tuple((each,) for each in players(count)), rules, {})
    deals = [setups.deal(setups.decoded(setups.encoded(committed)), seed) for seed in "aabcd"]
    assert deals[0] == deals[1]
    assert (len({tuple(sorted(role for _, role in deal)) for deal in deals}) > 1) == (count != 12)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"setup": "NewD4"}, "Did you mean NewD3"),
        ({"setup": "C9++"}, "is for 13, and 9 are listed"),
        ({"setup": "NewD3", "roles": ["Goon"]}, "leave out `roles`"),
        ({"setup": "X", "setups": {"X": {"players": 9, "one_of": [["Goon"]] * 50 + [["Gon"]]}}}, "'gon' is unknown"),
        ({"setup": "X", "setups": {"X": {"players": 9, "rolls": 2}}}, "needs `bands`"),
    ],
)
def test_a_faulty_setup_is_refused_whatever_the_dice(rules, message):
    with pytest.raises(Problem, match=message):
        Game(RULES, players(9), rules)
