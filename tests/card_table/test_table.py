import random

import pytest

from threadmod.engine import Dice, TextFile
from threadmod.errors import Problem
from threadmod.orders import read
from threadmod.paths import shipped
from threadmod.rulesets.card_table import RULES
from threadmod.rulesets.card_table.catalogue import Catalogue
from threadmod.rulesets.card_table.importing import read_catalogue
from threadmod.rulesets.card_table.moves import Moves
from threadmod.rulesets.card_table.script import SCRIPT
from threadmod.rulesets.card_table.state import Piece
from threadmod.testing import Game, check_grammar

CSV = (shipped("examples") / "card-table-cards.csv").read_text()
CARDS = Catalogue(read_catalogue(CSV, "cards.csv"))
ASK = "ask"


def new_game(catalogue=None, seed="seed", site="bay12", **options):
    options = {"catalogue": catalogue or TextFile("cards.csv", CSV), "counters": {"life": 10}} | options
    return Game(RULES, ["Ann", "Bob"], options, seed=seed, site=site)


def playing(hand=("Harbour Cat", "Old Lighthouse"), deck=("Windfall", "Fog Bank", "Net Mender"), **options):
    game = new_game(opening_hand=0, **options)
    for player in ("Ann", "Bob"):
        game.pm(player, "3 Cider Press")
    assert game.close()
    seat = game.state.seats[0]
    seat.hand, seat.deck = ([Piece(CARDS.named(name)[0].id) for name in names] for names in (hand, deck))
    game.reopen()
    return game


def names(game, zone, slot=0):
    return [CARDS.cards[piece.card].name for piece in game.phase.state.seats[slot].zone(zone)]


def test_a_deck_list_is_read_however_it_is_laid_out():
    game = new_game()
    game.pm(
        "Ann", "Hi, lovely day!\nCreatures (5):\n* 2x harbour cat\nSalt, the Ferryman x2\nthree Windfalls, Fog Bank (2)"
    )
    receipt = game.pms_to("Ann")[-1]
    assert "2 x Harbour Cat; 2 x Salt, the Ferryman; 3 x Windfall; 2 x Fog Bank" in receipt
    assert "not take for cards: lovely day" in receipt


@pytest.mark.parametrize(
    "pm",
    [
        "Hey there here is my deck 2 Harbour Cat, 3 Windfall and 1 Fog Bank. Thanks!",
        "Hello! 2 Harbour Cat\n3 Windfall\nFog Bank",
        "2x Harbour Cat - cheap, and good with Fog Bank\n3x Windfall (card draw)\n1x Fog Bank, for emergencies",
        "[code]Harbour Cat: 2\nWindfall x 3\n1 copy of Fog Bank[/code]",
        "2 Harbour Cat 3 Windfall 1 Fog Bank",
    ],
)
def test_greetings_and_remarks_lose_no_card(pm):
    game = new_game()
    game.pm("Ann", pm)
    assert "2 x Harbour Cat; 3 x Windfall; Fog Bank" in game.pms_to("Ann")[-1]


def test_a_deck_is_amended_by_naming_what_goes_out_and_in():
    game = new_game()
    game.pm("Ann", "3 Harbour Cat, 3 Fog Bank")
    game.pm("Ann", "Take out one Fog Bank, and replace the Harbour Cats with Windfalls.")
    assert "2 x Fog Bank; 3 x Windfall" in game.pms_to("Ann")[-1]
    game.pm("Ann", "Cut Net Mender")
    assert "not in the deck" in game.questions[0].text


def test_a_deck_that_is_not_final_is_asked_about():
    game = new_game()
    game.pm("Ann", "Just a draft:\n2 Harbour Cat\n3 Windfall")
    assert not game.phase.decks
    game.answer(game.questions[0], game.questions[0].choices[1].value)
    assert len(game.phase.decks[0]) == 5


@pytest.mark.parametrize(
    ("pm", "fault"),
    [
        ("4 Windfall", "4 of Windfall"),
        ("2 Windfall", "at least 3"),
        ("3 Windfall\n2 Gull", "Gull is a token"),
        ("3 Windfall\n2 Zzyzx", "No card is called Zzyzx"),
        ("3 Early Frost", "ILLEGAL"),
    ],
)
def test_a_faulty_deck_is_refused_and_the_earlier_one_stands(pm, fault):
    game = new_game(smallest_deck=3, most_copies=3, illegal_cards="refuse")
    game.pm("Ann", "3 Fog Bank")
    game.pm("Ann", pm)
    assert fault in game.pms_to("Ann")[-1]
    assert [card.name for card in game.phase.decks[0]] == ["Fog Bank"] * 3


def test_a_repeated_name_in_a_deck_is_asked_about():
    game = new_game(TextFile("cards.txt", "Moon:\nSun:\n\nMoon:\nStar (ILLEGAL):"))
    game.pm("Ann", "2 moon\n2 star")
    game.answer(game.questions[0], "4")
    game.pm("Bob", "2 Moon (set 1)")
    assert [[card.id for card in deck] for deck in game.phase.decks.values()] == [[4, 4, 5, 5], [1, 1]]
    assert "Star is tagged ILLEGAL" in game.notes[0]


def test_anyone_with_the_seed_can_repeat_the_shuffle():
    game = new_game(opening_hand=2)
    for player in ("Ann", "Bob"):
        game.pm(player, "2 Windfall, 2 Harbour Cat, 2 Fog Bank")
    game.close()
    in_order = ["Harbour Cat"] * 2 + ["Fog Bank"] * 2 + ["Windfall"] * 2
    assert names(game, "hand") + names(game, "deck") == Dice("seed", "Decks", "shuffle", 0).shuffled(in_order)


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("Draw, play Harbour Cat, end turn.", "draw 1; play harbour cat; end turn"),
        ("Cast Salt, the Ferryman on Bob's Gull. Done.", "play salt the ferryman; end turn"),
        ("Discard Windfall to draw 2", "discard windfall; draw 2"),
        ("Play:\nFog Bank\n2 Harbour Cats\nYour turn", "play fog bank; play 2 harbour cat; end turn"),
        ("Make three Wasp tokens and attack", "make 3 wasp"),
        ("Nice play! Good draw too. That makes sense.", ""),
        ("Paly Harbuor Cat", "play harbour cat"),
        ("Draw 2. Make that 1.", "draw 1"),
        ("Can I play Windfall now?", ASK),
        ("Draw a card. Actually, no.", ASK),
        ("If he blocks I'll play Windfall", ASK),
        ("Next turn I'll play Windfall", ASK),
        ("Play Windfall. Wait, no.", ASK),
        ("Bob plays Windfall", ASK),
        ("Play Zzyzx", ASK),
        ("Play Windfall and Zzyzx, end turn", ASK),
        ("Play Windfall face down", ASK),
        ("draw up to five", ASK),
        ("Drew a card", ASK),
        ("I pick up a card", ASK),
        ("Before I end my turn I need a ruling", ASK),
        ("draw. " * 31, ASK),
    ],
)
def test_reading_moves(post, expected):
    reading = read(post, Moves(CARDS))
    assert (ASK if reading.doubt else "; ".join(map(str, reading.orders))) == expected


def test_moves_are_judged_as_every_games_orders_are():
    check_grammar(Moves(CARDS), ["play 2 Harbour Cats", "draw a card", "discard Windfall from my hand"], other="Bob")


def test_a_played_card_is_shown_with_its_text_and_image():
    game = playing()
    game.post("Ann", "I play old lighthouse and make a gull")
    assert "make a Gull" in game.public[-1]
    assert "[img]https://example.com/cards/old-lighthouse.png[/img]" in game.public[-1]
    game.post("Ann", "Discard the Gull and Harbour Cat, then end my turn")
    assert game.close()
    assert (names(game, "play"), names(game, "discard")) == (["Old Lighthouse"], ["Harbour Cat"])
    assert "Bob to move" in game.public[-1]
    assert "Your hand is empty" in game.pms_to("Ann")[-1]


def test_a_drawn_card_is_only_shown_once_the_draw_is_closed_history():
    game = playing()
    before = len(game.drafts)
    game.post("Ann", "draw")
    game.post("Ann", "draw")
    assert game.phase.over
    assert len(game.drafts) == before
    assert game.close()
    assert "Windfall" in game.pms_to("Ann")[-1]
    assert (game.plan.name, names(game, "deck")) == ("Turn 1, part 2", ["Fog Bank", "Net Mender"])


def test_guessing_at_the_top_card_tells_a_player_nothing():
    replies = []
    for deck in (["Windfall"], ["Fog Bank"]):
        game = playing(deck=deck)
        game.post("Ann", "Draw a card and play Windfall")
        assert names(game, "deck") == deck
        replies.append(game.pms_to("Ann")[-1])
    assert replies[0] == replies[1]


@pytest.mark.parametrize(("player", "post"), [("Ann", "draw 3"), ("Bob", "draw"), ("Ann", "Harbour Cat saunters in")])
def test_a_doubtful_post_holds_the_table_and_later_posts_wait(player, post):
    game = playing()
    game.post(player, post)
    game.post("Ann", "play Old Lighthouse")
    assert not game.close()
    assert names(game, "play") == []
    (question,) = game.questions
    game.answer(question, question.choices[-1].value)
    assert names(game, "play") == ["Old Lighthouse"]


def test_the_moderator_can_move_any_card_and_set_any_counter():
    game = playing()
    game.rule("give", "Ann", "Orchard Keeper")
    game.rule("counter", "Ann damage +2 on orchard keeper")
    game.rule("counter", "Bob", "Life", "-3")
    assert "with damage 2" in game.standing()
    game.rule("move", "Ann Orchard Keeper to Bob's play")
    game.rule("move", "Ann Harbour Cat from hand to bottom")
    game.rule("move", "Ann top 2 to discard")
    with pytest.raises(Problem, match="no card called"):
        game.rule("move", "Ann Cider Press to hand")
    assert game.close()
    assert (names(game, "deck"), names(game, "play", 1)) == (["Net Mender", "Harbour Cat"], ["Orchard Keeper"])
    assert game.state.seats[1].counters == {"life": 7}
    assert "Harbour Cat" not in game.public[-1]


def test_a_new_catalogue_updates_cards_without_changing_which_is_which():
    game = playing()
    game.rule("catalogue", body="Brand New:\nHarbour Cat: Attacks for 9.")
    game.post("Ann", "play harbour cat")
    assert "Attacks for 9." in game.public[-1]


@pytest.mark.parametrize("seeds", [8, pytest.param(300, marks=pytest.mark.long)])
def test_games_that_differ_only_in_hidden_cards_look_the_same_in_public(seeds):
    secrets = ["Windfall", "Fog Bank", "Net Mender", "Wasp Nest", "Orchard Keeper"]
    posts = ["draw", "draw 2", "end turn", "make a Gull", "play Cider Press", "discard cider press", "play Early Frost"]
    rulings = ["draw Ann 2", "shuffle Ann", "move Ann random to bottom", "move Ann top to hand", "counter Ann life -1"]
    for seed in range(seeds):
        seen = []
        for world in (random.Random(seed), random.Random(-seed - 1)):
            game = playing(world.choices(secrets, k=15), world.choices(secrets, k=40), dealt_each_turn=seed % 2)
            rng = random.Random(seed)
            for _ in range(12):
                if rng.random() < 0.3:
                    game.rule(*rng.choice(rulings).split())
                else:
                    game.post(rng.choice(("Ann", "Bob")), rng.choice(posts))
                while game.questions:
                    game.answer(game.questions[0], game.questions[0].choices[0].value)
                if game.phase.over:
                    assert game.close()
            seen.append([*game.public, game.standing(), game._draft(game.phase.overview(), game.plan).text])
        assert seen[0] == seen[1]
        assert not any(name in post for name in secrets for post in seen[0])


@pytest.mark.long
def test_no_post_or_pm_makes_a_reader_raise_or_loses_a_card():
    words = "draw play discard make end turn Harbour Cat Gull tokens 2 x3 ² 999 and , . ? ( set ) from hand \n : to _ '"
    rng, decks, game = random.Random(1), new_game(), playing()
    for _ in range(90):
        text = " ".join(rng.choices(words.split(" "), k=rng.randint(0, 9)))
        decks.pm("Ann", text)
        game.post("Ann", text)
        while game.questions:
            game.answer(game.questions[0], game.questions[0].choices[0].value)
        if game.phase.over:
            game.close()
        held = [name for zone in ("deck", "hand", "play", "discard") for name in names(game, zone) if name != "Gull"]
        assert len(held) == 5


@pytest.mark.parametrize("seeds", [2, pytest.param(100, marks=pytest.mark.long)])
def test_scripted_games_finish(seeds):
    for seed in range(seeds):
        assert new_game(seed=str(seed), site=("bay12", "mafiascum")[seed % 2]).play_out(SCRIPT).startswith("Won by")


@pytest.mark.parametrize("slip", ["Harbor Kat (3)", "Harbor Kat: 3", "Harbor Kat:"])
def test_a_misspelt_card_is_not_taken_for_a_heading(slip):
    game = new_game()
    game.pm("Ann", f"{slip}\n3 Windfall")
    assert "Harbour Cat" in game.questions[0].choices[0].label


def test_a_heading_counts_the_cards_below_it_and_an_unknown_card_does_not():
    game = new_game()
    game.pm("Ann", "Beasts (3)\n2 Harbour Cat\nWasp Nest\nTricks (2)\n2 Windfall\nTotal: 5")
    assert "deck of 5 is in" in game.pms_to("Ann")[-1]
    assert "not take" not in game.pms_to("Ann")[-1]
    game.pm("Bob", "3 Windfall\nZzyzx (2)")
    assert "No card is called Zzyzx" in game.pms_to("Bob")[-1]


def test_a_refusal_is_sent_even_if_the_player_has_moved_on():
    game = playing()
    game.post("Ann", "Play Windfall")
    game.post("Ann", "End turn")
    assert game.close()
    assert any("no windfall in hand" in pm for pm in game.pms_to("Ann"))


def test_a_remark_about_a_token_is_asked_about_and_not_refused():
    game = playing()
    game.post("Ann", "Playing Old Lighthouse, which gives me a Gull token.")
    game.answer(game.questions[0], "play Old Lighthouse, make a Gull")
    assert names(game, "play") == ["Old Lighthouse", "Gull"]


def test_a_card_in_hand_may_go_by_part_of_its_name_and_the_unread_words_are_quoted_back():
    game = playing()
    game.post("Ann", "Play the lighthouse, lovely view from there")
    assert names(game, "play") == ["Old Lighthouse"]
    assert '"lovely view from there"' in game.pms_to("Ann")[-1]
    assert "lovely" not in repr((game.phase.state, game.phase.trace))


def test_a_card_named_in_the_players_own_words_is_played_with_one_key():
    game = playing()
    game.post("Ann", "Harbour Cat wanders over!")
    game.answer(game.questions[0], game.questions[0].choices[0].value)
    assert names(game, "play") == ["Harbour Cat"]
