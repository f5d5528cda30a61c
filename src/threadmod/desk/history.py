"""What has happened in a game, and what only the moderator may know of it."""

from dataclasses import dataclass
from datetime import datetime

from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.desk.readings import as_sentences
from threadmod.store import evidence, games, intray


@dataclass(frozen=True)
class Happening:
    time: datetime
    text: str


def history(game: Game, *, secrets: bool) -> list[Happening]:
    """Rulings, answers, phases, what was sent and how posts were read. Without `secrets`, only the public part."""
    lines = [
        Happening(each.time, each.text) for each in intray.logged(game.db, game.name) if secrets or not each.secret
    ]
    for seen in evidence.with_readings(game.db, game.name):
        if secrets or seen.topic == game.topic:
            where = f"post #{seen.number}" if seen.topic == game.topic else seen.key
            lines.append(Happening(seen.time, f"{seen.author}, {where}: {as_sentences(seen.readings)}"))
    for phase in games.phases(game.db, game.name) if secrets else ():
        if phase.closed:
            lines += [Happening(phase.closed, f"{phase.plan.name}: {step}") for step in games.trace(game.db, phase)]
    return sorted(lines, key=lambda line: line.time)


def secrets_of(game: Game) -> list[str]:
    """Every role, and what the rule set has to say of the open phase."""
    phase, rules, roster = game.phase, game.file.rules, game.roster
    if phase.closed:
        state, summary = rules.load_state(games.state_after(game.db, phase)), []
    else:
        played = Replay(game, phase).phase
        state, summary = played.state, list(played.summary())
        if owing := [roster.name(slot) for slot in played.owing()]:
            summary.append(f"Yet to act: {', '.join(owing)}")
    return [f"{roster.name(slot)}: {role}" for slot, role in sorted(rules.roles(state).items())] + summary
