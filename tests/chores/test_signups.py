import pytest
from click.testing import CliRunner

from tests.chores.village import NO_COUNTS, notes
from threadmod.clerk.chores.wishes import read_wish
from threadmod.cli.new import new
from threadmod.desk import review, setup
from threadmod.desk.history import secrets_of
from threadmod.reading.markup import read_bbcode


def open_signups(rig, places=5, **settings):
    rig.start(**({"players": [], "signups": {"players": places}} | NO_COUNTS | settings))


@pytest.mark.long
def test_ins_outs_and_reserves_become_the_player_list(bay12):
    open_signups(bay12, players=["Ann"], opening_post={"keep_current": True})
    for author, words in (
        ("Bob", "[b]In[/b]!"),
        ("Cy", "/in"),
        ("Watcher", "[quote]/in[/quote] Posting to watch."),
        ("Dee", "Count me in."),
        ("Eve", "Maybe in, if it starts after Friday."),
        ("Fay", "I'm in"),
        ("Gus", "/in"),
        ("Hal", "In as a replacement."),
        ("Cy", "Sorry, out."),
    ):
        bay12.post(author, words)
    bay12.send_all()
    assert secrets_of(bay12.game) == ["In: Ann, Bob, Dee, Fay, Gus.", "Reserves: Hal."]
    assert "5. Gus" in bay12.board.posts(bay12.game.topic)[0].bbcode
    assert notes(bay12, "Sign-ups are full")
    bay12.rule("end")
    bay12.poll()
    [question] = bay12.questions
    assert (question.question.text, bay12.game.takes_signups) == ("Is Eve signing up?", True)
    review.answer(bay12.desk, question.serial, "In")
    bay12.send_all()

    assert not notes(bay12, "Sign-ups are full")
    roster = bay12.game.roster
    assert [roster.name(slot) for slot in roster.slots] == ["Ann", "Bob", "Dee", "Eve", "Fay"]
    assert (len(bay12.inbox("Eve")), bay12.inbox("Gus"), bay12.inbox("Cy")) == (1, [], [])
    for slot in roster.slots:
        bay12.pm(roster.name(slot), "Confirm")
    bay12.send_all()
    assert bay12.game.phase.plan.name == "Day 1"
    assert not notes(bay12, "not counted")
    for _ in range(2):
        bay12.wait(hours=25)
    bay12.send_all()
    bay12.rule("deadline", "+48h")
    bay12.wait(hours=25)
    assert "Reserves: Gus, Hal." in next(each for each in bay12.drafts if each.subject == "Replacement wanted").remarks


@pytest.mark.long
def test_sign_ups_stay_open_until_the_rules_can_be_played(mafiascum):
    open_signups(mafiascum, rules={"roles": ["Goon", "Cop", "Doctor", "Vanilla"]})
    mafiascum.post("Ann", "/in")
    mafiascum.poll()
    mafiascum.rule("end")
    mafiascum.poll()
    assert notes(mafiascum, "cannot start with 1 players")
    for name in ("Bob", "Cy", "Dee"):
        mafiascum.post(name, "/in")
    mafiascum.poll()
    mafiascum.rule("in", mafiascum.stage.member("Eve"))
    mafiascum.rule("out", "bob")
    mafiascum.rule("end")
    mafiascum.send_all()
    assert [len(mafiascum.inbox(name)) for name in ("Ann", "Bob", "Cy", "Dee", "Eve")] == [1, 0, 1, 1, 1]


def test_new_writes_a_game_file_that_waits_for_its_players(bay12):
    options = ["--site", "bay12", "--title", "Mill", "--account", "Mod", "--signups", "9"]
    result = CliRunner().invoke(new, ["1", *options, "--state", str(bay12.stage.state)])
    assert result.exit_code == 0, result.output
    game = setup.check_file(bay12.desk, bay12.stage.state / "games" / "mill.toml")
    assert (game.settings.signups.players, game.settings.players) == (9, ())


@pytest.mark.parametrize(
    ("post", "reading"),
    [
        ("In.", ("in", True)),
        ("Looks fun, in!", ("in", True)),
        ("I suppose I shall go [b]in[/b] on this one", ("in", True)),
        ("/pre-in", ("in", True)),
        ("In for this one", ("in", True)),
        ("Sign me up", ("in", True)),
        ("/in for Bob", ("in", False)),
        ("Can I join?", ("in", False)),
        ("I'm not in", ("in", False)),
        ("/in if the days are long", ("in", False)),
        ("/in. Actually, never mind.", ("in", False)),
        ("Type /in to join", ("in", False)),
        ("/in, this looks like fun! I haven't played in years.", ("in", True)),
        ("/in this looks fun", ("in", True)),
        ("/out", ("out", True)),
        ("I have to drop out, sorry", ("out", True)),
        ("/in to spectate", ("out", True)),
        ("/in as a replacement", ("reserve", True)),
        ("Put me down as a reserve", ("reserve", True)),
        ("In the last game I was out on Day 1.", None),
        ("[s]In[/s]", None),
        ("See https://example.test/in/out for the rules", None),
    ],
)
def test_a_wish_is_read_in_the_players_own_words(post, reading):
    assert read_wish(read_bbcode(post)) == reading
