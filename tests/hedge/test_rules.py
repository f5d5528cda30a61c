"""The rules that no worked example reaches, and each option."""

import pytest

from tests.hedge.table import Hedge, foes, land, no_pictures, sheet, signing_up  # noqa: F401
from threadmod.rulesets.hedge.squares import distance

SKIP = ["leave it out"]


def test_boats_carry_two_armies_two_squares():
    hedge = Hedge("set Ann boats 1", *foes("E7", "none"), at="E5")
    hedge.turn("March 3 on E7 with 1 boat\nMarch 2 more on E7 with 1 boat", answers=SKIP)
    assert "cannot carry 3" in hedge.asked[0].text
    assert hedge.tile("E7").owner == 0 and hedge.tile("E6").known == "nothing" and hedge.ann.stock["boat"] == 1


def test_mountains_block_a_march():
    hedge = Hedge(*land("Ann", "C2"))
    assert "out of reach" in hedge.turn("March 1 on B2", answers=SKIP)


def test_passage_and_gifts():
    hedge = Hedge(*land("Bob", "C6"), *foes("B8", "none"))
    hedge.turn("March 1 on B8\nBuy 5 stone", "Ann may cross my county. Give Ann 4 gold.")
    assert hedge.tile("B8").owner == 0 and hedge.sheet("stone") == (5,)


def test_two_lords_on_one_square():
    hedge = Hedge(*foes("C6", "none"), *foes("B6", "1 Thornish"))
    joint = "March 1 on B6, a joint attack with {}\nMarch 1 on C6"
    hedge.turn(joint.format("Bob"), joint.format("Ann"), answers=["0"], dice=[1, 8, 1])
    assert (hedge.tile("C6").owner, hedge.tile("B6").owner) == (0, 1)


def test_a_missed_turn_is_made_up_and_two_may_time_a_lord_out():
    hedge = Hedge(*(rule for square in ("C4", "B4", "D4") for rule in foes(square, "none")), *land("Bob", "A8"))
    hedge.turn(None, None)
    assert hedge.sheet("gold") == (5,)
    hedge.turn("Scout C4\nScout B4\nMarch 2 on D4", None, answers=["out"])
    realm = hedge.game.state
    assert realm.lords[0].stock == {"gold": 7} and realm.owner("D4") == 0
    assert realm.tile("C7").terrain == "lair" and realm.tile("C7").loot["gold"] >= 5 and realm.defenders("C7")
    assert realm.tile("A8").known == "terrain" and "Ann" in hedge.game.result


def test_a_roving_force_retakes_its_castle_and_the_idle_desert():
    hedge = Hedge(*land("Ann", "A1"), "square C5 owner none")
    hedge.turn("March 2 on C5")
    assert hedge.sheet("army", "gold") == (3, 5)
    hedge.rule("square C5 owner none")
    assert "is out of the game" in hedge.turn()
    assert hedge.game.state.tile("C5").loot == {"gold": 5}


def test_the_besieged_can_only_sally():
    hedge = Hedge("square C5 besiegers 1 Thornish", "set Ann stone 10")
    hedge.turn("Build a Tower\nSally from the castle with 3", answers=SKIP, dice=[8, 1, 1, 1])
    assert "under siege" in hedge.asked[0].text and not hedge.game.state.besieged("C5")


def test_fighting_through_a_siege_costs_a_volley():
    hedge = Hedge(*land("Ann", "C4"), "square C4 fort 4", "square C4 garrison 1", "square C4 besiegers 1 wisp")
    hedge.turn("March 2 on C4", answers=["through"], dice=[6, 1, 1, 1])
    assert hedge.units("C4") == {"army": 2}


@pytest.mark.parametrize(
    ("enemy", "artefact", "dice", "army", "gold"),
    [
        ("1 boar", "", [1, 6, 5, 1], 2, 6),
        ("1 bog hag, 1 bog cat", "", [6, 1, 1, 1, 5, 1, 1], 3, 6),
        ("1 bone reckoner, 2 skeletons", "", [5, 1, 1, 1], 3, 6),
        ("1 Thornish", "Bloody Standard", [4, 1, 1, 1], 3, 6),
        ("1 Thornish", "Shield of Earth", [1, 1, 1, 7, 1, 1, 1, 6, 5, 1, 1], 2, 6),
        ("1 Thornish", "Verbian Tusk", [2, 5, 1], 3, 6),
        ("1 Thornish", "Shimmering Coin", [5, 1, 1, 1], 3, 8),
    ],
)
def test_monsters_and_artefacts(enemy, artefact, dice, army, gold):
    hedge = Hedge(*foes("C4", enemy), *[f"grant Ann {artefact}"] * bool(artefact))
    hedge.turn("March 3 on C4" + f" with the {artefact}" * bool(artefact), dice=dice)
    assert hedge.tile("C4").owner == 0 and hedge.sheet("army", "gold") == (army, gold)


def test_the_orb_takes_a_scout_further():
    hedge = Hedge("grant Ann Pellucid Orb", *(f"square D{column} terrain blank" for column in range(1, 5)))
    hedge.turn("Scout D4-D3-D2-D1 with the Pellucid Orb", dice=[])
    assert hedge.tile("D1").known == "all"


def test_a_bloodsinger_runs_off_with_its_artefact():
    hedge = Hedge(*foes("C4", "1 bloodsinger"))
    hedge.turn("March 3 on C4", dice=[1, 1, 1, 1, 1, 1])
    [singer] = hedge.game.state.defenders("B3")
    assert singer.artefacts == ["Bloody Standard"] and hedge.tile("C4").owner == 0


def test_a_horde_gathers_monsters_and_giants_batter_the_walls():
    hedge = Hedge(*foes("A3", "3 giants, 1 wisp"), *foes("B4", "1 wisp"), "set Ann bows 1")
    hedge.turn(dice=[*[2] * 11, 1, 1, 6, 1])
    assert hedge.walls("C5") == (7, 16) and hedge.game.state.attackers("C5")[0].units == {"giant": 3, "wisp": 2}
    assert "making 1 1 7 - 1 wound" in hedge.game.public[-1]


def test_dragons_fly_and_lairs_breed():
    hedge = Hedge(*foes("A1", "1 dragon"), *foes("A2", "1 wisp", "lair"))
    hedge.turn(dice=[2, 1, 1, 1, 2])
    assert hedge.units("A2") == {"wisp": 1, "dragon": 1, "bog cat": 1}


def test_a_flooded_quarry_spills_where_the_game_master_says():
    hedge = Hedge(*land("Ann", "C4"), "square C4 works quarry")
    hedge.turn("Flood the quarry at C4", answers=["C3"])
    assert {"C3", "C4"} <= hedge.game.phase.game.chart.sea


def test_a_library_names_a_sector_even_on_a_missed_turn():
    hedge = Hedge("site Old Mill: It turns by itself.", features="Library, Moat, Keep")
    report = hedge.turn(None, dice=[2, 1, 2])
    assert "Old Mill[/b], somewhere in rows A to F, columns 1 to 6" in report and hedge.tile("A2").site == "Old Mill"
    assert hedge.tile("A2").known == "nothing" and "A2" not in report


def test_what_backgrounds_know():
    game = signing_up()
    for player, background, castle in [("Ann", "Thornish Defector", "A8"), ("Bob", "Squelsh Exile", "C8")]:
        game.post(player, sheet(player, background, castle))
    assert not game.close()
    game.answer(game.questions[0], "Old Mill: It turns by itself.")
    assert game.close() and "It turns by itself." in game.public[-1]
    forts = {square: tile for square, tile in game.state.tiles.items() if tile.hold and tile.hold.kind == "fort"}
    [known] = [square for square, tile in forts.items() if tile.known == "all"]
    assert distance("A8", known) == min(distance("A8", square) for square in forts)
    assert sum(tile.terrain == "village" and tile.known == "all" for tile in game.state.tiles.values()) == 2


@pytest.mark.parametrize(
    ("option", "orders"),
    [
        ("borrowing", "Buy 9 wood"),
        ("repeat_features", "Build a Moat"),
        ("chained_marches", "March 1 on C4\nMarch 1 on C3"),
    ],
)
def test_options_that_allow_an_order(option, orders):
    for allowed in (False, True):
        hedge = Hedge("set Ann stone 10", *foes("C4", "none"), *foes("C3", "none"), **{option: allowed})
        assert ("Not carried out" in hedge.turn(orders, answers=[] if allowed else SKIP)) != allowed


@pytest.mark.parametrize(
    ("options", "dice", "walls", "left"),
    [
        ({}, [4, 4, 4, 1, 1], 0, 2),
        ({"siege_weapon_helps": "one die"}, [4, 4, 4, 1, 1], 1, 2),
        ({"wall_hits_carry_over": True}, [4, 4, 4, 1], 0, 1),
    ],
)
def test_siege_options(options, dice, walls, left):
    hedge = Hedge(*foes("C4", "2 Thornish"), "square C4 fort 2", "set Ann siege weapons 1", **options)
    hedge.turn("March 3 on C4 with 1 siege weapon", dice=dice)
    assert (hedge.walls("C4")[0], hedge.units("C4")) == (walls, {"Thornish": left})


def test_the_other_options():
    options = {"fort_defence": 5, "grudge_decay": 2, "water_joins_land": True, "wild_attackers_have_the_edge": True}
    hedge = Hedge(*land("Ann", "E7", "D4", "A1", "A2"), "set Ann wood 5", "set Ann grudge 3", at="E5", **options)
    hedge.rule("square A1 besiegers 1 wisp")
    report = hedge.turn("Build a fort at D4 with 5 wood and 1 army\nPatrol A1 and A2 with 1", dice=[99, 5])
    assert hedge.walls("D4") == (5, 5) and hedge.ann.grudge == 1 and hedge.tile("A1").owner is None
    assert "3 joined squares, 1 apart" in report


@pytest.mark.parametrize(("kept", "cap"), [(True, 26), (False, 23)])
def test_a_captured_castle(kept, cap):
    hedge = Hedge(*land("Ann", "C6"), "set Bob armies 0", captured_features=kept)
    assert f"Army: 3/{cap}" in hedge.turn("March 1 on C7")


@pytest.mark.parametrize(("keeps", "dice"), [(True, [1, 5, 1, 1, 6]), (False, [1, 5, 1, 1, 8])])
def test_the_roll_after_treasure(keeps, dice):
    hedge = Hedge(treasure_keeps_modifier=keeps)
    hedge.turn("Scout C4", dice=dice)
    assert hedge.sheet("stone") == (1,) and not hedge.units("C4")


def test_a_horde_scares_a_patrol_into_the_castle_and_marches_on():
    hedge = Hedge(*foes("A3", "10 wisps"), *land("Ann", "B4", "B5"))
    hedge.turn("Patrol B4 and B5 with 2", dice=[1] * 13)
    assert hedge.units("C5") == {"army": 3} and hedge.game.state.besieged("C5")


def test_reservists_patrol_beside_their_fort_and_stay_off_the_roll():
    hedge = Hedge(*land("Ann", "B3", "B4", "A4"), "square B4 fort 4", "square B4 garrison 2")
    hedge.turn("Patrol B3 and A4 with 2 from the fort at B4")
    assert hedge.units("B3") == {"army": 2} and hedge.sheet("army") == (3,)
    hedge.turn()
    assert (hedge.units("B3"), hedge.units("B4")) == ({}, {"army": 2})


def test_filling_walling_and_burning_a_holy_place():
    county = [*land("Ann", "B4", terrain="lair"), *land("Ann", "C4", terrain="village"), "square C4 works mine"]
    hedge = Hedge(*county, "square C4 holy yes", "set Ann stone 13")
    hedge.turn("Wall up the lair at B4\nFill in the mine at C4\nBurn the village at C4", dice=[51])
    assert (hedge.sheet("stone", "income", "recruitment"), hedge.ann.grudge) == ((0, 1, 0), 50)
    hedge.rule("square B4 owner none", "square B4 foes 1 wisp", "set Ann grudge 0")
    hedge.turn(dice=[])


def test_dismantling_the_last_castle_ends_a_lords_game():
    hedge = Hedge()
    hedge.turn("Dismantle my castle", answers=["yes"])
    assert hedge.game.state.tile("C5").loot["stone"] == 8 and "Bob" in hedge.game.result


@pytest.mark.parametrize(("inhabitants", "taken"), [("none", "C4"), ("1 wisp", "B4")])
def test_orders_may_depend_on_a_scouts_report(inhabitants, taken):
    hedge = Hedge("square C4 terrain blank", f"square C4 foes {inhabitants}", *foes("B4", "none"))
    hedge.turn("Scout C4. If C4 is empty, march 2 on C4. If C4 is occupied, march 2 on B4.")
    assert set(hedge.game.state.county(0)) == {"C5", taken}


def test_reinforcements_join_the_one_round_of_a_siege():
    hedge = Hedge(*foes("C4", "1 Thornish"), "square C4 fort 5")
    hedge.turn("March 1 on C4", dice=[1, 1])
    hedge.turn("Continue the siege at C4\nMarch 2 on C4", dice=[5, 5, 5, 1])
    assert hedge.walls("C4") == (2, 5)
    hedge.turn("Withdraw from the siege of C4", dice=[])
    assert hedge.units("C5") == {"army": 3} and hedge.units("C4") == {"Thornish": 2}


def test_a_feature_goes_on_the_castle_that_is_named():
    hedge = Hedge(*land("Ann", "A5", "C4"), "square A5 castle 8/10", "square C4 fort 4", "set Ann stone 20")
    hedge.turn("Add a Tower to the castle at A5\nExpand the castle at C4: Keep", answers=SKIP)
    assert hedge.tile("A5").hold.features == ["Tower"] and "Tower" not in hedge.tile("C5").hold.features
    assert "only castles" in hedge.asked[0].text and hedge.sheet("stone") == (10,)


@pytest.mark.parametrize("whose", ["", " from the fort at D5"])
def test_a_patrol_takes_a_ship_and_an_artefact_and_brings_them_back(whose):
    fort = (*land("Ann", "D5", "E4", "E6"), "square D5 fort 4", "square D5 garrison 2")
    hedge = Hedge(*fort, "set Ann ships 1", "grant Ann Shield of Earth")
    hedge.turn(f"Patrol E4 and E6 with 2 armies{whose}, using a ship and the Shield")
    [patrol] = hedge.game.state.defenders("E6")
    assert (patrol.gear, patrol.artefacts, hedge.game.state.lords[0].artefacts) == (
        {"ship": 1},
        ["Shield of Earth"],
        [],
    )
    hedge.turn()
    assert hedge.ann.stock["ship"] == 1 and hedge.ann.artefacts == ["Shield of Earth"]


def test_a_sortie_is_told_leaving_and_going_back():
    hedge = Hedge(*land("Ann", "C4"), *foes("C2", "3 Thornish"), "square C2 fort 5")
    report = hedge.turn()
    assert "4 Thornish leave C2 for [b]C4[/b]." in report and "3 Thornish go back to C2." in report


def test_those_who_join_a_siege_are_told_with_its_new_strength():
    forts = [ruling for at in ("B4", "D4") for ruling in (*foes(at, "3 Thornish"), f"square {at} fort 5")]
    report = Hedge(*forts).turn(dice=[1] * 7)
    assert "4 Thornish leave D4 for [b]C5[/b]." in report
    assert "join the siege of [b]C5[/b], making 8 Thornish in all. There is no further assault" in report
