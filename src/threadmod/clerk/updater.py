"""Bringing the store in line with the open phase: its readings, questions, drafts and, in the end, its closing."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime

from threadmod.clerk import closing, counts, drafts, following, locks, recognition, rereading, silence
from threadmod.clerk.chores import schedule
from threadmod.clerk.drafts import SAID_KEY
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.engine import Event, Question
from threadmod.store import evidence, games, intray, outbox


class Updater:
    """Holds the open phase between polls, so that a new post costs the same however long the thread is."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.replay: Replay | None = None
        self._drafted: dict[str, Event] = {}
        self._asked_on_closing: list[Question] = []
        self._searched: object = None
        self._followed: object = None

    def update(self) -> None:
        """Safe to call at any time, from any process."""
        game = self.game
        with self._transaction():
            self._recognise()
            following.open_if_accepted(game)
            closing.open_when_announced(game)
            record = game.phase
            rereading.check(game)
            if rereading.is_waiting(game):
                return
            if record.opened and not record.closed:
                replay = self._current(record)
                self._save(replay)
                if not game.record.paused:
                    self._schedule(replay, game.clock.now())
                schedule.during(replay, game.clock.now())
            elif not record.closed:
                schedule.before_opening(game, record)
            self._follow()
            self.approve_automatically()
            locks.keep_up(game)

    def has_ended(self, now: datetime) -> bool:
        """The open phase is over and no question holds it, so it only remains to prove that nothing was missed."""
        game, record = self.game, self.game.phase
        if record.closed or not record.opened or not record.has_ended(now) or game.record.paused:
            return False
        return not intray.is_held(self.game.db, self.game.name)

    def close(self, reread_since: datetime) -> bool:
        """Close the open phase if every source has been read past its end. It is rebuilt from nothing first."""
        game = self.game
        with self._transaction():
            self.replay = None
            self.update()
            replay, record = self.replay, game.phase
            if replay is None or not self.has_ended(reread_since) or not silence.is_proven(game, record, reread_since):
                return False
            return self._close(replay, record)

    def close_again(self, proven_to: datetime) -> bool:
        """For a phase whose closing was taken back, and whose sources were then read past `proven_to`."""
        game = self.game
        with self._transaction():
            self.update()
            replay, record = self.replay, game.phase
            if replay is None or record.closed or not record.has_ended(proven_to) or intray.is_held(game.db, game.name):
                return False
            return self._close(replay, record)

    def _close(self, replay: Replay, record: games.PhaseRecord) -> bool:
        living, owing = tuple(sorted(replay.phase.living())), tuple(sorted(replay.phase.owing()))
        outcome = replay.play.close()
        if outcome is None:
            self._hold(record, replay.play.questions())
            return False
        self._save(replay)
        self._store_readings(replay, replay.phase.readings)
        if record.seq == 0:
            closing.close_signups(replay)
        else:
            closing.close(replay, outcome, games.Markings(replay.phase.marked, living, owing))
        self.update()
        return True

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """What is held in memory must not run ahead of a transaction that failed."""
        try:
            with self.game.db.transaction():
                yield
        except BaseException:
            self.replay = self._searched = self._followed = None
            raise

    def _recognise(self) -> None:
        """Only when the forum has been read or the moderator has acted, as an update comes every few seconds."""
        game = self.game
        news = (evidence.last_arrival(game.db, game.name), game.record.generation, game.thread.read_to)
        if news != self._searched:
            recognition.recognise(game)
            self._searched = news

    def _follow(self) -> None:
        """Likewise, but for a poll that brought nothing."""
        game = self.game
        waiting = [(draft.serial, draft.status) for draft in outbox.pending(game.db, game.name)]
        news = (evidence.last_arrival(game.db, game.name), game.record.generation, waiting)
        if news != self._followed:
            following.offer(game)
            self._followed = news

    def _hold(self, record: games.PhaseRecord, questions: list[Question]) -> None:
        """Closing asked something. That play is spent, so carry on with a fresh one and its questions."""
        self.replay = None
        replay = self._current(record)
        self._asked_on_closing = questions
        self._save(replay)

    def _current(self, record: games.PhaseRecord) -> Replay:
        fed = self.replay.catch_up() if self.replay else None
        if self.replay is None or fed is None:
            self.replay = Replay(self.game, record)
            self._drafted, self._asked_on_closing = {}, self._still_asked_on_closing(self.replay)
            self._withdraw_unsaid(self.replay)
            fed = list(self.replay.inputs)
        self._store_readings(self.replay, fed)
        return self.replay

    def _still_asked_on_closing(self, replay: Replay) -> list[Question]:
        """What only closing asks would otherwise leave the queue at each answer, until the daemon next tried."""
        game, ends = self.game, replay.play.ends
        if ends is None or game.clock.now() < ends:
            return []
        known = {question.key for question in (*replay.play.questions(), *silence.doubts(replay)) if question.holds}
        waiting = [asked.question for asked in intray.open_questions(game.db, game.name) if asked.recomputed]
        if all(question.key in known for question in waiting if question.holds):
            return []
        trial = Replay(game, replay.record).play
        return [] if trial.close() else trial.questions()

    def _store_readings(self, replay: Replay, keys: Collection[str]) -> None:
        for key, readings in replay.readings(keys):
            if key in replay.inputs:
                evidence.set_readings(self.game.db, self.game.name, key, replay.inputs[key], readings)

    def _save(self, replay: Replay) -> None:
        game, record, play = self.game, replay.record, replay.play
        roster = replay.phase.roster  # A phase may seat a newcomer, or be taught a word.
        if len(roster.slots) > len(game.roster.slots) or roster.words.keys() > game.roster.words.keys():
            games.change(game.db, game.name, roster=replay.phase.roster)
        living, talk = sorted(replay.phase.living()), replay.phase.talk
        games.change_phase(game.db, record, ends=play.ends, due=play.deadline, living=living, talk=talk)
        questions = [*play.questions(), *self._asked_on_closing, *silence.doubts(replay)]
        intray.set_recomputed(game.db, game.name, record.seq, questions)
        for key, event in replay.phase.said.items():
            if self._drafted.get(key) is not event:
                drafts.propose(
                    game, record.seq, f"{SAID_KEY} {key}", event, f"It follows from {record.plan.name}'s play."
                )
        if self._drafted.keys() - replay.phase.said.keys():
            self._withdraw_unsaid(replay)
        self._drafted = dict(replay.phase.said)

    def _withdraw_unsaid(self, replay: Replay) -> None:
        """An edit or a ruling can take away the reason for something drafted earlier in the phase."""
        game, still_said = self.game, {f"{SAID_KEY} {key}" for key in replay.phase.said}
        said = outbox.where(
            game.db, "game = ? AND seq = ? AND key LIKE ?", game.name, replay.record.seq, f"{SAID_KEY} %"
        )
        unsaid = [draft for draft in said if draft.key not in still_said]
        drafts.withdraw(game, unsaid)
        for draft in unsaid:
            if draft.status == "sent" and draft.in_order:
                title = f"“{draft.subject}” was sent, but no longer follows from the thread and your rulings"
                game.note(f"unsaid {draft.serial}", title, draft.body)

    def _schedule(self, replay: Replay, now: datetime) -> None:
        ends = replay.play.ends
        if ends is None or now < ends:
            counts.draft_count(replay, now)
            counts.draft_deadline_notice(replay, now)
        else:
            waiting = outbox.pending(self.game.db, self.game.name)
            drafts.withdraw(self.game, [draft for draft in waiting if draft.kind in ("count", "deadline")])

    def approve_automatically(self) -> None:
        game, now = self.game, self.game.clock.now()
        for draft in outbox.pending(game.db, game.name):
            if (due := drafts.goes_out_unasked(game, draft)) and now >= due:
                outbox.change(game.db, draft, status="approved")
            elif draft.status == "approved" and draft.step in game.by_hand:  # Nobody would send it.
                outbox.change(game.db, draft, status="draft")
