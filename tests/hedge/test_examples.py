"""The worked examples H1 to H17, with their dice."""

import pytest

from tests.hedge.table import Hedge, foes, land, no_pictures, sheet, signing_up  # noqa: F401
from threadmod.engine import Dice
from threadmod.rulesets.hedge.accounts import totals


def test_h1_starting_sheets():
    game = signing_up()
    game.post("Ann", sheet("Anselm", "General", "C5", "Tower, Tower, Barracks"))
    game.post("Cy", sheet("Cyr", "Noble", "D6"))
    game.post("Bob", sheet("Boreas", "Useless Relative", "C7", "Moat, Keep, Marketplace, Mustering Yard"))
    [question] = game.questions
    assert "too close" in question.text
    game.answer(question, question.choices[0].value)
    assert game.close() and game.state.living == [0, 2]
    keys = ("army", "max_army", "defence", "max_defence", "income", "recruitment", "debt")
    assert [totals(game.phase.game, 0)[key] for key in keys] == [6, 15, 18, 18, 1, 0, 0]
    assert [totals(game.phase.game, 2)[key] for key in keys] == [3, 10, 19, 19, 2, 1, 20]
    assert "Prince Boreas" in game.public[-1]


@pytest.mark.parametrize(
    ("army", "trouble", "after"),
    [(7, "", (10, 3, 8, 1)), (7, "siege", (9, 2, 8, 1)), (7, "hag", (9, 2, 7, 0)), (9, "", (10, 3, 8, 1))],
)
def test_h2_income(army, trouble, after):
    county = [*land("Ann", "B4", "B5", terrain="forest"), *land("Ann", "D4", "D5", terrain="village")]
    hedge = Hedge(features="Mustering Yard, Coppicing Grove, Library")
    if trouble == "hag":
        hedge.game.state.lists_closed = True
        hedge.rule(*foes("C4", "1 bog hag"), "after set Ann gold 5")
        hedge.game.seed = next(seed for seed in map(str, range(99)) if _survives_the_hag(seed))
        hedge.turn("March 1 on C4")
    hedge.rule(*county, "square B4 works mine", "square B5 works quarry", f"set Ann armies {army}", "set Ann wood 0")
    if trouble == "siege":
        hedge.rule("square C5 besiegers 1 wisp")
    hedge.turn()
    assert hedge.sheet("army", "wood", "gold", "stone") == after


def _survives_the_hag(seed):
    dice = Dice(seed, "Turn 1", "combat", "C4")
    return dice.roll(8) < 5 and dice.roll(8) >= 6


def test_h3_building_and_trade():
    hedge = Hedge("set Ann gold 6", "set Ann wood 9", features="Shipyard, Bowyer's Workshop, Moat", at="E5")
    orders = "Build a ship\nBuild 1 bows\nSell 2 wood\nBuy 3 stone\nBuy 1 army\nBuy 1 wood"
    hedge.turn(orders, answers=["leave it out"])
    assert hedge.ann.stock == {"ship": 1, "bows": 1, "stone": 3} and hedge.sheet("army") == (4,)
    assert "needs 2 gold" in hedge.asked[0].text


def test_h4_forts():
    hedge = Hedge(*land("Ann", "B4", "D4"), "set Ann wood 10", "set Ann stone 5")
    hedge.turn("Build a fort at B4 with 5 wood and 1 army\nBuild a fort at D4 with 2 wood, 3 stone and 1 army")
    assert (hedge.walls("B4"), hedge.walls("D4")) == ((4, 4), (7, 7))
    hedge.rule("square D4 fort 2/7", "square B4 fort 4/7")
    hedge.turn("Repair the fort at D4 with 3 wood and 2 stone\nDismantle the fort at B4")
    assert hedge.walls("D4") == (7, 7) and hedge.sheet("wood", "stone") == (1, 0)
    hedge.turn("Dismantle the fort at D4")
    assert hedge.sheet("wood", "stone", "army") == (2, 1, 3)


def test_h5_a_win_in_the_open():
    hedge = Hedge(*foes("C4", "2 Thornish"))
    report = hedge.turn("March 3 on C4", dice=[5, 2, 4, 6, 8, 1, 2, 1])
    assert hedge.tile("C4").owner == 0 and hedge.sheet("army", "gold") == (2, 7)
    assert "[spoiler=Dice][b]C4[/b]: 3 armies against 2 Thornish\nAttackers roll 5 2 4 - 1 Thornish killed" in report


def test_h6_half_dead_and_the_rest_withdraw():
    hedge = Hedge(*foes("C4", "3 Thornish"), "set Ann armies 4")
    hedge.turn("March 4 on C4", dice=[1, 2, 3, 5, 6, 5, 4, 4, 2, 7, 1])
    assert hedge.units("C4") == {"Thornish": 2} and hedge.sheet("army") == (2,)


@pytest.mark.parametrize(("fort", "dice", "left"), [(False, [6, 6, 7, 5, 5, 8, 1, 1, 1], 1), (True, [], 3)])
def test_h7_a_patrol_on_a_hill(fort, dice, left):
    hedge = Hedge(*land("Bob", "A4", "A3"), *land("Bob", "B4", terrain="hill"), "set Ann armies 4")
    hedge.rule(*(f"square {s} terrain blank" for s in ("A5", "B3", "B5", "C3", "C4")), *["square A3 fort 4"] * fort)
    hedge.turn("March 4 on B4", "Patrol A4 and B4 with 2", dice=dice)
    assert hedge.tile("B4").owner == 0 and hedge.sheet("army") == (4,) and hedge.sheet("army", slot=1) == (left,)


def test_h8_an_unseen_ambush():
    hedge = Hedge("set Ann armies 5")
    forest_and_ambush, reprisal = [5, 5, 1, 2], [100]
    hedge.turn("March 5 on C4", dice=[*forest_and_ambush, 5, 4, 7, 4, 3, 6, 4, 1, 2, 4, *reprisal])
    assert hedge.tile("C4").owner == 0 and hedge.sheet("army") == (3,) and hedge.ann.grudge == 3


def test_h9_wisps_and_wolves():
    hedge = Hedge(*foes("C4", "2 wisps"), *foes("B4", "4 wolves"), "set Ann armies 7")
    hedge.turn("March 4 on C4\nMarch 3 on B4", dice=[8, 7, 6, 5, 2, 5, 1, 1, 1, 5, 1, 2, 1])
    assert hedge.tile("C4").owner == hedge.tile("B4").owner == 0 and hedge.units("A3") == {"wolf": 3}


def test_h10_a_dragon():
    hedge = Hedge(*foes("C4", "1 dragon"), "set Ann armies 6")
    hedge.turn("March 6 on C4", dice=[7, 5, 1, 2, 3, 5, 6, 8, 1, 2, 6, 4, 7, 5, 1, 1, 4, 3, 5])
    assert hedge.sheet("army", "gold") == (4, 18)


def test_h11_a_siege_over_three_turns():
    hedge = Hedge(*foes("C4", "2 Thornish"), "square C4 fort 4", "set Ann armies 5", "set Ann siege weapons 1")
    hedge.turn("March 5 on C4 with 1 siege weapon", dice=[7, 4, 6, 3, 1, 7])
    assert (
        hedge.walls("C4") == (2, 4) and hedge.units("C4") == {"Thornish": 1} and "siege_weapon" not in hedge.ann.stock
    )
    hedge.turn("Continue the siege at C4", dice=[5, 6, 7, 2, 6])
    assert hedge.walls("C4") == (0, 4)
    hedge.turn(dice=[5, 1, 1, 1, 1, 1])
    assert hedge.tile("C4").owner == 0 and hedge.sheet("army") == (4,)


@pytest.mark.parametrize(("dice", "after"), [([8, 8, 5, 1, 1, 7], (4, 1, 4)), ([8, 8, 5, 6, 7], (2, 0, 5))])
def test_h12_the_keep(dice, after):
    hedge = Hedge(*land("Ann", "C6"), "grant Bob Keep", "square C7 castle 5/13", "set Bob armies 2", "set Ann armies 5")
    hedge.turn("March 5 on C7", dice=dice)
    realm = hedge.game.state
    assert (realm.tile("C7").hold.defence, realm.owner("C7"), sum(f.armies for f in realm.forces_of(0))) == after


def test_h13_an_archer_and_a_bog_cat():
    hedge = Hedge(*foes("C4", "1 bog cat", "forest"), "set Ann bows 1")
    hedge.turn("March 3 on C4, including 1 archer", dice=[5, 5, 2, 5, 5, 4, 6])
    assert hedge.tile("C4").terrain == "marsh" and hedge.sheet("army") == (1,) and "bows" not in hedge.ann.stock


def test_h14_a_hill_by_a_mountain():
    hedge = Hedge(*land("Ann", "C3"), "square C1 terrain blank")
    hedge.turn("Scout C2-C1", dice=[3, 2, 6, 3, 4, 1, 3, 1, 2, *[5] * 6])
    tile = hedge.tile("C2")
    assert (tile.terrain, tile.works, hedge.walls("C2"), hedge.sheet("gold")) == ("hill", "mine", (4, 6), (10,))
    assert (hedge.tile("D2").known, hedge.tile("C1").known) == ("terrain", "all")


def test_h15_a_lair():
    hedge = Hedge()
    which_artefact, no_breeding = 1, 2
    hedge.turn("Scout C4", dice=[9, 8, 1, 7, 1, 2, 3, 4, which_artefact, no_breeding])
    assert hedge.units("C4") == {"bloodsinger": 1, "giant": 1, "wolf": 3} and hedge.tile("C4").loot == {"gold": 7}
    assert hedge.game.state.defenders("C4")[0].artefacts == ["Bloody Standard"]


@pytest.mark.parametrize(("dice", "owner"), [([27, 1, 1, 1], None), ([28], 0)])
def test_h16_a_reprisal(dice, owner):
    hedge = Hedge(*land("Ann", "C4", terrain="forest"), "set Ann grudge 7")
    hedge.turn("Burn the forest at C4", dice=dice)
    assert hedge.tile("C4").owner == owner


def test_h16_a_thornish_sortie():
    hedge = Hedge(*land("Ann", "C4"), *foes("C2", "3 Thornish"), "square C2 fort 5")
    hedge.turn(dice=[])
    assert (hedge.units("C2"), hedge.units("C4"), hedge.tile("C4").owner) == ({"Thornish": 3}, {"Thornish": 1}, None)


def test_h17_the_score():
    joined = [f"{row}{column}" for row in "ABCD" for column in (3, 4, 5) if f"{row}{column}" != "C5"]
    hedge = Hedge(*land("Ann", *joined, "A1", "E1", "F1"), "set Ann debt 20", "finish")
    hedge.turn()
    assert hedge.game.result == "Marquess Anselm (Ann) wins with 103 points"
