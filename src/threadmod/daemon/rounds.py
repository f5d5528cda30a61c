"""One account's round: read the forum, bring each of its games up to date, close what is over, send."""

import logging
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from threadmod import steps
from threadmod.clerk import wrong_chats
from threadmod.clerk.game import Game
from threadmod.clerk.updater import Updater
from threadmod.daemon import advice, threads
from threadmod.daemon.connection import Connection, ForumClock
from threadmod.daemon.hammer import Hammer
from threadmod.daemon.inbox import read_inbox
from threadmod.daemon.sender import Sender
from threadmod.errors import Problem
from threadmod.forums.errors import ForumError, Missing, TooLarge, Unavailable
from threadmod.store import accounts, games, health, intray
from threadmod.store.database import Database

log = logging.getLogger(__name__)

REREAD_EVERY = timedelta(hours=3)
LAST_LOOK = timedelta(minutes=20)  # A reread this near the deadline tells edits made in time from late ones.


class Round:
    """A fault in one game is kept to that game. One that concerns the whole site is raised."""

    def __init__(self, line: Connection, running: Sequence[Updater], sharing: Sequence[Game] = ()) -> None:
        """`sharing` are all the games whose PMs come to this inbox, even those in which it is read by hand."""
        self.line = line
        self.sharing = sharing or [updater.game for updater in running]
        self.running = running
        self.db = running[0].game.db
        for updater in running:
            updater.game.clock = ForumClock(line.session)
        phases = [updater.game.phase for updater in running]
        line.session.cutoffs = [end for phase in phases for end in (phase.ended, phase.due) if end]

    def poll(self) -> None:
        line = self.line
        logs_in = steps.logs_in(self.running[0].game.by_hand)
        if logs_in and accounts.get(self.db, line.site.name, line.account).member_id is None:
            with advice.doing("no-password"):
                accounts.change(self.db, line.site.name, line.account, member_id=line.forum.whoami().id)
        self._read_inbox()
        faults: dict[Game, Unavailable] = {}
        for updater in self.running:
            try:
                with self._guard(updater.game):
                    self._poll(updater)
            except Unavailable as fault:
                if fault.retry_after or not (line.session.last_reply or isinstance(fault, TooLarge)):
                    raise
                faults[updater.game] = fault  # The forum answers, so it may be only this game's pages.
        if len(faults) == len(self.running):
            raise next(iter(faults.values()))
        for game, error in faults.items():
            trouble = Problem(f"{line.site.name}: {str(error).rstrip('.')}. {advice.for_fault(game, error)}")
            report_trouble(self.db, game.name, trouble, line.now())

    def _poll(self, updater: Updater) -> None:
        self._read_topics(updater.game)
        sender = Sender(updater, self.line)
        sender.settle()
        sender.lock_again()
        self._advance(updater)

    def act(self) -> None:
        """Between polls: follow up on what the moderator or the clock has done. It reads only to send or close."""
        for updater in self.running:
            record = updater.game.record
            if record.trouble is None and not (record.restored and self._is_unread(updater.game)):
                with self._guard(updater.game):
                    self._advance(updater)

    def _advance(self, updater: Updater) -> None:
        """Some phases are computed the moment they open, so one round can close several."""
        if any(topic.reread is None for topic in wrong_chats.newly_named(updater.game)):
            self._read_topics(updater.game)
        wrong_chats.put_right(updater.game)
        updater.update()
        sender = Sender(updater, self.line)
        self._close(updater)
        while sender.find_what_was_sent():  # Through every phase that another copy played, before anything goes out.
            self._close(updater)
        sender.send()
        while self._close(updater):
            sender.send()

    def _is_unread(self, game: Game) -> bool:
        return any(topic.reread is None for topic in threads.readable(game))

    def _close(self, updater: Updater) -> bool:
        game, line = updater.game, self.line
        hammer = Hammer(updater, line)
        hammer.take_back_if_overturned()
        if not updater.has_ended(line.now()):
            return False
        game.clock.sleep(1)  # The forum's times are whole seconds, and the reading must begin after the end.
        self._read_inbox()
        closed = updater.close(self._reread_past_the_end(updater, hammer))
        hammer.take_back_if_overturned()
        if closed:
            log.info("%s: a phase closed", game.name)
        return closed

    def _reread_past_the_end(self, updater: Updater, hammer: Hammer) -> datetime:
        """Once is enough, however long a question then holds the phase: any later edit is too late to count."""
        game, ends = updater.game, updater.game.phase.ends
        rereads = [topic.reread for topic in threads.readable(game)]
        if ends and rereads and all(each and each > ends + timedelta(seconds=1) for each in rereads):
            threads.read_new(game, self.line)
            return min(filter(None, rereads))
        return threads.reread(game, self.line, game.phase.since, hammer.call())

    def _read_inbox(self) -> None:
        if any("reading-pms" not in updater.game.by_hand for updater in self.running):
            with advice.doing("no-password"):
                read_inbox(self.sharing, self.line)

    def _read_topics(self, game: Game) -> None:
        phase = game.phase
        since = (games.phase(self.db, game.name, phase.seq - 1) or phase).since
        if game.thread.reread is None or self._should_reread(game.thread.reread, phase):
            threads.reread(game, self.line, since)
        else:
            threads.catch_up(game, self.line, since)

    def _should_reread(self, last: datetime, phase: games.PhaseRecord) -> bool:
        """Not from a phase's end to the opening of the next, when closing does it."""
        now, deadline = self.line.now(), phase.due
        if phase.closed or not phase.opened or phase.has_ended(now):
            return False
        if abs(now - last) >= REREAD_EVERY:
            return True
        return deadline is not None and last < deadline - LAST_LOOK <= now < deadline

    @contextmanager
    def _guard(self, game: Game) -> Iterator[None]:
        try:
            yield
        except Missing as error:
            fault = f"A topic of this game cannot be read: {str(error).rstrip('.')}."
            trouble = Problem(f"{fault} {advice.to_take_over(game, 'reading-thread')}")
            report_trouble(self.db, game.name, trouble, game.clock.now())
        except Exception as error:
            if isinstance(error, ForumError) or health.is_the_stores(error):
                raise
            report_trouble(self.db, game.name, error, game.clock.now())
        else:
            # A restore leaves the note without the trouble, and so does a review that could not load the game.
            if game.record.trouble or intray.open_note_text(self.db, game.name, "trouble"):
                with self.db.transaction():
                    games.change(self.db, game.name, trouble=None)
                    intray.withdraw_note(self.db, game.name, "trouble")


def report_trouble(db: Database, game: str, error: Exception, now: datetime) -> None:
    """The words can hold a secret, so the journal gets only where it happened."""
    foreseen = isinstance(error, Problem)
    trouble = str(error) if foreseen else f"threadmod failed on this game: {error!r}. Please report it."
    if trouble != games.get(db, game).trouble:
        where = "" if foreseen else "".join(traceback.format_tb(error.__traceback__))
        log.error("%s", f"{game}: stuck; see `threadmod review`\n{where}".strip())
        games.change(db, game, trouble=trouble)
    intray.note(db, game, "trouble", "This game is stuck, and is tried again at each poll", trouble, now)
