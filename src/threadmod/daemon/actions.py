"""The ways a draft can reach the forum, and how to tell afterwards whether it did."""

import re
from typing import NamedTuple, Protocol

from rapidfuzz import fuzz

from threadmod.clerk.game import Game
from threadmod.daemon.connection import Connection
from threadmod.daemon.threads import learn_member
from threadmod.drafting.preview import to_html
from threadmod.engine import Slot
from threadmod.forums.errors import Refused
from threadmod.forums.model import Member
from threadmod.reading.markup import read_html
from threadmod.store import accounts, evidence
from threadmod.store.outbox import Attempt, Draft

_SAME_POST = 90  # Percent alike. The forum rewrites spacing and may censor words.
_ANOTHER_POST = 60


class Found(NamedTuple):
    sent: bool | None  # None: it cannot be told.
    post: int | None = None


class Action(Protocol):
    def prepare(self, game: Game, line: Connection, draft: Draft) -> Attempt:
        """Changes nothing on the forum."""

    def perform(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> int | None:
        """Return the id of the post that it made, if any."""

    def look(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> Found:
        """The game's topics have just been read."""


def member_for(game: Game, line: Connection, slot: Slot) -> Member:
    holder = game.roster.holder(slot)
    if holder.id is not None:
        return Member(holder.id, holder.name)
    member = line.forum.find_member(holder.name)
    if member is None:
        raise Refused(f"the forum has no member called {holder.name}. Mend it with `threadmod rule replace`")
    with game.db.transaction():
        learn_member(game, member.id, member.name)
    return member


class Posting:
    def prepare(self, game: Game, line: Connection, draft: Draft) -> Attempt:
        last, now = evidence.last_post(game.db, game.name, self._topic(game, draft)), line.now()
        return Attempt(now, game.filled(draft, now), last.id if last else 0, game.deadline_for(draft, now))

    def perform(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> int:
        # Only a count goes stale with one more post. Guarding the rest would let a busy thread hold up a flip.
        after = attempt.after if draft.kind == "count" else None
        return line.forum.post(self._topic(game, draft), draft.subject, attempt.text, after=after)

    def look(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> Found:
        me = accounts.get(game.db, line.site.name, line.account).member_id
        sent = _words(read_html(to_html(attempt.text)).plain)
        likeness = {
            seen.id: fuzz.ratio(sent, _words(seen.text))
            for seen in evidence.unclaimed_posts(game.db, game.name, self._topic(game, draft), me, attempt.after)
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is None or likeness[best] < _ANOTHER_POST:
            return Found(False)
        return Found(True, best) if likeness[best] >= _SAME_POST else Found(None)

    def _topic(self, game: Game, draft: Draft) -> int:
        return game.topic if draft.chat is None else game.chat_topics()[draft.chat]


class Messaging:
    def prepare(self, game: Game, line: Connection, draft: Draft) -> Attempt:
        assert draft.slot is not None, "a PM has a recipient"
        member, now = member_for(game, line, draft.slot), line.now()
        return Attempt(now, game.filled(draft, now), member=(member.id, member.name))

    def perform(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> None:
        assert attempt.member
        line.forum.send_pm(Member(*attempt.member), draft.subject, attempt.text)

    def look(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> Found:
        assert attempt.member
        return Found(line.forum.pm_was_sent(Member(*attempt.member), draft.subject, attempt.time))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


ACTIONS: dict[str, Action] = {"post": Posting(), "pm": Messaging()}
