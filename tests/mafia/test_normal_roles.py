"""What each Normal role does, in one night and from phase to phase."""

import pytest

from tests.nights.table import alive, eliminate, game_of, night

pytestmark = pytest.mark.long

TOWN = dict.fromkeys(("Dee", "Eve", "Fay", "Gus", "Hal"), "Vanilla")


def one_night(roles, pms, conventions="normal"):
    names = ("Ann", "Bob", "Cy")
    messages = {name: pm for name, pm in zip(names, pms, strict=True) if pm}
    report = night(dict(zip(names, roles, strict=True)) | TOWN, messages, "mafia", conventions=conventions)
    assert report["asked"] == []
    return report


def at_night(ann, bob="Goon", cy="Vanilla", **options):
    return game_of({"Ann": ann, "Bob": bob, "Cy": cy} | TOWN, **{"start": "night", "conventions": "normal"} | options)


def next_night(game):
    assert game.close()
    assert game.close()


def chats(game):
    return {chat.name: ([game.roster.name(slot) for slot in chat.members], chat.open) for chat in game.phase.chats()}


@pytest.mark.parametrize(
    ("roles", "pms", "told"),
    [
        (("Seer", "Werewolf", "Goon"), ("check Cy", "", ""), "Cy is not a Werewolf."),
        (("Seer", "Goon", "VT"), ("I'll investigate Bob", "", ""), "Bob is not Town."),
        (("Role Cop", "SK", "VT"), ("check Bob", "", ""), "Bob's role is Vanilla."),
        (("Role Cop", "Goon", "2-shot Weak Doc"), ("check Cy", "", ""), "Cy's role is 2-Shot Weak Doctor."),
        (("Modifier Cop", "Goon", "Macho Loud Cop"), ("check Cy", "", ""), "Cy has these modifiers: Loud, Macho."),
        (("Neapolitan", "Goon", "VT"), ("neap Bob", "", ""), "Bob is not a Vanilla Townie."),
        (("Vanilla Cop", "Godfather", "VT"), ("look into Bob", "", ""), "Bob is not Vanilla."),
        (("Goon Cop", "Goon", "VT"), ("cop Cy", "", ""), "Cy is not a Goon."),
        (("Gunsmith", "Mafia Doctor", "VT"), ("check Bob", "", ""), "Bob has no weapon."),
        (("Gunsmith", "SK", "VT"), ("check Bob", "", ""), "Bob has no weapon."),
        (("Gunsmith", "Goon", "Traitor"), ("check Cy", "", ""), "Cy has no weapon."),
        (("Gunsmith", "Goon", "Deputy"), ("check Cy", "", ""), "Cy has a weapon."),
        (("Gunsmith", "Goon", "JOAT (Doc, Tracker)"), ("check Cy", "", ""), "Cy has no weapon."),
        (("Detective", "Goon", "Roleblocker"), ("check Bob", "kill Dee", "block Bob"), "Bob has tried to kill."),
        (("Psychologist", "Goon", "VT"), ("check Bob", "", ""), "Bob can kill, and has yet to try."),
        (("PT Cop", "Goon", "VT"), ("check Bob", "", ""), "Bob is in a private topic."),
        (("Traffic Analyst", "Goon", "Goon"), ("check Bob", "", ""), "Bob can talk to someone in private."),
        (("Traffic Analyst", "Goon", "Goon"), ("check Bob", "kill Cy", ""), "Bob cannot talk to anyone in private."),
        (("Doctor-Finder", "Goon", "Nurse"), ("check Cy", "", ""), "Cy has the role Doctor."),
        (("Checker", "Goon", "Ascetic"), ("check Cy", "", ""), "Your action on Cy: No Result."),
        (
            ("Follower", "Goon", "Cop"),
            ("follow Cy", "", "cop Bob"),
            "Cy took these kinds of action: role investigation.",
        ),
        (("Reporter", "Goon", "Loyal Cop"), ("target Cy", "", "check Bob"), "Cy targeted nobody."),
        (("Motion Detector", "Goon", "VT"), ("Motion detect Cy", "", ""), "Cy showed no motion."),
        (
            ("Action Detector", "Goon", "VT"),
            ("check Bob", "kill Cy", ""),
            "Bob targeted someone.\nBob was not targeted by anyone else.",
        ),
        (("Personal Tracker", "Goon", "VT"), ("track Bob", "kill Cy", ""), "Bob targeted No One."),
        (("Tracker", "Goon", "Commuter"), ("track Bob", "kill Cy", "commute"), "Bob targeted No One."),
        (("Cop", "Mafia Framer", "VT"), ("check Cy", "Framing Cy", ""), "Cy is not Town."),
        (("Cop", "Mafia Tailor", "Goon"), ("check Cy", "tailor Cy", ""), "Cy is Town."),
        (("Strong-Willed Cop", "Mafia Alien", "Ascetic"), ("check Cy", "alien Ann", ""), "Cy is Town."),
        (("Disloyal Cop", "Goon", "VT"), ("check Cy", "", ""), "Your action on Cy: No Result."),
        (("Lazy Cop", "Goon", "VT"), ("check Cy", "", ""), "Your action on Cy: No Result."),
        (("Combined Roleblocker Tracker", "Goon", "VT"), ("track Bob", "kill Cy", ""), "Bob targeted No One."),
        (
            ("VT", "Goon", "Friendly Neighbor"),
            ("", "", "visit Ann"),
            "Cy is a Friendly Neighbor. I confirm that they are Town.",
        ),
        (("VT", "Goon", "Loud Doctor"), ("", "", "save Ann"), "Cy targeted you."),
        (
            ("VT", "Mafia Fruit Vendor", "Fruit Vendor"),
            ("", "give Ann fruit", "Send a fruit to Ann"),
            "Somebody has given you a piece of fruit.\nSomebody has given you another piece of fruit.",
        ),
    ],
)
def test_what_ann_is_told(roles, pms, told):
    assert one_night(roles, pms)["results"]["Ann"] == told


@pytest.mark.parametrize(
    ("roles", "pms", "deaths"),
    [
        (("Personal Doctor", "Goon", "VT"), ("save Dee", "kill Dee", ""), ["Dee"]),
        (("Personal Doctor", "Goon", "Vig"), ("save Dee", "", "shoot Dee"), []),
        (("Personal Jailkeeper", "SK", "VT"), ("jail Dee", "kill Dee", ""), ["Dee"]),
        (("Weak Cop", "Godfather", "Doctor"), ("check Bob", "", "save Ann"), ["Ann"]),
        (("Weak Cop", "Mafia Ascetic", "VT"), ("check Bob", "", ""), []),
        (("Vigilante-Immune", "Goon", "Vig"), ("", "", "shoot Ann"), []),
        (("Hider", "Goon", "Babysitter"), ("hide behind Dee", "kill Cy", "babysit Dee"), ["Ann", "Cy", "Dee"]),
        (("Doctor", "1-Shot Strongman SK", "VT"), ("save Dee", "strongman kill Dee", ""), ["Dee"]),
        (("Redirector", "Goon", "Bus Driver"), ("redirect Bob to Dee", "kill Gus", "swap Dee and Eve"), ["Eve"]),
    ],
)
def test_who_dies(roles, pms, deaths):
    assert one_night(roles, pms)["deaths"] == deaths


def test_classic_conventions_keep_their_own_rulings():
    assert one_night(("Hider", "Goon", "VT"), ("hide behind Bob", "", ""), "classic")["deaths"] == ["Ann"]
    checked = one_night(("Gunsmith", "SK", "VT"), ("check Bob", "", ""), "classic")
    assert checked["results"]["Ann"] == "Bob has a weapon."


@pytest.mark.parametrize(
    "pm",
    [
        'Message Dee: "kill Gus, not Fay"\nKill Eve',
        "Kill Eve.\nSend Dee this message: kill Gus, not Fay",
        "Tell Dee that kill Gus, not Fay\nkill Eve",
        "Kill Eve, and send a message to Dee saying “kill Gus, not Fay”",
    ],
)
def test_nothing_in_a_message_is_taken_for_an_order(pm):
    report = one_night(("VT", "Mafia Messenger", "VT"), ("", pm, ""))
    assert report["deaths"] == ["Eve"]
    assert report["results"]["Dee"].endswith('"kill Gus, not Fay"')


def test_a_messenger_is_asked_for_a_missing_text_and_shown_one_that_is_found():
    game = at_night("Messenger")
    game.pm("Ann", "message Dee")
    assert "in quotation marks" in game.pms_to("Ann")[-1]
    game.pm("Ann", 'Message Dee: Bob said "hello" twice')
    assert 'Your message: "Bob said "hello" twice"' in game.pms_to("Ann")[-1]


def test_a_recruit_joins_at_dawn_and_an_encryptor_opens_the_chat_while_they_live():
    game = at_night("Neighborizer", cy="Encryptor")
    game.pm("Ann", "Invite Cy to my neighbourhood")
    assert "Neighbourhood of Ann" not in chats(game)
    assert game.close()
    assert (chats(game)["Neighbourhood of Ann"], chats(game)["Mafia"][1]) == ((["Ann", "Cy"], True), False)
    assert "has joined the Neighbourhood of Ann" in game.pms_to("Cy")[-1]
    game.rule("modkill", "Cy")
    assert chats(game)["Neighbourhood of Ann"] == (["Ann"], False)


def test_a_backup_inherits_after_the_flip():
    game = at_night("Nurse", cy="Doctor")
    game.pm("Bob", "kill Cy")
    next_night(game)
    assert "gained the power of [b]Doctor" in game.pms_to("Ann")[-1]
    game.pm("Ann", "protect Dee")
    game.pm("Bob", "kill Dee")
    assert game.close()
    assert "Dee" in alive(game)


@pytest.mark.parametrize(("cy", "is_open"), [("Vanilla", True), ("Mason Encryptor", False)])
def test_day_talk_is_left_to_the_encryptor_in_a_setup_that_has_one(cy, is_open):
    game = at_night("Goon", cy=cy, day_talk=True, start="day")
    assert chats(game)["Mafia"][1] == ("at any time" in game.pms_to("Ann")[0]) == is_open


@pytest.mark.parametrize(
    ("ann", "cy"),
    [("Universal Backup", "2-Shot Cop"), ("1-Shot Universal Backup", "Cop"), ("3-Shot Backup", "2-Shot Cop")],
)
def test_a_universal_backup_takes_the_shots_that_are_left_up_to_its_own_limit(ann, cy):
    game = at_night(ann, cy=cy)
    game.pm("Cy", "check Bob")
    game.pm("Bob", "kill Cy")
    next_night(game)
    game.pm("Ann", "check Dee")
    next_night(game)
    assert "Dee is [b]Town" in game.pms_to("Ann")[-1]
    game.pm("Ann", "check Bob")
    assert "no uses left" in game.pms_to("Ann")[-1]


@pytest.mark.parametrize("cy", ["Doctor", "JOAT"])
def test_a_role_fails_unannounced_once_its_enabler_is_dead(cy):
    game = at_night("Doctor Enabler", cy=cy)
    game.pm("Bob", "kill Ann")
    next_night(game)
    game.pm("Cy", "protect Dee")
    game.pm("Bob", "kill Dee")
    assert "I have you down for:" in game.pms_to("Cy")[-1]
    assert game.close()
    assert "Dee" not in alive(game)


def test_an_invention_can_be_used_once():
    game = at_night("Inventor (Cop, Doctor)")
    game.pm("Ann", "Give the cop to Cy")
    next_night(game)
    game.pm("Cy", "check Bob")
    next_night(game)
    assert "Bob is [b]not Town" in game.pms_to("Cy")[-1]
    game.pm("Cy", "check Dee")
    assert "no uses left" in game.pms_to("Cy")[-1]


@pytest.mark.parametrize(("role", "refusals"), [("Indecisive Doctor", [1, 0]), ("Roaming Doctor", [1, 1])])
def test_a_target_cannot_be_repeated(role, refusals):
    game = at_night(role)
    game.pm("Ann", "protect Dee")
    for refused in refusals:
        next_night(game)
        game.pm("Ann", "protect Dee")
        assert game.pms_to("Ann")[-1].count("cannot accept") == refused


def test_a_compulsive_player_follows_their_list_or_the_moderator_is_asked():
    game = at_night("Compulsive Vigilante")
    game.pm("Ann", "No action")
    assert not game.close()
    assert "Ann is Compulsive" in game.questions[0].text
    game.pm("Ann", "My standing list: Dee, Eve, then Fay")
    next_night(game)
    assert game.close()
    assert alive(game) == ["Ann", "Bob", "Cy", "Fay", "Gus", "Hal"]


def test_a_standing_list_may_come_with_the_confirmation():
    game = at_night("Compulsive Vigilante", "Mafia Compulsive Roleblocker", confirm_hours=48)
    game.pm("Ann", "Confirming. My list: Eve, Dee")
    game.pm("Bob", "confirm, my list is Eve, Zebedee")
    assert [seat.standing_list for seat in game.phase.state.seats[:2]] == [[4, 3], []]
    assert any(each.title == "Bob's standing list was not understood" for each in game.phase.said.values())


def confirmed(game):
    return sum("[b]Ann[/b] is on the side of the Town" in post for post in game.public)


def test_an_innocent_child_is_confirmed_once_and_at_the_right_time():
    game = at_night("Innocent Child")
    assert confirmed(game) == 1
    next_night(game)
    assert confirmed(game) == 1
    game = at_night("Night 1 Innocent Child", start="day")
    assert game.close()
    assert confirmed(game) == 0
    assert game.close()
    assert confirmed(game) == 1
    game = at_night("Activated Innocent Child", start="day")
    assert confirmed(game) == 0
    game.pm("Ann", "Please reveal me")
    assert confirmed(game) == 1


def test_a_traitor_knows_the_team_is_not_known_and_loses_with_it():
    game = at_night("Traitor", start="day")
    assert "Your team is [b]Bob[/b]" in game.pms_to("Ann")[0]
    assert ("has a Traitor" in game.pms_to("Bob")[0], "Ann" in game.pms_to("Bob")[0]) == (True, False)
    eliminate(game, "Bob")
    assert game.result == "Town wins"


@pytest.mark.parametrize("role", ["Informed (Gus is a Miller.)", "Companion", "Traitor", "Mason"])
def test_a_flip_leaves_out_what_the_role_knew(role):
    game = at_night(role, cy="Mason", start="day", flips="role pm")
    others = ("Bob", "Cy", *TOWN)
    assert any(name in game.pms_to("Ann")[0] for name in others)
    game.rule("modkill", "Ann")
    assert "Your role is" in game.public[-1]
    assert not any(name in game.public[-1] for name in others)


@pytest.mark.parametrize("keys", [{"chats": [], "abilities": []}, {"team_kill": False, "team_chat": False}])
def test_a_mafia_role_can_lack_the_kill_and_the_chat(keys):
    game = at_night("Spy", custom={"Spy": {"side": "mafia"} | keys})
    game.pm("Ann", "kill Dee")
    assert (chats(game)["Mafia"][0], "Ann" in game.pms_to("Bob")[0]) == (["Bob"], False)
    assert game.close()
    assert "Dee" in alive(game)


def test_the_moderator_judges_a_win_condition_of_their_own():
    game = at_night("Survivor", start="day", custom={"Survivor": {"side": "solo", "wincon": "Be alive at the end."}})
    assert game.pms_to("Ann")[0].count("Be alive at the end.") == 1
    assert "outliving" not in game.pms_to("Ann")[0]
    game.rule("modkill", "Bob")
    assert not game.close()
    game.answer(game.questions[0], "yes")
    assert game.close()
    assert (game.result, "Congratulations to Ann," in game.public[-1]) == ("Town wins", True)


def test_two_solos_who_cannot_kill_draw():
    game = game_of({"Ann": "Solo Cop", "Bob": "Solo Doctor", "Cy": "Vanilla"})
    eliminate(game, "Cy")
    assert "a draw" in game.result


def test_removing_the_last_player_who_owes_an_order_ends_a_fast_night():
    game = at_night("Cop", fast_nights=True)
    game.pm("Bob", "kill Dee")
    game.rule("modkill", "Ann")
    assert game.phase.over


def test_a_team_whose_killer_is_removed_is_told_and_waited_for():
    game = at_night("Cop", cy="Goon", fast_nights=True)
    game.pm("Bob", "kill Dee")
    game.rule("modkill", "Bob")
    game.pm("Ann", "check Eve")
    assert ("cannot be carried out" in game.pms_to("Cy")[-1], game.phase.over) == (True, False)


def test_a_cop_whose_target_is_removed_gets_no_result():
    game = at_night("Cop")
    game.pm("Ann", "check Eve")
    game.rule("modkill", "Eve")
    assert "You can send another" in game.pms_to("Ann")[-1]
    assert game.close()
    assert "No Result" in game.pms_to("Ann")[-1]
