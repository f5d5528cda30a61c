"""Play games against the daemon's process with faults and without, and compare them. See docs/reliability.md."""

import argparse
import os
import shutil
import sys
import tempfile
import traceback
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.faults.controls import SABOTAGES, harm_done
from tests.faults.disturbances import KINDS, SENDINGS, UPGRADE, DisturbedRun, Sweep
from tests.faults.games import RULESETS, Run
from tests.faults.upgrade import begin_with_release, unpack_release

SITES = ("bay12", "mafiascum")
RATE = 0.93  # Of the rounds in which a fault is tried.
WORK = (*SENDINGS, "closing a day", "closing a night", "closing a turn")


class Tally:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.struck: dict[str, Counter[str]] = defaultdict(Counter)  # By game, then by kind.
        self.failures: list[str] = []
        self.sweeps = {site: Sweep() for site in SITES}

    @property
    def by_kind(self) -> Counter[str]:
        return sum(self.struck.values(), Counter[str]())

    def play(self, name: str, site: str, seed: str, calm_from=None, disturbed_from=(None,)) -> None:
        calm = Run(self.folder / "calm", name, site, seed, left=calm_from)
        calm.play()
        for left in disturbed_from:
            label = f"seed {seed}, {name} on {site}" + (f", upgraded {left.how}" if left else "")
            more = {"acts": calm.acts, "left": left, "rng": label, "rate": RATE, "sweep": self.sweeps[site]}
            run = DisturbedRun(self.folder / "disturbed", name, site, seed, **more)
            try:
                differences = calm.record.differences(run.play())
            except Exception:
                differences = [traceback.format_exc()]
            self.failures += [f"{label}: {each}" for each in differences]
            self.struck[name] += run.struck
            outcome = f"DIFFERENT: {differences[0]}" if differences else "same"
            print(f"{label}: {run.struck.total()} faults; moderator asked {run.asked} times; {outcome}", flush=True)
            if differences:
                print(f"  kept in {shutil.copytree(self.folder / 'disturbed', tempfile.mkdtemp(), dirs_exist_ok=True)}")
            shutil.rmtree(self.folder / "disturbed")
        shutil.rmtree(self.folder / "calm")

    def play_seed(self, seed: int, release: Path) -> None:
        """Any ten seeds in a row play each game: from the start on one site, and from an upgrade on the other."""
        laps, number = divmod(seed, len(RULESETS))
        site, other = SITES if (laps + number) % 2 == 0 else SITES[::-1]
        self.play(RULESETS[number], site, str(seed))
        game = RULESETS[number], other, str(seed)
        try:
            *on_the_way, at_rest = begin_with_release(release, self.folder / f"begun {seed}", *game)
            self.play(*game, at_rest, on_the_way)
        except Exception:  # The other seeds are still worth their minutes.
            self.failures.append(f"seed {seed}: the upgrade could not be played: {traceback.format_exc()}")
            print(self.failures[-1], flush=True)
            shutil.rmtree(self.folder / "calm", ignore_errors=True)

    def sabotage_safeguards(self) -> None:
        """A comparison that cannot fail would prove nothing."""
        game = ("small mafia", "bay12", "1")
        calm = Run(self.folder / "control", *game)
        calm.play()
        for sabotage in SABOTAGES:
            differences = harm_done(self.folder, calm, game, sabotage)
            print(f"control, {sabotage}: {len(differences)} differences", flush=True)
            self.failures += [] if differences else [f"the comparison did not notice {sabotage!r}"]

    def report(self) -> None:
        for site, sweep in self.sweeps.items():
            for work in sorted(sweep.complete):
                print(f"{site}: killed at each of the {sweep.steps[work]} steps of {work}")
            self.failures += [f"{site}: not every step of {work}" for work in WORK if work not in sweep.complete]
        by_kind = self.by_kind
        for counts in (by_kind, Counter({name: struck.total() for name, struck in self.struck.items()})):
            print(*(f"\n{count:6}  {name}" for name, count in counts.most_common()), sep="")
        print(f"{by_kind.total():6}  in all, in {sum(os.times()[:4]):.0f} s of CPU")
        self.failures += [f"never struck: {kind}" for kind in (*KINDS, UPGRADE) if not by_kind[kind]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seed", type=int, default=1, help="the first; other seeds play other games, with other faults"
    )
    parser.add_argument("--seeds", type=int, default=10, help="how many to play at least")
    parser.add_argument("--faults", type=int, default=10_000, help="seeds are added until this many have struck")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tally, release, seed = Tally(Path(folder)), unpack_release(Path(folder) / "release"), options.seed
        try:
            while seed < options.seed + options.seeds or tally.by_kind.total() < options.faults:
                tally.play_seed(seed, release)
                seed += 1
            tally.sabotage_safeguards()
        finally:
            tally.report()
    sys.exit("\n".join(tally.failures) or None)


if __name__ == "__main__":
    main()
