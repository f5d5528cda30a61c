"""No member can stop a page being read by filling it. The quick cases lower the limit instead."""

import pytest

from tests.daemon.town import day_one, night_one
from threadmod.forums import session
from threadmod.store import evidence

SIZES = [(200, 200_000), pytest.param(6666, session.MAX_PAGE_BYTES, marks=pytest.mark.long)]


def readings(rig, key):
    return " ".join(evidence.latest(rig.desk.db, "game", key).readings)


@pytest.mark.parametrize("mode", ["all", pytest.param("conversation", marks=pytest.mark.long)])
@pytest.mark.parametrize(("smileys", "limit"), SIZES)
def test_a_strangers_huge_pms_are_passed_over(rig, monkeypatch, smileys, limit, mode):
    earlier = len(night_one(rig).notes)
    monkeypatch.setattr(session, "MAX_PAGE_BYTES", limit)
    rig.board.member("Mod").inbox_mode = mode
    order, chain = rig.pm("Ann", "Investigate Cy"), None
    for _ in range(15):
        chain = rig.board.send_pm(rig.stage.member("Troll"), "Mod", "Hi", ":) " * smileys, chain).chain
    rig.poll()
    assert "Cy" in readings(rig, f"PM {order.id}")
    assert ["Troll, who is not playing" in note for note in rig.notes[earlier:]] == [True]


def test_huge_posts_are_named_and_the_votes_among_them_count(either_site, monkeypatch):
    rig = day_one(either_site)
    monkeypatch.setattr(session, "MAX_PAGE_BYTES", 60_000)
    first = rig.post("Dee", ":) " * 300)
    rig.poll()
    vote, *huge = rig.vote("Ann", "Dee"), *(rig.post("Troll", ":) " * 290) for _ in range(4))
    rig.wait(hours=4)
    assert "Dee" in readings(rig, f"post {vote.id}") and rig.game.record.trouble is None
    (note,) = rig.notes
    assert "Troll wrote is too large" in note and any(f"{post.id}\n" in note for post in huge)
    assert evidence.latest(rig.desk.db, "game", f"post {first.id}").n == 1
