import contextlib
import random

import pytest

from threadmod.errors import Problem
from threadmod.orders import read
from threadmod.rulesets.heroes.city import Hero, Mission, Opportunity, Team
from threadmod.rulesets.heroes.orders import Assigning, Choosing, Recruiting
from threadmod.rulesets.heroes.sheets import build_team, read_fields
from threadmod.rulesets.heroes.tables import read_tables
from threadmod.testing import check_grammar

ASK = "ask"
POOL = ["Lynxxx", "PB & J", "Joshua Tree", "Iron Gavel"]
TEAM = Team("Night Shift", [Hero("Lamplighter"), Hero("Kettle")], "Docks", crossovers=["The Regulars"])
MISSIONS = [Mission("Bank Siege", "Downtown"), Mission("Cannery Fire", "Docks")]
OFFERS = [Opportunity("Secondment"), Opportunity("Vacant Lighthouse", choices=["Rent", "Buy"])]


RECRUITING, ASSIGNING, CHOOSING = (
    Recruiting(POOL, ["Night Shift"]),
    Assigning(TEAM, MISSIONS, {}),
    Choosing(OFFERS, OFFERS),
)


def outcome(post, grammar):
    reading = read(post, grammar)
    return (
        ASK if reading.doubt else "; ".join([*map(str, reading.orders), *(f"not {each}" for each in reading.withdrawn)])
    )


@pytest.mark.long
def test_orders_are_judged_as_every_games_are():
    check_grammar(RECRUITING, ["recruit Iron Gavel", "hold a tryout for 2 spots, judged on power"])
    check_grammar(ASSIGNING, ["send Kettle to the bank", "keep Kettle at home"])
    check_grammar(CHOOSING, ["rent the lighthouse", "decline the secondment"])


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("attempt to recruit pb&j", "recruit PB & J"),
        ("Night Shift extends an invitation to Gavel.", "recruit Iron Gavel"),
        ("Recruit Lynx, we need a climber", "recruit Lynxxx"),
        ("I'll pass on Lynxxx and recruit Josh", "recruit Joshua Tree"),
        ("hold tryouts for 2 spots, power", "tryout for Power, 2 of the open spots"),
        ("Not recruiting this round", "pass"),
        ("Lovely weather.", ""),
        ("Good luck recruiting Lynxxx, Bob.", ASK),
        ("Bob is recruiting Iron Gavel, so I pass.", "pass"),
        ("Recruit Gavel, or failing that PB", ASK),
        ("Don't recruit Lynxxx", "not recruit Lynxxx"),
        ("Time passes slowly in the lair.", ""),
        ("Tryout!", ASK),
        ("Recruit Gavel. Just kidding.", ASK),
        ("Recruit Captain Zed", ASK),
    ],
)
def test_recruiting(post, expected):
    assert outcome(post, RECRUITING) == expected


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("Send Lamp to the bank, Kettle to the docks.", "Lamplighter to Bank Siege; Kettle to Cannery Fire"),
        ("Mission 2\nKettle\n\nMission 1\nLamplighter", "Kettle to Cannery Fire; Lamplighter to Bank Siege"),
        ("We'll handle the fire.", "Lamplighter to Cannery Fire; Kettle to Cannery Fire"),
        ("Kettle to the fire, everyone else rests", "Kettle to Cannery Fire; Lamplighter stays home"),
        ("Kettle to the bank with the Regulars", "Kettle to Bank Siege; The Regulars to Bank Siege"),
        ("I'm going to send Kettle to the cannery", "Kettle to Cannery Fire"),
        ("pass", "Lamplighter stays home; Kettle stays home"),
        ("Everyone but Kettle goes to the bank", ASK),
        ("I'm looking forward to the bank report", ASK),
        ("Lamplighter and the new guy to the bank", ASK),
        ("Kettle to the museum, Lamplighter to the bank", ASK),
        ("Move Kettle from the bank to the fire", "Kettle to Cannery Fire"),
        ("Should I send Kettle to the fire?", ASK),
    ],
)
def test_assigning(post, expected):
    assert outcome(post, ASSIGNING) == expected


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("Take 1", "take Secondment"),
        ("Pass on the secondment but we'll buy the lighthouse", "decline Secondment; take Vacant Lighthouse (Buy)"),
        ("no thanks", "decline Secondment; decline Vacant Lighthouse"),
        ("Neither of these interests us, thanks. Pass.", "decline Secondment; decline Vacant Lighthouse"),
        ("We'll take the lighthouse", ASK),
        ("We can't afford to buy", ASK),
        ("Bob took the secondment, sure, whatever", ASK),
    ],
)
def test_choosing(post, expected):
    assert outcome(post, CHOOSING) == expected


@pytest.mark.long
def test_no_post_makes_a_reader_raise():
    words = "send recruit pass Kettle Lynxxx bank fire rent to and I everyone not mission 2 ² ſix ? : | \n \ue000 Name:"
    rng = random.Random(1)
    for _ in range(400):
        post = " ".join(rng.choices(words.split(" "), k=rng.randint(0, 12)))
        assert all(attempt.hero in ("", *POOL) for attempt in read(post, RECRUITING).orders)
        assert all(each.who in ("Lamplighter", "Kettle") for each in read(post, ASSIGNING).orders)
        read(post, CHOOSING)
        with contextlib.suppress(Problem):
            build_team(read_fields(post), lambda field, written, allowed: allowed[0])
        with contextlib.suppress(Problem):
            read_tables(f"Name | Traits | Fame\n{post}", "table")


def test_the_original_tables_import_and_their_short_rows_are_named(shared):
    tables = read_tables((shared / "rules" / "heroes.txt").read_text(), "heroes.txt")
    assert [hero.fame for hero in tables.living] == [-1, 0, 1, 2]
    heroes, villains = ([each for each in tables.dead if each.hero.villain == side] for side in (False, True))
    assert (len(heroes), len({each.group for each in heroes})) == (17, 10)
    assert (len(villains), len({each.group for each in villains})) == (17, 5)
    short = [each.hero.name for each in heroes if not each.place]
    assert len(short) == 3
    assert all(any(name in warning for warning in tables.warnings) for name in short)
    assert (9, 1) in [(each.hero.fame, each.hero.infamy) for each in heroes]


def test_a_ragged_row_is_named():
    with pytest.raises(Problem, match=r"pool, line 2 \(Kettle\): 3 cells where there should be 4"):
        read_tables("Name | Powers | Traits | Fame\nKettle | Steam | 1", "pool")
