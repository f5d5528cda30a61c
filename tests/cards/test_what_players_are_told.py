import json

import pytest
from click.testing import CliRunner

from tests.cards.table import PLAYERS, CardTable, night
from threadmod.rulesets.cards import RULES
from threadmod.rulesets.cards.commands import cards
from threadmod.testing import Game


def test_the_card_list_is_printed(tmp_path):
    assert len(CliRunner().invoke(cards, ["list"]).output.splitlines()) == 107
    (tmp_path / "game.toml").write_text('ruleset = "cards"\nrules = {banned = ["Recall"], cards.Kill.cost = 2}')
    listed = json.loads(CliRunner().invoke(cards, ["list", "--json", "--file", tmp_path / "game.toml"]).output)
    costs = {card["name"]: card["cost"] for card in listed}
    assert (costs["Kill"], "Recall" in costs) == (2, False)


def test_the_rules_post_has_the_games_own_cards_and_none_of_its_setup():
    rules = {"banned": ["Benefactor"], "packs": {"job-lot": {"price": 4}}, "deal": {"Gus": "Mafia"}}
    post = Game(RULES, PLAYERS, rules, rules_post=True).drafts[0].text
    assert all(f"[b]{name}[/b]" in post for name in RULES.options().card_catalogue.cards if name != "Benefactor")
    assert "Job Lot[/b] (4 xp): 10 cards" in post
    assert "Benefactor" not in post
    assert "Gus" not in post


@pytest.mark.parametrize("explain", [True, False])
def test_a_pardon_is_explained_once_it_stops_a_hammer(explain):
    game = night({"Ann": "Pardon: pardon Bob"}, rules={"explain_pardons": explain}).vote("Bob", "Ann", "Cat", "Dan")
    assert not game.phase.standing().view["wagons"][0].pardoned
    assert game.vote("Bob", "Eve").phase.standing().view["wagons"][0].pardoned == explain


def test_a_pardon_is_explained_when_it_leads_at_the_deadline():
    game = night({"Ann": "Pardon: pardon Bob"}, rules={"explain_pardons": True}).vote("Bob", "Ann", "Cat")
    assert game.vote_out("Dan", "Eve").dead == ["Dan"]
    assert any("cannot eliminate them today" in each.text for each in game.drafts if each.event.kind == "hammer")


def test_a_robbed_double_voter_is_told_what_their_vote_is_worth():
    assert "your vote worth 1" in night({"Ann": "Vote Steal: Vote Steal on Bob", "Bob": "Double-Voter"}).told("Bob")
    by_day = CardTable("Day 1", Ann="Vote Steal, High Noon", Bob="Double-Voter").send(Ann="Vote Steal on Bob")
    assert "Your vote is now worth 1" in by_day.told("Bob")


def test_a_forced_flaw_is_reported_once():
    told = night({"Ann": "Besmirch / Dense: Besmirch Bob"}).told("Bob")
    assert "Dense has been played to your board" in told
    assert "New in your hand" not in told


@pytest.mark.parametrize(
    ("pm", "why"),
    [
        ("Scan Bob with Scattershot", "Scan on Bob, through Scattershot: your target card picks its players at random"),
        ("Scan on a random player, Scan on a random player", "a second player needs a second action"),
    ],
)
def test_what_scattershot_cannot_do_is_explained(pm, why):
    assert why in CardTable(Ann="Scan, Scattershot").send(Ann=pm).told("Ann")


def test_one_action_on_two_random_players_is_not_cut_down_in_silence():
    assert CardTable(Ann="Scan, Scattershot").send(Ann="Scan two random players").questions


def test_a_confirmation_is_not_quoted_back_as_unread():
    game = Game(RULES, PLAYERS)
    game.pm("Ann", "Confirm! A Job Lot, please.")
    assert "Job Lot" in game.pms_to("Ann")[-1]
    assert "Confirm" not in game.pms_to("Ann")[-1]


def team_says(*posts):
    game = CardTable(mafia=("Fay", "Gus"), Gus="Scan", rules={"team_orders": "any"})
    for post in posts:
        game.pm(*post.split(": ", 1), chat="Mafia")
    return game


@pytest.mark.parametrize("order", ["Kill Cat", "Subvert Scan on Cat", "Bob is no threat. [b]Kill Cat[/b]"])
def test_a_plain_order_in_the_team_topic_is_taken(order):
    assert team_says("Fay: Should we kill Bob?", f"Gus: {order}").play_through().dead == ["Cat"]


@pytest.mark.parametrize("talk", ["Gus: I think we should kill Bob", "Fay: Let's kill Bob", "Fay: [b]Vote: Bob[/b]"])
def test_a_victim_who_is_only_talked_of_is_asked_about_at_the_close(talk):
    game = team_says("Gus: Kill Cat", talk)
    assert not game.questions
    assert not game.close()
    game.answer(game.questions[0], game.questions[0].choices[0].value)
    assert game.play_through().dead == ["Bob"]


def test_talk_that_agrees_with_the_order_is_not_asked_about():
    assert team_says("Gus: Kill Cat", "Fay: Yes, let's kill Cat").play_through().dead == ["Cat"]


def test_a_gift_is_reported_as_given_and_a_theft_as_a_loss():
    told = night({"Ann": " / Scan, Track: give Scan to Bob", "Gus": ": steal Track from Ann"}).told("Ann")
    assert "You have given Scan to Bob." in told
    assert "No longer yours: Track." in told


def test_copies_of_a_loose_card_share_a_line():
    told = night({"Ann": " / Scan, Track, Scan"}).told("Ann")
    assert (told.count("Scan"), "Scan ×2" in told, "Track (" in told) == (1, True, True)


def test_a_receipt_says_that_simple_cuts_a_bonus():
    assert "only 1 xp a cycle" in CardTable(Ann=" / Simple").send(Ann="Play Simple for the xp").told("Ann")
    assert "only 1 xp a cycle" not in CardTable(Ann=" / Dense").send(Ann="Play Dense for the xp").told("Ann")


def test_the_last_post_shows_each_board():
    assert "Gus[/b], Mafia, with Holy" in CardTable("Day 1", Gus="Holy").vote_out("Gus", *PLAYERS[:4]).drafts[-1].text
