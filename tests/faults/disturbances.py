"""The same game, with things going wrong. A fault is counted only once it has really struck."""

import random
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from tests.faults import bad_timing
from tests.faults.bad_timing import AT_A_DEADLINE, HUGE_PMS, IN_A_PAIR
from tests.faults.games import MODERATOR, SPECTATOR, ZONE, Run
from tests.faults.mishaps import AT_THE_DESK, IN_A_ROUND, arranged, key_of_draft, key_of_sent, likely_to_strike
from tests.faults.moderator import DOINGS, RESTORE, clear_the_opening_post
from tests.faults.record import EDITED
from tests.faults.slips import SLIPS
from threadmod.desk import review, status
from threadmod.practice.board import Message
from threadmod.store import accounts

UPGRADE = "upgrade in mid-phase"
KINDS = (*IN_A_ROUND, *IN_A_PAIR, *AT_A_DEADLINE, *SLIPS, *DOINGS, HUGE_PMS, "rename", "daylight saving")


class DisturbedRun(Run):
    """One of `kinds` is tried in a `rate` of the rounds that the `sweep` does not need."""

    def __init__(self, *game, rng, kinds=KINDS, rate=0.75, sweep=None, **more):
        super().__init__(*game, **more)
        self.rng, self.kinds, self.rate = random.Random(rng), kinds, rate
        self.struck = Counter()
        self.sweep = sweep
        self.struck[UPGRADE] += bool(self.left)
        self.faults = self.stage.forum.faults
        self.asleep = 0
        self._skipped_before = None  # The last phase to open just before the clocks changed.
        self.edited = set()
        self._elsewhere = None
        self.sent_by_hand = set()
        self.forgotten_sections = set()  # Of the opening post: written since a backup that was then restored.
        self.known_since = {}  # By member id, the phase.

    def _write_record(self):
        super()._write_record()
        self.check_edits()

    def check_edits(self):
        """Also before a restore, which rightly loses those that are still unsent."""
        first = {key_of_sent(each): each for each in reversed(self.board.log)}  # A later post can share its subject.
        stale = [each.subject for key, each in first.items() if key in self.edited and EDITED not in each.bbcode]
        sql = "SELECT title FROM notes WHERE key LIKE 'lost edit %' AND instr(text, ?)"
        handed_back = self.db.column(sql, EDITED)  # With a closing that was taken back, as for a wrong chat.
        stale = [subject for subject in stale if not any(f"“{subject}”" in title for title in handed_back)]
        assert not stale, f"sent without the moderator's edit, and with no word of it: {stale}"
        self.edited.clear()

    def pick(self, among, rate=None):
        allowed = [kind for kind in among if kind in self.kinds]
        return self.rng.choice(allowed) if allowed and self.rng.random() < (rate or self.rate) else None

    # One round.

    def order(self, **order):
        return self.machine.order(asleep=self.asleep, **order)

    def has_time(self):
        """Faults take time, and must leave enough of the phase for the players' other acts."""
        phase = self.game.phase
        return not (phase.ends and phase.ends - self.clock.now() < timedelta(hours=6))

    def elsewhere(self):
        """Another game's topic, with an id that moves none of this game's."""
        if self._elsewhere is None:
            ids, self.board._topic_ids = self.board._topic_ids, iter([500])
            self._elsewhere = self.board.start_topic(SPECTATOR, "Another game", "Welcome.")
            self.board._topic_ids = ids
        return self._elsewhere

    def tick(self, *, poll=True):
        if self.sweep and (scope := self.sweep.due(self)):
            return self.sweep.kill_at_next_step(self, scope, poll)
        return self.round(poll=poll)

    def until_a_clean_round(self):
        while not self.round(slips=False) or self.is_failing:
            self.clock.sleep(60)

    def round(self, *, poll=True, slips=True):
        """One fault of the forum or the machine, and perhaps slips in the moderator's files at the same time."""
        phase = self.game.phase
        if not self.has_time() and phase.ends > self.clock.now():
            self.order(poll=poll)
            return True
        kind, order, before = self.pick(likely_to_strike(self)), {}, self.struck.total()
        slipped = self._slips(poll) if slips and kind and kind not in AT_THE_DESK else []
        with ExitStack() as arrangements:
            for slip in slipped:
                arrangements.enter_context(SLIPS[slip](self, slip))
            arrangements.enter_context(arranged(self, kind, order))
            report = self.order(poll=poll, **order)
        if report["trap"] == "sprung":
            self.struck[kind] += 1
        if report.get("ailment"):
            assert status.statuses(self.db, self.clock.now())[0].troubles or self.game.record.result
        if self.account.halted:
            assert kind == "bot challenge", self.account.halted
            accounts.change(self.db, self.game.site.name, MODERATOR, halted=None, retry_at=None)
        return self.struck.total() == before and not slipped

    def _slips(self, poll):
        """At most one to a file. A wrong chat is given before a poll, since between polls nothing would check it."""
        if self.game.record.result:  # The daemon soon stops loading the game, and would not see it mended.
            return []
        in_the_game_file = ["typo in the game file", *["wrong chat topic"] * poll]
        files = (in_the_game_file, ["broken site profile"], ["broken template"])
        return [slip for among in files if (slip := self.pick(among, 0.2))]

    # The players and the calendar.

    def play_pair(self, pair, is_last):
        bad_timing.play_pair(self, pair, is_last)

    def cross_the_deadline(self, last_minute):
        bad_timing.cross_the_deadline(self, last_minute)

    def moderate(self):
        if self._is_between_phases() and self.pick(["daylight saving"], 0.5):
            self.sleep_until(_next_clock_change(self.clock.now()) - timedelta(minutes=self.rng.randint(5, 25)))
            self.struck["daylight saving"] += 1
            self._skipped_before = self.game.phase.seq
        for doing, rate in (("undo", 0.1), ("sent by hand", 0.15), (RESTORE, 0.02 / (1 + self.struck[RESTORE]) ** 2)):
            if doing in self.kinds and self.pick([doing], rate * len(KINDS) / len(self.kinds)):
                DOINGS[doing](self)
        # One at a time, each draft meets faults of its own. New topics go with their batch, to keep the post ids.
        starts_topics = any(draft.action == "topic" for draft in self.pending)
        singly = self._is_mixed() or (self.sweep and self.sweep.wants_drafts) or self.rng.random() < 0.7
        return super().moderate(lambda: (singly or self._is_mixed()) and not starts_topics)

    def _is_mixed(self):
        """A count that is approved with a later notice may rightly overtake it while a lost request is looked into."""
        return len({draft.in_order for draft in self.pending if draft.action == "post"}) > 1

    def _is_between_phases(self):
        """The opening post still waits for approval, so months can pass with no clock running."""
        waiting = self.pending
        if self._skipped_before == self.game.phase.seq or self._closed_on_a_wrong_chat():
            return False
        return any(draft.opens for draft in waiting) and all(draft.status == "draft" for draft in waiting)

    def _closed_on_a_wrong_chat(self):
        """That phase is about to be open again, with its clock running."""
        return self.db.value("SELECT 1 FROM entries WHERE topic = ? AND closed_in IS NOT NULL", self._elsewhere)

    # What the moderator is asked to do.

    def mend(self, draft):
        if draft.status == "failed" and draft.action == "edit":
            assert "may have edited it after the backup" in draft.error, draft.error
            self.asked += 1
            clear_the_opening_post(self)
        elif draft.status == "failed":
            assert "inbox is full" in draft.error, draft.error
            self.struck["player's inbox full"] += 1
        else:
            self.asked += 1
            since = min(draft.attempt.time, self.game.record.restored or draft.attempt.time) - timedelta(seconds=2)
            key = key_of_draft(self, draft)
            explained = self.db.column("SELECT post FROM drafts WHERE post IS NOT NULL")  # Posts can share a subject.
            unexplained = [each for each in self.board.log if isinstance(each, Message) or each.id not in explained]
            if any(key_of_sent(each) == key and each.time >= since for each in unexplained):
                review.mark_sent(self.desk, draft.serial)
                return
        review.approve(self.desk, draft.serial)


def _next_clock_change(now):
    zone, hour = ZoneInfo(ZONE), datetime(now.year, now.month, now.day, now.hour, tzinfo=UTC) + timedelta(hours=1)
    offset = hour.astimezone(zone).utcoffset()
    while hour.astimezone(zone).utcoffset() == offset:
        hour += timedelta(hours=1)
    return hour
