"""A game in a thread where mafiascum's own vote counter runs."""

import pytest

from tests.rig import Rig
from threadmod.practice.board import Member


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path, "mafiascum") as rig:
        counter = Member(rig.forum.site.vote_counter, "Counter", "Counter", "")
        rig.board.members[counter.id] = counter
        yield rig


def start(rig, **rules):
    rig.start(site="mafiascum", rules={"confirm_hours": 0} | rules, counts={"every_posts": 2})
    rig.send_all()


def site_counts(rig, *lines, author="Counter"):
    rig.post(author, "[area=Current Votes]" + "\n".join(lines) + "[/area]")
    rig.poll()


def our_count(rig):
    rig.rule("count")
    (count,) = (draft for draft in rig.drafts if draft.kind == "count")
    return count.body


@pytest.mark.long
def test_only_tags_count_and_the_sites_counts_are_audited_in_place_of_ours(rig):
    start(rig, site_counter=True)
    assert "Vote with vote tags." in rig.posted[-1].bbcode
    rig.vote("Ann", "Bob")
    rig.post("Cy", "[b]Vote: Dee[/b]")
    site_counts(
        rig, "[b]Bob (1/4)[/b] -> Ann ([post]2[/post])", "", "[b]Not Voting (6)[/b] -> Bob, Cy, Dee, Eve, Fay, Gus"
    )
    assert (rig.drafts, rig.notes) == ([], [])

    rig.post("Eve", "[b]Vote: No Elimination[/b]")
    site_counts(rig, "[b]Bob (2/4)[/b] -> Ann ([post]2[/post]), Gus ([post]3[/post])")
    (note,) = rig.notes
    assert note.splitlines() == [
        "The site's count in post 7 differs from threadmod's",
        "Eve: it has no vote; threadmod has No Elimination (post 6).",
        "Gus: it has Bob; threadmod has no vote.",
    ]
    assert "[b]Dee[/b]" not in our_count(rig)


@pytest.mark.long
def test_its_first_post_changes_the_rule_for_the_rest_of_the_game(rig):
    start(rig)
    rig.post("Ann", "[b]Vote: Bob[/b]")
    site_counts(rig, "[b]Not Voting (7)[/b] -> Ann, Bob, Cy, Dee, Eve, Fay, Gus")
    assert ["vote counter runs" in rig.notes[0], "Ann: it has no vote" in rig.notes[1]] == [True, True]
    rig.post("Cy", "[b]Vote: Dee[/b]")
    rig.poll()
    assert rig.drafts == []
    count = our_count(rig)
    assert "[b]Bob[/b] (1)" in count and "[b]Dee[/b]" not in count

    for _ in ("day", "night"):
        rig.rule("end")
        rig.send_all()
    assert rig.game.phase.plan.name == "Day 2" and "Vote with vote tags." in rig.posted[-1].bbcode


@pytest.mark.long
@pytest.mark.parametrize(("author", "rules"), [("Onlooker", {}), ("Counter", {"site_counter": False})])
def test_an_imitation_or_an_overruled_counter_changes_nothing(rig, author, rules):
    start(rig, **rules)
    site_counts(rig, "[b]Not Voting (1)[/b] -> Ann", author=author)
    rig.post("Cy", "[b]Vote: Dee[/b]")
    rig.poll()
    (count,) = rig.drafts
    assert "[b]Dee[/b]" in count.body
