"""Joining late, and the waiting list."""

import pytest

from tests.hedge.table import Hedge, foes, land, no_pictures, sheet, signing_up  # noqa: F401
from tests.rig import Rig
from threadmod.desk import review

CY = sheet("Cyprian", "General", "A4")


def test_nobody_joins_unless_the_game_allows_it():
    hedge = Hedge()
    hedge.game.post("Cy", CY)
    hedge.turn()
    assert hedge.game.state.living == [0, 1] and "late_joining" in hedge.game.notes[0]


def test_a_latecomer_arrives_after_the_turn_and_plays_the_next():
    hedge = Hedge(late_joining="yes")
    hedge.game.post("Cy", CY)
    assert "A new lord rides in: Marquess Cyprian" in hedge.turn()
    hedge.game.post("Cy", "Buy 1 wood")
    hedge.turn()
    assert hedge.sheet("army", "gold", "wood", slot=2) == (6, 4, 1)


@pytest.mark.parametrize(
    ("answer", "living", "waiting"), [("in", [0, 1, 2], []), ("wait", [0, 1], [2]), ("no", [0, 1], [])]
)
def test_the_game_master_decides(answer, living, waiting):
    hedge = Hedge(late_joining="ask")
    hedge.game.post("Cy", CY)
    hedge.turn(answers=[answer])
    assert (hedge.game.state.living, list(hedge.game.state.waiting)) == (living, waiting)


@pytest.mark.parametrize(
    ("background", "square", "fault"),
    [
        ("Master Builder", "A4", "Ann is already"),
        ("Hero", "B4", "too close"),
        ("Hero", "A8", "not free"),
        ("Hero", "E8", "not free"),
    ],
)
def test_a_late_sheet_must_fit_the_game_as_it_stands(background, square, fault):
    game = Hedge(*land("Bob", "A8"), *foes("E8", "2 wolves"), late_joining="yes").game
    game.post("Cy", sheet("Cyprian", background, square))
    assert fault in game.questions[0].text


def test_a_refusal_gives_away_no_secret():
    game = Hedge("square A4 terrain lair", "square A4 foes 1 dragon", late_joining="yes").game
    game.post("Cy", CY)
    assert not game.questions


def test_a_square_taken_in_the_meantime_keeps_the_player_waiting():
    hedge = Hedge(*land("Ann", "B4"), *foes("A4", "none"), late_joining="yes")
    hedge.game.post("Cy", CY)
    assert "1. Cy, whose sheet does not fit as things stand. A4 is not free" in hedge.turn("March 1 on A4")
    hedge.game.post("Cy", sheet("Cyprian", "General", "A8"))
    hedge.turn()
    assert hedge.game.state.lords[2].seat == "A8"


def test_the_waiting_list_fills_a_place_that_comes_free():
    game = signing_up(most_lords=3, late_joining="yes")
    sheets = {"Ann": "Noble C5", "Bob": "General C7", "Cy": "Hero A4", "Di": "Noble A8", "Ed": "Noble E8"}
    for player, words in sheets.items():
        game.post(player, sheet(player, *words.split()))
    assert game.close() and game.state.living == [0, 1, 2] and list(game.state.waiting) == [3, 4]
    assert "Waiting to join[/u][/b]\n1. Di" in game.public[-1]
    game.rule("time-out", "Ann")
    assert game.close() and game.state.living == [1, 2, 3] and list(game.state.waiting) == [4]
    game.rule("unlist", "Ed")
    assert not game.phase.state.waiting


@pytest.mark.long
def test_a_latecomer_keeps_their_seat_in_the_stored_game(tmp_path):
    with Rig(tmp_path) as rig:
        rig.start(ruleset="hedge", players=[], rules={"late_joining": "yes"})
        for posts in ({"Ann": "Noble C14", "Bob": "General H14"}, {"Cy": "Hero M14"}):
            rig.send_all()
            for player, words in posts.items():
                rig.post(player, sheet(player, *words.split()))
            rig.pass_the_deadline()
            rig.wait(minutes=10)
            rig.restart()
        rig.send_all()
        assert "A new lord rides in: Marquess Cy" in rig.posted[-1].bbcode
        assert [rig.game.roster.name(slot) for slot in rig.game.phase.living] == ["Ann", "Bob", "Cy"]


@pytest.mark.long
def test_someone_who_waits_to_join_is_not_called_out_of_the_game(tmp_path):
    with Rig(tmp_path) as rig:
        rig.start(ruleset="hedge", players=[], rules={"late_joining": "ask"})
        rig.send_all()
        for player, words in {"Ann": "Noble C14", "Bob": "General H14"}.items():
            rig.post(player, sheet(player, *words.split()))
        rig.pass_the_deadline()
        rig.wait(minutes=10)
        rig.send_all()
        rig.post("Cy", sheet("Cy", "Hero", "M14"))
        rig.wait(minutes=10)
        assert rig.game.roster.find("Cy") == 2
        assert not [item for item in review.queue(rig.desk) if "out of the game" in repr(item)]
