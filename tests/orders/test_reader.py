import random

import pytest

from tests.orders.orchard import Orchard, Order
from threadmod.orders import Vocabulary, read
from threadmod.reading.markup import read_bbcode
from threadmod.testing import check_grammar

ASK = "ask"


def outcome(text, **options):
    grammar = Orchard()
    reading = read(read_bbcode(text), grammar, **options)
    words = [*map(grammar.describe, reading.orders), *(f"not {grammar.describe(each)}" for each in reading.withdrawn)]
    return ASK if reading.doubt else "; ".join(words)


def test_the_shapes_that_every_game_is_tried_on():
    check_grammar(Orchard(), ["give Boris two apples and a cherry", "guard Cleo", "fell B4"], other="Marsh Hen")


def test_the_conformance_check_can_fail():
    class Mute(Orchard):
        def describe(self, order):
            return order.verb

    class Greedy(Orchard):
        vocabulary = Vocabulary(verbs={"guard": "guard"}, patterns={"guard": ["(do not) <guard> {player}"]})

    with pytest.raises(AssertionError, match="Its description"):
        check_grammar(Mute(), ["guard Cleo"])
    with pytest.raises(AssertionError, match=r"Do not guard Cleo.* gives .* Expected a question or no order"):
        check_grammar(Greedy(), ["guard Cleo"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Harvesting 3x pippins, two cherries", "pick 3 apple; pick 2 cherry"),
        ("Pick:\n- 2 apples\n- 1 cherry", "pick 2 apple; pick 1 cherry"),
        ("pick a no thanks plum", "pick 1 No Thanks Plum"),
        ("Sieze b2", "fell B2"),
        ("guardin Cleo", "guard Cleo"),
        ("Guard in Cleo", ASK),
        ("Gaurd: RC", "guard RadiantComet"),
        ("Boris, please", "guard Boris"),
        ("Thanks, Boris", ""),
        ("Boris is very quiet", ""),
        ("Cleo's claim is odd, so I'll watch over her.", "guard Cleo"),
        ("Guard Marsh", ASK),
        ("Guard Boris on N2", "guard Boris"),
        ("Guard Boris on night 3", ASK),
    ],
)
def test_names_numbers_and_slips(text, expected):
    assert outcome(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[b]Guard: Boris[/b]. He is useful if town, and if he is scum I want to know now.", "guard Boris"),
        ("Guard Boris because Cleo will fell B4", "guard Boris"),
        ("Guard Boris instead of Cleo", "guard Boris"),
        ("Guard Boris, he asked politely", "guard Boris"),
        ("Guard Boris! The old knight guards Boris.", "guard Boris"),
        ("Don't guard Boris, pick an apple", "pick 1 apple; not guard Boris"),
        ("Don't guard Boris and pick an apple", ASK),
        ("Guard Boris. No wait, guard Cleo.", "guard Cleo"),
        ("Guard Boris... I mean Cleo", "guard Cleo"),
        ("Guard Boris instead of Ann... I mean Cleo", ASK),
        ("I was going to guard Boris, but I'll guard Cleo", "guard Cleo"),
        ("Guard Boris. Guard Cleo.", ASK),
        ("Guard Boris. Cleo too.", ASK),
        ("Guard Boris tonight and Cleo tomorrow night", "guard Boris"),
        ("Guard Boris. I'll pick an apple on Night 4.", "guard Boris"),
        ("Guard Boris and pick an apple tomorrow", ASK),
        ("After a lot of thought I have decided to guard Boris", "guard Boris"),
        ("Guard Boris for that hammer on Cleo", "guard Boris"),
        ("Give Boris 2 apples. Make that 4, I'm rich.", "give 4 apple to Boris"),
        ("Pick an apple and hang on to the cherry", "pick 1 apple"),
        ("Pick an apple. Actually, pick a cherry.", ASK),
        ("Pick an apple. She sent dear old Boris something.", ASK),
        ("Pick an apple with a flourish", "pick 1 apple"),
        ("Fell B4 with a flourish", ASK),
        ("I might go out and guard Boris", ASK),
    ],
)
def test_what_is_meant(text, expected):
    assert outcome(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Do not, whatever happens, guard Boris",
        "After Cleo posts, guard Boris",
        "In my dreams I guard Boris",
        "Do I guard Boris",
        "Cleo claims? Then guard Boris.",
        "I'd like to guard Boris, but I'm too scared",
        "Guard Boris, should Cleo agree",
        "Guard Boris, if Cleo says she is fine with it",
        "Guard Boris. This only applies if he posts.",
        "Guard Boris, he said.",
        "Thanks for guarding Boris",
        "If Cleo is town\nGuard Boris",
        "Guard Boris. But not on a town flip.",
        "Guard Boris. No point, really.",
        "Guard Boris. It's not worth the risk.",
        "Guard Boris. Please remove my order.",
    ],
)
def test_what_stands_around_an_order_can_unsettle_it(text):
    assert outcome(text) == ASK


@pytest.mark.parametrize(
    "remark",
    [
        "I actually like him.",
        "Sorry for the wait.",
        "When is the deadline?",
        "Already explained that.",
        "Don't forget!",
    ],
)
def test_a_remark_with_a_cue_in_it_may_leave_the_order_alone(remark):
    assert outcome(f"As I said, my order is to guard Boris. {remark}") == "guard Boris"


def test_the_words_used_and_unread_are_kept_and_pleasantries_are_neither():
    reading = read("Hi! I'll guard Boris, he looks lonely. Thanks!", Orchard())
    assert [reading.marked.text[start:end] for start, end in reading.marked.used] == ["guard Boris"]
    assert reading.quotes == ["he looks lonely"]


def test_the_best_guess_comes_first():
    guard, pick = Order("guard", "", whom=1), Order("pick", "apple")
    reading = read("Pick an apple. Guard Boris. Delete that.", Orchard())
    assert (reading.orders, reading.guesses[:2]) == ((pick,), ((pick,), (pick, guard)))


def test_a_message_past_the_limit_is_asked_about_with_its_bold_words_as_the_guess():
    reading = read(read_bbcode("[b]Guard Boris[/b] " + "la " * 20_000), Orchard())
    assert "over 10,000 characters" in reading.doubt
    assert reading.guesses == ((Order("guard", "", whom=1),),)


@pytest.mark.long
def test_any_jumble_is_read_and_no_word_is_both_used_and_unread():
    words = (
        "pick give guard fell 2 ² apple Boris Boris's Marsh B4 not if or and to that I'll make , . ? ( ) : \n ' … N3 ½"
    )
    rng, grammar = random.Random(1), Orchard()
    for _ in range(500):
        marked = read(" ".join(rng.choices(words.split(" "), k=rng.randint(0, 14))), grammar).marked
        used, unread = ({at for span in spans for at in range(*span)} for spans in (marked.used, marked.unread))
        assert not used & unread


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sorry, that should be B5, not B4.", "fell B5; not fell B4"),
        ("Not Boris, Cleo.", "guard Cleo"),
        ("Could I change my target from Boris to Cleo?", "guard Cleo"),
        ("Switch mine to Cleo", "guard Cleo"),
        ("Oops, I meant to guard Cleo", "guard Cleo"),
        ("I meant to guard Cleo, but it is too late.", ASK),
        ("If Boris claims, switch mine to Cleo", ASK),
        ("Switch mine to Cleo tomorrow", ASK),
        ("Swap those two round", ASK),
        ("Lynch Cleo, not Boris", ""),
        ("I think B5, not B4, is the tallest", ""),
        ("Nearly changed it, but I'm keeping what I sent", ""),
    ],
)
def test_an_order_that_stands_is_amended_by_naming_what_differs(text, expected):
    grammar = Orchard([Order("guard", "", whom=1), Order("fell", "B4")])
    reading = read(text, grammar)
    words = [*map(grammar.describe, reading.orders), *(f"not {grammar.describe(each)}" for each in reading.withdrawn)]
    assert (ASK if reading.doubt else "; ".join(words)) == expected
