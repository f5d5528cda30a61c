"""Which kinds of draft go out by themselves. The game file is the record, and keeps its comments."""

import tomlkit

from threadmod.clerk.game import Game
from threadmod.desk.acts import Done, act
from threadmod.errors import Problem
from threadmod.files import read_text, write_private
from threadmod.gamefile import load_game_file

KINDS = {
    "phase": "flips, reports and opening posts",
    "hammer": "final counts",
    "count": "counts",
    "deadline": "deadline notices",
    "notice": "notices",
    "role": "role PMs",
    "result": "results",
    "receipt": "receipts",
    "prod": "prods and reminders",
    "upkeep": "changes to the opening post and to private topics",
}


def unasked(game: Game) -> list[str]:
    return [kind for kind in KINDS if game.file.veto_period(kind) is not None]


def review_again(game: Game, kind: str) -> Done:
    if kind not in unasked(game):
        raise Problem("That kind of draft waits for you already.")
    with act(game, f"reviewing {KINDS[kind]} again") as doing:
        doing.policy = kind, set_policy(game, kind, "review")
    return Done(f"From now on {KINDS[kind]} wait for your approval.")


def set_policy(game: Game, kind: str, policy: str | None) -> str | None:
    """Write one key of `[review]`, or with None remove it. Returns what it was."""
    path = game.file.path
    if not path.exists() or load_game_file(path).snapshot != game.file.snapshot:
        raise Problem(f"{path} is not the game file in use, so it was left alone. Mend it first.")
    document = tomlkit.parse(read_text(path))
    policies = document.setdefault("review", tomlkit.table())
    was = policies.get(kind)
    if policy is None:
        policies.pop(kind, None)
    else:
        policies[kind] = policy
    write_private(path, tomlkit.dumps(document))
    return None if was is None else str(was)
