"""The games that cost.py measures, played on the practice forum to the point where measuring starts."""

import random
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import tomlkit

from threadmod.clock import FastClock
from threadmod.desk import review
from threadmod.gamefile import load_game_file
from threadmod.practice.stage import Stage
from threadmod.sites import load_site
from threadmod.store import evidence, outbox

START = datetime(2027, 1, 4, tzinfo=UTC)
PLAYERS = [f"{first}{second}" for first in ("Oak", "Elm", "Yew") for second in ("ley", "hurst", "wick", "dale", "by")]
_ROLES = ("Cop", "Doctor", "Tracker", "Godfather", "Goon", "Goon")
DEAL = dict(zip(PLAYERS, _ROLES, strict=False))
ORDERS = {"Cop": "Investigate", "Doctor": "Protect", "Tracker": "Track", "Godfather": "Kill"}
TALK = "I keep going back over the first few pages and that wagon still looks far too easy to me."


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
