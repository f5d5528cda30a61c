"""Records what scripted players did in seeded games, and how each phase came out. Run it with the release's Python.

python -m tests.compatibility.record_seeded RULESET...
"""

import random
import sys
from dataclasses import astuple

import tomlkit

from tests.compatibility import outcomes
from tests.compatibility.seeded_games import FOLDER, outcome_of, table_for
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.practice.performance import script_for
from threadmod.practice.scripts import Rules, Scene

ROLES = {
    "mafia": ["Godfather", "1-shot Mafia Roleblocker", "Odd-night Cop", "2-shot Doctor", "1-shot Vigilante", "Tracker"],
    "jk9": ["Goon", "JOAT", "Serial Killer", "Duchess", "Tracker", "Doctor", "Vengeful"],
}


def example_files(ruleset, *, own_roles):
    """The example game file, and those that it names."""
    snapshot = load_game_file(shipped("examples") / f"{ruleset}.toml").snapshot
    settings = tomlkit.parse(snapshot.text)
    if own_roles and ruleset in ROLES:
        settings["rules"]["roles"] = ROLES[ruleset]
    return {"game.toml": tomlkit.dumps(settings), **snapshot.files}


def record(ruleset, number):
    site = ("bay12", "mafiascum")[number % 2]
    recorded = {"seed": f"seed {number}", "site": site, "files": example_files(ruleset, own_roles=number % 3 == 0)}
    game, script, rng = table_for(recorded), script_for(ruleset), random.Random(number)
    recorded |= {"fields": outcomes.fields_of(game.rules), "deal": outcome_of(game, 0), "phases": []}
    while game.result is None:
        name, acts, answers, drafted = game.plan.name, [], {}, len(game.drafts)
        for act in list(script.acts(Scene(game.phase, rng))):
            if game.phase.over or act == Rules("end"):
                break
            game._perform(act)
            acts.append([type(act).__name__.lower(), *astuple(act)])
        game.standing()
        while not game.close():
            question = next(question for question in game.questions if question.holds)
            answers[question.key] = script.answer(question)
            game.answer(question, answers[question.key])
        recorded["phases"].append({"name": name, "acts": acts, "answers": answers, **outcome_of(game, drafted)})
    return recorded | {"templates": sorted({draft.event.template for draft in game.drafts})}


if __name__ == "__main__":
    for name in sys.argv[1:]:
        games = [record(name, number) for number in range(2 if name == "hedge" else 6)]
        outcomes.write_once(FOLDER / f"{name}.json.gz", games)
