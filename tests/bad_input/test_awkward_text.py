import random
import re

import pytest

from tests.bad_input.awkward import example_game, floods, nonsense, players_of
from tests.daemon.town import day_one, drafts, hammer, night_one
from tests.rig import Rig
from threadmod.desk import review
from threadmod.engine import MODERATOR
from threadmod.errors import Problem
from threadmod.gamefile import load_game_file
from threadmod.mafia.ballot_box import MOST_DISMISSED
from threadmod.paths import shipped
from threadmod.rulesets import ruleset_names

pytestmark = pytest.mark.long

EVERY_RULE_SET = pytest.mark.parametrize("ruleset", ruleset_names())
AWKWARD_NAME = "[u]{{7*7}}<i>Zoë🙂"


@EVERY_RULE_SET
@pytest.mark.parametrize("phases", [3, pytest.param(12, marks=pytest.mark.long)])
def test_nonsense_in_posts_pms_and_rulings_never_raises(ruleset, phases):
    game, script = example_game(ruleset)
    rng, verbs = random.Random(phases), [usage.split()[0] for usage in game.rules.rulings]
    for _ in range(phases):
        with game.trying():
            names = players_of(game) or ["Newcomer"]
            for _ in range(phases * 5):
                game.post(rng.choice(names), nonsense(rng, names))
                if game.roster.slots and names != ["Newcomer"]:
                    game.pm(rng.choice(names), nonsense(rng, names))
                try:
                    game.rule(rng.choice(verbs), *nonsense(rng, names, 5).split())
                except Problem as refusal:
                    assert str(refusal)
            assert all(draft.text for draft in game.drafts)
        game.play_phase(script, rng)
        if game.result:
            break


@EVERY_RULE_SET
def test_a_name_full_of_markup_stays_text_in_every_draft(ruleset, tmp_path):
    example = shipped("examples") / f"{ruleset}.toml"
    file = load_game_file(example)
    text = file.snapshot.text
    for name in file.snapshot.files:
        text = text.replace(f'"{name}"', f'"{file.beside(name)}"')
    if file.settings.players:
        as_value_or_key = rf'"{file.settings.players[0]}"|(?<=\.){file.settings.players[0]}\b'
        text = re.sub(as_value_or_key, f'"{AWKWARD_NAME}"', text)
    (tmp_path / example.name).write_text(text, encoding="utf-8")
    game, script = example_game(ruleset, path=tmp_path / example.name)
    rng = random.Random(1)
    for _ in range(3):
        game.post(AWKWARD_NAME, f"{AWKWARD_NAME} [color=red]Vote: {AWKWARD_NAME}[/color]")
        game.play_phase(script, rng)
    sent = [draft.text for draft in game.drafts if draft.event.audience != MODERATOR]
    assert any("&#91;u&#93;{{7*7}}" in text for text in sent) or not file.settings.players
    assert not any("[u]{{" in text for text in sent)


def test_one_player_cannot_flood_the_queue_or_stall_the_day(either_site):
    rig = day_one(either_site)
    for number in range(60):
        post = rig.post("Dee", f"[b][color=red]Vote: qzx{number}[/color][/b] [b]Mod: help me {number}[/b]")
        rig.pm("Dee", f"hello {number}")
        if number % 20 == 0:
            rig.poll()
            rig.board.edit(post.id, "Nothing to see")
    rig.post("Dee", "[quote]" * 2500)
    rig.poll()
    assert len(rig.questions) <= 1
    assert len(rig.notes) <= 8
    rig.vote("Dee", "Ann")
    hammer(rig, "Gus")
    rig.poll()
    for _ in range(MOST_DISMISSED + 1):  # Any of those votes could have been the hammer, so a few are asked about.
        for item in rig.questions:
            review.answer(rig.desk, item.serial, item.question.choices[-1].value)
    rig.poll()
    assert drafts(rig, "hammer")


def test_the_longest_pms_leave_the_night_running(either_site):
    rig = night_one(either_site)
    for _, text in floods(["Ann", "Bob"]):
        rig.pm("Cy", text[: rig.forum.site.post_length])
    rig.pm("Cy", "Kill Dee")
    rig.pass_the_deadline()
    assert any("Dee has been killed" in draft.body.replace("[/b]", "") for draft in drafts(rig, "phase"))


def test_a_run_of_huge_posts_does_not_make_the_thread_unreadable(tmp_path, monkeypatch):
    monkeypatch.setattr("threadmod.forums.session.MAX_PAGE_BYTES", 400_000)
    with Rig(tmp_path, "mafiascum") as rig:
        day_one(rig)
        for _ in range(10):
            rig.post("Dee", "x" * 59_000)
        hammer(rig, "Gus")
        rig.poll()
        assert drafts(rig, "hammer")
