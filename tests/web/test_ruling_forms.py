import dataclasses

import pytest

from tests.postgame.tables import EXAMPLES, day_one, hammer
from tests.rig import PLAYERS
from tests.web.phone import at_a_glance, told
from threadmod.desk import rulings
from threadmod.desk.forms import forms
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.store import games


def options(page, name):
    return [each.text() for each in page.css(f"[name=given-{name}] option")][1:]


@pytest.mark.long
def test_the_common_rulings_are_made_from_the_games_page(rig, phone):
    day_one(rig)
    due, game = rig.game.phase.due, phone.open("/games/game")
    more_time = phone.follow(game, "More time")
    assert "Day 1 now ends" in told(phone.tap(more_time, "+24h"))
    assert "was a repeat" in phone.tap(more_time, "+24h").text()
    assert (rig.game.phase.due - due).total_seconds() == 86_400
    vote = phone.follow(game, "Set a vote")
    assert (options(vote, "voter"), options(vote, "written")) == (PLAYERS, [*PLAYERS, "nobody"])
    assert "Dee (1): Ann" in phone.rule("vote", voter="Ann", written="Dee").text()
    assert "Dee (1)" not in phone.rule("vote", voter="Ann", written="").text()
    assert "Mary Jo replaces Gus." in told(phone.rule("replace", player="Gus", newcomer="Mary Jo"))
    phone.rule("modkill", player="Mary Jo")
    assert options(phone.follow(game, "Modkill"), "player") == PLAYERS[:-1]
    paused = phone.tap(game, "Pause")
    rig.clock.sleep(7200)
    left = paused.css_first(".clock").text()
    assert left.endswith("left") and phone.open("/games/game").css_first(".clock").text() == left
    assert "Resumed" in told(phone.tap(paused, "Resume"))


@pytest.mark.long
def test_a_refused_ruling_keeps_its_words_and_a_hammer_is_asked_about_first(rig, phone):
    day_one(rig)
    refused = phone.rule("deadline", when='<b>"soon"')
    assert (
        "is not a time" in told(refused) and refused.css_first("[name=given-when]").attributes["value"] == '<b>"soon"'
    )
    assert told(phone.rule("modkill", player="")) == "Player is missing."
    for voter in ("Ann", "Bob", "Cy"):
        rig.rule("vote", voter, "Dee")
    warned = phone.rule("vote", voter="Eve", written="Dee")
    assert "is the hammer" in told(warned) and rig.game.phase.ends == rig.game.phase.due
    done = phone.tap(warned, "Go ahead")
    assert rig.game.phase.ends < rig.game.phase.due
    assert "Day 1 goes on" in told(phone.tap(done, "Undo"))


@pytest.mark.long
def test_a_form_is_for_the_phase_that_it_named(rig, phone):
    day_one(rig)
    stale = phone.open("/games/game/rulings/modkill")
    hammer(rig, "Dee")
    assert told(phone.rule("modkill", player="Eve")) == "Choose which phase it is for."
    phases = [each.attributes["value"] for each in phone.open("/games/game/rulings/modkill").css("[name=phase]")]
    assert [each.partition(" ")[2] for each in phases] == ["Day 1", "Night 1"]
    assert "Day 1 is resolved again" in told(phone.rule("modkill", phase=phases[0], player="Eve"))
    rig.send_all()
    assert "has moved on" in told(phone.tap(stale, "Make the ruling", **{"given-player": "Fay"}))
    assert "Night 1 takes no such ruling" in phone.open("/games/game/rulings/vote").text()
    assert "Ann: " in told(phone.rule("order", player="Ann", words="Hello.\r\nInvestigate Cy"))
    assert "Nothing yet from Bob, Cy." in phone.open("/games/game").text()
    assert "Nothing yet" not in at_a_glance(phone.open("/games/game"))


def test_a_rule_set_that_only_lists_usages_gets_a_field_for_words(rig):
    day_one(rig)
    rules = dataclasses.replace(rig.game.file.rules, rulings={"modkill PLAYER [FLIP]": "Remove a player."})
    rig.game.file = dataclasses.replace(rig.game.file, rules=rules)
    form = forms(rig.game)["modkill"]
    assert form.read({"words": ['"Mary Jo" the mod\'s cat'], "file": ["a\r\nb"]}) == (
        ["Mary Jo", "the", "mod's", "cat"],
        "a\nb",
    )


@pytest.mark.long
@pytest.mark.parametrize("ruleset", EXAMPLES)
def test_every_ruling_of_every_game_has_a_form_that_is_taken_or_explains(rig, phone, ruleset):
    rig.game = game = rig.stage.start(load_game_file(shipped("examples") / f"{ruleset}.toml"), "seed")
    rig.send_all()
    names = [game.roster.name(slot) for slot in game.roster.slots]
    for verb in sorted({usage.split()[0] for usage in rulings.usages(game)} - {"end", "reopen", "win", "finish"}):
        page = phone.open(f"/games/{ruleset}/rulings/{verb}")
        if not page.css("article button"):
            assert "takes no such ruling" in page.text()
            continue
        assert set(options(page, "player")) <= {*names, "nobody", "1"}  # "1" has replaced in.
        assert not page.css("[type=text][name=given-player]"), verb
        typed = {each.attributes["name"]: "1" for each in page.css("[name^=given]")}
        typed |= {each.attributes["name"]: each.css("option")[-1].text() for each in page.css("select")}
        response = phone.press(page, "Make the ruling", **typed)
        assert response.status_code in (200, 303, 409) and "`threadmod" not in response.text
    assert games.get(rig.desk.db, ruleset).trouble is None
    for path in ("/", "/undo", f"/games/{ruleset}", f"/games/{ruleset}/rulings"):
        assert "`threadmod" not in phone.open(path).html
