"""A state folder, opened by the moderator. It is safe to use while the daemon runs."""

from pathlib import Path
from typing import Self

from threadmod.clerk.game import Game
from threadmod.clock import Clock, clock_for
from threadmod.errors import Problem
from threadmod.store import games, health
from threadmod.store.database import FILE_NAME, Database


class Desk:
    def __init__(self, state: Path, clock: Clock | None = None) -> None:
        self.state = state
        self.clock = clock or clock_for(state)
        self.db = Database(state / FILE_NAME)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.db.close()
        health.explain(self.state, error)

    def game(self, name: str | None = None) -> Game:
        """With no name, the only game that is running."""
        if name is None:
            names = games.unfinished(self.db) or [record.game for record in games.all_games(self.db)]
            if not names:
                raise Problem("No game has been started. Begin with `threadmod new`.")
            if len(names) > 1:
                raise Problem(f"Say which game with --game: {', '.join(names)}.")
            name = names[0]
        return Game.load(self.db, self.clock, games.get(self.db, name).game)
