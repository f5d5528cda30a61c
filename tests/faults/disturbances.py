"""The same game, with things going wrong. A fault is counted only once it has really struck."""

import random
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from tests.faults.games import MODERATOR, SPECTATOR, ZONE, Run
from tests.faults.moderator import DOINGS, RESTORE, clear_the_opening_post
from tests.faults.record import EDITED, RENAMED
from tests.faults.slips import SLIPS
from threadmod.desk import review, status, undo
from threadmod.errors import Problem
from threadmod.forums.session import MAX_PAGE_BYTES
from threadmod.practice.board import INBOX_SIZE, Message
from threadmod.practice.faults import Fault
from threadmod.practice.scripts import Says, Writes
from threadmod.store import accounts

DAY = 24 * 3600

ON_THE_WIRE = {
    "dropped connection": Fault.DROPPED,
    "timeout": Fault.DELAYED,
    "HTTP 429": Fault.RATE_LIMITED,
    "HTTP 503": Fault.UNAVAILABLE,
    "HTTP 504 after the forum accepted": Fault.GATEWAY_TIMEOUT,
    "reply lost after the forum accepted": Fault.LOST_REPLY,
    "truncated page": Fault.TRUNCATED,
    "connection cut mid-page": Fault.CUT_OFF,
    "maintenance page": Fault.MAINTENANCE,
    "logout": Fault.LOGOUT,
    "bot challenge": Fault.CHALLENGE,
}
IN_A_ROUND = (
    *ON_THE_WIRE,
    "inbox unreadable",
    "SIGKILL at a random step",
    "full disk",
    "flood limit",
    "hourly PM limit",
    "player's inbox full",
    "clock jump",
    "second daemon",
    "review racing the daemon",
    "undo racing the daemon",
)
IN_A_PAIR = ("vote between approval and sending", "edit between approval and sending", "deletion that renumbers")
AT_A_DEADLINE = ("days of downtime across a deadline", "laptop asleep across a deadline", "moderator's inbox full")
UPGRADE = "upgrade in mid-phase"
HUGE_PMS = "a stranger's oversized PMs"
KINDS = (*IN_A_ROUND, *IN_A_PAIR, *AT_A_DEADLINE, *SLIPS, *DOINGS, HUGE_PMS, "rename", "daylight saving")
SENDINGS = ("sending a pm", "sending a post", "sending a post to a locked thread")

_WHILE_SENDING = (
    "HTTP 504 after the forum accepted",
    "reply lost after the forum accepted",
    "timeout",
    "flood limit",
    "hourly PM limit",
    "player's inbox full",
    "review racing the daemon",
    "undo racing the daemon",
)
_WHILE_READING = tuple(kind for kind in IN_A_ROUND if kind not in _WHILE_SENDING or kind == "timeout")
_AT_THE_DESK = ("review racing the daemon", "undo racing the daemon")
_REFUSALS = {
    "flood limit": ("seconds ago", "cannot make another post so soon"),
    "hourly PM limit": ("personal messages per hour",),
}


@dataclass
class Sweep:
    """A kill at each step of each piece of work. One late in a sending uses the draft up, so a sweep spans games."""

    steps: Counter = field(default_factory=Counter)
    complete: set = field(default_factory=set)


class DisturbedRun(Run):
    """One of `kinds` is tried in a `rate` of the rounds that the `sweep` does not need."""

    def __init__(self, *game, rng, kinds=KINDS, rate=0.75, sweep=None, **more):
        super().__init__(*game, **more)
        self.rng, self.kinds, self.rate = random.Random(rng), kinds, rate
        self.struck = Counter()
        self.sweep = sweep
        self.struck[UPGRADE] += bool(self.left)
        self._faults = self.stage.forum.faults
        self._asleep = 0
        self._skipped_before = None  # The last phase to open just before the clocks changed.
        self._edited = set()
        self._elsewhere = None
        self.sent_by_hand = set()
        self.forgotten_sections = set()  # Of the opening post: written since a backup that was then restored.
        self._known_since = {}  # By member id, the phase.

    def play(self):
        record = super().play()
        self.check_edits()
        return record

    def check_edits(self):
        """Also before a restore, which rightly loses those that are still unsent."""
        first = {self._key(each): each for each in reversed(self.board.log)}  # A later post can share its subject.
        stale = [each.subject for key, each in first.items() if key in self._edited and EDITED not in each.bbcode]
        assert not stale, f"sent without the moderator's edit: {stale}"
        self._edited.clear()

    def _pick(self, among, rate=None):
        allowed = [kind for kind in among if kind in self.kinds]
        return self.rng.choice(allowed) if allowed and self.rng.random() < (rate or self.rate) else None

    # One round.

    def order(self, **order):
        return self.machine.order(asleep=self._asleep, **order)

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
        if self.sweep and (scope := self._unswept()):
            return self._kill_at_next_step(scope, poll)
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
        kinds = [*IN_A_ROUND, *_WHILE_SENDING * 3] if self.ready else _WHILE_READING
        if any(draft.action == "pm" for draft in self.ready):
            kinds = [*kinds, *("hourly PM limit", "player's inbox full") * 4]
        kind, order, before = self._pick(kinds), {}, self.struck.total()
        slipped = self._slips(poll) if slips and kind and kind not in _AT_THE_DESK else []
        with ExitStack() as arrangements:
            for slip in slipped:
                arrangements.enter_context(SLIPS[slip](self, slip))
            arrangements.enter_context(self._arranged(kind, order))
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
        return [slip for among in files if (slip := self._pick(among, 0.2))]

    @contextmanager
    def _arranged(self, kind, order):
        limits, rng = self.board.limits, self.rng
        usual = limits.flood_seconds, limits.pms_per_hour
        self._faults.after = lambda _, response: self._notice_refusal(kind, response)
        if kind in ON_THE_WIRE:
            self._fail_requests(kind, order)
        elif kind == "inbox unreadable":
            self._faults.queue(Fault.UNAVAILABLE, lambda request: "=pm" in request.url, times=100)
        elif kind in ("SIGKILL at a random step", "full disk"):
            order["trap"] = (
                "round",
                rng.randint(1, rng.choice((15, 80)) if self._is_busy() else 8),
                "full" if kind == "full disk" else "kill",
            )
        elif kind == "flood limit":
            limits.flood_seconds = rng.choice((25, 600, 3000))
        elif kind == "hourly PM limit" and limits.pms_per_hour:
            limits.pms_per_hour = 0  # As if the moderator had used up the hour's PMs by hand.
        elif kind == "player's inbox full":
            self._fill_players_inboxes()
        elif kind == "clock jump":
            order["skew"] = rng.choice((-1, 1)) * rng.choice((90, 3600, 5 * DAY, 400 * DAY))
            self.struck[kind] += 1
        elif kind == "second daemon":
            self._at_some_request(self._start_a_second_daemon)
        elif kind == "review racing the daemon":
            self._at_some_request(self._edit_what_is_approved)
        elif kind == "undo racing the daemon":
            self._at_some_request(self._undo_the_last_approval)
        yield
        if self._faults.fired:
            self.struck[kind] += 1
        self._faults.fired.clear()
        self._faults.clear()
        self._faults.before = self._faults.after = None
        limits.flood_seconds, limits.pms_per_hour = usual
        self._empty_players_inboxes()

    def _fail_requests(self, kind, order):
        """A read is tried three times, so a longer outage is as likely as a single failure."""
        skip = iter(range(self.rng.choice((0, 0, 1, 2, 3, 5) if self._is_busy() else (0, 1))))
        only_sends = "accepted" in kind or kind == "timeout" or (self.ready and self.rng.random() < 0.5)
        skip = iter(range(self.rng.choice((0, 0, 0, 1)))) if only_sends else skip

        def when(request):
            return (request.is_send or not only_sends) and next(skip, None) is None

        order["slow"] = kind == "timeout"
        if kind == "timeout" and not self.ready:
            self._faults.queue(Fault.DROPPED, times=3)
        else:
            self._faults.queue(ON_THE_WIRE[kind], when, times=1 if only_sends else self.rng.choice((1, 4)))

    def _is_busy(self):
        """A round with nothing to send or close is short, and a fault that waits for long would miss it."""
        phase = self.game.phase
        return bool(self.ready or (phase.ends and not phase.closed and phase.ends <= self.clock.now()))

    def _notice_refusal(self, kind, response):
        if any(words in response.text for words in _REFUSALS.get(kind, ())):
            self.struck[kind] += 1
            self._faults.after = None

    def _at_some_request(self, action):
        countdown = iter(range(self.rng.randint(0, 3 if self._is_busy() else 1)))

        def before(_):
            if next(countdown, None) is None:
                self._faults.before = None
                action()

        self._faults.before = before

    def _start_a_second_daemon(self):
        self.struck["second daemon"] += 1
        with suppress(Problem), self.stage.daemon() as intruder:
            intruder.db.run("UPDATE games SET result = 'A second daemon started'")

    def _edit_what_is_approved(self):
        sent = set(map(self._key, self.board.log))
        for draft in self.pending:
            key = draft.subject, None if draft.slot is None else self._member_id(draft.slot)
            if draft.status in ("approved", "sending") and draft.in_order and EDITED not in draft.body:
                self.struck["review racing the daemon"] += 1
                with suppress(Problem):  # Too late, and the moderator is told so.
                    review.edit(self.desk, draft.serial, draft.body + EDITED)
                    self._edited |= {key} - sent
                return

    def _undo_the_last_approval(self):
        if any(act.what.startswith("your approval") for act in undo.recent(self.desk, count=1)):
            self.struck["undo racing the daemon"] += 1
            with suppress(Problem):
                undo.undo(self.desk)

    def _member_id(self, slot):
        return self.member(self.game.roster.name(slot)).id

    def _key(self, sent):
        return sent.subject, sent.reader.id if isinstance(sent, Message) else None

    def _fill_players_inboxes(self):
        junk_from = self.board.member(SPECTATOR)
        for member in self.board.members.values():
            if member.name != MODERATOR:
                member.received += [Message(0, 0, junk_from, member, "", "", self.board.now(), "inbox")] * INBOX_SIZE

    def _empty_players_inboxes(self):
        for member in self.board.members.values():
            member.received[:] = [message for message in member.received if message.id]

    # Kills at every step.

    def _unswept(self):
        phase = self.game.phase
        ready = self.ready
        if ready:
            locked = self.thread.locked
            scope = {"pm": SENDINGS[0], "post": SENDINGS[1 + locked]}.get(ready[0].action)
        else:
            scope = f"closing a {phase.plan.name.split()[0].lower()}" if phase.opened and not phase.closed else None
        return None if scope in self.sweep.complete else scope

    def _kill_at_next_step(self, scope, poll):
        step, closing = self.sweep.steps[scope] + 1, scope.startswith("closing")
        report = self.order(poll=poll, trap=("closing" if closing else scope, step, "kill"))
        if report["trap"] == "sprung":
            self.sweep.steps[scope] = step
            self.struck[f"SIGKILL while {'closing a phase' if closing else 'sending'}"] += 1
        if report["trap"] == "finished" or (closing and report["trap"] and self._unswept() != scope):
            self.sweep.complete.add(scope)
        if closing and report["trap"] == "sprung" and scope not in self.sweep.complete:
            return self._kill_at_next_step(scope, poll=True)
        return report["trap"] != "sprung"

    # The players and the calendar.

    def play_pair(self, pair, is_last):
        if self._pick(["rename"], 0.25):
            self._rename_somebody()
        # A closed phase keeps the post numbers that it closed with, so nothing is deleted just after a hammer.
        kinds = [kind for kind in IN_A_PAIR if not (is_last and kind.startswith("deletion"))]
        kind = self._pick(kinds, 0.9) if len(pair) == 2 and all(isinstance(act, Says) for act in pair) else None
        spam = self.spam()
        if kind != "deletion that renumbers":
            self.board.delete(spam.id)
        if kind is None:
            for act in pair:
                self.perform(act)
            if self.game.site.software == "smf" and not self.struck[HUGE_PMS] and self._pick([HUGE_PMS], 0.25):
                self._bury_the_inbox()
            return
        self.perform(pair[0])
        placeholder = self.perform(Says(pair[1].author, "Let me think.")) if kind.startswith("edit") else None
        self.order(poll=True)
        counts = [draft for draft in self.pending if draft.kind == "count"]
        for count in counts:
            review.approve(self.desk, count.serial)
        self.struck[kind] += bool(counts) or kind.startswith("deletion")
        if placeholder:
            self.board.edit(placeholder.id, pair[1].bbcode)
        elif kind.startswith("deletion"):
            self.board.delete(spam.id)
            self.perform(pair[1])
        else:
            self._post_just_before_the_count(pair[1])

    def _bury_the_inbox(self):
        """Once a game, since it takes a second. The moderator deletes them after the poll."""
        junk = [self.board.send_pm(SPECTATOR, MODERATOR, "Hi", ":) " * 6666) for _ in range(15)]
        sizes = []
        self._faults.after = lambda _, response: sizes.append(len(response.text))
        self.order(poll=True)
        self._faults.after = None
        self.struck[HUGE_PMS] += max(sizes, default=0) > MAX_PAGE_BYTES
        assert not (sizes and self.account.failure), self.account.failure
        for message in junk:
            self.board.delete_pm(message)

    def _post_just_before_the_count(self, act):
        """After the daemon has reread the thread: as it asks for the form, or as it submits it."""
        waiting, on_submit = [act], self.rng.random() < 0.5

        def before(request):
            if waiting and (request.is_send if on_submit else "action=post" in request.url or "posting" in request.url):
                self.perform(waiting.pop())

        self._faults.before = before
        self.order(poll=False)
        self._faults.before = None
        for late in waiting:
            self.perform(late)

    def _rename_somebody(self):
        """Only once the daemon's last backup has the member's id, since until then the name is all that it has."""
        roster, seq = self.game.roster, self.game.phase.seq
        self._known_since = {each.id: seq for each in map(roster.holder, roster.slots) if each.id} | self._known_since
        known = [self.board.members[member] for member, since in self._known_since.items() if since < seq]
        if known := [member for member in known if not member.name.endswith(RENAMED)]:
            name = self.rng.choice(known).name
            self.board.rename(name, name + RENAMED)
            self.struck["rename"] += 1

    def cross_the_deadline(self, last_minute):
        kind, phase = self._pick(AT_A_DEADLINE, 1), self.game.phase
        has_a_pm = bool(last_minute) and isinstance(last_minute[-1], Writes) and self.board.member(MODERATOR).inbox
        if has_a_pm and "moderator's inbox full" in self.kinds and self.rng.random() < 0.7:
            self._bounce_the_last_order(last_minute, phase)
            return
        super().cross_the_deadline(last_minute)
        if kind == "days of downtime across a deadline":
            self.machine.order(die=True)
            self.clock.sleep(self.rng.randint(2, 6) * DAY)
        elif kind == "laptop asleep across a deadline":
            self._asleep += 3 * DAY
            self.clock.sleep(3 * DAY)
        else:
            return
        self.struck[kind] += 1
        self.tick(poll=False)

    def _bounce_the_last_order(self, last_minute, phase):
        *earlier, order = last_minute
        for act in earlier:
            self.perform(act)
        self.board.collect(self.board.member(MODERATOR))
        self.board.limits.inbox_size = len(self.board.member(MODERATOR).inbox)
        bounced = []
        try:
            self.perform(order)  # phpBB takes it, and holds it back.
        except Problem:
            bounced.append(order)
        self.sleep_until(phase.due + timedelta(minutes=10))
        self.order(poll=True)
        self.struck["moderator's inbox full"] += 1
        self.board.limits.inbox_size = INBOX_SIZE
        if self.game.phase.seq == phase.seq and not self.game.record.result:
            self.rule("deadline", "+1h")
            super().cross_the_deadline(bounced)

    def moderate(self):
        if self._is_between_phases() and self._pick(["daylight saving"], 0.5):
            self.sleep_until(_next_clock_change(self.clock.now()) - timedelta(minutes=self.rng.randint(5, 25)))
            self.struck["daylight saving"] += 1
            self._skipped_before = self.game.phase.seq
        for doing, rate in (("undo", 0.1), ("sent by hand", 0.15), (RESTORE, 0.02 / (1 + self.struck[RESTORE]) ** 2)):
            if doing in self.kinds and self._pick([doing], rate * len(KINDS) / len(self.kinds)):
                DOINGS[doing](self)
        # One at a time, each draft meets faults of its own. New topics go with their batch, to keep the post ids.
        starts_topics = any(draft.action == "topic" for draft in self.pending)
        # A count that is approved with a later notice may rightly overtake it while a lost request is looked into.
        is_mixed = len({draft.in_order for draft in self.pending if draft.action == "post"}) > 1
        singly = is_mixed or bool(self._unswept_sendings()) or self.rng.random() < 0.7
        return super().moderate(singly and not starts_topics)

    def _unswept_sendings(self):
        return set(SENDINGS) - self.sweep.complete if self.sweep else ()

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
            assert "you have changed the opening post" in draft.error, draft.error
            self.asked += 1
            clear_the_opening_post(self)
        elif draft.status == "failed":
            assert "inbox is full" in draft.error, draft.error
            self.struck["player's inbox full"] += 1
        else:
            self.asked += 1
            since = min(draft.attempt.time, self.game.record.restored or draft.attempt.time) - timedelta(seconds=2)
            key = draft.subject, None if draft.slot is None else self._member_id(draft.slot)
            explained = self.db.column("SELECT post FROM drafts WHERE post IS NOT NULL")  # Posts can share a subject.
            unexplained = [each for each in self.board.log if isinstance(each, Message) or each.id not in explained]
            if any(self._key(each) == key and each.time >= since for each in unexplained):
                review.mark_sent(self.desk, draft.serial)
                return
        review.approve(self.desk, draft.serial)


def _next_clock_change(now):
    zone, hour = ZoneInfo(ZONE), datetime(now.year, now.month, now.day, now.hour, tzinfo=UTC) + timedelta(hours=1)
    offset = hour.astimezone(zone).utcoffset()
    while hour.astimezone(zone).utcoffset() == offset:
        hour += timedelta(hours=1)
    return hour
