"""The quick look at a post's HTML spares parsing, and must change no vote."""

import gzip
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from threadmod.engine import Post, Roster
from threadmod.mafia import day as day_module
from threadmod.mafia.day import DayOptions
from threadmod.mafia.lone_day import LoneDay
from threadmod.reading.prefilter import Hints

NOW = datetime(2027, 1, 1, tzinfo=UTC)


def parse_everything(html, convention):
    return Hints(vote=True, petition=True, count_request=True, near_miss=True, html=html, quoted_vote="")


def ballots(players, posts, convention):
    """With no hammer, so that every post is read."""
    roster = Roster.of(players)
    day = LoneDay(roster, roster.slots, convention, DayOptions(hammer=False))
    for number, post in enumerate(posts):
        slot = roster.slot_of(None, post["author"], NOW)
        day.on_post(Post(id=number, number=number, slot=slot, time=NOW, author=post["author"], html=post["html"]))
    return [(ballot.number, ballot.voter, ballot.target) for ballot in day.history]


def assert_no_vote_changes(threads, monkeypatch):
    filtered = [ballots(*thread) for thread in threads]
    monkeypatch.setattr(day_module, "prefilter", parse_everything)
    assert any(filtered)
    for quick, thread in zip(filtered, threads, strict=True):
        assert set(quick) ^ set(ballots(*thread)) == set()


@pytest.mark.parametrize("convention", ["bold", "red"])
def test_on_the_small_cases_under_either_convention(convention, monkeypatch):
    cases = map(json.loads, Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines())
    assert_no_vote_changes([(case["players"], case["posts"], convention) for case in cases], monkeypatch)


@pytest.mark.long
def test_on_the_corpus(shared, monkeypatch):
    for path in sorted((shared / "corpus/games").glob("*.json.gz")):
        game = json.loads(gzip.decompress(path.read_bytes()))
        if game["posts"]:
            with monkeypatch.context() as patch:
                assert_no_vote_changes([(game["slots"], game["posts"], "bold")], patch)
