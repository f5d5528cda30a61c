"""Whether the site's own vote counter runs in a game's thread: as the game file says, or else once it has posted."""

import dataclasses
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from threadmod.clerk.game import Game
from threadmod.engine import Table
from threadmod.mafia.day_options import DayOptions


def is_undecided(game: Game) -> bool:
    options = game.file.options
    return isinstance(options, DayOptions) and options.site_counter is None and game.site.vote_counter is not None


def runs(game: Game, before: datetime | None = None) -> bool:
    if not is_undecided(game):
        return isinstance(game.file.options, DayOptions) and bool(game.file.options.site_counter)
    posts = "entries WHERE game = ?1 AND topic = ?2 AND author_id = ?3 AND NOT deleted"
    sql = f"SELECT 1 FROM {posts} AND (?4 IS NULL OR time < ?4)"
    return bool(game.db.value(sql, game.name, game.topic, game.site.vote_counter, before))


def heeded(game: Game, table: Table[Any], since: datetime) -> Table[Any]:
    """A phase that began after the counter's first post goes by its rule from the start."""
    if is_undecided(game) and runs(game, since):
        return dataclasses.replace(table, options=replace(table.options, site_counter=True))
    return table
