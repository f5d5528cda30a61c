"""One game played against the daemon's process. Undisturbed here; `disturbances` overrides the hooks."""

import itertools
import json
import random
import shutil
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import tomlkit

from tests.faults.machine import Machine, SharedClock
from tests.faults.record import RENAMED, Record, comparable
from threadmod.clerk.replay import Replay
from threadmod.desk import review, rulings
from threadmod.desk.desk import Desk
from threadmod.forums import software_of
from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.practice.board import Message
from threadmod.practice.performance import script_for
from threadmod.practice.scripts import Rules, Says, Scene
from threadmod.practice.stage import Stage
from threadmod.sites import load_site
from threadmod.store import accounts, evidence, games, intray, outbox

START = datetime(2027, 1, 4, 12, tzinfo=UTC)
ZONE = "America/Chicago"
MODERATOR, SPECTATOR = "Moderator", "Onlooker"
MOST_ROUNDS = 1500
MOST_RESTS = 24  # A game that is longer stops at the end of that phase.
RESTS_AFTER_AN_UPGRADE = 4
IDS_APART = 1000

_LOCKS = {"lock_at_hammer": True, "lock_at_night": True}
_FIVE = {"players": ["Alder", "Birdsong", "Cinder Fox", "dunmore", "Elspeth"]}
RULESETS = ("mafia", "hedge", "jk9", "role-madness", "karma", "lists", "cards", "spheres", "heroes", "card-table")
GAMES = {name: (name, {}, {}) for name in RULESETS} | {
    **{name: (name, {}, _LOCKS) for name in ("mafia", "jk9", "cards", "spheres")},
    "hedge": ("hedge", {}, {"last_turn": 3}),
    "small mafia": ("mafia", _FIVE, _LOCKS | {"roles": ["Cop", "Goon"], "confirm_hours": 0, "start": "night"}),
}
"""The shipped example, and the changes to its keys and its rules."""

OF_A_SLIP = ("trouble", "game file", "site profile")
"""The keys of the notes that must go by themselves, once their cause has."""


class Run:
    """Players act in pairs, and the game comes to rest between pairs, so what is sent does not depend on timing.

    The first run of a game writes the players' `acts`, by phase. Later ones repeat them. With `left`, the game is
    taken up as the first release left it.
    """

    def __init__(self, folder, name, site, seed, acts=None, sabotage="", left=None):
        folder.mkdir(parents=True)
        self.templates = folder.parent / "templates"  # Runs share it, so that each template is compiled once.
        self.left = left
        self.acts = dict(acts or {})
        self.record = Record()
        self.rulings = []  # Each with its phase and time, since a restore loses them.
        self.asked = 0
        self.clock = SharedClock(folder / "clock", left.time if left else START)
        self._stack = ExitStack()
        if left:
            shutil.copytree(left.state, folder / "state")
        self.stage = self._stack.enter_context(Stage(folder / "state", load_site(site), self.clock))
        self.board = self.stage.board
        if left:
            left.fill(self.board)
            self.acts.setdefault(left.seq, left.acts)
        self._first_pm_ids = _fix_ids(self.board)
        self._file = (self.stage.desk.game() if left else self.stage.start(game_file(folder, name), seed)).file.path
        self._use_own_templates()
        self.sit_down()
        self.script = script_for(self.game.settings.ruleset)
        self.stage.member(SPECTATOR)
        self.machine = Machine(self.stage.state, folder / "clock", sabotage)
        self._stack.callback(self.machine.close)

    def sit_down(self):
        self.desk = self._stack.enter_context(Desk(self.stage.state, self.clock))
        self.db = self.desk.db
        self.db.run("PRAGMA synchronous = OFF")
        self.game = self.desk.game(self._file.stem)

    def _use_own_templates(self):
        """They are the shipped ones, behind a link that a slip can point elsewhere."""
        if not self.templates.exists():
            self.templates.symlink_to(shipped("templates"))
        self._file.write_text(tomlkit.dumps({"templates": str(self.templates)}) + self._file.read_text())

    def play(self):
        with self._stack:
            self.come_to_rest()
            rests = RESTS_AFTER_AN_UPGRADE if self.left else MOST_RESTS
            while not self.game.record.result and len(self.record.doors) < rests:
                self._play_phase(self.game.phase)
            self._write_record()
        return self.record

    def _play_phase(self, phase):
        pairs, last_minute = self._acts_of(phase)
        for number, pair in enumerate(pairs, 1):
            self._make_way(300)
            self.play_pair(pair, is_last=number == len(pairs))
            self.come_to_rest()
            if self.has_closed(phase):
                self.acts[phase.seq] = pairs[:number], []
                return
        if phase.due:
            self._make_way((self.game.phase.due - timedelta(minutes=2) - self.clock.now()).total_seconds())
            self.cross_the_deadline(last_minute)
            self.come_to_rest()
        if not self.has_closed(phase):
            self.rule("end")
            self.come_to_rest()

    def has_closed(self, phase):
        return self.game.phase.seq != phase.seq or bool(self.game.record.result)

    def _make_way(self, seconds):
        self.clock.sleep(seconds)
        self.board._message_ids = itertools.count(next(self._first_pm_ids))

    def _acts_of(self, phase):
        if phase.seq not in self.acts:
            scene = Scene(Replay(self.game, phase).phase, random.Random(f"{self.game.record.seed} {phase.plan.name}"))
            acts = list(self.script.acts(scene))
            pairs = _paired(acts[:6] if phase.plan.name == "Day 2" else acts)  # So that one day runs out of time.
            has_a_last_minute = phase.due and not any(isinstance(act, Rules) for act in pairs[-1])
            self.acts[phase.seq] = (pairs[:-1], pairs[-1]) if has_a_last_minute else (pairs, [])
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
            return self.rule(act.verb, *act.words, body=act.body)
        author = self.member(act.author).name
        if isinstance(act, Says):
            return self.board.post(self.game.topic, author, act.bbcode)
        return self.board.send_pm(author, MODERATOR, self.game.settings.title, act.bbcode)

    def rule(self, verb, *words, body=""):
        self.rulings.append((self.game.phase.seq, self.clock.now(), Rules(verb, words, body)))
        return rulings.rule(self.game, verb, words, body=body)

    def member(self, name):
        name = name.removesuffix(RENAMED)
        return self.board.find(name + RENAMED) or self.board.member(self.stage.member(name))

    def spam(self):
        return self.board.store_post(self.thread, self.board.member(SPECTATOR), "Cheap watches", "Cheap watches!")

    def sleep_until(self, time):
        self.clock.sleep((time - self.clock.now()).total_seconds())

    def tick(self, *, poll=True):
        """Whether nothing went wrong."""
        self.machine.order(poll=poll)
        return True

    def come_to_rest(self):
        for _ in range(MOST_ROUNDS):
            sent = len(self.board.log)
            clean = self.tick()
            if clean and len(self.board.log) == sent and self._is_at_rest():  # A post, read back, can call for a count.
                self.record.doors.append([_door(topic) for topic in self._topics()])
                return
            if self.moderate():
                self.tick(poll=False)
            self.clock.sleep(self.time_to_wait())
        stuck = [(draft.subject, draft.status, draft.error) for draft in self.pending]
        notes = [(note.title, note.text) for note in intray.open_notes(self.db, self.game.name)]
        raise AssertionError(f"stalled in {self.game.phase.plan.name}: {stuck} {notes} {self.account}")

    @property
    def account(self):
        return accounts.get(self.db, self.game.site.name, MODERATOR)

    @property
    def is_failing(self):
        """An account is no longer polled once its game is over, so its last fault stays on record."""
        return bool(self.account.failure and games.unfinished(self.db))

    @property
    def thread(self):
        return self.board.topics[self.game.topic]

    @property
    def pending(self):
        return outbox.pending(self.db, self.game.name)

    @property
    def ready(self):
        return outbox.ready(self.db, self.game.name)

    def _topics(self):
        return [topic for topic in self.board.topics.values() if topic.starter.name == MODERATOR]

    def time_to_wait(self):
        waiting = {draft.status for draft in self.pending}
        return 240 if "sending" in waiting else 120 if waiting or self.account.failure else 10

    def _is_at_rest(self):
        phase = self.game.phase
        if self.is_failing or self.pending or review.queue(self.desk):
            return False
        if any(topic.should_lock is not None for topic in games.topics(self.db, self.game.name)):
            return False
        return bool(phase.closed or (phase.opened and not (phase.ends and phase.ends <= self.clock.now())))

    def moderate(self, one_at_a_time=lambda: False):
        """Returns whether anything was approved. `one_at_a_time` is asked anew, since an answer can add a draft."""
        approved = False
        while items := self.to_review():
            for item in items:
                if isinstance(item, review.QuestionItem):
                    review.answer(self.desk, item.serial, self.script.answer(item.question))
                    break
                if isinstance(item, intray.Note):
                    review.dismiss(self.desk, item.serial)
                elif item.draft.status != "draft":
                    self.mend(item.draft)
                elif one_at_a_time() and (self.ready or any(draft.status == "sending" for draft in self.pending)):
                    return approved
                else:
                    review.approve(self.desk, item.serial)
                    approved = True
        return approved

    def to_review(self):
        """Without what must go by itself: the notes of slips, and the receipts of a phase that is about to close."""
        phase = self.game.phase
        is_closing = not phase.closed and phase.ends and phase.ends <= self.clock.now()

        def goes_by_itself(item):
            if isinstance(item, review.DraftItem):
                return is_closing and item.draft.kind == "receipt" and item.draft.status == "draft"
            return isinstance(item, intray.Note) and item.key in OF_A_SLIP

        items = [item for item in review.queue(self.desk) if not goes_by_itself(item)]
        return sorted(items, key=lambda item: _turn(item.draft) if isinstance(item, review.DraftItem) else ())

    def mend(self, draft):
        raise AssertionError(f"{draft.subject}: {draft.status}: {draft.error}")

    def _write_record(self):
        record, as_pasted = self.record, software_of(self.game.site).for_pasting
        # It is added to a PM on sending, and the release added none.
        footer = comparable(f"\n\n[url={self.game.press.thread_url}]Go to the game thread[/url]") if self.left else ""
        for each in self.board.log:
            if each.writer.name == MODERATOR:
                reader = comparable(each.recipient) if isinstance(each, Message) else f"topic {each.topic}"
                text = comparable(f"{each.subject}\n{as_pasted(each.bbcode)}")
                record.sent.setdefault(reader, []).append(text.removesuffix(footer))
            elif each.writer.name != SPECTATOR and getattr(each, "topic", self.game.topic) == self.game.topic:
                key = f"{'PM' if isinstance(each, Message) else 'post'} {each.id}"
                assert evidence.latest(self.db, self.game.name, key), f"{each.writer.name}'s {key} was never stored"
        for row in self.db.run("SELECT * FROM closings ORDER BY seq"):
            record.inputs.append(sorted(key for key in row["inputs"] if self._is_a_players(key)))
            record.draws.append(row["draws"])
            record.states.append(json.loads(comparable(row["state"])))
        record.result = comparable(self.game.record.result or "")

    def _is_a_players(self, key):
        kind, number = key.split()
        post = self.board.posts_by_id.get(int(number))
        return kind != "post" or (post is not None and post.author != MODERATOR)


def _turn(draft):
    """The order in which the daemon sends drafts that are approved together."""
    return draft.action != "topic", not draft.in_order, draft.kind == "receipt"


def _door(topic):
    return topic.locked, topic.members and sorted(map(comparable, topic.members))


def _paired(acts):
    """A ruling stands alone, since a moderator makes it after reading what came before."""
    pairs = []
    for is_ruling, group in itertools.groupby(acts, key=lambda act: isinstance(act, Rules)):
        run, size = list(group), 1 if is_ruling else 2
        pairs += [run[index : index + size] for index in range(0, len(run), size)]
    return pairs or [[]]


def _fix_ids(board):
    """Give each topic its own range of post ids, so that they do not depend on which topic was written to first.

    Returns the starts of the ranges for PMs. Each pair takes one, so that a stranger's PMs move no player's.
    """
    store_post = board.store_post

    def store_in_its_range(topic, *post, **more):
        with board.lock:
            earlier = sum(getattr(each, "topic", None) == topic.id for each in board.log)
            board._post_ids = iter([topic.id * IDS_APART + earlier])
            return store_post(topic, *post, **more)

    board.store_post = store_in_its_range
    return itertools.count(IDS_APART, IDS_APART)


def game_file(folder, name):
    example, keys, rules = GAMES[name]
    copy = shutil.copytree(shipped("examples"), folder / "examples") / f"{example}.toml"
    settings = tomlkit.parse(copy.read_text()).unwrap() | keys
    settings["rules"] |= rules
    # Whatever the clock alone brings about would differ between two runs.
    settings |= {"time_zone": ZONE, "counts": {"every_posts": 1, "every_hours": 0}, "notices": {"hours_before": []}}
    settings |= {"activity": {"prod_hours": 0, "remind_hours": 0}}
    copy.write_text(tomlkit.dumps(settings))
    return load_game_file(copy)
