"""Options, rulings, and what holds in every game."""

import random

import pytest

from tests.lists.table import DEAL, Lists, day_after
from tests.sizes import sizes
from threadmod.errors import Problem
from threadmod.practice.scripts import Scene
from threadmod.rulesets.lists import RULES
from threadmod.rulesets.lists.script import SCRIPT
from threadmod.testing import Game

NAMES = ["Aldous", "Bramble Jam", "corvid", "Dovetail", "Ember42", "Foxglove", "Gilt Edge", "Hob", "Inkwell", "Jetsam"]
OPTIONS = {
    "lone_survivor_wins": [False, True],
    "list_ties": ["nobody", "random", "ask"],
    "action_lists": [True, True, False],
    "incomplete": ["complete", "ignore"],
    "sheep_self_last": [False, True],
    "dead_shepherd": ["backup", "follow", "drop"],
    "doctor_skips_cop": [False, True],
    "self_protect": [True, False],
    "repeat_inspections": [False, True],
    "change_hours": [0, 0, 12],
    "show_totals": [False, True],
}


def random_game(seed):
    rng = random.Random(seed)
    options = {key: rng.choice(values) for key, values in OPTIONS.items()} | {"confirm_hours": 0}
    site = rng.choice(["bay12", "mafiascum"])
    return Game(RULES, NAMES[: rng.randint(7, 10)], options, seed=str(seed), site=site), rng


@sizes(5, 500)
def test_random_games_finish_and_the_dead_never_act(games):
    for seed in range(games):
        game, rng = random_game(seed)
        for _ in range(60):
            dead = [game.roster.name(slot) for slot in game.roster.slots if slot not in game.state.living()]
            told = len(game.trace)
            for name in dead:
                message = game.pm(name, f"Kill list: {', '.join(NAMES[:7])}")
                assert message.key not in game.phase.readings
            game.play_phase(SCRIPT, rng)
            assert not [line for line in game.trace[told:] for name in dead if name in line.split("(sheeping")[0]]
            if game.result:
                break
        assert game.result, seed


def lists_for(seed):
    game, rng = random_game(seed)
    game.close()
    return game, list(SCRIPT.acts(Scene(game.phase, rng)))


def finish(game, pms):
    for pm in pms:
        game.pm(pm.author, pm.bbcode)
    assert game.questions == []
    game.play_out(type(SCRIPT)(lambda scene: ()))
    return game


@sizes(3, 150)
def test_the_order_of_pms_changes_nothing(games):
    """Of several kill lists the last counts, so the Mafia's PMs keep their order among themselves."""
    for seed in range(games):
        game, pms = lists_for(seed)
        goons = [game.roster.name(slot) for slot in game.state.side(mafia=True)]
        in_order = iter([pm for pm in pms if pm.author in goons])
        shuffled = [next(in_order) if pm.author in goons else pm for pm in random.Random(seed).sample(pms, len(pms))]
        one, other = finish(game, pms), finish(lists_for(seed)[0], shuffled)
        assert (one.trace, one.public) == (other.trace, other.public)


@sizes(6, 300)
def test_secrets_change_no_public_post_while_the_deaths_are_the_same(games):
    for seed in range(games):
        rng = random.Random(seed)
        roles = ["Cop", "Doc", "Goon", "Goon", "VT"]
        deal = {"A": "VT", "B": "VT"} | dict(zip("CDEXY", rng.sample(roles, 5), strict=True))
        game = Game(RULES, DEAL, {"confirm_hours": 0, "deal": deal}, seed=str(seed))
        game.close()
        for name, role in deal.items():
            ranking = ", ".join(["B", *rng.sample("ACDEXY", 6)])
            sheep = f"Sheep {rng.choice([each for each in DEAL if each != name])}. Backup: " * rng.randint(0, 1)
            sheep = sheep or "Elim: "
            action = {"Goon": "Kill: A", "Doc": f"Protect: {rng.choice('BCDEXY')}", "Cop": "Inspect: X"}.get(role, "")
            game.pm(name, f"{sheep}{ranking}\n\n{action}")
        game.close()
        game.close()
        if seed == 0:
            expected = game.public
        assert game.public == expected
    assert "has been killed" in expected[-2]
    assert "has been eliminated" in expected[-1]


def test_with_no_lists_at_all_the_game_is_a_draw():
    game = Lists().vote(X="A").end().end().end().end()
    assert game.result is None
    assert game.end().result == "The game is a draw"


def test_missing_action_lists_fall_back_on_elimination_lists():
    game = Lists("Night 1").send(X="Y B A C D E X", Y="A B C D E X Y", D="Elim: D B A C E X Y")
    assert game.end().alive == "ABCDEXY"
    assert "D protects B from one kill." in game.trace


@pytest.mark.parametrize(
    ("options", "protect", "kill", "dies"),
    [
        ({}, "C, A", "A", True),
        ({"doctor_skips_cop": True}, "C, A", "A", False),
        ({}, "D, A", "D", False),
        ({"self_protect": False}, "D, A", "D", True),
    ],
)
def test_the_doctors_options(options, protect, kill, dies):
    game = Lists("Night 1", **options).send(X=f"Kill: {kill}", D=f"Protect: {protect}").end()
    assert (kill not in game.alive) == dies


@pytest.mark.parametrize(("repeat", "second"), [(False, "B"), (True, "A")])
def test_repeat_inspections(repeat, second):
    game = Lists("Night 2", repeat_inspections=repeat)
    game.rule("finding", "C", "A", "town")
    assert game.send(C="Inspect: C, A, B").end().pms_to("C")[-1].startswith(f"{second} is")


@pytest.mark.parametrize(("rule", "used"), [("backup", "X B A"), ("follow", "B X A"), ("drop", "X B A")])
def test_a_dead_shepherd(rule, used):
    game = Lists("Night 1", "ABEX", dead_shepherd=rule).send(A="Sheep E. Backup: X B A", E="B X A E", X="Kill: E")
    assert game.end().used_by("A") == used


def test_sheep_last_ignored_lists_and_published_totals():
    options = {"sheep_self_last": True, "incomplete": "ignore", "show_totals": True}
    game = day_after("ABDX", options, A="Sheep B", B="A X D B", X="B, D")
    assert game.totals == "X 3, A 5, D 5, B 7"
    assert "X 3, A 5, D 5, B 7" in game.public[-1]


def test_lists_may_come_early_but_not_late():
    game = Lists().send(A="X, Y, B").end().end()
    game.pm("A", "B, C, D")
    assert game.used_by("A") == "X Y B C D E A"


def test_the_moderator_outranks_the_lists():
    game = Lists("Night 1").send(X="Kill: A", A="X, Y")
    game.rule("action", "Y", "kill", "B")
    assert game.end().alive == "ACDEXY"
    game.rule("revive", "B")
    game.rule("eliminate", "E")
    assert game.end().alive == "ABCDXY"
    game.rule("spare", "A")
    assert game.end().alive == "ABCDXY"
    game.rule("win", "town")
    assert game.end().result == "Town wins"


@pytest.mark.parametrize(
    ("players", "options", "key"),
    [(6, {}, "players"), (7, {"goons": 4}, "rules.goons"), (7, {"deal": {"corvid": "Jester"}}, "rules.deal")],
)
def test_a_bad_setup_names_its_key(players, options, key):
    with pytest.raises(Problem, match=key):
        Game(RULES, NAMES[:players], options)
