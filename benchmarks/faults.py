"""Play games against the daemon's process with faults and without, and compare them. See docs/reliability.md."""

import argparse
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.faults.disturbances import KINDS, SABOTAGES, SENDINGS, DisturbedRun, Sweep, harm_done
from tests.faults.games import Run

SITES = ("bay12", "mafiascum")
RUNS = {"mafia": 3, "hedge": 3}  # On each site.
WORK = (*SENDINGS, "closing a day", "closing a night", "closing a turn")
FEWEST_FAULTS = 1000


def compare(calm: Run, run: DisturbedRun) -> list[str]:
    try:
        return calm.record.differences(run.play())
    except AssertionError as stall:
        return [str(stall)]


def play_with_faults(folder: Path, seed: str, site: str) -> tuple[Counter[str], list[str]]:
    struck: Counter[str] = Counter()
    failures, sweep = [], Sweep()
    for name, runs in RUNS.items():
        calm = Run(folder / f"{name} {site}", name, site, seed)
        calm.play()
        for number in range(1, runs + 1):
            label = f"{name} {site} {number}"
            run = DisturbedRun(folder / label, name, site, seed, acts=calm.acts, rng=f"{seed} {label}", sweep=sweep)
            differences = compare(calm, run)
            failures += [f"{label}: {each}" for each in differences]
            struck += run.struck
            outcome = f"DIFFERENT: {differences[0]}" if differences else "same"
            print(f"{label}: {run.struck.total()} faults; moderator asked {run.asked} times; {outcome}", flush=True)
    for work in sorted(sweep.complete):
        print(f"{site}: killed at each of the {sweep.steps[work]} steps of {work}")
    return struck, failures + [f"{site}: not every step of {work}" for work in WORK if work not in sweep.complete]


def sabotage_safeguards(folder: Path) -> list[str]:
    """A comparison that cannot fail would prove nothing."""
    game = ("small mafia", "bay12", "1")
    calm, failures = Run(folder / "control", *game), []
    calm.play()
    for sabotage in SABOTAGES:
        differences = harm_done(folder / sabotage, calm, game, sabotage)
        print(f"control, {sabotage}: {len(differences)} differences", flush=True)
        failures += [] if differences else [f"the comparison did not notice {sabotage!r}"]
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1", help="another seed plays other games, with other faults")
    seed = parser.parse_args().seed
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(len(SITES)) as pool:
        by_site = pool.map(partial(play_with_faults, Path(folder), seed), SITES)
        failures, struck = sabotage_safeguards(Path(folder)), Counter[str]()
        for counted, failed in by_site:
            struck += counted
            failures += failed
    for kind, count in struck.most_common():
        print(f"{count:6}  {kind}")
    print(f"{struck.total():6}  in all, in {sum(os.times()[:4]):.0f} s of CPU")
    failures += [f"never struck: {kind}" for kind in KINDS if not struck[kind]]
    failures += [f"fewer than {FEWEST_FAULTS} faults"] * (struck.total() < FEWEST_FAULTS)
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
