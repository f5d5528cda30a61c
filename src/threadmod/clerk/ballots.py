"""Each day's votes, kept as they were counted, so that no later reader changes the post-game's account of them."""

from typing import Any

import msgspec

from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.drafting.voting_record import Vote
from threadmod.engine import Phase
from threadmod.store import games
from threadmod.store.games import PhaseRecord


def cast_in(phase: Phase[Any, Any]) -> list[Vote]:
    history = getattr(phase, "history", ()) if phase.plan.kind == "Day" else ()
    return [Vote(ballot.voter, ballot.target, ballot.number) for ballot in history]


def stored(game: Game, closed: PhaseRecord) -> list[Vote]:
    ballots = game.db.value("SELECT ballots FROM closings WHERE game = ? AND seq = ?", game.name, closed.seq)
    return msgspec.convert(ballots, list[Vote])


def fill_in(game: Game) -> None:
    """Format 1 kept a day's outcome and not its ballots, so each such day is read one last time."""
    missing = game.db.column("SELECT seq FROM closings WHERE game = ? AND ballots IS NULL", game.name)
    for record in games.phases(game.db, game.name) if missing else ():
        if record.seq in missing:
            ballots = cast_in(Replay(game, record).phase) if record.plan.kind == "Day" else []
            game.db.update("closings", {"game": game.name, "seq": record.seq}, ballots=ballots)
