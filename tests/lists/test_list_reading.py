"""Lists as people type them. The PMs are model-written and model-labelled."""

import random

import pytest

from threadmod.rulesets.lists import RULES
from threadmod.testing import Game, check_grammar

PLAYERS = ["Aldous", "Bramble Jam", "corvid", "Dovetail", "Ember42", "Foxglove", "Foxtrot"]
DEAL = {
    "Aldous": "VT",
    "Bramble Jam": "VT",
    "corvid": "Cop",
    "Dovetail": "Doctor",
    "Foxglove": "Goon",
    "Foxtrot": "Goon",
}
LETTERS = "ABCDEFT"


def night():
    game = Game(RULES, PLAYERS, {"confirm_hours": 0, "deal": DEAL})
    game.close()
    return game


def held(game, sender):
    """As letters: the elimination list, `>` and a shepherd, `/` and the action list. `?` if it is asked about."""
    town, slot = game.phase.state, LETTERS.index(sender)
    seat = town.seats[slot]
    shepherd = "" if seat.shepherd is None else f">{LETTERS[seat.shepherd]}"
    ranking, action = ("".join(LETTERS[each] for each in slots) for slots in (seat.ranking, town.action_list(slot)))
    return f"{ranking}{shepherd}{'/' * bool(action)}{action}{'?' * bool(game.questions)}"


def send(game, sender, text, **how):
    game.pm(PLAYERS[LETTERS.index(sender)], text, **how)
    return held(game, sender)


CLEAR = [
    ("A", "1. Foxglove\n2. corvid\n3. Dovetail\n4. Ember42\n5. Foxtrot\n6. Bramble Jam\n7. Aldous", "FCDETBA"),
    ("A", "1) foxglove 2) corvid 3) dove 4) ember 5) me", "FCDEA"),
    ("A", "#1 Ember42\n#2 corvid\n#3 Bramble", "ECB"),
    ("A", "1 - Ember\n2 - corvid\n3 - Bramble", "ECB"),
    ("A", "1st: Ember\n2nd: corvid\n3rd: Bramble", "ECB"),
    ("A", "3. Bramble\n2. corvid\n1. Ember", "ECB"),
    ("A", "Ember, corvid, Bramble and Dovetail", "ECBD"),
    ("A", "ember>corvid>bramble>myself", "ECBA"),
    ("A", "Ember -> corvid => Bramble >>> Dovetail", "ECBD"),
    ("A", "1. Ember - scum\n2. corvid - null\n3. Bramble - lean town", "ECB"),
    ("A", "Ember - corvid - Bramble", "ECB"),
    ("A", "ember corvid bramble jam dovetail", "ECBD"),
    ("A", "Ember; corvid | Bramble", "ECB"),
    ("A", "[list][li]Ember[/li][li]corvid[/li][li]Bramble[/li][/list]", "ECB"),
    ("A", "- Ember\r\n\r\n- corvid\r\n\r\n* Bramble", "ECB"),
    ("A", "Ember, then corvid, followed by Bramble, and finally me.", "ECBA"),
    (
        "A",
        "Hi! Sorry this is late.\nMy list, most to least suspicious:\nEmber\ncorvid\nBramble\n\nThanks,\nAldous",
        "ECB",
    ),
    ("A", "Scummiest to towniest: Ember, corvid, Bramble", "ECB"),
    ("A", "My list is Ember, corvid, Bramble, in that order. Good luck!", "ECB"),
    ("A", "1. Ember - he defended Dovetail all day\n2. corvid (too quiet, like Foxtrot)\n3. Bramble", "ECB"),
    ("A", "Ember, [s]Dovetail[/s] corvid, Bramble", "ECB"),
    ("A", "[quote]1. Dovetail\n2. Foxtrot[/quote]New list: Ember, corvid", "EC"),
    ("A", "[spoiler=List]Embr42, Corvd, Dovetial[/spoiler]", "ECD"),
    ("A", "Ember, corvid, then everyone else", "EC"),
    ("A", "Sheep corvid", ">C"),
    ("A", "I'd like to sheep corvid's votes please", ">C"),
    ("A", "Sheeping corvid. Backup list: Ember > Bramble", "EB>C"),
    ("A", "I'll sheep corvid. If corvid sheeps me, use Ember, Bramble", "EB>C"),
    ("A", "sheep corvid (backup: Ember, Bramble)", "EB>C"),
    ("A", "Copy corvid's list, otherwise Ember, Bramble", "EB>C"),
    ("C", "Elim: Ember, Bramble\nCop: Dovetail, Aldous", "EB/DA"),
    ("C", "Inspection order: Dovetail > Aldous. Lynch order: Ember > Bramble.", "EB/DA"),
    ("C", "Cop here, my elimination list: Ember, Bramble", "EB"),
    ("C", "[b]Votes[/b]\n1. Ember\n2. Bramble\n\n[b]Checks[/b]\n1. Dovetail\n2. Aldous", "EB/DA"),
    ("C", "Ember, Bramble. Same list for inspections.", "EB/EB"),
    ("C", "Elimination and inspect list: Ember, Bramble", "EB/EB"),
    ("D", "Protect: me, Aldous, Ember", "/DAE"),
    ("D", "Sheep Aldous\nBackup: Ember, Bramble\nNight list: Aldous, corvid", "EB>A/AC"),
    ("F", "NK list: corvid, Dovetail\nMy own list: Aldous, Ember", "AE/CD"),
    ("A", "Aldous: Foxglove, Ember, corvid", "FEC"),
    ("A", "Aldous's list:\nFoxglove\nEmber", "FE"),
    ("A", "sheep: corvid\n1. Ember\n2. Bramble", "EB>C"),
    ("D", "ELIMINATION\n1. Ember\n2. Bramble\n\nDOCTOR\n1. Aldous\n2. corvid", "EB/AC"),
    ("A", "Sorry if this is late\nEmber\ncorvid\nBramble", "ECB"),
    ("A", "Thanks!\nEmber\ncorvid\nAldous", "ECA"),
    ("C", "Ember, Bramble\nThat's my inspect list.", "/EB"),
    ("A", "Thanks for running this!", ""),
    ("A", "When are lists due?", ""),
]
DOUBTFUL = [
    ("A", "Ember, Fox, corvid"),
    ("A", "Ember, Zibbet, corvid"),
    ("A", "Ember\ncorvid\nZibbet"),
    ("A", "Zibbet > Ember > corvid"),
    ("A", "Ember, the quiet one, corvid"),
    ("A", "Ember, corvid, the quiet one"),
    ("A", "Ember\ncorvid\nthe new guy"),
    ("A", "the new guy\nEmber\ncorvid"),
    ("A", "Town to scum: Ember, corvid, Bramble"),
    ("A", "Ember, corvid, Bramble\n(least suspicious first)"),
    ("A", "Good to bad: Ember, corvid"),
    ("A", "Ember > corvid (best to worst)"),
    ("A", "1. Ember\n2. corvid\nwhere 1 is the one I like most"),
    ("A", "Aldous\nFoxglove\nEmber"),
    ("A", "Keep these alive in this order: Ember, corvid"),
    ("A", "1. Ember\n2. corvid\n\nThat goes from cleanest to dirtiest."),
    ("A", "Scum: Foxglove, Ember\nTown: Dovetail, corvid"),
    ("D", "I want to save Aldous from elimination"),
    ("A", "Trust order: Ember, corvid, Bramble"),
    ("A", "Thanks Ember, corvid and Bramble"),
    ("D", "Ember, corvid, Bramble. Use it for both."),
    ("A", "Ember < corvid < Bramble"),
    ("A", "Ember = corvid > Bramble"),
    ("A", "Ember/corvid, Bramble"),
    ("A", "Ember or corvid, then Bramble"),
    ("A", "1. Ember\n2. corvid\n2. Bramble"),
    ("A", "Ember 9, corvid 2, Bramble 5"),
    ("A", "Ember, everyone else, Bramble"),
    ("A", "I think Ember is scum and corvid is fine"),
    ("A", "Swap Ember and corvid on my list"),
    ("A", "Put Ember last"),
    ("A", "Ember last"),
    ("A", "Move Ember to the top"),
    ("A", "Ember, corvid, Bramble. Actually swap the first two."),
    ("A", "1. Ember\n2. corvid (actually put him first)\n3. Bramble"),
    ("A", "If Ember flips scum: corvid, Bramble"),
    ("A", "Don't sheep corvid"),
    ("A", "Can I sheep corvid?"),
    ("A", "Sheep corvid and Ember"),
    ("A", "Sheep corvid but put me last"),
    ("A", "Sheep Aldous"),
    ("A", "Kill list: Ember, corvid"),
    ("A", "People I want to keep alive:\nEmber\ncorvid"),
    ("C", "Ember, Bramble, Dovetail\n\nDovetail, Ember, Bramble"),
    ("C", "Ember, Bramble for inspections"),
    ("D", "Night 1: Ember\nNight 3: Bramble"),
    ("F", "Sheep Foxtrot for the kill list"),
    ("A", "Ember, " * 2000),
]


@pytest.mark.parametrize(("sender", "text", "lists"), CLEAR)
def test_a_clear_pm_is_read(sender, text, lists):
    assert send(night(), sender, text) == lists


@pytest.mark.parametrize(("sender", "text"), DOUBTFUL, ids=lambda value: value[:40])
def test_a_doubtful_pm_is_asked_about_and_not_taken(sender, text):
    game = night()
    assert send(game, sender, text) == "?"
    assert not game.close()


def test_an_unclear_name_takes_one_key_and_can_become_an_alias():
    game = night()
    send(game, "A", "Ember, Fox, corvid")
    (question,) = game.questions
    choice = next(choice for choice in question.choices if choice.slot == PLAYERS.index("Foxtrot"))
    game.answer(question, choice.value)
    assert (question.alias, held(game, "A")) == ("Fox", "ETC")


def test_the_moderator_can_type_the_lists_and_is_asked_again_if_that_is_unclear():
    game = night()
    send(game, "C", "I think Ember is scum and Aldous is fine")
    game.answer(game.questions[0], "no idea")
    game.answer(game.questions[0], "Elimination: Ember42, Aldous. Inspect: Dovetail.")
    assert held(game, "C") == "EA/D"


def test_a_clear_pm_settles_the_question_and_the_subject_can_label_it():
    game = night()
    send(game, "A", "Ember or corvid")
    assert send(game, "A", "corvid, Ember") == "CE"
    assert send(game, "D", "Aldous, Ember", subject="Protect list") == "/AE"


def test_a_list_after_sheeping_must_say_what_it_is():
    game = night()
    send(game, "A", "Sheep corvid")
    assert send(game, "A", "Ember, Bramble") == ">C?"
    assert send(game, "A", "Backup: Ember, Bramble") == "EB>C"
    assert send(game, "A", "Stop sheeping corvid") == "EB"


def test_a_second_unlabelled_list_from_a_role_is_asked_about():
    game = night()
    send(game, "C", "Aldous, Bramble, Dovetail, Ember, Foxglove, Foxtrot")
    assert send(game, "C", "Foxtrot, Ember") == "ABDEFT?"


def test_the_mafia_topic_takes_only_a_kill_list_and_the_last_one_counts():
    game = night()
    assert send(game, "F", "I'd kill corvid, Aldous is harmless", chat="Mafia") == ""
    assert send(game, "F", "Kill list: corvid, Aldous", chat="Mafia") == "/CA"
    send(game, "T", "Kill list: Ember, Foxglove")
    assert held(game, "F") == "/EF"
    assert "Careful" in game.pms_to("Foxtrot")[-1]
    assert "Foxtrot has sent this kill list" in game.pms_to("Foxglove")[-1]


@pytest.mark.parametrize(
    ("posts", "asked"),
    [
        (["how about Ember", "ok, Ember it is"], "Kill: Ember42, corvid, Aldous"),
        (["[vote]Aldous[/vote] for the kill"], "Kill: Aldous, corvid"),
        (["Dovetail is so annoying"], None),
        (["let's kill Ember", "no, kill corvid"], None),
        (["let's kill Ember", "Kill list: Dovetail, Ember"], None),
    ],
)
def test_a_victim_named_in_the_mafia_topic_is_asked_about_if_the_list_would_kill_another(posts, asked):
    game = night()
    send(game, "A", "corvid, Bramble, Dovetail, Ember, Foxglove, Foxtrot")
    for post in ("Kill list: corvid, Aldous", *posts):
        send(game, "F", post, chat="Mafia")
    assert not game.questions
    assert game.close() == (asked is None)
    if asked:
        assert game.questions[0].choices[0].value == asked
        game.answer(game.questions[0], asked)
        assert game.close()
        assert f"Kill: {PLAYERS[game.state.kill_list[0]]}," in asked


@pytest.mark.parametrize(
    ("edit", "lists"),
    [
        ("move Dovetail to the top", "DECBFT"),
        ("Put Ember last please", "CBDFTE"),
        ("Move Foxtrot above corvid", "ETCBDF"),
        ("bump Dovetail up two places", "EDCBFT"),
        ("Move Foxglove to 2nd", "EFCBDT"),
        ("Swap Ember and Bramble on my list. Move Foxtrot to the top.", "TBCEDF"),
        ("Reverse my list", "TFDBCE"),
        ("Don't move Dovetail to the top", "ECBDFT?"),
        ("Maybe move Dovetail to the top", "ECBDFT?"),
        ("Foxtrot, Ember, corvid. Actually, swap Ember and corvid.", "ECBDFT?"),
    ],
)
def test_an_earlier_list_can_be_changed(edit, lists):
    game = night()
    send(game, "A", "Ember, corvid, Bramble, Dovetail, Foxglove, Foxtrot")
    assert send(game, "A", edit) == lists


def test_a_change_from_a_player_with_two_lists_must_say_which():
    game = night()
    send(game, "C", "Elim: Ember, Bramble\nCop: Dovetail, Aldous")
    assert send(game, "C", "Move Aldous to the top of my cop list") == "EB/AD"
    assert send(game, "C", "Move Dovetail to the top") == "EB/AD?"


def test_the_shared_sentence_shapes():
    examples = ["rank Ember, corvid, Bramble, Dovetail, Foxglove, Foxtrot", "sheep corvid"]
    check_grammar(night().phase.lists.grammar(0), examples)


def test_the_receipt_quotes_a_reason_as_unread():
    game = night()
    assert send(game, "A", "1. Ember (too quiet)\n2. corvid\n3. Bramble") == "ECB"
    assert '"too quiet"' in game.pms_to("Aldous")[-1]


@pytest.mark.long
def test_no_pm_makes_the_reader_raise():
    rng = random.Random(5)
    words = [word for _, text, *_ in CLEAR + DOUBTFUL for word in text[:200].split(" ")] + [
        "İ",
        "\ue001",
        "²",
        "(",
        "\n",
    ]
    for _ in range(8):
        game = night()
        for _ in range(15):
            send(game, rng.choice(LETTERS), " ".join(rng.choices(words, k=rng.randint(0, 14))))
        while not game.close():
            game.answer(game.questions[0], rng.choice(game.questions[0].choices).value)
        assert game.plan.name == "Day 2"
