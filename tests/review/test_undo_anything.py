"""Any ruling or answer, undone before anything is sent, leaves the game as it was."""

import contextlib
import random

import pytest

from tests.rig import Rig
from threadmod.clerk.updater import Updater
from threadmod.desk import correcting, review, rulings, sheet, undo
from threadmod.errors import Problem
from threadmod.gamefile import load_game_file
from threadmod.practice.performance import Performance, approve_everything
from threadmod.rulesets import load_ruleset

GAMES = ["jk9", "role-madness", "karma", "lists", "cards", "spheres", "hedge", "heroes", "card-table", "mafia"]
WORDS = ["1", "2", "+1", "+24h", "-1h", "gold", "day", "night", "Cop", "nobody", "pass", "no action", "Zoe", "Town"]
FACTS = {
    "games": "roster, paused, clock_stopped, result",
    "phases": "*",
    "closings": "*",
    "rulings": "*",
    "absences": "*",
    "entries": "kind, id, closed_in, unrouted",
    "revisions": "kind, id, n, late, readings",
    "questions WHERE NOT dropped": "serial, seq, key, question, answer",
    "drafts WHERE status != 'superseded'": "serial, key, subject, body, status, warnings",
    "notes": "key, title, text, dismissed",
}


class EnoughError(Exception):
    pass


def stored(game):
    rows = {table: game.db.run(f"SELECT {columns} FROM {table}") for table, columns in FACTS.items()}
    return {f"{table.split()[0]} {tuple(row)!r}" for table, found in rows.items() for row in found}


def acts(rig, rng, script):
    """Each is tried in turn. Most rulings made up of random words are refused, which must change nothing either."""
    game, desk = rig.game, rig.desk
    names = [game.roster.name(slot) for slot in game.roster.slots] or ["Zoe"]

    def word(label):
        return rng.choice(names if any(each in label for each in ("PLAYER", "VOTER", "TARGET", "OTHER")) else WORDS)

    for item in rig.questions[:2]:
        given = rng.choice([script.answer(item.question), *(choice.value for choice in item.question.choices)])
        yield "answer", lambda item=item, given=given: review.answer(desk, item.serial, given)
    for draft in rng.sample(rig.drafts, min(len(rig.drafts), 1)):
        yield "reject", lambda draft=draft: review.reject(desk, draft.serial)
        yield "approve", lambda draft=draft: review.approve(desk, draft.serial)
    waiting = sheet.sheet_of(game)
    for usage in rng.sample(sorted(rulings.usages(game)), 5):
        verb, *words = [usage.split()[0], *map(word, usage.split()[1:])]
        yield verb, lambda verb=verb, words=words: rulings.rule(game, verb, words)
        if waiting:
            yield "on the sheet", lambda verb=verb, words=words: correcting.rule_on_sheet(desk, game.name, verb, words)
    for line in rng.sample(waiting.lines, min(len(waiting.lines), 2)) if waiting else ():
        words = rng.choice([rng.choice(names), "pass", "no action", rng.choice(waiting.lines).order])
        yield "correct", lambda line=line, words=words: correcting.correct(desk, game.name, line.slot, words)


def undo_at_each_stop(folder, name, seed, stops):
    rules, rng, undone = load_ruleset(name), random.Random(seed), []
    script = rules.scripted_players()
    with Rig(folder) as rig:
        game = rig.game = rig.stage.start(load_game_file(rules.example), seed)
        left = iter(range(stops))

        def moderate():
            if review.queue(rig.desk):
                if next(left, None) is None:
                    raise EnoughError
                Updater(game).update()
                before = stored(game)
                for kind, act in acts(rig, rng, script):
                    last = undo.recent(rig.desk, count=1)
                    try:
                        act()
                    except Problem:
                        assert not stored(game) ^ before, kind
                        continue
                    if undo.recent(rig.desk, count=1)[:1] != last:
                        undo.undo(rig.desk)
                        undone.append(kind)
                    assert not stored(game) ^ before, kind
            approve_everything(rig.stage, script)

        with contextlib.suppress(EnoughError):
            Performance(rig.stage, game, script, lambda: rig.daemon.tick(poll_now=True), moderate).play()
    return undone


def test_in_the_first_days_of_a_mafia_game(tmp_path):
    assert len(set(undo_at_each_stop(tmp_path, "jk9", "quick", 2))) >= 4


@pytest.mark.long
@pytest.mark.parametrize("name", GAMES)
def test_in_every_game(tmp_path, name):
    undone = undo_at_each_stop(tmp_path, name, "long", 9)
    assert len(undone) >= 12 and len(set(undone)) >= 6
