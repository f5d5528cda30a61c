"""Calling the hammer in a long day: the final count and the lock do not wait for every page to be read again."""

from threadmod.clerk import drafts
from threadmod.clerk.closing import CLOSING_KEY
from threadmod.clerk.replay import Replay
from threadmod.clerk.updater import Updater
from threadmod.daemon import threads
from threadmod.daemon.connection import Connection
from threadmod.daemon.sender import Sender
from threadmod.store import chores, evidence, games, outbox

KEY = f"{CLOSING_KEY} hammer public #1"  # The one that closing gives it, so that it is not drafted twice.
CALLED = "hammer called"
SHORT_DAY = 3  # Pages. Up to this, reading them all is as quick as picking out the votes.


class Hammer:
    def __init__(self, updater: Updater, line: Connection) -> None:
        self.updater = updater
        self.game = updater.game
        self.line = line

    def call(self) -> threads.Progress | None:
        """Reread the posts that carry its votes and, if it stands, draft the final count. None if there is no need."""
        game, replay = self.game, self.updater.replay
        posts = replay.phase.deciding_posts() if replay else ()
        if not posts or game.record.restored or not game.reads(game.thread) or self._is_short():
            return None
        with self.line.reading() as reading:
            seen = threads.reread_posts(game, self.line, posts)
        self._draft()
        return threads.Progress(reading.began, seen, self._is_approved, self._send)

    def take_back_if_overturned(self) -> None:
        """By the full reread, an answer or a ruling. Call it after each update, and before anything is sent."""
        game, phase = self.game, self.game.phase
        called = chores.recall(game.db, game.name, CALLED)
        if not called or (called == [phase.seq] and not phase.closed and self.updater.has_ended(self.line.now())):
            return
        with game.db.transaction():
            if called == [phase.seq] and not phase.closed:
                versions = outbox.under_key(game.db, game.name, phase.seq, KEY)
                drafts.withdraw(game, versions)
                if phase.has_ended(self.line.now()):
                    return  # It is only held, by a question or a pause.
                if sent := [draft for draft in versions if draft.status in outbox.MAYBE_SENT]:
                    self._let_play_go_on(phase, sent[-1])
            chores.forget(game.db, game.name, CALLED)

    def _let_play_go_on(self, phase: games.PhaseRecord, sent: outbox.Draft) -> None:
        game, text = self.game, "Tell the players, or end it all the same with `threadmod rule end`."
        if sent.lock:
            games.change_topic(game.db, game.name, game.topic, should_lock=False)
            text = f"The thread is being unlocked. {text}"
        game.note(f"overturned {sent.serial}", f"The final count was posted, but {phase.plan.name} is not over", text)

    def _is_short(self) -> bool:
        game = self.game
        back = evidence.last_post(game.db, game.name, game.topic, back=SHORT_DAY * game.site.posts_per_page)
        return back is None or back.time < game.phase.since

    def _draft(self) -> None:
        """From a closing that is thrown away. The real one has the same dice."""
        game = self.game
        with game.db.transaction():
            self.updater.update()
            phase = game.phase
            outcome = Replay(game, phase).play.close() if self.updater.has_ended(self.line.now()) else None
            if outcome and outcome.events and outcome.events[0].kind == "hammer":
                reason = f"{phase.plan.name} has ended."
                drafts.propose(game, phase.seq, KEY, outcome.events[0], reason, deadline_of=phase.seq + 1)
                chores.remember(game.db, game.name, CALLED, [phase.seq])
            else:
                drafts.withdraw(game, outbox.under_key(game.db, game.name, phase.seq, KEY))
            self.updater.update()

    def _is_approved(self) -> bool:
        return any(draft.key == KEY for draft in Sender(self.updater, self.line).sendable())

    def _send(self) -> None:
        self._draft()
        Sender(self.updater, self.line).send()
