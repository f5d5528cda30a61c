import pytest
import tomlkit

from tests.rig import Rig
from threadmod.clerk import closing
from threadmod.clerk.game import game_path
from threadmod.credentials import password_file
from threadmod.desk import setup
from threadmod.engine import Dice, TextFile, UnderWay
from threadmod.errors import Problem
from threadmod.files import write_private
from threadmod.orders import read
from threadmod.paths import shipped
from threadmod.practice.stage import PASSWORD
from threadmod.rulesets.card_table import RULES
from threadmod.testing import Game, check_grammar

CATALOGUE = TextFile("cards.csv", (shipped("examples") / "card-table-cards.csv").read_text())
POSITION = (shipped("examples") / "card-table-position.toml").read_text()
POSITION = POSITION.replace("Quillon", "Ann").replace("Marzipan", "Bob")
ASK = "ask"


def table(text=POSITION, **options):
    options = {"catalogue": CATALOGUE, "counters": {"life": 10}, **RULES.customs("bay12")} | options
    options["position"] = TextFile("now.toml", text)
    return Game(RULES, ["Ann", "Bob"], options, under_way=UnderWay("Turn", 4, frozenset()))


def life(game):
    return [seat.counters["life"] for seat in game.phase.state.seats.values()]


@pytest.fixture(scope="module")
def grammar():
    return table().phase.inbox.grammar_for(1)


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("I roll 2d6+1", "roll 2d6+1"),
        ("Rolling a d20 for the storm.", "roll 1d20"),
        ("roll two dice", "roll 2d6"),
        ("Roll 3 d8", "roll 3d8"),
        ("Play Windfall, then toss a coin", "play windfall; flip a coin"),
        ("Nice roll!", ""),
        ("I rolled a d6 earlier", ASK),
        ("Should I roll a d6?", ASK),
        ("Roll 500d6", ASK),
        ("roll for it", ASK),
        ("Ann takes 2 damage", "Ann loses 2 life"),
        ("I take three damage and end my turn", "Bob loses 3 life; end turn"),
        ("You lose 2 hp.", "Ann loses 2 life"),
        ("Play Windfall and gain 2 life", "play windfall; Bob gains 2 life"),
        ("Windfall deals 3 damage to Ann", "Ann loses 3 life"),
        ("I heal 2 damage", "Bob gains 2 life"),
        ("Ann -2 life", "Ann loses 2 life"),
        ("I'm at 8 life", "Bob is at 8 life"),
        ("Put two charge counters on Ann's Orchard Keeper", "Ann's orchard keeper gains 2 charge counters"),
        ("Orchard Keeper takes 1 damage", "orchard keeper gains 1 damage counters"),
        ("Take 2 damage!", ASK),
        ("Ann took 2 damage", ASK),
        ("If you block, you take 2 damage", ASK),
        ("Ann takes 2 damage unless she discards", ASK),
        ("I hit Ann for 2 damage", ASK),
        ("Ann takes damage", ASK),
        ("Such is life. Good luck Ann!", ""),
        ("Cast Salt, the Ferryman on Ann's Gull. Done.", "play salt the ferryman; end turn"),
        ("Your turn, Ann", "end turn"),
        ("Deal me a card", "draw 1"),
        ("Throw down Windfall", "play windfall"),
    ],
)
def test_reading(grammar, post, expected):
    reading = read(post, grammar)
    assert (ASK if reading.doubt else "; ".join(map(str, reading.orders))) == expected
    for orders in (reading.orders, *reading.guesses):
        assert read("; ".join(map(str, orders)), grammar).orders == orders


def test_rolls_are_judged_as_any_order_is(grammar):
    check_grammar(grammar, ["roll 2d6"], other="Cy")


def test_a_roll_comes_from_the_seed_and_is_shown_only_once_its_post_is_history():
    game = table()
    before = len(game.drafts)
    with game.trying():  # The post as it was before an edit.
        game.post("Bob", "roll a d20")
        assert game.phase.over and len(game.drafts) == before
    game.post("Bob", "Roll 2d6")
    assert game.phase.over and len(game.drafts) == before
    assert game.close()
    dice = Dice("seed", "Turn 4", "roll")
    first, second = dice.roll(6), dice.roll(6)
    assert f"Bob rolls 2d6: [b]{first + second}[/b] (the dice show {first} and {second})." in game.public[-1]
    assert game.plan.name == "Turn 4, part 2"


def test_a_change_is_applied_once_though_both_players_say_it():
    game = table()
    game.post("Bob", "Ann takes 2 damage")
    assert life(game) == [5, 10] and "life is now 5" in game.public[-1]
    game.post("Ann", "Ouch. I take 2 damage, I'm at 5 life")
    assert "as Bob did" in game.questions[0].text
    game.answer(game.questions[0], "skip")
    assert (life(game), game.questions) == ([5, 10], [])


def test_a_total_that_differs_from_the_table_is_asked_about():
    game = table()
    game.post("Ann", "I am at 9 life")
    assert life(game) == [7, 10]
    game.answer(game.questions[0], "yes")
    assert life(game) == [9, 10]


def test_a_counter_on_a_card_and_a_refused_post():
    game = table()
    game.post("Bob", "Orchard Keeper takes 2 damage")
    game.post("Bob", "Ann takes 1 damage. Play Fog Bank")
    assert "with damage 3" in game.standing() and life(game) == [7, 10]


@pytest.mark.parametrize(("mode", "questions"), [("ask", 1), ("ignore", 0)])
def test_the_moderator_can_keep_the_counters(mode, questions):
    game = table(counter_posts=mode, dice=False)
    game.post("Bob", "Ann takes 2 damage. Roll 2d6")
    assert (life(game), len(game.questions), game.phase.over) == ([7, 10], questions, False)


def test_a_game_goes_on_from_a_typed_position():
    game = table(POSITION.replace("true", "false"))
    assert "Bob to move" in game.public[-1] and "Windfall" not in game.public[-1]
    game.post("Bob", "Draw")
    assert game.close() and "Cider Press" in game.pms_to("Bob")[-1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Net Mender"', '"Zzyzx"', "now.toml: players.Ann: deck: No card is called 'Zzyzx'"),
        ('"Net Mender"', '"Gull"', "players.Ann: deck: Gull is a token"),
        ('to_move = "Bob"', 'to_move = "Zed"', "to_move: No player"),
        ('hand = ["Windfall"]', "", "players.Bob: lacks the required key `hand`"),
    ],
)
def test_a_fault_in_the_position_names_its_key(old, new, message):
    with pytest.raises(Problem, match=message):
        table(POSITION.replace(old, new))


def test_the_rules_post_follows_the_options():
    plain = Game(RULES, ["Ann"], {"catalogue": CATALOGUE, "smallest_deck": 12}, rules_post=True).public[0]
    assert "at least 12 cards" in plain and "Harbour Cat" in plain and "roll" not in plain
    assert "I roll 2d6" in table().rules_post()


@pytest.mark.long
def test_on_the_forum_an_edit_gives_no_second_roll(tmp_path):
    with Rig(tmp_path) as rig:
        rig.stage.member("Mod")
        write_private(password_file(rig.stage.state, "bay12", "Mod"), PASSWORD)
        topic = rig.board.start_topic("Mod", "Cards", "Welcome.")
        opening = rig.board.post(topic, "Mod", "Turn 4 is open.")
        rig.clock.sleep(60)
        rig.stage.member("Ann")
        settings = {"title": "Cards", "ruleset": "card-table", "site": "bay12", "thread": topic, "account": "Mod"}
        settings |= {"players": ["Ann", "Bob"], "under_way": {"phase": "turn 4", "post": opening.id}}
        path = game_path(rig.stage.state, "cards")
        rules = {"catalogue": "cards.csv", "position": "now.toml", "dice": True}
        write_private(path, tomlkit.dumps(settings | {"rules": rules}))
        write_private(path.with_name("now.toml"), POSITION)
        write_private(path.with_name("cards.csv"), CATALOGUE.text)
        post = rig.board.post(topic, rig.stage.member("Bob"), "I roll a d20")
        closing.start(game := setup.check_file(rig.desk, path), "seed")
        rig.game = game
        for wording in ("I roll 2d20", "Rolling a d100"):
            rig.wait(minutes=30)
            rig.send_all()
            rig.board.edit(post.id, wording)
        rig.wait(hours=12)
        rig.send_all()
        rolls = [line for each in rig.posted for line in each.bbcode.splitlines() if "Bob rolls" in line]
        assert rolls == [f"Bob rolls 1d20: [b]{Dice('seed', 'Turn 4', 'roll').roll(20)}[/b]."]
        rig.rule("count")
        rig.send_all()
        assert "The table 4.2.1" in rig.posted[-1].bbcode
