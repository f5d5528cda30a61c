"""A game begun by hand, from a typed position."""

import pytest
import tomlkit

from tests.hedge.table import no_pictures  # noqa: F401
from tests.rig import Rig
from threadmod.clerk import closing
from threadmod.clerk.game import game_path
from threadmod.credentials import password_file
from threadmod.desk import setup
from threadmod.engine import TextFile, UnderWay
from threadmod.errors import Problem
from threadmod.files import write_private
from threadmod.paths import shipped
from threadmod.practice.stage import PASSWORD
from threadmod.rulesets.hedge import RULES
from threadmod.rulesets.hedge.accounts import totals
from threadmod.testing import Game

POSITION = (shipped("examples") / "hedge-position.toml").read_text()


def take_over(text=POSITION, kind="Turn", dead=(2,)):
    options = {"more_sites": True, "position": text and TextFile("now.toml", text)}
    return Game(RULES, ["Ann", "Bob", "Cy"], options, under_way=UnderWay(kind, 7, frozenset(dead)))


def test_the_position_is_as_typed():
    game = take_over()
    ann, bob = (totals(game.phase.game, slot) for slot in (0, 1))
    assert (ann["army"], ann["defence"], ann["max_defence"], ann["gold"], ann["income"]) == (9, 12, 16, 4, 3)
    assert (bob["army"], bob["gold"], bob["income"]) == (6, 11, 3)  # The castle, a market and a site, less a curse.
    (shown,) = game.public
    for line in ("On patrol at D14 and E14: 2 armies", "At the siege of G12: 4 armies", "B14, defence 4/4, 2 armies"):
        assert line in shown
    assert "dragon" not in shown and "Accounts" not in shown and "Turn 7 is open" in shown


@pytest.mark.long
def test_it_is_played_on_to_the_end():
    game = take_over()
    assert "points" in game.play_out()
    assert "Turn 7 report" in game.public[1]


def test_a_lord_whose_castle_is_anothers_is_a_roving_force():
    game = take_over(POSITION + 'H13 = { owner = "Ann", garrison = 1 }')
    assert game.state.castle(1) is None and totals(game.phase.game, 1)["army"] == 6


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("[lords.Bob]", "[lords.Zed]", "lords.Zed: "),
        ("[lords.Bob]", "[lords.Cy]", "lords.Cy: .*under_way.dead"),
        ("gold = 4\n", "", "lords.Ann: lacks .*gold"),
        ("Marchioness Ysolde Thrale", "", "lords.Ann: name: "),
        ("wood = 3", "wood = -3", "lords.Ann: wood: "),
        ("wood = 3", "wod = 3", "lords.Ann: wod: "),
        ('"General"', '"Admiral"', "lords.Ann: background: "),
        ('"Moat"', '"Mote"', "lords.Ann: features: "),
        ('"12/16"', '"17/16"', "lords.Ann: defence: "),
        ('"H13"', '"A1"', "lords.Bob: castle: "),
        ('"H13"', '"C14"', "lords.Bob: castle: "),
        ("Pellucid Orb", "Orb", "lords.Ann: artefacts: "),
        ('"D14", "E14"', '"D14", "E15"', "lords.Ann: patrols: E15"),
        ("G12 = 4", "G12 = 7", "lords.Bob: armies: "),
        ("G12 = 4", "G11 = 4", "lords.Bob: sieges: "),
        ('["J13"]', '["G12"]', "lords.Bob: cursed_from: "),
        ('terrain = "village", ', "", "squares.D14: terrain: "),
        ('"village"', '"city"', "squares.D14: terrain: "),
        ("garrison = 2", "garison = 2", "squares.B14: 'garison'"),
        ("2 Thornish", "2 goblins", "squares.G12: foes: "),
        ("K9 =", "d14 =", "squares.D14: .*twice"),
        ("K9 =", "Z9 =", "squares.Z9: "),
    ],
)
def test_a_fault_names_its_key(old, new, fault):
    with pytest.raises(Problem, match=f"rules.position: now.toml: {fault}"):
        take_over(POSITION.replace(old, new))


@pytest.mark.parametrize(
    ("changes", "fault"),
    [({"text": None}, "rules.position"), ({"kind": "Day"}, "under_way.phase"), ({"dead": ()}, "Cy has none")],
)
def test_a_fault_in_the_game_file(changes, fault):
    with pytest.raises(Problem, match=fault):
        take_over(**changes)


@pytest.mark.long
def test_orders_posted_before_the_take_over_count(tmp_path):
    with Rig(tmp_path) as rig:
        rig.stage.member("Mod")
        write_private(password_file(rig.stage.state, "bay12", "Mod"), PASSWORD)
        topic = rig.board.start_topic("Mod", "Hedge Lords", "Welcome.")
        opening = rig.board.post(topic, "Mod", "Turn 7 is open.")
        rig.clock.sleep(60)
        rig.board.post(topic, rig.stage.member("Ann"), "Buy 2 stone")
        rig.stage.member("Bob")
        settings = {"title": "Hedge", "ruleset": "hedge", "site": "bay12", "thread": topic, "account": "Mod"}
        settings |= {"players": ["Ann", "Bob"], "under_way": {"phase": "turn 7", "post": opening.id}}
        path = game_path(rig.stage.state, "hedge")
        write_private(path, tomlkit.dumps(settings | {"rules": {"more_sites": True, "position": "now.toml"}}))
        write_private(path.with_name("now.toml"), POSITION)
        closing.start(game := setup.check_file(rig.desk, path), "seed")
        rig.game = game
        rig.send_all()
        assert [post.subject for post in rig.posted[1:]] == ["Where the game stands"]
        rig.pass_the_deadline()
        rig.wait(minutes=10)
        rig.send_all()
        assert "gold 4 + 3 income - 4 on purchases = 3" in rig.posted[-1].bbcode


def test_the_games_own_sites_and_artefacts_are_typed_in_place():
    text = POSITION.replace("The Salt Pans", "Old Mill: +3 stone a turn").replace('"marsh"', '"Marshland"')
    text = text.replace("The Pellucid Orb", "Spyglass: +2 scouting")
    options = {"typed_effects": True, "position": TextFile("now.toml", text)}
    game = Game(RULES, ["Ann", "Bob"], options, under_way=UnderWay("Turn", 7, frozenset()))
    assert totals(game.phase.game, 1)["stone_production"] == 2  # Less a curse.
    assert game.phase.game.tables.artefacts["Spyglass"].scouting == 2 and "Spyglass: +2 scouting" in game.public[0]
    assert game.state.tile("J13").terrain == "marsh"
