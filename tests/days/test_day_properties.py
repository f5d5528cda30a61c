import itertools
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from tests.days.table import day, votes

PLAYERS = ["Ann", "Bob", "Cy", "Dot", "Eve", "Saltmarsh", "Saltpetre"]
FORMS = [
    "[v]{}[/v]", "[b]Vote: {}[/b]", "[color=red]{}[/color]", "[b]Unvote[/b]", "[uv]{}[/uv]", "Vote: {}", "I doubt {}.",
    "[spoiler=x][v]{}[/v][/spoiler]", "[b]Extend[/b]", "[color=red]Unvote, {}[/color]", "[vote {}[/vote]",
]  # fmt: skip
SCRAPS = [
    "[b]", "[/b]", "[v]", "[/v]", "[uv]", "[color=red]", "[/color]", "[quote=Ann]", "[/quote]", "[/quote", "[spoiler]",
    "[s]", "[", "]", "vote", "Vote:", "unvote", "VOTE: ", " ", "\n", ",", " or ", "/", "Ann", "Salt", "me", "no lynch",
    "'s", "é", "雪", "İ", "²", "\u200b", "_", "-", "(", "extend", "vote count", "0", "?",
]  # fmt: skip
SITES = ["bay12", "mafiascum"]
COUNTER = Path(__file__).parents[2] / "benchmarks/count_days.py"


def some_post(rng):
    targets = [*PLAYERS, "Salt", "no lynch", "Zebedee"]
    return "\n".join(rng.choice(FORMS).format(rng.choice(targets)) for _ in range(rng.randint(1, 3)))


def position(game):
    return votes(game), game.phase.hammered, game.questions, game.phase.extension, game.phase.standing()


@pytest.mark.parametrize("site", SITES)
def test_quoting_any_post_changes_nothing(site):
    rng = random.Random(1)
    game = day(PLAYERS, site, hammer=False, extensions=9)
    for _ in range(150):
        game.post(rng.choice(PLAYERS), some_post(rng))
        before = position(game)
        game.post(rng.choice(PLAYERS), f"[quote=Bob]{some_post(rng)}[/quote]")
        assert position(game) == before


@pytest.mark.parametrize("site", SITES)
def test_how_posts_are_split_over_polls_changes_nothing(site):
    for seed in range(10):
        rng = random.Random(seed)
        at_once, polled = day(PLAYERS, site), day(PLAYERS, site)
        for _ in range(30):
            author, bbcode = rng.choice(PLAYERS), some_post(rng)
            at_once.post(author, bbcode)
            polled.post(author, bbcode)
            if rng.random() < 0.3:
                position(polled)
            if rng.random() < 0.1:
                polled.reopen()
        assert position(polled) == position(at_once)


@pytest.mark.parametrize("posts", [300, pytest.param(20_000, marks=pytest.mark.long)])
@pytest.mark.parametrize("site", SITES)
def test_reading_never_raises(site, posts):
    rng = random.Random(2)
    game = day(PLAYERS, site, hammer=False, own_line=site == "bay12")
    for _ in range(posts):
        game.post(rng.choice([*PLAYERS, "Moderator"]), "".join(rng.choices(SCRAPS, k=rng.randint(0, 14))))
    assert game.phase.history
    assert len(game.questions) <= len(PLAYERS)


@pytest.mark.parametrize("days", [40, pytest.param(1500, marks=pytest.mark.long)])
@pytest.mark.parametrize("at_deadline", ["plurality", "majority"])
def test_questions_that_do_not_hold_cannot_change_the_elimination(at_deadline, days):
    checked = 0
    for seed in range(days):
        rng = random.Random(seed)
        game = day(PLAYERS, at_deadline=at_deadline)
        for _ in range(rng.randint(3, 12)):
            target = rng.choices(["Eve", "Saltmarsh", "Ann", "Zebedee"], [6, 3, 1, 1])[0]
            game.post(rng.choice(PLAYERS), f"[v]{target}[/v]")
        questions, eliminated = game.questions, game.phase.verdict().eliminated
        if not 0 < len(questions) <= 2 or any(question.holds for question in questions):
            continue
        checked += 1
        for answers in itertools.product(["slot 0", "slot 4", "slot 5", "none"], repeat=len(questions)):
            for question, answer in zip(questions, answers, strict=True):
                game.answer(question, answer)
            assert game.phase.verdict().eliminated == eliminated, seed
    assert checked


def score(shared, source):
    command = [sys.executable, shared / "corpus/score.py", shared / "corpus" / source, "--", sys.executable, COUNTER]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


@pytest.mark.long
def test_every_small_case_is_right(shared):
    result = score(shared, "cases.jsonl")
    assert result["cases_right"] == result["cases"]


@pytest.mark.long
def test_accuracy_on_real_games_has_not_fallen(shared):
    result = score(shared, "games")
    assert result["days_right_pct"] >= 97.7
    assert result["days_wrong_unasked"] <= 9
    assert result["counts_agree_pct"] >= 90.1
    assert result["questions_per_100_votes"] <= 0.6
