import json
import random
import re
from pathlib import Path

import msgspec
import pytest

from tests.hedge.table import Hedge, foes, land, no_pictures  # noqa: F401
from threadmod.reading.markup import read_bbcode
from threadmod.reading.names import Names
from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading import Holdings, TurnGrammar, describe, read_sheet, read_turn
from threadmod.rulesets.hedge.tables import load_tables
from threadmod.testing import check_grammar

POSTS = [line.split("==>") for line in Path(__file__).with_name("turn_posts.txt").read_text().splitlines()[1:]]
LORDS = dict(enumerate(["Orla", "Ivo", "Scout", "de la Mare", "xX_9"]))
AMONG_LORDS = Holdings(names=Names({slot: [name] for slot, name in LORDS.items()}), lords=LORDS)
WITH_A_SHEET = Holdings(
    names=Names({0: ["Old Tom", "Greyle"], 1: ["Quillwife", "Ysolde"]}),
    lords={0: "Old Tom"},
    armies=7,
    stock={"wood": 4, "debt": 6, "skeleton": 1, "skeleton archer": 1},
    sites={"H12": "fort", "G13": "forest"},
    garrisons={"H12": 2},
    sieges=["F9"],
    patrols=[o.Patrol(("E12", "F13"), 2)],
    income={"gold": 2, "armies": 2},
)


def label_of(post, holdings=None):
    turn = read_turn(read_bbcode(post), TurnGrammar(holdings))
    return "; ".join([*map(describe, turn.orders), *"?" * bool(turn.doubt)]), turn


def test_the_listed_posts_are_read_as_labelled(shared):
    for line in (shared / "rules/hedge.orders.jsonl").read_text().splitlines():
        case = json.loads(line)
        turn = read_turn(read_bbcode(case["post"]))
        assert (json.loads(msgspec.json.encode(turn.orders)), bool(turn.doubt)) == (case["orders"], case["ask"])


@pytest.mark.parametrize("share", [0, *(pytest.param(share, marks=pytest.mark.long) for share in (1, 2))])
def test_posts_are_read_as_labelled(share):
    wrong = []
    for post, label in POSTS[share::3]:
        got, turn = label_of(post.replace("\\n", "\n"), AMONG_LORDS if re.search("Orla|Ivo", post) else None)
        meant = re.sub(r"\((unread|missed|asked)\)", "", label).strip()
        if "(asked)" in label:
            is_as_listed = turn.doubt and set(map(describe, turn.orders)) <= set(meant.split("; "))
        elif "(missed)" in label:
            is_as_listed = turn.quotes and not turn.doubt
        else:
            is_as_listed = got == meant and ("(unread)" not in label or turn.quotes)
        if not is_as_listed:
            wrong.append(f"{post}==> {got}")
    assert not wrong


@pytest.mark.parametrize(
    ("post", "label"),
    [
        ("Buy 2 armies, then sally out with all of them", "Buy 2 armies; Sally from the castle with 9 armies"),
        ("[i]She sent Marquess Greyle three gold at once.[/i]", "Give 3 gold to Old Tom"),
        ("Ysolde sighs and hires two companies", "Buy 2 armies"),
        ("+2 gold (9), +2 armies (9)\n2 guys k14", "March 2 armies on K14"),
        ("+3 armies", "?"),
        ("Spend 2 wood on bows", "Build 1 bow"),
        ("sell my wood", "Sell 4 wood"),
        ("Build a boat and sell my wood", "Build 1 boat; ?"),
        ("Patrol continues", "Patrol E12 and F13 with 2 armies"),
        ("Sieze B12 with five", "March 5 armies on B12"),
        ("5 + both skeletons j13", "March 5 armies on J13 with 1 skeleton and 1 skeleton archer"),
        ("2 stay home, scout G11, the rest take H11", "Scout G11; March 4 armies on H11"),
        ("Maybe 3 to G11. The rest take H11", "?"),
        ("Pay off my debt and burn G13", "Repay 6 gold of debt; Burn the forest at G13"),
        ("2 to H12, and keep up the siege", "Garrison the fort at H12 with 2 more armies; Continue the siege of F9"),
        ("Pull everyone out of the fort", "Withdraw 2 armies from the fort at H12"),
        ("One army sails to T14 and scouts T14, T13", "Scout T14-T13"),
        ("kill the dogs at l12 with 4 + skeletons", "March 4 armies on L12 with 1 skeleton and 1 skeleton archer"),
        ("3 to g14. no wait 4", "March 4 armies on G14"),
        ("Hobb takes H11 with 2 armies", "March 2 armies on H11"),
        ("Buy 2 stone for 4 gold", "Buy 2 stone"),
        ("Buy 3 stone for 4 gold", "?"),
        ("Sell 4 wood for 3 gold", "?"),
        ("Build 2 bows with 3 wood", "?"),
        ("Sell four wood, man, and be quick", "Sell 4 wood"),
        ("Debt costs points, so I'm paying 4 of it off", "Repay 4 gold of debt"),
        ("Empty the fort at H12", "Withdraw 2 armies from the fort at H12"),
        ("Ysolde dreamed of sending nine armies to K12", ""),
        ("tower time baby", "?"),
        ("5 lads 2 K9", "March 5 armies on K9"),
        ("Greyle takes H11 with 2 armies", "?"),
        ("March 3 armies to C4. Hold off on that for now.", "?"),
    ],
)
def test_the_lords_sheet_settles_what_the_words_leave_open(post, label):
    assert label_of(post, WITH_A_SHEET)[0] == label


@pytest.mark.long
def test_sentences_are_judged_as_in_every_game():
    examples = ["march 3 armies on G12", "scout K9-K8", "buy 2 armies", "build a Moat", "give Orla 2 wood"]
    check_grammar(TurnGrammar(AMONG_LORDS), examples, other="Ivo")


@pytest.mark.long
def test_every_kind_of_order_reads_back_from_its_description():
    pick, tables = random.Random(1).choice, load_tables()
    for _ in range(25):
        lord, n, place = pick(list(LORDS.values())), pick([1, 2, 3]), pick(["A1", o.CASTLE])
        kit = {"boats": pick([0, 1]), "ships": pick([0, 2]), "artefacts": pick([(), (pick(list(tables.artefacts)),)])}
        force = (pick([0, n]), pick([{}, {"skeleton": n}]), pick([0, n]))
        for order in (
            o.March("K9", 4, *force, via=pick([None, lord]), ally=pick([None, lord]), **kit),
            o.Scout(("D8", "D7", "C6")[:n], **kit),
            o.Patrol(("B2", "B3"), n, pick([None, "A2"]), **kit),
            *(o.BuildFort("T11", 5 - n, n, n), o.Garrison("G4", pick([n, -n])), o.Repair(place, n - 1, n)),
            *(o.Build(pick(["bows", "siege_weapon", "boat", "ship"]), n), o.Expand(pick(list(tables.features)), place)),
            *(o.Buy("armies", n), o.Sell("wood", n), o.Give(lord, pick(["gold", "armies"]), n), o.Repay(n)),
            o.Dismantle(pick(["castle", "fort", "mine", "quarry", "forest", "village", "lair"]), "S3"),
            *(o.ContinueSiege("F5"), o.Withdraw("F5"), o.Sally(place, n), o.AllowPassage(lord)),
        ):
            condition = pick([None, o.Condition("J7", pick(["taken", "not_taken", "empty", "occupied"]))])
            order = msgspec.structs.replace(order, condition=condition)
            turn = read_turn(read_bbcode(describe(order)), TurnGrammar(AMONG_LORDS))
            assert (turn.orders, turn.doubt) == ((order,), ""), describe(order)


@pytest.mark.parametrize("tries", [300, pytest.param(6000, marks=pytest.mark.long)])
def test_shuffled_words_never_raise_and_no_order_has_a_count_left_open(tries):
    chance = random.Random(tries)
    words = " ".join(post + label for post, label in POSTS).split() + list('(),."\n') * 200
    for _ in range(tries):
        text = read_bbcode(" ".join(chance.choices(words, k=chance.randint(1, 16))))
        turn = read_turn(text, TurnGrammar(chance.choice([None, WITH_A_SHEET])))
        for order in (*turn.orders, *(order for guess in turn.guesses for order in guess)):
            assert not re.search(r" -\d", describe(order)), text.plain
        read_sheet(text)


@pytest.mark.long
def test_no_amount_or_square_is_passed_over_in_silence():
    chance = random.Random(3)
    facts = ["7 wood", "seven stone", "-7 gold", "7 boats", "7 skeletons", "a Library", "Q4", "7w"]
    words = "Ivo blorp can is are for the my to with please zap get send use it them , : and"
    for _ in range(400):
        stray = chance.choices(words.split(), k=chance.randint(0, 5))
        stray.insert(chance.randint(0, len(stray)), chance.choice(facts))
        known = chance.choice(["", "Buy 1 wood\n", "March 2 on B9. "])
        label, turn = label_of(known + " ".join(stray))
        assert turn.quotes or label != label_of(known)[0], known + " ".join(stray)


@pytest.mark.parametrize(
    ("flood", "why"),
    [
        ("Buy 1 wood\n" * 100, "over 60 orders"),
        (", march" * 500, "over 150 phrases"),
        ("Buy 1 army" + "; " * 30_000, "characters"),
    ],
)
def test_a_flood_is_refused(flood, why):
    turn = read_turn(read_bbcode(flood))
    assert not turn.orders and why in turn.doubt


def orders_of(hedge):
    return [describe(line.order) for line in hedge.game.phase.book.lines[0]]


def test_a_later_post_changes_or_takes_back_one_order():
    hedge = Hedge(*foes("C4", "2 wolves"))
    for post in ("Buy 1 wood\nMarch 1 on C4\nMarch 1 on B4", "oh wait. make it 2 on C4", "Don't buy 1 wood"):
        hedge.game.post("Ann", post)
    assert sorted(orders_of(hedge)) == ["March 1 army on B4", "March 2 armies on C4"]
    assert not [question for question in hedge.game.questions if question.holds]


def test_a_later_post_adds_an_order_or_calls_one_off():
    hedge = Hedge()
    for post in ("Buy 1 wood\nMarch 1 on C4", "Oh and buy 1 stone", "Also scout B4", "Call off the attack on C4"):
        hedge.game.post("Ann", post)
    assert orders_of(hedge) == ["Buy 1 wood", "Buy 1 stone", "Scout B4"]
    assert not [question for question in hedge.game.questions if question.holds]


def test_a_later_post_that_may_take_an_order_back_is_asked_about():
    game = Hedge().game
    game.post("Ann", "March 2 on C4")
    game.post("Ann", "nvm the c4 thing, everyone stays home")
    assert "may take back" in game.questions[0].text


def test_a_question_offers_the_best_guess_first():
    hedge = Hedge()
    hedge.game.post("Ann", "Buy 1 wood. March 2 on C4 if Bob agrees.")
    [question] = hedge.game.questions
    assert "Clear so far: Buy 1 wood" in question.text
    hedge.game.answer(question, question.choices[0].value)
    assert orders_of(hedge) == ["Buy 1 wood", "March 2 armies on C4"]


def test_a_word_taught_in_an_answer_holds_for_the_game():
    hedge = Hedge()
    hedge.turn("Buy 1 stone\nWangle 1 wood", answers=["wangle = buy"])
    hedge.turn("wangle 1 wood")
    assert hedge.sheet("wood", "stone") == (2, 1)


def test_unread_words_are_marked_for_review_and_told_in_the_report():
    hedge = Hedge()
    hedge.game.post("Ann", "Buy 1 stone. Rouse the [b]badgers[/b]!")
    [marked] = hedge.game.phase.marked.values()
    assert [marked.text[start:end] for start, end in marked.used] == ["Buy 1 stone"]
    assert "Taken as talk, not as an order: “Rouse the badgers”" in hedge.turn(None)


def test_an_order_that_is_left_out_is_told_in_the_report():
    assert "“Sending some guys to C4”" in Hedge().turn("Sending some guys to C4", answers=["leave it out"])
