import os
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest
from click.testing import CliRunner

from tests.daemon.town import day_one, hammer
from tests.rig import PLAYERS, ROLES
from threadmod.clerk.chores import opening_post
from threadmod.cli import threadmod
from threadmod.desk import backup, review, undo
from threadmod.desk.desk import Desk
from threadmod.engine import Roster
from threadmod.errors import Problem
from threadmod.store import evidence, games, outbox
from threadmod.store.database import FILE_NAME


def back_up(rig):
    backup.back_up(rig.desk, rig.folder / "copy.backup")
    return rig.folder / "copy.backup"


def restore(rig, file):
    return backup.restore(rig.stage.state, file, rig.clock)


def resume(rig):
    rig.poll()
    rig.rule("resume")
    rig.send_all()


def story(rig):
    return [(phase.plan.name, phase.opening_post, phase.due) for phase in games.phases(rig.desk.db, "game")[1:]]


def play_to_day_two(rig):
    hammer(rig, "Gus")
    rig.send_all()
    rig.pm("Ann", "check Dee")
    rig.send_all()
    rig.pm("Ann", "no, check Cy")
    rig.pm("Cy", "kill Dee")
    rig.send_all()
    rig.pass_the_deadline()
    rig.send_all()
    assert rig.game.phase.plan.name == "Day 2"


@pytest.mark.long
def test_phases_played_since_the_backup_are_caught_up_with_and_nothing_is_resent(either_site):
    rig = day_one(either_site)
    file = back_up(rig)
    play_to_day_two(rig)
    before, sent = story(rig), len(rig.board.log)

    restore(rig, file)
    rig.wait(hours=1)
    assert rig.game.record.paused
    assert rig.game.phase.plan.name == "Day 1"
    resume(rig)
    assert (story(rig), len(rig.board.log), rig.drafts) == (before, sent, [])

    hammer(rig, "Cy", ["Ann", "Bob", "Eve"])
    rig.send_all()
    assert [post.subject for post in rig.posted].count("Game over") == 1


@pytest.mark.long
def test_drafts_that_were_half_sent_are_finished(either_site):
    rig = either_site
    rig.start()
    for draft in rig.drafts[:3]:
        review.approve(rig.desk, draft.serial)
    file = back_up(rig)
    rig.poll()

    restore(rig, file)
    resume(rig)
    assert [len(rig.inbox(name)) for name in PLAYERS] == [1] * len(PLAYERS)
    assert [post.subject for post in rig.posted].count("Role PMs are out") == 1


@pytest.mark.long
def test_nothing_goes_out_until_the_forum_has_been_read(rig):
    rig.start()
    review.approve_all(rig.desk, None)
    file = back_up(rig)
    rig.poll()
    sent = len(rig.board.log)
    restore(rig, file)
    rig.rule("resume")
    rig.daemon.tick()
    rig.wait(minutes=10)
    assert len(rig.board.log) == sent
    assert not outbox.pending(rig.desk.db, "game")


@pytest.mark.long
def test_a_ruling_lost_with_the_other_copy_becomes_a_question_not_a_second_flip(rig):
    day_one(rig, review={"default": "auto"})
    file = back_up(rig)
    rig.vote("Ann", "Gus")
    rig.poll()
    rig.rule("end")
    rig.send_all()
    rig.pm("Cy", "kill Dee")
    sent = len(rig.board.log)

    restore(rig, file)
    resume(rig)
    rig.pass_the_deadline()
    assert len(rig.board.log) == sent
    refusal, flip = rig.drafts  # To this copy, Cy's kill came by day.
    assert (flip.subject, flip.status) == ("Night 1", "unknown")
    assert "still in this phase" in refusal.warnings[0]
    assert "Day 1 ended sooner" in "".join(rig.notes)

    rig.rule("reopen")
    rig.rule("deadline", f"{rig.posted[-1].time:%Y-%m-%d %H:%M}")
    resume(rig)
    review.mark_sent(rig.desk, rig.drafts[0].serial)
    rig.poll()
    assert len(rig.board.log) == sent
    assert "Dee" in rig.drafts[0].body.partition("Day 2")[0]


@pytest.mark.long
def test_a_count_is_not_posted_again_under_the_same_number(rig):
    day_one(rig, counts={"every_posts": 1})
    file = back_up(rig)
    for voter in ("Ann", "Bob"):
        rig.vote(voter, "Gus")
        rig.send_all()
    restore(rig, file)
    resume(rig)
    rig.vote("Cy", "Ann")
    rig.send_all()
    counts = [post.subject for post in rig.posted if "Count" in post.subject]
    assert counts == ["Vote Count 1.1", "Vote Count 1.2", "Vote Count 1.3"]


def test_a_restore_waits_for_the_daemons_round(rig):
    rig.start()
    file = back_up(rig)
    restoring = threading.Thread(target=restore, args=(rig, file))
    paused_meanwhile = []

    def meanwhile(_):
        if not paused_meanwhile:
            restoring.start()
            restoring.join(0.2)
        paused_meanwhile.append(rig.game.record.paused)

    rig.forum.faults.before = meanwhile
    rig.poll()
    restoring.join()
    assert not any(paused_meanwhile)
    assert rig.game.record.paused


def test_a_game_started_since_is_left_alone_and_what_is_replaced_is_kept(rig):
    rig.start()
    file = back_up(rig)
    rig.start("other")
    names, kept = restore(rig, file)
    assert names == ["game"]
    assert not games.get(rig.desk.db, "other").paused
    assert restore(rig, kept)[0] == ["game", "other"]


def test_a_new_machine_gets_the_games_but_no_password(rig, tmp_path):
    rig.start()
    run = CliRunner().invoke
    assert run(threadmod, ["backup", str(tmp_path), "--state", str(rig.stage.state)]).exit_code == 0
    (file,) = tmp_path.glob("*.backup")
    assert "paused: game" in run(threadmod, ["restore", str(file), "--state", str(tmp_path / "new")]).output
    with Desk(tmp_path / "new") as desk:
        assert desk.game().file.path.read_text() == rig.game.file.path.read_text()
        assert desk.game().phase == rig.game.phase
    assert b"practice" not in file.read_bytes()


def test_a_damaged_database_is_set_aside(rig, tmp_path):
    rig.start()
    file, state = back_up(rig), tmp_path / "broken"
    state.mkdir()
    (state / FILE_NAME).write_bytes(b"rubbish" * 1000)
    names, kept = backup.restore(state, file, rig.clock)
    assert (names, kept.read_bytes()[:7]) == (["game"], b"rubbish")


@pytest.mark.long
@pytest.mark.parametrize("damaged", [False, True])
def test_a_file_edited_since_the_backup_is_kept_and_named(rig, tmp_path, damaged):
    rig.start()
    file, state = back_up(rig), tmp_path / "other"
    backup.restore(state, file, rig.clock)
    path = state / "games/game.toml"
    old = path.read_text()
    path.write_text(f"{old}# An evening's work.\n")
    if damaged:
        (state / FILE_NAME).write_bytes(b"rubbish" * 1000)
    told = CliRunner().invoke(threadmod, ["restore", str(file), "--state", str(state)]).output
    (kept,) = state.glob("before-restore-*/**/*.toml")
    assert path.read_text() == old and "An evening's work" in kept.read_text()
    assert f"{path} is as it was in the backup" in told and str(kept) in told


@pytest.mark.long
def test_the_file_of_a_game_that_the_backup_had_not_started_is_left_alone(rig):
    rig.start()
    planned = rig.stage.state / "games/next.toml"
    planned.write_text("# A sketch.")
    file = back_up(rig)
    planned.write_text("# Finished.")
    restore(rig, file)
    assert planned.read_text() == "# Finished."
    planned.unlink()
    restore(rig, file)
    assert planned.read_text() == "# A sketch."


@pytest.mark.long
def test_a_game_that_was_stuck_in_the_backup_is_not_called_stuck_once_mended(rig):
    path = day_one(rig).game.file.path
    sound = path.read_text()
    path.write_text(f"chats.Mafia = 9999\n{sound}")
    rig.poll()
    assert "is stuck" in rig.notes[0]
    restore(rig, back_up(rig))
    path.write_text(sound)
    resume(rig)
    assert rig.notes == []


def cut_short(file):
    file.write_bytes(file.read_bytes()[:30_000])


def changed_by(sql):
    def change(file):
        with closing(sqlite3.connect(file, isolation_level=None)) as connection:
            connection.execute(sql)

    return change


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (cut_short, "damaged"),
        (lambda file: file.write_text(""), "not written by threadmod"),
        (lambda file: shutil.copy(__file__, file), "not written by threadmod"),
        (changed_by("PRAGMA user_version = 999"), "copy.backup was written by a newer"),
        (changed_by("INSERT INTO carried_files VALUES ('games/../../x', x'00')"), "outside the state folder"),
    ],
)
def test_a_bad_backup_changes_nothing(rig, spoil, message):
    rig.start()
    spoil(file := back_up(rig))
    with pytest.raises(Problem, match=message):
        restore(rig, file)
    assert not rig.game.record.paused


def test_only_the_owner_can_read_state_credentials_and_backups(tmp_path, request):
    umask = os.umask(0)
    request.addfinalizer(lambda: os.umask(umask))
    rig = request.getfixturevalue("rig")
    rig.start()
    rig.poll()
    file = back_up(rig)
    backup.restore(tmp_path / "new", file, rig.clock)
    made = [file, tmp_path / "new", *(tmp_path / "new").rglob("*"), *rig.stage.state.rglob("*")]
    assert {"credentials", "cookies", "games"} <= {path.name for path in made}
    assert [path for path in made if path.stat().st_mode & 0o077] == []


def opening(rig):
    return rig.board.posts(rig.game.topic)[0]


def modkill_in_doubt(rig, player):
    """The thread has a post that this copy cannot explain, so each notice needs an approval of its own."""
    rig.rule("modkill", player)
    rig.poll()
    for draft in rig.drafts:
        review.approve(rig.desk, draft.serial)
    rig.poll()


@pytest.mark.long
def test_an_opening_post_that_the_other_copy_may_have_written_is_not_blamed_on_the_moderator(rig):
    file = back_up(day_one(rig, opening_post={"keep_current": True}))
    rig.rule("modkill", "Eve")
    rig.send_all()

    restore(rig, file)
    rig.poll()
    rig.rule("resume")
    modkill_in_doubt(rig, "Dee")
    [failed] = [draft for draft in rig.drafts if draft.action == "edit"]
    assert "you have changed" not in failed.error and "after the backup" in failed.error

    before, _, after = opening_post.section_of(opening(rig).bbcode)
    rig.board.edit(opening(rig).id, f"{before}\n{after}")
    review.approve(rig.desk, failed.serial)
    rig.poll()
    rig.board.edit(opening(rig).id, opening(rig).bbcode.replace("Fay", "Fay (away)"))
    modkill_in_doubt(rig, "Gus")
    assert "you have changed" in rig.drafts[-1].error


@pytest.mark.long
def test_an_opening_post_that_this_copy_has_drafted_too_is_replaced(rig):
    file = back_up(day_one(rig, opening_post={"keep_current": True}))
    rig.rule("modkill", "Eve")
    rig.send_all()

    restore(rig, file)
    rig.poll()
    rig.rule("modkill", "Eve")
    rig.rule("modkill", "Dee")
    resume(rig)
    assert rig.drafts == [] and "Alive (5)" in opening(rig).bbcode


@pytest.mark.long
def test_a_player_who_was_renamed_before_their_id_was_known(either_site):
    rig = either_site
    rig.start(rules={"roles": list(ROLES.values()), "deal": ROLES, "confirm_hours": 0})
    file = back_up(rig)
    rig.send_all()
    rig.board.rename("Ann", "Annie")
    rig.vote("Annie", "Bob")
    pm = rig.pm("Annie", "Hello")

    restore(rig, file)
    resume(rig)
    for draft in rig.drafts:
        if draft.status == "unknown":
            review.approve(rig.desk, draft.serial)
    rig.poll()
    [failed] = [draft for draft in rig.drafts if draft.status == "failed"]
    assert "rule renamed" in failed.error
    rig.rule("renamed", "Ann", "Annie")
    rig.send_all()
    assert len(rig.inbox("Annie")) == 1 and rig.game.roster.holder(0).id == rig.board.member("Annie").id
    assert evidence.latest(rig.desk.db, "game", f"PM {pm.id}")
    assert not any(post.subject == "Replacement" for post in rig.posted)
    with pytest.raises(Problem, match="by their member id"):
        rig.rule("renamed", "Annie", "Zoe")


@pytest.mark.long
def test_undoing_a_wrong_rename_forgets_the_member_id_that_it_led_to(rig):
    rig.start()
    rig.rule("renamed", "Ann", "Stranger")
    rig.post("Stranger", "Hello")
    rig.poll()
    assert rig.game.roster.holder(0).id
    undo.undo(rig.desk)
    rig.send_all()
    assert (len(rig.inbox("Ann")), rig.inbox("Stranger")) == (1, [])


@pytest.mark.long
def test_a_post_that_was_read_without_its_authors_id_gives_it_when_it_is_read_again(rig):
    rig.start()
    rig.post("Ann", "Hello")
    rig.poll()
    rig.desk.db.run("UPDATE entries SET author_id = NULL")  # As some forums show a guest.
    games.change(rig.desk.db, "game", roster=Roster.of(PLAYERS))
    rig.board.rename("Ann", "Annie")
    rig.send_all()
    assert len(rig.inbox("Annie")) == 1


@pytest.mark.long
def test_a_vote_that_was_read_without_a_member_id_outlasts_a_rename(rig):
    day_one(rig).vote("Ann", "Bob")
    rig.poll()
    rig.desk.db.run("UPDATE entries SET author_id = NULL")
    games.change(rig.desk.db, "game", roster=Roster.of(PLAYERS))
    rig.rule("renamed", "Ann", "Annie")
    rig.rule("count")
    [bobs] = [line for line in rig.drafts[-1].body.splitlines() if "Bob" in line and "(1)" in line]
    assert "Annie" in bobs
