"""Set-up, options, rulings and endings."""

import pytest

from tests.cards.table import PLAYERS, CardTable, assert_accounted_for, night
from threadmod.errors import Problem
from threadmod.rulesets.cards import RULES
from threadmod.testing import Game

NEW_CARD = {"type": "action", "rarity": "rare", "text": "Ours."}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"teams": {"Mafia": 7}}, "rules.teams"),
        ({"banned": ["Kil"]}, "rules.banned: No card"),
        ({"banned": ["TR1", "TR2", "TR3", "TR4", "TR5"]}, "rare target"),
        ({"cards": {"Zap": NEW_CARD | {"effect": "zap"}}}, "rules.cards.Zap: effect"),
        ({"cards": {"Zap": NEW_CARD | {"effect": "kill", "aliases": ["Scan"]}}}, "already means Scan"),
        ({"cards": {"kill": {"price": 2}}}, "rules.cards.Kill"),
        ({"packs": {"job-lot": {"price": 0}}}, "rules.packs.job-lot"),
        ({"endgame": "majority"}, "rules.endgame"),
    ],
)
def test_a_bad_set_up_names_its_key(rules, message):
    with pytest.raises(Problem, match=message):
        Game(RULES, PLAYERS, rules)


def test_a_card_can_be_added_banned_or_repriced():
    rules = {"cards": {"Zap": NEW_CARD | {"effect": "kill", "cost": 2}, "scan": {"rarity": "rare"}}, "banned": ["Kill"]}
    game = night({"Ann": "Zap: zap Bob"}, rules=rules, xp={"Ann": 2})
    assert (game.dead, game.xp("Ann")) == (["Bob"], 1)
    rares = {card.name for card in game.phase.dealer.catalogue.pool("rare")}
    assert rares & {"Zap", "Scan", "Kill"} == {"Zap", "Scan"}


@pytest.mark.long
def test_a_manual_card_is_put_to_the_moderator():
    game = CardTable(Ann="Omen", rules={"cards": {"Omen": NEW_CARD | {"effect": "manual"}}}).send(Ann="Omen on Bob")
    assert not game.close()
    game.answer(game.questions[0], "Beware the ides.")
    assert "Beware the ides." in game.play_through().told("Ann")


def test_a_loop_is_put_to_the_moderator():
    game = CardTable(Ann="Delay", Bob="Delay").send(Ann="delay Bob", Bob="delay Ann")
    assert not game.close()
    game.answer(game.questions[0], "Bob's Delay on Ann")
    assert [due.actor for due in game.play_through().state.delayed] == [0]


def test_the_team_names_the_kill_that_counts():
    cards = {"Fay": "Kill: kill Ann", "Gus": "Kill: Kill Bob. My kill counts."}
    assert night(cards, mafia=["Fay", "Gus"]).dead == ["Bob"]


def test_a_day_kill_uses_the_cycles_limit():
    game = CardTable("Day 1", Fay="Kill, High Noon", Gus="Kill", mafia=["Fay", "Gus"]).play_through(Fay="kill Ann")
    assert game.play_through(Gus="kill Bob").dead == ["Ann"]


def test_a_day_protect_lasts_the_day():
    game = CardTable("Day 1", Ann="Protect, High Noon", Cat="Kill, High Noon")
    assert game.play_through(Ann="protect Bob", Cat="kill Bob").dead == []


def test_a_day_taunt_meets_a_later_action():
    game = CardTable("Day 1", Ann="Taunt, High Noon", Cat="Kill, High Noon")
    assert game.play_through(Ann="taunt Cat", Cat="kill Bob").dead == ["Ann"]


def test_one_killed_by_day_who_will_return_stays_out_of_the_dead_chat():
    game = CardTable("Day 1", Gus="Resurrection", Cat="Kill, High Noon").send(Cat="kill Gus")
    assert not game.phase.over
    assert game.phase.chats()[-1].members == ()
    assert game.play_through().dead == []


def test_cards_in_a_lost_slot_come_loose():
    game = night({"Bob": "Scan / Dense, Track: play Dense and Track", "Ann": "Cleanse: cleanse Bob"})
    assert (game.board("Bob"), game.hand("Bob")) == (["Scan", "Single Mark"], ["Track"])


def test_a_flaw_pays_its_xp_once():
    game = night({"Bob": "/ Mole: play Mole", "Ann": "Do-Over: do-over Bob"}).next_night(Bob="play Mole for xp")
    assert (game.board("Bob"), game.xp("Bob")) == (["Mole"], 2 + 2)


def test_the_owner_of_a_forced_flaw_picks_its_bonus():
    game = night({"Ann": "Curse: curse Bob"}, [2]).next_night(Bob="Mercenary for a reflexive slot")
    assert (game.of("Bob").board[0].slots, game.xp("Bob")) == (("reflexive",), 2)


def test_what_is_secret_leaves_the_thread_alone():
    busy = night({"Ann": "Pardon / Mole: pardon Bob, play Mole", "Cat": "Double-Voter", "Gus": ": theft on Ann"})
    quiet = night({})
    assert busy.public == quiet.public
    assert busy.vote("Bob", "Cat").standing() == quiet.vote("Bob", "Cat").standing()


def test_both_sides_can_win():
    assert night({"Ann": "Kill: kill Gus"}).result == "Town wins"
    assert night({"Gus": "Kill: kill Ann"}, dead=PLAYERS[1:6]).result == "Mafia wins"


@pytest.mark.parametrize(("all_dead", "result"), [("town", "Town wins"), ("draw", "Nobody is left: a draw")])
def test_when_everyone_is_dead(all_dead, result):
    cards = {"Gus": "Kill: kill Ann", "Ann": "Explosive"}
    assert night(cards, dead=PLAYERS[1:6], rules={"all_dead": all_dead}).result == result


def test_the_options_for_boards():
    rules = {"boards_by_day": True, "common_flaws_buy_reflexives": True, "show_weights": True}
    game = CardTable("Day 1", Ann="Holy / Hardcore, Double-Voter", rules=rules)
    assert "x2" in game.send(Ann="play Hardcore and Double-Voter").vote("Bob", "Ann").standing()
    assert "only be done at night" in CardTable("Day 1", Ann="/ Hardcore").send(Ann="play Hardcore").told("Ann")


def test_the_option_to_repay_a_flaw():
    assert (
        night({"Bob": "/ Mole: play Mole", "Ann": "Cleanse: cleanse Bob"}, rules={"repay_flaws": True}).xp("Bob") == 1
    )


def test_the_option_for_actions_to_share_a_card():
    game = night({"Ann": "Scan, Kill: scan and kill Bob"}, rules={"actions_share_a_card": True})
    assert game.dead == ["Bob"]
    assert "Bob has 0 xp" in game.told("Ann")


def test_the_option_to_trade_played_cards():
    assert night({"Ann": "Holy: give Holy to Bob"}, rules={"trade_played_cards": True}).hand("Bob") == ["Holy"]


def test_the_option_for_one_theft_a_team():
    cards = {"Ann": "/ Scan, Scan", "Fay": ": theft on Ann", "Gus": ": theft on Ann"}
    assert night(cards, mafia=["Fay", "Gus"], rules={"theft": "team"}).hand("Ann") == ["Scan"]


def test_the_option_for_protect_to_stop_poison():
    game = night({"Ann": "Poison: poison Bob", "Cat": "Protect"}, rules={"protect_stops_poison": True})
    assert game.next_night(Cat="protect Bob").dead == []


def test_the_option_for_nights_to_be_the_even_phases():
    assert night({"Ann": "Kill, Intermittent: kill Bob"}, rules={"even_phases": "nights"}).dead == ["Bob"]


def test_rulings_outrank_the_cards():
    game = CardTable(Ann="Kill", Cat="Scan").send(Ann="kill Bob", Cat="scan Dan")
    rulings = [
        "spare Bob",
        "kill Eve",
        "action Dan Kill Fay",
        "result Cat Fog.",
        "xp Dan +3",
        "card Dan add Little Helper",
    ]
    for ruling in [*rulings, "card Dan play Little Helper", "card Ann loosen TC1", "condition Dan poisoned"]:
        game.rule(*ruling.split())
    game.play_through()
    assert (game.dead, game.xp("Dan"), game.board("Dan")) == (["Eve", "Fay"], 4, ["Little Helper"])
    assert game.told("Cat").startswith("Fog.")
    assert "Dan" in game.next_night().dead
    assert_accounted_for(game)


@pytest.mark.parametrize(
    "ruling", ["xp Ann lots", "xp", "card Ann play Kill", "card Ann", "condition Ann", "action Ann"]
)
def test_a_bad_ruling_is_explained(ruling):
    with pytest.raises(Problem):
        CardTable().rule(*ruling.split())
