import random
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from threadmod.engine import TextFile
from threadmod.errors import Problem
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.rulesets.spheres import RULES
from threadmod.rulesets.spheres.commands import spheres
from threadmod.rulesets.spheres.graph import load_graph
from threadmod.rulesets.spheres.names import BLUE, RED
from threadmod.rulesets.spheres.routes import Routes
from threadmod.testing import Game, check_grammar

KNIGHT = ("Protection", "Suspicious", "Kill", "Limitation", "Self-Preservation")
DIVA = ("Role Detection", "Meta", "Mutation")


def sent(pm, **options):
    game = Game(RULES, ["Ann", "Bob", "Cy"], options)
    game.pm("Ann", pm)
    return game


def route(game):
    return game.phase.state.sheets[0].route


def test_the_spheres_and_the_known_edges():
    assert (len(BLUE), len(RED), len(load_graph(None).edges)) == (23, 11, 16)
    assert "partial" in sent("hi").public[0]


def test_s1_the_first_example_and_its_reverse():
    game = sent("Protect -> Suspicious -> Kill -> Limitation -> Self-Preservation")
    assert route(game) == KNIGHT
    assert "Protection, Kill and Self-Preservation. Flaws: Suspicious and Limitation" in game.pms_to("Ann")[0]
    assert route(sent(" -> ".join(reversed(KNIGHT)))) == KNIGHT[::-1]


def test_s2_the_known_edges_allow_32_routes():
    game = sent("Action Detection -> Limitation -> Kill -> Suspicious -> Protection")
    assert (len(route(game)), game.questions) == (5, [])
    routes = set(load_graph(None).routes(3))
    assert len(routes) == 32
    assert routes == {each[::-1] for each in routes}


@pytest.mark.parametrize(
    ("pm", "why"),
    [
        ("Protection -> Suspicious -> Kill", "2 blue spheres"),
        ("Protection -> Suspicious -> Kill -> Suspicious -> Fruit-Selling", "Suspicious twice"),
        ("Dud -> Slow -> Second Wincon -> Blowback -> Suspicious -> Kill -> Limitation -> Daytime", "starts on Dud"),
        ("Kill -> Thwart -> Votes -> Flux", "ends on Flux"),
    ],
)
def test_s3_a_route_of_the_wrong_shape_is_refused(pm, why):
    game = sent(pm)
    assert (route(game), game.questions) == ((), [])
    assert why in game.pms_to("Ann")[0]


@pytest.mark.parametrize(("choice", "length"), [(0, 3), (2, 0)])
def test_s4_unknown_edges_are_a_question(choice, length):
    game = sent("Kill -> Thwart -> Votes")
    [question] = game.questions
    assert "Kill - Thwart and Thwart - Votes" in question.text
    game.answer(question, question.choices[choice].value)
    assert len(route(game)) == length


@pytest.mark.parametrize(
    ("edges", "reply"),
    [("Kill - Thwart", "No line joins Thwart and Votes"), ("Thwart: Kill, Votes", "I have you down")],
)
def test_s4_a_whole_graph_settles_it(edges, reply):
    game = sent("Kill -> Thwart -> Votes", graph=TextFile("graph.txt", edges))
    assert reply in game.pms_to("Ann")[0]
    assert not game.questions


def test_s5_weekends_count_for_nothing():
    file = load_game_file(shipped("examples") / "spheres.toml")
    thursday, friday = datetime(2027, 1, 7, 18, tzinfo=UTC), datetime(2027, 1, 8, 20, tzinfo=UTC)
    assert f"{file.calendar.add(thursday, timedelta(hours=file.options.day_hours)):%a %d %H}" == "Tue 12 18"
    assert f"{file.calendar.add(friday, timedelta(hours=file.options.night_hours)):%a %d %H}" == "Mon 11 20"


@pytest.mark.parametrize(
    ("pm", "name"),
    [
        ("Mad Hats\nrole detection>meta>mutation", "Mad Hats"),
        ("Role: [b]The Oracle[/b]\n1. Role Detection\n2. Meta\n3. Mutation", "The Oracle"),
        ("Hello! I want no flaws. Role detecton, then meta, and finally mutation please.", ""),
        ("[quote]Kill -> Thwart -> Votes[/quote]Role Detection → Meta → Mutation\nMy role is Slow Loris", "Slow Loris"),
    ],
)
def test_routes_as_people_write_them(pm, name):
    game = sent(pm)
    assert (route(game), game.phase.state.sheets[0].asked_for) == (DIVA, name)


@pytest.mark.parametrize(
    "pm",
    [
        "Is Role Detection -> Meta -> Mutation legal?",
        "Role Detection -> Meta -> Mutation -> Wizardry",
        "Role Detection -> Meta -> Mutation\nor\nMutation -> Meta -> Role Detection",
        "Role Detection -> Meta -> Mutation. Actually, swap the last for Chat.",
        "I'd love something with hats in it, and a way to kill",
        "meta " * 1000,
    ],
    ids=lambda pm: pm[-20:],
)
def test_an_unclear_route_is_asked_about(pm):
    game = sent(pm)
    assert route(game) == ()
    game.answer(game.questions[0], "role detection, wizardry")
    game.answer(game.questions[0], "role detection, meta, mutation")
    assert route(game) == DIVA


def test_the_shared_sentence_shapes():
    check_grammar(Routes(), ["take Role Detection -> Meta -> Mutation", "take Kill, Limitation and Daytime"])


@pytest.mark.parametrize("edit", ["Change the last one to Daytime", "swap Self-Preservation for Daytime"])
def test_a_route_can_be_changed_by_one_step(edit):
    game = sent(" > ".join(KNIGHT))
    game.pm("Ann", f"{edit}. What a lovely graph.")
    assert route(game) == (*KNIGHT[:-1], "Daytime")
    assert '"What a lovely graph"' in game.pms_to("Ann")[-1]


def test_scrambled_routes_never_raise():
    rng, game = random.Random(1), sent("hi")
    for _ in range(90):
        game.pm("Bob", " ".join(rng.choices([*BLUE, *RED, *["->", ",", "\n", "?", "İ", "[b]", "Role:"] * 4], k=9)))
    assert len(game.questions) <= 1


def test_the_game_waits_for_the_moderators_designs():
    game = sent("Diva\nRole Detection > Meta > Mutation")
    game.rule("route", "Bob", "kill,", "votes")
    assert game.phase.owing() == [2]
    assert not game.close()
    game.answer(game.questions[0], "done")
    assert not game.close()
    zap = {"name": "zap", "effects": ["kill"], "tags": ["kill"]}
    designs = {"Ann": {"abilities": [zap]}, "Bob": {"alignment": "mafia"}, "Cy": {}}
    game.options = Game(RULES, ["Ann", "Bob", "Cy"], {"designs": designs}).options
    assert game.close()
    pm = next(draft for draft in game.drafts if draft.event.kind == "role")
    assert "Town Diva" in pm.text
    assert pm.event.remarks == ("zap is tagged Kill, which is not on this player's route.",)


@pytest.mark.parametrize(
    "text", ["From,To\r\nkill,THWART\r\n\r\n,\r\nVotes,Thwart", '"Kill";"Thwart"\nthwart\tvotes # ok']
)
def test_a_graph_as_spreadsheets_save_it(text):
    assert load_graph(TextFile("g", text)) == load_graph(TextFile("g", "Kill -> Thwart -> Votes"))


@pytest.mark.parametrize(
    ("text", "why"), [("Kill - Wizardry", "line 1: 'Wizardry'"), ("\nKill", "line 2"), ("", "no edges")]
)
def test_a_bad_graph_names_its_line(text, why):
    with pytest.raises(Problem, match=f"rules.graph: g: .*{why}"):
        sent("", graph=TextFile("g", text))


def test_the_cheapest_route_and_the_drawing():
    run = CliRunner().invoke
    assert run(spheres, ["cheapest", "hats"]).stdout.count("->") == 6
    assert "No route" in str(run(spheres, ["cheapest", "hats", "meta"]).exception)
    assert run(spheres, ["draw"]).stdout.count(" -- ") == 16
