"""Purchases, shots and forged votes as people write them. The PMs are model-written and model-labelled."""

import random

import pytest

from tests.karma.table import Karma
from threadmod.cli.resolve import NightFile, try_night
from threadmod.errors import Problem


def bought(game, name="Tom"):
    perks = game.phase.shop.orders.get(game.roster.find(name), [])
    return " + ".join(perk.name for perk in perks) + "?" * bool(game.questions)


PURCHASES = [
    ("derringer", "Derringer"),
    ("I'll buy a deringer", "Derringer"),
    ("Gimme a moment... ok, I want the gun.", "Derringer"),
    ("[b]Redeem: Document Forgery[/b]", "Document Forgery"),
    ("forgery please", "Document Forgery"),
    ("Spend 4 points on a background check", "Background Check"),
    ("I'm going to med school!", "Medical School"),
    ("I would like to become an Officer", "Law School"),
    ("Enlisting in the military academy, thanks", "Military Academy"),
    ("Bomb Making for Dummies (7 points)", "Bomb Making For Dummies"),
    ("Buy Law School, not Medical School", "Law School"),
    ("Buy the Derringer. Actually, make that Law School.", "Law School"),
    ("I don't trust Vera. Buying a Derringer.", "Derringer"),
    ("[quote]Buy Law School[/quote]Buy Derringer", "Derringer"),
    ("Off to law school I go!", "Law School"),
    ("I'd like to forge some documents", "Document Forgery"),
    ("I was going to buy a gun but I'll go with Medical School.", "Medical School"),
    ("Does the derringer work the same night I buy it?", ""),
    ("I want to learn how to blow things up", "?"),
    ("Buy a derringer. Law school sounds better, actually.", "?"),
    ("Buy a derringer. Hmm, hold that.", "?"),
    ("Saving my points", ""),
    ("I'm saving up for Medical School", ""),
    ("Not buying anything tonight", ""),
    ("Don't buy the Derringer", ""),
    ("How much is the Derringer?", ""),
    ("Derringer or Forgery", "?"),
    ("Buy a Derringer and Law School", "?"),
    ("Maybe I'll buy a Derringer", "?"),
    ("Can I buy a Derringer?", "?"),
    ("Buy a Derringer if Vera is alive", "?"),
    ("Buy a Derringer. Unless Vera dies.", "?"),
    ("Buy a Derringer. Actually, never mind.", "?"),
    ("I'll buy a Derringer tomorrow", "?"),
    ("I'll buy the shooty thing", "?"),
    ("I want the doctor to protect me", "?"),
    ("I think there is a doctor about", "?"),
]


@pytest.mark.parametrize(("text", "perk"), PURCHASES)
def test_reading_a_purchase(text, perk):
    game = Karma("Tom M1").set("Tom", points=9)
    game.pm("Tom", text)
    assert bought(game) == perk


@pytest.mark.parametrize(
    ("text", "perk", "acts"),
    [
        ("Derringer on Vera", "", True),
        ("I'll take Vera out with my derringer", "", True),
        ("Shoot Vera and buy another derringer", "Derringer", True),
        ("Buy Law School. Shoot Vera.", "Law School", True),
        ("Buy another Derringer", "Derringer", False),
        ("Holstering my gun tonight", "", False),
        ("Derringer", "?", False),
    ],
)
def test_the_same_word_buys_a_gun_or_fires_it(text, perk, acts):
    game = Karma("Tom M1").set("Tom", points=9, items=["Derringer"])
    game.pm("Tom", text)
    assert (bought(game), bool(game.phase.book.orders())) == (perk, acts)


def test_the_last_valid_purchase_stands():
    game = Karma("Tom M1")
    game.pm("Tom", "please", subject="Derringer")
    game.pm("Tom", "Buy Clear Name")
    assert (bought(game), "only a Suspect" in game.pms_to("Tom")[-1]) == ("Derringer", True)
    game.pm("Tom", "Cancel my purchase")
    assert bought(game) == ""


def test_by_day_a_bare_name_fires_nothing_and_a_shot_changes_no_colour_until_dawn():
    game = Karma("Tom M1", "Day 2").set("Tom", items=["Derringer"])
    game.post("Wilf", "[color=red]Vera[/color]")
    game.pm("Tom", "Vera")
    assert (game.dead, len(game.questions)) == (set(), 1)
    game.answer(game.questions[0], game.questions[0].choices[0].value)
    assert game.dead == {"Vera"}
    assert "Tom" not in game.public[-1]
    assert "No votes yet" in game.standing()
    assert "red" not in {player["karma"] for player in game.phase.overview().view["living"]}
    game.pm("Tom", "Shoot Wilf")
    assert "you do not have one" in game.pms_to("Tom")[-1]
    assert game.night().shows("Tom") == "red"


def test_a_day_check_is_revealed_at_the_next_dawn():
    game = Karma("Tom Doctor M1", "Day 2").set("Tom", items=["Background Check"])
    game.pm("Tom", "Background check on Doctor")
    assert (game.night().shows("Doctor"), game.seat("Tom").items) == ("blue", [])


@pytest.mark.parametrize(
    ("post", "targets"),
    [
        ("Vera and Wilf", "Vera Wilf"),
        ("Vera x2", "Vera Vera"),
        ("Vera or Wilf", ""),
        ("Unvote Vera, vote Wilf", "Wilf"),
    ],
)
def test_both_forged_votes_in_one_phrase(post, targets):
    game = Karma("Tom M1", "Day 2").set("Tom", items=["Document Forgery"])
    game.post("Tom", f"[color=red]{post}[/color]")
    assert " ".join(map(game.roster.name, game.phase.tally.targets_of(0))) == targets
    assert bool(game.questions) == (not targets)


def test_one_vote_does_not_spend_a_forgery_and_two_can_be_two_lynches():
    game = Karma("Tom M1", "Day 2", forgery="lynches").set("Tom", items=["Document Forgery"])
    assert game.day(Tom="Zelda").night().seat("Tom").items == ["Document Forgery"]
    assert game.day(Tom="Vera and Wilf", Xena="Vera").dead == {"Zelda", "Vera", "Wilf"}


def test_the_night_options():
    game = Karma("B Soldier Doctor M1", doctor_stops_bombs=False)
    assert game.night(B="Bomb Soldier", Soldier="Attack M1", Doctor="Protect Soldier").dead == {"Soldier"}
    game = Karma("B Tom M1 M2", bombs_last="next night").night(B="Bomb M1")
    assert game.night(M1="Kill Tom").dead == {"M1"}
    game = Karma("Officer M1", checks_reveal=["red"], announce_checks=False).night(Officer="M1")
    assert (game.shows("M1"), "looked into" in game.public[-1]) == ("red", False)
    game = Karma("S1 S2 M1", stays_red=True).night().night(S1="Clear Name")
    assert game.shows("M1") == "red"
    game = Karma("Tom Doctor M1", points_for="townies", one_perk_a_night=False).set("Tom", points=8)
    game.night(Tom="Buy a Derringer and Law School").day()
    assert (game.seat("Tom").role, game.seat("Tom").points, game.seat("Doctor").points) == ("Officer", 0, 3)


def test_the_moderator_outranks_the_rules():
    game = Karma("Tom Una M1")
    for ruling in ("points Tom 7", "buy Tom bomb", "give Una derringer", "action Una shoot Vera", "karma Wilf good"):
        game.rule(*ruling.split())
    game.rule("spare", "Vera")
    game.rule("kill", "Xena")
    game.night()
    assert (game.seat("Tom").role, game.dead, game.shows("Wilf")) == ("Bomb Enthusiast", {"Xena"}, "green")
    for ruling in ("points Tom many", "role Tom Jester", "take Tom derringer", "give", "revive Tom"):
        with pytest.raises(Problem):
            game.rule(*ruling.split())
    game.rule("modkill", "M1")
    assert game.day().result == "Town wins"


def test_trying_a_night_outside_a_game():
    players = {"Ann": "bomb enthusiast", "Bob": "Mafioso", "Cy": "Townie, Derringer, 5 points", "Dee": "Officer"}
    messages = {"Ann": "Bomb Bob", "Bob": "kill cy", "Cy": "Law school please", "Dee": "Ann or Cy"}
    report = try_night(NightFile("karma", players, messages))
    assert (report["deaths"], report["asked"]) == (["Bob"], ["Dee"])
    assert "Your role is now Officer" in report["results"]["Cy"]
    assert report["trace"][-1] == "The list: Ann purple, Cy yellow, Dee yellow."


def test_a_night_file_can_give_a_revealed_colour_and_says_what_else_it_takes():
    report = try_night(NightFile("karma", {"Ann": "doc, blue karma", "Bob": "Mafioso", "Cy": "Townie"}, {}))
    assert report["trace"][-1] == "The list: Ann blue, Bob yellow, Cy yellow."
    with pytest.raises(Problem, match=r"'rich' should be Derringer.*5 points"):
        try_night(NightFile("karma", {"Ann": "Townie, rich", "Bob": "Mafioso"}, {}))


@pytest.mark.long
def test_no_pm_makes_a_reader_raise():
    rng = random.Random(3)
    words = [word for text, _ in PURCHASES for word in text.split()] + ["Vera", "shoot", "İ", "\n", "[b]", "x2"]
    for at in ("Night 2", "Day 2"):
        game = Karma("Tom Soldier M1 M2", at).set("Soldier", points=9, items=["Derringer", "Document Forgery"])
        for _ in range(80):
            text = " ".join(rng.choices(words, k=rng.randint(0, 12)))
            game.pm(rng.choice(["Tom", "Soldier", "M1"]), text)
            game.post("Soldier", f"[color=red]{text}[/color]")
        assert game.phase.readings


def test_the_balance_counts_items_of_one_kind():
    game = Karma("Tom M1", "Day 2").set("Tom", items=["Derringer", "Background Check", "Derringer"]).day()
    assert "you hold 2 Derringers and a Background Check." in game.pms_to("Tom")[-1]
