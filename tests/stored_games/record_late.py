"""Stores a game late in play, with a record of what it held. Run it with the Python of the release to be kept.

python -m tests.stored_games.record_late NAME...
"""

import gzip
import random
import re
import sys
import tempfile
from pathlib import Path

from tests.compatibility import outcomes
from tests.compatibility.record_seeded import example_files
from tests.compatibility.seeded_games import game_file
from tests.rig import MONDAY
from tests.stored_games.holdings import held, if_closed_now
from tests.stored_games.stored import FOLDER, packed
from threadmod.clerk.replay import Replay
from threadmod.clock import FastClock
from threadmod.desk import backup, review, rulings
from threadmod.practice.performance import Performance, approve_everything, script_for
from threadmod.practice.scripts import Rules, Says, Scene, Script, Writes
from threadmod.practice.stage import Stage
from threadmod.sites import load_site
from threadmod.store import evidence, intray, outbox

MAFIA_GAMES = ("mafia", "jk9", "role-madness", "karma", "lists", "cards", "spheres")
STOPS = {  # The rule set, and the kind and least number of the phase to stop in.
    **{f"{name}-{kind.lower()}": (name, kind, 3) for name in MAFIA_GAMES for kind in ("Day", "Night")},
    "lists-day": ("lists", "Day", 1),  # Its later phases are computed as they open.
    "lists-night": ("lists", "Night", 1),
    "spheres-day": ("spheres", "Day", 2),
    "spheres-night": ("spheres", "Night", 2),
    "hedge": ("hedge", "Turn", 5),
    "heroes": ("heroes", "Missions", 3),
    "card-table": ("card-table", "Turn", 6),
}
SPENT = {"mafia": '"used":', "jk9": '"used":', "spheres": '"used":', "role-madness": r'"spent":\["'}
DOUBTFUL = {
    "hedge": "Buy 1 army\nBuy 90 wood",
    "heroes": "Maybe everyone to mission 1, or to mission 2",
    "card-table": "I play the big one",
}


def record(name, seed):
    """False if this seed's game never has all that is wanted."""
    ruleset, kind, number = STOPS[name]
    site = load_site("mafiascum" if name.endswith("night") else "bay12")
    with tempfile.TemporaryDirectory() as folder, Stage(Path(folder) / "state", site, FastClock(MONDAY)) as stage:
        game = stage.start(game_file(example_files(ruleset, own_roles=True), Path(folder)), seed)
        script = Script(script_for(ruleset).acts, script_for(ruleset).answer)
        with stage.daemon() as daemon:
            for db in (daemon.db, stage.desk.db):
                db.run("PRAGMA synchronous = OFF")
            show = Performance(
                stage, game, script, lambda: daemon.tick(poll_now=True), lambda: approve_everything(stage, script)
            )
            if not (_reach(show, ruleset, kind, number) and _play_part_of_the_phase(show, ruleset)):
                return False
        game.db.run("UPDATE drafts SET image = NULL WHERE status = 'sent'")  # The maps are most of a megabyte.
        stored = packed(stage, game) | {"held": held(game), "fields": outcomes.fields_of(game.file.rules)}
        stored["readings"] = Replay(game, game.phase).phase.readings
        if name == "mafia-night":
            backup.back_up(stage.desk, Path(folder) / "backup")
            backup.export(game, Path(folder) / "export")
            for copy in ("backup", "export"):
                with (FOLDER / f"late/{name}.{copy}.gz").open("xb") as file:
                    file.write(gzip.compress((Path(folder) / copy).read_bytes(), mtime=0))
        answers = stored["answers_on_closing"] = {}
        stored["closes"] = if_closed_now(game, lambda asked: answers.setdefault(asked.key, script.answer(asked)))
        outcomes.write_once(FOLDER / f"late/{name}.json.gz", stored)
    return True


def _reach(show, ruleset, kind, number):
    game = show.game
    while True:
        show._wait_until(show._is_at_rest)
        phase, plan = game.phase, game.phase.plan
        if game.record.result:
            return False
        is_due = plan.kind.startswith(kind) and int(re.search(r"\d+", plan.name)[0]) >= number
        if (is_due or phase.seq >= 3) and phase.living and not game.roster.knows(None, "Juniper"):
            show._perform(Rules("replace", (game.roster.name(phase.living[-1]), show.stage.member("Juniper"))))
            show._wait_until(show._is_at_rest)
        has_dead = len(phase.living) < len(game.roster.slots) or ruleset not in MAFIA_GAMES or number == 1
        has_drawn = ruleset != "card-table" or '"part":1' not in phase.state
        if is_due and has_dead and has_drawn and re.search(SPENT.get(ruleset, ""), phase.state):
            return True
        show.play_phase()


def _play_part_of_the_phase(show, ruleset):
    game, phase = show.game, show.game.phase
    acts = list(show.script.acts(Scene(Replay(game, phase).phase, random.Random(game.record.seed))))
    acts = [act for act in acts if not isinstance(act, Rules)]
    posts = [act for act in acts if isinstance(act, Says)]
    if phase.plan.kind == "Day":
        acts = posts[: 3 + len(phase.living) // 2] + [act for act in acts if isinstance(act, Writes)]
    elif ruleset in DOUBTFUL:
        acts = posts[: max(len(posts) - 2, 1)]
    elif ruleset == "spheres":  # Its night ends once everyone has been heard from.
        acts = acts[:-1]
    _have_a_question_answered(show, ruleset, acts, posts)
    for act in acts:
        show.stage.clock.sleep(120)
        show._perform(act)
        if act is acts[len(acts) // 2 - 1]:
            show._attend()
    show.stage.clock.sleep(120)
    show._poll()
    if Replay(game, phase).phase.standing() and not show._has_ended(phase):
        rulings.rule(game, "count")
    elif ruleset == "hedge":  # It sends no receipts.
        rulings.rule(game, "deadline", ["+2h"])
    is_read = any(seen.time >= phase.opened for seen in evidence.with_readings(game.db, game.name))
    is_answered = intray.answers(game.db, game.name, phase.seq)
    return is_read and is_answered and outbox.pending(game.db, game.name) and not show._has_ended(phase)


def _have_a_question_answered(show, ruleset, acts, posts):
    """Somebody is vague, and sends nothing clearer, so that the order which stands is the moderator's answer."""
    game = show.game
    names = [game.roster.name(slot) for slot in game.phase.living]
    if ruleset in DOUBTFUL:
        vague = [Says(posts[-1].author, DOUBTFUL[ruleset])]
    elif game.phase.plan.kind == "Day":
        voters = [name for name in names if all(post.author != name for post in acts[2:] if isinstance(post, Says))]
        vague = [Says(name, "[color=red][b]Vote: the quiet one[/b][/color]") for name in voters]
    else:
        vague = [Writes(act.author, f"Maybe this, I can't decide: {act.bbcode} Or {names[0]}?") for act in acts]
    for act in vague:
        show.stage.clock.sleep(120)
        show._perform(act)
        show._poll()
        if asked := intray.open_questions(game.db, game.name):
            answer = "Buy 1 wood" if ruleset == "hedge" else asked[0].question.choices[0].value
            review.answer(show.stage.desk, asked[0].serial, answer)
            if ruleset not in DOUBTFUL:
                acts[:] = [each for each in acts if (type(each), each.author) != (type(act), act.author)]
            return


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        print(wanted, next((n for n in range(6) if record(wanted, f"late {n}")), "was not stored"), flush=True)
