import pytest

from tests.nights.table import alive, eliminate, game_of, night
from threadmod.engine import UnderWay
from threadmod.errors import Problem
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.effects import EFFECTS, PRIORITY
from threadmod.mafia.resolver import NightPlayer, NightRules, Resolution
from threadmod.rulesets.mafia import RULES
from threadmod.testing import Game

TOWN = dict.fromkeys(("Cy", "Dee", "Eve", "Fay", "Gus"), "Vanilla")


def at_night(ann, bob="Goon", **options):
    return game_of({"Ann": ann, "Bob": bob} | TOWN, start="night", **options)


@pytest.mark.parametrize(
    ("roles", "pms", "deaths", "told"),
    [
        (("Cop", "Godfather", "Vanilla"), ("check Bob", "", ""), [], "Bob is Town."),
        (("Cop", "Goon", "Miller"), ("check Cy", "", ""), [], "Cy is not Town."),
        (("Cop", "Mafia Roleblocker", "Vanilla"), ("check Cy", "block Ann", ""), [], "Your action on Cy: No Result."),
        (("Role Cop", "Goon", "2-shot Doctor"), ("check Cy", "", ""), [], "Cy's role is Doctor."),
        (("Watcher", "Goon", "Doctor"), ("watch Dee", "kill Dee", "save Dee"), [], "Dee was targeted by Bob, Cy."),
        (("Tracker", "Mafia Ninja", "Vanilla"), ("track Bob", "kill Dee", ""), ["Dee"], "Bob targeted No One."),
        (("Tracker", "Goon", "Roleblocker"), ("track Bob", "kill Dee", "block Bob"), [], "Bob targeted No One."),
        (("Bodyguard", "Goon", "Vanilla"), ("guard Dee", "kill Dee", ""), ["Ann"], None),
        (("Bodyguard", "Goon", "Doctor"), ("guard Dee", "kill Dee", "save Ann"), [], None),
        (("Doctor", "Goon", "Macho Cop"), ("save Cy", "kill Cy", ""), ["Cy"], None),
        (("Doctor", "Mafia Strongman", "Vanilla"), ("save Cy", "kill Cy", ""), ["Cy"], None),
        (("Doctor", "Mafia 1-shot Strongman", "Vanilla"), ("save Cy", "kill Cy", ""), [], None),
        (("Doctor", "Mafia 1-shot Strongman", "Vanilla"), ("save Cy", "strongman Cy", ""), ["Cy"], None),
        (("Bulletproof", "Goon", "Vigilante"), ("", "kill Ann", "shoot Ann"), [], None),
        (("1-shot Bulletproof", "Goon", "Vigilante"), ("", "kill Ann", "shoot Ann"), ["Ann"], None),
        (("Redirector", "Goon", "Vanilla"), ("redirect Bob to Cy", "kill Dee", ""), ["Cy"], None),
        (("PGO", "Goon", "Vanilla"), ("", "kill Ann", ""), ["Ann", "Bob"], None),
        (("Even-night Vigilante", "Goon", "SK"), ("shoot Bob", "", "kill Dee"), ["Dee"], None),
        (("JOAT", "Goon", "Vanilla"), ("protect Cy", "kill Cy", ""), [], None),
    ],
)
def test_roles_and_modifiers(roles, pms, deaths, told):
    names = ("Ann", "Bob", "Cy")
    report = night(dict(zip(names, roles, strict=True)) | {"Dee": "VT"}, dict(zip(names, pms, strict=True)), "mafia")
    assert (report["deaths"], report["results"].get("Ann"), report["asked"]) == (deaths, told, [])


def test_the_latest_valid_order_stands():
    game = at_night("Vigilante")
    for pm in ("shoot Cy", "change that to Dee", "shoot myself"):
        game.pm("Ann", pm)
    assert "cannot accept [b]Shoot: Ann[/b]" in game.pms_to("Ann")[-1]
    assert not game.phase.over
    assert game.close()
    assert "Dee" not in alive(game)


@pytest.mark.parametrize(("role", "why"), [("1-shot Cop", "no uses left"), ("Non-consecutive Cop", "nights running")])
def test_limits_last_from_night_to_night(role, why):
    game = at_night(role)
    game.pm("Ann", "check Cy")
    assert game.close()
    assert game.close()
    game.pm("Ann", "check Dee")
    assert why in game.pms_to("Ann")[-1]


def test_a_doubtful_pm_holds_the_night_until_it_is_answered_or_replaced():
    game = at_night("Vigilante")
    game.pm("Ann", "Cy or Dee")
    assert not game.close()
    game.pm("Ann", "ok, Cy")
    assert not game.questions
    game.pm("Ann", "maybe Eve?")
    game.answer(game.questions[0], "shoot Fay")
    assert game.close()
    assert alive(game) == ["Ann", "Bob", "Cy", "Dee", "Eve", "Gus"]


def test_a_kill_that_was_only_talked_of_is_asked_about_at_dawn():
    game = at_night("Cop")
    game.pm("Bob", "I think we should kill Cy, right", chat="Mafia")
    assert not game.questions
    assert not game.close()
    game.answer(game.questions[0], game.questions[0].choices[0].value)
    assert game.close()
    assert "Cy" not in alive(game)


def test_a_manual_ability_of_a_custom_role():
    hex_ = {"name": "hex", "verbs": ["curse"], "text": "Hex a player."}
    game = at_night("Witch", custom={"Witch": {"like": "Macho", "flavour": "Cackle.", "abilities": [hex_]}})
    assert all(words in game.pms_to("Ann")[0] for words in ("Town Witch", "Cackle.", "Hex a player."))
    game.pm("Ann", "I curse Cy")
    assert not game.close()
    game.answer(game.questions[0], "Cy is now a toad.")
    assert game.close()
    assert game.pms_to("Ann")[-1] == "Cy is now a toad."


def test_the_moderator_outranks_the_night():
    game = at_night("Cop")
    game.rule("action", "Bob", "kill", "Cy")
    game.rule("spare", "Cy")
    game.rule("kill", "Dee")
    game.rule("result", "Ann", "You dream of fish.")
    assert game.close()
    assert (alive(game), game.pms_to("Ann")[-1]) == (["Ann", "Bob", "Cy", "Eve", "Fay", "Gus"], "You dream of fish.")
    game.rule("revive", "Dee")
    game.rule("modkill", "Bob")
    assert game.close()
    assert (game.result, len(alive(game))) == ("Town wins", 6)


@pytest.mark.parametrize(("ann", "cy", "votes"), [("Double Voter", "VT", 3), ("VT", "Loved", 5), ("VT", "Hated", 3)])
def test_vote_modifiers_move_the_hammer(ann, cy, votes):
    game = game_of({"Ann": ann, "Bob": "Goon"} | TOWN | {"Cy": cy})
    for voter in ("Ann", "Bob", "Dee", "Eve", "Fay")[:votes]:
        assert not game.phase.over
        game.post(voter, "[color=red]Cy[/color]")
    assert game.phase.over


@pytest.mark.parametrize(("role", "result"), [("Doctor", "Mafia wins"), ("Vigilante", None)])
def test_parity_wins_unless_someone_can_still_kill(role, result):
    game = game_of({"Ann": role, "Bob": "Goon", "Cy": "Vanilla"})
    eliminate(game, "Cy")
    assert game.result == result


def test_chats():
    game = game_of({"Ann": "Mason", "Bob": "Mafia Neighbour"} | TOWN | {"Cy": "Mason", "Dee": "Neighbor"})
    eliminate(game, "Cy")
    chats = {chat.name: chat.members for chat in game.phase.chats()}
    assert chats == {"Masons": (0,), "Mafia": (1,), "Neighbours": (1, 3), "Dead": (2,)}


def test_count_only():
    game = Game(RULES, TOWN, {"count_only": True})
    for voter in ("Cy", "Dee", "Eve"):
        game.post(voter, "[color=red]Gus[/color]")
    game.rule("next", "day", "2", "24")
    assert not game.close()
    game.answer(game.questions[0], "Werewolf")
    assert game.close()
    assert (game.plan.name, game.plan.hours, "Werewolf" in game.public[-1]) == ("Day 2", 24, True)
    game.rule("win", "The village sleeps soundly")
    assert game.close()
    assert (game.result, game.pms_to("Gus")) == ("The village sleeps soundly", [])


def test_joining_a_game_under_way():
    deal = {"Ann": "Cop", "Bob": "Goon"} | TOWN
    game = Game(RULES, deal, {"deal": deal}, under_way=UnderWay("Night", 2, frozenset({2})))
    assert (game.plan.name, game.drafts, "Cy" in alive(game)) == ("Night 2", [], False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"roles": ["Goon", "Wizard"]}, "rules.roles: .*'wizard' is unknown"),
        ({"roles": ["Cop"]}, "rules.roles: one side has won"),
        ({"roles": ["Goon", "1-shot Miller"]}, "no ability for 1-Shot"),
        ({"roles": ["Goon"], "deal": {"Cy": "Cop"}}, "rules.deal: .* no such role"),
        ({"custom": {"Loop": {"like": "Loop"}}}, "rules.custom.Loop"),
        ({"custom": {"Imp": {"abilities": [{"name": "zap", "effects": ["zap"]}]}}}, "rules.custom.Imp: zap"),
    ],
)
def test_a_bad_setup_names_its_key(options, message):
    with pytest.raises(Problem, match=message):
        Game(RULES, TOWN, options)


@pytest.mark.parametrize(("pm", "survives"), [("No action from me", False), ("No kill", True)])
def test_a_pass_cancels_a_partners_kill_only_if_it_says_so(pm, survives):
    game = at_night("Goon")
    game.pm("Bob", "kill Cy")
    game.pm("Ann", pm)
    assert game.close()
    assert ("Cy" in alive(game)) == survives


def test_a_trigger_at_night_pauses_the_game_for_a_choice():
    haunt = {"name": "haunt", "effects": ["kill"], "when": "killed"}
    game = at_night("Ghost", custom={"Ghost": {"abilities": [haunt]}})
    game.pm("Bob", "kill Ann")
    assert game.close()
    game.pm("Ann", "I haunt Cy")
    assert game.phase.over
    assert game.close()
    assert (game.plan.name, alive(game)) == ("Day 1", ["Bob", "Dee", "Eve", "Fay", "Gus"])


@pytest.mark.parametrize(
    ("kind", "roles", "pms", "told"),
    [
        ("blocked", ("Doctor", "Mafia Roleblocker", "VT"), {"Ann": "save Cy", "Bob": "block Ann"}, "You were blocked."),
        ("saved", ("VT", "Goon", "Doctor"), {"Bob": "kill Ann", "Cy": "save Ann"}, "You were attacked, and survived."),
        (
            "vest",
            ("1-shot Bulletproof", "Goon", "VT"),
            {"Bob": "kill Ann"},
            "Your vest stopped a kill, and is used up.",
        ),
        ("swapped", ("VT", "Goon", "Bus Driver"), {"Cy": "swap Ann and Bob"}, "You were swapped with another player."),
    ],
)
def test_players_are_told_only_what_the_game_says_to_tell(kind, roles, pms, told):
    players = dict(zip(("Ann", "Bob", "Cy"), roles, strict=True))
    the_rest = [each for each in ("blocked", "saved", "vest", "swapped") if each != kind]
    assert night(players, pms, "mafia", tell=[kind])["results"]["Ann"] == told
    assert "Ann" not in night(players, pms, "mafia", tell=the_rest)["results"]


def test_the_role_ruling_sends_a_new_role_with_all_its_shots():
    game = at_night("1-shot Vigilante")
    game.pm("Ann", "shoot Cy")
    assert game.close()
    game.rule("role", "Ann", "1-shot", "Macho", "Vigilante")
    assert "Town 1-Shot Macho Vigilante" in game.pms_to("Ann")[-1]
    with pytest.raises(Problem, match="not a role"):
        game.rule("role", "Ann", "Wizard")
    assert game.close()
    game.pm("Ann", "shoot Dee")
    assert game.close()
    assert alive(game) == ["Ann", "Bob", "Eve", "Fay", "Gus"]


@pytest.mark.parametrize(("left", "reply"), [("0", "no uses left"), ("1", "I have you down for:")])
def test_the_shots_ruling_sets_the_uses_left(left, reply):
    game = at_night(f"{2 - int(left)}-shot Cop")
    game.pm("Ann", "check Cy")
    assert game.close()
    game.rule("shots", "Ann", "Investigate", left)
    with pytest.raises(Problem, match="abilities: investigate"):
        game.rule("shots", "Ann", "shoot", "1")
    assert game.close()
    game.pm("Ann", "check Dee")
    assert reply in game.pms_to("Ann")[-1]


@pytest.mark.parametrize(("fixed_order", "deaths"), [(False, {3}), (True, set())])
def test_a_fixed_order_lets_an_action_land_before_what_would_have_stopped_it(fixed_order, deaths):
    """The redirection would move the block off the killer, but blocks rank above redirections."""
    block, kill = Ability(name="block", effects=("block",)), Ability(name="kill", effects=("kill",))
    redirect = Ability(name="redirect", effects=("redirect",), targets=2)
    rules = NightRules(effects=EFFECTS, priority=PRIORITY, fixed_order=fixed_order)
    resolution = Resolution({slot: NightPlayer(name=name) for slot, name in enumerate(TOWN)}, rules)
    resolution.run([Order(0, block, (1,)), Order(1, kill, (3,)), Order(2, redirect, (0, 4))])
    assert set(resolution.deaths) == deaths


def by_day(*abilities):
    custom = {"Sheriff": {"abilities": [{"when": "day"} | ability for ability in abilities]}}
    return game_of({"Ann": "Sheriff", "Bob": "Goon"} | TOWN, custom=custom)


def test_a_day_kill_lands_at_once_and_only_once():
    game = by_day({"name": "shoot", "effects": ["kill"]})
    game.post("Cy", "[color=red]Dee[/color]")
    game.pm("Ann", "shoot Cy")
    assert "[b]Cy[/b] has been killed" in game.public[-1]
    assert ("Ann" in game.public[-1], game.phase.summary()) == (False, [])
    game.pm("Ann", "shoot Dee")
    assert any("already acted today" in pm for pm in game.pms_to("Ann"))
    assert game.close()
    assert alive(game) == ["Ann", "Bob", "Dee", "Eve", "Fay", "Gus"]


def test_an_order_for_tonight_does_not_fire_a_day_ability():
    game = by_day({"name": "shoot", "effects": ["kill"]})
    game.pm("Ann", "shoot Cy tonight")
    assert (len(game.questions), len(game.phase.living())) == (1, 7)


@pytest.mark.long
def test_a_night_order_sent_by_day_is_refused():
    game = by_day({"name": "shoot", "effects": ["kill"]}, {"name": "kill", "effects": ["kill"], "when": "night"})
    game.pm("Ann", "kill Cy")
    assert "only at night" in game.pms_to("Ann")[-1]
    assert len(game.phase.living()) == 7


def test_a_day_kill_can_end_the_game():
    game = by_day({"name": "shoot", "effects": ["kill"]})
    game.rule("action", "Ann", "shoot", "Bob")
    assert game.phase.over
    assert game.close()
    assert game.result == "Town wins"


def test_day_results_come_at_once_and_a_manual_one_holds_the_day():
    game = by_day({"name": "size up", "effects": ["investigate"]}, {"name": "hex", "tags": ["free"]})
    game.pm("Ann", "size up Bob")
    assert game.pms_to("Ann")[1:] == ["You have used [b]Size up[/b] on Bob.\nBob is [b]not Town[/b]."]
    game.pm("Ann", "hex Cy")
    assert not game.close()
    game.answer(game.questions[0], "Cy is a toad.")
    assert game.pms_to("Ann")[-1].endswith("Cy is a toad.")
