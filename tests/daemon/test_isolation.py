"""One fault stays in one place, and mending it undoes it."""

import pytest

from tests.daemon.town import day_one, living, night_one
from threadmod.clerk.game import Game
from threadmod.desk import review
from threadmod.forums.errors import Unavailable
from threadmod.forums.smf.forum import Smf
from threadmod.practice.faults import Fault
from threadmod.store import accounts, backup, evidence, games, intray


def is_read(game, entry, kind="post"):
    return evidence.latest(game.db, game.name, f"{kind} {entry.id}") is not None


@pytest.mark.long
def test_a_slip_in_a_game_file_leaves_the_last_good_one_until_it_is_mended(rig):
    path = day_one(rig).game.file.path
    sound = path.read_text()
    for slip in (
        'templates = "~templates"',
        'templates = "tempaltes"',
        'templates = "a\\u0000b"',
        f"chats.mafia = {'9' * 20}",
        f'chats.mafia = "{"9" * 5000}"',
    ):
        path.write_text(f"{slip}\n{sound}")
        post = rig.post("Ann", "Hello")
        rig.poll()
        assert is_read(rig.game, post) and "last good one" in rig.notes[0], slip
    path.write_text(sound)
    rig.poll()
    assert rig.notes == []


@pytest.mark.long
def test_a_fault_is_mended_by_making_the_folder_that_was_named(rig):
    path = day_one(rig).game.file.path
    path.write_text(f'templates = "mine"\n{path.read_text()}')
    rig.poll()
    (path.parent / "mine").mkdir()
    rig.poll()
    assert rig.notes == [] and rig.desk.game().settings.templates == "mine"


@pytest.mark.long
def test_a_wrong_chat_is_forgotten_with_what_was_read_in_it(rig):
    path = night_one(rig).game.file.path
    sound, other = path.read_text(), rig.board.start_topic("Cy", "Another game", "Hello")
    rig.board.post(other, "Cy", "Kill Dee")
    for topic in (9999, other):
        path.write_text(f"chats.mafia = {topic}\n{sound}")
        rig.poll()
        assert bool(rig.game.record.trouble) == (topic == 9999)
    assert any("Dee" in "".join(seen.readings) for seen in evidence.with_readings(rig.desk.db, "game"))
    path.write_text(sound)
    rig.poll()
    rig.pass_the_deadline()
    assert len(games.topics(rig.desk.db, "game")) == 1 and rig.game.phase.plan.name == "Day 2"
    rig.send_all()
    assert 3 in rig.game.phase.living


def close_the_night_on_a_wrong_chat(rig, path):
    """Returns the game file's sound text."""
    sound, other = path.read_text(), rig.board.start_topic("Cy", "Another game", "Hello")
    rig.board.post(other, "Cy", "Kill Dee")
    path.write_text(f"chats.mafia = {other}\n{sound}")
    rig.poll()
    rig.pass_the_deadline()
    assert rig.game.phase.plan.name == "Day 2" and any("Dee" in draft.subject + draft.body for draft in rig.drafts)
    return sound


@pytest.mark.long
@pytest.mark.parametrize(("announced", "restored"), [(False, False), (False, True), (True, False)])
def test_correcting_a_chat_takes_back_a_closing_until_it_is_announced(rig, announced, restored):
    path = night_one(rig).game.file.path
    if restored:
        backup.mark_restored(rig.desk.db, "game")
        rig.rule("resume")
    sound = close_the_night_on_a_wrong_chat(rig, path)
    if announced:
        rig.send_all()
    path.write_text(sound)
    rig.poll()
    rig.send_all()
    assert rig.game.phase.plan.name == "Day 2" and (3 in rig.game.phase.living) != announced


@pytest.mark.long
def test_a_night_that_closed_on_a_wrong_chat_is_closed_again_on_the_right_one(rig):
    path = night_one(rig).game.file.path
    right = rig.board.start_topic("Cy", "Our chat", "Hello")
    rig.board.post(right, "Cy", "Kill Bob")
    sound = close_the_night_on_a_wrong_chat(rig, path)
    path.write_text(f"chats.mafia = {right}\n{sound}")
    rig.poll()
    rig.send_all()
    assert {1, 3} & {*rig.game.phase.living} == {3}


def close_the_night_without_its_chat(rig, slip, said="Kill Bob"):
    """`slip` is the game file's line, given the right topic and an empty one. Then the file is corrected."""
    path = night_one(rig).game.file.path
    sound, right, empty = path.read_text(), *(rig.board.start_topic("Mod", title, "Hello") for title in "AB")
    path.write_text(f"{slip.format(right=right, empty=empty)}\n{sound}")
    rig.board.post(right, "Cy", said)
    rig.pass_the_deadline()
    assert rig.game.phase.plan.name == "Day 2"
    return lambda topic=right: path.write_text(f"chats.Mafia = {topic}\n{sound}")


@pytest.mark.long
@pytest.mark.parametrize("slip", ["chats.Mafia = {empty}", "chats.Mafai = {right}", ""])
def test_a_night_that_missed_its_chat_is_closed_again_before_its_approved_flip_goes_out(rig, slip):
    correct = close_the_night_without_its_chat(rig, slip)
    review.approve_all(rig.desk, None)
    correct()
    rig.daemon.tick()
    rig.send_all()
    assert rig.game.phase.plan.name == "Day 2" and "Bob" not in living(rig)
    assert [post.subject for post in rig.posted].count("Day 2") == 1


@pytest.mark.long
def test_a_chat_with_only_talk_in_it_leaves_the_closing_alone(rig):
    correct = close_the_night_without_its_chat(rig, "", said="Nice weather.")
    before = rig.drafts
    correct()
    rig.poll()
    assert rig.drafts == before


@pytest.mark.long
@pytest.mark.parametrize("reopens", [True, False])
def test_the_moderator_is_told_what_an_announced_night_missed(rig, reopens):
    correct = close_the_night_without_its_chat(rig, "chats.Mafia = {empty}")
    rig.send_all()
    correct()
    rig.poll()
    [note] = [each for each in rig.notes if "Night 1 closed without" in each]
    assert "Kill Bob" in note and "rule reopen" in note and "Bob" in living(rig)
    if reopens:
        rig.rule("reopen")
        rig.rule("resume")
    else:
        correct(rig.board.start_topic("Mod", "It was not that one either", "Hello"))
    rig.send_all()
    assert note not in rig.notes and ("Bob" in living(rig)) != reopens


@pytest.mark.long
def test_a_broken_template_stops_its_game_alone_and_not_a_pause(rig):
    (rig.folder / "own/daynight").mkdir(parents=True)
    first = day_one(rig, templates="own", counts={"every_posts": 1}).game
    rig.restart()
    template = rig.folder / "own/daynight/count.j2"
    template.write_text("{{ 1 / 0 }}")
    rig.vote("Ann", "Bob")
    second = rig.start("second")
    post = rig.post("Ann", "Hello")
    rig.poll()
    assert "count.j2" in first.record.trouble and is_read(second, post) and rig.drafts
    rig.game = first
    assert "Paused" in rig.rule("pause")
    template.unlink()
    rig.rule("resume")
    rig.poll()
    assert first.record.trouble is None


@pytest.mark.long
def test_a_game_that_cannot_be_loaded_loses_no_pm_to_the_other(rig, monkeypatch):
    first, load = night_one(rig).game, Game.load
    rig.start("second", players=["Hal", "Ida", "Jo", "Kit", "Lu"])
    with monkeypatch.context() as patch:
        patch.setattr(Game, "load", lambda db, clock, name: 1 / 0 if name == "game" else load(db, clock, name))
        rig.restart()
        order = rig.pm("Ann", "Investigate Cy")
        rig.poll()
        assert "ZeroDivisionError" in first.record.trouble and rig.daemon.served == {"game": False, "second": True}
    rig.poll()
    assert is_read(first, order, "PM") and first.record.trouble is None


@pytest.mark.long
def test_a_thread_that_cannot_be_read_stops_its_game_alone(rig, monkeypatch):
    first, read = day_one(rig).game, Smf.read_thread
    second = rig.start("second")

    def failing(forum, topic, since=None):
        if topic == first.topic:
            raise Unavailable("the page is laid out in an unknown way")
        return read(forum, topic, since)

    monkeypatch.setattr(Smf, "read_thread", failing)
    post = rig.post("Ann", "Hello")
    rig.poll()
    assert "unknown way" in first.record.trouble and is_read(second, post)
    assert accounts.get(rig.desk.db, "bay12", "Mod").failure is None


@pytest.mark.long
def test_an_account_stopped_at_a_wrong_address_is_tried_at_the_corrected_one(rig):
    day_one(rig)
    profile = rig.stage.state / "sites/bay12.toml"
    sound = profile.read_text()
    profile.write_text(sound.replace("127.0.0.1", "localhost"))
    rig.forum.faults.queue(Fault.CHALLENGE)
    rig.poll()
    assert "is stopped" in rig.notes[0]
    profile.write_text(sound)
    rig.poll()
    assert rig.notes == []


@pytest.mark.long
def test_a_mistyped_account_loses_no_pm_to_the_other_game(rig):
    first = night_one(rig).game
    rig.start("second", players=["Hal", "Ida", "Jo", "Kit", "Lu"])
    sound = first.file.path.read_text()
    first.file.path.write_text(sound.replace('"Mod"', '"Modd"'))
    order = rig.pm("Ann", "Investigate Cy")
    rig.poll()
    assert not is_read(first, order, "PM") and intray.open_note_text(first.db, "game", "site")
    first.file.path.write_text(sound)
    rig.daemon.tick()
    assert not intray.open_note_text(first.db, "game", "site")
    rig.poll()
    assert is_read(first, order, "PM")


@pytest.mark.long
def test_a_chat_that_cannot_be_read_is_named_with_its_key(rig):
    path = day_one(rig).game.file.path
    path.write_text(f"chats.Mafia = 9999\n{path.read_text()}")
    rig.poll()
    trouble = rig.game.record.trouble
    assert "Topic 9999 cannot be read" in trouble and "[chats]" in trouble and "by-hand" not in trouble


@pytest.mark.long
def test_a_game_file_that_is_moved_away_is_missed_until_it_is_back(rig):
    path = day_one(rig).game.file.path
    moved, post = path.rename(path.with_stem("renamed")), rig.post("Ann", "Hello")
    rig.poll()
    assert is_read(rig.game, post) and "is missing" in rig.notes[0]
    moved.rename(path)
    rig.poll()
    assert rig.notes == []
