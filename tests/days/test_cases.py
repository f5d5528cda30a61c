"""Short threads in each forum's own HTML, with model-labelled readings."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from threadmod.engine import Post, Roster
from threadmod.mafia.count import target_name
from threadmod.mafia.day import DayOptions
from threadmod.mafia.lone_day import LoneDay
from threadmod.sites import load_site

NOW = datetime(2027, 1, 1, tzinfo=UTC)
READ_OTHERWISE = {
    "ms-raw-broken-vote-tag": "a vote with broken tags is counted as a guess",
    "b12-names-on-two-lines": "the last of several red names is counted as a guess",
    "b12-reads-list-red": "the last of several red names is counted as a guess",
    "b12-red-no-lynch-argument": "a red 'no lynch' is a vote whatever the sentence says of it",
}


def cases():
    for line in Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        reason = READ_OTHERWISE.get(case["id"])
        yield pytest.param(case, id=case["id"], marks=[pytest.mark.xfail(reason=reason, strict=True)] if reason else [])


@pytest.mark.parametrize("case", list(cases()))
def test_a_thread_is_read_as_labelled(case):
    roster = Roster.of(case["players"])
    living = [slot for slot in roster.slots if roster.name(slot) not in case["dead"]]
    day = LoneDay(roster, living, load_site(case["site"]).votes, DayOptions())
    asked, hammer = False, None
    for number, post in enumerate(case["posts"]):
        day.on_post(Post(id=number, number=number, slot=roster.find(post["author"]), time=NOW, **post))
        asked = asked or bool(day.questions())
        if day.over:
            hammer = number
            break
    ballots = [ballot for wagon in day.tally.wagons().values() for ballot in wagon]
    votes = {roster.name(ballot.voter): target_name(ballot.target, roster).lower() for ballot in ballots}
    assert votes == {voter: target.lower() for voter, target in case["votes"].items()}
    assert hammer == case["hammer"]
    assert asked == case["ask"] or case.get("may_ask")
