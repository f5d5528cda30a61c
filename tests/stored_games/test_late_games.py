"""Games that the release stored late in play, with deaths, a replacement, answers, orders and drafts waiting."""

import gzip
import re
from collections import Counter
from datetime import datetime

import pytest

from tests.compatibility import outcomes
from tests.stored_games.holdings import held, if_closed_now
from tests.stored_games.stored import FOLDER, opened, perform
from threadmod.clerk.updater import Updater
from threadmod.clock import FastClock
from threadmod.desk import backup, review, rulings
from threadmod.desk.desk import Desk
from threadmod.errors import Problem
from threadmod.fairness import proof
from threadmod.store import outbox

LATE = FOLDER / "late"
NAMES = sorted(path.name.removesuffix(".json.gz") for path in LATE.glob("*.json.gz"))
QUICK = ("mafia-night", "role-madness-day")
STORY = ("phase", "hammer", "notice", "role", "result", "receipt")


def assert_holds_what_it_held(game, stored):
    Updater(game).update()
    then, now = dict(stored["held"]), held(game)
    drafts_then, drafts_now = then.pop("drafts"), now.pop("drafts")
    assert now == then
    story = {draft.serial for draft in outbox.where(game.db, "1") if draft.kind in STORY}
    for each in drafts_now:  # A receipt that is still waiting may come to quote what was not read.
        each[-1] = each[-1].partition("\n\nI did not take these words")[0] if each[1] == "draft" else each[-1]
    assert [each[1:] for each in drafts_now if each[0] in story] == [
        each[1:] for each in drafts_then if each[0] in story
    ]
    closes = if_closed_now(game, lambda question: outcomes.answer_as_before(question, stored["answers_on_closing"]))
    outcomes.assert_same_outcome(game.file.rules, stored["closes"], closes, stored["fields"])


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.long] * (name not in QUICK)) for name in NAMES])
def test_it_holds_what_it_held_and_closes_as_it_would_have(name, tmp_path):
    path = LATE / f"{name}.json.gz"
    with opened(path, tmp_path) as (stage, _):
        assert_holds_what_it_held(stage.desk.game(), outcomes.read(path))


def test_a_renamed_field_does_not_raise_the_dead(tmp_path):
    with opened(LATE / "mafia-night.json.gz", tmp_path) as (stage, _):
        stage.desk.db.run("""UPDATE phases SET state = replace(state, '"alive":', '"breathing":')""")
        with pytest.raises(Problem, match="breathing"):
            Updater(stage.desk.game()).update()


@pytest.mark.long
@pytest.mark.parametrize("name", NAMES)
def test_it_finishes_with_nothing_sent_twice(name, tmp_path):
    with opened(LATE / f"{name}.json.gz", tmp_path) as (stage, _):
        game, log = stage.desk.game(), stage.board.log
        waiting = [draft for draft in outbox.pending(game.db, game.name) if draft.kind in STORY]
        sent_before = len(log)
        with stage.daemon() as daemon:
            for _ in range(3):
                daemon.tick(poll_now=True)
                review.approve_all(stage.desk, None)
                stage.clock.sleep(60)
        ours = [draft for draft in outbox.where(game.db, "status = 'sent'") if draft.sent > log[sent_before - 1].time]
        assert len(log) - sent_before == sum(draft.action in ("post", "pm") for draft in ours)
        assert [draft.serial for draft in ours if draft.kind in STORY] == [draft.serial for draft in waiting]

        rulings.rule(game, "end")
        assert perform(stage, game)
        told = [draft for draft in outbox.where(game.db, "status = 'sent'") if draft.kind in ("phase", "role")]
        assert max(Counter((d.seq, d.slot, d.chat, d.subject, d.body) for d in told).values()) == 1
        assert_the_deal_and_the_dice_check_out(game)


def assert_the_deal_and_the_dice_check_out(game):
    sealed = outbox.where(game.db, "seq = 0 AND subject = 'The dice are sealed'")[0]
    told = "\n".join(draft.body for draft in outbox.where(game.db, "key LIKE 'postgame %' AND status = 'sent'"))
    assert proof.check(told, re.findall(r"[0-9a-f]{64}", sealed.body)).seed == game.record.seed


@pytest.mark.parametrize("copy", ["backup", "export"])
@pytest.mark.long
def test_a_backup_or_an_export_of_the_release_is_taken_up_whole(copy, tmp_path):
    path, file = LATE / "mafia-night.json.gz", tmp_path / copy
    file.write_bytes(gzip.decompress((LATE / f"mafia-night.{copy}.gz").read_bytes()))
    state, clock = tmp_path / "state", FastClock(datetime.fromisoformat(outcomes.read(path)["now"]))
    if copy == "backup":
        backup.restore(state, file, clock)
    with Desk(state, clock) as desk:
        game = desk.game() if copy == "backup" else backup.take_over(desk, file, None)
        assert_holds_what_it_held(game, outcomes.read(path))
