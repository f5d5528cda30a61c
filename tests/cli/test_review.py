import pytest

from tests.daemon.town import drafts, night_one


@pytest.fixture
def state(rig):
    """Night 1 has closed, and its sheet waits."""
    night_one(rig).pm("Cy", "Hmm, [i]frobnicate[/i]. Kill Eve")
    rig.pm("Ann", "investigate Cy")
    rig.send_all()
    rig.pass_the_deadline()
    return rig.stage.state


def test_a_line_is_corrected_and_the_sheet_approved(rig, threadmod):
    shown = threadmod("review", typed="dx2protect Eve\ny").out
    assert "«Kill Eve»" in shown and "Sent nothing: Bob." in shown
    assert "+ Bob protects Eve" in shown and "waiting for draft" in shown and not rig.drafts
    assert "Undid your approval of 2 drafts." in threadmod("undo").out
    assert "your correction of Bob's line" in threadmod("undo", "--list").out.splitlines()[0]


@pytest.mark.long
def test_a_drafts_own_keys_still_act_on_one_draft(rig, threadmod):
    first, *rest = rig.drafts
    threadmod("review", typed="daq")
    assert rig.drafts == rest and first.kind == "result"


@pytest.mark.long
def test_with_no_terminal_a_ruling_is_for_the_open_phase_and_says_so(rig, threadmod):
    assert "It is for Day 2. If you meant Night 1" in threadmod("rule", "result", "Dee", "Boo").out
    threadmod("undo")
    assert "Night 1 is resolved again" in threadmod("rule", "--sheet", "result", "Dee", "[i]Boo[/i]").out
    assert "[i]Boo[/i]" in drafts(rig, "result")[-1].body
