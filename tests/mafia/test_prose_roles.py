import tomllib

import pytest

from threadmod.engine import UnderWay
from threadmod.errors import Problem
from threadmod.paths import shipped
from threadmod.rulesets import mafia
from threadmod.rulesets.mafia.redaction import redact
from threadmod.testing import Game

EXAMPLE = tomllib.loads((shipped("examples") / "prose-roles.toml").read_text(encoding="utf-8"))
PLAYERS, RULES = EXAMPLE["players"], EXAMPLE["rules"]


def prose_game(**rules):
    return Game(mafia.RULES, PLAYERS, RULES | {"confirm_hours": 0} | rules)


def with_pm(player, text, **rules):
    return prose_game(role_pms=RULES["role_pms"] | {player: text}, **rules)


def last_post(game):
    return next(draft for draft in reversed(game.drafts) if draft.event.kind == "phase")


def test_a_role_pm_goes_out_as_it_was_pasted():
    game = prose_game()
    assert game.pms_to("Elspeth") == [RULES["role_pms"]["Elspeth"].strip()]
    assert "one of the benches is electric" in game.pms_to("Birdsong")[0]
    assert "secret]" not in game.pms_to("Birdsong")[0]
    assert "With you in the Workbench chat: [b]dunmore[/b]" in game.pms_to("Alder")[0]


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        ({"role_pms": {"Alder": "Hello", "Birdsong": " "}}, "paste a role PM for Birdsong, Cinder Fox"),
        ({"roles": ["Goon"]}, "has no `roles`"),
        ({"cast": {"Zed": "Cop"}}, "No player is called 'Zed'"),
    ],
)
def test_a_faulty_game_file_is_refused(rules, complaint):
    with pytest.raises(Problem, match=complaint):
        prose_game(**rules)


def test_the_moderator_resolves_the_night():
    game = prose_game(start="night")
    game.pm("Cinder Fox", "Bore Alder")
    game.rule("kill", "Alder")
    game.rule("result", "Alder", "Elspeth leans true.")
    game.rule("result", "Alder", "Something whirs.")
    game.rule("counter", "Cinder Fox", "Charges", "-1")
    game.rule("note", "Cinder Fox", "left sawdust")
    assert game.close()
    assert game.pms_to("Alder")[1] == "Elspeth leans true.\nSomething whirs."
    dawn = last_post(game)
    assert "They were: [b]Town Spirit Level[/b]" in dawn.text and "True Up" in dawn.text
    assert "dunmore[/b]" not in dawn.text and "chat" not in dawn.text and "sawdust" not in dawn.text
    assert not dawn.event.warnings
    assert {"Cinder Fox: charges 1.", "Cinder Fox, Night 0: left sawdust"} <= {*game.phase.summary()}
    game.rule("result", "Alder", "The dead hear things too.")
    assert game.pms_to("Alder")[-1] == "The dead hear things too."


@pytest.mark.parametrize("rules", [RULES, {"count_only": True}], ids=["prose", "count only"])
def test_messages_are_kept_whole_and_an_unresolved_dawn_waits(rules):
    game = Game(mafia.RULES, PLAYERS, rules | {"confirm_hours": 0, "start": "night"})
    sent = game.pm("dunmore", "Oil [b]Alder[/b], unless he is dead", subject="Night action")
    assert game.phase.marked[sent.key].text == "Night action\nOil Alder, unless he is dead"
    assert game.close()
    assert "have entered nothing" in last_post(game).event.warnings[0]


def test_what_a_message_quotes_or_strikes_out_is_labelled():
    game = prose_game(start="night")
    game.pm("Cinder Fox", "[quote]Bore [b]Alder[/b][/quote]Not that. [s]Bore dunmore[/s] Rest.", subject="Re: Role")
    assert game.phase.summary()[0] == "Cinder Fox: (quoted: Bore Alder) Not that. (struck out: Bore dunmore) Rest."


def test_a_vote_is_cancelled_or_weighted_for_one_day():
    game = prose_game(start="night", hammer=True)
    game.rule("weight", "Alder", "0")
    assert game.close()
    for voter in ("Alder", "Birdsong", "Elspeth"):
        game.post(voter, "[color=red]dunmore[/color]")
    assert not game.phase.over and "x0" not in game.standing()
    game.rule("weight", "Elspeth", "2", "shown")
    assert game.phase.over and "Elspeth x2" in game.standing()
    game.rule("weight", "Elspeth", "1")
    assert not game.phase.over
    game.rule("eliminate", "nobody")
    assert game.close() and game.close()
    assert game.phase.tally.weight(0) == 1


def test_a_game_under_way_is_joined_with_its_roles():
    game = Game(mafia.RULES, PLAYERS, RULES, under_way=UnderWay("Day", 2, frozenset({0})))
    game.rule("modkill", "Elspeth")
    assert "Weigh In" in game.public[-1] and not game.pms_to("Birdsong")
    assert game.state.seats[0].flip == "Town Spirit Level"


def test_the_moderator_is_asked_whether_a_side_has_won():
    game = prose_game(start="night")
    for player in ("Alder", "Birdsong", "dunmore"):
        game.rule("kill", player)
    assert not game.close()
    (question,) = game.questions
    assert question.text.startswith("Mafia has 1 of the 2 living")
    game.answer(question, "Mafia wins")
    assert game.close() and game.result == "Mafia wins"


def test_a_win_ruled_at_night_keeps_its_deaths():
    game = prose_game(start="night")
    game.rule("kill", "Alder")
    game.rule("win", "Mafia")
    assert game.close() and "[b]Alder[/b] has been killed" in game.public[-1]


@pytest.mark.parametrize(("hours", "is_out"), [(1, False), (73, True)])
def test_a_win_ruled_after_the_day_has_ended_keeps_its_vote(hours, is_out):
    game = prose_game()
    game.post("Alder", "[color=red]Elspeth[/color]")
    game.wait(hours=hours)
    game.rule("win", "The Jester wins")
    if is_out:
        assert not game.close()
        game.answer(game.questions[0], "out")
    assert game.close() and game.result == "The Jester wins"
    assert ("[b]Elspeth[/b] has been eliminated" in game.public[-1]) == is_out


CAST = {
    "Alder": {"role": "The Spirit Level", "side": "Town"},
    "Birdsong": {"role": "Vice (town)", "side": "town"},
    "Cinder Fox": {"role": "The Drill", "side": "Mafia"},
    "dunmore": {"role": "Townhouse", "side": "TOWN"},
    "Elspeth": {"role": "Mallet", "side": "Survivor"},
}


def test_a_side_that_dies_out_raises_the_question_and_every_spelling_of_the_winners_is_congratulated():
    game = prose_game(start="night", cast=CAST)
    game.rule("kill", "Cinder Fox")
    assert not game.close()
    (question,) = game.questions
    assert question.text.startswith("Mafia has nobody left")
    game.answer(question, "Town wins")
    assert game.close() and "Congratulations to Alder, Birdsong and dunmore!" in game.public[-1]


def test_a_side_that_died_out_earlier_is_not_asked_about_again():
    game = prose_game(start="night", cast=CAST)
    game.rule("kill", "Elspeth")
    assert not game.close()
    game.answer(game.questions[0], "on")
    assert game.close() and game.close()


@pytest.mark.parametrize(
    ("player", "flip"),
    [("Cinder Fox", "The Drill (Mafia)"), ("Birdsong", "Vice (town)"), ("dunmore", "Townhouse (TOWN)")],
)
def test_a_flip_gives_the_side_once(player, flip):
    game = prose_game(cast=CAST)
    game.rule("modkill", player)
    assert f"They were: [b]{flip}[/b]." in game.public[-1]


def test_a_renamed_role_is_not_flipped_with_its_old_side():
    game = prose_game(cast=CAST)
    game.rule("role", "Alder", "Cultist")
    game.rule("modkill", "Alder")
    assert "They were: [b]Cultist[/b]." in game.public[-1]


def test_a_counter_is_not_spent_under_a_mistyped_name():
    with pytest.raises(Problem, match="Their counters: charges"):
        prose_game().rule("counter", "Cinder Fox", "chargse", "-1")


@pytest.mark.parametrize(
    "secret",
    [
        "Your partner is [b]Elspeth[/b]. She is a Godfather.",
        "You work with Els[b]peth[/b].",
        "Talk at https://chat.example/x7",
        "Talk [url=https://chat.example/x7]here[/url]",
        "Join discord.gg/x7",
        "[spoiler=Elspeth]\n[/spoiler]",
    ],
)
def test_a_flip_leaves_out_partners_and_links(secret):
    game = with_pm("Alder", f"Hello Alder, you are a [b]Drill[/b].\n{secret}\nYou win alone.")
    game.rule("modkill", "Alder")
    flip = last_post(game)
    assert "Hello Alder, you are a [b]Drill[/b]." in flip.text and "You win alone." in flip.text
    assert not any(word in flip.text for word in ("peth", "Godfather", "x7"))
    assert flip.event.warnings and flip.event.remarks


@pytest.mark.parametrize(("flips", "shown"), [("role", "Town Bench Vice"), ("alignment", "[b]Town[/b]"), ("none", "")])
def test_other_flips_carry_no_role_pm(flips, shown):
    game = prose_game(flips=flips)
    game.rule("modkill", "Birdsong")
    assert shown in game.public[-1] and "Clamp" not in game.public[-1]
    assert ("Vice" in game.public[-1]) == (flips == "role")


def test_what_is_cut_leaves_the_tags_whole():
    cut = redact(
        "[quote][i]One\nBob is here[/i]\n[secret]Two[/quote][/secret]Three\n[secret]Four", lambda line: "Bob" in line
    )
    assert cut.text == "[quote][i]One\n[/i][/quote]Three"
