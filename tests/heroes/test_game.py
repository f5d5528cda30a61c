import pytest

from tests.heroes.table import ROUND, answer, close, figures, join, on_missions, recruiting, sheet, team
from threadmod.errors import Problem
from threadmod.rulesets.heroes import RULES
from threadmod.rulesets.heroes.script import SCRIPT
from threadmod.testing import Game


def test_t1_points_buy_income_and_base_and_the_rest_is_fame():
    game = Game(RULES)
    join(game, "Ann", "Tight", "Appropriate")
    join(game, "Bob", "Broke", "Vast")
    game.post("Cy", sheet("Cy", "Modest", "Large"))
    assert figures(game, 0) == (1, 1, 3)
    assert figures(game, 1) == (0, 1, 2)
    assert team(game).reputation == {"Docks": 1}
    assert "cost 5 points" in game.pms_to("Cy")[-1]
    assert len(game.phase.state.teams) == 2


@pytest.mark.parametrize(("hero", "after"), [("Joshua Tree", (1, 2, 3)), ("PB & J", (0, 2, 2)), ("Lynxxx", (0, 2, 2))])
def test_t2_a_team_recruits_up_to_its_own_fame(hero, after):
    game = recruiting()
    game.post("Ann", "Recruit Iron Gavel")
    assert "fame 2, over the team's 1" in game.pms_to("Ann")[-1]
    game.post("Ann", f"Recruit {hero}")
    close(game)
    assert figures(game) == after


def test_t3_a_team_over_its_limit_keeps_everyone():
    game = recruiting(("Opulent", "Tiny"))
    game.post("Ann", "recruit lynxxx")
    close(game)
    assert figures(game) == (-1, 2, 1)
    assert "no open spot" in team(game).bar_to_recruiting(None, game.options)
    assert not team(game).is_villainous(game.options)


def test_t4_a_tryout_fills_the_spots_open_when_it_starts():
    game = recruiting(("Broke", "Appropriate"), dice=[1, 1])
    game.post("Ann", "Tryouts, for versatility")
    assert not game.close()
    assert "2 attend" in game.questions[0].text
    assert "3 open spot" in game.questions[0].text
    answer(game, "* pb & j\n* Kettle | Steam | Loud | 1")
    assert game.close()
    assert figures(game) == (1, 3, 3)


def test_t5_infamy_over_fame_makes_a_team_villainous():
    game = recruiting(("Broke", "Small"))
    game.rule("villain", "Mothlight | Moths | Shy | 3 | Darkness")
    game.post("Ann", "We recruit Mothlight.")
    close(game)
    assert (team(game).fame, team(game).infamy, team(game).is_villainous(game.options)) == (1, 1, False)
    game.rule("infamy", "Night", "Shift", "+1")
    game.post("Ann", "Everyone to the bank")
    assert "villainous team cannot take missions" in game.pms_to("Ann")[-1]
    assert "main pool" in team(game).bar_to_recruiting(game.phase.state.pool[0], game.options)


def test_t6_a_shared_mission_counts_once_and_the_round_is_finished():
    game = on_missions((), (), ())
    game.rule("missions", "=28")
    game.rule("joins", "Joshua Tree, Night Shift")
    game.post("Ann", "Lamplighter to the bank, Josh to the fire")
    game.post("Bob", "Mulligan -> mission 1")
    game.post("Cy", "I'll take the missing children.")
    assert game.phase.over
    assert game.close()
    for _ in range(3):
        assert not game.close()
        answer(game, "It went well.")
    close(game)
    assert game.result == "31 missions played"


def test_a_contested_hero_goes_by_an_even_roll_that_the_moderator_may_overrule():
    game = recruiting((), (), dice=[2])
    game.post("Ann", "Recruit Joshua Tree")
    game.post("Bob", "[b]Recruit Joshua Tree[/b]")
    assert not game.close()
    assert [choice.label for choice in game.questions[0].choices][:2] == ["Joins Odd Jobs", "Joins Night Shift"]
    answer(game, "Night Shift")
    close(game)
    assert figures(game)[1] == 2
    assert "even roll" not in game.public[-2]


def test_a_tryout_answer_is_checked_and_unpicked_heroes_stay_in_the_pool():
    game = recruiting(dice=[1, 1])
    game.post("Ann", "tryout for power")
    game.close()
    answer(game, "* Iron Gavel\nKettle | Steam | Loud | 1")
    assert not game.close()
    assert "over the team's 1" in game.questions[0].text
    answer(game, "* Lynxxx\nKettle | Steam | Loud | 1")
    assert game.close()
    assert game.state.pool[-1].name == "Kettle"


def reporting():
    game = on_missions()
    game.rule("joins", "Joshua Tree, Night Shift")
    game.rule("cross-over", "Night Shift, The Regulars")
    game.post("Ann", "Everyone to the cannery.\nThe Regulars to the cannery too.")
    close(game)
    game.close()
    return game, next(question for question in game.questions if "Cannery" in question.text)


def test_the_briefing_shows_who_went_and_the_outcome_goes_into_the_books():
    game, briefing = reporting()
    for fact in ("On home ground", "Never kills", "Joshua Tree (fame 1)", "Patient", "Cross-over with The Regulars"):
        assert fact in briefing.text
    outcome = (
        "It [b]burned[/b].\n+2 fame\nrep: +1\nLamplighter: fame +1\nJoshua Tree dies: smoke\nNew power: Lamp, Flare"
    )
    game.answer(briefing, outcome)
    close(game)
    assert (team(game).fame, team(game).reputation, team(game).crossovers) == (4, {"Docks": 2}, [])
    assert team(game).members[0].powers == ["lanterns", "Flare"]
    fallen = game.state.memorial[0]
    assert (fallen.hero.name, fallen.group, fallen.place, fallen.cause) == (
        "Joshua Tree",
        "Night Shift",
        "Docks",
        "smoke",
    )
    assert "It [b]burned[/b]." in game.public[-2]
    assert game.state.missions_done == 1
    assert not any("manager" in post for post in game.public)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("fame: Nobody Atall +1", "No team, hero or villain"),
        ("fame: Lamplighter 1", "with its sign"),
        ("fmae: Lamplighter +1", "Did you mean `fame:`"),
        ("leaves: Lamplighter", "leaders never quit"),
        ("dies: Lamplighter and Joshua Tree", "a line of their own"),
        ("income: +4", "Ranks:"),
    ],
)
def test_a_bad_outcome_is_asked_again_with_the_reason_and_the_story(line, reason):
    game, briefing = reporting()
    game.answer(briefing, f"A long story.\nfame: +1\n{line}")
    assert not game.close()
    again = next(question for question in game.questions if "Cannery" in question.text)
    assert reason in again.text
    assert "A long story." in again.text
    game.answer(again, "fame: +1")
    close(game)
    assert team(game).fame_bonus == 1


def test_an_opportunity_is_taken_and_then_lapses():
    game = on_missions()
    close(game)
    close(game)
    game.post("Ann", "We accept.")
    assert not game.close()
    answer(game, "income: +1\naway: Lamplighter")
    assert game.close()
    assert (team(game).income, team(game).available, game.state.opportunities) == (2, [], [])
    assert game.plan.name == "Recruitment 2"


def test_the_standing_shows_who_has_yet_to_act():
    game = recruiting((), ())
    game.post("Ann", "pass")
    assert "Yet to act, or to finish: Bob." in game.standing()


def test_a_team_that_posted_no_known_order_is_asked_about_before_it_passes():
    game = recruiting()
    game.post("Ann", "I want the plant guy")
    assert not game.questions
    assert not game.close()
    answer(game, "recruit Joshua Tree")
    close(game)
    assert figures(game)[1] == 2


def test_one_player_cannot_flood_the_queue():
    game = recruiting()
    for _ in range(10):
        game.post("Ann", "Should I recruit Lynxxx?")
    assert len(game.questions) == 3
    game.post("Ann", "pass")
    assert not game.questions


def test_a_sheet_may_be_untidy_come_in_parts_and_arrive_late():
    game = recruiting()
    game.post(
        "Bob", "[b]TEAM NAME[/b]: Odd Jobs\nIncome: Tight [Broke|Tight|Modest]\nBase location - green belt\nFame: 9"
    )
    assert "It lacks" in game.pms_to("Bob")[-1]
    game.post(
        "Bob",
        "Killing: only on Tuesdays\nCivilians: [Stop the villain]\nCollateral: we don't care\n"
        "Leader: Mulligan\nPower: do-overs\nTraits:\n- Kind\n- Loud\n- Always late",
    )
    answer(game, "Kills villains")
    answer(game, "Rewinds six seconds")
    leader = team(game, 1).members[0]
    assert (leader.powers, leader.traits, leader.fame) == (["Rewinds six seconds"], ["Kind", "Loud", "Always late"], 3)
    assert team(game, 1).location == "Greenbelt"
    assert game.phase.owing() == [0, 1]


def test_the_overview_follows_the_books_and_hides_what_is_prepared():
    game = on_missions()
    game.rule("prepare", body='[[heroes]]\nname = "Kettle"')
    game.rule("dies", "Lynxxx, Warren, dogs")
    view = game.phase.overview().view
    assert (view["memorial"][0]["place"], view["memorial"][0]["cause"]) == ("Warren", "dogs")
    assert "Kettle" not in str(view)
    assert "Warren | dogs" in game._draft(game.phase.overview(), game.plan).text


def test_a_refused_ruling_changes_nothing():
    game = recruiting()
    with pytest.raises(Problem, match="'Atlantis' is not one of"):
        game.rule("prepare", body='[[missions]]\nname = "Flood"\nneighbourhood = "Atlantis"')
    with pytest.raises(Problem, match="No team, hero"):
        game.rule("fame", "Lynxxx and Zzyzx +1")
    assert game.phase.state.pool[0].fame == -1


@pytest.mark.parametrize("seeds", [2, pytest.param(60, marks=pytest.mark.long)])
def test_scripted_games_finish_with_every_hero_in_one_place(seeds):
    for seed in range(seeds):
        game = Game(RULES, ["Ann", "Bob", "Cy"], seed=str(seed), site=("bay12", "mafiascum")[seed % 2])
        assert game.play_out(SCRIPT) == "30 missions played"
        names = [hero.name for hero in game.state.everyone()]
        assert len(names) == len(set(names))


@pytest.mark.parametrize(
    "ethos",
    [
        "Ethos: We kill villains, stopping the villain comes first, we try for precision but don't pay",
        "Ethos\n- Act with precision\n- Kill villains\n- Stop the villain",
    ],
)
def test_the_ethos_may_be_listed_without_its_questions(ethos):
    game = Game(RULES)
    game.post(
        "Ann",
        f"Team: Night Shift\nBase: A laundrette.\nIt never shuts.\nLocation: Docks\n{ethos}\n"
        "Name: Lamplighter\nPower: lanterns\nTraits: Patient, Dry, Stubborn",
    )
    answer(game)
    assert team(game).ethos == ["Kills villains", "Stopping the villain comes first", "Takes care, but does not pay"]
    assert team(game).description == "A laundrette.\nIt never shuts."


def test_a_player_whose_sheet_was_refused_is_still_in_and_their_order_is_pointed_out():
    game = recruiting()
    game.post("Cy", sheet("Cy", "Modest", "Large"))
    game.post("Cy", "We hold a tryout, for power.")
    assert game.roster.find("Cy") in game.phase.living()
    assert "Cy posted, but their sheet has not been accepted" in game.notes[-1]


def test_the_first_guess_at_an_unclear_post_keeps_earlier_assignments():
    game = on_missions()
    game.rule("joins", "Joshua Tree, Night Shift")
    game.post("Ann", "Lamplighter to the bank")
    game.post("Ann", "Joshua goes to see about the haunting.")
    answer(game)
    assert game.phase.orders_of(0) == ["Lamplighter to Bank Siege", "Joshua Tree stays home"]


def test_the_next_briefing_and_a_refused_outcome_follow_an_answer_at_once():
    game = on_missions()
    game.post("Ann", "Lamplighter to the bank")
    close(game)
    answer(game, "dies: Zzyzx")
    assert "Nothing was changed" in game.questions[0].text
    answer(game, "The vault held.")
    assert game.questions[0].text.startswith("Briefing: Fire at the Cannery")


def test_a_recruitment_in_which_nobody_can_recruit_says_so_and_ends_at_once():
    game = recruiting(("Opulent", "Tiny"), always_room_for_two=True)
    game.post("Ann", "recruit lynxxx")
    while game.plan.name != "Recruitment 2":
        if not game.close():
            answer(game)
    assert game.phase.over and "No team can recruit" in game.public[-1] and "Try for" not in game.public[-1]
    game.rule("prepare", body=ROUND)
    assert game.close() and game.plan.name == "Missions 2"
    assert not any("Recruitment 2 results" in post for post in game.public)


def test_a_ruling_opens_a_phase_in_which_nobody_could_act():
    game = recruiting()
    game.rule("infamy", "Night", "Shift", "+5")
    close(game)
    assert game.phase.over and "No team can send anyone" in game.public[-1]
    game.rule("infamy", "Night", "Shift", "=0")
    assert not game.phase.over and "Say who goes where" in game.public[-1]


def test_an_offer_taken_without_its_choice_is_not_guessed_to_be_declined():
    game = recruiting()
    game.rule("prepare", body='[[opportunities]]\nname = "Lighthouse"\nchoices = ["Rent", "Buy"]')
    while game.plan.kind != "Opportunities":
        close(game)
    game.post("Ann", "We'll take the lighthouse.")
    offered = [choice.value for choice in game.questions[0].choices]
    assert offered[:2] == ["take Lighthouse (Rent)", "take Lighthouse (Buy)"]
