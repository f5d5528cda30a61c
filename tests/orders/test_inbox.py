import pytest

from tests.orders.orchard import PLAYERS, RULES
from threadmod.testing import Game


@pytest.fixture
def game():
    return Game(RULES, PLAYERS)


def standing(game):
    return game.phase.inbox.in_words(0, game.phase.orders.get(0, ()))


def test_the_receipt_gives_what_was_taken_refused_and_not_read(game):
    message = game.pm("Ann", "Pick 2 apples and guard myself. Lovely weather.")
    receipt = game.pms_to("Ann")[-1]
    assert all(words in receipt for words in ("pick 2 apple", "guard Ann[/b], because that is you", '"Lovely weather"'))
    assert len(game.phase.marked[message.key].unread) == 1


def test_a_question_says_what_is_clear_and_is_put_again_after_an_unusable_answer(game):
    game.pm("Ann", "Pick an apple. Guard Boris if he posts.")
    assert "is conditional. Clear so far: pick 1 apple." in game.questions[0].text
    game.answer(game.questions[0], "whatever he likes")
    assert '"whatever he likes" was not read' in game.questions[0].text
    game.answer(game.questions[0], "guard Cleo")
    assert (standing(game), game.questions) == ("guard Cleo", [])


def test_a_choice_names_the_player_that_a_nickname_can_be_kept_for(game):
    game.pm("Ann", "Guard Marsh")
    (question,) = game.questions
    assert (question.alias, [choice.slot for choice in question.choices]) == ("Marsh", [4, 5, None])


def test_a_retraction_on_its_own_offers_to_take_back_what_stands(game):
    game.pm("Ann", "Guard Boris")
    game.pm("Ann", "Never mind.")
    game.answer(game.questions[0], game.questions[0].choices[0].value)
    assert standing(game) == ""


@pytest.mark.parametrize(
    ("subject", "body", "expected"),
    [("Pick", "3 apples", "pick 3 apple"), ("Guard Cleo", "Thanks!", "guard Cleo"), ("Re: Guard Cleo", "Thanks!", "")],
)
def test_a_subject_line_counts_where_the_body_has_no_order(game, subject, body, expected):
    game.pm("Ann", body, subject=subject)
    assert (standing(game), game.questions) == (expected, [])


def test_another_night_in_the_subject_is_asked_about(game):
    game.pm("Ann", "Guard Cleo", subject="Night 3")
    assert "subject" in game.questions[0].text


def test_a_word_taught_at_a_question_holds_for_the_game(game):
    game.pm("Ann", "Give Boris 2 reds")
    game.answer(game.questions[0], "greens = apples")
    assert "changes nothing" in game.questions[0].text
    game.answer(game.questions[0], "reds = cherries")
    assert (standing(game), game.questions) == ("give 2 cherry to Boris", [])
    assert game.close()
    game.pm("Ann", "pick 3 Reds")
    assert (standing(game), game.roster.words) == ("pick 3 cherry", {"reds": "cherries"})


def test_words_that_were_not_read_are_quoted_once(game):
    game.pm("Ann", "Lovely weather. Pick 2 apples. Lovely weather.")
    assert game.pms_to("Ann")[-1].count("Lovely weather") == 1
