import pytest

from tests.daemon.town import day_one, drafts, hammer, night_one
from threadmod.desk import review
from threadmod.store import evidence


def test_a_strangers_pm_is_reported_and_not_stored(either_site):
    rig = day_one(either_site)
    rig.pm("Stranger", "my own affairs", subject="a private matter")
    rig.poll()
    assert any("Stranger, who is not playing" in note for note in rig.notes)
    stored = rig.desk.db.path.read_bytes()
    assert b"my own affairs" not in stored
    assert b"a private matter" not in stored


def two_nights(rig):
    return night_one(rig, name="one", title="Mafia 1").game, night_one(rig, name="twelve", title="Mafia 12").game


def readings(game, message):
    seen = evidence.latest(game.db, game.name, f"PM {message.id}")
    return seen.readings if seen else ()


@pytest.mark.long
def test_a_reply_goes_to_the_game_in_its_subject(rig):
    one, twelve = two_nights(rig)
    message = rig.pm("Ann", "check Cy", subject="Re: Mafia 12: Your role")
    rig.poll()
    assert readings(twelve, message)
    assert not readings(one, message)


@pytest.mark.long
def test_a_pm_that_fits_two_games_is_asked_about_once(rig):
    one, twelve = two_nights(rig)
    message = rig.pm("Ann", "check Cy")
    rig.poll()
    assert not readings(one, message) and not readings(twelve, message)
    review.answer(rig.desk, rig.questions[-1].serial, "Mafia 1")
    rig.poll()
    assert not rig.questions
    assert readings(one, message)
    assert not readings(twelve, message)


@pytest.mark.long
def test_receipts_can_be_turned_off(rig):
    night_one(rig, notices={"receipts": False}).pm("Ann", "check Cy")
    rig.poll()
    assert not drafts(rig, "receipt")


@pytest.mark.long
def test_role_pms_wait_out_the_hourly_limit_ahead_of_receipts(rig):
    first = night_one(rig, name="first", review={"default": "auto"}).game
    players = [f"Player {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"]
    rig.start("big", players=players, review={"default": "auto"})
    rig.poll()
    rig.board.send_pm("Ann", first.settings.account, "Action", "check Cy")
    for _ in range(6):
        rig.wait(minutes=40)
    subjects = [each.subject for each in rig.board.member("Mod").sent]
    assert subjects.count("Big: Your role") == len(players)
    assert "Big: Your role" not in subjects[subjects.index("First: Night 1 order") :]


@pytest.mark.long
def test_a_question_holds_the_day_and_its_answer_can_be_remembered(rig):
    day_one(rig)
    hammer(rig, "Gus", ["Ann", "Bob", "Eve"])
    rig.post("Fay", "[color=red]Vote: the gardener[/color]")
    rig.pass_the_deadline()
    (item,) = rig.questions
    assert item.source.author == "Fay"
    review.answer(rig.desk, item.serial, "Gus", remember=True)
    rig.send_all()
    assert any("That is the hammer" in post.bbcode for post in rig.posted)
    assert rig.game.roster.find("the gardener") == rig.game.roster.find("Gus")
