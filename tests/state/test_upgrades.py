"""What an upgrade may and may not do to a game in play."""

from contextlib import closing
from dataclasses import replace

import msgspec
import pytest

from tests.compatibility import outcomes
from tests.daemon.town import day_one, night_one
from tests.stored_games.stored import FOLDER, opened
from threadmod.clerk import code_digest, postgame
from threadmod.clerk.replay import Replay
from threadmod.clerk.rereading import orders_in
from threadmod.clerk.updater import Updater
from threadmod.desk import backup, review, rulings
from threadmod.desk.desk import Desk
from threadmod.errors import Problem
from threadmod.rulesets import load_ruleset
from threadmod.store import evidence, games, intray, outbox
from threadmod.store.database import MIGRATIONS, Database

LATE = sorted((FOLDER / "late").glob("*.json.gz"))


class Score(msgspec.Struct):
    points: list[int]


def test_a_state_is_upgraded_a_version_at_a_time_and_a_newer_one_is_refused():
    steps = {1: lambda state: {"total": state["score"]}, 2: lambda state: {"points": [state["total"]]}}
    first = replace(load_ruleset("mafia"), state=Score, state_version=1)
    third = replace(first, state_version=3, upgrade=lambda state, version: steps[version](state))
    assert third.load_state('{"score": 4}') == third.load_state(third.dump_state(Score([4]))) == Score([4])
    with pytest.raises(Problem, match="newer mafia"):
        first.load_state(third.dump_state(Score([4])))


def test_a_plug_in_may_still_drop_a_field():
    rules = replace(load_ruleset("mafia"), state=Score, state_version=1)
    assert rules.load_state('{"points": [], "dropped": 1}') == Score([])


@pytest.mark.long
@pytest.mark.parametrize("path", LATE, ids=lambda path: path.name)
def test_an_unknown_field_is_refused_at_any_depth(path, tmp_path):
    def structs(data, state):
        if isinstance(state, msgspec.Struct) and isinstance(data, dict):
            yield type(state), data
            data, state = list(data.values()), [getattr(state, name, None) for name in data]
        elif isinstance(state, dict):
            data, state = list(data.values()), list(state.values())
        for pair in zip(data, state, strict=True) if isinstance(state, list | tuple) else ():
            yield from structs(*pair)

    with opened(path, tmp_path) as (stage, _):
        rules = stage.desk.game().file.rules
        state = rules.load_state(stage.desk.game().phase.state)
    stored = msgspec.json.decode(rules.dump_state(state))
    for data in dict(structs(stored.get("$state", stored), state)).values():
        data["stray"] = 1
        with pytest.raises(Problem, match="stray"):
            rules.load_state(msgspec.json.encode(stored).decode())
        del data["stray"]


@pytest.fixture
def night(rig):
    return night_one(rig)


@pytest.fixture
def upgrade(monkeypatch):
    def upgrade(rig, entry, was):
        """As if the code before had read the entry so."""
        rig.game.db.update("revisions", entry, readings=was)
        digest = code_digest.of(rig.game)
        monkeypatch.setattr(code_digest, "of", lambda game: f"after {digest}")
        rig.restart()
        rig.send_all()

    return upgrade


def standing(rig, kind):
    readings = Replay(rig.game, rig.game.phase).phase.readings
    return [order for key, each in readings.items() if key.startswith(kind) for order in orders_in(each)]


@pytest.mark.long
@pytest.mark.parametrize(
    ("answer", "target"),
    [("Keep the old reading", "Dee"), ("Take the new reading", "Eve"), ("protect Fay", "Fay")],
)
def test_an_order_that_is_read_differently_waits_for_the_moderator(night, upgrade, answer, target):
    night.pm("Bob", "protect Eve")
    night.send_all()
    told = len(night.inbox("Bob"))
    upgrade(night, {"kind": "PM"}, ["Bob: protect on Dee."])
    night.pass_the_deadline()
    (asked,) = night.questions
    assert all(name in asked.question.text for name in ("Dee", "Eve"))
    assert (night.game.phase.plan.kind, len(night.inbox("Bob"))) == ("Night", told)
    review.answer(night.desk, asked.serial, answer)
    assert not night.questions
    assert [target in order for order in standing(night, "PM")] == [True]


@pytest.mark.long
def test_a_kept_vote_counts_as_it_did_and_the_post_game_says_so(rig, upgrade):
    day_one(rig, {"at_deadline": "plurality"})
    rig.vote("Ann", "Eve")
    rig.send_all()
    upgrade(rig, {"kind": "post", "id": rig.board.posts(rig.game.topic)[-1].id}, ['"E" is a vote for Dee (a guess).'])
    review.answer(rig.desk, rig.questions[0].serial, "Keep the old reading")
    rig.pass_the_deadline()
    rig.send_all()
    assert 3 not in rig.game.phase.living
    rig.game.db.run("UPDATE revisions SET html = ''")  # No reader could find the vote now.
    rig.rule("win", "Town")
    rig.send_all()
    assert "Ann votes [b]Dee" in rig.game.press.render(postgame.events(rig.game)["votes"])


@pytest.mark.long
def test_new_wording_asks_nothing_and_sends_nothing_again(night, upgrade):
    night.pm("Bob", "protect Eve")
    night.send_all()
    told = len(night.inbox("Bob"))
    night.game.db.run("UPDATE drafts SET facts = 'another view', rendered = 'other words' WHERE kind = 'receipt'")
    upgrade(night, {"kind": "PM"}, ['Bob: will protect Eve. Passed over: "hello".'])
    assert (night.questions, len(night.inbox("Bob"))) == ([], told)


@pytest.mark.long
def test_what_comes_after_an_upgrade_is_simply_read(night, upgrade):
    night.pm("Bob", "protect Eve")
    upgrade(night, {"kind": "none"}, [])
    assert not night.questions
    assert standing(night, "PM")


@pytest.mark.parametrize("name", ["jk9-day", "cards-night"])
@pytest.mark.long
def test_a_phase_that_the_release_closed_is_reopened_and_says_nothing_twice(name, tmp_path):
    with opened(FOLDER / f"late/{name}.json.gz", tmp_path) as (stage, _):
        game = stage.desk.game()
        seq = game.phase.seq - 1
        said = outbox.where(game.db, "seq = ? AND key LIKE 'closing %'", seq)
        rulings.rule(game, "reopen")
        rulings.rule(game, "resume")
        with stage.daemon() as daemon:
            stage.clock.sleep(60)
            daemon.tick(poll_now=True)
        assert not intray.open_questions(game.db, game.name)
        assert not game.record.trouble
        assert games.phase(game.db, game.name, seq).closed
        now = outbox.where(game.db, "seq = ? AND key LIKE 'closing %'", seq)
        assert now[: len(said)] == said
        reworded = now[len(said) :]  # By a template that has changed since. The moderator decides on these.
        assert all(draft.status == "draft" and "earlier version" in draft.warnings[0] for draft in reworded)
        assert {draft.rendered for draft in reworded}.isdisjoint(draft.rendered for draft in said)
        assert not any(word in draft.key for draft in said for word in ("/", "{", draft.subject))


@pytest.mark.parametrize("copy", ["backup", "export"])
@pytest.mark.long
def test_a_copy_with_a_newer_state_is_refused_whole(rig, tmp_path, copy):
    rig.start()
    rig.game.db.run("""UPDATE closings SET state = '{"$version": 99, "$state": {}}'""")
    file, state = tmp_path / "copy", tmp_path / "elsewhere"
    backup.back_up(rig.desk, file) if copy == "backup" else backup.export(rig.game, file)
    with Desk(state, rig.clock) as desk:
        with pytest.raises(Problem, match="newer mafia"):
            backup.restore(state, file, rig.clock) if copy == "backup" else backup.take_over(desk, file, None)
        assert not games.all_games(desk.db)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("order 2 Buy 90 wood", "order 2"),
        ("order 1 March 3 armies on D5 again again", "order 1 again again"),
        ("doubt again 1 Sell 2 stone again became 2 Buy 9 wood", "doubt again 1 again became 2"),
        ("doubt again", "doubt again"),
    ],
)
def test_a_hedge_order_s_wording_is_taken_out_of_its_question_s_key(tmp_path, old, new):
    with closing(Database(tmp_path / "old", MIGRATIONS[:1])) as db:
        db.run("PRAGMA foreign_keys = OFF")
        empty = dict.fromkeys(("inputs", "draws", "events", "trace"), "[]")
        db.insert("closings", game="g", seq=0, state='{"map_text":""}', **empty)
        db.insert("questions", game="g", seq=1, key=f"post 7 ab12 {old}", recomputed=1, question={"text": ""})
    with closing(Database(tmp_path / "old")) as db:
        assert db.value("SELECT key FROM questions") == f"post 7 ab12 {new}"
        assert intray.open_questions(db, "g")[0].question.key == f"post 7 ab12 {new}"


@pytest.mark.long
def test_days_that_the_release_closed_get_their_ballots_once(tmp_path):
    with opened(FOLDER / "late/mafia-night.json.gz", tmp_path) as (stage, _):
        game = stage.desk.game()
        Updater(game).update()
        days = [phase.seq for phase in games.phases(game.db, game.name) if phase.plan.kind == "Day"]
        for seq in days:
            sql = "SELECT readings FROM revisions JOIN entries USING (game, kind, id) WHERE closed_in = ?"
            votes = sum("is a vote for" in each for readings in game.db.column(sql, seq) for each in readings)
            assert len(game.db.value("SELECT ballots FROM closings WHERE seq = ?", seq)) == votes > 0


@pytest.mark.long
@pytest.mark.parametrize("path", LATE, ids=lambda path: path.name)
def test_each_reading_that_the_release_stored_could_be_kept(path, tmp_path):
    """One at a time, an entry's words are lost, as they would be to a reader that no longer understood them."""
    keys = [key for key, readings in outcomes.read(path)["readings"].items() if orders_in(readings)]
    with opened(path, tmp_path) as (stage, _):
        game = stage.desk.game()
        for key in keys[-3:]:
            seen = evidence.latest(game.db, game.name, key)
            game.db.run("BEGIN")
            game.db.update("revisions", {"arrival": seen.arrival}, html="")
            Updater(game).update()
            for asked in intray.open_questions(game.db, game.name):  # None, if the moderator's answer is what counts.
                if asked.question.about == key:
                    review.answer(stage.desk, asked.serial, "Keep the old reading")
            assert orders_in(Replay(game, game.phase).phase.readings[key]) == orders_in(seen.readings)
            game.db.run("ROLLBACK")
