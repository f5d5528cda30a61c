import click
import pytest

from tests.daemon.town import drafts, night_one
from threadmod.desk import review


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
    said = threadmod("rule", "result", "Dee", "Boo").out
    assert "for Day 2. If you meant Night 1" in said and said.count("Day 2") == 1
    threadmod("undo")
    assert "Night 1 is resolved again" in threadmod("rule", "--sheet", "result", "Dee", "[i]Boo[/i]").out
    assert "[i]Boo[/i]" in drafts(rig, "result")[-1].body


@pytest.mark.long
def test_a_correction_that_is_refused_is_asked_for_again(rig, threadmod):
    shown = threadmod("review", typed="dx3kill Zed\nkill Fay\nq").out
    assert "That is not clear" in shown and "Pick one" not in shown and "+ Cy kills Fay." in shown
    assert shown.count("Sheet ·") == 2 and "Not carried out" in shown and "Read as: Not" not in shown


@pytest.mark.long
def test_review_outlives_a_missing_editor(rig, threadmod, monkeypatch):
    monkeypatch.setenv("VISUAL", "no-such-editor")
    assert "$EDITOR" in threadmod("review", typed="deaq").out
    assert not drafts(rig, "result")


@pytest.mark.long
def test_an_edit_can_be_undone_and_one_that_comes_too_late_is_handed_back(rig, threadmod, monkeypatch):
    (result,) = drafts(rig, "result")
    monkeypatch.setattr(click, "edit", lambda text, **_: f"Psst.\n{text}")
    shown = threadmod("review", typed="deuq").out
    assert "Saved your edit" in shown and "[u]ndo" in shown and drafts(rig, "result")[0].body == result.body

    def slowly(text, **_):
        review.edit(rig.desk, result.serial, "From the phone.")
        return "An hour's work."

    monkeypatch.setattr(click, "edit", slowly)
    assert "An hour's work." in threadmod("review", typed="eq").out
