"""The example game through the real daemon."""

import tomllib

import pytest

from tests.heroes.table import sheet
from tests.rig import Rig
from threadmod.desk import review
from threadmod.paths import shipped


def start(rig):
    example = tomllib.loads((shipped("examples") / "heroes.toml").read_text())
    rules = {"first_round": str(shipped("examples") / "heroes-round.toml")}
    rig.start(ruleset="heroes", players=[], opening_post=example["opening_post"], rules=rules)
    rig.send_all()
    rig.post("Ann", sheet("Ann"))
    rig.poll()
    answer(rig, "Lantern light")
    rig.rule("end")
    rig.send_all()


def answer(rig, text):
    review.answer(rig.desk, rig.questions[0].serial, text)


@pytest.mark.long
def test_a_sheet_posted_during_reports_joins_and_the_opening_post_follows(tmp_path):
    with Rig(tmp_path) as rig:
        start(rig)
        for order in ("Pass", "Lamplighter to the ferry"):
            rig.post("Ann", order)
            rig.send_all()
        rig.post("Bob", sheet("Bob"))
        rig.poll()
        answer(rig, "The ferry made port.\npower: Lamplighter, Foghorn")
        answer(rig, "It lapses, uncounted")
        rig.send_all()
        answer(rig, "Second chances")
        rig.send_all()
        opening_post = rig.board.posts(rig.game.topic)[0].bbcode
        assert "Lantern light, Foghorn" in opening_post
        assert "Second chances" in opening_post


@pytest.mark.long
def test_a_pass_that_missed_one_deadline_is_not_taken_for_the_next_phase(tmp_path):
    with Rig(tmp_path) as rig:
        start(rig)
        rig.pass_the_deadline()
        rig.post("Ann", "Pass")
        rig.send_all()
        assert rig.game.phase.plan.name == "Missions 1"
        assert "before this phase was announced" in rig.questions[0].question.text


@pytest.mark.long
def test_a_word_taught_at_a_question_or_by_a_ruling_is_kept(tmp_path):
    with Rig(tmp_path) as rig:
        start(rig)
        rig.post("Ann", "Recruit the kitty")
        rig.poll()
        answer(rig, "kitty = Lynxxx")
        rig.rule("word", "Boat", "ferry")
        rig.restart()
        rig.poll()
        assert rig.game.roster.words == {"kitty": "Lynxxx", "boat": "ferry"}
        assert rig.questions[0].question.text.startswith("Whom does Lynxxx join?")
