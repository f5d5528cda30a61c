"""The worked examples C1 to C16, which are model-written."""

import pytest

from tests.cards.table import PLAYERS, CardTable, night
from threadmod.rulesets.cards import RULES
from threadmod.testing import Game


def bought(pm, dice):
    game = Game(RULES, PLAYERS)
    game.dice = dice
    game.pm("Ann", pm)
    assert game.close()
    return [copy.card for copy in game.state.holdings[0].hand], game.state.holdings[0].xp


def test_c1_a_standard_pack_with_no_target_has_a_card_redrawn():
    cards = ["Protect", "Single Mark", "Hardcore", "Power of Healing", "Track", "Cautious", "Kill"]
    assert bought("Standard pack please", [7, 3, 43, 34, 1, 28, 5, 2, 4]) == (cards, 0)


def test_c2_a_lucky_dip():
    cards = ["Single Mark", "Poison", "Magnetic", "Double-Voter", "Second Hand", "Basic", "Hide"]
    assert bought("I'll buy a lucky dip", [62, 63, 87, 88, 1, 40, 100, 27, 14, 37, 19, 28, 50, 6]) == (cards, 1)


def test_c3_a_common_flaw_cannot_buy_a_reflexive_slot():
    game = CardTable(Ann="/ TC1, TC4, Protect, Hardcore, Cautious, Poison, Double-Voter")
    board = "Action: Protect\nTarget: One action on one other living target\nAuto: Cautious\nFlaw: Hardcore"
    game.pm("Ann", f"{board} for a reflexive slot\nAuto: Double-Voter")
    assert "Hardcore, for one reflexive slot: it cannot bring that bonus" in game.told("Ann")
    assert "Double-Voter: you have no slot" in game.told("Ann")
    game.pm("Ann", f"{board} for the xp")
    assert "leaves you 2 xp" in game.told("Ann")
    game.play_through()
    assert set(game.board("Ann")) == {"Protect", "Single Mark", "Cautious", "Hardcore"}
    assert game.xp("Ann") == 3


def test_c4_a_flaw_pays_for_the_same_nights_action():
    game = night({"Ann": "Protect / Track, Mercenary: Play Track over Protect, play Mercenary for xp, and Track Bob."})
    assert "Protect" not in game.board("Ann") + game.hand("Ann")
    assert [line for line in game.trace if " xp" in line and line.startswith("Ann")] == [
        "Ann gains 3 xp: Mercenary.",
        "Ann pays 1 xp: Track.",
    ]
    assert any("Track (destroying Protect)" in line for line in game.trace)
    assert any(line.startswith("1 xp for surviving: Ann, Bob") for line in game.trace)
    assert game.xp("Ann") == 3


@pytest.mark.parametrize(("bobs", "dead", "xp"), [("", [], 2), ("Hardcore", ["Bob"], 1)])
def test_c5_subvert_meets_protect(bobs, dead, xp):
    cards = {"Dan": "Give Fruit: Subvert Give Fruit on Bob", "Ann": "Protect, Power of Healing: Protect Bob"}
    game = night(cards | {"Bob": bobs, "Eve": "Power-Cop: Power-Cop Dan's powers"}, mafia=["Dan"])
    assert (game.dead, game.xp("Ann"), game.of("Bob").fruit) == (dead, xp, 0)
    assert "The actions on Dan's board: Give Fruit." in game.told("Eve")


def test_c6_theft_comes_first_and_is_not_tracked():
    cards = {
        "Dan": ": Theft: Protect from Ann and Kill from Bob",
        "Ann": "Protect: protect Cat",
        "Bob": "Secure / Scan, Gift: give Gift to Cat",
        "Eve": "Track: track Dan",
        "Fay": "Kill: kill Cat",
    }
    game = night(cards, [2], mafia=["Dan"], xp={"Dan": 2})
    assert (game.hand("Dan"), game.xp("Dan"), game.dead) == (["Protect", "Gift"], 2, ["Cat"])
    assert "Your gift of Gift to Cat did not go through" in game.told("Bob")
    assert "Dan targeted No One" in game.told("Eve")


def test_c7_poison_ignores_protect_and_is_not_announced():
    game = night({"Ann": "Poison: poison Bob", "Bob": "Dense", "Cat": "Protect"})
    assert "poison" not in game.told("Bob").lower()
    assert game.dead == []
    assert game.next_night(Cat="protect Bob").dead == ["Bob"]


@pytest.mark.parametrize(("flaw", "dead"), [("Dense", []), ("Filthy", ["Bob"])])
@pytest.mark.parametrize("pms", [("cleanse Bob", "no action"), ("no action", "cleanse Bob")])
def test_c7_cleanse_cures_and_leaves_the_flaw(flaw, dead, pms):
    game = night({"Ann": "Poison: poison Bob", "Bob": flaw, "Cat": f"Cleanse: {pms[0]}"}).next_night(Cat=pms[1])
    assert (game.dead, game.board("Bob")) == (dead, [flaw])


@pytest.mark.parametrize(("cats", "dead"), [("Kill", "Cat"), ("Kill, Cautious", "Bob")])
def test_c8_reflect(cats, dead):
    assert night({"Ann": "Reflect: Reflect Bob", "Cat": f"{cats}: Kill Bob"}).dead == [dead]


@pytest.mark.parametrize(
    ("cats", "fays", "dead"), [("", "", "Ann"), ("Immovable", "", "Bob"), ("Immovable", ": chi block Cat", "Ann")]
)
def test_c9_taunt(cats, fays, dead):
    cards = {"Cat": f"Kill, {cats}: Kill Bob", "Ann": "Taunt: Taunt Cat", "Eve": "Track: Track Cat"}
    game = night(cards | {"Fay": f"Chi Block{fays}"})
    assert game.dead == [dead]
    assert f"Cat targeted {dead}" in game.told("Eve")


def test_c10_the_first_kill_sent_counts():
    game = night({"Dan": "Kill: kill Ann", "Eve": "Scan: subvert Scan on Bob"}, mafia=["Dan", "Eve"])
    assert game.dead == ["Ann"]
    assert "Bob has" not in game.told("Eve")


def test_c10_poison_is_outside_the_limit():
    game = night({"Dan": "Kill: kill Ann", "Eve": "Poison: poison Bob"}, mafia=["Dan", "Eve"])
    assert game.next_night().dead == ["Ann", "Bob"]


@pytest.mark.parametrize(
    ("anns", "bobs", "dead"),
    [
        ("Pardon: pardon Bob", "Fragile", ["Bob"]),
        ("Pardon: pardon Bob", "Fragile, Explosive", ["Ann", "Bob"]),
        ("Pardon, Cautious: pardon Bob", "Fragile, Explosive", ["Bob"]),
        ("Track: track Bob", "Fragile", []),
    ],
)
def test_c11_fragile(anns, bobs, dead):
    assert night({"Ann": anns, "Bob": bobs}).dead == dead


def wagons(**setting):
    game = CardTable("Day 1", Eve="Thrill-seeker", Ann="Double-Voter", Bob="Bloodthirsty", Dan="Super-Saint")
    game.of("Dan").pardoned = setting.get("pardoned", False)
    game.reopen()
    return game.vote("Eve", "Dan", "Fay", "Gus").vote("Dan", "Ann", "Bob", "Cat")


def test_c12_a_weighted_hammer_on_a_super_saint():
    game = wagons()
    assert game.phase.over
    game.play_through()
    assert (game.dead, game.xp("Bob"), game.xp("Eve")) == (["Cat", "Dan"], 1, 2)


def test_c12_with_a_pardon():
    game = wagons(pardoned=True)
    assert not game.phase.over
    assert game.play_through().dead == ["Eve"]


def test_c13_recall():
    game = night(
        {"Ann": "Recall: Recall Track on Eve", "Bob": "Track / Track: track Ann", "Cat": "Grandfathered / Track"}
    )
    assert "Ann targeted Eve" in game.told("Bob")
    assert (game.board("Bob"), game.hand("Bob"), game.xp("Bob")) == (["Single Mark"], [], 4 + 1)
    assert game.hand("Cat") == ["Track"]
    assert len(game.phase.dealer.catalogue.pool("uncommon")) == 36


def test_c14_a_cycles_xp():
    game = CardTable("Day 1", Bob="Dense", Cat="Insidious", Dan="Insidious, Simple").next_night()
    assert [game.xp(name) for name in ("Ann", "Bob", "Cat", "Dan")] == [1, 0, 2, 1]


def test_c15_infection_spreads():
    game = night({"Ann": "Infect: infect Bob", "Bob": "Track: track Eve"}, [1]).next_night(Bob="track Cat")
    assert game.dead == ["Bob"]
    assert game.next_night().dead == ["Bob", "Cat"]


@pytest.mark.parametrize(("roll", "dead"), [(1, "Ann"), (2, "Bob")])
def test_c16_magnetic_and_no_win_at_parity(roll, dead):
    game = night({"Ann": "Kill, Magnetic: kill Bob"}, [roll], mafia=["Fay", "Gus"], dead=["Cat", "Dan", "Eve"])
    assert game.dead == [dead, "Cat", "Dan", "Eve"]
    assert game.result is None


def test_slots_of_one_kind_are_counted():
    game = CardTable(Ann="/ Fragile")
    game.pm("Ann", "Play Fragile for two action slots")
    assert "Play Fragile, for 2 action slots" in game.told("Ann")
    game.play_through()
    assert "It gives you 2 action slots." in game.told("Ann")
    assert "Free: 3 action slots, 1 target slot and 1 reflexive slot." in game.told("Ann")
