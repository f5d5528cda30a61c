"""What the worked examples leave out: the other reversals, the options, winning and the moderator's rulings."""

import pytest

from tests.role_madness.table import game_of, health, last_pm, lynch, news, night, quiet, result, seat, vote
from threadmod.errors import Problem

WITCH = {"Wanda": "Tracker, Witch"}


def test_the_role_pm_hides_the_passive_trait():
    plain, lover = (
        game_of(Ann=f"Doctor, Witch, {passive}", Bob=f"Doctor, {passive}") for passive in ("Zombie", "Lovers")
    )
    assert plain.pms_to("Ann") == lover.pms_to("Ann")
    assert "Active Trait: Witch" in last_pm(plain, "Ann")


@pytest.mark.parametrize("spoiler", [{"Wanda": "curse Rita"}, {"Mafioso": "block Rita"}])
@pytest.mark.parametrize(("role", "nothing"), [("Reporter", "No Trait"), ("Tracker", "No Target")])
def test_cursed_or_blocked_investigators_find_nothing(role, nothing, spoiler):
    game = game_of(Rita=role, Ann="Doctor, Alien", **WITCH)
    night(game, Rita="Ann", Ann="save Thistle", **spoiler)
    assert f"[b]{nothing}[/b]" in result(game, "Rita")


def test_a_tracker_sees_the_mafias_kill_under_the_name_he_gave():
    game = game_of(Ann="Doctor, Bus Driver")
    night(game, Thistle="track Ondine", Ann="drive Ondine and Mafioso", Mafioso="kill Kestrel, block Ann")
    assert "You tracked Ondine to: [b]Ann, Kestrel[/b]" in result(game, "Thistle")


def test_a_cursed_vigilante_saves():
    game = game_of(Vic="Vigilante", **WITCH)
    night(game, Wanda="curse Vic", Vic="kill Thistle", Mafioso="kill Thistle")
    assert news(game) == ["Thistle was saved from death."]


def test_a_cursed_alien_clones_and_the_clone_lasts_one_cycle():
    game = game_of(Ann="Doctor, Alien", **WITCH)
    night(game, Wanda="curse Ann", Ann="abduct myself")
    assert news(game) == ["Ann has been cloned."]
    quiet(game)
    night(game, Ann="save Thistle and Ondine")
    assert sum("Ann saves" in line for line in game.trace) == 2
    assert not seat(game, "Ann").clones


def test_a_cursed_thief_gives_his_traits_away():
    game = game_of(Ann="Doctor", Bob="Thief, Assassin, Zombie", **WITCH)
    night(game, Wanda="curse Bob", Bob="steal Ann")
    assert "no Profession or Traits" in result(game, "Bob")
    assert result(game, "Ann") == "You have gained: [b]Assassin[/b]."
    assert seat(game, "Ann").has("Zombie")
    assert "Zombie" not in " ".join(game.pms_to("Ann"))


@pytest.mark.long
def test_a_curse_leaves_the_drive_and_the_mafias_kill_alone():
    game = game_of(Fagin="Thief, Bus Driver", **WITCH)
    night(game, Wanda="curse Fagin", Fagin="Drive Thistle and Ondine. Kill Thistle.")
    assert health(game, "Thistle", "Ondine") == "fresh worn"


def test_a_slow_plague_strikes_once_on_day_3_unless_cursed():
    game = game_of(Ann="Doctor, Slow Plague", Bob="Doctor, Slow Plague", **WITCH)
    night(game, Wanda="curse Bob")
    quiet(game, 2)
    assert health(game, "Ann") == "fresh"
    for _ in range(2):
        quiet(game, 2)
        assert health(game, "Ann", "Bob") == "worn fresh"


def test_a_save_cures_a_cursed_magician():
    game = game_of(Ann="Reporter, Magician", Dora="Doctor", **WITCH)
    night(game, Wanda="curse Ann", Dora="save Ann")
    assert health(game, "Ann") == "fresh"
    assert not seat(game, "Ann").passives


def test_a_magician_shows_only_at_a_lynch():
    game = game_of(Ann="Reporter, Magician, worn")
    quiet(game)
    lynch(game, "Ann")
    assert news(game) == ["Ann was voted out, and came straight back to life."]


def test_a_stolen_love_binds_the_thief_who_is_not_told_to_whom():
    game = game_of(Ann="Doctor, Lovers", Bob="Doctor, Lovers, worn", Fagin="Thief, worn")
    night(game, Fagin="rob Ann")
    assert "Bob" not in " ".join(game.pms_to("Fagin"))
    quiet(game)
    night(game, Mafioso="kill Fagin")
    assert health(game, "Ann", "Bob") == "fresh removed"


def test_a_cursed_lover_whose_partner_is_removed_lives():
    game = game_of(Ann="Doctor, Lovers", Bob="Doctor, Lovers, worn", **WITCH)
    night(game, Wanda="curse Ann")
    lynch(game, "Bob")
    quiet(game, 3)
    assert health(game, "Ann") == "fresh"


@pytest.mark.parametrize("names", [("Abe", "Zoe"), ("Zoe", "Abe")])
def test_a_block_on_a_roleblocker_goes_first(names):
    game = game_of(**dict.fromkeys(names, "Roleblocker"), Vic="Vigilante", Ann="Doctor", Bob="Doctor")
    night(game, Abe="block Vic", Zoe="block Abe", Vic="shoot Ann")
    assert health(game, "Ann") == "worn"


def test_a_silent_zombie_kills_at_random_and_zombies_chain():
    game = game_of(Zed="Doctor, Zombie, worn", Zoe="Doctor, Zombie, worn")
    quiet(game)
    lynch(game, "Zed")
    night(game, Zed="kill Zoe")
    assert game.plan.name == "Twilight 2"
    quiet(game)
    assert game.plan.name == "Night 2"
    assert sum(not each.deathproof for each in game.state.seats if each.alive) == 1


def test_the_opening_post_does_not_run_ahead_of_a_zombies_choice():
    game = game_of(Zed="Doctor, Zombie, worn", Ann="Vigilante, Mad Scientist", Bob="Assassin, Doctor, worn")
    at_nightfall = game.phase.overview(), game.phase.living(), game.phase.chats()[1]
    night(game, Mafioso="kill Zed", Ann="shoot Bob, clone Thistle", Bob="assassinate Ondine")
    assert game.plan.kind == "Twilight"
    assert (game.phase.overview(), game.phase.living(), game.phase.chats()[1]) == at_nightfall
    game.pm("Zed", "kill Bob")
    assert "out of reach" in last_pm(game, "Zed")


def test_no_lynch_is_a_vote_and_less_than_a_majority_lynches_nobody():
    game = game_of(Ann="Doctor")
    quiet(game)
    vote(game, "NL", "Ann", "Thistle", "Ondine")
    assert game.phase.over
    quiet(game, 2)
    vote(game, "Ann", "Thistle", "Ondine")
    quiet(game)
    assert health(game, "Ann") == "fresh"


def test_an_abducted_mafioso_has_no_say_in_the_kill():
    game = game_of(Ann="Doctor, Alien", Fagin="Thief")
    night(game, Ann="abduct Fagin")
    quiet(game)
    game.pm("Mafioso", "kill Ann")
    night(game, Fagin="no kill")
    assert health(game, "Ann") == "worn"


def test_the_serial_killer_must_remove_even_a_survivor():
    game = game_of(bystanders={}, Ripper="SK", Sue="Survivor, worn", Ann="Doctor, worn")
    night(game, Ripper="Ann")
    quiet(game)
    night(game, Ripper="Sue")
    assert game.result == "Serial Killer wins"


def test_a_survivor_joins_the_mafias_win_and_an_unlynched_jester_does_not():
    game = game_of(bystanders={}, Fagin="Thief", Rob="Roleblocker", Sue="Survivor", Jess="Jester", Ann="Doctor, worn")
    night(game, Fagin="kill Ann")
    assert "Congratulations to Fagin and Rob!" in game.public[-1]
    assert game.public[-1].count("shares the win") == 1
    assert "the Survivor, shares" in game.public[-1]


def test_nobody_left_is_a_draw():
    game = game_of(bystanders={}, Fagin="Thief, worn", Ripper="SK, worn", Vic="Vigilante, worn")
    night(game, Fagin="kill Ripper", Ripper="kill Vic", Vic="kill Fagin")
    assert "draw" in game.result


@pytest.mark.parametrize(
    ("rules", "pms", "by_default", "with_option"),
    [
        ({"mafia_kill_blocked": True}, {"Rob": "block Mafioso", "Mafioso": "kill Ann"}, "worn", "fresh"),
        ({"self_targets": ["save"]}, {"Ann": "save myself", "Mafioso": "kill Ann"}, "worn", "fresh"),
        ({"outright": ["plague"]}, {"Wanda": "curse Ann"}, "worn", "removed"),
    ],
)
def test_options_that_change_a_night(rules, pms, by_default, with_option):
    for options, expected in (({}, by_default), (rules, with_option)):
        game = game_of(options, Ann="Doctor, Magician", Rob="Roleblocker", **WITCH)
        night(game, **pms)
        assert health(game, "Ann") == expected


@pytest.mark.long
def test_a_cloned_mafioso_kills_twice_unless_the_game_says_not():
    game = game_of(Rob="Roleblocker, cloned", Ann="Doctor")
    night(game, Rob="kill Ann twice")
    assert health(game, "Ann") == "removed"
    game = game_of({"mafia_kill_doubled": False}, Rob="Roleblocker, cloned", Ann="Doctor")
    night(game, Rob="kill Ann twice")
    assert health(game, "Ann") == "worn"


def test_unannounced_clones_vote_double_in_secret():
    game = game_of({"announce": []}, Ann="Doctor, Mad Scientist")
    night(game, Ann="clone me", Mafioso="kill Thistle")
    assert news(game) == ["There is no news from the night."]
    assert "Deathproof" not in game.public[-1]
    assert "cloned" in result(game, "Ann")
    vote(game, "Thistle", "Ann")
    assert "[b]Thistle[/b] (1)" in game.standing()
    vote(game, "Thistle", "Ondine")
    assert game.phase.over


def test_options_for_theft_abduction_and_tracking():
    rules = {"theft_takes": ["active"], "abducted_are_safe": False, "blocked_are_seen": True}
    game = game_of(rules, Ann="Doctor, Witch, Zombie", Fagin="Thief, Alien")
    night(game, Fagin="steal Ann, abduct Ann", Mafioso="block Ann", Ann="save Ondine", Thistle="track Ann")
    assert "stole: [b]Witch[/b]" in result(game, "Fagin")
    assert "[b]Ondine[/b]" in result(game, "Thistle")
    lynch(game, "Ann")
    assert health(game, "Ann") == "worn"


def test_a_game_can_add_a_profession():
    herbalist = {"kind": "town", "action": "dose", "effect": "ward", "reversed": "block", "text": "Stops a kill."}
    game = game_of({"custom": {"Herbalist": herbalist}}, Ann="herbalist")
    assert "you may [b]dose[/b]. Stops a kill." in last_pm(game, "Ann")
    night(game, Ann="dosing Thistle", Mafioso="kill Thistle")
    assert news(game) == ["Thistle was saved from death."]


def test_rulings_outrank_the_night():
    game = game_of(Ann="Doctor", Rita="Reporter")
    game.rule("kill", "Ondine")
    game.rule("spare", "Ann")
    game.rule("give", "Ann", "bus", "driver")
    game.rule("take", "Kestrel", "deathproof")
    game.rule("lovers", "Kestrel", "Thistle")
    game.rule("result", "Rita", "The", "lens", "cap", "was", "on.")
    game.rule("action", "Ann", "drive", "Rita", "and", "Kestrel")
    assert "Bus Driver" in last_pm(game, "Ann")
    night(game, Mafioso="kill Rita", Rita="investigate Ann")
    assert health(game, "Ondine", "Kestrel", "Thistle", "Rita") == "worn removed worn fresh"
    assert result(game, "Rita") == "The lens cap was on."


def test_a_modkill_and_a_revival_change_the_majority():
    game = game_of(Ann="Doctor, Zombie", Bob="Doctor")
    quiet(game)
    game.rule("modkill", "Ann")
    assert "it takes 3" in game.standing()
    game.rule("revive", "Ann")
    assert "it takes 4" in game.standing()
    game.rule("role", "Bob", "survivor")
    game.rule("win", "town")
    quiet(game)
    assert game.result == "Town wins"
    assert "the Survivor, shares the win" in game.public[-1]


@pytest.mark.parametrize(
    "words", ["kill", "give Ann", "give Ann wings", "give Ann Lovers", "take Ann Witch", "revive Ann", "lovers Ann Ann"]
)
def test_a_bad_ruling_is_refused_and_changes_nothing(words):
    game = game_of(Ann="Doctor")
    with pytest.raises(Problem):
        game.rule(*words.split())
    assert game.phase.state == game.state
