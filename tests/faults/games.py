"""One game played against the daemon's process. Undisturbed here; `disturbances` overrides the hooks."""

import json
import random
import re
import shutil
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import tomlkit

from tests.faults.machine import Machine, SharedClock
from threadmod.clerk.replay import Replay
from threadmod.desk import review, rulings
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.practice.board import Message
from threadmod.practice.performance import script_for
from threadmod.practice.scripts import Rules, Says, Scene
from threadmod.practice.stage import Stage
from threadmod.sites import load_site
from threadmod.store import accounts, games, intray, outbox

START = datetime(2027, 1, 4, 12, tzinfo=UTC)
ZONE = "America/Chicago"
MODERATOR, SPECTATOR = "Moderator", "Onlooker"
RENAMED, EDITED = " Renamed", "\n\nA word from the moderator."
MOST_ROUNDS = 600

_MAFIA = {"lock_at_hammer": True, "lock_at_night": True}
_FIVE = {"players": ["Alder", "Birdsong", "Cinder Fox", "dunmore", "Elspeth"]}
GAMES = {
    "mafia": ("mafia", {"opening_post": {"keep_current": True}}, _MAFIA),
    "hedge": ("hedge", {}, {"last_turn": 3}),
    "small mafia": ("mafia", _FIVE, _MAFIA | {"roles": ["Cop", "Goon"], "confirm_hours": 0, "start": "night"}),
}
"""The shipped example, and the changes to its keys and its rules."""

_VARIES = re.compile(
    r"127\.0\.0\.1:\d+"
    r"|\w+day \d+ \w+ \d{4}, \d\d:\d\d C[SD]T"
    r"|\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?"
)

_RENAMED_PLAYERS = re.compile(r"\[b\]By the end\[/b\]\n(?:\[b\].+\[/b\] \(then called .+\):.*\n)+\n")
"""How the post-game lists players who were renamed."""


def comparable(text):
    """Faults take time, so dates differ. So do the port, and the marks that two disturbances leave on purpose."""
    for mark in (RENAMED, EDITED, f" {EDITED.strip()}"):  # The last is how the post-game quotes an edited result.
        text = text.replace(mark, "")
    return _VARIES.sub("*", _RENAMED_PLAYERS.sub("", text))


@dataclass
class Record:
    """What two runs of a game must agree on."""

    sent: dict = field(default_factory=dict)  # By thread or recipient, in order.
    locks: list = field(default_factory=list)  # Whether the thread was locked, each time the game came to rest.
    inputs: list = field(default_factory=list)  # These three are by closed phase.
    draws: list = field(default_factory=list)
    states: list = field(default_factory=list)
    result: str = ""

    def differences(self, other):
        found = []
        for reader in sorted(self.sent.keys() | other.sent.keys()):
            found += _first_difference(f"sent to {reader}", self.sent.get(reader, []), other.sent.get(reader, []))
        for name in ("locks", "inputs", "draws", "states"):
            found += _first_difference(name, getattr(self, name), getattr(other, name))
        return found + _first_difference("result", [self.result], [other.result])


def _first_difference(name, calm, disturbed):
    for index, pair in enumerate(zip([*calm, None], [*disturbed, None], strict=False)):
        if pair[0] != pair[1]:
            return [f"{name}, number {index + 1}: {pair[0]!r} undisturbed, but {pair[1]!r}"]
    return []


class Run:
    """Players act in pairs, and the game comes to rest between pairs, so what is sent does not depend on timing.

    The first run of a game writes the players' `acts`, by phase. Later ones repeat them.
    """

    def __init__(self, folder, name, site, seed, acts=None, sabotage=""):
        folder.mkdir(parents=True)
        self.acts = dict(acts or {})
        self.record = Record()
        self.asked = 0
        self.clock = SharedClock(folder / "clock", START)
        self._stack = ExitStack()
        self.stage = self._stack.enter_context(Stage(folder / "state", load_site(site), self.clock))
        self.board, self.desk, self.db = self.stage.board, self.stage.desk, self.stage.desk.db
        self.db.run("PRAGMA synchronous = OFF")
        self.game = self.stage.start(_game_file(folder, name), seed)
        self.script = script_for(self.game.settings.ruleset)
        self.stage.member(SPECTATOR)
        self.machine = Machine(self.stage.state, folder / "clock", sabotage)
        self._stack.callback(self.machine.close)

    def play(self):
        with self._stack:
            self.come_to_rest()
            while not self.game.record.result:
                self._play_phase(self.game.phase)
            self._write_record()
        return self.record

    def _play_phase(self, phase):
        pairs, last_minute = self._acts_of(phase)
        for number, pair in enumerate(pairs, 1):
            self.clock.sleep(300)
            self.play_pair(pair, is_last=number == len(pairs))
            self.come_to_rest()
            if self.game.phase.seq != phase.seq or self.game.record.result:
                self.acts[phase.seq] = pairs[:number], []
                return
        if phase.due:
            self.sleep_until(self.game.phase.due - timedelta(minutes=2))
            self.cross_the_deadline(last_minute)
        else:
            rulings.rule(self.game, "end")
        self.come_to_rest()

    def _acts_of(self, phase):
        if phase.seq not in self.acts:
            scene = Scene(Replay(self.game, phase).phase, random.Random(f"{self.game.record.seed} {phase.plan.name}"))
            acts = list(self.script.acts(scene))
            acts = acts[:6] if phase.plan.name == "Day 2" else acts  # So that one day runs out of time.
            pairs = [acts[index : index + 2] for index in range(0, len(acts), 2)] or [[]]
            self.acts[phase.seq] = (pairs[:-1], pairs[-1]) if phase.due else (pairs, [])
        return self.acts[phase.seq]

    def play_pair(self, pair, is_last):
        self.board.delete(self.spam().id)  # It takes the same post id in every run.
        for act in pair:
            self.perform(act)

    def cross_the_deadline(self, last_minute):
        for act in last_minute:
            self.perform(act)
        self.sleep_until(self.game.phase.due + timedelta(seconds=5))

    def perform(self, act):
        self.clock.sleep(20)
        if isinstance(act, Rules):
            return rulings.rule(self.game, act.verb, act.words, body=act.body)
        author = (self.board.find(act.author + RENAMED) or self.board.member(self.stage.member(act.author))).name
        if isinstance(act, Says):
            return self.board.post(self.game.topic, author, act.bbcode)
        return self.board.send_pm(author, MODERATOR, self.game.settings.title, act.bbcode)

    def spam(self):
        thread = self.board.topics[self.game.topic]
        return self.board.store_post(thread, self.board.member(SPECTATOR), "Cheap watches", "Cheap watches!")

    def sleep_until(self, time):
        self.clock.sleep((time - self.clock.now()).total_seconds())

    def tick(self, *, poll=True):
        """Whether nothing went wrong."""
        self.machine.order(poll=poll)
        return True

    def come_to_rest(self):
        for _ in range(MOST_ROUNDS):
            clean = self.tick()
            if clean and self._is_at_rest():
                self.record.locks.append(self.board.topics[self.game.topic].locked)
                return
            if self.moderate():
                self.tick(poll=False)
            self.clock.sleep(self._time_to_wait())
        stuck = [(draft.subject, draft.status, draft.error) for draft in outbox.pending(self.db, self.game.name)]
        raise AssertionError(f"stalled in {self.game.phase.plan.name}: {stuck} {self.account}")

    @property
    def account(self):
        return accounts.get(self.db, self.game.site.name, MODERATOR)

    def _time_to_wait(self):
        waiting = {draft.status for draft in outbox.pending(self.db, self.game.name)}
        return 240 if "sending" in waiting else 120 if waiting or self.account.failure else 10

    def _is_at_rest(self):
        phase = self.game.phase
        if self.account.failure or outbox.pending(self.db, self.game.name) or review.queue(self.desk):
            return False
        return bool(phase.closed or (phase.opened and not (phase.ends and phase.ends <= self.clock.now())))

    def moderate(self, one_at_a_time=False):
        """Returns whether anything was approved."""
        approved = False
        while items := review.queue(self.desk):
            for item in items:
                if isinstance(item, review.QuestionItem):
                    review.answer(self.desk, item.serial, self.script.answer(item.question))
                    break
                if isinstance(item, intray.Note):
                    assert item.key != "trouble" or self.excuses(item), item.text
                    review.dismiss(self.desk, item.serial)
                elif item.draft.status != "draft":
                    self.mend(item.draft)
                elif one_at_a_time and self._is_sending():
                    return approved
                else:
                    review.approve(self.desk, item.serial)
                    approved = True
        return approved

    def _is_sending(self):
        waiting = outbox.pending(self.db, self.game.name)
        return bool(outbox.ready(self.db, self.game.name)) or any(draft.status == "sending" for draft in waiting)

    def excuses(self, note):
        return False

    def mend(self, draft):
        raise AssertionError(f"{draft.subject}: {draft.status}: {draft.error}")

    def _write_record(self):
        record = self.record
        for each in self.board.log:
            if each.writer.name == MODERATOR:
                reader = comparable(each.recipient) if isinstance(each, Message) else f"topic {each.topic}"
                record.sent.setdefault(reader, []).append(comparable(f"{each.subject}\n{each.bbcode}"))
        for row in self.db.run("SELECT * FROM closings ORDER BY seq"):
            record.inputs.append(sorted(key for key in row["inputs"] if self._is_a_players(key)))
            record.draws.append(row["draws"])
            record.states.append(json.loads(comparable(row["state"])))
        record.result = comparable(games.get(self.db, self.game.name).result)

    def _is_a_players(self, key):
        kind, number = key.split()
        post = self.board.posts_by_id.get(int(number))
        return kind != "post" or (post is not None and post.author != MODERATOR)


def _game_file(folder, name):
    example, keys, rules = GAMES[name]
    copy = shutil.copytree(shipped("examples"), folder / "examples") / f"{example}.toml"
    settings = tomlkit.parse(copy.read_text()).unwrap() | keys
    settings["rules"] |= rules
    # Whatever the clock alone brings about would differ between two runs.
    settings |= {"time_zone": ZONE, "counts": {"every_posts": 1, "every_hours": 0}, "notices": {"hours_before": []}}
    settings |= {"activity": {"prod_hours": 0, "remind_hours": 0}}
    copy.write_text(tomlkit.dumps(settings))
    return load_game_file(copy)
