"""The worked examples R1 to R18, from the PMs to the posts."""

from tests.role_madness.table import game_of, health, last_pm, lynch, news, night, quiet, result, seat, vote


def test_r1_a_doctor_stops_one_of_two_kills():
    game = game_of(Ann="Reporter", Doc="Doctor", Ripper="Serial Killer")
    night(game, Mafioso="[kill] Ann", Ripper="kill Ann", Doc="[save Ann]")
    assert health(game, "Ann") == "worn"


def test_r1_without_the_doctor_she_is_removed_and_no_role_is_shown():
    game = game_of(Ann="Reporter, Witch, Insecure", Ripper="Serial Killer")
    night(game, Mafioso="kill Ann", Ripper="Ann dies tonight")
    assert health(game, "Ann") == "removed"
    assert "Ann has died again, and is out of the game." in news(game)
    assert not any(word in game.public[-1] for word in ("Reporter", "Witch", "Insecure", "Town"))


def test_r2_a_bodyguard_takes_every_kill():
    game = game_of(Ann="Reporter", Gus="Bodyguard", Ripper="Serial Killer")
    night(game, Gus="guard Ann", Mafioso="kill Ann", Ripper="kill Ann")
    assert health(game, "Gus", "Ann") == "removed fresh"
    assert "Ann" not in " ".join(news(game))


def test_r3_a_cursed_bodyguard_shoves_his_target_in_front():
    game = game_of(Ann="Reporter", Gus="Bodyguard", Wanda="Doctor, Witch")
    night(game, Wanda="curse Gus", Gus="guard Ann", Mafioso="kill Gus")
    assert health(game, "Ann", "Gus") == "worn fresh"


def test_r4_a_driven_curse_makes_the_save_a_kill():
    game = game_of(Ann="Reporter", Bob="Reporter", Dora="Doctor", Otto="Tracker, Bus Driver", Wanda="Tracker, Witch")
    night(game, Otto="[drive Dora Bob]", Wanda="curse Bob", Dora="save Ann")
    assert health(game, "Ann") == "worn"
    assert (seat(game, "Otto").spent, seat(game, "Wanda").spent) == (["Bus Driver"], ["Witch"])


def test_r5_a_cursed_roleblocker_draws_the_shot():
    game = game_of(Ann="Reporter", Wanda="Vigilante, Witch")
    night(game, Wanda="Curse Mafioso and shoot Ann.", Mafioso="block Wanda")
    assert health(game, "Mafioso", "Ann") == "worn fresh"
    assert seat(game, "Wanda").powers == []


def test_r6_a_blocked_one_shot_is_spent_but_still_reported():
    game = game_of(Ann="Doctor", Bob="Tracker, Alien, Zombie", Rita="Reporter")
    night(game, Mafioso="block Bob", Bob="abduct Ann", Rita="investigate Bob")
    assert not seat(game, "Ann").abducted
    assert "[b]Alien, Zombie[/b]" in result(game, "Rita")
    quiet(game)
    night(game, Rita="Bob again please")
    assert "[b]Zombie[/b]" in result(game, "Rita")


def r7(**more):
    deal = {"Ann": "Reporter, Magician", "Max": "Tracker, Mad Scientist", "Ripper": "SK", "Vic": "Vigilante, Assassin"}
    game = game_of(**deal)
    night(game, **{"Max": "clone Ann", "Mafioso": "kill Ann", "Ripper": "kill Ann", "Vic": "shoot Ann"} | more)
    return game


def test_r7_clone_then_deathproof_then_magician():
    game = r7()
    assert news(game) == [
        "Ann has been cloned.",
        "Ann has lost a clone.",
        "Ann died, but was Deathproof. That life is now gone.",
        "Ann was saved from death.",
    ]
    vote(game, "Max", "Ann")
    assert "[b]Max[/b] (1)" in game.standing()


def test_r7_a_fourth_kill_removes():
    assert health(r7(Vic="Shoot Ann. Assassinate Ann."), "Ann") == "removed"


def r8():
    few = {"Mafioso": "Roleblocker", "Thistle": "Tracker"}
    game = game_of(bystanders=few, Ann="Vigilante", Bob="Doctor, Mad Scientist", Jess="Jester")
    night(game, Bob="clone Ann")
    vote(game, "Jess", "Ann", "Bob")
    assert game.phase.over
    quiet(game)
    return game


def test_r8_a_clone_votes_double_and_may_shoot_twice():
    game = r8()
    assert health(game, "Jess") == "worn"
    night(game, Ann="shoot Mafioso twice")
    assert game.result == "Town wins"
    assert "[b]Jess[/b], the Jester, shares the win." in game.public[-1]


def test_r8_shooting_once_spends_both_shots():
    game = r8()
    night(game, Ann="shoot Thistle")
    quiet(game)
    game.pm("Ann", "shoot Mafioso")
    assert "no uses left" in last_pm(game, "Ann")


def test_r9_a_cursed_scientist_abducts():
    game = game_of(
        Ann="Doctor",
        Max="Tracker, Mad Scientist",
        bystanders={"Wanda": "Tracker, Witch", "Mafioso": "Thief", "Thistle": "Tracker", "Ondine": "Tracker"},
    )
    night(game, Wanda="curse Max", Max="clone Ann", Mafioso="kill Ann")
    assert news(game) == ["Ann died, but was Deathproof. That life is now gone.", "Ann has been abducted."]
    vote(game, "Max", "Ann", "Wanda", "Thistle", "Ondine")
    vote(game, "Ann", "Max")
    assert not game.phase.over
    assert "[b]Ann[/b] (" not in game.standing()
    assert "it takes 4" in game.standing()
    assert "posted while abducted" in game.notes[-1]
    quiet(game)
    game.pm("Ann", "save Max")
    game.pm("Mafioso", "kill Ann")
    assert "while abducted" in last_pm(game, "Ann")
    assert "cannot be targeted" in last_pm(game, "Mafioso")
    quiet(game)
    assert news(game) == ["Ann is back from being abducted."]


def r10(**second_night):
    deal = {"Gus": "Bodyguard", "Wanda": "Tracker, Witch", "Asa": "Tracker, Assassin", "Ripper": "Serial Killer"}
    game = game_of(Ann="Reporter, Fast Plague", **deal)
    night(game, Gus="guard Ann")
    assert health(game, "Ann") == "fresh"
    quiet(game)
    night(game, Gus="guard Ann", **second_night)
    return health(game, "Ann", "Gus")


def test_r10_only_a_true_save_cures_a_plague():
    assert r10() == "worn fresh"
    assert r10(Wanda="curse Asa", Asa="kill Ann") == "fresh fresh"
    assert r10(Wanda="curse Ripper", Ripper="kill Ann") == "worn fresh"


def test_r11_a_cursed_magician_has_the_plague():
    game = game_of(Ann="Reporter, Magician", Wanda="Tracker, Witch")
    night(game, Wanda="curse Ann", Mafioso="kill Ann")
    assert health(game, "Ann") == "removed"


def test_r12_tracking_an_insecure_doctor_blocks_her():
    game = game_of(Ann="Reporter", Dora="Doctor, Insecure")
    night(game, Dora="save Ann", Thistle="track Dora", Mafioso="kill Ann")
    assert health(game, "Ann") == "worn"
    assert "No Target" in result(game, "Thistle")


def r13(**more):
    game = game_of(Ann="Reporter", Dora="Doctor, Insecure", Wanda="Tracker, Witch", Rita="Reporter")
    night(game, Wanda="curse Dora", Dora="save Ann", **more)
    return health(game, "Ann")


def test_r13_cursed_and_insecure_she_is_blocked_unless_visited():
    assert r13() == "fresh"
    assert r13(Rita="investigate Dora") == "worn"


def test_r14_a_lover_dies_the_night_after_a_lynch():
    game = game_of(Ann="Tracker, Lovers, worn", Bob="Reporter, Lovers", Dora="Doctor")
    quiet(game)
    lynch(game, "Ann")
    assert health(game, "Ann", "Bob") == "removed fresh"
    night(game, Bob="investigate Dora", Dora="save Bob")
    assert health(game, "Bob") == "worn"
    assert "No Trait" in result(game, "Bob")
    quiet(game, 2)
    assert health(game, "Bob") == "worn"


def r15(**more):
    lovers = {"Ann": "Tracker, Lovers, worn", "Bob": "Reporter, Lovers, worn"}
    game = game_of(Zed="Doctor, Zombie, worn", Wanda="Tracker, Witch", **lovers)
    night(game, Mafioso="kill Zed", **more)
    assert "Zed" not in game.public[-1]
    night(game, Zed="Ann")
    assert game.plan.name == "Day 1"
    return game


def test_r15_a_zombie_takes_both_lovers():
    assert health(r15(), "Zed", "Ann", "Bob") == "removed removed removed"


def test_r15_a_cursed_zombie_makes_its_target_immune():
    game = r15(Wanda="curse Zed")
    assert news(game) == ["Zed has died, and is out of the game."]
    lynch(game, "Ann")
    assert news(game) == ["Ann cannot be eliminated today, and walks free."]
    quiet(game)
    lynch(game, "Ann")
    assert health(game, "Ann") == "removed"


def test_r16_a_thief_takes_everything_the_plague_included():
    game = game_of(Ann="Doctor, Witch, Fast Plague", Bob="Tracker", Rita="Reporter", Fagin="Thief")
    night(game, Fagin="steal from Ann", Ann="save Bob", Mafioso="kill Bob")
    assert health(game, "Bob") == "fresh"
    assert "Doctor, Witch, Fast Plague" in result(game, "Fagin")
    assert "of the Mafia" in last_pm(game, "Fagin")
    assert "Doctor, Witch[/b]" in result(game, "Ann")
    quiet(game)
    night(game, Rita="investigate Ann")
    assert "No Trait" in result(game, "Rita")
    assert health(game, "Fagin", "Ann") == "worn fresh"


def test_r17_a_cursed_lover_dies_of_spite():
    game = game_of(Ann="Tracker, Lovers", Bob="Reporter, Lovers", Wanda="Tracker, Witch")
    night(game, Wanda="curse Ann")
    lynch(game, "Bob")
    assert health(game, "Ann", "Bob") == "worn worn"


def test_r18_a_block_stops_the_save_but_not_the_drive():
    game = game_of(Ann="Tracker", Bob="Reporter", Dora="Doctor, Bus Driver")
    night(game, Dora="Swap Ann and Bob, and save Ann.", Mafioso="Block Dora. Kill Ann.")
    assert health(game, "Bob", "Ann") == "worn fresh"
