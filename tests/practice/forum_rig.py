"""A practice forum with a game on it, and real adapters pointed at it."""

from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime

from threadmod.clock import FastClock
from threadmod.forums import software_of
from threadmod.forums.model import Login, Member
from threadmod.forums.session import Session
from threadmod.practice.server import PracticeForum
from threadmod.sites import load_site

SITES = ["bay12", "mafiascum"]
START = datetime(2027, 3, 2, 15, 0, tzinfo=UTC)


class Rig:
    """`mod` is the adapter of Mod, who started `topic`. Ann, Bob and Cy are the players."""

    def __init__(self, server, clock, stack):
        self.server, self.board, self.faults, self.clock = server, server.board, server.faults, clock
        self._stack = stack
        for name in ("Mod", "Ann", "Bob", "Cy"):
            self.board.join(name)
        self.topic = self.board.start_topic("Mod", "Quarry Mafia", "Day 1 begins.")
        self.mod = self.connect("Mod")

    def session(self):
        session = Session(self.server.site, self.clock)
        self._stack.callback(session.close)
        return session

    def connect(self, name, password="practice"):
        return software_of(self.server.site).connect(self.session(), Login(name, lambda: password) if name else None)

    def member(self, name):
        return Member(self.board.member(name).id, name)

    def say(self, name, bbcode):
        self.clock.sleep(7)
        return self.board.post(self.topic, name, bbcode)

    def read(self, since=None):
        return [post for page in self.mod.read_thread(self.topic, since) for post in page.posts]

    def inbox(self, known=()):
        return self.mod.read_inbox(known, lambda *_: True)

    def replies(self):
        return [post.bbcode for post in self.board.posts(self.topic)[1:]]


@contextmanager
def rigged(site, start=START):
    clock = FastClock(start)
    with PracticeForum(load_site(site), clock, skip=clock.sleep) as server, ExitStack() as stack:
        yield Rig(server, clock, stack)
