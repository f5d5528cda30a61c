"""Playing again, word for word, the games that were recorded with the release."""

import tempfile
from pathlib import Path

from tests.compatibility import outcomes
from threadmod.gamefile import load_game_file
from threadmod.testing import Game

FOLDER = Path(__file__).parent / "seeded"
RULESETS = sorted(path.name.removesuffix(".json.gz") for path in FOLDER.glob("*.json.gz"))


def recordings(ruleset):
    return outcomes.read(FOLDER / f"{ruleset}.json.gz")


def game_file(files, folder):
    for name, text in files.items():
        (folder / name).write_text(text)
    return load_game_file(folder / "game.toml")


def table_for(recorded, templates=None):
    with tempfile.TemporaryDirectory() as folder:
        file = game_file(recorded["files"], Path(folder))
    where = {"site": recorded["site"], "seed": recorded["seed"], "templates": templates}
    return Game(file.rules, file.settings.players, file.options, **where)


def outcome_of(game, drafted_before):
    plan = game.plan if game.result is None else None
    drafted = [(draft.event, draft.text) for draft in game.drafts[drafted_before:]]
    return outcomes.outcome(game.rules, game.roster, game.state, game.phase.living(), plan, game.result, drafted)


def play_again(recorded, templates=None):
    """Fails at the first phase that comes out differently."""
    game = table_for(recorded, templates)
    outcomes.assert_same_outcome(game.rules, recorded["deal"], outcome_of(game, 0), recorded["fields"])
    for phase in recorded["phases"]:
        drafted = len(game.drafts)
        try:
            _play_phase(game, phase)
            outcomes.assert_same_outcome(game.rules, phase, outcome_of(game, drafted), recorded["fields"])
        except AssertionError as error:
            error.add_note(f"In {phase['name']} of {recorded['seed']}, whose acts were: {phase['acts']}")
            raise
    return game


def _play_phase(game, phase):
    for kind, *details in phase["acts"]:
        if kind == "rules":
            verb, words, body = details
            game.rule(verb, *words, body=body)
        else:
            (game.post if kind == "says" else game.pm)(*details)
    game.standing()
    answered = set()
    while not game.close():
        question = next(question for question in game.questions if question.holds)
        assert question.key not in answered, f"asked again after its answer: {question.text}"
        answered.add(question.key)
        game.answer(question, outcomes.answer_as_before(question, phase["answers"]))
