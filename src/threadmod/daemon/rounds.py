"""One account's round: read the forum, bring each of its games up to date, close what is over, send."""

import logging
import sqlite3
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from threadmod import steps
from threadmod.clerk.game import Game
from threadmod.clerk.updater import Updater
from threadmod.daemon import advice, threads
from threadmod.daemon.connection import Connection, ForumClock
from threadmod.daemon.inbox import read_inbox
from threadmod.daemon.sender import Sender
from threadmod.errors import Problem
from threadmod.forums.errors import ForumError, Missing
from threadmod.store import accounts, games, intray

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
        for updater in self.running:
            with self._guard(updater.game):
                self._read_topics(updater.game)
                sender = Sender(updater, line)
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
        if not updater.has_ended(line.now()):
            return False
        game.clock.sleep(1)  # The forum's times are whole seconds, and the reading must begin after the end.
        self._read_inbox()
        reread = threads.reread(game, line, game.phase.since)
        closed = updater.close(reread)
        if closed:
            log.info("%s: a phase closed", game.name)
        return closed

    def _read_inbox(self) -> None:
        if any("reading-pms" not in updater.game.by_hand for updater in self.running):
            with advice.doing("no-password"):
                read_inbox(self.sharing, self.line)

    def _read_topics(self, game: Game) -> None:
        phase = game.phase
        if self._is_unread(game) or self._should_reread(game.thread.reread, phase.due):
            threads.reread(game, self.line, (games.phase(self.db, game.name, phase.seq - 1) or phase).since)
        else:
            threads.read_new(game, self.line)

    def _should_reread(self, last: datetime | None, deadline: datetime | None) -> bool:
        now = self.line.now()
        if last is None or abs(now - last) >= REREAD_EVERY:
            return True
        return deadline is not None and last < deadline - LAST_LOOK <= now < deadline

    @contextmanager
    def _guard(self, game: Game) -> Iterator[None]:
        try:
            yield
        except Missing as error:
            fault = f"A topic of this game cannot be read: {str(error).rstrip('.')}."
            self._report(game, f"{fault} {advice.to_take_over(game, 'reading-thread')}")
        except (ForumError, sqlite3.Error):
            raise
        except Problem as problem:
            self._report(game, str(problem))
        except Exception as error:
            self._report(game, f"threadmod failed on this game: {error!r}. Please report it.", error)
        else:
            if game.record.trouble:
                with self.db.transaction():
                    games.change(self.db, game.name, trouble=None)
                    intray.withdraw_note(self.db, game.name, "trouble")

    def _report(self, game: Game, trouble: str, error: Exception | None = None) -> None:
        """The words can hold a secret, so the journal gets only where it happened."""
        if trouble != game.record.trouble:
            where = "".join(traceback.format_tb(error.__traceback__)) if error else ""
            log.error("%s", f"{game.name}: stuck; see `threadmod review`\n{where}".strip())
        games.change(self.db, game.name, trouble=trouble)
        game.note("trouble", "This game is stuck, and is tried again at each poll", trouble)
