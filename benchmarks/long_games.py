"""Play long games through the real daemon and store, and check that late phases cost little more than early ones.

A phase's cost is the processor time that the daemon and the review queue spend on it. The practice forum and the
scripted players are left out. Name cases to run only those.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import tomlkit

from threadmod.clock import FastClock
from threadmod.engine import Act, Says, Scene, Script
from threadmod.gamefile import load_game_file
from threadmod.practice.performance import Performance, approve_everything
from threadmod.practice.stage import Stage
from threadmod.rulesets import load_ruleset
from threadmod.rulesets.cards import script as cards_script
from threadmod.rulesets.hedge.script import SCRIPT
from threadmod.rulesets.hedge.tables import load_tables
from threadmod.sites import load_site

MOST_TIMES_THE_FIFTH = 3
CASTLES = ("A15", "C13", "C15", "E14", "G13", "H15", "J13", "K15", "M13", "N15", "P13", "Q15")
TREES = "Ash Bay Box Cork Dog Elm Fir Gum Haw Iron Larch Lime Oak Pear Pine Red Rose Sandal Teak Yew"
# A twelfth background, and lords so strong that all last 40 turns. Under the usual tables the scripted ones are
# all but wiped out by turn 20, which would make the late turns cheap.
TABLES = """
backgrounds.Merchant = { gets = { gold = 3 } }
start = { armies = 25, max_army = 40, defence = 100 }
features."Mustering Yard" = { yields = { armies = 12 } }
"""


@dataclass(frozen=True)
class Case:
    settings: dict[str, Any]  # Of the game file. Its `rules` are laid over what `threadmod new` writes.
    script: Script
    files: dict[str, str]
    fifth: str  # The name of the phase to compare with.
    last: str | None = None  # The phase that the game must reach.
    most_megabytes: float | None = None


def twelve_lords(scene: Scene) -> Iterator[Act]:
    if scene.phase.plan.number:
        yield from SCRIPT.acts(scene)
        return
    for castle, (name, background) in zip(CASTLES, load_tables(TABLES).backgrounds.items(), strict=True):
        features = "Mustering Yard, Marketplace, Barracks" + ", Moat" * background.features
        sheet = f"Background: {name}\nCastle Name: Keep {castle}\nCastle Location: {castle}\nFeatures: {features}"
        yield Says(f"Player{castle}", f"Marquess {name.split()[-1]}\n{sheet}\nBorder Colour: Red\nEquipment: 2 bows")


CASES = {
    "hedge": Case(
        settings={
            "ruleset": "hedge",
            "rules": {"last_turn": 40, "tables": "tables.toml"},
        },
        script=Script(twelve_lords),
        files={"tables.toml": TABLES},
        fifth="Turn 5",
        last="Turn 40",
        most_megabytes=40,
    ),
    "cards": Case(
        settings={"ruleset": "cards", "players": [f"{name}wood" for name in TREES.split()], "rules": {}},
        script=cards_script.SCRIPT,
        files={},
        fifth="Night 2",
    ),
}


def measure(case: Case, folder: Path) -> tuple[dict[str, float], dict[str, int], float]:
    """Each phase's seconds and living players, and the megabytes stored."""
    rules = {**load_ruleset(case.settings["ruleset"]).customs("bay12"), **case.settings["rules"]}
    settings = {"title": "Long game", "site": "bay12", "thread": 1, "account": "Mod", **case.settings, "rules": rules}
    if "weekends_count" in rules:  # The one custom of this site that is no key of [rules].
        settings["weekends_count"] = rules.pop("weekends_count")
    for name, text in {**case.files, "game.toml": tomlkit.dumps(settings)}.items():
        (folder / name).write_text(text)
    seconds: dict[str, float] = {}
    living: dict[str, int] = {}
    clock = FastClock(datetime(2027, 1, 4, 17, tzinfo=UTC))
    with Stage(folder / "state", load_site("bay12"), clock) as stage, stage.daemon() as daemon:
        game = stage.start(load_game_file(folder / "game.toml"), "long")

        def timed(work: Callable[[], object]) -> None:
            phase, began = game.phase, time.thread_time()
            work()
            if not phase.closed:  # What follows the last closing is the post-game.
                seconds[phase.plan.name] = seconds.get(phase.plan.name, 0) + time.thread_time() - began
                living[phase.plan.name] = len(phase.living)

        poll = partial(timed, partial(daemon.tick, poll_now=True))
        Performance(
            stage, game, case.script, poll, partial(timed, partial(approve_everything, stage, case.script))
        ).play()
        return seconds, living, sum(file.stat().st_size for file in folder.glob(f"state/{game.db.path.name}*")) / 1e6


def run(name: str, case: Case) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        seconds, living, megabytes = measure(case, Path(folder))
    last, dearest = list(seconds)[-1], max(seconds, key=seconds.__getitem__)
    for phase in dict.fromkeys((case.fifth, dearest, last)):
        print(f"{name}: {phase}, {living[phase]} playing: {seconds[phase]:.2f} s")
    ratio = seconds[last] / seconds[case.fifth]
    print(f"{name}: the last costs {ratio:.2f} times the fifth, and {megabytes:.1f} MB are stored")
    return ratio <= MOST_TIMES_THE_FIFTH and case.last in (None, last) and megabytes < (case.most_megabytes or 1e9)


if __name__ == "__main__":
    passed = [run(name, CASES[name]) for name in sys.argv[1:] or CASES]
    sys.exit(not all(passed))
