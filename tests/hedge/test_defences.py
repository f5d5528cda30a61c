"""With `defences_first`, posting first does not beat a defence. Bob always posts first."""

import pytest

from tests.hedge.table import Hedge, foes, land, no_pictures  # noqa: F401

MISS_THEN_DIE = [1, 8]


@pytest.mark.parametrize(
    ("defence", "dice"),
    [
        ("Patrol C6 and B6 with 1", MISS_THEN_DIE),
        ("Buy 2 wood. Build a fort at C6 with 5 wood and 1 army", MISS_THEN_DIE),
    ],
)
def test_a_defence_meets_an_earlier_posters_march(defence, dice):
    position = (*land("Ann", "C6", "B6"), "set Ann wood 3")
    hedge = Hedge(*position, defences_first=True)
    assert "Not carried out" not in hedge.turn(defence, "March 1 on C6", dice)
    assert hedge.tile("C6").owner == 0 and hedge.sheet("army", slot=1) == (2,)

    hedge = Hedge(*position)
    assert "C6 is not in the county" in hedge.turn(defence, "March 1 on C6", [], answers=["leave it out"])


def test_a_garrison_is_inside_before_the_attack():
    hedge = Hedge(*land("Ann", "C6"), "square C6 fort 4", defences_first=True)
    hedge.turn("Garrison C6 with 2", "March 1 on C6", [1, 1, 7])
    assert hedge.units("C6") == {"army": 2}


def test_a_patrol_that_falls_back_is_not_sent_out_again():
    hedge = Hedge(*land("Ann", "C6", "B6"), defences_first=True)
    hedge.turn("Patrol C6 and B6 with 1", "March 3 on C6", [])
    assert hedge.tile("C6").owner == 1 and hedge.units("B6") == {} and hedge.units("C5") == {"army": 3}


def test_a_later_posters_gift_can_man_a_patrol():
    hedge = Hedge(*land("Bob", "B7", "B8"), defences_first=True)
    hedge.turn("Give Bob 2 armies", "Patrol B7 and B8 with 5", [])
    assert hedge.units("B8") == {"army": 5}


def test_what_needs_this_turns_conquest_or_loot_waits_for_it():
    hedge = Hedge(*foes("C4", "none"), "square C4 loot 4 gold", defences_first=True)
    report = hedge.turn("March 1 on C4. Buy 5 wood. Build a fort at C4 with 5 wood and 1 army", dice=[])
    assert hedge.walls("C4") == (4, 4) and "Not carried out" not in report
