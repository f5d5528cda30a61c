"""Taking steps over from threadmod, and handing them back."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

import tomlkit

from threadmod.clerk.updater import Updater
from threadmod.desk.desk import Desk
from threadmod.errors import Problem
from threadmod.files import read_text, write_private
from threadmod.gamefile import load_game_file
from threadmod.steps import GROUPS, STEPS, Step, in_order
from threadmod.store import games
from threadmod.store.database import between_rounds


def read_steps(written: Iterable[str]) -> set[Step]:
    """Steps and groups of them, apart or joined by commas."""
    known = {step: (step,) for step in STEPS} | GROUPS
    names = [
        re.sub(r"[\s_]+", "-", name.strip().lower()) for each in written for name in each.split(",") if name.strip()
    ]
    if unknown := [name for name in names if name not in known]:
        raise Problem(f"{unknown[0]!r} is not one of {', '.join(known)}.")
    return {step for name in names for step in known[name]}


def set_steps(desk: Desk, path: Path, steps: Collection[Step]) -> None:
    """The game file is the record. The change waits for the daemon's round, so that nothing is half sent."""
    load_game_file(path)  # A file with a fault would not be taken up.
    document = tomlkit.parse(read_text(path))
    document["by_hand"] = in_order(steps)
    with between_rounds(desk.state):
        write_private(path, tomlkit.dumps(document))
        if games.is_started(desk.db, path.stem):
            game = desk.game(path.stem)
            if game.by_hand != set(steps):
                raise Problem(f"{path} cannot be taken up as it stands. `threadmod review` says why.")
            Updater(game).update()
