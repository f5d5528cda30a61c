"""Poison, delay, randomising, mimicry, resurrection, vote theft and Hypnotise, in both games that take custom roles."""

import random

import pytest

from tests.nights.table import alive
from threadmod.cli.resolve import NightFile, try_night
from threadmod.mafia.village.effects import CUSTOM_EFFECTS
from threadmod.rulesets import mafia, spheres
from threadmod.testing import Game

pytestmark = pytest.mark.long

NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy"]


def setup(rules, seed="s", **powers):
    """`Ann="poison"` gives Ann an ability with that effect, under a name that is no verb. Gus and Ivy are Mafia."""
    abilities = {}
    for name in NAMES:
        power = powers.get(name, "")
        written, keys = power if isinstance(power, tuple) else (power, {})
        targets = 2 if written in ("hypnotise", "copycat", "swap", "redirect") else 1
        abilities[name] = [{"name": "knack", "effects": written.split(), "targets": targets} | keys] * bool(written)
    side = {name: "mafia" if name in ("Gus", "Ivy") else "town" for name in NAMES}
    if rules is spheres:
        route = "Role Detection, Meta, Mutation"
        options = {"designs": {n: {"route": route, "alignment": side[n], "abilities": abilities[n]} for n in NAMES}}
    else:
        custom = {f"Odd{n}": {"side": side[n], "abilities": abilities[n]} for n in NAMES}
        deal = {n: "Goon" if side[n] == "mafia" and not abilities[n] else f"Odd{n}" for n in NAMES}
        options = {"custom": custom, "deal": deal, "confirm_hours": 0}
    return Game(rules.RULES, NAMES, options | {"start": "night"}, seed=seed)


@pytest.fixture(params=[pytest.param(mafia, marks=pytest.mark.long), spheres], ids=["mafia", "spheres"])
def table(request):
    return lambda **powers: setup(request.param, **powers)


def play(game, **pms):
    """Play the next night, and return who has died so far."""
    if game.plan.kind == "Day":
        assert game.close()
    for name, pm in pms.items():
        game.pm(name, pm)
    assert game.close(), game.questions
    return [name for name in NAMES if name not in alive(game)]


def vote(game, target, *voters):
    for voter in voters:
        game.post(voter, f"[b][color=red]{target}[/color][/b]")


def test_poison_kills_a_night_later_through_protection_and_untold(table):
    game = table(Ann="poison", Cy="protect")
    assert "die as the next night ends" in game.pms_to("Ann")[0]
    assert play(game, Ann="Poison Bob") == []
    assert len(game.pms_to("Bob")) == 1
    assert play(game, Cy="protect Bob") == ["Bob"]


@pytest.mark.parametrize("cured_on", [0, 1])
def test_poison_is_cured_on_either_night(table, cured_on):
    game, cure = table(Cy="poison", Ann="cure"), [{}, {}]
    cure[cured_on] = {"Ann": "cure Bob"}
    play(game, Cy="poison Bob", **cure[0])
    assert play(game, **cure[1]) == play(game) == []


def test_poison_by_day_kills_that_night(table):
    game = table(Ann=("poison", {"when": "day"}))
    play(game)
    game.pm("Ann", "poison Bob")
    assert play(game) == ["Bob"]


def test_a_delayed_action_happens_once_a_night_late_for_one_shot(table):
    game = table(Ann="delay", Bob=("kill", {"shots": 2}))
    assert play(game, Ann="delay Bob", Bob="kill Cy") == []
    assert play(game, Bob="kill Dee") == ["Cy", "Dee"]
    assert (game.state.seats[1].used, game.state.put_off) == ({"knack": [0, 1]}, [])


def test_a_delayed_action_dies_with_its_owner(table):
    game = table(Ann="delay", Bob="kill")
    assert play(game, Ann="delay Bob", Bob="kill Cy", Ivy="kill Bob") == play(game) == ["Bob"]


def test_a_randomised_action_goes_anywhere_but_home(table):
    games = [table(seed=str(seed), Ann="randomise", Bob="kill") for seed in range(5)]
    victims = {victim for game in games for victim in play(game, Ann="Randomize Bob", Bob="kill Cy")}
    assert len(victims) > 1
    assert "Bob" not in victims


def test_a_copy_gives_its_result_and_spends_nothing_of_its_owners(table):
    game = table(Ann="copycat", Bob=("track", {"shots": 1}))
    play(game, Ann="Copy Bob onto Ivy", Ivy="kill Hal")
    assert "Ivy targeted [b]Hal" in game.pms_to("Ann")[-1]
    assert (len(game.pms_to("Bob")), game.state.seats[1].used) == (1, {})


def test_a_copied_block_comes_in_time(table):
    game = table(Ann="copycat", Bob="block", Cy="block")
    assert play(game, Ann="copy Bob onto Cy", Cy="block Ivy", Ivy="kill Hal") == ["Hal"]


@pytest.mark.parametrize(("doctor", "dead"), [("protect Hal", ["Bob"]), ("protect Bob", [])])
def test_a_kill_that_comes_with_mimicry_waits_for_protection(table, doctor, dead):
    game = table(Ann="mimic kill", Bob="track", Cy="protect")
    assert play(game, Ann="mimic Bob", Cy=doctor) == dead
    assert "Bob targeted [b]No One" in game.pms_to("Ann")[-1]


@pytest.mark.parametrize("pm", ["Hypnotise Ann and Bob", "hypnotize Ann onto Bob", "Hypnotise Ann into killing Bob"])
def test_the_hypnotised_kill_as_well_and_are_seen_but_not_told(table, pm):
    game = table(Ivy="hypnotise", Ann="visit", Cy="track")
    assert play(game, Ivy=pm, Ann="visit Dee", Cy="track Ann") == ["Bob"]
    assert "Ann targeted [b]Bob, Dee" in game.pms_to("Cy")[-1]
    assert not any("Bob" in text for text in game.pms_to("Ann"))


@pytest.mark.parametrize("blocked", ["Ann", "Ivy"])
def test_blocking_either_stops_a_hypnotised_kill(table, blocked):
    assert play(table(Ivy="hypnotise", Cy="block"), Ivy="Hypnotise Ann and Bob", Cy=f"block {blocked}") == []


def test_only_the_dead_are_raised_and_the_thread_is_not_told_by_whom(table):
    game = table(Ann="resurrect")
    assert play(game, Ann="revive Bob", Ivy="kill Bob") == ["Bob"]
    assert "not dead" in game.pms_to("Ann")[-1]
    assert play(game, Ann="Bring Bob back") == []
    assert "brought back to life" in game.pms_to("Bob")[-1]
    (post,) = [draft.text for draft in game.drafts if draft.event.title == "Bob is back"]
    assert "Ann" not in post


@pytest.mark.parametrize("when", ["night", "day"])
def test_a_stolen_vote_moves_in_secret_for_one_day(table, when):
    game = table(Ann=("steal_vote", {"when": when}))
    if when == "day":
        play(game)
    game.pm("Ann", "Steal Bob's vote")
    if when == "night":
        play(game)
    assert "stolen a vote" in game.pms_to("Bob")[-1]
    assert "Ann" not in game.pms_to("Bob")[-1]
    vote(game, "Hal", "Bob", "Cy", "Dee", "Eve")
    assert game.phase.tally.total(7) == 3
    vote(game, "Hal", "Ann")
    assert game.phase.over
    assert {vote.weight for vote in game.phase.standing().view["wagons"][0].votes} == {1}
    play(game)
    assert [game.phase.tally.weight(slot) for slot in (0, 1)] == [1, 1]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 15))])
def test_the_order_of_pms_never_matters_and_no_bystander_hears(table, seed):
    rng = random.Random(seed)
    powers = {name: rng.choice([*CUSTOM_EFFECTS, "block", "swap", "redirect", "kill", "track"]) for name in NAMES[1:]}
    pms = []
    for name, power in powers.items():
        targets = rng.sample(
            sorted({*NAMES} - {name}), 2 if power in ("hypnotise", "copycat", "swap", "redirect") else 1
        )
        pms.append((name, f"knack {' and '.join(targets)}"))
    states = []
    for sent in (pms, pms[::-1]):
        game = table(**powers)
        for name, pm in sent:
            game.pm(name, pm)
        while not game.close():
            game.answer(game.questions[0], "accept")
        assert not any(name in text for text in game.pms_to("Ann") for name in NAMES[1:])
        states.append(game.state.seats)
    assert states[0] == states[1]


@pytest.mark.parametrize("ruleset", [pytest.param("mafia", marks=pytest.mark.long), "spheres"])
@pytest.mark.parametrize(
    ("effect", "pm", "happens"),
    [
        ("poison", "poison Bob", "Ann poisons Bob."),
        ("delay", "delay Bob", "Bob's shoot on Cy fails: it is put off until the next night."),
        ("randomise", "randomise Bob", "Ann randomises Bob."),
        ("mimic", "mimic Bob", "Ann kills Bob."),
        ("hypnotise", "hypnotise Cy onto Bob", "Cy kills Bob."),
        ("resurrect", "revive Dee", "Ann brings Dee back to life."),
        ("steal_vote", "steal Bob's vote", "Ann steals a vote from Bob."),
    ],
)
def test_each_can_be_tried_outside_a_game(ruleset, effect, pm, happens):
    role = {"abilities": [{"name": "knack", "effects": [effect], "targets": 2 if effect == "hypnotise" else 1}]}
    rules = {"designs": {"Ann": role}} if ruleset == "spheres" else {"custom": {"Odd": role}}
    players = {"Ann": "Odd", "Bob": "Vigilante", "Cy": "Goon", "Dee": "Tracker"}
    night = NightFile(ruleset, players, {"Ann": pm, "Bob": "kill Cy"}, dead=("Dee",), rules=rules)
    assert happens in try_night(night)["trace"]
