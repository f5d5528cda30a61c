"""The rules post and the report, as a player reads them."""

import re

import pytest

from tests.hedge.table import Hedge, foes, land, no_pictures, signing_up  # noqa: F401
from threadmod.engine import TextFile
from threadmod.reading.markup import read_bbcode
from threadmod.rulesets.hedge.reading import read_turn
from threadmod.rulesets.hedge.tables import load_tables

SECRETS = """
[sites.Mill]
units = { troll = "1" }
[artefacts.Axe]
text = "It sings."
[units.troll]
hits = 2
"""


def part(report, heading):
    return report.split(f"[u]{heading}[/u][/b]")[1].split("\n\n")[0]


def test_the_rules_name_everything_that_a_player_can_pick_or_meet():
    rules, tables = signing_up().rules_post().casefold(), load_tables()
    names = [*tables.backgrounds, *tables.features, *tables.artefacts, *tables.units]
    assert [name for name in names if name.casefold() not in rules] == []
    assert "topic 181666" in rules and len(rules) < 19_000


def test_their_sample_orders_can_be_read():
    sample = re.search(r'such as "(.*?)"', signing_up().rules_post())[1]
    turn = read_turn(read_bbcode(sample))
    assert len(turn.orders) == 4 and not turn.doubt


@pytest.mark.long
def test_every_option_of_play_changes_them():
    changed = {"fort_defence": 5, "siege_weapon_helps": "one die", "late_joining": "ask"}
    changed |= dict.fromkeys(("turn_hours", "last_turn", "most_lords", "grudge_decay"), 7)
    plain = signing_up()
    switches = [name for name in plain.options.__struct_fields__ if isinstance(getattr(plain.options, name), bool)]
    changed |= {name: not getattr(plain.options, name) for name in switches if name != "typed_effects"}
    assert [name for name in changed if signing_up(**{name: changed[name]}).rules_post() == plain.rules_post()] == []


def test_they_keep_the_secret_lists_and_follow_a_change_of_tables():
    game = signing_up(tables=TextFile("mine.toml", SECRETS))
    assert game.rules_post() == signing_up().rules_post()
    game.rule("tables", body="[features.Moat]\ndefence = 9")
    assert "[b]Moat[/b]: +9 defence." in game.rules_post()


def test_a_report_opens_with_the_big_events():
    hedge = Hedge(*land("Ann", "C6"), *land("Bob", "B6"), "set Bob armies 0", *foes("C4", "none"))
    opening = hedge.turn("March 1 on C4. March 1 on B6. March 1 on C7").split("\n\n")[1]
    assert opening.splitlines()[:3] == [
        "• Marquess Boreas has fallen, and is out of the game.",
        "• Marquess Anselm takes Marquess Boreas's castle at [b]C7[/b].",
        "• Marquess Anselm seizes [b]B6[/b] from Marquess Boreas.",
    ]


def test_a_fight_between_lords_is_told_to_each_from_their_side():
    hedge = Hedge(*land("Ann", "B7", "A7"), defences_first=True)
    report = hedge.turn("Patrol B7 and A7 with 1", "March 2 on B7", [8, 1])
    assert "You kill 1 army without loss." in part(report, "Marquess Boreas")
    assert re.search(r"Boreas attacks you at .*Your troops .*You lose B7", part(report, "Marquess Anselm"))


def test_a_raid_by_the_wild_is_told_from_the_lords_side():
    hedge = Hedge(*land("Ann", "C3", "B3"), *foes("C2", "3 Thornish"), "square C2 fort 4")
    told = part(hedge.turn("Patrol C3 and B3 with 1", dice=[1, 8, 1, 1, 1]), "In the Hedge")
    assert re.search(r"Marquess Anselm's troops .*Marquess Anselm loses B3", told) and "succeeds" not in told


def test_like_fights_are_not_told_in_the_same_words():
    hedge = Hedge(*foes("C4", "1 wisp"), *foes("B4", "1 wisp"))
    told = part(hedge.turn("March 1 on C4. March 1 on B4", dice=[8, 8]), "Marquess Anselm")
    assert len(set(re.findall(r"Your troops [^.]+", told))) == 2


def test_a_sheet_shows_how_its_gold_came_about():
    hedge = Hedge(*foes("C4", "none"), "square C4 loot 3 gold")
    report = hedge.turn("Buy 2 wood. March 1 on C4")
    assert "Accounts: gold 5 + 1 income - 4 on purchases + 3 spoils = 5; wood 0 + 2 bought = 2; stone 3 - 3" in report


def test_each_skipped_order_is_listed_with_its_reason():
    hedge = Hedge(*foes("C4", "none"))
    report = hedge.turn("Buy 9 wood\nIf C4 is taken, buy 1 stone", answers=["leave it out"])
    assert "“Buy 9 wood”, because it needs 18 gold, with 6 to hand." in report
    assert "“If C4 is taken, buy 1 stone”, because its condition was not met." in report


def test_a_sheet_says_what_an_artefact_does_and_the_report_where_it_was_lost():
    hedge = Hedge(*foes("C4", "1 wisp"), "grant Ann Bloody Standard", "grant Bob Pellucid Orb")
    report = hedge.turn("March 1 on C4 with the Bloody Standard", dice=[1, 8])
    assert "[b]Bloody Standard[/b] is left on the field." in part(report, "Marquess Anselm")
    assert "[i]The Pellucid Orb: Its scout goes one square further.[/i]" in report


def test_a_scout_says_what_it_fell_short_of_and_a_marsh_what_it_swallowed():
    hedge = Hedge("square C4 site 'Old Mill: it grinds'", "square C4 foes 1 bog cat")
    told = part(hedge.turn("Scout C4, C3. March 1 on C4", dice=[1, 8]), "Marquess Anselm")
    assert "turns back, short of C3. [i]It grinds.[/i]" in told and "and takes Old Mill with it" in told
