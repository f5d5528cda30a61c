import io

import pytest
from rich.console import Console

from threadmod.cli.review_sheet import show_sheet
from threadmod.desk.sheet import sheet_of
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped


@pytest.mark.long
def test_a_text_map_keeps_its_grid_in_80_columns(rig):
    rig.game = rig.stage.start(load_game_file(shipped("examples") / "hedge.toml"), "seed")
    shown = io.StringIO()
    show_sheet(Console(file=shown, width=80), rig.desk, sheet_of(rig.game))
    rows = [row.rstrip() for draft in rig.drafts for row in draft.body.splitlines() if "~~~~" in row]
    assert rows and all(row in shown.getvalue() for row in rows)
    assert "The deal" not in shown.getvalue()
