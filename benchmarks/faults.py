"""Play games against the daemon's process with faults and without, and compare them. See docs/reliability.md."""

import argparse
import os
import shutil
import sys
import tempfile
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.faults.controls import SABOTAGES, harm_done
from tests.faults.disturbances import KINDS, UPGRADE, DisturbedRun
from tests.faults.games import RULESETS, Run
from tests.faults.sweep import Sweep
from tests.faults.upgrade import begin_with_release, unpack_release

SITES = ("bay12", "mafiascum")
RATE = 0.93  # Of the rounds in which a fault is tried.


class Tally:
    """Of the games on one site. They share a sweep and so go in order, but the two sites are played side by side."""

    def __init__(self, folder: Path, site: str) -> None:
        self.folder, self.site = folder / site, site
        self.struck: dict[str, Counter[str]] = defaultdict(Counter)  # By game, then by kind.
        self.failures: list[str] = []
        self.sweep = Sweep()

    def play(self, name: str, seed: str, calm_from=None, disturbed_from=(None,), kinds=KINDS) -> None:
        site = self.site
        calm = Run(self.folder / "calm", name, site, seed, left=calm_from)
        calm.play()
        for left in disturbed_from:
            label = f"seed {seed}, {name} on {site}" + (f", upgraded {left.how}" if left else "")
            more = {"acts": calm.acts, "left": left, "rng": label, "kinds": kinds, "rate": RATE, "sweep": self.sweep}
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

    def play_seeds(self, seeds: range, release: Path) -> "Tally":
        """Any ten seeds in a row play each game: from the start on one site, and from an upgrade on the other."""
        for seed in seeds:
            laps, number = divmod(seed, len(RULESETS))
            if self.site == SITES[(laps + number) % 2]:
                self.play(RULESETS[number], str(seed))
            else:
                self._play_upgrade(RULESETS[number], str(seed), release)
        return self

    def _play_upgrade(self, name: str, seed: str, release: Path) -> None:
        try:
            *on_the_way, at_rest = begin_with_release(release, self.folder / f"begun {seed}", name, self.site, seed)
            self.play(name, seed, at_rest, on_the_way)
        except Exception:  # The other seeds are still worth their minutes.
            self.failures.append(f"seed {seed}: the upgrade could not be played: {traceback.format_exc()}")
            print(self.failures[-1], flush=True)
            shutil.rmtree(self.folder / "calm", ignore_errors=True)

    def finish_sweep(self) -> "Tally":
        for name, seed in self.sweep.games_to_finish():
            self.play(name, f"sweep {seed}", kinds=())
        self.failures += [f"{self.site}: not every step of {work}" for work in self.sweep.unfinished]
        return self


def sabotage_safeguards(folder: Path) -> list[str]:
    """A comparison that cannot fail would prove nothing. Returns the failures."""
    game, failures = ("small mafia", "bay12", "1"), []
    calm = Run(folder / "control", *game)
    calm.play()
    for sabotage in SABOTAGES:
        differences = harm_done(folder, calm, game, sabotage)
        print(f"control, {sabotage}: {len(differences)} differences", flush=True)
        failures += [] if differences else [f"the comparison did not notice {sabotage!r}"]
    return failures


def by_kind(tallies: list[Tally]) -> Counter[str]:
    return sum((struck for tally in tallies for struck in tally.struck.values()), Counter[str]())


def report(tallies: list[Tally]) -> None:
    by_game = Counter[str]()
    for tally in tallies:
        for work in sorted(tally.sweep.complete):
            print(f"{tally.site}: killed at each of the {tally.sweep.steps[work]} steps of {work}")
        by_game.update({name: struck.total() for name, struck in tally.struck.items()})
    for counts in (by_kind(tallies), by_game):
        print(*(f"\n{count:6}  {name}" for name, count in counts.most_common()), sep="")
    print(f"{by_game.total():6}  in all, in {sum(os.times()[:4]):.0f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seed", type=int, default=1, help="the first; other seeds play other games, with other faults"
    )
    parser.add_argument("--seeds", type=int, default=10, help="how many to play at least")
    parser.add_argument("--faults", type=int, default=10_000, help="seeds are added until this many have struck")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder, seeds = Path(temporary), range(options.seed, options.seed + options.seeds)
        tallies, release = [Tally(folder, site) for site in SITES], unpack_release(folder / "release")
        try:
            with ProcessPoolExecutor(len(SITES)) as pool:
                while seeds:
                    tallies = list(pool.map(partial(Tally.play_seeds, seeds=seeds, release=release), tallies))
                    seeds = range(seeds.stop, seeds.stop + (by_kind(tallies).total() < options.faults))
                controls = pool.submit(sabotage_safeguards, folder)
                tallies = list(pool.map(Tally.finish_sweep, tallies))
        finally:
            report(tallies)
    failures = [failure for tally in tallies for failure in tally.failures] + controls.result()
    failures += [f"never struck: {kind}" for kind in (*KINDS, UPGRADE) if not by_kind(tallies)[kind]]
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
