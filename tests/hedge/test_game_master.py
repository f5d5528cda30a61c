"""Questions, corrections and rulings."""

import random

import pytest

from tests.hedge.table import Hedge, foes, land, no_pictures, sheet, signing_up  # noqa: F401
from threadmod.drafting.preview import to_html
from threadmod.drafting.splitting import split
from threadmod.engine import Message, TextFile
from threadmod.errors import Problem
from threadmod.rulesets.hedge.square_ruling import FIELDS


def test_an_unclear_order_is_completed_in_plain_words():
    hedge = Hedge(*foes("C4", "none"))
    hedge.turn("Sending some guys to C4. Also buy 1 stone.", answers=["umm", "March 2 on C4"])
    assert hedge.tile("C4").owner == 0 and hedge.sheet("stone") == (1,)
    assert any(remark.startswith("Ann: Buy 1 stone") for remark in hedge.game.drafts[-1].event.remarks)


def test_an_impossible_order_is_raised_early_and_can_be_reworded():
    hedge = Hedge()
    hedge.game.post("Ann", "Buy 9 stone")
    [question] = hedge.game.questions
    assert not question.holds and "18 gold" in question.text
    hedge.game.answer(question, "buy 3 stone")
    report = hedge.turn(None)
    assert hedge.sheet("stone", "gold") == (3, 0) and "Buy" not in report


@pytest.mark.parametrize(("answer", "stock"), [("add", (1, 1)), ("replace", (1, 0)), ("ignore", (0, 1))])
def test_a_second_post(answer, stock):
    hedge = Hedge()
    hedge.game.post("Ann", "Buy 1 stone")
    hedge.turn("Buy 1 wood", answers=[answer])
    assert hedge.sheet("wood", "stone") == stock


def test_the_game_masters_order_replaces_the_reading():
    game = (hedge := Hedge()).game
    game.post("Ann", "Sending some guys to C4")
    game._feed(Message(kind="order", id=99, slot=0, author="Ann", time=game.now, html=to_html("buy 2 wood")))
    hedge.turn(None)
    assert hedge.sheet("wood") == (2,)


def test_a_players_sheet_is_checked_and_never_adopted():
    hedge = Hedge()
    hedge.turn("Buy 1 stone\n[spoiler=Sheet]Gold: 40\nStone: 1\nArmy: 3/13[/spoiler]")
    differences = [remark for remark in hedge.game.drafts[-1].event.remarks if "sheet says" in remark]
    assert differences == ["Ann's sheet says gold 40. The accounts say 6 after income and 4 after their orders."]


def test_orders_by_pm_and_floods_of_posts_are_reported():
    game = Hedge().game
    game.pm("Bob", "March 2 on C6")
    for count in range(1, 15):
        game.post("Ann", f"Buy {count} wood")
    assert len(game.notes) == 2 and sum(question.holds for question in game.questions) == 1


def test_a_sheet_can_be_mended():
    game = signing_up()
    game.post("Ann", sheet("Anselm", "Noble", "C5"))
    game.post("Bob", sheet("Boreas", "Noble", "C1"))
    game.answer(game.questions[0], "Background: General; Castle Location: A8")
    assert game.close() and game.state.lords[1].seat == "A8" and game.state.lords[0].name == "Count Anselm"


def test_prose_and_rulings_after_the_turn():
    hedge = Hedge("prose [i]Fog.[/i]", "prose-for Bob A raven arrives.", "after set Ann gold 1", "set Ann income +2")
    report = hedge.turn()
    assert "[i]Fog.[/i]" in report and "(Bob)\nA raven arrives." in report and hedge.sheet("gold", "income") == (1, 3)


def test_secret_squares_leave_the_report_unchanged():
    assert Hedge().turn() == Hedge("square A1 terrain lair", "square A1 foes 2 dragons", "site Mill: Secret").turn()


@pytest.mark.parametrize(
    ("tables", "fault"),
    [
        ("[sites.Mill]\nunits = { goblin = '1' }", "sites.Mill.units: 'goblin'"),
        ("[hoard.gold]\nloot = { gold = 'lots' }", "hoard"),
        ("[dice", "not valid TOML"),
    ],
)
def test_bad_tables_name_the_key(tables, fault):
    with pytest.raises(Problem, match=f"rules.tables: mine.toml: .*{fault}"):
        signing_up(tables=TextFile("mine.toml", tables))


def test_a_game_can_add_a_monster():
    tables = "[units.troll]\nhits = 2\n[monsters.trolls]\nrolls = [1, 1]\nunits = { troll = '2' }"
    hedge = Hedge(tables=TextFile("mine.toml", tables))
    assert "2 trolls" in hedge.turn("Scout C4", dice=[5, 2, 1])


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 30))])
def test_any_ruling_is_applied_or_refused_whole(seed):
    rng, hedge = random.Random(seed), Hedge(*land("Ann", "C4"), "square C4 fort 4", "square C4 garrison 2")
    values = ["none", "Ann", "Bob", "3", "2/5", "2 wolves", "water", "lair", "yes", "mine", "4 gold", "?"]
    for turn in range(4):
        for _ in range(25):
            square = ["square", rng.choice(["C4", "C5", "B5", "F8"]), rng.choice(list(FIELDS)), rng.choice(values)]
            number = ["set", "Ann", rng.choice(["armies", "gold", "max army", "defence", "wolves"]), rng.choice("039x")]
            before = hedge.game.phase.state.copy()
            try:
                hedge.game.rule(*rng.choice([square, square, number]))
            except Problem:
                assert repr(hedge.game.phase.state.copy()) == repr(before)
        hedge.game.post("Bob", "pass")
        while not hedge.game.close():
            hedge.game.answer(hedge.game.questions[0], hedge.game.questions[0].choices[0].value)
        if hedge.game.result:
            break
        assert hedge.game.plan.number == turn + 2


def test_a_long_report_splits_between_its_parts():
    hedge = Hedge(*foes("C4", "2 Thornish"), "prose " + "The rain goes on. " * 80)
    parts = split(hedge.turn("March 3 on C4"), 2000)
    assert len(parts) > 1 and all(part.startswith(("[size", "[b]", "[spoiler=Marquess")) for part in parts)


def test_the_trace_parts_a_lords_orders_and_sums_their_accounts():
    hedge = Hedge()
    hedge.turn("Buy 1 army\nBuy 1 wood")
    assert "Ann: Buy 1 army. Buy 1 wood." in hedge.game.trace
    (accounts,) = [line for line in hedge.game.trace if line.startswith("Ann's accounts")]
    assert accounts.endswith("; purchase -4 gold, +1 army, +1 wood.")
