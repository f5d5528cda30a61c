"""What it costs to leave threadmod running: requests, time and memory, against the practice forum.

Every game has 15 players and six roles, and has played a night before it is measured.

python benchmarks/cost.py [MEASURE...]      All by default, or any of:
requests, poll, catch-up, hammer, flip, edits, backup, status, memory, month
"""

import mmap
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import tomlkit

from threadmod.clock import FastClock
from threadmod.daemon.backups import Backups
from threadmod.desk import review
from threadmod.gamefile import load_game_file
from threadmod.practice.stage import Stage
from threadmod.sites import load_site
from threadmod.store import evidence, games, health, outbox

SITES = ("bay12", "mafiascum")
START = datetime(2027, 1, 4, tzinfo=UTC)
PLAYERS = [f"{first}{second}" for first in ("Oak", "Elm", "Yew") for second in ("ley", "hurst", "wick", "dale", "by")]
_ROLES = ("Cop", "Doctor", "Tracker", "Godfather", "Goon", "Goon")
DEAL = dict(zip(PLAYERS, _ROLES, strict=False))
ORDERS = {"Cop": "Investigate", "Doctor": "Protect", "Tracker": "Track", "Godfather": "Kill"}
TALK = "I keep going back over the first few pages and that wagon still looks far too easy to me."
missed = []


def report(measure, value, target, met):
    print(f"{measure:<66} {value:>26}   target {target:<10} {'met' if met else 'MISSED'}", flush=True)
    missed.extend([] if met else [measure])


@contextmanager
def staged(site, clock=None):
    with (
        tempfile.TemporaryDirectory() as folder,
        Stage(Path(folder), load_site(site), clock or FastClock(START)) as stage,
    ):
        yield stage


def start(stage, name="game", day_hours=2000, hammer=False, review="auto"):
    """A short night and then one long day, which is the worst case: every post stays in the open phase."""
    settings = {"title": name, "ruleset": "mafia", "site": "bay12", "thread": 1, "account": "Mod", "players": PLAYERS}
    settings["rules"] = {"roles": list(DEAL.values()), "deal": DEAL, "start": "night", "confirm_hours": 0}
    settings["rules"] |= {"hammer": hammer, "day_hours": day_hours}
    unasked = ("phase", "role", "result", "receipt", "notice", "upkeep")
    settings["review"] = {"default": review} | dict.fromkeys(unasked, "auto")
    path = stage.state / f"{name}.toml"
    path.write_text(tomlkit.dumps(settings))
    return stage.start(load_game_file(path), "seed")


def send_orders(stage, game):
    """The Doctor saves the victim, so that nobody dies at night."""
    living = [game.roster.name(slot) for slot in game.phase.living]
    victim = next(name for name in living if name not in DEAL)
    for name in living:
        if verb := ORDERS.get(DEAL.get(name)):
            stage.board.send_pm(name, "Mod", game.settings.title, f"{verb} {victim}, please.")


def play_to_day_one(stage, running, wait):
    """So that every measure is of a game that has dealt its roles, read orders and resolved a night."""

    def wait_until_open(kind):
        for _ in range(100):
            wait()
            if all(game.phase.opened and game.phase.plan.kind == kind for game in running):
                return
            stage.clock.sleep(1800)  # For the hourly limit on PMs.
        raise AssertionError(f"no {kind} opened: {[game.record.trouble for game in running]}")

    wait_until_open("Night")
    for game in running:
        send_orders(stage, game)
    wait()
    stage.clock.sleep((max(game.phase.due or START for game in running) - stage.clock.now()).total_seconds())
    wait_until_open("Day")
    for game in running:
        assert len(game.phase.living) == len(PLAYERS) and outbox.where(
            game.db, "game = ? AND kind = 'result'", game.name
        )


@contextmanager
def on_day_one(site, count=1, **settings):
    with staged(site) as stage, stage.daemon() as daemon:
        running = [start(stage, f"game-{number}", **settings) for number in range(count)]
        play_to_day_one(stage, running, lambda: poll(stage, daemon))
        yield stage, daemon, *running


def vote(stage, game, voter, target):
    markup = "[color=red]{}[/color]" if game.site.votes == "red" else "[vote]{}[/vote]"
    stage.board.post(game.topic, voter, markup.format(target))


def chatter(stage, game, posts, rng, players=PLAYERS):
    """One post in eight holds a vote and one in four a quote."""
    for _ in range(posts):
        author, other = rng.sample(players, 2)
        if rng.random() < 1 / 8:
            vote(stage, game, author, other)
            continue
        quote = f"[quote]{' '.join(rng.choices(TALK.split(), k=30))}[/quote]" * (rng.random() < 1 / 4)
        stage.board.post(game.topic, author, quote + " ".join(rng.choices(TALK.split(), k=rng.randrange(5, 80))))


def poll(stage, daemon):
    stage.clock.sleep(60)
    began = time.perf_counter()
    daemon.tick(poll_now=True)
    return time.perf_counter() - began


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


@contextmanager
def long_day(site, posts):
    with on_day_one(site, review="review") as (stage, daemon, game):
        chatter(stage, game, posts, random.Random(1))
        taken = poll(stage, daemon)
        assert evidence.last_post(game.db, game.name, game.topic).number >= posts

        def poll_with_a_vote(voter, target):
            vote(stage, game, voter, target)
            return poll(stage, daemon)

        yield taken, poll_with_a_vote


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


@contextmanager
def day_before_its_hammer(site, posts, review):
    """Seven votes lie evenly through the day, each on a page of its own, and the eighth is yet to come."""
    with on_day_one(site, hammer=True, review=review) as (stage, daemon, game):
        rng = random.Random(1)
        game.file.path.write_text(game.file.path.read_text() + "[counts]\nnew_page = false\nevery_hours = 0\n")
        poll(stage, daemon)
        for voter in PLAYERS[:7]:
            vote(stage, game, voter, PLAYERS[-1])
            for _ in range(posts // 7 - 1):
                stage.board.post(game.topic, rng.choice(PLAYERS), " ".join(rng.choices(TALK.split(), k=40)))
        poll(stage, daemon)
        yield stage, daemon, game


def play_to_the_flip(stage, daemon, game):
    """The moderator approves one draft at a time, a minute apart."""
    vote(stage, game, PLAYERS[7], PLAYERS[-1])
    while game.phase.plan.kind == "Day" or not game.phase.opened:
        poll(stage, daemon)
        for draft in [each for each in outbox.pending(game.db, game.name) if each.status == "draft"][:1]:
            review.approve(stage.desk, draft.serial)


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


class SharedClock:
    """Two processes each add what they have slept to a count of their own, and the time is the sum."""

    def __init__(self, path, side):
        with Path(path).open("r+b") as file:
            self._slept = memoryview(mmap.mmap(file.fileno(), 16)).cast("d")
        self._side = side

    def monotonic(self):
        return sum(self._slept)

    def now(self):
        return START + timedelta(seconds=self.monotonic())

    def sleep(self, seconds):
        self._slept[self._side] += max(seconds, 0)


# `threadmod run` itself, with only its clock swapped and its ticks closer together.
SERVICE = """
import mmap, sys
from datetime import UTC, datetime, timedelta
from threadmod.cli import main
from threadmod.daemon import service
file = open(sys.argv.pop(1), "r+b")
slept = memoryview(mmap.mmap(file.fileno(), 16)).cast("d")
def sleep(self, seconds):
    slept[1] += max(seconds, 0)
service._ServiceClock.sleep = sleep
service._ServiceClock.monotonic = lambda self: sum(slept)
service._ServiceClock.now = lambda self: datetime(2027, 1, 4, tzinfo=UTC) + timedelta(seconds=sum(slept))
service.TICK_SECONDS = 0.02
main()
"""


@contextmanager
def service(site):
    with tempfile.NamedTemporaryFile() as shared:
        shared.write(bytes(16))
        shared.flush()
        with staged(site, SharedClock(shared.name, 0)) as stage:
            command = [sys.executable, "-c", SERVICE, shared.name, "run", "--state", stage.state]
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:

                def megabytes(field):
                    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
                    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024

                try:
                    yield stage, megabytes
                finally:
                    process.kill()


def wait_for_a_poll(stage, running, minutes=15):
    """Until every thread has been read and its game brought up to date, which the poll after proves."""
    for _ in range(2):
        stage.clock.sleep(minutes * 60)
        now = stage.clock.now() - timedelta(seconds=2)
        for game in running:
            give_up = time.monotonic() + 600
            while (games.topics(game.db, game.name)[0].read_to or START) < now:
                assert time.monotonic() < give_up, f"the daemon has stopped polling: {game.record.trouble}"
                stage.clock.sleep(1)
                time.sleep(0.01)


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
