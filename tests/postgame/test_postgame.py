import io
import random
import re

import msgspec
import pytest
from click.testing import CliRunner
from PIL import Image

from tests.postgame.tables import EXAMPLES, day_one, day_two, hammer, play_example
from tests.rig import PLAYERS, Rig
from threadmod.clerk import postgame
from threadmod.cli import threadmod
from threadmod.drafting.escaping import defuse_smileys, escape, visible
from threadmod.drafting.preview import decode_entities
from threadmod.drafting.splitting import split
from threadmod.engine import Dice
from threadmod.engine.dice import seed_hash
from threadmod.errors import Problem
from threadmod.fairness import proof, setups
from threadmod.reading.markup import read_bbcode

HASH = r"hash: ([0-9a-f]{64})"


def sealed(game):
    return re.findall(HASH, game.press.render(postgame.commitment(game)))


def posts_of(game):
    return [game.press.render(event) for event in postgame.events(game).values()]


def verify(text, hashes):
    options = [word for each in hashes for word in ("--hash", each)]
    return CliRunner().invoke(threadmod, ["verify", *options], input=text, catch_exceptions=False).output


class Finished:
    """What a player finds in the thread."""

    def __init__(self, rig):
        self.game = rig.game
        self.hashes = [each for post in rig.posted for each in re.findall(HASH, post.bbcode)]
        self.posts = [post.bbcode for post in rig.posted if "Post-game" in post.subject]
        self.text = "\n".join(self.posts)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("finished")) as rig:
        day_two(rig, roles=["Cop", "Doctor", "Goon", "Tracker"])
        hammer(rig, "Cy", ["Ann", "Bob", "Cy", "Eve", "Fay"])
        rig.send_all()
        yield Finished(rig)


def test_it_tells_the_roles_the_nights_and_the_votes(finished):
    story, votes, roles = finished.posts
    assert "Dealt to Cy: Mafia Goon" in roles
    assert re.search(r"Night 1\].*checks .*Sent to .* Town", story, re.DOTALL)
    assert re.search(r"Day 1\]#\d+: .+ votes \[b\]", votes)
    chart = Image.open(io.BytesIO(postgame.events(finished.game)["votes"].image.png))
    assert chart.format == "PNG" and len(chart.getcolors(1 << 24)) > 10


@pytest.mark.parametrize(
    "copied", [str, lambda text: read_bbcode(text).plain, lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n ")]
)
def test_a_player_verifies_it_from_the_page_or_the_bbcode(finished, copied):
    output = verify(copied(finished.text), [each.upper() for each in reversed(finished.hashes)])
    assert "The deal follows" in output and output.endswith("Verified.\n")


def swap_two_roles(text):
    return text.replace("Tracker", "\0").replace("Doctor", "Tracker").replace("\0", "Doctor")


def reseat_the_players(text):
    """The forger also rewrites the set-up, so that the false deal does follow from the seed."""
    setup = setups.decoded("".join(re.findall(r"Set-up code: (\S+)", text)))
    forged = msgspec.structs.replace(setup, players=setup.players[::-1])
    lines = [*proof.deal_lines(setups.deal(forged, "seed")), *proof.setup_lines(setups.encoded(forged))]
    return "\n".join([re.sub(r"(Dealt to|Set-up code).*", "", text), *lines])


@pytest.mark.parametrize(
    ("tamper", "complaint"),
    [
        (lambda text: text.replace("Seed: seed", "Seed: seeds"), "seed is not the one"),
        (swap_two_roles, "does not follow from the seed"),
        (reseat_the_players, "set-up is not the one"),
        (lambda text: re.sub(r"Dealt to Ann.*", "", text), "leaves out “Dealt to Ann"),
        (lambda text: re.sub(r"(Dealt to|Set-up code).*", "", text), "has no set-up"),
        (lambda text: re.sub(r"d4 (\d)", lambda die: f"d4 {int(die[1]) % 4 + 1}", text), "but the seed rolls"),
        (lambda text: re.sub(r" d2 \d", "", text), "not its total"),
        (lambda text: text.replace("d4 ", "d0 "), "has no sides"),
        (lambda text: text.replace("d4 ", "d4 x"), "cannot be read"),
        (lambda text: "", "needs one line"),
    ],
)
def test_a_tampered_post_fails(finished, tamper, complaint):
    with pytest.raises(Problem, match=complaint):
        verify(tamper(finished.text), finished.hashes)


def test_both_hashes_are_needed_and_must_look_like_hashes(finished):
    with pytest.raises(Problem, match="Give both"):
        verify(finished.text, finished.hashes[:1])
    with pytest.raises(Problem, match="64 characters"):
        verify(finished.text, ["abc"])


@pytest.mark.parametrize("site", ["bay12", pytest.param("mafiascum", marks=pytest.mark.long)])
def test_odd_names_a_replacement_and_a_changed_game_file_still_verify(tmp_path, site):
    with Rig(tmp_path, site) as rig:
        day_one(rig, {"intro": "A long tale."}, players=[*PLAYERS[:-1], "[b]Zoë :) www.x"])
        hashes = sealed(rig.game)
        rig.rule("replace", "Ann", rig.stage.member("Hal"))
        rig.game.file.path.write_text(rig.game.file.path.read_text().replace('"Doctor"', '"Tracker"'))
        hammer(rig, "Cy", ["Hal", *PLAYERS[1:]])
        text = "\n".join(posts_of(rig.desk.game()))
    assert "[b]Hal[/b] (in Ann's place): Town Cop" in text
    output = verify(text, hashes)
    assert "Dealt to [b]Zoë :) www.x: Vanilla Townie" in output
    assert 'Bob = "Doctor"' in output and "A long tale" not in output


@pytest.mark.long
def test_a_player_who_changed_their_name_is_not_called_a_replacement(rig):
    day_one(rig)
    rig.post("Ann", "Hello.")
    rig.poll()
    rig.board.rename("Ann", "Annabel")
    hammer(rig, "Cy", ["Annabel", *PLAYERS[1:]])
    assert "[b]Annabel[/b] (then called Ann): Town Cop" in posts_of(rig.desk.game())[-1]


def test_the_hashes_are_all_that_the_first_post_knows(tmp_path):
    with Rig(tmp_path) as rig:
        games = [rig.start(name, seed=f"secret {name}") for name in ("one", "two")]
        one, two = (game.press.render(postgame.commitment(game)) for game in games)
    assert one != two and re.sub("[0-9a-f]{64}", "", one) == re.sub("[0-9a-f]{64}", "", two)


def test_a_name_in_a_key_is_written_as_it_is():
    dice = Dice("seed", "Turn 1, part 2", "the Library of Zoë O'Hara, no. 1")
    dice.roll(6)
    assert proof.dice_lines(dice.draws)[0].startswith("Dice for Turn 1, part 2: the Library of Zoë O'Hara, no. 1/1 d6")


def test_five_thousand_dice_under_any_names_fit_three_posts_and_read_back():
    chance, dice = random.Random(1), Dice("seed")
    names = ["combat", "casualty", "contents", "a; b: c", "é  8)", "d6 1", "50%", ""]
    while len(dice.draws) < 5000:
        named = dice.of(f"Turn {len(dice.draws) // 200}", chance.choice(names), f"F{chance.randrange(20)}")
        sides = chance.choice([4, 6, 20, 100])
        for _ in range(chance.choice([1, 1, 1, 2, 2, 3, 6] * 9 + [90])):
            named.roll(sides)
    lines = "\n".join(proof.dice_lines(dice.draws))
    parts = split(f"Seed: seed\n[spoiler=Dice]{lines}[/spoiler]", 20_000)
    assert 1 < len(parts) <= 3
    assert proof.check("\n".join(parts), [seed_hash("seed")]).dice == len(dice.draws)


@pytest.mark.long
@pytest.mark.parametrize("ruleset", EXAMPLES)
def test_every_example_ends_in_a_short_post_game_that_verifies(tmp_path, ruleset):
    with Rig(tmp_path) as rig:
        play_example(rig, ruleset)
        game = Finished(rig)
    assert verify(game.text, game.hashes).endswith("Verified.\n")
    assert len(game.posts) <= 5


@pytest.mark.long
@pytest.mark.parametrize(
    ("ruleset", "told", "restated"),
    [
        ("cards", "for surviving", "Your board"),
        ("card-table", "Quillon plays Windfall.", "Cards left in your deck"),
        ("karma", "The check on", "to spend tonight"),
    ],
)
def test_the_story_leaves_out_pms_that_only_restate_what_a_player_holds(tmp_path, ruleset, told, restated):
    with Rig(tmp_path) as rig:
        game = play_example(rig, ruleset)
        story = game.press.render(postgame.events(game)["story"])
    assert told in story and restated not in story and ", part 2" not in story


@pytest.mark.long
def test_a_result_is_told_once_though_a_replacement_was_sent_a_copy(rig):
    day_two(rig)
    rig.rule("replace", "Ann", rig.stage.member("Hal"))
    hammer(rig, "Cy", ["Hal", "Bob", "Cy", "Eve", "Fay"])
    assert posts_of(rig.desk.game())[0].count("[i]Sent") == 1


@pytest.mark.parametrize("method", ["entities", "zero-width"])
def test_brackets_and_curly_quotes_in_a_key_are_not_percent_escaped(method):
    def posted(name):
        dice = Dice("seed", "Turn 1", name)
        dice.roll(6)
        return defuse_smileys(escape("\n".join(["Seed: seed", *proof.dice_lines(dice.draws)]), method), method)

    text = posted("Isa “the Red” O’Hara [b] (no. 8) & Co!")
    assert "%" not in text and "[b]" not in text and proof.check(text, [seed_hash("seed")]).dice == 1
    assert proof.check(visible(decode_entities(posted("[/Quote] &copy"))), [seed_hash("seed")]).dice == 1
