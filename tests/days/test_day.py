from datetime import timedelta

import pytest

from tests.days.table import day, reading, vote, votes
from threadmod.errors import Problem
from threadmod.mafia.ballot_box import MOST_DISMISSED
from threadmod.mafia.day import Modifiers

ANN, BOB, CY, DOT, EVE, FLO, GUS = range(7)
TWINS = ["Ann", "Bob", "Cy", "Dot", "Eve", "Saltmarsh", "Saltpetre"]


def outcome(game):
    assert game.close()
    return game.result


def answer(game, label):
    question = game.questions[0]
    game.answer(question, next(choice.value for choice in question.choices if choice.label == label))


def test_the_hammer_ends_the_day_and_names_the_voters_in_order():
    game = day(lock_at_hammer=True)
    vote(game, "Gus", "Cy", "Ann", "Bob", "Cy")
    assert not game.phase.over
    hammer = game.post("Dot", "[v]Gus[/v] or rather [v]Ann[/v]")
    assert "after the hammer" in reading(game, hammer)
    verdict = game.phase.verdict()
    assert (verdict.eliminated, verdict.how, verdict.voters) == (GUS, "hammer", (CY, ANN, BOB, DOT))
    assert outcome(game) == "Gus"
    assert (game.drafts[-1].event.kind, game.drafts[-1].event.lock) == ("hammer", True)
    assert "That is the hammer. The vote falls on [b]Gus[/b]." in game.public[-1]


def test_without_a_hammer_the_votes_run_to_the_deadline():
    game = day(hammer=False)
    vote(game, "Gus", "Ann", "Bob", "Cy", "Dot")
    vote(game, "Ann", "Bob", "Cy", "Dot")
    assert outcome(game) == "Ann"


@pytest.mark.parametrize(("rule", "result"), [("plurality", "Gus"), ("majority", "nobody")])
def test_the_deadline(rule, result):
    game = day(at_deadline=rule)
    vote(game, "Gus", "Ann", "Bob")
    vote(game, "Ann", "Gus")
    assert outcome(game) == result


@pytest.mark.parametrize(
    ("ties", "result"), [("nobody", "nobody"), ("first", "Gus"), ("random", "Flo"), ("ask", "Flo")]
)
def test_ties(ties, result):
    game = day(ties=ties, dice=[1])
    vote(game, "Flo", "Ann")
    vote(game, "Gus", "Bob", "Cy")
    vote(game, "Flo", "Dot")
    if ties == "ask":
        assert not game.close()
        answer(game, "Flo")
    assert outcome(game) == result


def test_no_elimination_can_be_forbidden_or_pass_at_half():
    forbidden = day(no_elimination=False)
    vote(forbidden, "no lynch", "Ann")
    assert votes(forbidden) == {}
    for at_half in (False, True):
        game = day(dead=["Gus"], no_elimination_at_half=at_half)
        vote(game, "no lynch", "Ann", "Bob", "Cy")
        assert game.phase.over == at_half


def test_a_death_drops_votes_by_and_on_the_player_and_lowers_the_majority():
    game = day(dead=["Gus"])
    vote(game, "Flo", "Ann", "Bob", "Cy")
    vote(game, "Eve", "Dot")
    vote(game, "Dot", "Eve")
    game.phase.remove(EVE)
    assert votes(game) == dict.fromkeys(["Ann", "Bob", "Cy"], "Flo")
    assert game.phase.verdict().how == "hammer"


def test_a_revived_player_votes_again():
    game = day(dead=["Gus"])
    game.phase.set_living([*game.phase.living(), GUS])
    vote(game, "Ann", "Gus")
    assert votes(game) == {"Gus": "Ann"}


def test_someone_who_died_and_replaced_back_in_votes_for_their_new_slot():
    game = day(["Ann", "Bob", "Cy", ["Ann", "Dot"]])
    game.phase.remove(ANN)
    vote(game, "Bob", "Ann")
    assert game.phase.tally.targets_of(DOT) == [BOB]


def test_a_ruling_can_undo_the_hammer_and_later_posts_then_count():
    game = day()
    vote(game, "Gus", "Ann", "Bob", "Cy", "Dot")
    vote(game, "Ann", "Eve")
    game.rule("vote", "Dot")
    assert not game.phase.over
    assert votes(game) == {"Ann": "Gus", "Bob": "Gus", "Cy": "Gus", "Eve": "Ann"}
    game.rule("vote", "Flo", "Gus")
    assert outcome(game) == "Gus"


@pytest.mark.parametrize("words", [(), ("Gus", "Ann"), ("Ann", "Gus"), ("Ann", "Zebedee")])
def test_a_bad_ruling_is_refused(words):
    with pytest.raises(Problem):
        day(dead=["Gus"]).rule("vote", *words)


def test_the_count_links_each_vote_to_its_post():
    game = day()
    vote(game, "Ann", "Gus")
    vote(game, "Gus", "Ann", "Bob", "Cy")
    assert game.standing() == (
        "[area=Vote Count][b]Gus[/b] (3): Ann ([post=#2]2[/post]), Bob ([post=#3]3[/post]), Cy ([post=#4]4[/post])"
        " [b](E-1)[/b]\n"
        "[b]Ann[/b] (1): Gus ([post=#1]1[/post])\n\n"
        "[b]Not voting[/b] (3): Dot, Eve, Flo\n\n"
        "With 7 alive, it takes 4 to eliminate.\n"
        "Day 1 ends [deadline].[/area]"
    )


def test_public_modifiers_show_in_the_count():
    game = day()
    game.phase.modify(
        Modifiers(weights={ANN: 2}, shifts={GUS: 1}, voteless=frozenset({FLO}), unvotable=frozenset({EVE}))
    )
    vote(game, "Gus", "Ann", "Bob", "Cy", "Flo")
    vote(game, "Eve", "Dot")
    assert not game.phase.over
    assert "[b]Gus[/b] (4 of 5): Ann ([post=#1]1[/post]) x2, Bob" in game.standing()
    assert "(3): Dot, Eve, Gus" in game.standing()


@pytest.mark.parametrize(
    ("secret", "votes_to_hammer"),
    [
        (Modifiers(weights={ANN: 2}), 3),
        (Modifiers(shifts={GUS: -1}), 3),
        (Modifiers(shifts={GUS: 1}), 5),
        (Modifiers(voteless=frozenset({ANN})), 5),
    ],
)
def test_secret_modifiers_move_the_hammer_but_not_the_count(secret, votes_to_hammer):
    plain, game = day(), day()
    game.phase.modify(secret, secret=True)
    for number, voter in enumerate(["Ann", "Bob", "Cy", "Dot", "Eve"][:votes_to_hammer]):
        assert not game.phase.over
        vote(game, "Gus", voter)
        vote(plain, "Gus", voter)
        assert number > 3 or game.standing() == plain.standing()
    assert game.phase.over


def test_a_pardon_passes_the_elimination_to_the_next_wagon():
    game = day()
    game.phase.modify(Modifiers(pardoned=frozenset({GUS})), secret=True)
    vote(game, "Gus", "Ann", "Bob", "Cy", "Dot")
    vote(game, "Ann", "Gus")
    assert not game.phase.over
    assert game.phase.verdict().eliminated == ANN


def test_a_second_vote_can_go_on_the_same_player_or_another():
    game = day()
    game.phase.modify(Modifiers(separate_votes={ANN: 2}))
    game.post("Ann", "[v]Bob[/v] [v]Bob[/v]")
    assert game.phase.tally.total(BOB) == 2
    game.post("Ann", "[v]Cy[/v]")
    assert game.phase.tally.targets_of(ANN) == [BOB, CY]
    game.post("Ann", "[uv]Cy[/uv]")
    assert game.phase.tally.targets_of(ANN) == [BOB]


def test_a_toss_up_is_asked_with_choices_that_can_become_an_alias():
    game = day(TWINS)
    vote(game, "Salt", "Ann")
    (question,) = game.questions
    assert (question.alias, [choice.slot for choice in question.choices]) == ("Salt", [5, 6, None])
    answer(game, "Saltpetre")
    assert (votes(game), game.questions) == ({"Ann": "Saltpetre"}, [])


def test_the_moderator_can_answer_in_words():
    game = day()
    vote(game, "the quiet one", "Ann")
    game.answer(game.questions[0], "gus")
    assert votes(game) == {"Ann": "Gus"}


def test_a_question_holds_the_day_only_if_it_could_change_the_elimination():
    game = day(TWINS)
    vote(game, "Salt", "Ann")
    vote(game, "Eve", "Bob")
    assert game.questions[0].holds
    vote(game, "Eve", "Cy")
    assert not game.questions[0].holds
    assert outcome(game) == "Eve"


def test_a_hammer_waits_if_one_of_its_voters_may_have_left():
    game = day(TWINS)
    vote(game, "Eve", "Ann", "Bob", "Cy")
    vote(game, "Salt", "Ann")
    vote(game, "Eve", "Dot")
    assert not game.close()
    answer(game, "Saltmarsh")
    assert not game.phase.over


def test_a_later_vote_ends_a_doubt_unless_it_may_have_been_the_hammer():
    game = day()
    vote(game, "the quiet one", "Ann")
    vote(game, "Bob", "Ann")
    assert game.questions == []
    vote(game, "Gus", "Bob", "Cy", "Dot")
    vote(game, "the quiet one", "Eve")
    vote(game, "Bob", "Eve", "Cy", "Dot")
    assert not game.close()
    answer(game, "Gus")
    assert outcome(game) == "Gus"


def test_a_badly_formatted_vote_is_a_remark_unless_it_would_hammer():
    game = day()
    game.post("Eve", "Vote: Gus")
    assert game.questions == []
    assert "not in bold" in game.phase.standing().remarks[0]
    vote(game, "Gus", "Ann", "Bob", "Cy")
    game.post("Dot", "Vote: Gus")
    assert [question.holds for question in game.questions] == [True]


def test_one_player_cannot_flood_the_queue():
    game = day()
    vote(game, "Gus", "Bob", "Cy", "Dot")
    for number in range(20):
        vote(game, f"Zebedee {number}", "Ann")
    for _ in range(MOST_DISMISSED):
        assert len(game.questions) == 1
        answer(game, "It is not a vote")
    assert game.questions == []


def test_a_third_of_the_players_net_of_opposers_extends_the_day():
    game = day(site="bay12", extensions=1)
    game.post("Gus", "[b]Oppose extension[/b]")
    game.post("Flo", "[quote][b]Extend[/b][/quote] We could extend. [b]Why did you extend?[/b]")
    for player in ("Ann", "Bob", "Cy", "Cy"):
        game.post(player, "[b]Extend[/b]")
    assert "[b]Extend[/b] (3 of 3 needed): Ann, Bob, Cy. Opposed (1): Gus" in game.standing()
    assert game.phase.extension == timedelta()
    game.post("Gus", "[b]Withdraw my extend[/b]")
    assert game.phase.extension == timedelta(hours=24)
    assert "extended by 24 hours[/b], at the request of Ann, Bob and Cy" in game.public[-1]
    for player in ("Ann", "Bob", "Cy"):
        game.post(player, "[b]Extend[/b]")
    assert game.phase.extension == timedelta(hours=24)


def test_over_half_shortens_the_day():
    game = day(site="bay12", shorten=True, dead=["Gus"])
    for player in ("Ann", "Bob", "Cy", "Dot"):
        assert not game.phase.over
        game.post(player, "[b]Shorten.[/b]" + "[color=red]Flo[/color]" * (player == "Ann"))
    assert (game.phase.over, game.phase.verdict().how, outcome(game)) == (True, "shorten", "Flo")


@pytest.mark.parametrize(
    ("words", "asks"),
    [
        ("[b]Mod: can we get a vote count?[/b]", True),
        ("VC please", True),
        ("Votecount?", True),
        ("Mod, the vote count is wrong.", False),
        ("[quote]Votecount please[/quote]", False),
        ("I like vote count analysis.", False),
    ],
)
def test_requests_for_a_count(words, asks):
    game = day()
    post = game.post("Ann", words)
    assert game.phase.count_requested == (post.time if asks else None)


@pytest.mark.parametrize(
    "layout",
    [
        "Vote Count 1.2\nGus (2): Ann, {second}\nNo Lynch (1): Dot\nNot voting (4): {idle}, Eve, Flo, Gus",
        "[b]Votecount[/b][list][li]Gus - 2 - Ann, {second}[/li][li]No lynch - 1 - Dot[/li][/list]",
        "VC\n(2) Gus: Ann (1), {second} (2) L-2\n(1) No elimination: Dot (3)\nWith 7 alive, Gus needs 4.",
    ],
)
def test_the_moderators_own_count_is_audited(layout):
    game = day()
    vote(game, "Gus", "Ann", "Bob")
    vote(game, "no lynch", "Dot")
    game.post("Moderator", layout.format(second="Bob", idle="Cy"))
    game.post("Moderator", "Gus: please post. Ann has been prodded.")
    assert game.notes == []
    game.post("Moderator", layout.format(second="Cy", idle="Bob"))
    assert game.notes[0].splitlines()[1:] == [
        "Bob: you have no vote; threadmod has Gus (post 2).",
        "Cy: you have Gus; threadmod has no vote.",
    ]
