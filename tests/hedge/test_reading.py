import json
import random
from pathlib import Path

import msgspec
import pytest

from threadmod.reading.markup import read_bbcode
from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading import describe, read_sheet, read_turn
from threadmod.rulesets.hedge.reading.records import ARTEFACTS, FEATURES

POSTS = [line.split("==>") for line in Path(__file__).with_name("turn_posts.txt").read_text().splitlines()[1:]]
LORDS = {"Orla": [], "Scout": [], "de la Mare": [], "xX_9": []}


def test_the_listed_posts_are_read_as_labelled(shared):
    for line in (shared / "rules/hedge.orders.jsonl").read_text().splitlines():
        case = json.loads(line)
        turn = read_turn(read_bbcode(case["post"]))
        assert (json.loads(msgspec.json.encode(turn.orders)), bool(turn.doubts)) == (case["orders"], case["ask"])


@pytest.mark.parametrize(("post", "label"), POSTS)
def test_a_post_is_read_as_labelled(post, label):
    turn = read_turn(read_bbcode(post.replace("\\n", "\n")))
    assert "; ".join([*map(describe, turn.orders), *"?" * bool(turn.doubts)]) == label.strip()


def test_every_kind_of_order_reads_back_from_its_description():
    pick = random.Random(1).choice
    for _ in range(25):
        lord, n, place = pick(list(LORDS)), pick([1, 2, 3]), pick(["A1", o.CASTLE])
        kit = {"boats": pick([0, 1]), "ships": pick([0, 2]), "artefacts": pick([(), (pick(ARTEFACTS),)])}
        force = (pick([0, n]), pick([{}, {"skeleton": n}]), pick([0, n]))
        for order in (
            o.March("K9", 4, *force, via=pick([None, lord]), ally=pick([None, lord]), **kit),
            o.Scout(("D8", "D7", "C6")[:n], **kit),
            o.Patrol(("B2", "B3"), n, pick([None, "A2"]), **kit),
            *(o.BuildFort("T11", 5 - n, n, n), o.Garrison("G4", pick([n, -n])), o.Repair(place, n - 1, n)),
            *(o.Build(pick(["bows", "siege_weapon", "boat", "ship"]), n), o.Expand(pick(FEATURES), place)),
            *(o.Buy("armies", n), o.Sell("wood", n), o.Give(lord, pick(["gold", "armies"]), n), o.Repay(n)),
            o.Dismantle(pick(["castle", "fort", "mine", "quarry", "forest", "village", "lair"]), "S3"),
            *(o.ContinueSiege("F5"), o.Withdraw("F5"), o.Sally(place, n), o.AllowPassage(lord)),
        ):
            condition = pick([None, o.Condition("J7", pick(["taken", "not_taken", "empty", "occupied"]))])
            order = msgspec.structs.replace(order, condition=condition)
            turn = read_turn(read_bbcode(describe(order)), LORDS)
            assert (turn.orders, turn.doubts) == ((order,), ()), describe(order)


def test_shuffled_words_never_raise_and_every_doubt_has_a_reason():
    chance = random.Random(2)
    words = " ".join(post + label for post, label in POSTS).split() + list('(),."\n') * 9
    for _ in range(1500):
        text = read_bbcode(" ".join(chance.choices(words, k=chance.randint(1, 16))))
        assert all(doubt.why for doubt in read_turn(text).doubts)
        read_sheet(text)


def test_a_flood_of_orders_is_refused():
    turn = read_turn(read_bbcode("Buy 1 wood\n" * 500))
    assert not turn.orders and "over 60 orders" in turn.doubts[0].why


def test_no_amount_or_square_is_passed_over_whatever_words_surround_it():
    chance = random.Random(3)
    facts = ["7 wood", "seven stone", "-7 gold", "+7 armies", "7 boats", "7 skeletons", "a Library", "Q4", "7w"]
    words = "Ivo blorp can have is are for the my to with please zap get send use keep hold it them , : and"
    for _ in range(1500):
        stray = chance.choices(words.split(), k=chance.randint(0, 5))
        stray.insert(chance.randint(0, len(stray)), chance.choice(facts))
        known = chance.choice(["", "Buy 1 wood\n", "March 2 on B9. "])
        turn = read_turn(read_bbcode(known + " ".join(stray)))
        kept_at_home = {"keep", "hold"} & set(stray) and {"+7 armies", "7 boats", "7 skeletons"} & set(stray)
        assert turn.doubts or turn != read_turn(read_bbcode(known)) or kept_at_home, known + " ".join(stray)


@pytest.mark.parametrize("order", ["march 3 on K9", "scout K9-K8", "buy 2 armies", "repair the castle with 2 stone"])
def test_an_unknown_word_before_or_after_an_order_withholds_it(order):
    posts = [f"{lead} {order}" for lead in ("blorp", "Blorp:", "Orla:", "I blorp to", "Blorp:\n")]
    for post in (*posts, f"{order} blorp", f"{order} (blorp)"):
        turn = read_turn(read_bbcode(post), LORDS)
        assert turn.doubts and not turn.orders, post


def test_a_flood_of_squares_is_refused():
    assert "over 1,000 squares" in read_turn(read_bbcode("K9 hill\n" * 1001)).doubts[0].why
