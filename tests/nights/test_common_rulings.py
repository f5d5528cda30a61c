"""The rulings that every Mafia game takes, and a night of each tried alone."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from threadmod.cli.resolve import NightFile, try_night
from threadmod.engine import Ruling
from threadmod.errors import Problem
from threadmod.gamefile import load_game_file
from threadmod.rulesets import load_ruleset
from threadmod.testing import Game

GAMES = ["mafia", "jk9", "karma", "lists", "role-madness", "cards", "spheres"]
COMMON = {"vote", "confirm", "kill", "modkill", "revive", "spare", "role", "shots", "action", "result", "next", "win"}
NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo Lee", "Kit", "Lou", "Max"]
every_game = pytest.mark.parametrize("ruleset", GAMES)


def at(kind, ruleset, **options):
    """Thirteen players at the first day or night, with nobody dead."""
    if ruleset == "spheres":
        route = "Kill, Limitation, Daytime, Convolution, Setup Knowledge"
        sides = {name: "mafia" if name in NAMES[-3:] else "town" for name in NAMES}
        options["designs"] = {name: {"route": route, "alignment": side} for name, side in sides.items()}
    game = Game(load_ruleset(ruleset), NAMES, options)
    while game.plan.kind != kind:
        assert game.close()
    return game


def alive(game):
    return {game.roster.name(slot) for slot in game.phase.living()}


@every_game
def test_every_common_ruling_is_listed(ruleset):
    assert {usage.split()[0] for usage in load_ruleset(ruleset).rulings} >= COMMON


@every_game
@pytest.mark.parametrize("kind", ["Day", "Night"])
def test_a_modkill_is_announced_at_once_and_can_be_taken_back(ruleset, kind):
    game = at(kind, ruleset)
    game.rule("modkill", "Jo", "Lee")
    assert "Jo Lee" not in alive(game)
    assert "[b]Jo Lee[/b] has been removed" in game.public[-1]
    assert "You are out" in game.pms_to("Jo Lee")[-1]
    game.rule("revive", "Jo", "Lee")
    assert "[b]Jo Lee[/b] has returned" in game.public[-1]
    assert game.close()
    assert alive(game) == set(NAMES)


@pytest.mark.parametrize("ruleset", [each for each in GAMES if each != "lists"])
def test_what_follows_a_modkill_is_the_flip_unless_it_is_only_players(ruleset):
    game = at("Day", ruleset)
    for others in ("bob", "Bob Cy", "and Bob", "Bob, Jo Lee"):
        with pytest.raises(Problem, match="one `modkill` ruling for each"):
            game.rule("modkill", "Ann", *others.split())
    assert alive(game) == set(NAMES)
    game.rule("modkill", "Ann", "Bob's", "butler")
    assert "Bob's butler" in game.public[-1]


def test_a_stored_modkill_with_a_name_for_its_flip_still_stands():
    game = at("Day", "mafia")
    game.play.feed(Ruling(verb="modkill", words=("Ann", "Bob"), time=game.now))
    assert alive(game) == set(NAMES) - {"Ann"}


def test_lists_modkills_several_players():
    game = at("Day", "lists")
    game.rule("modkill", "Ann", "Jo", "Lee", "Bob")
    assert alive(game) == set(NAMES) - {"Ann", "Bob", "Jo Lee"}


@every_game
def test_a_kill_at_night_waits_for_dawn_and_carries_its_flip(ruleset):
    game = at("Night", ruleset)
    if ruleset == "role-madness":
        game.state.seats[0].passives, game.state.seats[0].deathproof = [], False
        game.reopen()
    posts = len(game.public)
    game.rule("kill", "Ann", "Baker")
    game.rule("kill", "Bob")
    game.rule("spare", "Bob")
    assert len(game.public) == posts
    assert game.close()
    assert ("Ann" in alive(game), "Bob" in alive(game)) == (False, True)
    assert "Baker" in game.public[-1]


@every_game
def test_a_result_by_day_goes_at_once(ruleset):
    game = at("Day", ruleset)
    game.rule("result", "Ann", "A", "cat", "stares.")
    assert "A cat stares." in game.pms_to("Ann")[-1]


@every_game
@pytest.mark.parametrize("kind", ["Day", "Night"])
def test_the_next_phase_can_be_another_of_the_same_kind(ruleset, kind):
    game = at(kind, ruleset)
    with pytest.raises(Problem, match="played already"):
        game.rule("next", kind, "1")
    game.rule("next", kind, "2", "30")
    assert game.close()
    assert (game.plan.name, game.plan.hours) == (f"{kind} 2", 30)
    assert game.close()
    assert game.plan.kind != kind


def test_phases_before_a_stored_game_kept_a_record_count_as_played():
    game = at("Night", "karma")
    game.state.played, game.plan = [], type(game.plan)("Night", 3, 48)
    game.reopen()
    with pytest.raises(Problem, match="played already"):
        game.rule("next", "day", "2")
    game.rule("next", "day")
    assert game.close()
    assert game.plan.name == "Day 4"


@every_game
def test_a_side_can_be_declared_the_winner(ruleset):
    game = at("Day", ruleset)
    game.rule("win", "mafia")
    assert game.close()
    assert game.result == "Mafia wins"
    assert "Congratulations" in game.public[-1]


@every_game
def test_words_left_over_are_refused(ruleset):
    game = at("Night", ruleset)
    game.rule("modkill", "Cy")
    for words in ("spare Ann Bob", "revive Cy now"):
        with pytest.raises(Problem, match="left over"):
            game.rule(*words.split())


def test_a_card_player_can_change_sides():
    game = at("Day", "cards", deal={"Ann": "Town"})
    game.rule("role", "Ann", "mafia")
    assert 0 in game.phase.chats()[0].members


def test_shots_are_karmas_items():
    game = at("Day", "karma")
    game.rule("shots", "Ann", "derringer", "2")
    assert game.phase.state.seats[0].items == ["Derringer"] * 2


def test_shots_limit_a_listed_action():
    game = at("Night", "lists", deal={"Ann": "Goon"}, goons=1)
    game.pm("Ann", "Kill list: Bob, Cy")
    game.rule("shots", "Ann", "kill", "1")
    for _ in range(3):
        assert game.close()
    assert [seat.fate for seat in game.state.seats if seat.fate.startswith("killed")] == ["killed Night 1"]


def test_shots_reload_a_once_a_game_power():
    game = at("Night", "role-madness", deal={"Ann": "Vigilante"}, random_traits=False)
    game.rule("shots", "Ann", "vigilante", "2")
    game.pm("Ann", "shoot Bob and Cy")
    assert game.close()
    assert [seat.deathproof for seat in game.state.seats[:4]] == [True, False, False, True]


def test_role_madness_can_wait_for_confirmations():
    game = at("Confirmation", "role-madness", confirm_hours=24)
    assert "Please reply to confirm" in game.pms_to("Ann")[0]
    assert game.close()
    assert game.plan.name == "Night 1"


@pytest.mark.parametrize(
    ("ruleset", "players", "messages", "told"),
    [
        ("lists", ["Goon", "Cop", "Vanilla"], ["Kill list: Cy, Bob", "Inspect list: Ann, Cy"], "Ann is not Town"),
        (
            "cards",
            ["Mafia, Kill, Single Mark", "Town, Track, Single Mark, loose Protect, 3 xp", "Town"],
            ["Kill Cy", "Track Ann"],
            "Cy",
        ),
        ("spheres", ["Goon", "Tracker", "Vanilla Townie"], ["kill Cy", "track Ann"], "Cy"),
    ],
)
def test_a_night_can_be_tried_alone(ruleset, players, messages, told):
    roles, pms = (dict(zip(NAMES, each, strict=False)) for each in (players, messages))
    report = try_night(NightFile(ruleset, roles, pms, night=2))
    assert report["deaths"] == ["Cy"]
    assert told in report["results"]["Bob"]
    doubtful = try_night(NightFile(ruleset, roles, {"Ann": pms["Ann"].replace("Cy", "Zork")}, night=2))
    assert (doubtful["deaths"], doubtful["asked"]) == ([], ["Ann"])


@pytest.mark.long
@every_game
@pytest.mark.parametrize("seed", range(10))
def test_a_game_ends_whatever_is_ruled_on_the_way(ruleset, seed):
    rules, rng = load_ruleset(ruleset), random.Random(seed)
    file = load_game_file(rules.example)
    game, script, phases = (
        Game(rules, file.settings.players, file.options, seed=str(seed)),
        rules.scripted_players(),
        [],
    )
    while game.result is None:
        phases.append(game.plan.name)
        for _ in range(2 if len(phases) < 6 else 0):
            name = game.roster.name(rng.choice(game.roster.slots))
            verb = rng.choice(["kill", "modkill", "revive", "revive", "spare", "result", "next"])
            with suppress(Problem):
                game.rule(verb, rng.choice(["day", "night"]) if verb == "next" else name)
        if game.phase.over:
            game.play_phase(replace(script, acts=lambda scene: ()), rng)
        else:
            game.play_phase(script, rng)
        assert len(phases) == len(set(phases)) < 100
