"""Sending approved drafts: in order, only while they are still true, and never twice."""

import logging
from datetime import datetime, timedelta

from msgspec.structs import replace

from threadmod.clerk import drafts, holdups, lock_wording, locks
from threadmod.clerk.closing import CLOSING_KEY
from threadmod.clerk.switching import WAS_OFFERED
from threadmod.clerk.updater import Updater
from threadmod.daemon import advice, images, threads
from threadmod.daemon.actions import ACTIONS
from threadmod.daemon.connection import Connection
from threadmod.daemon.restored import Search
from threadmod.forums.errors import ForumError, Held, Missing, NewPosts, Refused, ReplyLost, TooSoon, Unavailable
from threadmod.store import accounts, games, outbox
from threadmod.store.outbox import OF_THE_MOMENT, Attempt, Draft

log = logging.getLogger(__name__)

SETTLING_TIME = timedelta(minutes=6)
"""From the start of an attempt: time for its retries and flood waits, and for a request that timed out to finish."""

STILL_FRESH = timedelta(seconds=15)
REREAD_BEFORE_A_COUNT = 150  # Posts. The whole day is reread every few hours, and before it closes.
TRIES_IN_A_BUSY_THREAD = 3


class Sender:
    def __init__(self, updater: Updater, line: Connection) -> None:
        self.updater = updater
        self.game = updater.game
        self.db = updater.game.db
        self.line = line

    def settle(self) -> None:
        """Look on the forum for whatever was being sent when a reply was lost or the daemon died."""
        for draft in outbox.where(self.db, "game = ? AND status = 'sending'", self.game.name):
            assert draft.attempt, "written with the status"
            if not self._can_look_for(draft):
                outbox.change(self.db, draft, status="unknown", error="The forum's reply was lost. Please look there.")
                continue
            reads = (topic.read_to or draft.attempt.time for topic in threads.readable(self.game))
            read_to = min(reads, default=self.line.now())
            found = ACTIONS[draft.action].look(self.game, self.line, draft, draft.attempt)
            if found.sent:
                self._mark_sent(draft, found.post)
            elif read_to >= draft.attempt.time + SETTLING_TIME and found.sent is None:
                error = "The forum's reply was lost, and looking for it there did not settle whether it arrived."
                outbox.change(self.db, draft, status="unknown", error=error)
            elif read_to >= draft.attempt.time + SETTLING_TIME:
                with self.db.transaction():
                    outbox.change(self.db, draft, status="approved")
                    games.recompute(self.db, self.game.name)  # It may have gone stale meanwhile.

    def _can_look_for(self, draft: Draft) -> bool:
        if draft.action != "post":
            return draft.step not in self.game.by_hand
        topic = self.game.topic_of(draft)
        return topic is not None and self.game.reads(topic)

    def find_what_was_sent(self) -> bool:
        """After a restore, look for each new draft on the forum. Returns whether there were any."""
        restored = self.game.record.restored
        if restored is None or not Search(self.game, self.line, restored).sort_out():
            return False
        self.updater.update()
        return True

    def sendable(self) -> list[Draft]:
        if self.game.record.paused:
            return []
        while self.find_what_was_sent():
            continue
        if self.game.record.restored and self._is_behind():
            return []
        in_doubt = holdups.late_edit(self.game)
        ready = [draft for draft in outbox.ready(self.db, self.game.name) if not (in_doubt and draft.in_order)]
        ready = [each for each in ready if each.step not in self.game.by_hand and not locks.holds_back(self.game, each)]
        return [each for each in ready if each.action != "pm" or not holdups.pm_limit(self.game, each, self.line.now())]

    def send(self) -> None:
        checked: set[int] = set()
        counts_tried = 0
        self._set_locks()
        while queue := [
            each for each in self.sendable() if each.kind != "count" or counts_tried < TRIES_IN_A_BUSY_THREAD
        ]:
            draft = queue[0]
            if draft.serial not in checked:
                # One reading vouches for the whole batch, but a count needs its own.
                checked.update(each.serial for each in outbox.pending(self.db, self.game.name) if each.kind != "count")
                checked.add(draft.serial)
                self._check_again(draft)
                if draft not in self.sendable():
                    counts_tried += draft.kind == "count"
                    continue
            try:
                with advice.doing(draft.step):
                    self._send(draft)
            except NewPosts:
                checked.discard(draft.serial)
                counts_tried += 1
            self._set_locks()
            self.updater.update()

    def _is_behind(self) -> bool:
        """A phase that has ended and not closed may have been followed by others on the forum."""
        phase = self.game.phase
        return not phase.closed and phase.has_ended(self.line.now())

    def _check_again(self, draft: Draft) -> None:
        """Read the thread again, unless that has just been done. Closing has reread what a flip rests on."""
        game = self.game
        if draft.kind == "count":
            threads.read_new(game, self.line, back=REREAD_BEFORE_A_COUNT)
        elif not self._is_fresh(game.thread.read_to):
            threads.read_new(game, self.line)
        self.updater.update()
        self._withdraw_overtaken()

    def _withdraw_overtaken(self) -> None:
        """Closing a phase withdraws its counts and reminders, but not one that was on its way and did not arrive."""
        game, phase = self.game, self.game.phase
        with self.db.transaction():
            waiting = [draft for draft in outbox.pending(self.db, game.name) if draft.kind in OF_THE_MOMENT]
            tried = [draft for draft in waiting if draft.attempt and (draft.seq < phase.seq or phase.closed)]
            drafts.withdraw(game, [draft for draft in tried if not draft.key.startswith(CLOSING_KEY)])

    def _is_fresh(self, read: datetime | None) -> bool:
        return read is not None and timedelta() <= self.line.now() - read < STILL_FRESH

    def _send(self, draft: Draft) -> None:
        action, restored = ACTIONS[draft.action], self.game.record.restored
        if restored and Search(self.game, self.line, restored).claim(draft).found.sent:
            return
        was_locked = self.game.thread.locked
        try:
            draft = images.published(self.game, draft)
            self._turn_lock_first(draft)
            attempt = action.prepare(self.game, self.line, draft)
            if locks.holds_back(self.game, draft) or self._was_sent_by_hand(draft, attempt):
                return
        except (Refused, Missing) as refusal:
            self._fail(draft, refusal)
            return
        sending = self._claim(draft, attempt)
        if sending is None:
            return
        try:
            post = action.perform(self.game, self.line, sending, attempt)
        except Held as held:
            error = f"It waits for the forum's staff ({held}). Once players can see it, mark it as sent."
            outbox.change(self.db, sending, status="unknown", error=error)
        except ReplyLost as lost:
            log.warning("%s: draft %d: %s; looking for it on the forum", self.game.name, draft.serial, lost)
            threads.read_new(self.game, self.line)
            self.settle()
        except (Refused, Missing) as refusal:
            self._fail(sending, refusal)
            if was_locked and draft.opens:  # It was unlocked for this post.
                games.change_topic(self.db, self.game.name, self.game.topic, should_lock=True)
        except ForumError as fault:
            outbox.change(self.db, sending, status="approved")
            if not (isinstance(fault, TooSoon) and draft.action == "pm"):
                raise
            next_pm_at = self.line.now() + timedelta(seconds=fault.wait)
            accounts.change(self.db, self.line.site.name, self.line.account, next_pm_at=next_pm_at)
        else:
            self._mark_sent(sending, post)

    def _turn_lock_first(self, draft: Draft) -> None:
        """A post that says the thread is locked, or that starts the clock, is true from the moment it appears."""
        game, thread = self.game, self.game.thread
        if draft.lock and lock_wording.left_out(self.db, game.name, draft.body) != draft.body:
            wanted = True
        elif draft.opens and locks.unlocks(game, draft) and (thread.locked or not game.reads(thread)):
            wanted = False
        else:
            return
        if game.turns_lock(game.topic) and not (self._turn(game.topic, wanted) or self._turn(game.topic, wanted)):
            raise Unavailable("the forum's reply to a lock was lost twice")

    def _was_sent_by_hand(self, draft: Draft, attempt: Attempt) -> bool:
        if WAS_OFFERED not in draft.warnings or draft.action == "post":
            return False
        found = ACTIONS[draft.action].look(self.game, self.line, draft, replace(attempt, time=draft.created))
        if found.sent:
            self.game.mark_sent(draft, attempt, found.post, by_hand=True)
        return bool(found.sent)

    def _claim(self, draft: Draft, attempt: Attempt) -> Draft | None:
        """None if the moderator has edited, rejected or paused since the draft was picked."""
        with self.db.transaction():
            if draft.status != "approved" or self.game.record.paused:
                return None
            if not outbox.change(self.db, draft, status="sending", attempt=attempt, error=None):
                return None
            for topic in games.topics(self.db, self.game.name):
                # SMF must be unlocked to post, and a fault or a kill just then would leave it so.
                stays_locked = topic.locked and topic.should_lock is None and self.game.turns_lock(topic.topic)
                if draft.action != "pm" and topic.chat == draft.chat and stays_locked:
                    games.change_topic(self.db, self.game.name, topic.topic, should_lock=True)
            return outbox.get(self.db, draft.serial)

    def _mark_sent(self, draft: Draft, post: int | None) -> None:
        assert draft.attempt, "written with the status"
        with self.db.transaction():
            self.game.mark_sent(draft, draft.attempt, post)
            if draft.opens:  # No other copy can have played a phase that this one has just opened.
                games.change(self.db, self.game.name, restored=None)
        log.info("%s: sent draft %d", self.game.name, draft.serial)

    def _fail(self, draft: Draft, refusal: ForumError) -> None:
        outbox.change(self.db, draft, status="failed", error=f"Not sent: {refusal}")
        log.warning("%s: the forum refused draft %d; see `threadmod review`", self.game.name, draft.serial)

    def lock_again(self) -> None:
        """A topic that was left unlocked half-way through a post does not wait for a paused or stuck game."""
        if self.game.record.restored is None:
            for topic in games.topics(self.db, self.game.name):
                if topic.should_lock:
                    self._set_lock(topic)

    def _set_locks(self) -> None:
        if not self.game.record.paused:
            for topic in games.topics(self.db, self.game.name):
                self._set_lock(topic)

    def _set_lock(self, topic: games.Topic) -> None:
        if topic.should_lock is not None and "locking" not in self.game.by_hand:
            self._turn(topic.topic, topic.should_lock)

    def _turn(self, topic: int, locked: bool) -> bool:
        """False if the reply was lost. It is safe to repeat."""
        try:
            with advice.doing("locking"):
                self.line.forum.set_locked(topic, locked)
        except ReplyLost:
            return False
        except Refused as refusal:
            locks.leave_to_moderator(self.game, topic, locked, str(refusal) or "the forum refused")
        else:
            locks.turned(self.game, topic, locked)
        with self.db.transaction():
            locks.keep_up(self.game)
        return True
