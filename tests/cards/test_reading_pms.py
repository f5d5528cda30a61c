"""PMs as players write them. They are model-written and model-labelled."""

import random
import re

import pytest

from tests.cards.table import PLAYERS, CardTable
from threadmod.rulesets.cards import RULES
from threadmod.rulesets.cards.card_words import DESCRIPTION, described
from threadmod.rulesets.cards.options import CardOptions
from threadmod.testing import Game, check_grammar

CARDS = "Protect, Single Mark, Holy / Track, Scan, Gift, Kill, Mercenary, Hardcore, Twin Mark, Graveside, Silent"
PROTECT_BOB = "Protect on Bob, through Single Mark"
PLAY_TRACK = "Play Track, destroying Protect"
JOB_LOT = "Buy a Job Lot for 3 xp"


def orders_after(*pms, name="Ann", cards=CARDS):
    game = CardTable(xp={name: 7}, **{name: cards})
    for pm in pms:
        game.pm(name, pm)
    sheets = game.phase.sheets
    found = [sheets.describe(order) for order in sheets.tried(PLAYERS.index(name)).accepted]
    return "asks" if any(question.holds for question in game.questions) else found


@pytest.mark.parametrize(
    ("pm", "orders"),
    [
        ("bob", [PROTECT_BOB]),
        ("I'll keep Bob safe tonight.", [PROTECT_BOB]),
        ("Protecting bob, thanks!", [PROTECT_BOB]),
        ("protcet Bob", [PROTECT_BOB]),
        ("Protect: Bob", [PROTECT_BOB]),
        ("Action: Protect\nTarget: Bob", [PROTECT_BOB]),
        ("Use my Protect card on Bob because Cat is after him.", [PROTECT_BOB]),
        ("Protect Bob, Cat can look after herself", [PROTECT_BOB]),
        ("Protect Cat. Actually, make it Bob.", [PROTECT_BOB]),
        ("Protect Cat. Actually, protect Bob.", [PROTECT_BOB]),
        ("Protect Bob instead of Cat", [PROTECT_BOB]),
        ("Don't protect Cat, protect Bob", [PROTECT_BOB]),
        ("[s]Protect Cat[/s] Protect Bob", [PROTECT_BOB]),
        ("[quote]Play Track[/quote]Protect Bob", [PROTECT_BOB]),
        ("Protect Bob. I think Cat has a Kill, and Dan will probably kill me.", "asks"),
        ("Could you protect Bob for me?", [PROTECT_BOB]),
        ("Can I have a job lot please", [JOB_LOT]),
        ("Job lot x2", [JOB_LOT, JOB_LOT]),
        ("buy two job lots", [JOB_LOT, JOB_LOT]),
        ("Spend 3 xp on a Job Lot", [JOB_LOT]),
        ("A job lot and a lucky dip", [JOB_LOT, "Buy a Lucky Dip for 4 xp"]),
        ("Job Lot, not Standard", [JOB_LOT]),
        ("Job Lot instead of a Lucky Dip", [JOB_LOT]),
        ("I'll buy a job lot and protect Bob", [JOB_LOT, PROTECT_BOB]),
        ("Job lot please. And I'll save Bob.", [JOB_LOT, PROTECT_BOB]),
        ("Replace Protect with Track", [PLAY_TRACK]),
        ("Swap Protect for Track", [PLAY_TRACK]),
        ("Equip Track instead of Protect", [PLAY_TRACK]),
        ("Play Track on Bob", [PLAY_TRACK, "Track on Bob, through Single Mark"]),
        ("Play Track and use it on Bob", [PLAY_TRACK, "Track on Bob, through Single Mark"]),
        ("Play Track. Follow Bob.", [PLAY_TRACK, "Track on Bob, through Single Mark"]),
        ("Play Track and follow Bob", [PLAY_TRACK, "Track on Bob, through Single Mark"]),
        ("Play Track. Actually, don't play Track.", []),
        ("Job lot please and I'll save Bob", [JOB_LOT, PROTECT_BOB]),
        ("Give Scan to Bob since Cat has one", ["Give Scan to Bob"]),
        (
            "Hi mod!\n\nBuy: Job Lot\nPlay: Silent\nAction: Protect Bob\nGive: Scan to Cat\n\nCheers",
            ["Play Silent, destroying Holy", JOB_LOT, PROTECT_BOB, "Give Scan to Cat"],
        ),
        (
            "1) equip silent\n2) protect bob\n3) trade scan to cat",
            ["Play Silent, destroying Holy", PROTECT_BOB, "Give Scan to Cat"],
        ),
        ("[list][*]Play Silent[*]Protect Bob[/list]", ["Play Silent, destroying Holy", PROTECT_BOB]),
        ("Bob gets my Scan", ["Give Scan to Bob"]),
        ("Scan goes to Bob", ["Give Scan to Bob"]),
        ("Play Hardcore and protect Bob", ["Play Hardcore, for 2 xp", PROTECT_BOB]),
        ("Play Hardcore (action slot) and Track", ["Play Hardcore, for one action slot", "Play Track"]),
        ("Play:\nTrack\nHardcore\n\nThanks", ["Play Hardcore, for one action slot", "Play Track"]),
        ("Flaw: Mercenary\nBonus: reflexive slot", ["Play Mercenary, for one reflexive slot"]),
        ("Put Hardcore in my flaw slot", ["Play Hardcore, for 2 xp"]),
        ("Play Hardcore. I'll take the target slot.", ["Play Hardcore, for one target slot"]),
        ("Play “one action on one dead player”", ["Play Graveside, destroying Single Mark"]),
        ("play one action on two other living targets", ["Play Twin Mark, destroying Single Mark"]),
        ("Play [(U) A: Track (see if they move)]", [PLAY_TRACK]),
        ("Give Scan and Track to Bob", ["Give Scan to Bob", "Give Track to Bob"]),
        ("give Bob Scan, and Cat Kill", ["Give Scan to Bob", "Give Kill to Cat"]),
        ("Send my Kill to Cat and protect Bob", [PROTECT_BOB, "Give Kill to Cat"]),
        ("Gift Scan to Bob", ["Give Scan to Bob"]),
        ("Give Bob my Scan if he gives me Poison", "asks"),
        ("Protect Bob or Cat", "asks"),
        ("Protect Bob. If he's dead, Cat.", "asks"),
        ("Maybe buy a job lot", "asks"),
        ("Should I protect Bob?", "asks"),
        ("Give Scan", "asks"),
        ("Protect Bob. Scan is for Cat.", [PROTECT_BOB, "Give Scan to Cat"]),
        ("Protect Bob. Equip the second one", "asks"),
        ("Buy a pack", "asks"),
        ("Discard Holy", "asks"),
        ("Protect Bob. Never mind.", "asks"),
        ("protect Bob " * 400, "asks"),
        ("protect Bob, " * 13, [PROTECT_BOB]),
        ("Swap Protect out for Track and use it on Bob", [PLAY_TRACK, "Track on Bob, through Single Mark"]),
        ("Switch my Protect for Track", [PLAY_TRACK]),
        ("Give Scan to Bob and protect him", [PROTECT_BOB, "Give Scan to Bob"]),
        ("Night 1: protect Bob", [PROTECT_BOB]),
        ("Protect Bob. I was going to protect Cat but she seems fine.", "asks"),
        ("Job lot. I'm keeping Scan for later.", [JOB_LOT]),
        ("How much does a Lucky Dip cost?", []),
        ("Action - Protect\nTarget - Bob", [PROTECT_BOB]),
        ("Can I get a Job Lot? And protect Bob please.", "asks"),
        ("Protect Bob. Cat has been far too quiet.", [PROTECT_BOB]),
        ("Pass my Scan to Bob", ["Give Scan to Bob"]),
        ("Protect Bob tonight. Tomorrow I might do Cat.", [PROTECT_BOB]),
        ("A job lot and a job lot", [JOB_LOT, JOB_LOT]),
        ("Job lot! Job lot!", "asks"),
        ("Protect the same person as before, and buy a job lot", "asks"),
        ("Kill goes in my action slot. Protect Bob.", ["Play Kill, destroying Protect"]),
        ("I'd rather not protect Cat again, so Bob this time.", [PROTECT_BOB]),
        ("Buy a Lucky Dip and play whatever action I get", "asks"),
        ("N2: protect Bob", "asks"),
        ("Protect Bob tomorrow night", "asks"),
        ("Night 2: shield Bob", "asks"),
        ("Protect anyone but Bob", "asks"),
        ("Protect whoever voted for Bob", "asks"),
        ("Protect Bob's friend", "asks"),
        ("Protect Bob once he has claimed", "asks"),
        ("Protect Bob. Sorry, I meant Cat.", ["Protect on Cat, through Single Mark"]),
        ("Protect Bob. Cat would be better, go with her.", "asks"),
        ("Protect Bob and have Cat get my Scan", [PROTECT_BOB, "Give Scan to Cat"]),
        ("Give Scan to Bob. Sorry, Cat.", "asks"),
        ("Give Bob my Scan for his Track", "asks"),
        ("Buy a job lot. Never mind.", "asks"),
        ("Buy a job lot, no wait, lucky dip", "asks"),
        ("Job lot. Same action as last night.", "asks"),
        ("Job lot. I would very much like Silent to be my reflexive from here on.", "asks"),
        ("Kill Bob", []),
        ("Theft on Bob", []),
        ("What does Mercenary do?", []),
        ("Thanks, good luck with the game", []),
    ],
)
def test_a_pm(pm, orders):
    assert orders_after(pm) == orders


@pytest.mark.parametrize(
    ("pm", "orders"),
    [
        ("Kill Bob", ["Subvert Protect into a kill on Bob, through Single Mark"]),
        ("shoot Bob", ["Subvert Protect into a kill on Bob, through Single Mark"]),
        ("Protect Bob as a kill", ["Subvert Protect into a kill on Bob, through Single Mark"]),
        ("Protect Bob, and subvert it", ["Subvert Protect into a kill on Bob, through Single Mark"]),
        ("Use Subvert on Bob", ["Subvert Protect into a kill on Bob, through Single Mark"]),
        ("Steal Poison from Bob", ["Theft of Poison from Bob"]),
        ("Theft: Ann (Kill), Bob", ["Theft of Kill from Ann", "Theft of a random loose card from Bob"]),
        ("Theft on Ann for Track and protect Bob", ["Theft of Track from Ann", PROTECT_BOB]),
        ("Steal Kill from Ann. She said she drew the Kill card.", ["Theft of Kill from Ann"]),
        ("Theft on Ann, take her Kill. A Kill is too dangerous in town hands.", ["Theft of Kill from Ann"]),
        ("Use theft on Ann, naming Double Voter", ["Theft of Double-Voter from Ann"]),
    ],
)
def test_a_mafia_pm(pm, orders):
    assert orders_after(pm, name="Gus") == orders


@pytest.mark.parametrize(
    ("pms", "orders"),
    [
        (["Job lot. Protect Cat.", "Job lot. Protect Bob."], [JOB_LOT, PROTECT_BOB]),
        (["Job lot. Protect Cat.", "Change that to Bob"], [JOB_LOT, PROTECT_BOB]),
        (["Job lot", "Another job lot"], [JOB_LOT, JOB_LOT]),
        (["Job lot. Protect Bob.", "Cancel the pack"], [PROTECT_BOB]),
        (["Job lot. Protect Bob.", "No action"], [JOB_LOT]),
        (["Job lot. Protect Bob.", "Cancel everything"], []),
        (["Protect Bob", "Protect myself"], [PROTECT_BOB]),
        (["Play Scan", "Play Track"], [PLAY_TRACK]),
        (["Play Track", "Play Silent"], [PLAY_TRACK, "Play Silent, destroying Holy"]),
        (["Play Track", "Cancel Track"], []),
        (["Give Scan to Bob", "Cancel the Scan"], []),
        (["Protect Bob", "Don't protect Cat"], [PROTECT_BOB]),
        (["Play Track", "Don't play Track"], []),
        (["Protect Bob or Cat", "Protect Bob"], [PROTECT_BOB]),
        (["Protect Bob or Cat", "Job lot"], "asks"),
    ],
)
def test_a_later_pm(pms, orders):
    assert orders_after(*pms) == orders


@pytest.mark.parametrize(("subject", "asks"), [("Night 2", True), ("Night 1", False), ("Re: Night 2", False)])
def test_a_subject_that_names_another_night_is_asked_about(subject, asks):
    game = CardTable(Ann="Protect")
    game.pm("Ann", "Protect Bob", subject=subject)
    assert bool(game.questions) == asks


@pytest.mark.parametrize("pm", ["Kill Bob tonight", "Tonight I'll shoot Bob", "N1: kill Bob"])
def test_an_order_for_tonight_is_not_carried_out_by_day(pm):
    game = CardTable("Day 1", Ann="Kill, High Noon").send(Ann=pm)
    assert game.questions
    assert game.dead == []


def test_without_a_day_card_an_order_for_tonight_is_refused_and_holds_nothing():
    game = CardTable("Day 1", Ann="Kill").send(Ann="Kill Bob tonight")
    assert not game.questions
    assert "works by day" in game.told("Ann")


@pytest.mark.parametrize(
    ("pm", "kind"),
    [
        ("Power-Cop on Bob, I want to see his flaws", "flaw"),
        ("Power-Cop Bob to check her autos", "reflexive"),
        ("Use Power-Cop (actions) on Bob", "action"),
    ],
)
def test_a_power_cop_names_a_type(pm, kind):
    assert orders_after(pm, cards="Power-Cop") == [f"Power-Cop ({kind}) on Bob, through Single Mark"]


@pytest.mark.long
def test_the_shared_sentence_shapes():
    grammar = CardTable(Gus=CARDS).phase.sheets.grammar(6)
    examples = ["protect Bob", "buy a job lot", "play Track", "give Scan to Bob", "steal Holy from Bob"]
    check_grammar(grammar, examples, other="Dan")


def test_the_receipt_quotes_what_was_not_read_and_review_sees_what_was():
    game = CardTable(Ann=CARDS).send(Ann="Protect Bob. The moon is lovely.")
    assert '"The moon is lovely"' in game.told("Ann")
    (marked,) = game.phase.marked.values()
    assert [marked.text[start:end] for start, end in marked.used] == ["Protect Bob"]


def test_the_moderator_answers_a_doubt_in_words():
    game = CardTable(Ann="Kill").send(Ann="Kill Bob or Cat")
    assert not game.close()
    game.answer(game.questions[0], "kill Cat")
    assert game.play_through().dead == ["Cat"]


def test_in_the_team_topic_only_bold_is_an_order():
    game = CardTable(Gus="Kill")
    game.pm("Gus", "Kill Ann, you say. [b]Kill Bob[/b]", chat="Mafia")
    game.pm("Gus", "Kill Cat", chat="Mafia")
    assert game.play_through().dead == ["Bob"]


def test_a_player_may_share_a_name_with_a_card():
    game = Game(RULES, ["Santa", "Silent Bob", "Ann", "Cat"], {"start": "night"})
    game.close()
    for card in ("Scan", "Track", "Free Pair"):
        game.rule("card", "Ann", "add", card)
    game.pm("Ann", "Play Scan and Free Pair. Scan Santa and Silent Bob.")
    assert "Scan on Santa" in game.pms_to("Ann")[-1]
    assert "Scan on Silent Bob" in game.pms_to("Ann")[-1]


def targets_described_by(texts):
    cards = CardOptions().card_catalogue.cards.values()
    targets = [card for card in cards if card.type == "target"]
    for card, text in zip(targets, texts or [card.text for card in targets], strict=True):
        assert described(DESCRIPTION.search(f'"{text}"')[0], cards, ()) == [card]


def test_each_target_card_is_known_by_our_description():
    targets_described_by(None)


def test_each_target_card_is_known_by_its_authors_description(shared):
    listed = re.findall(r"^\[\([CUR]\) T: ([^\]]*)\]", (shared / "rules/cards.txt").read_text(), re.MULTILINE)
    targets_described_by(listed[2:21])


@pytest.mark.long
def test_no_pm_trips_the_reader_or_the_night():
    rng = random.Random(1)
    glue = "play give to on and , . \n ? not over for xp 2 slot theft subvert use buy job-lot my ( ) : \" 's target"
    words = [*CardOptions().card_catalogue.cards, *PLAYERS * 8, *glue.split(" ") * 5, *CARDS.split(", ") * 6]
    game = CardTable(xp=dict.fromkeys(PLAYERS, 5), **dict.fromkeys(PLAYERS, CARDS))
    for _ in range(150):
        game.pm(rng.choice(PLAYERS), " ".join(rng.choices(words, k=rng.randint(1, 12))))
    assert game.phase.sheets.standing
    game.phase.close()
