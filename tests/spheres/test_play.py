import random
import re
import tomllib

import pytest

from tests.nights.table import alive
from threadmod.engine import TextFile, UnderWay
from threadmod.errors import Problem
from threadmod.files import convert
from threadmod.paths import shipped
from threadmod.rulesets.spheres import RULES
from threadmod.rulesets.spheres.names import BLUE, RED
from threadmod.rulesets.spheres.script import SCRIPT
from threadmod.testing import Game

pytestmark = pytest.mark.long

EXAMPLE = tomllib.loads((shipped("examples") / "spheres.toml").read_text(encoding="utf-8"))
NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy"]
MAFIA = {"alignment": "mafia"}
BOWLER = {"Bowler": {"abilities": [{"name": "fling", "effects": ["kill"], "shots": 2, "tags": ["free"]}]}}


def can(name, *effects, **keys):
    return {"abilities": [{"name": name, **({"effects": list(effects)} if effects else {}), **keys}]}


def game_with(designs, players=9, **options):
    designs = {"Bob": MAFIA} | designs
    plain = {"name": "Shopper", "route": "Role Detection, Meta, Mutation"}
    return Game(RULES, NAMES[:players], {"designs": {n: plain | designs.get(n, {}) for n in NAMES[:players]}} | options)


def night(designs, pms, **options):
    game = game_with(designs, start="night", **options)
    for name, pm in pms.items():
        game.pm(name, pm)
    return game


def vote_out(game, target):
    for name in alive(game):
        game.post(name, f"[b][color=red]{target}[/color][/b]")


def test_s5_a_day_is_soft_and_a_night_ends_with_the_last_submission():
    game = game_with({"Ann": can("ward", "protect")}, players=4)
    game.wait(hours=100)
    vote_out(game, "No Lynch")
    assert game.phase.over
    assert game.close()
    for name, pm in [("Bob", "kill Cy"), ("Ann", "ward Cy"), ("Cy", "Is it night?"), ("Dee", "pass"), ("Cy", "pass")]:
        assert not game.phase.over
        game.pm(name, pm)
    assert game.phase.over


def test_a_post_out_of_turn_raises_one_note(rig):
    rules = {"designs": {name: {"route": "Kill, Thwart, Votes"} for name in NAMES[:5]}}
    rules["designs"]["Bob"] |= MAFIA
    rig.start(ruleset="spheres", players=NAMES[:5], rules=rules)
    rig.send_all()
    for name in NAMES[:3]:
        rig.post(name, "[b][color=red]No Lynch[/color][/b]")
    rig.post("Dee", "Wait!")
    rig.send_all()
    rig.post("Eve", "Is it night?")
    rig.poll()
    titles = [note.splitlines()[0] for note in rig.notes if "posted" in note.splitlines()[0].lower()]
    assert sorted(titles) == ["Dee posted after the hammer", "Eve posted at night"]


def test_a_night_can_wait_only_for_those_who_act():
    assert night({}, {"Bob": "kill Cy"}, wait_for="actors").phase.over


@pytest.mark.parametrize("site", ["bay12", "mafiascum"])
def test_s6_only_bold_red_hammers_and_later_posts_are_flagged(site):
    game = Game(RULES, NAMES, {"designs": {name: {"route": "Kill, Thwart, Votes"} for name in NAMES}}, site=site)
    for name in NAMES[:4]:
        game.post(name, "[b][color=red]No Lynch[/color][/b]")
    game.post("Eve", "[b]No Lynch[/b]")
    assert not game.phase.over
    game.post("Eve", "[color=red][b]No Lynch[/b][/color]")
    game.post("Ann", "[b][color=red]Bob[/color][/b]")
    game.post("Gus", "-snip-")
    assert [note.splitlines()[0] for note in game.notes] == ["Ann posted after the hammer"]
    assert game.close()
    assert (game.plan.name, alive(game)) == ("Night 1", NAMES)


def test_each_mafia_team_has_one_kill_alternatives_included():
    spike = MAFIA | can("spike", "fruit", "kill", tags=["mafia-kill", "fruit selling"])
    designs = {"Cy": spike, "Dee": MAFIA | {"team": "Blue Mafia"}, "Ann": can("audit", "action_check")}
    game = night(designs, {"Bob": "kill Eve", "Cy": "spike Fay", "Dee": "shoot Gus", "Ann": "audit Cy"})
    assert game.close()
    assert set(NAMES) - set(alive(game)) == {"Fay", "Gus"}
    assert game.pms_to("Ann")[-1] == "The spheres that Cy was seen to use: [b]Fruit-Selling[/b]."
    assert "Bob" not in game.pms_to("Dee")[0]


def test_the_mafiakill_uses_the_killers_action():
    game = night({"Bob": MAFIA | can("sketch", "sphere_check")}, {"Bob": "kill Cy and sketch Dee"})
    assert "cannot do both" in game.pms_to("Bob")[-1]


def test_an_inspection_reports_spheres_and_hides_a_redirection():
    designs = {"Ann": can("sketch", "sphere_check"), "Cy": can("bus", "swap", targets=2)}
    game = night(designs | {"Eve": {"route": "Votes, Kill, Chat"}}, {"Ann": "inspect Dee", "Cy": "swap Dee and Eve"})
    assert game.close()
    assert game.pms_to("Ann")[-1] == "Dee's spheres: [b]Chat, Kill, Votes[/b]."


def test_a_hat_moves_with_its_ability_and_its_spent_shots():
    designs = {"Ann": {"hats": ["Bowler"]} | can("peddle", "fruit", gives="a pear"), "Cy": can("filch", "take_hat")}
    game = night(designs, {"Ann": "Fling Dee. Peddle Cy.", "Cy": "filch Ann"}, hats=BOWLER)
    assert game.close()
    assert "Dee" not in alive(game)
    assert game.pms_to("Ann")[-1] == "You no longer have [b]Bowler[/b]."
    assert all(word in game.pms_to("Cy")[-1] for word in ("a pear", "Bowler", "Fling"))
    assert "Ann" not in game.pms_to("Cy")[-1]
    assert (game.state.seats[2].used["fling"], len(game.state.seats[0].abilities("night"))) == ([0], 1)
    assert RULES.roles(game.state)[2].endswith("holding Bowler, a pear")


def test_abilities_are_granted_changed_and_taken_away():
    grants = [{"name": "zap", "effects": ["kill"], "when": "day"}, {"name": "gild", "effects": ["sphere_check"]}]
    game = night({"Ann": can("gild", "grant", gives="zap")}, {"Ann": "gild Cy"}, grants=grants)
    assert game.close()
    game.pm("Cy", "zap Dee")
    assert game.phase.living() == [0, 1, 2, 4, 5, 6, 7, 8]
    game.rule("grant", "Ann", "GILD")
    game.rule("revoke", "Cy", "zap")
    assert [each.effects for each in game.phase.state.roles()[0].abilities] == [("sphere_check",)]
    assert game.phase.state.roles()[2].abilities == ()
    game.rule("role", "Ann")
    assert "grant the ability zap" in game.pms_to("Ann")[-1]
    with pytest.raises(Problem, match="zap, gild"):
        game.rule("grant", "Ann", "fly")


def test_the_moderator_moves_hats_and_fruit():
    game = game_with({"Ann": {"hats": ["Bowler"], "fruit": ["a fig"]}}, hats=BOWLER)
    game.rule("give", "Cy", "bowler")
    game.rule("take", "Ann", "a", "fig")
    game.rule("give", "Dee", "a plum")
    assert [sheet.hats + sheet.fruit for sheet in game.phase.state.sheets[:4]] == [[], [], ["Bowler"], ["a plum"]]
    assert game.pms_to("Dee")[-1] == "You have been sent [b]a plum[/b]."


def test_a_loop_goes_to_the_moderator_with_every_order():
    game = night(
        {"Ann": can("ban", "block"), "Cy": can("ban", "block")}, {"Ann": "ban Cy", "Cy": "ban Ann", "Bob": "kill Dee"}
    )
    assert not game.close()
    assert "Bob: kill on Dee" in game.questions[0].text
    game.answer(game.questions[0], "accept")
    assert game.close()


def test_only_the_moderator_ends_the_game():
    neutral = {"alignment": "neutral", "wincon": "Hold a hat.", "second_wincon": "You win if all are dead."}
    game = game_with({"Cy": neutral}, players=4)
    vote_out(game, "Bob")
    assert not game.close()
    assert "Every anti-town faction is dead" in game.questions[0].text
    game.answer(game.questions[0], "play on")
    assert game.close()
    game.rule("won", "Cy")
    game.rule("win", "town")
    assert game.close()
    assert "Congratulations to Ann, Cy and Dee" in game.public[-1]


def test_an_anti_town_third_party_keeps_the_town_from_winning_and_parity_is_flagged():
    game = game_with({"Cy": {"alignment": "anti-town", "wincon": "Outlive them."} | can("stab", "kill")}, players=4)
    vote_out(game, "Bob")
    assert game.close()
    assert any("end of a faction: Mafia" in remark for draft in game.drafts for remark in draft.event.remarks)
    game.pm("Cy", "stab Dee")
    assert not game.close()
    game.answer(game.questions[0], game.questions[0].choices[0].value)
    assert game.close()
    assert game.result == "Cy wins"


@pytest.mark.parametrize(
    ("ann", "options", "message"),
    [
        (can("cop", "investigate"), {}, "designs.Ann: cop: there is no effect"),
        (can("zap", tags=["wizardry"]), {}, "designs.Ann: 'wizardry' is not a sphere"),
        (can("zap", tags=["mafia-kill"]), {}, "only the Mafia"),
        (can("zap", "block", when="day"), {}, "a day ability"),
        (can("gild", "grant", gives="wings"), {}, "rules.grants"),
        (can("fling"), {"hats": BOWLER}, "rules.hats.Bowler: another ability"),
        ({"alignment": "neutral"}, {}, "needs a `wincon`"),
        ({"route": "Dud, Hats"}, {}, "starts on a flaw"),
        ({"hats": ["Fez"]}, {}, "'Fez' is not under rules.hats"),
        ({}, {"extensions": 1}, "rules.extensions"),
    ],
)
def test_a_bad_design_names_its_key(ann, options, message):
    with pytest.raises(Problem, match=message):
        game_with({"Ann": ann}, **options)


def test_secrets_and_the_order_of_pms_change_no_public_draft():
    def public(seed):
        rng = random.Random(seed)
        killer, *others = rng.sample(NAMES[2:], 5)
        effects = ["fruit", "take_hat", "give_hat", "sphere_check", "action_check"]
        designs = {name: can("poke", rng.choice(effects)) for name in others} | {"Bob": {}, killer: MAFIA}
        designs[others[0]]["hats"] = ["Bowler"]
        pms = {name: f"poke {rng.choice([n for n in NAMES if n != name])}" for name in others} | {killer: "kill Ann"}
        games = [night(designs, dict(order), hats=BOWLER) for order in (pms.items(), reversed(pms.items()))]
        assert all(game.close() for game in games)
        assert games[0].state == games[1].state
        return tuple(games[0].public)

    assert len({public(seed) for seed in range(4)}) == 1


@pytest.mark.parametrize("count", [4, pytest.param(500, marks=pytest.mark.long)])
def test_random_games_finish_with_every_hat_accounted_for_and_no_action_by_the_dead(count):
    for seed in range(count):
        rng = random.Random(seed)
        game = Game(
            RULES, EXAMPLE["players"], EXAMPLE["rules"], seed=str(seed), site=rng.choice(["bay12", "mafiascum"])
        )
        for _ in range(40):
            dead = {slot: dict(seat.used) for slot, seat in enumerate(game.state.seats) if not seat.alive}
            for slot, role in game.state.roles().items():
                if slot in dead:
                    game.pm(game.roster.name(slot), f"{role.abilities[0].name} {rng.choice(alive(game))}")
            game.play_phase(SCRIPT, rng)
            assert all(game.state.seats[slot].used.items() <= used.items() for slot, used in dead.items())
            assert sorted(hat for sheet in game.state.sheets for hat in sheet.hats) == sorted(EXAMPLE["rules"]["hats"])
            if game.result:
                break
        assert game.result, seed


def test_fruit_is_not_called_a_change_of_role():
    game = game_with({})
    game.rule("give", "Ann", "a quince")
    assert game.drafts[-1].event.title == "Day 1: a delivery"


def test_the_rules_post_explains_every_sphere_and_no_design():
    post = Game(RULES, EXAMPLE["players"], EXAMPLE["rules"], rules_post=True).drafts[0].text
    assert all(re.search(rf"\[b\]{sphere}\[/b\]: \w", post) for sphere in (*BLUE, *RED))
    assert not any(word in post for word in ("Lamplighter", "Red Mafia", "Tin Helmet", "Alder"))


def test_a_flipped_role_pm_names_nobody_else():
    game = game_with({"Cy": MAFIA | can("ward", "protect") | {"flavour": "Ann is Town."}}, flips="role pm")
    vote_out(game, "Cy")
    assert game.close()
    (post,) = [draft.text for draft in game.drafts if draft.event.title == "Night 1"]
    spoiler = post.partition("Cy's role PM")[2].partition("[/spoiler]")[0]
    assert "Ward" in spoiler
    assert not any(name in spoiler for name in ("Ann", "Bob"))


def taken_over(text, **changes):
    designs = {name: {"route": "Role Detection, Meta, Mutation"} for name in NAMES}
    designs["Bob"] |= MAFIA
    designs["Ivy"]["hats"] = ["Bowler"]
    options = {"designs": designs | changes, "hats": BOWLER, "position": text}
    options = convert(options, RULES.options, "rules", hook=lambda _, text: TextFile("now.toml", text))
    return Game(RULES, NAMES, options, under_way=UnderWay("Night", 2, frozenset({8})))


def test_a_game_is_taken_over_with_its_hats_shots_and_poison():
    game = taken_over('[players]\nAnn = {hats = ["bowler"], shots.fling = 1}\nCy.poisoned = true')
    assert not game.drafts
    game.pm("Ann", "fling Dee")
    assert game.close()
    assert (game.plan.name, {*NAMES} - {*alive(game)}) == ("Day 3", {"Cy", "Dee", "Ivy"})
    assert not game.state.seats[0].has_left(game.state.seats[0].abilities("night")[0])
    with pytest.raises(Problem, match="a `route` for Eve"):
        taken_over("", Eve={})


def test_a_role_pm_says_what_a_hat_brings_and_what_a_grant_does():
    examples = EXAMPLE["rules"]["designs"]
    designs = {name: design | {"route": "Role Detection, Meta, Mutation"} for name, design in examples.items()}
    game = Game(RULES, EXAMPLE["players"], EXAMPLE["rules"] | {"designs": designs})
    assert "It rings when it rains. While you have it you can use Guard." in game.pms_to("dunmore")[0]
    assert "[b]Ward[/b] (1-shot): At night, you may protect" in game.pms_to("Cinder Fox")[0]
