"""What a stored game holds, and how its open phase would close. It runs under the release and under today's code."""

from tests.compatibility import outcomes
from threadmod.clerk.replay import Replay
from threadmod.store import intray


def held(game):
    phase, roster = Replay(game, game.phase).phase, game.roster
    drafts = "SELECT serial, status, slot, chat, subject, body FROM drafts WHERE status != 'superseded' ORDER BY serial"
    answers = "SELECT serial, answer FROM questions WHERE answer IS NOT NULL ORDER BY serial"
    return {
        "living": sorted(phase.living()),
        "roles": outcomes.roles_in(game.file.rules, phase.state),
        "accounts": [[account.name for account in slot] for slot in roster.accounts],
        "owing": sorted(phase.owing()),
        "answers": [list(row) for row in game.db.run(answers)],
        "asked_about": sorted(asked.question.about for asked in intray.open_questions(game.db, game.name)),
        "drafts": [list(row) for row in game.db.run(drafts)],
    }


def if_closed_now(game, answer):
    """The outcome, which shows every standing order at work. `answer` is for what is asked on closing."""
    record, rules = game.phase, game.file.rules
    while (closing := (replay := Replay(game, record)).play.close()) is None:
        question = next(question for question in replay.play.questions() if question.holds)
        assert question.key not in replay.phase.table.answers, f"asked again after its answer: {question.text}"
        intray.ask(game.db, game.name, record.seq, question)
        game.db.update("questions", {"seq": record.seq, "key": question.key}, answer=answer(question))
    drafted = [(event, game.press.render(event)) for event in closing.events]
    came_out = outcomes.outcome(rules, game.roster, closing.state, (), closing.next, closing.result, drafted)
    return came_out | {
        "living": closing.next and sorted(rules.phase(closing.state, game.table(closing.next, {})).living())
    }
