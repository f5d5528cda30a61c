"""A game stopped in mid-phase, kept as its database and what its forum held.

python -m tests.stored_games.stored RULESET SITE    adds one, in today's format
"""

import sqlite3
import sys
import tempfile
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from tests.compatibility.outcomes import read, write_once
from tests.rig import MONDAY
from threadmod.clock import FastClock
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.practice.board import Message
from threadmod.practice.performance import Performance, approve_everything, script_for
from threadmod.practice.stage import Stage
from threadmod.sites import load_site
from threadmod.store.database import FILE_NAME

FOLDER = Path(__file__).parent


class _StopError(Exception):
    pass


def perform(stage, game, after_poll=lambda: None):
    script = script_for(game.settings.ruleset)
    with stage.daemon() as daemon:
        for db in (daemon.db, stage.desk.db):
            db.run("PRAGMA synchronous = OFF")

        def poll():
            daemon.tick(poll_now=True)
            after_poll()

        return Performance(stage, game, script, poll, lambda: approve_everything(stage, script)).play()


def store(ruleset, site):
    with tempfile.TemporaryDirectory() as state, Stage(Path(state), load_site(site), FastClock(MONDAY)) as stage:
        game = stage.start(load_game_file(shipped("examples") / f"{ruleset}.toml"), "stored")
        db = game.db

        def stop_once_a_later_phase_has_orders():
            sql = "SELECT 1 FROM revisions JOIN entries USING (game, kind, id) WHERE readings != '[]' AND time >= ?"
            phase = game.phase
            if phase.seq >= 2 and phase.opened and not phase.closed and db.value(sql, phase.opened):
                raise _StopError

        try:
            perform(stage, game, stop_once_a_later_phase_has_orders)
        except _StopError:
            write_once(FOLDER / f"format-{db.value('PRAGMA user_version')}-{ruleset}.json.gz", packed(stage, game))
        else:
            sys.exit("The game ended before it could be stopped.")


def packed(stage, game):
    db, board = game.db, stage.board
    return {
        "site": game.site.name,
        "now": stage.clock.now().isoformat(),
        "phase": game.phase.plan.name,
        "sql": "\n".join([*db.connection.iterdump(), f"PRAGMA user_version = {db.value('PRAGMA user_version')};"]),
        "members": [member.name for member in board.members.values()],
        "topics": {n: [t.title, t.locked, t.members and sorted(t.members)] for n, t in board.topics.items()},
        "log": [_as_json(each) for each in board.log],
    }


def _as_json(each):
    where = each.recipient if isinstance(each, Message) else each.topic
    return [each.time.isoformat(), each.writer.name, where, each.subject, each.bbcode]


@contextmanager
def opened(path, state):
    """The stage as it was, and the name of the phase that it was stopped in."""
    stored = read(path)
    with closing(sqlite3.connect(state / FILE_NAME)) as db:
        db.executescript(f"PRAGMA synchronous = OFF; {stored['sql']}")
    clock = FastClock(MONDAY)
    with Stage(state, load_site(stored["site"]), clock) as stage:
        board = stage.board
        stage.desk.db.run("PRAGMA synchronous = OFF")
        for name in stored["members"]:
            stage.member(name)
        for time, author, where, subject, bbcode in stored["log"]:
            clock.sleep((datetime.fromisoformat(time) - clock.now()).total_seconds())
            if isinstance(where, str):
                board.send_pm(author, where, subject, bbcode)
            elif where in board.topics:
                board.store_post(board.topics[where], board.member(author), subject, bbcode, smilies=False)
            else:
                title, locked, members = stored["topics"][str(where)]
                board.topics[board.start_topic(author, title, bbcode, members)].locked = locked
        clock.sleep((datetime.fromisoformat(stored["now"]) - clock.now()).total_seconds())
        yield stage, stored["phase"]


if __name__ == "__main__":
    store(*sys.argv[1:])
