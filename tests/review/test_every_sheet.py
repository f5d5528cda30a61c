"""In every game, a line corrected to what it already says changes nothing: no order counts twice, no die moves."""

import contextlib

import pytest

from tests.review.test_undo_anything import GAMES, EnoughError
from tests.rig import Rig
from threadmod.desk import correcting, sheet
from threadmod.errors import Problem
from threadmod.gamefile import load_game_file
from threadmod.practice.performance import Performance, approve_everything
from threadmod.rulesets import load_ruleset


@pytest.mark.long
@pytest.mark.parametrize("name", GAMES)
def test_a_line_corrected_to_itself_comes_out_the_same(tmp_path, name):
    rules, seen, corrected = load_ruleset(name), set(), []
    script = rules.scripted_players()
    with Rig(tmp_path) as rig:
        game = rig.stage.start(load_game_file(rules.example), "s")

        def moderate():
            if (shown := sheet.sheet_of(game)) and shown.seq not in seen:
                seen.add(shown.seq)
                for line in [line for line in shown.lines if line.order][:2]:
                    with contextlib.suppress(Problem):  # A sign-up or a confirmation is no order.
                        corrected.append((shown.kind, correcting.correct(rig.desk, game.name, line.slot, line.order)))
                if len(seen) > 3:
                    raise EnoughError
            approve_everything(rig.stage, script)

        with contextlib.suppress(EnoughError):
            Performance(rig.stage, game, script, lambda: rig.daemon.tick(poll_now=True), moderate).play()
    assert any(kind == "orders" for kind, _ in corrected)
    changed = [line for _, each in corrected for one in each.differences for line in (*one.removed, *one.added)]
    assert [line for line in changed if "Taken as talk" not in line] == []  # The words passed over are gone.
