import pytest

from tests.heroes.table import ROUND, answer, close, recruiting, team
from threadmod.engine import Dice, TextFile, UnderWay
from threadmod.errors import Problem
from threadmod.paths import shipped
from threadmod.rulesets.heroes import RULES
from threadmod.rulesets.heroes.city import CRITERIA
from threadmod.rulesets.heroes.pool import suggested_tryout
from threadmod.rulesets.heroes.tables import HERO_COLUMNS, read_row
from threadmod.testing import Game

POSITION = (
    (shipped("examples") / "heroes-position.toml").read_text().replace("Quillon", "Ann").replace("Marzipan", "Bob")
)


def taken_over(kind, text=POSITION, dice=None, **options):
    options = {"position": TextFile("now.toml", text), "first_round": TextFile("round.toml", ROUND)} | options
    return Game(RULES, ["Ann", "Bob"], options, dice=dice, under_way=UnderWay(kind, 4, frozenset()))


@pytest.mark.parametrize("rewritten", [False, True])
def test_suggested_attendees_are_accepted_or_rewritten(rewritten):
    game = recruiting(suggest_tryouts=True)
    game.post("Ann", "tryout for power")
    assert not game.close()
    draft = game.questions[0].start_from
    picked = [line[2:].partition(" |")[0] for line in draft.splitlines() if line.startswith("*")]
    answer(game, draft.replace(picked[0], "Newcomer") if rewritten else None)
    assert game.close()
    assert [hero.name for hero in team(game).members[1:]] == ["Newcomer" if rewritten else picked[0], picked[1]]


def test_suggestions_never_run_out_of_names_or_pick_beyond_the_team():
    game = recruiting()
    city, own = game.state, game.state.teams[0]
    for number in range(8):
        for line in suggested_tryout(city, own, CRITERIA[number % 3], 8, 2, Dice("seed", number)).splitlines():
            hero = read_row(line.lstrip("* "), HERO_COLUMNS)
            city.check_new_name(hero.name)
            city.admit(hero)
            assert hero.fame <= own.fame or not line.startswith("*")
    assert len(city.pool) == 4 + 64


@pytest.mark.parametrize(
    ("after", "dice", "where"),
    [(3, [2, 1], None), (3, [1, 6], "rogues"), (3, [3], "pool"), (5, [], "pool"), (0, [], "pool")],
)
def test_a_hero_who_has_waited_may_drop_out(after, dice, where):
    game = taken_over("Opportunities", dice=dice, drop_out_after=after)
    close(game)
    found = [name for name in ("pool", "rogues") if "Lynxxx" in [hero.name for hero in getattr(game.state, name)]]
    assert found == [where] * bool(where)
    assert ("Gone from the pool" in game.public[-2]) == (where != "pool")


def test_a_typed_game_plays_on_to_a_reckoning_that_ranks_the_teams():
    game = taken_over("Missions", missions_per_player=6)
    assert "Fame 3." in game.public[0] and "in on it" not in game.public[0]
    game.post("Bob", "Everyone to the bank siege")
    close(game)
    answer(game, "fame: +2")
    close(game)
    assert "1. [b]Second Chances[/b] (Bob): fame 5, infamy 1, reputation +1\n2. [b]Night Shift" in game.public[-1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Tight"', '"Rich"', "now.toml: players.Ann.income: 'Rich'"),
        ("Warren = -1", "Narnia = -1", "players.Ann: reputation: 'Narnia'"),
        ('["Mulligan', '["Joshua Tree", "Mulligan', "players.Bob: members: Joshua Tree is not free"),
        ("{ Lynxxx", "{ Mulligan", "in_pool_since.Mulligan: Mulligan is not in the pool"),
    ],
)
def test_a_fault_in_the_position_names_its_key(old, new, message):
    with pytest.raises(Problem, match=message):
        taken_over("Recruitment", POSITION.replace(old, new))


def test_the_rules_post_follows_the_options():
    usual, plain = (Game(RULES, [], each).rules_post() for each in (RULES.customs("bay12"), {"missions_per_player": 4}))
    assert "waited 3 rounds" in usual and "Dropping out" not in plain and "once 4 missions" in plain


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3))
def test_a_game_with_the_customs_is_played_to_its_reckoning(seed):
    game = Game(RULES, ["Ann", "Bob", "Cy"], RULES.customs("bay12"), seed=str(seed))
    game.play_out()
    assert "the teams stand" in game.public[-1]


def test_the_last_report_does_not_count_past_the_total():
    game = taken_over("Missions", missions_per_player=5)
    game.post("Bob", "Everyone to the bank siege")
    close(game)
    answer(game, "fame: +2")
    close(game)
    assert "Missions played: 12.\n" in game.public[-2]
