"""Play games against the daemon's process with faults and without, and compare them. See docs/reliability.md."""

import argparse
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.faults.disturbances import KINDS, SABOTAGES, SENDINGS, DisturbedRun
from tests.faults.games import Run

SITES = ("bay12", "mafiascum")
RUNS = {"mafia": 4, "hedge": 2}  # On each site, besides the one with a kill at every step.
FEWEST_FAULTS = 1000


def compare(calm: Run, run: DisturbedRun) -> list[str]:
    try:
        return calm.record.differences(run.play())
    except AssertionError as stall:
        return [str(stall)]


def play_with_faults(folder: Path, seed: str) -> tuple[Counter[str], list[str]]:
    struck: Counter[str] = Counter()
    failures, swept = [], set()
    for name, site in ((name, site) for name in RUNS for site in SITES):
        calm = Run(folder / f"{name} {site}", name, site, seed)
        calm.play()
        for number in range(RUNS[name] + 1):
            label = f"{name} {site} {number}"
            run = DisturbedRun(
                folder / label, name, site, seed, acts=calm.acts, rng=f"{seed} {label}", sweep=not number
            )
            differences = compare(calm, run)
            failures += [f"{label}: {each}" for each in differences]
            struck += run.struck
            swept |= {(site, work) for work in run.swept}
            outcome = "DIFFERENT" if differences else "same"
            print(f"{label}: {outcome}; {run.struck.total()} faults; moderator asked {run.asked} times", flush=True)
            for work, steps in run.swept.items():
                print(f"    killed at each of the {steps} steps of {work}")
    every_work = (*SENDINGS, "closing a day", "closing a night", "closing a turn")
    failures += [f"{site}: not every step of {w}" for site in SITES for w in every_work if (site, w) not in swept]
    return struck, failures


def sabotage_safeguards(folder: Path) -> list[str]:
    """A comparison that cannot fail would prove nothing."""
    game = ("small mafia", "bay12", "1")
    calm, failures = Run(folder / "control", *game), []
    calm.play()
    for sabotage, kinds in SABOTAGES.items():
        run = DisturbedRun(folder / sabotage, *game, acts=calm.acts, rng="1", kinds=kinds, sabotage=sabotage)
        differences = calm.record.differences(run.play())
        print(f"control, {sabotage}: {len(differences)} differences")
        failures += [] if differences else [f"the comparison did not notice {sabotage!r}"]
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1", help="another seed plays other games, with other faults")
    with tempfile.TemporaryDirectory() as folder:
        struck, failures = play_with_faults(Path(folder), parser.parse_args().seed)
        failures += sabotage_safeguards(Path(folder))
    for kind, count in struck.most_common():
        print(f"{count:6}  {kind}")
    print(f"{struck.total():6}  in all, in {sum(os.times()[:4]):.0f} s of CPU")
    failures += [f"never struck: {kind}" for kind in KINDS if not struck[kind]]
    failures += [f"fewer than {FEWEST_FAULTS} faults"] * (struck.total() < FEWEST_FAULTS)
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
