import shutil
from contextlib import closing

import pytest

from tests.daemon.town import day_one, hammer, night_one
from threadmod.daemon.core import Daemon
from threadmod.desk import backup, review
from threadmod.desk.desk import Desk
from threadmod.errors import Problem
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.practice.stage import PASSWORD
from threadmod.store.database import Database


def export(rig):
    backup.export(rig.game, rig.folder / "handed.game")
    return rig.folder / "handed.game"


def hand_over(rig, file, account="Deputy"):
    """From here on the rig is the backup moderator's machine."""
    state = rig.folder / "deputy"
    shutil.copytree(rig.stage.state / "sites", state / "sites")
    deputy = rig.board.member(rig.stage.member(account))
    for topic in rig.board.topics.values():
        if topic.invited is not None:
            topic.invited.append(deputy)
    rig.daemon.close()
    rig.daemon = Daemon(state, rig.clock, lambda *_: PASSWORD)
    rig.desk = Desk(state, rig.clock)
    rig.game = backup.take_over(rig.desk, file, account)
    rig.poll()
    rig.rule("resume")


@pytest.mark.long
def test_another_account_finishes_the_night(either_site):
    rig = night_one(either_site)
    rig.pm("Cy", "kill Dee")
    rig.send_all()
    hand_over(rig, export(rig))
    rig.pm("Ann", "check Cy")
    rig.send_all()
    assert rig.inbox("Ann")[-1].sender == "Deputy"

    rig.pass_the_deadline()
    assert rig.game.phase.plan.name == "Night 1", "orders may lie in the old inbox"
    review.answer(rig.desk, rig.questions[0].serial, "done")
    rig.poll()
    for draft in rig.drafts:
        assert (draft.status == "unknown") == (draft.action == "pm"), "the old account's PMs cannot be looked for"
        review.approve(rig.desk, draft.serial)
    rig.poll()
    assert "not Town" in rig.inbox("Ann")[-1].bbcode
    assert "Dee" in rig.posted[-1].bbcode
    assert rig.game.record.restored is None


@pytest.mark.long
def test_what_the_first_moderator_posted_after_the_export_is_not_posted_again(rig):
    file = export(day_one(rig))
    hammer(rig, "Gus")
    rig.send_all()
    sent = len(rig.board.log)
    hand_over(rig, file)
    review.answer(rig.desk, rig.questions[0].serial, "done")
    rig.send_all()
    assert (rig.game.phase.plan.name, len(rig.board.log)) == ("Night 1", sent)
    assert rig.game.phase.opened


def test_it_holds_every_row_of_the_game_and_nothing_else(rig):
    rig.start("private-matter", seed="another secret")
    rig.start(seed="the dice")
    rig.poll()
    with rig.game.file.path.open("a") as game_file:
        game_file.write('\n[images]\ncommand = ["upload", "--token", "hunter2"]\n')
    rig.game = rig.desk.game("game")
    file = export(rig)
    assert b"the dice" in file.read_bytes()
    for secret in (b"private-matter", b"another secret", b"hunter2", PASSWORD.encode()):
        assert secret not in file.read_bytes()
    with closing(Database(file)) as copy:
        tables = copy.column("SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE c.name = 'game'")
        for table in tables:
            count = f"SELECT count(*) FROM {table} WHERE game = 'game'"
            assert copy.value(count) == rig.desk.db.value(count)
        assert copy.value("SELECT count(*) FROM accounts") == 0


@pytest.mark.long
def test_named_files_and_templates_go_with_it(rig):
    theirs = shutil.copytree(shipped("examples"), rig.folder / "elsewhere")
    (theirs / "own" / "hedge").mkdir(parents=True)
    (theirs / "own" / "hedge" / "mine.j2").write_text("My own words")
    (theirs / "hedge.toml").write_text('templates = "own"\n' + (theirs / "hedge.toml").read_text())
    rig.game = rig.stage.start(load_game_file(theirs / "hedge.toml"))
    tables, file = (theirs / "hedge-tables.toml").read_text(), export(rig)
    shutil.rmtree(theirs)

    hand_over(rig, file)
    imported = load_game_file(rig.game.file.path)
    assert imported.snapshot.files == {"hedge-files/hedge-tables.toml": tables}
    assert (imported.beside(imported.settings.templates) / "hedge" / "mine.j2").read_text() == "My own words"
    assert imported.settings.moderators == ("Moderator",)


def test_what_cannot_be_imported_says_why(rig, tmp_path):
    rig.start()
    file = export(rig)
    with pytest.raises(Problem, match="here already"):
        backup.take_over(rig.desk, file, "Deputy")
    with pytest.raises(Problem, match="threadmod import"):
        backup.restore(rig.stage.state, file, rig.clock)
    with Desk(tmp_path / "new") as desk:
        with pytest.raises(Problem, match="Ann plays in game, and so cannot moderate it"):
            backup.take_over(desk, file, "Ann")
        assert not (desk.state / "games").exists()
