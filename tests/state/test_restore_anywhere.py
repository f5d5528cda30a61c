"""Whenever in a game the backup was taken, restoring it after the end sends nothing."""

import pytest

from tests.rig import Rig
from threadmod.desk import backup
from threadmod.gamefile import load_game_file
from threadmod.mafia.village import script as mafia
from threadmod.paths import shipped
from threadmod.practice.performance import Performance, approve_everything
from threadmod.practice.scripts import Script

BACKUPS_TRIED = 6


@pytest.mark.long
@pytest.mark.parametrize("site", ["bay12", "mafiascum"])
def test_a_backup_from_any_moment_catches_up_in_silence(tmp_path, site):
    script, backups = Script(mafia.acts), []  # With no replacement, since a ruling would be lost.
    with Rig(tmp_path, site) as rig:
        rig.game = rig.stage.start(load_game_file(shipped("examples") / "mafia.toml"), "demo")

        def moderate():
            approve_everything(rig.stage, script)
            backups.append(tmp_path / f"{len(backups)}.backup")
            backup.back_up(rig.desk, backups[-1])

        result = Performance(rig.stage, rig.game, script, rig.poll, moderate).play()
        sent = len(rig.board.log)
        for file in backups[:: len(backups) // BACKUPS_TRIED]:
            backup.restore(rig.stage.state, file, rig.clock)
            rig.rule("resume")
            rig.send_all()
            assert [each.subject for each in rig.board.log[sent:]] == [], file.name
            # A topic's members cannot be read, so the offer to open it to all is made again.
            assert [draft for draft in rig.drafts if not draft.subject.startswith("Open the")] == [], file.name
            assert rig.game.record.result == result
