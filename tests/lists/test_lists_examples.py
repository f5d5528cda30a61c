"""The worked examples L1 to L17."""

import pytest

from tests.lists.table import Lists, day_after


def test_l1_there_is_no_hammer():
    game = Lists().vote(A="X", B="X", C="X", D="X")
    assert not game.phase.over
    assert game.vote(D="A", E="A", X="A", Y="A").end().alive == "BCDEXY"
    assert (game.plan.name, game.plan.hours) == ("Night 1", 24)


@pytest.mark.parametrize(
    ("votes", "alive"),
    [("A A A X X X", "ABCDEXY"), ("A A A X X - -", "BCDEXY"), ("A A - - -", "ABCDEXY")],
)
def test_l2_the_most_votes_decide_day_1(votes, alive):
    targets = ["No Elimination" if target == "-" else target for target in votes.split()]
    assert Lists().vote(**dict(zip("BCDEYXA", targets, strict=False))).end().alive == alive


def test_l3_the_lowest_total_goes():
    game = day_after("ABX", A="X B A", B="X A B", X="A B X")
    assert (game.totals, game.result) == ("X 5, A 6, B 7", "Town wins")


def test_l4_the_ranks_close_up():
    game = day_after("ABX", A="X D E B A", B="D E A X B", X="B A X D E")
    assert (game.totals, game.alive) == ("A 6, B 6, X 6", "ABX")


def test_l5_a_chain_of_sheep():
    game = day_after("ABDX", A="Sheep B", B="Sheep D", D="X A B D", X="A B D X")
    assert (game.totals, game.alive) == ("A 7, X 7, B 11, D 15", "ABDX")


def test_l6_a_ring_of_sheep_uses_its_backups():
    game = day_after("ABDX", A="Sheep B. Backup: X D B A", B="Sheep A. Backup: D X A B", D="Sheep A", X="D A B X")
    assert (game.totals, game.alive) == ("D 6, X 8, A 13, B 13", "ABX")


def test_l7_a_ring_with_one_backup_or_none():
    game = day_after("ABX", A="Sheep B, backup X B A", B="Sheep A", X="A B X")
    assert (game.totals, game.result) == ("X 5, B 6, A 7", "Town wins")
    game = day_after("ABX", A="Sheep B", B="Sheep A", X="A B X")
    assert (game.alive, game.result) == ("BX", "Mafia wins")


@pytest.mark.parametrize(
    ("pm", "totals", "alive"), [("Sheep E. Backup: X B A", "X 5, B 6, A 7", "AB"), ("Sheep E", "B 5, X 6, A 7", "AX")]
)
def test_l8_sheeping_the_dead(pm, totals, alive):
    game = Lists("Night 1", "ABEX").send(A=pm, E="B X A E", B="X A B", X="B A X\nKill: E").end().end()
    assert (game.totals, game.alive) == (totals, alive)


def test_l9_the_doctor_acts_only_on_odd_nights():
    game = Lists("Night 1").send(X="Kill list: A, B", D="Protect list: A, B")
    assert game.end().alive == "ABCDEXY"
    assert "Nobody died" in game.public[-1]
    assert game.end().alive == "ABCDEXY"
    assert game.end().alive == "BCDEXY"


def test_l10_the_cop_cannot_be_saved():
    assert Lists("Night 1").send(X="Kill list: C, A", D="Protect list: C, A").end().alive == "ABDEXY"


@pytest.mark.parametrize(
    ("inspected", "moved", "totals"),
    [("X", "X A C", "X 5, A 6, C 7"), ("A", "X C A", "X 5, C 6, A 7")],
    ids=["l11", "l12"],
)
def test_l11_l12_a_result_moves_the_cops_list(inspected, moved, totals):
    game = Lists("Night 2", "ABCX").send(C=f"A X C\nInspect: {inspected}", A="X C A", X="A C X\nKill: B").end()
    assert game.used_by("C") == moved
    assert f"{inspected} is [b]{'not Town' if inspected == 'X' else 'Town'}" in game.pms_to("C")[-1]
    assert (game.end().totals, game.result) == (totals, "Town wins")


def test_l13_a_sheep_copies_the_cops_moves():
    game = Lists("Night 2", "ABCEX").send(C="B X A C\nInspect: B", A="Sheep C", B="C X A B", X="B C A X\nKill: E").end()
    assert game.used_by("C") == game.used_by("A") == "X A C B"
    assert (game.end().totals, game.alive) == ("X 8, C 9, A 10, B 13", "ABC")


def test_l14_the_mafia_wins_at_parity():
    game = Lists().vote(X="A").end().send(X="D C E B X Y\nKill list: B").end().end()
    assert (game.alive, game.result, game.plan.name) == ("CEXY", "Mafia wins", "Day 2")


def test_l15_an_incomplete_list_is_filled_in():
    game = Lists("Night 1", "ABCDX").send(B="X, C, X")
    assert game.used_by("B") == "X C A D B"
    assert "You left out [b]A and D[/b]" in game.pms_to("B")[-1]


def test_l16_inspecting_the_victim_is_wasted():
    game = Lists("Night 2").send(X="Kill list: A, B", C="Elim: B A D X E Y C\nInspect: A, X").end()
    assert (game.alive, game.used_by("C"), game.seat("C").findings) == ("BCDEXY", "B D X E Y C", [])


@pytest.mark.parametrize(("wins", "result"), [(False, "Nobody wins"), (True, "Town wins")])
def test_l17_a_lone_survivor(wins, result):
    game = Lists("Night 2", "ABX", lone_survivor_wins=wins)
    game.rule("modkill", "B", "X")
    assert game.end().result == result
