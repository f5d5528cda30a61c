"""The ways a draft can reach the forum, and how to tell afterwards whether it did."""

import re
import shlex
from datetime import timedelta
from typing import NamedTuple, NoReturn, Protocol

from rapidfuzz import fuzz

from threadmod.clerk.chores import opening_post
from threadmod.clerk.game import Game
from threadmod.daemon.connection import Connection
from threadmod.daemon.threads import learn_member
from threadmod.drafting.preview import to_html
from threadmod.engine import Slot
from threadmod.errors import Problem
from threadmod.forums.errors import Missing, Refused
from threadmod.forums.model import Member, Source
from threadmod.reading.markup import read_html
from threadmod.store import accounts, chores, evidence, outbox
from threadmod.store.outbox import Attempt, Draft

_SAME_POST = 90  # Percent alike. The forum rewrites spacing and may censor words.
_ANOTHER_POST = 60
_CLOCKS_DIFFER = timedelta(seconds=5)


class Found(NamedTuple):
    sent: bool | None  # None: it cannot be told.
    post: int | None = None


class Action(Protocol):
    def prepare(self, game: Game, line: Connection, draft: Draft) -> Attempt:
        """Changes nothing on the forum."""

    def perform(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> int | None:
        """Return the id of the post or private topic that it made, if any."""

    def look(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> Found:
        """The game's topics have just been read."""


def member_for(game: Game, line: Connection, slot: Slot) -> Member:
    holder = game.roster.holder(slot)
    if holder.id is not None:
        return Member(holder.id, holder.name)
    return _looked_up(game, line, holder.name) or _no_such_member(game, holder.name)


class Posting:
    def prepare(self, game: Game, line: Connection, draft: Draft) -> Attempt:
        last, now = evidence.last_post(game.db, game.name, self._topic(game, draft)), line.now()
        return Attempt(now, game.filled(draft, now), last.id if last else 0, game.deadline_for(draft, now))

    def perform(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> int:
        # Only a count goes stale with one more post. Guarding the rest would let a busy thread hold up a flip.
        after = attempt.after if draft.kind == "count" and game.reads(game.thread) else None
        return line.forum.post(self._topic(game, draft), draft.subject, attempt.text, after=after)

    def look(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> Found:
        """A count and the final count can be nearly alike, so a post is left to the lost draft that it is most like."""
        me = accounts.get(game.db, line.site.name, line.account).member_id
        lost = outbox.where(game.db, "game = ? AND action = 'post' AND status IN ('sending', 'unknown')", game.name)
        rivals = [each.attempt for each in lost if each.attempt and each.chat == draft.chat]
        likeness = {
            seen.id: _likeness(attempt, seen.text)
            for seen in evidence.unclaimed_posts(game.db, game.name, self._topic(game, draft), me, attempt.after)
            if all(_likeness(rival, seen.text) <= _likeness(attempt, seen.text) for rival in rivals)
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is None or likeness[best] < _ANOTHER_POST:
            return Found(False)
        return Found(True, best) if likeness[best] >= _SAME_POST else Found(None)

    def _topic(self, game: Game, draft: Draft) -> int:
        topic = game.topic_of(draft)
        if topic is None:
            raise Missing(f"the {draft.chat} chat no longer has a topic")
        return topic.topic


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


class StartingTopic:
    def prepare(self, game: Game, line: Connection, draft: Draft) -> Attempt:
        return _with_members(game, line, draft)

    def perform(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> int:
        return line.forum.create_private_topic(draft.subject, attempt.text, [Member(*each) for each in attempt.members])

    def look(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> Found:
        """An older topic of the same title is another game's, and has other members."""
        topic = line.forum.find_private_topic(draft.subject)
        if topic is None or next(line.forum.read_thread(topic)).posts[0].time < attempt.time - _CLOCKS_DIFFER:
            return Found(False)
        return Found(True, topic)


class SettingMembers:
    def prepare(self, game: Game, line: Connection, draft: Draft) -> Attempt:
        return _with_members(game, line, draft)

    def perform(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> None:
        topic = game.chat_topics().get(draft.chat or "")
        if topic is None:
            raise Missing(f"the {draft.chat} chat has no private topic")
        # Only those whom threadmod let in are taken out, never anyone the moderator added by hand.
        earlier = outbox.where(game.db, "game = ? AND chat = ? AND attempt IS NOT NULL", game.name, draft.chat)
        let_in = dict(member for each in earlier if each.attempt for member in each.attempt.members)
        named = {name for each in earlier if each.status == "sent" for name in each.members}
        by_hand = named.difference(let_in.values(), draft.members)
        let_in |= {member.id: member.name for name in sorted(by_hand) if (member := _member_called(game, line, name))}
        leaving = [Member(*each) for each in let_in.items() if each[0] not in dict(attempt.members)]
        line.forum.change_members(topic, [Member(*each) for each in attempt.members], leaving)

    def look(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> Found:
        """It is safe to repeat."""
        return Found(False)


class EditingOpeningPost:
    """The post is fetched at the last moment, so that whatever the moderator has written in it is kept."""

    def prepare(self, game: Game, line: Connection, draft: Draft) -> Attempt:
        now = line.now()
        return Attempt(now, game.filled(draft, now))

    def perform(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> None:
        post, old = self._fetch(game, line)
        new = self._updated(game, old, draft, attempt)
        if new != old:
            line.forum.edit(game.topic, post, new)

    def look(self, game: Game, line: Connection, draft: Draft, attempt: Attempt) -> Found:
        try:
            _, current = self._fetch(game, line)
            wanted = self._updated(game, current, draft, attempt)
        except (Refused, Missing):  # Trying again will say why.
            return Found(False)
        return Found(current.subject == wanted.subject and opening_post.reads_alike(current.bbcode, wanted.bbcode))

    def _fetch(self, game: Game, line: Connection) -> tuple[int, Source]:
        post = evidence.first_post(game.db, game.name, game.topic)
        if post is None:
            raise Missing("the thread has no opening post")
        return post.id, line.forum.source(game.topic, post.id)

    def _updated(self, game: Game, old: Source, draft: Draft, attempt: Attempt) -> Source:
        """After a restore, another copy may have sent any version that this one has only drafted."""
        restored = bool(chores.recall(game.db, game.name, chores.EDITS_FORGOTTEN))
        sent = outbox.where(game.db, "game = ? AND action = 'edit' AND (status = 'sent' OR ?)", game.name, restored)
        ours = [each.attempt.text if each.attempt else each.body for each in sent]
        try:
            bbcode = opening_post.with_section(old.bbcode, attempt.text, ours, restored=restored)
        except Problem as problem:
            raise Refused(str(problem)) from None
        if not game.settings.opening_post.phase_in_title:
            return Source(old.subject, bbcode)
        return Source(opening_post.with_stage(old.subject, draft.subject, [each.subject for each in sent]), bbcode)


def _member_called(game: Game, line: Connection, name: str) -> Member | None:
    known = {account.name: account.id for slot in game.roster.accounts for account in slot if account.until is None}
    return Member(member_id, name) if (member_id := known.get(name)) else _looked_up(game, line, name)


def _looked_up(game: Game, line: Connection, name: str) -> Member | None:
    if member := line.forum.find_member(name):
        with game.db.transaction():
            learn_member(game, member.id, member.name)
    return member


def _no_such_member(game: Game, name: str) -> NoReturn:
    """A quote could tie an old name to a new one, but anybody can write one, and would then be sent the role."""
    advice = (
        f". If they have been renamed, run `threadmod rule renamed {shlex.quote(name)} NEW-NAME`. "
        "Otherwise mend it with `threadmod rule replace`"
    )
    is_holder = name in map(game.roster.name, game.roster.slots)
    raise Refused(f"the forum has no member called {name}{advice if is_holder else ''}")


def _with_members(game: Game, line: Connection, draft: Draft) -> Attempt:
    members = []
    for name in draft.members:
        member = _member_called(game, line, name) or _no_such_member(game, name)
        members.append((member.id, member.name))
    now = line.now()
    return Attempt(now, game.filled(draft, now), members=tuple(members))


def _likeness(attempt: Attempt, posted: str) -> float:
    return fuzz.ratio(_words(read_html(to_html(attempt.text)).plain), _words(posted))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


ACTIONS: dict[str, Action] = {
    "post": Posting(),
    "pm": Messaging(),
    "topic": StartingTopic(),
    "members": SettingMembers(),
    "edit": EditingOpeningPost(),
}
