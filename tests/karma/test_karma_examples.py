"""The worked examples K1 to K18."""

import pytest

from tests.karma.table import Karma


def test_k1_points_build_up_and_a_perk_arrives_at_dawn():
    game, balances = Karma("Tom M1", "Day 1"), []
    for _ in range(5):
        game.day()
        balances.append(game.seat("Tom").points)
        game.night()
    assert balances == [3, 4, 5, 6, 7]

    game = Karma("Tom Una M1").night().day()
    game.pm("Tom", "Buy Medical School")
    assert "not have enough points" in game.pms_to("Tom")[-1]
    game.night().night(Tom="Medical school please, and protect Una", M1="kill Vera")
    assert (game.seat("Tom").role, game.seat("Tom").points) == ("Doctor", 0)
    assert not any("protects" in line for line in game.trace)
    assert game.night(Tom="protect Una", M1="kill Una").dead == {"Vera"}


@pytest.mark.parametrize(
    ("when", "target", "role"), [("Day 2", "M1", "Suspect"), ("Night 2", "M1", "Townie"), ("Night 2", "Una", "Suspect")]
)
def test_k2_a_derringer(when, target, role):
    game = Karma("Tom Una M1 M2", when).set("Tom", items=["Derringer"])
    game.pm("Tom", f"I shoot {target}")
    game.close()
    assert (game.dead, game.seat("Tom").role, game.seat("Tom").items) == ({target}, role, [])


def reds(suspects, confirmers):
    game = Karma(" ".join(["M1 M2 M3 Doctor Tom", *(f"S{n}" for n in range(1, suspects + 1))]))
    for name in confirmers.split():
        game.night(**{name: "Kill Tom", "Doctor": "Protect Tom"})
    return {name for name in ("M1", "M2", "M3") if game.shows(name) == "red"}


@pytest.mark.parametrize(("suspects", "red"), [(1, set()), (2, {"M1"}), (3, {"M1"}), (4, {"M1", "M3"})])
def test_k3_most_confirmations_turn_red_first(suspects, red):
    assert reds(suspects, "M1 M1 M1 M3 M3 M2") == red


@pytest.mark.parametrize(("suspects", "red"), [(2, {"M2"}), (4, {"M2", "M1"}), (6, {"M1", "M2", "M3"})])
def test_k4_the_latest_confirmation_breaks_a_tie(suspects, red):
    assert reds(suspects, "M1 M2 M1 M2 M3") == red


def test_k5_a_mafioso_can_stop_being_red():
    game = Karma("S1 S2 M1").set("M1", good_karma=True).night()
    assert game.shows("M1") == "red"
    assert game.night(S1="Clear my name").shows("S1", "S2", "M1") == "yellow red green"


def test_k6_karma_follows_the_lynch():
    game = Karma("Tom Una M1 M2", "Day 1").day(Tom="M1", M2="M1").night()
    assert game.shows("Tom", "M2") == "green green"
    assert game.day(Tom="Una", Vera="Una", M2="Wilf").night().shows("Tom", "M2") == "yellow green"


def test_k7_good_karma_is_kept_under_red_and_is_blue_on_a_doctor():
    game = Karma("S1 Doctor M1 M2", "Day 1").day(S1="M1", Doctor="M1").night()
    assert game.shows("S1", "Doctor") == "red blue"
    assert game.night(S1="Buy Clear Name").shows("S1") == "green"


def test_k8_interrogating_an_officer():
    game = Karma("S1 Officer1 Officer2 M1 M2", "Night 2").set("M1", confirmations=[1])
    game.night(Officer1="Interrogate Officer2")
    assert game.seat("Officer1").role == "Suspect"
    assert game.shows("S1", "Officer1", "M1", "M2", "Officer2") == "red red red yellow blue"


def test_k9_protecting_a_mafioso_works_at_a_price():
    game = Karma("Doctor Soldier M1").night(Doctor="Protect M1", Soldier="Attack M1")
    assert (game.dead, game.seat("Doctor").role, game.seat("Soldier").role) == (set(), "Suspect", "Soldier")


@pytest.mark.parametrize(("sender", "dead", "colour"), [("M1", "M1", "purple"), ("M2", "Tom", "yellow")])
def test_k10_only_the_confirming_mafioso_sets_off_a_bomb(sender, dead, colour):
    game = Karma("B Tom M1 M2").night(B="Bomb M1", **{sender: "Kill Tom"})
    assert (game.dead, game.shows("B")) == ({dead}, colour)


def test_k11_a_bombed_doctor_protects_nobody():
    game = Karma("B Doctor Tom M1").night(B="Plant a bomb on Doctor", Doctor="Protect Tom", M1="Kill Tom")
    assert (game.dead, game.shows("B"), game.seat("B").role) == ({"Doctor", "Tom"}, "purple", "Bomb Enthusiast")


def test_k12_chains_and_rings_of_bombs():
    game = Karma("B1 B2 Soldier M1 M2").night(B1="Bomb B2", B2="Bomb Soldier", Soldier="Attack M1")
    assert (game.dead, game.shows("B1")) == ({"B2", "M1"}, "purple")
    game = Karma("B1 B2 Soldier M1 M2").night(B1="Bomb B2", B2="Bomb B1", Soldier="Attack M1")
    assert game.dead == {"B1", "B2", "M1"}
    assert any("loop" in remark for draft in game.drafts for remark in draft.event.remarks)


def test_k13_a_bomb_lasts_through_the_day():
    game = Karma("B Tom M1 M2").night(B="Bomb Tom", Tom="Buy a Derringer")
    assert (game.dead, game.shows("B")) == (set(), "yellow")
    game.pm("Tom", "Shoot M1")
    assert game.dead == {"Tom"}
    assert game.night().shows("B") == "purple"
    patient = Karma("B Tom M1 M2").night(B="Bomb Tom", Tom="Buy a Derringer").night(Tom="Shoot M1")
    assert patient.dead == {"M1"}


def test_k14_a_doctor_stops_the_blast_but_not_the_block():
    game = Karma("B Soldier Doctor M1").night(B="Bomb Soldier", Soldier="Attack M1", Doctor="Protect Soldier")
    assert (game.dead, game.shows("B")) == (set(), "purple")


def test_k15_checks_reveal_only_blue():
    game = Karma("Officer Soldier B Tom Una M1")
    game.set("Tom", items=["Background Check"]).set("Una", items=["Background Check"])
    game.night(Officer="Interrogate M1", Tom="Background check on Soldier", Una="I use my Background Check on B")
    assert game.shows("M1", "Soldier", "B") == "yellow blue yellow"
    assert game.seat("Tom").items == game.seat("Una").items == []
    assert game.public[-1].count("Someone has looked into") == 3


@pytest.mark.parametrize("posts", [["[color=red]M1[/color]"] * 2, ["[color=red]M1[/color] and [color=red]M1[/color]"]])
def test_k16_forged_votes(posts):
    game = Karma("Tom Una M1 M2 M3", "Day 2").set("Tom", items=["Document Forgery"])
    for post in posts:
        game.post("Tom", post)
    game.post("M3", "[b]Vote: Tom[/b]")
    game.day(Una="M1", M1="Tom", M2="Tom")
    assert "[b]M1[/b] (3)" in game.public[-2]
    assert "[b]Tom[/b] (2)" in game.public[-2]
    assert (game.dead, game.night().shows("Tom", "Una"), game.seat("Tom").items) == ({"M1"}, "green green", [])


def test_k17_the_dying_still_act_and_every_attacker_has_killed():
    game = Karma("Soldier Tom M1 M2").set("Tom", items=["Derringer"])
    game.night(Soldier="Attack Tom", M1="Kill Tom", Tom="Fire my Derringer at M2")
    assert (game.dead, game.seat("Soldier").role) == ({"Tom", "M2"}, "Suspect")


def test_k18_a_day_shot_can_end_the_game():
    game = Karma("Tom Una Vera M1 M2", "Day 3", extras=()).set("Tom", items=["Derringer"])
    game.pm("Tom", "Shoot Una")
    assert game.phase.over
    game.close()
    assert game.result == "Mafia wins"


@pytest.mark.parametrize(("subject", "colour"), [("Doctor", "blue"), ("Tom", "yellow")])
def test_a_check_comes_before_a_role_bought_that_night(subject, colour):
    game = Karma("Officer Doctor Tom M1").set(subject, points=5)
    game.night(Officer=f"Interrogate {subject}", **{subject: "Buy Military Academy"})
    assert (game.seat(subject).role, game.shows(subject)) == ("Soldier", colour)
    assert f"]{colour}[" in game.pms_to("Officer")[-1]


def test_blue_from_an_earlier_check_goes_with_the_role():
    game = Karma("Doctor M1").set("Doctor", points=5, revealed="blue")
    assert game.night(Doctor="Buy Military Academy").shows("Doctor") == "yellow"
