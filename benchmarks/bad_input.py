"""How long the longest and strangest posts and PMs take to read, in the first phases of every rule set.

python -m benchmarks.bad_input [RULESET...]
"""

import random
import resource
import sys
import time
from itertools import product

from tests.bad_input.awkward import example_game, floods, players_of
from threadmod.rulesets import ruleset_names

PHASES = 4
MOST_SECONDS = 0.5
CUTS = (None, 10_000, 4000)  # A reader refuses at once what is past its limit, so each text is tried cut short too.
MOST_MEGABYTES = 300


def timings(ruleset):
    game, script = example_game(ruleset)
    rng = random.Random(0)
    for _ in range(PHASES):
        names = players_of(game)
        busiest = [game.roster.name(slot) for slot in game.phase.owing()] or names or ["Newcomer"]
        for (flood, text), cut in product(floods([*names, "Ann", "Bob"]), CUTS):
            for way in (game.post, game.pm) if names else (game.post,):
                with game.trying():
                    began = time.process_time()
                    way(busiest[0], text[:cut])
                    game.play.questions()
                    yield (
                        time.process_time() - began,
                        f"{flood} ({len(text[:cut]):,}), by {way.__name__}, in {game.plan.name}",
                    )
        game.play_phase(script, rng)
        if game.result:
            break


if __name__ == "__main__":
    slowest = 0
    for ruleset in sys.argv[1:] or ruleset_names():
        seconds, case = max(timings(ruleset))
        print(f"{ruleset:<14} {seconds:5.2f} s  {case}", flush=True)
        slowest = max(slowest, seconds)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Slowest {slowest:.2f} s (limit {MOST_SECONDS}), peak memory {megabytes:.0f} MB (limit {MOST_MEGABYTES})")
    sys.exit(slowest >= MOST_SECONDS or megabytes >= MOST_MEGABYTES)
