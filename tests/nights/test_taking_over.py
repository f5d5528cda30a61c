"""Mafia games that were begun by hand, from their deal and a typed position."""

import pytest

from threadmod.engine import TextFile, UnderWay
from threadmod.errors import Problem
from threadmod.files import convert
from threadmod.rulesets import karma, lists, mafia, role_madness
from threadmod.testing import Game

NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus"]
DEALS = {
    "mafia": ["Goon", "2-shot Vigilante", *["Vanilla Townie"] * 5],
    "karma": ["Mafioso", *["Townie"] * 6],
    "lists": ["Goon", "Goon", "Cop", "Doctor", "VT", "VT", "VT"],
    "role-madness": ["Thief", "Doctor, Witch", "Vigilante, Insecure", "Tracker", "Reporter", "Bodyguard", "Jester"],
}


def taken_over(package, phase, text, dead=("Gus",), **more):
    options = {"deal": dict(zip(NAMES, DEALS[package.RULES.name], strict=True)), "position": text} | more
    options = convert(options, package.RULES.options, "rules", hook=lambda _, text: TextFile("now.toml", text))
    kind, number = phase.split()
    begun = phase != "Setup 0" and UnderWay(kind, int(number), frozenset(map(NAMES.index, dead)))
    return Game(package.RULES, NAMES, options, under_way=begun or None)


def test_spent_shots_and_fates_are_typed():
    text = '[players]\nBob.shots = {shoot = 0}\nGus = {fate = "eliminated Day 1", flip = "Miller"}'
    game = taken_over(mafia, "Night 2", text)
    game.pm("Bob", "Shoot Ann")
    assert game.close() and not game.result
    assert game.phase.grave(6) | {"name": "Gus", "flip": "Miller", "fate": "eliminated Day 1"} == game.phase.grave(6)


def test_karma_goes_on_with_its_points_items_and_colours():
    text = """[players]
    Ann.confirmations = [1, 2]
    Bob = {role = "doctor", points = 0, karma = "good"}
    Cy = {role = "Suspect", items = ["derringer"]}
    Dee = {role = "Suspect", points = 1}
    Eve.karma = "Green"
    """
    game = taken_over(karma, "Day 3", text)
    assert not game.drafts
    assert [seat.shown for seat in game.state.seats[:6]] == ["red", "blue", "red", "red", "green", "yellow"]
    assert game.close()
    assert [seat.points for seat in game.state.seats[:6]] == [0, 1, 5, 2, 5, 5]
    game.pm("Cy", "Shoot Ann")
    assert game.close() and game.result == "Town wins"


def test_role_madness_draws_nothing_and_keeps_its_lives():
    text = '[players]\nAnn.lost = ["deathproof"]\nBob = {shots = {curse = 0}, gained = ["clone"]}\nGus.lynched = true'
    game = taken_over(role_madness, "Night 3", text)
    assert [seat.powers for seat in game.state.seats[:2]] == [["Thief"], ["Doctor"]]
    assert [len(seat.passives) for seat in game.state.seats] == [0, 0, 1, 0, 0, 0, 0]
    game.pm("Cy", "Shoot Ann")
    assert game.close() and game.result == "Town wins"
    assert "Gus" in str(game.drafts[-1].event.view["joined_by"])


def test_lists_decide_a_later_day_from_the_typed_rankings():
    text = """[players]
    Ann = {ranking = ["Cy", "Dee", "Eve", "Fay", "Bob", "Ann"], targets = ["Dee"]}
    Cy = {ranking = ["Eve", "Fay", "Dee", "Ann", "Bob", "Cy"], findings = {Bob = "mafia"}}
    Dee.sheep = "Cy"
    Eve.sheep = "Dee"
    Fay.sheep = "Cy"
    """
    game = taken_over(lists, "Day 3", text.replace('"Eve", "Fay", "Bob", "Ann"', '"Fay", "Bob", "Eve", "Ann"'))
    assert (game.plan.hours, game.state.kill_list) == (None, [3])
    assert game.close() and game.state.seats[1].fate == "eliminated Day 3"


@pytest.mark.parametrize(("phase", "hours", "stage"), [("Day 1", 72, "thread"), ("Night 1", 24, "night")])
def test_lists_can_still_be_sent_in(phase, hours, stage):
    game = taken_over(lists, phase, "", dead=())
    assert (game.plan.hours, game.state.stage) == (hours, stage)


@pytest.mark.parametrize(
    ("package", "text", "message"),
    [
        (karma, "[players.Bob]\npoint = 3", "now.toml: players.Bob: has an unknown key `point`"),
        (karma, "[players.Bob]\npoints = -3", "players.Bob.points: "),
        (karma, "[players.Bob]\nitems = ['sword']", "players.Bob: items: 'sword'"),
        (karma, "[players.Zed]", "players.Zed: No player"),
        (karma, "[players.Bob]\n[players.bob]", "players.bob: Bob is listed twice"),
        (karma, "[Bob]", "unknown key `Bob`"),
        (karma, "players.Bob.fate = 'shot'", "players.Bob: .*under_way.dead"),
        (lists, "players.Eve.targets = ['Ann']", "players.Eve: targets: "),
        (lists, "players.Eve.ranking = ['Ann', 'ann']", "ranking: Ann is listed twice"),
        (role_madness, "players.Ann.lost = ['Witch']", "players.Ann: lost: Ann does not have Witch"),
    ],
)
def test_a_fault_names_its_key(package, text, message):
    with pytest.raises(Problem, match=message):
        taken_over(package, "Day 2", text)


def test_a_position_needs_a_whole_deal_and_a_game_in_play():
    with pytest.raises(Problem, match=r"rules\.deal"):
        taken_over(karma, "Day 2", "", deal={"Ann": "Mafioso"})
    with pytest.raises(Problem, match=r"under_way\.dead: .* over"):
        taken_over(karma, "Day 2", "", dead=["Ann"])
    with pytest.raises(Problem, match=r"rules\.position: .*under_way"):
        taken_over(karma, "Setup 0", "")
