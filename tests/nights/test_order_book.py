"""Orders across several messages: passes, second uses, team chats, receipts and orders sent by day."""

import pytest

from tests.karma.table import Karma
from tests.nights.table import alive, game_of
from tests.role_madness import table as madness
from threadmod.mafia.orders.book import describe
from threadmod.testing import check_grammar

TOWN = dict.fromkeys(["Boris", "Dirk", "Edna", "Fay", "RadiantComet", "Evelyn"], "Vanilla Townie")
GUNNER = {"Gunner": {"abilities": [{"name": "shoot", "effects": ["kill"], "per_phase": 2}]}}


def night_with(role, **options):
    return game_of({"Ann": role, "Cleo": "Goon"} | TOWN, start="night", **options)


def standing(game):
    return "; ".join(describe(order, game.roster) for order in game.phase.book.orders()) + "?" * bool(game.questions)


@pytest.mark.parametrize(
    ("role", "pms", "expected"),
    [
        ("Mafia Roleblocker", ["Skip the kill and block Dirk"], "Ann: block on Dirk"),
        ("Mafia Roleblocker", ["Kill Boris", "no kill and block Dirk"], "Ann: block on Dirk"),
        ("Goon", ["Kill Boris\nEdna is more lynchable."], "Ann: kill on Boris"),
        ("Goon", ["Kill: Boris Killer: Cleo"], "Cleo: kill on Boris"),
        ("Goon", ["Kill Boris", "Cleo will do it"], "Cleo: kill on Boris"),
        ("Goon", ["Kill Boris", "Cleo might do it"], "Ann: kill on Boris?"),
        ("Mafia Roleblocker", ["Block Boris", "Make that Dirk"], "Ann: block on Dirk"),
        ("Gunner", ["shoot Boris", "I will skip my second shot"], "Ann: shoot on Boris"),
        ("Gunner", ["shoot Boris", "Second shot: Dirk"], "Ann: shoot on Boris; Ann: shoot on Dirk"),
        ("Gunner", ["shoot Boris and Dirk", "Don't shoot Dirk"], "Ann: shoot on Boris"),
        ("Gunner", ["shoot Boris with all of them"], "Ann: shoot on Boris; Ann: shoot on Boris"),
        ("Gunner", ["shoot Boris, shoot Dirk, shoot Edna"], "?"),
        ("Vigilante", ["Shoot Boris instead of Dirk... I mean Edna."], "?"),
        ("Vigilante", ["Shoot Boris. Delete that."], "?"),
        ("Vigilante", ["vig: rc"], "Ann: shoot on RadiantComet"),
        ("Vigilante", ["shoot comet"], "Ann: shoot on RadiantComet"),
        ("Vigilante", ["Vig: RC"], "Ann: shoot on RadiantComet"),
        ("Vigilante", ["Shoot Boris", "never mind"], "Ann: shoot on Boris?"),
        (
            "Cop",
            ["[b]Investigate: Boris[/b]. He is useful if town, and if he is scum I want to know now."],
            "Ann: investigate on Boris",
        ),
        (
            "Doctor",
            ["Protect Dirk", "I choose to [b]not protect[/b]. Dirk is probably safe, and I may be wrong about him."],
            "",
        ),
    ],
)
def test_what_stands_after_some_pms(role, pms, expected):
    game = night_with(role, custom=GUNNER)
    for pm in pms:
        game.pm("Ann", pm)
    assert standing(game) == expected


def test_the_receipt_quotes_what_was_not_read_and_review_can_mark_what_was():
    game = night_with("Doctor")
    game.pm("Ann", "Protect Boris. He owes me money.")
    (marked,) = game.phase.marked.values()
    assert '"He owes me money"' in game.pms_to("Ann")[-1]
    assert [marked.text[start:end] for start, end in marked.used] == ["Protect Boris"]


def test_an_action_that_the_sender_lacks_is_refused_aloud_and_the_rest_stands():
    game = night_with("Doctor")
    game.pm("Ann", "Protect Boris and track Dirk")
    assert (standing(game), "cannot do" in game.pms_to("Ann")[-1]) == ("Ann: protect on Boris", True)


def test_a_word_can_be_taught_from_the_question():
    game = night_with("Doctor")
    game.pm("Ann", "swaddle Boris")
    game.answer(game.questions[0], "swaddle = protect")
    game.pm("Ann", "swaddle Dirk")
    assert standing(game) == "Ann: protect on Dirk"


@pytest.mark.parametrize(
    ("posts", "best_guess"),
    [
        (["how about Evelyn", "ok, Evelyn it is"], "Ann: kill on Evelyn"),
        (["[b]Kill: Fay[/b]", "[vote]Evelyn[/vote] for the kill"], "Ann: kill on Evelyn"),
        (["Kill: Fay", "Hmm, maybe we kill Dirk instead"], "Ann: kill on Dirk"),
        (["[b]No kill[/b]", "Dirk?"], "Ann: kill on Dirk"),
        (["evelyn?", "Not yet."], "Ann: kill on Evelyn"),
        (["Dirk is getting dangerous"], "Ann: kill on Dirk"),
        (["how about Dirk", "[b]Kill: Fay[/b]", "Dirk will be the easy lynch"], None),
        (["[b]Kill: Fay[/b]", "or Dirk?", "no, we should kill Fay"], None),
        (["Nice work today, Cleo"], None),
    ],
)
def test_a_victim_named_in_the_team_chat_is_asked_about_unless_the_order_agrees(posts, best_guess):
    game = night_with("Goon")
    for post in posts:
        game.pm("Ann", post, chat="Mafia")
    assert not game.questions
    assert game.close() == (best_guess is None)
    if best_guess:
        assert game.questions[0].choices[0].value == best_guess
        game.answer(game.questions[0], best_guess)
        assert game.close()
        assert best_guess.split()[-1] not in alive(game)


def day_on_which(pm):
    game = game_of({"Ann": "Vigilante", "Cleo": "Goon"} | TOWN)
    game.pm("Ann", pm)
    assert game.close()
    return game


@pytest.mark.parametrize(("answer", "dies"), [("yes", True), ("no", False)])
def test_a_night_action_sent_by_day_is_offered_again_at_night(answer, dies):
    game = day_on_which("Tonight I shoot Boris")
    refusal, reminder = game.pms_to("Ann")[-2:]
    assert ("only at night" in refusal, "Boris" in reminder, game.close()) == (True, True, False)
    game.answer(game.questions[0], answer)
    assert game.close()
    assert ("Boris" not in alive(game), game.state.early_orders) == (dies, [])


@pytest.mark.parametrize(("by_day", "by_night"), [("Shoot Boris", "Holster"), ("Boris", ""), ("I may shoot Boris", "")])
def test_it_is_not_offered_if_it_was_no_order_or_another_has_come(by_day, by_night):
    game = day_on_which(by_day)
    if by_night:
        game.pm("Ann", by_night)
    assert game.close()
    assert "Boris" in alive(game)


def test_karma_and_role_madness_keep_an_early_order_too():
    karma = Karma("Doctor M1", "Day 2")
    karma.pm("Doctor", "Protect Vera")
    game = madness.game_of(Ann="Doctor")
    madness.night(game)
    game.pm("Ann", "Save Thistle")
    assert [each.ability for each in game.phase.state.early_orders] == ["save"]
    assert [each.ability for each in karma.phase.state.early_orders] == ["protect"]


def test_a_karma_purchase_for_a_later_night_is_not_made():
    game = Karma("Tom M1").set("Tom", points=9)
    game.pm("Tom", "Not buying tonight. I'll get the Derringer on Night 4.")
    assert (game.phase.shop.orders, game.questions) == ({0: []}, [])


@pytest.mark.parametrize(
    ("game", "examples"),
    [
        (lambda: night_with("Mafia Roleblocker"), ["kill Boris", "block Dirk", "have Cleo kill Boris"]),
        (lambda: night_with("Bus Driver"), ["swap Boris and Dirk"]),
        (lambda: night_with("Commuter"), ["commute"]),
        (lambda: Karma("Soldier M1").set("Soldier", points=9), ["buy a Derringer", "attack Vera"]),
        (lambda: madness.game_of(Ann="Doctor, Witch"), ["save Thistle", "curse Thistle"]),
    ],
)
def test_each_grammar_reads_the_common_shapes(game, examples):
    check_grammar(game().phase.book.grammar(0), examples)


@pytest.mark.parametrize(("pm", "stands"), [("idk", "Ann: track on Boris"), ("nvm dont track", "")])
def test_only_declining_the_action_ends_a_standing_order(pm, stands):
    game = night_with("Tracker")
    game.pm("Ann", "track Boris")
    game.pm("Ann", pm)
    assert standing(game).rstrip("?") == stands
