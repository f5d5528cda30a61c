"""A game on the practice forum with the real daemon, driven the way players and a moderator would drive it."""

from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import tomlkit

from threadmod.clock import FastClock
from threadmod.desk import review, rulings
from threadmod.gamefile import load_game_file
from threadmod.practice.stage import Stage
from threadmod.sites import load_site
from threadmod.store import intray

MONDAY = datetime(2027, 1, 4, 12, tzinfo=UTC)
ROLES = {"Ann": "Cop", "Bob": "Doctor", "Cy": "Goon"}
PLAYERS = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus"]


class Rig:
    """`start` takes the keys of a game file. The latest game started is `game`."""

    def __init__(self, folder, site="bay12"):
        self.folder = folder
        self.clock = FastClock(MONDAY)
        self._stack = ExitStack()
        self.stage = self._stack.enter_context(Stage(folder / "state", load_site(site), self.clock))
        self.forum, self.board, self.desk = self.stage.forum, self.stage.board, self.stage.desk
        self.desk.db.run("PRAGMA synchronous = OFF")
        self.daemon = None
        self.restart()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.daemon.close()
        self._stack.close()

    def restart(self):
        if self.daemon:
            self.daemon.close()
        self.daemon = self.stage.daemon()
        self.daemon.db.run("PRAGMA synchronous = OFF")

    def start(self, name="game", seed="seed", **settings):
        defaults = {"title": name.title(), "ruleset": "mafia", "site": "bay12", "thread": 1, "account": "Mod"}
        path = self.folder / f"{name}.toml"
        path.write_text(tomlkit.dumps(defaults | {"players": PLAYERS} | settings))
        self.game = self.stage.start(load_game_file(path), seed)
        return self.game

    # Players.

    def post(self, author, bbcode):
        self.clock.sleep(30)
        return self.board.post(self.game.topic, self.stage.member(author), bbcode)

    def vote(self, voter, target):
        red = self.forum.site.votes == "red"
        return self.post(voter, f"[color=red]{target}[/color]" if red else f"[vote]{target}[/vote]")

    def pm(self, author, bbcode, subject="Action"):
        self.clock.sleep(30)
        return self.board.send_pm(self.stage.member(author), self.game.settings.account, subject, bbcode)

    # Time and the daemon.

    def poll(self):
        self.clock.sleep(60)
        self.daemon.tick(poll_now=True)

    def wait(self, **length):
        self.clock.sleep(timedelta(**length).total_seconds())
        self.poll()

    def pass_the_deadline(self):
        self.clock.sleep((self.game.phase.due - self.clock.now()).total_seconds())
        self.poll()

    # The moderator.

    def rule(self, verb, *words, **more):
        return rulings.rule(self.game, verb, words, **more)

    def _queue(self, shape):
        return [item for item in review.queue(self.desk) if isinstance(item, shape)]

    @property
    def drafts(self):
        return [item.draft for item in self._queue(review.DraftItem)]

    @property
    def questions(self):
        return self._queue(review.QuestionItem)

    @property
    def notes(self):
        return [f"{note.title}\n{note.text}" for note in self._queue(intray.Note)]

    def send_all(self):
        """Poll, and approve drafts until none is left that can be approved."""
        self.poll()
        while review.approve_all(self.desk, None)[0]:
            self.poll()

    # What is on the forum.

    @property
    def posted(self):
        """The moderator's posts in the game thread, after the first."""
        posts = self.board.posts(self.game.topic)[1:]
        return [post for post in posts if post.author == self.game.settings.account]

    def inbox(self, name):
        return self.board.inbox(name)
