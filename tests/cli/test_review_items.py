import io
import re

import pytest
from rich.console import Console

from threadmod.cli.review_sheet import show_sheet
from threadmod.desk import review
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


def test_a_role_pm_that_differs_only_in_its_players_name_takes_one_line(rig):
    rig.start(rules={"deal": {"Ann": "Cop", "Bob": "Goon", "Cy": "Goon"}})
    to_fay = next(draft for draft in rig.drafts if draft.slot == 5)
    review.edit(rig.desk, to_fay.serial, f"{to_fay.body}\nMind the well.", to_fay.version)
    shown = io.StringIO()
    show_sheet(Console(file=shown, width=100), rig.desk, sheet_of(rig.game))
    assert re.findall(r"Welcome to Game, (\w+)", shown.getvalue()) == ["Ann", "Bob", "Cy", "Dee", "Fay"]
    assert re.findall(r"to (\w+) · as draft 4, with \1 for Dee", shown.getvalue()) == ["Eve", "Gus"]
    assert "Mind the well." in shown.getvalue()
