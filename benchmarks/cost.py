"""What it costs to leave threadmod running: requests, time and memory, against the practice forum.

Every game has 15 players and six roles, and has played a night before it is measured.

python benchmarks/cost.py [MEASURE...]      All by default, or any of:
requests, poll, catch-up, hammer, flip, edits, backup, status, memory, month
"""

import random
import re
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from staged_games import (
    PLAYERS,
    chatter,
    day_before_its_hammer,
    long_day,
    on_day_one,
    play_to_day_one,
    play_to_the_flip,
    poll,
    send_orders,
    start,
    vote,
)
from staged_service import service, wait_for_a_poll

from threadmod.daemon.backups import Backups
from threadmod.store import evidence, games, health, outbox

SITES = ("bay12", "mafiascum")
missed = []


def report(measure, value, target, met):
    print(f"{measure:<66} {value:>26}   target {target:<10} {'met' if met else 'MISSED'}", flush=True)
    missed.extend([] if met else [measure])


def requests():
    for site in SITES:
        with on_day_one(site, 3) as (stage, daemon, *running):
            for game in running:
                chatter(stage, game, 100, random.Random(1))
            for _ in range(4):
                before = stage.forum.requests
                poll(stage, daemon)
            made = stage.forum.requests - before
            topics = sum(len(games.topics(game.db, game.name)) for game in running)  # With the private ones.
            report(
                f"{site}: requests in an idle poll of {topics} topics and 1 inbox", made, topics + 1, made <= topics + 1
            )


def polls():
    """The two threads are polled in turn, so that a busy machine slows both alike."""
    for site in SITES:
        with long_day(site, 1000) as (_, short), long_day(site, 10_000) as (_, long):
            rng = random.Random(2)
            pairs = [(short(*names), long(*names)) for names in (rng.sample(PLAYERS, 2) for _ in range(45))]
        small, large = (statistics.median(times) for times in zip(*pairs, strict=True))
        shown = f"{large * 1000:.0f} / {small * 1000:.0f} ms = {large / small:.2f}"
        report(f"{site}: a poll with one new vote, 10,000 posts against 1,000", shown, "1.3", large / small <= 1.3)


def catching_up():
    """Each long run stands between short ones, and the means are compared, since a shared machine's speed drifts."""

    def seconds(site, posts):
        with long_day(site, posts) as (taken, _):
            return taken

    for site in SITES:
        runs = [(posts, seconds(site, posts)) for posts in [1000, 1000, 10_000, 1000, 1000] * 3]
        small, large = (statistics.mean(taken for posts, taken in runs if posts == size) for size in (1000, 10_000))
        shown = f"{large:.1f} / {small:.2f} s = {large / small:.1f}"
        report(f"{site}: catching up, 10,000 posts against 1,000", shown, "11", large / small <= 11)


def hammer():
    for site in SITES:
        with on_day_one(site, hammer=True, review="review") as (stage, daemon, game):
            for voter in PLAYERS[:8]:
                vote(stage, game, voter, PLAYERS[-1])
            taken = 0
            while taken < 5 and not any(draft.kind == "hammer" for draft in outbox.pending(game.db, game.name)):
                poll(stage, daemon)
                taken += 1
            report(f"{site}: polls from the hammer to its drafts", taken, "1", taken == 1)


def flip():
    """Every thread page that is served counts, those that posting and locking need too."""
    for site, posts in [(site, posts) for posts in (610, 6000) for site in SITES]:
        for policy in ("review", "auto"):
            with day_before_its_hammer(site, posts, policy) as (stage, daemon, game):
                served, before, began = [], len(stage.board.posts(game.topic)), stage.clock.now()

                def count(request, response, served=served):
                    served.append(len(re.findall(r'id="msg_\d+"|<div id="p\d+"', response.text)))

                stage.forum.faults.after = count
                play_to_the_flip(stage, daemon, game)
                holding, flipped = (post.time - began for post in stage.board.posts(game.topic)[before + 1 :][:2])
            if policy == "review":
                times = sum(served) / before
                shown = f"{times:.2f}, {len(served)} requests"
                report(f"{site}: readings of each post, a day of {posts:,} to its flip", shown, "1.2", times <= 1.2)
            else:
                shown = f"{holding.seconds - 60} s; {flipped.seconds - 60} s"
                report(f"{site}: from the poll to the final count; to the flip", shown, "first", holding < flipped)


def late_edits():
    """This thread's CPU time, which leaves out the practice forum's and a busy machine's."""

    def seconds(site, posts):
        with day_before_its_hammer(site, posts, "auto") as (stage, daemon, game):
            day, taken = [post for post in stage.board.posts(game.topic) if post.author != "Mod"][5:], []
            play_to_the_flip(stage, daemon, game)
            for turn in range(3):
                for post in day[turn :: len(day) // 10][:10]:
                    stage.board.edit(post.id, f"{post.bbcode} Or not.")
                stage.clock.sleep(3 * 3600)
                arrived, began = evidence.last_arrival(game.db, game.name), time.thread_time()
                poll(stage, daemon)
                taken.append(time.thread_time() - began)
                assert evidence.count_arrived(game.db, game.name, arrived) >= 10
            return statistics.median(taken)

    for site in SITES:
        small, large = seconds(site, 600), seconds(site, 6000)
        shown = f"{large:.1f} / {small:.2f} s = {large / small:.1f}"
        report(f"{site}: ten edits to a closed day, 6,000 posts against 600", shown, "11", large / small <= 11)


def backups():
    with on_day_one("mafiascum", review="review") as (stage, daemon, game):
        chatter(stage, game, 40_000, random.Random(1))
        poll(stage, daemon)
        began = time.process_time()
        Backups(daemon.db).keep_up(stage.clock.now())
        taken = time.process_time() - began
        whole, packed = (file.stat().st_size / 1e6 for file in (game.db.path, health.kept_backups(stage.state)[0]))
    report(f"A backup of a database of {whole:.0f} MB", f"{packed:.1f} MB in {taken:.1f} s", "5 s", taken <= 5)


def status():
    def seconds(*command):
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - began

    with on_day_one("bay12") as (stage, daemon, game):
        chatter(stage, game, 1000, random.Random(1))
        poll(stage, daemon)
        ours = (Path(sys.executable).with_name("threadmod"), "status", "--state", stage.state)
        pairs = [(seconds(*ours), seconds(sys.executable, "-c", "import httpx")) for _ in range(15)]
    taken, floor = (statistics.median(times) for times in zip(*pairs, strict=True))
    shown = f"{taken * 1000:.0f} / {floor * 1000:.0f} ms = {taken / floor:.2f}"
    report("`threadmod status` against importing httpx", shown, "2.5", taken / floor <= 2.5)


def memory():
    for count, target in ((1, 80), (50, 150)):
        with service("mafiascum") as (stage, megabytes):
            running = [start(stage, f"game-{number}", review="review") for number in range(count)]
            play_to_day_one(stage, running, partial(wait_for_a_poll, stage, running))
            with stage.board.lock:
                for game in running:
                    chatter(stage, game, 5000, random.Random(1))
            wait_for_a_poll(stage, running)
            assert all(evidence.last_post(game.db, game.name, game.topic).number >= 5000 for game in running)
            peak = megabytes("VmHWM")
        report(f"Peak resident memory, {count} of 5,000 posts each", f"{peak:.0f} MB", f"{target} MB", peak <= target)


def month():
    """A game of six-day phases with about 100 posts a day, polled at least every quarter of an hour."""
    rng = random.Random(3)
    with service("bay12") as (stage, megabytes):
        game = start(stage, day_hours=144)
        play_to_day_one(stage, [game], partial(wait_for_a_poll, stage, [game]))
        began, sizes, nights = stage.clock.now(), {}, set()
        while (day := (stage.clock.now() - began).days) < 33:
            living = [game.roster.name(slot) for slot in game.phase.living]
            if game.phase.plan.kind == "Day" and living:
                chatter(stage, game, 2, rng, living)
            elif living and game.phase.opened and game.phase.seq not in nights:
                nights.add(game.phase.seq)
                send_orders(stage, game)
            wait_for_a_poll(stage, [game])
            sizes[day] = megabytes("VmRSS")
        assert game.phase.seq > 6, "the game did not move"
    growth = sizes[32] / sizes[1] - 1
    shown = f"{sizes[1]:.1f} to {sizes[32]:.1f} MB = {growth:.1%}"
    report("Growth in memory from day 2 to day 33", shown, "10%", growth < 0.1)


MEASURES = {
    "requests": requests,
    "poll": polls,
    "catch-up": catching_up,
    "hammer": hammer,
    "flip": flip,
    "edits": late_edits,
    "backup": backups,
    "status": status,
    "memory": memory,
    "month": month,
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(MEASURES):
        sys.exit(__doc__)
    for name in sys.argv[1:] or MEASURES:
        MEASURES[name]()
    sys.exit(bool(missed))
