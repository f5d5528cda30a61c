from datetime import timedelta

import pytest

from tests.days.table import PLAYERS, day, reading, vote, votes
from threadmod.engine.roster import Account
from threadmod.mafia.day import Modifiers
from threadmod.reading.players import read_players
from threadmod.rulesets import mafia
from threadmod.testing import Game


def totals(game):
    tally = game.phase.tally
    return {game.roster.name(target): tally.total(target) for target in tally.wagons()}


def with_double_voter(**options):
    game = day(**options)
    game.phase.modify(Modifiers(weights={0: 2}), secret=True)
    return game


def test_a_locked_vote_can_be_neither_moved_nor_withdrawn():
    game = day(locked_votes=True)
    vote(game, "Bob", "Ann")
    for words in ("[vote]Cy[/vote]", "[b]Unvote[/b]", "[b]Unvote, vote Cy[/b]"):
        assert "votes are locked" in reading(game, game.post("Ann", words))
    assert votes(game) == {"Ann": "Bob"}
    game.rule("vote", "Ann", "Cy")
    assert votes(game) == {"Ann": "Cy"}


@pytest.mark.parametrize(
    ("site", "posts"),
    [
        ("mafiascum", ["[b]Vote: Gus\nSecond vote: Flo[/b]"]),
        ("mafiascum", ["[vote]Gus[/vote] [vote]Flo[/vote]"]),
        ("mafiascum", ["[vote]Gus[/vote]", "My 2nd vote: [vote]Flo[/vote]"]),
        ("bay12", ["[color=red]Gus[/color]", "Second vote: [color=red]Flo[/color]"]),
    ],
)
def test_a_double_vote_may_be_split(site, posts):
    game = with_double_voter(site=site, split_votes=True)
    for words in posts:
        game.post("Ann", words)
    assert totals(game) == {"Gus": 1, "Flo": 1}
    assert "Gus[/b] (1)" not in game.standing()  # The count shows what it would for anyone.
    vote(game, "Bob", "Ann")
    assert totals(game) == {"Bob": 2}


def test_a_double_voter_is_told_how_to_split_the_vote():
    rules = {"deal": {"Ann": "Double Voter", "Eve": "Goon"}, "split_votes": True, "confirm_hours": 0}
    game = Game(mafia.RULES, PLAYERS, rules)
    assert "Second vote" in game.pms_to("Ann")[0] and "Second vote" not in game.pms_to("Eve")[0]
    game.post("Ann", "[color=red]Eve[/color]\nSecond vote: [color=red]Bob[/color]")
    assert [game.phase.tally.total(slot) for slot in (1, 4)] == [1, 1]


def test_one_half_of_a_split_vote_can_be_withdrawn():
    game = with_double_voter(split_votes=True)
    game.post("Ann", "[vote]Gus[/vote] [vote]Flo[/vote]")
    game.post("Ann", "[b]Unvote: Gus[/b]")
    assert totals(game) == {"Flo": 1}


def test_a_second_vote_is_asked_about_where_votes_are_not_split():
    game = with_double_voter()
    vote(game, "Flo", "Bob", "Cy")
    game.post("Ann", "[b]Vote: Gus[/b]\n[b]Second vote: Flo[/b]")
    assert not game.phase.over
    (question,) = game.questions
    assert question.holds
    assert "does not let a vote be split" in question.text


@pytest.mark.parametrize(("player", "word"), [("7hatwolf", "wolf"), ("Overwatcher", "watch"), ("xXshadowXx", "shadow")])
def test_a_red_word_on_its_own_is_a_vote_for_the_name_that_holds_it(player, word):
    game = day([*PLAYERS, player], site="bay12")
    game.post("Ann", f"[color=red]{word}[/color]")
    game.post("Bob", f"I smell a [color=red]{word}[/color] here.")
    assert votes(game) == {"Ann": player}


@pytest.mark.parametrize("unclear", ["Chris", "Zzyzx"])
@pytest.mark.parametrize("name", ["Christopher", "{}"])
def test_an_unvote_may_name_the_target_of_an_unclear_vote(unclear, name):
    game = day([*PLAYERS, "Christopher", "Christine"], site="bay12")
    game.post("Ann", f"[color=red]{unclear}[/color]")
    assert game.questions
    game.post("Ann", f"[color=red]Unvote[/color] [color=red]{name.format(unclear)}[/color]")
    assert (votes(game), game.questions) == ({}, [])


@pytest.mark.parametrize("site", ["mafiascum", "bay12"])
@pytest.mark.parametrize(
    "words", ["Oops, I meant [b]Gus[/b]", "Extend.", "We need time. Extension please!", "I'm going to unvote for now"]
)
def test_a_near_miss_is_pointed_out_beside_the_count(site, words):
    game = day(site=site)
    vote(game, "Bob", "Ann")
    assert reading(game, game.post("Ann", words)).startswith("Not counted")
    assert votes(game) == {"Ann": "Bob"}
    assert len(game.phase.standing().remarks) == 1


def test_a_correction_in_the_votes_own_post_is_pointed_out():
    game = day()
    game.post("Ann", "[vote]Bob[/vote]\nOops, I meant [b]Gus[/b]")
    assert votes(game) == {"Ann": "Bob"}
    assert ["I meant Gus" in remark for remark in game.phase.standing().remarks] == [True]


@pytest.mark.parametrize(
    "words",
    ["I meant [b]Bob[/b]", "I mean [b]really[/b]", "I'll unvote if he claims", "Why extend?", "[quote]Extend.[/quote]"],
)
def test_talk_is_no_near_miss(words):
    game = day()
    vote(game, "Bob", "Ann")
    game.post("Ann", words)
    assert game.phase.standing().remarks == ()


@pytest.mark.parametrize("how", ["rename", "replacement"])
def test_a_new_name_takes_no_earlier_votes(how):
    game = day([*PLAYERS, "Christopher"])
    game.roster = game.roster.having_seen(7, "Cy")
    game.reopen()
    vote(game, "Chris", "Ann", "Bob")
    then = game.now + timedelta(seconds=1)
    renamed, replaced = game.roster.having_seen(7, "Chris", then), game.roster.replaced(2, Account("Chris"), then)
    game.roster = renamed if how == "rename" else replaced
    game.reopen()
    vote(game, "Chris", "Dot")
    assert votes(game) == {"Ann": "Christopher", "Bob": "Christopher", "Dot": "Chris"}


def test_brackets_in_a_name_are_not_bbcode():
    listed = read_players("xX_[Shadow]_Xx\n[b]Bob[/b]\n[Glow] Cy\nD[i]e\n[b]Eve")
    assert [each.accounts[0] for each in listed] == ["xX_[Shadow]_Xx", "Bob", "[Glow] Cy", "D[i]e", "Eve"]
